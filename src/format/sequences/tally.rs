//! Counting sequences whose values may be missing.

use std::cell::Cell;
use std::num::NonZeroUsize;

use super::cells::{lines_as_cells, unwrapped};
use crate::format::text::headings::MISSING;
use crate::generate::Fitter;
use crate::message::quoting::Quoted;
use crate::{Chain, Error, Note, NoteKind, Remedy, Result, Setting};

pub(super) struct Tally<'a> {
    fitter: Fitter,
    end: Option<&'a str>,
    keep_na: bool,
    has_gaps: bool,
    /// The first missing value that was spelled out.
    missing: Option<&'static str>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(order: NonZeroUsize, end: Option<&'a str>, keep_na: bool) -> Self {
        Self { fitter: Fitter::new(order), end, keep_na, has_gaps: false, missing: None }
    }

    pub(super) fn is_missing(&self, value: &str) -> bool {
        !self.keep_na && MISSING.contains(&value)
    }

    pub(super) fn add<'s>(&mut self, values: impl Iterator<Item = &'s str>)
    where
        'a: 's,
    {
        self.add_with_outcome(values, None, 1);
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
            let missing = MISSING.into_iter().find(|&word| word == value && !self.keep_na);
            was_seen.set(missing.is_none() && !value.is_empty());
            self.has_gaps |= !was_seen.get();
            self.missing = self.missing.or(missing);
            was_seen.get().then_some(value)
        });
        let closing = outcome.into_iter().chain(self.end).filter(|_| was_seen.get());
        self.fitter.add_with_gaps(symbols.chain(closing.map(Some)), times);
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

    /// The chain, unless it has no moves.
    pub(super) fn finish(self) -> Result<Option<Chain>> {
        match self.fitter.finish() {
            Ok(chain) => Ok((chain.model.rows.entry_count() > 0).then_some(chain)),
            Err(Error::Empty) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
