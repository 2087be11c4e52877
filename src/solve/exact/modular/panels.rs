//! Dense matrices of residues, in panels of rows that fill the vector lanes.

use crate::number::kernels::{Aligned, Column, ColumnPair, Kernel, PANEL};
use crate::solve::field::{Field, PRODUCTS_PER_SUM, widened};

/// Both sides are padded with zeros to whole square blocks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Panels {
    width: usize,
    columns: Aligned<Column>,
    /// For each sealed block, the excess of [`Kernel::paired`] over it and the blocks to its left.
    excesses: Vec<[i64; PANEL]>,
}

impl Panels {
    pub(super) fn zeros(height: usize, width: usize) -> Self {
        let width = width.next_multiple_of(PANEL);
        Self::new(width, filled([0; PANEL], height.div_ceil(PANEL) * width))
    }

    fn new(width: usize, columns: Aligned<Column>) -> Self {
        Self { width, excesses: vec![[0; PANEL]; columns.len() / PANEL], columns }
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// The number of panels.
    pub(super) fn count(&self) -> usize {
        self.columns.len().checked_div(self.width).unwrap_or(0)
    }

    #[inline]
    pub(super) fn set(&mut self, row: usize, column: usize, value: i32) {
        self.columns[row / PANEL * self.width + column][row % PANEL] = value;
    }

    /// The block of a panel that starts at column `first`.
    #[inline(always)]
    pub(super) fn block_mut(&mut self, panel: usize, first: usize) -> &mut [Column; PANEL] {
        &mut self.columns.as_chunks_mut().0[(panel * self.width + first) / PANEL]
    }

    /// Makes a block ready for products, once it and those to its left have stopped changing.
    #[inline(always)]
    pub(super) fn seal(&mut self, kernel: Kernel, panel: usize, first: usize) {
        let own = kernel.paired(self.block_mut(panel, first), &[0; PANEL]);
        let before = self.excess_before(panel, first);
        self.excesses[(panel * self.width + first) / PANEL] =
            std::array::from_fn(|row| before[row].wrapping_add(own[row]));
    }

    pub(super) fn seal_all(&mut self, kernel: Kernel) {
        kernel.run(
            #[inline(always)]
            |kernel| {
                for block in (0..self.columns.len()).step_by(PANEL) {
                    self.seal(kernel, block / self.width, block % self.width);
                }
            },
        );
    }

    #[inline(always)]
    fn excess_before(&self, panel: usize, first: usize) -> &[i64; PANEL] {
        if first == 0 {
            &[0; PANEL]
        } else {
            &self.excesses[(panel * self.width + first) / PANEL - 1]
        }
    }

    /// A panel's sealed columns from `first` on, times `x`: whole blocks, and at most [`PRODUCTS_PER_SUM`] columns.
    #[inline(always)]
    pub(super) fn product(
        &self,
        kernel: Kernel,
        panel: usize,
        first: usize,
        x: &[i32],
    ) -> [i64; PANEL] {
        let mut sums = kernel.paired(&self.columns[panel * self.width + first..], x);
        let ends =
            self.excess_before(panel, first).iter().zip(self.excess_before(panel, first + x.len()));
        for (sum, (&before, &through)) in sums.iter_mut().zip(ends) {
            *sum = sum.wrapping_add(before).wrapping_sub(through);
        }
        sums
    }

    /// `start` less [`Self::product`] for any number of blocks, reduced.
    #[inline(always)]
    pub(super) fn subtract_product(
        &self,
        field: Field,
        mut start: Column,
        panel: usize,
        first: usize,
        x: &[i32],
    ) -> Column {
        for (first, x) in (first..).step_by(PRODUCTS_PER_SUM).zip(x.chunks(PRODUCTS_PER_SUM)) {
            start = field.subtract(widened(start), self.product(field.kernel, panel, first, x));
        }
        start
    }
}

/// Panels of 16-bit entries, whose rows' absolute sums are under 2¹⁷. Their products with 14-bit
/// halves of residues are exact in 32 bits.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct ShortPanels {
    /// Pairs in each panel.
    pub(super) width: usize,
    pub(super) pairs: Aligned<ColumnPair>,
}

impl ShortPanels {
    pub(super) fn new(kernel: Kernel, wide: &Panels) -> Option<Self> {
        kernel.run(
            #[inline(always)]
            |_| Self::narrowed(wide),
        )
    }

    #[inline(always)]
    fn narrowed(wide: &Panels) -> Option<Self> {
        let mut pairs = Aligned::with_capacity(0, wide.columns.len() / 2);
        for panel in wide.columns.chunks(wide.width) {
            let (mut sums, mut all_bits) = ([0_u64; PANEL], 0);
            for column in panel {
                for (sum, value) in sums.iter_mut().zip(column) {
                    *sum += u64::from(value.unsigned_abs());
                    all_bits |= value.unsigned_abs();
                }
            }
            if all_bits >= 1 << 15 || sums.iter().any(|&sum| sum >= 1 << 17) {
                return None;
            }
            for [a, b] in panel.as_chunks().0 {
                pairs.push(std::array::from_fn(|row| [a[row] as i16, b[row] as i16]));
            }
        }
        Some(Self { width: wide.width / 2, pairs })
    }

    pub(super) fn widened(&self) -> Panels {
        let mut columns = filled([0; PANEL], 2 * self.pairs.len());
        for ([a, b], pairs) in columns.as_chunks_mut().0.iter_mut().zip(&*self.pairs) {
            for ((a, b), pair) in a.iter_mut().zip(b).zip(pairs) {
                (*a, *b) = (pair[0].into(), pair[1].into());
            }
        }
        Panels::new(2 * self.width, columns)
    }
}

pub(super) fn filled(column: Column, count: usize) -> Aligned<Column> {
    aligned_vec::avec![[64] | column; count]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accumulators_hold_at_their_limit() {
        let field = Field::all().next().unwrap();
        let largest = ((field.prime + 1) / 2) as i32;
        for (width, sign) in [
            (PRODUCTS_PER_SUM, 1),
            (PRODUCTS_PER_SUM, -1),
            (PRODUCTS_PER_SUM + PANEL, 1),
            (5 * PRODUCTS_PER_SUM, -1),
        ] {
            let mut panels = Panels::new(width, filled([largest; PANEL], width));
            panels.seal_all(field.kernel);
            let exact = -i128::from(sign)
                * (i128::from(largest) + width as i128 * i128::from(largest).pow(2));
            let rest = panels.subtract_product(
                field,
                [-sign * largest; PANEL],
                0,
                0,
                &vec![sign * largest; width],
            );
            assert!(
                rest.iter().all(|&rest| (exact - i128::from(rest)) % i128::from(field.prime) == 0)
            );
        }
    }
}
