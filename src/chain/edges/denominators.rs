//! The denominators of a list of weights, at one byte for each that is a power of ten.

use std::ops::Range;

use dashu_int::UBig;

use crate::number::naturals::Naturals;
use crate::number::powers_of_ten::POWERS_OF_TEN;

/// In place of an exponent, it says that the denominator is in `others`.
const OTHER: u8 = u8::MAX;

/// A denominator that was never set is 1, so whole weights take no room.
#[derive(Debug, Default)]
pub(super) struct Denominators {
    exponents: Vec<u8>,
    /// Indexed like `exponents`, up to the last that is `OTHER`.
    others: Naturals,
}

impl Denominators {
    /// Whether none was ever set.
    pub(super) fn is_empty(&self) -> bool {
        self.exponents.is_empty()
    }

    /// The k of a denominator 10^k, which is an index of [`POWERS_OF_TEN`].
    #[inline]
    pub(super) fn exponent(&self, index: usize) -> Option<usize> {
        match self.exponents.get(index) {
            None => Some(0),
            Some(&OTHER) => None,
            Some(&exponent) => Some(exponent.into()),
        }
    }

    /// The denominator, if it fits in a word.
    #[inline]
    pub(super) fn word(&self, index: usize) -> Option<u64> {
        match self.exponent(index) {
            Some(exponent) => POWERS_OF_TEN[exponent].try_into().ok(),
            None => self.others.word(index),
        }
    }

    /// The denominator of some weights, if they all have the same and it fits in a word.
    #[inline(always)]
    pub(super) fn shared_word(&self, mut indices: Range<usize>) -> Option<u64> {
        let first = indices.next().map_or(Some(1), |index| self.word(index))?;
        indices.all(|index| self.word(index) == Some(first)).then_some(first)
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> UBig {
        match self.exponent(index) {
            Some(exponent) => POWERS_OF_TEN[exponent].into(),
            None => self.others.get(index),
        }
    }

    pub(super) fn set(&mut self, index: usize, value: UBig) {
        match u128::try_from(&value) {
            Ok(value) => self.set_small(index, value),
            Err(_) => self.set_other(index, value),
        }
    }

    #[inline(always)]
    pub(super) fn set_small(&mut self, index: usize, value: u128) {
        // 10^k is 2^k times an odd number.
        let exponent = value.trailing_zeros();
        if POWERS_OF_TEN.get(exponent as usize) == Some(&value) {
            self.set_exponent(index, exponent as u8);
        } else {
            self.set_other(index, value.into());
        }
    }

    #[inline(always)]
    fn set_other(&mut self, index: usize, value: UBig) {
        self.set_exponent(index, OTHER);
        if index < self.others.len() {
            self.others.set(index, value);
        } else {
            self.others.pad_to(index);
            self.others.push(value);
        }
    }

    #[inline(always)]
    fn set_exponent(&mut self, index: usize, exponent: u8) {
        if index == self.exponents.len() {
            return self.exponents.push(exponent);
        }
        self.exponents.resize(self.exponents.len().max(index + 1), 0);
        self.exponents[index] = exponent;
    }

    /// Adds `later`, whose first denominator is to have the index `start`.
    pub(super) fn append(&mut self, start: usize, later: Self) {
        if !later.exponents.is_empty() {
            self.exponents.resize(start, 0);
            self.exponents.extend(later.exponents);
        }
        if later.others.len() > 0 {
            self.others.pad_to(start);
            self.others.append(later.others);
        }
    }
}
