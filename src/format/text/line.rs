//! A line of cells, whatever kind of file it came from.

use super::separators::is_number;

/// It starts a cell that is known to be an expression, so that the search for the layout takes it as it
/// does a number. Unicode keeps this character for such private uses.
const WEIGHT_MARK: char = '\u{fdd0}';

/// A line of the file, with its cells end to end in one string.
pub(crate) struct Line {
    pub(crate) at: usize,
    text: String,
    ends: Vec<usize>,
    /// How many cells on the left are margin.
    margin: usize,
}

impl Line {
    pub(crate) fn new(at: usize, cells: &[&str]) -> Self {
        let ends = cells.iter().scan(0, |end, cell| {
            *end += cell.len();
            Some(*end)
        });
        Self { at, text: cells.concat(), ends: [0].into_iter().chain(ends).collect(), margin: 0 }
    }

    /// Marks the cells that pass a test of their column and their text as weights.
    pub(crate) fn mark(&mut self, is_weight: impl Fn(usize, &str) -> bool) {
        let marked = |(column, cell): (usize, &str)| match is_weight(column, cell) {
            true => format!("{WEIGHT_MARK}{cell}"),
            false => cell.into(),
        };
        *self = self.with_cells(self.cells().enumerate().map(marked));
    }

    /// Leaves out so many empty cells on the left.
    pub(crate) fn set_margin(&mut self, margin: usize) {
        self.margin = margin;
    }

    /// The cells with nothing between them.
    pub(crate) fn joined(&self) -> &str {
        &self.text
    }

    pub(crate) fn len(&self) -> usize {
        (self.ends.len() - 1).saturating_sub(self.margin)
    }

    /// A cell, or nothing past the end.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        match self.ends.get(self.margin + column..) {
            Some(&[start, end, ..]) => &self.text[start..end],
            _ => "",
        }
    }

    pub(crate) fn cells(
        &self,
    ) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        (0..self.len()).map(|column| self.cell(column))
    }

    pub(crate) fn to_strings(&self) -> Vec<String> {
        self.cells().map(String::from).collect()
    }

    /// The line with other cells.
    pub(crate) fn with_cells(&self, cells: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let cells = Vec::from_iter(cells);
        Self::new(self.at, &Vec::from_iter(cells.iter().map(AsRef::as_ref)))
    }

    pub(crate) fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// The width without the empty cells at the end.
    pub(crate) fn used(&self) -> usize {
        self.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.text.is_empty()
    }
}

/// Whether a cell holds something other than a number or a marked weight.
pub(crate) fn is_text(cell: &str) -> bool {
    !cell.is_empty() && !cell.starts_with(WEIGHT_MARK) && !is_number(cell)
}

#[inline]
pub(crate) fn unmarked(cell: &str) -> &str {
    cell.strip_prefix(WEIGHT_MARK).unwrap_or(cell)
}

/// Whether the cells are 0, 1, 2, … or 1, 2, 3, ….
pub(crate) fn counts_up<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    [0, 1]
        .into_iter()
        .any(|first| cells.clone().zip(first..).all(|(cell, n)| cell == usize::to_string(&n)))
}
