//! The lines of numbers in PRISM's and Storm's explicit files.

use crate::message::fault::{Parsed, offset, refuse};
use crate::message::quoting::Quoted;

/// One more than any line has, so that a longer line shows.
const MAX_FIELDS: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) at: usize,
    /// Those past the end of the line are empty.
    pub(super) fields: [&'a str; MAX_FIELDS],
    pub(super) count: usize,
}

/// A whole file, or one section of it.
#[derive(Clone, Copy)]
pub(super) struct FileSection<'a> {
    /// What offsets count from.
    pub(super) file: &'a str,
    pub(super) text: &'a str,
}

impl<'a> FileSection<'a> {
    pub(super) fn whole(file: &'a str) -> Self {
        Self { file, text: file }
    }

    pub(super) fn start(self) -> usize {
        offset(self.file, self.text)
    }

    /// An offset in the last line that is not blank.
    pub(super) fn end(self) -> usize {
        self.start() + self.text.trim_end().len()
    }

    /// The lines that are neither blank nor comments.
    pub(super) fn lines(self) -> impl Iterator<Item = Line<'a>> {
        self.text.lines().filter_map(move |line| {
            let (mut fields, mut count) = ([""; MAX_FIELDS], 0);
            for (slot, field) in fields.iter_mut().zip(line.split_ascii_whitespace()) {
                (*slot, count) = (field, count + 1);
            }
            let at = offset(self.file, line);
            (count > 0 && !fields[0].starts_with('#')).then_some(Line { at, fields, count })
        })
    }

    /// Checks the number of lines that a header claims, if it claims one.
    pub(super) fn check_line_count(self, claimed: Option<&str>, found: usize) -> Parsed<()> {
        if let Some(claimed) = claimed.filter(|claimed| claimed.parse() != Ok(found)) {
            let claimed = Quoted(claimed);
            refuse!(
                self.end(),
                "the header claims {claimed} lines, but {found} follow",
                "export the file again"
            );
        }
        Ok(())
    }
}

pub(super) fn parse_state(at: usize, field: &str, states: usize) -> Parsed<usize> {
    match field.parse() {
        Ok(state) if state < states => Ok(state),
        _ => {
            let (field, last) = (Quoted(field), states.saturating_sub(1));
            refuse!(at, "{field} is not a state", "use a number from 0 to {last}")
        }
    }
}
