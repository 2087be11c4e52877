//! Fractions as text: whole, or correctly rounded.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;
use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::decimal::Decimal;
use super::digits::append_digits;
use crate::number::powers_of_ten::power_of_ten;

/// Prints many fractions faster than `to_string` does, as it remembers recent denominators.
///
/// ```
/// let mut text = String::new();
/// absorb::format::Printer::default().append(&absorb::format::parse_number("0.75")?, &mut text);
/// assert_eq!(text, "3/4");
/// # Ok::<(), absorb::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Printer {
    denominators: foldhash::HashMap<u64, (BigUint, String)>,
}

const REMEMBERED: usize = 512;

impl Printer {
    /// Appends `p/q`, or just `p` for a whole number.
    pub fn append(&mut self, value: &BigRational, text: &mut String) {
        if value.numer().is_negative() {
            text.push('-');
        }
        append_digits(value.numer().magnitude(), text);
        let denominator = value.denom().magnitude();
        if denominator.is_one() {
            return;
        }
        text.push('/');
        if denominator.bits() <= 128 {
            return append_digits(denominator, text);
        }
        if self.denominators.len() == REMEMBERED {
            self.denominators.clear();
        }
        let key = denominator
            .iter_u64_digits()
            .rev()
            .take(2)
            .fold(denominator.bits(), |key, word| key ^ word);
        let (known, digits) = self.denominators.entry(key).or_default();
        if known != denominator {
            known.clone_from(denominator);
            digits.clear();
            append_digits(denominator, digits);
        }
        text.push_str(digits);
    }
}

/// A fraction rounded to so many significant digits (at least 1), with ties going to the even one.
/// Very large and very small numbers get an exponent.
///
/// ```
/// use absorb::format::{decimal, parse_number};
///
/// assert_eq!(decimal(&parse_number("2/3")?, 4), "0.6667");
/// assert_eq!(decimal(&parse_number("1e-400")?, 3), "1.00e-400");
/// # Ok::<(), absorb::Error>(())
/// ```
pub fn decimal(value: &BigRational, digits: usize) -> String {
    Decimal::of_fraction(value, digits).to_string()
}

fn rounded(is_negative: bool, top: &UBig, bottom: &UBig, digits: usize) -> String {
    Decimal::rounded(is_negative, top, bottom, digits).to_string()
}

/// A number for a message: exact if it is short, and never rounded to look like 1.
pub(crate) fn brief(value: &RBig) -> String {
    let (top, bottom) = (value.numerator().unsigned_abs(), value.denominator());
    let negative = *value < RBig::ZERO;
    if power_of_ten(20).is_multiple_of(bottom)
        && top.bit_len() < 80
        && !bottom.is_one()
        && &top * 1000_u16 > *bottom
    {
        return rounded(negative, &top, bottom, 45).trim_end_matches('0').into();
    }
    if top.bit_len().max(bottom.bit_len()) < 80 {
        return value.to_string();
    }
    let miss = value - RBig::ONE;
    if miss.to_f64_fast().abs() < 1e-6 {
        let sign = if miss < RBig::ZERO { '−' } else { '+' };
        return format!("1 {sign} {}", rounded(false, &miss.numerator().unsigned_abs(), bottom, 3));
    }
    format!("about {}", rounded(negative, &top, bottom, 9))
}

/// A number with a longer denominator may be too small for a float, so a decimal would not help.
const MAX_DECIMAL_BITS: usize = 1000;

/// The significant digits of a number's decimal, if that ends.
pub(crate) fn exact_digits(value: &RBig) -> Option<usize> {
    let mut rest = value.denominator().clone();
    if rest.bit_len() > MAX_DECIMAL_BITS {
        return None;
    }
    let [twos, fives] = [2_u8, 5].map(|prime| rest.remove(&prime.into()).unwrap_or(0));
    let significand = || {
        let places = twos.max(fives);
        (value.numerator().unsigned_abs() << (places - twos)) * UBig::from(5_u8).pow(places - fives)
    };
    rest.is_one().then(|| significand().to_string().trim_end_matches('0').len())
}

/// The decimal if that ends, and otherwise the fraction.
pub(crate) fn as_typed(value: &RBig) -> String {
    exact_digits(value)
        .filter(|_| !value.is_int())
        .map_or_else(|| value.to_string(), |digits| Decimal::of_ratio(value, digits).to_string())
}
