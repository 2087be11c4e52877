//! Guessing the best policy and its values in plain floats. Nothing here is trusted.
//!
//! A stage that does not mix is swept. Between sweeps, the values of the policy in hand are approached, as in
//! modified policy iteration. If that is slow they are solved for, which is a step of Howard's policy iteration.

use std::ops::Range;

use super::approach::Approach;
use super::objective::Span;
use super::sweeps::{Guess, Sweeps, WORK_PER_MOVE};
use crate::graph::arena::always;
use crate::monitor::{Phase, Reporter};
use crate::{Error, Result, parallel};

/// The most and the least of a residual that an approach aims to leave, and what it leaves for a policy that was made afresh.
const ROUGH_SHARE: f64 = 0.1;
const LEAST_SHARE: f64 = 1e-7;
const FRESH_SHARE: f64 = 0.01;

/// The sweeps between two approaches take up to one part in so many of one's time.
const APPROACH_TO_SWEEPS: f64 = 2.0;
const MAX_SWEEPS_BETWEEN: f64 = 16.0;

/// Approaches are given up once they have taken the time of so many solves, or have failed so often.
const MAX_APPROACHES_IN_SOLVES: f64 = 8.0;
const MAX_FAILED_APPROACHES: f64 = 3.0;

/// The time of a solve, counted in the moves that a sweep would cover: so many, and so many more for each move of the
/// policy. These were measured on grids and on random graphs.
const SOLVE_MOVES: f64 = 10_000.0;
const SOLVE_MOVES_FOR_EACH: f64 = 400.0;

/// The guess is given up after so many solves of one stage in which its policy stayed the same, or in all.
const MAX_IDLE_SOLVES: usize = 4;
const MAX_SOLVES: usize = 2000;

/// What an approach is to leave of a policy's residual, once a share of the ways have `changed`, and a sweep's largest
/// change has gone from `before` to `now`. It is not worth going far for a policy that will not last. Ways that tie go
/// on changing, but then the changes fall as fast as the approaches do (Eisenstat and Walker's rule).
fn share_to_reach(changed: f64, now: f64, before: f64) -> f64 {
    let lasting = changed.min((now / before).powi(2));
    lasting.max(ROUGH_SHARE / now).clamp(LEAST_SHARE, ROUGH_SHARE)
}

impl Sweeps<'_> {
    /// Starts from a policy, and values of 0.
    pub(super) fn guess(&self, policy: Vec<u32>) -> Result<Guess> {
        self.better(Guess { values: vec![0.0; self.problem.len()], policy })
    }

    pub(super) fn better(&self, mut guess: Guess) -> Result<Guess> {
        let reporter = Reporter::current();
        for stage in self.problem.stages() {
            if stage.len() == 1 {
                self.update(stage.start, &mut guess.values, &mut guess.policy[stage.start]);
                continue;
            }
            let work = WORK_PER_MOVE * self.ways.move_count(self.problem.ways_of(&stage));
            parallel::in_pool(work, || {
                match self.problem.objective.span == Span::Discounted
                    && self.settles_by_mixing(&stage, &mut guess)
                {
                    true => Ok(()),
                    false => self.settle(&stage, &mut guess, &reporter),
                }
            })?;
        }
        Ok(guess)
    }

    fn settle(&self, stage: &Range<usize>, guess: &mut Guess, reporter: &Reporter) -> Result<()> {
        let (problem, ways) = (self.problem, self.problem.ways_of(stage));
        let sweep_moves = (self.ways.move_count(ways.clone()) + 2 * ways.len()) as f64;
        let policy_moves = sweep_moves * stage.len() as f64 / ways.len() as f64;
        let allowed =
            MAX_APPROACHES_IN_SOLVES * (SOLVE_MOVES + SOLVE_MOVES_FOR_EACH * policy_moves);
        let (mut moves_left, mut approach_moves, mut change) = (allowed, 0.0, 0.0);
        let (blocks, has_many_ways) = (self.blocks(stage), self.has_many_ways(stage));
        // Costs that start at 0 make every loop look good, and a policy of such loops can take ages to leave.
        let has_costs = problem.objective.span != Span::Discounted
            && !self.is_cooperative
            && self.gains[ways].iter().any(|&gain| gain < 0.0);
        let (mut solves, mut idle_solves, mut latest) = (0, 0, Vec::new());
        while idle_solves < MAX_IDLE_SOLVES && solves < MAX_SOLVES {
            reporter.report(Phase::Choosing, stage.start, problem.len())?;
            // The dearer an approach has been, the more is done to improve its policy first.
            let (before, least) = (change, if has_many_ways { 1.0 } else { 2.0 });
            for nth in 0..(approach_moves / sweep_moves / APPROACH_TO_SWEEPS)
                .clamp(least, MAX_SWEEPS_BETWEEN) as usize
            {
                change = self.sweep_blocks(&blocks, nth % 2 == 1, guess);
                if change <= 1.0 {
                    return Ok(());
                }
                moves_left -= sweep_moves;
            }
            let starts_afresh = has_costs && latest.is_empty();
            if starts_afresh {
                problem.make_proper(stage, &mut guess.policy, None, false, &always);
            }
            let kept = latest
                .iter()
                .zip(&guess.policy[stage.clone()])
                .filter(|(old, new)| old == new)
                .count();
            latest = guess.policy[stage.clone()].to_vec();
            if moves_left > 0.0 {
                let changed = (stage.len() - kept) as f64 / stage.len() as f64;
                let share = if starts_afresh {
                    FRESH_SHARE
                } else {
                    share_to_reach(if has_many_ways { 0.0 } else { changed }, change, before)
                };
                let Approach { is_nearer, passes } =
                    self.approach(stage, guess, share, reporter)?;
                approach_moves = passes as f64 * policy_moves;
                if is_nearer {
                    moves_left -= approach_moves;
                    continue;
                }
                moves_left -= allowed / MAX_FAILED_APPROACHES;
            }
            problem.make_proper(stage, &mut guess.policy, None, true, &always);
            (solves, idle_solves) =
                (solves + 1, if kept == stage.len() { idle_solves + 1 } else { 0 });
            match self.correct(stage, guess) {
                Ok(true) => {}
                Ok(false) | Err(Error::TooLarge { .. }) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
