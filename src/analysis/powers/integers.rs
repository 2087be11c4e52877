//! The way of single steps in whole numbers, which are all multiples of one *unit*.
//!
//! Let L be a common multiple of the rows' totals. A step multiplies an entry by L over its row's total
//! and by the weights, and divides the unit by L. So it needs no gcd, and allocates nothing.
//!
//! That suits fractions which grow about as fast as the powers of L do. It also suits decimals that are
//! too long for plain floats. For those only the leading words are kept, and L may be a power of 2, with
//! its quotients rounded down.

use std::ops::Range;

use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{UBig, Word};
use dashu_ratio::RBig;

use super::transitions::Transitions;
use super::way::{Attempt, Course, MAX_WORK, Reading, Setback, Way};
use crate::graph::groups::Groups;
use crate::number::convert::lcm;
use crate::number::extended::ExtendedFloat;
use crate::number::products::add_product;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::limits;

const WORD_BITS: usize = Word::BITS as usize;

/// The longest L, and the most bits in all its quotients.
const MAX_COMMON_BITS: usize = 1 << 15;
const MAX_FACTOR_BITS: usize = 1 << 30;

/// Decimals keep this many more bits of the largest entry than they aim at. Some pay for what is cut
/// off, and the rest serve the smaller entries.
const SPARE_BITS: usize = 192;

/// A rounded quotient of L has this many more bits than the decimals aim at.
const SPARE_FACTOR_BITS: usize = 48;

/// Fractions in lowest terms are cheaper if they are this many times shorter.
const MOST_WASTE: usize = 4;

/// The first steps say little about the waste, so it is first judged after this much work.
const TRIAL_WORK: f64 = 1e7;

const NO_SLOT: u32 = u32::MAX;

/// Numbers of one length, end to end, each with its place.
#[derive(Default)]
struct Entries {
    places: Vec<u32>,
    words: Vec<Word>,
    stride: usize,
    /// The words of each that count.
    used: Range<usize>,
}

impl Entries {
    fn clear(&mut self, stride: usize) {
        self.places.clear();
        self.words.clear();
        self.stride = stride;
    }

    /// Adds an entry that is 0, and gives its slot.
    fn add(&mut self, place: u32) -> usize {
        self.places.push(place);
        self.words.resize(self.words.len() + self.stride, 0);
        self.places.len() - 1
    }

    fn slot(&mut self, slot: usize) -> &mut [Word] {
        &mut self.words[slot * self.stride..][..self.stride]
    }

    /// Finds the words that count, once the entries are complete.
    fn trim(&mut self) {
        let is_used = |&word: &usize| self.words.chunks(self.stride).any(|entry| entry[word] != 0);
        self.used = 0..(0..self.stride).rfind(is_used).map_or(1, |top| top + 1);
    }

    fn iter(&self) -> impl Iterator<Item = (u32, &[Word])> {
        let entries = self.words.chunks(self.stride).map(|entry| &entry[self.used.clone()]);
        self.places.iter().copied().zip(entries)
    }
}

pub(super) struct IntegerSteps<'a, A: Arithmetic> {
    transitions: &'a Transitions,
    arithmetic: &'a A,
    /// For each place, those that it gives to, with the weights.
    weights: Groups<(u32, UBig)>,
    /// L, and for each row, L over its total.
    common: UBig,
    factors: Vec<UBig>,
    /// The most bits in a total.
    total_bits: usize,
    /// The most words in a weight, and in a factor.
    weight_words: usize,
    factor_words: usize,
    vector: Entries,
    spare: Entries,
    /// For each place, where it stands in the product in hand.
    slots: Vec<u32>,
    unit: A::Value,
    /// What a step multiplies the unit by.
    shrinkage: A::Value,
    /// In units, what the words that were cut off would have added to the sum of a distribution, or to an
    /// entry of a column.
    shortfall: ExtendedFloat,
    steps: u64,
    last: u64,
    work: f64,
    /// The work and the steps when the waste was last judged.
    judged: (f64, u64),
}

impl<'a, A: Arithmetic> IntegerSteps<'a, A> {
    /// `None` if there is no L of a fair length, or if the arithmetic's own numbers are as fast.
    pub(super) fn new(transitions: &'a Transitions, arithmetic: &'a A) -> Option<Self> {
        let is_long = match A::IS_EXACT {
            true => transitions.may_grow || transitions.rest.is_some(),
            false => arithmetic.integer(1).bits() > 128,
        };
        if !is_long || transitions.has_formulas() {
            return None;
        }
        let totals = transitions.common_totals();
        let common = common_multiple(&totals, arithmetic)?;
        let factors: Vec<_> = totals.iter().map(|total| &common / total).collect();
        let mut entries = Vec::with_capacity(transitions.move_count());
        transitions.for_each_entry(|source, destination, weight, total| {
            let row = if transitions.is_backward { destination } else { source };
            entries.push((source, (destination as u32, &totals[row] / total * weight)));
        });
        let weights = Groups::by_key(totals.len(), entries.iter().cloned());
        let words = |number: &UBig| number.as_words().len();
        Some(Self {
            transitions,
            arithmetic,
            total_bits: totals.iter().map(BitTest::bit_len).max()?,
            weight_words: weights.items().iter().map(|(_, weight)| words(weight)).max()?,
            factor_words: factors.iter().map(words).max()?,
            shrinkage: arithmetic.ratio(1.into(), &common),
            weights,
            common,
            factors,
            vector: Entries::default(),
            spare: Entries::default(),
            slots: vec![NO_SLOT; totals.len()],
            unit: A::Value::default(),
            shortfall: ExtendedFloat::ZERO,
            steps: 0,
            last: 0,
            work: 0.0,
            judged: (TRIAL_WORK / 2.0, 2),
        })
    }

    fn kept_words(&self) -> usize {
        self.arithmetic
            .bounds()
            .map_or(usize::MAX, |bounds| (bounds.bits() + SPARE_BITS) / WORD_BITS + 1)
    }

    /// The work of a step that takes so many moves from so many entries of a length.
    fn step_work(&self, moves: usize, entries: usize, words: f64) -> f64 {
        let products = moves * self.weight_words + entries * (self.factor_words + 1);
        products as f64 * (1.5 * (words + self.factor_words as f64) + 6.0)
    }

    /// Whether so many steps are sure to be within the limits, and too few for squaring to pay.
    fn suits(&self, steps: u64) -> bool {
        let (places, moves) = (self.slots.len(), self.transitions.move_count());
        let growth = steps as f64 * self.common.bit_len() as f64;
        let words = (growth / WORD_BITS as f64).min(self.kept_words() as f64);
        let mean_words = if A::IS_EXACT { words / 2.0 } else { words };
        // A short walk meets few totals, so its fractions need only a part of a long L.
        let met = (moves as f64 / places as f64).max(2.0).powf(steps as f64 - 1.0);
        let fair_bits = (2 * WORD_BITS) as f64 + (MOST_WASTE * self.total_bits) as f64 * met;
        (1..=(places as u64).pow(2)).contains(&steps)
            && (!A::IS_EXACT || self.common.bit_len() as f64 <= fair_bits)
            && steps as f64 * self.step_work(moves, places, mean_words) <= MAX_WORK
            && limits::check_answer(0.0, 2.0 * (places * WORD_BITS) as f64 * words).is_ok()
    }

    fn set(&mut self, start: &Sparse<RBig>) {
        let common = start.iter().fold(UBig::ONE, |all, (_, share)| lcm(&all, share.denominator()));
        self.vector.clear(common.as_words().len());
        for (place, share) in start {
            let entry = &common / share.denominator() * share.numerator().unsigned_abs();
            let slot = self.vector.add(*place);
            add_product(self.vector.slot(slot), entry.as_words(), &[1]);
        }
        self.vector.trim();
        self.unit = self.arithmetic.ratio(1.into(), &common);
        (self.shortfall, self.steps) = (ExtendedFloat::ZERO, 0);
    }

    fn step(&mut self) {
        if !self.transitions.is_backward {
            self.multiply_by_factors();
        }
        let moves = self.multiply_by_weights();
        if self.transitions.is_backward {
            self.multiply_by_factors();
        }
        self.unit = self.unit.product(&self.shrinkage);
        if !A::IS_EXACT {
            self.cut();
        }
        let Entries { places, used, .. } = &self.vector;
        let work = 500.0 + self.step_work(moves, places.len(), used.len() as f64);
        (self.steps, self.work) = (self.steps + 1, self.work + work);
        self.arithmetic.effort().count(|| work as usize);
    }

    fn multiply_by_factors(&mut self) {
        let Self { vector, spare: product, factors, .. } = self;
        product.clear(vector.used.len() + self.factor_words);
        product.places.clone_from(&vector.places);
        product.words.resize(vector.places.len() * product.stride, 0);
        for (slot, (place, entry)) in vector.iter().enumerate() {
            add_product(product.slot(slot), entry, factors[place as usize].as_words());
        }
        product.trim();
        std::mem::swap(vector, product);
    }

    /// Says how many moves that took.
    fn multiply_by_weights(&mut self) -> usize {
        let Self { vector, spare: product, weights, slots, .. } = self;
        let mut moves = 0;
        product.clear(vector.used.len() + self.weight_words + 1);
        for (place, entry) in vector.iter() {
            for (to, weight) in &weights[place as usize] {
                let slot = &mut slots[*to as usize];
                if *slot == NO_SLOT {
                    *slot = product.add(*to) as u32;
                }
                add_product(product.slot(*slot as usize), entry, weight.as_words());
                moves += 1;
            }
        }
        product.places.iter().for_each(|&place| slots[place as usize] = NO_SLOT);
        product.trim();
        std::mem::swap(vector, product);
        moves
    }

    /// Drops the words that are not kept, which takes less than a new unit from each entry.
    fn cut(&mut self) {
        let dropped = self.vector.used.len().saturating_sub(self.kept_words());
        let grown = self.shortfall.times(ExtendedFloat::of_natural(&self.common));
        self.shortfall = grown.times(ExtendedFloat::new(1.0, -((dropped * WORD_BITS) as i64)));
        if dropped > 0 {
            self.vector.used.start = dropped;
            self.unit.scale(&(UBig::ONE << (dropped * WORD_BITS)).into());
            self.shortfall =
                self.shortfall.plus(ExtendedFloat::new(self.vector.places.len() as f64, 0));
        }
    }

    /// The entries that are read, each under its number among those.
    fn wanted(&self) -> impl Iterator<Item = (usize, UBig)> {
        self.vector.iter().filter_map(|(place, entry)| {
            Some((self.transitions.read.binary_search(&place).ok()?, UBig::from_words(entry)))
        })
    }

    /// The binary logarithm of a bound on a decimal entry's relative error. A tally misses what was
    /// lost at each step since. The last two bits cover the sum of both errors, and the roundings here.
    fn log_error(&self, entry: &UBig, bits: usize) -> f64 {
        let log_steps = (self.steps as f64 + 1.0).log2();
        let of_factors = log_steps - (bits + SPARE_FACTOR_BITS) as f64;
        let misses = if self.transitions.has_tallies() { log_steps } else { 0.0 };
        let of_cuts = match entry.is_zero() {
            true => 0.0,
            false => self.shortfall.log2() + misses - (entry.bit_len() - 1) as f64,
        };
        of_factors.max(of_cuts) + 2.0
    }

    /// A decimal is unfit if it has lost some of the bits that are aimed at.
    fn value_of(&self, entry: UBig) -> Attempt<A::Value> {
        let Some(bounds) = self.arithmetic.bounds() else {
            return Ok(self.unit.times(&entry.into()));
        };
        let log_error = self.log_error(&entry, bounds.bits());
        if log_error > -(bounds.bits() as f64) {
            return Err(Setback::Unfit);
        }
        let mut value = self.unit.times(&entry.into());
        bounds.widen(&mut value, log_error);
        Ok(value)
    }

    /// Whether the fractions would be far shorter in lowest terms. That is judged on a few of them, each
    /// time that the work has doubled and the walk is at its end, or further than at the last time.
    fn is_wasteful(&mut self, has_ended: bool) -> bool {
        let is_further = has_ended || self.steps > self.judged.1;
        if !A::IS_EXACT || self.work < 2.0 * self.judged.0 || !is_further {
            return false;
        }
        self.judged = (self.work, self.steps);
        let power = self.common.pow(self.steps as usize);
        let is_short = |(_, entry): (u32, &[Word])| {
            let spare_bits = (&power).gcd(UBig::from_words(entry)).bit_len();
            MOST_WASTE * (power.bit_len() - spare_bits) < power.bit_len()
        };
        let mut sample = self.vector.iter().step_by(self.vector.places.len() / 4 + 1);
        power.bit_len() > 16 * WORD_BITS && sample.all(is_short)
    }
}

impl<A: Arithmetic> Way<A::Value> for IntegerSteps<'_, A> {
    fn restart(&mut self, start: &Sparse<RBig>, course: Course) -> Attempt<()> {
        self.last = course.last;
        self.suits(course.last).then(|| self.set(start)).ok_or(Setback::Unfit)
    }

    fn advance(&mut self, _: u64, _: u64) -> Attempt<u64> {
        if self.is_wasteful(false) {
            return Err(Setback::Unfit);
        }
        self.step();
        Ok(1)
    }

    fn retreat(&mut self) -> Attempt<()> {
        Err(Setback::Unfit)
    }

    fn read(&mut self, step: u64, _: &dyn Fn(usize) -> f64) -> Attempt<Reading<A::Value>> {
        if self.is_wasteful(step == self.last) {
            return Err(Setback::Unfit);
        }
        self.wanted().map(|(number, entry)| Ok((number, self.value_of(entry)?))).collect()
    }

    fn work(&self) -> f64 {
        self.work
    }
}

/// L for some totals.
fn common_multiple<A: Arithmetic>(totals: &[UBig], arithmetic: &A) -> Option<UBig> {
    let longest_total = totals.iter().map(BitTest::bit_len).max()?;
    let most_bits = match arithmetic.bounds() {
        None => MAX_COMMON_BITS.min(MAX_FACTOR_BITS / totals.len()),
        Some(bounds) => longest_total + bounds.bits() + SPARE_FACTOR_BITS,
    };
    let least = totals.iter().try_fold(UBig::ONE, |all, total| {
        Some(lcm(&all, total)).filter(|all| all.bit_len() <= most_bits)
    });
    least.or_else(|| (!A::IS_EXACT && most_bits <= MAX_COMMON_BITS).then(|| UBig::ONE << most_bits))
}
