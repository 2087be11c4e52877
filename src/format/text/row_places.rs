//! Where each state's first move stands in a file, to give a line for a fault in its row.

/// A table of offsets by state would miss the cache for each row of a large list whose states come
/// in no order. This takes one byte for each state, and is searched only for a fault.
#[derive(Default)]
pub(crate) struct RowPlaces {
    is_listed: Vec<bool>,
    /// States and their offsets, in the order of the file.
    places: Vec<(usize, usize)>,
}

impl RowPlaces {
    /// Makes room for so many states, if the memory can be had.
    pub(super) fn expect(&mut self, states: usize) {
        _ = self.places.try_reserve(states);
    }

    #[inline(always)]
    pub(super) fn note_move(&mut self, from: usize, at: usize) {
        if self.is_listed.get(from) != Some(&true) {
            self.add(from, at);
        }
    }

    #[inline]
    fn add(&mut self, state: usize, at: usize) {
        if state >= self.is_listed.len() {
            self.is_listed.resize((state + 1).next_multiple_of(1024), false);
        }
        self.is_listed[state] = true;
        self.places.push((state, at));
    }

    /// For each of so many states, whether it has a place.
    pub(super) fn listed(&self, states: usize) -> Vec<bool> {
        let mut is_listed = vec![false; states];
        self.places.iter().for_each(|&(state, _)| is_listed[state] = true);
        is_listed
    }

    /// Adds the places in a later part of the file, whose state `s` is the state `states[s]` here.
    pub(super) fn append(&mut self, later: Self, states: &[u32]) {
        self.places.extend(later.places.iter().map(|&(state, at)| (states[state] as usize, at)));
    }

    /// Makes each row `r` the row `rows[r]`.
    pub(super) fn renumber(&mut self, rows: &[u32]) {
        self.is_listed.clear();
        self.places.iter_mut().for_each(|(row, _)| *row = rows[*row] as usize);
    }

    pub(super) fn find(&self, state: usize) -> Option<usize> {
        self.places.iter().find(|&&(from, _)| from == state).map(|&(_, at)| at)
    }
}
