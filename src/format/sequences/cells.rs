//! The cells of a line, where any of the usual delimiters separates two.

use crate::format::text::delimited::{filled_width, is_padding};
use crate::format::text::spreadsheet::as_name;

pub(super) const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// A line's cells, without the blank ones that only fill it up to the longest line's length. The
/// line may also be a list in brackets, as programs print one.
pub(super) fn split_cells(line: &str) -> impl Iterator<Item = &str> {
    let is_list = line.trim_start().starts_with('[');
    let mut rest = Some(line);
    let cells = std::iter::from_fn(|| {
        let cell;
        (cell, rest) = first_cell(rest?);
        let is_wrapping = |c: char| is_padding(c) || "[]'\"".contains(c);
        Some(if is_list { cell.trim_matches(is_wrapping) } else { unwrapped(cell) })
    });
    let mut cells: Vec<_> = cells.collect();
    cells.truncate(filled_width(&cells));
    cells.into_iter()
}

/// The first cell, and what follows its delimiter.
fn first_cell(line: &str) -> (&str, Option<&str>) {
    let opened = line.trim_start_matches([' ', '[']).strip_prefix('"');
    let after_quotes = opened.and_then(|rest| rest.split_once('"')).map_or(line, |(_, rest)| rest);
    let Some(at) = after_quotes.find(DELIMITERS) else { return (line, None) };
    let (cell, rest) = line.split_at(line.len() - after_quotes.len() + at);
    // A tab beside a comma only pads it.
    let padding = [' ', '\t'];
    let after_mark = rest.trim_start_matches(padding).strip_prefix([',', ';']);
    (cell, Some(after_mark.map_or(&rest[1..], |rest| rest.trim_start_matches(padding))))
}

/// A cell without its padding and its quotes.
pub(super) fn unwrapped(cell: &str) -> &str {
    as_name(cell.trim_matches(|c| is_padding(c) || c == '"'))
}

/// The lines of a single column, of which those between the first and the last may be blank.
pub(super) fn lines_as_cells(text: &str) -> impl Iterator<Item = &str> {
    text.trim().lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}
