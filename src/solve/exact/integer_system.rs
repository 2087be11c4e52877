//! A block with integers on its right-hand side, which is what the exact methods solve.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use crate::number::convert::lcm;
use crate::solve::block::Block;

pub(super) type Request = crate::solve::block::Request<IBig>;

#[derive(Clone)]
pub(super) struct Solution {
    pub(super) denominator: UBig,
    /// For each column, each output.
    pub(super) numerators: Vec<Vec<IBig>>,
}

impl Solution {
    /// The sum with another solution, each of whose columns is multiplied by a factor first.
    pub(super) fn plus(mut self, other: Self, factors: impl Iterator<Item = UBig>) -> Self {
        let common = lcm(&self.denominator, &other.denominator);
        let (own_share, other_share) = (&common / self.denominator, &common / other.denominator);
        for ((own, others), factor) in self.numerators.iter_mut().zip(other.numerators).zip(factors)
        {
            let factor = factor * &other_share;
            for (own, other) in own.iter_mut().zip(others) {
                *own = &*own * &own_share + other * &factor;
            }
        }
        Self { denominator: common, numerators: self.numerators }
    }
}

/// An upper bound on the length of the product of a block's diagonal. By the matrix-tree theorem, no
/// minor of the block is larger than that product.
pub(super) fn minor_bits(block: &Block) -> usize {
    // The product is at most leading·2^dropped.
    let (mut leading, mut dropped) = (UBig::ONE, 0);
    for row in 0..block.len() {
        leading *= block.diagonal(row);
        if let Some(excess @ 1..) = leading.bit_len().checked_sub(64) {
            leading = (leading >> excess) + 1_u8;
            dropped += excess;
        }
    }
    leading.bit_len() + dropped
}
