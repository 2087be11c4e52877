//! Moves between states that are numbered as their names first appear.

use super::columns::Columns;
use super::further_column::FurtherColumn;
use crate::chain::names::NameTable;
use crate::format::text::draft::Draft;
use crate::format::text::headings::{spells_a_number_twice, without_point_zero};
use crate::format::text::options::Options;

pub(super) struct NamedMoves {
    pub(super) names: NameTable,
    pub(super) draft: Draft,
    /// The state that the latest move left.
    latest_source: usize,
}

impl NamedMoves {
    pub(super) fn new(options: &Options) -> Self {
        Self { names: NameTable::default(), draft: Draft::new(options), latest_source: 0 }
    }

    /// Says what the weights are, whether there are actions, and which rewards there may be.
    pub(super) fn declare(&mut self, columns: &Columns, further: &[FurtherColumn]) {
        columns.kind.into_iter().for_each(|kind| self.draft.declare(kind));
        columns.action.into_iter().for_each(|_| self.draft.begin_choices());
        further.iter().for_each(|column| _ = self.draft.builder.declare_reward(&column.name));
    }

    /// Makes room for the moves on so many lines.
    pub(super) fn expect(&mut self, lines: usize) {
        self.names.expect_numbers_below(2 * lines);
        self.draft.expect(lines);
    }

    /// The row that a move leaves and the state that it enters, which are added if they are new.
    #[inline]
    pub(super) fn ends(&mut self, from: &str, action: Option<&str>, to: &str) -> (usize, usize) {
        // Lists tend to give all the moves out of a state together, which saves looking it up.
        if self.latest_source >= self.names.len() || self.names.get(self.latest_source) != from {
            self.latest_source = self.names.intern(from);
        }
        let row = match action {
            Some(action) => self.draft.action_row(self.latest_source, action),
            None => self.latest_source,
        };
        (row, self.names.intern(to))
    }

    /// Makes one state of `1` and `1.0`, if some number has both spellings.
    pub(super) fn merge_equal_numbers(&mut self) {
        if !spells_a_number_twice(&self.names) {
            return;
        }
        let mut merged = NameTable::default();
        let plain_names = self.names.iter().map(|name| without_point_zero(name).unwrap_or(name));
        let states: Vec<_> = plain_names.map(|name| merged.intern(name) as u32).collect();
        self.draft.renumber(&states);
        self.names = merged;
    }

    /// Adds the moves of a later part of the file, as if they had been read here.
    pub(super) fn append(&mut self, later: Self) {
        let states: Vec<_> =
            later.names.iter().map(|name| self.names.intern(name) as u32).collect();
        self.draft.append(later.draft, &states);
    }
}
