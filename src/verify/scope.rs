//! How much of a model some properties need.

use crate::language::compiler::Compiler;
use crate::language::exploration::Scope;
use crate::language::syntax::tree::{
    Accrual, Expression, Form, Measure, RewardName, Summary, Until,
};
use crate::language::term::Type;
use crate::message::fault::{Parsed, refuse};
use crate::message::quoting::list;

/// Whether an expression is about just one state's variables.
pub(super) fn is_plain(expression: &Expression, compiler: &Compiler) -> bool {
    match &expression.form {
        Form::Query(_) | Form::Filter(_) => false,
        Form::Label(name) => compiler.has_label(name),
        _ => expression.parts().into_iter().all(|part| is_plain(part, compiler)),
    }
}

/// The one among the `known` rewards that a property names or numbers.
pub(super) fn reward_named<'k>(
    name: &RewardName,
    known: &'k [String],
    compiler: &mut Compiler,
) -> Parsed<&'k String> {
    let found = match &name.form {
        Form::Label(name) => known.iter().find(|own| **own == **name),
        _ => compiler
            .constant(name, Type::Whole)?
            .as_whole()
            .and_then(|number| known.get(usize::try_from(number).ok()?.checked_sub(1)?)),
    };
    let names = list(known);
    match found {
        Some(found) => Ok(found),
        None if known.is_empty() => {
            refuse!(name.at, "the model has no reward", "add one, or count the steps with T")
        }
        None => refuse!(name.at, "the model has no such reward", "choose from {names}"),
    }
}

/// It also finds most mistakes in the properties, before any state is built.
pub(super) fn scope(
    properties: &[Expression],
    rewards: &[String],
    may_stop: bool,
    compiler: &mut Compiler,
) -> Parsed<Scope> {
    let (mut pending, mut used, mut stops) = (Vec::from_iter(properties), Vec::new(), Vec::new());
    while let Some(expression) = pending.pop() {
        if is_plain(expression, compiler) {
            compiler.compile(expression)?;
            continue;
        } else if let Form::Query(query) = &expression.form
            && let Measure::Reward(name, _) | Measure::Until(Until { reward: Some(name), .. }) =
                &query.measure
        {
            used.push(reward_named(name, rewards, compiler)?.clone());
        }
        pending.extend(expression.parts());
    }
    let can_stop =
        may_stop && properties.iter().all(|property| add_stops(property, compiler, &mut stops));
    let stop = can_stop.then(|| compiler.truth(&Form::All(stops).at(0))).transpose()?;
    Ok(Scope { rewards: Some(used), stop })
}

/// Adds the conditions under which a run no longer matters to a property of the initial states, unless any may.
fn add_stops(property: &Expression, compiler: &Compiler, stops: &mut Vec<Expression>) -> bool {
    let stop = match &property.form {
        Form::Query(query) => match &query.measure {
            Measure::Until(Until { hold, goal, earliest: None, .. }) => {
                Form::Any(vec![goal.clone(), hold.clone().negated()]).at(property.at)
            }
            Measure::Time(goal) | Measure::Reward(_, Accrual::Until(goal)) => goal.clone(),
            _ => return false,
        },
        Form::Filter(filter) => {
            let is_initial = matches!(&filter.states.form, Form::Label(name) if **name == *"init");
            return is_initial
                && filter.summary != Summary::First
                && add_stops(&filter.property, compiler, stops);
        }
        Form::Label(name) => return compiler.has_label(name),
        _ => return property.parts().into_iter().all(|part| add_stops(part, compiler, stops)),
    };
    stops.push(stop);
    is_plain(&stops[stops.len() - 1], compiler)
}
