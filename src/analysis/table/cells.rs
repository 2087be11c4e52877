//! The table itself: its records and their cells.

use std::sync::{Arc, OnceLock};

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

#[derive(Clone)]
struct Figures {
    /// For each record, by ascending place.
    listed: Groups<Listed>,
    cells: Vec<Cell>,
}

#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) about: Subjects,
    /// By ascending rank.
    pub(crate) fields: Vec<Field>,
    /// For each record its state, which a random start lacks, and its number in `figures`.
    records: Vec<(Option<u32>, u32)>,
    figures: OnceLock<Figures>,
    /// If the only field has a float at every place: those, record by record. Its `figures` wait until they are read.
    floats: Option<Vec<f64>>,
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
        let mut listed = Groups::by_key(records.len(), listed);
        listed.sort_each_by_key(|(place, _)| *place);
        let figures = Figures { listed, cells }.into();
        let (zero, facts, notes, text_notes) = (Cell::Number(zero), Facts::None, vec![], vec![]);
        Self {
            about,
            fields,
            records,
            figures,
            floats: None,
            zero,
            digits: None,
            facts,
            notes,
            text_notes,
        }
    }

    pub(crate) fn of_floats(field: Field, starts: &[usize], floats: Vec<f64>) -> Self {
        let starts = starts.iter().copied().map(Some);
        let empty =
            Self::new(Subjects::Starts, vec![field], starts, &[], Vec::new(), Number::Float(0.0));
        Self { figures: OnceLock::new(), floats: Some(floats), ..empty }
    }

    /// A record's figure at each place, if the table is one [of floats](Self::of_floats).
    pub(crate) fn floats(&self, record: usize) -> Option<&[f64]> {
        let (floats, each) =
            (self.floats.as_ref()?, self.fields[0].axes.iter().map(|axis| axis.len()).product());
        floats.chunks(each).nth(self.records[record].1 as usize)
    }

    fn stored(&self) -> &Figures {
        self.figures.get_or_init(|| {
            let (field, places) = (&self.fields[0], self.fields[0].places());
            let (mut listed, mut cells) = (Groups::default(), Vec::new());
            for floats in self.floats.iter().flat_map(|all| all.chunks(places.len())) {
                let own = places
                    .iter()
                    .zip(floats)
                    .filter(|&(_, &float)| float != 0.0 || field.gaps != Gaps::OmittedZero);
                listed.push(own.map(|(&place, &float)| {
                    cells.push(Cell::Number(Number::Float(float)));
                    (place, cells.len() as u32 - 1)
                }));
            }
            Figures { listed, cells }
        })
    }

    pub(crate) fn figure_count(&self) -> usize {
        self.floats.as_ref().map_or_else(|| self.cells().len(), Vec::len)
    }

    pub(super) fn cells(&self) -> &[Cell] {
        &self.stored().cells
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
        &self.stored().listed[self.records[record].1 as usize]
    }

    /// A record's figures, without its gaps.
    pub(crate) fn figures(&self, record: usize) -> impl ExactSizeIterator<Item = (Place, &Cell)> {
        self.listed(record).iter().map(|&(place, cell)| (place, &self.cells()[cell as usize]))
    }

    /// The figure at a place in a field, or else what the gap stands for.
    pub(crate) fn cell(&self, record: usize, field: &Field, place: Place) -> &Cell {
        let listed = self.listed(record);
        match listed.binary_search_by_key(&place, |(place, _)| *place) {
            Ok(found) => &self.cells()[listed[found].1 as usize],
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
        let cells = self.figures.get_mut().into_iter().flat_map(|figures| &mut figures.cells);
        cells.chain([&mut self.zero]).filter_map(|cell| match cell {
            Cell::Number(number) => Some(number),
            _ => None,
        })
    }
}
