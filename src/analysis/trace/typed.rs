//! Asking for a trace, and the typed answer.

use num_rational::BigRational;

use super::question::{DISTRIBUTIONS, StepOptions};
use crate::analysis::horizon::{self, Horizon};
use crate::analysis::typed::builder::{ask_from_starts, builder, by_label};
use crate::analysis::typed::values::Values;
use crate::analysis::typed::view::{View, answer_of};
use crate::{Chain, Named, Numeric, StateType};

builder!(TraceQuestion(StepOptions), from: "trace");

impl<S: StateType> Chain<S> {
    /// [`Self::step`] for several horizons. A horizon is a number of steps or, with rates, a time.
    ///
    /// ```
    /// let chain = absorb::Chain::from_edges([("Well", "Well", 9), ("Well", "Dead", 1)])?;
    /// let cohort = chain.trace(0..=30).from("Well")?;
    /// assert_eq!(cohort.values()[2].get("Well")?.to_string(), "81/100");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Self::step`].
    ///
    /// # Cost
    /// About that of [`Self::step`] at the largest horizon. The answer holds a distribution for
    /// each horizon.
    pub fn trace(&self, horizons: impl IntoIterator<Item = impl Horizon>) -> TraceQuestion<'_, S> {
        let steps = vec![horizon::exact(horizons)];
        TraceQuestion::new(self, StepOptions { steps, is_listed: true, ..StepOptions::default() })
    }

    /// Asks how often each state occurs, on average, among the first k states of a run, for each
    /// horizon k. The start counts, and so do absorbing states. With rates, the answer is the mean
    /// time spent in each state.
    ///
    /// ```
    /// let chain = absorb::Chain::from_edges([("Well", "Well", 9), ("Well", "Dead", 1)])?;
    /// let years = chain.visits_within([2]).from("Well")?;
    /// assert_eq!(years.values()[0].get("Well")?.to_string(), "19/10");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Self::step`].
    ///
    /// # Cost
    /// It walks to the largest horizon as [`Self::trace`] does, and keeps a running sum for each
    /// state.
    pub fn visits_within(
        &self,
        horizons: impl IntoIterator<Item = impl Horizon>,
    ) -> TraceQuestion<'_, S> {
        let mut question = self.trace(horizons);
        question.0.options.counts_visits = true;
        question
    }
}

impl<'a, S: StateType, N: Numeric> TraceQuestion<'a, S, N> {
    by_label!("Sums the numbers over each label.");

    ask_from_starts!(Trace<S, N>, all: "every state");

    fn typed(&self, view: View<S, N>) -> Trace<S, N> {
        let horizons = view.field(DISTRIBUTIONS).map_or(0, |field| field.axes[0].len());
        let at = |horizon| Values::new(view.clone(), DISTRIBUTIONS.at([horizon as u32]));
        Trace { values: (0..horizons).map(at).collect(), view }
    }
}

/// A number for each state at each of some horizons. See [`Chain::trace`].
#[derive(Clone)]
pub struct Trace<S: StateType = Named, N: Numeric = BigRational> {
    view: View<S, N>,
    pub(super) values: Vec<Values<S, N>>,
}

answer_of!(Trace, view);

impl<S: StateType, N: Numeric> Trace<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.view.subject()
    }

    /// The numbers at each horizon, in the order asked.
    pub fn values(&self) -> &[Values<S, N>] {
        &self.values
    }
}
