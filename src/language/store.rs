//! Packed states, numbered as they are first met.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::number::kernels::prefetch;

/// A table with open addressing. Unlike a library's, it lets a slot be fetched ahead of its search, which is most of
/// the time of a large model.
#[derive(Debug)]
pub(super) struct Store {
    width: usize,
    words: Vec<u64>,
    count: usize,
    /// A slot is 0, or the upper half of a state's hash and its number plus 1. The hash's first bits say where it belongs.
    slots: Vec<u64>,
}

const HASH_BITS: u64 = u64::MAX << 32;

#[inline]
pub(super) fn hash(words: impl Iterator<Item = u64>) -> u64 {
    words
        .fold(0, |hash, word| FixedState::default().hash_one((hash, word)))
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        & HASH_BITS
}

impl Store {
    /// For states of so many words.
    pub(super) fn new(width: usize) -> Self {
        Self { width, words: Vec::new(), count: 0, slots: vec![0; 1 << 10] }
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    /// The words of some states.
    #[inline]
    pub(super) fn states(&self, numbers: std::ops::Range<usize>) -> &[u64] {
        &self.words[numbers.start * self.width..numbers.end * self.width]
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> (u64::BITS - self.slots.len().ilog2())) as usize
    }

    #[inline]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.slots.get(self.home(hash)));
    }

    /// The state's number, or else the free slot for it.
    #[inline]
    pub(super) fn find(&self, state: &[u64], hash: u64) -> Result<usize, usize> {
        let mut at = self.home(hash);
        while let slot @ 1.. = self.slots[at] {
            let number = (slot & !HASH_BITS) as usize - 1;
            // A call of `memcmp` would take longer than a word or two do.
            if slot & HASH_BITS == hash
                && self.states(number..number + 1).iter().zip(state).all(|(a, b)| a == b)
            {
                return Ok(number);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        Err(at)
    }

    #[inline]
    pub(super) fn number(&mut self, state: &[u64], hash: u64) -> usize {
        self.find(state, hash).unwrap_or_else(|free| {
            state.iter().for_each(|&word| self.words.push(word));
            self.count += 1;
            self.slots[free] = hash | self.count as u64;
            if 2 * self.count > self.slots.len() {
                self.grow();
            }
            self.count - 1
        })
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![0; 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|&slot| slot != 0)
        {
            let mut at = self.home(slot & HASH_BITS);
            while self.slots[at] != 0 {
                at = (at + 1) & (self.slots.len() - 1);
            }
            self.slots[at] = slot;
        }
    }
}
