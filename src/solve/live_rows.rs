//! The solved rows that later rows still need. Each is dropped when its last reader is done, so a
//! long chain of long fractions takes the memory of only a few.

use super::block::Sparse;
use super::system::System;

/// The slot of every row that is zero or has been dropped. It stays empty.
const EMPTY: u32 = 0;

/// The slot for the right-hand side's own part of the row that is being solved.
pub(super) const OWN: u32 = 1;

pub(super) struct LiveRows<V> {
    /// For each row, how many unsolved rows need it.
    readers: Vec<u32>,
    /// For each row, where it stands in `slots`.
    slot_of: Vec<u32>,
    slots: Vec<Sparse<V>>,
    free: Vec<u32>,
}

impl<V> LiveRows<V> {
    pub(super) fn new(system: &System) -> Self {
        let mut readers = vec![0; system.rows.len()];
        system.inputs.items().iter().for_each(|&(input, _)| readers[input as usize] += 1);
        let slot_of = vec![EMPTY; readers.len()];
        Self { readers, slot_of, slots: vec![Vec::new(), Vec::new()], free: Vec::new() }
    }

    #[inline]
    pub(super) fn is_needed(&self, row: usize) -> bool {
        self.readers[row] > 0
    }

    #[inline]
    pub(super) fn slot_of(&self, row: u32) -> u32 {
        self.slot_of[row as usize]
    }

    #[inline]
    pub(super) fn slot(&self, slot: u32) -> &Sparse<V> {
        &self.slots[slot as usize]
    }

    /// The [`OWN`] slot, emptied.
    #[inline]
    pub(super) fn own(&mut self) -> &mut Sparse<V> {
        let own = &mut self.slots[OWN as usize];
        own.clear();
        own
    }

    /// An empty slot for a row's values.
    #[inline]
    pub(super) fn insert(&mut self, row: usize) -> &mut Sparse<V> {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Vec::new());
            self.slots.len() as u32 - 1
        });
        self.slot_of[row] = slot;
        &mut self.slots[slot as usize]
    }

    /// The rows that are still needed, with their values.
    pub(super) fn into_rows(mut self) -> Vec<(usize, Sparse<V>)> {
        let is_live = |&row: &usize| self.readers[row] > 0 && self.slot_of[row] != EMPTY;
        let rows = (0..self.readers.len()).filter(is_live);
        rows.map(|row| (row, std::mem::take(&mut self.slots[self.slot_of[row] as usize]))).collect()
    }

    /// Notes that one of a row's readers is done with it.
    #[inline]
    pub(super) fn release(&mut self, row: u32) {
        let (readers, slot) = (&mut self.readers[row as usize], self.slot_of[row as usize]);
        *readers -= 1;
        if *readers == 0 && slot != EMPTY {
            self.slots[slot as usize].clear();
            self.free.push(slot);
        }
    }
}
