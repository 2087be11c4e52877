//! How a chain's weights and rewards change with each of its parameters, at their values.

use std::collections::hash_map::Entry;

use dashu_ratio::RBig;
use foldhash::HashMap;

use crate::chain::model::{Model, ParameterValues, Template};
use crate::message::quoting::Quoted;
use crate::number::formula::Formula;
use crate::{Error, Remedy, Result};

/// A derivative by one parameter, in the terms of the row that it belongs to.
pub(super) struct Change {
    pub(super) parameter: u32,
    pub(super) from: u32,
    /// The move whose weight changes, or `None` for what a visit earns, times the row's total.
    pub(super) to: Option<u32>,
    pub(super) rate: RBig,
}

pub(super) fn template(model: &Model) -> Result<&Template> {
    model.template.as_deref().ok_or_else(|| {
        Error::unsuitable(
            "the chain has no parameters",
            Remedy::edit("ask for the sensitivity by moves"),
        )
    })
}

/// The changes in the rows of some states, and in the amounts there of a reward and of a payoff. A state of
/// the target has only its payoff.
pub(super) fn changes(
    model: &Model,
    [reward, payoff]: [Option<&str>; 2],
    target: &[bool],
    states: &[usize],
) -> Result<Vec<Change>> {
    let Template { model: given, values } = template(model)?;
    let mut gradients = Gradients { given, values, known: HashMap::default() };
    // A reward that was added after the values has no parameters.
    let [reward, payoff] = [reward, payoff].map(|name| given.reward(name?).ok());
    let mut changes = Vec::new();
    for &state in states {
        let from = state as u32;
        let mut add = |formula: &Formula, to: Option<usize>, factor: RBig| {
            for (parameter, rate) in gradients.of(formula)? {
                let (to, rate) = (to.map(|to| to as u32), rate * &factor);
                changes.push(Change { parameter: *parameter, from, to, rate });
            }
            Ok::<_, Error>(())
        };
        if target[state] {
            payoff.iter().try_for_each(|payoff| add(&payoff.on_state(state), None, RBig::ONE))?;
            continue;
        }
        for (to, weight) in given.given_weights(state) {
            let Some(entry) = model.rows.find(state, to) else {
                return Err(at_the_edge(model, state, to, &weight));
            };
            add(&weight, Some(to), model.scale(state).into())?;
            let paid = payoff.filter(|_| target[to]).map(|payoff| payoff.on_state(to));
            for amount in reward.map(|reward| reward.on_move(state, to)).iter().chain(&paid) {
                add(amount, None, model.rows.weights().get(entry).into())?;
            }
        }
        if let Some(reward) = reward {
            add(&reward.on_state(state), None, model.duration(state).into())?;
        }
    }
    Ok(changes)
}

/// Where a move is about to appear, an answer may jump.
fn at_the_edge(model: &Model, from: usize, to: usize, weight: &Formula) -> Error {
    let [from, to] = [from, to].map(|state| model.names.get(state));
    let (from, to, weight) = (Quoted(&from), Quoted(&to), weight.brief());
    Error::unsuitable(
        format!(
            "from {from} to {to}, the weight {weight} is 0 at these values, so there may be no derivative"
        ),
        Remedy::edit("choose values that make every weight positive"),
    )
}

struct Gradients<'a> {
    given: &'a Model,
    values: &'a ParameterValues,
    /// By the address of a formula in the template.
    known: HashMap<usize, Vec<(u32, RBig)>>,
}

impl Gradients<'_> {
    /// The derivatives, each with the number of its parameter.
    fn of(&mut self, formula: &Formula) -> Result<&[(u32, RBig)]> {
        let Some(address) = formula.address() else { return Ok(&[]) };
        let by = |name: &str| {
            let number = self.given.parameters.partition_point(|other| **other < *name) as u32;
            let rate = formula.derivative(name).substituted(|name| self.values.get(name));
            let rate = rate.constant().ok_or_else(|| {
                let estimate =
                    format!("the derivative of {} is too long to work out", formula.brief());
                Error::too_large(estimate, [Remedy::edit("give the formula fewer terms")])
            })?;
            Ok((number, rate.clone()))
        };
        Ok(match self.known.entry(address) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(formula.parameters().map(by).collect::<Result<_>>()?),
        })
    }
}
