//! Walking through a record: field by field, and then axis by axis.

use super::axis::Axis;
use super::cells::{Cell, Listed, Table};
use super::field::{Field, Gaps, Place};

/// Up to this many, JSON lists the members that are impossible.
const MAX_IMPOSSIBLE: usize = 100;

/// Which gaps are listed besides those that always are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    Brief,
    Impossible,
}

/// The figures of one field in one record that have given members of the first axes.
#[derive(Clone, Copy)]
pub(crate) struct Slice<'a> {
    table: &'a Table,
    pub(crate) field: &'a Field,
    listed: &'a [Listed],
    /// Its later members are 0.
    pub(crate) place: Place,
    /// How many axes have a given member.
    pub(crate) depth: usize,
}

impl Table {
    pub(crate) fn slice<'a>(
        &'a self,
        record: usize,
        field: &'a Field,
        place: Place,
        depth: usize,
    ) -> Slice<'a> {
        let prefix = |(own, _): &Listed| {
            (own.field, &own.members[..depth]).cmp(&(place.field, &place.members[..depth]))
        };
        let listed = self.listed(record);
        let listed = &listed[listed.partition_point(|own| prefix(own).is_lt())..];
        let listed = &listed[..listed.partition_point(|own| prefix(own).is_eq())];
        Slice { table: self, field, listed, place, depth }
    }

    /// A record's subject and the states that it lists, ascending.
    pub(crate) fn states_in(&self, record: usize) -> Vec<usize> {
        let (mut states, mut cells) = (Vec::from_iter(self.subject(record)), Vec::new());
        for slice in self.slices(record) {
            slice.append_cells(Detail::Brief, &mut cells);
            for (number, _) in slice.field.shown_axes().filter(|(_, axis)| axis.names().is_none()) {
                states.extend(cells.iter().map(|(place, _)| place.members[number] as usize));
            }
            cells.clear();
        }
        states.sort_unstable();
        states.dedup();
        states
    }

    /// A slice for each whole field.
    pub(crate) fn slices(&self, record: usize) -> impl ExactSizeIterator<Item = Slice<'_>> {
        self.fields.iter().map(move |field| self.slice(record, field, field.first_place(), 0))
    }
}

impl<'a> Slice<'a> {
    /// The next axis that is shown, with its number. Without one, the slice is a single cell.
    pub(crate) fn axis(self) -> Option<(usize, &'a Axis)> {
        self.field.shown_axes().find(|&(number, _)| number >= self.depth)
    }

    /// The first figure, or else what a gap stands for.
    pub(crate) fn cell(self) -> &'a Cell {
        self.figures().next().map_or(self.table.gap(self.field.gaps), |(_, cell)| cell)
    }

    /// Without the gaps.
    pub(crate) fn figures(self) -> impl ExactSizeIterator<Item = (Place, &'a Cell)> + Clone {
        self.listed.iter().map(|&(place, cell)| (place, &self.table.cells()[cell as usize]))
    }

    /// The members of the next axis that are listed, each with its slice.
    pub(crate) fn parts(self, detail: Detail) -> impl Iterator<Item = (u32, Self)> {
        let axis = self.axis();
        let lists_all = axis.is_some_and(|(number, axis)| self.lists_all(number, axis, detail));
        let (mut rest, mut count) = (self.listed, 0);
        std::iter::from_fn(move || {
            let (number, axis) = axis?;
            let member = if lists_all { axis.nth(count)? } else { rest.first()?.0.members[number] };
            let own = rest.iter().take_while(|(place, _)| place.members[number] == member).count();
            let mut part = Self { listed: rest.split_off(..own)?, depth: number + 1, ..self };
            (part.place.members[number], count) = (member, count + 1);
            Some((member, part))
        })
    }

    /// Appends each cell that is listed. It recurses once for each axis.
    pub(crate) fn append_cells(self, detail: Detail, cells: &mut Vec<(Place, &'a Cell)>) {
        match self.axis() {
            Some(_) => self.parts(detail).for_each(|(_, part)| part.append_cells(detail, cells)),
            None => cells.push((self.place, self.cell())),
        }
    }

    fn lists_all(self, number: usize, axis: &Axis, detail: Detail) -> bool {
        let is_last = self.field.shown_axes().next_back().is_some_and(|(last, _)| last == number);
        match (self.field.gaps, detail) {
            (Gaps::Unlisted, _) => false,
            (Gaps::Zero | Gaps::Infinite | Gaps::Undefined, _) => true,
            (Gaps::Impossible, Detail::Impossible) if axis.len() <= MAX_IMPOSSIBLE => true,
            (Gaps::OmittedZero | Gaps::Impossible, _) => !is_last,
        }
    }
}
