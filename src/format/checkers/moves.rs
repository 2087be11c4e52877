//! The moves in PRISM's and Storm's explicit files, which have a line for each.
//!
//! PRISM starts the list with its numbers of states and moves, and names the model's kind in a
//! comment. Storm starts it with the kind.

use dashu_int::UBig;

use super::header::{
    check_state_count, draft_of, interval_model, most_states, other_kind, weight_kind,
};
use super::lines::{FileSection, Line, parse_state};
use crate::WeightKind;
use crate::chain::model::Model;
use crate::chain::names::Names;
use crate::chain::reward::Reward;
use crate::format::text::context::Context;
use crate::format::text::draft::Draft;
use crate::format::text::options::Options;
use crate::message::fault::{Parsed, refuse};
use crate::notation::numeral::Numeral;

/// The kind in PRISM's `# Transitions (DTMC)`.
pub(super) fn commented_kind(text: &str) -> Option<&str> {
    let mut comments = text.trim_start().lines().take_while(|line| line.starts_with('#'));
    comments.find_map(|line| line.trim_end().strip_prefix("# Transitions (")?.strip_suffix(')'))
}

pub(super) fn read_moves(part: FileSection, context: &mut Context) -> Parsed<Model> {
    read_with(part, context, |_| {})
}

/// The moves that have several lines, as PRISM writes when two actions lead to one state. They are
/// the repeats of the reward that is returned, whose amounts mean nothing.
pub(super) fn repeated_moves(part: FileSection, options: &Options) -> Parsed<Reward> {
    // The builder keeps the repeats that earn different amounts, with their shares once any
    // rounding is undone. So each line earns its own number.
    let mut line = 0_usize;
    let mut model = read_with(part, &mut Context::new(options), |draft| {
        line += 1;
        let numbering = draft.builder.declare_reward("");
        draft.builder.earn(numbering, UBig::from(line).into());
    })?;
    Ok(model.rewards.pop().unwrap_or_default())
}

fn read_with(
    part: FileSection,
    context: &mut Context,
    mut after_move: impl FnMut(&mut Draft),
) -> Parsed<Model> {
    let mut kind = match commented_kind(part.text) {
        Some(kind) => weight_kind(0, kind)?,
        None => WeightKind::Probabilities,
    };
    let (mut lines, mut claimed_states, mut claimed_moves) = (part.lines(), None, None);
    match lines.next() {
        Some(Line { at, fields: [name, ..], count: 1 }) => kind = weight_kind(at, name)?,
        Some(Line { at, fields: [states, moves, ..], count: 2 }) => {
            claimed_states = Some(check_state_count(at, states, part.text)?);
            claimed_moves = Some(moves);
        }
        Some(Line { at, .. }) => refuse!(
            at,
            "three numbers on the first line mean an MDP, and only a DTMC or a CTMC can be read",
            "start a chain's file with its numbers of states and moves, or with 'dtmc' or 'ctmc'"
        ),
        None => {}
    }
    let most = claimed_states.unwrap_or(most_states(part.text));
    let (mut draft, mut moves, mut states) = (draft_of(kind, context.options), 0, 0);
    for Line { at, fields: [from, to, weight, action, _], count } in lines {
        if weight.starts_with('[') {
            return Err(interval_model(at));
        }
        // An MDP's lines have a choice's number between the two states.
        if count > 4 || (count == 4 && Numeral::is_spelled(action)) {
            return Err(other_kind(at, "MDP"));
        }
        let (from, to) = (parse_state(at, from, most)?, parse_state(at, to, most)?);
        draft.push_numbered(at, (from, to), Numeral::parse(weight))?;
        after_move(&mut draft);
        moves += 1;
        states = states.max(from.max(to) + 1);
    }
    part.check_line_count(claimed_moves, moves)?;
    let model = draft.finish(Names::Numbered(claimed_states.unwrap_or(states)), context)?;
    if let Some(state) = (0..model.len()).find(|&state| model.rows.columns(state).is_empty()) {
        let count_it = if claimed_moves.is_some() { ", and count it in the header," } else { "" };
        refuse!(
            part.end(),
            "state {state} has no moves",
            "check that the file is whole",
            "add the line '{state} {state} 1'{count_it} if it is absorbing"
        );
    }
    Ok(model)
}
