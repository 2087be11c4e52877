//! The two triangles of a matrix whose diagonal is 0, laid out for the sweeps of an iteration.

use crate::number::kernels::Kernel;

/// A vector lane takes an entry in about an eighth of the time of a [`Step`], and half its memory.
const DENSE_SHARE: usize = 4;

/// An entry of a triangle, as one step of a sweep.
#[derive(Clone, Copy)]
struct Step {
    to: u32,
    from: u32,
    weight: f64,
}

pub(crate) struct Triangles {
    layout: Layout,
    is_transposed: bool,
}

enum Layout {
    /// In the order that a sweep takes the entries. A flat list has no loop ends to mispredict.
    Sparse { lower: Vec<Step>, upper: Vec<Step> },
    /// Column after column.
    Dense { size: usize, entries: Vec<f64> },
}

impl Triangles {
    /// For the rows that are to come, or for their transpose.
    pub(crate) fn with_room(size: usize, entries: usize, is_transposed: bool) -> Self {
        let layout = match DENSE_SHARE * entries >= size * size {
            true => Layout::Dense { size, entries: vec![0.0; size * size] },
            false => Layout::Sparse {
                lower: Vec::with_capacity(entries),
                upper: Vec::with_capacity(entries),
            },
        };
        Self { layout, is_transposed }
    }

    /// Adds to an entry off the diagonal. The rows come in order.
    #[inline(always)]
    pub(crate) fn add(&mut self, row: usize, column: usize, weight: f64) {
        let (to, from) = if self.is_transposed { (column, row) } else { (row, column) };
        match &mut self.layout {
            Layout::Dense { size, entries } => entries[from * *size + to] += weight,
            Layout::Sparse { lower, upper } => {
                let triangle = std::hint::select_unpredictable(from < to, lower, upper);
                triangle.push(Step { to: to as u32, from: from as u32, weight });
            }
        }
    }

    /// Solves with I less the lower triangle.
    #[inline(always)]
    pub(super) fn sweep_down(&self, kernel: Kernel, x: &mut [f64]) {
        match &self.layout {
            Layout::Sparse { lower, .. } => take_steps(kernel, lower.iter(), x),
            Layout::Dense { size, entries } => {
                for (from, column) in entries.chunks_exact(*size).enumerate() {
                    let (solved, rest) = x.split_at_mut(from + 1);
                    spread(kernel, solved[from], &column[from + 1..], rest);
                }
            }
        }
    }

    /// Solves with I less the upper triangle.
    #[inline(always)]
    pub(super) fn sweep_up(&self, kernel: Kernel, x: &mut [f64]) {
        match &self.layout {
            Layout::Sparse { upper, .. } => take_steps(kernel, upper.iter().rev(), x),
            Layout::Dense { size, entries } => {
                for (from, column) in entries.chunks_exact(*size).enumerate().rev() {
                    let (rest, solved) = x.split_at_mut(from);
                    spread(kernel, solved[0], column, rest);
                }
            }
        }
    }
}

#[inline(always)]
fn take_steps<'a>(kernel: Kernel, steps: impl Iterator<Item = &'a Step>, x: &mut [f64]) {
    for &Step { to, from, weight } in steps {
        x[to as usize] = kernel.multiply_add(weight, x[from as usize], x[to as usize]);
    }
}

#[inline(always)]
fn spread(kernel: Kernel, solved: f64, weights: &[f64], rest: &mut [f64]) {
    for (entry, &weight) in rest.iter_mut().zip(weights) {
        *entry = kernel.multiply_add(weight, solved, *entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_layouts_sweep_alike() {
        for is_transposed in [false, true] {
            let [sparse, dense] = [0, 25].map(|room| {
                let mut triangles = Triangles::with_room(5, room, is_transposed);
                assert_eq!(matches!(triangles.layout, Layout::Dense { .. }), room > 0);
                for row in 0..5 {
                    let columns = (0..5).filter(|&column| column != row && column + row != 3);
                    columns
                        .zip([0.5, 1.0, 1.5, 2.0])
                        .for_each(|(column, weight)| triangles.add(row, column, weight));
                }
                let mut x = [1.0, 0.0, 2.0, 0.0, 3.0];
                triangles.sweep_down(Kernel::chosen(), &mut x);
                triangles.sweep_up(Kernel::chosen(), &mut x);
                x
            });
            assert_eq!(sparse, dense);
        }
    }
}
