//! Checking that a table's totals hold its sums, before they are dropped.

use dashu_ratio::RBig;

use super::grid::Grid;
use crate::Setting;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;
use crate::notation::printed::half_unit;
use crate::number::printing::brief;

/// A 32-bit float has 24 bits, so it is off by at most 2⁻²⁴ ≈ 6·10⁻⁸ of its value.
const FLOAT_ERROR: f64 = 1e-7;

pub(super) fn check_totals(grid: &Grid) -> Parsed<()> {
    let rows = [&grid.rows[..], &grid.dropped_rows].concat();
    let columns = [&grid.columns[..], &grid.dropped_columns].concat();
    let of_columns = grid.total_columns.iter().map(|&total| &grid.labels.columns[total]);
    let of_rows = grid.total_rows.iter().map(|&total| &grid.labels.rows[total]);
    let Some(name) = of_columns.chain(of_rows).next() else { return Ok(()) };
    if grid.has_expression(&rows, &columns) {
        let fault = Fault::new(format!("{} cannot be checked against expressions", Quoted(name)));
        return Err(offer_other_readings(fault.at(grid.layout.start()), name));
    }
    for &row in &grid.rows {
        for &total in &grid.total_columns {
            let (at, name) = (grid.layout.rows[row].at, &grid.labels.columns[total]);
            check_total(name, total, [&columns, &grid.columns], |column| grid.number(row, column))
                .map_err(|fault| fault.at(at))?;
        }
    }
    for &total in &grid.total_rows {
        for &column in &grid.columns {
            let (at, name) = (grid.layout.rows[total].at, &grid.labels.rows[total]);
            check_total(name, total, [&rows, &grid.rows], |row| grid.number(row, column))
                .map_err(|fault| fault.at(at))?;
        }
    }
    Ok(())
}

/// Checks one row or column, whose numbers `cell` gives by their places. Its total may count `all`
/// the parts, or only those that were `kept`. A fault has no offset yet.
fn check_total(
    name: &str,
    total: usize,
    [all, kept]: [&[usize]; 2],
    cell: impl Fn(usize) -> Parsed<Numeral>,
) -> Parsed<()> {
    let total = cell(total).map_err(|fault| offer_to_drop(fault, name))?;
    let check = |parts: &[usize]| check_sum(name, &total, parts.iter().map(|&part| cell(part)));
    check(all).or_else(|_| check(kept))
}

/// A total may be off by the rounding of the decimals that it and its parts were printed with.
fn check_sum(
    name: &str,
    total: &Numeral,
    parts: impl Iterator<Item = Parsed<Numeral>>,
) -> Parsed<()> {
    let (claimed, mut sum, mut slack) = (total.value(), RBig::ZERO, rounding_error(total));
    // A sum of floats errs by a share of its parts, which in a generator's row cancel.
    let is_float = total.decimal.is_some_and(|decimal| decimal.places > 1);
    for part in parts {
        let part = part?;
        sum += part.value();
        slack += rounding_error(&part);
        if is_float {
            slack += part.value().to_f64_fast().abs() * f64::EPSILON;
        }
    }
    if sum != claimed && (&sum - &claimed).to_f64_fast().abs() >= slack {
        let (claimed, sum) = (brief(&claimed), brief(&sum));
        let fault = Fault::new(format!("{} holds {claimed} where the sum is {sum}", Quoted(name)));
        return Err(offer_other_readings(fault.advising("correct the numbers"), name));
    }
    Ok(())
}

fn offer_to_drop(fault: Fault, name: &str) -> Fault {
    fault.offering(Setting::text("drop", name), "to leave it out")
}

fn offer_other_readings(fault: Fault, name: &str) -> Fault {
    offer_to_drop(fault, name).advising("rename it if it is a state")
}

/// A decimal with one place, such as `3.0` or `0.5`, counts as exact.
fn rounding_error(number: &Numeral) -> f64 {
    let rounded = number.decimal.filter(|decimal| decimal.after_point > 1);
    rounded.map_or(0.0, |decimal| half_unit(decimal.places) + decimal.float * FLOAT_ERROR)
}
