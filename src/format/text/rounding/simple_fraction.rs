//! Finding the simple fraction that a rounded weight came from.

use std::ops::RangeInclusive;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

/// A fraction p/q counts as simple if q² × error is at most this.
///
/// About 3q²/π² fractions between 0 and 1 have a denominator up to q, and each is within the error
/// of an interval twice as long as the error. So an arbitrary weight lies near one of them with a
/// chance of about 0.6 q² × error, which this bound keeps to 6 in 100,000. It still admits
/// denominators up to 14 at six places, and up to about a million at the 17 digits of an `f64`.
const SIMPLICITY: f64 = 1e-4;

/// A bound that is worked out in floats is widened by this factor, so that a case which meets it
/// exactly is not lost to their rounding.
pub(super) const LEEWAY: f64 = 1.0 + 1e-9;

/// A fraction in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Convergent {
    pub(super) top: u64,
    pub(super) bottom: u64,
}

impl Convergent {
    pub(super) fn value(&self) -> RBig {
        RBig::from_parts(self.top.into(), self.bottom.into())
    }
}

/// The simple fraction above zero that is within `error` of `top / bottom`, if there is one.
///
/// By Legendre's theorem, a fraction p/q within 1/(2q²) of a number is a convergent of the number's
/// continued fraction. A simple one is far nearer than that, so only the convergents are tried.
pub(super) fn simple_fraction(top: &UBig, bottom: &UBig, error: f64) -> Option<Convergent> {
    convergent_near(top, bottom, error, error)
}

/// Whether there may be a [`simple_fraction`] at some error in a range.
pub(super) fn may_be_simple(top: &UBig, bottom: &UBig, errors: RangeInclusive<f64>) -> bool {
    convergent_near(top, bottom, *errors.start(), *errors.end()).is_some()
}

/// The `error` bounds its denominator, and the `distance` how far off it is.
fn convergent_near(top: &UBig, bottom: &UBig, error: f64, distance: f64) -> Option<Convergent> {
    // Euclid's algorithm gives the terms. The bits after the first 64 are far below any error.
    let (mut dividend, mut divisor) = leading_bits(top, bottom);
    let scale = divisor as f64;
    let (mut previous, mut current) =
        (Convergent { top: 0, bottom: 1 }, Convergent { top: 1, bottom: 0 });
    while divisor != 0 {
        let (term, remainder) = (dividend / divisor, dividend % divisor);
        let next = Convergent {
            top: term.checked_mul(current.top)?.checked_add(previous.top)?,
            bottom: term.checked_mul(current.bottom)?.checked_add(previous.bottom)?,
        };
        let denominator = next.bottom as f64;
        if denominator * denominator * error > SIMPLICITY {
            return None;
        }
        // The convergent is off by remainder / (scale × denominator).
        if next.top > 0 && remainder as f64 <= distance * scale * denominator * LEEWAY {
            return Some(next);
        }
        (previous, current) = (current, next);
        (dividend, divisor) = (divisor, remainder);
    }
    None
}

/// The leading 64 bits of the larger of two numbers, and the same places of the other.
fn leading_bits(a: &UBig, b: &UBig) -> (u64, u64) {
    let dropped = a.bit_len().max(b.bit_len()).saturating_sub(64);
    let kept = |value: &UBig| u64::try_from(value >> dropped).unwrap_or_default();
    (kept(a), kept(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_six_places(millionths: u64) -> Option<Convergent> {
        simple_fraction(&millionths.into(), &1_000_000_u32.into(), 5e-7)
    }

    #[test]
    fn six_places_give_denominators_up_to_fourteen() {
        assert_eq!(at_six_places(71_429), Some(Convergent { top: 1, bottom: 14 }));
        assert_eq!(at_six_places(66_667), None);
    }

    #[test]
    fn few_weights_are_simple_by_chance() {
        // Each of the 63 fractions between 0 and 1 with a denominator up to 14 has one rounding.
        assert_eq!((1..1_000_000).filter_map(at_six_places).count(), 63);
    }
}
