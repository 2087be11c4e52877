//! Numbers, made short enough to read.

use num_rational::BigRational;

use super::style::TEXT_DIGITS;
use crate::number::formula::Formula;
use crate::number::numeric::NumberRef;
use crate::number::printing::{Printer, decimal};

/// A fraction with more characters is abbreviated.
const LONGEST: usize = 45;

const LONGEST_FORMULA: usize = 300;

/// Six significant digits or fewer, without trailing zeros, unless the whole part has up to twelve.
/// A number that is not known to be 1 never shows as 1.
pub(super) fn short_decimal(number: NumberRef) -> String {
    let (text, is_whole) = match number {
        NumberRef::Decimal(rounded) => (rounded.to_string(), false),
        NumberRef::Formula(formula) => return short_formula(formula).0,
        NumberRef::Float(float) => return format!("{float:?}"),
        NumberRef::Fraction(exact) => {
            let whole_bits = exact.numer().bits().saturating_sub(exact.denom().bits());
            let whole_digits = (whole_bits * 31 / 100 + 1) as usize;
            let digits = if (7..=12).contains(&whole_digits) { whole_digits } else { TEXT_DIGITS };
            (decimal(exact, digits), exact.is_integer())
        }
    };
    let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    let trimmed = if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        digits
    };
    let is_near_one = trimmed == "1" && exponent.is_empty() && !is_whole;
    format!("{}{trimmed}{exponent}", if is_near_one { "≈" } else { "" })
}

/// The fraction, with the middle of each long part left out, and whether that happened.
pub(super) fn short_fraction(number: &BigRational, printer: &mut Printer) -> (String, bool) {
    let mut text = String::new();
    printer.append(number, &mut text);
    if text.len() <= LONGEST {
        return (text, false);
    }
    let shorten = |part: &str| match part.len() {
        ..=20 => part.into(),
        length => format!(
            "{}…{}[{}]",
            &part[..6],
            &part[length - 6..],
            part.trim_start_matches('-').len()
        ),
    };
    (text.split('/').map(shorten).collect::<Vec<_>>().join("/"), true)
}

/// The formula with its common factors taken out and the middle of each long part left out, and whether
/// that happened.
pub(super) fn short_formula(formula: &Formula) -> (String, bool) {
    let text = format!("{formula:#}");
    if text.len() <= LONGEST_FORMULA {
        return (text, false);
    }
    let shorten = |part: &str| {
        // Terms and their signs alternate.
        let words: Vec<_> = part.split(' ').collect();
        match words[..] {
            [first, sign, second, _, _, _, .., last_sign, last] => {
                format!(
                    "{first} {sign} {second} … [{} terms] … {last_sign} {last}",
                    words.len().div_ceil(2)
                )
            }
            _ => part.into(),
        }
    };
    let short = text.split(" / ").map(shorten).collect::<Vec<_>>().join(" / ");
    let is_abbreviated = short != text;
    (short, is_abbreviated)
}
