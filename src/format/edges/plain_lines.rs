//! Reading an edge list's plain lines, with a part of the text for each thread.
//!
//! Each part numbers its own states. The parts are then joined in order, which numbers the states
//! as one reader would have. A part counts only if all before it were plain to their end, since
//! only then does it surely start outside quotes.

use std::ops::Range;

use super::named_moves::NamedMoves;
use super::plain_line::LineLayout;
use crate::parallel::{self, threads_for};

/// Gives a list with no moves yet.
type Blank<'a> = &'a (dyn Fn() -> NamedMoves + Sync);

/// The moves on some consecutive lines.
pub(super) struct PlainLines {
    pub(super) moves: NamedMoves,
    /// The offsets of the first line, and of the first that was not read.
    start: usize,
    pub(super) end: usize,
}

impl PlainLines {
    /// Reads from the offset `body` up to the first line that is neither plain nor empty.
    pub(super) fn read(text: &str, body: usize, layout: &LineLayout, blank: Blank) -> Self {
        // A byte takes about as long as a multiplication.
        Self::read_parts(text, cut(text, body, threads_for(text.len() - body)), layout, blank)
    }

    /// `parts` follow each other, and there is at least one.
    pub(super) fn read_parts(
        text: &str,
        parts: Vec<Range<usize>>,
        layout: &LineLayout,
        blank: Blank,
    ) -> Self {
        let body = parts[0].start;
        let read_part = |Range { start, end }| {
            // The first part has room for all, since the others are appended to it.
            let room = if start == body { &text[body..] } else { &text[start..end] };
            let mut moves = blank();
            moves.expect(estimate_lines(room));
            let end = layout.add_lines(&text[..end], start, &mut moves);
            Self { moves, start, end }
        };
        let mut parts = parallel::map(parts, text.len() - body, read_part);
        let first = parts.remove(0);
        parts.into_iter().fold(first, Self::followed_by)
    }

    /// Adds the lines of `later`, unless some before them were not read.
    fn followed_by(mut self, later: Self) -> Self {
        if later.start == self.end {
            self.moves.append(later.moves);
            self.end = later.end;
        }
        self
    }
}

/// Cuts the text from `start` on into so many parts of whole lines.
pub(super) fn cut(text: &str, start: usize, count: usize) -> Vec<Range<usize>> {
    let line_after = |at: usize| {
        memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |end| at + end + 1)
    };
    let size = (text.len() - start) / count;
    let inner = (1..count).map(|part| line_after(start + part * size));
    let boundaries: Vec<_> = [start].into_iter().chain(inner).chain([text.len()]).collect();
    boundaries.array_windows().map(|&[start, end]| start..end).collect()
}

/// A little more than the number of lines, if they are all as long as the first ones.
fn estimate_lines(text: &str) -> usize {
    let sample = &text.as_bytes()[..text.len().min(1 << 16)];
    let lines = 1 + memchr::memchr_iter(b'\n', sample).count();
    (lines + lines / 8) * text.len().div_ceil(sample.len().max(1))
}
