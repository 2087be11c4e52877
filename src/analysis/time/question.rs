//! Asking how long a chain takes.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::answer::{Asked, Clock, Time};
use super::chances::{Chance, Chances, Plan};
use super::first_passage::{Arrivals, FirstPassage};
use super::prices::Prices;
use super::quantiles::Quantiles;
use crate::analysis::horizon::{self, Horizon};
use crate::analysis::precision::{Precision, evaluate};
use crate::analysis::question::{ask_from_starts, question, target_or_outcomes, unmarked};
use crate::analysis::starts::{Origins, Start};
use crate::solve::limits;
use crate::{Action, Chain, Error, Numeric, Remedy, Result, State, StateType, Weight};

question!(TimeQuestion(Options), from: "time");

#[derive(Debug, Default)]
struct Options {
    target: Option<Result<Vec<bool>>>,
    within: Vec<RBig>,
    at: Vec<RBig>,
    levels: Vec<Option<RBig>>,
    reward: Option<String>,
}

impl<S: StateType> Chain<S> {
    /// Asks for the distribution of T, the number of steps until an outcome or a `target` is
    /// entered. With rates, T is a time, and the question needs `digits`.
    ///
    /// ```
    /// use absorb::{BigRational, Chain};
    ///
    /// // Tossing a coin until two heads in a row.
    /// let chain = Chain::from_counts([[1, 1, 0], [1, 0, 1], [0, 0, 1]])?;
    /// let half = BigRational::new(1.into(), 2.into());
    /// let time = chain.time().within([4]).quantiles([&half]).from(0)?;
    /// assert_eq!((time.within(), time.quantiles()), (&[half][..], &[Some(4)][..]));
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). It
    /// also fails if a quantile's level is not a probability, if a horizon is negative, or if a
    /// `reward` has a negative amount. Without rates a horizon must be a whole number. With rates,
    /// `at` and `reward` are refused.
    ///
    /// # Cost
    /// That of [`Chain::step`] at the largest horizon or quantile. A quantile needs only
    /// comparisons, so it rarely needs long fractions.
    pub fn time(&self) -> TimeQuestion<'_, S> {
        TimeQuestion::new(self, Options::default())
    }
}

impl<'a, S: StateType, N: Numeric> TimeQuestion<'a, S, N> {
    /// Counts the steps until one of these states or labels is entered instead.
    pub fn target(mut self, states: impl IntoIterator<Item = impl State<S>>) -> Self {
        self.options.target = Some(self.chain.mark(states));
        self
    }

    /// [`Self::target`] for the states that pass a test.
    pub fn target_where(mut self, test: impl FnMut(&S::Value) -> bool) -> Self {
        self.options.target = Some(Ok(self.chain.states().map(test).collect()));
        self
    }

    /// Asks for P(T ≤ k) for each of these k.
    pub fn within(mut self, horizons: impl IntoIterator<Item = impl Horizon>) -> Self {
        self.options.within.extend(horizon::exact(horizons));
        self
    }

    /// Asks for P(T = k) for each of these k.
    pub fn at(mut self, horizons: impl IntoIterator<Item = impl Horizon>) -> Self {
        self.options.at.extend(horizon::exact(horizons));
        self
    }

    /// Asks for the quantiles at these levels, each from 0 to 1.
    pub fn quantiles(mut self, levels: impl IntoIterator<Item = impl Weight>) -> Self {
        self.options.levels.extend(levels.into_iter().map(|level| level.exact()));
        self
    }

    /// Makes T the total of a reward on the way, which must never be negative.
    pub fn reward(mut self, name: &str) -> Self {
        self.options.reward = Some(name.into());
        self
    }

    ask_from_starts!(Time<S, N>, all: "every state outside the target");

    /// The chances of [`Self::within`] as floats, for drawing. Each is the float nearest to the
    /// chance's 15 proved digits.
    ///
    /// # Errors
    /// Those of [`Self::from`].
    pub fn curve(&self, start: impl State<S>) -> Result<Vec<f64>> {
        let Options { target, within, reward, .. } = &self.options;
        let (target, within, reward) = (target.clone(), within.clone(), reward.clone());
        let options = Options { target, within, reward, ..Options::default() };
        let time = TimeQuestion::<S>::new(self.chain, options).digits(15).from(start)?;
        Ok(time.within().iter().map(Numeric::as_f64).collect())
    }

    fn all_starts(&self) -> Result<Vec<usize>> {
        Ok(unmarked(&self.marked()?))
    }

    fn marked(&self) -> Result<Vec<bool>> {
        target_or_outcomes(&self.chain.model, &self.options.target)
    }

    fn asked(&self) -> Result<Asked> {
        let (model, Options { target, within, at, levels, reward }) =
            (&self.chain.model, &self.options);
        let clock = match (reward, model.has_rates()) {
            (Some(name), false) => Clock::Reward(name.clone()),
            (None, false) => Clock::Steps,
            (None, true) if at.is_empty() => Clock::Continuous,
            (None, true) => {
                let reason = "with rates, the chance of arriving at exactly one time is 0";
                return Err(Error::unsuitable(
                    reason,
                    Remedy::edit("ask for the chance within a time"),
                ));
            }
            (Some(_), true) => {
                let reason = "with rates a reward's total is continuous, and its distribution is not worked out";
                let remedy = Remedy::new(Action::AskAbsorption, "for its mean and its variance");
                return Err(Error::unsuitable(reason, remedy));
            }
        };
        for horizons in [within, at] {
            match clock {
                Clock::Reward(_) => horizon::check_amounts(horizons)?,
                Clock::Steps | Clock::Continuous => horizon::check(model, horizons)?,
            }
        }
        let is_level = |level: &RBig| (RBig::ZERO..=RBig::ONE).contains(level);
        let levels = levels.iter().map(|level| level.clone().filter(is_level));
        let levels = levels.collect::<Option<_>>().ok_or(Error::InvalidQuantile)?;
        Ok(Asked {
            within: within.clone(),
            at: at.clone(),
            levels,
            has_target: target.is_some(),
            clock,
        })
    }

    fn plan(&self, passage: &FirstPassage, asked: &Asked) -> Result<Plan<'a>> {
        if let Clock::Reward(name) = &asked.clock {
            let reward = self.chain.model.reward(name)?;
            return Ok(Plan::Earning(reward, Box::new(Prices::new(passage, reward)?)));
        }
        let losing = if asked.at.is_empty() { Vec::new() } else { passage.legs(Arrivals::Lost) };
        Ok(Plan::Walking { keeping: passage.legs(Arrivals::Kept), losing })
    }

    fn answer(&self, origins: Origins) -> Result<Vec<Time<S, N>>> {
        let (asked, target) = (Arc::new(self.asked()?), self.marked()?);
        let precision =
            self.precision.for_numbers::<N>(&self.chain.model, asked.clock != Clock::Continuous)?;
        limits::check_answer(
            origins.subject_count() as f64 * (asked.within.len() + asked.at.len()) as f64,
            0.0,
        )?;
        let passage = &FirstPassage::new(&self.chain.model, origins, &target);
        let plan = &self.plan(passage, &asked)?;
        let chances =
            evaluate(&Chances { passage, within: &asked.within, at: &asked.at, plan }, precision)?;
        let (quantiles, zero) = (Quantiles::new(passage, &asked.levels)?, chances.zero::<N>());
        let (mut steps, mut amounts) = (Vec::new(), Vec::new());
        match plan {
            Plan::Earning(reward, prices) => {
                amounts = quantiles.of_reward(reward, prices, chances.digits())?
            }
            Plan::Walking { keeping, .. } => match (&asked.clock, precision) {
                (Clock::Continuous, Precision::Digits(digits)) => {
                    amounts = quantiles.of_time(keeping, digits)?
                }
                _ => steps = quantiles.of_steps(keeping)?,
            },
        }
        let (mut steps, mut amounts) = (steps.into_iter(), amounts.into_iter());
        let blank = |start| Time {
            start: Start::new(self.chain, start),
            asked: asked.clone(),
            within: vec![zero.clone(); asked.within.len()],
            at: vec![zero.clone(); asked.at.len()],
            quantiles: steps.next().unwrap_or_default(),
            quantile_amounts: amounts
                .next()
                .into_iter()
                .flatten()
                .map(|x| x.map(N::from_number))
                .collect(),
        };
        let mut answers: Vec<_> = origins.subjects().map(blank).collect();
        for (subject, key, chance) in chances.drain() {
            match key {
                Chance::Within(number) => answers[subject].within[number as usize] = chance,
                Chance::At(number) => answers[subject].at[number as usize] = chance,
            }
        }
        Ok(answers)
    }
}
