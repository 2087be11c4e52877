//! Values in rows under named columns, as in a pandas frame. They are an edge list or a table.

use std::ops::Range;

use smallvec::SmallVec;

use super::value::Value;
use crate::Remedy;
use crate::chain::model::Model;
use crate::chain::names::NameTable;
use crate::format::readings::read_rows;
use crate::format::text::context::{Arrangement, Context};
use crate::format::text::tabular::{Next, RowSource, Visit};
use crate::message::fault::{Parsed, refuse};

/// How many cells a frame may have beyond one for each byte of its file.
const SPARE_CELLS: usize = 1 << 24;

pub(super) struct Frame<'a> {
    /// The whole file.
    text: &'a str,
    /// `None` if the rows are bare lists.
    pub(super) header: Option<Vec<String>>,
    /// The values of all rows, one row after another. One that a record lacks is empty.
    values: Vec<&'a str>,
    /// An offset inside each row, which is never the header's 0, and where the row's values are.
    rows: Vec<(usize, Range<usize>)>,
}

impl<'a> Frame<'a> {
    /// A frame with no rows yet.
    pub(super) fn new(whole: Value<'a>, header: Option<Vec<String>>) -> Self {
        Self { text: whole.text, header, values: Vec::new(), rows: Vec::new() }
    }

    pub(super) fn add_row(&mut self, at: usize, values: impl IntoIterator<Item = Value<'a>>) {
        let start = self.values.len();
        self.values.extend(values.into_iter().map(|value| value.raw));
        self.rows.push((at + 1, start..self.values.len()));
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
            frame.rows.push((record.at() + 1, start..frame.values.len()));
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

    pub(super) fn read(self, context: &mut Context) -> Parsed<Model> {
        let starts_with_name = |(_, span): &(_, Range<usize>)| {
            self.values[span.clone()].first().is_some_and(|raw| raw.starts_with('"'))
        };
        let may_lack_index = self
            .header
            .as_ref()
            .is_some_and(|header| self.rows.len() < header.len() && !header[0].is_empty())
            && !self.rows.iter().any(starts_with_name);
        let model = read_rows(&self, context);
        match may_lack_index && context.arrangement == Arrangement::Table {
            true => model.map_err(|fault| {
                fault.with_first(Remedy::edit(
                    "save the frame with orient='split' to keep its index",
                ))
            }),
            false => model,
        }
    }
}

/// The cells are as pandas would write them in CSV, where `null` is empty.
impl<'a> RowSource for Frame<'a> {
    fn visit_rows(&self, start: usize, visit: Visit) -> Parsed<()> {
        let header = Vec::from_iter(self.header.iter().flatten().map(|heading| heading.trim()));
        if !header.is_empty() && start == 0 && matches!(visit(0, &header)?, Next::Stop) {
            return Ok(());
        }
        for (at, span) in self.rows.iter().filter(|(at, _)| *at >= start) {
            let text = |&raw: &&'a str| {
                Value { text: self.text, raw: if raw == "null" { "" } else { raw } }.as_text()
            };
            let texts: SmallVec<[_; 8]> =
                self.values[span.clone()].iter().map(text).collect::<Parsed<_>>()?;
            let mut cells: SmallVec<[_; 8]> = texts.iter().map(|text| text.trim()).collect();
            cells.resize(cells.len().max(header.len()), "");
            if let Next::Stop = visit(*at, &cells)? {
                break;
            }
        }
        Ok(())
    }

    fn has_header(&self) -> Option<bool> {
        Some(self.header.is_some())
    }
}
