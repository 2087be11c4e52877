//! A model whose states also remember a total, such as the reward so far. Any question can then ask about that.

use std::collections::hash_map::Entry;

use dashu_ratio::RBig;
use foldhash::HashMap;
use indexmap::IndexSet;

use super::builder::Builder;
use super::model::Model;
use super::names::Names;
use super::reward::Reward;
use super::weight::WeightKind;
use crate::monitor::{Phase, Reporter};
use crate::number::formula::Formula;
use crate::{Action, Error, Remedy, Result};

const MAX_STATES: usize = 20_000_000;

type Numbered<T> = IndexSet<T, foldhash::fast::RandomState>;

pub(crate) struct Unrolled {
    /// Its first states are the starts, with the total 0. It has no rates, labels or rewards.
    pub(crate) model: Model,
    /// For each state, the one that it is a copy of and the number of its layer.
    pub(crate) origins: Vec<(u32, u32)>,
    /// Each layer's total.
    pub(crate) layers: Vec<RBig>,
}

/// One way to leave a state. The `amount` is the number of what it earns.
struct Way {
    action: u32,
    to: u32,
    weight: Formula,
    amount: u32,
}

/// `add` gives the total after a move that earns an amount, and must make only finitely many. A copy that `stops` has no moves.
pub(crate) fn unroll(
    model: &Model,
    reward: &Reward,
    starts: &[usize],
    add: &dyn Fn(&RBig, &RBig) -> Result<RBig>,
    stops: &dyn Fn(usize, &RBig) -> bool,
) -> Result<Unrolled> {
    if model.has_rates() && !reward.on_states.is_empty() {
        return Err(Error::unsuitable(
            "with rates, a total that grows with time cannot be bounded",
            Remedy::edit("bound a reward on moves"),
        ));
    }
    let (mut states, mut layers) = (
        Numbered::from_iter(starts.iter().map(|&start| (start as u32, 0))),
        Numbered::from_iter([RBig::ZERO]),
    );
    let (mut amounts, mut ways, mut sums) =
        (Numbered::default(), HashMap::default(), HashMap::default());
    let (mut builder, reporter, mut done) =
        (Builder::of(WeightKind::Counts), Reporter::current(), 0);
    while let Some(&(state, layer)) = states.get_index(done) {
        reporter.report(Phase::Exploring, done, states.len())?;
        if states.len() > MAX_STATES {
            let estimate =
                format!("with the total in its states, the model has over {MAX_STATES} of them");
            return Err(Error::too_large(
                estimate,
                [Remedy::edit("give a lower bound, or coarser amounts")],
            ));
        } else if !stops(state as usize, &layers[layer as usize]) {
            let ways: &Vec<_> = match ways.entry(state) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(ways_from(model, reward, state as usize, &mut amounts)?)
                }
            };
            for Way { action, to, weight, amount } in ways {
                let later = match sums.get(&(layer, *amount)) {
                    Some(&later) => later,
                    None => {
                        let later = layers
                            .insert_full(add(&layers[layer as usize], &amounts[*amount as usize])?)
                            .0 as u32;
                        *sums.entry((layer, *amount)).or_insert(later)
                    }
                };
                let row = if model.choices.is_some() {
                    builder.choice_list().row(done, itoa::Buffer::new().format(*action))
                } else {
                    done
                };
                builder.push_formula(row, states.insert_full((*to, later)).0, weight.clone());
            }
        }
        done += 1;
    }
    let names = Names::Numbered(states.len());
    let mut unrolled = match model.choices {
        Some(_) => builder.finish_choices(names, &|state| state.to_string())?,
        None => builder.finish_named(names)?,
    };
    unrolled.parameters = model.parameters.clone();
    Ok(Unrolled {
        model: unrolled,
        origins: states.into_iter().collect(),
        layers: layers.into_iter().collect(),
    })
}

/// A state with no moves stays where it is, and goes on earning.
fn ways_from(
    model: &Model,
    reward: &Reward,
    state: usize,
    amounts: &mut Numbered<RBig>,
) -> Result<Vec<Way>> {
    let (in_state, mut ways) = (reward.on_state(state), Vec::new());
    let mut push = |action: usize, to: usize, weight: Formula, amount: Formula| {
        let needs_values = || {
            Error::unsuitable("a bound needs numbers for its reward", Action::SetValues(Vec::new()))
        };
        let amount = amounts
            .insert_full((amount + &in_state).constant().ok_or_else(needs_values)?.clone())
            .0 as u32;
        ways.push(Way { action: action as u32, to: to as u32, weight, amount });
        Ok(())
    };
    match &model.choices {
        _ if model.lacks_moves(state) => push(0, state, 1.into(), 0.into()),
        Some(choices) => choices.of(state).enumerate().try_for_each(|(action, choice)| {
            choices.given_moves(choice).try_for_each(|own| {
                push(action, own.to, own.weight.clone().into(), choices.amount(&reward.name, &own))
            })
        }),
        None => reward
            .branches(&model.rows, state)
            .into_iter()
            .try_for_each(|own| push(0, own.to, own.weight, own.amount)),
    }
    .map(|()| ways)
}
