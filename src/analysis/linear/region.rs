//! The states that some starts reach before the chain stops.

use crate::Result;
use crate::analysis::starts::Origins;
use crate::graph::components::Components;
use crate::graph::rows::Rows;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::substitution::{Entry, SolveRequest, Solver};
use crate::solve::system::System;

const NO_START: u32 = u32::MAX;

pub(crate) struct Region<'a> {
    rows: &'a Rows,
    components: &'a Components,
    /// For each component, whether it is in the region.
    active: Vec<bool>,
    pub(super) starts: &'a [usize],
    /// Each state's number among the starts.
    start_numbers: Vec<u32>,
}

/// How many states and components a region has, and the most states in one of those.
#[derive(Clone, Copy, Default)]
pub(super) struct RegionSize {
    pub(super) states: usize,
    pub(super) components: usize,
    pub(super) largest: usize,
}

impl<'a> Region<'a> {
    /// The chain stops when it leaves the `allowed` components, which it must be able to do.
    pub(crate) fn new(
        rows: &'a Rows,
        components: &'a Components,
        allowed: &[bool],
        starts: &'a [usize],
    ) -> Self {
        let mut start_numbers = vec![NO_START; rows.len()];
        (0..).zip(starts).for_each(|(number, &start)| start_numbers[start] = number);
        let active = components.reached_from(rows, starts, allowed);
        Self { rows, components, active, starts, start_numbers }
    }

    pub(crate) fn start_number(&self, state: usize) -> Option<u32> {
        Some(self.start_numbers[state]).filter(|&number| number != NO_START)
    }

    /// A, or its transpose. Solving the transpose for [`Self::unit_at_start`] gives the visits to each
    /// state over its row's total.
    pub(crate) fn system(&self, transposed: bool) -> System<'a> {
        System::new(self.rows, self.components, &self.active, transposed)
    }

    /// Appends a state's row of the matrix that has a unit column for each start.
    pub(super) fn unit_at_start<A: Arithmetic>(
        &self,
        arithmetic: &A,
        state: usize,
        row: &mut Sparse<A::Value>,
    ) {
        row.extend(self.start_number(state).map(|number| (number, arithmetic.integer(1))));
    }

    /// For each subject's column, the visits to each state over its row's total.
    pub(crate) fn visits<A: Arithmetic>(
        &self,
        origins: Origins,
        arithmetic: &A,
    ) -> Result<Vec<Entry<A::Value>>> {
        let source = &mut |state, row: &mut Sparse<A::Value>| {
            let Some(number) = self.start_number(state) else { return };
            row.extend(origins.lists_states.then(|| (number, arithmetic.integer(1))));
            let share = origins.mixture.map(|mixture| &mixture[number as usize].1);
            row.extend(
                share.map(|share| (origins.listed().len() as u32, arithmetic.fraction(share))),
            );
        };
        let query = SolveRequest { source, keep: &|_| true, sums: &|_, _| () };
        Ok(Solver::new(self.system(true), arithmetic, false).solve(query)?.kept)
    }

    /// A⁻¹ or its transpose times one column, with an entry for every state. Those outside the region are 0.
    pub(crate) fn solve<A: Arithmetic>(
        &self,
        transposed: bool,
        arithmetic: &A,
        column: &dyn Fn(usize) -> A::Value,
    ) -> Result<Vec<A::Value>> {
        let source = &mut |state, row: &mut Sparse<A::Value>| {
            row.extend(Some((0, column(state))).filter(|(_, entry)| !entry.is_zero()))
        };
        let (query, mut solution) = (
            SolveRequest { source, keep: &|_| true, sums: &|_, _| () },
            vec![A::Value::default(); self.rows.len()],
        );
        let solved = Solver::new(self.system(transposed), arithmetic, false).solve(query)?;
        solved.kept.into_iter().for_each(|entry| solution[entry.row as usize] = entry.value);
        Ok(solution)
    }

    pub(super) fn size(&self) -> RegionSize {
        let mut shape = RegionSize::default();
        for (members, _) in
            self.components.members.iter().zip(&self.active).filter(|(_, active)| **active)
        {
            shape.states += members.len();
            shape.components += 1;
            shape.largest = shape.largest.max(members.len());
        }
        shape
    }

    /// A lower bound on the pairs of a start and a state that it visits. Each start visits at least
    /// the states on its longest path of components.
    pub(crate) fn least_visited(&self) -> f64 {
        let Self { rows, components, active, .. } = self;
        let mut longest = vec![0; active.len()];
        let from =
            |longest: &[usize], state: usize| longest.get(components.of[state] as usize).copied();
        for (component, members) in
            components.members.iter().enumerate().filter(|(c, _)| active[*c])
        {
            let ends = members.iter().flat_map(|&state| rows.columns(state as usize));
            let beyond = ends.filter_map(|&to| from(&longest, to as usize)).max();
            longest[component] = members.len() + beyond.unwrap_or(0);
        }
        self.starts
            .iter()
            .filter_map(|&start| from(&longest, start))
            .map(|count| count as f64)
            .sum()
    }
}
