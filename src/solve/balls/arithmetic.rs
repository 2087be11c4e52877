//! Making values in many scenarios, and solving a small block in them.

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use num_traits::One;

use super::Ball;
use super::values::{InEach, Settings};
use crate::graph::rows::Rows;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::{Block, Request, Sparse};
use crate::solve::effort::Effort;
use crate::{Formula, Result};

/// Longer work is left to the arithmetics that can leap, and that see when a walk has settled.
const MAX_WORK: u64 = 50_000_000;

pub(crate) struct Balls {
    settings: Arc<Settings>,
    effort: Effort,
}

impl Balls {
    /// Each parameter has a value in each of so many scenarios.
    pub(crate) fn new(count: usize, parameters: Vec<(String, Vec<Ball>)>) -> Self {
        Self { settings: Settings { count, parameters }.into(), effort: Effort::within(MAX_WORK) }
    }

    pub(crate) fn count(&self) -> usize {
        self.settings.count
    }

    pub(crate) fn of(&self, formula: &Formula) -> Vec<Ball> {
        self.settings.balls(formula)
    }
}

fn divide(value: &mut InEach, reciprocal: &InEach) {
    *value = std::mem::take(value).divided(reciprocal);
}

impl Arithmetic for Balls {
    type Value = InEach;
    type Factors = ();
    type Scratch = ();

    const IS_EXACT: bool = false;

    fn effort(&self) -> &Effort {
        &self.effort
    }

    fn ratio(&self, numerator: IBig, denominator: &UBig) -> InEach {
        self.amount(&RBig::from_parts(numerator, denominator.clone()).into())
    }

    fn scalar(&self, value: Formula) -> InEach {
        self.amount(&value)
    }

    fn amount(&self, amount: &Formula) -> InEach {
        self.settings.value(amount)
    }

    fn times_amount(&self, value: &InEach, amount: &Formula) -> InEach {
        value.times(amount)
    }

    fn combine<'v>(
        &self,
        terms: impl ExactSizeIterator<Item = (&'v InEach, Option<usize>)> + Clone,
        rows: &Rows,
        (): &mut (),
        sum: &mut InEach,
    ) {
        for (value, entry) in terms {
            sum.add(value.times(&entry.map_or(1.into(), |entry| rows.entry_as(entry))));
        }
    }

    fn divide(&self, value: &mut InEach, pivot: &UBig, (): &mut ()) {
        divide(value, &self.ratio(1.into(), pivot));
    }

    fn divide_by_pivot(&self, values: &mut Sparse<InEach>, rows: &Rows, row: usize, (): &mut ()) {
        let reciprocal = self.amount(&(Formula::one() / rows.leaving_as::<Formula>(row)));
        values.iter_mut().for_each(|(_, value)| divide(value, &reciprocal));
    }

    /// Gaussian elimination. A row holds its weights to the other states, and then its right-hand sides.
    fn solve_block(
        &self,
        block: &Block,
        Request { columns, outputs }: Request<InEach, Formula>,
        (): &mut (),
        (): &mut (),
    ) -> Result<Vec<Vec<InEach>>> {
        let (size, width) = (block.len(), block.len() + columns.len());
        let mut rows = vec![vec![InEach::default(); width]; size];
        block.for_each_entry(|row, column, entry| {
            rows[row][column] = self.scalar(block.rows.entry_as(entry))
        });
        for (number, column) in (size..).zip(columns) {
            column.into_iter().for_each(|(row, value)| rows[row as usize][number].add(value));
        }
        // The diagonal holds the weight that has come back to a state, which does not leave it.
        for state in 0..size {
            let (own, later) = rows[state..].split_at_mut(1);
            let mut leaving = self.scalar(block.rows.leaving_as(block.members[state] as usize));
            leaving.subtract(&own[0][state]);
            let (onward, reciprocal) =
                (&mut own[0][state + 1..], leaving.divisor().unwrap_or_default());
            onward.iter_mut().for_each(|entry| divide(entry, &reciprocal));
            later.iter_mut().for_each(|row| pass_on(row, state, state + 1, onward));
        }
        for state in (1..size).rev() {
            let (earlier, own) = rows.split_at_mut(state);
            earlier.iter_mut().for_each(|row| pass_on(row, state, size, &own[0][size..]));
        }
        let solved = |column: usize| {
            let mut wanted = Vec::from_iter(
                outputs.entries.iter().map(|&row| rows[row as usize][column].clone()),
            );
            for terms in &outputs.sums {
                let mut sum = InEach::default();
                terms
                    .iter()
                    .for_each(|(row, factor)| sum.add(rows[*row as usize][column].times(factor)));
                wanted.push(sum);
            }
            wanted
        };
        Ok((size..width).map(solved).collect())
    }
}

/// Replaces a row's weight to a state by its multiple of that state's own entries, which start at the column `first`.
fn pass_on(row: &mut [InEach], state: usize, first: usize, onward: &[InEach]) {
    let weight = std::mem::take(&mut row[state]);
    for (entry, own) in row[first..].iter_mut().zip(onward).filter(|_| !weight.is_zero()) {
        entry.add(own.product(&weight));
    }
}
