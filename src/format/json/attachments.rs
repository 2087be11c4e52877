//! What the full form holds beside its moves: the start, labels, rewards and symbols.

use dashu_ratio::RBig;
use num_traits::{One, Zero};

use super::states::{by_state, check_name_count, state_of};
use super::value::Value;
use crate::Error;
use crate::chain::model::Model;
use crate::chain::names::{NameTable, Names};
use crate::chain::reward::Repeat;
use crate::format::text::context::Context;
use crate::format::text::draft::Draft;
use crate::format::text::parameters::Parameters;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;
use crate::number::formula::Formula;
use crate::number::sums::add_up;

/// Reads a name, or a weight for each state.
pub(super) fn read_start(
    start: Value,
    names: &Names,
    context: &mut Context,
) -> Parsed<Vec<(u32, RBig)>> {
    if !start.raw.starts_with(['[', '{']) {
        return Ok(vec![(state_of(names, start)?, RBig::ONE)]);
    }
    // The weights must pass the same check as a row, so they become the only row of a small chain,
    // whose state k stands for the k-th weight.
    let weights = by_state(start, names)?;
    let mut draft = Draft::default();
    draft.keeps_leftovers = true;
    let mut stand_ins = NameTable::default();
    stand_ins.intern("start");
    for (index, (state, weight)) in (1..).zip(&weights) {
        stand_ins.intern(&index.to_string());
        weight.push_to(&mut draft, (0, index), || ("start".into(), names.get(*state as usize)))?;
    }
    let rows = draft.finish(Names::Listed(stand_ins), context)?.rows;
    if rows.has_formulas() {
        refuse!(start.at(), "a start cannot have formulas for weights", "write numbers");
    }
    if rows.total(0).is_zero() {
        return Err(Fault::from(Error::InvalidDistribution).at(start.at()));
    }
    let share =
        |(index, weight): (usize, _)| (weights[index - 1].0, RBig::from(weight) / rows.total(0));
    Ok(add_up(rows.row(0).map(share)))
}

/// Reads `{name: value}`, where `null` leaves a name a symbol. What the user has said comes first.
pub(super) fn add_parameters(given: Value, parameters: &mut Parameters) -> Parsed<()> {
    for (name, value) in given.entries()? {
        Formula::parameter(&name).map_err(|error| Fault::from(error).at(value.at()))?;
        if parameters.knows(&name) {
            continue;
        } else if value.is_null() {
            parameters.declared.insert(name.into());
        } else {
            parameters.values.insert(name.into(), value.exact()?);
        }
    }
    Ok(())
}

/// Reads `{label: [state, …]}`.
pub(super) fn add_labels(labels: Value, model: &mut Model) -> Parsed<()> {
    for (name, states) in labels.entries()? {
        let states = states.items()?.into_iter().map(|state| state_of(&model.names, state));
        let mut states: Vec<_> = states.collect::<Parsed<_>>()?;
        states.sort_unstable();
        states.dedup();
        model.labels.push((name.into(), states));
    }
    Ok(())
}

/// Reads `{reward: {state: amount}}`.
pub(super) fn add_state_rewards(
    rewards: Value,
    model: &mut Model,
    context: &Context,
) -> Parsed<()> {
    for (name, states) in rewards.entries()? {
        let mut amounts = Vec::new();
        for (state, amount) in by_state(states, &model.names)? {
            amounts.push((state, amount.amount(&context.parameters)?));
        }
        model.reward_mut(&name).add_on_states(amounts);
    }
    Ok(())
}

/// Reads `{reward: {from: {to: amount}}}`, where a list of repeats may stand for an amount.
pub(super) fn add_transition_rewards(
    rewards: Value,
    model: &mut Model,
    context: &Context,
) -> Parsed<()> {
    let Context { options, parameters, .. } = context;
    for (name, rows) in rewards.entries()? {
        let (mut amounts, mut repeats) = (Vec::new(), Vec::new());
        for (from, row) in by_state(rows, &model.names)? {
            for (to, amount) in by_state(row, &model.names)? {
                let ends = if options.transpose { (to, from) } else { (from, to) };
                if amount.is_list() {
                    repeats.extend(read_repeats(amount, ends, model, parameters)?);
                } else {
                    amounts.push((ends, amount.amount(parameters)?));
                }
            }
        }
        let reward = model.reward_mut(&name);
        reward.add_on_moves(amounts);
        reward.set_on_repeats(repeats);
    }
    Ok(())
}

/// Reads `[{"share": …, "amount": …}, …]` for one move.
fn read_repeats(
    list: Value,
    (from, to): (u32, u32),
    model: &Model,
    parameters: &Parameters,
) -> Parsed<Vec<Repeat>> {
    let names = [from, to].map(|state| model.names.get(state as usize));
    let (at, [from_name, to_name]) = (list.at(), names.each_ref().map(|name| Quoted(name)));
    if model.rows.find(from as usize, to as usize).is_none() {
        refuse!(at, "there is no move from {from_name} to {to_name} to repeat", "remove its list");
    }
    let mut repeats = Vec::new();
    for item in list.items()? {
        let entries = item.entries().unwrap_or_default();
        let get = |wanted| entries.iter().find(|(key, _)| key == wanted).map(|(_, value)| value);
        let (Some(share), Some(amount), 2) = (get("share"), get("amount"), entries.len()) else {
            let found = Quoted(item.raw);
            refuse!(
                item.at(),
                "{found} is not a repeat",
                r#"write {{"share": "1/2", "amount": 3}}"#
            );
        };
        repeats.push(Repeat {
            from,
            to,
            share: share.amount(parameters)?,
            amount: amount.amount(parameters)?,
        });
    }
    let sum: Formula = repeats.iter().map(|repeat| repeat.share.clone()).sum();
    if !sum.is_one()
        || repeats.iter().any(|repeat| repeat.share.is_negative() || repeat.share.is_zero())
    {
        let sum = sum.brief();
        refuse!(
            at,
            "from {from_name} to {to_name}, the shares of the repeats sum to {sum}",
            "make each positive, and their sum 1"
        );
    }
    Ok(repeats)
}

/// Reads a list with a symbol for each state.
pub(super) fn read_symbols(symbols: Value, states: usize) -> Parsed<Vec<String>> {
    let all = symbols.items()?.into_iter().map(|symbol| Ok(symbol.name()?.into_owned()));
    let all: Vec<_> = all.collect::<Parsed<_>>()?;
    check_name_count(symbols.at(), all.len(), states)?;
    Ok(all)
}
