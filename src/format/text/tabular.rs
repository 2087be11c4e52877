//! Rows of cells, whether from delimited text, a sheet, JSON records or a frame in memory.

use super::headings::{find_column, is_same_heading};
use super::line::Line;
use super::separators::NumberStyle;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::{Quoted, list};
use crate::notation::numeral::Numeral;

/// The sample ends after so many rows, or after so many bytes once it has the fewest.
const SAMPLE_ROWS: usize = 100;
const SAMPLE_BYTES: usize = 1 << 16;
const FEWEST_SAMPLE_ROWS: usize = 6;

/// What to do after a row.
pub(crate) enum Next {
    Row,
    Stop,
}

/// Takes a row's offset and its trimmed cells.
pub(crate) type Visit<'v> = &'v mut dyn FnMut(usize, &[&str]) -> Parsed<Next>;

pub(crate) trait RowSource {
    /// Visits the rows from the offset `start` on.
    fn visit_rows(&self, start: usize, visit: Visit) -> Parsed<()>;

    fn number_style(&self) -> NumberStyle {
        NumberStyle::Stored
    }

    /// The text and its delimiter, if the rows are lines of one.
    fn delimited(&self) -> Option<(&str, u8)> {
        None
    }

    /// Whether the first row names the columns, if the source knows.
    fn has_header(&self) -> Option<bool> {
        None
    }

    /// States that come before those of an edge list's lines, and need not be on any.
    fn first_states(&self) -> &[String] {
        &[]
    }

    /// Whether the first column names the rows, if the source knows.
    fn has_row_names(&self) -> Option<bool> {
        None
    }
}

/// The rows of a source that hold the values which were asked for.
pub(crate) struct Tabular<'a> {
    pub(crate) source: &'a dyn RowSource,
    /// The first rows that are not blank.
    pub(crate) sample: Vec<Line>,
    /// Each of these columns must hold its value, below the header at this offset.
    pub(crate) conditions: Vec<(usize, &'a str)>,
    header_at: usize,
}

impl<'a> Tabular<'a> {
    /// `conditions` are pairs of a heading and a value.
    pub(crate) fn new(
        source: &'a dyn RowSource,
        conditions: &'a [(String, String)],
    ) -> Parsed<Self> {
        let mut file = Self { source, sample: Vec::new(), conditions: Vec::new(), header_at: 0 };
        file.take_sample()?;
        let headings = Vec::from_iter(conditions.iter().map(|(heading, _)| &**heading));
        let Some(header) = file.line_with(&headings).filter(|_| !headings.is_empty()) else {
            return Ok(file);
        };
        let (at, cells) = (header.at, header.to_strings());
        file.header_at = at;
        for (heading, value) in conditions {
            let column = find_column(&cells, heading).map_err(|fault| fault.at(at))?;
            file.check_value(column, heading, value)?;
            file.conditions.push((column, value));
        }
        file.take_sample().map(|()| file)
    }

    fn take_sample(&mut self) -> Parsed<()> {
        let (mut sample, mut bytes) = (Vec::new(), 0);
        self.visit_rows(0, &mut |at, cells| {
            let line = Line::new(at, cells);
            bytes += line.joined().len() + line.len();
            sample.extend((!line.is_blank()).then_some(line));
            let wanted = if bytes > SAMPLE_BYTES { FEWEST_SAMPLE_ROWS } else { SAMPLE_ROWS };
            Ok(if sample.len() < wanted { Next::Row } else { Next::Stop })
        })?;
        self.sample = sample;
        Ok(())
    }

    fn check_value(&self, column: usize, heading: &str, value: &str) -> Parsed<()> {
        if self.find_row(self.header_at, |cells| holds(cells, column, value)).is_some() {
            return Ok(());
        }
        let below = self.sample.iter().filter(|line| line.at > self.header_at);
        let known = indexmap::IndexSet::<_>::from_iter(below.map(|line| line.cell(column)));
        let (heading, value, known) = (Quoted(heading), Quoted(value), Vec::from_iter(known));
        Err(Fault::new(format!("no line that is read has {value} in the column {heading}"))
            .advising(format!("choose a value such as {}", list(&known))))
    }

    /// The first line of the sample that holds the most of some headings. Among lines that hold none,
    /// a title is narrower than the table.
    pub(crate) fn line_with(&self, headings: &[&str]) -> Option<&Line> {
        self.sample.iter().rev().max_by_key(|line| {
            let is_there =
                |heading: &&&str| line.cells().any(|cell| is_same_heading(cell, heading));
            (headings.iter().filter(is_there).count(), line.used().min(2))
        })
    }

    pub(crate) fn has_spaces_between_cells(&self) -> bool {
        matches!(self.source.delimited(), Some((_, b' ')))
    }

    pub(crate) fn visit_rows(&self, start: usize, visit: Visit) -> Parsed<()> {
        if self.conditions.is_empty() {
            return self.source.visit_rows(start, visit);
        }
        self.source.visit_rows(start, &mut |at, cells| {
            let is_met = |&(column, value): &(usize, &str)| holds(cells, column, value);
            let is_read = at <= self.header_at || self.conditions.iter().all(is_met);
            if is_read { visit(at, cells) } else { Ok(Next::Row) }
        })
    }

    /// The offset of the first row from `start` on that `fits`. A fault only ends the search, since it
    /// comes up again when the rows are read.
    pub(crate) fn find_row(
        &self,
        start: usize,
        mut fits: impl FnMut(&[&str]) -> bool,
    ) -> Option<usize> {
        let mut found = None;
        _ = self.visit_rows(start, &mut |at, cells| {
            found = fits(cells).then_some(at);
            Ok(if found.is_some() { Next::Stop } else { Next::Row })
        });
        found
    }

    /// Every row from an offset on.
    pub(crate) fn lines(&self, start: usize) -> Parsed<Vec<Line>> {
        let mut lines = Vec::new();
        self.visit_rows(start, &mut |at, cells| {
            lines.push(Line::new(at, cells));
            Ok(Next::Row)
        })?;
        Ok(lines)
    }

    /// Shows `see` the cells of some columns from an offset on, for a
    /// [`CellParser`](super::separators::CellParser).
    pub(crate) fn survey(&self, start: usize, columns: &[usize], see: &mut dyn FnMut(usize, &str)) {
        _ = self.visit_rows(start, &mut |at, cells| {
            columns.iter().filter_map(|&column| cells.get(column)).for_each(|cell| see(at, cell));
            Ok(Next::Row)
        });
    }
}

/// A number may be spelled in another way, as pandas writes `80.0` for `80`.
fn holds(cells: &[&str], column: usize, value: &str) -> bool {
    let cell = cells.get(column).copied().unwrap_or_default();
    let number = |text: &str| Numeral::parse_or_flaw(text).ok().map(|number| number.value());
    cell == value
        || (cell.contains('.') || value.contains('.'))
            && number(value).is_some_and(|own| number(cell) == Some(own))
}
