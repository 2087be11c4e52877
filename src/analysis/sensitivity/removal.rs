//! Removal effects: the chance of the runs that visit a state, or any of a set, and then arrive.

use super::objective::Objective;
use crate::Result;
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::linear::region::Region;
use crate::analysis::starts::Origins;
use crate::graph::components::Components;
use crate::monitor::Phase;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::limits::{self, DIAGONAL_BATCH};
use crate::solve::substitution::{Entry, SolveRequest, Solver};
use crate::solve::system::System;

/// Named sets of states, each ascending.
pub(super) type Sets = [(String, Vec<u32>)];

/// By state. Its visits over those from the state itself are the chance of ever being there.
pub(super) fn through_states<A: Arithmetic>(
    objective: &Objective,
    region: &Region,
    origins: Origins,
    answers: &[A::Value],
    arithmetic: &A,
) -> Result<Figures<u32, A::Value>> {
    let diagonal = diagonal(region.system(false), &objective.reachability.components, arithmetic)?;
    let through = |Entry { row, column, value }: Entry<A::Value>| {
        let chance =
            value.product(&answers[row as usize]).divided(&diagonal[row as usize].divisor()?);
        Some((column as usize, row, chance))
    };
    Ok(region.visits(origins, arithmetic)?.into_iter().filter_map(through).collect())
}

/// By the number of each set that `is_wanted`. A solve follows the runs until they first enter it.
pub(super) fn through_sets<A: Arithmetic>(
    objective: &Objective,
    (sets, is_wanted): (&Sets, &[bool]),
    origins: Origins,
    answers: &[A::Value],
    arithmetic: &A,
) -> Result<Figures<u32, A::Value>> {
    let (rows, reachability) = (&objective.model.rows, objective.reachability);
    let is_on_the_way =
        |state: usize| !reachability.target[state] && reachability.is_possible(state);
    let mut figures = Figures::default();
    for (set, (_, states)) in sets.iter().enumerate().filter(|(set, _)| is_wanted[*set]) {
        arithmetic.effort().check(Phase::Substituting, set, sets.len())?;
        let mut is_removed = vec![false; rows.len()];
        states.iter().for_each(|&state| is_removed[state as usize] = is_on_the_way(state as usize));
        let starts = origins.states.iter().copied();
        let components =
            Components::new(rows, starts, |state| is_on_the_way(state) && !is_removed[state]);
        let leads_there = components.leading_to(rows, |state| is_removed[state]);
        let region = Region::new(rows, &components, &leads_there, origins.states);
        let source = &mut |state, row: &mut Sparse<A::Value>| {
            let entering = rows.row(state).filter(|&(to, _)| is_removed[to]);
            row.extend(entering.map(|(to, weight)| (0, answers[to].times(&weight.into()))));
        };
        let query = SolveRequest {
            source,
            keep: &|state| region.start_number(state).is_some(),
            sums: &|_, _| (),
        };
        for Entry { row, value, .. } in
            Solver::new(region.system(false), arithmetic, false).solve(query)?.kept
        {
            if let Some(number) = region.start_number(row as usize) {
                figures.push(number as usize, set as u32, value);
            }
        }
        for (number, &start) in
            origins.states.iter().enumerate().filter(|(_, start)| is_removed[**start])
        {
            figures.push(number, set as u32, answers[start].clone());
        }
    }
    Ok(figures.by_subject(origins, arithmetic))
}

/// That of A⁻¹, for each state of the system. An entry of the diagonal depends only on its own block, so all the blocks
/// are solved side by side, and each is factored once.
fn diagonal<A: Arithmetic>(
    system: System,
    components: &Components,
    arithmetic: &A,
) -> Result<Vec<A::Value>> {
    let largest = system.largest_block();
    let instead = "ask for the chance of reaching the target while one state is avoided";
    limits::check_diagonal(largest, "removal effects", instead)?;
    let mut places = vec![0; components.of.len()];
    for members in components.members.iter() {
        members.iter().enumerate().for_each(|(place, &member)| places[member as usize] = place);
    }
    let mut solver = Solver::new(system.unlinked(), arithmetic, largest > DIAGONAL_BATCH);
    let mut diagonal = vec![A::Value::default(); places.len()];
    for batch in 0..largest.div_ceil(DIAGONAL_BATCH) {
        let keep = &|state: usize| places[state] / DIAGONAL_BATCH == batch;
        let source = &mut |state: usize, row: &mut Sparse<A::Value>| {
            row.extend(keep(state).then(|| (places[state] as u32, arithmetic.integer(1))));
        };
        for entry in solver.solve(SolveRequest { source, keep, sums: &|_, _| () })?.kept {
            if entry.column as usize == places[entry.row as usize] {
                diagonal[entry.row as usize] = entry.value;
            }
        }
    }
    Ok(diagonal)
}
