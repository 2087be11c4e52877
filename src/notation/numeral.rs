//! The one parser of numbers: integers, `1/3`, `0.1`, `1e-20` and `70%`, read from their digits.

use dashu_int::{IBig, Sign, UBig};
use dashu_ratio::RBig;
use num_rational::BigRational;
use unicode_normalization::UnicodeNormalization;

use super::digits::leading_word;
use super::flaw::{Flaw, MAX_DIGITS, MAX_EXPONENT};
use super::printed::{ALWAYS_A_FLOAT, FLOAT_DIGITS, PrintedDecimal, prints_as};
use super::short::ShortNumber;
use crate::Result;
use crate::message::fault::Parsed;
use crate::number::convert::to_rational;
use crate::number::powers_of_ten::power_of_ten;

/// A number as it was written. The parts need not be in lowest terms.
#[derive(Clone, Debug)]
pub(crate) struct Numeral {
    pub(crate) negative: bool,
    /// A percentage is a probability even when it is whole.
    pub(crate) is_percent: bool,
    pub(crate) numerator: UBig,
    pub(crate) denominator: UBig,
    /// How it was printed, if it has a point or an exponent.
    pub(crate) decimal: Option<PrintedDecimal>,
}

/// Reads `3`, `-1/3`, `0.1`, `1e-20` or `70%` exactly.
///
/// ```
/// assert_eq!(absorb::format::parse_number("12.5%")?.to_string(), "1/8");
/// # Ok::<(), absorb::Error>(())
/// ```
pub fn parse_number(text: &str) -> Result<BigRational> {
    let number = Numeral::parse(text.trim()).map_err(|fault| fault.into_error(None, text))?;
    Ok(to_rational(number.value()))
}

impl From<ShortNumber> for Numeral {
    #[inline(always)]
    fn from(short: ShortNumber) -> Self {
        Self {
            denominator: short.denominator.into(),
            decimal: short.decimal,
            ..Self::whole(short.numerator)
        }
    }
}

impl Numeral {
    pub(crate) fn whole(value: impl Into<UBig>) -> Self {
        Self {
            negative: false,
            is_percent: false,
            numerator: value.into(),
            denominator: UBig::ONE,
            decimal: None,
        }
    }

    pub(crate) fn exact(value: &RBig) -> Self {
        let (sign, numerator) = value.numerator().clone().into_parts();
        Self {
            negative: sign == Sign::Negative,
            denominator: value.denominator().clone(),
            ..Self::whole(numerator)
        }
    }

    /// The fault has no offset yet.
    #[inline(always)]
    pub(crate) fn parse(text: &str) -> Parsed<Self> {
        Self::parse_or_flaw(text).map_err(|flaw| flaw.in_text(text))
    }

    /// [`Self::parse`] without the cost of wording a fault.
    #[inline(always)]
    pub(crate) fn parse_or_flaw(text: &str) -> Result<Self, Flaw> {
        match ShortNumber::scan(text.as_bytes()) {
            Some((short, [])) => Ok(short.into()),
            Some((top, [b'/', rest @ ..]))
                if top.decimal.is_none()
                    && let Some((bottom @ 1.., length)) = leading_word(rest)
                    && length == rest.len() =>
            {
                Ok(Self { denominator: bottom.into(), ..top.into() })
            }
            _ => Self::parse_any(text),
        }
    }

    /// Whether the text is meant as a number, even one past the limits.
    pub(crate) fn is_spelled(text: &str) -> bool {
        !matches!(Self::parse_or_flaw(text), Err(Flaw::NotANumber))
    }

    pub(crate) fn value(&self) -> RBig {
        let numerator = IBig::from_parts(Sign::from(self.negative), self.numerator.clone());
        RBig::from_parts(numerator, self.denominator.clone())
    }

    fn parse_any(text: &str) -> Result<Self, Flaw> {
        let unsigned = text.strip_prefix(['-', '−']);
        let rest = unsigned.or(text.strip_prefix('+')).unwrap_or(text);
        let mut number = if let Some(slash) = memchr::memchr(b'/', rest.as_bytes()) {
            let (top, bottom) = (&rest[..slash], &rest[slash + 1..]);
            let top = Self::parse_decimal(top.trim_end(), false)?;
            let bottom = Self::parse_decimal(bottom.trim_start(), false)?;
            if bottom.numerator.is_zero() {
                return Err(Flaw::OverZero);
            }
            let denominator = top.denominator * bottom.numerator;
            Self { denominator, ..Self::whole(top.numerator * bottom.denominator) }
        } else if let Some(percent) = rest.strip_suffix('%') {
            Self { is_percent: true, ..Self::parse_decimal(percent.trim_end(), true)? }
        } else if matches!(rest.parse(), Ok('¼'..='¾' | '⅐'..='⅞')) {
            // A word processor makes these of 1/2 and the like.
            Self::parse_any(&rest.nfkc().collect::<String>().replace('⁄', "/"))?
        } else {
            Self::parse_decimal(rest, false)?
        };
        number.negative = unsigned.is_some() && !number.numerator.is_zero();
        Ok(number)
    }

    /// Digits with perhaps a point and an exponent.
    fn parse_decimal(text: &str, is_percent: bool) -> Result<Self, Flaw> {
        let shift = if is_percent { 2 } else { 0 };
        let digits_end = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let (whole, rest) = text.split_at(digits_end(text));
        let after_point = rest.strip_prefix('.').unwrap_or(rest);
        let (part, rest_after) = after_point.split_at(digits_end(after_point));
        if whole.is_empty() && part.is_empty() {
            return Err(Flaw::NotANumber);
        }
        let exponent = match rest_after.strip_prefix(['e', 'E']) {
            Some(exponent) => parse_exponent(exponent)?,
            None if rest_after.is_empty() => 0,
            None => return Err(Flaw::NotANumber),
        };
        if whole.len() + part.len() > MAX_DIGITS {
            return Err(Flaw::TooLong);
        }
        let kept = part.trim_end_matches('0');
        let digits = join_digits(whole, kept);
        let places = kept.len() as i64 + shift - exponent;
        let mut number = match usize::try_from(places) {
            Ok(places) => Self { denominator: power_of_ten(places), ..Self::whole(digits) },
            Err(_) => Self::whole(digits * power_of_ten(places.unsigned_abs() as usize)),
        };
        if !rest.is_empty() && !number.numerator.is_zero() {
            let float =
                text.parse::<f64>().unwrap_or_default() / if is_percent { 100.0 } else { 1.0 };
            let zeros =
                whole.bytes().chain(part.bytes()).take_while(|&digit| digit == b'0').count();
            let significant = (whole.len() + part.len() - zeros) as i32;
            let after_point = (part.len() as i64 + shift) as i32;
            let places = after_point - exponent as i32;
            // A percentage was rounded again when it was multiplied by 100, so its digits prove
            // nothing.
            let always_a_float = if is_percent { FLOAT_DIGITS } else { ALWAYS_A_FLOAT };
            let is_a_float = if significant <= always_a_float {
                float.is_normal()
            } else {
                prints_as(float, join_digits(whole, part), places)
            };
            number.decimal =
                Some(PrintedDecimal { float, significant, after_point, places, is_a_float });
        }
        Ok(number)
    }
}

fn parse_exponent(text: &str) -> Result<i64, Flaw> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Flaw::NotANumber);
    }
    let exponent = text.parse::<i32>().ok().filter(|value| value.unsigned_abs() <= MAX_EXPONENT);
    exponent.map(i64::from).ok_or(Flaw::Exponent)
}

fn join_digits(whole: &str, part: &str) -> UBig {
    // Any 38 digits fit in 128 bits.
    if whole.len() + part.len() > 38 {
        return [whole, part].concat().parse().unwrap_or_default();
    }
    let digits = whole.bytes().chain(part.bytes());
    digits.fold(0, |value, digit| 10 * value + u128::from(digit - b'0')).into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    /// Whether the text is a short number. One that is must be just what the general parser gives.
    fn is_short(text: &str) -> bool {
        let Some((short, [])) = ShortNumber::scan(text.as_bytes()) else { return false };
        let (quick, general) = (Numeral::from(short), Numeral::parse_any(text).unwrap());
        assert_eq!((quick.value(), quick.decimal), (general.value(), general.decimal), "{text}");
        // A whole weight is reduced later, and any other keeps its parts.
        assert!(quick.denominator == general.denominator || quick.value().is_int(), "{text}");
        true
    }

    proptest! {
        #![proptest_config(seeded(5000))]

        #[test]
        fn printed_floats_are_short(
            mantissa in 1.0..10.0_f64,
            exponent in -9..0,
            places in 1..=18_usize,
        ) {
            let float = mantissa * 10_f64.powi(exponent);
            let (fixed, scientific) = (format!("{float:.places$}"), format!("{float:.places$E}"));
            for text in [format!("{float:?}"), fixed, scientific] {
                prop_assert!(is_short(&text), "{}", text);
                let decimal = Numeral::parse(&text).unwrap().decimal;
                prop_assert!(decimal.is_none_or(|decimal| decimal.is_a_float), "{}", text);
            }
        }

        #[test]
        fn any_nineteen_digits_are_short(text in prop_oneof![
            r"0{1,3}\.0{0,5}[0-9]{1,19}(e-0{0,2}[0-3])?",
            r"[0-9]{16}\.[0-9]{1,3}",
            r"[0-9]{1,19}",
        ]) {
            prop_assert!(is_short(&text));
        }

        #[test]
        fn fractions_read_as_in_the_general_parser(text in "[0-9]{1,3}(\\.0)?/[0-9]{0,2}(\\.5|[0-9]{18})?") {
            let parts = |number: Numeral| (number.numerator, number.denominator, number.decimal);
            let [quick, general] = [Numeral::parse_or_flaw(&text), Numeral::parse_any(&text)];
            prop_assert_eq!(quick.map(parts), general.map(parts));
        }

        /// From 2⁵² to 2⁵³ the floats are the whole numbers, so these lie halfway between two.
        #[test]
        fn ties_round_to_even(whole in 1_u64 << 52..1 << 53, end in "5|500|499|501") {
            let text = format!("{whole}.{end}");
            prop_assert!(is_short(&text));
        }
    }

    #[test]
    fn other_numbers_are_left_to_the_general_parser() {
        let far = ["1e-28", "1e5", "1e-0001", "18446744073709551616", "1.8446744073709551616"];
        for text in far.into_iter().chain([".5", "1.", "-1", "+1", "1/2", "5%"]) {
            assert!(!is_short(text) && Numeral::parse(text).is_ok(), "{text}");
        }
        for text in ["", "1e", "1e+", "1.2.3", "1e-1.0", "e5"] {
            assert!(!is_short(text) && Numeral::parse(text).is_err(), "{text}");
        }
    }
}
