//! A question that is chosen while the program runs, as a command line or a binding chooses one.

use super::batches::Batched;
use std::sync::Arc;

use serde::Deserialize;

use super::Sweep;
use super::answer::{Answer, Finer, Source};
use crate::analysis::question::{Ask, answer};
use crate::analysis::starts::{Choice, Starts};
use crate::analysis::{
    BestOptions, CheckOptions, PassageOptions, ReachOptions, SensitivityOptions, SolveOptions,
    StationaryOptions, StepOptions, TimeOptions, TotalOptions, TuneOptions, VisitsOptions,
};
use crate::chain::Scenarios;
use crate::{AnyChain, Parametric, Precision, Result};

/// A solve of so many states, with weights of one word and up to so many digits, takes well under a
/// millisecond.
const INSTANT_STATES: usize = 24;
const INSTANT_DIGITS: usize = 30;

/// A command's name with its options, which serde fills. They have the names of Python's keywords, and
/// numbers are text. Those of an objective stand together under `objective`. `docs/questions/questions.md` defines each answer.
///
/// ```
/// use absorb::present::{Cell, Question, Starts};
/// use absorb::{Chain, Precision};
///
/// let chain = Chain::from_edges([("Cave", "Boss", 7), ("Cave", "Dead", 3)])?;
/// let question: Question = serde_json::from_str(r#"{"reach": {"target": ["Boss"]}}"#)?;
/// let answer = question.ask(&chain, &Starts::each(["Cave"]), Precision::Digits(2))?;
/// let Some(Cell::Number(chance)) = answer.fields(0)[0].cell().cloned() else { panic!() };
/// assert_eq!(chance.to_string(), "0.70");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Topic")]
pub struct Question(pub(crate) Arc<dyn Ask>);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Topic {
    Solve(SolveOptions),
    Visits(VisitsOptions),
    Reach(ReachOptions),
    Time(TimeOptions),
    Step(StepOptions),
    Total(TotalOptions),
    Passage(PassageOptions),
    Sensitivity(SensitivityOptions),
    Stationary(StationaryOptions),
    Check(CheckOptions),
    Best(BestOptions),
    Tune(TuneOptions),
}

impl From<Topic> for Question {
    fn from(topic: Topic) -> Self {
        Self(match topic {
            Topic::Solve(options) => Arc::new(options),
            Topic::Visits(options) => Arc::new(options),
            Topic::Reach(options) => Arc::new(options),
            Topic::Time(options) => Arc::new(options),
            Topic::Step(options) => Arc::new(options),
            Topic::Total(options) => Arc::new(options),
            Topic::Passage(options) => Arc::new(options),
            Topic::Sensitivity(options) => Arc::new(options),
            Topic::Stationary(options) => Arc::new(options),
            Topic::Best(options) => Arc::new(options),
            Topic::Tune(options) => Arc::new(options),
            Topic::Check(options) => Arc::new(options),
        })
    }
}

impl Question {
    /// The answer from some starts. `stationary` and `check` take none.
    ///
    /// # Errors
    /// If the chain has no such state, label or reward, the question needs values for its parameters, or
    /// the work is past a limit.
    pub fn ask(
        &self,
        chain: &impl AnyChain,
        starts: &Starts,
        precision: Precision,
    ) -> Result<Answer> {
        let (chain, question) = (chain.inner().clone(), self.0.clone());
        let choice = question.choose(&chain, starts)?;
        let table = answer(&*question, &chain, &choice, precision)?;
        let (source, has_usual_digits) =
            (Source::Chain(chain.clone()), table.digits != precision.digits());
        let finer = move || answer(&*question, &chain, &choice, Precision::Floats).map(Arc::new);
        Ok(Answer::new(table.into(), source, has_usual_digits.then(|| Box::new(finer) as Finer)))
    }

    /// The answer in each of some scenarios, which are worked out on every core.
    ///
    /// # Errors
    /// Those of [`Self::ask`] and [`Parametric::in_scenario`], for the first scenario that fails.
    pub fn sweep(
        &self,
        chain: &Parametric,
        scenarios: Scenarios,
        starts: &Starts,
        precision: Precision,
    ) -> Result<Sweep> {
        let batched = (precision == Precision::Floats)
            .then(|| Batched::new(&*self.0, chain, &scenarios, starts));
        Sweep::completing(batched.flatten(), scenarios, |scenario| {
            self.ask(&chain.in_scenario(scenario)?, starts, precision)
        })
    }

    /// Whether the answer is sure to come at once, so that it is not worth watching or moving to
    /// another thread.
    pub fn is_instant(&self, chain: &impl AnyChain, starts: &Starts, precision: Precision) -> bool {
        let model = &chain.inner().model;
        let has_few_starts = || match starts.choose(chain.inner()) {
            Ok(Choice::Each(states)) => states.len() <= INSTANT_STATES,
            other => matches!(other, Ok(Choice::All)),
        };
        self.0.is_one_solve()
            && matches!(
                precision,
                Precision::Exact | Precision::Floats | Precision::Digits(..=INSTANT_DIGITS)
            )
            && model.len() <= INSTANT_STATES
            && model.steps.is_none()
            && !model.has_rates()
            && !model.has_parameters()
            && model.rows.weights().small(0..model.rows.entry_count()).is_some()
            && has_few_starts()
    }
}
