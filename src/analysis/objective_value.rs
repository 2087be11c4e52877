//! The value of an objective in a chain, which one of the usual questions gives.

use super::evaluation::precision::Precision;
use super::objective::ObjectiveOptions;
use super::question::{Ask, answer};
use super::sensitivity::Lever;
use super::starts::Choice;
use super::table::Cell;
use super::{ReachOptions, SensitivityOptions, SolveOptions, TimeOptions, TotalOptions};
use crate::{Chain, Result};

impl ObjectiveOptions {
    /// The usual question whose answer has it, and the key of its field there.
    fn as_question(&self) -> (Box<dyn Ask>, &'static str) {
        let Self { target, avoid, steps, reward, payoff, discount_rate, discount_factor, .. } =
            self.clone();
        let (within, reward, mean) =
            (self.horizons(), Vec::from_iter(reward), if steps { "steps" } else { "reward" });
        if self.long_run {
            (Box::new(SensitivityOptions { objective: self.clone(), by: Lever::Nothing }), "value")
        } else if self.is_a_total() {
            (
                Box::new(TotalOptions {
                    reward,
                    payoff,
                    within,
                    discount_rate,
                    discount_factor,
                    ..TotalOptions::default()
                }),
                "totals",
            )
        } else if self.within.is_some() {
            (Box::new(TimeOptions { target, avoid, within, ..TimeOptions::default() }), "within")
        } else if target.is_empty() {
            (Box::new(SolveOptions { reward, payoff, ..SolveOptions::default() }), mean)
        } else {
            (
                Box::new(ReachOptions { target, avoid, steps, reward, payoff }),
                if self.is_a_chance() { "probability" } else { mean },
            )
        }
    }

    /// Its value in a chain, for each subject of a choice.
    pub(crate) fn values(
        &self,
        chain: &Chain,
        choice: &Choice,
        precision: Precision,
    ) -> Result<Vec<Cell>> {
        self.check_for_a_chain()?;
        let (question, key) = self.as_question();
        let table = answer(&*question, chain, choice, precision)?;
        let own = |record| {
            table
                .slices(record)
                .find(|slice| slice.field.key == key)
                .map_or(Cell::Undefined, |slice| slice.cell().clone())
        };
        Ok((0..table.len()).map(own).collect())
    }
}
