//! Columns of a log that were not asked for, although they look like its ids or its times.

use super::columns::Columns;
use super::times::{iso_time, written_date};
use crate::Setting;
use crate::chain::names::NameTable;
use crate::format::text::doubt::Doubt;
use crate::format::text::headings::{MISSING, words};
use crate::message::fault::Fault;
use crate::message::quoting::Quoted;

pub(super) fn names_ids(heading: &str) -> bool {
    const WORDS: &str = "id uid uuid account animal case client customer device email individual loan member name participant \
        patient person player run session subject subscriber trial unit user visitor who";
    ends_in_one_of(heading, WORDS)
        || heading.len() > 4
            && heading
                .to_lowercase()
                .strip_suffix("id")
                .is_some_and(|noun| ends_in_one_of(noun, WORDS))
}

pub(super) fn names_times(heading: &str) -> bool {
    ends_in_one_of(
        heading,
        "t ts time timestamp date datetime when year quarter month week day hour period step wave turn round cycle visit seq",
    )
}

/// `customer_no` is like `customer`, and `customer_age` is not.
fn ends_in_one_of(heading: &str, wanted: &str) -> bool {
    let last = words(heading)
        .into_iter()
        .rfind(|word| !["no", "nr", "num", "number", "key", "code"].contains(&&**word));
    last.is_some_and(|last| wanted.split_whitespace().any(|word| word == last))
}

pub(super) struct UnusedColumns<'a> {
    /// Empty if the log has its ids, or its times.
    ids: Vec<IdColumn<'a>>,
    times: Vec<TimeColumn<'a>>,
    /// Whether the times that were asked for ever fall from one line to the next, and the latest.
    given_times: Option<(bool, i128)>,
}

struct IdColumn<'a> {
    heading: &'a str,
    place: usize,
    values: NameTable,
    lines: usize,
    /// How often the value differs from that on the line before, and the latest.
    runs: usize,
    latest: usize,
}

struct TimeColumn<'a> {
    heading: &'a str,
    place: usize,
    /// For each sequence, its latest time with the day read first, and with the month read first.
    latest: Vec<Option<[i128; 2]>>,
    /// For each of those readings, the first line on which the time falls.
    falls: [Option<usize>; 2],
    has_dates: bool,
    can_be_read: bool,
}

impl<'a> UnusedColumns<'a> {
    pub(super) fn new(columns: &'a Columns, has_ids: bool, has_times: bool) -> Self {
        let unused =
            || {
                columns.headings.iter().enumerate().filter(|(place, heading)| {
                    !columns.places.contains(place) && !heading.is_empty()
                })
            };
        let ids = unused().filter(|_| !has_ids).map(|(place, heading)| IdColumn {
            heading,
            place,
            values: NameTable::default(),
            lines: 0,
            runs: 0,
            latest: usize::MAX,
        });
        let times = unused().filter(|_| !has_times).map(|(place, heading)| TimeColumn {
            heading,
            place,
            latest: Vec::new(),
            falls: [None; 2],
            has_dates: false,
            can_be_read: true,
        });
        Self {
            ids: ids.collect(),
            times: times.collect(),
            given_times: has_times.then_some((false, i128::MIN)),
        }
    }

    pub(super) fn observe(&mut self, at: usize, line: &[&str], sequence: usize, time: i128) {
        self.given_times = self.given_times.map(|(falls, latest)| (falls || time < latest, time));
        for column in &mut self.ids {
            let value = column.values.intern(line[column.place]);
            column.runs += usize::from(std::mem::replace(&mut column.latest, value) != value);
            column.lines += 1;
        }
        let (mut changes, mut some_rises) = (smallvec::SmallVec::<[_; 4]>::new(), false);
        self.times.retain_mut(|column| {
            let change = column.advance(line[column.place], sequence);
            some_rises |= change.is_some_and(|[by_day, _]| by_day > 0);
            changes.extend(change);
            change.is_some()
        });
        // A month or an hour starts again when the year or the day goes on.
        for (column, change) in
            self.times.iter_mut().zip(changes).filter(|(column, _)| column.has_dates || !some_rises)
        {
            column.falls =
                [0, 1].map(|reading| column.falls[reading].or((change[reading] < 0).then_some(at)));
        }
    }

    pub(super) fn doubts(&self) -> impl Iterator<Item = Doubt> {
        let never_falls = |column: &TimeColumn| column.falls == [None; 2];
        let is_in_order = self
            .given_times
            .map_or_else(|| self.times.iter().any(never_falls), |(falls, _)| !falls);
        let has_times = |ids: &&IdColumn| self.times.iter().any(|times| times.place == ids.place);
        let ids =
            self.ids.iter().filter(|ids| !has_times(ids)).filter_map(|column| {
                column.likeness(is_in_order).map(|likeness| (likeness, column))
            });
        let ids = ids.min_by_key(|&(likeness, _)| likeness).map(|(_, column)| {
            let sign = Fault::new(format!("the column {} looks like ids", Quoted(column.heading)));
            let sign = sign.offering(
                Setting::text("id", column.heading),
                "if each of its values has a sequence of its own",
            );
            Doubt::new(sign, "if the lines are one sequence")
        });
        ids.or_else(|| self.times.iter().find_map(TimeColumn::doubt)).into_iter()
    }
}

impl IdColumn<'_> {
    /// How much it looks like ids, from 0 for the most: by its heading, by values like `u17`, or by words that
    /// each fill one run of lines in a log whose times do not explain that.
    fn likeness(&self, is_in_order: bool) -> Option<usize> {
        let is_word =
            |value: &str| value.contains(char::is_alphabetic) && iso_time(value).is_none();
        let is_code = |value: &str| {
            is_word(value)
                && value.contains(|c: char| c.is_ascii_digit() || c == '@')
                && !value.contains(' ')
        };
        let fills_runs =
            self.runs == self.values.len() && 2 * self.runs <= self.lines && !is_in_order;
        let signs = [
            names_ids(self.heading),
            self.values.iter().all(is_code),
            fills_runs && self.values.iter().all(is_word),
        ];
        signs.iter().position(|&sign| sign).filter(|_| (2..self.lines).contains(&self.values.len()))
    }
}

impl TimeColumn<'_> {
    /// How far a sequence's time has moved in each reading, or `None` if the cell is no time.
    fn advance(&mut self, cell: &str, sequence: usize) -> Option<[i128; 2]> {
        if cell.is_empty() || MISSING.contains(&cell) {
            return Some([0; 2]);
        }
        let time = if let Some((scale, time)) = iso_time(cell) {
            self.has_dates |= scale.has_dates();
            [time; 2]
        } else if let Some(date) = written_date(cell) {
            (self.has_dates, self.can_be_read) = (true, false);
            date
        } else {
            let number = cell
                .parse::<f64>()
                .ok()
                .filter(|_| !self.latest.is_empty() || names_times(self.heading))?;
            [(number.clamp(-1e25, 1e25) * 1e9) as i128; 2]
        };
        self.latest.resize(self.latest.len().max(sequence + 1), None);
        let before = self.latest[sequence].replace(time).unwrap_or(time);
        Some([time[0] - before[0], time[1] - before[1]])
    }

    fn doubt(&self) -> Option<Doubt> {
        let sign = Fault::new(format!(
            "the times in the column {} run backwards here",
            Quoted(self.heading)
        ));
        let sign = sign.at(self.falls[0]?.max(self.falls[1]?));
        let sign = match self.can_be_read {
            true => sign.offering(Setting::text("time", self.heading), "to sort by them"),
            false => sign.advising("sort the lines by time"),
        };
        Some(Doubt::new(sign, "to keep the file's order"))
    }
}
