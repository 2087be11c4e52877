//! Telling the JSON forms apart.

use super::document::Document;
use super::frame::Frame;
use super::value::Value;
use super::{document, nested, orientations};
use crate::chain::model::Model;
use crate::format::literal::{self, Scanner};
use crate::format::readings::{explain, plain_header, read_rows};
use crate::format::text::context::Context;
use crate::format::text::tabular::Tabular;
use crate::message::fault::Parsed;

/// Whether the text starts like an object or a list of objects, and not like a matrix in braces.
pub(crate) fn is_json(text: &str) -> bool {
    let rest = Scanner::after_comments(text);
    let rest = rest.strip_prefix('[').map_or(rest, str::trim_start);
    rest.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '\'', '}']))
}

pub(crate) fn read(text: &str, context: &mut Context) -> Parsed<Model> {
    let whole = Value { text, raw: Scanner::after_comments(text) };
    if whole.is_list() && !is_json(text) {
        return read_lists(text, context);
    } else if whole.is_list() {
        return orientations::records(whole)?.read(context);
    } else if let Some(document) = Document::with_moves(whole) {
        return document::read(document, context);
    }
    let entries = match whole.entries() {
        Ok(entries) => entries,
        Err(fault) => match whole.sequence().collect::<Parsed<Vec<_>>>()? {
            lines if lines.len() > 1 => return Frame::of_records(whole, lines)?.read(context),
            _ => return Err(fault),
        },
    };
    if document::is_document(&entries) {
        return document::read(Document::of(entries), context);
    }
    match orientations::in_object(whole, &entries, context.options)? {
        Some(frame) => frame.read(context),
        None => nested::read(whole, entries, context),
    }
}

/// Reads a list of lists: a matrix, or else moves in JSON.
pub(crate) fn read_lists(text: &str, context: &mut Context) -> Parsed<Model> {
    let whole = Value { text, raw: Scanner::after_comments(text) };
    // A wider matrix is spared the second parse.
    let options = context.options;
    if (first_row_length(whole) == Some(3) || options.columns.is_some())
        && let Ok(frame) = orientations::values(whole)
    {
        let rows = Tabular::new(&frame, &[])?;
        if plain_header(&rows, options).is_some() {
            return read_rows(&frame, context);
        } else if rows.sample.len() != 3 {
            return literal::read(text, context).map_err(|fault| explain(&rows, options, fault));
        }
    }
    literal::read(text, context)
}

fn first_row_length(list: Value) -> Option<usize> {
    let inside = Value { raw: list.raw.strip_prefix('[')?, ..list };
    Some(inside.sequence().next()?.ok()?.items().ok()?.len())
}
