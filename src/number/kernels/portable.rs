//! The kernels in plain Rust. They define what the others return.

use super::{Column, ColumnPair, Modulus, PANEL};

#[inline(always)]
pub(crate) fn combination<'a>(
    terms: impl Iterator<Item = (&'a Column, i32)> + Clone,
) -> [i64; PANEL] {
    // Half a panel's sums fit the registers.
    let mut halves = [[0_i64; PANEL / 2]; 2];
    for (half, sums) in halves.iter_mut().enumerate() {
        for (column, factor) in terms.clone() {
            for (sum, &entry) in sums.iter_mut().zip(&column[half * PANEL / 2..]) {
                *sum = sum.wrapping_add(i64::from(factor) * i64::from(entry));
            }
        }
    }
    bytemuck::cast(halves)
}

#[inline(always)]
pub(crate) fn paired(panel: &[[Column; 2]], x: &[[i32; 2]]) -> [i64; PANEL] {
    // Baseline x86-64 multiplies only unsigned lanes. The bias adds a constant to each row's sum.
    const BIAS: i32 = 1 << 30;
    let (mut sums, mut excess) = ([0_u64; PANEL], 0_u64);
    for ([a, b], pair) in panel.iter().zip(x) {
        let [x, y] = pair.map(|entry| (entry + BIAS).cast_unsigned());
        for (sum, (&a, &b)) in sums.iter_mut().zip(a.iter().zip(b)) {
            *sum = sum.wrapping_add(
                u64::from(y.wrapping_add_signed(a)) * u64::from(x.wrapping_add_signed(b)),
            );
        }
        excess = excess.wrapping_add(u64::from(x) * u64::from(y));
    }
    sums.map(|sum| sum.wrapping_sub(excess).cast_signed())
}

#[inline(always)]
pub(crate) fn short(panel: &[ColumnPair], x: &[[[i16; 2]; 2]]) -> [[i32; PANEL]; 2] {
    let mut sums = [[0_i32; PANEL]; 2];
    for (pairs, x) in panel.iter().zip(x) {
        for (sums, x) in sums.iter_mut().zip(x) {
            for (sum, pair) in sums.iter_mut().zip(pairs) {
                let product = |side: usize| i32::from(pair[side]) * i32::from(x[side]);
                *sum = sum.wrapping_add(product(0).wrapping_add(product(1)));
            }
        }
    }
    sums
}

#[inline(always)]
pub(crate) fn reduce<const K: usize>(by: Modulus, sums: [i64; K]) -> [i32; K] {
    let mut residues = [0; K];
    for (residue, &sum) in residues.iter_mut().zip(&sums) {
        *residue = by.reduce(sum);
    }
    residues
}
