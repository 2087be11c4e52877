//! An edge list's header, whether it is written or the columns go by their places.

use super::roles::{ends, is_usual_weight, stacked_ends};
use crate::format::text::headings::{FROM, is_one_of};
use crate::format::text::line::{Line, is_text};
use crate::format::text::separators::is_number;
use crate::format::text::tabular::Tabular;

pub(crate) struct Header<'a> {
    pub(crate) at: usize,
    /// A heading for each column. If the file has none, they are `1`, `2`, ….
    pub(crate) cells: Vec<String>,
    pub(super) is_written: bool,
    /// The first moves.
    pub(super) moves: &'a [Line],
}

impl<'a> Header<'a> {
    /// The first of some lines, above the moves.
    pub(crate) fn written(file: &Tabular, lines: &'a [Line]) -> Self {
        let (mut cells, moves) = (lines[0].to_strings(), &lines[1..]);
        // R's write.table gives the row numbers no heading. In `1,2,0,5` the comma is at fault.
        if let (Some(first), Some((text, delimiter))) = (moves.first(), file.source.delimited())
            && first.len() == cells.len() + 1
            && (delimiter == b' ' || text[first.at..].starts_with("\"1\""))
        {
            cells.insert(0, String::new());
        }
        Self { at: lines[0].at, cells, is_written: true, moves }
    }

    /// There is at least one move.
    pub(crate) fn unwritten(moves: &'a [Line]) -> Self {
        let cells = (1..=moves[0].used()).map(|place| place.to_string()).collect();
        Self { at: moves[0].at, cells, is_written: false, moves }
    }

    /// The header of columns that the user chose. Those that go by their places from 1 need none.
    pub(crate) fn of_chosen(
        file: &'a Tabular,
        chosen: &[String],
        has_header: Option<bool>,
    ) -> Self {
        let are_places =
            chosen.iter().all(|name| name.parse::<usize>().is_ok_and(|place| place > 0));
        if !has_header.unwrap_or(!are_places) {
            return Self::unwritten(&file.sample);
        }
        let names = Vec::from_iter(chosen.iter().filter(|_| !are_places).map(String::as_str));
        let at = file.line_with(&names).map_or(0, |line| line.at);
        Self::written(file, &file.sample[file.sample.partition_point(|line| line.at < at)..])
    }

    /// Whether this may be a line of source code that happens to have from and to in it.
    pub(crate) fn could_be_code(&self) -> bool {
        !self.is_written
            || self.cells[0].starts_with(['/', '%', '*'])
            || self.cells.iter().any(|cell| cell.contains(['[', '{', '(', '=']))
    }
}

/// The first line whose headings name from and to. A line of states such as `Traffic source,Go to cart`
/// has the words too. So a line that has them only as parts of its cells must be wider than the titles above it.
pub(crate) fn line_with_ends(lines: &[Line]) -> Option<usize> {
    (0..lines.len()).find(|&index| {
        let line = &lines[index];
        let is_narrower = |title: &Line| title.filled().count() < line.filled().count();
        ends(&Vec::from_iter(line.cells())).is_some_and(|[from, _]| {
            is_one_of(line.cell(from), &FROM) || lines[..index].iter().all(is_narrower)
        })
    })
}

/// Whether the first line heads a table whose states have names like Source and Target.
pub(crate) fn heads_a_table(lines: &[Line]) -> bool {
    let [header, body @ ..] = lines else { return false };
    // pandas heads the sizes of groups with 0.
    let has_sizes = header.filled().last() == Some("0")
        && header.cells().filter(|cell| is_number(cell)).count() == 1;
    let is_heading = |name: &str| {
        !(name.is_empty() || has_sizes && name == "0")
            && header.cells().skip(1).any(|own| own == name)
    };
    body.iter().any(|row| is_heading(row.cell(0)))
        && !body.iter().any(|row| row.cells().skip(1).any(is_text))
        && !header.cells().any(is_usual_weight)
        && stacked_ends(&header.to_strings()).is_none()
}
