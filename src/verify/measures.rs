//! PRISM's measures, once their sets of states and their bounds are known.

use dashu_int::UBig;
use dashu_ratio::RBig;
use num_traits::One;

use super::graph::{Extremes, earns_for_ever, extremes};
use super::quantity::Quantity;
use super::questions::Asker;
use crate::chain::reward::Reward;
use crate::chain::unrolled::{Unrolled, unroll};
use crate::language::syntax::tree::Aim;
use crate::message::quoting::Quoted;
use crate::{Chain, Error, Remedy, Result};

/// A limit on the steps, the time or a reward.
pub(super) struct End {
    pub(super) value: RBig,
    pub(super) is_strict: bool,
}

/// The chance of reaching a `goal` through states that `hold`, between two limits.
pub(super) struct Path {
    pub(super) hold: Vec<bool>,
    pub(super) goal: Vec<bool>,
    pub(super) earliest: Option<End>,
    pub(super) latest: Option<End>,
}

fn zero_or_one(is_one: bool) -> Quantity {
    Quantity::whole(is_one.into())
}

impl Path {
    pub(super) fn chances(&self, asker: Asker) -> Result<Vec<Quantity>> {
        let has_rates = asker.chain.model.has_rates();
        let skipped = |end: &End| RBig::from(u8::from(end.is_strict && !has_rates));
        let first = self.earliest.as_ref().map_or(RBig::ZERO, |end| &end.value + skipped(end));
        let length = self.latest.as_ref().map(|end| &end.value - skipped(end) - &first);
        let is_open =
            |end: &Option<End>| has_rates && end.as_ref().is_some_and(|end| end.is_strict);
        if length
            .as_ref()
            .is_some_and(|own| *own < RBig::ZERO || own.is_zero() && is_open(&self.latest))
        {
            return Ok(vec![Quantity::whole(0); asker.starts.len()]);
        } else if first.is_zero() && !is_open(&self.earliest) {
            return self.without_delay(asker, length.as_ref());
        }
        // A run must first keep to the states that hold. In steps, it may leave them on its last move.
        let everywhere = Asker { starts: &Vec::from_iter(0..self.hold.len()), ..asker };
        let mut values = self.without_delay(everywhere, length.as_ref())?;
        if !has_rates {
            values = everywhere.next(&values)?;
        }
        let stops = Vec::from_iter(self.hold.iter().map(|holds| !holds));
        values
            .iter_mut()
            .zip(&stops)
            .filter(|(_, stops)| **stops)
            .for_each(|(value, _)| *value = Quantity::whole(0));
        // With rates, digits could never show that a chance is 1.
        let falls_short = Vec::from_iter(
            values.iter().map(|own| !matches!(own, Quantity::Exact(chance) if chance.is_one())),
        );
        let may_fail =
            extremes(&asker.chain.model, &self.hold, &falls_short, Aim::Max)?.is_possible;
        asker.unless_known(
            |state| (!may_fail[state]).then(|| Quantity::whole(1)),
            |asker| asker.at(first - RBig::from(u8::from(!has_rates)), &stops, &values),
        )
    }

    fn without_delay(&self, asker: Asker, within: Option<&RBig>) -> Result<Vec<Quantity>> {
        let Extremes { is_possible, is_certain } =
            extremes(&asker.chain.model, &self.hold, &self.goal, asker.aim)?;
        let target = if within.is_some() { &self.goal } else { &is_certain };
        let is_known = |state: usize| {
            target[state] || !is_possible[state] || within.is_some_and(RBig::is_zero)
        };
        let avoid = Vec::from_iter(is_possible.iter().map(|is_possible| !is_possible));
        asker.unless_known(
            |state| is_known(state).then(|| zero_or_one(target[state])),
            |asker| asker.chance(target, &avoid, within),
        )
    }

    /// Without limits, a number on the right side of 0 and of 1 for each start.
    pub(super) fn qualitative_chances(&self, asker: Asker) -> Result<Vec<Quantity>> {
        let Extremes { is_possible, is_certain } =
            extremes(&asker.chain.model, &self.hold, &self.goal, asker.aim)?;
        let halves = |&state: &usize| {
            RBig::from(u8::from(is_possible[state]) + u8::from(is_certain[state]))
                / UBig::from(2_u8)
        };
        Ok(asker.starts.iter().map(|state| Quantity::Exact(halves(state).into())).collect())
    }

    /// With limits on the total of a reward. A state of the unrolled model has the total so far, until that is settled.
    pub(super) fn chances_by_reward(&self, asker: Asker, reward: &Reward) -> Result<Vec<Quantity>> {
        let Self { hold, goal, earliest, latest } = self;
        let is_early = |total: &RBig| {
            earliest
                .as_ref()
                .is_some_and(|end| *total < end.value || end.is_strict && *total == end.value)
        };
        let is_late = |total: &RBig| {
            latest
                .as_ref()
                .is_some_and(|end| *total > end.value || end.is_strict && *total == end.value)
        };
        let beyond =
            latest.as_ref().or(earliest.as_ref()).map_or(RBig::ZERO, |end| &end.value + RBig::ONE);
        let add = &|total: &RBig, amount: &RBig| match total + amount {
            _ if *amount < RBig::ZERO => Err(Error::unsuitable(
                format!(
                    "a bound needs a reward that never falls, and {} has the amount {amount}",
                    Quoted(&reward.name)
                ),
                Remedy::edit("make each amount 0 or more"),
            )),
            sum => Ok(if is_late(&sum) || latest.is_none() && !is_early(&sum) {
                beyond.clone()
            } else {
                sum
            }),
        };
        let is_possible = extremes(&asker.chain.model, hold, goal, Aim::Max)?.is_possible;
        let has_arrived =
            |state: usize, total: &RBig| goal[state] && !is_early(total) && !is_late(total);
        let stops = &|state: usize, total: &RBig| {
            has_arrived(state, total) || !hold[state] || !is_possible[state] || is_late(total)
        };
        let Unrolled { model, origins, layers } =
            unroll(&asker.chain.model, reward, asker.starts, add, stops)?;
        let goal = Vec::from_iter(
            origins
                .iter()
                .map(|&(state, layer)| has_arrived(state as usize, &layers[layer as usize])),
        );
        let (chain, starts) = (&Chain::from_model(model), &Vec::from_iter(0..asker.starts.len()));
        Self { hold: vec![true; goal.len()], goal, earliest: None, latest: None }
            .without_delay(Asker { chain, starts, ..asker }, None)
    }
}

/// The mean of a reward or of the time until a goal, which is infinite if that may be missed.
pub(super) fn until(asker: Asker, goal: &[bool], reward: Option<&Reward>) -> Result<Vec<Quantity>> {
    let model = &asker.chain.model;
    // The least mean is over the policies that are sure to arrive, and the question finds those itself.
    let is_certain =
        if asker.aim == Aim::Min && model.choices.is_some() && !asker.is_unearned(goal, reward) {
            vec![true; goal.len()]
        } else {
            extremes(model, &vec![true; goal.len()], goal, asker.aim.opposite())?.is_certain
        };
    let known = |state: usize| {
        if goal[state] {
            Some(Quantity::whole(0))
        } else {
            (!is_certain[state]).then_some(Quantity::INFINITE)
        }
    };
    asker.unless_known(known, |asker| asker.until(goal, reward))
}

pub(super) fn total(asker: Asker, reward: &Reward) -> Result<Vec<Quantity>> {
    let is_infinite = earns_for_ever(&asker.chain.model, reward, asker.aim)?;
    asker.unless_known(
        |state| is_infinite[state].then_some(Quantity::INFINITE),
        |asker| asker.total(&reward.name, None),
    )
}

/// The mean of a reward's amount in the state at a horizon.
pub(super) fn instantaneous(asker: Asker, reward: &Reward, horizon: RBig) -> Result<Vec<Quantity>> {
    let mut values = vec![Quantity::whole(0); asker.chain.model.len()];
    reward
        .on_states
        .iter()
        .for_each(|(state, amount)| values[*state as usize] = Quantity::Exact(amount.clone()));
    asker.at(horizon, &vec![false; values.len()], &values)
}

pub(super) fn next(asker: Asker, states: &[bool]) -> Result<Vec<Quantity>> {
    asker.next(&Vec::from_iter(states.iter().copied().map(zero_or_one)))
}
