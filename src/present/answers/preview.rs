//! About a screenful of an answer, for a prompt or a notebook.

use super::answer::Answer;
use super::lines::lines;
use super::sheet::Sheet;
use super::{text, wide};
use crate::present::style::Style;

pub(super) const MAX_ROWS: usize = 40;
const MAX_COLUMNS: usize = 12;

/// A wide table if it has several rows and few columns, and otherwise a row for each number.
pub(super) fn lay_out(answer: &Answer, style: Style) -> Sheet {
    let grid = answer.grid(None).ok();
    let grid = grid
        .filter(|grid| grid.row_count() >= 2 && (2..=MAX_COLUMNS).contains(&grid.column_count()));
    let (mut sheet, is_cut) = match grid {
        Some(grid) => (wide::lay_out(&grid, MAX_ROWS), grid.row_count() > MAX_ROWS),
        None => {
            let mut lines = lines(answer, true);
            (text::lay_out(answer, style, lines.by_ref().take(MAX_ROWS)), lines.next().is_some())
        }
    };
    sheet.footnotes.extend(is_cut.then(|| "These are only the first rows of the answer.".into()));
    sheet
}
