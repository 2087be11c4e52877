//! A matrix of residues, stored in whichever form multiplies fastest.

use super::panels::{Panels, ShortPanels};
use super::sparse_panels::{Cell, SparsePanels};
use crate::number::kernels::{Kernel, PANEL};
use crate::solve::field::PRODUCTS_PER_SUM;

/// A residue is `low + high·2^SPLIT`, and both halves are under 2¹⁴.
const SPLIT: u32 = 14;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum ResidueMatrix {
    Sparse(SparsePanels),
    Dense(Panels),
    Short(ShortPanels),
    /// A few long rows, which would leave most of a panel empty.
    Flat(Vec<Vec<i32>>),
}

/// Whether so many entries are multiplied faster with their zeros than with their indices.
pub(super) fn is_dense(height: usize, width: usize, entries: usize) -> bool {
    entries > 0 && entries >= height.next_multiple_of(PANEL).saturating_mul(width) / 4
}

fn is_flat(height: usize, width: usize, entries: usize) -> bool {
    height <= PANEL / 2 && width > PANEL && entries >= width
}

/// Takes entries in any order, each place at most once.
pub(super) struct ResidueMatrixBuilder {
    height: usize,
    width: usize,
    entries: Entries,
}

enum Entries {
    Sparse(Vec<Cell>),
    Dense(Panels),
    Flat(Vec<Vec<i32>>),
}

impl ResidueMatrixBuilder {
    pub(super) fn new(height: usize, width: usize, entries: usize) -> Self {
        let entries = if is_dense(height, width, entries) {
            Entries::Dense(Panels::zeros(height, width))
        } else if is_flat(height, width, entries) {
            Entries::Flat(vec![vec![0; width]; height])
        } else {
            Entries::Sparse(Vec::with_capacity(entries))
        };
        Self { height, width, entries }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, row: usize, column: usize, value: i32) {
        match &mut self.entries {
            Entries::Sparse(cells) => {
                cells.push(Cell { row: row as u32, column: column as u32, value })
            }
            Entries::Dense(panels) => panels.set(row, column, value),
            Entries::Flat(rows) => rows[row][column] = value,
        }
    }

    pub(super) fn finish(self, kernel: Kernel) -> ResidueMatrix {
        match self.entries {
            Entries::Sparse(cells) => {
                ResidueMatrix::Sparse(SparsePanels::from_cells(self.height, self.width, &cells))
            }
            Entries::Dense(mut panels) => match ShortPanels::new(kernel, &panels) {
                Some(short) => ResidueMatrix::Short(short),
                None => {
                    panels.seal_all(kernel);
                    ResidueMatrix::Dense(panels)
                }
            },
            Entries::Flat(rows) => ResidueMatrix::Flat(rows),
        }
    }
}

impl ResidueMatrix {
    /// The stored entries, zeros included.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Sparse(panels) => panels.size(),
            Self::Dense(panels) => panels.count() * PANEL * panels.width(),
            Self::Short(panels) => panels.pairs.len() * PANEL * 2,
            Self::Flat(rows) => rows.iter().map(Vec::len).sum(),
        }
    }

    /// Multiplies some vectors, which stand end to end in `x` and are `width` long with their padding.
    /// `take` gets the number of a vector and of a panel, and their exact product, perhaps in several parts.
    #[inline(always)]
    pub(super) fn multiply(
        &self,
        kernel: Kernel,
        (x, width): (&[i32], usize),
        scratch: &mut Vec<i32>,
        mut take: impl FnMut(usize, usize, [i64; PANEL]),
    ) {
        match self {
            Self::Sparse(panels) => {
                for panel in 0..panels.count() {
                    for (lane, x) in x.chunks(width).enumerate() {
                        panels.multiply(
                            kernel,
                            panel,
                            x,
                            #[inline(always)]
                            |sums| take(lane, panel, sums),
                        );
                    }
                }
            }
            Self::Dense(panels) => {
                for panel in 0..panels.count() {
                    for (lane, x) in x.chunks(width).enumerate() {
                        for (part, x) in x.chunks(PRODUCTS_PER_SUM).enumerate() {
                            take(
                                lane,
                                panel,
                                panels.product(kernel, panel, part * PRODUCTS_PER_SUM, x),
                            );
                        }
                    }
                }
            }
            Self::Short(panels) => {
                let halves = split_in_halves(x, scratch);
                for (panel, pairs) in panels.pairs.chunks(panels.width).enumerate() {
                    for (lane, halves) in halves.chunks(panels.width).enumerate() {
                        let ([low, high], mut sums) = (kernel.short(pairs, halves), [0; PANEL]);
                        for row in 0..PANEL {
                            sums[row] = i64::from(low[row]) + (i64::from(high[row]) << SPLIT);
                        }
                        take(lane, panel, sums);
                    }
                }
            }
            Self::Flat(rows) => {
                for (lane, x) in x.chunks(width).enumerate() {
                    for (part, x) in x.chunks(PRODUCTS_PER_SUM).enumerate() {
                        let mut sums = [0; PANEL];
                        for (sum, row) in sums.iter_mut().zip(rows) {
                            for (&entry, &x) in row[part * PRODUCTS_PER_SUM..].iter().zip(x) {
                                *sum += i64::from(entry) * i64::from(x);
                            }
                        }
                        take(lane, 0, sums);
                    }
                }
            }
        }
    }
}

/// For each pair of residues, their low halves and their high halves.
#[inline(always)]
fn split_in_halves<'s>(x: &[i32], scratch: &'s mut Vec<i32>) -> &'s [[[i16; 2]; 2]] {
    scratch.resize(scratch.len().max(x.len()), 0);
    let halves: &mut [[[i16; 2]; 2]] = bytemuck::cast_slice_mut(&mut scratch[..x.len()]);
    for (halves, &[a, b]) in halves.iter_mut().zip(x.as_chunks().0) {
        let low = |residue: i32| (residue & ((1 << SPLIT) - 1)) as i16;
        *halves = [[low(a), low(b)], [(a >> SPLIT) as i16, (b >> SPLIT) as i16]];
    }
    halves
}
