//! A list of weighted moves, in the order that they were given.

use std::ops::Range;

use dashu_int::{Sign, UBig};
use dashu_ratio::RBig;

use super::denominators::Denominators;
use crate::graph::groups::Groups;
use crate::number::naturals::Naturals;
use crate::parallel::threads_for;

/// Moves are numbered in the order that they were added. A whole weight has the denominator 1, and
/// any other keeps the parts that it was given.
#[derive(Debug, Default)]
pub(crate) struct Edges {
    stretches: Vec<Stretch>,
    pub(super) targets: Vec<u32>,
    pub(super) numerators: Naturals,
    pub(super) denominators: Denominators,
    /// Whether the weights are probabilities even if all are whole.
    holds_probabilities: bool,
    /// How many moves there were when one of weight zero was last left out.
    last_zero: Option<usize>,
}

/// Consecutive moves out of one state.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    from: u32,
    first_move: u32,
}

/// For each state, its stretches of moves.
#[derive(Debug)]
pub(crate) struct ByState(Groups<Range<u32>>);

impl ByState {
    /// The numbers of a state's moves.
    #[inline]
    pub(crate) fn of(&self, state: usize) -> impl Iterator<Item = usize> + Clone {
        self.stretches(state).flatten()
    }

    #[inline]
    pub(crate) fn stretches(&self, state: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        self.0[state].iter().map(|stretch| stretch.start as usize..stretch.end as usize)
    }

    /// A state's moves, if they stand together.
    #[inline]
    pub(super) fn only_stretch(&self, state: usize) -> Option<Range<usize>> {
        match &self.0[state] {
            [] => Some(0..0),
            [only] => Some(only.start as usize..only.end as usize),
            _ => None,
        }
    }

    /// How many moves some states have.
    pub(crate) fn count(&self, states: Range<usize>) -> usize {
        states.flat_map(|state| self.stretches(state)).map(|stretch| stretch.len()).sum()
    }

    /// The states, cut into a range for each thread that so much `work` deserves, with about as many stretches in each. A
    /// process has many rows with none.
    pub(crate) fn shares(&self, work: usize) -> Vec<Range<usize>> {
        let (states, threads) = (self.0.len(), threads_for(work));
        let boundary = |thread: usize| match self.0.items().len() * thread / threads {
            _ if thread == threads => states,
            stretches => self.0.offsets().partition_point(|&offset| offset < stretches),
        };
        (0..threads).map(|thread| boundary(thread)..boundary(thread + 1)).collect()
    }
}

impl Edges {
    pub(crate) fn len(&self) -> usize {
        self.targets.len()
    }

    /// Makes room for so many more moves, if the memory can be had.
    pub(crate) fn reserve(&mut self, moves: usize) {
        _ = self.stretches.try_reserve(moves);
        _ = self.targets.try_reserve(moves);
        self.numerators.reserve(moves);
    }

    /// Makes the rows have to sum to 1.
    pub(crate) fn hold_probabilities(&mut self) {
        self.holds_probabilities = true;
    }

    pub(crate) fn are_counts(&self) -> bool {
        !self.holds_probabilities && self.denominators.is_empty()
    }

    /// Adds a move, unless its weight is zero. Gives `None` for a negative weight.
    pub(crate) fn push(&mut self, from: usize, to: usize, weight: RBig) -> Option<()> {
        let (numerator, denominator) = weight.into_parts();
        let (Sign::Positive, numerator) = numerator.into_parts() else { return None };
        self.push_fraction(from, to, numerator, denominator);
        Some(())
    }

    /// The parts need not be in lowest terms.
    #[inline(always)]
    pub(crate) fn push_fraction(&mut self, from: usize, to: usize, top: UBig, bottom: UBig) {
        if let (Ok(top), Ok(bottom)) = (u64::try_from(&top), u128::try_from(&bottom)) {
            return self.push_words(from, to, top, bottom);
        }
        if top.is_zero() {
            return self.push_words(from, to, 0, 1);
        }
        if bottom.is_one() {
            self.numerators.push(top);
        } else if top >= bottom && top.is_multiple_of(&bottom) {
            self.numerators.push(top / bottom);
        } else {
            self.denominators.set(self.len(), bottom);
            self.numerators.push(top);
        }
        self.finish_move(from, to);
    }

    /// [`Self::push_fraction`] for small parts.
    #[inline(always)]
    pub(crate) fn push_words(&mut self, from: usize, to: usize, top: u64, bottom: u128) {
        if top == 0 {
            self.last_zero = Some(self.len());
            return;
        }
        if bottom == 1 {
            self.numerators.push_word(top);
        } else if u128::from(top) >= bottom && top.is_multiple_of(bottom as u64) {
            self.numerators.push_word(top / bottom as u64);
        } else {
            self.denominators.set_small(self.len(), bottom);
            self.numerators.push_word(top);
        }
        self.finish_move(from, to);
    }

    /// Adds a move with a whole weight that is not zero, from where the newest leaves.
    #[inline(always)]
    pub(crate) fn push_beside(&mut self, to: usize, weight: u64) {
        self.numerators.push_word(weight);
        self.targets.push(to as u32);
    }

    #[inline(always)]
    fn finish_move(&mut self, from: usize, to: usize) {
        if self.stretches.last().is_none_or(|last| last.from != from as u32) {
            self.stretches.push(Stretch { from: from as u32, first_move: self.len() as u32 });
        }
        self.targets.push(to as u32);
    }

    /// Gives the moves so far other rows to leave.
    pub(crate) fn map_sources(&mut self, mut row: impl FnMut(usize) -> u32) {
        self.stretches.iter_mut().for_each(|stretch| stretch.from = row(stretch.from as usize));
    }

    /// Makes the moves that enter each state `s` enter the state `states[s]`.
    pub(crate) fn map_targets(&mut self, states: &[u32]) {
        self.targets.iter_mut().for_each(|to| *to = states[*to as usize]);
    }

    /// Adds the moves of a list whose row `r` is the row `rows[r]` here, and likewise for the states that they enter.
    pub(crate) fn append(&mut self, later: Self, rows: &[u32], states: &[u32]) {
        let start = self.len();
        self.stretches.extend(later.stretches.iter().map(|stretch| Stretch {
            from: rows[stretch.from as usize],
            first_move: (start + stretch.first_move as usize) as u32,
        }));
        self.targets.extend(later.targets.iter().map(|&to| states[to as usize]));
        self.numerators.append(later.numerators);
        self.denominators.append(start, later.denominators);
        self.holds_probabilities |= later.holds_probabilities;
        self.last_zero = later.last_zero.map(|moves| start + moves).or(self.last_zero);
    }

    /// Whether no move was given, not even one of weight zero.
    pub(crate) fn is_untouched(&self) -> bool {
        self.targets.is_empty() && self.last_zero.is_none()
    }

    /// The state that the newest move leaves, unless that move was left out for having no weight.
    pub(crate) fn last_source(&self) -> Option<u32> {
        self.stretches.last().map(|last| last.from).filter(|_| self.last_zero != Some(self.len()))
    }

    pub(crate) fn target(&self, edge: usize) -> usize {
        self.targets[edge] as usize
    }

    /// A move's numerator and denominator.
    #[inline]
    pub(crate) fn weight(&self, edge: usize) -> (UBig, UBig) {
        (self.numerators.get(edge), self.denominators.get(edge))
    }

    /// The weight of some moves times a multiple of their denominators, if all are short.
    #[inline]
    pub(crate) fn scaled_weight(&self, edges: Range<usize>, scale: u64) -> Option<u64> {
        let tops = self.numerators.small(edges.clone())?;
        if self.denominators.is_empty() && scale == 1 {
            return tops.iter().try_fold(0_u64, |sum, &top| sum.checked_add(top));
        }
        tops.iter().zip(edges).try_fold(0_u64, |sum, (&top, edge)| {
            match self.denominators.word(edge)? {
                bottom if bottom == scale => sum.checked_add(top),
                bottom => sum.checked_add(top.checked_mul(scale / bottom)?),
            }
        })
    }

    /// A move's weight in lowest terms.
    pub(crate) fn value(&self, edge: usize) -> RBig {
        let (top, bottom) = self.weight(edge);
        RBig::from_parts(top.into(), bottom)
    }

    pub(crate) fn set_weight(&mut self, edge: usize, (top, bottom): (UBig, UBig)) {
        self.numerators.set(edge, top);
        self.denominators.set(edge, bottom);
    }

    /// Makes a move a repeat of another from its state, of weight zero. The moves keep their numbers.
    pub(crate) fn void(&mut self, edge: usize, other: usize) {
        self.targets[edge] = self.targets[other];
        self.set_weight(edge, (UBig::ZERO, UBig::ONE));
    }

    /// Whether some move may have been given twice.
    pub(crate) fn may_repeat(&self, states: usize) -> bool {
        let (by_state, mut latest_source) = (self.by_state(states), vec![usize::MAX; states]);
        let mut moves =
            (0..states).flat_map(|from| by_state.of(from).map(move |edge| (from, edge)));
        self.last_zero.is_some()
            || moves.any(|(from, edge)| {
                std::mem::replace(&mut latest_source[self.target(edge)], from) == from
            })
    }

    /// The numbers of the moves out of the state that the first move leaves.
    pub(crate) fn first_row(&self) -> impl Iterator<Item = usize> {
        let stretches = self.stretches();
        stretches
            .filter(|&(from, _)| from == self.stretches[0].from as usize)
            .flat_map(|(_, moves)| moves.start as usize..moves.end as usize)
    }

    /// Each move's row, in order.
    pub(crate) fn sources(&self) -> impl Iterator<Item = u32> {
        self.stretches().flat_map(|(from, moves)| moves.map(move |_| from as u32))
    }

    pub(crate) fn by_state(&self, states: usize) -> ByState {
        ByState(Groups::by_key(states, self.stretches()))
    }

    /// Each stretch's state, and the numbers of its moves.
    pub(crate) fn stretches(&self) -> impl DoubleEndedIterator<Item = (usize, Range<u32>)> + Clone {
        (0..self.stretch_count()).map(|index| self.stretch(index))
    }

    pub(crate) fn stretch_count(&self) -> usize {
        self.stretches.len()
    }

    #[inline]
    pub(crate) fn stretch(&self, index: usize) -> (usize, Range<u32>) {
        let end = self.stretches.get(index + 1).map_or(self.len() as u32, |next| next.first_move);
        (self.stretches[index].from as usize, self.stretches[index].first_move..end)
    }
}
