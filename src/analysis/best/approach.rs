//! Bringing the values of a stage nearer to those of its policy. Nothing here is trusted.
//!
//! Sweeps alone take as many rounds as a run takes steps. The solver's iteration takes about the square root of that,
//! and where that is slow too, the equations are solved.

use std::ops::Range;

use super::equations::Equations;
use super::sweeps::{Guess, Sweeps};
use crate::Result;
use crate::monitor::Reporter;
use crate::number::float128::Float128;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::decimal::{Decimals, Iteration, Outcome, Triangles};

/// Past so many iterations, a solve would have been quicker.
const MAX_ITERATIONS: usize = 120;

/// If they leave no more than this share of the residual, they are kept all the same.
const USEFUL_SHARE: f64 = 0.01;

/// A solve only corrects the values, so it needs few bits.
const CORRECTION_BITS: usize = 40;

pub(super) struct Approach {
    pub(super) is_nearer: bool,
    /// How often it went through the policy's moves.
    pub(super) passes: usize,
}

impl Sweeps<'_> {
    /// Brings the residual down to a `share` of itself, or else leaves the values.
    pub(super) fn approach(
        &self,
        stage: &Range<usize>,
        guess: &mut Guess,
        share: f64,
        reporter: &Reporter,
    ) -> Result<Approach> {
        let (policy, values) = (&guess.policy[stage.clone()], &mut guess.values);
        let moves =
            policy.iter().map(|&way| self.ways.move_count(way as usize..way as usize + 1)).sum();
        let (mut triangles, mut corrections) =
            (Triangles::with_room(stage.len(), moves, false), Vec::with_capacity(stage.len()));
        for (row, &way) in policy.iter().enumerate() {
            let mut residual = self.gains[way as usize] - values[stage.start + row];
            for (to, chance) in self.ways.moves(way as usize) {
                residual += chance * values[to];
                to.checked_sub(stage.start)
                    .into_iter()
                    .for_each(|column| triangles.add(row, column, chance));
            }
            corrections.push(residual);
        }
        let iteration = Iteration::plain(triangles, stage.len(), MAX_ITERATIONS, reporter);
        let Outcome { products, left } = iteration.approach(&mut corrections, share)?;
        let is_nearer = left <= share.max(USEFUL_SHARE);
        if is_nearer {
            values[stage.clone()]
                .iter_mut()
                .zip(corrections)
                .for_each(|(value, correction)| *value += correction);
        }
        Ok(Approach { is_nearer, passes: products + 3 })
    }

    /// Makes the values of a stage those of its policy, unless they are past the range of floats.
    pub(super) fn correct(
        &self,
        stage: &Range<usize>,
        Guess { values, policy }: &mut Guess,
    ) -> Result<bool> {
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
