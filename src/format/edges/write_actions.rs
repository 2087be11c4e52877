//! Writing a decision process as an edge list, with a column of actions.

use std::io::{self, Write};

use num_traits::Zero;

use super::roles::{action_rank, is_reserved};
use crate::Formula;
use crate::chain::choices::Choices;
use crate::format::text::csv_output::{csv_writer, io_error};
use crate::format::text::losses::Losses;
use crate::format::text::spreadsheet::as_cell;
use crate::format::text::written::Written;

pub(super) fn write_actions(
    written: &Written,
    choices: &Choices,
    output: impl Write,
    losses: &mut Losses,
) -> io::Result<()> {
    let model = written.model;
    let rewards = Vec::from_iter(
        model.rewards.iter().filter(|own| !is_reserved(&own.name) && action_rank(&own.name) > 0),
    );
    let mut list = csv_writer(model, output);
    let header = ["from", "action", "to", "weight"].map(Into::into).into_iter();
    list.write_record(header.chain(rewards.iter().map(|own| as_cell(&own.name))).map(String::from))
        .map_err(io_error)?;
    // A reader numbers the states as they first appear.
    let (is_entered, mut seen, mut in_order) = (choices.entered(), 0, true);
    for choice in 0..choices.len() {
        let (from, action) = (choices.owner(choice), choices.actions.get(choice));
        let mut write_line = |to: usize, weight: Formula, on_move: &dyn Fn(&str) -> Formula| {
            for state in [from, to] {
                (in_order, seen) = (in_order && state <= seen, seen.max(state + 1));
            }
            let [from_name, to_name] =
                [from, to].map(|state| as_cell(&model.names.get(state)).into_owned());
            let action = action
                .filter(|name| !name.is_empty())
                .map(as_cell)
                .unwrap_or_default()
                .into_owned();
            let amounts =
                rewards.iter().map(|reward| reward.on_state(from) + on_move(&reward.name));
            let numbers = [weight].into_iter().chain(amounts).map(|number| written.number(&number));
            list.write_record([from_name, action, to_name].into_iter().chain(numbers))
                .map_err(io_error)
        };
        for (given, weight) in written.given_moves(choices, choice) {
            write_line(given.to, weight, &|reward| choices.amount(reward, &given))?;
        }
        // A state with no action gets a loop to earn its rewards, or else a move of weight 0 to name it.
        let earns = rewards.iter().any(|reward| !reward.on_state(from).is_zero());
        if action.is_none() && (earns || !is_entered[from]) {
            write_line(from, i32::from(earns).into(), &|_| Formula::zero())?;
        }
    }
    losses.add_if(!in_order, "the order of the states, on which seeded runs depend");
    losses
        .add_if(rewards.len() < model.rewards.len(), "a reward named like one of its own columns");
    losses.add_if(
        rewards.iter().any(|own| !own.on_states.is_empty()),
        "which rewards are the states' (their moves now earn them)",
    );
    list.flush()
}
