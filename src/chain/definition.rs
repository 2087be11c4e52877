//! [`Chain`], and reading its states and moves.

use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexSet;
use num_bigint::BigUint;
use num_rational::BigRational;

use super::model::Model;
use super::names::Names;
use super::state_id::StateId;
use super::weight::WeightKind;
use crate::number::convert::{ratio, to_biguint, to_rational};
use crate::{Note, Numeric};

/// A finite Markov chain with exact weights. A chain that exists is valid, and cloning one is cheap.
///
/// The states of a plain `Chain` have names, and those of a `Chain<S>` from [`Chain::explore`] are
/// values of your own type. Questions and answers speak of those names or values. The methods that
/// walk through a chain use a [`StateId`] instead, and panic if it is from a larger chain.
pub struct Chain<S = Named> {
    pub(crate) model: Arc<Model>,
    /// `None` for a plain chain.
    pub(super) values: Option<Arc<Values<S>>>,
}

pub(super) type Values<S> = IndexSet<S, foldhash::fast::RandomState>;

/// Marks a [`Chain`] whose states go by name. It is the default.
#[derive(Clone, Debug, PartialEq)]
pub enum Named {}

/// What a chain's states can be: [`Named`], or any type that is `Hash`, `Eq` and `Debug`.
pub trait StateType: sealed::Lookup {
    /// What answers give for a state: `str` for [`Named`], and otherwise the type itself.
    type Value: ?Sized + Debug + PartialEq;
}

mod sealed {
    pub trait Lookup: Sized {
        fn value_at(
            chain: &super::Chain<Self>,
            position: usize,
        ) -> &<Self as super::StateType>::Value
        where
            Self: super::StateType;
    }
}

impl StateType for Named {
    type Value = str;
}

impl sealed::Lookup for Named {
    fn value_at(chain: &Chain, position: usize) -> &str {
        chain.model.spelled_names().get(position)
    }
}

impl<S: Hash + Eq + Debug> StateType for S {
    type Value = S;
}

impl<S: Hash + Eq + Debug> sealed::Lookup for S {
    fn value_at(chain: &Chain<S>, position: usize) -> &<S as StateType>::Value {
        &chain.values.as_ref().expect("an explored chain has values")[position]
    }
}

impl Chain {
    pub(crate) fn from_model(model: Model) -> Self {
        Self { model: Arc::new(model), values: None }
    }
}

impl<S: StateType> Chain<S> {
    /// The number of states, which is at least 1.
    pub fn state_count(&self) -> usize {
        self.model.len()
    }

    /// Every state, in order: the names of a plain chain, or the values of an explored one.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S::Value> {
        self.ids().map(|id| self.value(id))
    }

    /// Every state's id, in the same order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = StateId> + Clone + use<S> {
        (0..self.state_count()).map(StateId::new)
    }

    /// A state's value, which in a plain chain is its name.
    pub fn value(&self, state: StateId) -> &S::Value {
        S::value_at(self, state.position())
    }

    /// A state's name. In a matrix without names it is the row's number, from 0. In an explored chain
    /// it is the value as `Debug` prints it.
    pub fn name(&self, state: StateId) -> Cow<'_, str> {
        match (&self.model.names, &self.values) {
            (Names::Numbered(_), Some(_)) => describe(self.value(state)).into(),
            (names, _) => names.get(state.position()),
        }
    }

    /// What a sampled run shows for a state: its name, or in a chain fitted to contexts of several
    /// symbols, the last of them.
    pub fn symbol(&self, state: StateId) -> Cow<'_, str> {
        match &self.model.symbols {
            Some(symbols) => symbols[state.position()].as_str().into(),
            None => self.name(state),
        }
    }

    /// Whether the weights are counts, probabilities or rates.
    pub fn weight_kind(&self) -> WeightKind {
        self.model.kind
    }

    /// The moves out of a state, with their probabilities. A row of zeros has none.
    pub fn moves(&self, state: StateId) -> impl ExactSizeIterator<Item = (StateId, BigRational)> {
        let total = self.model.rows.total(state.position());
        let row = self.model.rows.row(state.position());
        row.map(move |(to, weight)| (StateId::new(to), ratio(weight, total.clone())))
    }

    /// [`Self::moves`] with the nearest floats, which is many times as fast.
    pub fn moves_as_f64(&self, state: StateId) -> impl ExactSizeIterator<Item = (StateId, f64)> {
        let total = self.model.rows.total(state.position());
        // A quotient of two floats is rounded to the nearest.
        let short = u64::try_from(&total).ok().filter(|total| total >> f64::MANTISSA_DIGITS == 0);
        self.model.rows.row(state.position()).map(move |(to, weight)| {
            let chance = match short.zip(u64::try_from(&weight).ok()) {
                Some((total, weight)) => weight as f64 / total as f64,
                None => ratio(weight, total.clone()).as_f64(),
            };
            (StateId::new(to), chance)
        })
    }

    /// The moves out of a state, with their weights as they were given.
    pub fn weights(&self, state: StateId) -> impl ExactSizeIterator<Item = (StateId, BigRational)> {
        let scale = self.model.scale(state.position());
        let row = self.model.rows.row(state.position());
        row.map(move |(to, weight)| (StateId::new(to), ratio(weight, scale.clone())))
    }

    /// The ends of [`Self::moves`], without the cost of their probabilities.
    pub fn successors(&self, state: StateId) -> impl ExactSizeIterator<Item = StateId> {
        self.model.rows.columns(state.position()).iter().map(|&to| StateId::new(to as usize))
    }

    /// The counts behind [`Self::moves`], if the chain was built from counts.
    pub fn counts(&self, state: StateId) -> Option<Vec<(StateId, BigUint)>> {
        let row = self.model.rows.row(state.position());
        let counts = row.map(|(to, count)| (StateId::new(to), to_biguint(&count)));
        self.model.has_counts().then(|| counts.collect())
    }

    /// The chain's own start states, with their probabilities. There may be none.
    pub fn start(&self) -> Vec<(StateId, BigRational)> {
        let start = self.model.start.iter();
        start
            .map(|(state, share)| (StateId::new(*state as usize), to_rational(share.clone())))
            .collect()
    }

    /// What was rounded or left out when the chain was read.
    pub fn notes(&self) -> &[Note] {
        &self.model.notes
    }

    /// The same chain without its users' values, whose states go by number if they have no names.
    pub(crate) fn plain(&self) -> Chain {
        Chain { model: self.model.clone(), values: None }
    }

    pub(crate) fn name_at(&self, position: usize) -> Cow<'_, str> {
        self.name(StateId::new(position))
    }

    /// The model, which is copied first if a clone or an answer shares it.
    pub(crate) fn model_mut(&mut self) -> &mut Model {
        Arc::make_mut(&mut self.model)
    }
}

/// A value as `Debug` prints it, without the quotes around a string.
pub(super) fn describe(value: &(impl Debug + ?Sized)) -> String {
    let text = format!("{value:?}");
    text.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or(text.clone(), String::from)
}

impl<S> Clone for Chain<S> {
    fn clone(&self) -> Self {
        Self { model: self.model.clone(), values: self.values.clone() }
    }
}

/// Each state with its moves and their weights: `{"a": {"a": 1, "b": 3}, "b": {}}`.
impl<S: StateType> Debug for Chain<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = formatter.debug_map();
        for state in self.ids() {
            let moves = fmt::from_fn(|formatter| {
                let mut moves = formatter.debug_map();
                for (to, weight) in self.model.given_weights(state.position()) {
                    moves.entry(&self.value(StateId::new(to)), &weight);
                }
                moves.finish()
            });
            rows.entry(&self.value(state), &moves);
        }
        rows.finish()
    }
}
