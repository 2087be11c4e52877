//! A number rounded to so many significant digits.

use std::fmt;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_ratio::RBig;
use num_rational::BigRational;
use num_traits::Signed;

use super::convert::to_ubig;
use super::extended::ExtendedFloat;
use super::powers_of_ten::{POWERS_OF_TEN, power_of_ten};

/// Past this power of ten, a decimal is not turned into a fraction.
const MAX_EXPONENT: i64 = 1_000_000;

/// A number correctly rounded to so many significant digits, with a tie going to the even one.
///
/// It prints all of those digits, and gets an exponent when it is very large or very small: `0.2500`,
/// `1.000e-400`. An exact zero prints as `0`. A figure of an answer that is too near a tie to round
/// quickly has one more digit than was asked for, which is a 5.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    is_negative: bool,
    /// The digits, as a whole number.
    significand: UBig,
    /// The power of ten that the first digit is worth.
    exponent: i64,
}

impl Decimal {
    pub(crate) const ZERO: Self = Self { is_negative: false, significand: UBig::ZERO, exponent: 0 };

    pub(crate) fn new(is_negative: bool, significand: UBig, exponent: i64) -> Self {
        Self { is_negative, significand, exponent }
    }

    /// What [`Self::new`] takes.
    pub(crate) fn parts(&self) -> (bool, &UBig, i64) {
        (self.is_negative, &self.significand, self.exponent)
    }

    pub(crate) fn of_fraction(value: &BigRational, digits: usize) -> Self {
        let [top, bottom] = [value.numer(), value.denom()].map(|part| to_ubig(part.magnitude()));
        Self::rounded(value.is_negative(), &top, &bottom, digits.max(1))
    }

    pub(crate) fn of_ratio(value: &RBig, digits: usize) -> Self {
        Self::rounded(
            *value < RBig::ZERO,
            &value.numerator().unsigned_abs(),
            value.denominator(),
            digits,
        )
    }

    /// `top / bottom`, which need not be in lowest terms.
    pub(crate) fn rounded(is_negative: bool, top: &UBig, bottom: &UBig, digits: usize) -> Self {
        if top.is_zero() || bottom.is_zero() {
            return Self::ZERO;
        }
        // The exponent starts too low by at most 2, and rises until the digits fit.
        let bits = top.bit_len() as f64 - bottom.bit_len() as f64 - 1.0;
        let mut exponent = (bits * 2_f64.log10() - 0.01).floor() as i64;
        let too_long = power_of_ten(digits);
        loop {
            let shift = digits as i64 - 1 - exponent;
            let scale = power_of_ten(shift.unsigned_abs() as usize);
            let (top, bottom) = if shift >= 0 {
                (top * scale, bottom.clone())
            } else {
                (top.clone(), bottom * scale)
            };
            let (quotient, rest) = top.div_rem(&bottom);
            let rounds_up =
                (rest << 1_usize).cmp(&bottom).then(quotient.bit(0).cmp(&false)).is_gt();
            let significand = quotient + u8::from(rounds_up);
            if significand < too_long {
                return Self { is_negative, significand, exponent };
            }
            exponent += 1;
        }
    }

    /// Whether the positive number that this was rounded from is over a positive bound. That is unknown if
    /// the bound rounds to the same digits.
    pub(crate) fn exceeds(&self, bound: &BigRational) -> Option<bool> {
        let bound = Self::of_fraction(bound, self.digits());
        (*self != bound)
            .then(|| (self.exponent, &self.significand) > (bound.exponent, &bound.significand))
    }

    /// How many significant digits it has.
    pub(crate) fn digits(&self) -> usize {
        self.significand.to_string().len()
    }

    /// Whether it is a tie when it is rounded to one digit fewer.
    pub(crate) fn ends_in_five(&self) -> bool {
        &self.significand % 10_u8 == 5
    }

    /// The nearest float.
    pub(crate) fn to_f64(&self) -> f64 {
        // Floats hold whole numbers below 2⁵³ and the powers of ten up to 10²², so one quotient of
        // them is rounded correctly.
        if let Ok(digits @ 1..0x20_0000_0000_0000) = u64::try_from(&self.significand)
            && let places @ 0..=22 = i64::from(digits.ilog10()) - self.exponent
        {
            let size = digits as f64 / POWERS_OF_TEN[places as usize] as f64;
            return if self.is_negative { -size } else { size };
        }
        self.to_string().parse().unwrap_or_default()
    }

    /// The size. The exponent must be of a size that a solve can give.
    pub(crate) fn size(&self) -> RBig {
        let shift = self.exponent + 1 - self.digits() as i64;
        let (significand, scale) =
            (RBig::from(self.significand.clone()), power_of_ten(shift.unsigned_abs() as usize));
        if shift >= 0 { significand * scale } else { significand / scale }
    }

    pub(crate) fn value(&self) -> RBig {
        if self.is_negative { -self.size() } else { self.size() }
    }

    /// The ends of the numbers that round to it, unless they would be very long.
    pub(crate) fn ends(&self) -> Option<[RBig; 2]> {
        let half = Self::new(false, 5_u8.into(), self.exponent - self.digits() as i64);
        (self.exponent.abs() < MAX_EXPONENT)
            .then(|| [self.value() - half.size(), self.value() + half.size()])
    }

    /// How it compares with another of as many digits.
    pub(crate) fn order(&self, other: &Self) -> std::cmp::Ordering {
        let size = |own: &Self| (!own.significand.is_zero(), own.exponent, own.significand.clone());
        let by_size = if self.is_negative {
            size(other).cmp(&size(self))
        } else {
            size(self).cmp(&size(other))
        };
        other.is_negative.cmp(&self.is_negative).then(by_size)
    }

    /// The size, to about 15 digits. The exponent must be of a size that a solve can give.
    pub(crate) fn to_extended(&self) -> ExtendedFloat {
        let shift = self.exponent + 1 - self.digits() as i64;
        let scale = power_of_ten(shift.unsigned_abs() as usize);
        match shift {
            0.. => ExtendedFloat::ratio(&(&self.significand * scale), &UBig::ONE),
            _ => ExtendedFloat::ratio(&self.significand, &scale),
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut buffer, long_digits) = (itoa::Buffer::new(), std::cell::OnceCell::new());
        let digits = match u64::try_from(&self.significand) {
            Ok(0) => return formatter.pad("0"),
            Ok(short) => buffer.format(short),
            Err(_) => long_digits.get_or_init(|| self.significand.to_string()),
        };
        let mut text = String::with_capacity(digits.len() + 8);
        text.extend(self.is_negative.then_some('-'));
        let mut push_with_point = |whole: usize| match digits.split_at(whole) {
            (whole, "") => text.push_str(whole),
            (whole, part) => text.extend([whole, ".", part]),
        };
        match self.exponent {
            -5..0 => text.extend([&"0.0000"[..(1 - self.exponent) as usize], digits]),
            0.. if self.exponent < digits.len() as i64 => {
                push_with_point(self.exponent as usize + 1)
            }
            _ => {
                push_with_point(1);
                text.extend(["e", itoa::Buffer::new().format(self.exponent)]);
            }
        }
        // A precision would cut the text short, so only a width is honoured.
        if formatter.precision().is_some() {
            formatter.write_str(&text)
        } else {
            formatter.pad(&text)
        }
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(5000))]

        #[test]
        fn the_nearest_float_is_that_of_the_text(
            is_negative: bool,
            digits in 0..u64::MAX,
            shift in 0..64_u32,
            exponent in -30..20_i64,
        ) {
            let decimal = Decimal::new(is_negative, UBig::from(digits >> shift), exponent);
            prop_assert_eq!(decimal.to_f64(), decimal.to_string().parse::<f64>().unwrap());
        }
    }
}
