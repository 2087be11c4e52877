//! Asking for the passage times, and the answer.

use num_rational::BigRational;

use super::calculation::Passing;
use crate::analysis::mean::Mean;
use crate::analysis::precision::evaluate_on;
use crate::analysis::question::{ask_from_starts, question};
use crate::analysis::starts::{Origins, Start};
use crate::analysis::values::{Keys, Values};
use crate::{Chain, Named, Numeric, Result, State, StateType};

question!(PassageQuestion(()), from: "passage");

/// The mean time from one start to each state. See [`Chain::passage`].
#[derive(Clone, PartialEq)]
pub struct Passage<S: StateType = Named, N: Numeric = BigRational> {
    pub(crate) start: Start<S>,
    /// For the states that are sure to be reached. It lists the start's 0 too.
    pub(crate) steps: Values<S, N>,
}

impl<S: StateType, N: Numeric> Passage<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.start.value()
    }

    /// The mean number of steps until a state is first entered, which is 0 for the start. It is
    /// infinite if the state may be missed.
    ///
    /// # Errors
    /// If the chain has no such state.
    pub fn steps_to(&self, state: impl State<S>) -> Result<Mean<&N>> {
        Ok(self.steps.at(self.steps.key_of(state)?).map_or(Mean::Infinite, Mean::Finite))
    }
}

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
        PassageQuestion::new(self, ())
    }
}

impl<'a, S: StateType, N: Numeric> PassageQuestion<'a, S, N> {
    ask_from_starts!(Passage<S, N>, all: "every state");

    fn all_starts(&self) -> Result<Vec<usize>> {
        Ok((0..self.chain.state_count()).collect())
    }

    fn answer(&self, origins: Origins) -> Result<Vec<Passage<S, N>>> {
        let model = &*self.chain.model;
        let evaluated = evaluate_on(model, &Passing::new(model, origins)?, self.precision)?;
        let steps =
            Values::lists(self.chain, Keys::States, origins.subject_count(), evaluated.drain());
        let passage = |(start, steps)| Passage { start: Start::new(self.chain, start), steps };
        Ok(origins.subjects().zip(steps).map(passage).collect())
    }
}
