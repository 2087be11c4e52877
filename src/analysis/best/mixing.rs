//! Guessing in a stage where a run soon forgets where it began. Nothing here is trusted.
//!
//! There a step soon changes all the values alike, which says what further steps would add, as in MacQueen's bounds. With a
//! discount that is a geometric series, and without one it is the long-run mean. All nodes of a step see the same old
//! values, which suits any number of threads.

use std::ops::Range;

use super::slices::Slices;
use super::sweeps::{Guess, Sweeps, WORK_PER_MOVE};
use crate::parallel;

/// A smaller stage is soon settled in any way.
const LEAST_NODES: usize = 64;

/// A stage does not mix if two steps leave more than this share of the changes, or if its policy changes so often.
const SLOW_SHARE: f64 = 0.6;
const MAX_POLICIES: usize = 20;

/// A policy's steps cut the changes to the share of its ways that are new, or to this.
const ROUGH_SHARE: f64 = 0.1;

/// A large stage has so many blocks on any number of threads, so that its sums round alike and its ties go the same way.
const BLOCKS: usize = 8;

/// Some nodes, their new values, and their ways.
struct Block {
    nodes: Range<usize>,
    next: Vec<f64>,
    policy: Vec<u32>,
    slices: Slices,
}

/// How a step changed some nodes.
#[derive(Default)]
struct Changes {
    sum: f64,
    sum_of_squares: f64,
    /// How many changed by over half of their allowance, and how many took another way.
    unsettled: usize,
    switched: usize,
}

impl Changes {
    fn plus(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            sum_of_squares: self.sum_of_squares + other.sum_of_squares,
            unsettled: self.unsettled + other.unsettled,
            switched: self.switched + other.switched,
        }
    }

    fn size(&self) -> f64 {
        self.sum_of_squares.sqrt()
    }
}

impl Sweeps<'_> {
    /// If it does not, the values are left as they were. Without a discount, the values are found but for a constant.
    pub(super) fn settles_by_mixing(
        &self,
        stage: &Range<usize>,
        Guess { values, policy }: &mut Guess,
    ) -> bool {
        if stage.len() < LEAST_NODES {
            return false;
        }
        let ways = self.problem.ways_of(stage);
        let work = WORK_PER_MOVE * self.ways.move_count(ways.clone());
        let block = |nodes: Range<usize>| Block {
            next: vec![0.0; nodes.len()],
            policy: policy[nodes.clone()].into(),
            nodes,
            slices: Slices::default(),
        };
        let shares =
            self.problem.shares(stage, if parallel::is_worth_sharing(work) { BLOCKS } else { 1 });
        let mut blocks = Vec::from_iter(shares.into_iter().map(block));
        let factor = self.problem.objective.factor.to_f64_fast();
        let (mut mean_gain, is_discounted) = (0.0, !self.problem.objective.factor.is_one());
        let before = values[stage.clone()].to_vec();
        let has_settled = settles(stage.len(), |may_switch| {
            let work = if may_switch { work } else { work / (ways.len() / stage.len()) };
            let parts = parallel::map(blocks.iter_mut().collect(), work, |block| {
                self.step(block, may_switch, values, mean_gain)
            });
            let changes = parts.into_iter().fold(Changes::default(), Changes::plus);
            let change = changes.sum / stage.len() as f64;
            let shift = if is_discounted {
                change * factor / (1.0 - factor)
            } else {
                mean_gain += change;
                -mean_gain
            };
            for Block { nodes, next, .. } in blocks.iter().filter(|_| shift.is_finite()) {
                values[nodes.clone()]
                    .iter_mut()
                    .zip(next)
                    .for_each(|(value, next)| *value = next + shift);
            }
            changes
        });
        blocks.into_iter().for_each(|block| policy[block.nodes].copy_from_slice(&block.policy));
        if !has_settled {
            // Where runs leave the stage, a shift may have gone much too far.
            values[stage.clone()].copy_from_slice(&before);
        }
        has_settled
    }

    fn step(
        &self,
        Block { nodes, next, policy, slices }: &mut Block,
        may_switch: bool,
        values: &[f64],
        mean_gain: f64,
    ) -> Changes {
        let mut changes = Changes::default();
        if may_switch {
            for (node, (next, way)) in nodes.clone().zip(next.iter_mut().zip(&mut *policy)) {
                let taken = *way;
                (*way, *next) = self.best(node, values);
                changes.switched += usize::from(*way != taken);
            }
            if changes.switched > 0 || slices.is_empty() {
                slices.fill(self.ways, self.gains, policy.iter().map(|&way| way as usize));
            }
        } else {
            next.copy_from_slice(&slices.prospects(values)[..nodes.len()]);
        }
        for ((node, &next), value) in nodes.clone().zip(&*next).zip(&values[nodes.clone()]) {
            let change = next - value - mean_gain;
            changes.sum += change;
            changes.sum_of_squares += change * change;
            changes.unsettled += usize::from(2.0 * change.abs() > self.allowance(node, next));
        }
        changes
    }
}

/// Each policy is chosen in a `step` that may switch ways, and is then kept for a few that may not.
fn settles(nodes: usize, mut step: impl FnMut(bool) -> Changes) -> bool {
    for _ in 0..MAX_POLICIES {
        let first = step(true);
        if first.unsettled == 0 {
            return true;
        }
        let (mut size, enough) =
            (first.size(), first.size() * ROUGH_SHARE.min(first.switched as f64 / nodes as f64));
        loop {
            step(false);
            let changes = step(false);
            let before = std::mem::replace(&mut size, changes.size());
            if changes.unsettled == 0 || size <= enough {
                break;
            } else if size.is_nan() || size >= SLOW_SHARE * before {
                return false;
            }
        }
    }
    false
}
