//! Adding up exact numbers by a key.

use std::ops::AddAssign;

/// Sorts some terms by their keys, and makes one of those that share a key.
#[inline]
pub(crate) fn merge_repeats<K: Ord, V: for<'a> AddAssign<&'a V>>(terms: &mut Vec<(K, V)>) {
    terms.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    terms.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += &next.1).is_some());
}

/// The sums that are not zero, by ascending key.
pub(crate) fn add_up<K: Ord, V>(terms: impl Iterator<Item = (K, V)>) -> Vec<(K, V)>
where
    V: Default + PartialEq + for<'a> AddAssign<&'a V>,
{
    let mut sums = terms.collect();
    merge_repeats(&mut sums);
    sums.retain(|(_, sum)| *sum != V::default());
    sums
}
