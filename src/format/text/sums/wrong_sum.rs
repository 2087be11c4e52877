//! The fault for a row of probabilities that does not sum to 1, and the likeliest remedies.

use dashu_ratio::RBig;

use super::approximate::{column_sums, row_sums};
use super::unit::Unit;
use crate::chain::edges::Edges;
use crate::chain::names::Names;
use crate::format::text::context::Context;
use crate::format::text::suspect_names::look_alike;
use crate::message::fault::Fault;
use crate::message::quoting::Quoted;
use crate::number::printing::brief;
use crate::{Action, Remedy, Setting};

/// Rounding to whole percentages moves a sum by less than this.
const COARSE_ROUNDING: f64 = 0.05;

pub(crate) struct WrongSum<'a> {
    pub(crate) edges: &'a Edges,
    pub(crate) names: &'a Names,
    pub(crate) state: usize,
    /// As a probability, whatever the file's unit.
    pub(crate) sum: RBig,
    pub(crate) unit: Unit,
}

impl WrongSum<'_> {
    /// Dividing by the sums always succeeds, so it is not offered where it would hide the cause.
    pub(crate) fn fault(&self, is_export: bool, context: &Context) -> Fault {
        let (fault, options) = (Fault::new(self.statement()), context.options);
        let normalize = Remedy::using(Setting::on("normalize"), "to divide each row by its sum");
        if options.remainder.is_some() {
            return fault.advising("correct the row, which leaves no remainder");
        } else if is_export {
            return fault
                .advising("check that the file is whole")
                .offering(Setting::on("rates"), "if it is a CTMC")
                .with(normalize);
        }
        if self.columns_fit() {
            return fault.with(if options.transpose {
                Remedy::new(Action::Omit("transpose"), "since the file's rows add up")
            } else {
                Remedy::using(Setting::on("transpose"), "since it is the columns that add up")
            });
        }
        if let Some(doubt) = context.doubts.first().filter(|_| !options.as_is) {
            return doubt.explain(fault.advising("correct the row"));
        }
        let sums = row_sums(self.edges, self.names.len());
        if let Some(other) = self.other_half(&sums) {
            let cause = format!("the rest stands under {}", Quoted(&self.names.get(other)));
            return fault.caused_by(&Fault::new(cause).advising("spell the two names alike"));
        }
        let (fitting, missing) = self.count_rows(&sums);
        // Some rows of rates may sum to 1 by chance.
        let could_be_rates = fitting <= missing
            && self.miss() > COARSE_ROUNDING
            && !self.has_loops()
            && !matches!(self.names, Names::WithChoices(..));
        let rates = could_be_rates.then(|| {
            Remedy::using(Setting::on("rates"), "if the weights are rates in continuous time")
        });
        let offer_rates = |fault| rates.into_iter().fold(fault, Fault::with);
        let is_short =
            self.miss() > COARSE_ROUNDING / 10.0 && sums.iter().all(|&sum| sum < 1.0 + 1e-9);
        let remainder = is_short.then(|| {
            Remedy::using(
                Setting::open("remainder", "STATE"),
                "if what a row lacks goes to that state",
            )
        });
        let fault = if missing == 1
            && fitting > 0
            && self.miss() > COARSE_ROUNDING
            && options.drop.is_empty()
        {
            offer_rates(fault.advising("correct the row, since the others add up"))
        } else if fitting == 0 && could_be_rates {
            offer_rates(fault).offering(Setting::on("normalize"), "if only their proportions count")
        } else {
            offer_rates(fault.advising("correct the row")).with(normalize)
        };
        remainder.into_iter().fold(fault, Fault::with)
    }

    fn statement(&self) -> String {
        let noun = if self.unit == Unit::One { "probabilities" } else { "percentages" };
        let (state, size) = (self.names.get(self.state), self.unit.size());
        let sum = brief(&(&self.sum * RBig::from(size)));
        format!("the {noun} out of {} sum to {sum}, not {size}", Quoted(&state))
    }

    fn miss(&self) -> f64 {
        (&self.sum - RBig::ONE).to_f64_fast().abs()
    }

    /// Whether all columns that are not empty sum to 1, or all to 100, and ten times more closely
    /// than the row does.
    fn columns_fit(&self) -> bool {
        let sums = column_sums(self.edges, self.names.len());
        let tolerance = (self.miss() / 10.0).min(COARSE_ROUNDING / 10.0);
        let all_sum_to =
            |size: f64| sums.iter().all(|&sum| sum == 0.0 || (sum / size - 1.0).abs() < tolerance);
        // These sums are floats, and cannot judge a smaller miss.
        self.miss() > 1e-9 && (all_sum_to(1.0) || all_sum_to(100.0))
    }

    /// A state with a similar name, whose row holds just what this one lacks.
    fn other_half(&self, sums: &[f64]) -> Option<usize> {
        let completes = |&other: &usize| {
            other != self.state && sums[other] > 0.0 && is_about_one(sums[other] + sums[self.state])
        };
        look_alike(self.names, self.state, &Vec::from_iter((0..sums.len()).filter(completes)))
    }

    /// How many rows sum to about 1, and how many do not. Those of absorbing states show nothing.
    fn count_rows(&self, sums: &[f64]) -> (usize, usize) {
        let states = self.names.len();
        let by_state = self.edges.by_state(states);
        let is_left =
            |&state: &usize| by_state.of(state).any(|edge| self.edges.target(edge) != state);
        let fits = |&state: &usize| is_about_one(sums[state]);
        let rows = (0..states).filter(is_left);
        let fitting = rows.clone().filter(fits).count();
        (fitting, rows.count() - fitting)
    }

    fn has_loops(&self) -> bool {
        let by_state = self.edges.by_state(self.names.len());
        (0..self.names.len())
            .any(|state| by_state.of(state).any(|edge| self.edges.target(edge) == state))
    }
}

fn is_about_one(sum: f64) -> bool {
    (sum - 1.0).abs() < COARSE_ROUNDING / 10.0
}
