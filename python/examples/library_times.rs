//! Times one job in the Rust library, from arrays in memory to the answer, and prints the seconds.
//! It is the Rust side of `benches/race/python`, and stands here to be built just as the bindings are.
//!
//! `library_times FILE STATES int|float solve|visits one|all DIGITS`, where 0 digits mean fractions.
//! The file has 16 bytes for each move: its two ends and its weight, in the machine's byte order.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use absorb::Precision;
use absorb::format::{Given, Reader};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [file, states, kind, question, starts, digits] = &arguments[..] else {
        return Err("give FILE STATES int|float solve|visits one|all DIGITS".into());
    };
    let (bytes, states, has_floats) = (std::fs::read(file)?, states.parse()?, kind == "float");
    let precision = match digits.parse()? {
        0 => Precision::Exact,
        digits => Precision::Digits(digits),
    };
    let once = || -> Result<(), Box<dyn Error>> {
        let mut listing = Reader::new().listing()?;
        listing.add_numbered_states(states)?;
        for entry in bytes.as_chunks::<16>().0 {
            let from = u32::from_ne_bytes(entry[..4].try_into()?) as usize;
            let to = u32::from_ne_bytes(entry[4..8].try_into()?) as usize;
            let weight = match entry[8..].try_into()? {
                bytes if has_floats => Given::Float(f64::from_ne_bytes(bytes)),
                bytes => Given::Integer(i64::from_ne_bytes(bytes)),
            };
            listing.add_move(from, to, &weight)?;
        }
        let chain = listing.finish()?.to_chain()?;
        let (visits, solve) =
            (chain.visits().precision(precision), chain.absorption().precision(precision));
        match (question == "visits", starts == "all") {
            (true, true) => drop(black_box(visits.all()?)),
            (true, false) => drop(black_box(visits.from(0)?)),
            (false, true) => drop(black_box(solve.all()?)),
            (false, false) => drop(black_box(solve.from(0)?)),
        }
        Ok(())
    };
    // The same rule as `contest.best` has for the Python side.
    let mut times = Vec::new();
    while times.len() < 5 && times.iter().sum::<Duration>().as_secs() < 2 {
        let started = Instant::now();
        once()?;
        times.push(started.elapsed());
    }
    println!("{}", times.iter().min().map_or(0.0, Duration::as_secs_f64));
    Ok(())
}
