//! The choice of how to solve one block in decimals. A method that fails gives way to the next:
//!
//! 1. [`GthElimination`] in the block's own order, if that hardly fills in, as along a line or a board.
//! 2. The whole [`Inverse`], if the block is dense and has many right-hand sides.
//! 3. [`Iteration`] and refinement, if factors would take longer.
//! 4. [`Frontal`] elimination and refinement.
//! 5. [`GthElimination`] in the fronts' order, which no conditioning defeats.

use super::chances::Chances;
use super::elimination::{GthElimination, Patience};
use super::enclosure::Enclosure;
use super::frontal::Frontal;
use super::goal::Goal;
use super::guess::Guess;
use super::inverse::Inverse;
use super::iteration::Iteration;
use super::local::LocalBlock;
use super::refinement::{Refined, Refinement};
use crate::graph::assembly::AssemblyTree;
use crate::graph::groups::Groups;
use crate::monitor::Reporter;
use crate::number::float::Float;
use crate::solve::block::{Block, Outputs};
use crate::solve::limits::{self, MAX_FACTOR_ENTRIES};
use crate::{Result, parallel};

/// Past this many nanoseconds, factors are not worth making just to improve on a stalled iteration.
const HOPELESS_FACTORING: f64 = 1e11;

/// A level this wide puts factors past that, so the rest of a search would change nothing.
const HOPELESS_WIDTH: usize = 20_000;

/// A jump over so many rows.
const FAR: usize = 256;

/// One block, and the method that is in use for it.
pub(crate) struct BlockSolver<F> {
    block: LocalBlock,
    pub(super) method: Method<F>,
    goal: Goal,
    reporter: Reporter,
}

pub(super) enum Method<F> {
    Elimination(GthElimination<F>),
    Inverse(Inverse<F>),
    /// If it is the `last_resort`, whatever it proves is returned.
    Iteration {
        chances: Chances,
        iteration: Iteration,
        is_last_resort: bool,
    },
    Frontal {
        chances: Chances,
        frontal: Frontal,
    },
}

/// The levels of a breadth-first search, which foretell what each guess would cost.
struct SearchLevels {
    depth: usize,
    width: usize,
}

impl<F: Float> BlockSolver<F> {
    /// A solver for about so many right-hand sides.
    pub(super) fn new(
        block: &Block,
        columns: usize,
        goal: Goal,
        reporter: &Reporter,
    ) -> Result<Self> {
        let block = LocalBlock::new(block);
        let method = first_method(&block, columns, goal, reporter)?;
        Ok(Self { block, method, goal, reporter: reporter.clone() })
    }

    /// The outputs for each of some right-hand sides, which are not negative. `column` makes them.
    pub(super) fn solve(
        &mut self,
        count: usize,
        column: impl Fn(usize) -> Vec<F> + Sync,
        outputs: &Outputs,
    ) -> Result<Vec<Vec<Enclosure<F>>>> {
        let mut solved: Vec<_> = (0..count).map(|_| None).collect();
        let work = 100 * self.block.pattern.items().len() * count;
        // The first few show whether the method works, before the rest spend time on it.
        for batch in [0..count.min(2), count.min(2)..count] {
            loop {
                let open: Vec<_> = batch.clone().filter(|&index| solved[index].is_none()).collect();
                let attempt =
                    |index| Ok::<_, crate::Error>((index, self.attempt(&column(index), outputs)?));
                for (index, found) in parallel::try_map(open, work, attempt)? {
                    solved[index] = found;
                }
                if solved[batch.clone()].iter().all(Option::is_some) {
                    break;
                }
                self.give_way()?;
            }
        }
        Ok(solved.into_iter().flatten().collect())
    }

    fn attempt(&self, b: &[F], outputs: &Outputs) -> Result<Option<Vec<Enclosure<F>>>> {
        let (chances, guess, is_last_resort): (_, &dyn Guess, _) = match &self.method {
            Method::Elimination(elimination) => return Ok(Some(elimination.solve(b, outputs))),
            Method::Inverse(inverse) => return Ok(Some(inverse.solve(b, outputs))),
            Method::Iteration { chances, iteration, is_last_resort } => {
                (chances, iteration, *is_last_resort)
            }
            Method::Frontal { chances, frontal } => (chances, frontal, false),
        };
        let refinement = Refinement {
            block: &self.block,
            chances,
            guess,
            goal: self.goal,
            reporter: &self.reporter,
        };
        let refined =
            refinement.solve(b, outputs)?.filter(|refined| refined.meets_goal || is_last_resort);
        Ok(refined.map(|Refined { outputs, .. }| outputs))
    }

    /// Moves on to the next method.
    fn give_way(&mut self) -> Result<()> {
        let Self { block, method, goal, reporter } = self;
        *method = match method {
            Method::Iteration { .. } => frontal(block, Chances::new(block), reporter)?,
            Method::Frontal { frontal, .. } => {
                // An entry takes a column and a float of the precision, where a front takes 8 bytes.
                let words = 2 + goal.precision.div_ceil(64);
                limits::check_factors(block.len(), frontal.tree.entries() / 2 * words)?;
                let positions = frontal.release_factors();
                match GthElimination::new(
                    block,
                    positions,
                    goal.precision,
                    Patience::ToTheEnd,
                    reporter,
                )? {
                    Some(elimination) => Method::Elimination(elimination),
                    None => unreachable!("it goes on to the end"),
                }
            }
            Method::Elimination(_) | Method::Inverse(_) => {
                unreachable!("elimination does not fail")
            }
        };
        Ok(())
    }
}

fn first_method<F: Float>(
    block: &LocalBlock,
    columns: usize,
    goal: Goal,
    reporter: &Reporter,
) -> Result<Method<F>> {
    let (own_order, precision) = ((0..block.len() as u32).collect(), goal.precision);
    if !jumps_both_ways(block)
        && let Some(cheap) =
            GthElimination::new(block, own_order, precision, Patience::WhileCheap, reporter)?
    {
        return Ok(Method::Elimination(cheap));
    }
    if Inverse::<F>::pays(block, columns, goal)
        && let Some(inverse) = Inverse::new(block, precision, reporter)?
    {
        return Ok(Method::Inverse(inverse));
    }
    first_guess(block, columns * goal.bits.div_ceil(50), reporter)
}

/// Whether most rows have a move far back and one far ahead. Elimination in their own order is then all but sure to fill
/// in, though it may be nearly done before that shows.
fn jumps_both_ways(block: &LocalBlock) -> bool {
    let jumps = |&row: &usize| match block.pattern[row] {
        [first, .., last] => first as usize + FAR < row && row + FAR < last as usize,
        _ => false,
    };
    2 * block.sampled_rows().filter(jumps).count() > block.sampled_rows().len()
}

/// Iterates if so many solves would then take less time than factors.
fn first_guess<F>(block: &LocalBlock, solves: usize, reporter: &Reporter) -> Result<Method<F>> {
    let (chances, SearchLevels { depth, width }) =
        (Chances::new(block), SearchLevels::of(&block.pattern));
    let (rows, entries) = (block.len() as f64, block.pattern.items().len() as f64);
    // In nanoseconds, as measured on grids, cubes and random graphs. The largest fronts are about as
    // wide as the widest level, and the iterations grow with the depth.
    let factoring = 100.0 * entries + (width as f64).powi(3) / 60.0;
    let one_iteration = 2.0 * entries + 10.0 * rows;
    let iterations = 12.0 + depth as f64;
    if solves as f64 * iterations * one_iteration > factoring {
        return frontal(block, chances, reporter);
    }
    let most_iterations = (factoring / one_iteration).min(200.0 * iterations) as usize;
    let iteration = Iteration::new(block, &chances, depth, most_iterations, reporter);
    Ok(Method::Iteration { chances, iteration, is_last_resort: factoring > HOPELESS_FACTORING })
}

fn frontal<F>(block: &LocalBlock, chances: Chances, reporter: &Reporter) -> Result<Method<F>> {
    let (rows, entries) = (block.len(), block.pattern.items().len());
    let tree = if rows <= 32 || 8 * entries > rows * rows {
        Ok(AssemblyTree::dense(rows))
    } else {
        AssemblyTree::new(&block.pattern, MAX_FACTOR_ENTRIES)
    };
    let tree = tree.map_err(|entries| limits::too_entangled(rows, entries))?;
    limits::check_factors(rows, tree.entries())?;
    Ok(Method::Frontal { frontal: Frontal::new(block, &chances, tree, reporter)?, chances })
}

impl SearchLevels {
    fn of(pattern: &Groups) -> Self {
        let (mut queue, mut is_seen) = (vec![0_u32; pattern.len() + 1], vec![false; pattern.len()]);
        is_seen[0] = true;
        let (mut level, mut shape) = (0..1, Self { depth: 0, width: 1 });
        while !level.is_empty() && level.end < pattern.len() && shape.width < HOPELESS_WIDTH {
            let mut end = level.end;
            for place in level.clone() {
                for &next in &pattern[queue[place] as usize] {
                    queue[end] = next;
                    end += usize::from(!std::mem::replace(&mut is_seen[next as usize], true));
                }
            }
            level = level.end..end;
            shape = Self { depth: shape.depth + 1, width: shape.width.max(level.len()) };
        }
        shape
    }
}
