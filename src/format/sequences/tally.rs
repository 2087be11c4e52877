//! Counting sequences whose values may be missing.

use std::cell::Cell;
use std::sync::Arc;

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::Sequences;
use super::cells::{lines_as_cells, unwrapped};
use super::rates::Stays;
use crate::chain::changing::check_size;
use crate::chain::model::Model;
use crate::chain::names::{NameTable, Names};
use crate::format::text::headings::{MISSING, spells_a_number_twice, without_point_zero};
use crate::generate::{Fitter, MAX_NUMBERED, fit_numbered, of_counts};
use crate::message::quoting::Quoted;
use crate::number::convert::from_rational;
use crate::{Chain, Error, Note, NoteKind, Remedy, Result, Setting};

pub(super) struct Tally<'a> {
    fitter: Fitter,
    /// It stands in for the fitter's chain.
    numbered: Option<Result<Chain>>,
    options: &'a Sequences,
    /// For a matrix for each step: the count of each move at each, by the numbers of the symbols.
    steps: Vec<HashMap<[u32; 2], u128>>,
    symbols: NameTable,
    /// For rates.
    pub(super) stays: Stays,
    /// Whether `1.0` counts as `1`.
    merges_numbers: bool,
    has_gaps: bool,
    /// The first missing value that was spelled out.
    missing: Option<&'static str>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(options: &'a Sequences) -> Self {
        let (steps, symbols, stays) = Default::default();
        Self {
            fitter: Fitter::new(options.order),
            numbered: None,
            options,
            steps,
            symbols,
            stays,
            merges_numbers: false,
            has_gaps: false,
            missing: None,
        }
    }

    pub(super) fn merging_numbers(options: &'a Sequences) -> Self {
        Self { merges_numbers: true, ..Self::new(options) }
    }

    pub(super) fn symbol<'s>(&self, value: &'s str) -> &'s str {
        self.merges_numbers.then(|| without_point_zero(value)).flatten().unwrap_or(value)
    }

    /// See [`spells_a_number_twice`].
    pub(super) fn has_equal_numbers(&self) -> bool {
        [self.fitter.symbols(), &self.symbols].into_iter().any(spells_a_number_twice)
    }

    pub(super) fn is_missing(&self, value: &str) -> bool {
        !self.options.keep_na && MISSING.contains(&value)
    }

    pub(super) fn add<'s>(&mut self, values: impl Iterator<Item = &'s str>)
    where
        'a: 's,
    {
        self.add_with_outcome(values, None, 1);
    }

    /// Adds all the sequences, whose symbols go by their numbers among some names.
    pub(super) fn add_numbered<'s>(
        &mut self,
        names: Vec<&'s str>,
        sequences: impl Iterator<Item: Iterator<Item = u32>>,
    ) where
        'a: 's,
    {
        let (Sequences { order, end, lag, each_step, prior, .. }, mut table) =
            (self.options, NameTable::default());
        let is_a_symbol = |name: &str| !name.is_empty() && !self.is_missing(name);
        let is_plain = order.get() == 1 && lag.get() == 1 && !each_step && prior.is_none();
        if !is_plain
            || names.len() > MAX_NUMBERED
            || !names
                .iter()
                .enumerate()
                .all(|(number, name)| is_a_symbol(name) && table.intern(name) == number)
        {
            return sequences
                .for_each(|sequence| self.add(sequence.map(|symbol| names[symbol as usize])));
        }
        let closing = end.as_ref().map(|end| table.intern(end) as u32);
        self.numbered = Some(fit_numbered(&table, sequences, closing));
        self.symbols = table;
    }

    /// Adds a text's lines as one sequence.
    pub(super) fn add_column(&mut self, text: &str) {
        self.add(lines_as_cells(text).map(unwrapped));
    }

    /// Adds a sequence that was seen so many times, and that perhaps went on to one more symbol.
    pub(super) fn add_with_outcome<'s>(
        &mut self,
        values: impl Iterator<Item = &'s str>,
        outcome: Option<&'s str>,
        times: u64,
    ) where
        'a: 's,
    {
        let was_seen = Cell::new(false);
        let symbols = values.map(|value| {
            let missing = MISSING.into_iter().find(|&word| word == value && !self.options.keep_na);
            was_seen.set(missing.is_none() && !value.is_empty());
            self.has_gaps |= !was_seen.get();
            self.missing = self.missing.or(missing);
            let plain = self.merges_numbers.then(|| without_point_zero(value)).flatten();
            was_seen.get().then_some(plain.unwrap_or(value))
        });
        let closing =
            outcome.into_iter().chain(self.options.end.as_deref()).filter(|_| was_seen.get());
        let lag = self.options.lag.get();
        if lag == 1 && !self.options.each_step {
            return self.fitter.add_with_gaps(symbols.chain(closing.map(Some)), times);
        }
        let (symbols, closing) = (Vec::from_iter(symbols), Vec::from_iter(closing.map(Some)));
        for first in 0..lag.min(symbols.len()) {
            self.fitter.add_part(
                symbols[first..].iter().step_by(lag).chain(&closing).copied(),
                times,
                first == 0,
            );
        }
        for (step, pair) in [symbols, closing]
            .concat()
            .array_windows()
            .enumerate()
            .filter(|_| self.options.each_step && times > 0)
        {
            let [Some(from), Some(to)] = *pair else { continue };
            self.steps.resize_with(self.steps.len().max(step + 1), HashMap::default);
            *self.steps[step]
                .entry([from, to].map(|symbol| self.symbols.intern(symbol) as u32))
                .or_default() += u128::from(times);
        }
    }

    pub(super) fn note_on_gaps(&self) -> Option<Note> {
        let note = |what: &str| {
            let statement = format!("{what} break their sequences, and no move crosses them");
            Note::new(NoteKind::LeftOut, statement)
        };
        let Some(missing) = self.missing.map(Quoted) else {
            return self.has_gaps.then(|| note("blank values"));
        };
        let keep = Remedy::using(Setting::on("keep_na"), format!("if {missing} is a state"));
        Some(note(&format!("missing values such as {missing}")).with(keep))
    }

    /// The chain, unless it has no moves. The `closing` symbols are meant to be the last.
    pub(super) fn finish(mut self, closing: &[&str]) -> Result<Option<Chain>> {
        let prior = &self.options.prior.as_ref().map_or(RBig::ZERO, from_rational);
        if !prior.is_zero() {
            self.fitter.complete(closing)?;
        }
        let chain = match self.numbered.unwrap_or_else(|| self.fitter.finish_with(prior)) {
            Ok(chain) if chain.model.rows.entry_count() > 0 => chain,
            Ok(_) | Err(Error::Empty) => return Ok(None),
            Err(error) => return Err(error),
        };
        let mut model = match &*chain.model {
            counts if self.options.rates => self.stays.rates(counts)?,
            counts if self.options.each_step => by_step(counts, &self.steps, &self.symbols, prior)?,
            _ => return Ok(Some(chain)),
        };
        model.start.clone_from(&chain.model.start);
        Ok(Some(Chain::from_model(model)))
    }
}

/// A chain that changes with time, among the states of the chain of `all` the moves. A prior goes to each move of that.
fn by_step(
    all: &Model,
    steps: &[HashMap<[u32; 2], u128>],
    symbols: &NameTable,
    prior: &RBig,
) -> Result<Model> {
    check_size(
        steps.len() as u64,
        all.len() + if prior.is_zero() { 0 } else { all.rows.entry_count() },
    )?;
    let states = Vec::from_iter(
        symbols.iter().map(|symbol| all.names.find(symbol).unwrap_or_default() as u32),
    );
    let step = |counts: &HashMap<[u32; 2], u128>| {
        let mut counts = HashMap::from_iter(
            counts.iter().map(|(ends, count)| (ends.map(|symbol| states[symbol as usize]), *count)),
        );
        for from in (0..all.len()).filter(|_| !prior.is_zero()) {
            all.rows
                .columns(from)
                .iter()
                .for_each(|&to| _ = counts.entry([from as u32, to]).or_default());
        }
        of_counts(
            counts.into_iter().map(|([from, to], count)| (from, to, count)),
            prior,
            Names::Numbered(all.len()),
        )
        .map(Arc::new)
    };
    Model::changing(all.names.clone(), steps.iter().map(step).collect::<Result<_>>()?, Vec::new())
}
