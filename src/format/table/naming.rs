//! Whether a table's first line names its columns, and whether its first column names its rows.
//!
//! Words settle most tables. Where the states are named by numbers, the signs are an empty corner,
//! names that the rows and the columns share, and names that count up.

use foldhash::HashSet;

use crate::format::text::context::Context;
use crate::format::text::doubt::Doubt;
use crate::format::text::headings::{FROM, is_one_of, is_total};
use crate::format::text::line::{Line, counts_up, is_text};
use crate::format::text::options::Options;
use crate::message::fault::Fault;
use crate::{Remedy, Setting};

/// What the user or the kind of file has settled already.
#[derive(Clone, Copy)]
pub(super) struct KnownNaming {
    pub(super) has_header: Option<bool>,
    pub(super) has_row_names: Option<bool>,
}

impl KnownNaming {
    pub(super) fn has_names(self) -> bool {
        self.has_header == Some(true) || self.has_row_names == Some(true)
    }

    pub(super) fn allows_both(self) -> bool {
        self.has_header != Some(false) && self.has_row_names != Some(false)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Naming {
    pub(super) has_header: bool,
    pub(super) has_row_names: bool,
}

impl Naming {
    const NONE: Self = Self { has_header: false, has_row_names: false };
    const COLUMNS: Self = Self { has_header: true, has_row_names: false };
    const ROWS: Self = Self { has_header: false, has_row_names: true };
    const BOTH: Self = Self { has_header: true, has_row_names: true };

    /// No line is blank.
    pub(super) fn find(
        first: &Line,
        body: &[Line],
        known: KnownNaming,
        context: &mut Context,
    ) -> Self {
        let signs = Signs::new(first, body, context.options);
        let inferred = Self::infer(&signs);
        let has_words = signs.top.words > 0;
        let (has_header, has_row_names) = match (known.has_header, known.has_row_names) {
            (Some(has_header), Some(has_row_names)) => (has_header, has_row_names),
            (None, None) => {
                context.doubts.extend(signs.doubt_empty_corner().filter(|_| inferred.has_header));
                return inferred;
            }
            (Some(true), None) if inferred.has_header => return inferred,
            (Some(true), None) => (true, signs.corner.is_empty() || signs.left_holds_names()),
            (Some(false), None) => (false, is_text(signs.corner) || signs.left.words > 0),
            // Without a header the weights would be square.
            (None, Some(true)) => (has_words || first.len() != body.len() + 2, true),
            (None, Some(false)) => {
                (signs.words_in_first_line > 0 || first.used() == body.len(), false)
            }
        };
        Self { has_header, has_row_names }
    }

    /// Decides by the first rule that fits.
    fn infer(signs: &Signs) -> Self {
        if signs.body.is_empty() {
            // One line is a chain of one state: its weight, perhaps after its name.
            let is_named = is_text(signs.corner) && signs.first.used() == 2;
            if is_named { Self::ROWS } else { Self::NONE }
        } else if signs.is_header_without_corner() {
            Self::BOTH
        } else if signs.are_words_parameters() {
            Self::NONE
        } else if signs.is_named_row() {
            Self::ROWS
        } else if signs.words_in_first_line > 0 {
            signs.under_words()
        } else if signs.has_names_around_empty_corner() {
            Self::BOTH
        } else if signs.numbers_the_columns() {
            Self::COLUMNS
        } else {
            Self::NONE
        }
    }
}

/// Whether a cell is a usual heading for the column of row names.
pub(super) fn is_corner(cell: &str) -> bool {
    is_one_of(cell, &FROM) || is_one_of(cell, &["state", "states", "name", "index", "unnamed: 0"])
}

/// Whether the first line is one cell shorter than the rest, as R writes a header.
pub(super) fn lacks_corner(first: &Line, body: &[Line]) -> bool {
    let widest = body.iter().map(Line::used).max();
    !first.cell(0).is_empty()
        && widest == Some(first.used() + 1)
        && body.iter().all(|row| row.len() != first.len())
}

/// The cells along one side of a table, without the corner. They may be names or weights.
struct Side<'a> {
    cells: Vec<&'a str>,
    distinct: HashSet<&'a str>,
    /// How many of the cells are words and not numbers.
    words: usize,
}

impl<'a> Side<'a> {
    fn new(cells: impl Iterator<Item = &'a str>) -> Self {
        let cells: Vec<_> = cells.collect();
        let words = cells.iter().filter(|cell| is_text(cell)).count();
        Self { distinct: cells.iter().copied().collect(), words, cells }
    }

    /// Names are never empty and never repeat.
    fn could_be_names(&self) -> bool {
        self.distinct.len() == self.cells.len() && !self.distinct.contains("")
    }

    fn is_all_words(&self) -> bool {
        self.words == self.cells.len()
    }
}

/// What the first line and the first column show.
struct Signs<'a> {
    first: &'a Line,
    body: &'a [Line],
    corner: &'a str,
    /// The first line after the corner, and the first column below it.
    top: Side<'a>,
    left: Side<'a>,
    words_in_first_line: usize,
    options: &'a Options,
}

impl<'a> Signs<'a> {
    fn new(first: &'a Line, body: &'a [Line], options: &'a Options) -> Self {
        let corner = first.cell(0);
        let top = Side::new(first.cells().take(first.used()).skip(1));
        let left = Side::new(body.iter().map(|row| row.cell(0)));
        let words_in_first_line = top.words + usize::from(is_text(corner));
        Self { first, body, corner, top, left, words_in_first_line, options }
    }

    /// Whether the lines would make a square matrix if none of their cells were names.
    fn is_square(&self) -> bool {
        self.body.len() + 1 == self.first.len()
    }

    /// Whether both sides could be names, and some state is on both.
    fn sides_share_names(&self) -> bool {
        self.left.could_be_names()
            && self.top.could_be_names()
            && !self.top.distinct.is_disjoint(&self.left.distinct)
    }

    /// Whether the rows count up under named columns, as pandas writes a frame with no index.
    fn has_row_numbers(&self) -> bool {
        self.is_square()
            && self.body.len() > 1
            && self.top.could_be_names()
            && counts_up(self.left.cells.iter().copied())
    }

    /// Whether the first line is R's header. A short row of weights would show no sign of names.
    fn is_header_without_corner(&self) -> bool {
        lacks_corner(self.first, self.body)
            && self.left.could_be_names()
            && (self.left.words > 0
                || self.words_in_first_line > 0
                || self.sides_share_names()
                || counts_up(self.first.cells()))
    }

    /// Whether a square has words that cannot be its names, since the first line has a number twice, or has
    /// numbers while there are words inside.
    fn are_words_parameters(&self) -> bool {
        let has_words_inside = || self.body.iter().any(|row| row.cells().skip(1).any(is_text));
        self.is_square()
            && is_text(self.corner)
            && !is_corner(self.corner)
            && self.top.words < self.top.cells.len()
            && !self.top.distinct.contains("")
            && !self.sides_share_names()
            && (!self.top.could_be_names() || has_words_inside())
    }

    /// Whether the first line is a row like the others: a word, and then mostly numbers.
    fn is_named_row(&self) -> bool {
        is_text(self.corner)
            && self.left.is_all_words()
            && !self.sides_share_names()
            && 2 * self.top.words < self.top.cells.len()
    }

    /// The naming when the first line has words in it.
    fn under_words(&self) -> Naming {
        let corner_heads_names = self.corner.is_empty() || is_corner(self.corner);
        if !corner_heads_names && self.are_words_bad_cells() {
            Naming::NONE
        } else if corner_heads_names || self.left_holds_names() {
            Naming::BOTH
        } else {
            Naming::COLUMNS
        }
    }

    /// Whether a square of numbers has a stray word in its first row, and no other sign of names.
    fn are_words_bad_cells(&self) -> bool {
        self.is_square()
            && self.words_in_first_line < self.first.used()
            && self.left.words == 0
            && !self.sides_share_names()
            && !self.has_row_numbers()
    }

    /// Whether the first column holds names, although the corner could name a state.
    fn left_holds_names(&self) -> bool {
        let count =
            |fits: &dyn Fn(&str) -> bool| self.first.filled().filter(|cell| fits(cell)).count();
        let among = |names: &[String]| count(&|cell| names.iter().any(|name| name == cell));
        let figures = count(&is_total) + among(&self.options.reward_column);
        let states = self.first.used().saturating_sub(figures);
        let is_a_heading = |cell: &&str| is_text(cell) && self.top.distinct.contains(cell);
        // Rows without names are matched by position, so there must be one for each column.
        !(states.saturating_sub(among(&self.options.drop))..=states).contains(&self.body.len())
            || self.left.is_all_words()
            || self.left.cells.iter().any(is_a_heading)
            || (self.left.could_be_names() && self.top.distinct.is_subset(&self.left.distinct))
    }

    fn has_names_around_empty_corner(&self) -> bool {
        self.corner.is_empty()
            && (self.sides_share_names()
                || self.has_row_numbers()
                || (self.left.words > 0 && self.left.could_be_names()))
    }

    /// An empty corner in a square of numbers may also be a weight of 0 that was left out. Then
    /// other zeros would be left out too, and none would be written.
    fn doubt_empty_corner(&self) -> Option<Doubt> {
        if !self.corner.is_empty()
            || !self.is_square()
            || self.words_in_first_line + self.left.words > 0
        {
            return None;
        }
        let has_gaps = self.body.iter().any(|row| row.filled().count() < self.first.used());
        let are_names = if self.sides_share_names() {
            !has_gaps || self.first.cell(1) == "0"
        } else {
            !has_gaps && self.left.cells[0] == "0"
        };
        let sign = Fault::new("the first row and column could be names or weights")
            .at(self.first.at)
            .offering(Setting::off("header"), "if they are weights");
        let plain = Remedy::using(Setting::on("header"), "if they are names");
        (!are_names).then(|| Doubt::settled_by(sign, plain))
    }

    /// Whether the first line counts up, and a square matrix remains below it.
    fn numbers_the_columns(&self) -> bool {
        let width = self.first.used();
        self.body.len() == width && counts_up(self.first.cells().take(width))
    }
}
