//! An answer in rows and columns, zeros included. Wide tables and Python's arrays are both made from this.

use super::answer::{Answer, Key};
use crate::analysis::table::{Axis, Cell, Field, Gaps, Place, Slice, Table};
use crate::{Error, Numeric, Remedy, Result, parallel};

const MAX_CELLS: usize = 25_000_000;

/// How many cells a thread takes at a time.
const BATCH_CELLS: usize = 4096;

/// A cell takes about 100 ns, which is the time of so many multiplications.
const CELL_WORK: usize = 100;

/// The numbers of an [`Answer`] or of a [`Breakdown`](super::Breakdown) in rows and columns, zeros included.
pub struct Grid<'a> {
    pub(super) answer: &'a Answer,
    /// The heading of the rows' first key, if that is their record's subject.
    subject: Option<&'static str>,
    /// Each record has a row for each combination of these.
    down: Vec<Span<'a>>,
    blocks: Vec<Block<'a>>,
}

/// The members of one axis that a grid lists.
#[derive(Clone)]
struct Span<'a> {
    number: usize,
    axis: &'a Axis,
    members: Vec<u32>,
}

/// The columns of one field, which are the combinations of its spans.
struct Block<'a> {
    field: &'a Field,
    place: Place,
    across: Vec<Span<'a>>,
    shows_key: bool,
}

impl<'a> Span<'a> {
    fn whole((number, axis): (usize, &'a Axis)) -> Self {
        Self { number, axis, members: (0..axis.len()).filter_map(|nth| axis.nth(nth)).collect() }
    }
}

fn count(spans: &[Span]) -> usize {
    spans.iter().fold(1, |count, span| span.members.len().saturating_mul(count))
}

/// The member of each span in one of their combinations, where the last span varies fastest.
fn combination<'s, 'a>(
    spans: &'s [Span<'a>],
    number: usize,
) -> impl Iterator<Item = (&'s Span<'a>, u32)> {
    let member = move |(at, span): (usize, &'s Span<'a>)| {
        (span, span.members[number / count(&spans[at + 1..]) % span.members.len()])
    };
    spans.iter().enumerate().map(member)
}

fn keys<'a>(spans: &[Span<'a>], number: usize) -> impl Iterator<Item = Key<'a>> {
    combination(spans, number).map(|(span, member)| Key::of(span.axis, member))
}

impl Answer {
    /// The numbers as a wide table has them, or just those of the field with one key.
    ///
    /// # Errors
    /// If the answer has no such table or no such key, or the table would be too large.
    pub fn grid(&self, key: Option<&str>) -> Result<Grid<'_>> {
        if !self.has_wide_layout() {
            let remedy = Remedy::edit("take the numbers of one field from one start");
            return Err(Error::unsuitable("a sensitivity has no wide table", remedy));
        }
        let fields = self.table().fields.iter().filter(|field| field.gaps != Gaps::Unlisted);
        let fields: Vec<_> =
            fields.filter(|field| key.is_none_or(|key| key == field.key)).collect();
        if let (Some(key), []) = (key, &fields[..]) {
            let reason = format!("the answer's table has no column for {key:?}");
            return Err(Error::unsuitable(reason, Remedy::edit("choose another key, or none")));
        }
        let down = row_axes(&fields);
        let is_across =
            |(number, _): &(usize, &Axis)| down.iter().all(|span| span.number != *number);
        let block = |field: &'_ Field| field.shown_axes().filter(is_across).count();
        let with_names = fields.iter().filter(|field| block(field) > 0).count();
        let blocks = fields.iter().map(|field| Block {
            field,
            place: field.first_place(),
            across: field.shown_axes().filter(is_across).map(Span::whole).collect(),
            shows_key: with_names > 1 || block(field) == 0,
        });
        Grid { answer: self, subject: self.subject(), blocks: blocks.collect(), down }.checked()
    }

    /// Figures that are ranked differ from one record to the next.
    pub(super) fn has_wide_layout(&self) -> bool {
        self.table().fields.iter().all(|field| !field.is_ranked)
    }
}

/// The axes that all the fields share, but for the one of each that is left for its columns.
fn row_axes<'a>(fields: &[&'a Field]) -> Vec<Span<'a>> {
    let outer = |field: &&'a Field| {
        let mut axes: Vec<_> = field.shown_axes().collect();
        _ = if field.is_turned { Some(axes.remove(0)) } else { axes.pop() };
        axes
    };
    let shared = fields.iter().map(outer).reduce(|mut shared, own| {
        shared.retain(|(number, axis)| {
            own.iter().any(|(n, other)| n == number && other.heading == axis.heading)
        });
        shared
    });
    shared.into_iter().flatten().map(Span::whole).collect()
}

impl<'a> Grid<'a> {
    /// The answer has one record, of which this is a slice.
    pub(super) fn of_slice(answer: &'a Answer, slice: Slice<'a>) -> Result<Self> {
        let Slice { field, place, depth, .. } = slice;
        let span = |(number, axis): (usize, &'a Axis)| {
            if field.gaps != Gaps::Unlisted {
                return Span::whole((number, axis));
            }
            let mut members: Vec<_> =
                slice.figures().map(|(place, _)| place.members[number]).collect();
            members.sort_unstable();
            members.dedup();
            Span { number, axis, members }
        };
        let mut down: Vec<_> =
            field.shown_axes().filter(|&(number, _)| number >= depth).map(span).collect();
        let blocks =
            vec![Block { field, place, across: Vec::from_iter(down.pop()), shows_key: false }];
        Self { answer, subject: None, down, blocks }.checked()
    }

    fn checked(self) -> Result<Self> {
        check_cells(self.shape()).map(|()| self)
    }

    /// For each column, what a missing figure stands for.
    pub(super) fn gaps(&self) -> impl Iterator<Item = &'a Cell> {
        let table = self.answer.table();
        self.blocks.iter().flat_map(|block| {
            std::iter::repeat_n(table.gap(block.field.gaps), count(&block.across))
        })
    }

    /// The counts of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.row_count(), self.column_count()]
    }

    pub(super) fn row_count(&self) -> usize {
        self.answer.records.len().saturating_mul(count(&self.down))
    }

    pub(super) fn column_count(&self) -> usize {
        self.blocks.iter().fold(0, |sum, block| count(&block.across).saturating_add(sum))
    }

    /// What the keys of each row are, such as `from` and `k`.
    pub fn row_headings(&self) -> impl Iterator<Item = &'a str> {
        self.subject.into_iter().chain(self.down.iter().map(|span| &*span.axis.heading))
    }

    /// The keys of each row.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Vec<Key<'a>>> {
        (0..self.row_count()).map(|row| {
            let (record, line) = self.record_and_line(row);
            self.subject
                .map(|_| self.answer.subject_key(record))
                .into_iter()
                .chain(keys(&self.down, line))
                .collect()
        })
    }

    /// The keys of each column. A field's own key is left out if the others tell the columns apart.
    pub fn columns(&self) -> impl Iterator<Item = Vec<Key<'a>>> {
        self.blocks.iter().flat_map(|Block { field, across, shows_key, .. }| {
            let own = shows_key.then_some(Key::Name(&field.key));
            (0..count(across))
                .map(move |column| own.into_iter().chain(keys(across, column)).collect())
        })
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = &'a Cell> {
        let (table, columns) = (self.answer.table(), self.column_count());
        (0..self.row_count() * columns).map(move |at| self.cell(table, at / columns, at % columns))
    }

    /// The nearest floats, row by row, unless there are formulas. An undefined mean or an action is NaN. Where there are
    /// no fractions and no digits were asked for, these are still within a relative 10⁻¹⁰.
    ///
    /// # Errors
    /// If finding those further digits is past a limit, or is cancelled.
    pub fn floats(&self) -> Result<Option<Vec<f64>>> {
        let (table, columns) =
            (self.answer.finer_table()?.unwrap_or(self.answer.table()), self.column_count());
        let whole = self
            .answer
            .records
            .clone()
            .map(|record| table.floats(record))
            .collect::<Option<Vec<_>>>();
        if let Some(whole) = whole.filter(|all| {
            all.iter().map(|own| own.len()).sum::<usize>() == self.row_count() * columns
        }) {
            return Ok(Some(whole.concat()));
        }
        let mut floats = vec![0.0; self.row_count() * columns];
        let work = CELL_WORK * floats.len();
        let filled = parallel::try_map(
            floats.chunks_mut(BATCH_CELLS).enumerate().collect(),
            work,
            |(batch, floats)| {
                for (at, float) in (batch * BATCH_CELLS..).zip(floats) {
                    *float =
                        nearest_float(self.cell(table, at / columns, at % columns)).ok_or(())?;
                }
                Ok::<_, ()>(())
            },
        );
        Ok(filled.ok().map(|_| floats))
    }

    fn record_and_line(&self, row: usize) -> (usize, usize) {
        (self.answer.records.start + row / count(&self.down), row % count(&self.down))
    }

    fn cell(&self, table: &'a Table, row: usize, mut column: usize) -> &'a Cell {
        let mut blocks = &self.blocks[..];
        while let Some(later) = column.checked_sub(count(&blocks[0].across)) {
            (blocks, column) = (&blocks[1..], later);
        }
        let (Block { field, across, .. }, mut place) = (&blocks[0], blocks[0].place);
        let (record, line) = self.record_and_line(row);
        for (span, member) in combination(&self.down, line).chain(combination(across, column)) {
            place.members[span.number] = member;
        }
        table.cell(record, field, place)
    }
}

pub(super) fn check_cells([rows, columns]: [usize; 2]) -> Result<()> {
    match rows.saturating_mul(columns) {
        ..=MAX_CELLS => Ok(()),
        cells => Err(Error::too_large(
            format!("a wide table would have {cells} cells, and the limit is {MAX_CELLS}"),
            ["ask about fewer starts", "list the numbers in place of a wide table"]
                .map(Remedy::edit),
        )),
    }
}

pub(super) fn nearest_float(cell: &Cell) -> Option<f64> {
    match cell {
        Cell::Number(number) => Some(number.as_f64()).filter(|float| !float.is_nan()),
        Cell::Count(count) => Some(*count as f64),
        Cell::Infinite => Some(f64::INFINITY),
        Cell::NegativeInfinite => Some(f64::NEG_INFINITY),
        Cell::Undefined | Cell::Action(_) => Some(f64::NAN),
    }
}
