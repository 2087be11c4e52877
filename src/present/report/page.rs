//! Putting the report's page together.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::endings::{endings, rewards, visits};
use super::figure::PRECISION;
use super::heat_map::heat_map;
use super::levers::levers;
use super::long_run::long_run;
use super::runs::runs;
use super::time_plot::time_plot;
use super::trace::trace_page;
use crate::present::pictures::template::fill;
use crate::present::pictures::weights::written_alike;
use crate::present::pictures::{Diagram, shown};
use crate::{Chain, Error, Numeric, Result, StateId};

/// The states of a random start that are named.
const MAX_STARTS: usize = 8;

/// A web page with a chain's diagram, its answers and some runs from a `seed`. It gives fractions where
/// they are cheap, and otherwise proved decimals. The answers are from the chain's own start, which may
/// be random, or else from its first transient state. If its only outcome is a cycle, they are from its
/// first state. The page of a chain that changes with time draws its trace.
///
/// # Errors
/// If a [`Monitor`](crate::Monitor) cancels it. An answer that is past a limit is only left out.
pub fn report(chain: &Chain, title: &str, seed: u32) -> Result<String> {
    if chain.model.steps.is_some() {
        return trace_page(&with_a_start(chain)?, title);
    }
    let check = chain.check_to(PRECISION)?;
    let findings: Vec<_> = check.findings.iter().map(|finding| shown(&finding.message)).collect();
    let chain = &with_a_start(chain)?;
    let diagram = Diagram::new(chain);
    let mut values = json!({
        "title": shown(title),
        "states": chain.state_count(),
        "transient": chain.transient().count(),
        "outcomes": chain.outcomes().len(),
        "rates": chain.model.has_rates(),
        "start": start(chain),
        "diagram": diagram.to_svg(),
        "remark": diagram.remark(),
        "runs": runs(chain, seed)?,
        "findings": findings,
    });

    // One answer that is too large should not cost the reader the others.
    let mut omitted = Vec::new();
    if check.stationary.is_none() {
        omitted.push("The long run is left out: the chain is too large for its shares.".into());
    }
    let mut add = |key: &str, subject: &str, section: Result<Value>| {
        match section {
            Err(Error::TooLarge { estimate, .. }) => {
                omitted.push(format!("{subject} left out: {estimate}."))
            }
            section => values[key] = section?,
        }
        Ok::<_, Error>(())
    };
    if chain.start().iter().any(|(state, _)| !chain.class_of(*state).is_closed()) {
        add("endings", "The endings are", endings(chain))?;
        add("time", "The times are", time_plot(chain))?;
        add("rewards", "The rewards are", rewards(chain))?;
        add("levers", "The moves that matter most are", levers(chain))?;
        add("visits", "The visits are", visits(chain))?;
        add("heat", "The heat map is", heat_map(chain))?;
    }
    if let Some(shares) = &check.stationary {
        add("long_run", "The long run is", long_run(chain, shares))?;
    }
    values["omitted"] = omitted.into();
    Ok(fill(concat!(include_str!("head.html"), include_str!("report.html")), values))
}

pub(super) fn with_a_start(chain: &Chain) -> Result<Chain> {
    if !chain.model.start.is_empty() {
        return Ok(chain.clone());
    }
    // On a board that is played for ever, a transient state is a square that nobody stays on.
    let has_one_cycle =
        chain.outcomes().len() == 1 && chain.outcomes().all(|class| class.states().len() > 1);
    let first_transient = chain.transient().next().filter(|_| !has_one_cycle);
    chain.clone().with_start([(first_transient.unwrap_or(StateId::new(0)), 1)])
}

/// The start's states with their chances: all of them, or the likeliest.
fn start(chain: &Chain) -> Value {
    let mut states = chain.start();
    let has_ended = states.iter().any(|(state, _)| chain.class_of(*state).is_closed());
    let more = states.len().saturating_sub(MAX_STARTS);
    if more > 0 {
        // Comparing two long fractions would recurse. The bits of positive floats are in their order.
        states.sort_by_cached_key(|(_, chance)| Reverse(chance.as_f64().to_bits()));
        states.truncate(MAX_STARTS);
    }
    let chances = written_alike(states.iter().map(|(_, chance)| chance));
    let named = states.iter().zip(chances);
    let named = named
        .map(|((state, _), chance)| json!({"name": shown(&chain.name(*state)), "chance": chance}));
    json!({"states": named.collect::<Vec<_>>(), "more": more, "may_have_ended": has_ended})
}
