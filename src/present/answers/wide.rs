//! A grid as text or CSV, with a column for each state, outcome or horizon.

use std::io::{self, Write};

use super::answer::Key;
use super::csv::csv_writer;
use super::grid::Grid;
use super::printing::{estimated_bytes, in_a_cell, in_batches, in_words, with_printer};
use super::sheet::Sheet;
use crate::Number;
use crate::analysis::table::Cell;
use crate::format::{as_cell, io_error};
use crate::message::quoting::printable;
use crate::number::numeric::Convert;
use crate::number::printing::decimal;
use crate::present::numbers::{short_decimal, short_fraction};
use crate::present::style::SPREADSHEET_DIGITS;

/// Text shows fractions if none has more characters, and decimals otherwise.
const LONGEST_FRACTION: usize = 15;

/// The grid of an answer or of a sweep, with its keys spelled out.
pub(super) trait WideTable {
    fn shape(&self) -> [usize; 2];
    fn row_headings(&self) -> Vec<String>;
    fn column_headings(&self) -> Vec<String>;
    fn row_names(&self) -> impl Iterator<Item = Vec<String>>;
    fn cells(&self) -> impl Iterator<Item = &Cell>;
}

impl WideTable for Grid<'_> {
    fn shape(&self) -> [usize; 2] {
        self.shape()
    }

    fn row_headings(&self) -> Vec<String> {
        self.row_headings().map(String::from).collect()
    }

    fn column_headings(&self) -> Vec<String> {
        self.columns().map(|keys| names(self, keys).join(" ")).collect()
    }

    fn row_names(&self) -> impl Iterator<Item = Vec<String>> {
        self.rows().map(|keys| names(self, keys))
    }

    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.cells()
    }
}

fn names(grid: &Grid, keys: Vec<Key>) -> Vec<String> {
    keys.into_iter().map(|key| grid.answer.name(key).into()).collect()
}

fn headings(grid: &impl WideTable) -> impl Iterator<Item = String> {
    grid.row_headings().into_iter().chain(grid.column_headings())
}

/// Gives `write` the first cells, each as `print` makes it.
fn with_printed<P: Send, T>(
    grid: &impl WideTable,
    count: usize,
    print: fn(&Cell) -> P,
    write: impl FnOnce(&mut dyn Iterator<Item = P>) -> T,
) -> T {
    let print_all = |batch: Vec<&Cell>| Vec::from_iter(batch.into_iter().map(print));
    in_batches(
        grid.cells().take(count),
        |cell| estimated_bytes(cell),
        print_all,
        |all| write(&mut all.flatten()),
    )
}

pub(super) fn write_csv(output: &mut dyn Write, grid: &impl WideTable) -> io::Result<()> {
    let print = |cell: &Cell| match cell {
        Cell::Number(Number::Fraction(exact)) => decimal(exact, SPREADSHEET_DIGITS),
        other => in_a_cell(other).into(),
    };
    let (mut csv, [rows, columns]) = (csv_writer(output), grid.shape());
    with_printed(grid, usize::MAX, print, |cells| {
        if rows > 0 {
            csv.write_record(headings(grid).map(|heading| as_cell(&heading).into_owned()))?;
        }
        for names in grid.row_names() {
            names.iter().try_for_each(|name| csv.write_field(&*as_cell(name)))?;
            csv.write_record(cells.take(columns))?;
        }
        Ok(csv.flush()?)
    })
    .map_err(io_error)
}

/// A cell for people: its decimal, and what to show if every fraction is short.
struct Shown {
    decimal: String,
    exact: Option<String>,
}

fn show(cell: &Cell) -> Shown {
    let (decimal, exact) = match cell {
        Cell::Number(number @ Number::Fraction(exact)) => {
            let (exact, _) = with_printer(|printer| short_fraction(exact, printer));
            (
                short_decimal(number.view()),
                Some(exact).filter(|exact| exact.len() <= LONGEST_FRACTION),
            )
        }
        Cell::Number(rounded @ (Number::Decimal(_) | Number::Float(_))) => {
            (rounded.to_string(), None)
        }
        Cell::Number(formula) => {
            (short_decimal(formula.view()), Some(short_decimal(formula.view())))
        }
        other => (in_words(other), Some(in_words(other))),
    };
    Shown { decimal, exact }
}

/// Up to so many of the first rows. With none, there are no headings either.
pub(super) fn lay_out(grid: &impl WideTable, rows: usize) -> Sheet {
    let [height, columns] = grid.shape();
    let cells: Vec<_> =
        with_printed(grid, rows.saturating_mul(columns), show, |cells| cells.collect());
    let are_short = cells.iter().all(|cell| cell.exact.is_some());
    let mut cells =
        cells.into_iter().map(|cell| cell.exact.filter(|_| are_short).unwrap_or(cell.decimal));
    let as_text = |name: &str| printable(name).into_owned();
    let mut lines =
        Vec::from_iter((height > 0).then(|| headings(grid).map(|h| as_text(&h)).collect()));
    for names in grid.row_names().take(rows) {
        let names = names.iter().map(|name| as_text(name));
        lines.push(names.chain(cells.by_ref().take(columns)).collect());
    }
    Sheet {
        rows: lines,
        right_aligned: grid.row_headings().len()..usize::MAX,
        footnotes: Vec::new(),
    }
}
