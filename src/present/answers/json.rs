//! An answer in serde's terms, and the layout of our JSON.

use std::io::{self, Write};

use rayon::prelude::*;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::ser::Formatter;

use super::answer::{Answer, Key};
use super::printing::{BATCH_BYTES, estimated_bytes, in_batches, in_full, prefetch, with_printer};
use crate::Number;
use crate::analysis::table::{Cell, Detail, Slice};
use crate::format::streamed;

/// Finished JSON, for [`LinePerRecord`] alone.
struct Finished<T>(T);

impl<T: AsRef<[u8]>> Serialize for Finished<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_ref())
    }
}

/// Appends a value that stands inside so many lists and objects.
fn append(json: &mut Vec<u8>, value: &impl Serialize, depth: usize) {
    let written =
        value.serialize(&mut serde_json::Serializer::with_formatter(json, LinePerRecord { depth }));
    written.expect("the keys are text, and memory takes every write");
}

/// A member of the document.
pub(super) fn member(value: &impl Serialize) -> String {
    let mut json = Vec::new();
    append(&mut json, value, 1);
    String::from_utf8_lossy(&json).into()
}

/// A value on one line, inside a record.
pub(super) fn inner(value: &impl Serialize) -> String {
    let mut json = Vec::new();
    append(&mut json, value, IN_OWN_LIST + 1);
    String::from_utf8_lossy(&json).into()
}

impl Answer {
    /// The members of its document on one line, without the braces.
    pub(super) fn members(&self) -> String {
        let (json, facts) =
            (Json { answer: self, is_for_our_layout: true }, self.fact_members().into_iter());
        let mut members = Vec::from_iter(facts.map(|(key, fact)| {
            format!(
                "\"{key}\": {}",
                fact.replace(",\n  ", ", ").replace("\n  ", "").replace('\n', "")
            )
        }));
        let (listed, others): (Vec<_>, Vec<_>) =
            self.records.clone().partition(|&record| self.subject_of(record).is_some());
        let records = streamed::list(listed.into_iter().map(|record| json.record(record)));
        members.extend(
            self.list_and_subject().map(|[list, _]| format!("\"{list}\": {}", inner(&records))),
        );
        members.extend(others.into_iter().map(|record| {
            match (inner(&json.record(record)), self.subject()) {
                (object, Some(_)) => format!("\"overall\": {object}"),
                (object, None) => object[1..object.len() - 1].into(),
            }
        }));
        members.join(", ")
    }
}

/// An answer on its way to our own layout, or to any serializer.
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    pub(super) answer: &'a Answer,
    pub(super) is_for_our_layout: bool,
}

impl<'a> Json<'a> {
    pub(super) fn record(self, record: usize) -> impl Serialize {
        RecordObject { json: self, record }
    }

    fn serialize_record<M: SerializeMap>(self, record: usize, map: &mut M) -> Result<(), M::Error> {
        let answer = self.answer;
        if let Some((key, subject)) = answer.subject().zip(answer.subject_of(record)) {
            map.serialize_entry(key, &answer.name(Key::State(subject)))?;
        }
        let mut slices = answer.table().slices(record);
        slices.try_for_each(|slice| {
            map.serialize_entry(&slice.field.key, &SliceValue { json: self, slice })
        })
    }
}

struct RecordObject<'a> {
    json: Json<'a>,
    record: usize,
}

impl Serialize for RecordObject<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let answer = self.json.answer;
        let subjects = usize::from(answer.subject_of(self.record).is_some());
        let mut map = serializer.serialize_map(Some(subjects + answer.table().fields.len()))?;
        self.json.serialize_record(self.record, &mut map)?;
        map.end()
    }
}

/// A cell, or an object with a member for each part. It recurses once for each axis.
struct SliceValue<'a> {
    json: Json<'a>,
    slice: Slice<'a>,
}

impl Serialize for SliceValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { json, slice } = *self;
        let Some((_, axis)) = slice.axis() else { return self.serialize_cell(serializer) };
        let name = |member| json.answer.name(Key::of(axis, member));
        if !json.is_for_our_layout {
            // Some serializers must be told the length.
            let parts: Vec<_> = slice.parts(Detail::Brief).collect();
            return serializer
                .collect_map(parts.into_iter().map(|(n, slice)| (name(n), Self { json, slice })));
        }
        let parts = slice.parts(Detail::Impossible);
        if slice.figures().map(|(_, cell)| estimated_bytes(cell)).sum::<usize>() <= 4 * BATCH_BYTES
        {
            return serializer
                .collect_map(parts.map(|(member, slice)| (name(member), Self { json, slice })));
        }
        let finished = |(member, slice)| {
            let mut text = Vec::new();
            append(&mut text, &Self { json, slice }, IN_OWN_LIST + 1);
            (name(member), Finished(text))
        };
        serializer
            .collect_map(Vec::from_iter(parts).into_par_iter().map(finished).collect::<Vec<_>>())
    }
}

impl SliceValue<'_> {
    fn serialize_cell<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.slice.cell() {
            Cell::Count(count) if self.slice.field.is_json_number => count.serialize(serializer),
            // A fraction needs no escapes, and looking for them would take a quarter of the time of some answers.
            cell @ Cell::Number(Number::Fraction(exact)) if self.json.is_for_our_layout => {
                let mut quoted = String::with_capacity(estimated_bytes(cell));
                quoted.push('"');
                with_printer(|printer| printer.append(exact, &mut quoted));
                quoted.push('"');
                Finished(quoted).serialize(serializer)
            }
            cell => in_full(cell).serialize(serializer),
        }
    }
}

/// The `facts` are finished members of the document. A last record with no subject follows the list.
pub(super) fn write(
    output: &mut dyn Write,
    answer: &Answer,
    facts: &[(String, String)],
) -> io::Result<()> {
    let (json, mut records) =
        (Json { answer, is_for_our_layout: true }, answer.records.clone().peekable());
    let cells = |&record: &usize| answer.table().figures(record).map(|(_, cell)| cell);
    let bytes_of =
        |record: &usize| BETWEEN_LINES.len() + cells(record).map(estimated_bytes).sum::<usize>();
    let lines_of = |batch: Vec<usize>| {
        prefetch(batch.iter().flat_map(cells));
        let mut text = Vec::with_capacity(batch.iter().map(bytes_of).sum::<usize>() * 9 / 8);
        for record in batch {
            text.extend_from_slice(if text.is_empty() { b"" } else { BETWEEN_LINES });
            append(&mut text, &json.record(record), IN_OWN_LIST);
        }
        Finished(text)
    };
    write_document(output, |document| {
        facts.iter().try_for_each(|(key, fact)| document.serialize_entry(key, &Finished(fact)))?;
        let Some([list, _]) = answer.list_and_subject() else {
            return records.try_for_each(|record| json.serialize_record(record, document));
        };
        let listed =
            std::iter::from_fn(|| records.next_if(|&record| answer.subject_of(record).is_some()));
        in_batches(listed, bytes_of, lines_of, |lines| {
            document.serialize_entry(list, &streamed::list(lines))
        })?;
        records.try_for_each(|overall| document.serialize_entry("overall", &json.record(overall)))
    })
}

type Document<'s, 'o> =
    serde_json::ser::Compound<'s, io::BufWriter<&'o mut dyn Write>, LinePerRecord>;

/// Writes a JSON object, whose members come from `add_members`.
pub(crate) fn write_document<'o>(
    output: &'o mut dyn Write,
    add_members: impl FnOnce(&mut Document<'_, 'o>) -> serde_json::Result<()>,
) -> io::Result<()> {
    let buffered = io::BufWriter::with_capacity(1 << 16, output);
    let mut serializer = serde_json::Serializer::with_formatter(buffered, LinePerRecord::default());
    let mut document = serializer.serialize_map(None)?;
    add_members(&mut document)?;
    SerializeMap::end(document)?;
    let mut buffered = serializer.into_inner();
    writeln!(buffered)?;
    buffered.flush()
}

/// Gives a line to each item of the document's own lists, and a space after each comma and colon.
#[derive(Default)]
pub(crate) struct LinePerRecord {
    /// How many lists and objects are open.
    depth: usize,
}

/// The depth inside one of the document's own lists.
const IN_OWN_LIST: usize = 2;

const BETWEEN_LINES: &[u8] = b",\n  ";

impl Formatter for LinePerRecord {
    fn begin_array<W: Write + ?Sized>(&mut self, output: &mut W) -> io::Result<()> {
        self.depth += 1;
        output.write_all(b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, output: &mut W) -> io::Result<()> {
        self.depth -= 1;
        output.write_all(if self.depth + 1 == IN_OWN_LIST { b"\n]" } else { b"]" })
    }

    fn begin_array_value<W: Write + ?Sized>(
        &mut self,
        output: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        output.write_all(match (self.depth, is_first) {
            (IN_OWN_LIST, true) => b"\n  ",
            (IN_OWN_LIST, false) => BETWEEN_LINES,
            (_, true) => b"",
            (_, false) => b", ",
        })
    }

    fn begin_object<W: Write + ?Sized>(&mut self, output: &mut W) -> io::Result<()> {
        self.depth += 1;
        output.write_all(b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, output: &mut W) -> io::Result<()> {
        self.depth -= 1;
        output.write_all(b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(
        &mut self,
        output: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        if is_first { Ok(()) } else { output.write_all(b", ") }
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, output: &mut W) -> io::Result<()> {
        output.write_all(b": ")
    }

    /// The only bytes are [`Finished`].
    fn write_byte_array<W: Write + ?Sized>(
        &mut self,
        output: &mut W,
        json: &[u8],
    ) -> io::Result<()> {
        output.write_all(json)
    }
}
