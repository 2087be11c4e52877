//! Asking how long a chain takes, and the typed answer.

use std::sync::OnceLock;

use num_rational::BigRational;

use super::chances::{AT, QUANTILES, WITHIN};
use super::question::TimeOptions;
use crate::analysis::horizon::{self, Horizon};
use crate::analysis::table::Cell;
use crate::analysis::typed::builder::{ask_from_starts, builder};
use crate::analysis::typed::mean::Mean;
use crate::analysis::typed::view::{View, answer_of};
use crate::{Chain, Error, Named, Numeric, Result, State, StateType, Weight};

builder!(TimeQuestion(TimeOptions), from: "time");

impl<S: StateType> Chain<S> {
    /// Asks for the distribution of T, the number of steps until an outcome or a `target` is
    /// entered. With rates, T is a time, and the question needs `digits`. With no horizon and no level,
    /// it gives the quantiles 0.5, 0.9 and 0.99.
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
        TimeQuestion::new(self, TimeOptions::default())
    }
}

impl<'a, S: StateType, N: Numeric> TimeQuestion<'a, S, N> {
    /// Counts the steps until one of these states or labels is entered instead.
    pub fn target(mut self, states: impl IntoIterator<Item = impl State<S>>) -> Self {
        self.0.options.target = vec![self.0.state_set(self.0.chain.mark(states))];
        self
    }

    /// [`Self::target`] for the states that pass a test.
    pub fn target_where(mut self, test: impl FnMut(&S::Value) -> bool) -> Self {
        self.0.options.target =
            vec![self.0.state_set(Ok(self.0.chain.states().map(test).collect()))];
        self
    }

    /// Counts the target as missed once one of these is entered. A state in both is a target.
    pub fn avoid(mut self, states: impl IntoIterator<Item = impl State<S>>) -> Self {
        let avoided = self.0.state_set(self.0.chain.mark(states));
        self.0.options.avoid.push(avoided);
        self
    }

    /// Counts only the runs that arrive. If none does, there are no chances and no quantiles.
    pub fn if_reached(mut self) -> Self {
        self.0.options.if_reached = true;
        self
    }

    /// Asks for P(T ≤ k) for each of these k.
    pub fn within(mut self, horizons: impl IntoIterator<Item = impl Horizon>) -> Self {
        self.0.options.within.push(horizon::exact(horizons));
        self
    }

    /// Asks for P(T = k) for each of these k.
    pub fn at(mut self, horizons: impl IntoIterator<Item = impl Horizon>) -> Self {
        self.0.options.at.push(horizon::exact(horizons));
        self
    }

    /// Asks for the quantiles at these levels, each from 0 to 1.
    pub fn quantiles(mut self, levels: impl IntoIterator<Item = impl Weight>) -> Self {
        let levels = levels.into_iter().map(|level| level.exact().ok_or(Error::InvalidQuantile));
        let levels = self.0.checked(levels.collect());
        self.0.options.quantile.extend(levels);
        self
    }

    /// Makes T the total of a reward on the way, which must never be negative.
    pub fn reward(mut self, name: &str) -> Self {
        self.0.options.reward = vec![name.into()];
        self
    }

    /// Makes T a state reward's amount in the state where a run arrives, or adds that to the `reward`.
    pub fn payoff(mut self, name: &str) -> Self {
        self.0.options.payoff = Some(name.into());
        self
    }

    ask_from_starts!(Time<S, N>, all: "every state outside the target");

    /// The chances of [`Self::within`] as floats, for drawing. Each is the float nearest to the
    /// chance's 15 proved digits.
    ///
    /// # Errors
    /// Those of [`Self::from`].
    pub fn curve(&self, start: impl State<S>) -> Result<Vec<f64>> {
        let options =
            TimeOptions { at: Vec::new(), quantile: Vec::new(), ..self.0.options.clone() };
        let time =
            TimeQuestion::<S, N>(self.0.with(options)).within([0_u64; 0]).digits(15).from(start)?;
        Ok(time.within().iter().map(Numeric::as_f64).collect())
    }

    fn typed(&self, view: View<S, N>) -> Time<S, N> {
        let (mut quantiles, mut amounts) = (Vec::new(), Vec::new());
        let counts_steps = !self.0.options.measures_a_reward() && !view.chain.model.has_rates();
        for cell in view.cells(QUANTILES) {
            match cell {
                _ if !counts_steps => amounts.push(Mean::of(cell).finite().cloned()),
                Cell::Count(steps) => quantiles.push(Some(*steps)),
                _ => quantiles.push(None),
            }
        }
        Time { view, within: OnceLock::new(), at: OnceLock::new(), quantiles, amounts }
    }
}

/// How long the chain takes from one start. See [`Chain::time`].
#[derive(Clone)]
pub struct Time<S: StateType = Named, N: Numeric = BigRational> {
    view: View<S, N>,
    within: OnceLock<Vec<N>>,
    at: OnceLock<Vec<N>>,
    quantiles: Vec<Option<u64>>,
    amounts: Vec<Option<N>>,
}

answer_of!(Time, view);

impl<S: StateType, N: Numeric> Time<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.view.subject()
    }

    /// P(T ≤ k) for each k, in the order asked.
    pub fn within(&self) -> &[N] {
        self.within.get_or_init(|| self.view.numbers(WITHIN))
    }

    /// P(T = k) for each k, in the order asked.
    pub fn at(&self) -> &[N] {
        self.at.get_or_init(|| self.view.numbers(AT))
    }

    /// For each level q, in the order asked, the least number of steps k with P(T ≤ k) ≥ q, or `None`
    /// if there is none. If T is a time or a reward, this is empty: see [`Self::quantile_amounts`].
    pub fn quantiles(&self) -> &[Option<u64>] {
        &self.quantiles
    }

    /// [`Self::quantiles`] where T is a time or a reward. If T counts steps, this is empty.
    pub fn quantile_amounts(&self) -> &[Option<N>] {
        &self.amounts
    }
}
