//! What calamine does not tell of an xls file: how its sheets show their cells, how much text they
//! repeat, and damage that would make it panic. The records are those of Microsoft's [MS-XLS].

use std::io::{self, Cursor, Read};

use foldhash::HashMap;

use super::cells::{MAX_SHEETS, Mark, Marks};
use crate::format::text::selection::Area;

const FORMULA: u16 = 0x06;
const CONTINUATION: u16 = 0x3C;
const COLUMN: u16 = 0x7D;
const SHEET_START: u16 = 0x85;
const SHORT_NUMBERS: u16 = 0xBD;
const STYLE: u16 = 0xE0;
const MERGED_CELLS: u16 = 0xE5;
const SHARED_TEXTS: u16 = 0xFC;
const TEXT: u16 = 0xFD;
const NUMBER: u16 = 0x203;
const ROW: u16 = 0x208;
const SHORT_NUMBER: u16 = 0x27E;
const NUMBER_FORMAT: u16 = 0x41E;

/// The marks of each sheet, and the characters in all cells of text.
pub(super) fn survey(bytes: &[u8]) -> io::Result<(Vec<Marks>, u64)> {
    let (mut file, mut stream) = (cfb::CompoundFile::open(Cursor::new(bytes))?, Vec::new());
    file.open_stream("Workbook").or_else(|_| file.open_stream("Book"))?.read_to_end(&mut stream)?;
    // The formats 9 and 10 are the built-in percentages.
    let mut formats =
        HashMap::from_iter([(9, Some(Mark::Percentage)), (10, Some(Mark::Percentage))]);
    let (mut styles, mut starts, mut sheets) =
        (Vec::new(), Vec::new(), HashMap::<usize, Marks>::default());
    let (mut lengths, mut characters, mut is_calculated) = (Vec::new(), 0, false);
    let (mut sheet, damaged) = (0, || io::Error::other("a record is damaged"));
    for (at, kind, data) in records(&stream, 0) {
        let word = |index: usize| {
            data.as_chunks().0.get(index).map_or(0, |&word| u32::from(u16::from_le_bytes(word)))
        };
        sheet = if starts.contains(&at) { at } else { sheet };
        let marks = sheets.entry(sheet).or_default();
        let shown = |column: u32, style: u32| {
            Some((Area::of_cell((word(0), column)), (*styles.get(style as usize)?)?))
        };
        match kind {
            SHEET_START if starts.len() <= MAX_SHEETS => {
                starts.push((word(0) | word(1) << 16) as usize)
            }
            NUMBER_FORMAT => {
                _ = formats.insert(
                    word(0),
                    Mark::of_format(
                        &String::from_utf8_lossy(data.get(4..).unwrap_or_default())
                            .replace('\0', ""),
                    ),
                )
            }
            STYLE => styles.push(formats.get(&word(1)).copied().flatten()),
            SHARED_TEXTS => _ = add_text_lengths(&stream, at, &mut lengths),
            TEXT => characters += lengths.get((word(3) | word(4) << 16) as usize).unwrap_or(&0),
            ROW if word(6) & 0x20 != 0 => {
                marks.push((Area { rows: word(0)..=word(0), ..Area::ALL }, Mark::HiddenRows))
            }
            COLUMN if word(4) & 1 != 0 => {
                marks.push((Area { columns: word(0)..=word(1), ..Area::ALL }, Mark::HiddenColumns))
            }
            // Its result is an empty text.
            FORMULA if word(3) & 0xFF == 3 && word(6) == 0xFFFF => {
                marks.push((Area::of_cell((word(0), word(1))), Mark::Uncalculated))
            }
            FORMULA | NUMBER | SHORT_NUMBER => {
                is_calculated |= kind == FORMULA;
                marks.extend(shown(word(1), word(2)));
            }
            SHORT_NUMBERS => marks.extend(
                (0..data.len().saturating_sub(6) / 6)
                    .filter_map(|index| shown(word(1) + index as u32, word(2 + 3 * index))),
            ),
            // calamine trusts this count.
            MERGED_CELLS if data.len() < 2 + 8 * word(0) as usize => return Err(damaged()),
            MERGED_CELLS => marks.extend((0..word(0) as usize).map(|index| {
                let [top, bottom, left, right] = [1, 2, 3, 4].map(|place| word(4 * index + place));
                (Area { rows: top..=bottom, columns: left..=right }, Mark::Merged)
            })),
            _ => {}
        }
    }
    // A library that calculates nothing gives every formula an empty result.
    sheets.values_mut().for_each(|marks| {
        marks.retain(|(_, mark)| !(is_calculated && *mark == Mark::Uncalculated))
    });
    // Each sheet must start at a record, or calamine would read other records than these.
    let marks = starts.iter().map(|start| sheets.remove(start).ok_or_else(damaged));
    Ok((marks.collect::<io::Result<_>>()?, characters))
}

/// Each record's offset, its kind and its data, from an offset on.
fn records(stream: &[u8], mut at: usize) -> impl Iterator<Item = (usize, u16, &[u8])> {
    std::iter::from_fn(move || {
        let (&[a, b, c, d], rest) = stream[at..].split_first_chunk()?;
        let record =
            (at, u16::from_le_bytes([a, b]), rest.get(..u16::from_le_bytes([c, d]).into())?);
        at += 4 + record.2.len();
        Some(record)
    })
}

/// Adds the length of each shared text, up to the end of their records. A text that goes on in the
/// next record says again there whether its characters take two bytes.
fn add_text_lengths(stream: &[u8], at: usize, lengths: &mut Vec<u64>) -> Option<()> {
    let mut parts = records(stream, at)
        .take_while(|&(own, kind, _)| own == at || kind == CONTINUATION)
        .map(|(.., data)| data);
    let mut rest = parts.next()?.get(8..)?;
    loop {
        rest = if rest.is_empty() { parts.next()? } else { rest };
        let mut number = |bytes: usize| {
            Some(
                rest.split_off(..bytes)?
                    .iter()
                    .rfold(0, |number, &byte| number << 8 | usize::from(byte)),
            )
        };
        let (mut left, mut flags) = (number(2)?, number(1)?);
        let mut formatting = 4 * number(flags >> 2 & 2)? + number(flags & 4)?;
        lengths.push(left as u64);
        while let Some(more @ 1..) = left.checked_sub(rest.len() >> (flags & 1)) {
            rest = parts.next()?;
            (left, flags) = (more, (*rest.split_off_first()?).into());
        }
        formatting += left << (flags & 1);
        while let Some(more @ 1..) = formatting.checked_sub(rest.len()) {
            (formatting, rest) = (more, parts.next()?);
        }
        rest = &rest[formatting..];
    }
}
