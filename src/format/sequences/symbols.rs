//! What the symbols of a sequence are, and how to tell.

use super::arrows::{Arrows, are_paths};
use super::cells::{DELIMITERS, split_cells, unwrapped};
use crate::{Note, NoteKind};

/// What the symbols of a sequence are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Symbols {
    /// Between spaces
    Words,
    /// Each character
    #[cfg_attr(feature = "cli", value(alias = "chars"))]
    #[serde(alias = "chars")]
    Characters,
    /// Between commas, semicolons or tabs, as in a spreadsheet's export
    Cells,
    /// Between arrows, as in `mail > search > buy`
    Arrows,
    /// Each line, so that the whole text is one sequence
    Lines,
    /// The cells of a column, so that each column is a sequence
    Columns,
}

pub(super) struct Splitter {
    pub(super) symbols: Symbols,
    /// Spaces around a line of characters count only if characters were asked for.
    was_chosen: bool,
    arrows: Arrows,
}

impl Splitter {
    /// For some sequences, with a note if they were taken apart into characters unasked.
    pub(super) fn new(chosen: Option<Symbols>, lines: &[&str]) -> (Self, Option<Note>) {
        let (symbols, note) = chosen.map_or_else(|| guess(lines), |symbols| (symbols, None));
        let arrows = Arrows::of(if symbols == Symbols::Arrows { lines } else { &[] });
        (Self { symbols, was_chosen: chosen.is_some(), arrows }, note)
    }

    /// A sequence's values. One that is missing may be blank.
    pub(super) fn split<'a>(&self, line: &'a str) -> Box<dyn Iterator<Item = &'a str> + 'a> {
        match self.symbols {
            Symbols::Words => Box::new(line.split_whitespace()),
            Symbols::Characters => {
                let line = if self.was_chosen { line } else { line.trim() };
                Box::new(line.split_inclusive(|_| true))
            }
            Symbols::Cells => Box::new(split_cells(line)),
            Symbols::Arrows => Box::new(self.arrows.split(line)),
            Symbols::Lines | Symbols::Columns => Box::new(line.lines().map(unwrapped)),
        }
    }
}

fn guess(lines: &[&str]) -> (Symbols, Option<Note>) {
    if are_paths(lines) {
        return (Symbols::Arrows, None);
    }
    let delimiters: usize = lines.iter().map(|line| line.matches(DELIMITERS).count()).sum();
    let cells = lines.iter().flat_map(|line| line.split(DELIMITERS));
    let spaces: usize = cells.map(|cell| cell.split_whitespace().count().saturating_sub(1)).sum();
    if delimiters >= spaces.max(1) {
        (Symbols::Cells, None)
    } else if spaces == 0 {
        let statement = "no line has a space or a comma, so each character is a symbol";
        (Symbols::Characters, Some(Note::new(NoteKind::Assumed, statement)))
    } else {
        (Symbols::Words, None)
    }
}
