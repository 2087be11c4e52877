//! The quickest way through an edge list, for lines that hold only short numbers.

use super::line_end::{after_line_break, short_count, short_weight};
use super::named_moves::NamedMoves;
use crate::format::text::separators::NumberStyle;
use crate::notation::digits::{first_eight, short_word};
use crate::notation::short::ShortNumber;

/// It holds two numbers of up to seven digits, each with its delimiter. Its fixed length spares the
/// checks of bounds.
type Window = [u8; 16];

/// A line of so many bytes has room for 16 of its source, and for so many rewards after its end and its weight.
const LINE_BYTES: usize = 80;
const MAX_REWARDS: usize = 4;

/// Adds such lines from an offset on, and gives the offset of the first other line.
pub(super) fn add_numbered_lines(
    moves: &mut NamedMoves,
    text: &str,
    at: usize,
    delimiter: u8,
    style: NumberStyle,
) -> usize {
    // Counts get a copy of the loop to themselves, which runs faster without the decimals' code.
    let bytes = text.as_bytes();
    let at = add_lines(moves, text, at, delimiter, |start| short_count(bytes, start));
    add_lines(moves, text, at, delimiter, |start| short_weight(bytes, start, style))
}

/// `weight_at` reads the weight at an offset, and gives the offset of the next line with it.
#[inline(never)]
fn add_lines(
    moves: &mut NamedMoves,
    text: &str,
    mut at: usize,
    delimiter: u8,
    weight_at: impl Fn(usize) -> Option<(ShortNumber, usize)>,
) -> usize {
    let bytes = text.as_bytes();
    let window = |at: usize| -> Option<&Window> { bytes[at..].first_chunk() };
    while let Some(first) = window(at)
        && let Some((from_number, from_length)) = numbered_state(first, delimiter)
    {
        // A state's moves mostly stand together, so its name and delimiter are only compared.
        let first_cell = |line: &Window| first_eight(line) << (56 - 8 * from_length);
        let mut from = None;
        while let Some(line) = window(at).filter(|line| first_cell(line) == first_cell(first)) {
            let to_start = at + from_length + 1;
            let Some((to_number, to_length)) = numbered_state(&line[from_length + 1..], delimiter)
            else {
                return at;
            };
            let Some((weight, next)) = weight_at(to_start + to_length + 1) else {
                return at;
            };
            let names = &mut moves.names;
            let from = *from.get_or_insert_with(|| {
                names.intern_number(from_number, || &text[at..][..from_length])
            });
            let to = names.intern_number(to_number, || &text[to_start..][..to_length]);
            moves.draft.push_short(at, (from, to), weight);
            at = next;
        }
    }
    at
}

/// The value and the length of the short number that fills the first cell. With a leading zero it
/// is no number but a name of its own, so that `01` and `1` stay two states.
#[inline(always)]
fn numbered_state(bytes: &[u8], delimiter: u8) -> Option<(usize, usize)> {
    let (number, length) = short_word(first_eight(bytes))?;
    (bytes[length] == delimiter && (bytes[0] != b'0' || length == 1))
        .then_some((number as usize, length))
}

/// Adds the lines that go on with a row whose `source` cells are known, and then have a number, a count and so many
/// whole amounts. Gives the offset of the first other line.
#[inline(never)]
pub(super) fn add_rest_of_row(
    moves: &mut NamedMoves,
    text: &str,
    mut at: usize,
    delimiter: u8,
    (source, row): (&[u8], usize),
    rewards: usize,
) -> usize {
    let (bytes, mut amounts) = (text.as_bytes(), [0; MAX_REWARDS]);
    let Some(amounts) = amounts.get_mut(..rewards).filter(|_| (1..=16).contains(&source.len()))
    else {
        return at;
    };
    let (cells, unused_bits) =
        (source.iter().rfold(0, |all, &byte| all << 8 | u128::from(byte)), 128 - 8 * source.len());
    while let Some(line) = bytes[at..].first_chunk::<LINE_BYTES>()
        && line
            .first_chunk()
            .is_some_and(|&start| (u128::from_le_bytes(start) ^ cells) << unused_bits == 0)
        && let Some((to, to_length)) = numbered_state(&line[source.len()..], delimiter)
        && let weight_start = source.len() + to_length + 1
        && let Some((weight, length)) = short_word(first_eight(&line[weight_start..]))
    {
        let mut end = weight_start + length;
        for amount in &mut *amounts {
            let Some((whole, length)) =
                short_word(first_eight(&line[end + 1..])).filter(|_| line[end] == delimiter)
            else {
                return at;
            };
            (*amount, end) = (whole as i64, end + 1 + length);
        }
        let Some(length) = after_line_break(line, end) else { return at };
        let to = moves.names.intern_number(to, || &text[at + source.len()..][..to_length]);
        moves.draft.push_words(at, row, to, weight, 1);
        amounts
            .iter()
            .enumerate()
            .for_each(|(reward, &amount)| moves.draft.builder.earn_whole(reward, amount));
        at += length;
    }
    at
}
