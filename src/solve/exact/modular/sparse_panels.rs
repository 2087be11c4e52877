//! Sparse matrices of residues, in panels of rows that fill the vector lanes.
//!
//! A panel lists the columns in which any of its rows has an entry. Neighbouring rows mostly share
//! their columns, so a product takes far fewer steps than the matrix has entries.

use crate::graph::groups::Groups;
use crate::number::kernels::{Aligned, Column, Kernel, PANEL};
use crate::solve::field::{Field, PRODUCTS_PER_SUM, widened};

/// An entry of a matrix.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub(super) row: u32,
    pub(super) column: u32,
    pub(super) value: i32,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct SparsePanels {
    /// By panel, where each of the `columns` stands in the matrix.
    indices: Groups,
    columns: Aligned<Column>,
}

impl SparsePanels {
    /// No panels yet, but room for so many columns.
    pub(super) fn with_capacity(columns: usize) -> Self {
        Self { indices: Groups::default(), columns: Aligned::with_capacity(0, columns) }
    }

    pub(super) fn from_cells(height: usize, width: usize, cells: &[Cell]) -> Self {
        let by_panel = cells.iter().map(|&cell| (cell.row as usize / PANEL, cell));
        let mut panels = Self::with_capacity(cells.len());
        // Where each column was last stored, counted from 1.
        let (mut places, mut indices) = (vec![0; width], Vec::new());
        for cells in Groups::by_key(height.div_ceil(PANEL), by_panel).iter() {
            let earlier = panels.columns.len();
            for cell in cells {
                let place = &mut places[cell.column as usize];
                if *place <= earlier {
                    indices.push(cell.column);
                    panels.columns.push([0; PANEL]);
                    *place = panels.columns.len();
                }
                panels.columns[*place - 1][cell.row as usize % PANEL] = cell.value;
            }
            panels.indices.push(indices.drain(..));
        }
        panels
    }

    /// Appends a panel.
    #[inline(always)]
    pub(super) fn push(&mut self, columns: &[(u32, Column)]) {
        self.indices.push(columns.iter().map(|&(index, _)| index));
        for &(_, column) in columns {
            self.columns.push(column);
        }
    }

    /// The number of panels.
    pub(super) fn count(&self) -> usize {
        self.indices.len()
    }

    /// The stored entries, zeros included.
    pub(super) fn size(&self) -> usize {
        PANEL * self.columns.len()
    }

    /// A panel's columns, and where they stand.
    #[inline(always)]
    pub(super) fn panel(&self, panel: usize) -> (&[u32], &[Column]) {
        let indices = &self.indices[panel];
        (indices, &self.columns[self.indices.offsets()[panel]..][..indices.len()])
    }

    /// Gives `take` the product of a panel with `x`, in parts that do not overflow.
    #[inline(always)]
    pub(super) fn multiply(
        &self,
        kernel: Kernel,
        panel: usize,
        x: &[i32],
        mut take: impl FnMut([i64; PANEL]),
    ) {
        let (mut indices, mut columns) = self.panel(panel);
        while !indices.is_empty() {
            let count = indices.len().min(PRODUCTS_PER_SUM);
            let factors = indices[..count].iter().map(|&index| x[index as usize]);
            take(kernel.combination(columns[..count].iter().zip(factors)));
            (indices, columns) = (&indices[count..], &columns[count..]);
        }
    }

    /// Takes a panel's product with `x` off the same panel of `x`.
    #[inline(always)]
    pub(super) fn substitute(&self, field: Field, panel: usize, x: &mut [Column]) {
        let mut own = x[panel];
        self.multiply(
            field.kernel,
            panel,
            x.as_flattened(),
            #[inline(always)]
            |products| own = field.subtract(widened(own), products),
        );
        x[panel] = own;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accumulators_hold_at_their_limit() {
        let field = Field::all().next().unwrap();
        let largest = ((field.prime + 1) / 2) as i32;
        for width in [PRODUCTS_PER_SUM, PRODUCTS_PER_SUM + 1, 5 * PRODUCTS_PER_SUM] {
            for value in [largest, -largest] {
                let cell = |column| Cell { row: 0, column, value };
                let cells: Vec<_> = (0..width as u32).map(cell).collect();
                let mut x = vec![[largest; PANEL]; width.div_ceil(PANEL)];
                SparsePanels::from_cells(1, width, &cells).substitute(field, 0, &mut x);
                let exact = i128::from(largest) * (1 - width as i128 * i128::from(value));
                assert_eq!((exact - i128::from(x[0][0])) % i128::from(field.prime), 0);
            }
        }
    }
}
