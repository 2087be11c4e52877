//! Columns that the rules take for absorbing states, although they hold some other figure.

use std::cell::OnceCell;

use super::grid::Grid;
use super::states::States;
use crate::Setting;
use crate::format::text::doubt::Doubt;
use crate::format::text::headings::is_quantity;
use crate::message::fault::Fault;
use crate::message::quoting::Quoted;

/// Figures stand at the sides of a matrix. So many columns on each side are tried in every
/// combination.
const OUTER_COLUMNS: usize = 4;

/// One or two sums may hold by chance.
const LEAST_SUMS: usize = 3;

/// The share by which rounded cells may miss their sum, when they are whole percentages and when
/// they have decimals.
const WHOLE_ROUNDING: f64 = 0.0101;
const DECIMAL_ROUNDING: f64 = 0.0025;

pub(super) fn stray_columns(grid: &Grid, states: &States) -> Vec<Doubt> {
    let columns = grid.columns.iter().zip(&states.of_columns);
    let rowless: Vec<_> = columns
        .filter(|&(_, &state)| state >= grid.rows.len())
        .map(|(&column, _)| column)
        .collect();
    let sums = Sums::new(grid);
    let doubt = |column: usize, reason: &str| {
        let name = &grid.labels.columns[column];
        let sign = Fault::new(format!("the column {} {reason}", Quoted(name)))
            .at(grid.layout.start())
            .offering(Setting::text("drop", name), "to leave it out");
        let sign = match rowless.contains(&column) {
            true => sign.offering(Setting::text("reward_column", name), "if it is a reward"),
            false => sign,
        };
        Doubt::new(sign, "if it is a state")
    };
    let margin = margin(grid, states);
    let are_sums_known = || !grid.has_expression(&grid.rows, &grid.columns);
    if let Some(&column) = rowless.iter().chain(&margin).find(|&&column| sums.are_held_by(column))
        && are_sums_known()
    {
        return vec![doubt(column, "holds the sum of each row")];
    }
    if let Some((group, size)) =
        groups(&rowless).find_map(|group| sums.size_without(&group).map(|size| (group, size)))
        && are_sums_known()
    {
        let others = if group.len() > 1 { "such columns" } else { "it" };
        let reason = format!("has no row, and the rows sum to {size} without {others}");
        return group.iter().map(|&column| doubt(column, &reason)).collect();
    }
    let figures = rowless.iter().filter(|&&column| is_quantity(&grid.labels.columns[column]));
    figures
        .take(OUTER_COLUMNS)
        .map(|&column| doubt(column, "has no row, and is named like a quantity"))
        .collect()
}

/// The sets of columns that could be figures together, the smallest first.
fn groups(columns: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let is_outer =
        |&(place, _): &(usize, _)| place < OUTER_COLUMNS || place + OUTER_COLUMNS >= columns.len();
    let outer: Vec<_> = columns.iter().copied().enumerate().filter(is_outer).collect();
    let mut subsets: Vec<u32> =
        (0..1 << outer.len()).filter(|bits: &u32| bits.count_ones() > 1).collect();
    subsets.sort_by_key(|bits| bits.count_ones());
    let members = move |bits: u32| {
        (0..outer.len()).filter(|bit| bits >> bit & 1 == 1).map(|bit| outer[bit].1).collect()
    };
    columns.iter().map(|&column| vec![column]).chain(subsets.into_iter().map(members))
}

/// The last column, if the last row has its name and ends in the column's sum, as a row of totals
/// does.
fn margin(grid: &Grid, states: &States) -> Option<usize> {
    let ((&last, others), &column) = (grid.rows.split_last()?, grid.columns.last()?);
    let (corner, sum) =
        (grid.float(last, column), others.iter().map(|&row| grid.float(row, column)).sum());
    let is_named =
        !grid.labels.columns[column].is_empty() && states.of_columns.last() == Some(&others.len());
    (is_named && corner > 0.0 && is_close(corner, sum)).then_some(column)
}

fn is_close(a: f64, b: f64) -> bool {
    let are_whole = a.fract() == 0.0 && b.fract() == 0.0;
    (a - b).abs() <= if are_whole { 0.0 } else { DECIMAL_ROUNDING * b }
}

/// The sums of the rows. The first row refutes most doubts, so each is found when it is needed.
struct Sums<'a> {
    grid: &'a Grid<'a>,
    rows: Vec<OnceCell<RowSum>>,
}

#[derive(Clone, Copy)]
struct RowSum {
    sum: f64,
    /// How many cells are not whole numbers.
    fractions: usize,
}

impl RowSum {
    fn rounding(self) -> f64 {
        if self.fractions == 0 { WHOLE_ROUNDING } else { DECIMAL_ROUNDING }
    }
}

impl<'a> Sums<'a> {
    fn new(grid: &'a Grid<'a>) -> Self {
        Self { grid, rows: vec![Default::default(); grid.rows.len()] }
    }

    fn of(&self, row: usize, columns: &[usize]) -> RowSum {
        let cells = columns.iter().map(|&column| self.grid.float(row, column));
        cells.fold(RowSum { sum: 0.0, fractions: 0 }, |RowSum { sum, fractions }, cell| RowSum {
            sum: sum + cell,
            fractions: fractions + usize::from(cell.fract() != 0.0),
        })
    }

    /// For each row that is not empty, the sum of its cells outside some columns, and inside.
    fn split<'s>(
        &'s self,
        columns: &'s [usize],
    ) -> impl Iterator<Item = (RowSum, f64)> + Clone + 's {
        let split = |(&row, whole): (&usize, &OnceCell<_>)| {
            let whole: &RowSum = whole.get_or_init(|| self.of(row, &self.grid.columns));
            let inside = self.of(row, columns);
            (
                RowSum {
                    sum: whole.sum - inside.sum,
                    fractions: whole.fractions - inside.fractions,
                },
                inside.sum,
            )
        };
        self.grid
            .rows
            .iter()
            .zip(&self.rows)
            .map(split)
            .filter(|(outside, inside)| outside.sum != 0.0 || *inside != 0.0)
    }

    fn are_held_by(&self, column: usize) -> bool {
        let columns = [column];
        let rows = self.split(&columns);
        self.grid.columns.len() > 2
            && rows.clone().all(|(others, cell)| is_close(others.sum, cell))
            // A half in each row is a probability.
            && rows.clone().any(|(_, cell)| cell != 0.5)
            && rows.count() >= LEAST_SUMS
    }

    /// 1 or 100, if the rows sum to that without some columns, and less closely with them.
    fn size_without(&self, columns: &[usize]) -> Option<f64> {
        // An absorbing state's row may be left empty beside its figures.
        let rows = self.split(columns).filter(|(others, _)| others.sum.abs() > 1e-9);
        [1.0, 100.0].into_iter().find(|&size| {
            let miss = |sum: f64| (sum / size - 1.0).abs();
            let fits = |(others, _): (RowSum, f64)| miss(others.sum) <= others.rounding();
            let fits_worse_with_them = |(others, inside): (RowSum, f64)| {
                miss(others.sum + inside) > miss(others.sum) + DECIMAL_ROUNDING
            };
            rows.clone().all(fits)
                && rows.clone().any(fits_worse_with_them)
                // Counts of 1 are no probabilities.
                && (size > 1.0 || rows.clone().any(|(others, _)| others.fractions > 0))
        })
    }
}
