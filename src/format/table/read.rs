//! The steps of reading a table: find the layout, list the doubts, then read the weights.

use super::doubts::{explain_names, explain_row, list_doubts};
use super::expressions::ParameterNames;
use super::grid::Grid;
use super::labels::Labels;
use super::layout::Layout;
use super::lookalikes::{advice_on_lookalike, refuse_prism_program};
use super::naming::KnownNaming;
use super::states::States;
use super::totals::check_totals;
use crate::Setting;
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::format::text::context::{Arrangement, Context};
use crate::format::text::draft::Draft;
use crate::format::text::parameters::{Parameters, with_unknown_names};
use crate::format::text::separators::{CellParser, NumberStyle};
use crate::format::text::tabular::Tabular;
use crate::message::fault::{Fault, Parsed};

pub(crate) fn read(file: &Tabular, context: &mut Context) -> Parsed<Model> {
    context.arrangement = Arrangement::Table;
    let (mut lines, source, options) = (file.lines(0)?, file.source, context.options);
    let is_kept = |column: &usize| file.conditions.iter().all(|(selected, _)| selected != column);
    for line in lines.iter_mut().filter(|_| !file.conditions.is_empty()) {
        *line = line.with_cells((0..line.len()).filter(is_kept).map(|column| line.cell(column)));
    }
    refuse_prism_program(&lines)?;
    let has_header = source.has_header().or(options.header());
    let known =
        KnownNaming { has_header, has_row_names: source.has_row_names().or(options.row_names()) };
    let symbols = ParameterNames::of(&lines, &context.parameters);
    symbols.mark_weights(&mut lines, known);
    let advice = advice_on_lookalike(&lines);
    let model = Layout::find(lines, known, context)
        .and_then(|layout| read_layout(&layout, &symbols, source.number_style(), context));
    model.map_err(|fault| advice.into_iter().fold(fault, Fault::advising))
}

fn read_layout(
    layout: &Layout,
    symbols: &ParameterNames,
    style: NumberStyle,
    context: &mut Context,
) -> Parsed<Model> {
    let options = context.options;
    let survey = |see: &mut dyn FnMut(usize, &str)| {
        for row in &layout.rows {
            row.cells().skip(layout.has_row_names.into()).for_each(|cell| see(row.at, cell));
        }
    };
    let labels = Labels::of(layout, options)?;
    let grid = Grid::new(layout, labels, CellParser::new(style, options, &survey), options)?;
    let states = States::find(&grid).map_err(|fault| explain_names(layout, options, fault))?;

    list_doubts(&grid, &states, context);

    let draft = read_weights(&grid, &states, symbols, context)?;
    let reward = |&column: &usize| read_reward(&grid, column, &context.parameters);
    let rewards = grid.reward_columns.iter().map(reward).collect::<Parsed<_>>()?;
    check_totals(&grid)?;
    context.doubts.splice(..0, grid.numbers.doubt(false));
    let model = draft.finish(states.names, context);
    let mut model = model.map_err(|fault| explain_row(&grid, &states.of_columns, fault))?;
    model.rewards = rewards;
    Ok(model)
}

fn read_weights(
    grid: &Grid,
    states: &States,
    symbols: &ParameterNames,
    context: &Context,
) -> Parsed<Draft> {
    let mut draft = Draft::new(context.options);
    for (from, &row) in grid.rows.iter().enumerate() {
        let at = grid.layout.rows[row].at;
        for (&column, &to) in grid.columns.iter().zip(&states.of_columns) {
            let cell = grid.layout.cell(row, column);
            if let Some(weight) = grid.short_number(cell) {
                draft.push_short(at, (from, to), weight);
                continue;
            }
            let names = || (states.names.get(from), states.names.get(to));
            let (number, has_row) = (grid.number(row, column), to < grid.rows.len());
            // A word under a heading that has no row is likelier a remark than a parameter.
            let is_suspect = number.is_err() && !has_row;
            let pushed = match is_suspect.then(|| symbols.unknown_in(cell)).flatten() {
                Some(unknown) if !unknown.is_empty() => {
                    let number =
                        number.map_err(|fault| with_unknown_names(fault, cell, unknown, true));
                    draft.push(at, (from, to), number, names)
                }
                _ => draft.push_cell(at, (from, to), cell, |_| number, names),
            };
            pushed.map_err(|fault| match grid.labels.columns[column].as_str() {
                name if has_row || name.is_empty() => fault,
                name => fault.offering(Setting::text("drop", name), "if it is no state"),
            })?;
        }
    }
    Ok(draft)
}

fn read_reward(grid: &Grid, column: usize, parameters: &Parameters) -> Parsed<Reward> {
    let (name, mut amounts) = (&grid.labels.columns[column], Vec::new());
    for (state, &row) in (0..).zip(&grid.rows) {
        let amount = parameters.amount(grid.layout.cell(row, column), grid.number(row, column));
        let at = grid.layout.rows[row].at;
        amounts.push((state, amount.map_err(|fault| fault.at(at).in_column(name))?));
    }
    let mut reward = Reward::named(name);
    reward.add_on_states(amounts);
    Ok(reward)
}
