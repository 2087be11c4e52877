//! The least k with P(T ≤ k) ≥ q. It needs only comparisons, so enclosures nearly always settle it.

use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::first_passage::{FirstPassage, HOPELESS_WORK, Leg, out_of_reach};
use super::triage::{Open, highest};
use crate::Result;
use crate::analysis::powers::planner::Planner;
use crate::analysis::powers::walk::Walk;
use crate::analysis::powers::way::{Attempt, Course, MAX_WORK, TRIAL_WORK};
use crate::monitor::Phase;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::ladder::{Comparisons, Ladder};

const MAX_QUANTILE: u64 = 1_000_000_000_000_000_000;

/// A subject, a level and its quantile.
pub(super) type Found<Q> = Vec<(usize, usize, Q)>;

/// The open quantiles of a leg's subjects.
pub(super) fn search(
    passage: &FirstPassage,
    leg: &Leg,
    levels: &[RBig],
    open: &Open,
) -> Result<Found<u64>> {
    let mut own = vec![Vec::new(); open.len()];
    leg.subjects.iter().for_each(|&subject| own[subject].clone_from(&open[subject]));
    let mut search = StepSearch { passage, leg, levels, open: own, found: Vec::new() };
    Ladder::for_comparisons(leg.transitions.move_count()).climb(&mut search)?;
    Ok(search.found)
}

/// What one try settles, the next does not repeat.
struct StepSearch<'a> {
    passage: &'a FirstPassage<'a>,
    leg: &'a Leg,
    levels: &'a [RBig],
    open: Open,
    found: Found<u64>,
}

impl Comparisons for StepSearch<'_> {
    fn attempt<A: Arithmetic>(&mut self, arithmetic: &A) -> Result<bool> {
        Planner::new(&self.leg.transitions, arithmetic, 1)?
            .run(|walk| self.search(walk, arithmetic))?;
        Ok(self.open.iter().all(Vec::is_empty))
    }
}

impl StepSearch<'_> {
    /// Gallops until some open level may have been reached, and then bisects for the first such step.
    fn search<A: Arithmetic>(&mut self, walk: &mut Walk<A::Value>, arithmetic: &A) -> Attempt<()> {
        let Leg { start, subjects, .. } = self.leg;
        let at_once = self.passage.at_once(subjects[0]);
        let levels: Vec<_> = self.levels.iter().map(|level| level - &at_once).collect();
        let floors: Vec<_> = levels.iter().map(float_below).collect();
        let levels: Vec<_> = levels.iter().map(|level| arithmetic.fraction(level)).collect();
        // The levels that this walk has not met.
        let mut waiting = self.open.clone();
        let mut left: usize = waiting.iter().map(Vec::len).sum();
        // For each entry that is read, a float under the lowest of those.
        let floor =
            |waiting: &[usize]| waiting.last().map_or(f64::INFINITY, |&level| floors[level]);
        let mut bounds: Vec<_> = subjects.iter().map(|&subject| floor(&waiting[subject])).collect();
        walk.restart(start, Course { last: 0, floor: bounds.iter().copied().fold(1.0, f64::min) })?;
        // The steps to try next, a step by which a level may be met, and the work at which to take stock.
        let (mut stride, mut ceiling, mut next_review) = (1, None::<u64>, TRIAL_WORK);
        while left > 0 {
            let steps = walk.steps();
            arithmetic.effort().check(Phase::Stepping, steps as usize, 2 * steps as usize)?;
            if walk.work() > next_review || steps == MAX_QUANTILE {
                self.refuse_if_hopeless(walk, &waiting)?;
                next_review = (8.0 * next_review).min(MAX_WORK);
            }
            let most = ceiling.map_or(stride, |ceiling| (ceiling.saturating_sub(steps) / 2).max(1));
            let taken = walk.advance(most.min(MAX_QUANTILE - steps))?;
            let mut met = walk.read_above(&|read| bounds[read])?;
            met.retain(|(read, chance)| {
                let lowest = waiting[subjects[*read]].last();
                lowest.is_some_and(|&level| chance.compare(&levels[level]) != Some(Ordering::Less))
            });
            if met.is_empty() {
                stride = stride.saturating_mul(2).min(walk.steps());
                ceiling = ceiling.filter(|&ceiling| ceiling > walk.steps());
            } else if taken > 1 {
                ceiling = Some(walk.steps());
                walk.retreat(taken)?;
            } else {
                for (read, chance) in met {
                    let subject = subjects[read];
                    let before = waiting[subject].len();
                    for level in passed(&chance, &levels, &mut waiting[subject]) {
                        self.found.push((subject, level, walk.steps()));
                        self.open[subject].retain(|&open| open != level);
                    }
                    left -= before - waiting[subject].len();
                    bounds[read] = floor(&waiting[subject]);
                }
                (stride, ceiling) = (1, None);
            }
        }
        Ok(())
    }

    fn refuse_if_hopeless<V>(&self, walk: &Walk<V>, waiting: &Open) -> Result<()> {
        let steps = walk.steps();
        if steps == MAX_QUANTILE {
            return Err(out_of_reach("a quantile is past the limit of 1e18 steps"));
        } else if walk.work() > MAX_WORK {
            let estimate =
                format!("a quantile is past {steps} steps, which took ten minutes' work");
            return Err(out_of_reach(estimate));
        }
        let affordable = match walk.squaring_work(MAX_QUANTILE) {
            ..=MAX_WORK => MAX_QUANTILE as f64,
            _ => (HOPELESS_WORK / walk.work() * steps as f64).clamp(1.0, MAX_QUANTILE as f64),
        };
        self.passage.refuse_if_past(affordable as u64, &highest(waiting, self.levels))
    }
}

/// A float that is not negative, and not above a positive level.
fn float_below(level: &RBig) -> f64 {
    (level.to_f64().value() * (1.0 - 4.0 * f64::EPSILON) - f64::MIN_POSITIVE).max(0.0)
}

/// Takes the levels that a chance may have reached off a waiting list, and gives those that it surely has.
pub(super) fn passed<V: Value>(chance: &V, levels: &[V], waiting: &mut Vec<usize>) -> Vec<usize> {
    let mut passed = Vec::new();
    while let Some(&level) = waiting.last() {
        match chance.compare(&levels[level]) {
            Some(Ordering::Less) => break,
            Some(Ordering::Equal | Ordering::Greater) => passed.push(level),
            None => {}
        }
        waiting.pop();
    }
    passed
}
