//! Sweeps in Gauss and Seidel's way, in which each node in turn takes its best way. Nothing here is trusted.

use std::ops::Range;

use super::floats::FloatWays;
use super::problem::Problem;
use crate::parallel;

/// A move in a sweep takes the time of about so many multiplications.
pub(super) const WORK_PER_MOVE: usize = 3;

/// A thread sees only the old values of the others' nodes, so many would slow the progress.
const MAX_BLOCKS: usize = 4;
const SAMPLED_NODES: usize = 64;

const MANY_WAYS: usize = 16;

#[derive(Default)]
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
    /// Gives a node its best way and that one's value, and says by how many times its allowance the value changed.
    #[inline(always)]
    pub(super) fn update(&self, node: usize, values: &mut [f64], way: &mut u32) -> f64 {
        let before = values[node];
        (*way, values[node]) = self.best(node, values);
        (values[node] - before).abs() / self.allowance(node, values[node])
    }

    /// A node's best way under some values, and its worth.
    #[inline(always)]
    pub(super) fn best(&self, node: usize, values: &[f64]) -> (u32, f64) {
        let sign = if self.problem.is_opponent[node] && !self.is_cooperative { -1.0 } else { 1.0 };
        self.ways.best(self.problem.ways(node), self.gains, values, sign)
    }

    /// How much a node's value may change once it has settled.
    #[inline(always)]
    pub(super) fn allowance(&self, node: usize, value: f64) -> f64 {
        self.share * value.abs() + self.floors[node]
    }

    /// Gives the largest change. The `policy` is just that of the nodes.
    fn sweep(
        &self,
        nodes: Range<usize>,
        is_upward: bool,
        values: &mut [f64],
        policy: &mut [u32],
    ) -> f64 {
        let mut most = 0.0;
        for nth in 0..nodes.len() {
            let place = if is_upward { nth } else { nodes.len() - 1 - nth };
            let change = self.update(nodes.start + place, values, &mut policy[place]);
            most = if change > most { change } else { most };
        }
        most
    }

    /// Whether a pass through a policy's moves takes no time beside a sweep.
    pub(super) fn has_many_ways(&self, stage: &Range<usize>) -> bool {
        self.problem.ways_of(stage).len() >= MANY_WAYS * stage.len()
    }

    /// The nodes that each thread sweeps. Where sweeps carry the values and do not just pick the ways, the blocks must seldom
    /// lead to each other, or threads would gain less than the further sweeps cost.
    pub(super) fn blocks(&self, stage: &Range<usize>) -> Vec<Range<usize>> {
        let moves = self.ways.move_count(self.problem.ways_of(stage));
        // Each thread copies all the values.
        let work = if 4 * moves >= self.problem.len() { WORK_PER_MOVE * moves } else { 0 };
        let blocks = self.problem.shares(stage, parallel::threads_for(work).min(MAX_BLOCKS));
        if blocks.len() == 1 || self.has_many_ways(stage) {
            return blocks;
        }
        let block_of = |node: usize| blocks.iter().position(|block| block.contains(&node));
        let (mut all, mut crossing) = (0, 0);
        for node in stage.clone().step_by(stage.len().div_ceil(SAMPLED_NODES)) {
            let moves = self.problem.ways(node).flat_map(|way| self.ways.moves(way));
            for block in moves.filter_map(|(to, _)| block_of(to)) {
                (all, crossing) = (all + 1, crossing + usize::from(Some(block) != block_of(node)));
            }
        }
        if 8 * crossing < all { blocks } else { self.problem.shares(stage, 1) }
    }

    /// [`Self::sweep`] for the [`Self::blocks`] of a stage. If there are several, each thread sweeps one in a copy.
    pub(super) fn sweep_blocks(
        &self,
        blocks: &[Range<usize>],
        is_upward: bool,
        Guess { values, policy }: &mut Guess,
    ) -> f64 {
        if let [nodes] = blocks {
            return self.sweep(nodes.clone(), is_upward, values, &mut policy[nodes.clone()]);
        }
        let parts = parallel::map(blocks.into(), usize::MAX, |nodes| {
            let (mut values, mut policy) = (values.clone(), policy[nodes.clone()].to_vec());
            (self.sweep(nodes, is_upward, &mut values, &mut policy), values, policy)
        });
        let mut most = 0.0_f64;
        for (nodes, (change, swept, taken)) in blocks.iter().zip(parts) {
            values[nodes.clone()].copy_from_slice(&swept[nodes.clone()]);
            policy[nodes.clone()].copy_from_slice(&taken);
            most = most.max(change);
        }
        most
    }
}
