//! How the full form names its states, and gives values for them.

use super::value::Value;
use crate::Error;
use crate::chain::names::{NameTable, Names, nearest};
use crate::message::fault::{Fault, Parsed, refuse};

pub(super) fn read_names(states: Value) -> Parsed<Names> {
    let states = states.items()?;
    let mut names = NameTable::with_room_for(states.len());
    for (index, state) in states.into_iter().enumerate() {
        let name = state.name()?;
        if names.intern(&name) != index {
            return Err(Fault::from(Error::DuplicateName { name: name.into() }).at(state.at()));
        }
    }
    Ok(Names::Listed(names))
}

/// Checks that the value at an offset has as many names as the chain has states.
pub(super) fn check_name_count(at: usize, names: usize, states: usize) -> Parsed<()> {
    if names == states {
        Ok(())
    } else {
        Err(Fault::from(Error::NameCount { names, states }).at(at))
    }
}

/// The state for the name at an offset.
pub(super) fn find(names: &Names, at: usize, name: &str) -> Parsed<usize> {
    names.find(name).ok_or_else(|| {
        let nearest = nearest(name, names.listed());
        Fault::from(Error::UnknownState { name: name.into(), nearest }).at(at)
    })
}

pub(super) fn state_of(names: &Names, state: Value) -> Parsed<u32> {
    Ok(find(names, state.at(), &state.name()?)? as u32)
}

/// `{state: value}`, or a list with a value for each state.
pub(super) fn by_state<'a>(values: Value<'a>, names: &Names) -> Parsed<Vec<(u32, Value<'a>)>> {
    if !values.is_list() {
        let entries = values.entries()?.into_iter();
        return entries
            .map(|(name, value)| Ok((find(names, value.at(), &name)? as u32, value)))
            .collect();
    }
    let items = values.items()?;
    if items.len() != names.len() {
        let (found, states) = (items.len(), names.len());
        refuse!(
            values.at(),
            "this list has {found} values",
            "give one for each of the {states} states"
        );
    }
    Ok((0..).zip(items).collect())
}
