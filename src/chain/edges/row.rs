//! One state's moves as a row of integers: over one denominator, sorted, and with repeats added up.

use std::ops::Range;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};

use super::denominators::Denominators;
use super::list::Edges;
use crate::number::convert::lcm;
use crate::number::powers_of_ten::POWERS_OF_TEN;
use crate::number::sums::merge_repeats;

/// The most bits that one row may take once its fractions are over one denominator: 2 GiB.
const MAX_ROW_BITS: u64 = 1 << 34;

const FEW_MOVES: usize = 8;

/// A row whose numbers fit in 128 bits, as those of counts and of printed floats do. One value
/// serves row after row, so that none allocates.
#[derive(Default)]
pub(super) struct SmallRow {
    /// Targets and weights.
    pub(super) entries: Vec<(u32, u128)>,
    pub(super) total: u128,
    /// What the given weights were multiplied by.
    pub(super) scale: u128,
    /// Scratch space with a weight for each state. Between rows it holds only zeros.
    spread: Vec<u128>,
}

impl SmallRow {
    /// Becomes the row of some moves. Gives `None` if its numbers do not fit.
    #[inline]
    pub(super) fn fill(
        &mut self,
        edges: &Edges,
        stretches: impl Iterator<Item = Range<usize>> + Clone,
        states: usize,
    ) -> Option<()> {
        self.gather(edges, stretches.clone())?;
        self.scale = if edges.denominators.is_empty() {
            1
        } else {
            self.scale_up(&edges.denominators, stretches.flatten())?
        };
        self.total =
            self.entries.iter().try_fold(0_u128, |sum, &(_, weight)| sum.checked_add(weight))?;
        self.sort_and_merge(states);
        Some(())
    }

    /// Lists the moves' targets and numerators.
    #[inline]
    fn gather(
        &mut self,
        edges: &Edges,
        stretches: impl Iterator<Item = Range<usize>>,
    ) -> Option<()> {
        self.entries.clear();
        for stretch in stretches {
            if let Some(words) = edges.numerators.small(stretch.clone()) {
                let moves = edges.targets[stretch].iter().zip(words);
                self.entries.extend(moves.map(|(&to, &word)| (to, word.into())));
            } else {
                for edge in stretch {
                    self.entries.push((edges.targets[edge], edges.numerators.double_word(edge)?));
                }
            }
        }
        Some(())
    }

    /// Puts the numerators over the least common multiple of their denominators, and gives that.
    #[inline]
    fn scale_up(
        &mut self,
        denominators: &Denominators,
        moves: impl Iterator<Item = usize> + Clone,
    ) -> Option<u128> {
        let entries = self.entries.iter_mut().zip(moves.clone());
        // Powers of ten need no division.
        if let Some(most) = most_places(denominators, moves.clone()) {
            for ((_, weight), edge) in entries {
                *weight = weight.checked_mul(POWERS_OF_TEN[most - denominators.exponent(edge)?])?;
            }
            return Some(POWERS_OF_TEN[most]);
        }
        let mut scale = 1;
        for edge in moves {
            scale = word_lcm(scale, denominators.word(edge)?)?;
        }
        for ((_, weight), edge) in entries {
            let denominator = denominators.word(edge)?;
            if denominator != scale {
                *weight = weight.checked_mul((scale / denominator).into())?;
            }
        }
        Some(scale.into())
    }

    #[inline]
    fn sort_and_merge(&mut self, states: usize) {
        let entries = &mut self.entries;
        if entries.is_sorted_by(|a, b| a.0 < b.0) {
            return;
        }
        if let Some(order) = ascending_order(entries.iter().map(|&(to, _)| to)) {
            let sorted = order.map(|place| entries[usize::from(place)]);
            return entries.iter_mut().zip(sorted).for_each(|(entry, own)| *entry = own);
        }
        if entries.len() < states / 8 {
            // A short sort is slowest on a row that falls.
            if entries[0].0 > entries[entries.len() - 1].0 {
                entries.reverse();
            }
            return merge_repeats(entries);
        }
        // For so full a row, a pass over all the states costs less than a sort.
        self.spread.resize(states, 0);
        entries.drain(..).for_each(|(to, weight)| self.spread[to as usize] += weight);
        let weights = self.spread.iter_mut().map(std::mem::take);
        entries.extend((0..).zip(weights).filter(|&(_, weight)| weight > 0));
    }
}

/// The places of a few targets from the least on, unless one repeats. Counting has no branch to mispredict, as a sort has
/// for each entry.
#[inline]
pub(super) fn ascending_order(
    targets: impl ExactSizeIterator<Item = u32>,
) -> Option<[u8; FEW_MOVES]> {
    let (count, mut padded) =
        (Some(targets.len()).filter(|&count| count <= FEW_MOVES)?, [i32::MAX; FEW_MOVES]);
    padded.iter_mut().zip(targets).for_each(|(lane, to)| *lane = to as i32);
    let (mut order, mut taken) = ([0; FEW_MOVES], 0_u32);
    for (place, to) in (0..).zip(&padded[..count]) {
        let rank = padded.iter().map(|other| u32::from(other < to)).sum::<u32>();
        (order[rank as usize % FEW_MOVES], taken) = (place, taken | 1 << rank);
    }
    (taken + 1 == 1 << count).then_some(order)
}

/// The largest k among some moves' denominators, if each is some 10^k.
#[inline]
fn most_places(denominators: &Denominators, moves: impl Iterator<Item = usize>) -> Option<usize> {
    let mut most = 0;
    for edge in moves {
        most = most.max(denominators.exponent(edge)?);
    }
    Some(most)
}

/// The least common multiple, if it fits. Mostly one of the two numbers divides the other.
#[inline]
fn word_lcm(a: u64, b: u64) -> Option<u64> {
    let (smaller, larger) = (a.min(b), a.max(b));
    if smaller == 1 || smaller == larger || larger.is_multiple_of(smaller) {
        return Some(larger);
    }
    a.checked_mul(b / a.gcd(b))
}

/// A row whose numbers may have any size.
pub(super) struct LargeRow {
    /// Targets and weights.
    pub(super) entries: Vec<(u32, UBig)>,
    /// What the given weights were multiplied by.
    pub(super) scale: UBig,
}

impl LargeRow {
    /// The row of some moves, or `None` if it would take more than [`MAX_ROW_BITS`].
    pub(super) fn of(edges: &Edges, moves: impl Iterator<Item = usize>) -> Option<Self> {
        let mut moves: Vec<_> = moves.collect();
        moves.sort_by_key(|&edge| edges.targets[edge]);
        let mut scale = UBig::ONE;
        for &edge in &moves {
            scale = lcm(&scale, &edges.denominators.get(edge));
            if scale.bit_len() as u64 * moves.len() as u64 > MAX_ROW_BITS {
                return None;
            }
        }
        let scaled = |&edge: &usize| match edges.weight(edge) {
            (top, bottom) if bottom == scale => top,
            (top, bottom) => top * (&scale / bottom),
        };
        let entries = moves
            .chunk_by(|&a, &b| edges.targets[a] == edges.targets[b])
            .map(|repeats| (edges.targets[repeats[0]], repeats.iter().map(scaled).sum()))
            .collect();
        Some(Self { entries, scale })
    }
}
