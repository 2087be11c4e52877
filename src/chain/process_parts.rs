//! The parts of a [`Process`] that belong to its states. Each is that of a [`Chain`](crate::Chain).

use std::borrow::Cow;

use super::definition::StateType;
use super::process::Process;
use super::state::State;
use super::state_id::StateId;
use super::weight::Weight;
use crate::{Note, Result};

impl<S: StateType> Process<S> {
    /// See [`Chain::states`](crate::Chain::states).
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S::Value> {
        self.chain.states()
    }

    /// See [`Chain::ids`](crate::Chain::ids).
    pub fn ids(&self) -> impl ExactSizeIterator<Item = StateId> + Clone + use<S> {
        self.chain.ids()
    }

    /// See [`Chain::name`](crate::Chain::name).
    pub fn name(&self, state: StateId) -> Cow<'_, str> {
        self.chain.name(state)
    }

    /// See [`Chain::index`](crate::Chain::index).
    pub fn index(&self, state: impl State<S>) -> Result<StateId> {
        self.chain.index(state)
    }

    /// See [`Chain::labels`](crate::Chain::labels).
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.chain.labels()
    }

    /// See [`Chain::label`](crate::Chain::label).
    pub fn label(
        &self,
        name: &str,
    ) -> Result<impl ExactSizeIterator<Item = &S::Value> + use<'_, S>> {
        self.chain.label(name)
    }

    /// See [`Chain::rewards`](crate::Chain::rewards).
    pub fn rewards(&self) -> impl ExactSizeIterator<Item = &str> {
        self.chain.rewards()
    }

    /// See [`Chain::notes`](crate::Chain::notes).
    pub fn notes(&self) -> &[Note] {
        self.chain.notes()
    }

    /// See [`Chain::with_names`](crate::Chain::with_names).
    pub fn with_names(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        Ok(Self { chain: self.chain.with_names(names)? })
    }

    /// See [`Chain::with_start`](crate::Chain::with_start).
    pub fn with_start(
        self,
        weights: impl IntoIterator<Item = (impl State<S>, impl Weight)>,
    ) -> Result<Self> {
        Ok(Self { chain: self.chain.with_start(weights)? })
    }

    /// See [`Chain::with_label`](crate::Chain::with_label).
    pub fn with_label(
        self,
        name: &str,
        states: impl IntoIterator<Item = impl State<S>>,
    ) -> Result<Self> {
        Ok(Self { chain: self.chain.with_label(name, states)? })
    }

    /// See [`Chain::with_state_reward`](crate::Chain::with_state_reward). Each action of a state earns its amount.
    pub fn with_state_reward(
        self,
        name: &str,
        amounts: impl IntoIterator<Item = (impl State<S>, impl Weight)>,
    ) -> Result<Self> {
        Ok(Self { chain: self.chain.with_state_reward(name, amounts)? })
    }
}
