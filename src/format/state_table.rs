//! A table with a row for each state, whose columns become rewards and labels.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::text::context::Context;
use super::text::headings::{MISSING, is_one_of, is_total, without_point_zero};
use super::text::line::Line;
use super::text::separators::{CellParser, is_number};
use super::text::spreadsheet::as_name;
use super::text::tabular::Tabular;
use crate::chain::model::Model;
use crate::chain::names::nearest;
use crate::format::text::parameters::Parameters;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;
use crate::notation::flaw::is_placeholder;
use crate::{Error, Note, NoteKind};

/// Adds the table's rewards and labels to a model.
pub(super) fn attach(file: &Tabular, model: &mut Model, context: &mut Context) -> Parsed<()> {
    let mut rows = rows_from_header(file)?;
    if rows.len() < 2 {
        refuse!(
            0,
            "the table of states needs a header and some rows",
            "start it with a line such as state,cost"
        );
    }
    let header = rows.remove(0);
    let names = name_column(&header, &rows);
    rows.retain(|row| !is_total(row.cell(names)) || model.names.find(row.cell(names)).is_some());
    let states = find_states(&header, &rows, names, model, context)?;
    let columns =
        (0..header.len()).filter(|&column| column != names && !header.cell(column).is_empty());
    let (rewards, labels): (Vec<_>, Vec<_>) =
        columns.partition(|&column| holds_numbers(&rows, column, &context.parameters));
    let survey = |see: &mut dyn FnMut(usize, &str)| {
        rows.iter()
            .for_each(|row| rewards.iter().for_each(|&column| see(row.at, row.cell(column))));
    };
    let numbers = CellParser::new(file.source.number_style(), context.options, &survey);
    for &column in &rewards {
        let (name, mut amounts) = (as_name(header.cell(column)), Vec::new());
        for (row, &state) in
            rows.iter().zip(&states).filter(|(row, _)| !row.cell(column).is_empty())
        {
            let amount =
                context.parameters.amount(row.cell(column), numbers.parse(row.cell(column)));
            amounts.push((state, amount.map_err(|fault| fault.at(row.at).in_column(name))?));
        }
        let reward = model.reward_mut(name);
        if !reward.on_states.is_empty() {
            let name = Quoted(name);
            refuse!(header.at, "the states have a reward {name} already", "rename the column");
        }
        reward.add_on_states(amounts);
    }
    context.doubts.extend(numbers.doubt(false));
    add_labels(&header, &rows, &states, &labels, model);
    Ok(())
}

/// The rows that are not blank, without the titles above the header.
fn rows_from_header(file: &Tabular) -> Parsed<Vec<Line>> {
    let rows = file.lines(0)?.into_iter().skip_while(|row| row.used() < 2);
    Ok(rows.filter(|row| !row.is_blank()).collect())
}

fn name_column(header: &Line, rows: &[Line]) -> usize {
    let headed = |words: &[&str]| header.cells().position(|heading| is_one_of(heading, words));
    let first = (0..header.len()).find(|&column| !rows[0].cell(column).is_empty());
    headed(&["state", "states"]).or(first).unwrap_or(0)
}

/// The state of each row. An absorbing state needs no row, as in a matrix.
fn find_states(
    header: &Line,
    rows: &[Line],
    names: usize,
    model: &Model,
    context: &mut Context,
) -> Parsed<Vec<u32>> {
    let (mut states, mut has_row) = (Vec::new(), vec![false; model.len()]);
    for row in rows {
        if row.used() > header.len() {
            refuse!(
                row.at,
                "this row has more cells than the header",
                "give each column a heading"
            );
        }
        let name = as_name(row.cell(names));
        let Some(state) =
            model.names.find(name).or_else(|| model.names.find(without_point_zero(name)?))
        else {
            let nearest = nearest(name, model.names.listed());
            return Err(Fault::from(Error::UnknownState { name: name.into(), nearest }).at(row.at));
        };
        if std::mem::replace(&mut has_row[state], true) {
            let name = Quoted(name);
            refuse!(row.at, "{name} has a second row here", "keep one");
        }
        states.push(state as u32);
    }
    let mut rowless = (0..model.len()).filter(|&state| !has_row[state]);
    let lacks_row =
        |state| format!("the table of states has no row for {}", Quoted(&model.names.get(state)));
    if let Some(state) = rowless.clone().find(|&state| !model.is_absorbing(state)) {
        return Err(Fault::new(lacks_row(state)).advising("add one below the header"));
    }
    let note = |state| {
        Note::new(NoteKind::LeftOut, format!("{}, so it got no reward or label", lacks_row(state)))
    };
    context.notes.extend(rowless.next().map(note));
    Ok(states)
}

/// Whether most of a column's values are numbers. The others are then typos, and no labels.
fn holds_numbers<'a>(rows: &'a [Line], column: usize, parameters: &Parameters) -> bool {
    let values = rows.iter().map(|row| row.cell(column)).filter(|cell| !is_placeholder(cell));
    // Labels repeat, and it takes long to rule out every spelling of a number.
    let mut words = HashSet::default();
    let is_amount = |cell: &&'a str| {
        !words.contains(cell)
            && (is_number(cell) || parameters.are_used_by(cell) || !words.insert(*cell))
    };
    let numbers = values.clone().filter(is_amount).count();
    numbers > 0 && 2 * numbers >= values.count()
}

/// A value that stands in two columns, as `yes` may, becomes the labels `column=value`.
fn add_labels(header: &Line, rows: &[Line], states: &[u32], columns: &[usize], model: &mut Model) {
    let mut members: IndexMap<_, Vec<u32>, foldhash::fast::RandomState> = IndexMap::default();
    for &column in columns {
        for (row, &state) in rows.iter().zip(states) {
            let value = row.cell(column);
            if !value.is_empty() && !MISSING.contains(&value) {
                members.entry((column, as_name(value))).or_default().push(state);
            }
        }
    }
    // A value may also be a label of the chain's own, or another state's name.
    let mut uses: HashMap<_, _> = model.labels.iter().map(|(name, _)| (name.clone(), 1)).collect();
    for (&(_, value), states) in &members {
        let is_another_state =
            model.names.find(value).is_some_and(|state| !states.contains(&(state as u32)));
        *uses.entry(value.into()).or_default() += 1 + usize::from(is_another_state);
    }
    for ((column, value), mut states) in members {
        states.sort_unstable();
        let name =
            if uses[value] > 1 { format!("{}={value}", header.cell(column)) } else { value.into() };
        model.labels.push((name, states));
    }
}
