//! Files that reach the table reader although they were meant as something else.

use crate::format::text::line::Line;
use crate::message::fault::{Parsed, refuse};

/// How many lines are looked at.
const SAMPLE: usize = 100;

pub(super) fn refuse_prism_program(lines: &[Line]) -> Parsed<()> {
    if let Some(line) = lines.iter().find(|line| line.len() == 1 && line.cell(0) == "endmodule") {
        refuse!(
            line.at,
            "this is a program in PRISM's language",
            "export its chain with `prism -exportmodel model.all` or `storm --exportbuild model.drn`"
        );
    }
    Ok(())
}

/// What to advise if some lines prove to be no table.
pub(super) fn advice_on_lookalike(lines: &[Line]) -> Option<&'static str> {
    if lines.iter().any(is_ellipsis) {
        return Some("save the table with to_csv, since the '...' shows that rows were left out");
    }
    lines
        .iter()
        .take(SAMPLE)
        .any(could_be_code)
        .then_some("if this is code, write the matrix as [[0, 1], [0, 0]]")
}

/// pandas prints such a line in place of the middle of a long table.
fn is_ellipsis(line: &Line) -> bool {
    matches!(line.cell(0), ".." | "...")
}

fn could_be_code(line: &Line) -> bool {
    let is_call =
        line.cell(0).contains(['[', '(', '{']) && line.cell(0).starts_with(char::is_alphabetic);
    line.joined().contains("<-")
        || line
            .cells()
            .take(2)
            .any(|cell| cell.contains('=') && !cell.starts_with(['\'', '=', '<', '>']))
        || (is_call && !line.cell(0).contains(' '))
}
