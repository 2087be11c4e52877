//! Leaps in continuous time, in pairs of floats: a series for the fraction of a tick, and powers of the matrix for the mean
//! time of one tick.
//!
//! Nothing is subtracted, so the roundings add up. What is flushed, and the tail of a series, is under 2⁻⁴⁵⁰ in any one
//! entry. That happens to n² entries under [`FLUSHES`] times for each tick. What comes before multiplies it by at most one more than
//! the ticks, which only a tally needs, and so does what comes after.

use std::sync::LazyLock;

use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::dense_powers::{DensePower, MAX_ENTRIES, product_work};
use crate::Result;
use crate::analysis::powers::transitions::Transitions;
use crate::number::kernels::Kernel;
use crate::number::plain::{Approximation, Pair, PlainFloat, RANGE_BITS};
use crate::solve::block::Sparse;
use crate::solve::effort::Effort;

/// The terms of a series. The rest of Σ (1 + k)/k! is under 2⁻⁵⁰⁰.
const TERMS: usize = 100;

/// Twice for each term, with room for the products with the vector and for the roundings of the bound itself.
const FLUSHES: f64 = 4.0 * TERMS as f64;

pub(crate) struct Exponential {
    one_tick: DensePower,
    /// For the mean time of 1, 2, 4, … ticks.
    powers: Vec<DensePower>,
    places: usize,
}

fn over(count: usize) -> Pair {
    Pair { high: count as f64, low: 0.0 }.reciprocal()
}

#[inline(always)]
fn product(a: Pair, b: Pair) -> Pair {
    Pair::default().plus_product(a, b)
}

fn flushed(mut vector: Vec<Pair>) -> Vec<Pair> {
    vector
        .iter_mut()
        .filter(|entry| entry.high < 2_f64.powi(-RANGE_BITS))
        .for_each(|entry| *entry = Pair::default());
    vector
}

/// The Poisson chances of the first few counts, for a mean of at most 1.
#[inline(always)]
fn chances(mean: Pair) -> Vec<Pair> {
    static RECIPROCALS: LazyLock<Vec<Pair>> = LazyLock::new(|| (1..=TERMS).map(over).collect());
    let (mut weights, mut total) = (vec![Pair::ONE; TERMS + 1], Pair::ONE);
    for (count, &reciprocal) in RECIPROCALS.iter().enumerate() {
        weights[count + 1] = product(weights[count], product(mean, reciprocal));
        total = total.plus(weights[count + 1]);
    }
    let unit = total.reciprocal();
    for weight in &mut weights {
        *weight = product(*weight, unit);
    }
    flushed(weights)
}

/// The mean of the vectors after each of the first few counts of ticks, for a mean count of at most 1.
fn mixture(early: &[Vec<Pair>], mean: Pair) -> Vec<Pair> {
    let mut vector = vec![Pair::default(); early[0].len()];
    Kernel::chosen().run(
        #[inline(always)]
        |_| {
            for (chance, own) in chances(mean).into_iter().zip(early) {
                for (sum, &entry) in vector.iter_mut().zip(own) {
                    *sum = sum.plus_product(chance, entry);
                }
            }
        },
    );
    vector
}

impl Exponential {
    /// The relative error after so many ticks. Each term of a series takes a product with the matrix, and a few roundings
    /// for its weight. The whole ticks take a series and a product each, and the fraction takes one more series.
    pub(crate) fn error(places: usize, ticks: f64) -> f64 {
        (ticks + 2.0) * ((TERMS + 2) * (places + 16)) as f64 * Pair::ROUNDING
    }

    /// The work of the powers up to so many ticks beyond those that are `known`, unless they are too large.
    pub(crate) fn setup_work(
        known: Option<&Self>,
        transitions: &Transitions,
        ticks: f64,
    ) -> Option<f64> {
        let (places, squarings) = (transitions.len(), ticks.max(1.0).log2().ceil());
        let series = (TERMS * places) as f64
            * (transitions.move_count() as f64 + product_work(places) / 8.0);
        let (series, done) = known.map_or((series, 0), |own| (0.0, own.powers.len()));
        let fits =
            ticks < 1e18 && (squarings + 3.0) * (places as f64).powi(2) <= MAX_ENTRIES as f64;
        fits.then(|| {
            series + (squarings - done as f64).max(0.0) * places as f64 * product_work(places)
        })
    }

    /// The work for one start at so many times.
    pub(crate) fn walking_work(places: usize, times: usize, ticks: f64) -> f64 {
        let each =
            ticks.max(2.0).log2() / 2.0 * product_work(places) + (8 * TERMS * (places + 8)) as f64;
        TERMS as f64 * product_work(places) + times as f64 * each
    }

    pub(crate) fn new(transitions: &Transitions, effort: &Effort) -> Result<Self> {
        let (one_tick, places) = (DensePower::first(transitions), transitions.len());
        let mut series = DensePower::first(transitions);
        for count in (2..=TERMS).rev() {
            series.scale(over(count), Pair::ONE);
            series = one_tick.times(&series, effort)?;
        }
        let none = chances(Pair::ONE)[0];
        series.scale(none, none);
        Ok(Self { one_tick, powers: vec![series], places })
    }

    /// For each mean number of ticks, each place's entry.
    pub(crate) fn after(
        &mut self,
        start: &Sparse<RBig>,
        means: &[RBig],
        effort: &Effort,
    ) -> Result<Vec<Vec<Approximation>>> {
        let pair = |share: &RBig| match share.is_zero() {
            true => Pair::default(),
            false => {
                Pair::of_ratio(&share.numerator().unsigned_abs(), share.denominator())
                    .unwrap_or_default()
                    .0
            }
        };
        let mut early = vec![vec![Pair::default(); self.places]];
        start.iter().for_each(|(place, share)| early[0][*place as usize] = pair(share));
        (0..TERMS).for_each(|count| early.push(flushed(self.one_tick.after(&early[count]))));
        let mut all = Vec::new();
        for mean in means {
            let (whole, fraction) = mean.clone().split_at_point();
            let mut vector = mixture(&early, pair(&fraction));
            let whole = u64::try_from(whole).unwrap_or(u64::MAX);
            for level in (0..u64::BITS as usize).filter(|level| whole >> level & 1 == 1) {
                while self.powers.len() <= level {
                    effort.spend(self.places * product_work(self.places) as usize)?;
                    self.powers.push(self.powers[self.powers.len() - 1].squared(effort)?);
                }
                vector = self.powers[level].after(&flushed(vector));
            }
            let (ticks, places) = (whole as f64, self.places as f64);
            let lost = FLUSHES * places.powi(2) * (ticks + 2.0).powi(3) * 2_f64.powi(-RANGE_BITS);
            let (share, shortfall) = (Self::error(self.places, ticks), lost);
            let entry =
                |entry: Pair| Approximation { parts: entry.parts(), exponent: 0, share, shortfall };
            all.push(flushed(vector).into_iter().map(entry).collect());
        }
        Ok(all)
    }
}
