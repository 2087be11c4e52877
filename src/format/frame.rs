//! A table or an edge list that a program holds in memory as columns, as pandas does.

use crate::message::fault::Fault;
use unicode_normalization::UnicodeNormalization;

use super::edges::ends;
use super::listing::{of_plain_rows, push_float, unplaced};
use super::readings::read_rows;
use super::text::context::Context;
use super::text::delimited::is_padding;
use super::text::headings::{FROM, TO, has_word, is_total, run_backwards, steps_apart};
use super::text::options::{ChosenColumns, Options};
use super::text::plain_rows;
use super::text::tabular::{Next, RowSource, Visit};
use crate::chain::names::{NameTable, Names};
use crate::message::fault::Parsed;
use crate::{Action, Error, Parametric, Result};

/// The cells of one column of a [`Frame`].
#[derive(Clone, Debug)]
pub enum Column {
    /// Whole numbers.
    Integers(Vec<i64>),
    /// Each is read as its shortest decimal, and NaN is an empty cell.
    Floats(Vec<f64>),
    /// Anything that a file's cells could hold.
    Texts(Vec<String>),
    /// The same for a column that repeats a few texts: those, and each cell's number among them. Any other number is a blank.
    Categories(Vec<String>, Vec<u32>),
}

impl Column {
    /// Adds a cell to a text.
    #[inline]
    fn spell(&self, row: usize, text: &mut String) {
        match self {
            Self::Integers(cells) => *text += itoa::Buffer::new().format(cells[row]),
            Self::Floats(cells) if cells[row].is_nan() => {}
            Self::Floats(cells) => push_float(text, cells[row]),
            Self::Texts(cells) => *text += &cells[row],
            Self::Categories(texts, cells) => {
                *text += texts.get(cells[row] as usize).map_or("", String::as_str)
            }
        }
    }
}

/// Columns with headings, for [`Reader::read_frame`](crate::format::Reader::read_frame).
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Each heading with its cells. A heading may be empty.
    pub columns: Vec<(String, Column)>,
    /// How many of the first columns are the index. One names a table's rows, and two are a move's ends.
    pub index_levels: usize,
    /// What the headings of a table are called as a whole, such as `to`. It may be empty.
    pub column_axis: String,
    /// States that come before those of an edge list's lines, and need not be on any.
    pub states: Vec<String>,
}

impl Frame {
    pub(super) fn read(mut self, options: &Options) -> Result<Parametric> {
        let mut options = options.clone();
        self.tidy();
        match self.index_levels {
            1 => self.follow_axes(&mut options),
            2 if self.columns.len() == 3 && options.columns.is_none() => {
                self.follow_levels(&mut options)?
            }
            _ => {}
        }
        if let Some(chain) = self.as_plain_matrix(&options) {
            return Ok(chain);
        }
        let mut context = Context::new(&options);
        let model = read_rows(&self, &mut context).and_then(|model| context.conclude_with(model));
        context.parameters.into_chain(model.map_err(unplaced)?, &options)
    }

    /// The chain of a square of floats whose rows and columns have the same simple names, if it needs no repair and raises no
    /// doubt. Its cells then need not be spelled out.
    fn as_plain_matrix(&self, options: &Options) -> Option<Parametric> {
        let ((corner, row_names), columns) = self.columns.split_first()?;
        (self.index_levels == 1 && corner.is_empty() && self.height() == columns.len())
            .then_some(())?;
        let (mut names, mut name, mut by_column) =
            (NameTable::default(), String::new(), Vec::new());
        for (state, (heading, cells)) in columns.iter().enumerate() {
            let Column::Floats(cells) = cells else { return None };
            name.clear();
            row_names.spell(state, &mut name);
            let is_simple = name.starts_with(char::is_alphanumeric)
                && !name.contains(['.', '\n'])
                && !is_total(&name);
            (is_simple && name == *heading && names.intern(&name) == state).then_some(())?;
            by_column.push(cells);
        }
        let mut floats = Vec::with_capacity(columns.len().pow(2));
        (0..columns.len()).for_each(|row| floats.extend(by_column.iter().map(|cells| cells[row])));
        of_plain_rows(
            plain_rows(floats, columns.len(), options)?,
            Names::Listed(names),
            options,
            true,
        )
        .ok()
    }

    /// Takes the spaces off the texts, and composes their accents, as for a file.
    pub(super) fn tidy(&mut self) {
        for (heading, column) in &mut self.columns {
            let texts = match column {
                Column::Texts(texts) | Column::Categories(texts, _) => &mut texts[..],
                _ => &mut [],
            };
            texts.iter_mut().chain([heading]).for_each(tidy);
        }
        self.states.iter_mut().for_each(tidy);
    }

    /// Two names settle the direction. One alone goes into the corner, where it may raise a doubt.
    fn follow_axes(&mut self, options: &mut Options) {
        let (Some((rows, _)), columns) = (self.columns.first_mut(), &self.column_axis) else {
            return;
        };
        let is_reversed = |rows, columns| {
            has_word(rows, &TO) && has_word(columns, &FROM) || steps_apart(columns, rows)
        };
        if is_reversed(rows, columns) {
            options.transpose = true;
        } else if !columns.is_empty() && run_backwards(rows, columns) && !has_word(rows, &FROM) {
            *rows = "to \\ from".into();
        }
    }

    /// The levels of a series are from and to, in the order that their names give.
    fn follow_levels(&mut self, options: &mut Options) -> Result<()> {
        let levels = [&self.columns[0].0, &self.columns[1].0];
        let is_reversed = ends(&levels)
            .map_or_else(|| run_backwards(levels[0], levels[1]), |[from, _]| from == 1);
        if is_reversed && options.transpose {
            return Err(Error::unsuitable(
                "the names of the levels give the direction",
                Action::Omit("transpose"),
            ));
        }
        let names = if is_reversed { ["to", "from"] } else { ["from", "to"] };
        self.columns.iter_mut().zip(names).for_each(|((heading, _), name)| *heading = name.into());
        options.columns =
            Some(ChosenColumns(["from", "to", &self.columns[2].0].map(String::from).into()));
        Ok(())
    }

    fn height(&self) -> usize {
        let length = |(_, column): &(_, Column)| match column {
            Column::Integers(cells) => cells.len(),
            Column::Floats(cells) => cells.len(),
            Column::Texts(cells) => cells.len(),
            Column::Categories(_, cells) => cells.len(),
        };
        self.columns.iter().map(length).min().unwrap_or(0)
    }
}

pub(super) fn in_its_row(fault: Fault) -> Error {
    let row = fault.offset().filter(|&row| row > 0);
    unplaced(row.into_iter().fold(fault, |fault, row| fault.within(format!("in row {row}"))))
}

fn tidy(text: &mut String) {
    if !text.is_ascii() || text.trim() != text {
        *text = text.trim_matches(is_padding).nfc().collect();
    }
}

/// A row's offset is its number from 1, below the headings.
impl RowSource for Frame {
    fn visit_rows(&self, start: usize, visit: Visit) -> Parsed<()> {
        let (mut text, mut ends) = (String::new(), Vec::new());
        for at in start..=self.height() {
            text.clear();
            ends.splice(.., [0]);
            for (heading, column) in &self.columns {
                match at.checked_sub(1) {
                    None => text += heading,
                    Some(row) => column.spell(row, &mut text),
                }
                ends.push(text.len());
            }
            let cells: smallvec::SmallVec<[_; 8]> =
                ends.array_windows().map(|&[start, end]| &text[start..end]).collect();
            if let Next::Stop = visit(at, &cells)? {
                break;
            }
        }
        Ok(())
    }

    fn has_header(&self) -> Option<bool> {
        Some(true)
    }

    fn first_states(&self) -> &[String] {
        &self.states
    }

    fn has_row_names(&self) -> Option<bool> {
        (self.index_levels == 1).then_some(true)
    }
}
