//! What a field's figures are told apart by.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::chain::model::Model;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Axis {
    /// It heads a column of the members, and stands for one of them in a field's wording.
    pub(crate) heading: Cow<'static, str>,
    pub(crate) members: Members,
    /// An axis that is not shown has one member, whose figures stand alone.
    pub(crate) is_shown: bool,
}

/// A member is a state's position, or else a number in the list.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Members {
    /// The states that a wide table lists, ascending.
    States(Vec<u32>),
    /// The names that some horizons or levels were given.
    Numbers(Vec<String>),
    /// Of labels, rewards or parameters.
    Names(Vec<String>),
}

impl Axis {
    pub(crate) fn new(heading: &'static str, members: Members) -> Self {
        Self { heading: heading.into(), members, is_shown: true }
    }

    pub(crate) fn of_states(
        heading: &'static str,
        states: impl IntoIterator<Item = usize>,
    ) -> Self {
        Self::new(heading, Members::States(states.into_iter().map(|state| state as u32).collect()))
    }

    pub(crate) fn of_names(
        heading: &'static str,
        names: impl IntoIterator<Item: ToString>,
    ) -> Self {
        Self::new(heading, Members::Names(names.into_iter().map(|name| name.to_string()).collect()))
    }

    pub(crate) fn of_labels(heading: &'static str, model: &Model) -> Self {
        Self::of_names(heading, model.labels.iter().map(|(label, _)| label))
    }

    /// The same axis, shown only if it has several members.
    pub(crate) fn unless_alone(self) -> Self {
        Self { is_shown: self.len() != 1, ..self }
    }

    pub(crate) fn len(&self) -> usize {
        match &self.members {
            Members::States(states) => states.len(),
            Members::Numbers(names) | Members::Names(names) => names.len(),
        }
    }

    pub(crate) fn nth(&self, number: usize) -> Option<u32> {
        match &self.members {
            Members::States(states) => states.get(number).copied(),
            _ => (number < self.len()).then_some(number as u32),
        }
    }

    /// The states that a wide table lists, if the members are states.
    pub(crate) fn states(&self) -> &[u32] {
        if let Members::States(states) = &self.members { states } else { &[] }
    }

    /// The members' names, unless they are states.
    pub(crate) fn names(&self) -> Option<&[String]> {
        match &self.members {
            Members::States(_) => None,
            Members::Numbers(names) | Members::Names(names) => Some(names),
        }
    }

    pub(crate) fn member_named(&self, name: &str) -> Option<u32> {
        Some(self.names()?.iter().position(|own| own == name)? as u32)
    }
}
