//! Storm's direct encoding, DRN, read with a part of the file for each thread.

use std::ops::Range;

use super::drn_body::{Parser, word};
use super::drn_header::Header;
use crate::chain::model::Model;
use crate::format::text::context::Context;
use crate::message::fault::Parsed;
use crate::parallel;

/// Few files have more moves than one for so many bytes.
const BYTES_PER_MOVE: usize = 14;

pub(crate) fn is_drn(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).take(1000);
    lines
        .find(|line| !line.is_empty() && !line.starts_with("//"))
        .is_some_and(|line| line.starts_with("@type"))
}

pub(crate) fn read(text: &str, context: &mut Context) -> Parsed<Model> {
    let header = Header::read(text)?;
    let symbols =
        header.parameters.iter().filter(|name| !context.parameters.values.contains_key(**name));
    context.parameters.declared.extend(symbols.map(|name| name.to_string()));
    let (parameters, options) = (&context.parameters.clone(), context.options);
    let read_part = |lines: Range<usize>| {
        let mut parser = Parser::new(text, &header, parameters, options);
        if lines.start > header.end {
            parser.states = state_at(text, lines.start).unwrap_or(0);
        }
        // The first part has room for all, since the others are appended to it.
        let end = if lines.start > header.end { lines.end } else { text.len() };
        parser.draft.expect((end - lines.start) / BYTES_PER_MOVE);
        let (first_state, read) = (parser.states, parser.read_lines(lines.clone()));
        StateBatch { lines, first_state, parser: read.map(|()| parser) }
    };
    let mut parts = parallel::map(cut(text, &header), text.len(), read_part);
    let mut parser = parts.remove(0).parser?;
    for part in parts {
        match part.parser {
            Ok(later) if part.first_state == parser.states && parser.can_append(&later) => {
                parser.append(later)
            }
            // Only what came before can show whether this is a fault, and which.
            _ => parser.read_lines(part.lines)?,
        }
    }
    parser.finish(context)
}

/// Some lines that one thread has read, on the word of the first that it begins this state.
struct StateBatch<'a> {
    lines: Range<usize>,
    first_state: usize,
    parser: Parsed<Parser<'a>>,
}

/// The body, cut before states into a part for each thread that it deserves.
fn cut(text: &str, header: &Header) -> Vec<Range<usize>> {
    let size = text.len() - header.end;
    // Joining takes a table of the states, so a false count must not be believed. Formulas are not joined.
    let may_cut = header.states <= size && header.parameters.is_empty();
    let count = if may_cut { parallel::threads_for(size / 2) } else { 1 };
    let state_after = |at: usize| {
        let found = memchr::memmem::find(&text.as_bytes()[at..], b"\nstate ");
        found
            .map(|line_break| at + line_break + 1)
            .filter(|&at| state_at(text, at).is_some_and(|state| state < header.states))
    };
    let inner = (1..count).filter_map(|part| state_after(header.end + part * size / count));
    let boundaries: Vec<_> = [header.end].into_iter().chain(inner).chain([text.len()]).collect();
    boundaries.array_windows().map(|&[start, end]| start..end).collect()
}

/// The number of the state whose line starts at an offset.
fn state_at(text: &str, at: usize) -> Option<usize> {
    word(text.as_bytes()[at..].strip_prefix(b"state ")?)?.0.try_into().ok()
}
