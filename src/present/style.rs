//! How an answer is written.

use crate::{Action, Precision};

/// Who an answer is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// For people
    Text,
    /// For programs
    Json,
    /// For spreadsheets
    Csv,
}

/// A [`Layout`], and the choices that go with it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Style {
    /// Text, JSON or CSV.
    pub layout: Layout,
    /// The significant digits that [`Self::precision`] asks for, if any. Otherwise text and CSV have a
    /// column for the fraction and one for its decimal.
    pub digits: Option<usize>,
    /// Whether text and CSV have a column for each state, outcome or horizon, zeros included.
    pub is_wide: bool,
    /// Whether the headings of text are made bold for a terminal.
    pub has_bold_headings: bool,
    /// The words for an action that text advises.
    pub wording: fn(&Action) -> String,
}

/// The digits that text shows where none were asked for.
pub(super) const TEXT_DIGITS: usize = Precision::USUAL_DIGITS;

/// The digits that a spreadsheet keeps. It would read a fraction such as 1/3 as a date.
pub(super) const SPREADSHEET_DIGITS: usize = 15;

impl Style {
    /// A plain style for fractions, whose advice is in the terms of this library.
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            digits: None,
            is_wide: false,
            has_bold_headings: false,
            wording: Action::to_string,
        }
    }

    /// The precision that this style shows. Text does not wait for fractions that take long.
    pub fn precision(&self) -> Precision {
        match (self.digits, self.layout) {
            (Some(digits), _) => Precision::Digits(digits),
            (None, Layout::Text) => Precision::ExactIfCheap(TEXT_DIGITS),
            (None, Layout::Csv) if self.is_wide => Precision::ExactIfCheap(SPREADSHEET_DIGITS),
            (None, Layout::Json | Layout::Csv) => Precision::Exact,
        }
    }
}
