//! The kernels on vectors, written once for every instruction set.
//!
//! No closure here holds a vector operation, as it might be compiled without the instructions.

use bytemuck::{Pod, Zeroable, cast};

use super::{Column, ColumnPair, Modulus, PANEL};

/// Operations on a line of 512 bits, which may be several registers. A value of this type is proof
/// that the processor has the instructions.
pub(crate) trait Lines: Copy {
    type Line: Pod;

    /// The size of a long number's limbs, each of which takes a 64-bit lane. It is a multiple of 4.
    const LIMB_BITS: usize;
    /// A lane has room for a limb, a carry, and the low and high parts of twice this many products. It is even.
    const ROWS_PER_CARRY: usize;

    /// Runs `work`, compiled for these instructions as far as it is inlined.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn and(self, a: Self::Line, b: Self::Line) -> Self::Line;
    fn add_32(self, a: Self::Line, b: Self::Line) -> Self::Line;
    fn add_64(self, a: Self::Line, b: Self::Line) -> Self::Line;
    fn least_unsigned_32(self, a: Self::Line, b: Self::Line) -> Self::Line;
    fn shift_right_64(self, a: Self::Line, counts: Self::Line) -> Self::Line;
    /// The 64-bit products of the even 32-bit lanes, which are signed.
    fn multiply_even(self, a: Self::Line, b: Self::Line) -> Self::Line;
    /// In each 32-bit lane, the sum of the products of its two 16-bit halves.
    fn multiply_pairs(self, a: Self::Line, b: Self::Line) -> Self::Line;
    /// Adds the part of two limbs' product that counts at their own place. Its low bits are right even if
    /// the lanes hold more than limbs.
    fn add_low_product(self, sum: Self::Line, a: Self::Line, b: Self::Line) -> Self::Line;
    /// Adds the rest of that product, which counts one place higher.
    fn add_high_product(self, sum: Self::Line, a: Self::Line, b: Self::Line) -> Self::Line;
    /// Copies the odd 32-bit lanes to the even ones.
    fn odd_to_even(self, a: Self::Line) -> Self::Line;
    /// Takes 64-bit lanes from each in turn.
    fn interleave(self, even: Self::Line, odd: Self::Line) -> [Self::Line; 2];
    fn gather_even(self, a: Self::Line) -> [i32; 8];
}

#[inline(always)]
fn all<L: Lines>(value: i32) -> L::Line {
    cast([value; PANEL])
}

/// Adds the products of the even lanes to one sum, and of the odd lanes to the other.
#[inline(always)]
fn add_products<L: Lines>(on: L, sums: &mut [L::Line; 2], a: [L::Line; 2], b: L::Line) {
    sums[0] = on.add_64(sums[0], on.multiply_even(a[0], b));
    sums[1] = on.add_64(sums[1], on.multiply_even(a[1], on.odd_to_even(b)));
}

#[inline(always)]
pub(crate) fn combination<'a, L: Lines>(
    on: L,
    terms: impl Iterator<Item = (&'a Column, i32)>,
) -> [i64; PANEL] {
    let mut sums = [L::Line::zeroed(); 2];
    for (&column, factor) in terms {
        add_products(on, &mut sums, [all::<L>(factor); 2], cast(column));
    }
    cast(on.interleave(sums[0], sums[1]))
}

#[inline(always)]
pub(crate) fn paired<L: Lines>(on: L, panel: &[[Column; 2]], x: &[[i32; 2]]) -> [i64; PANEL] {
    // In a loop of its own, so that the main one can broadcast straight from memory.
    let mut excess = 0_i64;
    for &[x, y] in &x[..x.len().min(panel.len())] {
        excess = excess.wrapping_sub(i64::from(x) * i64::from(y));
    }
    let mut sums = [cast([excess; PANEL / 2]); 2];
    for (&[a, b], &[x, y]) in panel.iter().zip(x) {
        let (a, b) = (on.add_32(cast(a), all::<L>(y)), on.add_32(cast(b), all::<L>(x)));
        add_products(on, &mut sums, [a, on.odd_to_even(a)], b);
    }
    cast(on.interleave(sums[0], sums[1]))
}

#[inline(always)]
pub(crate) fn short<L: Lines>(
    on: L,
    panel: &[ColumnPair],
    x: &[[[i16; 2]; 2]],
) -> [[i32; PANEL]; 2] {
    let mut sums = [L::Line::zeroed(); 2];
    for (&pairs, &[first, second]) in panel.iter().zip(x) {
        sums[0] = on.add_32(sums[0], on.multiply_pairs(cast(pairs), all::<L>(cast(first))));
        sums[1] = on.add_32(sums[1], on.multiply_pairs(cast(pairs), all::<L>(cast(second))));
    }
    cast(sums)
}

#[inline(always)]
pub(crate) fn reduce<L: Lines, const K: usize>(on: L, by: Modulus, sums: [i64; K]) -> [i32; K] {
    const { assert!(K.is_multiple_of(8)) };
    let mut residues = [0; K];
    for (residues, &sums) in residues.as_chunks_mut().0.iter_mut().zip(sums.as_chunks::<8>().0) {
        *residues = reduce_line(on, by, cast(sums));
    }
    residues
}

/// Barrett's reduction with 32-bit products.
///
/// Folding the high half leaves w, with |w| < 2³¹·(p/2 + 3). The quotient then falls short of w/p by
/// −0.36 to 2.36: up to 1 for each shift, and ±0.36 for the rounded reciprocal. So w + p/2 less that
/// multiple of p lies between 0 and 3p.
#[inline(always)]
fn reduce_line<L: Lines>(on: L, by: Modulus, sums: L::Line) -> [i32; 8] {
    let (less_prime, half) = (all::<L>(-by.prime), by.prime / 2);
    let high = on.multiply_even(on.odd_to_even(sums), all::<L>(by.high_unit));
    let folded = on.add_64(high, on.and(sums, cast([u64::from(u32::MAX); 8])));
    let leading = on.shift_right_64(folded, cast([28_u64; 8]));
    let scaled = on.multiply_even(leading, all::<L>(by.short_reciprocal));
    let quotient = on.shift_right_64(scaled, cast([31_u64; 8]));
    let raised = on.add_32(folded, all::<L>(half));
    let mut rest = on.add_32(raised, on.multiply_even(quotient, less_prime));
    for _ in 0..2 {
        rest = on.least_unsigned_32(rest, on.add_32(rest, less_prime));
    }
    on.gather_even(on.add_32(rest, all::<L>(-half)))
}
