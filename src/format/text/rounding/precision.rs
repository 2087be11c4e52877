//! What a file's decimals say of the program that printed them, and so of each one's error.

use crate::notation::printed::{FLOAT_DIGITS, PrintedDecimal, half_unit};

/// With fewer digits after the point than this in every weight, a file was typed, not printed. It
/// is the default of C's `%f` and of pandas' display.
pub(super) const PRINTED_DIGITS: i32 = 6;

/// A table for people to read has at least so many places, or significant digits, if it is rounded.
/// With fewer, a row that misses its sum is likelier to have a typo.
const PUBLISHED_DIGITS: i32 = 3;

/// The most significant digits that a program needs to print an `f32`.
const F32_DIGITS: i32 = 9;

/// As much of a [`PrintedDecimal`] as its error depends on. A large file has one for each move.
#[derive(Clone, Copy, Debug)]
pub(super) struct PrintedFloat {
    pub(super) value: f64,
    /// The zeros between the point and the first significant digit, were it written without an
    /// exponent: 2 for 0.005, and −1 for 5.0. A float has no more than 324.
    leading_zeros: i16,
    /// No more than [`FLOAT_DIGITS`].
    significant: u8,
    has_exponent: bool,
}

impl PrintedFloat {
    /// A weight written `1`, which may be 0.9999996 rounded.
    pub(super) const BARE_ONE: Self =
        Self { value: 1.0, leading_zeros: 0, significant: 1, has_exponent: false };

    #[inline]
    pub(super) fn new(decimal: &PrintedDecimal) -> Self {
        Self {
            value: decimal.float,
            leading_zeros: (decimal.places - decimal.significant) as i16,
            significant: decimal.significant.min(FLOAT_DIGITS) as u8,
            has_exponent: has_exponent(decimal),
        }
    }

    pub(super) fn divide_by_hundred(&mut self) {
        self.value /= 100.0;
        self.leading_zeros += 2;
    }

    /// Half a unit in its last digit.
    pub(super) fn printing_error(self) -> f64 {
        half_unit(i32::from(self.leading_zeros) + i32::from(self.significant))
    }

    pub(super) fn is_like_thousands(self) -> bool {
        let places = self.leading_zeros + i16::from(self.significant);
        places == 3 && !self.has_exponent && (1.0..1000.0).contains(&self.value)
    }

    /// The value for a note, without the noise of dividing a percentage by 100.
    pub(super) fn shown(self) -> f64 {
        format!("{:.*e}", usize::from(self.significant) - 1, self.value)
            .parse()
            .unwrap_or(self.value)
    }
}

/// The most digits of each kind that any float in a file has. The program kept at least so many.
#[derive(Clone, Copy, Debug)]
pub(super) struct Precision {
    after_point: i32,
    significant: i32,
    places: i32,
    /// Among the floats with no exponent, to which pandas gives fewer places.
    plain_places: i32,
    /// Whether some float is too precise to have been an `f32`.
    needs_f64: bool,
}

impl Default for Precision {
    fn default() -> Self {
        Self { after_point: 0, significant: 0, places: i32::MIN, plain_places: 0, needs_f64: false }
    }
}

impl Precision {
    #[inline(always)]
    pub(super) fn observe(&mut self, decimal: &PrintedDecimal) {
        self.merge(Self {
            after_point: decimal.after_point,
            significant: decimal.significant,
            places: decimal.places,
            plain_places: if has_exponent(decimal) { 0 } else { decimal.places },
            needs_f64: self.needs_f64 || !is_an_f32(decimal),
        });
    }

    #[inline]
    pub(super) fn merge(&mut self, other: Self) {
        self.after_point = self.after_point.max(other.after_point);
        self.significant = self.significant.max(other.significant);
        self.places = self.places.max(other.places);
        self.plain_places = self.plain_places.max(other.plain_places);
        self.needs_f64 |= other.needs_f64;
    }

    pub(super) fn looks_printed(&self) -> bool {
        self.after_point >= PRINTED_DIGITS
    }

    /// Whether the program printed all the digits that an `f64` is sure to hold.
    pub(super) fn is_full_length(&self) -> bool {
        self.significant >= f64::DIGITS as i32
    }

    pub(super) fn divide_by_hundred(&mut self) {
        self.after_point += 2;
        self.places += 2;
        self.plain_places += 2;
    }

    /// The file's last place, if it has enough of them for a published table.
    pub(super) fn published_places(&self) -> Option<usize> {
        (self.plain_places >= PUBLISHED_DIGITS).then_some(self.places as usize)
    }

    /// Whether some float has digits that are lost when it is added to 1.
    pub(super) fn reaches_below_epsilon(&self) -> bool {
        self.places > f64::DIGITS as i32
    }

    /// The relative error of one operation in the program's floats.
    pub(super) fn epsilon(&self) -> f64 {
        if self.needs_f64 { f64::EPSILON } else { f32::EPSILON.into() }
    }

    /// How far a float may be from the probability that it stands for.
    #[inline]
    pub(super) fn error(&self, float: PrintedFloat) -> f64 {
        let mut places = self.places_kept(float, PRINTED_DIGITS);
        if !float.has_exponent && self.plain_places >= PRINTED_DIGITS {
            places = places.min(self.plain_places);
        }
        let from_arithmetic = float.value * self.epsilon();
        // A small weight that was worked out as 1 − p has the error of p, which is near 1.
        let from_subtraction = f64::EPSILON / 2.0;
        half_unit(places).max(from_arithmetic).max(from_subtraction)
    }

    /// How far a float may be from the rate that it stands for. A file with one place is exact.
    pub(super) fn error_of_rate(&self, float: PrintedFloat) -> f64 {
        if self.places < 2 {
            return 0.0;
        }
        half_unit(self.places_kept(float, PUBLISHED_DIGITS)) + 2.0 * float.value * self.epsilon()
    }

    /// The program kept so many places or so many significant digits, so the coarser applies.
    #[inline]
    fn places_kept(&self, float: PrintedFloat, least_significant: i32) -> i32 {
        self.places.min(i32::from(float.leading_zeros) + self.significant.max(least_significant))
    }
}

fn has_exponent(decimal: &PrintedDecimal) -> bool {
    decimal.places != decimal.after_point
}

/// Whether an `f32` prints as this decimal, when rounded to its places or in its shortest form.
fn is_an_f32(decimal: &PrintedDecimal) -> bool {
    let (wide, narrow) = (decimal.float, decimal.float as f32);
    (f64::from(narrow) - wide).abs() <= half_unit(decimal.places).max(wide * f64::EPSILON)
        || (decimal.significant <= F32_DIGITS && narrow.to_string().parse() == Ok(wide))
}
