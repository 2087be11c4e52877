//! What the reader of an answer should be told beside its numbers.

use super::found::Found;
use crate::message::quoting::{list_of, printable};
use crate::present::style::Layout;
use crate::{Action, Chain, Note, NoteKind, Remedy};

/// The most closed classes that get a note of their own.
const MAX_NOTED_CLASSES: usize = 5;

/// The note for every reader, however the answer is written.
pub(super) fn general(found: &Found, chain: &Chain) -> Option<Note> {
    match found {
        Found::Time(sets, _)
            if sets[0].results.first().is_some_and(|time| time.asked.has_target) =>
        {
            None
        }
        Found::Absorption(_) | Found::Time(..) => nothing_is_transient(chain),
        Found::Visits(answers) => nothing_is_transient(chain).or_else(|| {
            let is_inside = answers.starts.iter().any(|&start| chain.class_of(start).is_closed());
            is_inside.then(|| remark("a start inside an outcome visits no transient state"))
        }),
        Found::Check(checked) if checked.check.stationary.is_none() && checked.digits.is_none() => {
            let statement = "the chain is too large for exact shares at a glance";
            let note = Note::new(NoteKind::LeftOut, statement);
            Some(note.with(Action::Digits).with(Action::AskStationary))
        }
        _ => None,
    }
}

/// The notes on what one layout does not show.
pub(super) fn for_layout(found: &Found, chain: &Chain, layout: Layout) -> Vec<Note> {
    match (found, layout) {
        (Found::Absorption(answers), Layout::Text) if !answers.results.is_empty() => cycles(chain),
        (Found::Sensitivity(answers), Layout::Text) => {
            let mut all = answers.results.iter().chain(&answers.overall);
            let is_flat = all.all(|answer| answer.moves.as_ref().is_some_and(Vec::is_empty));
            let flat = "no move is listed, since the answer or every move on the way is certain";
            Vec::from_iter(is_flat.then(|| remark(flat)))
        }
        (Found::Stationary(classes), Layout::Text) if classes.len() > 1 => {
            let remedy = Remedy::new(Action::AskAbsorption, "for the chance of ending in each");
            vec![remark("the chain has several closed classes").with(remedy)]
        }
        (Found::Check(checked), Layout::Csv) => {
            checked.check.findings.iter().map(|finding| remark(&finding.message)).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn no_labels() -> Note {
    remark("the chain has no labels, so each state stands for itself")
        .with(Remedy::new(Action::Labels, "to give it some"))
}

fn nothing_is_transient(chain: &Chain) -> Option<Note> {
    chain.transient().next().is_none().then(|| {
        remark("no state is transient, so there is nothing to absorb")
            .with(Remedy::new(Action::AskStationary, "for the long-run shares"))
            .with(Remedy::new(Action::AskMeanTime, "for the time from one state to another"))
    })
}

/// Text names an outcome only by its first state, so these list the others.
fn cycles(chain: &Chain) -> Vec<Note> {
    let cycles = chain.outcomes().filter(|outcome| outcome.states().len() > 1);
    let notes = cycles.take(MAX_NOTED_CLASSES).map(|cycle| {
        let name = chain.name(cycle.first());
        let states = list_of(cycle.states().map(|state| chain.name(state)));
        remark(format!("the outcome {} is the closed class {states}", printable(&name)))
    });
    notes.collect()
}

fn remark(statement: impl Into<String>) -> Note {
    Note::new(NoteKind::Remark, statement)
}
