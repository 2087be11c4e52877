//! A walk whose number of ticks has a Poisson distribution: Σ P(k ticks)·(the vector after k ticks).
//!
//! As in Fox and Glynn's method, the weights are taken in a window around their largest and divided
//! by their sum, so no exponential is needed. An entry after k ticks is at most 1 + k, even in a tally.
//! So what a window leaves out has a bound, and the window widens until that is a small share of every
//! entry. A tiny chance then gets its digits too.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::squaring::product_work;
use super::walk::Walk;
use super::way::{Attempt, Course, Reading, Setback};
use crate::number::extended::ExtendedFloat;
use crate::solve::arithmetic::{Arithmetic, Bounds, Value};
use crate::solve::block::Sparse;

/// The first windows suit entries down to 2 to the minus this.
const FIRST_SMALLNESS: f64 = 40.0;

/// The ticks from `first` to `last`, and the sum so far for one mean.
struct Series<V> {
    first: u64,
    last: u64,
    mean: V,
    weight: V,
    total_weight: V,
    sums: Vec<V>,
}

pub(super) fn size_of(mean: &RBig) -> ExtendedFloat {
    ExtendedFloat::ratio(&mean.numerator().unsigned_abs(), mean.denominator())
}

/// About how many ticks a first window has.
pub(super) fn window_length(mean: f64, bits: usize) -> f64 {
    let depth = bits as f64 + FIRST_SMALLNESS;
    3.0 * (mean * depth).sqrt() + depth / 3.0
}

/// The work of weighing so many entries at one tick. To enclose one takes as long as two short products.
pub(super) fn reading_work<A: Arithmetic>(entries: usize, bits: usize) -> f64 {
    let bits = bits.max(128) as f64;
    (entries + 4) as f64 * (product_work::<A>(bits, bits) + 2.0 * product_work::<A>(128.0, 128.0))
}

/// The ticks outside which each tail is under 2^−`depth` of the largest weight.
///
/// Past a tick k on either side, the weights times 1 + k sum to at most its own weight times (1 + k)²:
/// to the left there are k smaller terms, and to the right they fall by a factor of mean/k or more.
fn window(mean: &RBig, depth: f64) -> (u64, u64) {
    if mean.is_zero() {
        return (0, 0);
    }
    let (log_mean, mode) = (size_of(mean).log2(), u64::try_from(mean.floor()).unwrap_or(u64::MAX));
    // The spare bit covers the roundings of the logarithms.
    let is_small =
        |log_weight: f64, k: u64| log_weight + 2.0 * (k as f64 + 1.0).log2() < -depth - 1.0;
    let (mut first, mut log_weight) = (mode, 0.0);
    while first > 0 && !is_small(log_weight, first) {
        log_weight += (first as f64).log2() - log_mean;
        first -= 1;
    }
    let (mut last, mut log_weight) = (mode, 0.0);
    while last < mode + 2 || !is_small(log_weight, last) {
        last += 1;
        log_weight += log_mean - (last as f64).log2();
    }
    (first, last)
}

/// An arithmetic of decimals, for the mixtures. No other can hold them.
pub(super) struct Mixer<'a, A: Arithmetic> {
    pub(super) arithmetic: &'a A,
    pub(super) bounds: &'a dyn Bounds<A::Value>,
}

impl<A: Arithmetic> Mixer<'_, A> {
    /// For each mean number of ticks, the entries that the walk reads, to so many bits each. It gives up on
    /// windows that would take more than a `budget` of work to read.
    pub(super) fn mixtures(
        &self,
        walk: &mut Walk<A::Value>,
        start: &Sparse<RBig>,
        means: &[RBig],
        bits: usize,
        mut budget: f64,
    ) -> Attempt<Vec<Reading<A::Value>>> {
        let is_reached = walk.costs.transitions.ever_read_from(start);
        let mut readings = vec![Vec::new(); means.len()];
        // The numbers of the means that are not done, each with the depth of its next window.
        let mut open: Vec<_> =
            (0..means.len()).map(|number| (number, bits as f64 + FIRST_SMALLNESS)).collect();
        while !open.is_empty() {
            let windows = open.iter().map(|&(number, depth)| (&means[number], depth));
            let all_sums = self.truncated(walk, start, windows, is_reached.len(), &mut budget)?;
            for ((number, depth), mut sums) in std::mem::take(&mut open).into_iter().zip(all_sums) {
                let mut worst = f64::NEG_INFINITY;
                let reached = sums.iter_mut().zip(&is_reached).filter(|(_, reached)| **reached);
                for (entry, _) in reached.filter(|_| !means[number].is_zero()) {
                    // The tails of the sum and of the weights take under 2^(2 − depth) of 1 or of the entry.
                    let log_share = 2.0 - depth - self.bounds.log_size(entry).min(0.0);
                    self.bounds.widen(entry, log_share);
                    worst = worst.max(log_share);
                }
                match worst + bits as f64 {
                    ..=0.0 => readings[number]
                        .extend(sums.into_iter().enumerate().filter(|(_, x)| !x.is_zero())),
                    missing => open.push((number, depth + (missing + 2.0).min(depth))),
                }
            }
        }
        Ok(readings)
    }

    /// The weighted means over each window, in one walk, whose work comes off the `budget`.
    fn truncated<'m>(
        &self,
        walk: &mut Walk<A::Value>,
        start: &Sparse<RBig>,
        means_and_depths: impl Iterator<Item = (&'m RBig, f64)>,
        entries: usize,
        budget: &mut f64,
    ) -> Attempt<Vec<Vec<A::Value>>> {
        let arithmetic = self.arithmetic;
        let begin = |(mean, depth)| {
            let (first, last) = window(mean, depth);
            let (weight, total_weight) = (arithmetic.integer(1), A::Value::default());
            let sums = vec![A::Value::default(); entries];
            Series { first, last, mean: arithmetic.fraction(mean), weight, total_weight, sums }
        };
        let mut series: Vec<_> = means_and_depths.map(begin).collect();
        let last = series.iter().map(|series| series.last).max().unwrap_or(0);
        let terms: f64 = series.iter().map(|series| (series.last - series.first) as f64).sum();
        let work = terms * reading_work::<A>(entries, self.bounds.bits());
        *budget -= work;
        if *budget < 0.0 {
            return Err(Setback::Hopeless { steps: last, digits: None });
        }
        arithmetic.effort().spend(work as usize)?;
        let mut waiting: Vec<_> = series.iter_mut().collect();
        waiting.sort_by_key(|series| std::cmp::Reverse(series.first));
        walk.restart(start, Course { last, floor: 0.0 })?;
        let (mut open, mut tick, mut scratch) = (Vec::new(), 0, A::Scratch::default());
        while !(open.is_empty() && waiting.is_empty()) {
            if let Some(next) = waiting.last().filter(|_| open.is_empty()) {
                tick = next.first;
                walk.go_to_bookmark(tick)?;
            }
            open.extend(std::iter::from_fn(|| waiting.pop_if(|next| next.first == tick)));
            walk.go_to(tick)?;
            let read = walk.read()?;
            tick += 1;
            for Series { mean, weight, total_weight, sums, .. } in open.iter_mut().map(|s| &mut **s)
            {
                read.iter().for_each(|(number, entry)| sums[*number].add(entry.product(weight)));
                total_weight.add(weight.clone());
                *weight = weight.product(mean);
                arithmetic.divide(weight, &UBig::from(tick), &mut scratch);
            }
            open.retain(|series| series.last >= tick);
        }
        let normalized = |Series { total_weight, sums, .. }: Series<A::Value>| {
            let divisor = total_weight.divisor()?;
            Some(sums.into_iter().map(|sum| sum.divided(&divisor)).collect())
        };
        Ok(series.into_iter().filter_map(normalized).collect())
    }
}
