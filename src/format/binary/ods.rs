//! What calamine does not tell of an ods file: how its sheets show their cells, and how large they are
//! once their repeats are written out.

use std::io;

use super::archive::{Archive, ENDS_IN_PERCENT, Tag, visit_tags};
use super::cells::{Mark, Marks};
use crate::format::text::selection::Area;

/// About what calamine keeps for one cell, beside its text.
const CELL_BYTES: f64 = 32.0;

/// The marks of each sheet, and the bytes that repeats add.
pub(super) fn survey(archive: &mut Archive) -> io::Result<(Vec<Marks>, u64)> {
    let mut survey = Survey::default();
    visit_tags(archive, "content.xml", &mut |tag| survey.open(tag))?;
    let bytes = (survey.earlier_cells + survey.sheet.cells()) * CELL_BYTES + survey.copied;
    Ok((survey.marks, bytes as u64))
}

/// Sizes are floats here, since a file may ask for more repeats than an integer holds.
#[derive(Default)]
struct Survey {
    marks: Vec<Marks>,
    sheet: Progress,
    /// The cells of earlier sheets, and the bytes of all copies of cells with a value.
    earlier_cells: f64,
    copied: f64,
    /// How many further copies the present cell has, and where the latest tag began.
    copies: f64,
    at: u64,
    /// The present cell and its copies, if it holds a plain number.
    number: Option<Area>,
}

/// How far a sheet has come, and how far its values reach. Empty cells past those are free.
#[derive(Default)]
struct Progress {
    top: u32,
    bottom: u32,
    column: u32,
    height: u32,
    width: u32,
}

impl Progress {
    fn cells(&self) -> f64 {
        f64::from(self.height) * f64::from(self.width)
    }
}

impl Survey {
    fn open(&mut self, tag: &Tag) {
        self.copied += self.copies * (tag.at - std::mem::replace(&mut self.at, tag.at)) as f64;
        let after = |first: u32, key| first.saturating_add(tag.number(key).unwrap_or(1).max(1));
        let is_hidden = || tag.get("visibility").is_some_and(|visibility| visibility != "visible");
        let (left, sheet) = (self.sheet.column, &mut self.sheet);
        let mut mark = |area, mark| {
            self.marks
                .last_mut()
                .into_iter()
                .for_each(|marks| marks.push((Area::clone(area), mark)))
        };
        match tag.name() {
            "table" => {
                self.earlier_cells += std::mem::take(sheet).cells();
                self.marks.push(Marks::new());
            }
            "table-column" => {
                sheet.column = after(left, "number-columns-repeated");
                if is_hidden() {
                    mark(
                        &Area { columns: left..=sheet.column - 1, ..Area::ALL },
                        Mark::HiddenColumns,
                    );
                }
            }
            "table-row" => {
                (sheet.top, sheet.bottom) =
                    (sheet.bottom, after(sheet.bottom, "number-rows-repeated"));
                (sheet.column, self.copies) = (0, 0.0);
                if is_hidden() {
                    mark(
                        &Area { rows: sheet.top..=sheet.bottom - 1, ..Area::ALL },
                        Mark::HiddenRows,
                    );
                }
            }
            "table-cell" | "covered-table-cell" => {
                (sheet.column, self.copies, self.number) =
                    (after(left, "number-columns-repeated"), 0.0, None);
                let (has_value, has_formula) =
                    (tag.has_attribute_in("office:"), tag.get("formula").is_some());
                if !has_value && !has_formula {
                    return;
                }
                (sheet.height, sheet.width) = (sheet.bottom, sheet.width.max(sheet.column));
                self.copies =
                    f64::from(sheet.column - left) * f64::from(sheet.bottom - sheet.top) - 1.0;
                let cells = Area {
                    rows: sheet.top..=sheet.bottom.saturating_sub(1),
                    columns: left..=sheet.column - 1,
                };
                match tag.get("value-type").as_deref() {
                    Some("percentage") => mark(&cells, Mark::Percentage),
                    Some("float") => self.number = Some(cells),
                    _ if !has_value && tag.is_empty => mark(&cells, Mark::Uncalculated),
                    _ => {}
                }
                let (bottom, right) = (
                    after(sheet.top, "number-rows-spanned"),
                    after(left, "number-columns-spanned"),
                );
                if bottom - sheet.top > 1 || right - left > 1 {
                    mark(
                        &Area { rows: sheet.top..=bottom - 1, columns: left..=right - 1 },
                        Mark::Merged,
                    );
                }
            }
            ENDS_IN_PERCENT => {
                self.number.take().iter().for_each(|cells| mark(cells, Mark::PercentSign))
            }
            _ => {}
        }
    }
}
