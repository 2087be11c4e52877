//! What speaks against the plain reading of a table.

use super::grid::Grid;
use super::layout::Layout;
use super::naming::is_corner;
use super::states::States;
use super::stray_columns::stray_columns;
use crate::format::text::context::Context;
use crate::format::text::doubt::Doubt;
use crate::format::text::headings::{is_one_of, is_quantity};
use crate::format::text::line::is_text;
use crate::format::text::options::Options;
use crate::format::text::suspect_names::{LooseEnds, doubt_names};
use crate::message::fault::Fault;
use crate::message::quoting::Quoted;
use crate::{Remedy, Setting};

pub(super) fn list_doubts(grid: &Grid, states: &States, context: &mut Context) {
    let options = context.options;
    if options.as_is {
        return;
    }
    context.doubts.extend(direction(grid, options));
    context.doubts.extend(first_column(grid, options).or_else(|| shifted_numbers(grid)));
    context.doubts.extend(stray_columns(grid, states));
    // A name on both sides was typed twice, so only the others can be misspelt.
    let has_column = has_column(grid, &states.of_columns);
    let mut ends = LooseEnds {
        never_left: (grid.rows.len()..states.names.len()).collect(),
        never_entered: (0..grid.rows.len()).filter(|&state| !has_column[state]).collect(),
    };
    if let Some(doubt) = same_position(grid, states, &ends.never_entered) {
        context.doubts.push(doubt);
        ends = LooseEnds::default();
    }
    if options.transpose {
        std::mem::swap(&mut ends.never_left, &mut ends.never_entered);
    }
    let place = |name: &str| {
        let row = grid.rows.get(states.names.find(name)?);
        Some(row.map_or(grid.layout.start(), |&row| grid.layout.rows[row].at))
    };
    doubt_names(&states.names, || ends, &place, context);
}

/// For each of the grid's rows, whether its state has a column.
fn has_column(grid: &Grid, of_columns: &[usize]) -> Vec<bool> {
    let mut has_column = vec![false; grid.rows.len()];
    of_columns
        .iter()
        .filter(|&&state| state < grid.rows.len())
        .for_each(|&state| has_column[state] = true);
    has_column
}

fn direction(grid: &Grid, options: &Options) -> Option<Doubt> {
    let sign = Fault::new("the headings say that the moves go from the columns to the rows")
        .at(grid.layout.start())
        .offering(Setting::on("transpose"), "if they do");
    (grid.labels.say_transposed && !options.transpose)
        .then(|| Doubt::new(sign, "if they go from the rows"))
}

/// The corner, if it could name a state whose weights stand below it.
fn corner_above_weights<'a>(layout: &'a Layout, options: &Options) -> Option<&'a str> {
    let corner = layout.header.as_ref()?.corner.as_str();
    let could_name_a_state = !corner.is_empty()
        && !is_corner(corner)
        && !is_one_of(corner, &["#", "id", "row", "row 0"])
        && !corner.contains(['\\', '/']);
    let holds_numbers = !layout.rows.iter().any(|row| is_text(row.cell(0)));
    (could_name_a_state && holds_numbers && options.row_names().is_none()).then_some(corner)
}

fn as_weights(corner: &str) -> Remedy {
    let purpose =
        format!("if the rows are those of {} and the next columns, in order", Quoted(corner));
    Remedy::using(Setting::off("row_names"), purpose)
}

fn first_column(grid: &Grid, options: &Options) -> Option<Doubt> {
    let corner =
        corner_above_weights(grid.layout, options).filter(|_| grid.labels.has_row_numbers)?;
    let sign =
        Fault::new(format!("the column {} could hold row numbers or weights", Quoted(corner)));
    let plain = Remedy::using(Setting::on("row_names"), "if it only numbers the rows");
    Some(Doubt::settled_by(sign.at(grid.layout.start()).with(as_weights(corner)), plain))
}

/// pandas numbers the rows from 0 unless it is told otherwise, even beside columns that count from 1.
fn shifted_numbers(grid: &Grid) -> Option<Doubt> {
    let (labels, header) = (&grid.labels, grid.layout.header.as_ref()?);
    let count_from = |first: usize, names: &[String]| {
        (first..).zip(names).all(|(n, name)| *name == n.to_string())
    };
    let is_shifted = labels.rows.len() == labels.columns.len()
        && count_from(0, &labels.rows)
        && count_from(1, &labels.columns);
    let sign = Fault::new("the rows count from 0, and the columns from 1").at(header.at);
    (is_shifted && header.corner.is_empty() && !labels.has_row_numbers).then(|| {
        Doubt::new(
            sign.advising("name the rows as the columns if they are the same states"),
            "if 0 is a start",
        )
    })
}

/// A row without a column, where a column without a row stands. Elsewhere they are a start and an
/// end.
fn same_position(grid: &Grid, states: &States, columnless: &[usize]) -> Option<Doubt> {
    let rowless = |position: usize| {
        states.of_columns.get(position).filter(|&&state| state >= grid.rows.len())
    };
    let (row, &column) = columnless.iter().find_map(|&row| Some((row, rowless(row)?)))?;
    let (row_name, column_name) = (states.names.get(row), states.names.get(column));
    let sign = Fault::new(format!(
        "the row {} and the column {} stand at the same position, and neither has a match",
        Quoted(&row_name),
        Quoted(&column_name)
    ));
    let sign = sign
        .at(grid.layout.rows[grid.rows[row]].at)
        .advising("spell them alike if they are one state");
    Some(Doubt::new(sign, "if they are a start and an end"))
}

/// Adds to a fault in the rows' names that they may be weights.
pub(super) fn explain_names(layout: &Layout, options: &Options, fault: Fault) -> Fault {
    let width = layout.width() + 1;
    match corner_above_weights(layout, options).filter(|_| layout.rows.len() <= width) {
        Some(corner) => fault.with_first(as_weights(corner)),
        None => fault,
    }
}

/// Adds to a fault in the sums that a row without a column may be no state. A row of averages is to
/// blame even for another row's fault, since its decimals keep the others from being counts.
pub(super) fn explain_row(grid: &Grid, of_columns: &[usize], fault: Fault) -> Fault {
    let rows = grid.rows.iter().zip(has_column(grid, of_columns));
    let mut columnless = rows.filter(|&(_, has_column)| !has_column).map(|(&row, _)| row);
    let is_suspect = |&row: &usize| {
        is_quantity(&grid.labels.rows[row])
            || (row > 0 && fault.offset() == Some(grid.layout.rows[row].at))
    };
    let Some(name) = columnless.find(is_suspect).map(|row| &grid.labels.rows[row]) else {
        return fault;
    };
    fault.with_first(Remedy::using(
        Setting::text("drop", name),
        "if that row, which has no column, is no state",
    ))
}
