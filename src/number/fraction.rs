//! A fraction that is reduced only now and then.
//!
//! A gcd costs far more than a sum. So a fraction is reduced when its denominator has doubled in
//! length since it, or those that it came from, last were. Short values then stay short, and long
//! ones pay for few gcds.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use num_rational::BigRational;

use super::convert::to_bigint;
use super::denominator::{Denominator, Successive};
use super::products::Products;

/// The default is 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fraction {
    pub(crate) numerator: IBig,
    pub(crate) denominator: Denominator,
    /// The length of the denominator when it was last known to be needed.
    needed_bits: usize,
}

impl From<IBig> for Fraction {
    fn from(numerator: IBig) -> Self {
        Self { numerator, ..Self::default() }
    }
}

impl From<RBig> for Fraction {
    fn from(value: RBig) -> Self {
        let (numerator, denominator) = value.into_parts();
        Self::settled(numerator, Denominator::new(denominator))
    }
}

impl Fraction {
    /// A fraction that is not worth reducing yet.
    fn settled(numerator: IBig, denominator: Denominator) -> Self {
        Self { numerator, needed_bits: denominator.bits(), denominator }
    }

    /// Puts off the next reduction until the denominator has doubled again.
    pub(crate) fn settle(&mut self) {
        self.needed_bits = self.denominator.bits();
    }

    /// `numerator / denominator`, worked out from fractions that needed `needed_bits` at most.
    pub(crate) fn derived(numerator: IBig, denominator: Denominator, needed_bits: usize) -> Self {
        let mut fraction = Self { numerator, denominator, needed_bits };
        fraction.reduce_if_due();
        fraction
    }

    pub(crate) fn needed_bits(&self) -> usize {
        self.needed_bits
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    /// Whether the denominator is 1 as it stands.
    #[inline(always)]
    pub(crate) fn is_whole(&self) -> bool {
        self.needed_bits == 0 && self.denominator == Denominator::default()
    }

    /// About the length of both parts together. Counting a numerator's words does not fetch them.
    pub(crate) fn bits(&self) -> usize {
        8 * size_of_val(self.numerator.as_sign_words().1) + self.denominator.bits()
    }

    /// About how many products of words it takes to add a fraction like this one. Denominators
    /// with large primes may need a gcd.
    pub(crate) fn work_to_add(&self) -> usize {
        let rough_words = self.denominator.rough().map_or(0, |rough| rough.bit_len() / 64);
        100 + self.bits() / 32 + rough_words.pow(2)
    }

    #[inline(always)]
    pub(crate) fn times(&self, factor: &IBig) -> Self {
        let numerator =
            if factor.is_one() { self.numerator.clone() } else { &self.numerator * factor };
        Self { numerator, denominator: self.denominator.clone(), ..*self }
    }

    pub(crate) fn scale(&mut self, factor: &IBig) {
        if !factor.is_one() {
            self.numerator *= factor;
        }
    }

    pub(crate) fn product(&self, other: &Self) -> Self {
        let mut product = self.times(&other.numerator);
        product.denominator.multiply(&other.denominator);
        product.needed_bits = self.needed_bits.max(other.needed_bits);
        product
    }

    /// The value as it stands, which may not be in lowest terms.
    pub(crate) fn into_unreduced(self) -> BigRational {
        BigRational::new_raw(to_bigint(self.numerator), to_bigint(self.denominator.value().into()))
    }

    #[inline(always)]
    pub(crate) fn divide(&mut self, divisor: &Denominator) {
        self.denominator.multiply(divisor);
        self.reduce_if_due();
    }

    /// The numerator over a multiple of the denominator.
    pub(crate) fn numerator_over(mut self, common: &Denominator) -> IBig {
        if *common != self.denominator {
            self.scale(&common.over(&self.denominator).into());
        }
        self.numerator
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.needed_bits = self.needed_bits.max(other.needed_bits);
        if self.denominator == other.denominator {
            self.numerator += other.numerator;
            return;
        }
        let mut common = self.denominator.clone();
        common.widen(&other.denominator);
        self.scale(&common.over(&self.denominator).into());
        self.numerator += other.numerator_over(&common);
        self.denominator = common;
    }

    pub(crate) fn reduce(&mut self) {
        let rough = self.denominator.rough().cloned();
        self.denominator.cancel(&mut self.numerator, rough.as_deref());
        self.needed_bits = self.denominator.bits();
    }

    #[inline(always)]
    pub(crate) fn reduce_if_due(&mut self) {
        if self.denominator.bits() > 2 * self.needed_bits + 64 {
            self.reduce();
        }
    }
}

/// Works out one weighted sum of fractions after another.
#[derive(Debug, Default)]
pub(crate) struct Combiner {
    products: Products,
    denominators: Successive,
}

impl Combiner {
    /// Sets `sum`, which is 0, to Σ value·weight for a few terms, with one long product for each.
    #[inline(always)]
    pub(crate) fn combine<'a>(
        &mut self,
        terms: impl ExactSizeIterator<Item = (&'a Fraction, UBig)> + Clone,
        sum: &mut Fraction,
    ) {
        for (value, _) in terms.clone() {
            sum.denominator.widen(&value.denominator);
            sum.needed_bits = sum.needed_bits.max(value.needed_bits);
        }
        let is_alone = terms.len() == 1;
        for (value, weight) in terms {
            if is_alone && weight.is_one() {
                return sum.numerator.clone_from(&value.numerator);
            } else if is_alone {
                self.products.add(&value.numerator, weight.as_ibig());
            } else if value.is_whole() && sum.denominator.bits() > Successive::SHORT_BITS {
                // It takes the whole denominator, which is much like that of the last sum.
                let whole = self.denominators.value(&sum.denominator);
                self.products.add(whole.as_ibig(), &(&value.numerator * weight));
            } else {
                let factor = sum.denominator.over_times(&value.denominator, weight);
                self.products.add(&value.numerator, factor.as_ibig());
            }
        }
        sum.numerator = self.products.take();
    }
}

/// Divides fractions by one positive fraction, whose numerator is split up only once.
pub(crate) struct Divisor {
    numerator: Denominator,
    denominator: Denominator,
}

impl Divisor {
    /// `None` unless the value is positive.
    pub(crate) fn new(value: &Fraction) -> Option<Self> {
        let numerator = UBig::try_from(value.numerator.clone()).ok().filter(|n| !n.is_zero())?;
        Some(Self {
            numerator: Denominator::new(numerator),
            denominator: value.denominator.clone(),
        })
    }

    pub(crate) fn divide(&self, value: Fraction) -> Fraction {
        let mut common = self.denominator.clone();
        common.widen(&value.denominator);
        let mut denominator = Denominator::new(common.over(&self.denominator));
        denominator.multiply(&self.numerator);
        Fraction::settled(value.numerator_over(&common), denominator)
    }
}

/// Adds fractions in a balanced tree, so that many short terms never each meet a long total.
#[derive(Debug, Default)]
pub(crate) struct Sum {
    /// One subtotal for each set bit of `count`, the largest first.
    subtotals: Vec<Fraction>,
    count: usize,
}

impl Sum {
    pub(crate) fn add(&mut self, term: Fraction) {
        // Most sums have one term, and there may be a million of them.
        self.subtotals.reserve_exact(1);
        self.subtotals.push(term);
        self.count += 1;
        (0..self.count.trailing_zeros()).for_each(|_| self.merge_last());
    }

    pub(crate) fn bits(&self) -> usize {
        self.subtotals.iter().map(Fraction::bits).sum()
    }

    fn merge_last(&mut self) {
        if let (Some(last), Some(before)) = (self.subtotals.pop(), self.subtotals.last_mut()) {
            before.add(last);
            before.reduce_if_due();
        }
    }

    /// The total. The sum is then empty again.
    pub(crate) fn take(&mut self) -> Fraction {
        (1..self.subtotals.len()).for_each(|_| self.merge_last());
        self.count = 0;
        self.subtotals.pop().unwrap_or_default()
    }
}
