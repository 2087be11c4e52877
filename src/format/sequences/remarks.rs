//! What a fitted chain shows about its examples.

use crate::message::quoting::list_of;
use crate::{Chain, Note, NoteKind, StateId};

/// The states with no moves, other than those of the `closing` symbols.
pub(super) fn never_left(chain: &Chain, closing: &[&str]) -> Option<Note> {
    let is_dead_end = |&state: &StateId| {
        chain.model.lacks_moves(state.position()) && !closing.contains(&&*chain.symbol(state))
    };
    let states: Vec<_> = chain.ids().filter(is_dead_end).collect();
    let names = list_of(states.iter().map(|&state| chain.name(state)));
    let statement =
        format!("these states are never left in the examples, so runs end there: {names}");
    (!states.is_empty()).then(|| Note::new(NoteKind::Remark, statement))
}
