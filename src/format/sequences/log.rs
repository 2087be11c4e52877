//! A log: a table with one observation on each line.

use crate::graph::groups::Groups;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::Sequences;
use super::columns::Columns;
use super::tally::Tally;
use super::times::{NumberedDates, Times};
use super::unused_columns::UnusedColumns;
use crate::chain::names::NameTable;
use crate::format::text::context::Context;
use crate::format::text::doubt::Doubt;
use crate::format::text::tabular::Tabular;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;
use crate::number::convert::from_rational;
use crate::{Error, Note, NoteKind, Remedy, Result, Setting};

#[derive(Clone, Copy, Default)]
struct Observation {
    time: i128,
    /// Ids and states go by their order of first appearance.
    id: u32,
    state: u32,
    /// Its place among the lines.
    index: u32,
}

/// Adds each id's sequence. `state`, `id` and `time` are headings.
pub(super) fn read_log(
    file: &Tabular,
    state: &str,
    id: Option<&str>,
    time: Option<&str>,
    options: &Sequences,
    tally: &mut Tally,
    context: &mut Context,
) -> Parsed<()> {
    let headings: Vec<_> = [Some(state), id, time].into_iter().flatten().collect();
    let columns = Columns::find(file, &headings)?;
    let (mut states, mut ids, mut times): (NameTable, NameTable, Times) = Default::default();
    let (mut log, mut dates, last) = (Vec::new(), NumberedDates::new(), headings.len() - 1);
    let mut unused = UnusedColumns::new(&columns, id.is_some(), time.is_some());
    columns.with_numbers(last, |numbers| {
        columns.for_each_row(&mut |at, cells, line| {
            let is_absent = |cell: &&str| cell.is_empty() || tally.is_missing(cell);
            if let Some(place) = cells[1..].iter().position(is_absent) {
                let heading = Quoted(headings[1 + place]);
                refuse!(
                    at,
                    "this line has no {heading}, so it has no place in a sequence",
                    "fill it in",
                    "remove the line"
                );
            }
            dates.observe(time.map_or("", |_| cells[last]));
            let time = time
                .map_or(Ok(0), |_| times.key(cells[last], numbers))
                .map_err(|fault| fault.at(at))?;
            let id = id.map_or(0, |_| ids.intern(cells[1]));
            unused.observe(at, line, id, time);
            log.push(Observation {
                time,
                id: id as u32,
                state: states.intern(tally.symbol(cells[0])) as u32,
                index: log.len() as u32,
            });
            Ok(())
        })
    })?;
    // The sorts are stable, so lines of one time stay in the file's order.
    let mut by_id =
        Groups::by_key(ids.len().max(1), log.iter().map(|line| (line.id as usize, *line)));
    by_id.sort_each_by_key(|line| line.time);
    drop(log);
    let log = by_id.items();
    let (sequences, name) = (
        || log.chunk_by(|a, b| a.id == b.id),
        |line: &Observation| states.get(line.state as usize),
    );
    let successive = || log.array_windows().filter(|[a, b]| a.id == b.id);
    if let Some(every) = &options.every {
        let clock = Clock::new(from_rational(every) * IBig::from(times.unit()), sequences())?;
        sequences().for_each(|sequence| tally.add(clock.looks_at(sequence).map(name)));
    } else {
        let numbered = sequences().map(|sequence| sequence.iter().map(|line| line.state));
        tally.add_numbered(states.iter().collect(), numbered);
        let gaps = successive().map(|[a, b]| b.time.abs_diff(a.time));
        context.notes.extend(note_on_gaps(gaps).filter(|_| !options.rates));
    }
    if options.rates {
        let mut stays = vec![UBig::ZERO; states.len()];
        successive().for_each(|[a, b]| stays[a.state as usize] += b.time.abs_diff(a.time));
        states.iter().zip(stays).for_each(|(state, ticks)| {
            tally.stays.set(state, RBig::from(ticks) / IBig::from(times.unit()))
        });
    }
    context.doubts.extend(unused.doubts());
    context
        .doubts
        .extend(dates.doubt(|| successive().map(|[a, b]| (a.index as usize, b.index as usize))));
    match time.and_then(|_| successive().find(|[a, b]| a.time == b.time)) {
        Some([tied, _]) if id.is_some() => {
            context.notes.push(note_on_ties(ids.get(tied.id as usize)))
        }
        Some(_) if context.doubts.is_empty() => context.doubts.push(several_sequences()),
        _ => {}
    }
    Ok(())
}

/// It looks at a sequence at regular times.
struct Clock {
    /// In the units of the times' keys.
    period: RBig,
}

impl Clock {
    /// The most looks at all the sequences together.
    const MAX_LOOKS: u32 = 500_000_000;

    fn new<'a>(period: RBig, sequences: impl Iterator<Item = &'a [Observation]>) -> Result<Self> {
        let spans: UBig = sequences
            .map(|sequence| {
                UBig::from(sequence[sequence.len() - 1].time.abs_diff(sequence[0].time))
            })
            .sum();
        if RBig::from(spans) / &period > Self::MAX_LOOKS.into() {
            let estimate =
                format!("that clock would look at the log over {} times", Self::MAX_LOOKS);
            return Err(Error::too_large(estimate, [Remedy::edit("give it a longer period")]));
        }
        Ok(Self { period })
    }

    /// The latest line at each look, from the first time to the last.
    fn looks_at<'a>(&self, sequence: &'a [Observation]) -> impl Iterator<Item = &'a Observation> {
        let periods =
            |line: &Observation| RBig::from(line.time.abs_diff(sequence[0].time)) / &self.period;
        sequence.iter().enumerate().flat_map(move |(number, line)| {
            let end = sequence
                .get(number + 1)
                .map_or_else(|| periods(line).floor() + 1, |next| periods(next).ceil());
            std::iter::repeat_n(line, usize::try_from(end - periods(line).ceil()).unwrap_or(0))
        })
    }
}

/// Months, and days on which the clocks change, differ by less than a seventh.
fn note_on_gaps(gaps: impl Iterator<Item = u128>) -> Option<Note> {
    let (least, most) = gaps
        .filter(|&gap| gap > 0)
        .fold((u128::MAX, 0), |(least, most), gap| (least.min(gap), most.max(gap)));
    let note = Note::new(
        NoteKind::Assumed,
        "the gaps between the times are uneven, and each counts as one step",
    );
    let note = note.with(Remedy::using(Setting::open("every", "D"), "to look at regular times"));
    (most.saturating_sub(least) > least / 7).then(|| {
        note.with(Remedy::using(
            Setting::on("rates"),
            "if these are the exact times of the changes",
        ))
    })
}

fn note_on_ties(id: &str) -> Note {
    let statement = format!(
        "some lines of one id, such as {}, have the same time, and were taken in the file's order",
        Quoted(id)
    );
    Note::new(NoteKind::Assumed, statement)
}

fn several_sequences() -> Doubt {
    let sign = Fault::new("some lines have the same time");
    let sign =
        sign.offering(Setting::open("id", "COLUMN"), "if they belong to different sequences");
    Doubt::new(sign, "to take them in the file's order")
}
