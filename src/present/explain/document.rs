//! The parts of a lesson, whatever its markup.

use crate::Formula;

pub(super) type Matrix = Vec<Vec<Formula>>;

/// A piece of a sentence.
#[derive(Clone)]
pub(super) enum Span {
    /// Our own words, which may hold symbols such as N = (I − Q)⁻¹.
    Words(String),
    /// A user's text.
    Name(String),
    Number(Formula),
}

pub(super) struct Grid {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    pub entries: Matrix,
    /// The column that has a line before it.
    pub divider: Option<usize>,
}

pub(super) enum Element {
    Heading(&'static str),
    Sentence(Vec<Span>),
    /// Short lines that belong together, such as equations. Each starts with our own words.
    Lines(Vec<Vec<Span>>),
    Grid(Grid),
}

/// The spans of some terms, with our words between each two.
pub(super) fn joined(terms: impl IntoIterator<Item = Vec<Span>>, between: &str) -> Vec<Span> {
    Vec::from_iter(terms).join(&Span::from(between))
}

/// A list of spans, from words, names and numbers.
macro_rules! spans {
    ($($span:expr),* $(,)?) => { vec![$($crate::present::explain::document::Span::from($span)),*] };
}
pub(super) use spans;

impl From<&str> for Span {
    fn from(words: &str) -> Self {
        Self::Words(words.into())
    }
}

impl From<String> for Span {
    fn from(words: String) -> Self {
        Self::Words(words)
    }
}

impl From<&Formula> for Span {
    fn from(number: &Formula) -> Self {
        Self::Number(number.clone())
    }
}
