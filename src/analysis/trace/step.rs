//! The distribution after a number of steps: a trace with one horizon.

use num_rational::BigRational;

use super::typed::{Trace, TraceQuestion};
use crate::analysis::horizon::Horizon;
use crate::analysis::typed::values::Values;
use crate::{Chain, Decimal, Named, Number, Numeric, Precision, Result, State, StateType, Weight};

/// See [`Chain::step`].
#[derive(Debug)]
#[must_use = "a question does nothing until it is asked with `from` or `from_distribution`"]
pub struct StepQuestion<'a, S: StateType = Named, N = BigRational>(
    pub(crate) TraceQuestion<'a, S, N>,
);

impl<S: StateType> Chain<S> {
    /// Asks for the probability of each state after so many steps or, with rates, after a time. An
    /// absorbing state keeps its share.
    ///
    /// ```
    /// let chain = absorb::Chain::from_counts([[9, 1], [0, 0]])?;
    /// assert_eq!(chain.step(2).from(0)?.get(1)?.to_string(), "19/100");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). It
    /// also fails if `steps` is negative or, without rates, is not a whole number. With rates it
    /// needs `digits`. It is refused if it would take over about ten minutes, or give a numerator
    /// of over 30 million digits.
    ///
    /// # Cost
    /// Each step multiplies a vector by the sparse matrix. Once those steps have cost as much as
    /// squaring the matrix would, the matrix is squared instead. Exact fractions usually grow
    /// longer with each step, so use `digits` for many steps.
    pub fn step(&self, steps: impl Horizon) -> StepQuestion<'_, S> {
        StepQuestion(self.trace([steps]))
    }
}

impl<'a, S: StateType, N: Numeric> StepQuestion<'a, S, N> {
    /// Sums the probabilities over each label.
    pub fn by_label(self) -> Self {
        Self(self.0.by_label())
    }

    /// See [`TraceQuestion::digits`].
    pub fn digits(self, digits: usize) -> StepQuestion<'a, S, Decimal> {
        StepQuestion(self.0.digits(digits))
    }

    /// Chooses the precision while the program runs.
    pub fn precision(self, precision: Precision) -> StepQuestion<'a, S, Number> {
        StepQuestion(self.0.precision(precision))
    }

    /// The answer from one start.
    ///
    /// # Errors
    /// If the chain has no such state, or the work is past a limit.
    pub fn from(&self, start: impl State<S>) -> Result<Values<S, N>> {
        self.0.from(start).map(only)
    }

    /// The answer from a start that is drawn by counts, or by probabilities that sum to 1.
    pub fn from_distribution(
        &self,
        weights: impl IntoIterator<Item = (impl State<S>, impl Weight)>,
    ) -> Result<Values<S, N>> {
        self.0.from_distribution(weights).map(only)
    }

    /// The answer from the chain's own start.
    pub fn from_start(&self) -> Result<Values<S, N>> {
        self.0.from_start().map(only)
    }
}

fn only<S: StateType, N: Numeric>(mut trace: Trace<S, N>) -> Values<S, N> {
    trace.values.remove(0)
}
