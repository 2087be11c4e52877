//! A = L·U modulo a prime: sparse panels first, then a dense block once the rest has filled in.

use super::dense_lu::DenseLu;
use super::failure::Failure;
use super::panels::Panels;
use super::residue_matrix::ResidueMatrix;
use super::sparse_lu::SparseLu;
use crate::monitor::Reporter;
use crate::number::kernels::Column;
use crate::solve::field::Field;

#[derive(Debug)]
pub(super) struct Factors {
    sparse: SparseLu,
    dense: DenseLu,
}

impl Factors {
    /// Factors `diagonal + rest`, which should take about `fill` entries.
    pub(super) fn new(
        field: Field,
        diagonal: &[Column],
        rest: &ResidueMatrix,
        fill: usize,
        reporter: &Reporter,
    ) -> Result<Self, Failure> {
        let all_dense = |mut panels: Panels| {
            let pivots = diagonal.as_flattened().iter().enumerate();
            pivots.for_each(|(row, &pivot)| panels.set(row, row, pivot));
            (SparseLu::empty(), panels)
        };
        let (sparse, block) = match rest {
            ResidueMatrix::Sparse(rest) => SparseLu::new(field, diagonal, rest, fill, reporter)?,
            ResidueMatrix::Dense(panels) => all_dense(panels.clone()),
            ResidueMatrix::Short(panels) => all_dense(panels.widened()),
            ResidueMatrix::Flat(_) => unreachable!("a square matrix is not flat"),
        };
        Ok(Self { sparse, dense: DenseLu::new(field, block, reporter)? })
    }

    /// The stored entries, zeros included.
    pub(super) fn size(&self) -> usize {
        self.sparse.lower.size() + self.sparse.upper.size() + self.dense.entries()
    }

    /// Multiplies some vectors by A⁻¹ modulo the prime. They stand end to end in `x`.
    #[inline(always)]
    pub(super) fn solve(&self, field: Field, x: &mut [Column]) {
        let SparseLu { lower, upper } = &self.sparse;
        let length = upper.count() + self.dense.panel_count();
        for panel in 0..lower.count() {
            for x in x.chunks_mut(length) {
                lower.substitute(field, panel, x);
            }
        }
        self.dense.solve(field, x, length);
        for panel in (0..upper.count()).rev() {
            for x in x.chunks_mut(length) {
                upper.substitute(field, panel, x);
            }
        }
    }
}
