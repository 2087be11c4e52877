//! Guessing the values of one policy in one stage, by van der Vorst's BiCGSTAB. Nothing here is trusted.
//!
//! A sweep down and then up, in Gauss and Seidel's way, maps x to G·x + c, and the values solve (I − G)·x = c. Sweeps
//! alone take as many rounds as a run takes steps, and this takes about the square root of that.

use std::ops::Range;

use super::floats::{FloatWays, mean};
use crate::parallel;

/// Past so many steps, a direct solve would have been quicker.
const MAX_STEPS: usize = 60;

/// If the last step leaves no more than this share of the residual, it is kept.
const USEFUL_SHARE: f64 = 0.01;

/// A move in two sweeps takes the time of about so many multiplications.
pub(super) const WORK_PER_MOVE: usize = 4;

/// How many nodes one thread sweeps. It sees only the old values of the others, so many blocks would slow the progress.
pub(super) fn block_size(nodes: usize, work: usize) -> usize {
    nodes.div_ceil(parallel::threads_for(work).min(4))
}

/// The ways of a policy, whose nodes count from the stage's first.
pub(super) struct PolicySweeps {
    offsets: Vec<usize>,
    targets: Vec<u32>,
    chances: Vec<f64>,
    /// They include the moves that leave the stage.
    gains: Vec<f64>,
    /// Whether the blocks seldom lead to each other. If not, threads would gain less than the further sweeps cost.
    pub(super) are_apart: bool,
    /// The sweeps so far.
    pub(super) count: usize,
}

impl PolicySweeps {
    pub(super) fn new(
        ways: &FloatWays,
        gains: &[f64],
        stage: &Range<usize>,
        policy: &[u32],
        values: &[f64],
    ) -> Self {
        let moves = policy[stage.clone()]
            .iter()
            .map(|&way| ways.move_count(way as usize..way as usize + 1))
            .sum();
        let (mut targets, mut chances) = (Vec::with_capacity(moves), Vec::with_capacity(moves));
        let (mut offsets, mut own_gains) = (vec![0], Vec::with_capacity(stage.len()));
        for &way in &policy[stage.clone()] {
            let mut gain = gains[way as usize];
            for (to, chance) in ways.moves(way as usize) {
                match to.checked_sub(stage.start) {
                    Some(to) => {
                        targets.push(to as u32);
                        chances.push(chance);
                    }
                    None => gain += chance * values[to],
                }
            }
            offsets.push(targets.len());
            own_gains.push(gain);
        }

        let size = block_size(stage.len(), WORK_PER_MOVE * moves);
        let first_block = &targets[..offsets[size]];
        let are_apart =
            8 * first_block.iter().filter(|&&to| to as usize >= size).count() < first_block.len();

        Self { offsets, targets, chances, gains: own_gains, are_apart, count: 0 }
    }

    /// Makes `image` what two sweeps take away from `values`, with the gains times `scale`.
    fn fall(&mut self, values: &[f64], scale: f64, image: &mut [f64]) {
        let work = WORK_PER_MOVE * self.targets.len();
        let size = if self.are_apart { block_size(values.len(), work) } else { values.len() };
        parallel::map(
            image.chunks_mut(size).zip((0..).step_by(size)).collect(),
            work,
            |(image, first)| {
                let (mut swept, nodes) = (values.to_vec(), first..first + image.len());
                let rows = nodes
                    .clone()
                    .zip(self.offsets[first..=nodes.end].array_windows().zip(&self.gains[nodes]));
                for (node, (&[start, end], gain)) in rows.clone().rev() {
                    swept[node] = scale * gain
                        + mean(&self.targets[start..end], &self.chances[start..end], &swept);
                }
                for (node, (&[start, end], gain)) in rows {
                    swept[node] = scale * gain
                        + mean(&self.targets[start..end], &self.chances[start..end], &swept);
                    image[node - first] = values[node] - swept[node];
                }
            },
        );
        self.count += 2;
    }

    /// Brings the residual of the stage's `values` down to a `share` of itself, or else leaves them and is false.
    pub(super) fn approach(&mut self, values: &mut [f64], share: f64) -> bool {
        let [mut residual, mut along, mut across] = [(); 3].map(|()| vec![0.0; values.len()]);
        self.fall(values, 1.0, &mut residual);
        let (first, mut direction, mut nearer) =
            (residual.clone(), residual.clone(), values.to_vec());
        let mut overlap = dot(&first, &residual);
        let [enough, useful] = [share, USEFUL_SHARE].map(|share| overlap * share * share);
        for step in 1..=MAX_STEPS {
            self.fall(&direction, 0.0, &mut along);
            let length = overlap / dot(&first, &along);
            subtract(&mut nearer, length, &direction);
            subtract(&mut residual, length, &along);
            let mut weight = 0.0;
            if dot(&residual, &residual) > enough {
                self.fall(&residual, 0.0, &mut across);
                weight = dot(&across, &residual) / dot(&across, &across);
                subtract(&mut nearer, weight, &residual);
                subtract(&mut residual, weight, &across);
            }
            match dot(&residual, &residual) {
                left if !left.is_finite() => break,
                left if left <= enough || step == MAX_STEPS && left <= useful => {
                    values.copy_from_slice(&nearer);
                    return true;
                }
                _ => {}
            }
            let before = std::mem::replace(&mut overlap, dot(&first, &residual));
            let turn = overlap / before * length / weight;
            for ((direction, residual), along) in direction.iter_mut().zip(&residual).zip(&along) {
                *direction = residual + turn * (*direction - weight * along);
            }
        }
        false
    }
}

fn subtract(vector: &mut [f64], times: f64, other: &[f64]) {
    vector.iter_mut().zip(other).for_each(|(own, other)| *own -= times * other);
}

/// Several sums at once, since each addition would wait for the one before.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<8>(), b.as_chunks::<8>(), [0.0; 8]);
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}
