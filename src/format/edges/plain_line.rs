//! A quick way through one line of a large generated list: two names and perhaps a weight.
//!
//! A line is plain if none of the general reader's rules applies to it: it needs no trimming, it is
//! no comment, rule, total or repeated header, and it has no fault. Any other line is left to that
//! reader.

use super::columns::Columns;
use super::header::Header;
use super::line_end::{after_line_break, any_weight, short_weight};
use super::named_moves::NamedMoves;
use super::numbered_lines::add_numbered_lines;
use crate::format::text::delimited::{is_padding, is_rule_mark};
use crate::format::text::separators::NumberStyle;
use crate::notation::short::ShortNumber;

/// The cells on each line: perhaps a row number, from, to, and perhaps a weight.
pub(super) struct LineLayout<'a> {
    delimiter: u8,
    style: NumberStyle,
    has_row_numbers: bool,
    has_weights: bool,
    from_heading: &'a str,
}

impl<'a> LineLayout<'a> {
    /// Gives `None` if lines under this header are never plain.
    pub(super) fn of(
        delimiter: u8,
        style: NumberStyle,
        header: &'a Header,
        columns: &Columns,
    ) -> Option<Self> {
        let (has_row_numbers, has_weights) = (columns.from == 1, columns.weight.is_some());
        let from = usize::from(has_row_numbers);
        let is_in_order = (columns.from, columns.to) == (from, from + 1)
            && columns.weight.is_none_or(|weight| weight == from + 2)
            && header.cells.len() == from + 2 + usize::from(has_weights);
        let from_heading = if header.is_written { &header.cells[columns.from] } else { "" };
        (is_in_order && b",;\t| ".contains(&delimiter) && columns.further.is_empty())
            .then_some(Self { delimiter, style, has_row_numbers, has_weights, from_heading })
    }

    /// Adds the plain lines from an offset on, and skips empty ones. Gives the offset of the first
    /// other line.
    pub(super) fn add_lines(&self, text: &str, mut at: usize, moves: &mut NamedMoves) -> usize {
        loop {
            if self.has_weights && !self.has_row_numbers {
                at = add_numbered_lines(moves, text, at, self.delimiter, self.style);
            }
            match self.add_line(text, at, moves).or_else(|| after_line_break(text.as_bytes(), at)) {
                Some(next) => at = next,
                None => return at,
            }
        }
    }

    /// Adds the line at an offset if it is plain, and gives the offset of the next.
    #[inline(always)]
    fn add_line(&self, text: &str, at: usize, moves: &mut NamedMoves) -> Option<usize> {
        let bytes = text.as_bytes();
        let next_cell = |end: usize| (*bytes.get(end)? == self.delimiter).then_some(end + 1);
        let start = if self.has_row_numbers { next_cell(self.name(text, at)?.1)? } else { at };
        let (from, end) = self.name(text, start).filter(|&(name, _)| name != self.from_heading)?;
        let (to, end) = self.name(text, next_cell(end)?)?;
        let short = if self.has_weights {
            short_weight(bytes, next_cell(end)?, self.style)
        } else {
            Some((ShortNumber::whole(1), after_line_break(bytes, end)?))
        };
        if let Some((weight, next)) = short {
            let ends = moves.states(from, to);
            moves.draft.push_short(at, ends, weight);
            return Some(next);
        }
        let (weight, next) = any_weight(text, end + 1, self.delimiter, self.style)?;
        let ends = moves.states(from, to);
        moves.draft.push_number(at, ends, weight);
        Some(next)
    }

    /// The name in the cell at an offset, without any quotes, and the offset of the cell's end.
    #[inline(always)]
    fn name<'t>(&self, text: &'t str, at: usize) -> Option<(&'t str, usize)> {
        let bytes = text.as_bytes();
        let is_quoted = *bytes.get(at)? == b'"';
        let (start, closer) = if is_quoted { (at + 1, b'"') } else { (at, self.delimiter) };
        let end = start + memchr::memchr3(closer, b'\n', b'\r', &bytes[start..])?;
        let name = &text[start..end];
        // A `#` may start a comment, and an apostrophe may guard a name.
        let is_plain = name.starts_with(|c| !is_padding(c) && c != '#' && c != '\'')
            && !name.chars().all(is_rule_mark)
            && !name.ends_with(is_padding)
            && (!is_quoted || bytes[end] == b'"');
        is_plain.then_some((name, end + usize::from(is_quoted)))
    }
}
