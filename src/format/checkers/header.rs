//! What a model checker's file claims at its top: its kind of model and its number of states.

use crate::WeightKind;
use crate::chain::model::MAX_STATES;
use crate::format::text::draft::Draft;
use crate::format::text::options::Options;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;

const KINDS: [&str; 9] = ["dtmc", "ctmc", "mdp", "ctmdp", "ma", "pomdp", "smg", "idtmc", "imdp"];

pub(super) fn names_kind(word: &str) -> bool {
    KINDS.iter().any(|kind| word.eq_ignore_ascii_case(kind))
}

/// What the weights are in a model of this kind.
pub(super) fn weight_kind(at: usize, kind: &str) -> Parsed<WeightKind> {
    match &*kind.to_uppercase() {
        "DTMC" | "MDP" => Ok(WeightKind::Probabilities),
        "CTMC" => Ok(WeightKind::Rates),
        "IDTMC" | "IMDP" => Err(interval_model(at)),
        other => Err(other_kind(at, other)),
    }
}

fn other_kind(at: usize, kind: &str) -> Fault {
    let kind = Quoted(kind);
    Fault::new(format!(
        "this model's kind is {kind}, and only a DTMC, a CTMC or an MDP can be read"
    ))
    .at(at)
    .advising("export the chain that one scheduler makes of it")
}

pub(super) fn interval_model(at: usize) -> Fault {
    Fault::new("this is an interval model, and only single probabilities can be read")
        .at(at)
        .advising("choose a value from each interval, and export it again")
}

pub(super) fn is_mdp(kind: &str) -> bool {
    kind.eq_ignore_ascii_case("mdp")
}

pub(super) fn draft_of(kind: WeightKind, has_choices: bool, options: &Options) -> Draft {
    let mut draft = Draft::of_export(options);
    if has_choices {
        draft.begin_choices();
    }
    if kind == WeightKind::Rates { draft.with_rates() } else { draft }
}

/// The most states that a text could really describe, so that a number in it cannot cost much
/// more memory than the text does. A short text may still have some states without a line.
pub(super) fn most_states(text: &str) -> usize {
    MAX_STATES.min(text.len() + 1000)
}

pub(super) fn check_state_count(at: usize, count: &str, text: &str) -> Parsed<usize> {
    match count.parse::<usize>() {
        Ok(count) if count <= most_states(text) => Ok(count),
        Ok(count) if count <= MAX_STATES => {
            refuse!(
                at,
                "the file is too short for the {count} states that it claims",
                "export it again"
            )
        }
        _ => {
            let count = Quoted(count);
            refuse!(at, "{count} is not a number of states from 0 to the limit of {MAX_STATES}")
        }
    }
}
