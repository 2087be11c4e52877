//! Changing a number's base with a table, as one product of a matrix with a vector.
//!
//! A number is a sum of digits times powers of its base. The table holds those powers in the new
//! base, so the product gives the new places, and only the carries are left to do.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::kernels::{Aligned, Column, Kernel, PANEL};

/// The most digits that a table takes.
pub(crate) const MAX_DIGITS: usize = 288;

/// Binary numbers are cut into limbs of this many bits.
pub(crate) const LIMB_BITS: usize = 28;

/// The longest binary number that a table takes.
pub(crate) const MAX_BITS: usize = MAX_DIGITS * LIMB_BITS;

/// So many products of a digit and a place add up in an `i64`.
const PRODUCTS_PER_SUM: usize = 80;

/// Building a table takes as long as about this much demand, in which a number of d digits counts
/// d·(d + 50) on its way to binary.
const COST_OF_TABLE: usize = 3_000_000;

/// For each panel of new places: the first digit whose power reaches it, and those powers' places.
#[derive(Debug)]
pub(crate) struct Rebase(Vec<(usize, Aligned<Column>)>);

/// A table that is built once enough numbers have gone without it.
#[derive(Debug, Default)]
pub(crate) struct LazyRebase {
    demand: AtomicUsize,
    table: OnceLock<Rebase>,
}

impl LazyRebase {
    pub(crate) const fn new() -> Self {
        Self { demand: AtomicUsize::new(0), table: OnceLock::new() }
    }

    /// A table pays for numbers of at least 8 digits, once those have cost as much as building it.
    pub(crate) fn worth_using(&self, digits: usize, from: u64, to: u64) -> Option<&Rebase> {
        // Without a table, a number goes to binary by products, and from binary by slower divisions.
        let cost =
            digits.min(MAX_DIGITS) * (digits + 50) * if to == 1 << LIMB_BITS { 1 } else { 4 };
        let demand = || self.demand.fetch_add(cost, Ordering::Relaxed);
        let pays = digits >= 8 && (self.table.get().is_some() || demand() >= COST_OF_TABLE);
        pays.then(|| self.table.get_or_init(|| Rebase::new(from, to)))
    }
}

impl Rebase {
    /// The product of the bases is under 2^56.6.
    fn new(from: u64, to: u64) -> Self {
        let (mut table, mut power) = (Vec::new(), vec![1_u64]);
        for digit in 0..MAX_DIGITS {
            table.resize(power.len().div_ceil(PANEL), (digit, Aligned::new(0)));
            for ((_, panel), places) in table.iter_mut().zip(power.chunks(PANEL)) {
                panel.push(std::array::from_fn(|lane| {
                    places.get(lane).map_or(0, |&place| place as i32)
                }));
            }
            let mut carry = 0;
            for place in &mut power {
                (*place, carry) = ((*place * from + carry) % to, (*place * from + carry) / to);
            }
            while carry > 0 {
                power.push(carry % to);
                carry /= to;
            }
        }
        Self(table)
    }

    /// Folds the new places, least significant first and with no carry done. The digits may be
    /// negative. The state goes by value, so that a carry stays in a register.
    #[inline(always)]
    pub(crate) fn fold<S>(
        &self,
        digits: &[i32],
        state: S,
        mut take: impl FnMut(S, i128) -> S,
    ) -> S {
        Kernel::chosen().run(
            #[inline(always)]
            move |kernel| {
                let mut state = state;
                for (first, panel) in self.0.iter().take_while(|(first, _)| *first < digits.len()) {
                    // A place may pass 64 bits, so lanes hold its low word and about a 256th of it.
                    let (mut lows, mut highs) = ([0; PANEL], [0; PANEL]);
                    for (panel, digits) in panel
                        .chunks(PRODUCTS_PER_SUM)
                        .zip(digits[*first..].chunks(PRODUCTS_PER_SUM))
                    {
                        let sums = kernel.dense(panel, digits);
                        for lane in 0..PANEL {
                            lows[lane] = sums[lane].wrapping_add(lows[lane]);
                            highs[lane] += sums[lane] >> 8;
                        }
                    }
                    for (low, high) in lows.into_iter().zip(highs) {
                        let dropped = low.wrapping_sub(high << 8);
                        state = take(state, (i128::from(high) << 8) + i128::from(dropped));
                    }
                }
                state
            },
        )
    }

    /// [`Self::fold`] for the words of a binary number of at most [`MAX_BITS`] bits.
    #[inline(always)]
    pub(crate) fn fold_words<S>(
        &self,
        words: impl ExactSizeIterator<Item = u64>,
        state: S,
        take: impl FnMut(S, i128) -> S,
    ) -> S {
        // Seven bytes make two limbs, and the last seven are read as a whole word.
        let mut limbs = vec![[0; 2]; (8 * words.len()).div_ceil(7)];
        let bytes: Vec<_> = words.chain([0]).map(u64::to_le_bytes).collect();
        for (pair, bytes) in limbs.iter_mut().zip(bytes.as_flattened().array_windows().step_by(7)) {
            *pair = [0, LIMB_BITS]
                .map(|shift| (u64::from_le_bytes(*bytes) >> shift) as i32 & ((1 << LIMB_BITS) - 1));
        }
        self.fold(limbs.as_flattened(), state, take)
    }
}
