//! Writing an edge list, with a column for each reward and a line for each repeat of a move.

use std::io::{self, Write};

use num_traits::{One, Zero};

use super::roles::is_reserved;
use super::write_actions::write_actions;
use crate::chain::model::Model;
use crate::chain::reward::{Reward, lines_of};
use crate::format::text::csv_output::{csv_writer, io_error};
use crate::format::text::losses::Losses;
use crate::format::text::spreadsheet::as_cell;
use crate::format::text::written::Written;
use crate::{Formula, WeightKind};

pub(crate) fn write(written: &Written, output: impl Write, losses: &mut Losses) -> io::Result<()> {
    let model = written.model;
    if let Some(choices) = &model.choices {
        return write_actions(written, choices, output, losses);
    }
    let heading = if model.has_rates() { "rate" } else { "weight" };
    let fits = |name: &str| !is_reserved(name) && !name.eq_ignore_ascii_case(heading);
    let rewards: Vec<_> = model.rewards.iter().filter(|reward| fits(&reward.name)).collect();
    let names = rewards.iter().map(|reward| as_cell(&reward.name));
    let mut list = csv_writer(model, output);
    let header = ["from", "to", heading].map(Into::into).into_iter().chain(names);
    list.write_record(header.map(String::from)).map_err(io_error)?;
    let kind = weight_kind(written, &rewards);
    // A reader numbers the states as they first appear.
    let (mut seen, mut in_order) = (0, true);
    for (from, is_entered) in model.rows.entered().into_iter().enumerate() {
        let mut moves: Vec<_> = written.moves_as(from, kind).collect();
        if moves.is_empty() {
            moves.extend(stand_in(&rewards, from, is_entered));
        }
        let on_state: Vec<_> = rewards.iter().map(|r| per_move(model, r, from)).collect();
        for (to, weight) in moves {
            for (share, amounts) in lines_of(&rewards, from, to) {
                for state in [from, to] {
                    (in_order, seen) = (in_order && state <= seen, seen.max(state + 1));
                    list.write_field(&*as_cell(&model.names.get(state))).map_err(io_error)?;
                }
                let weight = if share.is_one() { weight.clone() } else { &weight * share };
                let earned = amounts.into_iter().zip(&on_state).map(|(own, shared)| own + shared);
                let numbers = [weight].into_iter().chain(earned);
                list.write_record(
                    numbers.map(|number| as_cell(&written.number(&number)).into_owned()),
                )
                .map_err(io_error)?;
            }
        }
    }
    losses.add_if(!in_order, "the order of the states, on which seeded runs depend");
    losses
        .add_if(rewards.len() < model.rewards.len(), "a reward named like one of its own columns");
    losses.add_if(
        rewards.iter().any(|r| !r.on_states.is_empty()),
        match model.has_rates() {
            true => "the rewards for time in a state (its moves now earn their mean)",
            false => "which rewards are the states' (their moves now earn them)",
        },
    );
    list.flush()
}

/// Counts give way to probabilities if the repeats of a move do not split its count evenly.
fn weight_kind(written: &Written, rewards: &[&Reward]) -> WeightKind {
    let mut repeats = rewards.iter().flat_map(|reward| &reward.on_repeats);
    let are_whole = repeats.all(|repeat| {
        (&repeat.share
            * written.model.rows.weight_as::<Formula>(repeat.from as usize, repeat.to as usize))
        .is_whole()
    });
    if written.kind == WeightKind::Counts && !are_whole {
        WeightKind::Probabilities
    } else {
        written.kind
    }
}

/// The line for a state with no moves: a loop to earn its rewards, or else a move of weight 0 if
/// no other line names it.
fn stand_in(rewards: &[&Reward], state: usize, is_entered: bool) -> Option<(usize, Formula)> {
    if rewards.iter().any(|reward| !reward.on_state(state).is_zero()) {
        Some((state, Formula::one()))
    } else {
        (!is_entered).then_some((state, Formula::zero()))
    }
}

/// What a state's own reward comes to, on average, from one move to the next.
fn per_move(model: &Model, reward: &Reward, state: usize) -> Formula {
    let (amount, total) = (reward.on_state(state), model.rows.total_as::<Formula>(state));
    if model.has_rates() && !total.is_zero() {
        amount * Formula::from(model.scale(state)) / total
    } else {
        amount
    }
}
