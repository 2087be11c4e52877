//! Numbers of up to 19 digits, read in machine words. Nearly all that programs print are such.
//!
//! The results are those of the general parser, which needs big integers and a second pass for the
//! float.

use super::digits::{append_leading_digits, leading_word};
use super::printed::{ALWAYS_A_FLOAT, PRINTING_TENTHS, PrintedDecimal};
use crate::number::powers_of_ten::POWERS_OF_TEN;

/// The most places for which 5^places is under 2⁶³.
const MAX_PLACES: u32 = 27;

/// The most digits in an exponent. Old versions of Windows print three.
const MAX_EXPONENT_DIGITS: usize = 3;

/// A number that is not negative.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShortNumber {
    pub(crate) numerator: u64,
    /// A power of ten.
    pub(crate) denominator: u128,
    /// How it was printed, if it has a point or an exponent.
    pub(crate) decimal: Option<PrintedDecimal>,
}

impl ShortNumber {
    #[inline(always)]
    pub(crate) fn whole(numerator: u64) -> Self {
        Self { numerator, denominator: 1, decimal: None }
    }

    /// The number such as `3`, `0.25` or `2.5e-07` that `bytes` starts with, and the bytes after
    /// it. Gives `None` for any other number, too.
    #[inline(always)]
    pub(crate) fn scan(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (whole, whole_length) = leading_word(bytes)?;
        let rest = &bytes[whole_length..];
        let (digits, after_point, rest) = match rest {
            [b'.', part @ ..] => {
                let (digits, length) = append_leading_digits(whole, part)?;
                (digits, length, &part[length..])
            }
            [b'e' | b'E', ..] => (whole, 0, rest),
            _ => return Some((Self::whole(whole), rest)),
        };
        let (exponent, rest) = scan_exponent(rest)?;
        let after_point = u32::try_from(after_point).ok().filter(|&count| count <= MAX_PLACES)?;
        let places @ 1..=MAX_PLACES = after_point.checked_add_signed(-exponent)? else {
            return None;
        };
        Some((Self::from_digits(digits, after_point, places), rest))
    }

    /// `digits` / 10^`places`.
    #[inline(always)]
    fn from_digits(digits: u64, after_point: u32, places: u32) -> Self {
        if digits == 0 {
            return Self::whole(0);
        }
        let significant = digit_count(digits);
        let nearest = NearestFloat::to(digits, places);
        let decimal = PrintedDecimal {
            float: nearest.value,
            significant,
            after_point: after_point as i32,
            places: places as i32,
            is_a_float: (significant <= ALWAYS_A_FLOAT) | nearest.prints_so,
        };
        // Zeros at the end of the fraction would only make the row's denominator larger.
        let (mut numerator, mut zeros) = (digits, 0);
        while zeros < after_point.min(places) && numerator.is_multiple_of(10) {
            (numerator, zeros) = (numerator / 10, zeros + 1);
        }
        Self {
            numerator,
            denominator: POWERS_OF_TEN[(places - zeros) as usize],
            decimal: Some(decimal),
        }
    }
}

/// It has no branch to mispredict, as `ilog10` has. `value` is not zero.
#[inline(always)]
fn digit_count(value: u64) -> i32 {
    // 1233 / 4096 is just under log₁₀ 2, so this is the count or one less.
    let estimate = ((u64::BITS - value.leading_zeros()) * 1233) >> 12;
    estimate as i32 + i32::from(value >= POWERS_OF_TEN[estimate as usize] as u64)
}

/// The exponent that `bytes` starts with, or else 0, and the bytes after it.
#[inline(always)]
fn scan_exponent(bytes: &[u8]) -> Option<(i32, &[u8])> {
    let (sign, digits) = match bytes {
        [b'e' | b'E', b'-', digits @ ..] => (-1, digits),
        [b'e' | b'E', b'+', digits @ ..] | [b'e' | b'E', digits @ ..] => (1, digits),
        _ => return Some((0, bytes)),
    };
    let (size, length @ ..=MAX_EXPONENT_DIGITS) = leading_word(digits)? else { return None };
    Some((sign * size as i32, &digits[length..]))
}

/// The float nearest to a decimal.
struct NearestFloat {
    value: f64,
    /// Whether it prints as the decimal, in the sense of [`super::printed::prints_as`].
    prints_so: bool,
}

impl NearestFloat {
    /// For `digits` / 10^`places`, which is `digits` / 5^`places` times a power of two. Neither
    /// argument is zero.
    #[inline(always)]
    fn to(digits: u64, places: u32) -> Self {
        let fives = (POWERS_OF_TEN[places as usize] >> places) as u64;
        // This shift gives the quotient 62 or 63 bits.
        let shift = 62 + digits.leading_zeros() - fives.leading_zeros();
        let dividend = u128::from(digits) << shift;
        let quotient = (dividend / u128::from(fives)) as u64;
        let is_inexact = u128::from(quotient) * u128::from(fives) != dividend;
        // The conversion rounds to 53 bits. A last bit for the remainder keeps it from seeing a tie
        // where there is none.
        let rounded = (quotient | u64::from(is_inexact)) as i64 as f64;
        let value = rounded * f64::from_bits(u64::from(1023 - shift - places) << 52);
        // On the dividend's scale, a unit in the decimal's last place is 2^shift.
        let distance = (u128::from(rounded as u64) * u128::from(fives)).abs_diff(dividend);
        let is_near = 10 * distance <= u128::from(PRINTING_TENTHS) << shift;
        Self { value, prints_so: is_near && value < WHOLE_FLOATS }
    }
}

/// From 2⁵³ on, floats skip whole numbers, and the general parser takes no decimal for one.
const WHOLE_FLOATS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
