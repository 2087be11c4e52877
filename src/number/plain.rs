//! The processor's own floats, singly or in pairs, for sums and products of numbers that are not
//! negative. Vector instructions make them fast, but their users must keep them from underflow.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::extended::ExtendedFloat;

/// A ratio is at least 2 to the minus this. The product of two such still has all its precision.
pub(crate) const RANGE_BITS: i32 = 450;

/// With u = 2⁻⁵³, a loose sum's low part gains up to u of the sum for each term, and 3u in all from the
/// products. So each of this many terms is off by under 45u², which is within [`Pair::ROUNDING`].
pub(crate) const LOOSE_TERMS: usize = 32;

pub(crate) trait PlainFloat: Copy + Default + Send + Sync + 'static {
    /// A bound on the relative error of one operation, with room for the products of errors.
    const ROUNDING: f64;

    /// The work of an operation, as a multiple of that on one float.
    const WORK: f64;

    /// A ratio of at most 1, and how many roundings it took. `None` if it is out of range.
    fn of_ratio(top: &UBig, bottom: &UBig) -> Option<(Self, usize)>;

    fn plus(self, other: Self) -> Self;

    /// It adds a rounding to the product, and one to the sum.
    fn plus_product(self, a: Self, b: Self) -> Self;

    /// The nearest float, and what that lacks.
    fn parts(self) -> [f64; 2];
}

/// The sum of two `parts`, times 2^`exponent`. It is off by at most a `share` of itself, and by a
/// `shortfall` besides.
#[derive(Clone, Copy)]
pub(crate) struct Approximation {
    pub(crate) parts: [f64; 2],
    pub(crate) exponent: i64,
    pub(crate) share: f64,
    pub(crate) shortfall: f64,
}

impl Approximation {
    /// Whether the true value can be over a bound that is not negative.
    pub(crate) fn may_exceed(self, bound: f64) -> bool {
        let size = match self.exponent {
            0 => self.parts[0],
            exponent => {
                ExtendedFloat::new(self.parts[0], exponent).scaled_down(0).max(f64::MIN_POSITIVE)
            }
        };
        (size + self.shortfall) * (1.0 + 2.0 * self.share + 8.0 * f64::EPSILON) > bound
    }
}

/// Two integers as floats, if they are that short.
fn short(top: &UBig, bottom: &UBig) -> Option<(f64, f64)> {
    let bottom = u64::try_from(bottom).ok().filter(|&bottom| bottom < 1 << 53)?;
    Some((u64::try_from(top).ok()? as f64, bottom as f64))
}

impl PlainFloat for f64 {
    const ROUNDING: f64 = 1.01 * f64::EPSILON / 2.0;
    const WORK: f64 = 1.0;

    fn of_ratio(top: &UBig, bottom: &UBig) -> Option<(Self, usize)> {
        if let Some((top, bottom)) = short(top, bottom) {
            return Some((top / bottom, 1));
        }
        let share = ExtendedFloat::ratio(top, bottom);
        (share.exponent() > -i64::from(RANGE_BITS)).then(|| (share.scaled_down(0), 4))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn plus_product(self, a: Self, b: Self) -> Self {
        self + a * b
    }

    #[inline(always)]
    fn parts(self) -> [f64; 2] {
        [self, 0.0]
    }
}

/// Dekker's *double-double*: `high + low`, where `high` is the float that is nearest to that.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pair {
    pub(crate) high: f64,
    pub(crate) low: f64,
}

impl Pair {
    pub(crate) const ONE: Self = Self { high: 1.0, low: 0.0 };

    /// The exact sum of a float and a smaller one.
    #[inline(always)]
    fn normalized(large: f64, small: f64) -> Self {
        let high = large + small;
        Self { high, low: small - (high - large) }
    }

    /// [`PlainFloat::plus_product`], but the low part is left to grow, so that the next term need not wait
    /// for it. After [`LOOSE_TERMS`] of these the sum must be [tightened](Self::tightened).
    #[inline(always)]
    pub(crate) fn loosely_plus_product(self, a: Self, b: Self) -> Self {
        self.loosely_plus(Self::loose_product(a, b))
    }

    #[inline(always)]
    pub(crate) fn tightened(self) -> Self {
        Self::normalized(self.high, self.low)
    }

    /// Knuth's sum of the high parts is exact, and with equal signs nothing cancels.
    #[inline(always)]
    fn loosely_plus(self, other: Self) -> Self {
        let high = self.high + other.high;
        let others_part = high - self.high;
        let lost = (self.high - (high - others_part)) + (other.high - others_part);
        Self { high, low: self.low + (lost + other.low) }
    }

    #[inline(always)]
    fn loose_product(a: Self, b: Self) -> Self {
        let high = a.high * b.high;
        let lost = a.high.mul_add(b.high, -high);
        Self { high, low: a.low.mul_add(b.high, a.high.mul_add(b.low, lost)) }
    }

    /// One step of Newton's method from the float's own reciprocal. It takes one rounding.
    pub(crate) fn reciprocal(self) -> Self {
        let guess = 1.0 / self.high;
        Self::normalized(guess, guess * ((-guess).mul_add(self.high, 1.0) - guess * self.low))
    }
}

impl PlainFloat for Pair {
    /// With u = 2⁻⁵³, each operation here is off by under 20u², and this is 64u².
    const ROUNDING: f64 = 16.0 * f64::EPSILON * f64::EPSILON;
    const WORK: f64 = 4.0;

    fn of_ratio(top: &UBig, bottom: &UBig) -> Option<(Self, usize)> {
        if let Some((top, bottom)) = short(top, bottom) {
            let high = top / bottom;
            return Some((Self { high, low: (-high).mul_add(bottom, top) / bottom }, 1));
        }
        let smallness = i32::try_from(bottom.bit_len() - top.bit_len())
            .ok()
            .filter(|&bits| bits < RANGE_BITS - 1)?;
        let digits = i128::try_from((top << (120 + smallness) as usize) / bottom).ok()?;
        let (high, unit) =
            (digits as f64, ExtendedFloat::new(1.0, (-120 - smallness).into()).scaled_down(0));
        Some((Self::normalized(high * unit, (digits - high as i128) as f64 * unit), 1))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.loosely_plus(other).tightened()
    }

    #[inline(always)]
    fn plus_product(self, a: Self, b: Self) -> Self {
        self.loosely_plus_product(a, b).tightened()
    }

    #[inline(always)]
    fn parts(self) -> [f64; 2] {
        [self.high, self.low]
    }
}

#[cfg(test)]
mod tests {
    use dashu_int::ops::Abs;
    use dashu_ratio::RBig;
    use proptest::prelude::*;

    use super::*;

    fn exact(value: impl PlainFloat) -> RBig {
        value.parts().into_iter().fold(RBig::ZERO, |sum, part| sum + RBig::try_from(part).unwrap())
    }

    fn assert_within<T: PlainFloat>(found: T, value: RBig, roundings: usize) {
        let share = RBig::try_from(roundings as f64 * T::ROUNDING).unwrap();
        assert!((exact(found) - &value).abs() <= value * share);
    }

    /// With the exact ratio, and the roundings that it took.
    fn float_of<T: PlainFloat>((top, more, shift): (u128, u128, usize)) -> (T, RBig, usize) {
        let (top, bottom) = (UBig::from(top), (UBig::from(top) + more) << shift);
        let (float, roundings) = T::of_ratio(&top, &bottom).unwrap();
        (float, RBig::from_parts(top.into(), bottom), roundings)
    }

    fn assert_laws<T: PlainFloat>(ratios: &[(u128, u128, usize); 3]) -> [T; 3] {
        let [a, b, c] = ratios.map(|ratio| {
            let (float, value, roundings) = float_of::<T>(ratio);
            assert_within(float, value, roundings);
            float
        });
        assert_within(a.plus(b), exact(a) + exact(b), 1);
        assert_within(a.plus_product(b, c), exact(a) + exact(b) * exact(c), 2);
        [a, b, c]
    }

    fn ratio() -> impl Strategy<Value = (u128, u128, usize)> {
        prop_oneof![
            (1..99_u128, 0..99_u128, 0..3_usize),
            (1..u128::MAX, any::<u128>(), 0..60_usize)
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn each_operation_keeps_within_its_roundings(ratios in [ratio(), ratio(), ratio()]) {
            assert_laws::<f64>(&ratios);
            let [pair, ..] = assert_laws::<Pair>(&ratios);
            assert_within(pair.reciprocal(), RBig::ONE / exact(pair), 1);
        }

        #[test]
        fn a_loose_sum_takes_one_rounding_for_each_term(
            ratios in prop::collection::vec([ratio(), ratio()], LOOSE_TERMS),
        ) {
            let (mut sum, mut value) = (Pair::default(), RBig::ZERO);
            for ratios in ratios {
                let [a, b] = ratios.map(|ratio| float_of::<Pair>(ratio).0);
                sum = sum.loosely_plus_product(a, b);
                value += exact(a) * exact(b);
            }
            assert_within(sum.tightened(), value, LOOSE_TERMS);
        }
    }
}
