//! Cutting source code into words and signs, as far as that is alike in the usual languages.

use super::matlab;
use super::scanner::{OPENERS, Scanner};

/// How a text writes its matrices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    ListOfLists,
    Matlab,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Number,
    /// Text in quotes.
    Text,
    /// `=` or R's `<-`.
    Assign,
    /// `==`, `<=` and the like.
    Compare,
    Sign(char),
    /// A line break or a `;` outside brackets.
    End,
    /// The start of a matrix, which the caller must read or skip.
    Matrix,
}

pub(super) struct Code<'a> {
    text: &'a str,
    pub(super) syntax: Syntax,
    pub(super) at: usize,
    /// How many round and square brackets are open.
    depth: usize,
    previous: Token<'a>,
}

impl<'a> Code<'a> {
    /// The code and the offset of its first matrix, if one starts before the offset `limit`.
    pub(super) fn with_matrix(text: &'a str, limit: usize) -> Option<(Self, usize)> {
        // A matrix starts at a bracket. Most other files have none, and need not be cut into tokens.
        let start = &text.as_bytes()[..limit.min(text.len())];
        let limit = memchr::memrchr3(b'[', b'(', b'{', start)? + 1;
        [Syntax::ListOfLists, Syntax::Matlab].into_iter().find_map(|syntax| {
            let code = || Self { text, syntax, at: 0, depth: 0, previous: Token::End };
            let mut tokens = code().take_while(|&(at, _)| at < limit);
            Some((code(), tokens.find(|&(_, token)| token == Token::Matrix)?.0))
        })
    }

    /// Skips spaces and comments, and tells whether a line ended among them.
    fn skip_blanks(&self, scanner: &mut Scanner) -> bool {
        loop {
            scanner.skip_blanks();
            if self.syntax != Syntax::Matlab || !scanner.rest().starts_with('%') {
                return self.text[self.at..scanner.at].contains(['\n', '\r']);
            }
            scanner.take_while(|c| c != '\n' && c != '\r');
        }
    }

    fn is_at_matrix(&self, scanner: Scanner) -> bool {
        match self.syntax {
            Syntax::ListOfLists => scanner.is_at_matrix(),
            Syntax::Matlab => {
                matches!(self.previous, Token::End | Token::Assign | Token::Sign('(' | '*' | '-'))
                    && matlab::is_at_matrix(scanner.rest())
            }
        }
    }

    /// The token that some text starts with, and its length.
    fn token(&self, rest: &'a str, first: char) -> (Token<'a>, usize) {
        let word =
            &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())];
        match rest.as_bytes() {
            [b'0'..=b'9', ..] => (Token::Number, word.len()),
            _ if !word.is_empty() => (Token::Word(word), word.len()),
            [b'=' | b'<' | b'>' | b'!', b'=', ..] | [b'=', b'>', ..] => (Token::Compare, 2),
            [b'<', b'-', ..] => (Token::Assign, 2),
            [b'=', ..] => (Token::Assign, 1),
            [b';', ..] if self.depth == 0 => (Token::End, 1),
            [b'"' | b'\'', ..] if let Some(length) = self.text_length(rest, first) => {
                (Token::Text, length)
            }
            _ => (Token::Sign(first), first.len_utf8()),
        }
    }

    /// A quote after a value is MATLAB's transposition, and a matrix in quotes is still read.
    fn text_length(&self, rest: &str, quote: char) -> Option<usize> {
        let follows_value =
            matches!(self.previous, Token::Word(_) | Token::Matrix | Token::Sign(')' | ']' | '.'));
        let end = 1 + rest[1..].find(|c| c == quote || c == '\n' || OPENERS.contains(&c))?;
        (rest[end..].starts_with(quote) && (quote == '"' || !follows_value)).then_some(end + 1)
    }
}

/// Gives each token with its offset. After [`Token::Matrix`], the caller must move `at` on.
impl<'a> Iterator for Code<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let mut scanner = Scanner::new(self.text, self.at);
        let has_line_break = self.skip_blanks(&mut scanner);
        let (at, rest) = (scanner.at, scanner.rest());
        let first = rest.chars().next()?;
        // A chain of calls may go on at the start of a line.
        let (token, length) = if has_line_break
            && self.depth == 0
            && self.previous != Token::Assign
            && first != '.'
        {
            (Token::End, 0)
        } else if self.is_at_matrix(scanner) {
            (Token::Matrix, 0)
        } else {
            self.token(rest, first)
        };
        match token {
            Token::Sign('(' | '[') => self.depth += 1,
            Token::Sign(')' | ']') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        (self.at, self.previous) = (at + length, token);
        Some((at, token))
    }
}
