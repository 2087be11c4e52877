//! Finding a table's layout: which lines are its header and its rows, and where its weights start.

use super::naming::{KnownNaming, Naming, is_corner, lacks_corner};
use super::numeric_names::spell_alike;
use super::side_columns::with_row_names_first;
use super::surroundings::drop_surroundings;
use crate::format::text::context::Context;
use crate::format::text::line::{Line, is_text, unmarked};
use crate::format::text::options::Options;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;
use crate::{Error, Setting};

pub(super) struct Layout {
    pub(super) header: Option<Header>,
    /// Whether each row starts with its name.
    pub(super) has_row_names: bool,
    pub(super) rows: Vec<Line>,
}

pub(super) struct Header {
    pub(super) at: usize,
    /// The names of the columns of weights.
    pub(super) names: Vec<String>,
    /// The cell above the rows' names. It is empty if there is none.
    pub(super) corner: String,
}

impl Layout {
    pub(super) fn find(
        mut lines: Vec<Line>,
        known: KnownNaming,
        context: &mut Context,
    ) -> Parsed<Self> {
        drop_surroundings(&mut lines, &mut context.notes);
        let extent = Extent::of(&lines).ok_or(Error::Empty)?;
        if !known.has_names() && extent.needs_blank_rows(&lines) {
            return Self::with_blank_rows(lines);
        }
        extent.crop(&mut lines);
        if known.allows_both() {
            lines = with_row_names_first(lines, context)?;
            spell_alike(&mut lines);
        }
        let naming = Naming::find(&lines[0], &lines[1..], known, context);
        let layout = Self::new(lines, naming);
        layout.check_row_lengths(context.options)?;
        Ok(layout)
    }

    /// The offset of the header, or else of the first row.
    pub(super) fn start(&self) -> usize {
        self.header.as_ref().map_or_else(|| self.rows[0].at, |header| header.at)
    }

    /// The number of columns of weights. Without a header, the table must be square.
    pub(super) fn width(&self) -> usize {
        self.header.as_ref().map_or(self.rows.len(), |header| header.names.len())
    }

    /// It is empty if the rows have no names.
    pub(super) fn row_name(&self, row: usize) -> &str {
        if self.has_row_names { unmarked(self.rows[row].cell(0)) } else { "" }
    }

    /// It is empty if there is no header.
    pub(super) fn column_name(&self, column: usize) -> &str {
        self.header.as_ref().map_or("", |header| &header.names[column])
    }

    /// A cell among the weights.
    #[inline]
    pub(super) fn cell(&self, row: usize, column: usize) -> &str {
        unmarked(self.rows[row].cell(column + usize::from(self.has_row_names)))
    }

    fn new(mut rows: Vec<Line>, naming: Naming) -> Self {
        let Naming { has_header, has_row_names } = naming;
        if !has_header {
            return Self { header: None, has_row_names, rows };
        }
        let first = rows.remove(0);
        let has_corner = has_row_names && !lacks_corner(&first, &rows);
        let mut header = Header::new(&first, has_corner);
        if rows.first().is_some_and(|row| names_the_index(row, &header)) {
            // The corner then held the name of the columns.
            header.corner = format!("{}\\{}", rows.remove(0).cell(0), header.corner);
        }
        Self { header: Some(header), has_row_names, rows }
    }

    /// The layout of bare numbers whose blank lines are rows of zeros.
    fn with_blank_rows(rows: Vec<Line>) -> Parsed<Self> {
        if rows.iter().any(|row| row.len() != rows.len()) {
            refuse!(
                rows[0].at,
                "it is not clear which empty rows are states",
                "write their zeros",
                "name the states"
            );
        }
        Ok(Self { header: None, has_row_names: false, rows })
    }

    fn check_row_lengths(&self, options: &Options) -> Parsed<()> {
        let needed = self.width() + usize::from(self.has_row_names);
        let fits = |row: &Line| {
            // A row that is only a name is an absorbing state whose commas were left off.
            let is_only_a_name = self.has_row_names && row.len() == 1;
            row.used() <= needed && (row.len() >= needed || is_only_a_name)
        };
        let Some(misfit) = self.rows.iter().find(|row| !fits(row)) else { return Ok(()) };
        let found = misfit.len();
        if self.header.is_none() && self.rows.iter().all(|row| row.len() == found) {
            let height = self.rows.len();
            let fault = Fault::new(format!("the table is {height} by {found}"))
                .at(misfit.at)
                .advising("give it a row and a column for each state");
            return Err(if found == height + 1 && options.row_names().is_none() {
                fault.offering(Setting::on("row_names"), "if each row starts with its name")
            } else if height == found + 1 && options.header().is_none() {
                fault.offering(Setting::on("header"), "if the first line names the states")
            } else {
                fault
            });
        }
        let start = Quoted(unmarked(misfit.cell(0)));
        refuse!(
            misfit.at,
            "the row that starts with {start} has {found} cells where {needed} are needed",
            "give each column a name if any has one, and each row one entry for each column"
        )
    }
}

impl Header {
    fn new(line: &Line, has_corner: bool) -> Self {
        let names =
            line.cells().take(line.used()).skip(has_corner.into()).map(unmarked).map(String::from);
        let corner = if has_corner { line.cell(0) } else { "" };
        Self { at: line.at, names: names.collect(), corner: corner.into() }
    }
}

/// pandas prints the name of the index on a line of its own, below the header.
fn names_the_index(row: &Line, header: &Header) -> bool {
    let name = row.cell(0);
    row.used() == 1
        && (is_corner(name) || row.len() == 1)
        && header.names.iter().all(|column| column != name)
}

/// The rectangle around the cells that are not empty.
struct Extent {
    /// The number of lines that are not blank.
    height: usize,
    /// The rectangle's columns are `margin..end`.
    margin: usize,
    end: usize,
    /// The number of cells in its first line, empty ones included.
    first_length: usize,
    /// Whether its first line or its first column has a word.
    has_words: bool,
    /// Whether some cell inside it is empty.
    has_gaps: bool,
}

impl Extent {
    /// Gives `None` if every line is blank.
    fn of(lines: &[Line]) -> Option<Self> {
        let rows: Vec<_> = lines.iter().filter(|line| !line.is_blank()).collect();
        let first = rows.first()?;
        let end = rows.iter().map(|row| row.used()).max()?;
        let is_empty = |&column: &usize| rows.iter().all(|row| row.cell(column).is_empty());
        let margin = (0..end).take_while(is_empty).count();
        Some(Self {
            height: rows.len(),
            margin,
            end,
            first_length: first.len(),
            has_words: first.cells().any(is_text)
                || rows.iter().any(|row| is_text(row.cell(margin))),
            has_gaps: rows.iter().any(|row| row.filled().count() < end - margin),
        })
    }

    /// Whether these are bare numbers with their zeros left out, and with too few rows for a square
    /// unless the blank lines count.
    fn needs_blank_rows(&self, lines: &[Line]) -> bool {
        let blanks_make_square =
            self.height < self.first_length && self.first_length <= lines.len();
        // A full rectangle with space beside it is only a table that does not start in the corner.
        let fills_the_width =
            self.margin == 0 && self.end == self.first_length && self.end == lines.len();
        !self.has_words && blanks_make_square && (self.has_gaps || fills_the_width)
    }

    /// Removes the blank lines and the margin. Among bare numbers, the empty columns stay if the
    /// square needs them: they are states that are never entered.
    fn crop(&self, lines: &mut Vec<Line>) {
        lines.retain(|line| !line.is_blank());
        if self.has_words || self.end > self.height {
            lines.iter_mut().for_each(|line| line.set_margin(self.margin));
        }
    }
}
