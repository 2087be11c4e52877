//! Fitting a chain of order 1 to symbols that go by numbers. A table takes the counts, so no move is looked up.

use crate::chain::edges::ScaledRows;
use crate::chain::model::Model;
use crate::chain::names::{NameTable, Names};
use crate::graph::rows::Rows;
use crate::number::naturals::Naturals;
use crate::{Chain, Error, Result, StateId, WeightKind};

/// A table for the pairs of so many symbols takes 128 MB, of which only the parts in use are written.
pub(crate) const MAX_NUMBERED: usize = 4000;

/// What a [`Fitter`](super::Fitter) would give for sequences of numbers among some names, each followed by any `end`.
pub(crate) fn fit_numbered(
    names: &NameTable,
    sequences: impl Iterator<Item: Iterator<Item = u32>>,
    end: Option<u32>,
) -> Result<Chain> {
    let (width, mut states) = (names.len(), Vec::new());
    // A last row is for the starts.
    let (mut counts, mut is_seen) = (vec![0; (width + 1) * width], vec![false; width]);
    for sequence in sequences {
        let last = count(width, sequence, &mut counts, &mut is_seen, &mut states);
        count(
            last,
            end.into_iter().filter(|_| last < width),
            &mut counts,
            &mut is_seen,
            &mut states,
        );
    }
    if states.is_empty() {
        return Err(Error::Empty);
    }
    let row = |from: usize| {
        let own = &counts[from * width..][..width];
        (0..).zip(states.iter().map(|&to| own[to])).filter(|&(_, count)| count > 0)
    };
    let (mut offsets, mut columns, mut own_names) = (vec![0], Vec::new(), NameTable::default());
    let (mut weights, mut totals) = (Naturals::default(), Naturals::default());
    for &from in &states {
        for (to, count) in row(from) {
            columns.push(to);
            weights.push_word(count);
        }
        totals.push(weights.sum(offsets[offsets.len() - 1]..columns.len()));
        offsets.push(columns.len());
        own_names.intern(names.get(from));
    }
    let rows = ScaledRows { rows: Rows::new(offsets, columns, weights, totals), scales: None };
    Chain::from_model(Model::new(rows, WeightKind::Counts, Names::Listed(own_names)))
        .with_start(row(width).map(|(to, count)| (StateId::new(to as usize), count)))
}

/// Counts the moves of a sequence that follows a symbol, and gives its last. The `states` come in their order of appearance.
#[inline]
fn count(
    mut from: usize,
    sequence: impl Iterator<Item = u32>,
    counts: &mut [u64],
    is_seen: &mut [bool],
    states: &mut Vec<usize>,
) -> usize {
    for to in sequence.map(|symbol| symbol as usize) {
        if !is_seen[to] {
            is_seen[to] = true;
            states.push(to);
        }
        counts[from * is_seen.len() + to] += 1;
        from = to;
    }
    from
}
