//! An answer with a line for each figure, as text and CSV list it.

use std::cmp::Reverse;

use super::answer::{Answer, Key};
use crate::Numeric;
use crate::analysis::table::{Cell, Detail, Field, Place};
use crate::message::quoting::printable;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) record: usize,
    pub(super) is_first: bool,
    pub(super) field: &'a Field,
    place: Place,
    pub(super) cell: &'a Cell,
}

/// For people, a field that is ranked has its largest figure first.
pub(super) fn lines(answer: &Answer, is_for_people: bool) -> impl Iterator<Item = Line<'_>> {
    answer.records.clone().flat_map(move |record| {
        let (mut lines, mut cells) = (Vec::new(), Vec::new());
        for slice in answer.table().slices(record) {
            slice.append_cells(Detail::Brief, &mut cells);
            if is_for_people && slice.field.is_ranked {
                cells.sort_by_cached_key(|(_, cell)| Reverse(size(cell)));
            }
            let line =
                |(place, cell)| Line { record, is_first: false, field: slice.field, place, cell };
            lines.extend(cells.drain(..).map(line));
        }
        lines.first_mut().into_iter().for_each(|first| first.is_first = true);
        lines
    })
}

/// The bits of positive floats are in their order.
fn size(cell: &Cell) -> u64 {
    if let Cell::Number(number) = cell { number.as_f64().abs().to_bits() } else { 0 }
}

impl<'a> Line<'a> {
    /// Its member of each axis that is shown, with that axis's heading.
    pub(super) fn keys(&self) -> impl DoubleEndedIterator<Item = (&'a str, Key<'a>)> + Clone {
        self.field
            .shown_axes()
            .map(|(number, axis)| (&*axis.heading, Key::of(axis, self.place.members[number])))
    }

    /// What text calls it. The names are put in as they are, even if they hold braces.
    pub(super) fn wording(&self, answer: &Answer) -> String {
        let mut parts = self.field.wording.split('{');
        let (mut words, mut is_one) = (parts.next().unwrap_or_default().to_string(), false);
        for (heading, rest) in parts.filter_map(|part| part.split_once('}')) {
            match self.keys().find(|(own, _)| *own == heading) {
                Some((_, key)) => {
                    words += &printable(&answer.name(key));
                    is_one = key == Key::Horizon("1");
                }
                None if heading == "s" && is_one => {}
                None => words += heading,
            }
            words += rest;
        }
        words
    }
}
