//! Handing a text to the reader of its format.

use super::checkers::{drn, tra};
use super::kind::Format;
use super::readings::{plain_header, read_rows};
use super::text::context::Context;
use super::text::delimited::Delimited;
use super::text::tabular::Tabular;
use super::{json, literal, matrix_market};
use crate::chain::model::Model;
use crate::message::fault::{Fault, Parsed};

/// Reads a text in the format that the options give, or else in the first that it looks like.
pub(super) fn read_model(text: &str, context: &mut Context) -> Parsed<Model> {
    if text.trim_start().is_empty() {
        let fault = Fault::new("the input is empty");
        return Err(fault.advising("give a matrix, a table or a list of moves"));
    }
    let format = context.options.input_format;
    let is =
        |kind, fits: fn(&str) -> bool| format.map_or_else(|| fits(text), |format| format == kind);
    if is(Format::Json, json::is_json) {
        json::read(text, context)
    } else if is(Format::Drn, drn::is_drn) {
        drn::read(text, context)
    } else if is(Format::Tra, tra::is_tra) {
        tra::read(text, context)
    } else if format.is_none() && matrix_market::is_matrix_market(text) {
        matrix_market::read(text, context)
    } else if is(Format::Literal, literal::is_literal)
        && (format.is_some() || !has_edge_header(text, context)?)
    {
        json::read_lists(text, context)
    } else {
        read_rows(&Delimited::new(text), context)
    }
}

/// Whether what looks like code is an edge list with brackets in its names. Only the start is
/// split into cells, since a large matrix may stand on one line.
fn has_edge_header(text: &str, context: &Context) -> Parsed<bool> {
    let start = Delimited::new(&text[..text.floor_char_boundary(literal::SAMPLE_BYTES)]);
    let rows = Tabular::new(&start, &[])?;
    Ok(plain_header(&rows, context.options).is_some_and(|header| !header.could_be_code()))
}
