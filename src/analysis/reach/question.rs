//! The options of `reach`, and the schema of its answer.

use serde::Deserialize;

use super::calculation::{
    PROBABILITY, REWARD, REWARD_GIVEN_REACHED, Reaching, STEPS, STEPS_GIVEN_REACHED,
};
use crate::Result;
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::question::{Ask, Inquiry, if_changing};
use crate::analysis::rewards::{Earnings, reading};
use crate::analysis::state_set::{StateSet, marked, stops, unmarked};
use crate::analysis::table::{Axis, Field, Gaps, Place, Table};
use crate::chain::model::Model;
use crate::chain::timeline::Outlook;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ReachOptions {
    /// A state or label to reach; may be repeated
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "STATE", allow_negative_numbers = true, required = true)
    )]
    pub(crate) target: Vec<StateSet>,

    /// A state or label that must not come first; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "STATE", allow_negative_numbers = true))]
    pub(crate) avoid: Vec<StateSet>,

    /// Also give the mean number of steps
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) steps: bool,

    /// Also give the expected total of this reward on the way; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) reward: Vec<String>,

    /// Pay this reward once, for the state of the target that a run enters; it adds to each reward
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) payoff: Option<String>,
}

impl Ask for ReachOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let &Inquiry { model, origins, .. } = inquiry;
        let (target, avoid) = (marked(model, &self.target)?, marked(model, &self.avoid)?);
        let earnings = Earnings::named(model, &self.reward, self.payoff.as_deref())?;
        let is_stop = |state: usize| target[state] || avoid[state] || model.is_absorbing(state);
        let earnings = earnings.until(model, |state| target[state], is_stop)?;
        let measures = &Vec::from_iter(
            earnings.measures(model, false).chain(self.steps.then_some(Measure::Time)),
        );
        let reachability =
            &Reachability::new(&model.rows, origins.states, &target, |state| avoid[state]);
        let mut evaluated = inquiry.evaluate(&Reaching {
            model,
            reachability,
            origins,
            measures,
            payoff: earnings.payoff,
        })?;

        // If every run arrives, the mean of those that do is the mean of all.
        let is_certain =
            |subject| origins.support(subject).iter().all(|&state| reachability.is_certain(state));
        let of_all_runs = |place: Place| match place {
            _ if STEPS_GIVEN_REACHED.holds(place) => Some(STEPS.at([])),
            _ => REWARD_GIVEN_REACHED.holds(place).then(|| REWARD.at([place.members[0]])),
        };
        let copies = evaluated.figures.iter().filter_map(|(subject, place, mean)| {
            Some((subject, of_all_runs(place).filter(|_| is_certain(subject))?, mean.clone()))
        });
        let copies = Figures::from_iter(copies);
        evaluated.figures.extend(copies);
        Ok(inquiry.table(self.fields(model, earnings.axis()), evaluated))
    }

    fn outlook(&self, model: &Model) -> Result<Option<Outlook<'_>>> {
        if_changing(model, || {
            Ok(Outlook {
                stops: stops(model, [&self.target, &self.avoid])?,
                ..reading(&self.reward, &self.payoff)
            })
        })
    }

    fn all_starts(&self, model: &Model) -> Result<Vec<usize>> {
        Ok(unmarked(&marked(model, &self.target)?))
    }

    fn is_one_solve(&self) -> bool {
        self.reward.is_empty() && self.payoff.is_none()
    }

    fn rewards(&self) -> &[String] {
        &self.reward
    }
}

impl ReachOptions {
    fn fields(&self, model: &Model, rewards: Option<Axis>) -> Vec<Field> {
        let mut fields = vec![Field::new(PROBABILITY, "probability")];
        if self.steps {
            let if_reached = model.by_clock("mean steps if reached", "mean time if reached");
            fields.push(
                Field::new(STEPS, model.by_clock("mean steps", "mean time"))
                    .with_gaps(Gaps::Infinite),
            );
            fields.push(Field::new(STEPS_GIVEN_REACHED, if_reached).with_gaps(Gaps::Undefined));
        }
        if let Some(rewards) = rewards {
            let by_reward = |key, wording| {
                Field::new(key, wording).along(rewards.clone()).with_gaps(Gaps::Undefined)
            };
            fields.push(by_reward(REWARD, "mean {reward}"));
            fields.push(by_reward(REWARD_GIVEN_REACHED, "mean {reward} if reached"));
        }
        fields
    }
}
