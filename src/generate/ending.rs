//! Making sure that runs without a length end, and in good time.
//!
//! The chain itself must be sure to stop, and soon on average. But a draw has only 32 bits, so a way
//! out that is rarer than 2⁻³² may get none, and then the sampler has a trap that the chain lacks.

use dashu_ratio::RBig;

use super::Mulberry32;
use super::choices::Choices;
use super::sampler::Sampler;
use super::start::positions;
use crate::analysis::evaluation::precision::evaluate;
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::reach::calculation::{Reaching, STEPS_GIVEN_REACHED};
use crate::analysis::starts::Origins;
use crate::chain::model::Model;
use crate::chain::names::Names;
use crate::message::quoting::Quoted;
use crate::{Builder, Error, Numeric, Precision, Result};

/// The longest mean length of a run that is left to end by itself.
const MAX_MEAN_LENGTH: usize = 100_000_000;

/// Up to this many states the mean length is solved for. Beyond, trial runs estimate it.
const SOLVED_MEAN_STATES: usize = 300;
const TRIAL_RUNS: usize = 8;

/// Seeded runs are drawn in advance until they have so many states in all.
const REHEARSED_STATES: usize = 100_000_000;

/// The longest that one of those may be. At the longest mean, about one run in e¹⁰ is longer.
const MAX_LENGTH: usize = 10 * MAX_MEAN_LENGTH;

pub(super) fn check_mean_length(
    sampler: &Sampler,
    model: &Model,
    reachability: &Reachability,
    start: &[(u32, RBig)],
) -> Result<()> {
    let is_too_long = if reachability.reached().count() <= SOLVED_MEAN_STATES {
        mean_length(model, reachability, start)? > MAX_MEAN_LENGTH as f64
    } else {
        has_a_long_trial(sampler, MAX_MEAN_LENGTH)
    };
    if is_too_long {
        return Err(Error::NeedsLength {
            reason: format!("a run would take over {MAX_MEAN_LENGTH} steps on average"),
        });
    }
    Ok(())
}

/// The mean number of steps of the runs that arrive, from a random start.
fn mean_length(model: &Model, reachability: &Reachability, start: &[(u32, RBig)]) -> Result<f64> {
    let origins = Origins { states: &positions(start), mixture: Some(start), lists_states: false };
    let reaching =
        Reaching { measures: &[Measure::Time], ..Reaching::new(model, reachability, origins) };
    let figures = evaluate(model, &reaching, Precision::Digits(12), true)?.figures;
    let mean = figures.iter().find(|(_, place, _)| STEPS_GIVEN_REACHED.holds(*place));
    Ok(mean.map_or(0.0, |(.., mean)| mean.as_f64()))
}

fn has_a_long_trial(sampler: &Sampler, longest: usize) -> bool {
    let mut generator = Mulberry32::new(0);
    (0..TRIAL_RUNS).any(|_| sampler.run(&mut generator).nth(longest).is_some())
}

/// The states that draws can lead to, and from which no draws lead to a stop. Empty if there is none.
pub(super) struct Traps(Vec<bool>);

impl Traps {
    pub(super) fn new(start: &Choices, moves: &Choices, stops: &[bool]) -> Result<Self> {
        if !moves.has_undrawn_moves() {
            return Ok(Self(Vec::new()));
        }
        let mut drawn = Builder::new();
        for from in 0..stops.len() {
            moves.drawn(from).into_iter().for_each(|to| drawn.edges.push_words(from, to, 1, 1));
        }
        let rows = drawn.finish_named(Names::Numbered(stops.len()))?.rows;
        let reachability = Reachability::new(&rows, &start.drawn(0), stops, |_| false);
        let mut is_trap = Vec::new();
        for state in reachability.reached().filter(|&state| !reachability.is_possible(state)) {
            is_trap.resize(stops.len(), false);
            is_trap[state] = true;
        }
        Ok(Self(is_trap))
    }

    /// Checks that no run is trapped, or if a seed and a number of runs are given, none of those.
    /// `name` gives a state's name.
    pub(super) fn check(
        &self,
        sampler: &Sampler,
        seeded: Option<(u32, u64)>,
        name: impl Fn(usize) -> String,
    ) -> Result<()> {
        let trapped = |state: usize| Error::NeedsLength {
            reason: format!(
                "a run could never end once it is at {}, as the way out is too unlikely for a draw of 32 bits",
                Quoted(&name(state))
            ),
        };
        let any_trap =
            || self.0.iter().position(|&is_trap| is_trap).map(trapped).map_or(Ok(()), Err);
        let Some((seed, runs)) = seeded else { return any_trap() };
        let (mut generator, mut drawn) = (Mulberry32::new(seed), 0);
        for _ in 0..runs {
            if drawn > REHEARSED_STATES {
                return any_trap();
            }
            for (steps, state) in sampler.run(&mut generator).enumerate() {
                if self.0.get(state.position()) == Some(&true) {
                    return Err(trapped(state.position()));
                } else if steps > MAX_LENGTH {
                    let reason = format!("a run of this seed would take over {MAX_LENGTH} steps");
                    return Err(Error::NeedsLength { reason });
                }
                drawn += 1;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Chain;

    #[test]
    fn trial_runs_stand_in_for_the_mean_of_a_large_chain() {
        // Every run of this line has 400 states, and it is too large for its mean to be solved for.
        let line = Chain::explore(1, |&n| (n < 400).then_some((n + 1, 1))).unwrap();
        assert!(line.transient().count() > SOLVED_MEAN_STATES);
        let sampler = line.sampler().from(1).unwrap();
        assert!(has_a_long_trial(&sampler, 399) && !has_a_long_trial(&sampler, 400));
    }
}
