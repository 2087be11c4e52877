//! The one number that `best`, `sensitivity` and `tune` are about.

use dashu_ratio::RBig;
use serde::Deserialize;

use super::discount::discount_rate;
use super::number_list::{GivenNumber, NumberList, furthest};
use super::state_set::{StateSet, target_or_outcomes, unmarked};
use crate::chain::model::Model;
#[cfg(feature = "report")]
use crate::number::printing::as_typed;
use crate::{Action, Error, Remedy, Result, Setting};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ObjectiveOptions {
    /// A state or label to reach; may be repeated. Alone, the objective is the chance of that
    #[cfg_attr(feature = "cli", arg(long, value_name = "STATE", allow_negative_numbers = true))]
    pub(crate) target: Vec<StateSet>,

    /// A state or label that must not come first; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "STATE", allow_negative_numbers = true))]
    pub(crate) avoid: Vec<StateSet>,

    /// The objective is the mean number of steps until the target, or else until the chain ends
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) steps: bool,

    /// The objective is the expected total of this reward
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) reward: Option<String>,

    /// Pay this reward once, for the state in which a run stops; it adds to the reward
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) payoff: Option<String>,

    /// Count only the first K moves
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", allow_negative_numbers = true))]
    pub(crate) within: Option<GivenNumber>,

    /// Weigh each move by 1/(1 + R) of the one before
    #[cfg_attr(feature = "cli", arg(long, value_name = "R", allow_hyphen_values = true))]
    pub(crate) discount_rate: Option<GivenNumber>,

    /// Weigh each move by F of the one before
    #[cfg_attr(feature = "cli", arg(long, value_name = "F", allow_hyphen_values = true))]
    #[cfg_attr(feature = "cli", arg(conflicts_with = "discount_rate"))]
    pub(crate) discount_factor: Option<GivenNumber>,

    /// The objective is the reward's long-run mean for one move
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) long_run: bool,
}

impl ObjectiveOptions {
    pub(crate) fn is_about_a_reward(&self) -> bool {
        self.reward.is_some() || self.payoff.is_some()
    }

    pub(crate) fn is_a_chance(&self) -> bool {
        !self.steps && !self.is_about_a_reward()
    }

    pub(super) fn has_discount(&self) -> bool {
        self.discount_rate.is_some() || self.discount_factor.is_some()
    }

    /// Whether it is a reward within a horizon or with a discount.
    pub(super) fn is_a_total(&self) -> bool {
        self.is_about_a_reward() && (self.within.is_some() || self.has_discount())
    }

    pub(super) fn discount_rate(&self, model: &Model) -> Result<RBig> {
        discount_rate(model, &self.discount_rate, &self.discount_factor)
    }

    /// The number of moves that count. The chain has no rates.
    pub(super) fn horizon(&self, model: &Model) -> Result<Option<u64>> {
        furthest(model, &self.horizons())
    }

    pub(super) fn horizons(&self) -> Vec<NumberList> {
        Vec::from_iter(self.within.clone().map(Into::into))
    }

    /// Refuses options that make no one objective.
    pub(super) fn check(&self, is_discounted: bool) -> Result<()> {
        let (has_target, is_chance) = (!self.target.is_empty(), self.is_a_chance());
        let discount =
            if self.discount_rate.is_some() { "discount_rate" } else { "discount_factor" };
        let long_run = "the long run is about the moves of a run that never stops";
        let misfits = [
            (
                self.steps && self.is_about_a_reward(),
                "the objective is the steps or a reward, not both",
                "steps",
            ),
            (
                !self.avoid.is_empty() && !is_chance,
                "only a chance can have states to avoid",
                "avoid",
            ),
            (
                self.long_run && self.reward.is_none(),
                "the long run is the mean of a reward",
                "long_run",
            ),
            (self.long_run && has_target, long_run, "target"),
            (self.long_run && self.within.is_some(), long_run, "within"),
            (self.long_run && self.payoff.is_some(), long_run, "payoff"),
            (self.long_run && is_discounted, "the long run has no discount", discount),
            (is_discounted && !self.is_about_a_reward(), "only a reward has a discount", discount),
            (
                self.steps && self.within.is_some(),
                "the steps are counted until the target, however many",
                "within",
            ),
        ];
        if is_chance && !has_target {
            let remedies = [
                Setting::open("target", "STATE"),
                Setting::on("steps"),
                Setting::open("reward", "NAME"),
            ];
            return Err(Error::Unsuitable {
                reason: "there is no objective".into(),
                remedies: remedies.map(|setting| Remedy::using(setting, "")).into(),
            });
        }
        let misfit = misfits.into_iter().find(|(applies, ..)| *applies);
        misfit.map_or(Ok(()), |(_, reason, option)| {
            Err(Error::unsuitable(reason, Action::Omit(option)))
        })
    }

    /// [`Self::check`] for a chain, where a total is that of `total`.
    pub(crate) fn check_for_a_chain(&self) -> Result<()> {
        self.check(self.has_discount())?;
        if self.is_a_total() && !self.target.is_empty() {
            return Err(Error::unsuitable(
                "a total within a horizon or with a discount does not stop at a target",
                Action::Omit("target"),
            ));
        } else if self.is_a_total() && self.payoff.is_some() && self.within.is_none() {
            return Err(Error::unsuitable(
                "a total over all moves has no last state to pay for",
                Remedy::using(Setting::open("within", "K"), ""),
            ));
        }
        Ok(())
    }

    /// The states from which it is not settled at once.
    pub(super) fn open_starts(&self, model: &Model) -> Result<Vec<usize>> {
        Ok(if self.is_a_total() || self.long_run {
            (0..model.len()).collect()
        } else {
            unmarked(&target_or_outcomes(model, &self.target)?)
        })
    }

    /// Such as "chance of reaching won within 50".
    #[cfg(feature = "report")]
    pub(crate) fn in_words(&self) -> String {
        let names = self
            .target
            .iter()
            .map(|set| if let StateSet::Named(name) = set { name } else { "the target" });
        let (target, amount) = (
            Vec::from_iter(names).join(" or "),
            self.reward.as_ref().or(self.payoff.as_ref()).map_or("steps", |name| name),
        );
        let within = self
            .within
            .as_ref()
            .map_or(String::new(), |horizon| format!(" within {}", as_typed(&horizon.value)));
        match target.is_empty() {
            _ if self.long_run => format!("long-run mean of {amount}"),
            _ if self.is_a_total() => format!(
                "{}total of {amount}{within}",
                if self.has_discount() { "discounted " } else { "" }
            ),
            _ if self.is_a_chance() => format!("chance of reaching {target}{within}"),
            true => format!("mean {amount} until an outcome"),
            false => format!("mean {amount} until {target}"),
        }
    }
}

/// Gives a builder whose options have an `objective` the methods that choose it.
macro_rules! objective_methods {
    () => {
        /// Stops a run in these states or labels. With no other option, the objective is the chance of reaching them.
        pub fn target(mut self, states: impl IntoIterator<Item = impl $crate::State<S>>) -> Self {
            let set = self.0.state_set(self.0.chain.mark(states));
            self.0.options.objective.target.push(set);
            self
        }

        /// [`Self::target`] for the states that pass a test.
        pub fn target_where(mut self, test: impl FnMut(&S::Value) -> bool) -> Self {
            let set = self.0.state_set(Ok(self.0.chain.states().map(test).collect()));
            self.0.options.objective.target.push(set);
            self
        }

        /// Counts the target as missed once one of these is entered.
        pub fn avoid(mut self, states: impl IntoIterator<Item = impl $crate::State<S>>) -> Self {
            let set = self.0.state_set(self.0.chain.mark(states));
            self.0.options.objective.avoid.push(set);
            self
        }

        /// Makes the objective the mean number of steps until the target, or without one, until the chain ends.
        pub fn steps(mut self) -> Self {
            let objective = &mut self.0.options.objective;
            (objective.steps, objective.reward, objective.payoff) = (true, None, None);
            self
        }

        /// Makes the objective the expected total of a reward.
        pub fn reward(mut self, name: &str) -> Self {
            let objective = &mut self.0.options.objective;
            (objective.steps, objective.reward) = (false, Some(name.into()));
            self
        }

        /// Pays a state reward once, for the state in which a run stops. It adds to the `reward`, or stands alone.
        pub fn payoff(mut self, name: &str) -> Self {
            let objective = &mut self.0.options.objective;
            (objective.steps, objective.payoff) = (false, Some(name.into()));
            self
        }

        /// Counts only so many moves.
        pub fn within(mut self, horizon: impl $crate::analysis::Horizon) -> Self {
            self.0.options.objective.within = Some(horizon.horizon().into());
            self
        }

        /// Weighs each move by 1/(1 + `rate`) of the one before.
        pub fn discount_rate(mut self, rate: impl $crate::Weight) -> Self {
            let rate =
                self.0.checked(rate.exact().ok_or_else($crate::analysis::discount::over_zero));
            self.0.options.objective.discount_rate = rate.map(Into::into);
            self
        }

        /// Weighs each move by this factor of the one before. It is above 0 and at most 1.
        pub fn discount_factor(mut self, factor: impl $crate::Weight) -> Self {
            let factor =
                self.0.checked(factor.exact().ok_or_else($crate::analysis::discount::over_zero));
            self.0.options.objective.discount_factor = factor.map(Into::into);
            self
        }

        /// Makes the objective the long-run mean of the `reward` for one move.
        pub fn long_run(mut self) -> Self {
            self.0.options.objective.long_run = true;
            self
        }
    };
}
pub(crate) use objective_methods;
