//! Rows of cells between commas, semicolons, tabs, bars or spaces.

use std::borrow::Cow;

use foldhash::HashSet;

use super::delimiter::Dialect;
use super::selection::Area;
use super::separators::NumberStyle;
use super::tabular::{Next, RowSource, Visit};
use crate::message::fault::{Fault, Parsed, line_of};

pub(crate) struct Delimited<'a> {
    /// The file, or a copy with each byte in the same place.
    text: Cow<'a, str>,
    pub(crate) delimiter: u8,
    /// Whether a workbook stored the numbers, and no person or locale spelled them.
    has_stored_numbers: bool,
    /// Where the rows begin.
    start: usize,
    /// Whether states have names like `# 1`, so that a row which starts with one is no comment.
    has_hash_names: bool,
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
        _ = self.visit_rows(0, &mut |_, cells| {
            for (place, &cell) in cells.iter().enumerate().filter(|(_, cell)| is_comment(cell)) {
                let seen = if place == 0 { &mut first_cells } else { &mut later_cells };
                seen.insert(cell.to_string());
            }
            Ok(Next::Row)
        });
        !first_cells.is_disjoint(&later_cells)
    }

    /// Whether a row is only drawn, as `|---|---|` is in Markdown and `----  ----` in a printed table.
    #[inline]
    fn is_rule(&self, cells: &[&str]) -> bool {
        (cells.len() == 1 || matches!(self.delimiter, b'|' | b' '))
            && cells.iter().all(|cell| cell.chars().all(is_rule_mark))
            && cells.iter().any(|cell| ["--", "==", "──"].iter().any(|rule| cell.contains(rule)))
    }

    /// The same rows as [`Self::split_quoted`] gives when there are no quotes, in half the time.
    fn split_plain(&self, start: usize, visit: Visit) -> Parsed<()> {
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

    fn split_quoted(&self, start: usize, visit: Visit) -> Parsed<()> {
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

impl RowSource for Delimited<'_> {
    /// Comments, rules and lines with nothing on them are no rows.
    fn visit_rows(&self, start: usize, visit: Visit) -> Parsed<()> {
        let visit = &mut |at, cells: &[&str]| match cells {
            [] | [""] => Ok(Next::Row),
            _ if self.is_rule(cells) => Ok(Next::Row),
            [only] if only.starts_with('#') => Ok(Next::Row),
            [first, ..] if is_comment(first) && !self.has_hash_names => Ok(Next::Row),
            ["#", ..] if self.delimiter == b' ' => Ok(Next::Row),
            _ => visit(at, cells),
        };
        let start = start.max(self.start);
        if memchr::memchr(b'"', &self.text.as_bytes()[start..]).is_some() {
            self.split_quoted(start, visit)
        } else {
            self.split_plain(start, visit)
        }
    }

    fn number_style(&self) -> NumberStyle {
        match self.delimiter {
            _ if self.has_stored_numbers => NumberStyle::Stored,
            b';' => NumberStyle::Open,
            _ => NumberStyle::LikelyPoint,
        }
    }

    fn delimited(&self) -> Option<(&str, u8)> {
        Some((&self.text, self.delimiter))
    }
}

/// A text's cells in an area, where a row is a line. Each keeps the number of its line.
pub(crate) fn crop(area: &Area, text: &str) -> Parsed<String> {
    let (above, last) = (*area.rows.start() as usize, *area.rows.end() as usize);
    // A spreadsheet does not show the line that names its delimiter.
    let hidden = usize::from(text.starts_with("sep="));
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines: String =
        text.split_inclusive('\n').skip(hidden).take(last + 1).skip(above).collect();
    let (file, mut cropped) =
        (Delimited::new(&lines), "\n".repeat((hidden + above).min(text.len())));
    let mut previous = 0;
    file.visit_rows(0, &mut |at, cells| {
        cropped += &"\n".repeat(line_of(&lines[previous..], at - previous) - 1);
        previous = at;
        let cells = (0..).zip(cells).filter(|(column, _)| area.columns.contains(column));
        push_row(&mut cropped, cells.map(|(_, &cell)| cell), file.delimiter.into());
        Ok(Next::Row)
    })?;
    Ok(cropped)
}

/// Adds a line that [`Delimited`] splits into these cells, without its line break.
pub(crate) fn push_row<'c>(
    text: &mut String,
    cells: impl Iterator<Item = &'c str>,
    delimiter: char,
) {
    for (column, cell) in cells.enumerate() {
        text.extend((column > 0).then_some(delimiter));
        if cell.contains([delimiter, ',', ';', '"', '\t', '\n', '\r']) {
            text.extend(["\"", &cell.replace('"', "\"\"").replace(['\n', '\r'], " "), "\""]);
        } else {
            text.push_str(cell);
        }
    }
}

pub(crate) fn is_rule_mark(c: char) -> bool {
    matches!(c, '-' | '=' | '+' | ':' | '─')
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
            file.split_plain(0, &mut |at, cells| keep(0, at, cells)).unwrap();
            file.split_quoted(0, &mut |at, cells| keep(1, at, cells)).unwrap();
            prop_assert_eq!(&rows[0], &rows[1]);
        }
    }
}
