//! Asking for the visits until an outcome.

use super::question::VisitsOptions;
use crate::analysis::textbook::Method;
use crate::analysis::trace::VISITS;
use crate::analysis::typed::builder::{ask_from_starts, builder, by_label};
use crate::analysis::typed::values::Values;
use crate::analysis::typed::view::View;
use crate::{Chain, Numeric, StateType};

builder!(VisitsQuestion(VisitsOptions), from: "visits");

impl<S: StateType> Chain<S> {
    /// Asks how often each transient state is visited on average. Being at the start is one visit.
    /// With rates, the answer is the mean time spent in each.
    ///
    /// ```
    /// let chain = absorb::Chain::from_counts([[0, 1, 0], [1, 0, 2], [0, 0, 0]])?;
    /// assert_eq!(chain.visits().from(0)?.get(1)?.to_string(), "3/2");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). The
    /// Gauss-Jordan method also refuses over 300 transient states.
    ///
    /// # Cost
    /// One [solve](crate::analysis#cost) for one start. `all` gives the whole fundamental matrix,
    /// which can hold n² numbers for n transient states.
    pub fn visits(&self) -> VisitsQuestion<'_, S> {
        VisitsQuestion::new(self, VisitsOptions::default())
    }
}

impl<'a, S: StateType, N: Numeric> VisitsQuestion<'a, S, N> {
    /// Chooses the method.
    pub fn method(mut self, method: Method) -> Self {
        self.0.options.method = method;
        self
    }

    by_label!("Sums the visits over each label.");

    ask_from_starts!(Values<S, N>, all: "each of [`Chain::transient`], which are the rows of N");

    fn typed(&self, view: View<S, N>) -> Values<S, N> {
        Values::new(view, VISITS.at([]))
    }
}
