//! How a chain's weights and rewards change with each of its parameters, at their values.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use dashu_ratio::RBig;
use foldhash::HashMap;
use num_traits::Zero;

use crate::analysis::question::Inquiry;
use crate::chain::model::{Model, ParameterValues, Template};
use crate::chain::names::Names;
use crate::message::quoting::Quoted;
use crate::number::formula::Formula;
use crate::{Error, Remedy, Result, Setting};

/// A derivative by one parameter, in the terms of the row that it belongs to.
pub(super) struct Change {
    pub(super) parameter: u32,
    pub(super) from: u32,
    /// The entry whose weight changes, or `None` for what a visit earns, times the row's total.
    pub(super) entry: Option<usize>,
    pub(super) rate: RBig,
}

pub(super) fn template(model: &Model) -> Result<&Template> {
    let model = model.original();
    let remedy = match model.names {
        _ if model.steps.is_some() => {
            Remedy::edit("multiply a scheduled one by a new parameter that is set to 1")
        }
        Names::Valued(_) => Remedy::using(
            Setting::open("parameter", "NAME"),
            "to make one of a constant that is set",
        ),
        _ => Remedy::edit("ask for the sensitivity by moves"),
    };
    model
        .template
        .as_deref()
        .ok_or_else(|| Error::unsuitable("the chain has no parameters", remedy))
}

/// What an objective earns, by name.
pub(super) struct Earned<'a> {
    pub(super) reward: Option<&'a str>,
    pub(super) payoff: Option<&'a str>,
    /// For each state, whether a run stops there and gets the payoff.
    pub(super) target: &'a [bool],
    /// Whether the target is the outcomes, whichever those are.
    pub(super) ends_in_outcomes: bool,
    /// What the payoff is multiplied by, beside an amount of the move that arrives.
    pub(super) factor: &'a RBig,
    /// Whether what a state earns has a part in the objective.
    pub(super) counts_in: &'a dyn Fn(usize) -> bool,
}

/// The changes in the rows of some states, and in the amounts there. A state of the target has only its payoff.
pub(super) fn changes(inquiry: &Inquiry, earned: &Earned, states: &[usize]) -> Result<Vec<Change>> {
    let (model, original) = (inquiry.model, inquiry.model.original());
    let Template { model: whole, values } = template(model)?;
    let mut gradients = Gradients { given: whole, values, known: HashMap::default() };
    let step_of = |copy: usize| inquiry.timeline.and_then(|timeline| timeline.step_of(copy));
    // A reward that was added after the values has no parameters.
    let parts = |name: Option<&str>, copy: usize| {
        let models = [
            Some(&**whole),
            whole.steps.as_ref().and(step_of(copy)).map(|step| whole.rows_at(Some(step))),
        ];
        models
            .map(|own| own?.rewards.iter().find(|reward| Some(&*reward.name) == name))
            .into_iter()
            .flatten()
    };
    let paid = |copy: usize| {
        parts(earned.payoff, copy)
            .filter(move |_| earned.target[copy])
            .map(move |own| own.on_state(copy % original.len()))
    };
    check_outcomes(model, earned, states)?;
    let mut changes = Vec::new();
    for &copy in states {
        let (state, from) = (copy % original.len(), copy as u32);
        let mut add = |formula: &Formula, entry: Option<usize>, factor: RBig| {
            for (parameter, rate) in gradients.of(formula)? {
                changes.push(Change { parameter: *parameter, from, entry, rate: rate * &factor });
            }
            Ok::<_, Error>(())
        };
        if earned.target[copy] {
            paid(copy).try_for_each(|amount| add(&amount, None, RBig::ONE))?;
            continue;
        }
        let rewards = || parts(earned.reward, copy).filter(|_| (earned.counts_in)(copy));
        let entries = HashMap::from_iter(
            model
                .rows
                .span(copy)
                .zip(model.rows.columns(copy))
                .map(|(entry, &to)| (to as usize % original.len(), (entry, to as usize))),
        );
        let is_followed = inquiry.timeline.is_none() || !entries.is_empty();
        for (to, weight) in
            whole.rows_at(step_of(copy)).given_weights(state).filter(|_| is_followed)
        {
            let Some(&(entry, end)) = entries.get(&to) else {
                // A weight that a `min` holds at 0 stays there.
                if weight.near(&|name| values.get(name)).is_zero() {
                    continue;
                }
                return Err(at_the_edge(model, state, to, &weight));
            };
            let own = RBig::from(model.rows.weights().get(entry));
            add(&weight, Some(entry), original.rows_at(step_of(copy)).scale(state).into())?;
            rewards().try_for_each(|reward| add(&reward.on_move(state, to), None, own.clone()))?;
            paid(end).try_for_each(|amount| add(&amount, None, &own * earned.factor))?;
        }
        if let [stays] = model.rows.columns(copy)
            && whole.rows_at(step_of(copy)).rows.columns(state).is_empty()
        {
            paid(*stays as usize)
                .try_for_each(|amount| add(&amount, None, earned.factor.clone()))?;
        }
        rewards().try_for_each(|reward| {
            add(&reward.on_state(state), None, model.duration(copy).into())
        })?;
    }
    Ok(changes)
}

/// Refuses a class that a run enters, if it is closed only because some weight is 0 at these values.
fn check_outcomes(model: &Model, earned: &Earned, states: &[usize]) -> Result<()> {
    let (original, Template { model: whole, values }) = (model.original(), template(model)?);
    let matters = |&copy: &usize| earned.ends_in_outcomes || !earned.target[copy];
    let entered = states
        .iter()
        .filter(|_| earned.ends_in_outcomes)
        .flat_map(|&copy| model.rows.columns(copy));
    let copies = states.iter().copied().chain(entered.map(|&to| to as usize)).filter(matters);
    let outcomes = BTreeSet::from_iter(
        copies.filter_map(|copy| original.classes().outcome_of(copy % original.len())),
    );
    let members = outcomes.into_iter().flat_map(|outcome| original.classes().outcome(outcome));
    let steps = whole.steps.as_ref().map_or(std::slice::from_ref(whole), |steps| &steps.each);
    for from in members.map(|&state| state as usize).filter(matters) {
        for (to, weight) in steps.iter().flat_map(|step| step.given_weights(from)) {
            if original.pattern().find(from, to).is_none()
                && !weight.near(&|name| values.get(name)).is_zero()
            {
                return Err(at_the_edge(original, from, to, &weight));
            }
        }
    }
    Ok(())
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
    /// By address, with the formula itself to keep that in use.
    known: HashMap<usize, (Formula, Vec<(u32, RBig)>)>,
}

impl Gradients<'_> {
    /// The derivatives, each with the number of its parameter.
    fn of(&mut self, formula: &Formula) -> Result<&[(u32, RBig)]> {
        let Some(address) = formula.address() else { return Ok(&[]) };
        let by = |name: &str| {
            let number = self.given.parameters.partition_point(|other| **other < *name) as u32;
            let value_of = &|name: &str| self.values.get(name);
            let near = formula.near(value_of);
            if near.flaw().is_some() {
                let reason = format!(
                    "{} has a corner at these values, so there may be no derivative",
                    formula.brief()
                );
                return Err(Error::unsuitable(reason, Remedy::edit("choose values beside it")));
            }
            let rate = near.derivative(name).substituted(value_of);
            let rate = rate.constant().ok_or_else(|| {
                let estimate =
                    format!("the derivative of {} is too long to work out", formula.brief());
                Error::too_large(estimate, [Remedy::edit("give the formula fewer terms")])
            })?;
            Ok((number, rate.clone()))
        };
        Ok(match self.known.entry(address) {
            Entry::Occupied(known) => &known.into_mut().1,
            Entry::Vacant(new) => {
                &new.insert((formula.clone(), formula.parameters().map(by).collect::<Result<_>>()?))
                    .1
            }
        })
    }
}
