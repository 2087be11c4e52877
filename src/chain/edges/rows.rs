//! From a list of moves to a chain's rows, with a share of the states for each thread.

use std::ops::Range;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::list::{ByState, Edges};
use super::row::{LargeRow, SmallRow, ascending_order};
use crate::graph::rows::Rows;
use crate::number::naturals::Naturals;
use crate::parallel::try_map;
use crate::{Error, Remedy};

const MAX_MOVES: usize = 4_000_000_000;

/// About how many multiplications' time it takes to put one move in its row.
pub(super) const WORK_PER_MOVE: usize = 5;

/// How many rows are loaded at a time, and the most stretches among them. A stretch takes up to
/// four cache lines of 64 bytes, so that is 128 KiB at most, well within a second-level cache.
const PREFETCHED_ROWS: usize = 64;
const PREFETCHED_STRETCHES: usize = 512;

/// Why moves could not become rows.
pub(crate) enum RowFault {
    Sum { state: usize, sum: RBig },
    Other(Error),
}

impl RowFault {
    pub(crate) fn into_error(self, name: impl FnOnce(usize) -> String) -> Error {
        match self {
            Self::Sum { state, sum } => Error::RowSum { state: name(state), sum: sum.to_string() },
            Self::Other(error) => error,
        }
    }
}

/// Rows of integers, and what each row's given weights were multiplied by to make them so.
#[derive(Debug)]
pub(crate) struct ScaledRows {
    pub(crate) rows: Rows,
    /// `None` if every weight was a whole number already.
    pub(crate) scales: Option<Naturals>,
}

impl Edges {
    /// Sorts the moves into rows, adds up repeats and scales each row to integers.
    ///
    /// A row that does not sum to 1 is a fault, unless the weights are whole numbers or its state
    /// and the two parts of its sum are `tolerated`.
    pub(crate) fn to_rows(
        &self,
        states: usize,
        tolerated: impl FnMut(usize, &UBig, &UBig) -> bool,
    ) -> Result<ScaledRows, RowFault> {
        if self.len() > MAX_MOVES {
            return Err(too_large(format!("the chain has more than {MAX_MOVES} moves")));
        }
        let (by_state, work) = (self.by_state(states), WORK_PER_MOVE * self.len());
        let shares = by_state.shares(work);
        let parts = try_map(shares, work, |share| RowShare::of(self, &by_state, share, states))?;
        let whole = parts.into_iter().reduce(RowShare::followed_by).unwrap_or_default();
        whole.check_sums(tolerated)?;
        let RowShare { offsets, columns, weights, totals, scales } = whole;
        Ok(ScaledRows { rows: Rows::new(offsets, columns, weights, totals), scales })
    }
}

/// The rows of some consecutive states, laid out as in [`Rows`].
#[derive(Default)]
struct RowShare {
    offsets: Vec<usize>,
    columns: Vec<u32>,
    weights: Naturals,
    totals: Naturals,
    /// `None` if the weights are counts.
    scales: Option<Naturals>,
}

impl RowShare {
    fn of(
        edges: &Edges,
        by_state: &ByState,
        share: Range<usize>,
        states: usize,
    ) -> Result<Self, RowFault> {
        // The first part has room for all, since the others are appended to it.
        let (rows, moves) = if share.start == 0 {
            (states, edges.len())
        } else {
            (share.len(), by_state.count(share.clone()))
        };
        let mut part = Self::with_capacity(rows, moves, edges.are_counts());
        let mut row = SmallRow::default();
        for state in share.clone() {
            if state.is_multiple_of(PREFETCHED_ROWS) {
                prefetch(edges, by_state, state..share.end.min(state + PREFETCHED_ROWS));
            }
            if let Some(stretch) = by_state.only_stretch(state)
                && part.push_as_given(edges, stretch).is_some()
            {
                continue;
            }
            if row.fill(edges, by_state.stretches(state), states).is_some() {
                part.push_small(&row);
            } else {
                part.push_large(LargeRow::of(edges, by_state.of(state)).ok_or_else(|| {
                    too_large("one row's fractions need over 2 GiB on one denominator".into())
                })?);
            }
        }
        Ok(part)
    }

    fn with_capacity(rows: usize, moves: usize, are_counts: bool) -> Self {
        let mut offsets = Vec::with_capacity(rows + 1);
        offsets.push(0);
        Self {
            offsets,
            columns: Vec::with_capacity(moves),
            weights: Naturals::with_capacity(moves),
            totals: Naturals::with_capacity(rows),
            scales: (!are_counts).then(|| Naturals::with_capacity(rows)),
        }
    }

    /// Copies moves that are a row already: short, over one denominator, and in order unless they are few. Generated
    /// files have mostly such rows.
    #[inline(always)]
    fn push_as_given(&mut self, edges: &Edges, moves: Range<usize>) -> Option<()> {
        let (targets, weights) =
            (&edges.targets[moves.clone()], edges.numerators.small(moves.clone())?);
        let scale = if self.scales.is_some() { edges.denominators.shared_word(moves)? } else { 1 };
        if targets.len() > 2
            && let Some(order) = ascending_order(targets.iter().copied())
        {
            self.push_in_order(
                targets,
                weights,
                order[..targets.len()].iter().map(|&place| place.into()),
            );
        } else if targets.is_sorted_by(|a, b| a < b) {
            self.push_in_order(targets, weights, 0..targets.len());
        } else if targets.is_sorted_by(|a, b| a > b) {
            self.push_in_order(targets, weights, (0..targets.len()).rev());
        } else {
            return None;
        }
        self.scales.iter_mut().for_each(|scales| scales.push_word(scale));
        Some(())
    }

    #[inline(always)]
    fn push_in_order(
        &mut self,
        targets: &[u32],
        weights: &[u64],
        order: impl Iterator<Item = usize> + Clone,
    ) {
        let total = weights.iter().map(|&weight| u128::from(weight)).sum();
        self.columns.extend(order.clone().map(|place| targets[place]));
        self.weights.extend_up_to(total, order.map(|place| weights[place].into()));
        self.offsets.push(self.columns.len());
        self.totals.push_double_word(total);
    }

    #[inline]
    fn push_small(&mut self, row: &SmallRow) {
        self.columns.extend(row.entries.iter().map(|&(to, _)| to));
        self.offsets.push(self.columns.len());
        self.weights.extend_up_to(row.total, row.entries.iter().map(|&(_, weight)| weight));
        self.totals.push_double_word(row.total);
        if let Some(scales) = &mut self.scales {
            scales.push_double_word(row.scale);
        }
    }

    fn push_large(&mut self, row: LargeRow) {
        let first = self.columns.len();
        for (to, weight) in row.entries {
            self.columns.push(to);
            self.weights.push(weight);
        }
        self.offsets.push(self.columns.len());
        self.totals.push(self.weights.sum(first..self.columns.len()));
        if let Some(scales) = &mut self.scales {
            scales.push(row.scale);
        }
    }

    fn followed_by(mut self, later: Self) -> Self {
        let start = self.columns.len();
        self.offsets.extend(later.offsets[1..].iter().map(|offset| start + offset));
        self.columns.extend(later.columns);
        self.weights.append(later.weights);
        self.totals.append(later.totals);
        if let (Some(scales), Some(later)) = (&mut self.scales, later.scales) {
            scales.append(later);
        }
        self
    }

    /// A row of probabilities sums to its total over its scale.
    fn check_sums(
        &self,
        mut tolerated: impl FnMut(usize, &UBig, &UBig) -> bool,
    ) -> Result<(), RowFault> {
        let Some(scales) = &self.scales else { return Ok(()) };
        for state in 0..self.totals.len() {
            if self.totals.word(state).is_some_and(|total| scales.word(state) == Some(total)) {
                continue;
            }
            let (total, scale) = (self.totals.get(state), scales.get(state));
            if total != scale && !total.is_zero() && !tolerated(state, &total, &scale) {
                return Err(RowFault::Sum { state, sum: RBig::from_parts(total.into(), scale) });
            }
        }
        Ok(())
    }
}

/// Loads the moves of some states into the cache. States are numbered as they first appear, so
/// their moves may lie anywhere. Here the waits for memory overlap; row by row they would add up.
fn prefetch(edges: &Edges, by_state: &ByState, states: Range<usize>) {
    let mut sum = 0;
    for stretch in states.flat_map(|state| by_state.stretches(state)).take(PREFETCHED_STRETCHES) {
        for edge in [stretch.start, stretch.end - 1] {
            sum ^= u64::from(edges.targets[edge]) ^ edges.numerators.word(edge).unwrap_or(0);
        }
    }
    std::hint::black_box(sum);
}

fn too_large(estimate: String) -> RowFault {
    RowFault::Other(Error::too_large(estimate, [Remedy::edit("make the model smaller")]))
}
