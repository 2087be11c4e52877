//! The times in a log: numbers, or dates that start with their year.

use dashu_int::IBig;
use jiff::civil::{DateTime, ISOWeekDate, Time};
use jiff::fmt::temporal::Pieces;

use crate::format::text::doubt::Doubt;
use crate::format::text::separators::{CellParser, is_number};
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::flaw::is_numeric_date;
use crate::notation::numeral::Numeral;

/// A number is kept to 18 places. That leaves 20 digits before the point, and nanoseconds since 1970
/// have 19.
const TICKS_IN_ONE: i128 = 10_i128.pow(18);

/// Only times on one scale can be put in order.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scale {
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
    /// How much a key grows in one unit of time, which for dates and times of day is a day.
    pub(super) fn unit(&self) -> i128 {
        if self.scale == Some(Scale::Number) { TICKS_IN_ONE } else { 86_400 * 1_000_000_000 }
    }

    /// A key that is larger for a later time. The fault has no offset yet.
    pub(super) fn key(&mut self, cell: &str, numbers: &CellParser) -> Parsed<i128> {
        let whole =
            cell.parse::<u64>().ok().map(|whole| (Scale::Number, i128::from(whole) * TICKS_IN_ONE));
        let (scale, key) = match whole.or_else(|| iso_time(cell)) {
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
    pub(super) fn has_dates(self) -> bool {
        matches!(self, Self::Local | Self::Universal)
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::TimeOfDay => "a time of day",
            Self::Local => "a date with no offset from UTC",
            Self::Universal => "a date with an offset from UTC",
        }
    }
}

fn number_key(cell: &str, number: &Numeral) -> Parsed<i128> {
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

/// The time in nanoseconds. A quarter, a month or a week stands for its first day.
pub(super) fn iso_time(cell: &str) -> Option<(Scale, i128)> {
    // 20240131 sorts just as well as the number that it may be.
    if !cell.contains(['-', ':', '/', 'T', 'W', 'Q', 'q']) && cell.matches('.').count() < 2 {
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
        let time =
            in_iso_form(cell).parse::<Time>().ok().filter(|_| is_bare && cell.contains(':'))?;
        Some((Scale::TimeOfDay, time.duration_since(Time::MIN).as_nanos()))
    };
    full(cell)
        .or_else(|| full(&in_iso_form(cell)))
        .or_else(|| full(&format!("{}-01", in_iso_form(cell))))
        .or_else(|| full(&start_of_quarter(cell)?))
        .or_else(|| week(cell).or_else(|| week(&format!("{cell}-1"))))
        .or_else(time_of_day)
}

/// Databases and spreadsheets write `2024/1/5 9:30`, `2024.01.05` and `09:30 +0100`, which can mean nothing else.
fn in_iso_form(cell: &str) -> String {
    let cell = cell.replace(" UTC", "Z").replace(" +", "+").replace(" -", "-").replace('/', "-");
    let has_dotted_date =
        cell.split(':').next().is_some_and(|start| start.matches('.').count() == 2);
    let cell = if has_dotted_date { cell.replacen('.', "-", 2) } else { cell };
    let (fields, fraction) = cell.split_at(cell.find('.').unwrap_or(cell.len()));
    let padded = |field: &str| match field.bytes().filter(u8::is_ascii_digit).count() {
        1 => format!("0{field}"),
        _ => field.into(),
    };
    fields.split_inclusive(|c: char| !c.is_ascii_digit()).map(padded).collect::<String>() + fraction
}

/// Takes `2024Q2`, `2024-Q2` or `Q2 2024`.
fn start_of_quarter(cell: &str) -> Option<String> {
    let cell = cell.replace([' ', '-', '/'], "");
    let (before, after) = cell.split_once(['Q', 'q'])?;
    let (quarter, year) = after.split_at_checked(1)?;
    Some(format!("{before}{year}-{:02}-01", (3 * quarter.parse::<u8>().ok()?).checked_sub(2)?))
}

/// Keys that order dates such as `01/02/2024`: one with the day first, and one with the month first.
pub(super) fn written_date(cell: &str) -> Option<[i128; 2]> {
    let mut fields =
        cell.split(['/', '.', '-', ' ']).map(|field| field.parse::<u16>().ok().map(i128::from));
    let (first, second, year) = (fields.next()??, fields.next()??, fields.next()??);
    is_numeric_date(cell).then_some(
        [(second, first), (first, second)].map(|(month, day)| (year * 100 + month) * 100 + day),
    )
}

/// Gives a date's year, month and day, if a number has some form.
type DateForm = fn(&str) -> Option<[&str; 3]>;

/// The forms of date that every time so far could have, though it is a number, and its key in each.
pub(super) struct NumberedDates(Vec<(&'static str, DateForm, Vec<u32>)>);

impl NumberedDates {
    pub(super) fn new() -> Self {
        fn cut(number: &str, last: usize) -> Option<(&str, &str)> {
            number.split_at_checked(number.len().checked_sub(last)?)
        }
        let forms: [(_, DateForm); 5] = [
            ("12.2023", |number| {
                number.split_once(['.', ',']).map(|(month, year)| [year, month, "1"])
            }),
            ("2023.12", |number| {
                number.split_once(['.', ',']).map(|(year, month)| [year, month, "1"])
            }),
            ("122023", |number| cut(number, 4).map(|(month, year)| [year, month, "1"])),
            ("31122023", |number| {
                cut(number, 4)
                    .and_then(|(rest, year)| cut(rest, 2).map(|(day, month)| [year, month, day]))
            }),
            ("12312023", |number| {
                cut(number, 4)
                    .and_then(|(rest, year)| cut(rest, 2).map(|(month, day)| [year, month, day]))
            }),
        ];
        Self(forms.map(|(example, form)| (example, form, Vec::new())).into())
    }

    pub(super) fn observe(&mut self, cell: &str) {
        self.0.retain_mut(|(_, form, keys)| {
            match form(cell).map(|fields| fields.map(str::parse::<u32>)) {
                Some([Ok(year @ 1900..2100), Ok(month @ 1..=12), Ok(day @ 1..=31)]) => {
                    keys.push((year * 100 + month) * 100 + day);
                    true
                }
                _ => false,
            }
        });
    }

    /// `successive` gives the places of each two lines that follow each other when the times are numbers.
    pub(super) fn doubt<P: Iterator<Item = (usize, usize)>>(
        &self,
        successive: impl Fn() -> P,
    ) -> Option<Doubt> {
        let (example, ..) = self
            .0
            .iter()
            .find(|(.., keys)| successive().any(|(earlier, later)| keys[earlier] > keys[later]))?;
        let sign = Fault::new(format!(
            "the times could be dates like {example}, which come in another order than numbers do"
        ));
        Some(Doubt::new(
            sign.advising("write dates as 2023-12 or 2023-12-31"),
            "if they are numbers",
        ))
    }
}
