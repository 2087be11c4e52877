//! Dense products of floats. They are plain loops of a shape that the compiler turns into vector
//! instructions, inside [`Kernel::run`]. How they round is free, so a proof must allow for either way.
//! Call them from `for` loops: a closure may be compiled without the instructions.

use super::kernel::Kernel;

/// Rows of floats are padded to a multiple of this.
pub(crate) const FLOAT_LANES: usize = 8;

/// A product works on so many rows at a time.
pub(crate) const TILE_ROWS: usize = 4;

impl Kernel {
    /// `a·b + c`. Without the instruction for it, a fused product would be a slow call. Every aarch64
    /// processor has it.
    #[inline(always)]
    pub(crate) fn multiply_add(self, a: f64, b: f64, c: f64) -> f64 {
        let is_fused = cfg!(target_arch = "aarch64") || !matches!(self, Self::Portable);
        if is_fused { a.mul_add(b, c) } else { a * b + c }
    }

    /// `factor`·`row` + `sum`.
    #[inline(always)]
    pub(crate) fn multiple_plus<const WIDTH: usize>(
        self,
        factor: f64,
        row: &[f64],
        mut sum: [f64; WIDTH],
    ) -> [f64; WIDTH] {
        let row = &row[..WIDTH];
        for lane in 0..WIDTH {
            sum[lane] = self.multiply_add(factor, row[lane], sum[lane]);
        }
        sum
    }

    /// `sum` += `factor`·`row`.
    #[inline(always)]
    pub(crate) fn add_multiple(self, sum: &mut [f64], factor: f64, row: &[f64]) {
        for (sum, row) in
            sum.as_chunks_mut::<FLOAT_LANES>().0.iter_mut().zip(row.as_chunks::<FLOAT_LANES>().0)
        {
            *sum = self.multiple_plus(factor, row, *sum);
        }
    }

    #[inline(always)]
    pub(crate) fn dot(self, a: &[f64], b: &[f64]) -> f64 {
        let mut sums = [0.0; FLOAT_LANES];
        for (a, b) in a.as_chunks::<FLOAT_LANES>().0.iter().zip(b.as_chunks::<FLOAT_LANES>().0) {
            for lane in 0..FLOAT_LANES {
                sums[lane] = self.multiply_add(a[lane], b[lane], sums[lane]);
            }
        }
        sum_of_lanes(sums)
    }

    #[inline(always)]
    pub(crate) fn sum(self, entries: &[f64]) -> f64 {
        let mut sums = [0.0; FLOAT_LANES];
        for entries in entries.as_chunks::<FLOAT_LANES>().0 {
            for lane in 0..FLOAT_LANES {
                sums[lane] += entries[lane];
            }
        }
        sum_of_lanes(sums)
    }

    /// C += Aᵀ·B. C has a multiple of [`TILE_ROWS`] rows, and B's stride is a multiple of
    /// [`FLOAT_LANES`], all of which is used.
    #[inline(always)]
    pub(crate) fn add_product(self, c: Destination, a: Strided, b: Strided) {
        let Destination { rows, stride, first_column } = c;
        for (tile, rows) in rows.chunks_exact_mut(TILE_ROWS * stride).enumerate() {
            let a = Strided { entries: &a.entries[tile * TILE_ROWS..], ..a };
            let mut done = 0;
            while done < b.stride {
                let (c, b) = (
                    &mut rows[first_column + done..],
                    Strided { entries: &b.entries[done..], ..b },
                );
                done += if self.has_wide_registers() && done + 2 * FLOAT_LANES <= b.stride {
                    self.add_tile::<{ 2 * FLOAT_LANES }>(c, stride, a, b)
                } else {
                    self.add_tile::<FLOAT_LANES>(c, stride, a, b)
                };
            }
        }
    }

    /// The sums stay in registers. Gives the width.
    #[inline(always)]
    fn add_tile<const WIDTH: usize>(
        self,
        c: &mut [f64],
        c_stride: usize,
        a: Strided,
        b: Strided,
    ) -> usize {
        let mut sums = [[0.0; WIDTH]; TILE_ROWS];
        for (row, sums) in sums.iter_mut().enumerate() {
            sums.copy_from_slice(&c[row * c_stride..][..WIDTH]);
        }
        for depth in 0..a.rows {
            let (a, b) = (
                &a.entries[depth * a.stride..][..TILE_ROWS],
                &b.entries[depth * b.stride..][..WIDTH],
            );
            for (sums, &a) in sums.iter_mut().zip(a) {
                *sums = self.multiple_plus(a, b, *sums);
            }
        }
        for (row, sums) in sums.iter().enumerate() {
            c[row * c_stride..][..WIDTH].copy_from_slice(sums);
        }
        WIDTH
    }
}

/// Rows of floats that start `stride` apart.
#[derive(Clone, Copy)]
pub(crate) struct Strided<'a> {
    pub(crate) entries: &'a [f64],
    pub(crate) rows: usize,
    pub(crate) stride: usize,
}

/// Whole rows that are `stride` long, and the column from which a product is added to them.
pub(crate) struct Destination<'a> {
    pub(crate) rows: &'a mut [f64],
    pub(crate) stride: usize,
    pub(crate) first_column: usize,
}

#[inline(always)]
fn sum_of_lanes([a, b, c, d, e, f, g, h]: [f64; FLOAT_LANES]) -> f64 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
