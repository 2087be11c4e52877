//! The rewards that a question sums, and the payoff that is added to each where a run stops.

use std::borrow::Cow;

use dashu_ratio::RBig;
use num_traits::Zero;

use super::linear::measure::Measure;
use super::table::Axis;
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::chain::timeline::Outlook;
use crate::message::quoting::Quoted;
use crate::number::formula::Formula;
use crate::{Error, Remedy, Result, Setting};

pub(super) struct Earnings<'a> {
    /// Without repeats, each where it was last named. A payoff that stands alone has an empty one.
    pub(super) rewards: Vec<Cow<'a, Reward>>,
    pub(super) payoff: Option<&'a Reward>,
}

impl<'a> Earnings<'a> {
    pub(super) fn named(model: &'a Model, names: &[String], payoff: Option<&str>) -> Result<Self> {
        let last = (0..names.len()).filter(|&number| !names[number + 1..].contains(&names[number]));
        let rewards = last.map(|number| model.reward(&names[number]).map(Cow::Borrowed));
        let mut rewards = rewards.collect::<Result<Vec<_>>>()?;
        let payoff = payoff.map(|name| model.reward(name)).transpose()?;
        if let Some(Reward { name, on_states, on_moves, .. }) = payoff {
            if on_states.is_empty() && !on_moves.is_empty() {
                return Err(only_on_moves(name));
            } else if rewards.is_empty() {
                rewards.push(Cow::Owned(Reward::named(name)));
            }
        }
        Ok(Self { rewards, payoff })
    }

    /// For runs that stop in some states. Each move into one that `is_paid` then earns the payoff.
    pub(super) fn until(
        self,
        model: &Model,
        is_paid: impl Fn(usize) -> bool,
        is_stop: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        if let Some(prize) = self.rewards.iter().find(|reward| is_a_prize(reward, &is_stop)) {
            return Err(unearned(prize));
        }
        Ok(self.paying(model, is_paid, is_stop, &RBig::ONE))
    }

    /// [`Self::until`] without its check, where a move earns the payoff times a factor.
    pub(super) fn paying(
        mut self,
        model: &Model,
        is_paid: impl Fn(usize) -> bool,
        is_stop: impl Fn(usize) -> bool,
        factor: &RBig,
    ) -> Self {
        let (Some(payoff), factor) = (self.payoff, Formula::from(factor.clone())) else {
            return self;
        };
        let mut arrivals = Vec::new();
        for from in (0..model.len()).filter(|&from| !is_stop(from)) {
            let ends = model.rows.columns(from).iter().filter(|&&to| is_paid(to as usize));
            let paid = ends.map(|&to| ((from as u32, to), payoff.on_state(to as usize) * &factor));
            arrivals.extend(paid.filter(|(_, amount)| !amount.is_zero()));
        }
        self.rewards
            .iter_mut()
            .for_each(|reward| reward.to_mut().add_on_moves(arrivals.iter().cloned()));
        self
    }

    /// What a run gets that starts in a state which is paid for, unless that is 0.
    pub(super) fn at_once(&self, start: usize) -> Option<Formula> {
        Some(self.payoff?.on_state(start)).filter(|amount| !amount.is_zero())
    }

    pub(super) fn measures(
        &self,
        model: &Model,
        has_variance: bool,
    ) -> impl Iterator<Item = Measure<'_>> {
        self.rewards.iter().map(move |reward| Measure::of_reward(model, reward, has_variance))
    }

    /// `None` if nothing is summed.
    pub(super) fn axis(&self) -> Option<Axis> {
        let names = self.rewards.iter().map(|reward| &reward.name);
        (names.len() > 0).then(|| Axis::of_names("reward", names).unless_alone())
    }
}

/// Whether a reward has amounts, but none that a run can earn before it stops.
pub(crate) fn is_a_prize(reward: &Reward, is_stop: impl Fn(usize) -> bool) -> bool {
    let Reward { on_states, on_moves, on_repeats, .. } = reward;
    let has_only_states = on_moves.is_empty() && on_repeats.is_empty() && !on_states.is_empty();
    has_only_states && on_states.iter().all(|(state, _)| is_stop(*state as usize))
}

/// The refusal of a reward that [is a prize](is_a_prize).
pub(super) fn unearned(prize: &Reward) -> Error {
    let reason = format!(
        "{} has amounts only in states where a run stops, so a run never earns it on a move",
        Quoted(&prize.name)
    );
    Error::unsuitable(
        reason,
        Remedy::using(
            Setting::text("payoff", &prize.name),
            "in its place, to pay it once at the end",
        ),
    )
}

/// The refusal of a payoff that has no amount in any state.
pub(super) fn only_on_moves(name: &str) -> Error {
    let reason =
        format!("a payoff is paid for a state, and {} has amounts only on moves", Quoted(name));
    Error::unsuitable(reason, Remedy::using(Setting::text("reward", name), "in its place"))
}

/// An outlook that reads some rewards and a payoff.
pub(super) fn reading<'a>(rewards: &'a [String], payoff: &'a Option<String>) -> Outlook<'a> {
    Outlook {
        earned: rewards.iter().map(String::as_str).collect(),
        paid: Vec::from_iter(payoff.as_deref()),
        ..Outlook::default()
    }
}
