//! The actions of a decision process in the full form: `{state: {action: moves}}`.
//!
//! The moves are `{to: weight}`, or a list of `[to, weight]` or `[to, weight, {reward: amount}]`.

use num_traits::Zero;
use serde::{Serialize, Serializer};

use super::streamed::{list, map};
use super::value::{Entries, Value};
use crate::chain::choices::Choices;
use crate::format::text::draft::Draft;
use crate::format::text::parameters::Parameters;
use crate::format::text::written::Written;
use crate::message::fault::{Parsed, refuse};
use crate::message::quoting::Quoted;

/// `state` gives the state for an offset and the name there.
pub(super) fn add_actions(
    states: Entries,
    draft: &mut Draft,
    parameters: &Parameters,
    state: &mut dyn FnMut(usize, &str) -> Parsed<usize>,
) -> Parsed<()> {
    draft.begin_choices();
    for (from_name, actions) in states {
        let from = state(actions.at(), &from_name)?;
        for (action, moves) in if actions.is_null() { Vec::new() } else { actions.entries()? } {
            let row = draft.action_row(from, &action);
            for (to_name, weight, amounts) in moves_in(moves)? {
                let to = state(weight.at(), &to_name)?;
                weight
                    .push_to(draft, (row, to), || (&from_name, &to_name))
                    .map_err(|fault| fault.in_action(&action))?;
                for (reward, amount) in amounts {
                    let reward = draft.builder.declare_reward(&reward);
                    draft.builder.earn(reward, amount.amount(parameters)?);
                }
            }
        }
    }
    Ok(())
}

/// The name of the state that a move enters, its weight, and its amounts.
type Move<'a> = (std::borrow::Cow<'a, str>, Value<'a>, Entries<'a>);

fn moves_in(moves: Value<'_>) -> Parsed<Vec<Move<'_>>> {
    if !moves.is_list() {
        return Ok(moves
            .entries()?
            .into_iter()
            .map(|(to, weight)| (to, weight, Vec::new()))
            .collect());
    }
    let mut all = Vec::new();
    for item in moves.items()? {
        match item.items().unwrap_or_default()[..] {
            [to, weight] => all.push((to.name()?, weight, Vec::new())),
            [to, weight, amounts] => all.push((to.name()?, weight, amounts.entries()?)),
            _ => {
                let found = Quoted(item.raw);
                refuse!(
                    item.at(),
                    "{found} is not a move",
                    r#"write ["won", "1/2"] or ["won", "1/2", {{"gold": 3}}]"#
                );
            }
        }
    }
    Ok(all)
}

pub(super) fn by_state<'a>(written: &'a Written, choices: &'a Choices) -> impl Serialize + 'a {
    let actions = move |state| {
        map(choices.of(state).filter_map(move |choice| {
            Some((choices.actions.get(choice)?, WrittenMoves { written, choices, choice }))
        }))
    };
    map((0..choices.state_count())
        .map(move |state| (written.model.names.get(state), actions(state))))
}

struct WrittenMoves<'a> {
    written: &'a Written<'a>,
    choices: &'a Choices,
    choice: usize,
}

impl Serialize for WrittenMoves<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { written, choices, choice } = *self;
        let (model, mut moves) = (written.model, Vec::new());
        for (given, weight) in written.given_moves(choices, choice) {
            let amounts = model
                .rewards
                .iter()
                .map(|reward| (&reward.name, choices.amount(&reward.name, &given)));
            let earned = amounts
                .filter(|(_, amount)| !amount.is_zero())
                .map(|(name, amount)| (name, written.number(&amount)));
            moves.push((
                model.names.get(given.to),
                written.number(&weight),
                Vec::from_iter(earned),
            ));
        }
        let has_repeats = moves.len() > choices.moves().columns(choice).len();
        if !has_repeats && moves.iter().all(|(.., earned)| earned.is_empty()) {
            return serializer.collect_map(moves.into_iter().map(|(to, weight, _)| (to, weight)));
        }
        list(moves.into_iter().map(|(to, weight, earned)| (to, weight, map(earned.into_iter()))))
            .serialize(serializer)
    }
}
