//! The numbers of an answer in one flat list, so that they can be reduced or rounded together.

use dashu_int::UBig;
use dashu_ratio::RBig;
use num_rational::BigRational;

use super::starts::Origins;
use crate::Result;
use crate::solve::arithmetic::{Accumulator, Arithmetic, Value};
use crate::solve::limits;

/// A question's mathematics. It is written once, for any arithmetic.
pub(crate) trait Calculation {
    /// Says what one of a subject's figures is.
    type Key: Copy + Send + Sync;

    /// If there is a `last` horizon, the figures for later ones need not be right.
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        last: Option<&RBig>,
    ) -> Result<Figures<Self::Key, A::Value>>;

    fn size(&self) -> Size;

    /// The horizon that a figure is for, if it has one.
    fn horizon_of(&self, _key: Self::Key) -> Option<&RBig> {
        None
    }

    /// Whether the figures are fractions. If not, no exact arithmetic is ever asked for them.
    fn is_rational(&self) -> bool {
        true
    }

    /// Adds the figures that follow from others in lowest terms at no cost, such as 1 − p. In an exact
    /// arithmetic, [`Self::figures`] may leave those out.
    fn complete(&self, _fractions: &mut Figures<Self::Key, BigRational>) {}

    /// A number that every prime of every denominator divides, if a short one is known.
    fn denominator_primes(&self) -> Option<UBig> {
        None
    }
}

/// How large a calculation is, roughly.
pub(crate) struct Size {
    pub(crate) moves: usize,
    pub(crate) subjects: usize,
    pub(crate) figures_each: usize,
}

/// How many of a calculation's readings at a horizon have been taken.
#[derive(Clone, Copy)]
pub(crate) struct Readings {
    pub(crate) done: usize,
    pub(crate) total: usize,
}

/// Numbers, each under the number of its *subject* (a start or a class) and a key. A figure that is
/// zero may be left out.
pub(crate) struct Figures<K, V> {
    pub(super) places: Vec<(u32, K)>,
    pub(super) values: Vec<V>,
}

impl<K, V> Default for Figures<K, V> {
    fn default() -> Self {
        Self { places: Vec::new(), values: Vec::new() }
    }
}

impl<K: Copy, V> Figures<K, V> {
    pub(crate) fn push(&mut self, subject: usize, key: K, value: V) {
        self.places.push((subject as u32, key));
        self.values.push(value);
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, K, &V)> {
        self.places
            .iter()
            .zip(&self.values)
            .map(|(&(subject, key), value)| (subject as usize, key, value))
    }

    pub(crate) fn drain(self) -> impl Iterator<Item = (usize, K, V)> {
        self.places
            .into_iter()
            .zip(self.values)
            .map(|((subject, key), value)| (subject as usize, key, value))
    }

    pub(super) fn map_keys<L>(self, convert: impl Fn(K) -> L) -> Figures<L, V> {
        let places =
            self.places.into_iter().map(|(subject, key)| (subject, convert(key))).collect();
        Figures { places, values: self.values }
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.places.extend(other.places);
        self.values.extend(other.values);
    }

    pub(super) fn map<U>(self, convert: impl FnMut(V) -> U) -> Figures<K, U> {
        Figures { places: self.places, values: self.values.into_iter().map(convert).collect() }
    }
}

impl<K: Copy + Ord, V: Value> Figures<K, V> {
    /// Refuses early if these figures, from so many of all the readings, foretell too large an answer.
    pub(super) fn check_growth(&self, Readings { done, total }: Readings) -> Result<()> {
        if done < 16 || !done.is_power_of_two() {
            return Ok(());
        }
        let bits: usize = self.values.iter().map(Value::bits).sum();
        let factor = total as f64 / done as f64;
        limits::check_answer(factor * self.len() as f64, factor * bits as f64)
    }

    /// One figure for each subject and key, which is the sum of its parts.
    pub(super) fn added_up(mut self) -> Self {
        let mut order: Vec<_> = (0..self.places.len()).collect();
        order.sort_by_key(|&index| self.places[index]);
        let (mut sums, mut sum) = (Self::default(), V::Sum::default());
        for parts in order.chunk_by(|&a, &b| self.places[a] == self.places[b]) {
            let mut take = |index: usize| std::mem::take(&mut self.values[index]);
            let total = match *parts {
                [only] => take(only),
                _ => {
                    parts.iter().for_each(|&index| sum.add(take(index)));
                    sum.take()
                }
            };
            if !total.is_zero() {
                sums.places.push(self.places[parts[0]]);
                sums.values.push(total);
            }
        }
        sums
    }

    /// Sums in which each figure counts under all the keys that `groups` gives for its own.
    pub(super) fn regrouped<I: IntoIterator<Item = K>>(self, groups: impl Fn(K) -> I) -> Self {
        let mut parts = Self::default();
        for (subject, key, value) in self.iter() {
            groups(key).into_iter().for_each(|group| parts.push(subject, group, value.clone()));
        }
        parts.added_up()
    }

    /// From figures for each of the origins' states to those for their subjects. The figures must be
    /// linear in the start, as a probability or a mean is.
    pub(super) fn by_subject(
        mut self,
        origins: Origins,
        arithmetic: &impl Arithmetic<Value = V>,
    ) -> Self {
        let Some(mixture) = origins.mixture else { return self };
        let weighted = |(state, key, value): (usize, K, &V)| {
            (origins.listed().len(), key, arithmetic.times_fraction(value, &mixture[state].1))
        };
        let mixed = self.iter().map(weighted).collect::<Self>().added_up();
        if !origins.lists_states {
            return mixed;
        }
        self.extend(mixed);
        self
    }
}

impl<K: Copy, V> FromIterator<(usize, K, V)> for Figures<K, V> {
    fn from_iter<I: IntoIterator<Item = (usize, K, V)>>(figures: I) -> Self {
        let (places, values) =
            figures.into_iter().map(|(subject, key, value)| ((subject as u32, key), value)).unzip();
        Self { places, values }
    }
}
