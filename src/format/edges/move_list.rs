//! Moves under named columns, from an edge list's lines.

use super::columns::Columns;
use super::further_column::FurtherColumn;
use super::header::Header;
use super::named_moves::NamedMoves;
use crate::WeightKind;
use crate::chain::model::Model;
use crate::chain::names::Names;
use crate::format::text::context::{Arrangement, Context};
use crate::format::text::options::Options;
use crate::format::text::parameters::Parameters;
use crate::format::text::spreadsheet::as_name;
use crate::format::text::sums::rates_in_doubt;
use crate::format::text::suspect_names::{LooseEnds, doubt_names};
use crate::format::text::tabular::Tabular;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;

/// The moves so far, and which column holds what.
pub(super) struct MoveList {
    pub(super) columns: Columns,
    /// The header's offset and the weights' heading, if only that makes them rates.
    rate_heading: Option<(usize, String)>,
    pub(super) further: Vec<FurtherColumn>,
    /// The states to leave out, each with whether it was met.
    dropped: Vec<(String, bool)>,
    parameters: Parameters,
    pub(super) moves: NamedMoves,
}

impl MoveList {
    pub(super) fn new(
        file: &Tabular,
        header: &Header,
        action: Option<usize>,
        context: &mut Context,
    ) -> Parsed<Self> {
        context.arrangement = Arrangement::EdgeList;
        let options = context.options;
        let selected = Vec::from_iter(file.conditions.iter().map(|&(column, _)| column));
        let columns =
            Columns::of(header, &selected, action, options).map_err(|fault| fault.at(header.at))?;
        let further = columns
            .further
            .iter()
            .map(|&column| FurtherColumn::new(as_name(&header.cells[column])));
        let is_state =
            |name: &&String| header.cells.iter().all(|heading| as_name(heading) != *name);
        let dropped =
            options.drop.iter().filter(is_state).map(|name| (name.clone(), false)).collect();
        let are_rates = columns.kind == Some(WeightKind::Rates) && !options.rates;
        let rate_heading = columns
            .weight
            .filter(|_| are_rates)
            .map(|column| (header.at, header.cells[column].clone()));
        let mut list = Self {
            further: further.collect(),
            rate_heading,
            columns,
            dropped,
            parameters: context.parameters.clone(),
            moves: NamedMoves::new(options),
        };
        file.source.first_states().iter().for_each(|name| _ = list.moves.names.intern(name));
        list.moves.declare(&list.columns, &list.further);
        Ok(list)
    }

    /// Whether every line's move is kept.
    pub(super) fn keeps_all(&self) -> bool {
        self.dropped.is_empty()
    }

    /// Takes the first moves from a quicker reader.
    pub(super) fn start_with(&mut self, moves: NamedMoves) {
        let has_lines = !moves.draft.builder.edges.is_untouched();
        self.further.iter_mut().for_each(|column| column.has_numbers = has_lines);
        self.moves = moves;
    }

    /// No moves, under the same columns.
    pub(super) fn blank(&self, options: &Options) -> NamedMoves {
        let mut moves = NamedMoves::new(options);
        moves.declare(&self.columns, &self.further);
        moves
    }

    /// Adds the move at an offset. `cell` gives its text in each column.
    pub(super) fn add<'c>(
        &mut self,
        at: usize,
        (from, to): (&str, &str),
        cell: impl Fn(usize) -> &'c str,
        parse: impl Fn(&str) -> Parsed<Numeral>,
    ) -> Parsed<()> {
        if self.is_dropped(from) | self.is_dropped(to) {
            return Ok(());
        }
        let action = self.columns.action.map(|column| as_name(cell(column)));
        let ends = self.moves.ends(from, action, to);
        let weight = self.columns.weight.map_or("1", &cell);
        let pushed = self.moves.draft.push_cell(at, ends, weight, &parse, || (from, to));
        pushed.map_err(|fault| action.into_iter().fold(fault, Fault::in_action))?;
        let amount = |cell: &str| self.parameters.amount(cell, parse(cell));
        for (reward, (column, &place)) in
            self.further.iter_mut().zip(&self.columns.further).enumerate()
        {
            if let Some(amount) = column.read(at, cell(place), amount) {
                self.moves.draft.builder.earn(reward, amount);
            }
        }
        Ok(())
    }

    fn is_dropped(&mut self, state: &str) -> bool {
        let named = self.dropped.iter_mut().filter(|(name, _)| name == state);
        named.map(|(_, was_met)| *was_met = true).count() > 0
    }

    /// `place` gives the offset of a line with a state's name on it.
    pub(super) fn finish(
        self,
        place: &dyn Fn(&str) -> Option<usize>,
        context: &mut Context,
    ) -> Parsed<Model> {
        if let Some((name, _)) = self.dropped.iter().find(|(_, was_met)| !was_met) {
            return Err(Fault::new(format!(
                "there is no column or state {} to leave out",
                Quoted(name)
            ))
            .advising("check its spelling"));
        }
        let names = Names::Listed(self.moves.names);
        let mut model = self.moves.draft.finish(names, context)?;
        context.doubts.extend(
            self.rate_heading.and_then(|(at, heading)| rates_in_doubt(&model, at, &heading)),
        );
        for column in self.further {
            let name = column.name.clone();
            if let Some(note) = column.finish(context.options)? {
                context.notes.push(note);
                model.rewards.retain(|reward| reward.name != name);
                model.choices_mut().into_iter().for_each(|choices| choices.remove_reward(&name));
            }
        }
        doubt_names(&model.names, || LooseEnds::of(&model), place, context);
        Ok(model)
    }
}
