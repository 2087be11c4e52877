//! The end of a plain line: its weight, and the line break.

use crate::format::text::separators::NumberStyle;
use crate::notation::digits::{first_eight, short_word};
use crate::notation::numeral::Numeral;
use crate::notation::short::ShortNumber;

/// The weight from `at` to the end of its line if it is a short number, and the next line's offset.
#[inline(always)]
pub(super) fn short_weight(
    bytes: &[u8],
    at: usize,
    style: NumberStyle,
) -> Option<(ShortNumber, usize)> {
    let (weight, rest) = ShortNumber::scan(&bytes[at..])?;
    let next = after_line_break(bytes, bytes.len() - rest.len())?;
    (weight.decimal.is_none() || style.trusts_points()).then_some((weight, next))
}

/// [`short_weight`] for a whole number of up to seven digits.
#[inline(always)]
pub(super) fn short_count(bytes: &[u8], at: usize) -> Option<(ShortNumber, usize)> {
    // It holds the digits and a line break, and its fixed length spares the checks of bounds.
    let window: &[u8; 9] = bytes[at..].first_chunk()?;
    let (count, length) = short_word(first_eight(window))?;
    Some((ShortNumber::whole(count), at + after_line_break(window, length)?))
}

/// Any number that is not negative, in the cell at an offset, and the offset of the cell's end.
pub(super) fn any_weight(
    text: &str,
    at: usize,
    delimiter: u8,
    style: NumberStyle,
) -> Option<(Numeral, usize)> {
    let bytes = text.as_bytes();
    let end = at + memchr::memchr3(delimiter, b'\n', b'\r', &bytes[at..])?;
    let cell = &text[at..end];
    let weight = Numeral::parse(cell).ok()?;
    let is_doubtful = !style.trusts_points() && cell.contains('.');
    (!weight.negative && !is_doubtful).then_some((weight, end))
}

/// The offset after the line break at `at`, if there is one.
#[inline(always)]
pub(super) fn after_line_break(bytes: &[u8], at: usize) -> Option<usize> {
    match bytes[at..] {
        [b'\n', ..] => Some(at + 1),
        [b'\r', b'\n', ..] => Some(at + 2),
        [b'\r', ..] => Some(at + 1),
        _ => None,
    }
}
