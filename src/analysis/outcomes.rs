//! What the questions that stop at an outcome share.

use crate::chain::model::Model;
use crate::{Action, Note, NoteKind, Remedy};

pub(super) fn transient(model: &Model) -> impl Iterator<Item = usize> {
    let model = model.original();
    (0..model.len()).filter(|&state| model.classes().outcome_of(state).is_none())
}

/// Each outcome's first state, which gives it its name.
pub(super) fn firsts(model: &Model) -> impl Iterator<Item = usize> {
    let model = model.original();
    (0..model.classes().outcomes.len()).map(|outcome| model.classes().outcome(outcome)[0] as usize)
}

pub(super) fn note_if_nothing_is_transient(model: &Model) -> Option<Note> {
    transient(model).next().is_none().then(|| {
        Note::new(NoteKind::Remark, "no state is transient, so there is nothing to absorb")
            .with(Remedy::new(Action::AskStationary, "for the long-run shares"))
            .with(Remedy::new(Action::AskMeanTime, "for the time from one state to another"))
    })
}
