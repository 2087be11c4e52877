//! The root of a variance, to proved digits.

use dashu_int::ops::SquareRootRem;
use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_ratio::RBig;

use super::calculation::{STANDARD_ERROR, VARIANCE};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::precision::{Evaluated, Precision};
use crate::number::convert::from_rational;
use crate::number::decimal::Decimal;
use crate::number::powers_of_ten::power_of_ten;
use crate::{Number, Result};

/// Adds each subject's standard error. `again` works the variances out to another precision.
pub(super) fn add_standard_errors(
    evaluated: &mut Evaluated,
    again: impl Fn(Precision) -> Result<Evaluated>,
) -> Result<()> {
    let digits = evaluated.digits.unwrap_or(Precision::USUAL_DIGITS);
    let roots = |from: &Evaluated| {
        let variances = from.figures.iter().filter(|(_, place, _)| VARIANCE.holds(*place));
        variances
            .map(|(subject, _, variance)| {
                Some((subject, STANDARD_ERROR.at([]), root_of(variance, digits)?))
            })
            .collect::<Option<Figures<_, _>>>()
    };
    let mut found = roots(evaluated);
    for precision in [Precision::Digits(digits + 8), Precision::Exact] {
        if found.is_none() {
            found = roots(&again(precision)?);
        }
    }
    evaluated.figures.extend(found.unwrap_or_default());
    Ok(())
}

/// `None` if the variance is a decimal that does not settle it.
fn root_of(variance: &Number, digits: usize) -> Option<Number> {
    let [low, high] = match variance {
        Number::Fraction(exact) => {
            return Some(Number::Decimal(root(&from_rational(exact), digits)));
        }
        Number::Float(float) => return Some(Number::Float(float.sqrt())),
        Number::Decimal(rounded) if *rounded == Decimal::ZERO => return Some(variance.clone()),
        Number::Decimal(rounded) => rounded.ends()?.map(|end| root(&end, digits)),
        Number::Formula(_) => return None,
    };
    (low == high).then_some(Number::Decimal(low))
}

/// The root is cut off far past its digits, and a half there stands for any rest. So it is a tie only if the root is.
fn root(square: &RBig, digits: usize) -> Decimal {
    let (top, bottom) = (square.numerator().unsigned_abs(), square.denominator());
    let scale = power_of_ten(digits + 2 + bottom.bit_len().saturating_sub(top.bit_len()) / 6);
    let (scaled, rest) = (top * scale.sqr()).div_rem(bottom);
    let (whole, further) = scaled.sqrt_rem();
    Decimal::rounded(
        false,
        &(whole * 2_u8 + u8::from(!rest.is_zero() || !further.is_zero())),
        &(scale * 2_u8),
        digits,
    )
}
