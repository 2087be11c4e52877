//! A workbook's sheet as CSV with a line for each row, which the usual readers then take.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::cells::{Cells, Mark, Position};
use crate::Setting;
use crate::chain::names::Names;
use crate::format::text::delimited::{Delimited, push_row};
use crate::format::text::doubt::Doubt;
use crate::format::text::headings::is_total;
use crate::format::text::options::Options;
use crate::message::fault::{Fault, Parsed, line_of};
use crate::message::quoting::Quoted;

/// The most cells in the rectangle around a sheet's values.
const MAX_CELLS: u64 = 25_000_000;

pub(crate) struct Sheet {
    name: String,
    pub(crate) text: String,
    /// The row of the text's first line.
    top: u32,
    cells: Cells,
}

impl Sheet {
    pub(super) fn new(name: &str, mut cells: Cells, options: &Options) -> Parsed<Self> {
        check_formulas(&cells, options)
            .map_err(|fault| fault.within(format!("in the sheet {}", Quoted(name))))?;
        cells.show()?;
        cells
            .texts
            .values_mut()
            .filter(|text| !text.is_ascii())
            .for_each(|text| *text = text.nfc().collect());
        let span = |of: fn(Position) -> u32| {
            let places = cells.texts.keys().map(|&position| of(position));
            (places.clone().min().unwrap_or(0), places.max().unwrap_or(0))
        };
        let ((top, bottom), (left, right)) = (span(|(row, _)| row), span(|(_, column)| column));
        if (u64::from(bottom - top) + 1).saturating_mul(u64::from(right - left) + 1) > MAX_CELLS {
            let (name, corner) = (Quoted(name), address((bottom, right)));
            return Err(Fault::new(format!(
                "the sheet {name} reaches to {corner}, over the limit of {MAX_CELLS} cells"
            ))
            .advising("remove any stray cells, or save it as CSV"));
        }
        let (mut text, mut rest) = (String::new(), cells.texts.iter().peekable());
        for row in top..=bottom {
            let cell = |column| {
                rest.next_if(|(position, _)| **position == (row, column))
                    .map_or("", |(_, text)| text)
            };
            push_row(&mut text, (left..=right).map(cell), ',');
            text.push('\n');
        }
        Ok(Self { name: name.into(), text, top, cells })
    }

    pub(crate) fn cells(&self) -> Delimited<'_> {
        Delimited::of_sheet(&self.text)
    }

    fn odd_cells(&self) -> impl Iterator<Item = (Position, &String)> {
        self.cells
            .odd
            .iter()
            .filter_map(|position| Some((*position, self.cells.texts.get(position)?)))
    }

    /// A spreadsheet makes a date of a name such as `1-2`.
    pub(crate) fn odd_name(&self, names: &Names) -> Option<Doubt> {
        let (position, text) = self.odd_cells().find(|(_, text)| names.find(text).is_some())?;
        let statement = format!(
            "the name {} in cell {} is a date or an error",
            Quoted(text),
            address(position)
        );
        let sign =
            Fault::new(statement).advising("format the cell as text and type the name again");
        Some(Doubt::new(sign, "if that is the state's name"))
    }

    /// A hidden row or column that would count. `is_harmless` tells such a column by its first cell.
    pub(crate) fn hidden_cells(
        &self,
        options: &Options,
        is_harmless: impl Fn(&str) -> bool,
    ) -> Option<Doubt> {
        let hidden = |wanted: Mark, line_of: fn(Position) -> u32| {
            let mut areas = Vec::from_iter(
                self.cells.marks.iter().filter(|(_, mark)| *mark == wanted).map(|(area, _)| area),
            );
            areas.sort_by_key(|area| (*area.rows.start(), *area.columns.start()));
            let mut lines = BTreeMap::<u32, Vec<&str>>::new();
            for (&position, text) in self.cells.texts.iter().filter(|_| !areas.is_empty()) {
                let before = areas.partition_point(|area| {
                    line_of((*area.rows.start(), *area.columns.start())) <= line_of(position)
                });
                if areas[..before].last().is_some_and(|area| area.holds(position)) {
                    lines.entry(line_of(position)).or_default().push(text);
                }
            }
            lines.into_iter().filter(|(_, cells)| {
                !is_total(cells[0]) && !options.drop.iter().any(|name| name == cells[0])
            })
        };
        let has_number = |cells: &[&str]| {
            cells.iter().any(|cell| cell.trim_end_matches('%').parse::<f64>().is_ok())
        };
        let is_read = |cells: &[&str]| {
            options.selection.where_is.iter().all(|(_, value)| cells.contains(&&**value))
        };
        let is_selector =
            |heading: &str| options.selection.where_is.iter().any(|(column, _)| column == heading);
        let row = hidden(Mark::HiddenRows, |(row, _)| row)
            .find(|(_, cells)| is_read(cells) && (cells.len() > 1 || has_number(cells)));
        let column = || {
            hidden(Mark::HiddenColumns, |(_, column)| column).find(|(_, cells)| {
                has_number(cells) && !is_harmless(cells[0]) && !is_selector(cells[0])
            })
        };
        let sign = match row {
            Some((row, _)) => {
                Fault::new(format!("row {} is hidden, and holds values", u64::from(row) + 1))
                    .advising("show it or delete it")
            }
            None => {
                let (column, cells) = column()?;
                let sign =
                    Fault::new(format!("column {} is hidden, and holds numbers", letters(column)))
                        .advising("show it or delete it");
                if has_number(&cells[..1]) {
                    sign
                } else {
                    sign.offering(Setting::text("drop", cells[0]), "to leave it out")
                }
            }
        };
        Some(Doubt::new(sign, "to count it")).filter(|_| !options.as_is)
    }

    /// Puts the sheet and the row or cell in place of a fault's offset.
    pub(crate) fn place(&self, fault: Fault) -> Fault {
        let sheet = format!("in the sheet {}", Quoted(&self.name));
        let Some(at) = fault.offset() else { return fault.within(sheet) };
        let row = u64::from(self.top) + line_of(&self.text, at) as u64;
        let is_meant = |(position, text): &(Position, &String)| {
            u64::from(position.0) + 1 == row
                && fault.statement().contains(&format!("{} is", Quoted(text)))
        };
        let place = match self.odd_cells().find(is_meant) {
            Some((position, _)) => format!("{sheet}, cell {}", address(position)),
            None => format!("{sheet}, row {row}"),
        };
        fault.at(None).within(place)
    }
}

/// Refuses a formula that was never calculated, unless its column is dropped or the user trusts its saved value.
fn check_formulas(cells: &Cells, options: &Options) -> Parsed<()> {
    let dropped = Vec::from_iter(
        cells
            .texts
            .iter()
            .filter(|(_, text)| options.drop.contains(text))
            .map(|((_, column), _)| *column),
    );
    let formulas = cells.marks.iter().filter(|(_, mark)| *mark == Mark::Uncalculated);
    let mut positions = formulas.map(|(area, _)| (*area.rows.start(), *area.columns.start()));
    let is_trusted = |position: &Position| options.as_is && cells.texts.contains_key(position);
    let Some(position) = positions.find(|position| {
        cells.covers(*position) && !dropped.contains(&position.1) && !is_trusted(position)
    }) else {
        return Ok(());
    };
    let fault =
        Fault::new(format!("the formula in cell {} was never calculated", address(position)))
            .advising("open the workbook in a spreadsheet, recalculate it and save it");
    Err(match cells.texts.contains_key(&position) {
        true => fault.offering(Setting::on("as_is"), "if its saved value of 0 is right"),
        false => fault,
    })
}

/// Such as `C2`.
fn address((row, column): Position) -> String {
    format!("{}{}", letters(column), u64::from(row) + 1)
}

fn letters(column: u32) -> String {
    let places = std::iter::successors(Some(column), |&rest| (rest / 26).checked_sub(1));
    Vec::from_iter(places).iter().rev().map(|place| char::from(b'A' + (place % 26) as u8)).collect()
}
