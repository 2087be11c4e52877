//! What rows of cells could be: a list of moves, a table, several tables, or examples for fitting.
//!
//! The first lines choose the plain reading. Each other one that they allow is listed once, with its
//! option. It is advice if the plain reading fails, and a doubt if both would succeed.

use super::edges::{self, Header, heads_a_table, line_with_ends};
use super::kind::Format;
use super::sequences::looks_like_examples;
use super::table;
use super::text::context::Context;
use super::text::doubt::Doubt;
use super::text::headings::{WEIGHT, is_one_of, is_quantity};
use super::text::line::{Line, is_text};
use super::text::options::Options;
use super::text::separators::is_number;
use super::text::tabular::{RowSource, Tabular};
use crate::chain::model::Model;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::flaw::is_placeholder;
use crate::{Action, Remedy, Setting};

/// Fewer lines of three numbers could be a matrix, perhaps with a header or a row of totals.
const LEAST_NUMBERED_MOVES: usize = 5;

/// A reading of lines that are plainly a table.
struct Other {
    remedy: Remedy,
    /// What speaks for it, if that is enough for a doubt.
    sign: Option<String>,
}

pub(super) fn read_rows(source: &dyn RowSource, context: &mut Context) -> Parsed<Model> {
    let options = context.options;
    let file = Tabular::new(source, &options.selection.where_is)?;
    if let Some(header) = plain_header(&file, options) {
        return edges::read(&file, &header, context);
    }
    let model = table::read(&file, context).map_err(|fault| explain(&file, options, fault))?;
    let is_settled = options.row_names().is_some() || options.input_format.is_some();
    let doubt = |Other { remedy, sign }| {
        let sign = Fault::new(sign?).at(file.sample[0].at).with(remedy);
        (!is_settled).then(|| Doubt::new(sign, "if the lines are a matrix"))
    };
    context.doubts.splice(..0, as_moves(&file, options).into_iter().filter_map(doubt));
    Ok(model)
}

/// The header, if the plain reading is a list of moves.
pub(super) fn plain_header<'a>(file: &'a Tabular, options: &Options) -> Option<Header<'a>> {
    let lines = &file.sample[..];
    let is_sure = options.input_format == Some(Format::Edges)
        || options.action.is_some()
        || options.step_column.is_some();
    let has_header = file.source.has_header().or(options.header());
    if lines.is_empty() || options.input_format == Some(Format::Table) {
        return None;
    } else if let Some(chosen) = &options.columns {
        return Some(Header::of_chosen(file, &chosen.0, has_header));
    } else if options.row_names().is_some() && !is_sure {
        return None;
    }
    // Only its keys can be a frame's header.
    let named =
        line_with_ends(lines).filter(|&line| line == 0 || file.source.has_header().is_none());
    let is_unwritten = match has_header {
        Some(has_header) => !has_header && (is_sure || are_plainly_moves(file)),
        None if is_sure => named.is_none() && is_move(&lines[0], 3),
        None => named != Some(0) && are_plainly_moves(file),
    };
    if is_unwritten {
        return Some(Header::unwritten(lines));
    }
    let named = named
        .filter(|&line| has_header != Some(false) && (is_sure || !heads_a_table(&lines[line..])));
    named.or(is_sure.then_some(0)).map(|line| Header::written(file, &lines[line..]))
}

/// Whether the lines are two names and a weight, and could not be a table. A table has numbers in its
/// second column, and no more than four rows if it has three columns. Matrices that stand one below another
/// have blank lines or zeros.
fn are_plainly_moves(file: &Tabular) -> bool {
    let lines = &file.sample;
    let could_be_matrices = || {
        let between = |(text, _): (&'_ str, _)| {
            text[lines[0].at..lines[lines.len() - 1].at].lines().any(|line| line.trim().is_empty())
        };
        lines.iter().all(|line| count_words(line) == 0)
            && file
                .source
                .delimited()
                .is_some_and(|text| lines.iter().take(20).any(weighs_nothing) || between(text))
    };
    let is_name = |cell: &str| is_text(cell) || cell.parse::<i64>().is_ok();
    lines.iter().all(|line| {
        line.used() == 3 && line.cells().take(2).all(is_name) && is_number(line.cell(2))
    }) && (lines.len() >= LEAST_NUMBERED_MOVES || lines.iter().all(|line| is_text(line.cell(1))))
        && !could_be_matrices()
}

/// Adds the other readings to the fault of a table.
pub(super) fn explain(file: &Tabular, options: &Options, fault: Fault) -> Fault {
    let as_moves = as_moves(file, options).into_iter().map(|other| other.remedy);
    if let Some(at) = second_table(&file.sample) {
        let range = Setting::open("range", "A1:D9");
        Fault::new("a second table starts here")
            .at(at)
            .offering(range, "with the cells of the one to read")
    } else if let Some(kind) = looks_like_examples(file) {
        let fault = Fault::new(format!("this is no table of weights, and looks like {kind}"));
        as_moves.fold(fault.with(Remedy::new(Action::Fit, "to count its moves")), Fault::with)
    } else {
        as_moves.fold(fault, Fault::with)
    }
}

/// The offset of a header that comes again, below a table or beside it.
fn second_table(lines: &[Line]) -> Option<usize> {
    let is_header = |line: &Line| count_words(line) > 1 && line.filled().all(is_text);
    let has_numbers = |line: &Line| line.filled().any(is_number);
    let first =
        lines.array_windows().position(|[line, next]| is_header(line) && has_numbers(next))?;
    let (header, cells) = (&lines[first], Vec::from_iter(lines[first].cells()));
    let shares_names = |line: &Line| line.filled().filter(|cell| cells.contains(cell)).count() > 1;
    let is_gap = |column: usize| lines[first..].iter().all(|line| line.cell(column).is_empty());
    let is_beside = |gap: usize| {
        is_gap(gap)
            && cells[..gap].iter().any(|cell| !cell.is_empty() && cells[gap..].contains(cell))
    };
    let below = lines[first + 1..]
        .array_windows()
        .find(|[line, next]| is_header(line) && shares_names(line) && has_numbers(next));
    below
        .map(|[line, _]| line.at)
        .or_else(|| (1..header.used()).any(is_beside).then_some(header.at))
}

/// The ways to read the lines as moves, where they could be.
fn as_moves(file: &Tabular, options: &Options) -> Vec<Other> {
    let has_header = file.source.has_header().or(options.header());
    let [first, body @ ..] = &file.sample[..] else { return Vec::new() };
    let is_headed = !body.is_empty() && has_header.unwrap_or_else(|| first.filled().all(is_text));
    let others = [
        is_headed.then(|| under_header(first, body)).flatten(),
        under_unnamed_header(first, body),
        without_header(file, has_header).filter(|_| has_header != Some(true)),
    ];
    others.into_iter().flatten().collect()
}

fn under_header(first: &Line, body: &[Line]) -> Option<Other> {
    let headings = Vec::from_iter(first.filled());
    // Only a list has more lines than a table's header allows, or two words on each.
    let is_long = body.len() > first.len() + 1 || body.iter().all(|line| count_words(line) > 1);
    let names_a_row = body.iter().any(|row| headings.contains(&row.cell(0)));
    let are_moves = body.iter().all(|line| is_move(line, headings.len()))
        && headings.iter().all(|heading| !heading.contains(','));
    if !are_moves || (names_a_row && !is_long) {
        let columns = Setting::open("columns", "FROM,TO,WEIGHT");
        let remedy = Remedy::using(columns, "with its headings, if the file lists moves");
        return is_long.then_some(Other { remedy, sign: None });
    }
    // Three rows under a header like `was,now,count`.
    let has_weights = |last: &&&str| {
        (is_one_of(last, &WEIGHT) || is_quantity(last))
            && (first.used(), body.len()) == (3, 3)
            && !body.iter().any(|line| weighs_nothing(line) || count_words(line) > 0)
    };
    let sign =
        |last: &&str| format!("the column {} could hold the weights of three moves", Quoted(last));
    let sign = headings.get(2).filter(has_weights).map(sign);
    let remedy = Remedy::using(
        Setting::list("columns", headings),
        "if the lines below this header are moves",
    );
    Some(Other { remedy, sign })
}

/// pandas heads a series that has no names with `,,0`.
fn under_unnamed_header(first: &Line, body: &[Line]) -> Option<Other> {
    let is_unnamed = first.used() == 3 && first.filled().count() == 1;
    let remedy = Remedy::edit("make the first line from,to,weight if the lines below it are moves");
    (is_unnamed && !body.is_empty() && body.iter().all(|line| line.used() == 3 && is_move(line, 3)))
        .then_some(Other { remedy, sign: None })
}

/// There is at least one line.
fn without_header(file: &Tabular, has_header: Option<bool>) -> Option<Other> {
    let (lines, width) = (&file.sample, file.sample[0].filled().count());
    let has_words = |line: &Line| count_words(line) > 0;
    let is_like_the_rest = !has_words(&lines[0]) || lines[1..].iter().any(has_words);
    let are_moves = lines.iter().all(|line| line.used() == width && is_move(line, width));
    // networkx writes its lists with spaces. A bare square is a matrix.
    let is_short_list = file.has_spaces_between_cells()
        && has_header.is_none()
        && lines.len() > width
        && !lines.iter().any(|line| has_words(line) || weighs_nothing(line));
    let sign =
        is_short_list.then(|| "the first line could be a move, or the header of a matrix".into());
    let places = Setting::list("columns", (1..=width).map(|place| place.to_string()));
    (is_like_the_rest && are_moves)
        .then(|| Other { remedy: Remedy::using(places, "if every line is a move"), sign })
}

/// Whether a line is two names and perhaps a weight, under so many headings.
fn is_move(line: &Line, headings: usize) -> bool {
    // numpy's savetxt writes the state 1 as 1.000e+00.
    let is_name =
        |cell: &str| is_text(cell) || cell.parse::<f64>().is_ok_and(|name| name.fract() == 0.0);
    // Row numbers under no heading may come first.
    let start = usize::from(line.used() > headings && line.cell(0).parse::<u64>().is_ok());
    let [from, to, weight] = [0, 1, 2].map(|column| line.cell(start + column));
    line.used() == start + headings
        && (headings == 2 || (headings == 3 && is_number(weight)))
        && is_name(from)
        && is_name(to)
}

fn weighs_nothing(line: &Line) -> bool {
    line.cell(2).parse() == Ok(0.0)
}

fn count_words(line: &Line) -> usize {
    line.cells().filter(|cell| is_text(cell) && !is_placeholder(cell)).count()
}
