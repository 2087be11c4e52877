//! What a kind of number must do for every question to be answered in it.

use std::cmp::Ordering;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::block::{Block, Request, Sparse};
use super::effort::Effort;
use crate::Result;
use crate::graph::rows::Rows;
use crate::number::extended::ExtendedFloat;
use crate::number::formula::Formula;
use crate::number::plain::Approximation;
use crate::number::scalar::Scalar;

/// What an arithmetic reads a chain's weights as.
pub(crate) type ScalarOf<A> = <<A as Arithmetic>::Value as Value>::Scalar;

/// A number while it is being worked out. The default is 0.
pub(crate) trait Value: Clone + Default + Send + Sync + 'static {
    /// A positive value, made ready for dividing many others.
    type Divisor: Sync;
    type Sum: Accumulator<Self>;
    type Scalar: Scalar;

    /// Whether the value is known to be exactly 0.
    fn is_zero(&self) -> bool;

    /// How the value compares with 0, or `None` if it is not known closely enough to say.
    fn sign(&self) -> Option<Ordering>;

    /// About how much memory the digits take.
    fn bits(&self) -> usize;

    fn scale(&mut self, factor: &Self::Scalar);
    fn add(&mut self, other: Self);
    fn product(&self, other: &Self) -> Self;

    /// `None` if the value is 0. It must be a sum of terms that are not negative.
    fn divisor(&self) -> Option<Self::Divisor>;
    fn divided(self, divisor: &Self::Divisor) -> Self;

    /// Makes the digits as short as the value allows, if that is cheap.
    fn shorten(&mut self) {}

    /// The same value, which is known not to be negative, in a form that can be a [`Self::divisor`].
    fn netted(&self) -> Self {
        self.clone()
    }

    fn times(&self, factor: &Self::Scalar) -> Self {
        let mut product = self.clone();
        product.scale(factor);
        product
    }

    fn subtract(&mut self, other: &Self) {
        self.add(other.times(&(-1).into()));
    }

    /// `None` if the two are not known closely enough to say.
    fn compare(&self, other: &Self) -> Option<Ordering> {
        let mut difference = self.clone();
        difference.subtract(other);
        difference.sign()
    }
}

/// A sum of many values.
pub(crate) trait Accumulator<V>: Default {
    fn add(&mut self, term: V);
    fn add_product(&mut self, a: &V, b: &V);

    /// About how much memory the digits take, if that can grow.
    fn bits(&self) -> usize {
        0
    }

    /// The total. The sum is then empty again.
    fn take(&mut self) -> V;
}

/// Making and widening values that have an error.
pub(crate) trait Bounds<V> {
    /// How many bits of an answer should be right.
    fn bits(&self) -> usize;

    /// A lower bound on the binary logarithm of the sum of a value's positive terms.
    fn log_size(&self, value: &V) -> f64;

    /// Allows for an error of 2^`log_share` of that sum.
    fn widen(&self, value: &mut V, log_share: f64);

    /// Allows for an error of so much more.
    fn widen_by(&self, value: &mut V, radius: ExtendedFloat);

    /// The sum of the sizes of a value's terms, but for its error.
    fn size(&self, value: &V) -> ExtendedFloat;

    /// A bound from above, in units of 2^`exponent`. It may be infinite.
    fn upper_end(&self, value: &V, exponent: i64) -> f64;

    /// A value's terms as one, with the error forgotten. It is off by a [`Self::rounding`] of their size more.
    fn midpoint(&self, value: &V) -> V;

    /// How two midpoints compare.
    fn order(&self, a: &V, b: &V) -> Ordering;

    /// The relative error of one operation.
    fn rounding(&self) -> ExtendedFloat;

    /// Just this float, which is finite.
    fn exactly(&self, float: f64) -> V;

    /// A value from plain floats.
    fn enclose(&self, value: Approximation) -> V;
}

impl<V: Value> dyn Bounds<V> + '_ {
    /// About a value.
    pub(crate) fn guess(&self, value: &V) -> f64 {
        let middle = self.midpoint(value);
        let size = self.size(&middle).scaled_down(0);
        if self.order(&middle, &V::default()).is_lt() { -size } else { size }
    }
}

/// A way to solve systems and to make [`Value`]s: exact fractions, floats with a proved error, or
/// formulas.
pub(crate) trait Arithmetic: Sync {
    type Value: Value;
    /// One block's factors. They start empty, and serve every right-hand side.
    type Factors: Default;
    /// Memory that one solver reuses from row to row.
    type Scratch: Default;

    /// Whether a difference loses nothing, so that it may stand in for a sum of small terms.
    const IS_EXACT: bool;

    fn effort(&self) -> &Effort;

    /// `numerator / denominator`, where the denominator is not zero.
    fn ratio(&self, numerator: IBig, denominator: &UBig) -> Self::Value;

    fn scalar(&self, value: ScalarOf<Self>) -> Self::Value;

    #[inline]
    fn integer(&self, value: impl Into<IBig>) -> Self::Value {
        self.scalar(value.into().into())
    }

    fn fraction(&self, value: &RBig) -> Self::Value {
        self.ratio(value.numerator().clone(), value.denominator())
    }

    fn times_fraction(&self, value: &Self::Value, factor: &RBig) -> Self::Value {
        match factor.is_int() {
            true => value.times(&factor.numerator().clone().into()),
            false => value.product(&self.fraction(factor)),
        }
    }

    /// A reward or a weight, which is a fraction unless this is the arithmetic of formulas.
    fn amount(&self, amount: &Formula) -> Self::Value {
        self.fraction(amount.number())
    }

    fn times_amount(&self, value: &Self::Value, amount: &Formula) -> Self::Value {
        self.times_fraction(value, amount.number())
    }

    /// What only an arithmetic of enclosures can do.
    fn bounds(&self) -> Option<&dyn Bounds<Self::Value>> {
        None
    }

    /// Sets `sum`, which is 0, to Σ value·weight, where each weight is an entry of the rows, or else 1. A
    /// value that was returned would be copied just after it was written, which stalls the processor.
    fn combine<'v>(
        &self,
        terms: impl ExactSizeIterator<Item = (&'v Self::Value, Option<usize>)> + Clone,
        rows: &Rows,
        scratch: &mut Self::Scratch,
        sum: &mut Self::Value,
    );

    /// Divides by a positive integer.
    fn divide(&self, value: &mut Self::Value, pivot: &UBig, scratch: &mut Self::Scratch);

    /// Divides by the weight of leaving a row.
    #[inline(always)]
    fn divide_by_pivot(
        &self,
        values: &mut Sparse<Self::Value>,
        rows: &Rows,
        row: usize,
        scratch: &mut Self::Scratch,
    ) {
        let pivot = rows.leaving(row);
        if !pivot.is_one() {
            for (_, value) in values {
                self.divide(value, &pivot, scratch);
            }
        }
    }

    /// The factors of the first few of some blocks that are about to be solved for so many columns, if
    /// there is a gain in making them side by side.
    fn factor_ahead<'b>(
        &self,
        _blocks: impl Iterator<Item = Block<'b>>,
        _columns: usize,
    ) -> Result<Vec<Self::Factors>> {
        Ok(Vec::new())
    }

    /// For each of the request's columns, each of its outputs.
    fn solve_block(
        &self,
        block: &Block,
        request: Request<Self::Value, ScalarOf<Self>>,
        factors: &mut Self::Factors,
        scratch: &mut Self::Scratch,
    ) -> Result<Vec<Vec<Self::Value>>>;
}
