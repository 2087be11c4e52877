//! A number that is known to within a proved error.
//!
//! Sums, products and quotients of positive numbers keep a small relative error, however many there
//! are. Only a difference can lose it. So the positive and the negative terms of a number are
//! kept apart, and are subtracted once, at the very end.

use std::cmp::Ordering;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, Sign};

use crate::number::extended::ExtendedFloat;
use crate::number::float::Float;
use crate::solve::arithmetic::{Accumulator, Value};
use crate::solve::block::Outputs;

/// `positive − negative`, where each true part is within a factor of e^(±`error`·u) of the one here,
/// and u is the unit of the [`Float`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Enclosure<F> {
    pub(super) positive: F,
    pub(super) negative: F,
    pub(super) error: f64,
}

/// An [`Enclosure`] with its parts subtracted: the true value is within `radius` of ±`size`.
pub(super) struct Ball<F> {
    pub(super) size: F,
    pub(super) is_negative: bool,
    pub(super) radius: ExtendedFloat,
}

/// The sum of two counts of units, rounded up.
#[inline(always)]
pub(super) fn add_errors(a: f64, b: f64) -> f64 {
    (a + b) * (1.0 + 4.0 * f64::EPSILON)
}

/// A relative error as a count of units, rounded up. It is infinite unless the error is under 1/128,
/// where 1% covers the difference between a share δ and the logarithm of 1 − δ.
#[inline]
pub(super) fn in_units(share: ExtendedFloat, precision: usize) -> f64 {
    let is_countable = share.exponent() < (-7).min(1000 - precision as i64);
    if is_countable { 1.01 * share.scaled_down(-(precision as i64)) + 1.0 } else { f64::INFINITY }
}

impl<F: Float> Enclosure<F> {
    #[inline(always)]
    pub(super) fn of_positive(positive: F, error: f64) -> Self {
        Self { positive, negative: F::default(), error }
    }

    pub(super) fn precision(&self) -> usize {
        self.positive.precision().max(self.negative.precision())
    }

    /// Applies an operation that keeps signs to each part, and adds its `error`.
    #[inline(always)]
    pub(super) fn map(&self, error: f64, operation: impl Fn(&F) -> F) -> Self {
        let negative =
            if self.negative.is_zero() { F::default() } else { operation(&self.negative) };
        Self { positive: operation(&self.positive), negative, error: add_errors(self.error, error) }
    }

    /// `None` if the error is too large for a first-order bound.
    pub(super) fn ball(&self) -> Option<Ball<F>> {
        let (size, order) = self.positive.distance(&self.negative);
        // The difference adds a unit. While the share δ is under 1/128, e^δ − 1 is under 1.01·δ.
        let share = ExtendedFloat::new(1.02 * (self.error + 1.0), -(self.precision() as i64));
        let terms = self.positive.to_extended().plus(self.negative.to_extended());
        let ball = Ball { size, is_negative: order.is_lt(), radius: terms.times(share) };
        (self.error.is_finite() && share.exponent() < -7).then_some(ball)
    }

    /// A float that is within a relative `tolerance` of the value, if the enclosure is so narrow. The 1% covers
    /// cutting the value to 53 bits, and measuring the error against the float.
    pub(crate) fn proved_float(&self, tolerance: f64) -> Option<f64> {
        if self.is_zero() {
            return Some(0.0);
        }
        let Ball { size, is_negative, radius } = self.ball().filter(|ball| !ball.size.is_zero())?;
        let size = size.to_extended();
        (radius.over(size) < 0.99 * tolerance)
            .then(|| if is_negative { -size.to_f64() } else { size.to_f64() })
    }

    /// The value without its error.
    #[cfg(test)]
    pub(crate) fn to_f64(&self) -> f64 {
        self.positive.to_extended().scaled_down(0) - self.negative.to_extended().scaled_down(0)
    }
}

impl<F: Float> Value for Enclosure<F> {
    type Scalar = IBig;
    /// The reciprocal.
    type Divisor = Self;
    type Sum = Self;

    #[inline(always)]
    fn is_zero(&self) -> bool {
        self.positive.is_zero() && self.negative.is_zero()
    }

    fn sign(&self) -> Option<Ordering> {
        if self.is_zero() {
            return Some(Ordering::Equal);
        }
        let Ball { size, is_negative, radius } = self.ball()?;
        let is_clear = size.to_extended().over(radius) > 1.01 && size.is_printable();
        is_clear.then_some(if is_negative { Ordering::Less } else { Ordering::Greater })
    }

    fn bits(&self) -> usize {
        self.precision()
    }

    #[inline]
    fn scale(&mut self, factor: &IBig) {
        let size = factor.unsigned_abs();
        *self = self.map(2.0, |part| part.times_natural(&size));
        if factor.sign() == Sign::Negative {
            std::mem::swap(&mut self.positive, &mut self.negative);
        }
    }

    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.positive = self.positive.plus(&other.positive);
        if !other.negative.is_zero() {
            self.negative = self.negative.plus(&other.negative);
        }
        self.error = add_errors(self.error.max(other.error), 1.0);
    }

    #[inline(always)]
    fn product(&self, other: &Self) -> Self {
        let mut product = self.map(other.error + 1.0, |part| part.times(&other.positive));
        if !other.negative.is_zero() {
            let Self { positive, negative, error } =
                self.map(other.error + 1.0, |part| part.times(&other.negative));
            Value::add(&mut product, Self { positive: negative, negative: positive, error });
        }
        product
    }

    fn netted(&self) -> Self {
        match self
            .ball()
            .filter(|ball| !ball.is_negative && !ball.size.is_zero() && !self.negative.is_zero())
        {
            Some(Ball { size, radius, .. }) => {
                let error = in_units(radius.divided_by(size.to_extended()), self.precision());
                Self::of_positive(size, error)
            }
            None => self.clone(),
        }
    }

    fn divisor(&self) -> Option<Self> {
        // With a negative part there is no bound, and the next precision will have to do.
        let error =
            if self.negative.is_zero() { add_errors(self.error, 1.0) } else { f64::INFINITY };
        (!self.positive.is_zero()).then(|| Self::of_positive(self.positive.reciprocal(), error))
    }

    fn divided(self, reciprocal: &Self) -> Self {
        self.product(reciprocal)
    }
}

impl<F: Float> Accumulator<Self> for Enclosure<F> {
    #[inline(always)]
    fn add(&mut self, term: Self) {
        Value::add(self, term);
    }

    #[inline(always)]
    fn add_product(&mut self, a: &Self, b: &Self) {
        Value::add(self, a.product(b));
    }

    fn take(&mut self) -> Self {
        std::mem::take(self)
    }
}

impl Outputs {
    /// The outputs of a solution whose unknowns each have their own enclosure.
    pub(super) fn of<F: Float>(&self, unknown: impl Fn(u32) -> Enclosure<F>) -> Vec<Enclosure<F>> {
        let mut outputs: Vec<_> = self.entries.iter().map(|&row| unknown(row)).collect();
        for terms in &self.sums {
            let mut sum = Enclosure::default();
            terms
                .iter()
                .for_each(|(row, factor)| Value::add(&mut sum, unknown(*row).times(factor)));
            outputs.push(sum);
        }
        outputs
    }
}
