//! Asking for a total, and the answer.

use std::sync::Arc;

use dashu_ratio::RBig;
use num_rational::BigRational;

use super::for_ever::ForEver;
use super::within::Within;
use crate::analysis::figures::Calculation;
use crate::analysis::horizon::{self, Horizon};
use crate::analysis::precision::evaluate_on;
use crate::analysis::question::{ask_from_starts, question};
use crate::analysis::rewards::{ByReward, ask_about};
use crate::analysis::starts::{Origins, Start};
use crate::{Chain, Error, Named, Numeric, Remedy, Result, StateType, Weight};

question!(TotalQuestion(Options), from: "total");

#[derive(Debug)]
struct Options {
    rewards: Vec<String>,
    horizons: Vec<RBig>,
    discount_rate: Result<RBig>,
}

/// The expected totals of some rewards from one start. See [`Chain::total`].
#[derive(Clone, PartialEq)]
pub struct Total<S: StateType = Named, N: Numeric = BigRational> {
    pub(crate) start: Start<S>,
    /// Empty if the totals are for ever.
    pub(crate) horizons: Arc<[RBig]>,
    pub(crate) rewards: ByReward<Vec<N>>,
}

impl<S: StateType, N: Numeric> Total<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.start.value()
    }

    /// A reward's total at each horizon, in the order asked, if the reward was asked for. Without a
    /// horizon there is one total, of all the moves.
    pub fn of(&self, reward: &str) -> Option<&[N]> {
        self.rewards.get(reward).map(Vec::as_slice)
    }
}

impl<S: StateType> Chain<S> {
    /// Asks for the expected total of a reward over all moves, or over the first few. The total does
    /// not stop at an outcome, and a state with no moves stays where it is and goes on earning.
    ///
    /// ```
    /// let chain = absorb::Chain::from_edges([("Well", "Well", 9), ("Well", "Dead", 1)])?
    ///     .with_state_reward("years", [("Well", 1)])?;
    /// let three_percent = absorb::format::parse_number("3%")?;
    /// let total = chain.total("years").within([30]).discount_rate(three_percent).digits(4);
    /// assert_eq!(total.from("Well")?.of("years").unwrap()[0].to_string(), "7.785");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). It
    /// also fails if the total over all moves has no limit, if a discount rate is negative, or if a
    /// discount factor is not above 0 and at most 1. With rates, a discount factor is refused.
    /// `within` adds the errors of [`Chain::step`].
    ///
    /// # Cost
    /// A total over all moves takes one [solve](crate::analysis#cost). With `within`, it costs
    /// about what [`Chain::step`] does at the largest horizon.
    pub fn total(&self, reward: &str) -> TotalQuestion<'_, S> {
        let options = Options {
            rewards: vec![reward.into()],
            horizons: Vec::new(),
            discount_rate: Ok(RBig::ZERO),
        };
        TotalQuestion::new(self, options)
    }
}

impl<'a, S: StateType, N: Numeric> TotalQuestion<'a, S, N> {
    /// Also asks about another reward. Several rewards share the work.
    pub fn reward(mut self, name: &str) -> Self {
        ask_about(&mut self.options.rewards, name);
        self
    }

    /// Sums the first k moves for each of these k or, with rates, up to each of these times.
    pub fn within(mut self, horizons: impl IntoIterator<Item = impl Horizon>) -> Self {
        self.options.horizons.extend(horizon::exact(horizons));
        self
    }

    /// Weighs each move by 1/(1 + `rate`) of the one before. The first is not discounted. With rates,
    /// the time t is weighed by e^(−`rate`·t).
    pub fn discount_rate(mut self, rate: impl Weight) -> Self {
        self.options.discount_rate =
            rate.exact().filter(|rate| *rate >= RBig::ZERO).ok_or_else(|| {
                Error::unsuitable(
                    "a discount rate cannot be negative",
                    Remedy::edit("give 0 or more, such as 3%"),
                )
            });
        self
    }

    /// Weighs each move by this factor of the one before. It is above 0 and at most 1.
    pub fn discount_factor(mut self, factor: impl Weight) -> Self {
        let factor = factor.exact().filter(|factor| *factor > RBig::ZERO && *factor <= RBig::ONE);
        self.options.discount_rate = match factor {
            _ if self.chain.model.has_rates() => Err(Error::unsuitable(
                "a discount factor applies to each step, and this chain has rates",
                Remedy::edit("give a discount rate for each unit of time"),
            )),
            Some(factor) => Ok(RBig::ONE / factor - RBig::ONE),
            None => Err(Error::unsuitable(
                "a discount factor must be above 0 and at most 1",
                Remedy::edit("give one such as 0.97, or give a discount rate"),
            )),
        };
        self
    }

    ask_from_starts!(Total<S, N>, all: "every state");

    fn all_starts(&self) -> Result<Vec<usize>> {
        Ok((0..self.chain.state_count()).collect())
    }

    fn answer(&self, origins: Origins) -> Result<Vec<Total<S, N>>> {
        let (model, Options { rewards, horizons, discount_rate }) =
            (&*self.chain.model, &self.options);
        let (earned, discount_rate) = (model.rewards_named(rewards)?, discount_rate.clone()?);
        let evaluated = if horizons.is_empty() {
            evaluate_on(
                model,
                &ForEver::new(model, origins, &earned, &discount_rate)?,
                self.precision,
            )?
        } else {
            let within = Within::new(model, origins, &earned, &discount_rate, horizons)?;
            evaluate_on(
                model,
                &within,
                self.precision.for_numbers::<N>(model, within.is_rational())?,
            )?
        };
        let zeros = vec![evaluated.zero(); horizons.len().max(1)];
        let horizons: Arc<[RBig]> = horizons[..].into();
        let blank = |start| Total {
            start: Start::new(self.chain, start),
            horizons: horizons.clone(),
            rewards: ByReward::new(rewards, || zeros.clone()),
        };
        let mut answers: Vec<_> = origins.subjects().map(blank).collect();
        for (subject, (reward, horizon), total) in evaluated.drain() {
            answers[subject].rewards.at(reward)[horizon as usize] = total;
        }
        Ok(answers)
    }
}
