//! The diagonal of A⁻¹, which tells the chance of ever visiting a state from its visits.

use crate::Result;
use crate::graph::components::Components;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::block::Sparse;
use crate::solve::limits::{self, DIAGONAL_BATCH};
use crate::solve::substitution::{Query, Solver};
use crate::solve::system::System;

/// For each state of the system. An entry of the diagonal depends only on its own block, so all the blocks
/// are solved side by side, and each is factored once.
pub(super) fn diagonal<A: Arithmetic>(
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
        for entry in solver.solve(Query { source, keep, sums: &|_, _| () })?.kept {
            if entry.column as usize == places[entry.row as usize] {
                diagonal[entry.row as usize] = entry.value;
            }
        }
    }
    Ok(diagonal)
}
