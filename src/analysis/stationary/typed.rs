//! Asking for the long run, and the typed answer.

use num_rational::BigRational;

use super::calculation::{RETURN_TIME, REWARD, SHARES};
use super::question::StationaryOptions;
use crate::analysis::starts::Choice;
use crate::analysis::typed::builder::{builder, by_label};
use crate::analysis::typed::values::Values;
use crate::analysis::typed::view::answer_of;
use crate::{Chain, Class, Named, Numeric, Result, State, StateId, StateType};

builder!(StationaryQuestion(StationaryOptions), from: "long_run");

impl<S: StateType> Chain<S> {
    /// The exact stationary distribution of each closed class, in the order of [`Chain::outcomes`].
    /// [`Self::long_run`] also gives decimals and rewards.
    ///
    /// ```
    /// let chain = absorb::Chain::from_counts([[0, 1, 0], [1, 0, 1], [0, 1, 0]])?;
    /// let long_run = &chain.stationary()?[0];
    /// assert_eq!(long_run.period(), 2);
    /// assert_eq!(long_run.shares().get(0)?.to_string(), "1/4");
    /// assert_eq!(long_run.return_time(0)?.unwrap().to_string(), "4");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) if the work is past a limit, and
    /// [`Error::Cancelled`](crate::Error::Cancelled) if a [`Monitor`](crate::Monitor) cancels it.
    ///
    /// # Cost
    /// One [solve](crate::analysis#cost) on each closed class without its first state.
    pub fn stationary(&self) -> Result<Vec<Stationary<S>>> {
        self.long_run().all()
    }

    /// [`Self::stationary`] as a question that takes options.
    ///
    /// ```
    /// let chain = absorb::Chain::from_counts([[1, 1], [1, 0]])?;
    /// let classes = chain.long_run().digits(3).all()?;
    /// assert_eq!(classes[0].shares().get(0)?.to_string(), "0.667");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors).
    ///
    /// # Cost
    /// One [solve](crate::analysis#cost) on each closed class without its first state.
    pub fn long_run(&self) -> StationaryQuestion<'_, S> {
        StationaryQuestion::new(self, StationaryOptions::default())
    }
}

impl<'a, S: StateType, N: Numeric> StationaryQuestion<'a, S, N> {
    /// Also asks for the long-run mean of a reward for each move or, with rates, each unit of time.
    pub fn reward(mut self, name: &str) -> Self {
        self.0.options.reward.push(name.into());
        self
    }

    by_label!("Sums the shares over each label. There are then no return times.");

    /// One stationary distribution for each of [`Chain::outcomes`].
    ///
    /// # Errors
    /// If the work is past a limit.
    pub fn all(&self) -> Result<Vec<Stationary<S, N>>> {
        let views = self.0.ask(&Choice::NONE)?;
        Ok(views.map(|view| Stationary { shares: Values::new(view, SHARES.at([])) }).collect())
    }
}

/// The stationary distribution of one closed class. See [`Chain::stationary`].
#[derive(Clone)]
pub struct Stationary<S: StateType = Named, N: Numeric = BigRational> {
    shares: Values<S, N>,
}

answer_of!(Stationary, shares.view);

impl<S: StateType, N: Numeric> Stationary<S, N> {
    /// The closed class.
    pub fn class(&self) -> Class<'_> {
        let view = self.view();
        view.chain.class_of(StateId::new(view.table.subject(view.record).unwrap_or_default()))
    }

    /// The class's period. Above 1, the distribution after k steps cycles instead of settling.
    pub fn period(&self) -> usize {
        self.class().period().unwrap_or(1)
    }

    /// The share of each state of the class.
    pub fn shares(&self) -> &Values<S, N> {
        &self.shares
    }

    /// The mean number of steps between two visits to a state, if it is in the class. With rates it
    /// is the mean time from one entry to the next, which an absorbing state does not have.
    ///
    /// # Errors
    /// If the chain has no such state.
    pub fn return_time(&self, state: impl State<S>) -> Result<Option<N>> {
        Ok(self.view().number(RETURN_TIME.at([self.view().chain.position(state)? as u32])).cloned())
    }

    /// The long-run mean of a reward, if it was asked for.
    pub fn reward(&self, name: &str) -> Option<&N> {
        self.view().number(self.view().named(REWARD, name)?)
    }
}
