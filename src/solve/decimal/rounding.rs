//! From an enclosure to its digits, if every number in it has the same ones.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use foldhash::HashMap;

use super::enclosure::{Ball, Enclosure};
use crate::number::decimal::Decimal;
use crate::number::extended::ExtendedFloat;
use crate::number::float::Float;
use crate::number::powers_of_ten::power_of_ten;
use crate::solve::arithmetic::Value;
use crate::{Error, Remedy, Result};

/// Rounds many values to one number of digits.
pub(crate) struct Rounder<F> {
    digits: usize,
    /// The least significand, and one more than the greatest.
    least: UBig,
    past_greatest: UBig,
    powers_of_ten: HashMap<i64, F>,
}

/// A float as the nearest whole number.
struct Nearest {
    whole: UBig,
    /// The float less that number, from −1/2 to 1/2.
    offset: f64,
    /// How far the float is from a tie.
    margin: ExtendedFloat,
}

impl<F: Float> Rounder<F> {
    pub(crate) fn new(digits: usize) -> Self {
        let (least, past_greatest) = (power_of_ten(digits - 1), power_of_ten(digits));
        Self { digits, least, past_greatest, powers_of_ten: HashMap::default() }
    }

    /// `None` if the value is not known closely enough.
    pub(crate) fn round(&mut self, value: &Enclosure<F>) -> Result<Option<Decimal>> {
        if value.is_zero() {
            return Ok(Some(Decimal::ZERO));
        }
        let Some(ball) = value.ball().filter(|ball| !ball.size.is_zero()) else { return Ok(None) };
        if !ball.size.is_printable() {
            let estimate =
                "a probability is under 1e-100000000000000000, which is too small to print";
            return Err(Error::too_large(estimate, [Remedy::edit("ask for fewer steps")]));
        }
        Ok(self.round_ball(&ball))
    }

    /// Scales the ball by a power of ten until its whole part has the right number of digits. The
    /// digits are proved if it is then smaller than its distance from a tie.
    fn round_ball(&mut self, ball: &Ball<F>) -> Option<Decimal> {
        let (precision, last_place) = (ball.size.precision(), self.digits as i64 - 1);
        let leading_place =
            |float: &F| (float.to_extended().exponent() as f64 * 2_f64.log10()).floor() as i64;
        let mut exponent = leading_place(&ball.size);
        // The first guess is off by 1 at most, unless the exponent is too long for a float.
        for _ in 0..8 {
            let shift = last_place - exponent;
            let scale = self.powers_of_ten.entry(shift).or_insert_with(|| power(shift, precision));
            let scaled = ball.size.times(scale);
            let excess = leading_place(&scaled) - last_place;
            if excess.abs() > 1 {
                exponent += excess;
                continue;
            }
            let scaling_error =
                ExtendedFloat::new(4.0 * shift.abs() as f64 + 4.0, -(precision as i64));
            let radius = ball
                .radius
                .times(scale.to_extended())
                .plus(scaled.to_extended().times(scaling_error));
            let Nearest { whole, offset, margin } = nearest(&scaled)?;
            if whole > self.past_greatest {
                exponent += 1;
            } else if whole < self.least || (whole == self.least && offset < -0.01) {
                // Below the least significand the digits are ten times finer.
                exponent -= 1;
            } else if margin.over(radius) <= 1.01 {
                return None;
            } else if whole == self.least && offset - radius.scaled_down(0) < -0.04 {
                // Among those finer digits, the nearest tie is 0.05 below.
                return None;
            } else if whole == self.past_greatest {
                return Some(Decimal::new(ball.is_negative, self.least.clone(), exponent + 1));
            } else {
                return Some(Decimal::new(ball.is_negative, whole, exponent));
            }
        }
        None
    }
}

/// 10^`exponent`. Each squaring doubles the error so far, so it ends under 3·|exponent| units.
fn power<F: Float>(exponent: i64, precision: usize) -> F {
    let (size, mut power) = (exponent.unsigned_abs(), F::from_natural(&UBig::ONE, precision));
    for bit in (0..u64::BITS - size.leading_zeros()).rev() {
        power = power.times(&power);
        if size >> bit & 1 == 1 {
            power = power.times_word(10);
        }
    }
    if exponent < 0 { power.reciprocal() } else { power }
}

/// `None` if the float is on a tie.
fn nearest(float: &impl Float) -> Option<Nearest> {
    let (mantissa, exponent) = float.parts();
    let Ok(places @ 1..) = usize::try_from(-exponent) else {
        let margin = ExtendedFloat::new(0.5, 0);
        return Some(Nearest { whole: mantissa << exponent as usize, offset: 0.0, margin });
    };
    let (whole, rounds_up, from_tie) = match u128::try_from(&mantissa) {
        // Nearly every float is this short, and big integers would take most of the time.
        Ok(words) if places < 128 => {
            let (fraction, tie) = (words % (1 << places), 1 << (places - 1));
            (UBig::from(words >> places), fraction >= tie, fraction.abs_diff(tie).into())
        }
        _ => {
            let ((fraction, whole), tie) = (mantissa.split_bits(places), UBig::ONE << (places - 1));
            (whole, fraction >= tie, (fraction.as_ibig() - tie.as_ibig()).unsigned_abs())
        }
    };
    let margin = ExtendedFloat::of_natural(&from_tie).times(ExtendedFloat::new(1.0, exponent));
    let offset = if rounds_up { margin.scaled_down(0) - 0.5 } else { 0.5 - margin.scaled_down(0) };
    (!from_tie.is_zero()).then(|| Nearest { whole: whole + u8::from(rounds_up), offset, margin })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::float128::Float128;

    /// Three digits of a whole number that is known to within so many units of the last of them.
    fn rounded(value: u8, radius: f64) -> Option<String> {
        let share = radius / 100.0 / f64::from(value);
        let positive = Float128::from_natural(&value.into(), 0);
        let enclosure = Enclosure::of_positive(positive, share * 2_f64.powi(120));
        Rounder::new(3).round(&enclosure).unwrap().map(|digits| digits.to_string())
    }

    #[test]
    fn a_tie_is_nearer_below_a_power_of_ten() {
        assert_eq!([rounded(5, 0.45), rounded(5, 0.5)], [Some("5.00".into()), None]);
        assert_eq!([rounded(1, 0.03), rounded(1, 0.05)], [Some("1.00".into()), None]);
    }
}
