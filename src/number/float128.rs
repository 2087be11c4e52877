//! A [`Float`] of two words, which is enough for about 20 proved digits.

use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::extended::ExtendedFloat;
use super::float::{Float, MIN_EXPONENT};

/// A sum or a product is off by less than 2⁻¹²⁴ of itself, and a reciprocal by less than 2⁻¹²¹.
const PRECISION: usize = 120;

/// (`high`·2⁶⁴ + `low`)·2^`exponent`, where `high` has its top bit set unless the value is 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Float128 {
    high: u64,
    low: u64,
    exponent: i64,
}

impl Default for Float128 {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Float128 {
    /// Its exponent is below any other, so that a sum needs no test for it.
    const ZERO: Self = Self { high: 0, low: 0, exponent: 4 * MIN_EXPONENT };
    const ONE: Self = Self { high: 1 << 63, low: 0, exponent: -127 };

    /// The leading 106 bits as two plain floats, and the power of 2 that their sum is to be multiplied by.
    pub(crate) fn to_pair(self) -> ([f64; 2], i64) {
        if self.high == 0 {
            return ([0.0; 2], 0);
        }
        let (high, low) = (self.high >> 11, (self.mantissa() >> 22) as u64 % (1 << 53));
        ([high as f64, low as f64 / (1_u64 << 53) as f64], self.exponent + 75)
    }

    #[inline(always)]
    fn normalized(mantissa: u128, exponent: i64) -> Self {
        if mantissa == 0 {
            return Self::ZERO;
        }
        let shift = mantissa.leading_zeros();
        Self::from_parts(mantissa << shift, exponent - i64::from(shift))
    }

    #[inline(always)]
    fn from_parts(mantissa: u128, exponent: i64) -> Self {
        Self { high: (mantissa >> 64) as u64, low: mantissa as u64, exponent }
    }

    #[inline(always)]
    fn mantissa(&self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    /// The mantissa at an `exponent` that is not lower than its own, rounded down.
    #[inline(always)]
    fn aligned(&self, exponent: i64) -> u128 {
        self.mantissa().unbounded_shr((exponent - self.exponent).min(128) as u32)
    }

    /// From the top two words of a product of two full mantissas, which lack at most one bit.
    #[inline(always)]
    fn from_product(top: u128, exponent: i64) -> Self {
        let is_short = top >> 127 == 0;
        let exponent = (exponent - i64::from(is_short)).max(MIN_EXPONENT);
        let product = Self::from_parts(if is_short { top << 1 } else { top }, exponent);
        if top == 0 { Self::ZERO } else { product }
    }
}

#[inline(always)]
fn wide_product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

impl Float for Float128 {
    #[inline]
    fn from_natural(value: &UBig, _: usize) -> Self {
        if let Ok(short) = u128::try_from(value) {
            return Self::normalized(short, 0);
        }
        let dropped = value.bit_len() - 128;
        Self::normalized(u128::try_from(value >> dropped).unwrap_or_default(), dropped as i64)
    }

    #[inline(always)]
    fn from_extended(value: ExtendedFloat, _: usize) -> Self {
        match value.parts() {
            (0, _) => Self::ZERO,
            (mantissa, exponent) => Self { high: mantissa << 11, low: 0, exponent: exponent - 75 },
        }
    }

    fn precision(&self) -> usize {
        PRECISION
    }

    #[inline(always)]
    fn is_zero(&self) -> bool {
        self.high == 0
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        let (sum, carries) = self.aligned(exponent).overflowing_add(other.aligned(exponent));
        let halved = sum >> 1 | 1 << 127;
        Self::from_parts(
            std::hint::select_unpredictable(carries, halved, sum),
            exponent + i64::from(carries),
        )
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        let middle =
            (wide_product(self.high, other.low) >> 64) + (wide_product(self.low, other.high) >> 64);
        let top = wide_product(self.high, other.high) + middle;
        Self::from_product(top, self.exponent.wrapping_add(other.exponent).wrapping_add(128))
    }

    #[inline(always)]
    fn times_word(&self, word: u64) -> Self {
        let shift = word.leading_zeros();
        let word = word.wrapping_shl(shift);
        let top = wide_product(self.high, word) + (wide_product(self.low, word) >> 64);
        Self::from_product(top, self.exponent + 64 - i64::from(shift))
    }

    /// A first guess r from the top word is low by a share e of under 2⁻⁶², and r + r·e by e².
    fn reciprocal(&self) -> Self {
        let guess = Self::normalized(u128::MAX / (u128::from(self.high) + 1), -192 - self.exponent);
        let (shortfall, _) = Self::ONE.distance(&self.times(&guess));
        guess.plus(&guess.times(&shortfall))
    }

    #[inline(always)]
    fn distance(&self, other: &Self) -> (Self, Ordering) {
        let exponent = self.exponent.max(other.exponent);
        let (own, others) = (self.aligned(exponent), other.aligned(exponent));
        (Self::normalized(own.abs_diff(others), exponent), own.cmp(&others))
    }

    #[inline(always)]
    fn to_extended(&self) -> ExtendedFloat {
        ExtendedFloat::new((self.high >> 11) as i64 as f64, self.exponent + 75)
    }

    fn parts(&self) -> (UBig, i64) {
        (self.mantissa().into(), self.exponent)
    }
}
