//! Clearing away what people put beside a table's weights: remarks and row numbers.

use foldhash::HashSet;

use crate::format::text::context::Context;
use crate::format::text::headings::is_one_of;
use crate::format::text::line::{Line, counts_up, is_text};
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::flaw::{is_placeholder, is_remark};
use crate::{Note, NoteKind, Setting};

const REMARKS: [&str; 7] =
    ["remark", "remarks", "comment", "comments", "note", "notes", "description"];

const INDICES: [&str; 5] = ["", "#", "id", "index", "unnamed: 0"];

/// Moves the column of row names to the front, and drops the columns of remarks and row numbers.
/// There is at least one line.
pub(super) fn with_row_names_first(lines: Vec<Line>, context: &mut Context) -> Parsed<Vec<Line>> {
    let Some(table) = NamedTable::find(&lines[0], &lines[1..]) else { return Ok(lines) };
    let order = table.kept_columns(context)?;
    if order.iter().copied().eq(0..lines[0].len()) {
        return Ok(lines);
    }
    let reordered = |line: &Line| line.with_cells(order.iter().map(|&column| line.cell(column)));
    Ok(lines.iter().map(reordered).collect())
}

/// Lines of one length, where some column of words holds names from the header.
struct NamedTable<'a> {
    header: &'a Line,
    body: &'a [Line],
    /// The columns that hold only words.
    worded: Vec<usize>,
    /// The first of those with a name from the header, and its cells.
    name_column: usize,
    row_names: HashSet<&'a str>,
}

impl<'a> NamedTable<'a> {
    fn find(header: &'a Line, body: &'a [Line]) -> Option<Self> {
        if body.iter().any(|row| row.len() != header.len()) {
            return None;
        }
        let headings: HashSet<_> = header.filled().collect();
        let is_word = |cell: &str| is_text(cell) && (headings.contains(cell) || is_remark(cell));
        let holds_words = |&column: &usize| {
            let is_filled = |cell: &&str| {
                !cell.is_empty() && (headings.contains(cell) || !is_placeholder(cell))
            };
            let mut filled = cells_of(body, column).filter(is_filled).peekable();
            filled.peek().is_some() && filled.all(is_word)
        };
        let worded: Vec<_> = (0..header.len()).filter(holds_words).collect();
        let holds_a_heading =
            |&column: &usize| cells_of(body, column).any(|cell| headings.contains(cell));
        let name_column = worded.iter().copied().find(holds_a_heading)?;
        let row_names = cells_of(body, name_column).collect();
        Some(Self { header, body, worded, name_column, row_names })
    }

    /// The column of names, and then those of weights.
    fn kept_columns(&self, context: &mut Context) -> Parsed<Vec<usize>> {
        let Context { options, notes, .. } = context;
        // The grid sets these aside.
        let is_chosen = |column| {
            options
                .drop
                .iter()
                .chain(&options.reward_column)
                .any(|name| name == self.header.cell(column))
        };
        let (remarks, others): (Vec<_>, Vec<_>) = (0..self.header.len())
            .filter(|&column| column != self.name_column)
            .partition(|&column| self.holds_remarks(column) && !is_chosen(column));
        notes.extend(remarks.into_iter().map(|column| self.left_out(column, "holds text")));
        // With no state before the names, the matrix starts after them.
        let has_state_before = (0..self.name_column).any(|column| self.has_row(column));
        let matrix_start = if has_state_before { 0 } else { self.name_column };
        let mut kept = vec![self.name_column];
        for column in others {
            let (heading, is_outside) = (self.header.cell(column), column < matrix_start);
            if is_chosen(column) {
                kept.push(column);
            } else if is_one_of(heading, &INDICES) && (is_outside || self.counts_rows(column)) {
                if !heading.is_empty() {
                    notes.push(self.left_out(column, "numbers the rows"));
                }
            } else if is_outside {
                let statement = format!(
                    "the column {} stands before the states' names and has no row",
                    Quoted(heading)
                );
                return Err(Fault::new(statement)
                    .at(self.header.at)
                    .offering(Setting::text("drop", heading), "to leave it out")
                    .offering(Setting::text("reward_column", heading), "if it is a reward")
                    .advising("move it after them if it is a state"));
            } else {
                kept.push(column);
            }
        }
        Ok(kept)
    }

    fn has_row(&self, column: usize) -> bool {
        self.row_names.contains(self.header.cell(column))
    }

    /// Words under a state's name are bad cells and no remarks. So are words in only some rows,
    /// unless the heading announces them.
    fn holds_remarks(&self, column: usize) -> bool {
        self.worded.binary_search(&column).is_ok()
            && !self.has_row(column)
            && (is_one_of(self.header.cell(column), &REMARKS)
                || cells_of(self.body, column).all(|cell| !cell.is_empty()))
    }

    /// Two weights may count up by chance, so this takes three.
    fn counts_rows(&self, column: usize) -> bool {
        self.body.len() > 2 && !self.has_row(column) && counts_up(cells_of(self.body, column))
    }

    fn left_out(&self, column: usize, reason: &str) -> Note {
        let heading = Quoted(self.header.cell(column));
        Note::new(NoteKind::LeftOut, format!("the column {heading} {reason}, and was left out"))
    }
}

fn cells_of(body: &[Line], column: usize) -> impl Iterator<Item = &str> + Clone {
    body.iter().map(move |row| row.cell(column))
}
