//! Guessing the best policy and its values in plain floats. Nothing here is trusted.
//!
//! Each stage is swept in Gauss and Seidel's way. When the sweeps are slow, the values of the policy in hand are
//! solved for, which is a step of Howard's policy iteration.

use std::ops::Range;

use super::equations::Equations;
use super::floats::FloatWays;
use super::objective::Span;
use super::problem::Problem;
use crate::graph::arena::ALWAYS;
use crate::monitor::{Phase, Reporter};
use crate::number::float128::Float128;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::decimal::Decimals;
use crate::{Error, Result};

/// The rate of convergence is judged after each so many sweeps.
const SWEEPS_AT_A_TIME: usize = 6;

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
                1 => _ = self.update(stage.start, &mut guess),
                _ => self.settle(&stage, &mut guess, &reporter)?,
            }
        }
        Ok(guess)
    }

    /// Gives a node its best way's value, and says by how many times its allowance that changed. A tie keeps the way.
    #[inline(always)]
    fn update(&self, node: usize, Guess { values, policy }: &mut Guess) -> f64 {
        let sign = if self.problem.is_opponent[node] && !self.is_cooperative { -1.0 } else { 1.0 };
        let (taken, mut best, mut most) =
            (policy[node] as usize, policy[node] as usize, f64::NEG_INFINITY);
        for way in self.problem.ways(node) {
            let prospect = sign * (self.gains[way] + self.ways.mean(way, values));
            if prospect > most || prospect == most && way == taken {
                (best, most) = (way, prospect);
            }
        }
        let change = (sign * most - values[node]).abs();
        (values[node], policy[node]) = (sign * most, best as u32);
        change / (self.share * most.abs() + self.floors[node])
    }

    /// The largest change, as in [`Self::update`].
    fn sweep(&self, stage: &Range<usize>, is_downward: bool, guess: &mut Guess) -> f64 {
        let update = |most: f64, node| most.max(self.update(node, guess));
        if is_downward {
            stage.clone().rev().fold(0.0, update)
        } else {
            stage.clone().fold(0.0, update)
        }
    }

    fn settle(&self, stage: &Range<usize>, guess: &mut Guess, reporter: &Reporter) -> Result<()> {
        let ways = self.problem.ways_of(stage);
        let sweep_moves = (self.ways.move_count(ways.clone()) + 2 * ways.len()) as f64;
        let solve_moves = SOLVE_MOVES
            + SOLVE_MOVES_FOR_EACH * sweep_moves * stage.len() as f64 / ways.len() as f64;
        let (mut solves, mut idle_solves, mut solved_policy, mut swept_moves) =
            (0, 0, Vec::new(), 0.0);
        while idle_solves < MAX_IDLE_SOLVES && solves < MAX_SOLVES {
            reporter.report(Phase::Choosing, stage.start, self.problem.len())?;
            let mut changes = [0.0; SWEEPS_AT_A_TIME];
            for (number, change) in changes.iter_mut().enumerate() {
                *change = self.sweep(stage, number % 2 == 0, guess);
                if *change <= 1.0 {
                    return Ok(());
                }
            }
            let [.., before, _, _, _, last] = changes;
            let sweeps_left = last.ln() / ((before / last).ln() / 4.0).max(0.0);
            swept_moves += SWEEPS_AT_A_TIME as f64 * sweep_moves;
            if sweeps_left * sweep_moves < solve_moves && swept_moves < 4.0 * solve_moves {
                continue;
            }
            // Costs that start at 0 make every loop look good, and a policy of such loops can take ages to leave.
            let starts_afresh = solves == 0
                && self.problem.objective.span != Span::Discounted
                && !self.is_cooperative
                && self.gains[ways.clone()].iter().any(|&gain| gain < 0.0);
            self.problem.make_proper(stage, &mut guess.policy, None, !starts_afresh, ALWAYS);
            idle_solves =
                if solved_policy == guess.policy[stage.clone()] { idle_solves + 1 } else { 0 };
            (solves, solved_policy, swept_moves) =
                (solves + 1, guess.policy[stage.clone()].to_vec(), 0.0);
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
