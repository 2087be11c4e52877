//! Seeded chains for the benchmarks, as lists of moves.

use std::fmt::Write;

use absorb::generate::Mulberry32;
use rand::RngExt;

pub type Moves = Vec<(usize, usize, u32)>;

/// A walk on a square with random weights, from the corner. Stepping off it is the one exit, unless
/// the square is `closed`.
pub fn grid(side: usize, closed: bool) -> Moves {
    let (mut random, mut moves) = (Mulberry32::new(1), Vec::new());
    for (x, y) in (0..side * side).map(|state| (state % side, state / side)) {
        for (i, j) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
            let inside = i < side && j < side;
            let to = if inside { j * side + i } else { side * side };
            moves.extend(
                (inside || !closed).then(|| (y * side + x, to, random.random_range(1..=4))),
            );
        }
    }
    moves
}

/// A fair walk on a line, which has short answers at any length.
pub fn line(length: usize) -> Moves {
    (0..length)
        .flat_map(|state| {
            [(state, state.checked_sub(1).unwrap_or(length), 1), (state, state + 1, 1)]
        })
        .collect()
}

pub fn edge_list(moves: &Moves) -> String {
    let mut text = String::from("from,to,weight\n");
    moves.iter().for_each(|(from, to, weight)| writeln!(text, "{from},{to},{weight}").unwrap());
    text
}

/// An edge list in which each state takes its moves with the chance p, and otherwise its first move.
pub fn with_parameter(moves: &Moves) -> String {
    let mut text = String::from("from,to,probability\n");
    for row in moves.chunk_by(|a, b| a.0 == b.0) {
        let total: u32 = row.iter().map(|(.., weight)| weight).sum();
        writeln!(text, "{},{},1-p", row[0].0, row[0].1).unwrap();
        row.iter().for_each(|(from, to, weight)| {
            writeln!(text, "{from},{to},p*{weight}/{total}").unwrap()
        });
    }
    text
}

/// Lines of 20 words, of which a few are common and most are rare.
pub fn sentences(count: usize) -> String {
    let mut random = Mulberry32::new(1);
    let mut word = |_| format!("w{}", 100_000 / random.random_range(1..100_000));
    (0..count).map(|_| (0..20).map(&mut word).collect::<Vec<_>>().join(" ") + "\n").collect()
}

pub const COHORT: &str = "from,to,probability,cost\nwell,well,1-a-b,100\nwell,ill,a,100\nwell,dead,b,100\n\
    ill,ill,1-c,1000\nill,dead,c,1000\n";

/// Scenarios for the [`COHORT`].
pub fn draws(count: usize) -> String {
    let mut random = Mulberry32::new(1);
    let mut chance = || random.random_range(0.05..0.15);
    let rows = (0..count).map(|_| format!("{},{},{}\n", chance(), chance(), chance()));
    format!("a,b,c\n{}", String::from_iter(rows))
}

/// Stages of an illness, each of which is left for the next or, with the chance `m`, for the last.
pub fn ageing(states: usize) -> String {
    let last = states - 1;
    let row = |from: usize| {
        format!(
            "{from},{from},0.9-m,{from}\n{from},{},0.1,{from}\n{from},{last},m,0\n",
            (from + 1) % last
        )
    };
    format!("from,to,probability,cost\n{}", String::from_iter((0..last).map(row)))
}

pub fn life_table(steps: usize) -> String {
    format!(
        "m\n{}",
        String::from_iter(
            (1..=steps).map(|step| format!("{:.8}\n", 0.004 * step as f64 / steps as f64))
        )
    )
}
