//! Sums over each label, and over the copies of each state in a timeline.

use super::evaluation::figures::Figures;
use super::table::{Axis, Table};
use crate::chain::model::Model;
use crate::graph::groups::Groups;
use crate::solve::arithmetic::Value;
use crate::{Action, Error, Note, NoteKind, Remedy, Result};

pub(super) fn check(model: &Model) -> Result<()> {
    if !model.labels.is_empty() {
        return Ok(());
    }
    let remedy =
        Remedy::edit("give its states labels, such as a column of text in a table of states");
    Err(Error::unsuitable("the chain has no labels", remedy))
}

/// For each state, the numbers of its labels, if sums by label are asked for and there are any. The symbols
/// of a chain that was fitted at order 1 are its states, so it has none. A copy has the labels of its state, or else that state.
pub(super) fn of_states(model: &Model, by_label: bool) -> Option<Groups> {
    if let Some(original) = &model.original {
        let (own, mut of_copies) = (of_states(original, by_label), Groups::default());
        for state in (0..original.len() as u32).cycle().take(model.len()) {
            of_copies.push(
                own.as_ref().map_or(&[state][..], |own| &own[state as usize]).iter().copied(),
            );
        }
        return Some(of_copies);
    }
    let members = (0..)
        .zip(&model.labels)
        .flat_map(|(label, (_, states))| states.iter().map(move |&state| (state as usize, label)));
    (by_label && !model.labels.is_empty()).then(|| Groups::by_key(model.len(), members))
}

/// An axis of the labels if [`of_states`] has any, and otherwise of some states.
pub(super) fn axis(model: &Model, by_label: bool, states: impl Iterator<Item = usize>) -> Axis {
    let model = model.original();
    match by_label && !model.labels.is_empty() {
        true => Axis::of_labels("state", model),
        false => Axis::of_states("state", states),
    }
}

/// The table, with a note if sums by label were asked for in vain.
pub(super) fn noted(mut table: Table, model: &Model, by_label: bool) -> Table {
    if by_label && model.original().labels.is_empty() {
        let note =
            Note::new(NoteKind::Remark, "the chain has no labels, so each state stands for itself");
        table.notes.insert(0, note.with(Remedy::new(Action::Labels, "to give it some")));
    }
    table
}

/// For each outcome, the labels of its states. A run that ends there visits all of them.
pub(super) fn of_outcomes(model: &Model, of_states: &Groups) -> Groups {
    let mut of_outcomes = Groups::default();
    for outcome in 0..model.classes().outcomes.len() {
        let states = model.classes().outcome(outcome).iter();
        let mut labels: Vec<_> = states.flat_map(|&state| &of_states[state as usize]).collect();
        labels.sort_unstable();
        labels.dedup();
        of_outcomes.push(labels.into_iter().copied());
    }
    of_outcomes
}

/// Figures whose keys are states, summed by the states' `labels` if there are any.
pub(super) fn summed<V: Value>(
    figures: Figures<u32, V>,
    labels: Option<&Groups>,
) -> Figures<u32, V> {
    match labels {
        Some(labels) => figures.regrouped(|state| labels[state as usize].iter().copied()),
        None => figures,
    }
}
