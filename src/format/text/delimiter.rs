//! Finding what separates a file's cells.

use std::borrow::Cow;

use super::separators::is_number;

/// How many lines decide the delimiter.
const SAMPLE: usize = 60;

/// How to split a file into rows of cells.
pub(super) struct Dialect<'a> {
    /// The file, or a copy with each byte in the same place.
    pub(super) text: Cow<'a, str>,
    pub(super) delimiter: u8,
    /// Where the rows begin.
    pub(super) start: usize,
}

impl<'a> Dialect<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        // Excel's own hint.
        if let Some(&[delimiter @ ..128, b'\r' | b'\n', ..]) = text.as_bytes().strip_prefix(b"sep=")
        {
            return Self { text: text.into(), delimiter, start: "sep=,".len() };
        }
        // R prints its row and column numbers as `[1,]` and `[,1]`.
        if text.trim_start().starts_with("[,1]") {
            let text = text.replace(['[', ']', ',', '\t'], " ").into();
            return Self { text, delimiter: b' ', start: 0 };
        }
        let delimiter = match commonest_delimiter(text) {
            b',' if has_only_decimal_commas(text) => b' ',
            found => found,
        };
        let has_tabs_as_spaces = delimiter == b' ' && text.contains('\t');
        let text = if has_tabs_as_spaces { text.replace('\t', " ").into() } else { text.into() };
        Self { text, delimiter, start: 0 }
    }
}

/// Whether the first lines are like `0,25 0,75`, but for a header and labels.
fn has_only_decimal_commas(text: &str) -> bool {
    let lines = || {
        text[..text.floor_char_boundary(1 << 16)].lines().take(SAMPLE).map(str::split_whitespace)
    };
    let is_decimal = |word: &&str| word.contains(',') && !word.ends_with(',') && is_number(word);
    lines().any(|words| words.filter(is_decimal).count() > 1)
        && lines().flatten().filter(|word| word.contains(',')).all(|word| is_decimal(&word))
}

/// The delimiter that is on most of the first lines, outside quotes, or else the space.
fn commonest_delimiter(text: &str) -> u8 {
    // The last wins a tie, since a comma may be a decimal mark.
    const CANDIDATES: [u8; 4] = *b"|,;\t";
    let (mut lines, mut counts) = (0, [0; 4]);
    let (mut seen, mut quoted, mut previous) = ([false; 4], false, b'\n');
    let mut bytes = text.bytes().chain([b'\n']).peekable();
    while let Some(byte) = bytes.next().filter(|_| lines < SAMPLE) {
        let starts_line = matches!(previous, b'\n' | b'\r') && !quoted;
        match byte {
            b'#' if starts_line && bytes.peek() == Some(&b' ') => {
                bytes.find(|byte| b"\r\n".contains(byte));
                continue;
            }
            b'"' if quoted || starts_line || b"|,;\t \"".contains(&previous) => quoted = !quoted,
            b'\n' | b'\r' if !quoted && !starts_line => {
                lines += 1;
                counts
                    .iter_mut()
                    .zip(std::mem::take(&mut seen))
                    .for_each(|(n, seen)| *n += usize::from(seen));
            }
            // A tab beside a comma only pads it.
            b'\t'
                if b",;".contains(&previous)
                    || bytes.peek().is_some_and(|next| b",;".contains(next)) =>
            {
                continue;
            }
            _ if !quoted => {
                seen.iter_mut().zip(CANDIDATES).for_each(|(seen, one)| *seen |= one == byte)
            }
            _ => {}
        }
        previous = byte;
    }
    let best = CANDIDATES.into_iter().zip(counts).max_by_key(|&(_, count)| count);
    best.filter(|&(_, count)| count > 0 && (count >= 2 || 2 * count >= lines) && 4 * count >= lines)
        .map_or(b' ', |(delimiter, _)| delimiter)
}
