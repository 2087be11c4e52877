//! The options of `stationary`, and the schema of its answer.

use serde::Deserialize;

use super::anchor::anchor;
use super::calculation::{LongRun, PERIOD, RETURN_TIME, REWARD, SHARES};
use crate::analysis::linear::measure::Measure;
use crate::analysis::question::{Ask, Inquiry, table_of};
use crate::analysis::rewards::Earnings;
use crate::analysis::starts::{Choice, Starts};
use crate::analysis::table::{Axis, Cell, Field, Gaps, Subjects, Table};
use crate::analysis::{labels, outcomes};
use crate::chain::model::Model;
use crate::{Action, Chain, Note, NoteKind, Precision, Remedy, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StationaryOptions {
    /// Also give this reward's long-run mean for each move, or with rates, each unit of time; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) reward: Vec<String>,

    /// Sum over each label, in place of a number for each state
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) by_label: bool,

    /// Whether the shares are left out, which are most of the work.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) has_only_means: bool,
}

impl Ask for StationaryOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let (model, earnings) =
            (inquiry.model, Earnings::named(inquiry.model, &self.reward, None)?);
        let measures = [Measure::Time].into_iter().chain(earnings.measures(model, false)).collect();
        let classes = model.classes();
        let is_exact = inquiry.precision == Precision::Exact;
        let anchors = (0..classes.outcomes.len())
            .map(|class| classes.outcome(class))
            .map(|class| if is_exact { class[0] } else { anchor(&model.rows, class) })
            .collect();
        let calculation = LongRun {
            anchors,
            model,
            measures,
            labels: labels::of_states(model, self.by_label),
            has_only_means: self.has_only_means,
        };
        let mut evaluated = inquiry.evaluate(&calculation)?;
        for (number, class) in inquiry.chain.outcomes().enumerate().filter(|_| !self.has_only_means)
        {
            evaluated.others.push(
                number,
                PERIOD.at([]),
                Cell::Count(class.period().unwrap_or(1) as u64),
            );
        }
        let fields = self.fields(model, calculation.labels.is_none(), earnings.axis());
        let mut table =
            table_of(Subjects::Classes, fields, outcomes::firsts(model).map(Some), evaluated);
        if table.len() > 1 {
            let remedy = Remedy::new(Action::AskAbsorption, "for the chance of ending in each");
            table.text_notes.push(
                Note::new(NoteKind::Remark, "the chain has several closed classes").with(remedy),
            );
        }
        Ok(labels::noted(table, model, self.by_label))
    }

    fn choose(&self, _: &Chain, _: &Starts) -> Result<Choice> {
        Ok(Choice::NONE)
    }

    fn is_one_solve(&self) -> bool {
        self.reward.is_empty()
    }

    fn rewards(&self) -> &[String] {
        &self.reward
    }
}

impl StationaryOptions {
    fn fields(&self, model: &Model, is_by_state: bool, rewards: Option<Axis>) -> Vec<Field> {
        let recurrent =
            (0..model.len()).filter(|&state| model.classes().outcome_of(state).is_some());
        let shares = Field::new(SHARES, "share of {state}").along(labels::axis(
            model,
            self.by_label,
            recurrent,
        ));
        let mut fields = vec![
            Field { is_json_number: true, ..Field::new(PERIOD, "period") },
            shares.with_gaps(Gaps::OmittedZero),
        ];
        if is_by_state {
            let wording =
                model.by_clock("steps to return to {state}", "time between entries to {state}");
            fields.push(
                Field::new(RETURN_TIME, wording)
                    .along(Axis::of_states("state", []))
                    .with_gaps(Gaps::Unlisted),
            );
        }
        let wording = model.by_clock("{reward} for each step", "{reward} for each unit of time");
        fields.extend(rewards.map(|rewards| Field::new(REWARD, wording).along(rewards)));
        fields
    }
}
