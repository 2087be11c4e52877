//! The questions of a chain with parameters. Each is that of a chain of numbers, with formulas for answers.

use crate::analysis::{
    AbsorptionQuestion, Horizon, PassageQuestion, ReachQuestion, StationaryQuestion, StepQuestion,
    TotalQuestion, TraceQuestion, VisitsQuestion,
};
use crate::{Formula, Named, Parametric, Precision, State};

/// These fail if the formulas would be too long, and where a question needs numbers: for `digits`, for
/// the textbook's method, and at a given time in a chain with rates.
impl Parametric {
    /// See [`Chain::absorption`](crate::Chain::absorption).
    pub fn absorption(&self) -> AbsorptionQuestion<'_, Named, Formula> {
        AbsorptionQuestion(self.chain.absorption().0.to(Precision::Exact))
    }

    /// See [`Chain::visits`](crate::Chain::visits).
    pub fn visits(&self) -> VisitsQuestion<'_, Named, Formula> {
        VisitsQuestion(self.chain.visits().0.to(Precision::Exact))
    }

    /// See [`Chain::reach`](crate::Chain::reach).
    pub fn reach(
        &self,
        target: impl IntoIterator<Item = impl State<Named>>,
    ) -> ReachQuestion<'_, Named, Formula> {
        ReachQuestion(self.chain.reach(target).0.to(Precision::Exact))
    }

    /// See [`Chain::long_run`](crate::Chain::long_run).
    pub fn long_run(&self) -> StationaryQuestion<'_, Named, Formula> {
        StationaryQuestion(self.chain.long_run().0.to(Precision::Exact))
    }

    /// See [`Chain::step`](crate::Chain::step).
    pub fn step(&self, steps: impl Horizon) -> StepQuestion<'_, Named, Formula> {
        StepQuestion(self.trace([steps]))
    }

    /// See [`Chain::trace`](crate::Chain::trace).
    pub fn trace(
        &self,
        horizons: impl IntoIterator<Item = impl Horizon>,
    ) -> TraceQuestion<'_, Named, Formula> {
        TraceQuestion(self.chain.trace(horizons).0.to(Precision::Exact))
    }

    /// See [`Chain::visits_within`](crate::Chain::visits_within).
    pub fn visits_within(
        &self,
        horizons: impl IntoIterator<Item = impl Horizon>,
    ) -> TraceQuestion<'_, Named, Formula> {
        TraceQuestion(self.chain.visits_within(horizons).0.to(Precision::Exact))
    }

    /// See [`Chain::total`](crate::Chain::total).
    pub fn total(&self, reward: &str) -> TotalQuestion<'_, Named, Formula> {
        TotalQuestion(self.chain.total(reward).0.to(Precision::Exact))
    }

    /// See [`Chain::payoff`](crate::Chain::payoff).
    pub fn payoff(
        &self,
        name: &str,
        horizons: impl IntoIterator<Item = impl Horizon>,
    ) -> TotalQuestion<'_, Named, Formula> {
        TotalQuestion(self.chain.payoff(name, horizons).0.to(Precision::Exact))
    }

    /// See [`Chain::passage`](crate::Chain::passage).
    pub fn passage(&self) -> PassageQuestion<'_, Named, Formula> {
        PassageQuestion(self.chain.passage().0.to(Precision::Exact))
    }
}
