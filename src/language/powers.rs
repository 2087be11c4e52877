//! Powers and logarithms: exact if they are fractions, and otherwise rounded to 17 digits.

use dashu_int::ops::{BitTest, NthRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::failure::{Computed, Failure, MAX_WORDS, number};
use crate::number::decimal::Decimal;
use crate::number::formula::Formula;

pub(super) const ROUNDED_DIGITS: usize = 17;

/// The bits after the point, beyond those that the arguments take. A series loses about 10 of them.
const SPARE_BITS: usize = 200;

/// The most bits in the arguments of a series.
const MAX_BITS: usize = 4096;

fn bits(number: &RBig) -> usize {
    number.numerator().unsigned_abs().bit_len() + number.denominator().bit_len()
}

fn rounded(is_negative: bool, top: &UBig, bottom: &UBig) -> Computed {
    Computed {
        value: Decimal::rounded(is_negative, top, bottom, ROUNDED_DIGITS).value().into(),
        is_rounded: true,
    }
}

pub(super) fn power(base: &Formula, exponent: &RBig) -> Result<Computed, Failure> {
    if exponent.is_int() {
        let size = base.constant().map_or(64 * base.words(), |own| bits(own).saturating_sub(2));
        let is_short =
            |count: &i32| size.saturating_mul(count.unsigned_abs() as usize) <= 64 * MAX_WORDS;
        let value = base
            .pow(exponent.numerator().try_into().ok().filter(is_short).ok_or(Failure::TooLong)?);
        let failure = if base.constant().is_some() { Failure::OverZero } else { Failure::TooLong };
        return value.flaw().map_or(Ok(Computed { value, is_rounded: false }), |_| Err(failure));
    }
    let base = Some(number(base)?).filter(|own| **own >= RBig::ZERO).ok_or(Failure::NotReal)?;
    if let Some(root) = exact_root(base, exponent.denominator()) {
        return power(&root.into(), &exponent.numerator().clone().into());
    }
    let point = Point::after(base, exponent)?;
    let (logarithm, of_two) = (
        point.logarithm(base) * exponent.numerator() / exponent.denominator(),
        point.logarithm(&2.into()),
    );
    let doublings = i16::try_from(&logarithm / &of_two).map_err(|_| Failure::TooLong)?;
    let scaled = point.exponential(&(logarithm - of_two * doublings)).unsigned_abs();
    let [up, down] =
        [doublings.max(0), doublings.min(0)].map(|count| usize::from(count.unsigned_abs()));
    Ok(rounded(false, &(scaled << up), &(UBig::ONE << (point.0 + down))))
}

fn exact_root(number: &RBig, degree: &UBig) -> Option<RBig> {
    if number.is_zero() || number.is_one() {
        return Some(number.clone());
    }
    let degree = usize::try_from(degree).ok().filter(|&degree| degree < bits(number))?;
    let root = |part: &UBig| {
        Some(NthRoot::nth_root(part, degree)).filter(|root| root.pow(degree) == *part)
    };
    Some(RBig::from_parts(
        root(&number.numerator().unsigned_abs())?.into(),
        root(number.denominator())?,
    ))
}

pub(super) fn logarithm(number: &RBig, base: &RBig) -> Result<Computed, Failure> {
    if *number <= RBig::ZERO || *base <= RBig::ZERO || base.is_one() {
        return Err(Failure::NotReal);
    }
    let point = Point::after(number, base)?;
    let about = RBig::from(point.logarithm(number)) / point.logarithm(base);
    // If it is p/q, then the base has a q-th root, so q is less than its bits.
    let near = RBig::from_parts(IBig::ONE, UBig::ONE << 64);
    let simplest = RBig::simplest_in(&about - &near, &about + &near);
    let whole_power = exact_root(base, simplest.denominator())
        .map(|root| power(&root.into(), &simplest.numerator().clone().into()));
    if matches!(whole_power, Some(Ok(Computed { value, .. })) if value.constant() == Some(number)) {
        return Ok(Computed { value: simplest.into(), is_rounded: false });
    }
    Ok(rounded(about < RBig::ZERO, &about.numerator().unsigned_abs(), about.denominator()))
}

/// Numbers with so many bits after the point.
struct Point(usize);

impl Point {
    fn after(a: &RBig, b: &RBig) -> Result<Self, Failure> {
        Some(bits(a) + bits(b))
            .filter(|&own| own <= MAX_BITS)
            .map(|own| Self(own + SPARE_BITS))
            .ok_or(Failure::TooLong)
    }

    /// Of a positive number.
    fn logarithm(&self, number: &RBig) -> IBig {
        self.of_natural(&number.numerator().unsigned_abs()) - self.of_natural(number.denominator())
    }

    /// With n = 2ᵏ·m and m from 1 to 2, this is k·ln 2 + ln m.
    fn of_natural(&self, natural: &UBig) -> IBig {
        let doublings = natural.bit_len() - 1;
        let unit = UBig::ONE << doublings;
        (self.series(UBig::ONE, 3_u8.into()) * doublings
            + self.series(natural - &unit, natural + &unit))
        .into()
    }

    /// ln((1 + z)/(1 − z)) = 2·(z + z³/3 + …), where z is at most a third.
    fn series(&self, top: UBig, bottom: UBig) -> UBig {
        let (mut power, mut sum, mut divisor) = ((top << self.0) / bottom, UBig::ZERO, 1_u32);
        let square = power.sqr() >> self.0;
        while !power.is_zero() {
            sum += &power / divisor;
            (power, divisor) = ((power * &square) >> self.0, divisor + 2);
        }
        sum << 1
    }

    /// Of a number that is less than 1 in size.
    fn exponential(&self, number: &IBig) -> IBig {
        let (mut term, mut sum, mut count) = (IBig::ONE << self.0, IBig::ZERO, 0_u32);
        while !term.is_zero() {
            (sum, count) = (sum + &term, count + 1);
            term = term * number / (IBig::from(count) << self.0);
        }
        sum
    }
}
