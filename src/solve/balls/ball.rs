//! A float with a bound on its distance from the true value.

use crate::number::formula::Extreme;

/// The relative error of one operation.
const ROUNDING: f64 = f64::EPSILON / 2.0;

/// A radius takes under eight roundings of its own, and this pays for them.
const OUTWARD: f64 = 1.0 + 16.0 * ROUNDING;

/// More than underflow can take from one operation and from its radius.
const UNDERFLOW: f64 = 1e-300;

/// An overflow, or a divisor that may be 0, leaves a radius that is infinite or NaN. Such a ball proves nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ball {
    middle: f64,
    radius: f64,
}

impl Ball {
    /// For a value that is within two roundings of a float.
    pub(crate) fn around(middle: f64) -> Self {
        Self::rounded(middle, ROUNDING * middle.abs())
    }

    /// The result of one operation, whose operands' errors add up to a `radius`.
    #[inline(always)]
    fn rounded(middle: f64, radius: f64) -> Self {
        Self { middle, radius: (radius + ROUNDING * middle.abs()) * OUTWARD + UNDERFLOW }
    }

    #[inline(always)]
    pub(super) fn plus(self, other: Self) -> Self {
        Self::rounded(self.middle + other.middle, self.radius + other.radius)
    }

    #[inline(always)]
    pub(super) fn times(self, other: Self) -> Self {
        let radius =
            self.radius * (other.middle.abs() + other.radius) + self.middle.abs() * other.radius;
        Self::rounded(self.middle * other.middle, radius)
    }

    /// If b is within r of its middle m, then 1/b is within r/(|m|·(|m| − r)) of 1/m.
    #[inline(always)]
    pub(super) fn reciprocal(self) -> Self {
        let size = self.middle.abs();
        Self::rounded(1.0 / self.middle, self.radius / size / (size - self.radius).max(0.0))
    }

    /// Neither `min` nor `max` moves further than its arguments do.
    pub(super) fn extreme(self, other: Self, extreme: Extreme) -> Self {
        let middle = if (self.middle < other.middle) == (extreme == Extreme::Min) {
            self.middle
        } else {
            other.middle
        };
        Self::rounded(middle, self.radius + other.radius)
    }

    pub(crate) fn is_positive(self) -> bool {
        self.middle > self.radius
    }

    pub(crate) fn is_finite(self) -> bool {
        self.radius.is_finite()
    }

    /// The float, if it is within a relative `tolerance` of the value. The 1% covers measuring against the float.
    pub(crate) fn proved_float(self, tolerance: f64) -> Option<f64> {
        (self.radius < 0.99 * tolerance * self.middle.abs()).then_some(self.middle)
    }
}
