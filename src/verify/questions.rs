//! The leaves of a property, each as the question of a chain or that of a decision process.

use std::cell::Cell;

use dashu_int::ops::Abs;
use dashu_ratio::RBig;
use num_traits::Zero;

use super::quantity::{Quantity, nearest};
use crate::analysis::question::{Ask, answer};
use crate::analysis::rewards::is_a_prize;
use crate::analysis::starts::Choice;
use crate::analysis::state_set::StateSet;
use crate::analysis::{
    BestOptions, ObjectiveOptions, ReachOptions, StationaryOptions, TimeOptions, TotalOptions,
};
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::language::syntax::tree::Aim;
use crate::{Chain, Number, Precision, Result, WeightKind};

/// The name of a reward that a property adds. No model can have it.
const OWN: &str = "\"property\"";

/// Questions from some `starts`.
#[derive(Clone, Copy)]
pub(super) struct Asker<'a> {
    pub(super) chain: &'a Chain,
    pub(super) aim: Aim,
    pub(super) starts: &'a [usize],
    pub(super) precision: Precision,
    /// It is set once decimals have stood in for fractions that were not cheap.
    pub(super) has_spared_fractions: &'a Cell<bool>,
}

fn set(marked: &[bool]) -> Vec<StateSet> {
    vec![StateSet::Marked(marked.into())]
}

/// The model with a reward in its states, under the name [`OWN`].
fn paying(mut model: Model, amounts: impl IntoIterator<Item = crate::Formula>) -> Chain {
    let on_states = (0..).zip(amounts).filter(|(_, amount)| !amount.is_zero()).collect();
    model.rewards.push(Reward { on_states, ..Reward::named(OWN) });
    Chain::from_model(model)
}

impl Asker<'_> {
    fn model(&self) -> &Model {
        &self.chain.model
    }

    fn has_choices(&self) -> bool {
        self.model().choices.is_some()
    }

    fn ask(&self, question: &dyn Ask, key: &str) -> Result<Vec<Quantity>> {
        if self.starts.is_empty() {
            return Ok(Vec::new());
        }
        self.column(question, &Choice::Each(self.starts.into()), key)
    }

    fn column(&self, question: &dyn Ask, starts: &Choice, key: &str) -> Result<Vec<Quantity>> {
        let table = answer(question, self.chain, starts, self.precision)?;
        let field =
            table.fields.iter().find(|field| field.key == key).expect("the field was asked for");
        let column = Vec::from_iter(
            (0..table.len())
                .map(|record| Quantity::of(table.cell(record, field, field.first_place()))),
        );
        if table.digits.is_none()
            && column.iter().any(|own| matches!(own, Quantity::Answered(Number::Decimal(_))))
        {
            self.has_spared_fractions.set(true);
        }
        Ok(column)
    }

    fn best(&self, objective: ObjectiveOptions) -> Result<Vec<Quantity>> {
        self.ask(
            &BestOptions {
                max: self.aim == Aim::Max,
                min: self.aim == Aim::Min,
                objective,
                ..Default::default()
            },
            "value",
        )
    }

    fn all(&self, quantity: Quantity) -> Result<Vec<Quantity>> {
        Ok(vec![quantity; self.starts.len()])
    }

    /// The chance of reaching a target before any state to avoid, perhaps within a horizon.
    pub(super) fn chance(
        &self,
        target: &[bool],
        avoid: &[bool],
        within: Option<&RBig>,
    ) -> Result<Vec<Quantity>> {
        match within {
            _ if self.has_choices() => self.best(ObjectiveOptions {
                target: set(target),
                avoid: set(avoid),
                within: within.cloned().map(Into::into),
                ..ObjectiveOptions::default()
            }),
            None => self.ask(
                &ReachOptions { target: set(target), avoid: set(avoid), ..ReachOptions::default() },
                "probability",
            ),
            Some(horizon) => {
                let (chain, within) = (
                    &Chain::from_model(self.model().stopping_in(avoid)),
                    vec![[horizon.clone()].into_iter().collect()],
                );
                Asker { chain, ..*self }.ask(
                    &TimeOptions { target: set(target), within, ..TimeOptions::default() },
                    "within",
                )
            }
        }
    }

    /// Whether a reward has amounts only where a run has stopped.
    pub(super) fn is_unearned(&self, target: &[bool], reward: Option<&Reward>) -> bool {
        let model = self.model();
        reward.is_some_and(|own| {
            !model.choices.as_ref().is_some_and(|choices| choices.earns_on_moves(&own.name))
                && is_a_prize(own, |state| target[state] || model.is_absorbing(state))
        })
    }

    /// The mean of a reward until a target, or without one, the mean time. The starts must be sure to arrive.
    pub(super) fn until(&self, target: &[bool], reward: Option<&Reward>) -> Result<Vec<Quantity>> {
        let name = reward.map(|reward| reward.name.clone());
        if self.is_unearned(target, reward) {
            self.all(Quantity::whole(0))
        } else if self.has_choices() {
            self.best(ObjectiveOptions {
                target: set(target),
                steps: name.is_none(),
                reward: name,
                ..ObjectiveOptions::default()
            })
        } else {
            let question = ReachOptions {
                target: set(target),
                steps: name.is_none(),
                reward: name.into_iter().collect(),
                ..ReachOptions::default()
            };
            self.ask(&question, if reward.is_some() { "reward" } else { "steps" })
        }
    }

    pub(super) fn total(&self, reward: &str, within: Option<RBig>) -> Result<Vec<Quantity>> {
        if self.has_choices() {
            return self.best(ObjectiveOptions {
                reward: Some(reward.into()),
                within: within.map(Into::into),
                ..ObjectiveOptions::default()
            });
        }
        self.ask(
            &TotalOptions {
                reward: vec![reward.into()],
                within: vec![within.into_iter().collect()],
                ..TotalOptions::default()
            },
            "totals",
        )
    }

    /// The mean of some values at a horizon, where a run waits in the first of the `stops` that it meets.
    pub(super) fn at(
        &self,
        horizon: RBig,
        stops: &[bool],
        values: &[Quantity],
    ) -> Result<Vec<Quantity>> {
        self.paid(self.model().stopping_in(stops), values, &|own| match own.has_choices() {
            true => own.best(ObjectiveOptions {
                target: set(stops),
                payoff: Some(OWN.into()),
                within: Some(horizon.clone().into()),
                ..ObjectiveOptions::default()
            }),
            false => own.ask(
                &TotalOptions {
                    payoff: Some(OWN.into()),
                    within: vec![[horizon.clone()].into_iter().collect()],
                    ..TotalOptions::default()
                },
                "totals",
            ),
        })
    }

    /// The same after one move, however long that takes.
    pub(super) fn next(&self, values: &[Quantity]) -> Result<Vec<Quantity>> {
        let (mut jumps, none) = (self.model().clone(), vec![false; self.model().len()]);
        jumps.kind = WeightKind::Counts;
        Asker { chain: &Chain::from_model(jumps), ..*self }.at(RBig::ONE, &none, values)
    }

    /// Asks for the mean of some values as a payoff. That is off by no more than they are.
    fn paid(
        &self,
        model: Model,
        values: &[Quantity],
        ask: &dyn Fn(Asker) -> Result<Vec<Quantity>>,
    ) -> Result<Vec<Quantity>> {
        let Some((amounts, share)) = nearest(values) else { return self.all(Quantity::Unknown) };
        let may_cancel = !share.is_zero() && amounts.iter().any(|amount| amount.is_negative());
        let size = may_cancel
            .then(|| amounts.iter().map(|amount| amount.number().clone().abs()).max())
            .flatten();
        let means = ask(Asker { chain: &paying(model, amounts), ..*self })?;
        Ok(means.into_iter().map(|mean| mean.widened(&share, size.as_ref())).collect())
    }

    /// The long-run share of some states.
    pub(super) fn share(&self, states: &[bool]) -> Result<Vec<Quantity>> {
        let chain =
            &paying(self.model().clone(), states.iter().map(|&is_in| i64::from(is_in).into()));
        Asker { chain, ..*self }.long_run(OWN)
    }

    pub(super) fn long_run(&self, reward: &str) -> Result<Vec<Quantity>> {
        if self.has_choices() {
            return self.best(ObjectiveOptions {
                reward: Some(reward.into()),
                long_run: true,
                ..ObjectiveOptions::default()
            });
        }
        let question = StationaryOptions {
            reward: vec![reward.into()],
            has_only_means: true,
            ..StationaryOptions::default()
        };
        let (model, means) = (self.model(), self.column(&question, &Choice::NONE, "reward")?);
        if let [only] = &means[..] {
            return self.all(only.clone());
        }
        let outcomes =
            Vec::from_iter((0..model.len()).map(|state| model.classes().outcome_of(state)));
        let values = Vec::from_iter(
            outcomes
                .iter()
                .map(|outcome| outcome.map_or(Quantity::whole(0), |own| means[own].clone())),
        );
        let target = Vec::from_iter(outcomes.iter().map(Option::is_some));
        let question = ReachOptions {
            target: set(&target),
            payoff: Some(OWN.into()),
            ..ReachOptions::default()
        };
        self.paid(model.stopping_in(&target), &values, &|own| own.ask(&question, "reward"))
    }

    /// Asks only from the starts whose value is not `known`.
    pub(super) fn unless_known(
        &self,
        known: impl Fn(usize) -> Option<Quantity>,
        ask: impl FnOnce(Asker) -> Result<Vec<Quantity>>,
    ) -> Result<Vec<Quantity>> {
        let starts =
            &Vec::from_iter(self.starts.iter().copied().filter(|&start| known(start).is_none()));
        let mut asked =
            (if starts.is_empty() { Vec::new() } else { ask(Asker { starts, ..*self })? })
                .into_iter();
        Ok(self.starts.iter().filter_map(|&start| known(start).or_else(|| asked.next())).collect())
    }
}
