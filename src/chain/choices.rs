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
use crate::graph::groups::Pattern;
use crate::graph::rows::Rows;
use crate::number::extended::ExtendedFloat;
use crate::number::formula::Formula;
use crate::number::naturals::Naturals;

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
        Self { first, actions, by_row: OnceLock::new(), table, edges, rewards }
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

    /// About the chance of the move at a place.
    pub(crate) fn chance(&self, choice: usize, entry: usize) -> f64 {
        ExtendedFloat::ratio(&self.weights().get(entry), &self.total(choice)).scaled_down(0)
    }

    pub(crate) fn arena(&self) -> Arena<'_> {
        Arena::new(&self.first, &self.actions.owners, self.moves())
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
        self.reward(reward).is_some_and(|reward| !reward.edges.is_empty())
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
        let (mut earnings, mut places) = (Amounts::zeros(self.len()), 0..0);
        for (state, amount) in on_states {
            for choice in self.of(*state as usize) {
                let whole = amount.as_whole().zip(i64::try_from(self.total(choice)).ok());
                match whole.and_then(|(amount, total)| amount.checked_mul(total)) {
                    Some(whole) => earnings.add_whole(choice, whole),
                    None => earnings.add(choice, amount.number() * self.total(choice)),
                }
            }
        }
        let Some(reward) = self.reward(name) else { return earnings };
        // In the order that the moves were given, memory is read straight through.
        for (row, moves) in self.edges.stretches() {
            let (choice, later) = (row - self.state_count(), reward.edges[places.end..].iter());
            places = places.end..places.end + later.take_while(|&&edge| edge < moves.end).count();
            match self.whole_earning(reward, row, places.clone()) {
                Some(whole) => earnings.add_whole(choice, whole),
                None => earnings.add(choice, self.any_earning(reward, choice, places.clone())),
            }
        }
        earnings
    }

    /// `None` unless the weights are short and the amounts are whole, as those of most large files are.
    #[inline]
    fn whole_earning(
        &self,
        reward: &EdgeReward,
        row: usize,
        mut places: Range<usize>,
    ) -> Option<i64> {
        let scale = self.table.scales.as_ref().map_or(Some(1), |scales| scales.word(row))?;
        places.try_fold(0_i64, |sum, place| {
            let weight =
                i64::try_from(self.edges.scaled_weight(reward.edges[place] as usize, scale)?)
                    .ok()?;
            sum.checked_add(weight.checked_mul(reward.amounts.whole(place)?)?)
        })
    }

    fn any_earning(&self, reward: &EdgeReward, choice: usize, places: Range<usize>) -> RBig {
        let (mut sum, mut weight) = (RBig::ZERO, UBig::ZERO);
        for place in places.clone() {
            weight += self.weight_of(choice, reward.edges[place] as usize);
            if place + 1 == places.end || !reward.amounts.are_shared(place, place + 1) {
                sum += reward.amounts.get(place).number() * std::mem::take(&mut weight);
            }
        }
        sum
    }
}
