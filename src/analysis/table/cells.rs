//! The table itself: its records and their cells.

use std::sync::Arc;

use super::field::{Field, Gaps, Place};
use crate::analysis::finding::Finding;
use crate::chain::policy::Plan;
use crate::graph::groups::Groups;
use crate::{Note, Number};

/// One figure of an answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell {
    /// A number to the precision that was asked for.
    Number(Number),
    /// A whole number that is never rounded, such as a period.
    Count(u64),
    /// The mean of runs that may never end.
    Infinite,
    /// The mean of no runs.
    Undefined,
    /// A total that can be made as low as one likes.
    NegativeInfinite,
    /// The name of an action, if one is taken.
    Action(Option<Box<str>>),
}

/// What the records of a table are about.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Subjects {
    Starts,
    Classes,
    States,
    /// There is one record, which needs no name.
    Unnamed,
}

/// What an answer says about the chain as a whole.
#[derive(Clone, Default)]
pub(crate) enum Facts {
    #[default]
    None,
    Outcomes,
    Findings(Vec<Finding>),
    Policy(Arc<Plan>),
}

/// A figure's place, and the number of its cell.
pub(super) type Listed = (Place, u32);

pub(crate) struct Table {
    pub(crate) about: Subjects,
    /// By ascending rank.
    pub(crate) fields: Vec<Field>,
    /// For each record its state, which a random start lacks, and its number in `figures`.
    records: Vec<(Option<u32>, u32)>,
    /// By ascending place.
    figures: Groups<Listed>,
    pub(super) cells: Vec<Cell>,
    /// Of the same kind as the other numbers.
    zero: Cell,
    /// The significant digits, if decimals were asked for or there are no fractions.
    pub(crate) digits: Option<usize>,
    pub(crate) facts: Facts,
    /// Those for every reader, and those on what text does not show.
    pub(crate) notes: Vec<Note>,
    pub(crate) text_notes: Vec<Note>,
}

impl Table {
    /// Each cell has the number of its record and its place there, in any order.
    pub(crate) fn new(
        about: Subjects,
        fields: Vec<Field>,
        subjects: impl Iterator<Item = Option<usize>>,
        places: &[(u32, Place)],
        cells: Vec<Cell>,
        zero: Number,
    ) -> Self {
        let records: Vec<_> =
            subjects.map(|state| state.map(|state| state as u32)).zip(0..).collect();
        let listed =
            places.iter().zip(0..).map(|(&(record, place), cell)| (record as usize, (place, cell)));
        let mut figures = Groups::by_key(records.len(), listed);
        figures.sort_each_by_key(|(place, _)| *place);
        let (zero, facts, notes, text_notes) = (Cell::Number(zero), Facts::None, vec![], vec![]);
        Self {
            about,
            fields,
            records,
            figures,
            cells,
            zero,
            digits: None,
            facts,
            notes,
            text_notes,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.records.len()
    }

    pub(crate) fn subject(&self, record: usize) -> Option<usize> {
        self.records[record].0.map(|state| state as usize)
    }

    /// Lists the records with these numbers, which may repeat, in place of all.
    pub(crate) fn select(&mut self, numbers: impl Iterator<Item = usize>) {
        self.records = numbers.map(|number| self.records[number]).collect();
    }

    pub(crate) fn field(&self, rank: u32) -> Option<&Field> {
        self.fields.iter().find(|field| field.rank == rank)
    }

    pub(super) fn listed(&self, record: usize) -> &[Listed] {
        &self.figures[self.records[record].1 as usize]
    }

    /// A record's figures, without its gaps.
    pub(crate) fn figures(&self, record: usize) -> impl ExactSizeIterator<Item = (Place, &Cell)> {
        self.listed(record).iter().map(|&(place, cell)| (place, &self.cells[cell as usize]))
    }

    /// The figure at a place in a field, or else what the gap stands for.
    pub(crate) fn cell(&self, record: usize, field: &Field, place: Place) -> &Cell {
        let listed = self.listed(record);
        match listed.binary_search_by_key(&place, |(place, _)| *place) {
            Ok(found) => &self.cells[listed[found].1 as usize],
            Err(_) => self.gap(field.gaps),
        }
    }

    pub(crate) fn gap(&self, gaps: Gaps) -> &Cell {
        match gaps {
            Gaps::Zero | Gaps::OmittedZero => &self.zero,
            Gaps::Infinite => &Cell::Infinite,
            Gaps::Undefined | Gaps::Impossible | Gaps::Unlisted => &Cell::Undefined,
        }
    }

    /// Every number, the zero of the gaps included.
    pub(crate) fn numbers_mut(&mut self) -> impl Iterator<Item = &mut Number> {
        self.cells.iter_mut().chain([&mut self.zero]).filter_map(|cell| match cell {
            Cell::Number(number) => Some(number),
            _ => None,
        })
    }
}
