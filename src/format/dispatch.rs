//! Handing a text to the reader of its format.

use super::checkers::{drn, tra};
use super::edges::Header;
use super::kind::Format;
use super::text::context::Context;
use super::text::delimited::Delimited;
use super::text::fault::{Fault, Parsed};
use super::{edges, json, literal, matrix_market, table};
use crate::chain::model::Model;

/// Reads a text in the given format, or else in the first that it looks like.
pub(super) fn read_model(
    text: &str,
    format: Option<Format>,
    context: &mut Context,
) -> Parsed<Model> {
    if text.trim_start().is_empty() {
        let fault = Fault::new("the input is empty");
        return Err(fault.advising("give a matrix, a table or a list of moves"));
    }
    let is =
        |kind, fits: fn(&str) -> bool| format.map_or_else(|| fits(text), |format| format == kind);
    if is(Format::Json, json::is_json) {
        return json::read(text, context);
    } else if is(Format::Drn, drn::is_drn) {
        return drn::read(text, context);
    } else if is(Format::Tra, tra::is_tra) {
        return tra::read(text, context);
    }
    if format.is_none() && matrix_market::is_matrix_market(text) {
        return matrix_market::read(text, context);
    }
    if is(Format::Literal, literal::is_literal)
        && (format.is_some() || !has_edge_header(text, context)?)
    {
        return json::read_lists(text, context);
    }
    read_cells(&Delimited::new(text), format, context)
}

/// Reads cells as an edge list or as a table.
pub(super) fn read_cells(
    file: &Delimited,
    format: Option<Format>,
    context: &mut Context,
) -> Parsed<Model> {
    let header = match format {
        Some(Format::Table) => None,
        _ => Header::find(file, context.options, format == Some(Format::Edges))?,
    };
    match header {
        Some(header) => edges::read(file, header, context),
        None => table::read(file, context),
    }
}

/// Whether what looks like code is an edge list with brackets in its names. Only the start is
/// split into cells, since a large matrix may stand on one line.
fn has_edge_header(text: &str, context: &Context) -> Parsed<bool> {
    let start = Delimited::new(&text[..text.floor_char_boundary(literal::SAMPLE_BYTES)]);
    let header = Header::find(&start, context.options, false)?;
    Ok(header.is_some_and(|header| !header.could_be_code()))
}
