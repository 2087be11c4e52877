//! A fault in a text, placed by its byte offset. Lines are counted only when one is reported.

use std::fmt::Display;

use crate::message::quoting::Quoted;
use crate::{Error, Remedy, Setting};

pub(crate) type Parsed<T> = Result<T, Fault>;

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    at: Option<usize>,
    statement: String,
    remedies: Vec<Remedy>,
}

impl Fault {
    /// A fault of the whole text, or one that its finder cannot place.
    pub(crate) fn new(statement: impl Into<String>) -> Self {
        Self { at: None, statement: statement.into(), remedies: Vec::new() }
    }

    pub(crate) fn at(self, at: impl Into<Option<usize>>) -> Self {
        Self { at: at.into(), ..self }
    }

    /// Starts the statement with where the fault lies, such as "in the sheet 'moves'".
    pub(crate) fn within(self, place: impl Display) -> Self {
        Self { statement: format!("{place}, {}", self.statement), ..self }
    }

    pub(crate) fn in_column(self, heading: &str) -> Self {
        self.within(format_args!("in the column {}", Quoted(heading)))
    }

    pub(crate) fn in_action(self, action: &str) -> Self {
        self.within(format_args!("in the action {}", Quoted(action)))
    }

    pub(crate) fn offset(&self) -> Option<usize> {
        self.at
    }

    pub(crate) fn remedies(&self) -> &[Remedy] {
        &self.remedies
    }

    pub(crate) fn statement(&self) -> &str {
        &self.statement
    }

    /// Ends the statement with some words in brackets.
    pub(crate) fn aside(self, words: impl Display) -> Self {
        Self { statement: format!("{} ({words})", self.statement), ..self }
    }

    /// Ends the statement with what may have caused the fault, whose remedies come first.
    pub(crate) fn caused_by(mut self, cause: &Self) -> Self {
        self.remedies.splice(..0, cause.remedies.iter().cloned());
        Self { statement: format!("{}. Note that {}", self.statement, cause.statement), ..self }
    }

    /// Adds a remedy that is an option.
    pub(crate) fn offering(self, setting: Setting, purpose: impl Into<String>) -> Self {
        self.with(Remedy::using(setting, purpose))
    }

    pub(crate) fn with(mut self, remedy: impl Into<Remedy>) -> Self {
        self.remedies.push(remedy.into());
        self
    }

    /// Adds a remedy that is likelier than those so far.
    pub(crate) fn with_first(mut self, remedy: Remedy) -> Self {
        self.remedies.insert(0, remedy);
        self
    }

    /// Adds a remedy that is a change to the file.
    pub(crate) fn advising(self, edit: impl Into<String>) -> Self {
        self.with(Remedy::edit(edit))
    }

    pub(crate) fn into_error(self, file: Option<&str>, text: &str) -> Error {
        Error::Format {
            file: file.map(String::from),
            line: self.at.map(|at| line_of(text, at)),
            message: self.statement,
            remedies: self.remedies,
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { remedies: error.remedies(), ..Self::new(error.statement()) }
    }
}

/// Returns a [`Fault`] from its offset, its statement and the edits that would mend it. The texts
/// may name variables, as in `format!`.
macro_rules! refuse {
    ($at:expr, $statement:literal $(, $edit:literal)* $(,)?) => {
        return Err($crate::message::fault::Fault::new(format!($statement))
            .at($at)
            $(.advising(format!($edit)))*)
    };
}
pub(crate) use refuse;

pub(crate) fn line_of(text: &str, at: usize) -> usize {
    let bytes = text.as_bytes();
    let ends_line =
        |&i: &usize| bytes[i] == b'\n' || (bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n'));
    1 + (0..at.min(bytes.len())).filter(ends_line).count()
}

/// Where a part of `text` starts.
pub(crate) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}
