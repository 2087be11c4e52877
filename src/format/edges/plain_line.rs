//! A quick way through one line of a large generated list.
//!
//! A line is plain if none of the general reader's rules applies to it: it needs no trimming, it is
//! no comment, rule, total or repeated header, and it has no fault. Any other line is left to that
//! reader.

use dashu_ratio::RBig;

use super::columns::Columns;
use super::header::Header;
use super::line_end::{after_line_break, any_weight};
use super::named_moves::NamedMoves;
use super::numbered_lines::add_numbered_lines;
use crate::format::text::delimited::{is_padding, is_rule_mark};
use crate::format::text::separators::NumberStyle;
use crate::notation::digits::{first_eight, short_word};
use crate::notation::short::ShortNumber;

/// What each cell of a line holds.
pub(super) struct LineLayout<'a> {
    delimiter: u8,
    style: NumberStyle,
    roles: Vec<Role>,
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
#[derive(Clone, Copy)]
struct Amount {
    is_negative: bool,
    size: ShortNumber,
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
        let roles = (0..header.cells.len()).map(role).collect();
        let from_heading = if header.is_written { &header.cells[columns.from] } else { "" };
        b",;\t| ".contains(&delimiter).then_some(Self { delimiter, style, roles, from_heading })
    }

    /// Adds the plain lines from an offset on, and skips empty ones. Gives the offset of the first
    /// other line.
    pub(super) fn add_lines(&self, text: &str, mut at: usize, moves: &mut NamedMoves) -> usize {
        let (is_bare, mut amounts) =
            (self.roles == [Role::From, Role::To, Role::Weight], Vec::new());
        loop {
            if is_bare {
                at = add_numbered_lines(moves, text, at, self.delimiter, self.style);
            }
            match self
                .add_line(text, at, moves, &mut amounts)
                .or_else(|| after_line_break(text.as_bytes(), at))
            {
                Some(next) => at = next,
                None => return at,
            }
        }
    }

    /// Adds the line at an offset if it is plain, and gives the offset of the next. `amounts` is scratch space.
    #[inline(always)]
    fn add_line(
        &self,
        text: &str,
        at: usize,
        moves: &mut NamedMoves,
        amounts: &mut Vec<Amount>,
    ) -> Option<usize> {
        let (bytes, mut end) = (text.as_bytes(), at);
        let (mut from, mut action, mut to) = ("", None, "");
        let (mut weight, mut long_weight) = (ShortNumber::whole(1), None);
        amounts.clear();
        for (column, role) in self.roles.iter().enumerate() {
            let start = if column == 0 {
                at
            } else {
                (*bytes.get(end)? == self.delimiter).then_some(end + 1)?
            };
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
        let next = after_line_break(bytes, end).filter(|_| from != self.from_heading)?;
        let ends = moves.ends(from, action, to);
        match long_weight {
            Some(weight) => moves.draft.push_number(at, ends, weight),
            None => moves.draft.push_short(at, ends, weight),
        }
        for (reward, &Amount { is_negative, size }) in amounts.iter().enumerate() {
            let top = if is_negative { -i128::from(size.numerator) } else { size.numerator.into() };
            match size.denominator {
                1 => moves.draft.builder.earn_whole(reward, top),
                bottom => moves
                    .draft
                    .builder
                    .earn(reward, RBig::from_parts(top.into(), bottom.into()).into()),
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
        let (number, rest) = ShortNumber::scan(bytes.get(at..)?)?;
        let end = bytes.len() - rest.len();
        (self.ends_cell(bytes, end) && (number.decimal.is_none() || self.style.trusts_points()))
            .then_some((number, end))
    }

    /// Appends the amount in the cell at an offset, and gives the offset of the cell's end.
    #[inline(always)]
    fn amount(&self, bytes: &[u8], at: usize, amounts: &mut Vec<Amount>) -> Option<usize> {
        let is_negative = *bytes.get(at)? == b'-';
        let (size, end) = self.short_number(bytes, at + usize::from(is_negative))?;
        amounts.push(Amount { is_negative, size });
        // Only the other cells can say what `2.000` is.
        size.decimal.is_none_or(|decimal| decimal.places != 3 || decimal.float < 1.0).then_some(end)
    }

    /// The name in the cell at an offset, without any quotes, and the offset of the cell's end.
    #[inline(always)]
    fn name<'t>(&self, text: &'t str, at: usize) -> Option<(&'t str, usize)> {
        let bytes = text.as_bytes();
        if let Some((_, length)) = short_word(first_eight(bytes.get(at..)?))
            && self.ends_cell(bytes, at + length)
        {
            return Some((&text[at..at + length], at + length));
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
        is_plain.then_some((name, end + usize::from(is_quoted)))
    }
}
