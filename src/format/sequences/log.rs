//! A log: a table with one observation on each line.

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
use crate::{Note, NoteKind, Setting};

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
                state: states.intern(cells[0]) as u32,
                index: log.len() as u32,
            });
            Ok(())
        })
    })?;
    // The sort is stable, so lines of one time stay in the file's order.
    log.sort_by_key(|line| (line.id, line.time));
    for sequence in log.chunk_by(|a, b| a.id == b.id) {
        tally.add(sequence.iter().map(|line| states.get(line.state as usize)));
    }
    let successive = || log.array_windows().filter(|[a, b]| a.id == b.id);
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
