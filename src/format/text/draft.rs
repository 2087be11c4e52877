//! The moves that a file lists, and the one check of their rows that serves every format.

use super::context::Context;
use super::formula_cells::{FormulaCells, Weight};
use super::options::Options;
use super::remainder::Remainder;
use super::rounding::{Floats, Rounding, clear_leftovers, could_be_leftover, note_on_leftovers};
use super::row_places::RowPlaces;
use super::sums::{Diagonal, Unit, WrongSum, normalized, percentages_in_doubt};
use crate::chain::edges::RowFault;
use crate::chain::model::Model;
use crate::chain::names::Names;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;
use crate::notation::short::ShortNumber;
use crate::number::printing::brief;
use crate::{Action, Builder, Setting, WeightKind};

#[derive(Default)]
pub(crate) struct Draft {
    transpose: bool,
    is_export: bool,
    remainder: Option<String>,
    /// Whether a weight that looks like a float's leftover is a move all the same.
    pub(crate) keeps_leftovers: bool,
    pub(crate) builder: Builder,
    floats: Floats,
    places: RowPlaces,
    diagonal: Diagonal,
    /// Negative weights that are small enough to be leftovers.
    slight: Vec<Negative>,
    formulas: FormulaCells,
}

struct Negative {
    from: usize,
    to: usize,
    weight: Numeral,
    /// What is wrong, unless it is a leftover or a generator's diagonal.
    fault: Fault,
}

impl Draft {
    pub(crate) fn new(options: &Options) -> Self {
        let builder = if options.rates { Builder::of(WeightKind::Rates) } else { Builder::new() };
        let (transpose, keeps_leftovers) = (options.transpose, options.literal);
        Self {
            transpose,
            keeps_leftovers,
            builder,
            remainder: options.remainder.clone(),
            ..Self::default()
        }
    }

    /// For a model checker's export, which never holds counts.
    pub(crate) fn of_export(options: &Options) -> Self {
        let mut draft = Self { is_export: true, ..Self::new(options) };
        draft.declare(WeightKind::Probabilities);
        draft
    }

    /// Makes the weights of an empty draft rates.
    pub(crate) fn with_rates(self) -> Self {
        Self { builder: Builder::of(WeightKind::Rates), ..self }
    }

    /// Takes the file's word for what its weights are, unless an option has said so.
    pub(crate) fn declare(&mut self, kind: WeightKind) {
        self.builder.set_kind(self.builder.kind.unwrap_or(kind));
    }

    /// Makes this the draft of a decision process. It has no moves yet.
    pub(crate) fn begin_choices(&mut self) {
        self.builder.choice_list();
    }

    /// The row for moves of a state's action.
    #[inline]
    pub(crate) fn action_row(&mut self, state: usize, action: &str) -> usize {
        self.builder.choice_list().row(state, action)
    }

    /// Whether the newest move leaves this row, as the file lists it. More moves of the row then need no place.
    #[inline]
    pub(crate) fn has_just_left(&self, row: usize) -> bool {
        !self.transpose && self.builder.edges.last_source() == Some(row as u32)
    }

    fn has_rates(&self) -> bool {
        self.builder.kind == Some(WeightKind::Rates)
    }

    /// Whether the weights have decimals, and all are like `2.000`.
    pub(crate) fn may_hold_thousands(&self) -> bool {
        self.floats.are_like_thousands()
    }

    /// Makes room for so many moves in all.
    pub(crate) fn expect(&mut self, moves: usize) {
        self.builder.edges.reserve(moves);
        self.builder.rewards.iter_mut().for_each(|reward| reward.reserve(moves));
        self.floats.expect(moves);
        self.places.expect(moves / 2);
    }

    /// Adds the move at offset `at`, given what the parser made of its weight. `names` gives the
    /// names of its ends for an error.
    #[inline]
    pub(crate) fn push<N: AsRef<str>>(
        &mut self,
        at: usize,
        (from, to): (usize, usize),
        weight: Parsed<Numeral>,
        names: impl FnOnce() -> (N, N),
    ) -> Parsed<()> {
        let placed = |fault: Fault| {
            let (from, to) = names();
            fault.at(at).within(format!(
                "from {} to {}",
                Quoted(from.as_ref()),
                Quoted(to.as_ref())
            ))
        };
        match weight {
            Ok(weight) if !weight.negative => self.push_number(at, (from, to), weight),
            Ok(weight) => {
                let fault = placed(negative(&weight, self.has_rates()));
                // A move of weight zero gives the row its place, and earns no reward.
                self.push_words(at, from, to, 0, 1);
                let (from, to) = self.place(at, from, to);
                let negative = Negative { from, to, weight, fault };
                match negative.weight.decimal.filter(could_be_leftover) {
                    Some(_) => self.slight.push(negative),
                    None => self.push_diagonal(negative)?,
                }
            }
            Err(fault) => return Err(placed(fault)),
        }
        Ok(())
    }

    fn push_diagonal(&mut self, Negative { from, to, weight, fault }: Negative) -> Parsed<()> {
        let is_a_chain = self.builder.choices.is_none();
        if from != to || !is_a_chain || self.builder.kind == Some(WeightKind::Probabilities) {
            return Err(fault);
        }
        self.diagonal.push(from, &weight, fault);
        Ok(())
    }

    /// [`Self::push`] for a cell that may also be an expression, if `parse` finds no number in it.
    #[inline]
    pub(crate) fn push_cell<N: AsRef<str>>(
        &mut self,
        at: usize,
        ends: (usize, usize),
        cell: &str,
        parse: impl FnOnce(&str) -> Parsed<Numeral>,
        names: impl FnOnce() -> (N, N),
    ) -> Parsed<()> {
        let text = match self.formulas.find(cell) {
            Some(known) => known,
            None => match Weight::of(cell, parse(cell)) {
                Weight::Number(number) => return self.push(at, ends, number, names),
                Weight::Formula(formula) => self.formulas.learn(cell, Some(formula)),
                Weight::Rest => self.formulas.learn(cell, None),
            },
        };
        self.formulas.push(at, self.builder.edges.len(), text);
        self.push_words(at, ends.0, ends.1, 1, 1);
        Ok(())
    }

    /// The weight is not negative.
    #[inline(always)]
    pub(crate) fn push_number(&mut self, at: usize, (from, to): (usize, usize), weight: Numeral) {
        let (from, to) = self.place(at, from, to);
        if weight.is_percent {
            self.builder.edges.hold_probabilities();
        }
        if let Some(decimal) = &weight.decimal {
            self.floats.push(self.builder.edges.len(), decimal);
        }
        self.builder.edges.push_fraction(from, to, weight.numerator, weight.denominator);
    }

    /// [`Self::push_number`] without big integers.
    #[inline(always)]
    pub(crate) fn push_short(
        &mut self,
        at: usize,
        (from, to): (usize, usize),
        weight: ShortNumber,
    ) {
        if let Some(decimal) = &weight.decimal {
            self.floats.push(self.builder.edges.len(), decimal);
        }
        self.push_words(at, from, to, weight.numerator, weight.denominator);
    }

    /// [`Self::push`] for states that go by number.
    #[cfg(feature = "binary-formats")]
    pub(crate) fn push_numbered(
        &mut self,
        at: usize,
        (from, to): (usize, usize),
        weight: Parsed<Numeral>,
    ) -> Parsed<()> {
        self.push(at, (from, to), weight, || (from.to_string(), to.to_string()))
    }

    /// Adds a move of weight `top / bottom`, where `bottom` is not zero.
    #[inline(always)]
    pub(crate) fn push_words(&mut self, at: usize, from: usize, to: usize, top: u64, bottom: u128) {
        let (from, to) = self.place(at, from, to);
        self.builder.edges.push_words(from, to, top, bottom);
    }

    /// Notes where a move stands that the file lists as `from`, `to`, and gives its true ends.
    #[inline(always)]
    fn place(&mut self, at: usize, from: usize, to: usize) -> (usize, usize) {
        let (from, to) = if self.transpose { (to, from) } else { (from, to) };
        self.places.note_move(from, at);
        (from, to)
    }

    /// Whether no weight is a formula or is negative.
    pub(crate) fn has_only_numbers(&self) -> bool {
        self.formulas.is_empty() && self.diagonal.is_empty() && self.slight.is_empty()
    }

    /// Adds the moves of a later part of the file, which [has only numbers](Self::has_only_numbers). Its
    /// state `s` is the state `states[s]` here.
    pub(crate) fn append(&mut self, later: Self, states: &[u32]) {
        self.floats.append(self.builder.edges.len(), later.floats);
        let rows = self.builder.append(later.builder, states);
        self.places.append(later.places, &rows);
    }

    /// Makes each state `s` of the moves so far the state `states[s]`.
    pub(crate) fn renumber(&mut self, states: &[u32]) {
        self.builder.renumber(states);
        self.slight.iter_mut().for_each(|negative| negative.to = states[negative.to] as usize);
        if self.builder.choices.is_none() {
            self.renumber_rows(states);
        }
    }

    fn renumber_rows(&mut self, rows: &[u32]) {
        self.diagonal.renumber(rows);
        self.slight.iter_mut().for_each(|negative| negative.from = rows[negative.from] as usize);
        self.places.renumber(rows);
    }

    /// Settles what the weights are, checks the rows' sums, and gives the model.
    pub(crate) fn finish(mut self, mut names: Names, context: &mut Context) -> Parsed<Model> {
        if self.builder.choices.is_none() {
            return self.check_rows(names, context);
        } else if self.transpose {
            return Err(Fault::new("a decision process has no columns to go by")
                .with(Action::Omit("transpose")));
        }
        self.remainder.iter().for_each(|name| _ = names.intern(name));
        let (names, rows) = self.builder.arrange_choices(names)?;
        self.renumber_rows(&rows);
        let table = self.check_rows(names, context)?;
        Ok(self.builder.into_process(table, &|state| state.to_string())?)
    }

    fn check_rows(&mut self, mut names: Names, context: &mut Context) -> Parsed<Model> {
        self.clear_leftovers(names.len(), context)?;
        let remainder =
            self.remainder.as_ref().map(|name| Remainder::to(name, &mut names, &self.places));
        if let Some(remainder) = &remainder {
            remainder.complete_formulas(&mut self.builder.edges, &mut self.formulas);
        }
        if !self.formulas.is_empty() {
            std::mem::take(&mut self.formulas).resolve(
                &mut self.builder,
                &mut self.diagonal,
                &names,
                context,
            )?;
        }
        if self.builder.choices.is_some() {
            self.builder.put_in_values(names.len(), &mut |formula| {
                context.parameters.use_values(formula)
            })?;
        }
        if !self.diagonal.is_empty() {
            let (diagonal, edges) = (std::mem::take(&mut self.diagonal), &self.builder.edges);
            let note =
                diagonal.check(edges, &self.floats, &names, &self.places, context.options)?;
            context.notes.extend(note);
            self.declare(WeightKind::Rates);
        }
        if self.has_rates() {
            self.finish_rates(names, context)
        } else {
            self.finish_steps(names, remainder, context)
        }
    }

    fn clear_leftovers(&mut self, states: usize, context: &mut Context) -> Parsed<()> {
        let mut slight = std::mem::take(&mut self.slight);
        if !self.keeps_leftovers && !self.has_rates() && self.diagonal.is_empty() {
            let negatives = Vec::from_iter(
                slight.iter().map(|own| (own.from, -own.weight.value().to_f64_fast())),
            );
            let rows =
                clear_leftovers(&mut self.builder.edges, &mut self.floats, &negatives, states);
            slight.retain(|negative| rows.binary_search(&negative.from).is_err());
            context.notes.extend((!rows.is_empty()).then(note_on_leftovers));
        }
        slight.into_iter().try_for_each(|negative| self.push_diagonal(negative))
    }

    /// Rates are taken as written, since their rows have no sum to meet.
    fn finish_rates(&self, mut names: Names, context: &Context) -> Parsed<Model> {
        let Options { normalize, remainder, .. } = context.options;
        if *normalize || remainder.is_some() {
            return Err(Fault::new("the weights are rates, whose rows need not sum to 1")
                .with(Action::Omit(if *normalize { "normalize" } else { "remainder" })));
        }
        let model = self.builder.assemble(&mut names, |_, _, _| true);
        model.map_err(|fault| fault.into_error(|state| names.get(state).into()).into())
    }

    fn finish_steps(
        &mut self,
        mut names: Names,
        remainder: Option<Remainder>,
        context: &mut Context,
    ) -> Parsed<Model> {
        let (options, states, edges) = (context.options, names.len(), &mut self.builder.edges);
        let mut floats = std::mem::take(&mut self.floats);
        let has_formulas = !self.builder.formulas.weights.is_empty();
        let unit = if self.is_export || has_formulas { Unit::One } else { Unit::of(edges, states) };
        unit.scale_to_one(edges, &mut floats);
        let mut rounding = if options.literal || edges.are_counts() {
            Rounding::default()
        } else {
            Rounding::undo(edges, &floats, states, !self.is_export)
        };
        if let Some(remainder) = remainder {
            remainder.complete_numbers(&mut self.builder, &floats, &rounding);
        }
        // The rows can use this memory.
        drop(floats);
        let edges = &self.builder.edges;
        let model = self.builder.assemble(&mut names, |state, top, bottom| {
            options.normalize || rounding.excuses(edges, state, top, bottom)
        });
        match model {
            Ok(model) => {
                context.notes.extend(rounding.note(&model.names, unit.size()));
                if options.normalize && !has_formulas {
                    context.notes.extend(normalized(&model, unit));
                }
                let doubt = || percentages_in_doubt(&model, &self.places, options);
                context.doubts.extend((!has_formulas).then(doubt).flatten());
                Ok(model)
            }
            Err(RowFault::Other(error)) => Err(error.into()),
            Err(fault @ RowFault::Sum { state, .. }) if has_formulas => {
                let fault = Fault::from(fault.into_error(|state| names.get(state).into()));
                Err(fault
                    .at(self.places.find(state))
                    .offering(Setting::on("normalize"), "to divide it by its sum"))
            }
            Err(RowFault::Sum { state, sum }) => {
                let wrong = WrongSum { edges, names: &names, state, sum, unit };
                Err(wrong.fault(self.is_export, context).at(self.places.find(state)))
            }
        }
    }
}

fn negative(weight: &Numeral, is_rate: bool) -> Fault {
    let (noun, value) = (if is_rate { "rate" } else { "weight" }, brief(&weight.value()));
    Fault::new(format!("the {noun} {value} is negative")).advising("use 0 or more")
}
