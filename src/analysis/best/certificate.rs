//! Proving how far some values x are from the best ones, without deciding any tie between actions.
//!
//! A way's *excess* bounds from above what taking it gains over x, for whoever chooses there. For the way that the
//! policy takes, it bounds the loss as well. Suppose that a vector e ≥ 0 has e > excess + P·e for every way. Then no
//! way of the player's, and not the opponent's own, gains over x + e, so the opponent's policy holds the value to
//! that. Likewise the player's policy holds it to x − e, and is sure to end, since e falls with each of its moves.
//!
//! Such an e is guessed as the best value under gains a little above the excesses. There is none if the ways that
//! are nearly best form a cycle, and then more digits or fractions must tell them apart.

use super::floats::{FloatWays, ROUNDING, SMALL};
use super::problem::Problem;
use super::sweeps::{Guess, Sweeps};
use crate::Result;

/// An error that covers whatever a float has lost to underflow, for each unit of the largest value.
pub(super) const UNDERFLOW: f64 = SMALL * SMALL;

pub(super) struct Certifier<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) ways: &'a FloatWays,
}

impl Certifier<'_> {
    /// The excess of each way over the guessed values, with the roundings counted. NaN stands for no bound.
    pub(super) fn excesses(&self, Guess { values, policy }: &Guess) -> Vec<f64> {
        let Self { problem, ways } = self;
        let underflow =
            UNDERFLOW * (1.0 + values.iter().fold(0.0, |most: f64, value| most.max(value.abs())));
        let share = ROUNDING * ways.roundings();
        let parts = problem.in_shares(|nodes| {
            let mut excesses = Vec::with_capacity(problem.ways_of(&nodes).len());
            for (node, &value) in nodes.clone().zip(&values[nodes]) {
                for way in problem.ways(node) {
                    let (mut prospect, mut size) =
                        (ways.gains[way], ways.gains[way].abs() + value.abs());
                    for (to, chance) in ways.moves(way) {
                        (prospect, size) =
                            (prospect + chance * values[to], size + chance * values[to].abs());
                    }
                    let gain = match prospect - value {
                        either if way == policy[node] as usize => either.abs(),
                        loss if problem.is_opponent[node] => -loss,
                        gain => gain,
                    };
                    excesses.push(gain + share * size + underflow);
                }
            }
            excesses
        });
        parts.concat()
    }

    /// Each node's e. `slack` is a size below which a node's error does not matter.
    pub(super) fn radii(
        &self,
        excesses: &[f64],
        policy: &[u32],
        slack: &dyn Fn(usize) -> f64,
    ) -> Result<Option<Vec<f64>>> {
        let Self { problem, ways } = *self;
        if !excesses.iter().all(|excess| *excess < f64::INFINITY) {
            return Ok(None);
        }
        let largest = |node: usize| {
            excesses[problem.ways(node)]
                .iter()
                .fold(slack(node).max(UNDERFLOW), |most, &own| most.max(own))
        };
        let floors: Vec<_> = (0..problem.len()).map(largest).collect();
        let mut gains = excesses.to_vec();
        for (node, floor) in floors.iter().enumerate() {
            gains[problem.ways(node)].iter_mut().for_each(|gain| *gain += 2.0 * floor);
        }
        let sweeps = Sweeps {
            problem,
            ways,
            gains: &gains,
            is_cooperative: true,
            share: 0.0,
            floors: &floors,
        };
        let radii = sweeps.guess(policy.into())?.values;
        Ok(self.holds(excesses, &radii).then_some(radii))
    }

    /// An e that is the same everywhere, which a discount allows.
    pub(super) fn even_radii(&self, excesses: &[f64]) -> Option<Vec<f64>> {
        let leak = (dashu_ratio::RBig::ONE - &self.problem.objective.factor).to_f64_fast();
        let largest = excesses.iter().fold(0.0, |most: f64, &own| most.max(own));
        let radii = (leak > 0.0).then(|| vec![2.0 * largest / leak; self.problem.len()])?;
        self.holds(excesses, &radii).then_some(radii)
    }

    fn holds(&self, excesses: &[f64], radii: &[f64]) -> bool {
        let Self { problem, ways } = self;
        let share = ROUNDING * ways.roundings();
        let underflow =
            SMALL * UNDERFLOW * radii.iter().fold(1.0, |most: f64, &radius| most.max(radius));
        let falls = |node: usize, way: usize| {
            let mean = ways.mean(way, radii);
            excesses[way] + mean + share * (excesses[way].abs() + mean) + underflow < radii[node]
        };
        let holds = |node: usize| {
            (0.0..1e300).contains(&radii[node]) && problem.ways(node).all(|way| falls(node, way))
        };
        !problem.in_shares(|mut nodes| nodes.all(holds)).contains(&false)
    }
}
