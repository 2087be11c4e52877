//! The quickest way through an edge list, for lines that hold only short numbers.

use std::ops::Range;

use super::line_end::{after_line_break, short_count, short_weight};
use super::named_moves::NamedMoves;
use crate::Builder;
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

/// Adds the lines that go on with the row of the newest move, and gives the offset of the first other line. They start
/// with its `source` cells, and then have a number, a count and so many whole amounts.
#[inline(never)]
pub(super) fn add_rest_of_row(
    moves: &mut NamedMoves,
    text: &str,
    mut at: usize,
    delimiter: u8,
    source: Range<usize>,
    rewards: usize,
) -> usize {
    let (bytes, mut amounts) = (text.as_bytes(), [0; MAX_REWARDS]);
    let (Some(cells), Some(amounts)) = (Repeated::of(bytes, source), amounts.get_mut(..rewards))
    else {
        return at;
    };
    // The lines of one action often all end alike.
    let mut ending: Option<Repeated> = None;
    while let Some(line) = bytes[at..].first_chunk::<LINE_BYTES>()
        && cells.starts(line)
        && let Some((to, to_length)) = numbered_state(&line[cells.length..], delimiter)
        && let weight_start = cells.length + to_length + 1
        && let Some((weight @ 1.., length)) = short_word(first_eight(&line[weight_start..]))
    {
        let weight_end = weight_start + length;
        let end = match ending.filter(|ending| ending.starts(&line[weight_end..])) {
            Some(ending) => weight_end + ending.length,
            None => {
                let Some(end) = read_amounts(line, weight_end, delimiter, amounts) else {
                    return at;
                };
                ending = Repeated::of(line, weight_end..end).filter(|_| line[end - 1] == b'\n');
                end
            }
        };
        let to = moves.names.intern_number(to, || &text[at + cells.length..][..to_length]);
        let Builder { edges, rewards, .. } = &mut moves.draft.builder;
        for (reward, &amount) in
            rewards.iter_mut().zip(&*amounts).filter(|(_, amount)| **amount != 0)
        {
            reward.push_whole(edges.len(), amount);
        }
        edges.push_beside(to, weight);
        at += end;
    }
    at
}

/// Reads the cells after a delimiter, and gives the offset of the next line.
#[inline(always)]
fn read_amounts(
    line: &[u8; LINE_BYTES],
    mut end: usize,
    delimiter: u8,
    amounts: &mut [i64],
) -> Option<usize> {
    for amount in amounts {
        let (whole, length) =
            short_word(first_eight(&line[end + 1..])).filter(|_| line[end] == delimiter)?;
        (*amount, end) = (whole as i64, end + 1 + length);
    }
    after_line_break(line, end)
}

/// A mask is cut from these, which is quicker than a shift of two words.
const ONES_THEN_ZEROS: &[u8] = [[u8::MAX; 16], [0; 16]].as_flattened();

/// Up to 16 bytes that may come again.
#[derive(Clone, Copy)]
struct Repeated {
    bytes: u128,
    mask: u128,
    length: usize,
}

impl Repeated {
    #[inline(always)]
    fn of(text: &[u8], Range { start, end }: Range<usize>) -> Option<Self> {
        let length @ 1..=16 = end - start else { return None };
        let bytes = u128::from_le_bytes(*text[start..].first_chunk()?);
        Some(Self {
            bytes,
            mask: u128::from_le_bytes(*ONES_THEN_ZEROS[16 - length..].first_chunk()?),
            length,
        })
    }

    #[inline(always)]
    fn starts(&self, text: &[u8]) -> bool {
        text.first_chunk()
            .is_some_and(|&start| (u128::from_le_bytes(start) ^ self.bytes) & self.mask == 0)
    }
}
