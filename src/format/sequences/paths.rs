//! A table with a whole sequence in each cell of a column, as attribution tools export it.

use super::arrows::has_bare_arrow;
use super::columns::Columns;
use super::doubts::check_words;
use super::examples::Occurrences;
use super::symbols::{Splitter, Symbols};
use super::tally::Tally;
use crate::Note;
use crate::format::text::headings::is_total;
use crate::format::text::separators::CellParser;
use crate::format::text::tabular::Tabular;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;

/// Adds the sequences in a column. A note says if they were taken apart into characters unasked.
pub(super) fn read_paths(
    file: &Tabular,
    column: &str,
    occurrences: &Occurrences,
    by: Option<Symbols>,
    as_is: bool,
    tally: &mut Tally,
) -> Parsed<Option<Note>> {
    let (counted, are_ends) = match occurrences {
        Occurrences::Once => (&[][..], false),
        Occurrences::Count(heading) => (std::slice::from_ref(heading), false),
        Occurrences::Ends(headings) => (&headings[..], true),
    };
    let headings: Vec<_> = [column].into_iter().chain(counted.iter().map(String::as_str)).collect();
    let columns = Columns::find(file, &headings)?;
    let (mut paths, mut last) = (Vec::new(), None);
    columns.for_each_row(&mut |at, cells, _| {
        paths.push(cells[0].to_string());
        last = Some(at);
        Ok(())
    })?;
    let (splitter, note) = choose_splitter(paths, by, as_is)?;
    columns.with_numbers(1, |numbers| {
        columns.for_each_row(&mut |at, cells, _| {
            if !counted.is_empty() && is_total(cells[0]) && Some(at) == last {
                let path = Quoted(cells[0]);
                refuse!(
                    at,
                    "{path} looks like a line of sums",
                    "remove it",
                    "move it up if it is a path"
                );
            }
            let path = || splitter.split(cells[0]).chain(cells[0].is_empty().then_some(""));
            if counted.is_empty() {
                tally.add(path());
            }
            for (heading, cell) in counted.iter().zip(&cells[1..]) {
                // A pivot table leaves its zeros blank.
                let times = if are_ends && cell.is_empty() { Ok(0) } else { count(cell, numbers) };
                let times = times.map_err(|fault| fault.at(at).in_column(heading))?;
                tally.add_with_outcome(path(), are_ends.then_some(heading), times);
            }
            Ok(())
        })
    })?;
    Ok(note)
}

fn choose_splitter(
    paths: Vec<String>,
    by: Option<Symbols>,
    as_is: bool,
) -> Parsed<(Splitter, Option<Note>)> {
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    let arrows = || paths.iter().any(|path| has_bare_arrow(path)).then_some(Symbols::Arrows);
    let (splitter, note) = Splitter::new(by.or_else(arrows), &paths);
    if by.is_none() && !as_is && splitter.symbols == Symbols::Words {
        check_words(&paths)?;
    }
    Ok((splitter, note))
}

fn count(cell: &str, numbers: &CellParser) -> Parsed<u64> {
    let number = numbers.parse(cell)?;
    let whole = Some(number.value()).filter(|value| value.is_int() && !number.is_percent);
    whole.and_then(|value| value.numerator().try_into().ok()).ok_or_else(|| {
        Fault::new(format!("{} is not a count", Quoted(cell)))
            .advising(format!("write a whole number from 0 to {}", u64::MAX))
    })
}
