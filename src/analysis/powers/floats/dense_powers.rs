//! The matrix to the powers 1, 2, 4, … as dense matrices in pairs of floats, with which a walk in floats
//! leaps. Their product is some 25 times as fast as one in an arithmetic's own numbers.
//!
//! A squaring doubles the relative error, and adds a rounding for each term of a sum. It also doubles
//! what a row has lost by the flushing of entries that left the floats' range.

use crate::analysis::powers::transitions::Transitions;
use crate::monitor::Phase;
use crate::number::kernels::Kernel;
use crate::number::plain::{LOOSE_TERMS, Pair, PlainFloat, RANGE_BITS};
use crate::solve::effort::Effort;
use crate::{Error, Result, parallel};

/// The most entries in all of a walk's powers, which then take 1.4 GB.
pub(super) const MAX_ENTRIES: usize = 90_000_000;

/// The columns in a strip. A row of their sums stays in vector registers.
const WIDTH: usize = 32;

/// A strip's part of a row. The parts of its pairs stand apart, for vector instructions.
#[derive(Clone, Default)]
struct Tile {
    high: [f64; WIDTH],
    low: [f64; WIDTH],
}

impl Tile {
    #[inline(always)]
    fn get(&self, column: usize) -> Pair {
        Pair { high: self.high[column], low: self.low[column] }
    }

    #[inline(always)]
    fn set(&mut self, column: usize, entry: Pair) {
        (self.high[column], self.low[column]) = (entry.high, entry.low);
    }
}

pub(super) struct DensePower {
    /// Each has a tile for every place that gives.
    strips: Vec<Vec<Tile>>,
    pub(super) steps: u64,
    has_flushed: bool,
}

impl DensePower {
    pub(super) fn first(transitions: &Transitions) -> Self {
        let places = transitions.len();
        let mut strips = vec![vec![Tile::default(); places]; places.div_ceil(WIDTH)];
        let mut has_flushed = false;
        transitions.for_each_entry(|from, to, weight, total| {
            match Pair::of_ratio(&weight, total) {
                Some((chance, _)) => strips[to / WIDTH][from].set(to % WIDTH, chance),
                None => has_flushed = true,
            }
        });
        Self { strips, steps: 1, has_flushed }
    }

    fn places(&self) -> usize {
        self.strips[0].len()
    }

    /// The relative error that a product with this power adds to a vector.
    pub(super) fn error(&self) -> f64 {
        error(self.places(), self.steps)
    }

    /// How much such a product may lose besides, as a walk in floats counts that.
    pub(super) fn shortfall(&self) -> f64 {
        let flushes = if self.has_flushed { self.steps as f64 * self.places() as f64 } else { 0.0 };
        flushes * 2_f64.powi(3 - RANGE_BITS)
    }

    pub(super) fn product_work(&self) -> f64 {
        product_work(self.places())
    }

    /// A row vector times this power.
    pub(super) fn after(&self, vector: &[Pair]) -> Vec<Pair> {
        let tiles = self.strips.iter().map(|strip| combination(vector, strip));
        let entries = tiles.flat_map(|tile| (0..WIDTH).map(move |column| tile.get(column)));
        entries.take(self.places()).collect()
    }

    pub(super) fn squared(&self, effort: &Effort) -> Result<Self> {
        self.times(self, effort)
    }

    pub(super) fn times(&self, right: &Self, effort: &Effort) -> Result<Self> {
        let (places, reporter) = (self.places(), &effort.reporter);
        let row =
            |from: usize| (0..places).map(move |to| self.strips[to / WIDTH][from].get(to % WIDTH));
        let rows: Vec<Vec<_>> = (0..places).map(|from| row(from).collect()).collect();
        let multiply = |(number, strip): (usize, &Vec<Tile>)| {
            reporter.report(Phase::Stepping, number, self.strips.len())?;
            Ok::<Vec<_>, Error>(rows.iter().map(|row| combination(row, strip)).collect())
        };
        let strips = right.strips.iter().enumerate().collect();
        let strips = parallel::try_map(strips, places.pow(3), multiply)?;
        let (steps, has_flushed) =
            (self.steps.saturating_add(right.steps), self.has_flushed || right.has_flushed);
        let mut product = Self { strips, steps, has_flushed };
        product.flush();
        Ok(product)
    }

    /// Multiplies each entry by a `factor`, and adds an amount to those on the `diagonal`.
    pub(super) fn scale(&mut self, factor: Pair, diagonal: Pair) {
        Kernel::chosen().run(
            #[inline(always)]
            |_| {
                for (number, strip) in self.strips.iter_mut().enumerate() {
                    for (from, tile) in strip.iter_mut().enumerate() {
                        for column in 0..WIDTH {
                            let added = if number * WIDTH + column == from {
                                diagonal
                            } else {
                                Pair::default()
                            };
                            tile.set(column, added.plus_product(factor, tile.get(column)));
                        }
                    }
                }
            },
        );
        self.flush();
    }

    fn flush(&mut self) {
        let least = 2_f64.powi(-RANGE_BITS);
        for tile in self.strips.iter_mut().flatten() {
            for column in 0..WIDTH {
                if tile.high[column] > 0.0 && tile.high[column] < least {
                    tile.set(column, Pair::default());
                    self.has_flushed = true;
                }
            }
        }
    }
}

/// Σ `factors[i]`·`tiles[i]`.
fn combination(factors: &[Pair], tiles: &[Tile]) -> Tile {
    Kernel::chosen().run(
        #[inline(always)]
        |_| {
            let mut sum = Tile::default();
            for (factors, tiles) in factors.chunks(LOOSE_TERMS).zip(tiles.chunks(LOOSE_TERMS)) {
                for (&factor, tile) in factors.iter().zip(tiles) {
                    if factor.high != 0.0 {
                        for column in 0..WIDTH {
                            let entry =
                                sum.get(column).loosely_plus_product(factor, tile.get(column));
                            sum.set(column, entry);
                        }
                    }
                }
                for column in 0..WIDTH {
                    sum.set(column, sum.get(column).tightened());
                }
            }
            sum
        },
    )
}

fn error(places: usize, steps: u64) -> f64 {
    steps as f64 * (places + 2) as f64 * Pair::ROUNDING
}

pub(super) fn product_work(places: usize) -> f64 {
    (places * (places + 2 * WIDTH) + 200) as f64
}

/// A way to take some steps: with the power 2^`level`, at so much work in all.
pub(crate) struct Leaps {
    pub(super) level: usize,
    pub(crate) work: f64,
}

pub(crate) struct DensePowers<'a> {
    transitions: &'a Transitions,
    powers: Vec<DensePower>,
    pub(crate) work: f64,
}

impl<'a> DensePowers<'a> {
    pub(crate) fn new(transitions: &'a Transitions) -> Self {
        Self { transitions, powers: Vec::new(), work: 0.0 }
    }

    pub(super) fn squaring_work(&self) -> f64 {
        // A sink's row has one entry, unless the matrix is turned round.
        let Transitions { first_sink, is_backward, .. } = *self.transitions;
        let full_rows = if is_backward { self.transitions.len() } else { first_sink };
        full_rows as f64 * product_work(self.transitions.len())
    }

    /// The cheapest way to take so many steps, if they add no more than the `allowed` error. New powers
    /// will serve so many `uses` like this one.
    pub(crate) fn cheapest(&self, steps: u64, allowed: f64, uses: f64) -> Option<Leaps> {
        let places = self.transitions.len();
        if error(places, steps) > allowed {
            return None;
        }
        let most_powers = MAX_ENTRIES / places.saturating_pow(2).max(1);
        let by_level = (1..most_powers.min(steps.checked_ilog2()? as usize + 1)).map(|level| {
            let squarings = (level + 1).saturating_sub(self.powers.len().max(1)) as f64;
            let products = (steps >> level) + u64::from((steps % (1 << level)).count_ones());
            let work =
                squarings * self.squaring_work() / uses + products as f64 * product_work(places);
            Leaps { level, work }
        });
        by_level.min_by(|a, b| a.work.total_cmp(&b.work))
    }

    pub(super) fn power(&mut self, level: usize, effort: &Effort) -> Result<&DensePower> {
        while self.powers.len() <= level {
            effort.spend(self.squaring_work() as usize)?;
            let next = match self.powers.last() {
                Some(last) => last.squared(effort)?,
                None => DensePower::first(self.transitions),
            };
            self.powers.push(next);
            self.work += self.squaring_work();
        }
        Ok(&self.powers[level])
    }
}
