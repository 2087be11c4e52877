//! A quick way through one line of a large generated list.
//!
//! A line is plain if none of the general reader's rules applies to it: it needs no trimming, it is
//! no comment, rule, total or repeated header, and it has no fault. Any other line is left to that
//! reader.

use std::ops::Range;

use dashu_ratio::RBig;

use super::columns::Columns;
use super::header::Header;
use super::line_end::{after_line_break, any_weight};
use super::named_moves::NamedMoves;
use super::numbered_lines::{add_numbered_lines, add_rest_of_row};
use crate::format::text::delimited::{is_padding, is_rule_mark};
use crate::format::text::separators::NumberStyle;
use crate::notation::digits::{first_eight, short_word};
use crate::notation::short::ShortNumber;

/// What each cell of a line holds.
pub(super) struct LineLayout<'a> {
    delimiter: u8,
    style: NumberStyle,
    roles: Vec<Role>,
    /// How many columns at the start of a line say just which row its move leaves. It is 0 if others come between.
    source_columns: usize,
    from_heading: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    From,
    Action,
    To,
    Weight,
    Reward,
    Unread,
}

/// A reward's cell.
enum Amount {
    Whole(i64),
    Other(RBig),
}

/// Where a name stands in the text, and the number that it spells, if that is known.
#[derive(Clone, Copy, Default)]
struct Name {
    start: usize,
    end: usize,
    number: Option<usize>,
}

impl Name {
    #[inline(always)]
    fn text(self, text: &str) -> &str {
        &text[self.start..self.end]
    }

    #[inline(always)]
    fn intern(self, text: &str, moves: &mut NamedMoves) -> usize {
        match self.number {
            Some(number) => moves.names.intern_number(number, || self.text(text)),
            None => moves.names.intern(self.text(text)),
        }
    }
}

/// What one line leaves for the next.
#[derive(Default)]
struct Scratch {
    amounts: Vec<Amount>,
    source: Source,
}

/// Where the cells stand that named the latest row. A row's moves mostly stand together, so these are only compared.
#[derive(Default)]
struct Source {
    cells: Range<usize>,
    row: usize,
}

impl<'a> LineLayout<'a> {
    /// Gives `None` if lines under this header are never plain.
    pub(super) fn of(
        delimiter: u8,
        style: NumberStyle,
        header: &'a Header,
        columns: &Columns,
    ) -> Option<Self> {
        let role = |column: usize| match Some(column) {
            _ if column == columns.from => Role::From,
            _ if column == columns.to => Role::To,
            own if own == columns.action => Role::Action,
            own if own == columns.weight => Role::Weight,
            _ if columns.further.contains(&column) => Role::Reward,
            _ => Role::Unread,
        };
        let roles: Vec<_> = (0..header.cells.len()).map(role).collect();
        let is_source = |role: &&Role| matches!(role, Role::From | Role::Action);
        let leading = roles.iter().take_while(is_source).count();
        let source_columns =
            if leading == roles.iter().filter(is_source).count() { leading } else { 0 };
        let from_heading = if header.is_written { &header.cells[columns.from] } else { "" };
        b",;\t| ".contains(&delimiter).then_some(Self {
            delimiter,
            style,
            roles,
            source_columns,
            from_heading,
        })
    }

    /// Adds the plain lines from an offset on, and skips empty ones. Gives the offset of the first
    /// other line.
    pub(super) fn add_lines(&self, text: &str, mut at: usize, moves: &mut NamedMoves) -> usize {
        let (is_bare, mut scratch) =
            (self.roles == [Role::From, Role::To, Role::Weight], Scratch::default());
        let rewards = self.roles[self.source_columns..].strip_prefix(&[Role::To, Role::Weight]);
        let rewards =
            rewards.filter(|roles| roles.iter().all(|role| *role == Role::Reward)).map(<[_]>::len);
        loop {
            if is_bare {
                at = add_numbered_lines(moves, text, at, self.delimiter, self.style);
            } else if let (Some(rewards), Source { cells, row }) = (rewards, &scratch.source)
                && moves.draft.has_just_left(*row)
            {
                at = add_rest_of_row(moves, text, at, self.delimiter, cells.clone(), rewards);
            }
            match self
                .add_line(text, at, moves, &mut scratch)
                .or_else(|| after_line_break(text.as_bytes(), at))
            {
                Some(next) => at = next,
                None => return at,
            }
        }
    }

    /// Adds the line at an offset if it is plain, and gives the offset of the next.
    #[inline(always)]
    fn add_line(
        &self,
        text: &str,
        at: usize,
        moves: &mut NamedMoves,
        Scratch { amounts, source }: &mut Scratch,
    ) -> Option<usize> {
        let bytes = text.as_bytes();
        let is_same_row =
            !source.cells.is_empty() && bytes[at..].starts_with(&bytes[source.cells.clone()]);
        let (skipped, mut start) =
            if is_same_row { (self.source_columns, at + source.cells.len()) } else { (0, at) };
        let (mut from, mut action, mut to) = (Name::default(), None, Name::default());
        let (mut weight, mut long_weight, mut end, mut source_end) =
            (ShortNumber::whole(1), None, at, at);
        amounts.clear();
        for (column, role) in self.roles.iter().enumerate().skip(skipped) {
            if column > skipped {
                start = (*bytes.get(end)? == self.delimiter).then_some(end + 1)?;
            }
            if column == self.source_columns {
                source_end = start;
            }
            match role {
                Role::From => (from, end) = self.name(text, start)?,
                Role::To => (to, end) = self.name(text, start)?,
                Role::Action => {
                    (action, end) = self.name(text, start).map(|(name, end)| (Some(name), end))?
                }
                Role::Unread => end = self.name(text, start)?.1,
                Role::Reward => end = self.amount(bytes, start, amounts)?,
                Role::Weight => match self.short_number(bytes, start) {
                    Some(short) => (weight, end) = short,
                    None => {
                        (long_weight, end) = any_weight(text, start, self.delimiter, self.style)
                            .map(|(long, end)| (Some(long), end))?
                    }
                },
            }
        }
        let next = after_line_break(bytes, end)?;
        if !is_same_row {
            let state = (from.text(text) != self.from_heading).then(|| from.intern(text, moves))?;
            let row =
                action.map_or(state, |action| moves.draft.action_row(state, action.text(text)));
            *source = Source { cells: at..source_end, row };
        }
        let ends = (source.row, to.intern(text, moves));
        match long_weight {
            Some(weight) => moves.draft.push_number(at, ends, weight),
            None => moves.draft.push_short(at, ends, weight),
        }
        for (reward, amount) in amounts.iter_mut().enumerate() {
            match amount {
                Amount::Whole(whole) => moves.draft.builder.earn_whole(reward, *whole),
                Amount::Other(number) => {
                    moves.draft.builder.earn(reward, std::mem::take(number).into())
                }
            }
        }
        Some(next)
    }

    #[inline(always)]
    fn ends_cell(&self, bytes: &[u8], at: usize) -> bool {
        bytes.get(at).is_some_and(|&byte| byte == self.delimiter || byte == b'\n' || byte == b'\r')
    }

    /// The short number that fills the cell at an offset, and the offset of the cell's end.
    #[inline(always)]
    fn short_number(&self, bytes: &[u8], at: usize) -> Option<(ShortNumber, usize)> {
        if let Some((count, length)) = short_word(first_eight(bytes.get(at..)?))
            && self.ends_cell(bytes, at + length)
        {
            return Some((ShortNumber::whole(count), at + length));
        }
        let (number, rest) = ShortNumber::scan(&bytes[at..])?;
        let end = bytes.len() - rest.len();
        (self.ends_cell(bytes, end) && (number.decimal.is_none() || self.style.trusts_points()))
            .then_some((number, end))
    }

    /// Appends the amount in the cell at an offset, and gives the offset of the cell's end.
    #[inline(always)]
    fn amount(&self, bytes: &[u8], at: usize, amounts: &mut Vec<Amount>) -> Option<usize> {
        let is_negative = *bytes.get(at)? == b'-';
        let (size, end) = self.short_number(bytes, at + usize::from(is_negative))?;
        let top = if is_negative { -i128::from(size.numerator) } else { size.numerator.into() };
        amounts.push(match i64::try_from(top) {
            Ok(whole) if size.denominator == 1 => Amount::Whole(whole),
            _ => Amount::Other(RBig::from_parts(top.into(), size.denominator.into())),
        });
        // Only the other cells can say what `2.000` is.
        size.decimal.is_none_or(|decimal| decimal.places != 3 || decimal.float < 1.0).then_some(end)
    }

    /// The name in the cell at an offset, without any quotes, and the offset of the cell's end.
    #[inline(always)]
    fn name(&self, text: &str, at: usize) -> Option<(Name, usize)> {
        let bytes = text.as_bytes();
        if let Some((number, length)) = short_word(first_eight(bytes.get(at..)?))
            && self.ends_cell(bytes, at + length)
        {
            let number = (bytes[at] != b'0' || length == 1).then_some(number as usize);
            return Some((Name { start: at, end: at + length, number }, at + length));
        }
        let is_quoted = *bytes.get(at)? == b'"';
        let (start, closer) = if is_quoted { (at + 1, b'"') } else { (at, self.delimiter) };
        let end = start + memchr::memchr3(closer, b'\n', b'\r', &bytes[start..])?;
        let name = &text[start..end];
        // A `#` may start a comment, and an apostrophe may guard a name.
        let is_plain = name.starts_with(|c| !is_padding(c) && c != '#' && c != '\'')
            && !name.chars().all(is_rule_mark)
            && !name.ends_with(is_padding)
            && (!is_quoted || bytes[end] == b'"');
        is_plain.then_some((Name { start, end, number: None }, end + usize::from(is_quoted)))
    }
}
