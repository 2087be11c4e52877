//! Reading an edge list's lines.

use super::header::Header;
use super::move_list::MoveList;
use super::plain_line::LineLayout;
use super::plain_lines::PlainLines;
use super::repeats::several_chains;
use super::suspects::{numbered_heading, size_line, total_state};
use crate::Setting;
use crate::chain::model::Model;
use crate::format::text::context::Context;
use crate::format::text::doubt::Doubt;
use crate::format::text::headings::is_total;
use crate::format::text::separators::CellParser;
use crate::format::text::spreadsheet::as_name;
use crate::format::text::tabular::{Next, Tabular};
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;

pub(crate) fn read(file: &Tabular, header: &Header, context: &mut Context) -> Parsed<Model> {
    let Some(body) = header.moves.first().map(|line| line.at) else {
        refuse!(header.at, "the edge list is empty below its header", "add a line for each move");
    };
    let (options, mut list) = (context.options, MoveList::new(file, header, context)?);
    let (from, to, numeric) = (list.columns.from, list.columns.to, list.columns.numeric());
    let survey = |see: &mut dyn FnMut(usize, &str)| file.survey(body, &numeric, see);
    let (numbers, mut rest) = (CellParser::new(file.source.number_style(), options, &survey), body);
    if let Some((text, delimiter)) = file.source.delimited()
        && let Some(shape) = LineLayout::of(delimiter, numbers.style, header, &list.columns)
        && list.keeps_all()
        && file.conditions.is_empty()
    {
        let plain = PlainLines::read(text, body, &shape, options);
        list.start_with(plain.moves);
        rest = plain.end;
    }
    file.visit_rows(rest, &mut |at, cells| {
        add_line(&mut list, at, cells, header, &numbers).map(|()| Next::Row)
    })?;
    context.doubts.extend(size_line(file, header));
    context.doubts.extend(numbered_heading(file, header, options));
    context.doubts.extend(numbers.doubt(list.moves.draft.may_hold_thousands()));
    let place = |name: &str| {
        let is_named = |cell: &&str| as_name(cell) == name;
        file.find_row(body, |cells| {
            [from, to].iter().any(|&end| cells.get(end).is_some_and(is_named))
        })
    };
    let model = match (
        several_chains(file, header, &list, &numbers, context),
        list.finish(&place, context),
    ) {
        (Some(doubt), Err(_)) => return Err(doubt.into_sign()),
        (doubt, model) => {
            context.doubts.splice(..0, doubt);
            model?
        }
    };
    // A name that was written with an apostrophe in front matches no cell, and so is not doubted.
    if !model.rows.has_formulas()
        && let Some(total) = total_state(&model)
        && let Some(at) = file.find_row(body, |cells| cells.get(to) == Some(&&*total))
    {
        let sign =
            Fault::new(format!("the moves to {} hold the sums of the others", Quoted(&total)));
        let sign = sign.at(at).offering(Setting::text("drop", total), "if it is a total");
        context.doubts.push(Doubt::new(sign, "if it is a state"));
    }
    Ok(model)
}

/// Adds a line's move, unless the line is blank, a total or a repeat of the header.
fn add_line(
    list: &mut MoveList,
    at: usize,
    cells: &[&str],
    header: &Header,
    numbers: &CellParser,
) -> Parsed<()> {
    let (named, extra) = cells.split_at(cells.len().min(header.cells.len()));
    if extra.iter().any(|cell| !cell.is_empty()) {
        let (found, expected) = (cells.len(), header.cells.len());
        refuse!(
            at,
            "this line has {found} cells where the first has {expected}",
            "put quotes around a name or a number that holds the delimiter"
        );
    }
    let cell = |column: usize| named.get(column).copied().unwrap_or_default();
    let (from, to) = (cell(list.columns.from), cell(list.columns.to));
    let is_blank = || cells.iter().all(|cell| cell.is_empty());
    if (to.is_empty() && (is_total(from) || is_blank()))
        || (header.is_written && named == header.cells)
    {
        return Ok(());
    }
    if from.is_empty() || to.is_empty() {
        let line = Quoted(&cells.join(","));
        refuse!(
            at,
            "the line {line} lacks one of its states",
            "give both on each line",
            "remove it"
        );
    }
    list.add(at, (as_name(from), as_name(to)), cell, |cell| numbers.parse(cell))
}
