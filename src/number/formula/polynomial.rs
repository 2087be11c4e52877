//! Sparse polynomials with whole coefficients, in any number of variables.
//!
//! An operation gives `None` if its result, or its work, would pass a limit.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};
use dashu_ratio::RBig;

use super::monomial::Monomial;
use crate::number::sums::add_up;

/// The most terms in one polynomial. So many take some tens of megabytes to print.
pub(crate) const MAX_TERMS: usize = 500_000;

/// The most work in one product, which is about ten seconds.
const MAX_PRODUCT_WORK: usize = 20_000_000_000;

/// What a product of two terms takes besides their digits, in products of words.
const WORK_OF_A_TERM: usize = 60;

/// Terms by ascending monomial, none of them zero. The default is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Polynomial(pub(super) Vec<(Monomial, IBig)>);

/// One term times a polynomial, as far as it has not been added to a sum yet.
struct Cursor<'a> {
    /// Of the next product.
    monomial: Monomial,
    factor: &'a (Monomial, IBig),
    terms: &'a [(Monomial, IBig)],
}

impl Ord for Cursor<'_> {
    /// A heap gives its greatest first, and the least monomial is wanted.
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        other.monomial.cmp(&self.monomial)
    }
}

impl PartialOrd for Cursor<'_> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.monomial == other.monomial
    }
}

impl Eq for Cursor<'_> {}

impl Polynomial {
    pub(crate) fn one() -> Self {
        Self::constant(IBig::ONE)
    }

    pub(crate) fn constant(value: impl Into<IBig>) -> Self {
        Self::term(Monomial::default(), value.into())
    }

    pub(crate) fn term(monomial: Monomial, coefficient: IBig) -> Self {
        Self(if coefficient.is_zero() { Vec::new() } else { vec![(monomial, coefficient)] })
    }

    /// The sum of some terms, in any order.
    pub(crate) fn of_terms(terms: impl IntoIterator<Item = (Monomial, IBig)>) -> Self {
        Self(add_up(terms.into_iter()))
    }

    pub(crate) fn terms(&self) -> &[(Monomial, IBig)] {
        &self.0
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn is_one(&self) -> bool {
        self.as_constant().is_some_and(IBig::is_one)
    }

    pub(crate) fn as_constant(&self) -> Option<&IBig> {
        static ZERO: IBig = IBig::ZERO;
        match &self.0[..] {
            [] => Some(&ZERO),
            [(monomial, coefficient)] if monomial.is_one() => Some(coefficient),
            _ => None,
        }
    }

    /// The highest power of each variable, as far as the last one that occurs.
    pub(crate) fn degrees(&self) -> Vec<usize> {
        let mut degrees = Vec::new();
        for (variable, exponent) in self.0.iter().flat_map(|(monomial, _)| monomial.powers()) {
            degrees.resize(degrees.len().max(variable + 1), 0);
            degrees[variable] = exponent.max(degrees[variable]);
        }
        degrees
    }

    /// The sum of the coefficients' sizes.
    pub(crate) fn norm(&self) -> UBig {
        self.0.iter().map(|(_, coefficient)| coefficient.unsigned_abs()).sum()
    }

    /// The words in the middle coefficient, which is about the longest.
    pub(crate) fn typical_words(&self) -> usize {
        self.0.get(self.0.len() / 2).map_or(0, |(_, middle)| middle.bit_len() / 64 + 1)
    }

    /// About how many products of words [`Self::times`] takes.
    pub(crate) fn product_work(&self, other: &Self) -> usize {
        let each = WORK_OF_A_TERM + 2 * self.typical_words() * other.typical_words();
        (self.0.len() * other.0.len()).saturating_mul(each)
    }

    /// The gcd of the coefficients, with the sign of the first. It is 0 for 0.
    pub(crate) fn content(&self) -> IBig {
        let Some((_, first)) = self.0.first() else { return IBig::ZERO };
        IBig::from_parts(first.sign(), self.common_factor(first.unsigned_abs()))
    }

    /// The gcd of the coefficients and a positive number.
    pub(crate) fn common_factor(&self, mut common: UBig) -> UBig {
        for (_, coefficient) in &self.0 {
            if common.is_one() {
                break;
            }
            common = common.gcd(coefficient);
        }
        common
    }

    /// The gcd of the monomials.
    pub(crate) fn common_monomial(&self) -> Monomial {
        let mut common = self.0.first().map(|(first, _)| first.clone()).unwrap_or_default();
        for (monomial, _) in &self.0 {
            if common.is_one() {
                break;
            }
            common = common.gcd(monomial);
        }
        common
    }

    /// Divides by a term that divides every term.
    pub(crate) fn divide_by_term(&mut self, monomial: &Monomial, coefficient: &IBig) {
        if !monomial.is_one() {
            self.0.iter_mut().for_each(|(own, _)| *own = own.over(monomial).unwrap_or_default());
        }
        if !coefficient.is_one() {
            self.0.iter_mut().for_each(|(_, own)| *own /= coefficient);
        }
    }

    pub(crate) fn scale(&mut self, factor: &IBig) {
        if factor.is_zero() {
            self.0.clear();
        } else if !factor.is_one() {
            self.0.iter_mut().for_each(|(_, coefficient)| *coefficient *= factor);
        }
    }

    pub(crate) fn negated(mut self) -> Self {
        self.0.iter_mut().for_each(|(_, coefficient)| *coefficient *= Sign::Negative);
        self
    }

    pub(crate) fn times(&self, other: &Self) -> Option<Self> {
        Self::sum_of_products([(self, other)])
    }

    pub(crate) fn power(&self, exponent: usize) -> Option<Self> {
        let mut power = Self::one();
        for bit in (0..exponent.bit_len()).rev() {
            power = power.times(&power)?;
            if exponent.bit(bit) {
                power = power.times(self)?;
            }
        }
        Some(power)
    }

    /// Σ a·b, by Johnson's method: a heap merges the products of each term of the shorter factor, so
    /// the terms come out in order and nothing longer than the result is stored.
    pub(crate) fn sum_of_products<'a>(
        pairs: impl IntoIterator<Item = (&'a Self, &'a Self)>,
    ) -> Option<Self> {
        let (mut cursors, mut longest) = (Vec::new(), 0);
        for (a, b) in pairs {
            if a.product_work(b) > MAX_PRODUCT_WORK {
                return None;
            }
            let (short, long) = if a.0.len() <= b.0.len() { (a, b) } else { (b, a) };
            longest = longest.max(long.0.len());
            cursors.extend(short.0.iter().map(|factor| Cursor {
                monomial: factor.0.times(&long.0[0].0),
                factor,
                terms: &long.0,
            }));
        }
        let mut heap = BinaryHeap::from(cursors);
        let mut sum = Vec::<(Monomial, IBig)>::with_capacity(longest + longest / 8 + 1);
        while let Some(mut least) = heap.peek_mut() {
            let Cursor { factor, terms, .. } = *least;
            let next = terms.get(1).map(|(monomial, _)| factor.0.times(monomial));
            let monomial = match next {
                Some(next) => {
                    least.terms = &terms[1..];
                    std::mem::replace(&mut least.monomial, next)
                }
                None => PeekMut::pop(least).monomial,
            };
            match sum.last_mut() {
                Some((last, total)) if *last == monomial => {
                    add_product(total, &terms[0].1, &factor.1)
                }
                _ => {
                    sum.pop_if(|(_, total)| total.is_zero());
                    if monomial.is_too_high() || sum.len() >= MAX_TERMS {
                        return None;
                    }
                    sum.push((monomial, product(&terms[0].1, &factor.1)));
                }
            }
        }
        sum.pop_if(|(_, total)| total.is_zero());
        Some(Self(sum))
    }

    pub(super) fn derivative(&self, variable: usize) -> Self {
        let single = Monomial::of([(variable, 1)]);
        let lowered = |(monomial, coefficient): &(Monomial, IBig)| {
            Some((monomial.over(&single)?, coefficient * monomial.exponent(variable)))
        };
        Self(self.0.iter().filter_map(lowered).collect())
    }

    /// With each variable `v` made the variable `numbers[v]`. The numbers of those that occur ascend.
    pub(super) fn renumbered(&self, numbers: &[usize]) -> Self {
        let renumber = |(monomial, coefficient): &(Monomial, IBig)| {
            let powers =
                monomial.powers().map(|(variable, exponent)| (numbers[variable], exponent));
            (Monomial::of(powers), coefficient.clone())
        };
        Self(self.0.iter().map(renumber).collect())
    }

    /// With values for some variables, as a polynomial over a denominator.
    pub(super) fn at(&self, values: &[Option<&RBig>]) -> (Self, UBig) {
        let degrees = self.degrees();
        let given =
            || (0..degrees.len()).filter_map(|variable| Some((variable, values[variable]?)));
        let term = |(monomial, coefficient): &(Monomial, IBig)| {
            let mut coefficient = coefficient.clone();
            for (variable, value) in given() {
                let exponent = monomial.exponent(variable);
                coefficient *= value.numerator().pow(exponent);
                coefficient *= value.denominator().pow(degrees[variable] - exponent);
            }
            let left = monomial.powers().filter(|&(variable, _)| values[variable].is_none());
            (Monomial::of(left), coefficient)
        };
        let denominators =
            given().map(|(variable, value)| value.denominator().pow(degrees[variable]));
        (Self::of_terms(self.0.iter().map(term)), denominators.product())
    }
}

/// Most weights have only the coefficients 1 and −1.
#[inline(always)]
fn product(value: &IBig, factor: &IBig) -> IBig {
    match factor.as_sign_words() {
        (sign, [1]) => value.clone() * sign,
        _ => value * factor,
    }
}

#[inline(always)]
fn add_product(total: &mut IBig, value: &IBig, factor: &IBig) {
    match factor.as_sign_words() {
        (Sign::Positive, [1]) => *total += value,
        (Sign::Negative, [1]) => *total -= value,
        _ => *total += value * factor,
    }
}
