//! Dense matrices of plain floats, and their product with a count of its roundings.

use super::Kernel;

/// A sum is taken in parts of so many terms. Their factors then stay in the cache, and the sum has fewer roundings.
const DEPTH: usize = 128;

/// A tile of a product has so many rows and two or four vectors of columns, which fills the registers.
const TILE_ROWS: usize = 6;
const NARROW: usize = 8;
const WIDE: usize = 32;

/// Row by row.
#[derive(Clone)]
pub(crate) struct Matrix {
    pub(crate) entries: Vec<f64>,
    pub(crate) columns: usize,
}

/// A matrix that is laid out to stand on the right of products: in parts of [`DEPTH`] rows, each in strips of columns.
pub(crate) struct RightFactor {
    strips: Vec<f64>,
    rows: usize,
    columns: usize,
    width: usize,
}

impl Matrix {
    pub(crate) fn zeros(rows: usize, columns: usize) -> Self {
        Self { entries: vec![0.0; rows * columns], columns }
    }

    /// The most roundings that any one term goes through, in an entry of a product that has so many.
    pub(crate) fn roundings(terms: usize) -> usize {
        1 + terms.min(DEPTH) + terms.div_ceil(DEPTH)
    }

    pub(crate) fn row_count(&self) -> usize {
        self.entries.len() / self.columns
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.entries.chunks_exact(self.columns)
    }

    pub(crate) fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.entries.chunks_exact_mut(self.columns)
    }

    pub(crate) fn as_right_factor(&self) -> RightFactor {
        let (rows, columns) = (self.row_count(), self.columns);
        let is_wide = Kernel::chosen().has_wide_registers() && columns > 2 * NARROW;
        let width = if is_wide { WIDE } else { NARROW };
        let mut strips = Vec::with_capacity(rows * columns.next_multiple_of(width));
        for part in self.entries.chunks(DEPTH * columns) {
            for first in (0..columns).step_by(width) {
                for row in part.chunks_exact(columns) {
                    strips.extend_from_slice(&row[first..columns.min(first + width)]);
                    strips.resize(strips.len().next_multiple_of(width), 0.0);
                }
            }
        }
        RightFactor { strips, rows, columns, width }
    }

    /// Adds the product of two others, on every core.
    pub(crate) fn add_product(&mut self, left: &Self, right: &RightFactor) {
        const ROWS_AT_A_TIME: usize = 10 * TILE_ROWS;
        let sums = self.entries.chunks_mut(ROWS_AT_A_TIME * right.columns);
        let parts = sums.zip(left.entries.chunks(ROWS_AT_A_TIME * right.rows)).collect();
        let work = left.entries.len() * right.columns / 16;
        crate::parallel::map(parts, work, |(sums, left)| {
            Kernel::chosen().run(
                #[inline(always)]
                |kernel| match right.width {
                    WIDE => right.add_to::<WIDE>(kernel, sums, left),
                    _ => right.add_to::<NARROW>(kernel, sums, left),
                },
            )
        });
    }

    pub(crate) fn times(&self, right: &RightFactor) -> Self {
        let mut product = Self::zeros(self.row_count(), right.columns);
        product.add_product(self, right);
        product
    }
}

impl RightFactor {
    #[inline(always)]
    fn add_to<const WIDTH: usize>(&self, kernel: Kernel, sums: &mut [f64], left: &[f64]) {
        let parts = self.strips.chunks(DEPTH * self.columns.next_multiple_of(WIDTH));
        let count = sums.len() / self.columns;
        for (first_term, part) in (0..self.rows).step_by(DEPTH).zip(parts) {
            let strips = part.as_chunks::<WIDTH>().0.chunks(DEPTH.min(self.rows - first_term));
            for (first_column, strip) in (0..self.columns).step_by(WIDTH).zip(strips) {
                let mut row = 0;
                while row < count {
                    let sums = &mut sums[row * self.columns..];
                    let left = &left[row * self.rows + first_term..];
                    row += match count - row {
                        TILE_ROWS.. => self.add_tile::<TILE_ROWS, WIDTH>(
                            kernel,
                            sums,
                            first_column,
                            left,
                            strip,
                        ),
                        _ => self.add_tile::<1, WIDTH>(kernel, sums, first_column, left, strip),
                    };
                }
            }
        }
    }

    /// Gives the number of rows.
    #[inline(always)]
    fn add_tile<const ROWS: usize, const WIDTH: usize>(
        &self,
        kernel: Kernel,
        sums: &mut [f64],
        first_column: usize,
        left: &[f64],
        strip: &[[f64; WIDTH]],
    ) -> usize {
        let (mut tile, mut factors) = ([[0.0; WIDTH]; ROWS], [&left[..strip.len()]; ROWS]);
        for (row, factors) in factors.iter_mut().enumerate() {
            *factors = &left[row * self.rows..][..strip.len()];
        }
        for (term, right) in strip.iter().enumerate() {
            for row in 0..ROWS {
                tile[row] = kernel.multiple_plus(factors[row][term], right, tile[row]);
            }
        }
        let finished = tile;
        for (row, own) in finished.iter().enumerate() {
            let sums = &mut sums[row * self.columns..][first_column..self.columns];
            for (sum, own) in sums.iter_mut().zip(own) {
                *sum += own;
            }
        }
        ROWS
    }
}
