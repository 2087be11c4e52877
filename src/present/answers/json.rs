//! Records in serde's terms, and the layout of our JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::ser::Formatter;

use super::printing::{estimated_bytes, in_full, print_record, with_batches};
use super::record::{Cell, Field, Preamble, Record, Shape};
use crate::format::streamed;
use crate::number::numeric::NumberRef;
use crate::number::printing::Printer;

/// A cell that is ready for a serializer.
pub(super) enum Member {
    Text(String),
    /// Finished JSON, for [`LinePerRecord`] alone.
    Raw(Vec<u8>),
    Integer(usize),
    Null,
}

pub(super) fn for_any_serializer(cell: Cell, printer: &mut Printer) -> Member {
    match cell {
        Cell::Number(number) => Member::Text(in_full(number, printer)),
        Cell::Integer(count) => Member::Integer(count),
        other => other.words().map_or(Member::Null, Member::Text),
    }
}

/// A fraction needs no escapes, and looking for them would take a quarter of the time of some answers.
fn for_our_layout(cell: Cell, printer: &mut Printer) -> Member {
    let Cell::Number(NumberRef::Fraction(number)) = cell else {
        return for_any_serializer(cell, printer);
    };
    let mut quoted = String::with_capacity(estimated_bytes(&cell));
    quoted.push('"');
    printer.append(number, &mut quoted);
    quoted.push('"');
    Member::Raw(quoted.into_bytes())
}

impl Serialize for Member {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => serializer.serialize_str(text),
            Self::Raw(json) => serializer.serialize_bytes(json),
            Self::Integer(count) => count.serialize(serializer),
            Self::Null => serializer.serialize_none(),
        }
    }
}

/// A record as an object, with its subject under a key.
pub(super) struct Object<'a>(pub(super) Option<&'static str>, pub(super) Record<'a, Member>);

impl Object<'_> {
    fn serialize_members<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        if let Some((key, subject)) = self.0.zip(self.1.subject.as_ref()) {
            map.serialize_entry(key, subject)?;
        }
        let mut fields = self.1.by_field().peekable();
        while let Some((field, names, cells)) = fields.next() {
            match (field.entries, field.group) {
                (None, _) => map.serialize_entry(field.key, &cells[0])?,
                (Some(_), None) => {
                    map.serialize_entry(field.key, &streamed::map(names.iter().zip(cells)))?
                }
                (Some(_), Some(_)) => {
                    let later =
                        std::iter::from_fn(|| fields.next_if(|(next, ..)| next.key == field.key));
                    let groups = [(field, names, cells)].into_iter().chain(later).map(group);
                    map.serialize_entry(field.key, &streamed::map(groups))?
                }
            }
        }
        Ok(())
    }
}

/// A field's cells by name, under the name of its group.
fn group<'r>(
    (field, names, cells): (&Field<'r>, &[Cow<str>], &[Member]),
) -> (&'r str, impl Serialize) {
    (field.group.map_or("", |group| group.name), streamed::map(names.iter().zip(cells)))
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let keys = self.1.fields.chunk_by(|a, b| a.key == b.key).count();
        let subjects = usize::from(self.0.is_some() && self.1.subject.is_some());
        let mut map = serializer.serialize_map(Some(subjects + keys))?;
        self.serialize_members(&mut map)?;
        map.end()
    }
}

pub(super) fn write<'a>(
    output: &mut dyn Write,
    shape: Shape,
    preamble: Preamble,
    records: impl Iterator<Item = Record<'a>>,
) -> io::Result<()> {
    let object = |record| Object(shape.subject(), print_record(record, for_our_layout));
    let mut records = records.peekable();
    write_document(output, |document| {
        for (key, member) in &preamble {
            document.serialize_entry(key, member)?;
        }
        let Shape::List { list: key, .. } = shape else {
            return records.try_for_each(|record| object(record).serialize_members(document));
        };
        let listed = std::iter::from_fn(|| records.next_if(|record| record.subject.is_some()));
        let lines_of = |batch: Vec<Record<'a>>| {
            let size = batch.iter().flat_map(|record| &record.cells).map(estimated_bytes).sum();
            lines(batch.into_iter().map(object), size)
        };
        with_batches(listed, lines_of, |lines| {
            document.serialize_entry(key, &streamed::list(lines))
        })?;
        records.try_for_each(|overall| document.serialize_entry("overall", &object(overall)))
    })
}

/// Some neighbouring items of one of the document's own lists, which take about `size` bytes.
fn lines<'a>(objects: impl Iterator<Item = Object<'a>>, size: usize) -> Member {
    let mut json = Vec::with_capacity(size + size / 8);
    for object in objects {
        if !json.is_empty() {
            json.extend_from_slice(BETWEEN_LINES);
        }
        let layout = LinePerRecord { depth: IN_OWN_LIST };
        let written =
            object.serialize(&mut serde_json::Serializer::with_formatter(&mut json, layout));
        written.expect("a record's keys are text, and memory takes every write");
    }
    Member::Raw(json)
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

    /// The only bytes are [`Member::Raw`].
    fn write_byte_array<W: Write + ?Sized>(
        &mut self,
        output: &mut W,
        json: &[u8],
    ) -> io::Result<()> {
        output.write_all(json)
    }
}
