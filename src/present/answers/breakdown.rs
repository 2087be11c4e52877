//! One field of a record, for a program that walks through it without knowing the question.

use super::answer::{Answer, Key};
use super::grid::Grid;
use crate::Result;
use crate::analysis::table::{Cell, Detail, Field, Gaps, Place, Slice};

/// A field of one record of an [`Answer`], or a part of one. It is a cell, or else it has parts by state,
/// horizon or name, as its JSON does.
#[derive(Clone)]
pub struct Breakdown {
    answer: Answer,
    /// Its field's number in the schema.
    field: usize,
    place: Place,
    depth: usize,
}

impl Answer {
    /// One record's fields.
    ///
    /// # Panics
    /// If there is no such record.
    pub fn fields(&self, record: usize) -> Vec<Breakdown> {
        let answer = self.only(record);
        let whole = |(field, own): (usize, &Field)| Breakdown {
            answer: answer.clone(),
            field,
            place: own.first_place(),
            depth: 0,
        };
        self.table().fields.iter().enumerate().map(whole).collect()
    }
}

impl Breakdown {
    /// What it stands under: its field's key, or for a part, its state, horizon or name.
    pub fn key(&self) -> Key<'_> {
        match self.depth.checked_sub(1) {
            Some(axis) => Key::of(&self.field().axes[axis], self.place.members[axis]),
            None => Key::Name(&self.field().key),
        }
    }

    /// `None` if it has parts.
    pub fn cell(&self) -> Option<&Cell> {
        let slice = self.slice();
        slice.axis().is_none().then(|| slice.cell())
    }

    /// The parts that JSON lists.
    pub fn parts(&self) -> impl Iterator<Item = Self> {
        let parts = self.slice().parts(Detail::Impossible);
        parts.map(|(_, Slice { place, depth, .. })| Self { place, depth, ..self.clone() })
    }

    /// The zero that stands for each part that is not listed, if its parts are cells whose zeros are left out.
    pub fn omitted_zero(&self) -> Option<&Cell> {
        let is_last =
            self.field().shown_axes().filter(|&(axis, _)| axis >= self.depth).count() == 1;
        (is_last && self.field().gaps == Gaps::OmittedZero)
            .then(|| self.answer.table().gap(Gaps::OmittedZero))
    }

    /// Its cells, zeros included, with a column for each of its innermost parts.
    ///
    /// # Errors
    /// If there would be too many.
    pub fn grid(&self) -> Result<Grid<'_>> {
        Grid::of_slice(&self.answer, self.slice())
    }

    fn field(&self) -> &Field {
        &self.answer.table().fields[self.field]
    }

    fn slice(&self) -> Slice<'_> {
        self.answer.table().slice(self.answer.records.start, self.field(), self.place, self.depth)
    }
}
