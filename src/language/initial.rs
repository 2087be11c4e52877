//! The initial states.

use super::program::Program;
use super::term::Term;
use crate::Setting;
use crate::message::fault::{Fault, Parsed, refuse};

/// The most values that are tried, which takes a few seconds.
const MAX_TRIES: usize = 300_000_000;

/// Packed, in ascending order of their values.
pub(super) fn initial_states(
    program: &Program,
    condition: Option<(&Term, usize)>,
    limit: usize,
) -> Parsed<Vec<u64>> {
    let variables = &program.variables;
    let mut values: Vec<_> = variables.all.iter().map(|own| own.initial).collect();
    let Some((condition, at)) = condition.filter(|_| !values.is_empty()) else {
        return Ok(variables.pack(&values).unwrap_or_default());
    };
    // A condition is tried as soon as its last variable has a value.
    let (mut ranges, mut tests) = (
        Vec::from_iter(variables.all.iter().map(|own| [own.low, own.high])),
        vec![Vec::new(); values.len()],
    );
    for condition in condition.conditions() {
        match condition {
            Term::Within(span) => {
                let [low, high] = &mut ranges[span.variable as usize];
                (*low, *high) = (span.low.clamp(*low, i64::MAX), span.high.min(*high));
            }
            _ => tests[Term::variables([condition]).pop().unwrap_or(0) as usize].push(condition),
        }
    }
    let (mut states, mut variable, mut tries) = (Vec::new(), 0, 0);
    values[0] = ranges[0][0] - 1;
    loop {
        (values[variable], tries) = (values[variable] + 1, tries + 1);
        if states.len() > limit * variables.words() {
            let fault =
                Fault::new(format!("more than the limit of {limit} states meet this condition"))
                    .at(at);
            return Err(fault
                .advising("give fewer initial states")
                .offering(Setting::open("state_limit", "N"), "if the memory allows more"));
        } else if tries > MAX_TRIES {
            refuse!(
                at,
                "finding the initial states takes over {MAX_TRIES} tries",
                "join conditions on few variables each with &"
            );
        } else if values[variable] > ranges[variable][1] {
            let Some(earlier) = variable.checked_sub(1) else { break };
            variable = earlier;
        } else if tests[variable]
            .iter()
            .try_fold(true, |all, test| if all { test.holds(&values) } else { Ok(false) })?
        {
            if variable + 1 == values.len() {
                states.extend(variables.pack(&values).into_iter().flatten());
            } else {
                variable += 1;
                values[variable] = ranges[variable][0] - 1;
            }
        }
    }
    if states.is_empty() {
        refuse!(at, "no state meets this condition", "give one that an initial state meets");
    }
    Ok(states)
}
