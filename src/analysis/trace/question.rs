//! Asking for a trace, and the answer.

use std::sync::Arc;

use dashu_ratio::RBig;
use num_rational::BigRational;

use super::calculation::{Options, Tracing};
use crate::analysis::figures::Calculation;
use crate::analysis::horizon::{self, Horizon};
use crate::analysis::precision::evaluate_on;
use crate::analysis::question::{ask_from_starts, question};
use crate::analysis::starts::{Origins, Start};
use crate::analysis::values::{Keys, Values};
use crate::{Chain, Named, Numeric, Result, StateType};

question!(TraceQuestion(Options), from: "trace");

/// A number for each state at each of some horizons. See [`Chain::trace`].
#[derive(Clone, PartialEq)]
pub struct Trace<S: StateType = Named, N: Numeric = BigRational> {
    pub(crate) start: Start<S>,
    pub(crate) horizons: Arc<[RBig]>,
    pub(crate) counts_visits: bool,
    pub(super) values: Vec<Values<S, N>>,
}

impl<S: StateType, N: Numeric> Trace<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.start.value()
    }

    /// The numbers at each horizon, in the order asked.
    pub fn values(&self) -> &[Values<S, N>] {
        &self.values
    }
}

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
        let horizons = horizon::exact(horizons).into();
        let options = Options { horizons, counts_visits: false, by_label: false };
        TraceQuestion::new(self, options)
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
        question.options.counts_visits = true;
        question
    }
}

impl<'a, S: StateType, N: Numeric> TraceQuestion<'a, S, N> {
    /// Sums the numbers over each label.
    pub fn by_label(mut self) -> Self {
        self.options.by_label = true;
        self
    }

    ask_from_starts!(Trace<S, N>, all: "every state");

    fn all_starts(&self) -> Result<Vec<usize>> {
        Ok((0..self.chain.state_count()).collect())
    }

    fn answer(&self, origins: Origins) -> Result<Vec<Trace<S, N>>> {
        let Options { horizons, counts_visits, by_label } = &self.options;
        let model = &*self.chain.model;
        let tracing = Tracing::new(model, origins, &self.options)?;
        let precision = self.precision.for_numbers::<N>(model, tracing.is_rational())?;
        let entries = evaluate_on(model, &tracing, precision)?.drain();
        let entries =
            entries.map(|(subject, (at, key), x)| (subject * horizons.len() + at as usize, key, x));
        let count = origins.subject_count() * horizons.len();
        let mut lists = Values::lists(self.chain, Keys::of(*by_label), count, entries).into_iter();
        let trace = |start| Trace {
            start: Start::new(self.chain, start),
            horizons: horizons.clone(),
            counts_visits: *counts_visits,
            values: lists.by_ref().take(horizons.len()).collect(),
        };
        Ok(origins.subjects().map(trace).collect())
    }
}
