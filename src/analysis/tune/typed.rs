//! Asking for a parameter's value, and the typed answer.

use std::ops::RangeInclusive;

use super::question::VALUE;
use super::{TuneOptions, Unknown};
use crate::analysis::evaluation::precision::Precision;
use crate::analysis::objective::objective_methods;
use crate::analysis::typed::builder::{Draft, ask_from_starts};
use crate::analysis::typed::view::{View, answer_of};
use crate::chain::value_over_zero;
use crate::number::decimal::Decimal;
use crate::{Named, Numeric, Parametric, StateType, Weight};

/// See [`Parametric::tune`].
#[derive(Debug)]
#[must_use = "a question does nothing until it is asked, as with `all`"]
pub struct TuneQuestion<'a, S: StateType = Named>(Draft<'a, S, TuneOptions, Decimal>);

impl Parametric {
    /// Asks for the value of a parameter in a range at which an objective is `equal` to a goal. The objective is proved
    /// to reach the goal among the values that round to the answer.
    ///
    /// ```
    /// let coin: absorb::Parametric = "from,to,probability\ngo,go,1-p\ngo,won,p".parse()?;
    /// let found = coin.tune("p", 0..=1, 7).target(["won"]).steps().from("go")?;
    /// assert_eq!(found.value().to_string(), "0.142857");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). It also fails if another
    /// parameter has no value, or if the objective is on one side of the goal at both ends or jumps past it.
    ///
    /// # Cost
    /// That of the objective in decimals, about four times for each digit.
    pub fn tune<W: Weight>(
        &self,
        parameter: &str,
        range: RangeInclusive<W>,
        equal: impl Weight,
    ) -> TuneQuestion<'_> {
        let numbers = [range.start().exact(), range.end().exact(), equal.exact()];
        let mistake = numbers.contains(&None).then(|| value_over_zero(parameter));
        let [low, high, equal] = numbers.map(Option::unwrap_or_default);
        let options = TuneOptions {
            find: Unknown { name: parameter.into(), range: [low, high] },
            equal: equal.into(),
            objective: Default::default(),
        };
        let mut draft = Draft::new(&self.chain, options);
        draft.checked(mistake.map_or(Ok(()), Err));
        TuneQuestion(draft)
    }
}

impl<S: StateType> TuneQuestion<'_, S> {
    objective_methods!();

    /// Asks for so many significant digits, in place of six.
    pub fn digits(self, digits: usize) -> Self {
        Self(self.0.to(Precision::Digits(digits)))
    }

    ask_from_starts!(Tune<S>, all: "every state that is not absorbing and has not arrived yet");

    fn typed(&self, view: View<S, Decimal>) -> Tune<S> {
        Tune { view }
    }
}

/// A parameter's value for one start. See [`Parametric::tune`].
#[derive(Clone)]
pub struct Tune<S: StateType = Named, N: Numeric = Decimal> {
    view: View<S, N>,
}

answer_of!(Tune, view);

impl<S: StateType, N: Numeric> Tune<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.view.subject()
    }

    /// The value of the parameter.
    pub fn value(&self) -> &N {
        self.view.always(VALUE)
    }
}
