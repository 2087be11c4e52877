//! The options of `sensitivity`, and the schema of its answer.

use dashu_ratio::RBig;
use serde::Deserialize;

use super::calculation::{
    COUNTS, Differentiating, LABELS, Levers, MOVES, PARAMETERS, STANDARD_ERROR, STATES, VALUE,
    VARIANCE,
};
use super::changes::{Earned, changes, template};
use super::long_run::LongRunMean;
use super::objective::Objective;
use super::removal::Sets;
use super::standard_error::add_standard_errors;
use crate::analysis::evaluation::precision::{Evaluated, Precision, evaluate};
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::question::{Ask, Inquiry};
use crate::analysis::rewards::{Earnings, reading};
use crate::analysis::state_set::{marked, stops, target_or_outcomes};
use crate::analysis::table::{Axis, Field, Gaps, Table};
use crate::analysis::{ObjectiveOptions, labels};
use crate::chain::model::Model;
use crate::chain::timeline::Outlook;
use crate::message::quoting::Quoted;
use crate::{Error, Note, NoteKind, Remedy, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SensitivityOptions {
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(rename = "..objective", alias = "objective")]
    pub(crate) objective: ObjectiveOptions,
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
    /// The standard error, if each row of counts is a sample, and each state's share of the variance
    Counts,
    #[cfg_attr(feature = "cli", value(skip))]
    #[serde(skip)]
    Nothing,
}

impl Ask for SensitivityOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let original = inquiry.model.original();
        let symbols = (self.by == Lever::States).then(|| original.symbol_sets()).flatten();
        let sets = match self.by {
            Lever::Labels => Some(&original.labels),
            _ => symbols.as_ref(),
        };
        let (fields, mut evaluated) = (
            self.fields(original, sets)?,
            self.evaluate(inquiry, sets.map(|sets| &sets[..]), inquiry.precision)?,
        );
        if self.by == Lever::Counts {
            add_standard_errors(&mut evaluated, |digits| self.evaluate(inquiry, None, digits))?;
        }
        let is_flat =
            self.by == Lever::Moves && evaluated.figures.len() == inquiry.origins.subject_count();
        let mut table = inquiry.table(fields, evaluated);
        let flat = "no move is listed, since the answer or every move on the way is certain";
        table.text_notes.extend(is_flat.then(|| Note::new(NoteKind::Remark, flat)));
        Ok(table)
    }

    fn outlook(&self, model: &Model) -> Result<Option<Outlook<'_>>> {
        self.check(model)?;
        let objective = &self.objective;
        let (horizon, is_until_a_stop) = (objective.horizon(model)?, !objective.is_a_total());
        let stops = if is_until_a_stop {
            stops(model, [&objective.target, &objective.avoid])?
        } else {
            Vec::new()
        };
        let ends_in_outcomes = is_until_a_stop && objective.target.is_empty();
        let outlook = Outlook {
            horizon,
            stops,
            ends_in_outcomes,
            is_layered: horizon.is_some(),
            ..reading(self.rewards(), &objective.payoff)
        };
        Ok((horizon.is_some() || model.steps.is_some()).then_some(outlook))
    }

    fn all_starts(&self, model: &Model) -> Result<Vec<usize>> {
        self.check(model).and_then(|()| self.objective.open_starts(model))
    }

    fn objective(&self) -> Option<&ObjectiveOptions> {
        Some(&self.objective)
    }

    fn rewards(&self) -> &[String] {
        self.objective.reward.as_slice()
    }
}

impl SensitivityOptions {
    fn is_by_removal(&self) -> bool {
        matches!(self.by, Lever::States | Lever::Labels)
    }

    fn check(&self, model: &Model) -> Result<()> {
        let objective = &self.objective;
        model.check_numbers("what was asked")?;
        objective.check_for_a_chain()?;
        if objective.long_run || self.by != Lever::Parameters {
            model.check_unchanging(if objective.long_run {
                "the long run"
            } else {
                "any sensitivity but that by parameters"
            })?;
        }
        let (reason, advice) = match self.by {
            _ if self.is_by_removal() && !objective.is_a_chance() => (
                "a removal effect is a share of the chance of reaching a target",
                "name only a target, or ask by moves",
            ),
            _ if model.has_rates() && objective.within.is_some() => (
                "with rates, the sensitivity by a time is not worked out",
                "sweep a parameter in its place",
            ),
            Lever::Counts if !model.has_counts() => (
                "a standard error needs counts, and this chain has none",
                "give how often each move was seen, in whole numbers",
            ),
            Lever::Labels => return labels::check(model),
            _ => return Ok(()),
        };
        Err(Error::unsuitable(reason, Remedy::edit(advice)))
    }

    /// For each state, whether a run stops there and gets any payoff. Under a horizon a total stops in the last layer.
    fn target(&self, model: &Model) -> Result<Vec<bool>> {
        let objective = &self.objective;
        let last_layer =
            model.len() - if objective.within.is_some() { model.original().len() } else { 0 };
        match objective.is_a_total() || objective.long_run {
            true => Ok((0..model.len()).map(|copy| copy >= last_layer).collect()),
            false => target_or_outcomes(model, &objective.target),
        }
    }

    fn evaluate(
        &self,
        inquiry: &Inquiry,
        sets: Option<&Sets>,
        precision: Precision,
    ) -> Result<Evaluated> {
        let (&Inquiry { model, origins, .. }, objective) = (inquiry, &self.objective);
        let (target, avoid, rate) = (
            &self.target(model)?,
            marked(model, &objective.avoid)?,
            objective.discount_rate(model)?,
        );
        let factor = &if model.has_rates() { RBig::ONE } else { RBig::ONE / (&rate + RBig::ONE) };
        let earnings = Earnings::named(model, self.rewards(), objective.payoff.as_deref())?;
        let earnings = &match objective.is_a_total() || objective.long_run {
            true => earnings.paying(model, |state| target[state], |state| target[state], factor),
            false => earnings.until(
                model,
                |state| target[state],
                |state| target[state] || model.is_absorbing(state),
            )?,
        };
        let reachability =
            &Reachability::new(&model.rows, origins.states, target, |state| avoid[state]);
        let is_unending =
            objective.long_run || objective.is_a_total() && objective.within.is_none();
        if is_unending && rate.is_zero() && !objective.long_run {
            return Err(Error::unsuitable(
                "a discount that changes nothing gives no limit to a total",
                Remedy::edit("leave it out, to stop at an outcome"),
            ));
        } else if let Some(&start) =
            origins.states.iter().find(|&&start| !reachability.is_certain(start))
            && !objective.is_a_chance()
            && !is_unending
        {
            let reason = format!(
                "from {} the target may be missed, so there is no mean",
                Quoted(&(inquiry.name)(start))
            );
            return Err(Error::unsuitable(
                reason,
                Remedy::edit("leave the target out, to stop at any outcome"),
            ));
        }
        let copies = self.is_by_removal().then(|| copies_of(model, sets)).flatten();
        let levers = match (self.by, copies.as_deref().or(sets)) {
            (Lever::Nothing, _) => Levers::Nothing,
            (Lever::Moves, _) => Levers::Moves,
            (Lever::Counts, _) => Levers::Counts,
            (Lever::States, sets) => sets.map_or(Levers::States, Levers::Symbols),
            (Lever::Labels, sets) => Levers::Labels(sets.unwrap_or_default()),
            (Lever::Parameters, _) => {
                let stopped = origins.states.iter().copied().filter(|&start| target[start]);
                let mut states: Vec<_> = reachability.reached().chain(stopped).collect();
                states.sort_unstable();
                let counts_in =
                    &|state| !objective.long_run || model.classes().outcome_of(state).is_some();
                let earned = Earned {
                    reward: objective.reward.as_deref(),
                    payoff: objective.payoff.as_deref(),
                    target,
                    ends_in_outcomes: objective.target.is_empty()
                        && !objective.is_a_total()
                        && !objective.long_run,
                    factor,
                    counts_in,
                };
                Levers::Parameters(changes(inquiry, &earned, &states)?)
            }
        };
        let objective = match earnings
            .measures(model, false)
            .next()
            .or(objective.steps.then_some(Measure::Time))
        {
            Some(measure) if objective.long_run => {
                return evaluate(
                    model,
                    &(LongRunMean { model, measure }, origins, levers),
                    precision,
                    true,
                );
            }
            measure if !rate.is_zero() => {
                Objective::discounted(model, reachability, measure, &rate)
            }
            measure => Objective::new(model, reachability, measure, !self.is_by_removal()),
        };
        evaluate(model, &Differentiating { objective, origins, earnings, levers }, precision, true)
    }

    fn fields(&self, model: &Model, sets: Option<&Vec<(String, Vec<u32>)>>) -> Result<Vec<Field>> {
        let any_state = |heading| Axis::of_states(heading, []);
        let members = sets.map_or(any_state("state"), |sets| {
            Axis::of_names("state", sets.iter().map(|(name, _)| name))
        });
        let by_state =
            |key, wording| Field::new(key, wording).along(members).with_gaps(Gaps::Unlisted);
        let mut fields = vec![Field::new(VALUE, "value")];
        let ranked = match self.by {
            Lever::Nothing => return Ok(fields),
            Lever::Moves => by_state(MOVES, "derivative by {state} → {to}").along(any_state("to")),
            Lever::Parameters => Field::new(PARAMETERS, "derivative by {parameter}")
                .along(Axis::of_names("parameter", template(model)?.model.parameters.iter())),
            Lever::States => by_state(STATES, "lost without {state}"),
            Lever::Labels => by_state(LABELS, "lost without {state}"),
            Lever::Counts => {
                fields.extend([
                    Field::new(VARIANCE, "variance"),
                    Field::new(STANDARD_ERROR, "standard error"),
                ]);
                by_state(COUNTS, "share of the variance from {state}")
            }
        };
        fields.push(ranked.ranked());
        Ok(fields)
    }
}

/// In a timeline, the copies of the states in each of some sets, or else those of each state.
fn copies_of(model: &Model, sets: Option<&Sets>) -> Option<Vec<(String, Vec<u32>)>> {
    let states = model.original.as_ref()?.len();
    let copies = |own: &[u32]| {
        (0..model.len() as u32)
            .step_by(states)
            .flat_map(|first| own.iter().map(move |state| first + state))
            .collect()
    };
    Some(match sets {
        Some(sets) => sets.iter().map(|(name, own)| (name.clone(), copies(own))).collect(),
        None => (0..states as u32).map(|state| (String::new(), copies(&[state]))).collect(),
    })
}
