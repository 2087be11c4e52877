//! The answer to any [`Question`](super::Question), to read or to write.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use serde::Serializer;

use super::describe::Detail;
use super::fields::{Grid, Keyer, Value};
use super::found::Found;
use super::preview::Preview;
use super::record::Record;
use super::{check_text, csv, json, notes, text, wide};
use crate::present::style::{Layout, Style};
use crate::{Chain, Error, Note, Remedy, Result, StateId};

/// The answer to a [`Question`](super::Question). It has a *record* for each start, class or state,
/// whose fields are those of its JSON. Cloning one is cheap.
#[derive(Clone)]
pub struct Answer {
    whole: Arc<Whole>,
    /// The numbers of the records that this answer is cut down to.
    records: Range<usize>,
}

struct Whole {
    chain: Chain,
    found: Found,
    subjects: Vec<Option<StateId>>,
    /// Whether sums by label were asked for, even of a chain that has none.
    is_by_label: bool,
    digits: Option<usize>,
}

impl Answer {
    pub(super) fn new(
        chain: &Chain,
        found: Found,
        is_by_label: bool,
        digits: Option<usize>,
    ) -> Self {
        let (chain, subjects) = (chain.clone(), found.subjects(chain));
        let records = 0..subjects.len();
        Self { whole: Arc::new(Whole { chain, found, subjects, is_by_label, digits }), records }
    }

    /// The significant digits of the numbers, if decimals were asked for or there are no fractions.
    pub fn digits(&self) -> Option<usize> {
        self.whole.digits
    }

    /// The state that each record is about. It is `None` for a random start, and for a bare
    /// distribution.
    pub fn subjects(&self) -> &[Option<StateId>] {
        &self.whole.subjects[self.records.clone()]
    }

    /// The answer with just one of its records.
    ///
    /// # Panics
    /// If there is no such record.
    #[must_use]
    pub fn only(&self, record: usize) -> Self {
        let number = self.number_of(record);
        Self { whole: self.whole.clone(), records: number..number + 1 }
    }

    /// One record's fields, each under its key in JSON.
    ///
    /// # Panics
    /// If there is no such record.
    pub fn fields(&self, record: usize) -> Vec<(&'static str, Value)> {
        self.keyer().fields(&self.record(self.number_of(record), Detail::ImpossibleOutcomes))
    }

    /// A JSON object of all that is not a record, such as the chain's outcomes.
    pub fn facts(&self) -> String {
        let (preamble, mut json) = (self.whole.found.preamble(&self.whole.chain), Vec::new());
        let written = serde_json::Serializer::new(&mut json).collect_map(preamble);
        written.expect("the keys are text, and memory takes any bytes");
        String::from_utf8_lossy(&json).into_owned()
    }

    /// What the reader of the numbers should hear of.
    pub fn notes(&self) -> Vec<Note> {
        let Whole { chain, found, is_by_label, .. } = &*self.whole;
        let no_labels = (*is_by_label && chain.labels().len() == 0).then(notes::no_labels);
        no_labels.into_iter().chain(notes::general(found, chain)).collect()
    }

    /// The numbers as a wide table has them, or just those under one key.
    ///
    /// # Errors
    /// If the answer has no such table or no such key, or the table would be too large.
    pub fn grid(&self, key: Option<&str>) -> Result<Grid> {
        if !self.whole.found.has_wide_layout() {
            let remedy = Remedy::edit("take the numbers of one field from one start");
            return Err(Error::unsuitable("a sensitivity has no wide table", remedy));
        }
        let record = |number| {
            let whole = self.record(number, Detail::Everything);
            whole.keeping(|own| key.is_none_or(|key| key == own))
        };
        let grid = self.keyer().grid(self.whole.found.shape(), self.records.clone(), record)?;
        match key {
            Some(key) if grid.columns.is_empty() && !self.records.is_empty() => {
                let reason = format!("the answer's table has no column for {key:?}");
                Err(Error::unsuitable(reason, Remedy::edit("choose another key, or none")))
            }
            _ => Ok(grid),
        }
    }

    /// Writes the answer, and returns the notes that its reader should see beside it.
    ///
    /// # Errors
    /// Those of the output.
    pub fn write(&self, style: Style, mut output: impl Write) -> io::Result<Vec<Note>> {
        let Whole { chain, found, .. } = &*self.whole;
        let (output, shape) = (&mut output, found.shape());
        let style = Style { digits: self.digits(), ..style };
        let is_wide = style.is_wide && found.has_wide_layout();
        match (style.layout, found) {
            (Layout::Text, Found::Check(checked)) if self.is_whole() => {
                // This text has its notes within it.
                return check_text::write(output, chain, checked, style).map(|()| Vec::new());
            }
            (Layout::Json, _) => {
                let preamble = if self.is_whole() { found.preamble(chain) } else { Vec::new() };
                json::write(output, shape, preamble, self.records(Detail::ImpossibleOutcomes))
            }
            (Layout::Text, _) if is_wide => {
                wide::write_text(output, shape, style, self.records(Detail::Everything))
            }
            (Layout::Csv, _) if is_wide => {
                wide::write_csv(output, shape, self.records(Detail::Everything))
            }
            (Layout::Text, _) => text::write(output, shape, style, self.records(Detail::Ranked)),
            (Layout::Csv, _) => {
                csv::write(output, shape, style.digits.is_some(), self.records(Detail::Brief))
            }
        }?;
        Ok([self.notes(), notes::for_layout(found, chain, style.layout)].concat())
    }

    /// About a screenful of the answer, as text or as an HTML fragment. It says what it leaves out.
    pub fn preview(&self, style: Style, is_html: bool) -> String {
        let style = Style { layout: Layout::Text, digits: self.digits(), ..style };
        let preview = Preview { shape: self.whole.found.shape(), style, is_html };
        match &self.whole.found {
            Found::Check(_) if self.is_whole() => {
                preview.of_text(|output| self.write(style, output).map(drop))
            }
            found if !found.has_wide_layout() => preview.of_long(self.records(Detail::Ranked)),
            _ => preview.of_records(&self.whole.chain, |detail| self.records(detail)),
        }
    }

    fn is_whole(&self) -> bool {
        self.records.len() == self.whole.subjects.len()
    }

    fn number_of(&self, record: usize) -> usize {
        assert!(record < self.records.len(), "the answer has no record {record}");
        self.records.start + record
    }

    fn record(&self, number: usize, detail: Detail) -> Record<'_> {
        self.whole.found.record(&self.whole.chain, number, detail)
    }

    fn records(&self, detail: Detail) -> impl ExactSizeIterator<Item = Record<'_>> {
        self.records.clone().map(move |number| self.record(number, detail))
    }

    fn keyer(&self) -> Keyer<'_> {
        let chain = &self.whole.chain;
        Keyer { chain, by_label: self.whole.is_by_label && chain.labels().len() > 0 }
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.preview(Style::new(Layout::Text), false))
    }
}
