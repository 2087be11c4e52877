//! Which part of a file is read: a sheet, a range of cells, and the lines that hold some values.

use std::ops::RangeInclusive;

use serde::Deserialize;

use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;

/// The part of a file that holds the examples for [`Sequences`](crate::format::Sequences).
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Selection {
    /// Read this sheet of a workbook
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub sheet: Option<String>,

    /// Read only these cells of a sheet or of a table in text
    #[cfg_attr(feature = "cli", arg(long, value_name = "A1:D9"))]
    pub range: Option<String>,

    /// Read only the lines with this value in this column; may be repeated
    #[cfg_attr(feature = "cli", arg(long = "where", value_name = "COLUMN=VALUE"))]
    #[cfg_attr(feature = "cli", arg(value_parser = pair::<String>))]
    #[serde(rename = "where")]
    pub where_is: Vec<(String, String)>,
}

impl Selection {
    #[cfg(feature = "cli")]
    pub(crate) fn is_whole(&self) -> bool {
        self.sheet.is_none() && self.range.is_none() && self.where_is.is_empty()
    }

    pub(crate) fn area(&self) -> Parsed<Option<Area>> {
        let area = |text: &str| {
            let fault = || Fault::new(format!("{} is not a range of cells", Quoted(text)));
            Area::parse(text).ok_or_else(|| fault().advising("write one such as A1:D9 or B:E"))
        };
        self.range.as_deref().map(area).transpose()
    }
}

#[cfg(feature = "cli")]
pub(super) fn pair<T: TryFrom<String, Error: ToString>>(text: &str) -> Result<(String, T), String> {
    let (name, value) = text.split_once('=').ok_or("put = between a name and its value")?;
    let value = T::try_from(value.trim().into()).map_err(|error| error.to_string())?;
    Ok((name.trim().into(), value))
}

/// A rectangle of cells. Rows and columns count from 0.
#[derive(Clone, Debug)]
pub(crate) struct Area {
    pub(crate) rows: RangeInclusive<u32>,
    pub(crate) columns: RangeInclusive<u32>,
}

impl Area {
    #[cfg(feature = "binary-formats")]
    pub(crate) const ALL: Self = Self { rows: 0..=u32::MAX, columns: 0..=u32::MAX };

    #[cfg(feature = "binary-formats")]
    pub(crate) fn of_cell((row, column): (u32, u32)) -> Self {
        Self { rows: row..=row, columns: column..=column }
    }

    #[cfg(feature = "binary-formats")]
    pub(crate) fn holds(&self, (row, column): (u32, u32)) -> bool {
        self.rows.contains(&row) && self.columns.contains(&column)
    }

    /// Reads `A1:D9`, `$A$1:$D$9`, `B:E`, `2:9` or `B2:E`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.replace(['$', ' '], "").to_ascii_uppercase();
        let (first, last) = text.split_once(':').unwrap_or((&text, &text));
        let ([top, left], [bottom, right]) = (corner(first, 0)?, corner(last, u32::MAX)?);
        (top <= bottom && left <= right)
            .then_some(Self { rows: top..=bottom, columns: left..=right })
    }
}

/// The row and the column of a cell such as `C2`. One that is left out is `open`.
fn corner(text: &str, open: u32) -> Option<[u32; 2]> {
    let digits = text.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let letters = &text.as_bytes()[..text.len() - digits.len()];
    let append = |place: u32, letter: &u8| Some(place * 26 + u32::from(letter - b'A') + 1);
    let column = letters
        .iter()
        .try_fold(0, |place, letter| append(place, letter).filter(|&place| place < 1 << 20))?;
    let row = if digits.is_empty() { open } else { digits.parse::<u32>().ok()?.checked_sub(1)? };
    (!text.is_empty()).then_some([row, column.checked_sub(1).unwrap_or(open)])
}
