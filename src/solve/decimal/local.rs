//! A block copied out of its chain, with its rows numbered from 0.

use dashu_int::UBig;

use crate::graph::groups::Groups;
use crate::number::float::Float;
use crate::number::naturals::Naturals;
use crate::solve::block::Block;

const SAMPLED_ROWS: usize = 64;

/// The moves within a block, by the state that they leave, whether or not the system is transposed.
pub(super) struct LocalBlock {
    /// Each row's columns, off the diagonal.
    pub(super) pattern: Groups,
    /// The weight of each of the pattern's entries.
    pub(super) weights: Naturals,
    /// For each row, the weight of leaving the state, and the part of that which leaves the block.
    pub(super) leaving: Naturals,
    pub(super) exits: Naturals,
    pub(super) is_transposed: bool,
}

impl LocalBlock {
    pub(super) fn new(block: &Block) -> Self {
        let Block { rows, components, members, places, transposed } = *block;
        let most_entries = block.move_count();
        let (mut offsets, mut columns) = (vec![0], Vec::with_capacity(most_entries));
        let mut weights = Naturals::with_capacity(most_entries);
        let (mut leaving, mut exits) =
            (Naturals::with_capacity(members.len()), Naturals::with_capacity(members.len()));
        for &member in members {
            let (state, first) = (member as usize, columns.len());
            let mut total = rows.total(state);
            for (entry, &to) in rows.span(state).zip(rows.columns(state)) {
                if to == member {
                    total -= rows.weights().get(entry);
                } else if components.of[to as usize] == components.of[state] {
                    columns.push(places[to as usize]);
                    match rows.weights().word(entry) {
                        Some(word) => weights.push_word(word),
                        None => weights.push(rows.weights().get(entry)),
                    }
                }
            }
            offsets.push(columns.len());
            exits.push(&total - weights.sum(first..columns.len()));
            leaving.push(total);
        }
        let pattern = Groups::from_parts(offsets, columns);
        Self { pattern, weights, leaving, exits, is_transposed: transposed }
    }

    pub(super) fn len(&self) -> usize {
        self.pattern.len()
    }

    /// A few, evenly spread.
    pub(super) fn sampled_rows(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.len()).step_by(self.len().div_ceil(SAMPLED_ROWS))
    }

    /// The column of an entry so far ahead that a prefetch has time to arrive.
    #[inline(always)]
    pub(super) fn column_ahead(&self, entry: usize) -> Option<usize> {
        self.pattern.items().get(entry + 32).map(|&column| column as usize)
    }

    /// A row's columns, each with the index of its weight.
    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = (usize, usize)> {
        self.pattern[row].iter().map(|&column| column as usize).zip(self.pattern.offsets()[row]..)
    }
}

/// `value` times one of some weights, which is off by two units at most.
#[inline(always)]
pub(super) fn times_weight<F: Float>(value: &F, weights: &Naturals, index: usize) -> F {
    match weights.word(index) {
        Some(word) => value.times_word(word),
        None => value.times_natural(&weights.get(index)),
    }
}

pub(super) fn to_float<F: Float>(weights: &Naturals, index: usize, precision: usize) -> F {
    let weight: UBig = weights.get(index);
    F::from_natural(&weight, precision)
}
