//! The options of `passage`, and the schema of its answer.

use serde::Deserialize;

use super::calculation::{Passing, STEPS};
use crate::analysis::dense::Chances;
use crate::analysis::question::{Ask, Inquiry};
use crate::analysis::starts::{Choice, Starts};
use crate::analysis::table::{Axis, Field, Gaps, Table};
use crate::solve::limits;
use crate::{Chain, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PassageOptions {}

impl Ask for PassageOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let &Inquiry { model, origins, .. } = inquiry;
        limits::check_answer(origins.states.len() as f64 * model.len() as f64, 0.0)?;

        let steps =
            Field::new(STEPS, model.by_clock("mean steps to {state}", "mean time to {state}"))
                .along(Axis::of_states("state", 0..model.len()))
                .with_gaps(Gaps::Infinite);
        let dense = Chances::of(inquiry).map(|chances| chances.passage_times(origins.states));
        Ok(match dense.transpose()?.flatten() {
            Some(floats) => Table::of_floats(steps, origins.states, floats),
            None => {
                let passing = Passing { model, origins, dominators: &Default::default() };
                inquiry.table(vec![steps], inquiry.evaluate(&passing)?)
            }
        })
    }

    /// The chain's own start does not count.
    fn choose(&self, chain: &Chain, starts: &Starts) -> Result<Choice> {
        if starts.are_given() { starts.choose(chain) } else { Ok(Choice::All) }
    }
}
