//! A column beside from, to and the weight. Whether it is a reward or holds remarks shows only when
//! all of it is read.

use crate::format::text::headings::is_same_heading;
use crate::format::text::options::Options;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::flaw::is_words;
use crate::{Formula, Note, NoteKind, Setting};

pub(super) struct FurtherColumn {
    pub(super) name: String,
    pub(super) has_numbers: bool,
    first_fault: Option<Fault>,
}

impl FurtherColumn {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.into(), has_numbers: false, first_fault: None }
    }

    /// Takes the cell on a line, and gives what the move earns.
    pub(super) fn read(
        &mut self,
        at: usize,
        cell: &str,
        parse: impl Fn(&str) -> Parsed<Formula>,
    ) -> Option<Formula> {
        if cell.is_empty() {
            return None;
        }
        self.has_numbers = self.has_numbers || !is_words(cell);
        if self.first_fault.is_some() {
            return None;
        }
        let place = |fault: Fault| fault.at(at).in_column(&self.name);
        let amount = parse(cell).map_err(|fault| self.first_fault = Some(place(fault))).ok();
        self.has_numbers |= amount.is_some();
        amount
    }

    pub(super) fn holds_text(&self) -> bool {
        self.first_fault.is_some()
    }

    /// Gives a note if the column is no reward, and must be left out. Once the user has chosen the
    /// columns, any other may hold anything.
    pub(super) fn finish(self, options: &Options) -> Parsed<Option<Note>> {
        let Some(fault) = self.first_fault else { return Ok(None) };
        if options.reward_column.iter().any(|name| is_same_heading(&self.name, name)) {
            return Err(fault);
        } else if self.has_numbers && options.columns.is_none() {
            return Err(fault.offering(Setting::text("drop", self.name), "to leave the column out"));
        }
        let statement = format!("the column {} holds text, and was left out", Quoted(&self.name));
        Ok(Some(Note::new(NoteKind::LeftOut, statement)))
    }
}
