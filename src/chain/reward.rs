//! What a chain's states and moves earn.

use num_traits::{One, Zero};

use crate::graph::rows::Rows;
use crate::number::formula::Formula;
use crate::number::sums::add_up;

/// A reward's values that are not zero, each list ascending. They are constants unless the chain has
/// parameters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reward {
    pub(crate) name: String,
    /// Earned on each move out of a state or, with rates, for each unit of time in it.
    pub(crate) on_states: Vec<(u32, Formula)>,
    /// Earned on the move from one state to another. For a move with repeats, this is their mean.
    pub(crate) on_moves: Vec<(u32, u32, Formula)>,
    /// The repeats of each move whose repeats do not all earn the same, in the order that they were given.
    pub(crate) on_repeats: Vec<Repeat>,
}

/// One of several ways to make the same move, such as the faces of a die.
#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub(crate) from: u32,
    pub(crate) to: u32,
    /// Its part of the move's weight. The shares of a move are positive and sum to 1.
    pub(crate) share: Formula,
    pub(crate) amount: Formula,
}

/// A move, or one of its repeats.
pub(crate) struct Branch {
    pub(crate) to: usize,
    /// In the terms of its row's weights.
    pub(crate) weight: Formula,
    /// What the move earns, without the reward of the state that it leaves.
    pub(crate) amount: Formula,
}

impl Repeat {
    fn ends(&self) -> (u32, u32) {
        (self.from, self.to)
    }
}

impl Reward {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(crate) fn on_state(&self, state: usize) -> Formula {
        let found = self.on_states.binary_search_by_key(&(state as u32), |(state, _)| *state);
        found.map_or(Formula::zero(), |place| self.on_states[place].1.clone())
    }

    pub(crate) fn on_move(&self, from: usize, to: usize) -> Formula {
        let found = self
            .on_moves
            .binary_search_by_key(&(from as u32, to as u32), |(from, to, _)| (*from, *to));
        found.map_or(Formula::zero(), |place| self.on_moves[place].2.clone())
    }

    /// Empty if the move always earns the same.
    pub(crate) fn repeats(&self, from: usize, to: usize) -> &[Repeat] {
        let ends = (from as u32, to as u32);
        let rest = &self.on_repeats[self.on_repeats.partition_point(|r| r.ends() < ends)..];
        &rest[..rest.partition_point(|r| r.ends() == ends)]
    }

    pub(crate) fn earns_on_moves_from(&self, state: usize) -> bool {
        let state = state as u32;
        self.on_moves.binary_search_by_key(&state, |(from, ..)| *from).is_ok()
            || self.on_repeats.binary_search_by_key(&state, |repeat| repeat.from).is_ok()
    }

    /// Every way to leave a state, each with the one amount that it earns.
    pub(crate) fn branches(&self, rows: &Rows, from: usize) -> Vec<Branch> {
        let mut branches = Vec::new();
        for (to, weight) in rows.row_as::<Formula>(from) {
            match self.repeats(from, to) {
                [] => branches.push(Branch { to, weight, amount: self.on_move(from, to) }),
                repeats => {
                    branches.extend(repeats.iter().map(|Repeat { share, amount, .. }| Branch {
                        to,
                        weight: share * &weight,
                        amount: amount.clone(),
                    }))
                }
            }
        }
        branches
    }

    /// Every amount and share.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let repeats = self.on_repeats.iter().flat_map(|repeat| [&repeat.share, &repeat.amount]);
        let on_moves = self.on_moves.iter().map(|(.., amount)| amount);
        self.on_states.iter().map(|(_, amount)| amount).chain(on_moves).chain(repeats)
    }

    /// Adds the amounts of another, which has no repeats.
    pub(super) fn add(&mut self, other: Self) {
        self.add_on_states(other.on_states);
        self.add_on_moves(
            other.on_moves.into_iter().map(|(from, to, amount)| ((from, to), amount)),
        );
    }

    pub(crate) fn add_on_states(&mut self, values: impl IntoIterator<Item = (u32, Formula)>) {
        self.on_states = add_up(self.on_states.drain(..).chain(values));
    }

    /// Adds amounts that a move earns whichever of its repeats is taken.
    pub(crate) fn add_on_moves(&mut self, values: impl IntoIterator<Item = ((u32, u32), Formula)>) {
        let added = add_up(values.into_iter());
        for repeat in &mut self.on_repeats {
            if let Ok(place) = added.binary_search_by_key(&repeat.ends(), |(ends, _)| *ends) {
                repeat.amount += &added[place].1;
            }
        }
        self.add_to_means(added);
    }

    /// Gives moves that earn nothing so far their amounts. Each move comes with all its repeats.
    pub(crate) fn set_on_repeats(&mut self, mut repeats: Vec<Repeat>) {
        repeats.sort_by_key(Repeat::ends);
        self.add_to_means(repeats.iter().map(|r| (r.ends(), &r.share * &r.amount)).collect());
        let varying = repeats
            .chunk_by(|a, b| a.ends() == b.ends())
            .filter(|repeats| repeats.iter().any(|repeat| repeat.amount != repeats[0].amount));
        self.on_repeats.extend(varying.flatten().cloned());
        self.on_repeats.sort_by_key(Repeat::ends);
    }

    fn add_to_means(&mut self, added: Vec<((u32, u32), Formula)>) {
        let before = self.on_moves.drain(..).map(|(from, to, value)| ((from, to), value));
        let sums = add_up(before.chain(added));
        self.on_moves.extend(sums.into_iter().map(|((from, to), value)| (from, to, value)));
    }
}

/// A move's lines: each one's share of its weight, and what that earns of each reward. The move is
/// cut wherever one of the rewards goes on to its next repeat.
pub(crate) fn lines_of(
    rewards: &[&Reward],
    from: usize,
    to: usize,
) -> Vec<(Formula, Vec<Formula>)> {
    // For each reward, its amounts from the last, with the share that is left of each.
    let parts_of = |reward: &&Reward| match reward.repeats(from, to) {
        [] => vec![(Formula::one(), reward.on_move(from, to))],
        repeats => repeats.iter().rev().map(|r| (r.share.clone(), r.amount.clone())).collect(),
    };
    let (mut parts, mut lines): (Vec<Vec<_>>, _) =
        (rewards.iter().map(parts_of).collect(), Vec::new());
    // Formulas have no order. Any cut keeps the means, and rewards from one list share their cuts.
    let is_less = |a: &Formula, b: &Formula| (a - b).is_negative();
    loop {
        let varying = parts.iter().filter(|own| own.len() > 1).map(|own| &own[own.len() - 1].0);
        let cut = varying.reduce(|a, b| if is_less(b, a) { b } else { a }).cloned();
        let rest = || parts.first().map_or(Formula::one(), |own| own[0].0.clone());
        let share = cut.clone().unwrap_or_else(rest);
        lines.push((share.clone(), parts.iter().map(|own| own[own.len() - 1].1.clone()).collect()));
        if cut.is_none() {
            return lines;
        }
        for own in &mut parts {
            let last = own.len() - 1;
            own[last].0 = &own[last].0 - &share;
            own.pop_if(|(left, _)| left.is_zero() && last > 0);
        }
    }
}
