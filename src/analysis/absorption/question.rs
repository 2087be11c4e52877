//! The options of `solve`, and the schema of its answer.

use serde::Deserialize;

use super::calculation::{
    ABSORPTION, Absorbing, REWARD, REWARD_GIVEN, REWARD_VARIANCE, STEPS, STEPS_GIVEN, VARIANCE,
};
use crate::Number;
use crate::analysis::dense::Transient;
use crate::analysis::evaluation::precision::Evaluated;
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::moments::Higher;
use crate::analysis::question::{Ask, Inquiry, if_changing};
use crate::analysis::rewards::{Earnings, reading};
use crate::analysis::table::{Axis, Facts, Field, Gaps, Table};
use crate::analysis::textbook::Method;
use crate::analysis::{labels, outcomes};
use crate::chain::model::Model;
use crate::chain::timeline::Outlook;
use crate::message::quoting::{list_of, printable};
use crate::{Chain, Note, NoteKind, Result};

/// The most closed classes that get a note of their own.
const MAX_NOTED_CLASSES: usize = 5;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SolveOptions {
    /// Also give the variance of the number of steps, and of each reward
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) variance: bool,

    /// Also give the mean steps and rewards of the runs that end in each outcome
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) by_outcome: bool,

    /// Also give the expected total of this reward; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) reward: Vec<String>,

    /// Pay this reward once, for the state in which a run ends; it adds to each reward
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) payoff: Option<String>,

    /// How to solve; the answer is the same
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value = "fast"))]
    pub(crate) method: Method,

    /// Sum over each label, in place of a number for each state
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) by_label: bool,
}

impl Ask for SolveOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let &Inquiry { model, origins, .. } = inquiry;
        let has_ended = |state| model.classes().outcome_of(state).is_some();
        let earnings = Earnings::named(model, &self.reward, self.payoff.as_deref())?;
        let earnings = &earnings.until(model, has_ended, has_ended)?;
        let measures = Vec::from_iter(
            [Measure::Time].into_iter().chain(earnings.measures(model, self.variance)),
        );
        let higher = Higher { measures: &measures, second: self.variance, joint: self.by_outcome };
        let labels = labels::of_states(model, self.by_label)
            .map(|labels| labels::of_outcomes(model, &labels));
        let calculation = Absorbing::new(model, origins, higher, earnings, labels, self.method)?;
        let evaluated =
            self.in_dense_floats(inquiry)?.map_or_else(|| inquiry.evaluate(&calculation), Ok)?;
        let mut table = inquiry.table(self.fields(model, earnings.axis()), evaluated);
        table.facts = Facts::Outcomes;
        table.notes.extend(outcomes::note_if_nothing_is_transient(model));
        table.text_notes.extend(cycles(inquiry.chain).filter(|_| !origins.listed().is_empty()));
        Ok(labels::noted(table, model, self.by_label))
    }

    fn outlook(&self, model: &Model) -> Result<Option<Outlook<'_>>> {
        if_changing(model, || {
            Ok(Outlook { ends_in_outcomes: true, ..reading(&self.reward, &self.payoff) })
        })
    }

    fn all_starts(&self, model: &Model) -> Result<Vec<usize>> {
        Ok(outcomes::transient(model).collect())
    }

    fn is_one_solve(&self) -> bool {
        self.reward.is_empty() && self.payoff.is_none() && self.method == Method::Fast
    }

    fn rewards(&self) -> &[String] {
        &self.reward
    }
}

impl SolveOptions {
    fn in_dense_floats(&self, inquiry: &Inquiry) -> Result<Option<Evaluated>> {
        let is_plain = self.is_one_solve() && !(self.variance || self.by_outcome || self.by_label);
        let transient = is_plain.then(|| Transient::of(inquiry, 1)).flatten();
        let Some(endings) = transient.map_or(Ok(None), |own| own.endings())? else {
            return Ok(None);
        };
        let ends = outcomes::firsts(inquiry.model).map(|first| ABSORPTION.at([first as u32]));
        let (places, mut evaluated) =
            (Vec::from_iter([STEPS.at([])].into_iter().chain(ends)), Evaluated::default());
        for (subject, row) in endings.rows().enumerate() {
            for (&place, &float) in places.iter().zip(row) {
                evaluated.figures.push(subject, place, Number::Float(float));
            }
        }
        Ok(Some(evaluated))
    }

    fn fields(&self, model: &Model, rewards: Option<Axis>) -> Vec<Field> {
        let by_end = |field: Field, gaps| {
            field.along(labels::axis(model, self.by_label, outcomes::firsts(model))).with_gaps(gaps)
        };
        let mut fields = vec![
            Field::new(STEPS, model.by_clock("mean steps", "mean time")),
            by_end(Field::new(ABSORPTION, "ends in {state}"), Gaps::OmittedZero),
        ];
        if self.variance {
            fields.push(Field::new(
                VARIANCE,
                model.by_clock("variance of steps", "variance of time"),
            ));
        }
        if self.by_outcome {
            let wording = model.by_clock("mean steps given {state}", "mean time given {state}");
            fields.push(by_end(Field::new(STEPS_GIVEN, wording), Gaps::Impossible));
        }
        let Some(rewards) = rewards else { return fields };
        let by_reward = |key, wording| Field::new(key, wording).along(rewards.clone());
        fields.push(by_reward(REWARD, "mean {reward}"));
        if self.variance {
            fields.push(by_reward(REWARD_VARIANCE, "variance of {reward}"));
        }
        if self.by_outcome {
            fields.push(by_end(
                by_reward(REWARD_GIVEN, "mean {reward} given {state}"),
                Gaps::Impossible,
            ));
        }
        fields
    }
}

/// Text names an outcome only by its first state, so these list the others.
fn cycles(chain: &Chain) -> impl Iterator<Item = Note> {
    let cycles = chain.outcomes().filter(|outcome| outcome.states().len() > 1);
    cycles.take(MAX_NOTED_CLASSES).map(|cycle| {
        let (name, states) =
            (chain.name(cycle.first()), list_of(cycle.states().map(|state| chain.name(state))));
        Note::new(
            NoteKind::Remark,
            format!("the outcome {} is the closed class {states}", printable(&name)),
        )
    })
}
