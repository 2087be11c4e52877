//! The bridge between the public numbers (num) and the internal ones (dashu).
//!
//! dashu keeps numbers under 2¹²⁸ off the heap and has Lehmer's gcd, where num's is quadratic
//! bit by bit. So fractions are reduced here and handed over with `new_raw`.

use dashu_int::ops::{BitTest, Gcd};
use dashu_int::{IBig, Sign, UBig, Word};
use dashu_ratio::RBig;
use num_bigint::{BigInt, BigUint};
use num_modular::DivExact;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

pub(crate) fn to_ubig(value: &BigUint) -> UBig {
    match value.to_u128() {
        Some(small) => small.into(),
        None => UBig::from_le_bytes(&value.to_bytes_le()),
    }
}

pub(crate) fn to_ibig(value: &BigInt) -> IBig {
    IBig::from_parts(Sign::from(value.is_negative()), to_ubig(value.magnitude()))
}

pub(crate) fn to_biguint(value: &UBig) -> BigUint {
    match u128::try_from(value) {
        Ok(small) => small.into(),
        Err(_) if cfg!(target_endian = "little") => {
            BigUint::from_slice(bytemuck::cast_slice(value.as_words()))
        }
        Err(_) => BigUint::from_bytes_le(&value.to_le_bytes()),
    }
}

/// A number's 64-bit words, least significant first, whatever the size of the machine's.
pub(crate) fn words(value: &UBig) -> impl ExactSizeIterator<Item = u64> {
    #[allow(clippy::useless_conversion)]
    let join = |parts: &[Word]| {
        parts.iter().rfold(0_u64, |word, &part| word.unbounded_shl(Word::BITS) | u64::from(part))
    };
    value.as_words().chunks(64 / Word::BITS as usize).map(join)
}

pub(crate) fn to_bigint(value: IBig) -> BigInt {
    let (sign, magnitude) = value.into_parts();
    let magnitude = BigInt::from(to_biguint(&magnitude));
    if sign == Sign::Negative { -magnitude } else { magnitude }
}

pub(crate) fn from_rational(value: &BigRational) -> RBig {
    RBig::from_parts_signed(to_ibig(value.numer()), to_ibig(value.denom()))
}

pub(crate) fn to_rational(value: RBig) -> BigRational {
    let (numerator, denominator) = value.into_parts();
    BigRational::new_raw(to_bigint(numerator), to_biguint(&denominator).into())
}

/// `numerator / denominator` in lowest terms. The denominator is not zero.
pub(crate) fn ratio(numerator: impl Into<IBig>, denominator: UBig) -> BigRational {
    to_rational(RBig::from_parts(numerator.into(), denominator))
}

/// The least common multiple of two positive numbers.
pub(crate) fn lcm(a: &UBig, b: &UBig) -> UBig {
    if a == b || b.bit_len() == 1 {
        return a.clone();
    }
    a * (b / a.gcd(b))
}

/// The quotient by a `divisor` that divides the value. That is twice as fast as a general one.
pub(crate) fn divide_exactly(value: &mut UBig, divisor: UBig) {
    *value = std::mem::take(value).div_exact(divisor, &()).expect("the divisor is a factor");
}

/// The inverse of an odd number modulo 2⁶⁴, by Newton's iteration from 3 correct bits.
pub(crate) const fn wrapping_inverse(odd: u64) -> u64 {
    let mut inverse = odd;
    while odd.wrapping_mul(inverse) != 1 {
        inverse = inverse.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(inverse)));
    }
    inverse
}
