//! A dense matrix modulo a prime as L·U, in square blocks the height of a panel.
//!
//! U has identity blocks on its diagonal, and L's diagonal blocks are stored inverted. Factoring and
//! solving are then nothing but products of a panel with a vector.

use super::failure::Failure;
use super::panels::Panels;
use crate::monitor::{Phase, Reporter};
use crate::number::kernels::{Column, PANEL};
use crate::solve::field::{Field, PRODUCTS_PER_SUM, widened};

#[derive(Debug)]
pub(super) struct DenseLu(Panels);

impl DenseLu {
    /// Factors a square matrix, a column of blocks at a time (Crout's order).
    pub(super) fn new(field: Field, matrix: Panels, reporter: &Reporter) -> Result<Self, Failure> {
        let (size, mut lu) = (matrix.width(), Self(matrix));
        let mut upper = vec![0; PANEL * size];
        for first in (0..size).step_by(PANEL) {
            reporter.report(Phase::Factoring, first, size)?;
            let factored = field.run(
                #[inline(always)]
                |field| lu.factor_columns(field, first, &mut upper),
            );
            factored.ok_or(Failure::ZeroPivot)?;
        }
        Ok(lu)
    }

    pub(super) fn entries(&self) -> usize {
        self.0.width().pow(2)
    }

    pub(super) fn panel_count(&self) -> usize {
        self.0.width() / PANEL
    }

    /// `upper` takes a copy of each of these columns of U, in one piece.
    #[inline(always)]
    fn factor_columns(&mut self, field: Field, first: usize, upper: &mut [i32]) -> Option<()> {
        let width = self.0.width();
        for (panel, top) in (0..width).step_by(PANEL).enumerate() {
            let (mut block, done) = (*self.0.block_mut(panel, first), top.min(first));
            // A piece of the panel stays in the first-level cache for all the columns.
            for start in (0..done).step_by(PRODUCTS_PER_SUM) {
                let piece = start..done.min(start + PRODUCTS_PER_SUM);
                for (own, upper) in block.iter_mut().zip(upper.chunks(width)) {
                    let products =
                        self.0.product(field.kernel, panel, start, &upper[piece.clone()]);
                    *own = field.subtract(widened(*own), products);
                }
            }
            if top < first {
                for (own, upper) in block.iter_mut().zip(upper.chunks_mut(width)) {
                    *own = self.divide(field, panel, *own);
                    upper[top..][..PANEL].copy_from_slice(own);
                }
            }
            *self.0.block_mut(panel, first) = block;
            if top == first {
                invert(field, self.0.block_mut(panel, first))?;
            }
            self.0.seal(field.kernel, panel, first);
        }
        Some(())
    }

    /// Multiplies by the inverse of a panel's diagonal block.
    #[inline(always)]
    fn divide(&self, field: Field, panel: usize, x: Column) -> Column {
        field.reduce_all(self.0.product(field.kernel, panel, panel * PANEL, &x))
    }

    /// Multiplies the last panels of some vectors by A⁻¹. The vectors have `length` panels each, and stand
    /// end to end in `x`.
    #[inline(always)]
    pub(super) fn solve(&self, field: Field, x: &mut [Column], length: usize) {
        let count = self.panel_count();
        for panel in 0..count {
            for x in x.chunks_mut(length) {
                let (before, rest) = x[length - count..].split_at_mut(panel);
                let own = self.0.subtract_product(field, rest[0], panel, 0, before.as_flattened());
                rest[0] = self.divide(field, panel, own);
            }
        }
        for panel in (0..count).rev() {
            for x in x.chunks_mut(length) {
                let (before, after) = x[length - count..].split_at_mut(panel + 1);
                let (own, next) = (before[panel], (panel + 1) * PANEL);
                before[panel] =
                    self.0.subtract_product(field, own, panel, next, after.as_flattened());
            }
        }
    }
}

/// Gauss-Jordan in place. Lines are only written whole, since reading a vector waits long for a write to
/// one of its lanes.
#[inline(always)]
pub(super) fn invert(field: Field, block: &mut [Column; PANEL]) -> Option<()> {
    for pivot in 0..PANEL {
        let (inverse, unit) = (field.inverse(block[pivot][pivot])?, IDENTITY[pivot]);
        // The line becomes 1 + inverse at the pivot, so subtracting it leaves −factor·inverse there.
        let line = field.reduce_all(field.kernel.dense(&[block[pivot], unit], &[inverse; 2]));
        for other in block.iter_mut().filter(|other| other[pivot] != 0) {
            *other = field.subtract(widened(*other), field.kernel.dense(&[line], &[other[pivot]]));
        }
        block[pivot] = field.subtract(widened(line), widened(unit));
    }
    Some(())
}

pub(super) static IDENTITY: [Column; PANEL] = {
    let (mut identity, mut row) = ([[0; PANEL]; PANEL], 0);
    while row < PANEL {
        identity[row][row] = 1;
        row += 1;
    }
    identity
};
