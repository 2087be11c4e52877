//! Telling an edge list from a table by its first lines, and finding its header.

use super::roles::{ends, is_usual_weight, stacked_ends};
use crate::format::text::context::Options;
use crate::format::text::delimited::{Delimited, Next, filled_width};
use crate::format::text::fault::Parsed;
use crate::format::text::headings::{FROM, is_one_of};
use crate::format::text::number::separators::is_number;

/// How many rows are looked at. All but the last may be titles above the header.
pub(crate) const SAMPLE_ROWS: usize = 22;

/// As many as a spreadsheet has. A longer line is a matrix, and is not worth copying.
const MAX_COLUMNS: usize = 1 << 14;

/// Fewer lines of three numbers could be a matrix, perhaps with a header or a row of totals.
const LEAST_NUMBERED_MOVES: usize = 5;

/// One of a file's first rows.
pub(crate) struct Row {
    pub(crate) at: usize,
    pub(crate) cells: Vec<String>,
}

impl Row {
    /// The cells without the empty ones at the end.
    fn used(&self) -> &[String] {
        &self.cells[..filled_width(&self.cells)]
    }
}

pub(crate) struct Header {
    pub(crate) at: usize,
    /// A heading for each column. If the file has none, they are `1`, `2`, ….
    pub(crate) cells: Vec<String>,
    pub(super) is_written: bool,
    /// The offset of the first move, if there is one, and its cells.
    pub(super) body: Option<usize>,
    pub(super) first_move: Vec<String>,
}

impl Header {
    /// The header, if the file is an edge list. `is_sure` says that the user has called it one.
    pub(crate) fn find(file: &Delimited, options: &Options, is_sure: bool) -> Parsed<Option<Self>> {
        let mut rows = Vec::new();
        file.for_each_row(file.start, |at, cells| {
            rows.push(Row {
                at,
                cells: cells.iter().take(MAX_COLUMNS).map(|&cell| cell.into()).collect(),
            });
            Ok(if rows.len() < SAMPLE_ROWS { Next::Row } else { Next::Stop })
        })?;
        let Some(mut header) = Self::among(&rows, options, is_sure) else { return Ok(None) };
        // R's write.table gives the row numbers no heading. In `1,2,0,5` the comma is at fault.
        let starts_as_in_r = header.body.is_some_and(|at| file.text()[at..].starts_with("\"1\""));
        if header.first_move.len() == header.cells.len() + 1
            && (file.delimiter == b' ' || starts_as_in_r)
        {
            header.cells.insert(0, String::new());
        }
        let is_guessed = !header.is_written && !is_sure && options.columns.is_none();
        let sampled = &file.text()[header.at..rows[rows.len() - 1].at];
        Ok((!(is_guessed && could_be_matrices(&rows, sampled))).then_some(header))
    }

    /// [`Self::find`] among a file's first rows.
    pub(crate) fn among(rows: &[Row], options: &Options, is_sure: bool) -> Option<Self> {
        let first = rows.iter().position(|row| !row.used().is_empty())?;
        let rows = &rows[first..];
        if let Some(chosen) = &options.columns {
            return Some(Self::with_chosen(rows, chosen, options.header));
        }
        if options.row_names.is_some() && !is_sure {
            return None;
        }
        let named = (0..rows.len()).find(|&row| is_header(&rows[row], &rows[..row]));
        let is_unwritten = match options.header {
            Some(true) => false,
            Some(false) => is_sure || are_moves(rows),
            None => {
                named != Some(0)
                    && (are_moves(rows) || (is_sure && named.is_none() && is_move(&rows[0])))
            }
        };
        if is_unwritten {
            return Some(Self::unwritten(&rows[0]));
        }
        let named = named
            .filter(|&row| options.header != Some(false) && (is_sure || !is_table(&rows[row..])));
        named.or(is_sure.then_some(0)).map(|row| Self::written(&rows[row..]))
    }

    /// Whether this may be a line of source code that happens to have from and to in it.
    pub(crate) fn could_be_code(&self) -> bool {
        !self.is_written
            || self.cells[0].starts_with(['/', '%', '*'])
            || self.cells.iter().any(|cell| cell.contains(['[', '{', '(', '=']))
    }

    /// Columns that are chosen by their places from 1 need no header.
    fn with_chosen(rows: &[Row], chosen: &[String], has_header: Option<bool>) -> Self {
        let found = |row: &Row| {
            let is_there = |name: &&String| {
                row.cells.iter().any(|cell| cell.to_lowercase() == name.to_lowercase())
            };
            chosen.iter().filter(is_there).count()
        };
        let are_places =
            chosen.iter().all(|name| name.parse::<usize>().is_ok_and(|place| place > 0));
        if !has_header.unwrap_or(!are_places) {
            return Self::unwritten(&rows[0]);
        }
        let has_all = |row: &Row| !are_places && found(row) == chosen.len();
        Self::written(&rows[rows.iter().position(has_all).unwrap_or(0)..])
    }

    fn written(rows: &[Row]) -> Self {
        Self {
            at: rows[0].at,
            cells: rows[0].cells.clone(),
            is_written: true,
            body: rows.get(1).map(|row| row.at),
            first_move: rows.get(1).map(|row| row.cells.clone()).unwrap_or_default(),
        }
    }

    fn unwritten(first: &Row) -> Self {
        Self {
            at: first.at,
            cells: (1..=first.used().len()).map(|place| place.to_string()).collect(),
            is_written: false,
            body: Some(first.at),
            first_move: first.used().to_vec(),
        }
    }
}

/// A line of states such as `Traffic source,Go to cart` has the words too. So a row that has them
/// only as parts of its cells must be wider than the titles above it.
fn is_header(row: &Row, above: &[Row]) -> bool {
    let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
    ends(&row.cells).is_some_and(|[from, _]| {
        is_one_of(&row.cells[from], &FROM) || above.iter().all(|title| filled(title) < filled(row))
    })
}

/// Whether a row is two names and a number.
fn is_move(row: &Row) -> bool {
    let is_name =
        |cell: &String| !cell.is_empty() && (!is_number(cell) || cell.parse::<i64>().is_ok());
    matches!(row.used(), [from, to, weight] if is_name(from) && is_name(to) && is_number(weight))
}

/// Whether the rows are moves, and could not be a table. A table has numbers in its second column,
/// and no more than four rows if it has three columns.
fn are_moves(rows: &[Row]) -> bool {
    let rows: Vec<_> = rows.iter().filter(|row| !row.used().is_empty()).collect();
    rows.iter().all(|row| is_move(row))
        && (rows.len() >= LEAST_NUMBERED_MOVES || rows.iter().all(|row| !is_number(&row.cells[1])))
}

/// Whether lines of three numbers could be matrices, one below another. A list of moves would have
/// no blank line and no weight of 0.
fn could_be_matrices(rows: &[Row], text: &str) -> bool {
    let has_zero = |row: &Row| row.cells.get(2).is_none_or(|weight| weight.parse() == Ok(0.0));
    rows.iter().flat_map(Row::used).all(|cell| is_number(cell))
        && (rows.iter().any(has_zero) || text.lines().any(|line| line.trim().is_empty()))
}

/// Whether a header is that of a table whose states have names like Source and Target.
fn is_table(rows: &[Row]) -> bool {
    let [Row { cells: header, .. }, body @ ..] = rows else { return false };
    let starts_with_heading =
        |row: &Row| !row.cells[0].is_empty() && header[1..].contains(&row.cells[0]);
    let holds_numbers =
        |row: &Row| row.cells[1..].iter().all(|cell| cell.is_empty() || is_number(cell));
    body.iter().any(starts_with_heading)
        && body.iter().all(holds_numbers)
        && !header.iter().any(|heading| is_usual_weight(heading))
        && stacked_ends(header).is_none()
}
