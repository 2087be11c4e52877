//! Lines in an edge list that were probably not meant as moves.

use std::borrow::Cow;

use super::header::Header;
use crate::chain::model::Model;
use crate::format::text::doubt::Doubt;
use crate::format::text::headings::is_total;
use crate::format::text::options::Options;
use crate::format::text::separators::is_number;
use crate::format::text::suspect_names::respelling;
use crate::format::text::tabular::{Next, Tabular};
use crate::message::fault::Fault;
use crate::message::quoting::Quoted;
use crate::{Remedy, Setting};

/// A melted table has its margin among its first states.
const MAX_CHECKED: usize = 10_000;

/// A state that is named like a total and takes half of each row, as a melted table's margin does.
pub(super) fn total_state(model: &Model) -> Option<Cow<'_, str>> {
    let rows = &model.rows;
    let is_margin = |&total: &usize| {
        let is_half = |row| rows.weight(row, total) * 2_u8 == rows.total(row);
        let mut others = (0..model.len()).filter(|&row| row != total);
        is_total(&model.names.get(total))
            && others.clone().any(|row| rows.find(row, total).is_some())
            && others.all(is_half)
    };
    (0..model.len().min(MAX_CHECKED)).find(is_margin).map(|total| model.names.get(total))
}

/// Matrix Market starts with its numbers of rows, columns and entries.
pub(super) fn size_line(file: &Tabular, header: &Header) -> Option<Doubt> {
    let (first, (text, delimiter)) = (&header.moves[0], file.source.delimited()?);
    let entries: usize = first.cell(2).parse().ok()?;
    let mut below = text[header.at..].lines().skip(1).filter(|line| !line.trim().is_empty());
    let is_size = !header.is_written
        && delimiter == b' '
        && first.used() == 3
        && first.cell(0) == first.cell(1)
        && first.cell(0).parse::<usize>().is_ok_and(|states| states > 1)
        && below.nth(entries.checked_sub(1)?).is_some()
        && below.next().is_none();
    let sign = Fault::new("the first line could give the size of a matrix, as in Matrix Market")
        .at(header.at)
        .advising("put the line '%%MatrixMarket matrix coordinate real general' above it");
    is_size.then(|| Doubt::new(sign, "if it is a move"))
}

/// A header such as `was,now,2024` passes for a move, but then it is a move between two
/// states that no other line has.
pub(super) fn numbered_heading(
    file: &Tabular,
    header: &Header,
    options: &Options,
) -> Option<Doubt> {
    let [first, second, ..] = header.moves else { return None };
    let (from, to) = (first.cell(0), first.cell(1));
    let is_guessed = !header.is_written
        && file.source.has_header().or(options.header()).is_none()
        && options.columns.is_none();
    let is_joined = |cells: &[&str]| cells.iter().take(2).any(|cell| [from, to].contains(cell));
    if !is_guessed
        || first.used() != 3
        || from == to
        || is_number(from)
        || is_number(to)
        || file.find_row(second.at, is_joined).is_some()
    {
        return None;
    }
    let sign =
        Fault::new(format!("{} and {} stand only on the first line", Quoted(from), Quoted(to)))
            .at(header.at)
            .offering(Setting::list("columns", first.filled()), "if it is a header");
    Some(Doubt::settled_by(sign, Remedy::using(Setting::off("header"), "if it is a move")))
}

/// A move with a blank in a column that the lines are chosen by may be meant to have the value above it, or every value.
pub(super) fn unchosen_blank(file: &Tabular, header: &Header, ends: [usize; 2]) -> Option<Doubt> {
    let mut found = None;
    for &(column, _) in file.conditions.iter().filter(|(_, value)| !value.is_empty()) {
        _ = file.source.visit_rows(header.at, &mut |at, cells| {
            let is_blank = |column: usize| cells.get(column).is_none_or(|cell| cell.is_empty());
            found = found
                .or((is_blank(column) && !ends.into_iter().any(is_blank)).then_some((at, column)));
            Ok(if found.is_some() { Next::Stop } else { Next::Row })
        });
    }
    let (at, column) = found?;
    let sign = Fault::new(format!(
        "this move has no value in the column {}",
        Quoted(header.cells.get(column)?)
    ));
    Some(Doubt::new(sign.at(at).advising("fill it in"), "to leave such moves out"))
}

/// Two spellings of one action would each get a part of its moves.
pub(super) fn respelt_action(model: &Model) -> Option<Doubt> {
    let choices = model.choices.as_ref()?;
    let names = &choices.actions.table;
    let [first, second] =
        <[_; 2]>::from(respelling(names, 0..names.len())?).map(|action| names.get(action));
    let has_both =
        |&state: &usize| [first, second].iter().all(|name| choices.named(state, name).is_some());
    let state = model.names.get(choices.deciding().find(has_both)?);
    let (first, second, state) = (Quoted(first), Quoted(second), Quoted(&state));
    let sign = Fault::new(format!(
        "the actions {first} and {second} of {state} differ only in letter case, width or punctuation"
    ));
    Some(Doubt::new(sign.advising("spell them alike"), "if they are two"))
}
