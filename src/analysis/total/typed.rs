//! Asking for a total, and the typed answer.

use std::sync::OnceLock;

use num_rational::BigRational;

use super::Counting;
use super::distribution::{AT_LEAST, QUANTILES};
use super::question::TotalOptions;
use super::variance::VARIANCES;
use super::within::TOTALS;
use crate::analysis::discount::over_zero;
use crate::analysis::horizon::{self, Horizon};
use crate::analysis::table::FieldKey;
use crate::analysis::typed::builder::{ask_from_starts, builder};
use crate::analysis::typed::view::{View, answer_of};
use crate::chain::value_over_zero;
use crate::{Chain, Error, Named, Numeric, StateType, Weight};

builder!(TotalQuestion(TotalOptions), from: "total");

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
        TotalQuestion::new(self, TotalOptions::default()).reward(reward)
    }

    /// Asks for the mean of a state reward in the state after each of some numbers of moves. This is
    /// [`TotalQuestion::payoff`] with no reward beside it.
    pub fn payoff(
        &self,
        name: &str,
        horizons: impl IntoIterator<Item = impl Horizon>,
    ) -> TotalQuestion<'_, S> {
        TotalQuestion::new(self, TotalOptions::default()).payoff(name).within(horizons)
    }
}

impl<'a, S: StateType, N: Numeric> TotalQuestion<'a, S, N> {
    /// Also asks about another reward. Several rewards share the work.
    pub fn reward(mut self, name: &str) -> Self {
        self.0.options.reward.push(name.into());
        self
    }

    /// Adds a state reward to each total once, for the state at the horizon. It is discounted as one more
    /// move would be.
    pub fn payoff(mut self, name: &str) -> Self {
        self.0.options.payoff = Some(name.into());
        self
    }

    /// Sums the first k moves for each of these k or, with rates, up to each of these times.
    pub fn within(mut self, horizons: impl IntoIterator<Item = impl Horizon>) -> Self {
        self.0.options.within.push(horizon::exact(horizons));
        self
    }

    /// Weighs each move by 1/(1 + `rate`) of the one before. The first is not discounted. With rates,
    /// the time t is weighed by e^(−`rate`·t).
    pub fn discount_rate(mut self, rate: impl Weight) -> Self {
        let rate = self.0.checked(rate.exact().ok_or_else(over_zero));
        (self.0.options.discount_rate, self.0.options.discount_factor) =
            (rate.map(Into::into), None);
        self
    }

    /// Weighs each move by this factor of the one before. It is above 0 and at most 1.
    pub fn discount_factor(mut self, factor: impl Weight) -> Self {
        let factor = self.0.checked(factor.exact().ok_or_else(over_zero));
        (self.0.options.discount_rate, self.0.options.discount_factor) =
            (None, factor.map(Into::into));
        self
    }

    /// Chooses in which state of each move a state reward is counted.
    pub fn count(mut self, counting: Counting) -> Self {
        self.0.options.count = counting;
        self
    }

    /// Also asks for the variance of each total. With rates, that takes no horizon.
    pub fn variance(mut self) -> Self {
        self.0.options.variance = true;
        self
    }

    /// Also asks for the chance that a total is at least each of these amounts. That needs a horizon, and no discount.
    pub fn at_least(mut self, amounts: impl IntoIterator<Item = impl Weight>) -> Self {
        let amounts = self.0.checked(
            amounts
                .into_iter()
                .map(|amount| amount.exact().ok_or_else(|| value_over_zero("an amount")))
                .collect(),
        );
        self.0.options.at_least.extend(amounts);
        self
    }

    /// Also asks for the quantiles of a total at these levels. That needs a horizon, and no discount.
    pub fn quantiles(mut self, levels: impl IntoIterator<Item = impl Weight>) -> Self {
        let levels = self.0.checked(
            levels.into_iter().map(|level| level.exact().ok_or(Error::InvalidQuantile)).collect(),
        );
        self.0.options.quantile.extend(levels);
        self
    }

    ask_from_starts!(Total<S, N>, all: "every state");

    fn typed(&self, view: View<S, N>) -> Total<S, N> {
        Total { view, by_reward: OnceLock::new() }
    }
}

/// The expected totals of some rewards from one start. See [`Chain::total`].
#[derive(Clone)]
pub struct Total<S: StateType = Named, N: Numeric = BigRational> {
    view: View<S, N>,
    by_reward: OnceLock<Vec<Vec<N>>>,
}

answer_of!(Total, view);

impl<S: StateType, N: Numeric> Total<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.view.subject()
    }

    /// A reward's total at each horizon, in the order asked, if the reward was asked for. Without a
    /// horizon there is one total, of all the moves.
    pub fn of(&self, reward: &str) -> Option<&[N]> {
        let rewards = &self.view.field(TOTALS)?.axes[1];
        let by_reward = self.by_reward.get_or_init(|| {
            let mut lists = vec![Vec::new(); rewards.len()];
            let totals = self.view.numbers(TOTALS).into_iter().zip((0..rewards.len()).cycle());
            totals.for_each(|(total, reward)| lists[reward].push(total));
            lists
        });
        Some(&by_reward[rewards.member_named(reward)? as usize])
    }

    /// The variance of each of [`Self::of`], if that was asked for.
    pub fn variances(&self, reward: &str) -> Option<Vec<&N>> {
        Some(self.by_horizon(VARIANCES, reward)?.concat())
    }

    /// For each horizon, the chance of at least each amount, if any were asked for.
    pub fn at_least(&self, reward: &str) -> Option<Vec<Vec<&N>>> {
        self.by_horizon(AT_LEAST, reward)
    }

    /// For each horizon and each level q, the least total x with P(T ≤ x) ≥ q, if any were asked for.
    pub fn quantiles(&self, reward: &str) -> Option<Vec<Vec<&N>>> {
        self.by_horizon(QUANTILES, reward)
    }

    fn by_horizon(&self, key: FieldKey, reward: &str) -> Option<Vec<Vec<&N>>> {
        let axes = &self.view.field(key)?.axes;
        let (reward, members) =
            (axes[1].member_named(reward)?, axes.get(2).map_or(1, |axis| axis.len() as u32));
        let at = |horizon| {
            (0..members).map(|member| self.view.number(key.at([horizon, reward, member]))).collect()
        };
        (0..axes[0].len() as u32).map(at).collect()
    }
}
