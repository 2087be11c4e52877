//! The moves in PRISM's and Storm's explicit files, which have a line for each.
//!
//! PRISM starts the list with its numbers of states and moves, and names the model's kind in a
//! comment. Storm starts it with the kind.

use dashu_int::UBig;

use super::actions::StateChoices;
use super::header::{
    check_state_count, draft_of, interval_model, is_mdp, most_states, weight_kind,
};
use super::lines::{FileSection, Line, parse_state};
use crate::chain::model::Model;
use crate::chain::names::Names;
use crate::chain::reward::Reward;
use crate::format::text::context::Context;
use crate::format::text::draft::Draft;
use crate::format::text::options::Options;
use crate::message::fault::{Parsed, refuse};
use crate::message::quoting::Quoted;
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
    let named_kind = commented_kind(part.text).unwrap_or("dtmc");
    let (mut kind, mut has_choices) = (weight_kind(0, named_kind)?, is_mdp(named_kind));
    let (mut lines, mut claimed_states, mut claimed_moves) = (part.lines(), None, None);
    match lines.next() {
        Some(Line { at, fields: [name, ..], count: 1 }) => {
            (kind, has_choices) = (weight_kind(at, name)?, is_mdp(name))
        }
        // An MDP gives its number of choices between the other two.
        Some(Line { at, fields, count: count @ (2 | 3) }) => {
            claimed_states = Some(check_state_count(at, fields[0], part.text)?);
            (claimed_moves, has_choices) = (Some(fields[count - 1]), count == 3);
        }
        Some(Line { at, .. }) => refuse!(
            at,
            "the first line gives neither the model's sizes nor its kind",
            "start the file with its numbers of states and moves, or with 'dtmc', 'ctmc' or 'mdp'"
        ),
        None => {}
    }
    let most = claimed_states.unwrap_or(most_states(part.text));
    let (mut draft, mut moves, mut states) = (draft_of(kind, has_choices, context.options), 0, 0);
    let mut rows = ChoiceRows::default();
    for Line { at, fields, count } in lines {
        let ([from, to, weight, label], choice) = match fields {
            [from, choice, to, weight, label, _] if has_choices => {
                ([from, to, weight, label], Some(choice))
            }
            [from, to, weight, label, ..] => ([from, to, weight, label], None),
        };
        if weight.starts_with('[') {
            return Err(interval_model(at));
        } else if count > 4 + usize::from(has_choices)
            || (!has_choices && Numeral::is_spelled(label))
        {
            refuse!(
                at,
                "this line has more fields than a move of its model",
                "start an MDP's file with 'mdp', or with its numbers of states, choices and moves"
            );
        }
        let (from, to) = (parse_state(at, from, most)?, parse_state(at, to, most)?);
        let row = choice.map_or(Ok(from), |choice| rows.of(&mut draft, at, from, choice, label))?;
        draft.push(at, (row, to), Numeral::parse(weight), || (from.to_string(), to.to_string()))?;
        after_move(&mut draft);
        moves += 1;
        states = states.max(from.max(to) + 1);
    }
    part.check_line_count(claimed_moves, moves)?;
    let model = draft.finish(Names::Numbered(claimed_states.unwrap_or(states)), context)?;
    if let Some(state) = model.first_without_moves() {
        let choice = if has_choices { " 0" } else { "" };
        let count_it = if claimed_moves.is_some() { ", and count it in the header," } else { "" };
        refuse!(
            part.end(),
            "state {state} has no moves",
            "check that the file is whole",
            "add the line '{state}{choice} {state} 1'{count_it} if it is absorbing"
        );
    }
    Ok(model)
}

/// The choice that an MDP's lines have come to.
#[derive(Default)]
struct ChoiceRows {
    state: usize,
    choices: StateChoices,
    row: usize,
}

impl ChoiceRows {
    /// The row of the line at an offset. Rewards go by the choices' numbers, so those must count up.
    fn of(
        &mut self,
        draft: &mut Draft,
        at: usize,
        state: usize,
        choice: &str,
        label: &str,
    ) -> Parsed<usize> {
        if state > self.state {
            self.state = state;
            self.choices.clear();
        }
        match choice.parse::<usize>().ok().filter(|_| state == self.state) {
            Some(number) if number == self.choices.len() => {
                self.row = self.choices.begin(draft, state, label)
            }
            Some(number) if Some(number) == self.choices.len().checked_sub(1) => {}
            _ => {
                let choice = Quoted(choice);
                refuse!(
                    at,
                    "the choice {choice} of state {state} is out of place",
                    "list the states in order, and the choices of each from 0"
                );
            }
        }
        Ok(self.row)
    }
}
