//! An xlsx file's cells, and how its sheets show them.

use std::io::{self, Cursor};

use calamine::{DataRef, Xlsx, XlsxError};
use foldhash::{HashMap, HashSet};

use super::archive::{Archive, visit_tags};
use super::cells::{Cells, Mark, Marks, damaged};
use crate::format::text::selection::Area;
use crate::message::fault::Parsed;

/// What calamine does not tell of the workbook as a whole.
pub(super) struct Index<'a> {
    archive: Archive<'a>,
    /// The file of each sheet.
    paths: Vec<String>,
    /// A library that calculates nothing saves 0 for each formula, and leaves the rest to the spreadsheet.
    awaits_calculation: bool,
}

impl<'a> Index<'a> {
    pub(super) fn of(mut archive: Archive<'a>) -> io::Result<Self> {
        let (mut targets, mut paths, mut awaits_calculation) =
            (HashMap::default(), Vec::new(), false);
        visit_tags(&mut archive, "workbook.xml.rels", &mut |tag| {
            _ = targets.insert(tag.get("Id"), tag.get("Target"))
        })?;
        visit_tags(&mut archive, "workbook.xml", &mut |tag| match tag.name() {
            "sheet" => {
                paths.push(targets.get(&tag.get("id")).cloned().flatten().unwrap_or_default())
            }
            "calcPr" => awaits_calculation = tag.is_true("fullCalcOnLoad"),
            _ => {}
        })?;
        Ok(Self { archive, paths, awaits_calculation })
    }

    /// Sheets that share a file would unpack it once each.
    pub(super) fn shares_files(&self) -> bool {
        let names = self
            .paths
            .iter()
            .map(|path| path.rsplit(['/', '\\']).take(2).collect::<String>().to_lowercase());
        HashSet::from_iter(names).len() < self.paths.len()
    }

    /// A sheet's marks, and which of its cells, counted in order, are formulas.
    pub(super) fn survey(&mut self, sheet: usize) -> io::Result<(Marks, Vec<bool>)> {
        let (mut marks, mut is_formula, mut row) = (Marks::new(), Vec::new(), 0_u32);
        let path = self.paths.get(sheet).ok_or(io::ErrorKind::NotFound)?;
        visit_tags(&mut self.archive, path, &mut |tag| {
            let from_zero = |key| tag.number(key).unwrap_or(1).saturating_sub(1);
            match tag.name() {
                // The extensions after the cells have formulas of their own.
                "c" | "extLst" => is_formula.push(false),
                "f" => is_formula.last_mut().into_iter().for_each(|last| *last = true),
                "row" => {
                    row = tag.number("r").unwrap_or(row.saturating_add(1)).max(1);
                    marks.extend(tag.is_true("hidden").then(|| {
                        (Area { rows: row - 1..=row - 1, ..Area::ALL }, Mark::HiddenRows)
                    }));
                }
                "col" if tag.is_true("hidden") => marks.push((
                    Area { columns: from_zero("min")..=from_zero("max"), ..Area::ALL },
                    Mark::HiddenColumns,
                )),
                "mergeCell" => marks.extend(
                    tag.get("ref").and_then(|cells| Some((Area::parse(&cells)?, Mark::Merged))),
                ),
                _ => {}
            }
        })?;
        Ok((marks, is_formula))
    }

    /// Takes one cell at a time, so that a stray cell far away costs no memory. Without `is_formula`, it stops
    /// at the first value.
    pub(super) fn add_cells(
        &self,
        workbook: &mut Xlsx<Cursor<&[u8]>>,
        name: &str,
        is_formula: Option<&[bool]>,
        cells: &mut Cells,
    ) -> Parsed<()> {
        let mut reader = match workbook.worksheet_cells_reader(name) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(()),
            reader => reader.map_err(damaged)?,
        };
        let formats = reader
            .styles()
            .iter()
            .map(|style| Mark::of_format(&style.number_format.as_ref()?.format_code));
        let (formats, mut formulas) = (Vec::from_iter(formats), is_formula.into_iter().flatten());
        while (is_formula.is_some() || cells.is_empty())
            && let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)?
        {
            let (position, value) = (cell.get_position(), cell.get_value());
            let is_unsaved = *value == DataRef::Empty
                || (self.awaits_calculation && *value == DataRef::Float(0.0));
            let mark = match formulas.next() {
                Some(true) if is_unsaved => Some(Mark::Uncalculated),
                _ => formats.get(style).copied().flatten().filter(|_| *value != DataRef::Empty),
            };
            cells.add(position, &value.clone().into())?;
            cells.marks.extend(mark.map(|mark| (Area::of_cell(position), mark)));
        }
        Ok(())
    }
}
