//! How a decimal was written, which tells how it may have been rounded.

use std::sync::LazyLock;

use dashu_int::UBig;
use num_traits::Float;

use crate::number::powers_of_ten::power_of_ten;

/// Every decimal with so few significant digits comes back from a round trip through `f64`.
pub(super) const ALWAYS_A_FLOAT: i32 = f64::DIGITS as i32;

/// The most significant digits that a program needs to print an `f64`.
pub(crate) const FLOAT_DIGITS: i32 = 17;

/// A decimal that is not zero. `0.0250e-3` has 3 significant digits, 4 after its point and 7
/// places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PrintedDecimal {
    pub(crate) float: f64,
    /// Digits from the first that is not zero.
    pub(crate) significant: i32,
    /// A percentage counts as having two more, here and in `places`.
    pub(crate) after_point: i32,
    /// Its last digit is worth 10^−places.
    pub(crate) places: i32,
    /// Whether some `f64` prints so. If none does, the decimal was made exactly.
    pub(crate) is_a_float: bool,
}

/// The most that rounding to so many places changes a number.
#[inline]
pub(crate) fn half_unit(places: i32) -> f64 {
    static COMMON: LazyLock<[f64; 32]> =
        LazyLock::new(|| std::array::from_fn(|places| 0.5 / 10_f64.powi(places as i32)));
    COMMON.get(places as usize).copied().unwrap_or_else(|| 0.5 * 10_f64.powi(-places))
}

/// How far a float may be from the decimal that it prints as, in tenths of a unit in the last
/// place. Rounding gives up to 5, and the shortest form that reads back may be a little further
/// off.
pub(super) const PRINTING_TENTHS: u8 = 6;

/// Whether `float` prints as `digits` / 10^`places`.
pub(super) fn prints_as(float: f64, digits: UBig, places: i32) -> bool {
    let (mantissa, exponent, _) = Float::integer_decode(float);
    let (Ok(shift), Ok(places)) = (usize::try_from(-exponent), usize::try_from(places)) else {
        return false;
    };
    // The float is mantissa / 2^shift. Times 10^places · 2^shift, both numbers are whole, and a
    // unit in the last place is 2^shift.
    let (exact, printed) = (power_of_ten(places) * mantissa, digits << shift);
    let distance = if exact > printed { exact - printed } else { printed - exact };
    distance * 10_u8 <= UBig::from(PRINTING_TENTHS) << shift
}
