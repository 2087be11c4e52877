//! Asking where a chain ends.

use super::answer::Absorption;
use super::calculation::{Options, figures};
use crate::analysis::question::{ask_from_starts, question};
use crate::analysis::rewards::ask_about;
use crate::analysis::starts::Origins;
use crate::analysis::textbook::Method;
use crate::{Chain, Numeric, Result, StateId, StateType};

question!(AbsorptionQuestion(Options), from: "absorption");

impl<S: StateType> Chain<S> {
    /// Asks which outcome the chain ends in, and after how many steps on average. An outcome is a
    /// closed class: an absorbing state, or a set of states that is never left.
    ///
    /// ```
    /// let chain = absorb::Chain::from_edges([
    ///     ("Lobby", "Cave", 1), ("Lobby", "Dead", 2), ("Cave", "Lobby", 2), ("Cave", "Boss", 1),
    /// ])?;
    /// let answer = chain.absorption().variance().by_outcome().from("Lobby")?;
    /// assert_eq!(answer.steps().to_string(), "12/7");
    /// assert_eq!(answer.probability("Boss")?.to_string(), "1/7");
    /// assert_eq!(answer.variance().unwrap().to_string(), "78/49");
    /// assert_eq!(answer.steps_given("Boss")?.unwrap().to_string(), "18/7");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). The
    /// Gauss-Jordan method also refuses over 300 transient states.
    ///
    /// # Cost
    /// From one start, one [solve](crate::analysis#cost) on the transient states that it leads to
    /// serves all the outcomes. From many starts, the solve has a right-hand side for the steps and
    /// one for each outcome. `variance` and `by_outcome` take a second solve with the same factors.
    pub fn absorption(&self) -> AbsorptionQuestion<'_, S> {
        AbsorptionQuestion::new(self, Options::default())
    }
}

impl<'a, S: StateType, N: Numeric> AbsorptionQuestion<'a, S, N> {
    /// Also asks for the variance of the number of steps, and of each reward.
    pub fn variance(mut self) -> Self {
        self.options.variance = true;
        self
    }

    /// Also asks for the mean number of steps given each outcome, and that of each reward.
    pub fn by_outcome(mut self) -> Self {
        self.options.by_outcome = true;
        self
    }

    /// Also asks for the expected total of a reward. Several rewards share the work.
    pub fn reward(mut self, name: &str) -> Self {
        ask_about(&mut self.options.rewards, name);
        self
    }

    /// Sums the outcomes over each label. An outcome counts if one of its states has the label.
    pub fn by_label(mut self) -> Self {
        self.options.by_label = true;
        self
    }

    /// Chooses the method.
    pub fn method(mut self, method: Method) -> Self {
        self.options.method = method;
        self
    }

    ask_from_starts!(Absorption<S, N>, all: "every transient state");

    fn all_starts(&self) -> Result<Vec<usize>> {
        Ok(self.chain.transient().map(StateId::position).collect())
    }

    fn answer(&self, origins: Origins) -> Result<Vec<Absorption<S, N>>> {
        let evaluated = figures(&self.chain.model, origins, &self.options, self.precision)?;
        Ok(Absorption::from_figures(self.chain, origins, &self.options, evaluated))
    }
}
