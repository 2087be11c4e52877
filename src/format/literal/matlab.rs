//! MATLAB's, Octave's and Julia's matrices: `[a b; c d]`, where a line break also ends a row.

use super::scanner::{Scanner, check_square};
use crate::format::text::draft::Draft;
use crate::message::fault::{Parsed, offset, refuse};

/// How much of a matrix is looked at to tell that it is one.
const SAMPLE_BYTES: usize = 1 << 20;

/// A line without its comment, and whether `...` continues it.
fn code_of(line: &str) -> (&str, bool) {
    let code = line.split(['%', '#']).next().unwrap_or_default();
    code.split_once("...").map_or((code, false), |(code, _)| (code, true))
}

/// Whether the text starts with a bracket around two or more rows, the first with two or more
/// entries. So a name such as `[0;5]` or `[0, 10)` is no matrix.
pub(super) fn is_at_matrix(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('[') else { return false };
    let inside = &inside[..inside.floor_char_boundary(SAMPLE_BYTES)];
    let inside = &inside[..inside.find('[').unwrap_or(inside.len())];
    let code = inside.lines().map(|line| code_of(line).0);
    let mut rows = code.flat_map(|line| line.split(';')).filter(|row| !row.trim().is_empty());
    let (Some(first), Some(second)) = (rows.next(), rows.next()) else { return false };
    !first.contains([']', ')', '"'])
        && first.split([',', ' ', '\t']).filter(|entry| !entry.is_empty()).count() > 1
        && !second.trim_start().starts_with(']')
}

/// Reads the matrix at an offset into `draft`. Gives its size, and the offset after it.
pub(super) fn read(text: &str, start: usize, draft: &mut Draft) -> Parsed<(usize, usize)> {
    let (mut rows, mut is_in_row) = (Vec::new(), false);
    for line in text[start + 1..].split(['\n', '\r']).filter(|line| !line.is_empty()) {
        let (code, is_continued) = code_of(line);
        let (code, after) =
            code.split_once(']').map_or((code, None), |(code, after)| (code, Some(after)));
        for (index, part) in code.split(';').enumerate() {
            is_in_row &= index == 0;
            let at = offset(text, part);
            let mut scanner = Scanner::new(&text[..at + part.len()], at);
            while !scanner.rest().trim().is_empty() {
                if !std::mem::replace(&mut is_in_row, true) {
                    rows.push((at, 0));
                }
                let row = rows.len() - 1;
                let column = rows[row].1;
                scanner
                    .push_weight(draft, (row, column), || (row.to_string(), column.to_string()))?;
                rows[row].1 += 1;
                scanner.eat(&[',']);
            }
        }
        if let Some(after) = after {
            return Ok((check_square(&rows)?, offset(text, after)));
        }
        is_in_row &= is_continued;
    }
    refuse!(
        start,
        "a bracket on this line is never closed",
        "add the ']'",
        "check that the file is whole"
    )
}
