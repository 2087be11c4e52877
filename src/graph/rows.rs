//! A sparse square matrix of natural numbers, or of formulas.

use std::ops::Range;
use std::sync::Arc;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};
use smallvec::SmallVec;

use super::groups::Pattern;
use super::postponed::{Postponed, corrected_sum};
use crate::number::formula::Formula;
use crate::number::naturals::Naturals;
use crate::number::plain::PlainFloat;
use crate::number::scalar::Scalar;
use crate::number::sums::merge_repeats;

/// Compressed rows. Each row's columns ascend, and every stored weight is positive.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    offsets: Vec<usize>,
    columns: Vec<u32>,
    weights: Naturals,
    totals: Naturals,
    /// If there are formulas, they are the weights and the totals, and the numbers only hold their places.
    formulas: Option<Box<RowFormulas>>,
    /// If there are floats, they stand for the weights and the totals, and no row is added.
    postponed: Option<Arc<Postponed>>,
}

#[derive(Clone, Debug, Default)]
struct RowFormulas {
    weights: Vec<Formula>,
    totals: Vec<Formula>,
}

impl Rows {
    /// Row `i` is `offsets[i]..offsets[i + 1]` of `columns` and `weights`, and sums to `totals[i]`.
    pub(crate) fn new(
        offsets: Vec<usize>,
        columns: Vec<u32>,
        weights: Naturals,
        totals: Naturals,
    ) -> Self {
        Self { offsets, columns, weights, totals, formulas: None, postponed: None }
    }

    /// Rows whose weights are the shortest decimals of some floats. Each row sums to about 1, or is empty.
    pub(crate) fn of_floats(offsets: Vec<usize>, columns: Vec<u32>, floats: Vec<f64>) -> Self {
        Self { offsets, columns, postponed: Some(Postponed::new(floats).into()), ..Self::empty() }
    }

    /// What each row [of floats](Self::of_floats) is multiplied by to make it whole.
    pub(crate) fn scales(&self) -> Option<&Naturals> {
        Some(&self.postponed.as_ref()?.exact(&self.offsets).scales)
    }

    /// Each entry's share of its row, within [`CHANCE_ROUNDINGS`](super::postponed::CHANCE_ROUNDINGS), unless it is too small
    /// for that. There are no formulas.
    pub(crate) fn chances(&self, row: usize) -> impl Iterator<Item = Option<f64>> {
        let floats = self
            .postponed
            .as_ref()
            .map(|own| (&own.floats, 1.0 / corrected_sum(&own.floats[self.span(row)])));
        self.span(row).map(move |entry| match floats {
            Some((floats, unit)) => Some(floats[entry] * unit),
            None => f64::of_ratio(&self.weights.get(entry), &self.totals.get(row))
                .map(|(chance, _)| chance),
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Where a row stands in [`Self::weights`].
    #[inline]
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

    #[inline]
    pub(crate) fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.span(row)]
    }

    #[inline]
    pub(crate) fn pattern(&self) -> Pattern<'_> {
        Pattern { offsets: &self.offsets, columns: &self.columns }
    }

    #[inline]
    pub(crate) fn weights(&self) -> &Naturals {
        self.postponed.as_ref().map_or(&self.weights, |own| &own.exact(&self.offsets).weights)
    }

    /// A row's columns and weights.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, UBig)> + '_ {
        self.span(row).map(|entry| (self.columns[entry] as usize, self.weights().get(entry)))
    }

    /// Where an entry stands in [`Self::weights`], if it is not zero.
    #[inline]
    pub(crate) fn find(&self, row: usize, column: usize) -> Option<usize> {
        Some(self.offsets[row] + self.columns(row).binary_search(&(column as u32)).ok()?)
    }

    pub(crate) fn weight(&self, row: usize, column: usize) -> UBig {
        self.find(row, column).map_or(UBig::ZERO, |entry| self.weights().get(entry))
    }

    /// For each row, whether another row has an entry in its column.
    pub(crate) fn entered(&self) -> Vec<bool> {
        let mut entered = vec![false; self.len()];
        for from in 0..self.len() {
            for &to in self.columns(from) {
                entered[to as usize] |= to as usize != from;
            }
        }
        entered
    }

    #[inline]
    pub(crate) fn totals(&self) -> &Naturals {
        self.postponed.as_ref().map_or(&self.totals, |own| &own.exact(&self.offsets).totals)
    }

    /// The number of stored weights.
    pub(crate) fn entry_count(&self) -> usize {
        self.columns.len()
    }

    /// A row's total without its diagonal entry: the weight of leaving.
    #[inline]
    pub(crate) fn leaving(&self, row: usize) -> UBig {
        match self.find(row, row) {
            Some(entry) => self.total(row) - self.weights().get(entry),
            None => self.total(row),
        }
    }

    pub(crate) fn has_formulas(&self) -> bool {
        self.formulas.is_some()
    }

    /// An entry's weight. This and the next four serve rows of formulas too.
    #[inline]
    pub(crate) fn entry_as<C: Scalar>(&self, entry: usize) -> C {
        C::choose(
            || self.weights().get(entry).into(),
            || Some(&self.formulas.as_ref()?.weights[entry]),
        )
    }

    pub(crate) fn weight_as<C: Scalar>(&self, row: usize, column: usize) -> C {
        self.find(row, column).map(|entry| self.entry_as(entry)).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn row_as<C: Scalar>(
        &self,
        row: usize,
    ) -> impl ExactSizeIterator<Item = (usize, C)> {
        self.span(row).map(|entry| (self.columns[entry] as usize, self.entry_as(entry)))
    }

    #[inline]
    pub(crate) fn total_as<C: Scalar>(&self, row: usize) -> C {
        C::choose(|| self.total(row).into(), || Some(&self.formulas.as_ref()?.totals[row]))
    }

    pub(crate) fn leaving_as<C: Scalar>(&self, row: usize) -> C {
        match self.find(row, row) {
            Some(entry) => self.total_as::<C>(row) - self.entry_as(entry),
            None => self.total_as(row),
        }
    }

    /// The rows of some states, with their columns moved to new places. Weights that land in one place
    /// add up, and those with no place are dropped, but each row keeps its total.
    pub(crate) fn moved(&self, states: &[u32], place: impl Fn(usize) -> Option<u32>) -> Self {
        match self.has_formulas() {
            true => self.moved_as::<Formula>(states, place),
            false => self.moved_as::<IBig>(states, place),
        }
    }

    fn moved_as<C: Scalar>(&self, states: &[u32], place: impl Fn(usize) -> Option<u32>) -> Self {
        let (mut moved, mut row) = (Self::empty(), Vec::<(u32, C)>::new());
        for &state in states {
            row.extend(
                self.row_as(state as usize).filter_map(|(to, weight)| Some((place(to)?, weight))),
            );
            merge_repeats(&mut row);
            moved.push_as(row.drain(..), self.total_as(state as usize));
        }
        moved
    }

    /// Appends one of some other rows, or else an empty one, with each column moved to a place of its own.
    pub(crate) fn push_moved(
        &mut self,
        other: &Self,
        row: Option<usize>,
        place: impl Fn(u32) -> u32,
    ) {
        let mut entries: SmallVec<[_; 8]> = row
            .into_iter()
            .flat_map(|row| other.span(row))
            .map(|entry| (place(other.columns[entry]), entry))
            .collect();
        entries.sort_unstable();
        if self.has_formulas() || other.has_formulas() {
            self.hold_formulas();
            let total = row.map_or_else(Formula::default, |row| other.total_as(row));
            return self.push_as(
                entries.into_iter().map(|(to, entry)| (to, other.entry_as(entry))),
                total,
            );
        }
        self.push(
            entries.into_iter().map(|(to, entry)| (to, other.weights().get(entry))),
            row.map_or(UBig::ZERO, |row| other.total(row)),
        );
    }

    /// Makes the numbers so far formulas, so that formulas can follow them.
    fn hold_formulas(&mut self) {
        let of = |numbers: &Naturals| (0..numbers.len()).map(|at| numbers.get(at).into()).collect();
        self.formulas.get_or_insert_with(|| {
            RowFormulas { weights: of(&self.weights), totals: of(&self.totals) }.into()
        });
    }

    /// The same rows, where each move is made only with the chance `kept / whole` and the rest leaks.
    pub(crate) fn leaking(&self, kept: &UBig, whole: &UBig) -> Self {
        let mut leaking = Self::empty();
        for row in 0..self.len() {
            leaking.push(
                self.row(row).map(|(to, weight)| (to as u32, weight * kept)),
                self.total(row) * whole,
            );
        }
        leaking
    }

    /// The same rows, of which some have lost their entries.
    pub(crate) fn emptied(&self, is_emptied: &[bool]) -> Self {
        let mut rows = Self::empty();
        for (row, &is_emptied) in is_emptied.iter().enumerate() {
            let count = if is_emptied { 0 } else { usize::MAX };
            match self.has_formulas() {
                true => {
                    let total = if is_emptied { Formula::default() } else { self.total_as(row) };
                    rows.push_as(
                        self.row_as::<Formula>(row)
                            .take(count)
                            .map(|(to, weight)| (to as u32, weight)),
                        total,
                    )
                }
                false => rows.push(
                    self.row(row).take(count).map(|(to, weight)| (to as u32, weight)),
                    if is_emptied { UBig::ZERO } else { self.total(row) },
                ),
            }
        }
        rows
    }

    pub(crate) fn empty() -> Self {
        Self::new(vec![0], Vec::new(), Naturals::default(), Naturals::default())
    }

    /// Appends a row whose columns ascend.
    pub(crate) fn push(&mut self, row: impl IntoIterator<Item = (u32, UBig)>, total: UBig) {
        let row = row.into_iter();
        match self.has_formulas() {
            true => self.push_as::<Formula>(row.map(|(to, x)| (to, x.into())), total.into()),
            false => self.push_as::<IBig>(row.map(|(to, x)| (to, x.into())), total.into()),
        }
    }

    /// Every row is given in the same kind of scalar.
    #[inline]
    pub(crate) fn push_as<C: Scalar>(&mut self, row: impl IntoIterator<Item = (u32, C)>, total: C) {
        for (column, weight) in row {
            let (number, formula) = weight.into_stored();
            self.columns.push(column);
            self.weights.push(number.unsigned_abs());
            if let Some(formula) = formula {
                self.formulas.get_or_insert_default().weights.push(formula);
            }
        }
        let (number, formula) = total.into_stored();
        self.offsets.push(self.columns.len());
        self.totals.push(number.unsigned_abs());
        if let Some(formula) = formula {
            self.formulas.get_or_insert_default().totals.push(formula);
        }
    }

    /// A row's sum, which is 0 for an empty row. It includes any weight that leaks.
    #[inline]
    pub(crate) fn total(&self, row: usize) -> UBig {
        self.totals().get(row)
    }
}
