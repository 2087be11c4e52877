//! Solves "Doomsday Fuel" for each matrix on standard input.

use std::ffi::OsString;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};

const HELP: &str = "\
Solves Google Foobar's \"Doomsday Fuel\" for each matrix of counts on standard input.

Prints a line for each: the numerators of the absorbing states' probabilities from state 0,
and then their least common denominator.

Example:
  $ echo '[[0, 2, 1], [0, 0, 0], [0, 0, 0]]' | doomsday
  [2, 1, 3]
";

fn solve_all() -> Result<String, Box<dyn std::error::Error>> {
    if io::stdin().is_terminal() {
        writeln!(io::stderr(), "Type or paste matrices, then end the input with Ctrl-D.")?;
    }
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let chains = crate::format::read_matrices(&input)?;
    let mut lines = String::new();
    for (number, chain) in (1..).zip(&chains) {
        let answer = chain.doomsday().map_err(|error| match chains.len() {
            1 => error.worded(super::wording::action),
            _ => format!("in matrix {number}, {}", error.worded(super::wording::action)),
        })?;
        lines += &format!("{answer:?}\n");
    }
    Ok(lines)
}

/// Runs the `doomsday` command, and gives its exit status. The first argument is the program's name.
pub fn doomsday(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let first =
        arguments.into_iter().nth(1).map(|first| first.into().to_string_lossy().into_owned());
    let output = match first.as_deref() {
        None => solve_all(),
        Some("-h" | "--help") => Ok(HELP.into()),
        Some("-V" | "--version") => Ok(format!("doomsday {}\n", env!("CARGO_PKG_VERSION"))),
        Some(_) => {
            let _ =
                writeln!(io::stderr(), "error: doomsday takes no arguments: use doomsday < FILE");
            return 2;
        }
    };
    let written = output.and_then(|output| match io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    });
    let Err(error) = written else { return 0 };
    _ = writeln!(io::stderr(), "error: {error}");
    1
}
