//! Floats with a 64-bit exponent, for chances such as 1e-400.
//!
//! They use only operations that IEEE 754 fixes, so a seed gives the same run on every machine.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

/// `mantissa`·2^`exponent`, where the mantissa is 0 or from 1 up to 2.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ExtendedFloat {
    mantissa: f64,
    exponent: i64,
}

/// 2^`exponent`, or zero if no normal float is so small.
fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent.clamp(-1023, 1023) + 1023) as u64) << 52)
}

impl ExtendedFloat {
    pub(crate) const ZERO: Self = Self { mantissa: 0.0, exponent: i64::MIN / 4 };
    pub(crate) const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    /// `value`·2^`exponent`. The value is 0 or a positive normal float.
    #[inline(always)]
    pub(crate) fn new(value: f64, exponent: i64) -> Self {
        if value == 0.0 {
            return Self::ZERO;
        }
        let excess = (value.to_bits() >> 52) as i64 - 1023;
        Self { mantissa: value * power_of_two(-excess), exponent: exponent + excess }
    }

    /// The leading 64 bits, rounded to nearest.
    #[inline]
    pub(crate) fn of_natural(value: &UBig) -> Self {
        if let Ok(word) = u64::try_from(value) {
            return Self::new(word as f64, 0);
        }
        if let Ok(words) = u128::try_from(value) {
            let dropped = 64 - words.leading_zeros();
            return Self::new((words >> dropped) as u64 as f64, dropped.into());
        }
        let dropped = value.bit_len() - 64;
        Self::new(u64::try_from(value >> dropped).unwrap_or_default() as f64, dropped as i64)
    }

    #[inline]
    pub(crate) fn ratio(top: &UBig, bottom: &UBig) -> Self {
        let (top, bottom) = (Self::of_natural(top), Self::of_natural(bottom));
        Self::new(top.mantissa / bottom.mantissa, top.exponent - bottom.exponent)
    }

    /// The value is exactly the first part times 2 to the power of the second.
    #[inline(always)]
    pub(crate) fn parts(self) -> (u64, i64) {
        ((self.mantissa * power_of_two(52)) as i64 as u64, self.exponent - 52)
    }

    pub(crate) fn log2(self) -> f64 {
        self.mantissa.log2() + self.exponent as f64
    }

    /// The exponent of the leading bit.
    pub(crate) fn exponent(self) -> i64 {
        self.exponent
    }

    /// The value over 2^`exponent` as a plain float. Past the range of those it is 0 or about 2¹⁰²³.
    #[inline(always)]
    pub(crate) fn scaled_down(self, exponent: i64) -> f64 {
        self.mantissa * power_of_two(self.exponent.saturating_sub(exponent))
    }

    /// The nearest plain float, which may be subnormal or infinite.
    pub(crate) fn to_f64(self) -> f64 {
        self.scaled_down(self.exponent / 2) * power_of_two(self.exponent / 2)
    }

    pub(crate) fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    #[inline(always)]
    pub(crate) fn times(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent.saturating_add(other.exponent))
    }

    #[inline(always)]
    pub(crate) fn plus(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        let scaled = |term: Self| term.mantissa * power_of_two(term.exponent - exponent);
        Self::new(scaled(self) + scaled(other), exponent)
    }

    #[inline(always)]
    pub(crate) fn divided_by(self, other: Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.exponent.saturating_sub(other.exponent))
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        if (self.exponent, self.mantissa) >= (other.exponent, other.mantissa) {
            self
        } else {
            other
        }
    }

    /// The quotient as a plain float.
    pub(crate) fn over(self, other: Self) -> f64 {
        self.mantissa / other.mantissa * power_of_two(self.exponent - other.exponent)
    }
}

/// The moves whose weight is not zero, each with its share of the sum.
pub(crate) fn shares(
    weights: impl Iterator<Item = (usize, ExtendedFloat)> + Clone,
) -> impl Iterator<Item = (usize, f64)> {
    let total = weights.clone().fold(ExtendedFloat::ZERO, |total, (_, weight)| total.plus(weight));
    let possible = weights.filter(|(_, weight)| !weight.is_zero());
    possible.map(move |(state, weight)| (state, weight.over(total)))
}
