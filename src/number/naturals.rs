//! A list of natural numbers of any size, at one word for each small one.

use std::ops::Range;

use dashu_int::UBig;

/// A word with this bit set holds an index into `large`.
const LARGE: u64 = 1 << 63;

#[derive(Clone, Debug, Default)]
pub(crate) struct Naturals {
    words: Vec<u64>,
    large: Vec<UBig>,
}

impl Naturals {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { words: Vec::with_capacity(capacity), large: Vec::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    /// Makes room for so many more small numbers, if the memory can be had.
    pub(crate) fn reserve(&mut self, count: usize) {
        _ = self.words.try_reserve(count);
    }

    /// Appends zeros until there are at least so many numbers.
    #[inline]
    pub(crate) fn pad_to(&mut self, length: usize) {
        if length > self.len() {
            self.words.resize(length, 0);
        }
    }

    pub(crate) fn append(&mut self, later: Self) {
        let shift = self.large.len() as u64;
        self.words
            .extend(later.words.iter().map(|&word| if word < LARGE { word } else { word + shift }));
        self.large.extend(later.large);
    }

    #[inline(always)]
    pub(crate) fn push_double_word(&mut self, value: u128) {
        match u64::try_from(value) {
            Ok(word) => self.push_word(word),
            Err(_) => self.push_large(value.into()),
        }
    }

    /// Appends numbers, none of which is above `bound`.
    #[inline]
    pub(crate) fn extend_up_to(&mut self, bound: u128, values: impl Iterator<Item = u128>) {
        if bound < LARGE.into() {
            self.words.extend(values.map(|value| value as u64));
        } else {
            values.for_each(|value| self.push_double_word(value));
        }
    }

    #[inline(always)]
    pub(crate) fn push_word(&mut self, value: u64) {
        if value < LARGE {
            self.words.push(value);
        } else {
            self.push_large(value.into());
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, value: UBig) {
        match u64::try_from(&value) {
            Ok(word) => self.push_word(word),
            Err(_) => self.push_large(value),
        }
    }

    fn push_large(&mut self, value: UBig) {
        self.words.push(LARGE | self.large.len() as u64);
        self.large.push(value);
    }

    /// The number, if it is under 2⁶³.
    #[inline]
    pub(crate) fn word(&self, index: usize) -> Option<u64> {
        Some(self.words[index]).filter(|&word| word < LARGE)
    }

    /// Some of the numbers, if they are all under 2⁶³.
    #[inline]
    pub(crate) fn small(&self, range: Range<usize>) -> Option<&[u64]> {
        Some(&self.words[range])
            .filter(|words| self.large.is_empty() || words.iter().all(|&word| word < LARGE))
    }

    /// The number, if it is under 2¹²⁸.
    #[inline]
    pub(crate) fn double_word(&self, index: usize) -> Option<u128> {
        match self.words[index] {
            word if word < LARGE => Some(word.into()),
            word => u128::try_from(&self.large[(word - LARGE) as usize]).ok(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> UBig {
        match self.words[index] {
            word if word < LARGE => word.into(),
            word => self.large[(word - LARGE) as usize].clone(),
        }
    }

    pub(crate) fn set(&mut self, index: usize, value: UBig) {
        self.push(value);
        self.words.swap_remove(index);
    }

    pub(crate) fn sum(&self, range: Range<usize>) -> UBig {
        match self.small(range.clone()) {
            Some(words) => words.iter().map(|&word| u128::from(word)).sum::<u128>().into(),
            None => range.fold(UBig::ZERO, |sum, index| match self.words[index] {
                word if word < LARGE => sum + word,
                word => sum + &self.large[(word - LARGE) as usize],
            }),
        }
    }
}
