//! The linear system whose solution holds the totals of some gains.

use super::gains::{Gain, Gains};
use super::region::{Region, RegionSize};
use crate::Result;
use crate::analysis::evaluation::figures::Figures;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::block::Sparse;
use crate::solve::substitution::{Entry, SolveRequest, Solved, Solver};

/// By the number of the start. Those that are zero are left out.
pub(crate) type Totals<A> = Figures<Gain, <A as Arithmetic>::Value>;

/// A solve costs in proportion to its columns, so the side with fewer of them is solved for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    /// Y = A⁻ᵀ·(a unit column for each start), and the totals are the sums YᵀG.
    Forward,
    /// X = A⁻¹G, and the totals are its rows at the starts.
    Backward,
}

impl Direction {
    pub(super) fn of(starts: usize, gains: &Gains, shape: RegionSize) -> Self {
        let has_few_starts = starts == 1 || (starts <= gains.count() && 2 * starts <= shape.states);
        if has_few_starts { Self::Forward } else { Self::Backward }
    }

    /// Picks the totals out of a solution, and undoes the scaling of their columns.
    pub(super) fn by_start<A: Arithmetic>(
        self,
        solved: Solved<A::Value>,
        region: &Region,
        gains: &Gains,
        arithmetic: &A,
    ) -> Totals<A> {
        let (mut totals, mut scratch) = (Figures::default(), A::Scratch::default());
        let mut add = |start: u32, column: u32, mut value| {
            let gain = gains.in_column(column);
            if let Some(scale) = gains.scale(gain) {
                arithmetic.divide(&mut value, scale, &mut scratch);
            }
            totals.push(start as usize, gain, value);
        };
        match self {
            Self::Forward => {
                solved.sums.into_iter().for_each(|sum| add(sum.column, sum.row, sum.value))
            }
            Self::Backward => {
                for Entry { row, column, value } in solved.kept {
                    if let Some(start) = region.start_number(row as usize) {
                        add(start, column, value);
                    }
                }
            }
        }
        totals
    }
}

pub(super) struct TotalsSystem<'a, A: Arithmetic> {
    region: &'a Region<'a>,
    pub(super) gains: &'a Gains<'a>,
    pub(super) arithmetic: &'a A,
    pub(super) direction: Direction,
    pub(super) solver: Solver<'a, A>,
}

impl<'a, A: Arithmetic> TotalsSystem<'a, A> {
    pub(super) fn new(
        region: &'a Region<'a>,
        gains: &'a Gains<'a>,
        arithmetic: &'a A,
        direction: Direction,
        solves_again: bool,
    ) -> Self {
        let system = region.system(direction == Direction::Forward);
        let solver = Solver::new(system, arithmetic, solves_again);
        Self { region, gains, arithmetic, direction, solver }
    }

    /// Solves for Y, or for the columns of X that are wanted.
    pub(super) fn solve_first(
        &mut self,
        keeps_every_row: bool,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Result<Solved<A::Value>> {
        let Self { region, gains, arithmetic, .. } = *self;
        if self.direction == Direction::Forward {
            return self.solve(
                &mut |state, row| region.unit_at_start(arithmetic, state, row),
                keeps_every_row,
            );
        }
        let mut terms = Sparse::new();
        let mut row_of_gains = |state, row: &mut Sparse<A::Value>| {
            gains.append(state, &mut terms);
            let wanted = terms.drain(..).filter(|(column, _)| is_wanted(*column));
            row.extend(wanted.map(|(column, gain)| (column, arithmetic.scalar(gain))));
        };
        self.solve(&mut row_of_gains, keeps_every_row)
    }

    pub(super) fn solve(
        &mut self,
        source: &mut dyn FnMut(usize, &mut Sparse<A::Value>),
        keeps_every_row: bool,
    ) -> Result<Solved<A::Value>> {
        let Self { region, gains, .. } = *self;
        match self.direction {
            Direction::Forward => {
                let sums = |state, row: &mut Sparse<_>| gains.append(state, row);
                self.solver.solve(SolveRequest { source, keep: &|_| keeps_every_row, sums: &sums })
            }
            Direction::Backward => {
                let keep = |state| keeps_every_row || region.start_number(state).is_some();
                self.solver.solve(SolveRequest { source, keep: &keep, sums: &|_, _| () })
            }
        }
    }

    pub(super) fn by_start(&self, solved: Solved<A::Value>) -> Totals<A> {
        self.direction.by_start(solved, self.region, self.gains, self.arithmetic)
    }
}
