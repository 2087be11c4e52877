//! A positive integer with its small primes kept as exponents.
//!
//! Along a chain without cycles, a denominator is a product of row totals. Those of coins, dice and
//! cards are made of small primes, so a common multiple is a maximum of exponents and needs no gcd.

use std::sync::Arc;

use dashu_int::ops::{BitTest, Gcd};
use dashu_int::{IBig, UBig};
use foldhash::HashMap;

use super::convert::{divide_exactly, lcm};
use super::small_primes::{self, Exponents, PRIMES, product, times_powers};

/// The default is 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Denominator {
    exponents: Exponents,
    /// The part with none of those primes, unless that is 1. Many fractions may share it.
    rough: Option<Arc<UBig>>,
}

impl Denominator {
    pub(crate) fn new(mut value: UBig) -> Self {
        assert!(!value.is_zero(), "a denominator is not zero");
        let exponents = small_primes::remove(&mut value, &[u32::MAX; PRIMES.len()]);
        Self { exponents, rough: shared(value) }
    }

    pub(crate) fn rough(&self) -> Option<&Arc<UBig>> {
        self.rough.as_ref()
    }

    pub(crate) fn value(&self) -> UBig {
        self.times_rough(product(&self.exponents))
    }

    fn times_rough(&self, smooth: UBig) -> UBig {
        self.rough.iter().fold(smooth, |value, rough| value * &**rough)
    }

    /// About the length of the value.
    #[inline(always)]
    pub(crate) fn bits(&self) -> usize {
        const SIXTEENTHS: [u32; PRIMES.len()] =
            [16, 25, 37, 45, 55, 59, 65, 68, 72, 78, 79, 83, 86, 87, 89, 92];
        let smooth = (0..PRIMES.len())
            .map(|index| u64::from(self.exponents[index]) * u64::from(SIXTEENTHS[index]));
        (smooth.sum::<u64>() / 16) as usize + self.rough().map_or(0, |rough| rough.bit_len())
    }

    #[inline(always)]
    pub(crate) fn multiply(&mut self, other: &Self) {
        self.exponents.iter_mut().zip(other.exponents).for_each(|(own, other)| *own += other);
        if let Some(other) = &other.rough {
            self.rough =
                self.rough.as_ref().map_or(Some(other.clone()), |own| shared(&**own * &**other));
        }
    }

    /// Becomes the least common multiple with `other`.
    #[inline(always)]
    pub(crate) fn widen(&mut self, other: &Self) {
        self.exponents
            .iter_mut()
            .zip(other.exponents)
            .for_each(|(own, other)| *own = other.max(*own));
        if let Some(other) = other.rough.as_ref().filter(|_| self.rough != other.rough) {
            self.rough =
                self.rough.as_ref().map_or(Some(other.clone()), |own| shared(lcm(own, other)));
        }
    }

    /// The quotient by a `divisor` that divides this.
    pub(crate) fn over(&self, divisor: &Self) -> UBig {
        self.over_times(divisor, UBig::ONE)
    }

    /// That quotient times a `factor`.
    #[inline(always)]
    pub(crate) fn over_times(&self, divisor: &Self, factor: UBig) -> UBig {
        let mut exponents = self.exponents;
        exponents.iter_mut().zip(divisor.exponents).for_each(|(own, other)| *own -= other);
        let smooth = times_powers(factor, &exponents);
        match (&self.rough, &divisor.rough) {
            (Some(own), Some(other)) if own != other => smooth * (&**own / &**other),
            (Some(own), None) => smooth * &**own,
            _ => smooth,
        }
    }

    /// Puts `numerator` over this in lowest terms. Every factor that they share in the rough part
    /// divides `suspects`, which divides the rough part.
    pub(crate) fn cancel(&mut self, numerator: &mut IBig, suspects: Option<&UBig>) {
        if numerator.is_zero() {
            *self = Self::default();
            return;
        }
        let (sign, mut magnitude) = std::mem::take(numerator).into_parts();
        let removed = small_primes::remove(&mut magnitude, &self.exponents);
        self.exponents.iter_mut().zip(removed).for_each(|(own, removed)| *own -= removed);
        if let (Some(rough), Some(suspects)) = (&self.rough, suspects) {
            let common = suspects.gcd(&magnitude);
            if !common.is_one() {
                divide_exactly(&mut magnitude, common.clone());
                self.rough = shared(&**rough / common);
            }
        }
        *numerator = IBig::from_parts(sign, magnitude);
    }
}

fn shared(value: UBig) -> Option<Arc<UBig>> {
    (!value.is_one()).then(|| Arc::new(value))
}

/// Multiplies many denominators out. Those of one answer tend to differ only in their powers of 2.
#[derive(Default)]
pub(crate) struct Powers(HashMap<Exponents, UBig>);

impl Powers {
    pub(crate) fn value(&mut self, denominator: &Denominator) -> UBig {
        let mut odd = denominator.exponents;
        let twos = std::mem::take(&mut odd[0]) as usize;
        if odd.iter().sum::<u32>() < 64 {
            return denominator.value();
        }
        denominator.times_rough(&*self.0.entry(odd).or_insert_with(|| product(&odd)) << twos)
    }
}

/// Multiplies out one long denominator after another, each from the last if they differ by short factors.
#[derive(Debug, Default)]
pub(crate) struct Successive {
    last: Denominator,
    value: UBig,
}

impl Successive {
    /// Up to this length a denominator is multiplied out afresh, and two count as near each other.
    pub(crate) const SHORT_BITS: usize = 256;

    pub(crate) fn value(&mut self, next: &Denominator) -> &UBig {
        let last = std::mem::replace(&mut self.last, next.clone());
        let shorter = last.bits().min(next.bits());
        let is_near = |other: &Denominator| other.bits() <= shorter + Self::SHORT_BITS;
        let mut common = next.clone();
        let may_be_near = shorter > Self::SHORT_BITS && is_near(&last) && is_near(next);
        if may_be_near {
            common.widen(&last);
        }
        if may_be_near && is_near(&common) {
            self.value *= common.over(&last);
            divide_exactly(&mut self.value, common.over(next));
        } else {
            self.value = next.value();
        }
        &self.value
    }
}

#[cfg(test)]
mod tests {
    use dashu_ratio::RBig;
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    fn mostly_smooth() -> impl Strategy<Value = UBig> {
        let exponents = prop::array::uniform16(
            prop_oneof![9 => Just(0_u32), 6 => 0..4_u32, 3 => 0..90_u32, 1 => 0..900_u32],
        );
        (exponents, prop_oneof![Just(1), Just(59 * 61), 1..u128::MAX])
            .prop_map(|(exponents, rest)| product(&exponents) * rest)
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn successive_values_are_the_plain_ones(
            base in mostly_smooth(),
            factors in prop::collection::vec(prop_oneof![(1..u64::MAX).prop_map(UBig::from), mostly_smooth()], 1..5),
        ) {
            let mut successive = Successive::default();
            for value in factors.iter().map(|factor| &base * factor) {
                prop_assert_eq!(successive.value(&Denominator::new(value.clone())), &value);
            }
        }

        #[test]
        fn agrees_with_plain_integers(a in mostly_smooth(), b in mostly_smooth()) {
            let (mut common, mut bottom) = (Denominator::new(a.clone()), Denominator::new(b.clone()));
            common.widen(&bottom);
            prop_assert_eq!((common.value(), common.over(&bottom)), (lcm(&a, &b), lcm(&a, &b) / &b));
            let (mut top, rough) = (-IBig::from(a), bottom.rough().cloned());
            let expected = RBig::from_parts(top.clone(), b).into_parts();
            bottom.cancel(&mut top, rough.as_deref());
            prop_assert_eq!(Powers::default().value(&common), common.value());
            prop_assert_eq!((top, bottom.value()), expected);
        }
    }
}
