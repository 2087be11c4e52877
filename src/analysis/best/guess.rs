//! Guessing the best policy and its values in plain floats. Nothing here is trusted.
//!
//! Each stage is swept in Gauss and Seidel's way. Between sweeps, the values of the policy in hand are approached, as in
//! modified policy iteration. If that is slow they are solved for, which is a step of Howard's policy iteration.

use std::ops::Range;

use super::equations::Equations;
use super::floats::FloatWays;
use super::objective::Span;
use super::policy_sweeps::{PolicySweeps, WORK_PER_MOVE, block_size};
use super::problem::Problem;
use crate::graph::arena::ALWAYS;
use crate::monitor::{Phase, Reporter};
use crate::number::float128::Float128;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::decimal::Decimals;
use crate::{Error, Result, parallel};

/// An approach cuts a policy's residual to the share of its ways that have changed, or to the first of these. Once that
/// is below the second, it aims at the end.
const ROUGH_SHARE: f64 = 0.1;
const FINE_SHARE: f64 = 0.01;
const LEAST_SHARE: f64 = 1e-7;

/// The sweeps between two approaches take up to 2 parts in so many of one's time.
const APPROACH_TO_SWEEPS: f64 = 3.0;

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

/// A solve only corrects the values, so it needs few bits.
const CORRECTION_BITS: usize = 40;

pub(super) struct Guess {
    pub(super) values: Vec<f64>,
    pub(super) policy: Vec<u32>,
}

/// What is guessed: the values under some gains, until no sweep changes one by over a `share` of itself plus its floor.
pub(super) struct Sweeps<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) ways: &'a FloatWays,
    pub(super) gains: &'a [f64],
    /// Whether the opponent wants the same as the player.
    pub(super) is_cooperative: bool,
    pub(super) share: f64,
    pub(super) floors: &'a [f64],
}

impl Sweeps<'_> {
    /// The `policy` is where the search starts.
    pub(super) fn guess(&self, policy: Vec<u32>) -> Result<Guess> {
        let (mut guess, reporter) =
            (Guess { values: vec![0.0; self.problem.len()], policy }, Reporter::current());
        for stage in self.problem.stages() {
            match stage.len() {
                1 => {
                    _ = self.update(stage.start, &mut guess.values, &mut guess.policy[stage.start])
                }
                _ => self.settle(&stage, &mut guess, &reporter)?,
            }
        }
        Ok(guess)
    }

    /// Gives a node its best way and that one's value, and says by how many times its allowance the value changed.
    #[inline(always)]
    fn update(&self, node: usize, values: &mut [f64], way: &mut u32) -> f64 {
        let sign = if self.problem.is_opponent[node] && !self.is_cooperative { -1.0 } else { 1.0 };
        let before = values[node];
        (*way, values[node]) = self.ways.best(self.problem.ways(node), self.gains, values, sign);
        (values[node] - before).abs() / (self.share * values[node].abs() + self.floors[node])
    }

    /// Sweeps some nodes down and, unless they have settled, up. Gives the last sweep's largest change. The `policy` is just theirs.
    fn sweep(&self, nodes: Range<usize>, values: &mut [f64], policy: &mut [u32]) -> f64 {
        let mut update = |most: f64, (node, way): (usize, &mut u32)| {
            let change = self.update(node, values, way);
            if change > most { change } else { most }
        };
        match nodes.clone().zip(&mut *policy).rev().fold(0.0, &mut update) {
            settled @ ..=1.0 => settled,
            _ => nodes.zip(policy).fold(0.0, update),
        }
    }

    /// [`Self::sweep`] for a stage. If it has enough `moves` to share, each thread sweeps a block in a copy.
    fn sweep_stage(
        &self,
        stage: &Range<usize>,
        moves: usize,
        Guess { values, policy }: &mut Guess,
    ) -> f64 {
        let work = if 4 * moves >= values.len() { WORK_PER_MOVE * moves } else { 0 };
        let (size, policy) = (block_size(stage.len(), work), &mut policy[stage.clone()]);
        if size == stage.len() {
            return self.sweep(stage.clone(), values, policy);
        }
        let before = values.clone();
        let blocks = values[stage.clone()]
            .chunks_mut(size)
            .zip(policy.chunks_mut(size))
            .zip(stage.clone().step_by(size));
        let changes = parallel::map(blocks.collect(), work, |((values, policy), first)| {
            let (nodes, mut swept) = (first..first + values.len(), before.clone());
            let change = self.sweep(nodes.clone(), &mut swept, policy);
            values.copy_from_slice(&swept[nodes]);
            change
        });
        changes.into_iter().fold(0.0, f64::max)
    }

    fn settle(&self, stage: &Range<usize>, guess: &mut Guess, reporter: &Reporter) -> Result<()> {
        let (problem, ways) = (self.problem, self.problem.ways_of(stage));
        let sweep_moves = (self.ways.move_count(ways.clone()) + 2 * ways.len()) as f64;
        let policy_moves = sweep_moves * stage.len() as f64 / ways.len() as f64;
        let allowed =
            MAX_APPROACHES_IN_SOLVES * (SOLVE_MOVES + SOLVE_MOVES_FOR_EACH * policy_moves);
        let (mut moves_left, mut approach_moves, mut are_apart, mut change) =
            (allowed, 0.0, true, 0.0);
        // Costs that start at 0 make every loop look good, and a policy of such loops can take ages to leave.
        let has_costs = problem.objective.span != Span::Discounted
            && !self.is_cooperative
            && self.gains[ways].iter().any(|&gain| gain < 0.0);
        let (mut solves, mut idle_solves, mut latest) = (0, 0, Vec::new());
        while idle_solves < MAX_IDLE_SOLVES && solves < MAX_SOLVES {
            reporter.report(Phase::Choosing, stage.start, problem.len())?;
            // The dearer an approach has been, the more is done to improve its policy first.
            for _ in 0..(approach_moves / sweep_moves / APPROACH_TO_SWEEPS).clamp(1.0, 8.0) as usize
            {
                change = self.sweep_stage(
                    stage,
                    if are_apart { sweep_moves as usize } else { 0 },
                    guess,
                );
                if change <= 1.0 {
                    return Ok(());
                }
                moves_left -= 2.0 * sweep_moves;
            }
            let starts_afresh = has_costs && latest.is_empty();
            if starts_afresh {
                problem.make_proper(stage, &mut guess.policy, None, false, ALWAYS);
            }
            let kept = latest
                .iter()
                .zip(&guess.policy[stage.clone()])
                .filter(|(old, new)| old == new)
                .count();
            latest = guess.policy[stage.clone()].to_vec();
            if moves_left > 0.0 {
                let share = match (stage.len() - kept) as f64 / stage.len() as f64 {
                    _ if starts_afresh => FINE_SHARE,
                    ..FINE_SHARE => (ROUGH_SHARE / change).clamp(LEAST_SHARE, ROUGH_SHARE),
                    changed => changed.min(ROUGH_SHARE),
                };
                let mut sweeps =
                    PolicySweeps::new(self.ways, self.gains, stage, &guess.policy, &guess.values);
                let is_nearer = sweeps.approach(&mut guess.values[stage.clone()], share);
                (approach_moves, are_apart) =
                    (sweeps.count as f64 * policy_moves, sweeps.are_apart);
                if is_nearer {
                    moves_left -= approach_moves;
                    continue;
                }
                moves_left -= allowed / MAX_FAILED_APPROACHES;
            }
            problem.make_proper(stage, &mut guess.policy, None, true, ALWAYS);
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

    /// Makes the values of a stage those of its policy, unless they are past the range of floats.
    fn correct(&self, stage: &Range<usize>, Guess { values, policy }: &mut Guess) -> Result<bool> {
        let residual = |node: usize| {
            self.gains[policy[node] as usize] + self.ways.mean(policy[node] as usize, values)
                - values[node]
        };
        let residuals: Vec<_> = stage.clone().map(residual).collect();
        if !residuals.iter().all(|residual| residual.is_finite()) {
            return Ok(false);
        }
        let arithmetic = Decimals::<Float128>::aiming_at(CORRECTION_BITS);
        let bounds = arithmetic.bounds().expect("decimals have bounds");
        let corrections = Equations::without_worths(self.problem, &arithmetic).solve(
            stage,
            policy,
            None,
            &mut |equations, node, sum| {
                let residual = residuals[node - stage.start];
                // Noise of the other sign would take a solve of its own.
                if residual.abs() > 4.0 * f64::EPSILON * values[node].abs() {
                    sum.push((
                        0,
                        bounds
                            .exactly(residual)
                            .times(&equations.divisor(node, policy[node] as usize).into()),
                    ));
                }
            },
        )?;
        corrections
            .iter()
            .for_each(|entry| values[entry.row as usize] += bounds.guess(&entry.value));
        Ok(true)
    }
}
