//! A whole inverse in pairs of floats, for a dense block that has many right-hand sides.
//!
//! It is Gauss-Jordan elimination in place, with Grassmann, Taksar and Heyman's pivots, so nothing is
//! subtracted. A row holds its weights to the states that are left, and its visits to those that are
//! gone. The proof is that of [`GthElimination`](super::elimination::GthElimination), and [`error_share`]
//! works it out.
//!
//! A factor that is too small for the floats' range is dropped. Dropping ε from a row changes an entry of
//! N by at most 2ε times two others, so the largest and the least entries show whether that mattered.

use super::enclosure::{Enclosure, add_errors, in_units};
use super::goal::Goal;
use super::local::LocalBlock;
use crate::monitor::{Phase, Reporter};
use crate::number::extended::ExtendedFloat;
use crate::number::float::Float;
use crate::number::kernels::Kernel;
use crate::number::plain::{Pair, PlainFloat, RANGE_BITS};
use crate::solve::block::Outputs;
use crate::{Result, parallel};

/// So many states are eliminated at a time, so that a row is read from memory once for all of them.
const PANEL: usize = 16;

/// The inverse of this many rows takes a gigabyte.
const MAX_ROWS: usize = 8000;

/// The most bits in the square of N's largest entry over its least. All the factors that can be dropped
/// then change no entry by as much as one rounding.
const MAX_SPREAD_BITS: i32 = RANGE_BITS - 150;

/// After the last state's column comes one for the exits. The parts of its pairs stand apart, for
/// vector instructions.
struct PairRow {
    high: Vec<f64>,
    low: Vec<f64>,
}

/// N = (I − P)⁻¹, where P holds each move's share of its state's weight of leaving.
pub(super) struct Inverse<F> {
    rows: Vec<PairRow>,
    /// The reciprocals of the weights of leaving.
    reciprocals: Vec<F>,
    is_transposed: bool,
    precision: usize,
}

impl PairRow {
    fn zeros(columns: usize) -> Self {
        Self { high: vec![0.0; columns], low: vec![0.0; columns] }
    }

    #[inline(always)]
    fn get(&self, column: usize) -> Pair {
        Pair { high: self.high[column], low: self.low[column] }
    }

    #[inline(always)]
    fn replace(&mut self, column: usize, entry: Pair) -> Pair {
        let before = self.get(column);
        (self.high[column], self.low[column]) = (entry.high, entry.low);
        before
    }

    #[inline(always)]
    fn add_multiple(&mut self, factor: Pair, other: &Self) {
        let columns = self.high.len();
        let (high, low) = (&mut self.high[..columns], &mut self.low[..columns]);
        let (others_high, others_low) = (&other.high[..columns], &other.low[..columns]);
        for column in 0..columns {
            let term = Pair { high: others_high[column], low: others_low[column] };
            let sum = Pair { high: high[column], low: low[column] }.plus_product(factor, term);
            (high[column], low[column]) = (sum.high, sum.low);
        }
    }

    /// Sends the moves into some states, from `first` on, to where those states' `rows` lead.
    #[inline(always)]
    fn pass_through(&mut self, first: usize, rows: &[PairRow]) {
        let mut weights = [Pair::default(); PANEL];
        for (index, weight) in weights.iter_mut().enumerate().take(rows.len()) {
            *weight = self.replace(first + index, Pair::default());
        }
        for (row, weight) in rows.iter().zip(weights) {
            if !is_negligible(weight) {
                self.add_multiple(weight, row);
            }
        }
    }

    /// Makes this the row of a state that is gone, by dividing it by the weight of leaving for a later
    /// state or out. A move back to the state itself only makes it wait.
    #[inline(always)]
    fn finish(&mut self, own: usize) {
        self.flush();
        let later = (own + 1..self.high.len()).map(|column| self.get(column));
        let reciprocal = later.fold(Pair::default(), Pair::plus).reciprocal();
        self.replace(own, Pair::ONE);
        let weights = std::mem::replace(self, Self::zeros(self.high.len()));
        self.add_multiple(reciprocal, &weights);
    }

    #[inline(always)]
    fn flush(&mut self) {
        for column in 0..self.high.len() {
            if is_negligible(self.get(column)) {
                self.replace(column, Pair::default());
            }
        }
    }
}

/// A product of two entries that are not negligible loses nothing to underflow.
#[inline(always)]
fn is_negligible(entry: Pair) -> bool {
    entry.high < 2_f64.powi(-RANGE_BITS)
}

/// Whether no factor that was dropped can have mattered. That is false after an overflow too.
fn is_narrow(rows: &[PairRow]) -> bool {
    let entries = || rows.iter().flat_map(|row| &row.high);
    let largest = entries().copied().fold(1.0, f64::max);
    let least = largest.powi(2) * 2_f64.powi(-MAX_SPREAD_BITS);
    entries().all(|&entry| entry > least)
}

/// The relative error of an entry, for n rows.
///
/// - A pivot is a sum of at most n terms, which is then inverted and multiplied in. A row is passed through
///   up to [`PANEL`] others at a time, with a product and a sum for each. So eliminating one state changes
///   the weights of one row by at most m = n + 2·`PANEL` roundings.
/// - By the matrix-tree theorem, that changes no entry of N by over 2m roundings.
/// - The row then misses 1 by up to m roundings, and scaling it back is a second such change.
/// - There are n states to eliminate and n rows to change, which makes 4m·n² in all.
fn error_share(rows: usize) -> f64 {
    4.0 * (rows as f64).powi(2) * (rows + 2 * PANEL) as f64 * Pair::ROUNDING
}

impl<F: Float> Inverse<F> {
    /// Whether an inverse meets a goal, and takes less time than so many solves by refinement. A
    /// product in the one was measured at a hundredth of an entry in the other.
    pub(super) fn pays(block: &LocalBlock, solves: usize, goal: Goal) -> bool {
        let (rows, entries) = (block.len(), block.pattern.items().len());
        rows <= MAX_ROWS
            && solves >= 2 * PANEL
            && error_share(rows).log2() <= -(goal.bits as f64)
            && rows.pow(3) <= 100 * solves.saturating_mul(entries)
    }

    /// `None` if its entries are too far apart for floats.
    pub(super) fn new(
        block: &LocalBlock,
        precision: usize,
        reporter: &Reporter,
    ) -> Result<Option<Self>> {
        let (states, work) = (block.len(), block.len().pow(2) * PANEL);
        let mut rows = parallel::map((0..states).collect(), work, |row| chances(block, row));
        for first in (0..states).step_by(PANEL) {
            reporter.report(Phase::Factoring, first, states)?;
            let (before, rest) = rows.split_at_mut(first);
            let (panel, after) = rest.split_at_mut(PANEL.min(states - first));
            Kernel::chosen().run(
                #[inline(always)]
                |_| eliminate_among(panel, first),
            );
            let others = before.chunks_mut(32).chain(after.chunks_mut(32)).collect();
            parallel::map(others, work, |rows| {
                Kernel::chosen().run(
                    #[inline(always)]
                    |_| {
                        for row in rows {
                            row.pass_through(first, panel);
                        }
                    },
                )
            });
        }
        if !is_narrow(&rows) {
            return Ok(None);
        }
        let reciprocal = |row| F::from_natural(&block.leaving.get(row), precision).reciprocal();
        let reciprocals = (0..states).map(reciprocal).collect();
        Ok(Some(Self { rows, reciprocals, is_transposed: block.is_transposed, precision }))
    }

    /// The outputs for a right-hand side that is not negative. A⁻¹ is N times the reciprocals.
    pub(super) fn solve(&self, b: &[F], wanted: &Outputs) -> Vec<Enclosure<F>> {
        let scaled = |row: usize, value: &F| value.times(&self.reciprocals[row]);
        let terms = b.iter().enumerate().filter(|(_, value)| !value.is_zero());
        let terms: Vec<_> = terms
            .map(|(row, value)| {
                (row, if self.is_transposed { value.clone() } else { scaled(row, value) })
            })
            .collect();
        let of_entry = in_units(ExtendedFloat::new(error_share(b.len()), 0), self.precision);
        let error = add_errors(of_entry, (terms.len() + 8) as f64);
        wanted.of(|row| {
            let row = row as usize;
            let sum = terms.iter().fold(F::default(), |sum, (other, value)| {
                let entry = if self.is_transposed {
                    self.rows[*other].get(row)
                } else {
                    self.rows[row].get(*other)
                };
                sum.plus(&F::from_pair(entry.parts(), self.precision).times(value))
            });
            Enclosure::of_positive(if self.is_transposed { scaled(row, &sum) } else { sum }, error)
        })
    }
}

/// A row of P, with its chance of leaving the block.
fn chances(block: &LocalBlock, row: usize) -> PairRow {
    let mut chances = PairRow::zeros(block.len() + 1);
    let (leaving, exit) = (block.leaving.get(row), block.exits.get(row));
    let moves = block.row(row).map(|(column, entry)| (column, block.weights.get(entry)));
    for (column, weight) in moves.chain((!exit.is_zero()).then_some((block.len(), exit))) {
        chances.replace(column, Pair::of_ratio(&weight, &leaving).unwrap_or_default().0);
    }
    chances
}

/// Eliminates a panel's states from its own rows.
#[inline(always)]
fn eliminate_among(panel: &mut [PairRow], first: usize) {
    for index in 0..panel.len() {
        let (before, rest) = panel.split_at_mut(index);
        let (pivot, after) = rest.split_at_mut(1);
        pivot[0].finish(first + index);
        for row in before.iter_mut().chain(after) {
            row.pass_through(first + index, pivot);
        }
    }
    for row in panel {
        row.flush();
    }
}
