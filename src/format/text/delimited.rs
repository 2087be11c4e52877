//! Rows of cells between commas, semicolons, tabs, bars or spaces.

use std::borrow::Cow;

use foldhash::HashSet;

use super::context::Options;
use super::delimiter::Dialect;
use super::fault::{Fault, Parsed};
use super::number::separators::NumberStyle;

pub(crate) struct Delimited<'a> {
    /// The file, or a copy with each byte in the same place.
    text: Cow<'a, str>,
    pub(crate) delimiter: u8,
    /// Whether a workbook stored the numbers, and no person or locale spelled them.
    has_stored_numbers: bool,
    /// Where the rows begin.
    pub(crate) start: usize,
    /// Whether states have names like `# 1`, so that a row which starts with one is no comment.
    has_hash_names: bool,
}

/// What to do after a row.
pub(crate) enum Next {
    Row,
    Stop,
}

impl<'a> Delimited<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self::in_dialect(Dialect::of(text), false)
    }

    /// A workbook's cells, with commas between them.
    #[cfg(feature = "binary-formats")]
    pub(crate) fn of_sheet(text: &'a str) -> Self {
        Self::in_dialect(Dialect { text: text.into(), delimiter: b',', start: 0 }, true)
    }

    fn in_dialect(
        Dialect { text, delimiter, start }: Dialect<'a>,
        has_stored_numbers: bool,
    ) -> Self {
        let mut file = Self { text, delimiter, has_stored_numbers, start, has_hash_names: true };
        file.has_hash_names = file.repeats_a_hash_cell();
        file
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn number_style(&self, options: &Options) -> NumberStyle {
        if self.has_stored_numbers {
            NumberStyle::Stored
        } else if self.delimiter == b';' || options.decimal_comma {
            NumberStyle::Open
        } else {
            NumberStyle::LikelyPoint
        }
    }

    /// The offset of the first row from `start` on that `fits`.
    pub(crate) fn find_row(&self, start: usize, fits: impl Fn(&[&str]) -> bool) -> Option<usize> {
        let mut found = None;
        _ = self.for_each_row(start, |at, cells| {
            found = fits(cells).then_some(at);
            Ok(if found.is_some() { Next::Stop } else { Next::Row })
        });
        found
    }

    /// Whether some `# …` both starts a row and is a later cell, as a state's name would.
    fn repeats_a_hash_cell(&self) -> bool {
        let bytes = self.text.as_bytes();
        let mut marks =
            memchr::memchr_iter(b'#', bytes).filter(|&at| bytes.get(at + 1) == Some(&b' '));
        if marks.all(|at| at == 0 || bytes[at - 1] == b'\n') {
            return false;
        }
        let (mut first_cells, mut later_cells) = (HashSet::default(), HashSet::default());
        // A fault will come up again when the rows are read.
        _ = self.for_each_row(self.start, |_, cells| {
            for (place, &cell) in cells.iter().enumerate().filter(|(_, cell)| is_comment(cell)) {
                let seen = if place == 0 { &mut first_cells } else { &mut later_cells };
                seen.insert(cell.to_string());
            }
            Ok(Next::Row)
        });
        !first_cells.is_disjoint(&later_cells)
    }

    /// Visits the rows from offset `start` on, but for comments and lines with nothing on them: the
    /// row's offset and its trimmed cells.
    pub(crate) fn for_each_row(
        &self,
        start: usize,
        mut visit: impl FnMut(usize, &[&str]) -> Parsed<Next>,
    ) -> Parsed<()> {
        let visit = |at, cells: &[&str]| match cells {
            [] | [""] => Ok(Next::Row),
            // The rule under a Markdown table's header.
            [_, second, ..]
                if self.delimiter == b'|'
                    && second.contains("--")
                    && cells.concat().trim_matches(['-', ':']).is_empty() =>
            {
                Ok(Next::Row)
            }
            [only] if only.starts_with('#') => Ok(Next::Row),
            [first, ..] if is_comment(first) && !self.has_hash_names => Ok(Next::Row),
            ["#", ..] if self.delimiter == b' ' => Ok(Next::Row),
            _ => visit(at, cells),
        };
        if memchr::memchr(b'"', &self.text.as_bytes()[start..]).is_some() {
            self.split_quoted(start, visit)
        } else {
            self.split_plain(start, visit)
        }
    }

    /// The same rows as [`Self::split_quoted`] gives when there are no quotes, in half the time.
    fn split_plain(
        &self,
        start: usize,
        mut visit: impl FnMut(usize, &[&str]) -> Parsed<Next>,
    ) -> Parsed<()> {
        let (text, mut cells) = (&*self.text, Vec::new());
        let (mut row_start, mut cell_start) = (start, start);
        let ends = memchr::memchr3_iter(self.delimiter, b'\n', b'\r', &text.as_bytes()[start..]);
        for at in ends.map(|at| start + at).chain([text.len()]) {
            self.add_cell(&mut cells, &text[cell_start..at]);
            cell_start = at + 1;
            if text.as_bytes().get(at) != Some(&self.delimiter) {
                if let Next::Stop = visit(row_start, &cells)? {
                    break;
                }
                cells.clear();
                row_start = cell_start;
            }
        }
        Ok(())
    }

    fn split_quoted(
        &self,
        start: usize,
        mut visit: impl FnMut(usize, &[&str]) -> Parsed<Next>,
    ) -> Parsed<()> {
        let bytes = &self.text.as_bytes()[start..];
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(bytes);
        let mut record = csv::StringRecord::new();
        while reader.read_record(&mut record).map_err(|error| Fault::new(error.to_string()))? {
            // A record's position comes before the line ends that the reader skipped.
            let at = record.position().map_or(0, |position| position.byte() as usize);
            let at =
                start + at + bytes[at..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            let mut cells = smallvec::SmallVec::<[&str; 8]>::new();
            for cell in &record {
                // The reader sees no quotes after padding, as in `a, "b"`.
                let inner = cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                self.add_cell(
                    &mut cells,
                    inner.filter(|_| cell.starts_with([' ', '\t'])).unwrap_or(cell),
                );
            }
            if let Next::Stop = visit(at, &cells)? {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn add_cell<'c>(&self, cells: &mut impl Extend<&'c str>, cell: &'c str) {
        let is_bare = |byte: Option<u8>| byte.is_some_and(|byte| byte.is_ascii_graphic());
        let bare = is_bare(cell.bytes().next()) && is_bare(cell.bytes().next_back());
        let cell = if bare { cell } else { cell.trim_matches(is_padding) };
        if self.delimiter != b' ' || !cell.is_empty() {
            cells.extend([cell]);
        }
    }
}

pub(crate) fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// The number of cells up to the last that is not blank.
pub(crate) fn filled_width(cells: &[impl AsRef<str>]) -> usize {
    cells.iter().rposition(|cell| !cell.as_ref().is_empty()).map_or(0, |last| last + 1)
}

/// A `#` alone could be a corner cell, and `#1` a name.
pub(crate) fn is_comment(cell: &str) -> bool {
    cell.starts_with("# ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn plain_splitting_equals_the_csv_crate(
            text in "[a1é,; \t\r\n#']{0,40}",
            delimiter in prop::sample::select(&b",;\t "[..]),
        ) {
            let file = Delimited::in_dialect(Dialect { text: text.into(), delimiter, start: 0 }, false);
            let mut rows = [Vec::new(), Vec::new()];
            let mut keep = |side: usize, at: usize, cells: &[&str]| {
                if !matches!(cells, [] | [""]) {
                    rows[side].push((at, cells.join("|")));
                }
                Ok(Next::Row)
            };
            file.split_plain(0, |at, cells| keep(0, at, cells)).unwrap();
            file.split_quoted(0, |at, cells| keep(1, at, cells)).unwrap();
            prop_assert_eq!(&rows[0], &rows[1]);
        }
    }
}
