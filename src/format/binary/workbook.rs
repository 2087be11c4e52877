//! Opening an xlsx, xls or ods file, and choosing its sheet.

use std::io::Cursor;

use calamine::{Ods, Reader, SheetVisible, Sheets, Xls, XlsError, XlsOptions, Xlsx};

use super::archive::{Archive, MAX_UNPACKED_BYTES, room_left};
use super::cells::{Cells, MAX_SHEETS, MAX_TEXT_BYTES, Marks, damaged, too_much_text};
use super::sheet::Sheet;
use super::{ods, xls, xlsx};
use crate::Setting;
use crate::format::text::foreign::{OLD_OFFICE, ZIP};
use crate::format::text::options::Options;
use crate::format::text::selection::Area;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::{Quoted, list};

/// How many sheets a message offers.
const MAX_OFFERS: usize = 4;

/// calamine fills the rectangles of all an xls file's sheets at 32 bytes a cell, and copies one.
const MAX_XLS_CELLS: usize = 8_000_000;

enum Workbook<'a> {
    Xlsx(Box<Xlsx<Cursor<&'a [u8]>>>, xlsx::Index<'a>),
    /// calamine reads the other kinds whole, and each sheet has its marks.
    Whole(Box<Sheets<Cursor<&'a [u8]>>>, Vec<Marks>),
}

/// An archive keeps the names of its files, and an ods file its type, unpacked.
fn is_zip_with(bytes: &[u8], text: &str) -> bool {
    bytes.starts_with(ZIP) && memchr::memmem::find(bytes, text.as_bytes()).is_some()
}

fn is_xlsx(bytes: &[u8]) -> bool {
    is_zip_with(bytes, "workbook.xml")
}

pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(OLD_OFFICE)
        || is_xlsx(bytes)
        || is_zip_with(bytes, "opendocument.spreadsheet")
}

/// The cells in an area of the sheet that the options name, or else of the only visible one that holds any.
pub(crate) fn open_sheet(bytes: &[u8], options: &Options, area: Option<Area>) -> Parsed<Sheet> {
    let mut workbook = Workbook::open(bytes)?;
    let sheets = workbook.sheets().to_vec();
    if sheets.len() > MAX_SHEETS {
        let fault = Fault::new(format!("the workbook has over the limit of {MAX_SHEETS} sheets"));
        return Err(fault.advising("save the right one as a file of its own"));
    } else if matches!(&workbook, Workbook::Xlsx(_, index) if index.shares_files()) {
        return Err(damaged("two sheets are stored as one"));
    }
    let mut chosen = Vec::new();
    for (index, sheet) in sheets.iter().enumerate() {
        let is_chosen = match &options.selection.sheet {
            Some(name) => sheet.name.to_lowercase() == name.to_lowercase(),
            None => {
                sheet.visible == SheetVisible::Visible && !workbook.cells(index, None)?.is_empty()
            }
        };
        chosen.extend(is_chosen.then_some((index, &*sheet.name)));
    }
    let names = Vec::from_iter(chosen.iter().map(|&(_, name)| name));
    let several = Fault::new(format!("several sheets hold cells ({})", list(&names)));
    match (&chosen[..], &options.selection.sheet) {
        ([], Some(name)) => Err(Fault::new(format!("there is no sheet {}", Quoted(name)))
            .advising(format!(
                "choose from {}",
                list(&Vec::from_iter(sheets.iter().map(|sheet| &sheet.name)))
            ))),
        ([], None) => Err(Fault::new("the workbook's visible sheets are empty")
            .advising("give one a table or a list of moves")),
        (&[(index, name)], _) | (&[(index, name), ..], Some(_)) => {
            Sheet::new(name, workbook.cells(index, Some(area.unwrap_or(Area::ALL)))?, options)
        }
        _ if options.lacks_sheet_option => {
            Err(several.advising("save the right one as a file of its own"))
        }
        _ if names.len() > MAX_OFFERS => Err(several.offering(Setting::open("sheet", "NAME"), "")),
        _ => Err(names
            .into_iter()
            .fold(several, |fault, name| fault.offering(Setting::text("sheet", name), ""))),
    }
}

impl<'a> Workbook<'a> {
    fn open(bytes: &'a [u8]) -> Parsed<Self> {
        if bytes.starts_with(OLD_OFFICE) {
            return Self::open_xls(bytes);
        }
        let (file, mut archive) =
            (Cursor::new(bytes), Archive::new(Cursor::new(bytes)).map_err(damaged)?);
        let too_large = || {
            let statement = format!(
                "the workbook unpacks to over the limit of {} MiB",
                MAX_UNPACKED_BYTES >> 20
            );
            Fault::new(statement).advising("save the sheet as CSV")
        };
        let room = room_left(&mut archive).map_err(damaged)?.ok_or_else(too_large)?;
        if is_xlsx(bytes) {
            let index = xlsx::Index::of(archive).map_err(damaged)?;
            return Ok(Self::Xlsx(Xlsx::new(file).map_err(damaged)?.into(), index));
        }
        match ods::survey(&mut archive).map_err(damaged)? {
            (_, repeats) if repeats > room => Err(too_large()),
            (marks, _) => {
                Ok(Self::Whole(Sheets::Ods(Ods::new(file).map_err(damaged)?).into(), marks))
            }
        }
    }

    fn open_xls(bytes: &'a [u8]) -> Parsed<Self> {
        let (marks, characters) = xls::survey(bytes).map_err(damaged)?;
        if characters > MAX_TEXT_BYTES {
            return Err(too_much_text());
        }
        let mut options = XlsOptions::default();
        options.max_cells = MAX_XLS_CELLS;
        let workbook =
            Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
                XlsError::CellLimitExceeded { .. } => Fault::new(format!(
                    "the workbook's sheets span over the limit of {MAX_XLS_CELLS} cells"
                ))
                .advising("remove any stray cells, or save the sheet as CSV"),
                error => damaged(error),
            })?;
        Ok(Self::Whole(Sheets::Xls(workbook).into(), marks))
    }

    fn sheets(&self) -> &[calamine::Sheet] {
        match self {
            Self::Xlsx(workbook, _) => workbook.sheets_metadata(),
            Self::Whole(workbook, _) => workbook.sheets_metadata(),
        }
    }

    /// A sheet's cells in an area, with their marks. Without an area, it stops at the first value.
    fn cells(&mut self, sheet: usize, area: Option<Area>) -> Parsed<Cells> {
        let (name, is_whole) = (self.sheets()[sheet].name.clone(), area.is_some());
        let mut cells = Cells::within(area.unwrap_or(Area::ALL));
        match self {
            Self::Xlsx(workbook, index) if is_whole => {
                let is_formula;
                (cells.marks, is_formula) = index.survey(sheet).map_err(damaged)?;
                index.add_cells(workbook, &name, Some(&is_formula), &mut cells)?;
            }
            Self::Xlsx(workbook, index) => index.add_cells(workbook, &name, None, &mut cells)?,
            Self::Whole(workbook, marks) => {
                let range = workbook.worksheet_range(&name).map_err(damaged)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    if is_whole || cells.is_empty() {
                        cells.add((top + row as u32, left + column as u32), value)?;
                    }
                }
                cells.marks = marks.get(sheet).cloned().unwrap_or_default();
            }
        }
        Ok(cells)
    }
}
