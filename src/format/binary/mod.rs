//! Files that are not text: workbooks, and numpy's arrays.

mod archive;
mod array;
mod cells;
mod ods;
mod sheet;
mod workbook;
mod xls;
mod xlsx;

pub(super) use array::{is_array, read_array};
pub(super) use sheet::Sheet;
pub(super) use workbook::{is_workbook, open_sheet};
