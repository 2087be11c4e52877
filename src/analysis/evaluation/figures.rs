//! The numbers of an answer in one flat list, so that they can be reduced or rounded together.

use crate::Result;
use crate::analysis::starts::Origins;
use crate::solve::arithmetic::{Accumulator, Arithmetic, Value};
use crate::solve::limits;

/// How many of a calculation's readings at a horizon have been taken.
#[derive(Clone, Copy)]
pub(crate) struct Readings {
    pub(crate) done: usize,
    pub(crate) total: usize,
}

/// Numbers, each under the number of its *subject* (a start or a class) and a key. A figure that is
/// zero may be left out.
pub(crate) struct Figures<K, V> {
    pub(crate) places: Vec<(u32, K)>,
    pub(crate) values: Vec<V>,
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

    pub(crate) fn reserve(&mut self, more: usize) {
        self.places.reserve(more);
        self.values.reserve(more);
    }

    pub(crate) fn len(&self) -> usize {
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

    pub(crate) fn map_keys<L>(self, convert: impl Fn(K) -> L) -> Figures<L, V> {
        let places =
            self.places.into_iter().map(|(subject, key)| (subject, convert(key))).collect();
        Figures { places, values: self.values }
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.places.extend(other.places);
        self.values.extend(other.values);
    }

    pub(crate) fn map<U>(self, convert: impl FnMut(V) -> U) -> Figures<K, U> {
        Figures { places: self.places, values: self.values.into_iter().map(convert).collect() }
    }
}

impl<K: Copy + Ord, V: Value> Figures<K, V> {
    /// Refuses early if these figures, from so many of all the readings, foretell too large an answer.
    pub(crate) fn check_growth(&self, Readings { done, total }: Readings) -> Result<()> {
        if done < 16 || !done.is_power_of_two() {
            return Ok(());
        }
        let bits: usize = self.values.iter().map(Value::bits).sum();
        let factor = total as f64 / done as f64;
        limits::check_answer(factor * self.len() as f64, factor * bits as f64)
    }

    /// One figure for each subject and key, which is the sum of its parts.
    pub(crate) fn added_up(mut self) -> Self {
        let order = ascending(&self.places);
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
    pub(crate) fn regrouped<I: IntoIterator<Item = K>>(self, groups: impl Fn(K) -> I) -> Self {
        let mut parts = Self::default();
        for (subject, key, value) in self.iter() {
            groups(key).into_iter().for_each(|group| parts.push(subject, group, value.clone()));
        }
        parts.added_up()
    }

    /// From figures for each of the origins' states to those for their subjects. The figures must be
    /// linear in the start, as a probability or a mean is.
    pub(crate) fn by_subject(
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

/// The indexes of some keys in their order. It knows nothing of the values, so one sort serves every
/// arithmetic.
fn ascending<K: Ord>(keys: &[K]) -> Vec<usize> {
    let mut order: Vec<_> = (0..keys.len()).collect();
    order.sort_by_key(|&index| &keys[index]);
    order
}

impl<K: Copy, V> FromIterator<(usize, K, V)> for Figures<K, V> {
    fn from_iter<I: IntoIterator<Item = (usize, K, V)>>(figures: I) -> Self {
        let (places, values) =
            figures.into_iter().map(|(subject, key, value)| ((subject as u32, key), value)).unzip();
        Self { places, values }
    }
}
