//! A set of states in a question's options, such as its target.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Visitor};

use crate::Result;
use crate::chain::model::Model;

/// An option holds a list of these, and means all their states.
#[derive(Clone, Debug)]
pub(crate) enum StateSet {
    /// The state with this name, and those with this label.
    Named(String),
    /// For each state, whether it is in the set.
    Marked(Vec<bool>),
}

/// For each state, whether one of the sets holds it.
pub(super) fn marked(model: &Model, sets: &[StateSet]) -> Result<Vec<bool>> {
    if let Some(original) = &model.original {
        return Ok(marked(original, sets)?.repeat(model.len() / original.len()));
    }
    let mut marked = vec![false; model.len()];
    for set in sets {
        match set {
            StateSet::Named(name) => {
                model.select(name)?.into_iter().for_each(|state| marked[state] = true)
            }
            StateSet::Marked(own) => marked.iter_mut().zip(own).for_each(|(all, own)| *all |= own),
        }
    }
    Ok(marked)
}

/// A target, or without one, the states of the outcomes.
pub(super) fn target_or_outcomes(model: &Model, target: &[StateSet]) -> Result<Vec<bool>> {
    match target {
        [] => {
            let (classes, states) = (model.original().classes(), model.original().len());
            Ok((0..model.len()).map(|copy| classes.outcome_of(copy % states).is_some()).collect())
        }
        sets => marked(model, sets),
    }
}

/// The states where a run that waits for a target is followed no further: those of some sets, and the absorbing ones.
pub(super) fn stops(model: &Model, sets: [&[StateSet]; 2]) -> Result<Vec<bool>> {
    let marked = marked(model, &sets.concat())?;
    Ok(marked
        .into_iter()
        .enumerate()
        .map(|(state, is_marked)| is_marked || model.is_absorbing(state))
        .collect())
}

pub(super) fn unmarked(marked: &[bool]) -> Vec<usize> {
    (0..marked.len()).filter(|&state| !marked[state]).collect()
}

impl From<&str> for StateSet {
    fn from(name: &str) -> Self {
        Self::Named(name.into())
    }
}

/// From a name, or from a byte for each state that is 0 unless the set holds it.
impl<'de> Deserialize<'de> for StateSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NameOrMask)
    }
}

struct NameOrMask;

impl Visitor<'_> for NameOrMask {
    type Value = StateSet;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the name of a state or a label")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<StateSet, E> {
        Ok(name.into())
    }

    fn visit_bytes<E: de::Error>(self, mask: &[u8]) -> Result<StateSet, E> {
        Ok(StateSet::Marked(mask.iter().map(|&byte| byte != 0).collect()))
    }
}
