//! Files that reach the table reader although they were meant as something else.

use super::line::{Line, is_text};
use crate::format::text::fault::{Fault, Parsed, refuse};
use crate::format::text::number::flaw::is_placeholder;
use crate::format::text::number::separators::is_number;
use crate::{ReadOption, Remedy};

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
pub(super) struct Lookalike(Vec<Remedy>);

impl Lookalike {
    pub(super) fn of(lines: &[Line], has_header: Option<bool>) -> Self {
        let sample: Vec<_> = lines.iter().filter(|line| !line.is_blank()).take(SAMPLE).collect();
        let edit = |words| vec![Remedy::edit(words)];
        Self(if lines.iter().any(is_ellipsis) {
            edit("save the table with to_csv, since the '...' shows that rows were left out")
        } else if sample.iter().any(|line| could_be_code(line)) {
            edit("if this is code, write the matrix as [[0, 1], [0, 0]]")
        } else {
            as_moves(&sample, has_header)
        })
    }

    pub(super) fn advise(self, fault: Fault) -> Fault {
        self.0.into_iter().fold(fault, Fault::with)
    }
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

/// The ways to read the lines as moves, where they could be.
fn as_moves(lines: &[&Line], has_header: Option<bool>) -> Vec<Remedy> {
    let [first, body @ ..] = lines else { return Vec::new() };
    let remedies = [
        under_header(first, body, has_header),
        under_unnamed_header(first, body),
        without_header(lines).filter(|_| has_header != Some(true)),
    ];
    remedies.into_iter().flatten().collect()
}

fn under_header(first: &Line, body: &[&Line], has_header: Option<bool>) -> Option<Remedy> {
    let headings: Vec<_> = first.filled().map(String::from).collect();
    if body.is_empty() || !has_header.unwrap_or_else(|| first.filled().all(is_text)) {
        return None;
    }
    // Only a list has more lines than a table's header allows, or two words on each.
    let is_long = body.len() > first.len() + 1 || body.iter().all(|line| count_words(line) > 1);
    let names_a_row = body.iter().any(|row| first.filled().any(|heading| heading == row.cell(0)));
    let are_moves = body.iter().all(|line| is_move(line, headings.len()))
        && headings.iter().all(|heading| !heading.contains(','));
    let (headings, purpose) = if are_moves && (is_long || !names_a_row) {
        (headings, "if the lines below this header are moves")
    } else if is_long {
        (Vec::new(), "with its headings, if the file lists moves")
    } else {
        return None;
    };
    Some(Remedy::using(ReadOption::Columns(headings), purpose))
}

/// pandas heads a series that has no names with `,,0`.
fn under_unnamed_header(first: &Line, body: &[&Line]) -> Option<Remedy> {
    let is_unnamed = first.used() == 3 && first.filled().count() == 1;
    (is_unnamed && !body.is_empty() && body.iter().all(|line| line.used() == 3 && is_move(line, 3)))
        .then(|| Remedy::edit("make the first line from,to,weight if the lines below it are moves"))
}

/// There is at least one line.
fn without_header(lines: &[&Line]) -> Option<Remedy> {
    let width = lines[0].filled().count();
    let is_like_the_rest =
        count_words(lines[0]) == 0 || lines[1..].iter().any(|line| count_words(line) > 0);
    let are_moves = lines.iter().all(|line| line.used() == width && is_move(line, width));
    let places = (1..=width).map(|place| place.to_string());
    (is_like_the_rest && are_moves)
        .then(|| Remedy::using(ReadOption::Columns(places.collect()), "if every line is a move"))
}

/// Whether a line is two names and perhaps a weight, under so many headings.
fn is_move(line: &Line, headings: usize) -> bool {
    // numpy's savetxt writes the state 1 as 1.000e+00.
    let is_name =
        |cell: &str| is_text(cell) || cell.parse::<f64>().is_ok_and(|name| name.fract() == 0.0);
    // Row numbers under no heading may come first.
    let start = usize::from(line.used() > headings && line.cell(0).parse::<u64>().is_ok());
    let [from, to, weight] = [0, 1, 2].map(|column| line.cell(start + column));
    line.used() == start + headings
        && (headings == 2 || (headings == 3 && is_number(weight)))
        && is_name(from)
        && is_name(to)
}

fn count_words(line: &Line) -> usize {
    line.cells().filter(|cell| is_text(cell) && !is_placeholder(cell)).count()
}
