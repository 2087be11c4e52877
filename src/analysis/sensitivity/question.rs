//! The options of `sensitivity`, and the schema of its answer.

use serde::Deserialize;

use super::calculation::{Differentiating, LABELS, Levers, MOVES, PARAMETERS, STATES, VALUE};
use super::changes::{changes, template};
use super::objective::Objective;
use super::removal::Sets;
use crate::analysis::labels;
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::question::{Ask, Inquiry};
use crate::analysis::rewards::Earnings;
use crate::analysis::state_set::{StateSet, target_or_outcomes, unmarked};
use crate::analysis::table::{Axis, Field, Gaps, Table};
use crate::chain::model::Model;
use crate::message::quoting::Quoted;
use crate::{Action, Error, Note, NoteKind, Remedy, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(group = clap::ArgGroup::new("answer").required(true).multiple(true)))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SensitivityOptions {
    /// A state or label to reach; may be repeated
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "STATE", allow_negative_numbers = true, group = "answer")
    )]
    pub(crate) target: Vec<StateSet>,

    /// Ask about the mean number of steps
    #[cfg_attr(feature = "cli", arg(long, group = "answer", conflicts_with_all = ["reward", "payoff"]))]
    pub(crate) steps: bool,

    /// Ask about the expected total of this reward
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", group = "answer"))]
    pub(crate) reward: Option<String>,

    /// Ask about this reward, paid once for the state in which a run stops; it adds to the reward
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", group = "answer"))]
    pub(crate) payoff: Option<String>,

    /// What is changed
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value = "moves"))]
    pub(crate) by: Lever,
}

/// What a sensitivity is to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Lever {
    /// The derivative by each move's probability, while its state's others give way, or by its rate
    #[default]
    Moves,
    /// The share of the chance that is lost if a state, or a fitted chain's symbol, must be avoided
    States,
    /// The share of the chance that is lost if all the states of a label must be avoided
    Labels,
    /// The derivative by each parameter, at its value
    Parameters,
}

impl Ask for SensitivityOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let &Inquiry { model, origins, .. } = inquiry;
        model.check_numbers("what was asked")?;
        let stops = self.stops(model)?;
        let earnings = Earnings::named(model, self.rewards(), self.payoff.as_deref())?;
        let earnings = &earnings.until(
            model,
            |state| stops[state],
            |state| stops[state] || model.is_absorbing(state),
        )?;
        let reachability = Reachability::new(&model.rows, origins.states, &stops, |_| false);
        let unsure = origins.states.iter().find(|&&start| !reachability.is_certain(start));
        if let Some(&start) = unsure.filter(|_| self.is_about_a_mean()) {
            return Err(Error::unsuitable(
                format!(
                    "from {} the target may be missed, so there is no mean",
                    Quoted(&(inquiry.name)(start))
                ),
                Remedy::edit("leave the target out, to stop at any outcome"),
            ));
        }
        let symbols = (self.by == Lever::States).then(|| model.symbol_sets()).flatten();
        let levers = match self.by {
            Lever::Moves => Levers::Moves,
            Lever::States => symbols.as_deref().map_or(Levers::States, Levers::Symbols),
            Lever::Labels => labels::check(model).map(|()| Levers::Labels(&model.labels))?,
            Lever::Parameters => {
                let stopped = origins.states.iter().copied().filter(|&start| stops[start]);
                let mut states: Vec<_> = reachability.reached().chain(stopped).collect();
                states.sort_unstable();
                Levers::Parameters(changes(
                    model,
                    [self.reward.as_deref(), self.payoff.as_deref()],
                    &stops,
                    &states,
                )?)
            }
        };
        let fields = vec![Field::new(VALUE, "value"), field_of(&levers, model)?.ranked()];
        let measure =
            earnings.measures(model, false).next().or(self.steps.then_some(Measure::Time));
        let objective = Objective::new(model, &reachability, measure, !self.is_by_removal());
        let evaluated =
            inquiry.evaluate(&Differentiating { objective, origins, earnings, levers })?;
        let is_flat = self.by == Lever::Moves && evaluated.figures.len() == origins.subject_count();
        let mut table = inquiry.table(fields, evaluated);
        let flat = "no move is listed, since the answer or every move on the way is certain";
        table.text_notes.extend(is_flat.then(|| Note::new(NoteKind::Remark, flat)));
        Ok(table)
    }

    fn all_starts(&self, model: &Model) -> Result<Vec<usize>> {
        Ok(unmarked(&self.stops(model)?))
    }

    fn rewards(&self) -> &[String] {
        self.reward.as_slice()
    }
}

impl SensitivityOptions {
    fn is_about_a_reward(&self) -> bool {
        self.reward.is_some() || self.payoff.is_some()
    }

    fn is_about_a_mean(&self) -> bool {
        self.steps || self.is_about_a_reward()
    }

    fn is_by_removal(&self) -> bool {
        matches!(self.by, Lever::States | Lever::Labels)
    }

    /// The target, or else the outcomes.
    fn stops(&self, model: &Model) -> Result<Vec<bool>> {
        if self.target.is_empty() && !self.is_about_a_mean() {
            let remedy = Remedy::edit("name a target, the steps or a reward");
            Err(Error::unsuitable("a sensitivity needs an answer to be about", remedy))
        } else if self.steps && self.is_about_a_reward() {
            Err(Error::unsuitable(
                "a sensitivity is about the steps or a reward, not both",
                Action::Omit("steps"),
            ))
        } else if self.is_about_a_mean() && self.is_by_removal() {
            let reason = "a removal effect is a share of the chance of reaching a target";
            Err(Error::unsuitable(reason, Remedy::edit("name only a target, or ask by moves")))
        } else {
            target_or_outcomes(model, &self.target)
        }
    }
}

fn field_of(levers: &Levers, model: &Model) -> Result<Field> {
    let any_state = |heading| Axis::of_states(heading, []);
    let named = |sets: &Sets| Axis::of_names("state", sets.iter().map(|(name, _)| name));
    let removal =
        |key, axis| Field::new(key, "lost without {state}").along(axis).with_gaps(Gaps::Unlisted);
    Ok(match levers {
        Levers::Moves => Field::new(MOVES, "derivative by {state} → {to}")
            .along(any_state("state"))
            .along(any_state("to"))
            .with_gaps(Gaps::Unlisted),
        Levers::Parameters(_) => Field::new(PARAMETERS, "derivative by {parameter}")
            .along(Axis::of_names("parameter", template(model)?.model.parameters.iter())),
        Levers::States => removal(STATES, any_state("state")),
        Levers::Symbols(sets) => removal(STATES, named(sets)),
        Levers::Labels(sets) => removal(LABELS, named(sets)),
    })
}
