//! From a text of example sequences to a fitted chain, with options.

use crate::format::frame::{Frame, in_its_row};
use crate::format::text::tabular::RowSource;
use num_traits::Signed;

use super::columns::read_columns;
use super::doubts::{check_heading, check_lines};
use super::examples::{Examples, Occurrences};
use super::log::read_log;
use super::options::Sequences;
use super::panel::read_panel;
use super::paths::read_paths;
use super::remarks::never_left;
use super::spellings::check_spellings;
use super::symbols::{Splitter, Symbols};
use super::tally::Tally;
use crate::format::source::Source;
use crate::format::text::context::Context;
use crate::format::text::options::Options;
use crate::format::text::tabular::Tabular;
use crate::message::fault::{Fault, Parsed};
use crate::{Action, Chain, Error, Note, Remedy, Result, Setting};

const MAX_ORDER: usize = 100;

const NO_MOVES: &str = "no sequence has two symbols in a row, so there are no moves";

impl Sequences {
    /// A sequence on each line, for a chain of order 1 with no end symbol.
    pub fn new() -> Self {
        Self::default()
    }

    /// The chain of the text's moves. Its [`notes`](Chain::notes) say what was assumed or left out.
    ///
    /// # Errors
    /// If the bytes are not text, hold no move, or look like a form that was not asked for.
    pub fn fit(&self, bytes: &[u8]) -> Result<Chain> {
        self.check()?;
        let options =
            Options { as_is: self.as_is, selection: self.selection.clone(), ..Options::default() };
        let source = Source::of(bytes, None, &options)?;
        let (text, mut context) = (source.text(), Context::new(&options));
        context.doubts.extend(source.hidden_cells(&options, |_| self.examples != Examples::Lines));
        let chain = match text.trim_start() {
            "" => Err(Fault::new("the input is empty").advising("give one sequence on each line")),
            _ => self.read(text, &source.cells(), &mut context),
        };
        chain.map_err(|fault| source.error(None, fault))
    }

    /// [`Self::fit`] for sequences that are split already, so that `examples` and `by` do not apply.
    /// An empty symbol is a blank.
    ///
    /// ```
    /// let chain = absorb::format::Sequences::new().fit_each([["sea", "sand", "", "sea", "sea"]])?;
    /// assert_eq!(chain.step(1).from("sea")?.get("sand")?.to_string(), "1/2");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    pub fn fit_each<'a>(
        &'a self,
        sequences: impl IntoIterator<Item = impl IntoIterator<Item = &'a str>>,
    ) -> Result<Chain> {
        self.check()?;
        let mut tally = Tally::new(self);
        sequences.into_iter().for_each(|sequence| tally.add(sequence.into_iter()));
        self.finish_each(tally)
    }

    /// [`Self::fit_each`] for symbols that go by their numbers among some names. It is many times as fast on long sequences.
    ///
    /// # Panics
    /// If a number has no name.
    pub fn fit_numbered<'a>(
        &'a self,
        names: &[&'a str],
        sequences: impl Iterator<Item: Iterator<Item = u32>>,
    ) -> Result<Chain> {
        self.check()?;
        let mut tally = Tally::new(self);
        tally.add_numbered(names.into(), sequences);
        self.finish_each(tally)
    }

    /// [`Self::fit`] for a log, a panel or a table of paths that is in memory.
    pub fn fit_frame(&self, mut frame: Frame) -> Result<Chain> {
        self.check()?;
        frame.tidy();
        let options = Options { as_is: self.as_is, ..Options::default() };
        self.read("", &frame, &mut Context::new(&options)).map_err(in_its_row)
    }

    fn finish_each(&self, tally: Tally) -> Result<Chain> {
        let mut notes = Vec::from_iter(tally.note_on_gaps());
        let no_moves = || Error::unsuitable(NO_MOVES, Remedy::edit("give longer sequences"));
        let mut chain = tally.finish(&self.closing_symbols())?.ok_or_else(no_moves)?;
        notes.extend(never_left(&chain, self.end.as_deref().as_slice()));
        if !self.as_is {
            check_spellings(&chain, "").map_err(|fault| fault.into_error(None, ""))?;
        }
        chain.model_mut().notes = notes;
        Ok(chain)
    }

    fn check(&self) -> Result<()> {
        if self.order.get() > MAX_ORDER {
            let reason = format!("the order is over the limit of {MAX_ORDER}");
            return Err(Error::unsuitable(reason, Remedy::edit("choose a lower one")));
        }
        let (has_times, has_memory, has_lag) = (
            matches!(self.examples, Examples::Log { time: Some(_), .. }),
            self.order.get() > 1,
            self.lag.get() > 1,
        );
        let (counted, of_one_symbol) =
            ("rates come from the changes and the times alone", "this needs states of one symbol");
        let misfits = [
            (
                self.every.as_ref().is_some_and(|period| !period.is_positive()),
                "a clock's period must be above 0",
                "every",
            ),
            (
                self.prior.as_ref().is_some_and(Signed::is_negative),
                "a prior cannot be negative",
                "prior",
            ),
            (self.rates && self.every.is_some(), counted, "every"),
            (self.rates && self.prior.is_some(), counted, "prior"),
            (self.rates && self.end.is_some(), counted, "end"),
            (self.rates && self.each_step, counted, "each_step"),
            (self.rates && has_lag, counted, "lag"),
            (has_memory && (self.rates || has_lag || self.each_step), of_one_symbol, "order"),
            (has_lag && self.each_step, "each step is from one period to the next", "lag"),
        ];
        if let Some((_, reason, option)) = misfits.into_iter().find(|(applies, ..)| *applies) {
            return Err(Error::unsuitable(reason, Action::Omit(option)));
        } else if (self.rates || self.every.is_some()) && !has_times {
            let columns =
                Action::Use(["state", "time"].map(|name| Setting::open(name, "COLUMN")).into());
            return Err(Error::unsuitable(
                "rates and a regular clock need a log with times",
                columns,
            ));
        }
        Ok(())
    }

    fn read(&self, text: &str, cells: &dyn RowSource, context: &mut Context) -> Parsed<Chain> {
        let file = Tabular::new(cells, &self.selection.where_is)?;
        let (mut tally, earlier_doubts) = (Tally::new(self), context.doubts.len());
        let by = self.count(text, &file, &mut tally, context)?;
        let is_prose = matches!(by, Some(Symbols::Words | Symbols::Characters));
        // pandas makes floats of a column that has a gap, and not of the others.
        if !is_prose && tally.has_equal_numbers() {
            tally = Tally::merging_numbers(self);
            context.notes.clear();
            context.doubts.truncate(earlier_doubts);
            self.count(text, &file, &mut tally, context)?;
        }
        context.check_doubts()?;
        let mut notes = std::mem::take(&mut context.notes);
        notes.extend(tally.note_on_gaps());
        let Some(mut chain) = tally.finish(&self.closing_symbols())? else {
            return Err(self.no_moves());
        };
        notes.extend(never_left(&chain, &self.closing_symbols()));
        // In prose, a word has a capital or a full stop by its place in the sentence.
        if !self.as_is && !is_prose {
            check_spellings(&chain, text)?;
        }
        chain.model_mut().notes = notes;
        Ok(chain)
    }

    /// Gives what the symbols were, if the sequences stand on lines.
    fn count(
        &self,
        text: &str,
        file: &Tabular,
        tally: &mut Tally,
        context: &mut Context,
    ) -> Parsed<Option<Symbols>> {
        match &self.examples {
            Examples::Lines if self.by == Some(Symbols::Columns) => {
                read_columns(file, self.as_is, tally)?
            }
            Examples::Lines if !file.conditions.is_empty() => {
                return Err(Fault::new("sequences on lines have no columns to choose by")
                    .with(Action::Omit("where")));
            }
            Examples::Lines => {
                return self.read_lines(text, file, tally, &mut context.notes).map(Some);
            }
            Examples::Log { state, id, time } => {
                read_log(file, state, id.as_deref(), time.as_deref(), self, tally, context)?
            }
            Examples::Panel { id } => read_panel(file, id, self.as_is, tally)?,
            Examples::Paths { column, occurrences } => context.notes.extend(read_paths(
                file,
                column,
                occurrences,
                self.by,
                self.as_is,
                tally,
            )?),
        }
        Ok(None)
    }

    /// Gives what the symbols were.
    fn read_lines(
        &self,
        text: &str,
        file: &Tabular,
        tally: &mut Tally,
        notes: &mut Vec<Note>,
    ) -> Parsed<Symbols> {
        if self.by == Some(Symbols::Lines) {
            if !self.as_is {
                check_heading(text)?;
            }
            tally.add_column(text);
            return Ok(Symbols::Lines);
        }
        let lines: Vec<_> =
            text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect();
        let (splitter, note) = Splitter::new(self.by, &lines);
        if self.by.is_none() && !self.as_is {
            check_lines(file, &lines, splitter.symbols)?;
        }
        notes.extend(note);
        lines.into_iter().for_each(|line| tally.add(splitter.split(line)));
        Ok(splitter.symbols)
    }

    /// The symbols that are meant to be the last.
    fn closing_symbols(&self) -> Vec<&str> {
        let ends = match &self.examples {
            Examples::Paths { occurrences: Occurrences::Ends(ends), .. } => &ends[..],
            _ => &[],
        };
        ends.iter().chain(&self.end).map(String::as_str).collect()
    }

    fn no_moves(&self) -> Fault {
        let fault = Fault::new(NO_MOVES);
        fault.advising(match self.examples {
            _ if self.every.is_some() => {
                "give the clock a period that is shorter than the sequences"
            }
            _ if self.lag.get() > 1 => "give a lag that is shorter than the sequences",
            Examples::Lines if self.by == Some(Symbols::Lines) => "remove the blank lines",
            Examples::Lines => "put each whole sequence on one line",
            Examples::Log { .. } => "check that some id has two lines",
            Examples::Panel { .. } => "check that there are two periods beside the id",
            Examples::Paths { .. } => "check that the column holds whole sequences",
        })
    }
}
