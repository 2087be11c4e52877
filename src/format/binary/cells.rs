//! A sheet's cells as they are stored, the marks that say how they are shown, and the limits on both.

use std::collections::BTreeMap;

use calamine::Data;

use crate::format::text::selection::Area;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;

pub(super) const MAX_SHEETS: usize = 1000;

/// In the cells of a sheet, where a shared text counts each time that it is used.
pub(super) const MAX_TEXT_BYTES: u64 = 256 << 20;

/// A row and a column, from 0.
pub(super) type Position = (u32, u32);

pub(super) type Marks = Vec<(Area, Mark)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    HiddenRows,
    HiddenColumns,
    Merged,
    /// 0.7 is shown as 70%.
    Percentage,
    /// 70 is shown as 70%.
    PercentSign,
    /// A formula whose saved value, if it has one, is not its result.
    Uncalculated,
}

impl Mark {
    /// A sign in quotes or after a backslash is only shown, and one after `_` is only a space.
    pub(super) fn of_format(code: &str) -> Option<Self> {
        let code = code.replace("_%", "");
        let scales =
            code.replace("\\%", "").split('"').step_by(2).any(|outside| outside.contains('%'));
        code.contains('%').then_some(if scales { Self::Percentage } else { Self::PercentSign })
    }
}

/// The cells in an area that are not empty.
pub(super) struct Cells {
    pub(super) texts: BTreeMap<Position, String>,
    /// The dates and errors. They are harmless in a title, and so are no fault yet.
    pub(super) odd: Vec<Position>,
    pub(super) marks: Marks,
    area: Area,
    bytes: u64,
}

impl Cells {
    pub(super) fn within(area: Area) -> Self {
        Self { texts: BTreeMap::new(), odd: Vec::new(), marks: Marks::new(), area, bytes: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    pub(super) fn covers(&self, position: Position) -> bool {
        self.area.holds(position)
    }

    /// A number is taken with all the digits that its cell stores.
    pub(super) fn add(&mut self, position: Position, value: &Data) -> Parsed<()> {
        let text = match value {
            Data::DateTime(date) => {
                let (year, month, day, hour, minute, second, milli) = date.to_ymd_hms_milli();
                let time =
                    format!("{hour:02}:{minute:02}:{second:02}.{milli:03}").replace(".000", "");
                if date.as_f64() < 1.0 {
                    time
                } else {
                    format!("{year}-{month:02}-{day:02}T{time}")
                }
            }
            Data::DurationIso(time) => {
                time.replace("PT", "").replace(['H', 'M'], ":").replace('S', "")
            }
            Data::DateTimeIso(_) | Data::Error(_) => value.to_string(),
            _ => return self.add_text(position, value.to_string()),
        };
        self.odd.push(position);
        self.add_text(position, text.replace("T00:00:00", ""))
    }

    pub(super) fn add_text(&mut self, position: Position, text: String) -> Parsed<()> {
        self.bytes += text.len() as u64 + 8;
        if self.bytes > MAX_TEXT_BYTES {
            return Err(too_much_text());
        } else if self.covers(position) && !text.trim().is_empty() {
            self.texts.insert(position, text);
        }
        Ok(())
    }

    /// Puts what the marks show in place of what is stored: percentages, and the value of merged cells in each.
    pub(super) fn show(&mut self) -> Parsed<()> {
        for (area, mark) in self.marks.clone() {
            let (rows, columns) = (area.rows.clone(), area.columns.clone());
            let positions = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
            match mark {
                Mark::Percentage | Mark::PercentSign => {
                    for position in positions {
                        let number = self
                            .texts
                            .get_mut(&position)
                            .filter(|text| text.parse::<f64>().is_ok());
                        number.into_iter().for_each(|text| *text = with_percent_sign(text, mark));
                    }
                }
                Mark::Merged => {
                    let mut beside =
                        self.texts.range((*area.rows.start(), 0)..=(*area.rows.start(), u32::MAX));
                    let is_title = area.rows.start() == area.rows.end() && beside.nth(1).is_none();
                    let value = self
                        .texts
                        .get(&(*area.rows.start(), *area.columns.start()))
                        .filter(|_| !is_title)
                        .cloned();
                    value.map_or(Ok(()), |value| {
                        { positions }
                            .try_for_each(|position| self.add_text(position, value.clone()))
                    })?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// The number has no exponent. Its point is moved, since a product of floats would change its digits.
fn with_percent_sign(number: &str, mark: Mark) -> String {
    if mark == Mark::PercentSign {
        return format!("{number}%");
    }
    let (sign, size) = number.split_at(number.starts_with('-').into());
    let (whole, part) = size.split_once('.').unwrap_or((size, ""));
    let (hundredths, rest) = part.split_at(part.len().min(2));
    let whole = format!("{whole}{hundredths:0<2}");
    format!(
        "{sign}{:0>1}{}{rest}%",
        whole.trim_start_matches('0'),
        if rest.is_empty() { "" } else { "." }
    )
}

pub(super) fn too_much_text() -> Fault {
    let statement =
        format!("the workbook's cells hold over the limit of {} MiB of text", MAX_TEXT_BYTES >> 20);
    Fault::new(statement).advising("save the sheet as CSV")
}

pub(super) fn damaged(error: impl ToString) -> Fault {
    Fault::new(format!("this workbook cannot be opened ({})", Quoted(&error.to_string())))
        .advising("save it again without a password, or as CSV")
}
