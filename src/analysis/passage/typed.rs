//! Asking for the passage times, and the typed answer.

use num_rational::BigRational;

use super::calculation::STEPS;
use super::question::PassageOptions;
use crate::analysis::typed::builder::{ask_from_starts, builder};
use crate::analysis::typed::mean::Mean;
use crate::analysis::typed::view::{View, answer_of};
use crate::{Chain, Named, Numeric, Result, State, StateType};

builder!(PassageQuestion(PassageOptions), from: "passage");

impl<S: StateType> Chain<S> {
    /// Asks for the mean number of steps until each state is first entered. It is infinite for a
    /// state that may be missed.
    ///
    /// ```
    /// let chain = absorb::Chain::from_counts([[1, 1, 0], [0, 1, 2], [1, 0, 0]])?;
    /// assert_eq!(chain.passage().all()?[0].steps_to(2)?.to_string(), "7/2");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). It
    /// also refuses a closed class of over 30,000 states.
    ///
    /// # Cost
    /// A solve for each state of a closed class, however few starts there are. For one target,
    /// [`Self::reach`] is much cheaper.
    pub fn passage(&self) -> PassageQuestion<'_, S> {
        PassageQuestion::new(self, PassageOptions {})
    }
}

impl<'a, S: StateType, N: Numeric> PassageQuestion<'a, S, N> {
    ask_from_starts!(Passage<S, N>, all: "every state");

    fn typed(&self, view: View<S, N>) -> Passage<S, N> {
        Passage { view }
    }
}

/// The mean time from one start to each state. See [`Chain::passage`].
#[derive(Clone)]
pub struct Passage<S: StateType = Named, N: Numeric = BigRational> {
    view: View<S, N>,
}

answer_of!(Passage, view);

impl<S: StateType, N: Numeric> Passage<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.view.subject()
    }

    /// The mean number of steps until a state is first entered, which is 0 for the start. It is
    /// infinite if the state may be missed.
    ///
    /// # Errors
    /// If the chain has no such state.
    pub fn steps_to(&self, state: impl State<S>) -> Result<Mean<&N>> {
        Ok(self
            .view
            .mean(STEPS.at([self.view.chain.position(state)? as u32]))
            .unwrap_or(Mean::Infinite))
    }
}
