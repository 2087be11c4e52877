//! Asking what an answer is most sensitive to, and the typed answer.

use num_rational::BigRational;

use super::calculation::{
    COUNTS, LABELS, MOVES, PARAMETERS, STANDARD_ERROR, STATES, VALUE, VARIANCE,
};
use super::question::{Lever, SensitivityOptions};
use crate::analysis::objective::objective_methods;
use crate::analysis::table::{FieldKey, Place};
use crate::analysis::typed::builder::{ask_from_starts, builder};
use crate::analysis::typed::mean::Mean;
use crate::analysis::typed::values::Values;
use crate::analysis::typed::view::{View, answer_of};
use crate::{Chain, Named, Number, Numeric, Result, State, StateId, StateType};

builder!(SensitivityQuestion(SensitivityOptions), from: "sensitivity");

impl<S: StateType> Chain<S> {
    /// Asks how an answer changes with each move. The answer is the chance of reaching a `target`,
    /// the mean `steps` or a `reward` until the target or an outcome, or a reward `within` a horizon, with a discount
    /// or in the `long_run`.
    ///
    /// Each derivative is taken by one move's probability, while the other moves of its state
    /// shrink in proportion. With rates it is taken by the move's rate, while the other rates stay
    /// fixed.
    ///
    /// ```
    /// let chain = absorb::Chain::from_edges([("a", "a", 3), ("a", "b", 1)])?;
    /// let answer = chain.sensitivity().steps().from("a")?;
    /// assert_eq!(answer.value().to_string(), "4");
    /// assert_eq!(answer.of_move("a", "b")?.unwrap().to_string(), "-16");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). It
    /// also fails if none of `target`, `steps`, `reward` and `payoff` is given, or if a mean is asked for and
    /// the target may be missed. `by_states` takes only a target, and classes of up to 30,000
    /// states. `by_labels` takes only a target too. `by_parameters` needs a chain that has parameters.
    ///
    /// # Cost
    /// From one start, all the derivatives together take two [solves](crate::analysis#cost).
    /// `by_states` takes a solve for each state, and `by_labels` one for each label.
    pub fn sensitivity(&self) -> SensitivityQuestion<'_, S> {
        SensitivityQuestion::new(self, SensitivityOptions::default())
    }
}

impl<'a, S: StateType, N: Numeric> SensitivityQuestion<'a, S, N> {
    objective_methods!();

    /// Asks for each state's *removal effect*: the share of the chance that is lost if the state must be
    /// avoided. Each state on a cycle takes a solve, with shared factors. In a chain that was fitted above
    /// order 1, the effects are by symbol, and a symbol is avoided wherever it occurs.
    pub fn by_states(self) -> Self {
        self.by(Lever::States)
    }

    /// Asks for the removal effect of each label, whose states must all be avoided.
    pub fn by_labels(self) -> Self {
        self.by(Lever::Labels)
    }

    /// Asks for the derivative by each parameter, in a chain from [`Parametric::at`](crate::Parametric::at).
    pub fn by_parameters(self) -> Self {
        self.by(Lever::Parameters)
    }

    /// Asks for the standard error, if each row of counts is a sample of its size, and for each state's share of the
    /// variance. The variance is the delta method's.
    pub fn by_counts(self) -> Self {
        self.by(Lever::Counts)
    }

    fn by(mut self, lever: Lever) -> Self {
        self.0.options.by = lever;
        self
    }

    ask_from_starts!(Sensitivity<S, N>, all: "every state that has not arrived yet");

    fn typed(&self, view: View<S, N>) -> Sensitivity<S, N> {
        let effects =
            |key: FieldKey| view.field(key).map(|_| Values::new(view.clone(), key.at([])));
        Sensitivity {
            states: effects(STATES),
            labels: effects(LABELS),
            counts: effects(COUNTS),
            view,
        }
    }
}

/// What an answer from one start is sensitive to. See [`Chain::sensitivity`].
#[derive(Clone)]
pub struct Sensitivity<S: StateType = Named, N: Numeric = BigRational> {
    view: View<S, N>,
    states: Option<Values<S, N>>,
    labels: Option<Values<S, N>>,
    counts: Option<Values<S, N>>,
}

answer_of!(Sensitivity, view);

impl<S: StateType, N: Numeric> Sensitivity<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.view.subject()
    }

    /// The chance or the mean itself.
    pub fn value(&self) -> &N {
        self.view.always(VALUE)
    }

    /// Each move that could matter, with the derivative by it. Those of probability 1 are left out, and
    /// so are those of states that are never visited, or from which the chance is 0 or 1.
    pub fn moves(&self) -> impl Iterator<Item = (&S::Value, &S::Value, &N)> {
        let figures =
            self.view.slice(MOVES.at([]), 0).into_iter().flat_map(|moves| moves.figures());
        let end = |place: Place, end: usize| {
            self.view.chain.value(StateId::new(place.members[end] as usize))
        };
        figures.filter_map(move |(place, cell)| {
            Some((end(place, 0), end(place, 1), Mean::of(cell).finite()?))
        })
    }

    /// The derivative by one of [`Self::moves`].
    ///
    /// # Errors
    /// If the chain has no such state.
    pub fn of_move(&self, from: impl State<S>, to: impl State<S>) -> Result<Option<&N>> {
        let (from, to) = (self.view.chain.position(from)?, self.view.chain.position(to)?);
        Ok(self.view.number(MOVES.at([from as u32, to as u32])))
    }

    /// The removal effects by state or symbol, if they were asked for. The start and the target have none.
    pub fn states(&self) -> Option<&Values<S, N>> {
        self.states.as_ref()
    }

    /// The removal effects by label, if they were asked for.
    pub fn labels(&self) -> Option<&Values<S, N>> {
        self.labels.as_ref()
    }

    /// The variance of the value, if the answer is by counts.
    pub fn variance(&self) -> Option<&N> {
        self.view.number(VARIANCE.at([]))
    }

    /// Its root. That is no fraction, so in an exact answer it has six digits.
    pub fn standard_error(&self) -> Option<&Number> {
        self.view.number_of_any_kind(STANDARD_ERROR.at([]))
    }

    /// Each state's share of the variance, if the answer is by counts.
    pub fn counts(&self) -> Option<&Values<S, N>> {
        self.counts.as_ref()
    }

    /// The derivative by a parameter, if the answer is by parameters and the chain has this one.
    pub fn of_parameter(&self, name: &str) -> Option<&N> {
        self.view.number(self.view.named(PARAMETERS, name)?)
    }
}
