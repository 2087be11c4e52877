//! The graph of a decision process: each state has *choices*, and chance picks one of a choice's moves.
//!
//! The searches take a mask of the choices that are `allowed`. A choice with no moves stays where it is.

use std::ops::Range;
use std::sync::OnceLock;

use super::components::{Components, reached};
use super::groups::{Groups, Pattern};
use crate::Result;
use crate::monitor::{Phase, Reporter};
use crate::number::kernels::prefetch;

/// A test of a state or of a choice.
pub(crate) type Test<'a> = &'a dyn Fn(usize) -> bool;

pub(crate) fn never(_: usize) -> bool {
    false
}

pub(crate) fn always(_: usize) -> bool {
    true
}

pub(crate) struct Arena<'a> {
    /// The choices of the state `s` are `first[s]..first[s + 1]`.
    first: &'a [u32],
    owners: &'a [u32],
    pub(crate) moves: Pattern<'a>,
    /// For each state, the choices that may lead to it.
    entering: &'a OnceLock<Groups>,
}

/// The states from which some players can make sure of a chance of reaching a goal.
pub(crate) struct Attractor {
    /// For each state, the moves that this takes at most.
    levels: Vec<u32>,
}

const OUTSIDE: u32 = u32::MAX;

/// A search fetches the lists of the states that are so far ahead in its queue.
const AHEAD: usize = 8;

impl Attractor {
    #[inline]
    pub(crate) fn holds(&self, state: usize) -> bool {
        self.levels[state] != OUTSIDE
    }
}

impl<'a> Arena<'a> {
    pub(crate) fn new(
        first: &'a [u32],
        owners: &'a [u32],
        moves: Pattern<'a>,
        entering: &'a OnceLock<Groups>,
    ) -> Self {
        Self { first, owners, moves, entering }
    }

    pub(crate) fn len(&self) -> usize {
        self.first.len() - 1
    }

    #[inline]
    pub(crate) fn choices(&self, state: usize) -> Range<usize> {
        self.first[state] as usize..self.first[state + 1] as usize
    }

    /// A mask of the choices that pass a test of their state and of themselves.
    pub(crate) fn mask(&self, test: impl Fn(usize, usize) -> bool) -> Vec<bool> {
        self.owners
            .iter()
            .enumerate()
            .map(|(choice, &state)| test(state as usize, choice))
            .collect()
    }

    #[inline]
    pub(crate) fn may_enter(&self, choice: usize, test: impl Fn(usize) -> bool) -> bool {
        self.moves.columns(choice).iter().any(|&to| test(to as usize))
    }

    #[inline]
    pub(crate) fn only_loops(&self, choice: usize) -> bool {
        !self.may_enter(choice, |to| to != self.owners[choice] as usize)
    }

    /// For each state, whether `starts` lead to it through states that are `open`.
    pub(crate) fn reached(&self, starts: &[usize], open: Test) -> Vec<bool> {
        let offsets: Vec<_> =
            self.first.iter().map(|&choice| self.moves.offsets[choice as usize]).collect();
        reached(Pattern { offsets: &offsets, ..self.moves }, starts.iter().copied(), open)
    }

    /// The `goal` is some states, and the choices that `win` at once. In a state that `is_willing`, one choice
    /// must have a chance of getting there. In any other all must, which is so if it has none. Linear time.
    pub(crate) fn attractor(
        &self,
        allowed: &[bool],
        goal: impl Fn(usize) -> bool,
        wins: impl Fn(usize) -> bool,
        is_willing: impl Fn(usize) -> bool,
    ) -> Attractor {
        let needed = |state| match is_willing(state) {
            _ if goal(state) => 0,
            true => 1,
            false => {
                allowed[self.choices(state)].iter().filter(|&&is_allowed| is_allowed).count() as u32
            }
        };
        let winners = (0..allowed.len() as u32)
            .filter(|&choice| allowed[choice as usize] && wins(choice as usize));
        self.attract(allowed.into(), (0..self.len()).map(needed).collect(), winners.collect())
    }

    /// Each state joins once so many of its choices that are open have won, or may enter a state that has joined.
    fn attract(
        &self,
        mut is_open: Vec<bool>,
        mut lacking: Vec<u32>,
        mut winners: Vec<u32>,
    ) -> Attractor {
        let mut levels =
            Vec::from_iter(lacking.iter().map(|&count| if count == 0 { 0 } else { OUTSIDE }));
        let mut queue = Vec::with_capacity(self.len());
        queue.extend((0..self.len() as u32).filter(|&state| levels[state as usize] == 0));
        let mut done = 0;
        // With so large a goal, it is quicker to look ahead from the rest.
        if 4 * queue.len() > self.len() {
            let rest = (0..self.len())
                .filter(|&state| levels[state] != 0)
                .flat_map(|state| self.choices(state));
            let entering = rest
                .filter(|&choice| is_open[choice] && self.may_enter(choice, |to| levels[to] == 0));
            winners.extend(entering.map(|choice| choice as u32));
            done = queue.len();
        }
        let (mut choices, mut level) = (&winners[..], 1);
        loop {
            for &choice in choices {
                let state = self.owners[choice as usize];
                let lacking = &mut lacking[state as usize];
                if *lacking > 0 && std::mem::take(&mut is_open[choice as usize]) {
                    *lacking -= 1;
                    if *lacking == 0 {
                        levels[state as usize] = level;
                        queue.push(state);
                    }
                }
            }
            if done == queue.len() || queue.len() == self.len() {
                return Attractor { levels };
            }
            let (entering, state) = (self.entering(), queue[done] as usize);
            prefetch(queue.get(done + 2 * AHEAD).map(|&later| &entering.offsets()[later as usize]));
            prefetch(queue.get(done + AHEAD).and_then(|&later| entering[later as usize].first()));
            (choices, level, done) = (&entering[state], levels[state] + 1, done + 1);
        }
    }

    fn entering(&self) -> &Groups {
        let ends = |choice: usize| {
            self.moves.columns(choice).iter().map(move |&to| (to as usize, choice as u32))
        };
        self.entering
            .get_or_init(|| Groups::by_key(self.len(), (0..self.owners.len()).flat_map(ends)))
    }

    /// A state's choice that is likeliest to bring a run nearer to an attractor's goal. `chance` takes a choice
    /// and the place of one of its moves. A choice that only could would do, but might take for ever in practice.
    pub(crate) fn descent(
        &self,
        attractor: &Attractor,
        state: usize,
        allowed: &[bool],
        chance: &dyn Fn(usize, usize) -> f64,
    ) -> Option<usize> {
        let (mut best, mut most) = (None, 0.0);
        for choice in self.choices(state).filter(|&choice| allowed[choice]) {
            let is_nearer = |&entry: &usize| {
                attractor.levels[self.moves.columns[entry] as usize] < attractor.levels[state]
            };
            let nearer = self.moves.span(choice).filter(is_nearer);
            let progress: f64 =
                nearer.map(|entry| chance(choice, entry).max(f64::MIN_POSITIVE)).sum();
            if progress > most {
                (best, most) = (Some(choice), progress);
            }
        }
        best
    }

    /// Forbids every choice of the states in an attractor, and every choice that may enter it.
    fn keep_out(&self, allowed: &mut [bool], attractor: &Attractor) {
        for (choice, (allowed, &state)) in allowed.iter_mut().zip(self.owners).enumerate() {
            *allowed = *allowed
                && !attractor.holds(state as usize)
                && !self.may_enter(choice, |to| attractor.holds(to));
        }
    }

    /// The states from which a run can be made sure to reach a `goal`, whatever the opponent does. It leaves
    /// `allowed` the choices that keep that sure, and that do not only loop.
    pub(crate) fn sure_arrival(
        &self,
        allowed: &mut [bool],
        goal: impl Fn(usize) -> bool,
        is_opponent: impl Fn(usize) -> bool,
    ) -> Result<Attractor> {
        for (choice, (allowed, &state)) in allowed.iter_mut().zip(self.owners).enumerate() {
            *allowed = *allowed
                && !goal(state as usize)
                && (is_opponent(state as usize) || !self.only_loops(choice));
        }
        let (reporter, mut is_lost) = (Reporter::current(), vec![false; self.len()]);
        loop {
            reporter.report(Phase::Choosing, 0, 0)?;
            let arrival = self
                .attractor(allowed, &goal, never, |state| is_lost[state] || !is_opponent(state));
            if (0..self.len()).all(|state| is_lost[state] || arrival.holds(state)) {
                return Ok(arrival);
            }
            let lost = self.attractor(
                allowed,
                |state| !arrival.holds(state),
                never,
                |state| is_opponent(state) || goal(state),
            );
            self.keep_out(allowed, &lost);
            is_lost = (0..self.len()).map(|state| lost.holds(state)).collect();
        }
    }

    /// The maximal *end components*: the largest sets of states in which a run can be kept, and can get from each
    /// to each. It leaves `allowed` the choices that stay in theirs.
    pub(crate) fn end_components(&self, allowed: &mut [bool]) -> Result<Groups> {
        let loops: Vec<_> = (0..allowed.len())
            .filter(|&choice| allowed[choice] && self.only_loops(choice))
            .collect();
        loops.iter().for_each(|&choice| allowed[choice] = false);
        let reporter = Reporter::current();
        let components = loop {
            reporter.report(Phase::Choosing, 0, 0)?;
            // Without this, each round would peel just one state off a line.
            let stuck = self.attractor(allowed, never, never, never);
            self.keep_out(allowed, &stuck);
            let mut graph = Groups::with_capacity(self.len());
            for state in 0..self.len() {
                let choices = self.choices(state).filter(|&choice| allowed[choice]);
                graph.push(choices.flat_map(|choice| self.moves.columns(choice)).copied());
            }
            let components =
                Components::of_pattern(graph.pattern(), 0..self.len(), |state| !stuck.holds(state));
            let mut has_changed = false;
            for (choice, (allowed, &state)) in allowed.iter_mut().zip(self.owners).enumerate() {
                if *allowed
                    && self
                        .may_enter(choice, |to| components.of[to] != components.of[state as usize])
                {
                    (*allowed, has_changed) = (false, true);
                }
            }
            if !has_changed {
                break components;
            }
        };
        let Components { mut members, mut of } = components;
        for choice in loops {
            allowed[choice] = true;
            let state = self.owners[choice];
            if of[state as usize] as usize >= members.len() {
                of[state as usize] = members.len() as u32;
                members.push([state]);
            }
        }
        Ok(members)
    }
}
