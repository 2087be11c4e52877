//! A guess at a fundamental matrix. Nothing about it is trusted.

use crate::Result;
use crate::monitor::{Phase, Reporter};
use crate::number::kernels::matrix::Matrix;

/// So few states are eliminated one at a time.
const SMALL: usize = 24;

pub(super) fn part(
    matrix: &Matrix,
    rows: impl ExactSizeIterator<Item = usize>,
    columns: impl ExactSizeIterator<Item = usize> + Clone,
) -> Matrix {
    let mut entries = Vec::with_capacity(rows.len() * columns.len());
    for row in rows {
        let own = &matrix.entries[row * matrix.columns..][..matrix.columns];
        entries.extend(columns.clone().map(|column| own[column]));
    }
    Matrix { entries, columns: columns.len() }
}

/// About (I − Q)⁻¹, from that of the early half of the states and that of the late half without them. It recurses once
/// for each halving.
pub(super) fn fundamental(mut moves: Matrix, reporter: &Reporter) -> Result<Matrix> {
    let states = moves.columns;
    if states <= SMALL {
        (0..states).for_each(|state| eliminate(&mut moves, state));
        return Ok(moves);
    }
    reporter.report(Phase::Factoring, 0, states)?;
    let (early, late) = (0..states / 2, states / 2..states);
    let mut among_early = fundamental(part(&moves, early.clone(), early.clone()), reporter)?;
    let back = part(&moves, late.clone(), early.clone());
    let exits = among_early.times(&part(&moves, early, late.clone()).as_right_factor());
    let mut late_moves = part(&moves, late.clone(), late);
    late_moves.add_product(&back, &exits.as_right_factor());
    let among_late = fundamental(late_moves, reporter)?;
    let early_to_late = exits.times(&among_late.as_right_factor());
    let late_to_early =
        among_late.times(&back.times(&among_early.as_right_factor()).as_right_factor());
    among_early.add_product(&exits, &late_to_early.as_right_factor());
    let halves = among_early
        .rows()
        .zip(early_to_late.rows())
        .chain(late_to_early.rows().zip(among_late.rows()));
    moves.entries.clear();
    halves
        .flat_map(|(left, right)| [left, right])
        .for_each(|half| moves.entries.extend_from_slice(half));
    Ok(moves)
}

/// A step of Gauss-Jordan elimination in place, after which a state's column holds the visits to it.
fn eliminate(moves: &mut Matrix, state: usize) {
    let mut own = part(moves, state..state + 1, 0..moves.columns).entries;
    let visits = 1.0 / (1.0 - std::mem::replace(&mut own[state], 1.0));
    for (from, row) in moves.rows_mut().enumerate() {
        let mut chance = std::mem::take(&mut row[state]);
        if from == state {
            row.fill(0.0);
            chance = 1.0;
        }
        row.iter_mut().zip(&own).for_each(|(entry, onward)| *entry += chance * visits * onward);
    }
}
