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

fn headings(grid: &Grid) -> impl Iterator<Item = String> {
    let spelled = |keys: Vec<Key>| {
        Vec::from_iter(keys.into_iter().map(|key| grid.answer.name(key))).join(" ")
    };
    grid.row_headings().map(String::from).chain(grid.columns().map(spelled))
}

/// Gives `write` the first cells, each as `print` makes it.
fn with_printed<P: Send, T>(
    grid: &Grid,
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

pub(super) fn write_csv(output: &mut dyn Write, grid: &Grid) -> io::Result<()> {
    let print = |cell: &Cell| match cell {
        Cell::Number(Number::Fraction(exact)) => decimal(exact, SPREADSHEET_DIGITS),
        other => in_a_cell(other).into(),
    };
    let mut csv = csv_writer(output);
    with_printed(grid, usize::MAX, print, |cells| {
        if grid.row_count() > 0 {
            csv.write_record(headings(grid).map(|heading| as_cell(&heading).into_owned()))?;
        }
        for keys in grid.rows() {
            keys.into_iter()
                .try_for_each(|key| csv.write_field(&*as_cell(&grid.answer.name(key))))?;
            csv.write_record(cells.take(grid.column_count()))?;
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
        Cell::Number(Number::Decimal(rounded)) => (rounded.to_string(), None),
        Cell::Number(formula) => {
            (short_decimal(formula.view()), Some(short_decimal(formula.view())))
        }
        other => (in_words(other), Some(in_words(other))),
    };
    Shown { decimal, exact }
}

/// Up to so many of the first rows. With none, there are no headings either.
pub(super) fn lay_out(grid: &Grid, rows: usize) -> Sheet {
    let columns = grid.column_count();
    let cells: Vec<_> =
        with_printed(grid, rows.saturating_mul(columns), show, |cells| cells.collect());
    let are_short = cells.iter().all(|cell| cell.exact.is_some());
    let mut cells =
        cells.into_iter().map(|cell| cell.exact.filter(|_| are_short).unwrap_or(cell.decimal));
    let as_text = |name: &str| printable(name).into_owned();
    let mut lines = Vec::from_iter(
        (grid.row_count() > 0).then(|| headings(grid).map(|h| as_text(&h)).collect()),
    );
    for keys in grid.rows().take(rows) {
        let names = keys.into_iter().map(|key| as_text(&grid.answer.name(key)));
        lines.push(names.chain(cells.by_ref().take(columns)).collect());
    }
    Sheet {
        rows: lines,
        right_aligned: grid.row_headings().count()..usize::MAX,
        footnotes: Vec::new(),
    }
}
