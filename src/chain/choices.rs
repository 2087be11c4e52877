//! What a decision process has in place of a row for each state: a row for each of the state's actions.
//!
//! A *choice* is one action of one state. Every state has at least one. That of a state with no action has no
//! name and no moves, and stays where it is.

use std::ops::Range;
use std::sync::OnceLock;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::amounts::{Amounts, EdgeReward};
use super::edges::{ByState, Edges, ScaledRows};
use super::names::ActionNames;
use super::reward::Reward;
use crate::graph::arena::Arena;
use crate::graph::groups::{Groups, Pattern};
use crate::graph::rows::Rows;
use crate::number::extended::ExtendedFloat;
use crate::number::formula::Formula;
use crate::number::naturals::Naturals;
use crate::parallel;

/// Summing a run of a reward takes the time of about so many multiplications.
const WORK_PER_RUN: usize = 8;

#[derive(Debug)]
pub(crate) struct Choices {
    /// The choices of the state `s` are `first[s]..first[s + 1]`.
    first: Vec<u32>,
    pub(crate) actions: ActionNames,
    /// An empty row for each state, and then the choices' rows.
    table: ScaledRows,
    /// The moves as they were given, which keep the rewards of their repeats apart.
    edges: Edges,
    by_row: OnceLock<ByState>,
    /// It serves every [`Arena`] of these choices.
    entering: OnceLock<Groups>,
    rewards: Vec<EdgeReward>,
}

/// One move of a choice, as it was given.
pub(crate) struct GivenMove {
    pub(crate) to: usize,
    /// In the terms of its choice's total.
    pub(crate) weight: UBig,
    edge: usize,
}

impl Choices {
    pub(super) fn new(
        actions: ActionNames,
        table: ScaledRows,
        edges: Edges,
        rewards: Vec<EdgeReward>,
    ) -> Self {
        let owners = &actions.owners;
        let is_first =
            |&choice: &usize| choice == 0 || owners.get(choice) != owners.get(choice - 1);
        let first = (0..=owners.len()).filter(is_first).map(|choice| choice as u32).collect();
        Self {
            first,
            actions,
            by_row: OnceLock::new(),
            entering: OnceLock::new(),
            table,
            edges,
            rewards,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.actions.owners.len()
    }

    pub(crate) fn state_count(&self) -> usize {
        self.first.len() - 1
    }

    /// How many of the choices are actions.
    pub(crate) fn action_count(&self) -> usize {
        self.actions.numbers.iter().filter(|&&number| number != ActionNames::NONE).count()
    }

    #[inline]
    pub(crate) fn of(&self, state: usize) -> Range<usize> {
        self.first[state] as usize..self.first[state + 1] as usize
    }

    #[inline]
    pub(crate) fn owner(&self, choice: usize) -> usize {
        self.actions.owners[choice] as usize
    }

    pub(crate) fn named(&self, state: usize, action: &str) -> Option<usize> {
        let number = self.actions.table.find(action)? as u32;
        self.of(state).find(|&choice| self.actions.numbers[choice] == number)
    }

    /// The states that have several actions.
    pub(crate) fn deciding(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.state_count()).filter(|&state| self.of(state).len() > 1)
    }

    #[inline]
    fn row(&self, choice: usize) -> usize {
        self.state_count() + choice
    }

    /// Where each choice may lead. A move's place here is its place among the [`Self::weights`].
    #[inline]
    pub(crate) fn moves(&self) -> Pattern<'_> {
        let all = self.table.rows.pattern();
        Pattern { offsets: &all.offsets[self.state_count()..], ..all }
    }

    #[inline]
    pub(crate) fn weights(&self) -> &Naturals {
        self.table.rows.weights()
    }

    /// For a sum over some of the weights.
    pub(crate) fn rows(&self) -> &Rows {
        &self.table.rows
    }

    /// The sum of a choice's weights. One with no moves counts as a loop of weight 1.
    #[inline]
    pub(crate) fn total(&self, choice: usize) -> UBig {
        self.table.rows.total(self.row(choice)).max(UBig::ONE)
    }

    /// The same, if it is under 2⁶³.
    #[inline]
    pub(crate) fn short_total(&self, choice: usize) -> Option<i64> {
        self.table.rows.totals().word(self.row(choice)).map(|total| total.max(1) as i64)
    }

    /// About the chance of the move at a place.
    pub(crate) fn chance(&self, choice: usize, entry: usize) -> f64 {
        match self.weights().word(entry).zip(self.short_total(choice)) {
            Some((weight, total)) => weight as f64 / total as f64,
            None => {
                ExtendedFloat::ratio(&self.weights().get(entry), &self.total(choice)).scaled_down(0)
            }
        }
    }

    pub(crate) fn arena(&self) -> Arena<'_> {
        Arena::new(&self.first, &self.actions.owners, self.moves(), &self.entering)
    }

    /// Whether all of a state's actions only loop.
    pub(crate) fn is_absorbing(&self, state: usize) -> bool {
        self.of(state)
            .flat_map(|choice| self.moves().columns(choice))
            .all(|&to| to as usize == state)
    }

    /// For each state, whether another may lead to it.
    pub(crate) fn entered(&self) -> Vec<bool> {
        let mut entered = vec![false; self.state_count()];
        for choice in 0..self.len() {
            for &to in self.moves().columns(choice) {
                entered[to as usize] |= to as usize != self.owner(choice);
            }
        }
        entered
    }

    pub(crate) fn given_moves(&self, choice: usize) -> impl Iterator<Item = GivenMove> {
        let given = move |edge| GivenMove {
            to: self.edges.target(edge),
            weight: self.weight_of(choice, edge),
            edge,
        };
        let by_row = self.by_row.get_or_init(|| self.edges.by_state(self.table.rows.len()));
        by_row.of(self.row(choice)).map(given).filter(|given| !given.weight.is_zero())
    }

    fn weight_of(&self, choice: usize, edge: usize) -> UBig {
        let (top, bottom) = self.edges.weight(edge);
        self.table
            .scales
            .as_ref()
            .map_or(top.clone(), |scales| scales.get(self.row(choice)) / bottom * top)
    }

    fn reward(&self, name: &str) -> Option<&EdgeReward> {
        self.rewards.iter().find(|reward| reward.name == name)
    }

    /// What a move earns of a reward, without that of its state.
    pub(crate) fn amount(&self, reward: &str, given: &GivenMove) -> Formula {
        self.reward(reward).map(|reward| reward.amount(given.edge)).unwrap_or_default()
    }

    pub(crate) fn earns_on_moves(&self, reward: &str) -> bool {
        self.reward(reward).is_some_and(|reward| !reward.runs.is_empty())
    }

    pub(crate) fn remove_reward(&mut self, name: &str) {
        self.rewards.retain(|reward| reward.name != name);
    }

    /// Gives the moves a new reward.
    pub(crate) fn add_reward<'a>(
        &mut self,
        name: &str,
        amounts: impl Iterator<Item = (GivenMove, &'a RBig)>,
    ) {
        let mut amounts: Vec<_> = amounts.map(|(given, amount)| (given.edge, amount)).collect();
        amounts.sort_unstable_by_key(|(edge, _)| *edge);
        let mut reward = EdgeReward::named(name);
        amounts.into_iter().for_each(|(edge, amount)| reward.push(edge, amount.clone().into()));
        self.rewards.push(reward);
    }

    /// For each choice, its mean amount of a reward times its total. That includes its state's amount.
    pub(crate) fn earnings(&self, Reward { name, on_states, .. }: &Reward) -> Amounts {
        let mut earnings = Amounts::zeros(self.len());
        for (state, amount) in on_states {
            for choice in self.of(*state as usize) {
                let whole = amount.as_whole().zip(self.short_total(choice));
                match whole.and_then(|(amount, total)| amount.checked_mul(total)) {
                    Some(whole) => earnings.add_whole(choice, whole),
                    None => earnings.add(choice, amount.number() * self.total(choice)),
                }
            }
        }
        let Some(reward) = self.reward(name) else { return earnings };

        let (count, work) = (self.edges.stretch_count(), WORK_PER_RUN * reward.runs.len());
        let size = count.div_ceil(parallel::threads_for(work)).max(1);
        let shares = (0..count).step_by(size).map(|first| first..count.min(first + size));
        let parts =
            parallel::map(shares.collect(), work, |share| self.stretch_earnings(reward, share));
        let (mut stretches, states) = (self.edges.stretches(), self.state_count());
        for part in parts {
            for (place, (row, _)) in (0..part.len()).zip(&mut stretches) {
                match part.whole(place) {
                    Some(whole) => earnings.add_whole(row - states, whole),
                    None => earnings.add(row - states, part.get(place).number().clone()),
                }
            }
        }
        earnings
    }

    /// For each of some stretches, its moves' amounts times their weights. In the order that the moves were given, memory
    /// is read straight through.
    fn stretch_earnings(&self, reward: &EdgeReward, stretches: Range<usize>) -> Amounts {
        let (mut earnings, first_move) =
            (Amounts::with_capacity(stretches.len()), self.edges.stretch(stretches.start).1.start);
        let mut first_run = reward.runs.partition_point(|run| run.end <= first_move);
        for (row, moves) in stretches.map(|stretch| self.edges.stretch(stretch)) {
            let scale = self.table.scales.as_ref().map_or(Some(1), |scales| scales.word(row));
            let (mut whole, mut rest) = (0_i64, None);
            for (place, run) in (first_run..)
                .zip(&reward.runs[first_run..])
                .take_while(|(_, run)| run.start < moves.end)
            {
                first_run += usize::from(run.end <= moves.end);
                let edges = run.start.max(moves.start) as usize..run.end.min(moves.end) as usize;
                // In most large files the weights are short, and the amounts are whole.
                let sum = || {
                    let weight =
                        i64::try_from(self.edges.scaled_weight(edges.clone(), scale?)?).ok()?;
                    whole.checked_add(weight.checked_mul(reward.amounts.whole(place)?)?)
                };
                match sum() {
                    Some(sum) => whole = sum,
                    None => {
                        *rest.get_or_insert(RBig::ZERO) += self.earning(
                            row - self.state_count(),
                            edges,
                            &reward.amounts.get(place),
                        )
                    }
                }
            }
            match rest {
                Some(rest) => earnings.push((rest + RBig::from(whole)).into()),
                None => earnings.push_whole(whole),
            }
        }
        earnings
    }

    /// Of some of a choice's moves, which each earn an amount.
    fn earning(&self, choice: usize, edges: Range<usize>, amount: &Formula) -> RBig {
        amount.number() * edges.map(|edge| self.weight_of(choice, edge)).sum::<UBig>()
    }
}
