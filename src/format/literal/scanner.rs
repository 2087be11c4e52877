//! Stepping through source code: its comments, its brackets and its numbers.

use std::borrow::Cow;

use crate::Error;
use crate::chain::names::Names;
use crate::format::text::draft::Draft;
use crate::format::text::formula_cells::REST;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;
use crate::notation::expression::parse_expression;
use crate::notation::numeral::Numeral;
use crate::notation::short::ShortNumber;

pub(super) const OPENERS: [char; 3] = ['[', '{', '('];
pub(super) const CLOSERS: [char; 3] = [']', '}', ')'];
const QUOTES: [char; 2] = ['"', '\''];

/// A place in the text.
#[derive(Clone, Copy)]
pub(crate) struct Scanner<'a> {
    text: &'a str,
    pub(super) at: usize,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    /// The text without the spaces and comments at its start.
    pub(crate) fn after_comments(text: &'a str) -> &'a str {
        let mut scanner = Self::new(text, 0);
        scanner.skip_blanks();
        scanner.rest()
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Skips spaces and comments.
    #[inline]
    pub(super) fn skip_blanks(&mut self) {
        loop {
            match self.text.as_bytes()[self.at..] {
                [b' ', ..] => self.at += 1,
                [b'#', ..] | [b'/', b'/', ..] => _ = self.take_while(|c| c != '\n' && c != '\r'),
                [b'/', b'*', ..] => {
                    self.at += self.rest().find("*/").map_or(self.rest().len(), |end| end + 2)
                }
                [b'!'..=b'~', ..] => return,
                _ if self.take_while(char::is_whitespace).is_empty() => return,
                _ => {}
            }
        }
    }

    /// Skips blanks and then takes one of some ASCII characters, giving its place among them.
    #[inline]
    pub(super) fn eat(&mut self, any_of: &[char]) -> Option<usize> {
        self.skip_blanks();
        let next = char::from(*self.text.as_bytes().get(self.at)?);
        let found = any_of.iter().position(|&c| c == next)?;
        self.at += 1;
        Some(found)
    }

    /// Takes text in quotes, and tells whether they were closed.
    fn quoted(&mut self) -> Option<(&'a str, bool)> {
        let quote = QUOTES[self.eat(&QUOTES)?];
        let inside = self.take_while(|c| c != quote && c != '\n');
        Some((inside, self.eat(&[quote]).is_some()))
    }

    /// Takes an opening bracket, and the `vec!` or `new int[]` before it. Gives the closing one.
    fn open(&mut self) -> Option<char> {
        self.skip_blanks();
        if self.rest().starts_with("vec!") {
            self.at += "vec!".len();
        } else if self.rest().starts_with("new ") {
            self.take_while(|c| c.is_ascii_alphabetic() || matches!(c, ' ' | '[' | ']'));
        }
        self.eat(&OPENERS).map(|kind| CLOSERS[kind])
    }

    /// Whether a list of lists starts here. A call with one list, as in `f([1, 0])`, is none.
    pub(super) fn is_at_matrix(mut self) -> bool {
        let is_round = self.rest().starts_with('(');
        if self.eat(&OPENERS).is_none() || self.open().is_none() {
            return false;
        }
        // A third bracket may only start an expression.
        if self.open().is_some_and(|closer| is_round || closer != ')') {
            return false;
        }
        self.take_while(|c| is_round && !OPENERS.contains(&c) && !CLOSERS.contains(&c));
        !is_round
            || self.eat(&CLOSERS).is_none()
            || (self.eat(&[',']).is_some() && self.open().is_some())
    }

    /// Reads a square matrix into `draft`, and gives its size.
    pub(crate) fn matrix(&mut self, draft: &mut Draft, names: Option<&Names>) -> Parsed<usize> {
        let name = |state: usize| match names.filter(|names| state < names.len()) {
            Some(names) => names.get(state).into_owned(),
            None => state.to_string(),
        };
        let mut rows = Vec::new();
        self.list(|scanner| {
            let (row, at, mut column) = (rows.len(), scanner.at, 0);
            scanner.list(|scanner| {
                column += 1;
                scanner.push_weight(draft, (row, column - 1), || (name(row), name(column - 1)))
            })?;
            rows.push((at, column));
            Ok(())
        })?;
        check_square(&rows)
    }

    /// Reads a list in brackets, whose items have commas or spaces between them.
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let opened = self.at;
        let Some(closer) = self.open() else {
            let found = self.rest().split([',', '\n']).next().unwrap_or_default();
            let fault = Fault::new(format!("{} stands where a row should start", Quoted(found)));
            return Err(with_numpy_hint(
                fault.at(self.at).advising("put each row in brackets"),
                found,
            ));
        };
        while self.eat(&[closer]).is_none() {
            if self.rest().is_empty() || self.rest().starts_with(CLOSERS) {
                refuse!(
                    opened,
                    "a bracket on this line is never closed",
                    "add the '{closer}'",
                    "check that the file is whole"
                );
            }
            item(self)?;
            self.eat(&[',']);
        }
        Ok(())
    }

    /// Reads a number or an expression, as the weight of a move. See [`Draft::push`].
    pub(super) fn push_weight(
        &mut self,
        draft: &mut Draft,
        ends: (usize, usize),
        names: impl FnOnce() -> (String, String),
    ) -> Parsed<()> {
        if let Some((weight, rest @ [b',' | b']' | b'}', ..])) =
            ShortNumber::scan(&self.text.as_bytes()[self.at..])
        {
            draft.push_short(self.at, ends, weight);
            self.at = self.text.len() - rest.len();
            return Ok(());
        }
        let (start, number) = (*self, self.number());
        if (number.is_err() || self.is_at_operator())
            && let Some((cell, end)) = start.expression()
        {
            self.at = end;
            return draft.push_cell(start.at, ends, cell, Numeral::parse, names);
        }
        draft.push(start.at, ends, number, names)
    }

    /// Whether arithmetic goes on here. In `1 -2`, the sign starts the next entry.
    fn is_at_operator(&self) -> bool {
        match self.rest().trim_start_matches([' ', '\t']).as_bytes() {
            [b'/', b'/' | b'*', ..] => false,
            [b'*' | b'/' | b'^', ..] => true,
            [b'+' | b'-', next, ..] => {
                next.is_ascii_whitespace() || self.rest().starts_with(['+', '-'])
            }
            _ => false,
        }
    }

    /// The expression that starts here, and the offset after it. It ends at a comma or a closing bracket,
    /// or at a space that has no operator beside it.
    fn expression(mut self) -> Option<(&'a str, usize)> {
        let cell = if let Some((inside, is_closed)) = self.quoted() {
            is_closed.then_some(inside)?
        } else {
            let (start, mut depth) = (self.at, 0_usize);
            while let Some(next) = self.rest().chars().next() {
                let is_after_operator =
                    || self.text[start..self.at].trim_end().ends_with(['+', '-', '*', '/', '^']);
                match next {
                    '(' => depth += 1,
                    ')' if depth > 0 => depth -= 1,
                    ' ' | '\t' if depth > 0 || self.is_at_operator() || is_after_operator() => {
                        self.take_while(|c| c == ' ' || c == '\t');
                        continue;
                    }
                    _ if next.is_whitespace() || ",#)]}".contains(next) => break,
                    _ => {}
                }
                self.at += next.len_utf8();
            }
            &self.text[start..self.at]
        };
        (cell.trim() == REST || parse_expression(cell).is_some()).then_some((cell.trim(), self.at))
    }

    /// Reads `1`, `1 / 3`, `"1/3"`, `0.5f`, `1_000L` or `Fraction(1, 3)`.
    fn number(&mut self) -> Parsed<Numeral> {
        if let Some((inside, _)) = self.quoted() {
            return Numeral::parse(inside.trim());
        }
        let word = self.word();
        if word.is_empty() && self.rest().starts_with(OPENERS) {
            return Err(Fault::new("a list stands where a number should")
                .advising("give the matrix just two levels of brackets"));
        }
        let (top, bottom) = if (matches!(word, "Fraction" | "F" | "Rational")
            || word.starts_with("np.float")
            || word.starts_with("np.int"))
            && self.eat(&['(']).is_some()
        {
            let parts = (self.word(), self.eat(&[',', '/']).map(|_| self.word()));
            self.eat(&[')']);
            parts
        } else {
            (word, self.eat(&['/']).map(|_| self.word()))
        };
        let text = match bottom {
            Some(bottom) => format!("{}/{}", bare(top), bare(bottom)).into(),
            None => bare(top),
        };
        Numeral::parse(&text).map_err(|fault| with_numpy_hint(fault, &text))
    }

    fn word(&mut self) -> &'a str {
        self.skip_blanks();
        let ends = |c: char| {
            c.is_whitespace() || ",/#".contains(c) || OPENERS.contains(&c) || CLOSERS.contains(&c)
        };
        self.take_while(|c| !ends(c))
    }
}

/// Takes each row's offset and length, and gives the matrix's size.
pub(super) fn check_square(rows: &[(usize, usize)]) -> Parsed<usize> {
    let expected = rows.len();
    match rows.iter().enumerate().find(|(_, (_, found))| *found != expected) {
        Some((_, &(at, 0))) if expected == 1 => Err(Fault::from(Error::Empty).at(at)),
        Some((row, &(at, found))) => {
            Err(Fault::from(Error::Ragged { row, found, expected }).at(at))
        }
        None => Ok(expected),
    }
}

/// A number without its type's suffix and its underscores.
fn bare(word: &str) -> Cow<'_, str> {
    if !word.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return word.into();
    }
    let digits = word.trim_end_matches(['f', 'F', 'd', 'D', 'l', 'L', 'u', 'U', 'n']);
    if digits.contains('_') { digits.replace('_', "").into() } else { digits.into() }
}

fn with_numpy_hint(fault: Fault, found: &str) -> Fault {
    if found.starts_with("...") {
        return fault
            .advising("save the matrix with numpy.savetxt, since numpy left entries out here");
    }
    fault
}
