//! The options of `visits`, and the schema of its answer.

use crate::analysis::number_list::furthest;
use serde::Deserialize;

use super::calculation::Visiting;
use crate::analysis::dense::Transient;
use crate::analysis::number_list::NumberList;
use crate::analysis::question::{Ask, Inquiry, if_changing};
use crate::analysis::table::{Field, Gaps, Table};
use crate::analysis::textbook::{Method, Textbook};
use crate::analysis::trace::{StepOptions, VISITS};
use crate::analysis::{labels, outcomes};
use crate::chain::model::Model;
use crate::chain::timeline::Outlook;
use crate::{Action, Error, Note, NoteKind, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct VisitsOptions {
    /// Count every state's visits among the first K, the start included; a list or range will do
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "K", allow_negative_numbers = true, conflicts_with = "method")
    )]
    pub(crate) within: Vec<NumberList>,

    /// How to solve; the answer is the same
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value = "fast"))]
    pub(crate) method: Method,

    /// Sum over each label, in place of a number for each state
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) by_label: bool,
}

impl Ask for VisitsOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let (&Inquiry { model, origins, .. }, by_label) = (inquiry, self.by_label);
        if self.has_horizons() && self.method != Method::Fast {
            return Err(Error::unsuitable(
                "visits within a horizon have only one method",
                Action::Omit("method"),
            ));
        } else if self.has_horizons() {
            let steps = self.within.clone();
            return StepOptions { steps, by_label, is_listed: true, counts_visits: true }
                .answer(inquiry);
        }
        let textbook =
            (self.method == Method::GaussJordan).then(|| Textbook::new(model)).transpose()?;
        let calculation =
            Visiting { model, origins, labels: labels::of_states(model, by_label), textbook };
        let visits = Field::new(VISITS, model.by_clock("visits to {state}", "time in {state}"))
            .along(labels::axis(model, by_label, outcomes::transient(model)))
            .with_gaps(Gaps::OmittedZero);
        let dense = (!by_label && self.method == Method::Fast)
            .then(|| Transient::of(inquiry, origins.states.len()));
        let mut table = match dense.flatten().map_or(Ok(None), |own| own.visits())? {
            Some(floats) => Table::of_floats(visits, origins.states, floats),
            None => inquiry.table(vec![visits], inquiry.evaluate(&calculation)?),
        };
        table.notes.extend(outcomes::note_if_nothing_is_transient(model).or_else(|| {
            let is_inside =
                origins.listed().iter().any(|&start| model.classes().outcome_of(start).is_some());
            is_inside.then(|| {
                Note::new(NoteKind::Remark, "a start inside an outcome visits no transient state")
            })
        }));
        Ok(labels::noted(table, model, by_label))
    }

    fn outlook(&self, model: &Model) -> Result<Option<Outlook<'_>>> {
        if_changing(model, || {
            // The first k states of a run take one move fewer.
            let horizon = furthest(model, &self.within)?.map(|states| states.saturating_sub(1));
            Ok(Outlook { horizon, ends_in_outcomes: horizon.is_none(), ..Outlook::default() })
        })
    }

    fn all_starts(&self, model: &Model) -> Result<Vec<usize>> {
        Ok(if self.has_horizons() {
            (0..model.len()).collect()
        } else {
            outcomes::transient(model).collect()
        })
    }

    fn has_horizons(&self) -> bool {
        !self.within.is_empty()
    }

    fn is_one_solve(&self) -> bool {
        !self.has_horizons() && self.method == Method::Fast
    }
}
