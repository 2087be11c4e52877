//! [`Parametric`]: a chain whose weights and rewards may be formulas.

use std::fmt;
use std::sync::Arc;

use num_rational::BigRational;

use super::builder::{Builder, checked_amount};
use super::definition::{Chain, Named, StateType};
use super::model::{Model, ParameterValues, Template};
use super::names::Names;
use super::reward::Reward;
use super::state::State;
use super::valuations::VariableValue;
use super::weight::Weight;
use crate::message::quoting::{Quoted, list};
use crate::number::convert::to_rational;
use crate::number::formula::Formula;
use crate::{Error, Note, Remedy, Result};

/// A chain whose weights and rewards may have parameters. Its answers are [`Formula`]s, which hold
/// wherever every weight is positive.
///
/// ```
/// use absorb::{Formula, Parametric};
///
/// let p = Formula::parameter("p")?;
/// let deuce = Parametric::from_edges([
///     ("deuce", "ahead", p.clone()), ("deuce", "behind", 1 - &p),
///     ("ahead", "won", p.clone()), ("ahead", "deuce", 1 - &p),
///     ("behind", "deuce", p.clone()), ("behind", "lost", 1 - &p),
/// ])?;
/// let chance = deuce.reach(["won"]).from("deuce")?;
/// assert_eq!(chance.probability().to_string(), "(p^2)/(1 - 2*p + 2*p^2)");
///
/// let chain = deuce.at([("p", absorb::format::parse_number("0.6")?)])?;
/// assert_eq!(chain.reach(["won"]).from("deuce")?.probability().to_string(), "9/13");
/// # Ok::<(), absorb::Error>(())
/// ```
///
/// # Errors
/// Its questions have the errors of the same questions on a [`Chain`]. They also fail with
/// [`Error::TooLarge`] if a formula would have over 500,000 terms, or would take over about a
/// minute of work. They fail wherever a question needs numbers: for `digits`, for the Gauss-Jordan
/// method, and at a given time in a chain with rates.
///
/// # Cost
/// The length of a formula can grow as the number of states to the power of the number of
/// parameters. To shorten it, give some parameters values with [`Self::with_values`].
#[derive(Clone)]
pub struct Parametric {
    /// If it has parameters, its numbers only hold places, so it is never given out.
    pub(crate) chain: Chain,
}

/// A [`Chain`], a [`Parametric`] one or a [`Process`](crate::Process), for what can show any of them.
pub trait AnyChain<S: StateType = Named>: sealed::Inner<S> {
    /// A state's variables with their values, if it is from a model in the PRISM language, and otherwise none.
    ///
    /// # Errors
    /// If there is no such state.
    fn variables<'a>(&'a self, state: impl State<S>) -> Result<Vec<(&'a str, VariableValue)>>
    where
        S: 'a,
    {
        let (state, names) = (self.inner().position(state)?, &self.inner().model.names);
        Ok(if let Names::Valued(states) = names { states.variables(state) } else { Vec::new() })
    }
}

pub(super) mod sealed {
    pub trait Inner<S> {
        fn inner(&self) -> &super::Chain<S>;
    }
}

impl<S: StateType, T: sealed::Inner<S>> AnyChain<S> for T {}

impl<S> sealed::Inner<S> for Chain<S> {
    fn inner(&self) -> &Self {
        self
    }
}

impl sealed::Inner<Named> for Parametric {
    fn inner(&self) -> &Chain {
        &self.chain
    }
}

impl Builder {
    /// [`Self::finish`] for a chain that may have parameters. By default its weights are counts if all
    /// are polynomials with whole coefficients, and otherwise probabilities.
    ///
    /// # Errors
    /// If there is no state, or a row of probabilities does not sum to 1.
    pub fn finish_parametric(self) -> Result<Parametric> {
        Parametric::of(Template::new(self.finish_as_given()?, ParameterValues::new()))
    }
}

pub(crate) fn value_over_zero(name: &str) -> Error {
    let reason = format!("the value of {} divides by zero", Quoted(name));
    Error::unsuitable(reason, Remedy::edit("correct its denominator"))
}

fn exact_values(
    values: impl IntoIterator<Item = (impl AsRef<str>, impl Weight)>,
) -> Result<ParameterValues> {
    let mut exact = ParameterValues::new();
    for (name, value) in values {
        let name = name.as_ref();
        exact.insert(name.into(), value.exact().ok_or_else(|| value_over_zero(name))?);
    }
    Ok(exact)
}

impl Formula {
    /// The value at some values of the parameters. Names that do not occur in it are ignored.
    ///
    /// # Errors
    /// If a parameter has no value, or the formula divides by zero there.
    pub fn at(
        &self,
        values: impl IntoIterator<Item = (impl AsRef<str>, impl Weight)>,
    ) -> Result<BigRational> {
        let values = exact_values(values)?;
        let result = self.at_values(&|name| values.get(name));
        let (reason, advice) = match (result.as_fraction(), result.flaw()) {
            (Some(value), _) => return Ok(value),
            (None, Some(_)) => ("the formula is undefined at these values".into(), "choose others"),
            (None, None) => (
                format!("there is no value for {}", list(&Vec::from_iter(result.parameters()))),
                "give each parameter one",
            ),
        };
        Err(Error::unsuitable(reason, Remedy::edit(advice)))
    }
}

impl Parametric {
    pub(crate) fn of(template: Template) -> Result<Self> {
        Ok(Self { chain: Chain { model: template.into_instance()?, values: None } })
    }

    /// A chain from `(from, to, weight)` moves between named states. A [`Builder`] also takes rewards
    /// and rates.
    ///
    /// # Errors
    /// Those of [`Builder::finish_parametric`].
    pub fn from_edges(
        moves: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>, impl Into<Formula>)>,
    ) -> Result<Self> {
        let mut builder = Builder::new();
        for (from, to, weight) in moves {
            let (from, to) = (builder.state(from.as_ref()), builder.state(to.as_ref()));
            builder.add_formula(from, to, weight.into())?;
        }
        builder.finish_parametric()
    }

    /// Every parameter in ascending order, with its value if it has one.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, Option<BigRational>)> {
        self.chain.model.template.iter().flat_map(|template| {
            let value = |name: &str| template.values.get(name).cloned().map(to_rational);
            template.model.parameters.iter().map(move |name| (&**name, value(name)))
        })
    }

    /// The names that take their values from a [schedule](Self::with_schedule). A new reward may use them too.
    pub fn scheduled(&self) -> impl Iterator<Item = &str> {
        let model = &self.chain.model;
        model.template.as_ref().map_or(model, |template| &template.model).scheduled()
    }

    /// The states' names, in order.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &str> {
        self.chain.states()
    }

    /// The weight of a move, which is 0 if there is none.
    ///
    /// # Errors
    /// If the chain has no such state.
    pub fn weight(&self, from: impl State<Named>, to: impl State<Named>) -> Result<Formula> {
        let (from, to, model) =
            (self.chain.position(from)?, self.chain.position(to)?, &self.chain.model);
        Ok(model.rows.weight_as::<Formula>(from, to) / Formula::from(model.scale(from)))
    }

    /// What was rounded or left out when the chain was read.
    pub fn notes(&self) -> &[Note] {
        self.chain.notes()
    }

    /// The same chain with values for some parameters, in place of any that they had.
    ///
    /// # Errors
    /// If a name is no parameter, or if at these values a weight is negative or undefined or a row of
    /// probabilities does not sum to 1.
    pub fn with_values(
        &self,
        values: impl IntoIterator<Item = (impl AsRef<str>, impl Weight)>,
    ) -> Result<Self> {
        let (mut template, values) = (self.template(), exact_values(values)?);
        values.keys().try_for_each(|name| template.check_name(name))?;
        template.values.extend(values);
        Self::of(template)
    }

    /// The chain of numbers at some values. It can be asked for its
    /// [`sensitivity`](Chain::sensitivity) to them.
    ///
    /// # Errors
    /// Those of [`Self::with_values`] and [`Self::to_chain`].
    pub fn at(
        &self,
        values: impl IntoIterator<Item = (impl AsRef<str>, impl Weight)>,
    ) -> Result<Chain> {
        self.with_values(values)?.to_chain()
    }

    /// The chain of numbers at the values that the parameters have.
    ///
    /// # Errors
    /// If a parameter has none.
    pub fn to_chain(&self) -> Result<Chain> {
        self.chain.model.check_numbers("what was asked").map(|()| self.chain.clone())
    }

    /// See [`Chain::with_names`].
    pub fn with_names(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        self.changed(|chain| chain.with_names(names))
    }

    /// See [`Chain::with_start`].
    pub fn with_start(
        self,
        weights: impl IntoIterator<Item = (impl State<Named>, impl Weight)>,
    ) -> Result<Self> {
        self.changed(|chain| chain.with_start(weights))
    }

    /// See [`Chain::with_label`].
    pub fn with_label(
        self,
        name: &str,
        states: impl IntoIterator<Item = impl State<Named>>,
    ) -> Result<Self> {
        self.changed(|chain| chain.with_label(name, states))
    }

    /// [`Chain::with_state_reward`] for amounts that may have parameters.
    pub fn with_state_reward(
        self,
        name: &str,
        amounts: impl IntoIterator<Item = (impl State<Named>, impl Into<Formula>)>,
    ) -> Result<Self> {
        let mut added = Vec::new();
        for (state, amount) in amounts {
            added.push((
                self.chain.position(state)? as u32,
                checked_amount(name, Some(amount.into()))?,
            ));
        }
        let mut reward = Reward::named(name);
        reward.add_on_states(added);
        self.with_amounts(reward)
    }

    /// [`Chain::with_transition_reward`] for amounts that may have parameters.
    pub fn with_transition_reward(
        self,
        name: &str,
        amounts: impl IntoIterator<Item = (impl State<Named>, impl State<Named>, impl Into<Formula>)>,
    ) -> Result<Self> {
        let mut added = Vec::new();
        for (from, to, amount) in amounts {
            let ends = (self.chain.position(from)? as u32, self.chain.position(to)? as u32);
            added.push((ends, checked_amount(name, Some(amount.into()))?));
        }
        let mut reward = Reward::named(name);
        reward.add_on_moves(added);
        self.with_amounts(reward)
    }

    fn with_amounts(self, added: Reward) -> Result<Self> {
        let (mut model, values) = self.into_given();
        model.add_amounts(added)?;
        Self::of(Template::new(model, values))
    }

    fn changed(self, change: impl FnOnce(Chain) -> Result<Chain>) -> Result<Self> {
        let (model, values) = self.into_given();
        Self::of(Template { model: change(Chain::from_model(model))?.model, values })
    }

    pub(crate) fn template(&self) -> Template {
        let own = || Template { model: self.chain.model.clone(), values: Default::default() };
        self.chain.model.template.as_deref().map_or_else(own, Template::clone)
    }

    /// The model as it was given, which is copied only if it is shared, and the values.
    fn into_given(self) -> (Model, ParameterValues) {
        let Template { model, values } = self.template();
        drop(self);
        (Arc::unwrap_or_clone(model), values)
    }
}

/// A chain with no parameters.
impl From<Chain> for Parametric {
    fn from(mut chain: Chain) -> Self {
        if chain.model.template.is_some() {
            chain.model_mut().template = None;
        }
        Self { chain }
    }
}

/// Each state with its moves and their weights: `{"a": {"a": 1 - p, "b": p}, "b": {}}`.
impl fmt::Debug for Parametric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chain.fmt(formatter)
    }
}
