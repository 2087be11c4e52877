//! A table's numbers, and which of its rows and columns are states.

use super::labels::Labels;
use super::layout::Layout;
use crate::format::text::formula_cells::may_be_rest;
use crate::format::text::headings::is_total;
use crate::format::text::line::is_text;
use crate::format::text::options::Options;
use crate::format::text::separators::CellParser;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::{Quoted, list};
use crate::notation::expression::parse_expression;
use crate::notation::numeral::Numeral;
use crate::notation::short::ShortNumber;

pub(super) struct Grid<'a> {
    pub(super) layout: &'a Layout,
    pub(super) labels: Labels,
    pub(super) numbers: CellParser<'a>,
    /// The rows and the columns that are states.
    pub(super) rows: Vec<usize>,
    pub(super) columns: Vec<usize>,
    pub(super) total_rows: Vec<usize>,
    pub(super) total_columns: Vec<usize>,
    pub(super) dropped_rows: Vec<usize>,
    pub(super) dropped_columns: Vec<usize>,
    pub(super) reward_columns: Vec<usize>,
}

impl<'a> Grid<'a> {
    pub(super) fn new(
        layout: &'a Layout,
        labels: Labels,
        numbers: CellParser<'a>,
        options: &Options,
    ) -> Parsed<Self> {
        check_names(&labels, options).map_err(|fault| fault.at(layout.start()))?;
        let split = |all: Vec<usize>, fits: &dyn Fn(usize) -> bool| -> (Vec<_>, Vec<_>) {
            all.into_iter().partition(|&index| fits(index))
        };
        let (rows, columns) = ((0..layout.rows.len()).collect(), (0..layout.width()).collect());
        let (dropped_rows, rows) = split(rows, &|row| options.drop.contains(&labels.rows[row]));
        let (total_rows, rows) = split(rows, &|row| is_total(layout.row_name(row)));
        let (dropped_columns, columns) =
            split(columns, &|column| options.drop.contains(&labels.columns[column]));
        let (reward_columns, columns) =
            split(columns, &|column| options.reward_column.contains(&labels.columns[column]));
        let (total_columns, columns) =
            split(columns, &|column| is_total(layout.column_name(column)));
        Ok(Self {
            layout,
            labels,
            numbers,
            rows,
            columns,
            total_rows,
            total_columns,
            dropped_rows,
            dropped_columns,
            reward_columns,
        })
    }

    /// An empty cell is 0. A fault has no offset yet.
    pub(super) fn number(&self, row: usize, column: usize) -> Parsed<Numeral> {
        match self.layout.cell(row, column) {
            "" => Ok(Numeral::whole(0_u8)),
            cell => self.numbers.parse(cell),
        }
    }

    /// [`Self::number`] for the text of nearly any cell in a large table.
    #[inline(always)]
    pub(super) fn short_number(&self, cell: &str) -> Option<ShortNumber> {
        match cell {
            "" | "0" | "0.0" => Some(ShortNumber::whole(0)),
            _ => self.numbers.parse_short(cell),
        }
    }

    /// Whether some of these cells is an expression, of which no sum can be checked here.
    pub(super) fn has_expression(&self, rows: &[usize], columns: &[usize]) -> bool {
        let is_expression =
            |cell| is_text(cell) && (may_be_rest(cell) || parse_expression(cell).is_some());
        rows.iter()
            .any(|&row| columns.iter().any(|&column| is_expression(self.layout.cell(row, column))))
    }

    /// About a cell's value, or 0 for an expression or a bad cell.
    pub(super) fn float(&self, row: usize, column: usize) -> f64 {
        self.number(row, column).map_or(0.0, |number| number.value().to_f64_fast())
    }
}

/// Checks that each name in the options means one column, or for dropping perhaps only a row.
fn check_names(labels: &Labels, options: &Options) -> Parsed<()> {
    let is_column = |name: &String| !name.is_empty() && labels.columns.contains(name);
    let dropped = options.drop.iter().filter(|name| name.is_empty() || !labels.rows.contains(name));
    if let Some(name) = dropped.chain(&options.reward_column).find(|name| !is_column(name)) {
        let advice = match labels.columns.iter().all(String::is_empty) {
            true => "give the table a header".into(),
            false => format!("choose from {}", list(&labels.columns)),
        };
        return Err(Fault::new(format!("there is no column {}", Quoted(name))).advising(advice));
    }
    for name in &options.reward_column {
        if labels.rows.iter().chain(&labels.columns).filter(|other| *other == name).count() > 1 {
            return Err(Fault::new(format!(
                "the reward {} has a row or a second column",
                Quoted(name)
            ))
            .advising("give it a name of its own"));
        }
    }
    Ok(())
}
