//! How the kernels' operands are stored.

pub(crate) const PANEL: usize = 16;

/// One column of a panel.
pub(crate) type Column = [i32; PANEL];

/// Two neighbouring columns of a panel of short entries, row by row.
pub(crate) type ColumnPair = [[i16; 2]; PANEL];

/// Columns or pairs of them, each on one cache line.
pub(crate) type Aligned<T> = aligned_vec::AVec<T, aligned_vec::ConstAlign<64>>;
