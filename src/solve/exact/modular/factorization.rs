//! A block, ordered once and factored under each of a few primes. Any number of solves can share it.
//!
//! Every principal minor of the block is positive, so any order works without a search for pivots.

use super::image::Image;
use super::residue_matrix::is_dense;
use crate::graph::ordering::Permutation;
use crate::monitor::Reporter;
use crate::solve::block::Block;
use crate::solve::effort::Effort;
use crate::solve::field::Field;
use crate::solve::limits;
use crate::{Result, parallel};

/// Below this many rows, ordering costs more than the fill that it saves.
const WORTH_ORDERING: usize = 48;

/// Up to this many entries of the envelope for each row, no other order was measured to be faster.
const NARROW_BAND: usize = 48;

/// The search gives each thread its own prime, and so its own factors. More would save little of
/// the total, as factoring is not shared.
const MAX_PRIMES: usize = 4;

/// Ordering takes about as long for each entry as this many products.
const ORDERING_WORK: usize = 200;

pub(crate) struct Factorization {
    /// Each unknown's position in the elimination.
    pub(super) positions: Vec<u32>,
    pub(super) images: Vec<Image>,
    /// No minor of the block has more bits.
    pub(super) minor_bits: usize,
}

impl Factorization {
    pub(in crate::solve::exact) fn new(
        block: &Block,
        minor_bits: usize,
        effort: &Effort,
    ) -> Result<Self> {
        let (n, entries) = (block.len(), block.entry_count());
        let permutation = if n < WORTH_ORDERING || is_dense(n, n, entries) {
            Permutation::identity(n)
        } else {
            fill_reducing(block, entries, effort)?
        };
        limits::check_factors(n, permutation.fill)?;
        // Factors of this size take the most work when they are one dense square.
        effort.spend(((permutation.fill as f64).powf(1.5) / 8.0) as usize)?;
        let lifting_work = permutation.fill.saturating_mul(minor_bits / 32);
        let primes = effort.parts_for(lifting_work).min(MAX_PRIMES);
        let images = images(block, entries, &permutation, primes, &effort.reporter)?;
        Ok(Self { positions: permutation.positions, images, minor_bits })
    }
}

/// A narrow band keeps its own order, in which the rows of a panel share most of their columns.
fn fill_reducing(block: &Block, entries: usize, effort: &Effort) -> Result<Permutation> {
    let (n, fill) = (block.len(), block.envelope());
    if fill <= NARROW_BAND * n {
        return Ok(Permutation { fill, ..Permutation::identity(n) });
    }
    effort.spend(ORDERING_WORK * entries)?;
    Ok(Permutation::fill_reducing(&block.pattern()))
}

/// The images under so many different primes.
pub(super) fn images(
    block: &Block,
    entries: usize,
    permutation: &Permutation,
    primes: usize,
    reporter: &Reporter,
) -> Result<Vec<Image>> {
    let mut images = parallel::try_map((0..primes).collect(), usize::MAX, |first| {
        let fields = Field::all().skip(first).step_by(primes);
        Image::new(block, entries, permutation, fields, reporter)
    })?;
    // Small entries are the same under every prime, and one copy is easier on the cache.
    let head = images[0].matrix.head.clone();
    for image in images.iter_mut().filter(|image| image.matrix.head == head) {
        image.matrix.head = head.clone();
    }
    Ok(images)
}
