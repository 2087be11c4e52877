//! Drawing runs. Nothing here can fail.

use rand_core::Rng;

use super::bridge::{Bridge, Recomputed};
use super::choices::Choices;
use crate::StateId;

/// Draws runs of a chain. See [`Chain::sampler`](crate::Chain::sampler).
#[derive(Clone, Debug)]
pub struct Sampler {
    /// One row, for the first state.
    pub(super) start: Choices,
    pub(super) moves: Moves,
    /// The most states in a run.
    pub(super) length: u64,
    /// How many states the chain has. If it changes with time, the moves are among their copies.
    pub(super) states: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Moves {
    Free(Choices),
    /// With the states at which a run stops.
    Stopping(Choices, Vec<bool>),
    Bridge(Bridge),
}

impl Sampler {
    /// The number of states in each run, if all have the same.
    pub(crate) fn fixed_length(&self) -> Option<u64> {
        (!matches!(self.moves, Moves::Stopping(..))).then_some(self.length)
    }

    /// One run's states. Each state takes one 32-bit draw, the first one too.
    pub fn run<'a, R: Rng + ?Sized>(&'a self, generator: &'a mut R) -> Run<'a, R> {
        let recomputed = Recomputed::default();
        Run { sampler: self, generator, state: None, left: self.length, recomputed }
    }
}

/// See [`Sampler::run`].
#[derive(Debug)]
pub struct Run<'a, R: ?Sized> {
    sampler: &'a Sampler,
    generator: &'a mut R,
    state: Option<usize>,
    left: u64,
    recomputed: Recomputed,
}

impl<R: Rng + ?Sized> Iterator for Run<'_, R> {
    type Item = StateId;

    #[inline]
    fn next(&mut self) -> Option<StateId> {
        let left = self.left;
        self.left = left.checked_sub(1)?;
        let draw = self.generator.next_u32();
        let next = match (self.state, &self.sampler.moves) {
            (None, _) => self.sampler.start.pick(0, draw),
            (Some(state), Moves::Free(choices) | Moves::Stopping(choices, _)) => {
                choices.pick(state, draw)
            }
            (Some(state), Moves::Bridge(bridge)) => {
                bridge.pick(state, left, draw, &mut self.recomputed)
            }
        };
        if matches!(&self.sampler.moves, Moves::Stopping(_, stops) if stops[next]) {
            self.left = 0;
        }
        self.state = Some(next);
        Some(StateId::new(if next < self.sampler.states {
            next
        } else {
            next % self.sampler.states
        }))
    }
}

impl<R: Rng + ?Sized> std::iter::FusedIterator for Run<'_, R> {}
