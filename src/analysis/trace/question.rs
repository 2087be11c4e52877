//! The options of `step`, and the schema of its answer.

use crate::analysis::number_list::furthest;
use dashu_ratio::RBig;
use serde::Deserialize;

use super::calculation::Tracing;
use crate::analysis::dense::Chances;
use crate::analysis::horizon;
use crate::analysis::labels;
use crate::analysis::number_list::{NumberList, joined};
use crate::analysis::question::{Ask, Inquiry, if_changing};
use crate::analysis::starts::{Choice, Starts};
use crate::analysis::table::{Axis, Field, FieldKey, Gaps, Subjects, Table};
use crate::chain::model::Model;
use crate::chain::timeline::Outlook;
use crate::{Chain, Error, Result};

// An answer has just one of these.
pub(crate) const VISITS: FieldKey = FieldKey(0, "visits");
pub(super) const DISTRIBUTIONS: FieldKey = FieldKey(0, "distributions");
const DISTRIBUTION: FieldKey = FieldKey(0, "distribution");

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StepOptions {
    /// The number of steps, or with rates, the time; a list or range will do, such as 0..30
    #[cfg_attr(
        feature = "cli",
        arg(short = 'k', long, value_name = "K", allow_negative_numbers = true, required = true)
    )]
    #[serde(rename = "k")]
    pub(crate) steps: Vec<NumberList>,

    /// Sum over each label, in place of a number for each state
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) by_label: bool,

    /// Whether one horizon from one start is still given in a list, and not as a bare distribution.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(crate) is_listed: bool,

    /// Whether it asks for the visits up to each horizon.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) counts_visits: bool,
}

impl Ask for StepOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let (model, (horizons, axis)) = (inquiry.model, joined("k", &self.steps));
        let is_bare = self.may_be_bare() && !inquiry.is_listed;
        let (key, wording) = match (self.counts_visits, horizons.len()) {
            (true, 1) => (VISITS, model.by_clock("visits to {state}", "time in {state}")),
            (true, _) => (
                VISITS,
                model.by_clock(
                    "visits to {state} within {k} step{s}",
                    "time in {state} by time {k}",
                ),
            ),
            _ if is_bare => (DISTRIBUTION, "chance of {state}"),
            _ => (
                DISTRIBUTIONS,
                model.by_clock("chance of {state} at step {k}", "chance of {state} at time {k}"),
            ),
        };
        let field = Field::new(key, wording)
            .along(Axis { is_shown: wording.contains("{k}"), ..axis })
            .along(labels::axis(model, self.by_label, 0..model.original().len()))
            .with_gaps(Gaps::OmittedZero);
        let mut table = match self.in_dense_floats(inquiry, &horizons)? {
            Some(floats) => Table::of_floats(field, inquiry.origins.states, floats),
            None => {
                let labels = labels::of_states(model, self.by_label);
                let tracing = Tracing::new(
                    model,
                    inquiry.origins,
                    key,
                    &horizons,
                    self.counts_visits,
                    labels,
                )?;
                inquiry.table(vec![field], inquiry.evaluate(&tracing)?)
            }
        };
        if is_bare {
            table.about = Subjects::Unnamed;
        }
        Ok(labels::noted(table, model, self.by_label))
    }

    fn outlook(&self, model: &Model) -> Result<Option<Outlook<'_>>> {
        if_changing(model, || {
            let horizon = furthest(model, &self.steps)?
                .unwrap_or(0)
                .saturating_sub(self.counts_visits.into());
            Ok(Outlook { horizon: Some(horizon), ..Outlook::default() })
        })
    }

    fn choose(&self, chain: &Chain, starts: &Starts) -> Result<Choice> {
        match starts.choose(chain)? {
            Choice::All if self.may_be_bare() && !starts.are_all() => Err(Error::NoStart),
            Choice::Random(shares) if self.may_be_bare() => Ok(Choice::Mixture(shares)),
            other => Ok(other),
        }
    }

    fn has_horizons(&self) -> bool {
        true
    }
}

impl StepOptions {
    fn in_dense_floats(&self, inquiry: &Inquiry, horizons: &[RBig]) -> Result<Option<Vec<f64>>> {
        let steps = horizons.iter().map(horizon::steps).collect::<Option<Vec<_>>>();
        let Some(steps) = steps.filter(|_| !self.by_label && !self.counts_visits) else {
            return Ok(None);
        };
        Chances::of(inquiry)
            .map_or(Ok(None), |chances| chances.after(inquiry.origins.states, &steps))
    }

    fn may_be_bare(&self) -> bool {
        !self.is_listed && joined("k", &self.steps).0.len() == 1
    }
}
