//! Names in CSV cells. An apostrophe in front keeps a name from being taken for something else.

use std::borrow::Cow;

use super::delimited::{is_comment, is_padding};
use super::headings::is_total;
use crate::notation::numeral::Numeral;

/// A name as a CSV cell that a spreadsheet shows as text, and that reads back here as that name.
/// Numbers are left alone.
pub(crate) fn as_cell(name: &str) -> Cow<'_, str> {
    if needs_guard(name) { format!("'{name}").into() } else { name.into() }
}

/// Undoes [`as_cell`].
#[inline]
pub(crate) fn as_name(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|name| needs_guard(name)).unwrap_or(cell)
}

fn needs_guard(name: &str) -> bool {
    let bare = name.trim_start_matches('\'');
    let is_formula = bare.starts_with(['=', '+', '-', '@']) && !Numeral::is_spelled(bare);
    is_formula
        || bare.is_empty()
        || bare.starts_with(is_padding)
        || is_comment(bare)
        || is_total(bare)
}
