//! Asking where a chain ends, and the typed answer.

use num_rational::BigRational;

use super::calculation::{
    ABSORPTION, REWARD, REWARD_GIVEN, REWARD_VARIANCE, STEPS, STEPS_GIVEN, VARIANCE,
};
use super::question::SolveOptions;
use crate::analysis::textbook::Method;
use crate::analysis::typed::builder::{ask_from_starts, builder, by_label};
use crate::analysis::typed::mean::Mean;
use crate::analysis::typed::values::Values;
use crate::analysis::typed::view::{View, answer_of};
use crate::{Chain, Named, Numeric, Result, State, StateId, StateType};

builder!(AbsorptionQuestion(SolveOptions), from: "absorption");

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
    /// Gauss-Jordan method also refuses over 300 transient states. A `reward` whose only amounts are in
    /// the outcomes is refused, since that is a `payoff`.
    ///
    /// # Cost
    /// From one start, one [solve](crate::analysis#cost) on the transient states that it leads to
    /// serves all the outcomes. From many starts, the solve has a right-hand side for the steps and
    /// one for each outcome. `variance` and `by_outcome` take a second solve with the same factors.
    pub fn absorption(&self) -> AbsorptionQuestion<'_, S> {
        AbsorptionQuestion::new(self, SolveOptions::default())
    }
}

impl<'a, S: StateType, N: Numeric> AbsorptionQuestion<'a, S, N> {
    /// Also asks for the variance of the number of steps, and of each reward.
    pub fn variance(mut self) -> Self {
        self.0.options.variance = true;
        self
    }

    /// Also asks for the mean number of steps given each outcome, and that of each reward.
    pub fn by_outcome(mut self) -> Self {
        self.0.options.by_outcome = true;
        self
    }

    /// Also asks for the expected total of a reward. Several rewards share the work.
    pub fn reward(mut self, name: &str) -> Self {
        self.0.options.reward.push(name.into());
        self
    }

    /// Pays a state reward once, for the first state of an outcome that a run enters. It adds to each
    /// `reward`, or stands alone under its own name.
    pub fn payoff(mut self, name: &str) -> Self {
        self.0.options.payoff = Some(name.into());
        self
    }

    by_label!(
        "Sums the outcomes over each label. An outcome counts if one of its states has the label."
    );

    /// Chooses the method.
    pub fn method(mut self, method: Method) -> Self {
        self.0.options.method = method;
        self
    }

    ask_from_starts!(Absorption<S, N>, all: "every transient state");

    fn typed(&self, view: View<S, N>) -> Absorption<S, N> {
        Absorption { chances: Values::new(view, ABSORPTION.at([])) }
    }
}

/// How a chain ends from one start. See [`Chain::absorption`].
#[derive(Clone)]
pub struct Absorption<S: StateType = Named, N: Numeric = BigRational> {
    chances: Values<S, N>,
}

answer_of!(Absorption, chances.view);

impl<S: StateType, N: Numeric> Absorption<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.view().subject()
    }

    /// The mean number of moves until an outcome is entered. With rates it is the mean time.
    pub fn steps(&self) -> &N {
        self.view().always(STEPS)
    }

    /// The probability of ending in the outcome that holds a state. For a transient state it is 0.
    ///
    /// # Errors
    /// If the chain has no such state, or the answer is by label and this is no label.
    pub fn probability(&self, outcome: impl State<S>) -> Result<&N> {
        Ok(self.chances.at(self.member_of(outcome)?))
    }

    /// The possible outcomes' probabilities, each under the outcome's first state.
    pub fn probabilities(&self) -> &Values<S, N> {
        &self.chances
    }

    /// The variance of the number of steps, if it was asked for.
    pub fn variance(&self) -> Option<&N> {
        self.view().number(VARIANCE.at([]))
    }

    /// The mean number of steps of the runs that end in an outcome, if that was asked for. It is
    /// undefined if there are no such runs.
    ///
    /// # Errors
    /// As for [`Self::probability`].
    pub fn steps_given(&self, outcome: impl State<S>) -> Result<Option<Mean<&N>>> {
        Ok(self.view().mean(STEPS_GIVEN.at([self.member_of(outcome)?])))
    }

    /// The expected total of the reward that was asked for last.
    pub fn reward(&self) -> Option<&N> {
        self.view().number(self.view().last(REWARD)?)
    }

    /// The expected total of a reward, if it was asked for.
    pub fn reward_named(&self, name: &str) -> Option<&N> {
        self.view().number(self.view().named(REWARD, name)?)
    }

    /// The variance of a reward's total, if the reward and the variance were asked for.
    pub fn reward_variance(&self, name: &str) -> Option<&N> {
        self.view().number(self.view().named(REWARD_VARIANCE, name)?)
    }

    /// [`Self::steps_given`] for a reward's total.
    ///
    /// # Errors
    /// As for [`Self::probability`].
    pub fn reward_given(&self, name: &str, outcome: impl State<S>) -> Result<Option<Mean<&N>>> {
        let (outcome, reward) = (self.member_of(outcome)?, self.view().named(REWARD_GIVEN, name));
        Ok(reward
            .and_then(|reward| self.view().mean(REWARD_GIVEN.at([reward.members[0], outcome]))))
    }

    fn member_of(&self, outcome: impl State<S>) -> Result<u32> {
        let member = self.chances.member_of(outcome)?;
        let first = || self.view().chain.class_of(StateId::new(member as usize)).first();
        Ok(if self.chances.is_by_name() { member } else { first().position() as u32 })
    }
}
