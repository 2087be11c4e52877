//! The times in a log: numbers, or ISO 8601.

use dashu_int::IBig;
use jiff::civil::{DateTime, ISOWeekDate, Time};
use jiff::fmt::temporal::Pieces;

use crate::format::text::fault::{Fault, Parsed};
use crate::format::text::number::parser::Number;
use crate::format::text::number::separators::{CellParser, is_number};
use crate::message::quoting::Quoted;

/// A number is kept to 18 places. That leaves 20 digits before the point, and nanoseconds since 1970
/// have 19.
const TICKS_IN_ONE: i128 = 10_i128.pow(18);

/// Only times on one scale can be put in order.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Number,
    TimeOfDay,
    Local,
    Universal,
}

/// Reads the times of one column.
#[derive(Default)]
pub(super) struct Times {
    scale: Option<Scale>,
}

impl Times {
    /// A key that is larger for a later time. The fault has no offset yet.
    pub(super) fn key(&mut self, cell: &str, numbers: &CellParser) -> Parsed<i128> {
        let (scale, key) = match iso_time(cell) {
            Some(time) => time,
            // As fractions, 01/2024 and 12/2023 would be put in the wrong order.
            None if is_number(cell) && !cell.contains('/') => {
                (Scale::Number, number_key(cell, &numbers.parse(cell)?)?)
            }
            None => {
                return Err(Fault::new(format!("{} is not a time", Quoted(cell)))
                    .advising("write a number, or a date such as 2024-01-31 or 2024-01-31T09:30"));
            }
        };
        let first = *self.scale.get_or_insert(scale);
        if scale != first {
            let (cell, scale, first) = (Quoted(cell), scale.describe(), first.describe());
            return Err(Fault::new(format!("{cell} is {scale}, but the first time is {first}"))
                .advising("write them all in one way"));
        }
        Ok(key)
    }
}

impl Scale {
    fn describe(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::TimeOfDay => "a time of day",
            Self::Local => "a date with no offset from UTC",
            Self::Universal => "a date with an offset from UTC",
        }
    }
}

fn number_key(cell: &str, number: &Number) -> Parsed<i128> {
    let ticks = IBig::from(&number.numerator * TICKS_IN_ONE as u128 / &number.denominator);
    i128::try_from(if number.negative { -ticks } else { ticks }).map_err(|_| {
        Fault::new(format!("the time {} is over the limit of 10²⁰", Quoted(cell)))
            .advising("use a larger unit")
    })
}

/// Whether a cell is a date or a time of day in ISO 8601.
pub(super) fn is_iso_time(cell: &str) -> bool {
    iso_time(cell).is_some()
}

/// The time in nanoseconds. A month or a week stands for its first day.
fn iso_time(cell: &str) -> Option<(Scale, i128)> {
    // 20240131 sorts just as well as the number that it may be.
    if !cell.contains(['-', ':', '/', 'T', 'W']) {
        return None;
    }
    let since_zero = |time: DateTime| time.duration_since(DateTime::ZERO).as_nanos();
    let full = |text: &str| {
        let pieces = Pieces::parse(text).ok()?;
        let local = since_zero(pieces.date().to_datetime(pieces.time().unwrap_or_default()));
        Some(pieces.to_numeric_offset().map_or((Scale::Local, local), |offset| {
            (Scale::Universal, local - i128::from(offset.seconds()) * 1_000_000_000)
        }))
    };
    let week = |text: &str| {
        Some((Scale::Local, since_zero(text.parse::<ISOWeekDate>().ok()?.date().into())))
    };
    let time_of_day = || {
        let is_bare = cell.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte));
        let time = cell.parse::<Time>().ok().filter(|_| is_bare)?;
        Some((Scale::TimeOfDay, time.duration_since(Time::MIN).as_nanos()))
    };
    full(cell)
        // Databases and spreadsheets write these two, which can mean nothing else.
        .or_else(|| full(&cell.replace(" UTC", "Z").replace('/', "-")))
        .or_else(|| full(&format!("{}-01", cell.replace('/', "-"))))
        .or_else(|| week(cell).or_else(|| week(&format!("{cell}-1"))))
        .or_else(time_of_day)
}
