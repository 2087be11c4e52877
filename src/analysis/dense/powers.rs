//! The distributions from some starts at some horizons, by products of whole matrices.
//!
//! No term is negative, so the relative errors of two factors add up, along with the product's own roundings.

use super::Chances;
use crate::Result;
use crate::analysis::evaluation::floats::TOLERANCE;
use crate::monitor::{Phase, Reporter};
use crate::number::kernels::matrix::{Matrix, RightFactor};
use crate::number::plain::PlainFloat;

/// A product of entries that is over this has not underflowed.
const LEAST_PRODUCT: f64 = 1e-300;

/// Underflow takes under 10⁻³²³ from a term, and a row of chances never enlarges a loss. Within the tolerance there are
/// under 10⁶ steps of under 10⁸ terms, so an entry over this has lost under 10⁻²⁹ of itself.
const LEAST_AFTER_UNDERFLOW: f64 = 1e-280;

/// The most entries in all the powers, and in the answer. They take 1.6 GB.
const MAX_ENTRIES: usize = 200_000_000;

/// A product with fewer rows waits for memory, and takes about as long as one with so many.
const LEAST_ROWS: usize = 8;

/// The chain's matrix to a power of 2.
struct Power {
    factor: RightFactor,
    least: f64,
}

fn least_positive(matrix: &Matrix) -> f64 {
    // The bits of 0 less 1 are the largest, and those of other floats keep their order.
    let least = matrix.entries.iter().map(|entry| entry.to_bits().wrapping_sub(1)).min();
    f64::from_bits(least.unwrap_or(0).wrapping_add(1))
}

/// How many times it is cheapest to square, for a walk of so many rows over some gaps between horizons.
fn best_level(states: usize, rows: usize, gaps: &[u64]) -> u32 {
    let work = |&level: &u32| {
        let products =
            gaps.iter().map(|gap| (gap >> level) + u64::from((gap % (1 << level)).count_ones()));
        u64::from(level) * states as u64 + products.sum::<u64>() * rows.max(LEAST_ROWS) as u64
    };
    let fits = |&level: &u32| (level as usize + 1) * states * states <= MAX_ENTRIES;
    (0..=gaps.iter().max().map_or(0, |gap| (gap | 1).ilog2()))
        .filter(fits)
        .min_by_key(work)
        .unwrap_or(0)
}

impl Chances {
    /// For each start, and then for each horizon, the chance of each state.
    pub(crate) fn after(self, starts: &[usize], horizons: &[u64]) -> Result<Option<Vec<f64>>> {
        let (Self(mut matrix), reporter) = (self, Reporter::current());
        let states = matrix.columns;
        let mut order = Vec::from_iter(0..horizons.len());
        order.sort_by_key(|&number| horizons[number]);
        let mut last = 0;
        let gaps = Vec::from_iter(
            order
                .iter()
                .map(|&number| horizons[number] - std::mem::replace(&mut last, horizons[number])),
        );
        let mut powers =
            vec![Power { factor: matrix.as_right_factor(), least: least_positive(&matrix) }];
        // However the products are grouped, there is at most one for each step. The 1% covers the products of errors.
        let step_error = Self::ERROR + Matrix::roundings(states) as f64 * f64::ROUNDING;
        let size = starts.len().saturating_mul(horizons.len()).saturating_mul(states);
        if last as f64 * step_error > 0.99 * TOLERANCE || !(1..=MAX_ENTRIES).contains(&size) {
            return Ok(None);
        }

        let (level, mut may_underflow) = (best_level(states, starts.len(), &gaps), false);
        let mut times = |left: &Matrix, right: &Power| {
            may_underflow |= least_positive(left) * right.least < LEAST_PRODUCT;
            left.times(&right.factor)
        };
        for done in 0..level as usize {
            reporter.report(Phase::Stepping, done, level as usize)?;
            matrix = times(&matrix, &powers[done]);
            powers.push(Power { factor: matrix.as_right_factor(), least: least_positive(&matrix) });
        }

        // The rows of the highest power are the walk after its first product.
        let has_leapt = gaps[0] >> level > 0;
        let mut rows = Matrix::zeros(starts.len(), states);
        for (row, &start) in rows.rows_mut().zip(starts) {
            match has_leapt {
                true => row.copy_from_slice(&matrix.entries[start * states..][..states]),
                false => row[start] = 1.0,
            }
        }
        drop(matrix);
        let (mut step, mut floats) = (u64::from(has_leapt) << level, vec![0.0; size]);
        for number in order {
            while step < horizons[number] {
                reporter.report(Phase::Stepping, step as usize, last as usize)?;
                let own = level.min((horizons[number] - step).ilog2());
                (rows, step) = (times(&rows, &powers[own as usize]), step + (1 << own));
            }
            for (subject, row) in rows.rows().enumerate() {
                floats[(subject * horizons.len() + number) * states..][..states]
                    .copy_from_slice(row);
            }
        }
        Ok((!may_underflow || floats.iter().all(|&entry| entry > LEAST_AFTER_UNDERFLOW))
            .then_some(floats))
    }
}
