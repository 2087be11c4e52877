//! The arithmetic of enclosures.

use std::cmp::Ordering;
use std::marker::PhantomData;

use dashu_int::{IBig, Sign, UBig};

use super::block_solver::BlockSolver;
use super::enclosure::{Enclosure, add_errors, in_units};
use super::goal::Goal;
use crate::graph::rows::Rows;
use crate::number::extended::ExtendedFloat;
use crate::number::float::Float;
use crate::number::plain::Approximation;
use crate::solve::arithmetic::{Arithmetic, Bounds, Value};
use crate::solve::block::{Block, Request};
use crate::solve::effort::Effort;
use crate::{Result, parallel};

/// The floats are this much more precise than the answers should be. That pays for the roundings, and
/// for a residual, which is smaller than its terms by about the mean time in the block.
const SPARE_BITS: usize = 96;

/// Small blocks are factored in batches of so many moves, whose factors then stay in the cache.
const BATCH_MOVES: usize = 50_000;

pub(crate) struct Decimals<F> {
    effort: Effort,
    goal: Goal,
    float: PhantomData<F>,
}

impl<F: Float> Decimals<F> {
    /// An arithmetic that aims to get so many bits of each sum of positive terms right. Its
    /// enclosures hold whether or not it succeeds.
    pub(crate) fn aiming_at(bits: usize) -> Self {
        let precision = F::from_natural(&UBig::ONE, bits + SPARE_BITS).precision();
        Self { effort: Effort::unlimited(), goal: Goal { precision, bits }, float: PhantomData }
    }

    pub(crate) fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    fn float(&self, value: &UBig) -> F {
        F::from_natural(value, self.goal.precision)
    }
}

/// The positive or the negative terms of one of a request's columns.
struct SignedColumn {
    column: usize,
    is_negative: bool,
}

impl SignedColumn {
    fn of<'a, F>(&self, value: &'a Enclosure<F>) -> &'a F {
        if self.is_negative { &value.negative } else { &value.positive }
    }
}

impl<F: Float> Bounds<Enclosure<F>> for Decimals<F> {
    fn bits(&self) -> usize {
        self.goal.bits
    }

    fn log_size(&self, value: &Enclosure<F>) -> f64 {
        match value.positive.is_zero() {
            true => f64::NEG_INFINITY,
            false => value.positive.to_extended().exponent() as f64 - 2.0,
        }
    }

    fn widen(&self, value: &mut Enclosure<F>, log_share: f64) {
        let share = ExtendedFloat::new(1.0, log_share.min(0.0).ceil() as i64);
        value.error = add_errors(value.error, in_units(share, self.goal.precision));
    }

    fn widen_by(&self, value: &mut Enclosure<F>, radius: ExtendedFloat) {
        if radius.is_zero() {
            return;
        }
        // An absolute error is the relative error of a term that is both added and subtracted. Each of the two may
        // be off by about the radius, which is twice what is needed and so pays for rounding the padding.
        value.error = add_errors(value.error, 1.0);
        let share = ExtendedFloat::new(value.error.min(1e300), -(self.goal.precision as i64));
        let padding = F::from_extended(radius.divided_by(share), self.goal.precision);
        value.add(Enclosure { positive: padding.clone(), negative: padding, error: value.error });
    }

    fn size(&self, value: &Enclosure<F>) -> ExtendedFloat {
        value.positive.to_extended().plus(value.negative.to_extended())
    }

    fn upper_end(&self, value: &Enclosure<F>, exponent: i64) -> f64 {
        /// Past this, a float may have been cut off at the end of its range.
        const HUGE: f64 = 1e300;
        if value.is_zero() {
            return 0.0;
        }
        let Some(ball) = value.ball() else { return f64::INFINITY };
        let [size, radius] =
            [ball.size.to_extended(), ball.radius].map(|part| part.scaled_down(exponent));
        // The leading bits are off by 2⁻⁵² of themselves, and a part that is too small for a float is 0.
        let (up, down) = (1.0 + 8.0 * f64::EPSILON, 1.0 - 8.0 * f64::EPSILON);
        let middle = if ball.is_negative { -size.min(HUGE) * down } else { size * up };
        let end = middle + radius * up + 2.0 * f64::MIN_POSITIVE;
        if radius.max(end) < HUGE { end } else { f64::INFINITY }
    }

    fn midpoint(&self, value: &Enclosure<F>) -> Enclosure<F> {
        match value.positive.distance(&value.negative) {
            (size, Ordering::Less) => Enclosure { negative: size, ..Enclosure::default() },
            (size, _) => Enclosure::of_positive(size, 0.0),
        }
    }

    fn order(&self, a: &Enclosure<F>, b: &Enclosure<F>) -> Ordering {
        a.positive.distance(&b.positive).1.then_with(|| b.negative.distance(&a.negative).1)
    }

    fn rounding(&self) -> ExtendedFloat {
        ExtendedFloat::new(1.0, -(self.goal.precision as i64))
    }

    fn exactly(&self, float: f64) -> Enclosure<F> {
        // A power of two makes a subnormal float normal.
        let shift = if float.abs() < 1.0 { 64 } else { 0 };
        let size = ExtendedFloat::new(float.abs() * 2_f64.powi(shift), -i64::from(shift));
        match F::from_extended(size, self.goal.precision) {
            negative if float < 0.0 => Enclosure { negative, ..Enclosure::default() },
            positive => Enclosure::of_positive(positive, 0.0),
        }
    }

    fn enclose(&self, value: Approximation) -> Enclosure<F> {
        let (Approximation { parts, exponent, share, shortfall }, Goal { precision, .. }) =
            (value, self.goal);
        let exactly =
            |x: f64, exponent| F::from_extended(ExtendedFloat::new(x, exponent), precision);
        let mut size = F::from_pair(parts, precision);
        if exponent != 0 {
            size = size.times(&exactly(1.0, exponent));
        }
        let error = add_errors(in_units(ExtendedFloat::new(share, 0), precision), 3.0);
        // An absolute error is the relative error of a term that is both added and subtracted.
        let padding = exactly(2.0 * shortfall / share, 0);
        Enclosure { positive: size.plus(&padding), negative: padding, error }
    }
}

impl<F: Float> Arithmetic for Decimals<F> {
    type Value = Enclosure<F>;
    type Factors = Option<BlockSolver<F>>;
    /// The last pivot and its reciprocal. Neighbouring rows often have the same one.
    type Scratch = (UBig, F);

    const IS_EXACT: bool = false;

    fn effort(&self) -> &Effort {
        &self.effort
    }

    fn ratio(&self, numerator: IBig, denominator: &UBig) -> Enclosure<F> {
        let reciprocal = self.float(denominator).reciprocal();
        self.integer(numerator).map(3.0, |part| part.times(&reciprocal))
    }

    #[inline]
    fn scalar(&self, value: IBig) -> Enclosure<F> {
        let (sign, size) = value.into_parts();
        let mut enclosure = Enclosure::of_positive(self.float(&size), 1.0);
        if sign == Sign::Negative {
            std::mem::swap(&mut enclosure.positive, &mut enclosure.negative);
        }
        enclosure
    }

    fn bounds(&self) -> Option<&dyn Bounds<Enclosure<F>>> {
        Some(self)
    }

    #[inline(always)]
    fn combine<'v>(
        &self,
        terms: impl ExactSizeIterator<Item = (&'v Enclosure<F>, Option<usize>)> + Clone,
        rows: &Rows,
        _: &mut Self::Scratch,
        sum: &mut Enclosure<F>,
    ) {
        let count = terms.len();
        for (value, entry) in terms {
            let weight = entry.map_or(UBig::ONE, |entry| rows.weights().get(entry));
            sum.positive = sum.positive.plus(&value.positive.times_natural(&weight));
            if !value.negative.is_zero() {
                sum.negative = sum.negative.plus(&value.negative.times_natural(&weight));
            }
            sum.error = sum.error.max(value.error);
        }
        sum.error = add_errors(sum.error, count as f64 + 2.0);
    }

    #[inline(always)]
    fn divide(
        &self,
        value: &mut Enclosure<F>,
        pivot: &UBig,
        (last, reciprocal): &mut Self::Scratch,
    ) {
        if pivot != last {
            (*last, *reciprocal) = (pivot.clone(), self.float(pivot).reciprocal());
        }
        *value = value.map(3.0, |part| part.times(reciprocal));
    }

    fn factor_ahead<'b>(
        &self,
        blocks: impl Iterator<Item = Block<'b>>,
        columns: usize,
    ) -> Result<Vec<Self::Factors>> {
        let mut moves = 0;
        let batch: Vec<_> = blocks
            .take_while(|block| {
                moves += block.move_count();
                moves <= BATCH_MOVES
            })
            .collect();
        let (goal, reporter) = (self.goal, &self.effort.reporter);
        let work = 100 * batch.iter().map(Block::move_count).sum::<usize>();
        parallel::try_map(batch, work, |block| {
            BlockSolver::new(&block, columns, goal, reporter).map(Some)
        })
    }

    fn solve_block(
        &self,
        block: &Block,
        request: Request<Enclosure<F>>,
        solver: &mut Self::Factors,
        _: &mut Self::Scratch,
    ) -> Result<Vec<Vec<Enclosure<F>>>> {
        let Request { columns, outputs } = request;
        let parts = (0..columns.len()).flat_map(|column| {
            [false, true].map(|is_negative| SignedColumn { column, is_negative })
        });
        let parts: Vec<_> = parts
            .filter(|part| columns[part.column].iter().any(|(_, value)| !part.of(value).is_zero()))
            .collect();
        let spread = |index: usize| {
            let (part, mut dense) = (&parts[index], vec![F::default(); block.len()]);
            columns[part.column]
                .iter()
                .for_each(|(row, value)| dense[*row as usize] = part.of(value).clone());
            dense
        };
        let solver = match solver {
            Some(solver) => solver,
            empty => empty.insert(BlockSolver::new(
                block,
                parts.len(),
                self.goal,
                &self.effort.reporter,
            )?),
        };
        let mut solved = vec![Vec::new(); columns.len()];
        for (part, mut values) in parts.iter().zip(solver.solve(parts.len(), spread, &outputs)?) {
            // A⁻¹ has no negative entry, so the right-hand side's relative error carries over as it is.
            let error =
                columns[part.column].iter().map(|(_, value)| value.error).fold(0.0, f64::max);
            values.iter_mut().for_each(|value| value.error = add_errors(value.error, error));
            if part.is_negative {
                solved[part.column].resize(values.len(), Enclosure::default());
                solved[part.column]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(gain, loss)| gain.subtract(&loss));
            } else {
                solved[part.column] = values;
            }
        }
        Ok(solved)
    }
}
