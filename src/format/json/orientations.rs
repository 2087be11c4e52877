//! The ways in which pandas lays a frame out in JSON.

use super::frame::Frame;
use super::value::{Entries, Value};
use crate::format::edges::ends;
use crate::format::text::options::Options;
use crate::message::fault::{Parsed, refuse};

/// `orient="records"`: `[{column: value}, …]`.
pub(super) fn records(list: Value) -> Parsed<Frame> {
    Frame::of_records(list, list.items()?)
}

/// `orient="values"`: `[[value, …], …]`.
pub(super) fn values(list: Value) -> Parsed<Frame> {
    let mut frame = Frame::new(list, None);
    for row in list.items()? {
        frame.add_row(row.at(), row.items()?);
    }
    Ok(frame)
}

/// The frame in an object, unless the object is nested moves.
pub(super) fn in_object<'a>(
    whole: Value<'a>,
    entries: &Entries<'a>,
    options: &Options,
) -> Parsed<Option<Frame<'a>>> {
    let get = |wanted: &str| entries.iter().find(|(key, _)| key == wanted).map(|&(_, value)| value);
    if let Some(data) = get("data").filter(|data| data.is_list()) {
        if let Some(columns) = get("columns") {
            return split(columns, get("index"), data).map(Some);
        } else if get("schema").is_some() {
            return table(data).map(Some);
        }
    }
    let Some(&(_, first)) = entries.first() else { return Ok(None) };
    if entries.iter().all(|(_, column)| column.is_list()) {
        return by_column(whole, entries, without_keys).map(Some);
    } else if !first.is_object() {
        return Ok(None);
    }
    let inner = first.entries()?;
    if are_moves(entries, &inner, options) {
        by_column(whole, entries, Value::entries).map(Some)
    } else if are_moves(&inner, entries, options) {
        Frame::of_records(whole, entries.iter().map(|&(_, record)| record)).map(Some)
    } else {
        Ok(None)
    }
}

/// Whether some keys are an edge list's columns, and the others its row numbers. In nested moves,
/// both would be states.
fn are_moves(columns: &Entries, rows: &Entries, options: &Options) -> bool {
    let are_numbers = |keys: &Entries| keys.iter().all(|(key, _)| key.parse::<u64>().is_ok());
    let names_ends = || ends(&columns.iter().map(|(key, _)| key).collect::<Vec<_>>()).is_some();
    !rows.is_empty()
        && are_numbers(rows)
        && !are_numbers(columns)
        && (options.columns.is_some() || names_ends())
}

/// `orient="split"`: `{"columns": […], "index": […], "data": [[…], …]}`.
fn split<'a>(columns: Value<'a>, index: Option<Value<'a>>, data: Value<'a>) -> Parsed<Frame<'a>> {
    let mut header = Vec::from_iter(index.map(|_| String::new()));
    for column in columns.items()? {
        header.push(column.name()?.into());
    }
    let (rows, names) = (data.items()?, index.map_or(Ok(Vec::new()), Value::items)?);
    if let Some(index) = index.filter(|_| names.len() != rows.len()) {
        refuse!(index.at(), "the index and the data differ in length", "export the frame again");
    }
    let (mut frame, mut names) = (Frame::new(columns, Some(header)), names.into_iter());
    for row in rows {
        frame.add_row(row.at(), names.next().into_iter().chain(row.items()?));
    }
    Ok(frame)
}

/// `orient="table"`: `{"schema": {…}, "data": [{"index": 0, column: value}, …]}`.
fn table(data: Value) -> Parsed<Frame> {
    let mut frame = records(data)?;
    // In CSV, an index without a name has no heading.
    if let Some([first, ..]) = frame.header.as_deref_mut()
        && first == "index"
    {
        first.clear();
    }
    Ok(frame)
}

fn without_keys(list: Value) -> Parsed<Entries> {
    Ok(list.items()?.into_iter().map(|value| ("".into(), value)).collect())
}

/// `{column: {row: value}}` or `{column: [value, …]}`. `cells` gives a column's values, each with the
/// key of its row.
fn by_column<'a>(
    whole: Value<'a>,
    columns: &Entries<'a>,
    cells: fn(Value<'a>) -> Parsed<Entries<'a>>,
) -> Parsed<Frame<'a>> {
    let mut read: Vec<Entries> = Vec::new();
    for &(_, column) in columns {
        let own = cells(column)?;
        let first = read.first().unwrap_or(&own);
        if !own.iter().map(|(row, _)| row).eq(first.iter().map(|(row, _)| row)) {
            refuse!(
                column.at(),
                "this column's rows are not those of the first",
                "give each column the same rows"
            );
        }
        read.push(own);
    }
    let header = columns.iter().map(|(key, _)| key.to_string()).collect();
    let mut frame = Frame::new(whole, Some(header));
    for (row, (_, first)) in read[0].iter().enumerate() {
        frame.add_row(first.at(), read.iter().map(|column| column[row].1));
    }
    Ok(frame)
}
