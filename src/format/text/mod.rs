//! What the formats share: text and cells, and the way from listed moves to a model.

pub(crate) mod context;
pub(crate) mod csv_output;
pub(crate) mod delimited;
mod delimiter;
pub(crate) mod doubt;
pub(crate) mod draft;
pub(crate) mod encoding;
pub(crate) mod file;
pub(crate) mod foreign;
pub(crate) mod formula_cells;
mod formula_rules;
pub(crate) mod headings;
pub(crate) mod line;
pub(crate) mod losses;
pub(crate) mod options;
pub(crate) mod parameters;
mod remainder;
mod rounding;
mod row_places;
pub(crate) mod selection;
pub(crate) mod separators;
pub(crate) mod spreadsheet;
pub(crate) mod sums;
pub(crate) mod suspect_names;
pub(crate) mod tabular;
pub(crate) mod written;

pub(super) use rounding::plain_rows;
