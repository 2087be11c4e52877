//! The expected totals of some gains from each start, until the chain leaves a region.

use super::gains::Gains;
use super::region::{Region, RegionSize};
use super::totals_system::{Direction, Totals, TotalsSystem};
use crate::solve::arithmetic::Arithmetic;
use crate::solve::block::Sparse;
use crate::solve::both_ends;
use crate::solve::effort::Effort;
use crate::solve::limits::AnswerSize;
use crate::{Error, Result, parallel};

/// A state takes at least the time of so many products, and more for each other state in its block.
const WORK_PER_STATE: usize = 30;
const WORK_PER_PAIR: usize = 4;

/// Factoring a block of up to this many states twice, or waiting for it, wastes little.
const SMALL_BLOCK: usize = 2000;

/// With more gains, a solve from the far end would get too little done.
const FEW_GAINS: usize = 4;

/// The most threads that share the columns. Each makes its own copy of the system.
const MAX_PARTS: usize = 4;

/// A⁻¹G at the starts.
pub(crate) fn totals<A: Arithmetic>(
    region: &Region,
    gains: &Gains,
    arithmetic: &A,
) -> Result<Totals<A>> {
    let shape = region.size();
    let direction = Direction::of(region.starts.len(), gains, shape);
    let threads = threads_for(shape, arithmetic.effort());
    match (direction, region.starts) {
        (Direction::Forward, &[start]) if threads > 1 && gains.count() <= FEW_GAINS => {
            let row_of_gains = |state, row: &mut Sparse<_>| gains.append(state, row);
            let system = |transposed| region.system(transposed);
            let solved =
                both_ends::totals(system, shape.components, start, &row_of_gains, arithmetic)?;
            Ok(direction.by_start(solved, region, gains, arithmetic))
        }
        (Direction::Forward, _) => in_parts(region, gains, arithmetic, direction, 1),
        (Direction::Backward, _) => {
            in_parts(region, gains, arithmetic, direction, gains.count().clamp(1, threads))
        }
    }
}

/// How many threads may each make a pass over a region. A large block shares its own work instead.
fn threads_for(shape: RegionSize, effort: &Effort) -> usize {
    let work = (WORK_PER_STATE + WORK_PER_PAIR * shape.largest).saturating_mul(shape.states);
    let has_small_blocks = shape.largest <= SMALL_BLOCK.min(shape.states / 8);
    if has_small_blocks { effort.solvers_for(work).min(MAX_PARTS) } else { 1 }
}

/// Solves for some of the columns of G on each of so many threads.
fn in_parts<A: Arithmetic>(
    region: &Region,
    gains: &Gains,
    arithmetic: &A,
    direction: Direction,
    parts: usize,
) -> Result<Totals<A>> {
    let size = AnswerSize::default();
    let solved = parallel::try_map((0..parts).collect(), usize::MAX, |part| {
        let mut system = TotalsSystem::new(region, gains, arithmetic, direction, false);
        system.solver.count_towards(&size);
        let solved = system.solve_first(false, |column| gains.rank(column) % parts == part)?;
        Ok::<_, Error>(system.by_start(solved))
    })?;
    let mut solved = solved.into_iter();
    let mut totals = solved.next().unwrap_or_default();
    solved.for_each(|part| totals.extend(part));
    Ok(totals)
}
