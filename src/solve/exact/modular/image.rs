//! A block as one prime sees it: its digits and its factors.

use super::factor::Factors;
use super::failure::Failure;
use super::radix::Radix;
use super::sliced::{Sliced, SlicedBuilder};
use crate::graph::ordering::Permutation;
use crate::monitor::Reporter;
use crate::number::kernels::{Column, PANEL};
use crate::solve::block::{Block, Terms};
use crate::solve::field::Field;
use crate::{Error, Result};

pub(super) struct Image {
    pub(super) field: Field,
    pub(super) radix: Radix,
    /// The lowest digits of A's diagonal. They are kept apart since they would spoil a short head.
    /// Ones pad the last panel.
    pub(super) diagonal: Vec<Column>,
    /// The rest of A.
    pub(super) matrix: Sliced,
    pub(super) factors: Factors,
}

impl Image {
    /// The image under the first of `fields` that divides no pivot. The block has so many `entries`
    /// off its diagonal.
    pub(super) fn new(
        block: &Block,
        entries: usize,
        permutation: &Permutation,
        fields: impl Iterator<Item = Field>,
        reporter: &Reporter,
    ) -> Result<Self> {
        let (n, positions, weights) = (block.len(), &permutation.positions, block.rows.weights());
        for field in fields {
            let radix = Radix::new(field);
            let mut matrix = SlicedBuilder::new(field, &radix, (n, n), entries);
            block.for_each_entry(|row, column, entry| {
                let (row, column) = (positions[row] as usize, positions[column] as usize);
                match weights.word(entry) {
                    Some(word) => matrix.set_word(row, column, -(word as i64)),
                    None => matrix.set(row, column, &-weights.get(entry)),
                }
            });
            let mut diagonal = vec![[1; PANEL]; n.div_ceil(PANEL)];
            for (row, &position) in positions.iter().enumerate() {
                let position = position as usize;
                diagonal.as_flattened_mut()[position] =
                    matrix.set_tail(position, position, &block.diagonal(row).into());
            }
            let matrix = matrix.finish();
            match Factors::new(field, &diagonal, &matrix.head, permutation.fill, reporter) {
                Ok(factors) => return Ok(Self { field, radix, diagonal, matrix, factors }),
                Err(Failure::Stopped(error)) => return Err(error),
                Err(Failure::ZeroPivot) => {}
            }
        }
        Err(Error::FailedCheck { check: "every prime divided a pivot" })
    }

    /// The matrix with these rows, each a sum of unknowns.
    pub(super) fn sums(&self, rows: &[Terms], positions: &[u32]) -> Sliced {
        let entries = rows.iter().map(|terms| terms.len()).sum();
        let shape = (rows.len(), positions.len());
        let mut sums = SlicedBuilder::new(self.field, &self.radix, shape, entries);
        for (row, terms) in rows.iter().enumerate() {
            for (column, value) in terms.iter() {
                sums.set(row, positions[*column as usize] as usize, value);
            }
        }
        sums.finish()
    }

    /// The number of unknowns, with the padding.
    pub(super) fn width(&self) -> usize {
        PANEL * self.diagonal.len()
    }

    /// [`Self::step_cost`] in the units of an [`Effort`](crate::solve::effort::Effort). A vector
    /// takes about eight products in the time of one.
    pub(super) fn step_work(&self) -> usize {
        self.step_cost() / 8 + 8 * self.width()
    }

    /// About how many products one digit of one lane takes.
    pub(super) fn step_cost(&self) -> usize {
        self.factors.size() + self.matrix.size() + 16 * self.width()
    }
}
