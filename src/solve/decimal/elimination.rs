//! Elimination without subtraction, after Grassmann, Taksar and Heyman. It needs no residual: counting
//! its roundings proves it, however badly conditioned the block is.
//!
//! Eliminating a state k sends each move into k on to where k leads. A row's pivot is then the sum of
//! what is left in the row, its exit included, so nothing is ever subtracted.
//!
//! **The bound.** By the matrix-tree theorem, each entry of A⁻¹ is a ratio of two sums of products, and
//! each product has at most one weight from each row. So if one row's weights each change by up to m
//! units, every entry of A⁻¹ changes by at most 2m. Eliminating k changes the weights of each row that
//! enters it by the error of k's chances, plus a product and a sum. Adding this up over all such
//! steps, with the roundings of the two triangular solves, bounds the error of the solution.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::enclosure::{Enclosure, add_errors};
use super::local::{LocalBlock, to_float};
use crate::Result;
use crate::graph::assembly::inverse;
use crate::graph::groups::Groups;
use crate::monitor::{Phase, Reporter};
use crate::number::float::Float;
use crate::solve::block::Outputs;

/// Elimination in two-word floats was measured to be faster than a guess and its refinement while it
/// takes no more than so many products for each move, and the rows that it passes on are no longer.
const FEW_PRODUCTS: usize = 10;

/// A guess also takes time to set up. In a small block that is worth so many more for each move, and so many in all.
const MORE_PRODUCTS: usize = 30;
const MOST_MORE_PRODUCTS: usize = 200_000;

/// Whether an elimination goes on once a guess would be faster.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Patience {
    WhileCheap,
    ToTheEnd,
}

/// A = L·U, with the rows and columns in the order of their positions.
pub(super) struct GthElimination<F> {
    /// Each row's position.
    positions: Vec<u32>,
    /// For each row, the weight of its move into each earlier state when that state was eliminated.
    lower: Groups<(u32, F)>,
    /// For each row, the chance that it goes on to each later state.
    upper: Groups<(u32, F)>,
    /// The reciprocals of the pivots.
    reciprocals: Vec<F>,
    is_transposed: bool,
    /// How many units a solve adds to the error of its right-hand side.
    error: f64,
}

/// The row that is being eliminated, spread out.
struct Spread<F> {
    /// Zero wherever the row has no entry.
    weights: Vec<F>,
    /// Its columns before its own position, and after it.
    earlier: BinaryHeap<Reverse<u32>>,
    later: Vec<u32>,
}

impl<F: Float> Spread<F> {
    /// Nearly all the time goes here. Standing apart, the loop has the registers to itself.
    #[inline(never)]
    fn add_multiple(&mut self, own: u32, weight: &F, chances: &[(u32, F)]) {
        for (column, chance) in chances {
            self.add(own, *column, weight.times(chance));
        }
    }

    #[inline(always)]
    fn add(&mut self, own: u32, column: u32, weight: F) {
        let sum = &mut self.weights[column as usize];
        if !sum.is_zero() {
            *sum = sum.plus(&weight);
            return;
        }
        *sum = weight;
        match column.cmp(&own) {
            std::cmp::Ordering::Less => self.earlier.push(Reverse(column)),
            std::cmp::Ordering::Greater => self.later.push(column),
            std::cmp::Ordering::Equal => {}
        }
    }
}

impl<F: Float> GthElimination<F> {
    /// Eliminates the rows in the order of their `positions`. Gives `None` if it runs out of patience.
    pub(super) fn new(
        block: &LocalBlock,
        positions: Vec<u32>,
        precision: usize,
        patience: Patience,
        reporter: &Reporter,
    ) -> Result<Option<Self>> {
        let n = block.len();
        let order = inverse(&positions).into_iter().map(|row| row as usize);
        let (lower, upper, reciprocals) = Default::default();
        let mut factors = Self {
            positions,
            lower,
            upper,
            reciprocals,
            is_transposed: block.is_transposed,
            error: 0.0,
        };
        let mut spread = Spread {
            weights: vec![F::default(); n],
            earlier: BinaryHeap::new(),
            later: Vec::new(),
        };
        let (mut exit_chances, mut moves_back) = (Vec::with_capacity(n), Vec::new());
        let (mut products, mut entries) = (0, 0);
        for (own, row) in (0..).zip(order) {
            if own % 64 == 0 {
                reporter.report(Phase::Factoring, own as usize, n)?;
            }
            for (column, entry) in block.row(row) {
                spread.add(
                    own,
                    factors.positions[column],
                    to_float(&block.weights, entry, precision),
                );
            }
            let mut exit: F = to_float(&block.exits, row, precision);
            while let Some(Reverse(earlier)) = spread.earlier.pop() {
                let weight = std::mem::take(&mut spread.weights[earlier as usize]);
                let onward = &factors.upper[earlier as usize];
                spread.add_multiple(own, &weight, onward);
                exit = exit.plus(&weight.times(&exit_chances[earlier as usize]));
                products += onward.len() + 1;
                moves_back.push((earlier, weight));
            }
            entries += block.pattern[row].len();
            factors.lower.push(moves_back.drain(..));
            let moves = entries.min(factors.lower.items().len());
            let is_cheap = products
                <= entries + FEW_PRODUCTS * moves + MOST_MORE_PRODUCTS.min(MORE_PRODUCTS * moves);
            if patience == Patience::WhileCheap && !is_cheap {
                return Ok(None);
            }
            // A move back to the state itself only makes it wait.
            spread.weights[own as usize] = F::default();
            exit_chances.push(factors.finish_row(&mut spread, &exit));
        }
        factors.error =
            error_bound(products, n, factors.lower.items().len(), factors.upper.items().len());
        Ok(Some(factors))
    }

    /// Divides what is left of a row by its sum, and gives the chance of its exit.
    fn finish_row(&mut self, spread: &mut Spread<F>, exit: &F) -> F {
        let Spread { weights, later, .. } = spread;
        later.sort_unstable();
        let pivot =
            later.iter().fold(exit.clone(), |sum, &column| sum.plus(&weights[column as usize]));
        let reciprocal = pivot.reciprocal();
        let chance = |column: u32| {
            (column, std::mem::take(&mut weights[column as usize]).times(&reciprocal))
        };
        self.upper.push(later.drain(..).map(chance));
        let exit_chance = exit.times(&reciprocal);
        self.reciprocals.push(reciprocal);
        exit_chance
    }

    /// The outputs for a right-hand side that is not negative.
    pub(super) fn solve(&self, b: &[F], wanted: &Outputs) -> Vec<Enclosure<F>> {
        let mut x = vec![F::default(); b.len()];
        for (value, &position) in b.iter().zip(&self.positions) {
            x[position as usize] = value.clone();
        }
        if self.is_transposed {
            self.solve_transposed(&mut x)
        } else {
            self.solve_plain(&mut x)
        }
        let unknown = |row: u32| {
            Enclosure::of_positive(x[self.positions[row as usize] as usize].clone(), self.error)
        };
        wanted.of(unknown)
    }

    fn solve_plain(&self, x: &mut [F]) {
        let plus_products = |x: &[F], row: usize, entries: &[(u32, F)]| {
            entries.iter().fold(x[row].clone(), |sum, (column, factor)| {
                sum.plus(&factor.times(&x[*column as usize]))
            })
        };
        for row in 0..x.len() {
            x[row] = plus_products(x, row, &self.lower[row]).times(&self.reciprocals[row]);
        }
        for row in (0..x.len()).rev() {
            x[row] = plus_products(x, row, &self.upper[row]);
        }
    }

    fn solve_transposed(&self, x: &mut [F]) {
        let pass_on = |x: &mut [F], row: usize, entries: &[(u32, F)]| {
            for (column, factor) in entries {
                x[*column as usize] = x[*column as usize].plus(&factor.times(&x[row]));
            }
        };
        for row in 0..x.len() {
            pass_on(x, row, &self.upper[row]);
        }
        for row in (0..x.len()).rev() {
            x[row] = x[row].times(&self.reciprocals[row]);
            pass_on(x, row, &self.lower[row]);
        }
    }
}

/// The units of error in a solve, given the elimination's products, its rows and its entries.
///
/// A row of U with w entries has chances that are off by w + 2 units. Each entry of L passes such a row
/// on, for w + 1 products, and so changes its own row by w + 4 units, which counts twice. Reading the
/// weights changes each row by 1, twice too. In the solve, a value passes at most once through each
/// row's pivot and chances, and through one product and one sum for each entry.
fn error_bound(products: usize, rows: usize, lower: usize, upper: usize) -> f64 {
    let elimination = 2 * (products + 3 * lower) + 2 * rows;
    let solve = 2 * (upper + 2 * rows) + 2 * (lower + upper) + rows;
    add_errors(elimination as f64, solve as f64)
}
