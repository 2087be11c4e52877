//! The totals eᵀ·A⁻¹·G from one start, by substitution from both ends on two threads.
//!
//! One thread solves Aᵀ·y = e from the start onwards, and the other solves A·X = G from the last
//! component back, until they meet. Each weight w from a row i of the first to a row j of the second
//! then adds y(i)·w·X(j) to the totals. Both work on numbers of about half the final length. Either
//! direction may be far slower than the other, so the meeting place is not chosen beforehand.

use std::sync::atomic::{AtomicIsize, Ordering};

use super::arithmetic::{Arithmetic, ScalarOf, Value};
use super::block::Sparse;
use super::substitution::{Pass, SolveRequest, Solved, Solver};
use super::system::System;
use crate::Result;
use crate::monitor::Phase;

/// Appends a row of G.
pub(crate) type RowOfGains<'a, A> = &'a (dyn Fn(usize, &mut Sparse<ScalarOf<A>>) + Sync);

/// A product for each word where the threads meet may cost this share of solving a row. With more
/// words, it is quicker for the first thread to go on alone.
const WORDS_PER_ROW: usize = 8;

/// The components that neither thread has taken yet.
struct Unclaimed {
    count: AtomicIsize,
    /// How many are taken at a time.
    batch: isize,
}

impl Unclaimed {
    fn new(count: usize) -> Self {
        Self { count: (count as isize).into(), batch: (count / 256).clamp(1, 32) as isize }
    }

    /// Takes some, and gives how many that is and how many were there.
    fn claim(&self) -> Option<(usize, usize)> {
        let before = self.count.fetch_sub(self.batch, Ordering::Relaxed);
        (before > 0).then(|| (before.min(self.batch) as usize, before as usize))
    }
}

/// The totals are the sums of the answer. `system` gives A or its transpose, on the components that
/// `start` leads to.
pub(crate) fn totals<'a, A: Arithmetic>(
    system: impl Fn(bool) -> System<'a> + Sync,
    component_count: usize,
    start: usize,
    gains: RowOfGains<A>,
    arithmetic: &'a A,
) -> Result<Solved<A::Value>> {
    let source = &mut |row, values: &mut Sparse<A::Value>| {
        values.extend((row == start).then(|| (0, arithmetic.integer(1))));
    };
    // The start's own component always goes to the first thread.
    let (unclaimed, mut frontier) = (Unclaimed::new(component_count - 1), None);
    let mut solver = None;
    let mut pass = rayon::in_place_scope(|scope| {
        scope.spawn(|_| frontier = backward(system(false), gains, arithmetic, &unclaimed));
        let solver = solver.insert(Solver::new(system(true), arithmetic, false));
        let mut pass = solver.begin(SolveRequest { source, keep: &|_| false, sums: gains });
        let met = forward(&mut pass, arithmetic, &unclaimed, component_count);
        unclaimed.count.store(0, Ordering::Relaxed);
        met.map(|()| pass)
    })?;
    match frontier {
        Some(frontier) => frontier.iter().for_each(|(row, totals)| pass.shortcut(*row, totals)),
        None => pass.complete()?,
    }
    Ok(pass.finish())
}

fn forward<A: Arithmetic>(
    pass: &mut Pass<A>,
    arithmetic: &A,
    unclaimed: &Unclaimed,
    total: usize,
) -> Result<()> {
    pass.advance(1)?;
    while let Some((count, left)) = unclaimed.claim() {
        arithmetic.effort().check(Phase::Substituting, total - left, total)?;
        pass.advance(count)?;
    }
    Ok(())
}

/// The rows of X that the first thread's rows lead to. It gives `None` if they are not worth using, or if
/// it fails, where the other direction may well succeed.
fn backward<A: Arithmetic>(
    system: System,
    gains: RowOfGains<A>,
    arithmetic: &A,
    unclaimed: &Unclaimed,
) -> Option<Vec<(usize, Sparse<A::Value>)>> {
    let (mut scalars, mut solved_rows) = (Vec::new(), 0);
    let source = &mut |row, values: &mut Sparse<A::Value>| {
        gains(row, &mut scalars);
        values.extend(scalars.drain(..).map(|(column, gain)| (column, arithmetic.scalar(gain))));
        solved_rows += 1;
    };
    let mut solver = Solver::new(system, arithmetic, false);
    let mut pass = solver.begin(SolveRequest { source, keep: &|_| false, sums: &|_, _| () });
    while let Some((count, _)) = unclaimed.claim() {
        pass.advance(count).ok()?;
    }
    let frontier = pass.into_frontier();
    let values = frontier.iter().flat_map(|(_, values)| values);
    let words: usize = values.map(|(_, value)| value.bits() / 64).sum();
    (words <= WORDS_PER_ROW * solved_rows).then_some(frontier)
}
