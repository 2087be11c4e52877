//! The texts that a model and its properties come from. One offset gives a place in any of them.

use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use crate::Error;
use crate::message::fault::{Fault, line_of};
use crate::message::quoting::printable;

/// The most bytes of a line that an error shows on each side of its mark.
const SHOWN: usize = 70;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Source>);

#[derive(Clone, Debug)]
pub(crate) struct Source {
    file: Option<String>,
    pub(super) text: Arc<str>,
    /// The offset of its first byte.
    pub(super) base: usize,
}

impl Sources {
    pub(crate) fn add(&mut self, file: Option<&str>, text: &str) -> Source {
        let base = self.0.last().map_or(0, |last| last.base + last.text.len() + 1);
        let source = Source { file: file.map(String::from), text: text.into(), base };
        self.0.push(source.clone());
        source
    }

    fn holding(&self, at: usize) -> Option<&Source> {
        self.0.iter().rfind(|source| source.base <= at)
    }

    pub(super) fn line(&self, at: usize) -> usize {
        self.holding(at).map_or(0, |source| line_of(&source.text, at - source.base))
    }

    /// The offsets at which the model's lines end.
    pub(super) fn line_ends(&self) -> Vec<usize> {
        let bytes = self.0.first().map_or(&[][..], |source| source.text.as_bytes());
        let is_an_end = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
        memchr::memchr2_iter(b'\n', b'\r', bytes).filter(is_an_end).collect()
    }

    /// An error that shows the fault's line, with a mark under its place.
    pub(crate) fn error(&self, fault: Fault) -> Error {
        let Some((at, source)) = fault.offset().and_then(|at| Some((at, self.holding(at)?))) else {
            return Error::Unsuitable {
                reason: fault.statement().into(),
                remedies: fault.remedies().into(),
            };
        };
        let (text, at) = (&*source.text, at - source.base);
        let error = fault.at(at).into_error(source.file.as_deref(), text);
        Error::Marked { error: error.into(), excerpt: excerpt(text, at) }
    }
}

fn excerpt(text: &str, at: usize) -> String {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
    let after = after.split(['\n', '\r']).next().unwrap_or_default();
    let (start, end) = (
        before.ceil_char_boundary(before.len().saturating_sub(SHOWN)),
        after.floor_char_boundary(SHOWN),
    );
    let shown = |part: &str| printable(&part.replace('\t', " ")).into_owned();
    let word = after[..end]
        .split(|own: char| !own.is_alphanumeric() && own != '_')
        .next()
        .unwrap_or_default();
    let before = format!("{}{}", if start > 0 { "…" } else { "" }, shown(&before[start..]));
    let (line, more) = (line_of(text, at).to_string(), if end < after.len() { "…" } else { "" });
    let [margin, indent, mark] =
        [" ".repeat(line.len()), " ".repeat(before.width()), "^".repeat(word.width().max(1))];
    format!(" {line} | {before}{}{more}\n {margin} | {indent}{mark}", shown(&after[..end]))
}
