//! Asking for the long run, and the answer.

use num_rational::BigRational;

use super::calculation::{Figure, LongRun};
use crate::analysis::labels;
use crate::analysis::linear::measure::Measure;
use crate::analysis::precision::evaluate_on;
use crate::analysis::question::question;
use crate::analysis::rewards::{ByReward, ask_about};
use crate::analysis::values::{Keys, Values};
use crate::{Chain, Class, Named, Numeric, Result, State, StateId, StateType};

question!(StationaryQuestion(Options), from: "long_run");

#[derive(Debug, Default)]
struct Options {
    rewards: Vec<String>,
    by_label: bool,
}

/// The stationary distribution of one closed class. See [`Chain::stationary`].
#[derive(Clone, PartialEq)]
pub struct Stationary<S: StateType = Named, N: Numeric = BigRational> {
    first: StateId,
    shares: Values<S, N>,
    pub(crate) return_times: Values<S, N>,
    pub(crate) rewards: ByReward<N>,
}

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
        StationaryQuestion::new(self, Options::default())
    }
}

impl<'a, S: StateType, N: Numeric> StationaryQuestion<'a, S, N> {
    /// Also asks for the long-run mean of a reward for each move or, with rates, each unit of time.
    pub fn reward(mut self, name: &str) -> Self {
        ask_about(&mut self.options.rewards, name);
        self
    }

    /// Sums the shares over each label. There are then no return times.
    pub fn by_label(mut self) -> Self {
        self.options.by_label = true;
        self
    }

    /// One stationary distribution for each of [`Chain::outcomes`].
    ///
    /// # Errors
    /// If the work is past a limit.
    pub fn all(&self) -> Result<Vec<Stationary<S, N>>> {
        let (model, Options { rewards, by_label }) = (&*self.chain.model, &self.options);
        let earned = model.rewards_named(rewards)?.into_iter();
        let earned = earned.map(|reward| Measure::of_reward(model, reward, false));
        let measures = [Measure::Time].into_iter().chain(earned).collect();
        let labels = by_label.then(|| labels::of_states(model)).transpose()?;
        let evaluated = evaluate_on(model, &LongRun { model, measures, labels }, self.precision)?;
        let blank = |class: Class| Stationary {
            first: class.first(),
            shares: Values::empty(self.chain, Keys::of(*by_label)),
            return_times: Values::empty(self.chain, Keys::States),
            rewards: ByReward::new(rewards, || evaluated.zero()),
        };
        let mut classes: Vec<_> = self.chain.outcomes().map(blank).collect();
        for (class, figure, value) in evaluated.drain() {
            match figure {
                Figure::Share(key) => classes[class].shares.push(key, value),
                Figure::ReturnTime(state) => classes[class].return_times.push(state, value),
                Figure::Reward(reward) => *classes[class].rewards.at(reward) = value,
            }
        }
        for class in &mut classes {
            class.shares.sort();
            class.return_times.sort();
        }
        Ok(classes)
    }
}

impl<S: StateType, N: Numeric> Stationary<S, N> {
    /// The closed class.
    pub fn class(&self) -> Class<'_> {
        self.shares.chain.class_of(self.first)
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
        Ok(self.return_times.at(self.return_times.key_of(state)?).cloned())
    }

    /// The long-run mean of a reward, if it was asked for.
    pub fn reward(&self, name: &str) -> Option<&N> {
        self.rewards.get(name)
    }
}
