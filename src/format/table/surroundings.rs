//! Clearing away what people put above and below a table: sizes, titles and footnotes.

use crate::format::text::line::{Line, is_text};
use crate::format::text::separators::is_number;
use crate::message::quoting::Quoted;
use crate::{Note, NoteKind};

pub(super) fn drop_surroundings(lines: &mut Vec<Line>, notes: &mut Vec<Note>) {
    drop_size_lines(lines);
    drop_titles(lines);
    drop_footnotes(lines, notes);
}

/// Puzzles often give the number of rows first, and pandas may print `[2 rows x 2 columns]` last.
fn drop_size_lines(lines: &mut Vec<Line>) {
    lines.pop_if(|line| line.joined().starts_with('[') && line.joined().ends_with("columns]"));
    if lines.len() > 2 && lines[0].len() == 1 && lines[0].cell(0).parse() == Ok(lines.len() - 1) {
        lines.remove(0);
    }
}

/// Drops the lines of words above the table, and the blank lines that follow them.
fn drop_titles(lines: &mut Vec<Line>) {
    if let [first, matrix @ ..] = &lines[..]
        && is_caption(first, matrix)
    {
        lines.remove(0);
        return;
    }
    let widest = lines.iter().map(|line| line.filled().count()).max().unwrap_or(0);
    let filled: Vec<_> = (0..lines.len()).filter(|&index| !lines[index].is_blank()).collect();
    let titles = filled
        .array_windows()
        .take_while(|&&[line, next]| is_title(&lines[line], &lines[next], widest))
        .count();
    if titles > 0 {
        lines.drain(..filled[titles]);
    }
}

/// Whether a line such as `Exercise 11.2` stands above a square of numbers.
fn is_caption(line: &Line, matrix: &[Line]) -> bool {
    let is_row = |row: &Line| row.len() == matrix.len() && row.cells().all(is_number);
    line.len() == 2
        && matrix.len() > 2
        && is_text(line.cell(0))
        && is_number(line.cell(1).trim_end_matches([':', '.']))
        && matrix.iter().all(is_row)
}

/// Whether a line is a title, given the next that is not blank and the most cells that any fills.
fn is_title(line: &Line, next: &Line, widest: usize) -> bool {
    let has_corner = !line.cell(0).is_empty();
    let names_next_row = line.filled().skip(has_corner.into()).any(|name| name == next.cell(0));
    if names_next_row || !line.filled().next().is_some_and(is_text) {
        return false;
    }
    let next_is_header = next.filled().count() > 1 && next.filled().all(is_text);
    // A header may be one cell short of the widest line, since its corner may be empty or left out.
    let words = line.filled().count();
    let is_too_narrow = if has_corner {
        words + 2 <= widest || (words == 1 && widest == 2)
    } else {
        words == 1 && widest > 2
    };
    next_is_header || (is_too_narrow && line.filled().all(is_text))
}

/// Drops the remarks below a table that has a header.
fn drop_footnotes(lines: &mut Vec<Line>, notes: &mut Vec<Note>) {
    let first = lines.iter().find(|line| !line.is_blank());
    if !first.is_some_and(|header| header.cells().skip(1).any(is_text)) {
        return;
    }
    while let Some(last) = lines.iter().rposition(|line| !line.is_blank())
        && let Some(remark) = footnote(&lines[last], &lines[..last])
    {
        let statement =
            format!("{} below the table names no column, and was left out", Quoted(remark));
        notes.push(Note::new(NoteKind::LeftOut, statement));
        lines.truncate(last);
    }
}

/// A footnote is a lone cell of words that names no column. It has a space in it or a blank line
/// above it, since a lone word may be an absorbing state.
fn footnote<'a>(line: &'a Line, above: &[Line]) -> Option<&'a str> {
    let (remark, previous) = (line.filled().next()?, above.last()?);
    let is_set_apart = remark.contains(' ') || previous.is_blank();
    let is_a_name = above.iter().take(2).any(|line| line.cells().any(|cell| cell == remark));
    (line.filled().count() == 1 && is_text(remark) && is_set_apart && !is_a_name).then_some(remark)
}
