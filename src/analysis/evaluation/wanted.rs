//! The figures that a try must find: at first all, and then only those that are still in doubt.

use super::figures::Figures;
use crate::Result;
use crate::analysis::starts::Origins;
use crate::analysis::table::Place;

pub(crate) enum Wanted {
    All,
    /// Each with the number of its subject, ascending.
    Only(Vec<(u32, Place)>),
}

impl Wanted {
    pub(super) fn only(mut figures: Vec<(u32, Place)>) -> Self {
        figures.sort_unstable();
        Self::Only(figures)
    }

    pub(crate) fn is_all(&self) -> bool {
        matches!(self, Self::All)
    }

    /// Those of some figures that are wanted.
    pub(super) fn among<V>(&self, figures: Figures<Place, V>) -> Figures<Place, V> {
        let Self::Only(wanted) = self else { return figures };
        let is_wanted =
            |subject: usize, place| wanted.binary_search(&(subject as u32, place)).is_ok();
        figures.drain().filter(|&(subject, place, _)| is_wanted(subject, place)).collect()
    }

    /// The figures with their subjects, unless all are wanted.
    pub(crate) fn listed(&self) -> impl Iterator<Item = (usize, Place)> {
        let figures = if let Self::Only(figures) = self { &figures[..] } else { &[] };
        figures.iter().map(|&(subject, place)| (subject as usize, place))
    }

    /// Whether every figure that is wanted is known to pass a test.
    pub(crate) fn are_only(&self, test: impl Fn(Place) -> bool) -> bool {
        !self.is_all() && self.listed().all(|(_, place)| test(place))
    }

    /// For each of so many things, such as horizons, whether a figure that is wanted is about it.
    pub(crate) fn marks(&self, count: usize, about: impl Fn(Place) -> Option<u32>) -> Vec<bool> {
        self.marked(count, |_, place| about(place))
    }

    /// The same for the subjects.
    pub(crate) fn subjects(&self, count: usize) -> Vec<bool> {
        self.marked(count, |subject, _| Some(subject))
    }

    fn marked(&self, count: usize, about: impl Fn(u32, Place) -> Option<u32>) -> Vec<bool> {
        let mut marks = vec![self.is_all(); count];
        let things = self.listed().filter_map(|(subject, place)| about(subject as u32, place));
        things.for_each(|thing| marks[thing as usize] = true);
        marks
    }

    /// The figures that `find` gives from just those of the origins that are wanted. A mixture needs all.
    pub(crate) fn at_starts<V>(
        &self,
        origins: Origins,
        find: impl FnOnce(Origins) -> Result<Figures<Place, V>>,
    ) -> Result<Figures<Place, V>> {
        let (mut subjects, listed) =
            (Vec::from_iter(self.listed().map(|(subject, _)| subject)), origins.listed());
        subjects.dedup();
        let states: Option<Vec<_>> = subjects.iter().map(|&n| listed.get(n).copied()).collect();
        let states = states.filter(|states| !states.is_empty());
        let mut figures = find(states.as_deref().map_or(origins, Origins::each))?;
        if states.is_some() {
            figures
                .places
                .iter_mut()
                .for_each(|(subject, _)| *subject = subjects[*subject as usize] as u32);
        }
        Ok(figures)
    }
}
