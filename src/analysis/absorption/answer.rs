//! How a chain ends from one start.

use num_rational::BigRational;

use super::calculation::Options;
use crate::analysis::linear::moments::Statistic;
use crate::analysis::mean::Mean;
use crate::analysis::precision::Evaluated;
use crate::analysis::rewards::ByReward;
use crate::analysis::starts::{Origins, Start};
use crate::analysis::values::{Keys, Values};
use crate::{Chain, Named, Numeric, Result, State, StateId, StateType};

/// How a chain ends from one start. See [`Chain::absorption`].
#[derive(Clone, PartialEq)]
pub struct Absorption<S: StateType = Named, N: Numeric = BigRational> {
    pub(crate) start: Start<S>,
    steps: N,
    probabilities: Values<S, N>,
    /// Boxed, as a million answers usually have none of it.
    pub(crate) extras: Option<Box<Extras<S, N>>>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Extras<S: StateType, N: Numeric> {
    pub(crate) steps: Spread<S, N>,
    pub(crate) rewards: ByReward<(N, Spread<S, N>)>,
    zero: N,
}

/// What may be asked about a total besides its mean.
#[derive(Clone, PartialEq)]
pub(crate) struct Spread<S: StateType, N: Numeric> {
    pub(crate) variance: Option<N>,
    /// The means given each outcome.
    pub(crate) given: Option<Values<S, N>>,
}

impl<S: StateType, N: Numeric> Absorption<S, N> {
    pub(super) fn from_figures(
        chain: &Chain<S>,
        origins: Origins,
        options: &Options,
        evaluated: Evaluated<Statistic>,
    ) -> Vec<Self> {
        let zero: N = evaluated.zero();
        let none = Values::empty(chain, Keys::of(options.by_label));
        let spread = || Spread {
            variance: options.variance.then(|| zero.clone()),
            given: options.by_outcome.then(|| none.clone()),
        };
        let has_extras = options.variance || options.by_outcome || !options.rewards.is_empty();
        let extras = || {
            let rewards = ByReward::new(&options.rewards, || (zero.clone(), spread()));
            Box::new(Extras { steps: spread(), rewards, zero: zero.clone() })
        };
        let blank = |start| Self {
            start: Start::new(chain, start),
            steps: zero.clone(),
            probabilities: none.clone(),
            extras: has_extras.then(extras),
        };
        let mut answers: Vec<_> = origins.subjects().map(blank).collect();
        evaluated.drain().for_each(|(subject, figure, value)| answers[subject].set(figure, value));
        answers.iter_mut().for_each(Self::sort);
        answers
    }

    fn set(&mut self, figure: Statistic, value: N) {
        let key = |destination: u32| match self.probabilities.keys {
            Keys::States => self.start.chain.model.classes().outcome(destination as usize)[0],
            Keys::Labels => destination,
        };
        match (figure, self.extras.as_deref_mut()) {
            (Statistic::Mean(0), _) => self.steps = value,
            (Statistic::Probability(destination), _) => {
                let key = key(destination);
                self.probabilities.push(key, value);
            }
            (Statistic::Mean(measure), Some(extras)) => extras.rewards.at(measure - 1).0 = value,
            (Statistic::Variance(measure), Some(extras)) => {
                extras.spread(measure).variance = Some(value)
            }
            (Statistic::MeanGiven { measure, destination }, Some(extras)) => {
                if let Some(given) = &mut extras.spread(measure).given {
                    given.push(key(destination), value);
                }
            }
            (_, None) => unreachable!("only what was asked for is worked out"),
        }
    }

    fn sort(&mut self) {
        self.probabilities.sort();
        if let Some(extras) = &mut self.extras {
            let rewards = extras.rewards.iter().len() as u32;
            for measure in 0..=rewards {
                extras.spread(measure).given.iter_mut().for_each(Values::sort);
            }
        }
    }

    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.start.value()
    }

    /// The mean number of moves until an outcome is entered. With rates it is the mean time.
    pub fn steps(&self) -> &N {
        &self.steps
    }

    /// The probability of ending in the outcome that holds a state. For a transient state it is 0.
    ///
    /// # Errors
    /// If the chain has no such state, or the answer is by label and this is no label.
    pub fn probability(&self, outcome: impl State<S>) -> Result<&N> {
        Ok(self.probabilities.at(self.key_of(outcome)?).unwrap_or(N::shared_zero()))
    }

    /// The possible outcomes' probabilities, each under the outcome's first state.
    pub fn probabilities(&self) -> &Values<S, N> {
        &self.probabilities
    }

    /// The variance of the number of steps, if it was asked for.
    pub fn variance(&self) -> Option<&N> {
        self.extras.as_ref()?.steps.variance.as_ref()
    }

    /// The mean number of steps of the runs that end in an outcome, if that was asked for. It is
    /// undefined if there are no such runs.
    ///
    /// # Errors
    /// As for [`Self::probability`].
    pub fn steps_given(&self, outcome: impl State<S>) -> Result<Option<Mean<&N>>> {
        let key = self.key_of(outcome)?;
        Ok(self.extras.as_ref().and_then(|extras| self.mean_given(&extras.steps, key)))
    }

    /// The expected total of the reward that was asked for last.
    pub fn reward(&self) -> Option<&N> {
        Some(&self.extras.as_ref()?.rewards.last()?.0)
    }

    /// The expected total of a reward, if it was asked for.
    pub fn reward_named(&self, name: &str) -> Option<&N> {
        Some(&self.extras.as_ref()?.rewards.get(name)?.0)
    }

    /// The variance of a reward's total, if the reward and the variance were asked for.
    pub fn reward_variance(&self, name: &str) -> Option<&N> {
        self.extras.as_ref()?.rewards.get(name)?.1.variance.as_ref()
    }

    /// [`Self::steps_given`] for a reward's total.
    ///
    /// # Errors
    /// As for [`Self::probability`].
    pub fn reward_given(&self, name: &str, outcome: impl State<S>) -> Result<Option<Mean<&N>>> {
        let key = self.key_of(outcome)?;
        let reward = self.extras.as_ref().and_then(|extras| extras.rewards.get(name));
        Ok(reward.and_then(|(_, spread)| self.mean_given(spread, key)))
    }

    pub(crate) fn mean_given<'a>(&'a self, of: &'a Spread<S, N>, key: u32) -> Option<Mean<&'a N>> {
        let mean = of.given.as_ref()?.at(key).unwrap_or(&self.extras.as_ref()?.zero);
        Some(self.probabilities.at(key).map_or(Mean::Undefined, |_| Mean::Finite(mean)))
    }

    fn key_of(&self, outcome: impl State<S>) -> Result<u32> {
        let (chain, key) = (&self.start.chain, self.probabilities.key_of(outcome)?);
        Ok(match self.probabilities.keys {
            Keys::States => chain.class_of(StateId::new(key as usize)).first().position() as u32,
            Keys::Labels => key,
        })
    }
}

impl<S: StateType, N: Numeric> Extras<S, N> {
    fn spread(&mut self, measure: u32) -> &mut Spread<S, N> {
        match measure.checked_sub(1) {
            Some(reward) => &mut self.rewards.at(reward).1,
            None => &mut self.steps,
        }
    }
}
