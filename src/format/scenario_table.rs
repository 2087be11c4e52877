//! A table with a column for each name, and a row for each scenario or for each step of a schedule.

use std::path::Path;
use std::str::FromStr;

use super::Reader;
use super::edges::numbers_rows;
use super::text::context::Context;
use super::text::delimited::Delimited;
use super::text::line::Line;
use super::text::options::Options;
use super::text::separators::{CellParser, is_number};
use super::text::spreadsheet::as_name;
use super::text::tabular::Tabular;
use crate::chain::{ScenarioValue, Scenarios};
use crate::message::fault::{Fault, Parsed, refuse};
use crate::number::convert::to_rational;
use crate::{Error, Result};

impl Scenarios {
    /// Reads a table whose header has the names. A column of words only tells the scenarios apart.
    ///
    /// # Errors
    /// If the file cannot be read, or a column of numbers holds something else.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Reader::new().scenarios(path.as_ref())
    }
}

/// Reads the text of a table.
impl FromStr for Scenarios {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = |rows: Tabular| read_scenarios(&rows, &mut Context::new(&Options::default()));
        Tabular::new(&Delimited::new(text), &[])
            .and_then(read)
            .map_err(|fault| fault.into_error(None, text))
    }
}

impl Reader {
    pub(crate) fn scenarios(&self, path: &Path) -> Result<Scenarios> {
        self.with_table(path, &mut read_scenarios)
    }
}

pub(super) fn read_scenarios(file: &Tabular, context: &mut Context) -> Parsed<Scenarios> {
    let mut rows = file.lines(0)?;
    rows.retain(|row| !row.is_blank());
    // A title is narrower than the table below it.
    let width = rows.last().map_or(0, Line::used).min(2);
    let Some(([.., header], rows @ [_, ..])) =
        rows.iter().position(|row| row.used() >= width).map(|top| rows.split_at(top + 1))
    else {
        refuse!(
            0,
            "the table needs a header and some rows",
            "start it with a line of names, such as p,q"
        );
    };
    if header.filled().any(is_number) {
        refuse!(
            header.at,
            "the first line holds numbers, and no names",
            "put a line of names above it"
        );
    } else if let Some(row) = rows.iter().find(|row| row.used() > header.len()) {
        refuse!(
            row.at,
            "this row has more cells than the header",
            "give each column a heading",
            "write decimals with a point"
        );
    }
    let columns =
        Vec::from_iter((0..header.len()).filter(|&column| !numbers_rows(header.cell(column))));
    let holds_numbers = |&column: &usize| {
        2 * rows.iter().filter(|row| is_number(row.cell(column))).count() >= rows.len()
    };
    let numeric = Vec::from_iter(columns.iter().copied().filter(holds_numbers));
    let numbers = |see: &mut dyn FnMut(usize, &str)| {
        rows.iter().for_each(|row| numeric.iter().for_each(|&column| see(row.at, row.cell(column))))
    };
    let (numbers, mut values) =
        (CellParser::new(file.source.number_style(), context.options, &numbers), Vec::new());
    for (row, &column) in
        rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)))
    {
        let cell = row.cell(column);
        values.push(match numeric.contains(&column).then(|| numbers.parse(cell)) {
            Some(Ok(number)) => ScenarioValue::Number(to_rational(number.value())),
            // The last age of a life table is often written so.
            Some(Err(_)) if cell.strip_suffix('+').is_some_and(is_number) => {
                ScenarioValue::Name(cell.into())
            }
            Some(Err(fault)) => return Err(fault.at(row.at).in_column(header.cell(column))),
            None => cell
                .to_lowercase()
                .parse()
                .map_or_else(|_| ScenarioValue::Name(as_name(cell).into()), ScenarioValue::Truth),
        });
    }
    context.doubts.extend(numbers.doubt(false));
    context.check_doubts()?;
    let names = columns.iter().map(|&column| as_name(header.cell(column)).into()).collect();
    Scenarios::new().table(names, values).map_err(|error| Fault::from(error).at(header.at))
}
