//! Reading an edge list's lines.

use super::columns::{MAX_OFFERS, action_columns};
use super::further_column::FurtherColumn;
use super::header::Header;
use super::move_list::MoveList;
use super::plain_line::LineLayout;
use super::plain_lines::PlainLines;
use super::repeats::several_chains;
use super::steps::read_steps;
use super::suspects::{numbered_heading, respelt_action, size_line, total_state, unchosen_blank};
use crate::chain::model::{Model, several_actions};
use crate::format::text::context::Context;
use crate::format::text::doubt::Doubt;
use crate::format::text::headings::is_total;
use crate::format::text::options::{Contents, Options};
use crate::format::text::separators::CellParser;
use crate::format::text::spreadsheet::as_name;
use crate::format::text::tabular::{Next, Tabular};
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;
use crate::{Setting, WeightKind};

pub(crate) fn read(file: &Tabular, header: &Header, context: &mut Context) -> Parsed<Model> {
    let Some(body) = header.moves.first().map(|line| line.at) else {
        refuse!(header.at, "the edge list is empty below its header", "add a line for each move");
    };
    if let Some(heading) = &context.options.step_column {
        return read_steps(file, header, heading, context, |rows, header, own| {
            read_as(rows, header, None, own)
        });
    }
    let (options, candidates) = (context.options, action_columns(header, context.options)?);
    for &action in &candidates {
        let (list, doubts) = read_lines(file, header, Some(action), context)?;
        let Some(refusal) = as_a_chain(file, body, &list) else { continue };
        let (notes, earlier) = (context.notes.len(), context.doubts.len());
        let fault = match (finish(file, header, list, doubts, context), options.contents()) {
            (Ok(_), Contents::Chain) => return Err(refusal),
            (Ok(process), _) => return Ok(process),
            (Err(fault), _) => fault,
        };
        context.notes.truncate(notes);
        context.doubts.truncate(earlier);
        // If a state's actions sum to 1 all together, they only name its moves.
        return match read_as(file, header, None, context) {
            Ok(chain)
                if chain.kind == WeightKind::Probabilities
                    && !options.normalize
                    && options.action.is_none() =>
            {
                Ok(chain)
            }
            Ok(_) if options.contents() == Contents::Chain => Err(refusal),
            _ => Err(fault),
        };
    }
    if options.contents() != Contents::Process {
        return read_as(file, header, None, context);
    } else if candidates.is_empty() && !options.as_is {
        check_no_unnamed_actions(header, &MoveList::new(file, header, None, context)?, options)?;
    }
    read_as(file, header, candidates.first().copied(), context)
}

/// Someone who wants choices from a list with no column of actions may have them under another heading.
fn check_no_unnamed_actions(header: &Header, list: &MoveList, options: &Options) -> Parsed<()> {
    let unused = list.further.iter().filter(|column| !options.is_a_reward(&column.name));
    let unused = Vec::from_iter(unused.take(MAX_OFFERS));
    if unused.is_empty() {
        return Ok(());
    }
    let fault = Fault::new("no column is headed as the actions").at(header.at);
    let offer = |fault: Fault, column: &&FurtherColumn| {
        fault.offering(Setting::text("action", &column.name), "if that column holds them")
    };
    Err(unused.iter().fold(fault, offer).offering(Setting::on("as_is"), "if no state has a choice"))
}

/// What to tell someone who takes the list for a chain, if a state has several actions.
fn as_a_chain(file: &Tabular, body: usize, list: &MoveList) -> Option<Fault> {
    let (names, columns) = (&list.moves.names, &list.columns);
    let (state, actions) =
        list.moves.draft.builder.choices.as_ref()?.first_with_several(names.len())?;
    let holds = |cells: &[&str], column: usize, name: &str| {
        cells.get(column).is_some_and(|cell| as_name(cell) == name)
    };
    let (state, column) = (names.get(state), columns.action?);
    let at = file.find_row(body, |cells| {
        holds(cells, columns.from, state) && holds(cells, column, actions[1])
    });
    let fault = Fault::from(several_actions(state, actions)).at(at);
    Some(fault.offering(Setting::on("as_is"), "to add the lines of all the actions up"))
}

pub(super) fn read_as(
    file: &Tabular,
    header: &Header,
    action: Option<usize>,
    context: &mut Context,
) -> Parsed<Model> {
    let (list, doubts) = read_lines(file, header, action, context)?;
    finish(file, header, list, doubts, context)
}

/// What the lines give reason to doubt.
struct LineDoubts {
    several_chains: Option<Doubt>,
    decimal_mark: Option<Doubt>,
}

/// `action` is the column of the actions, if the list is to be read as a decision process.
fn read_lines(
    file: &Tabular,
    header: &Header,
    action: Option<usize>,
    context: &mut Context,
) -> Parsed<(MoveList, LineDoubts)> {
    let (options, body, mut list) =
        (context.options, header.moves[0].at, MoveList::new(file, header, action, context)?);
    let numeric = list.columns.numeric();
    let survey = |see: &mut dyn FnMut(usize, &str)| file.survey(body, &numeric, see);
    let (numbers, mut rest) = (CellParser::new(file.source.number_style(), options, &survey), body);
    if let Some((text, delimiter)) = file.source.delimited()
        && let Some(layout) = LineLayout::of(delimiter, numbers.style, header, &list.columns)
        && list.keeps_all()
        && file.conditions.is_empty()
    {
        let plain = PlainLines::read(text, body, &layout, &|| list.blank(options));
        list.start_with(plain.moves);
        rest = plain.end;
    }
    file.visit_rows(rest, &mut |at, cells| {
        add_line(&mut list, at, cells, header, &numbers).map(|()| Next::Row)
    })?;
    let decimal_mark = numbers.doubt(list.moves.draft.may_hold_thousands());
    let several_chains = several_chains(file, header, &list, &numbers, context);
    list.moves.merge_equal_numbers();
    Ok((list, LineDoubts { several_chains, decimal_mark }))
}

fn finish(
    file: &Tabular,
    header: &Header,
    list: MoveList,
    doubts: LineDoubts,
    context: &mut Context,
) -> Parsed<Model> {
    let (options, body, from, to) =
        (context.options, header.moves[0].at, list.columns.from, list.columns.to);
    context.doubts.extend(size_line(file, header));
    context.doubts.extend(numbered_heading(file, header, options));
    context.doubts.extend(doubts.decimal_mark);
    context.doubts.extend(unchosen_blank(file, header, [from, to]));
    let place = |name: &str| {
        let is_named = |cell: &&str| as_name(cell) == name;
        file.find_row(body, |cells| {
            [from, to].iter().any(|&end| cells.get(end).is_some_and(is_named))
        })
    };
    let model = match (doubts.several_chains, list.finish(&place, context)) {
        (Some(doubt), Err(_)) => return Err(doubt.into_sign()),
        (doubt, model) => {
            context.doubts.splice(..0, doubt);
            model?
        }
    };
    context.doubts.extend(respelt_action(&model));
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
