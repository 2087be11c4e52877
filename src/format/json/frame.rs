//! Values in rows under named columns, as in a pandas frame. They are an edge list or a table.

use std::borrow::Cow;
use std::ops::Range;

use super::value::Value;
use crate::Remedy;
use crate::chain::model::Model;
use crate::chain::names::NameTable;
use crate::format::edges::{Header, MoveList, Row, SAMPLE_ROWS};
use crate::format::table::{Line, read_lines};
use crate::format::text::context::{Context, Options};
use crate::format::text::fault::{Fault, Parsed, refuse};
use crate::format::text::number::parser::Number;
use crate::format::text::number::separators::NumberStyle;
use crate::message::quoting::Quoted;

/// How many cells a frame may have beyond one for each byte of its file.
const SPARE_CELLS: usize = 1 << 24;

pub(super) struct Frame<'a> {
    /// The whole file.
    text: &'a str,
    at: usize,
    /// `None` if the rows are bare lists.
    pub(super) header: Option<Vec<String>>,
    /// The values of all rows, one row after another. One that a record lacks is empty.
    values: Vec<&'a str>,
    /// Each row's offset, and where its values are.
    rows: Vec<(usize, Range<usize>)>,
}

/// One row of a frame.
#[derive(Clone, Copy)]
struct Record<'f, 'a> {
    text: &'a str,
    at: usize,
    values: &'f [&'a str],
}

impl<'a> Record<'_, 'a> {
    fn get(self, column: usize) -> Option<Value<'a>> {
        let &raw = self.values.get(column).filter(|raw| !raw.is_empty())?;
        Some(Value { text: self.text, raw })
    }

    /// The cells as pandas would write them in CSV, where `null` is empty.
    fn texts(self, width: usize) -> Parsed<Vec<Cow<'a, str>>> {
        let filled = |column| self.get(column).filter(|value| !value.is_null());
        (0..width.max(self.values.len()))
            .map(|column| filled(column).map_or(Ok("".into()), Value::as_text))
            .collect()
    }

    fn check_state(self, column: usize, heading: &str) -> Parsed<()> {
        let Some(value) = self.get(column) else {
            let heading = Quoted(heading);
            refuse!(self.at, "this record has no {heading}", "add it");
        };
        value.check_name()
    }
}

impl<'a> Frame<'a> {
    /// A frame with no rows yet. A fault in its header is placed at `start`.
    pub(super) fn new(start: Value<'a>, header: Option<Vec<String>>) -> Self {
        Self { text: start.text, at: start.at(), header, values: Vec::new(), rows: Vec::new() }
    }

    pub(super) fn add_row(&mut self, at: usize, values: impl IntoIterator<Item = Value<'a>>) {
        let start = self.values.len();
        self.values.extend(values.into_iter().map(|value| value.raw));
        self.rows.push((at, start..self.values.len()));
    }

    /// The columns are the keys of all the records, in order of first appearance.
    pub(super) fn of_records(
        whole: Value<'a>,
        records: impl IntoIterator<Item = Value<'a>>,
    ) -> Parsed<Self> {
        let (mut frame, mut keys) = (Self::new(whole, None), NameTable::default());
        for record in records {
            let start = frame.values.len();
            for (place, (key, value)) in record.entries()?.into_iter().enumerate() {
                // Records mostly have their keys in one order, which saves looking them up.
                let is_in_order = place < keys.len() && keys.get(place) == key;
                let index = start + if is_in_order { place } else { keys.intern(&key) };
                frame.values.resize(frame.values.len().max(index + 1), "");
                frame.values[index] = value.raw;
            }
            frame.rows.push((record.at(), start..frame.values.len()));
            if frame.rows.len() * keys.len() > whole.text.len() + SPARE_CELLS {
                refuse!(
                    record.at(),
                    "the records have too many different keys",
                    "give each the keys from, to and weight"
                );
            }
        }
        Ok(Self { header: Some(keys.iter().map(String::from).collect()), ..frame })
    }

    fn records(&self) -> impl Iterator<Item = Record<'_, 'a>> {
        self.rows.iter().map(|(at, span)| Record {
            text: self.text,
            at: *at,
            values: &self.values[span.clone()],
        })
    }

    /// Whether each row has three values, and the rows are not a square.
    pub(super) fn could_be_moves(&self) -> bool {
        self.rows.len() != 3 && self.records().all(|record| record.values.len() == 3)
    }

    fn width(&self) -> usize {
        self.header.as_ref().map_or(0, Vec::len)
    }

    /// The header, if the frame is an edge list.
    pub(super) fn as_edge_list(&self, options: &Options) -> Parsed<Option<Header>> {
        let mut rows = Vec::from_iter(self.header.clone().map(|cells| Row { at: self.at, cells }));
        for record in self.records().take(SAMPLE_ROWS) {
            let cells = record.texts(self.width().max(1))?.into_iter().map(String::from).collect();
            rows.push(Row { at: record.at, cells });
        }
        let has_header = self.header.is_some();
        let header =
            Header::among(&rows, &Options { header: Some(has_header), ..options.clone() }, false);
        // Only the keys can be a header.
        Ok(header.filter(|header| !has_header || header.at == self.at))
    }

    pub(super) fn read(self, context: &mut Context) -> Parsed<Model> {
        match self.as_edge_list(context.options)? {
            Some(header) => self.read_moves(&header, context),
            None => self.read_table(context),
        }
    }

    pub(super) fn read_moves(&self, header: &Header, context: &mut Context) -> Parsed<Model> {
        let mut moves = MoveList::new(header, context)?;
        let (from, to) = (moves.columns.from, moves.columns.to);
        let mut cells = Vec::new();
        for record in self.records() {
            if record.values.len() > header.cells.len() {
                refuse!(
                    record.at,
                    "this row is longer than the first",
                    "give each row the same columns"
                );
            }
            record.check_state(from, &header.cells[from])?;
            record.check_state(to, &header.cells[to])?;
            cells.clear();
            for column in 0..record.values.len() {
                cells.push(record.get(column).map_or(Ok("".into()), Value::as_text)?);
            }
            let cell = |column: usize| cells.get(column).map_or("", |cell| cell.trim());
            moves.add(record.at, (&cells[from], &cells[to]), cell, Number::parse)?;
        }
        let place = |name: &str| {
            let mut ends =
                self.records().flat_map(|record| [record.get(from), record.get(to)]).flatten();
            ends.find(|end| end.name().is_ok_and(|end| end == name)).map(Value::at)
        };
        moves.finish(&place, context)
    }

    fn read_table(&self, context: &mut Context) -> Parsed<Model> {
        fn line(at: usize, cells: &[impl AsRef<str>]) -> Line {
            Line::new(at, &cells.iter().map(|cell| cell.as_ref().trim()).collect::<Vec<_>>())
        }
        let mut lines = Vec::from_iter(self.header.as_ref().map(|header| line(self.at, header)));
        for record in self.records() {
            lines.push(line(record.at, &record.texts(self.width())?));
        }
        let starts_with_name =
            |row: Record| row.get(0).is_some_and(|cell| cell.raw.starts_with('"'));
        let may_lack_index = self.rows.len() < self.width()
            && self.header.iter().all(|header| !header[0].is_empty())
            && !self.records().any(starts_with_name);
        let advise = |fault: Fault| match may_lack_index {
            true => fault
                .with_first(Remedy::edit("save the frame with orient='split' to keep its index")),
            false => fault,
        };
        read_lines(lines, Some(self.header.is_some()), NumberStyle::Stored, context).map_err(advise)
    }
}
