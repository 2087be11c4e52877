//! The words, numbers and signs of a text, and a parser's place among them.

use crate::language::sources::Source;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;

/// The longer ones come first.
const SIGNS: [&str; 29] = [
    "<=>", "->", "=>", "<=", ">=", "!=", "..", "(", ")", "[", "]", "{", "}", ";", ":", ",", "'",
    "?", "=", "<", ">", "!", "&", "|", "+", "-", "*", "/", "^",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    Number,
    /// Its text includes its quotes.
    Quoted,
    Sign,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) at: usize,
}

impl Token<'_> {
    pub(super) fn end(self) -> usize {
        self.at + self.text.len()
    }
}

pub(crate) struct Parser<'a> {
    source: &'a Source,
    /// The last is the end.
    tokens: Vec<Token<'a>>,
    pub(super) next: usize,
    pub(super) depth: usize,
    /// Whether an expression may hold the operators of properties.
    pub(super) has_queries: bool,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(source: &'a Source) -> Parsed<Self> {
        let (mut rest, mut tokens) = (without_blanks(&source.text), Vec::new());
        while let Some(first) = rest.chars().next() {
            let at = source.base + source.text.len() - rest.len();
            let Some((kind, length)) = first_token(rest) else {
                let found = Quoted(&first.to_string()).to_string();
                match first {
                    '"' => refuse!(at, "this name has no closing quote", "add one"),
                    '“' | '”' | '‘' | '’' | '′' => {
                        refuse!(at, "{found} is a printer's quote", "type a plain one")
                    }
                    _ => refuse!(
                        at,
                        "{found} is no part of the language",
                        "leave it out, or start a comment with //"
                    ),
                }
            };
            tokens.push(Token { kind, text: &rest[..length], at });
            rest = without_blanks(&rest[length..]);
        }
        let at = tokens.last().map_or(source.base, |last| last.end());
        tokens.push(Token { kind: Kind::End, text: "", at });
        Ok(Self { source, tokens, next: 0, depth: 0, has_queries: false })
    }

    /// The token that so many others come before.
    pub(super) fn ahead(&self, skipped: usize) -> Token<'a> {
        self.tokens[(self.next + skipped).min(self.tokens.len() - 1)]
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub(super) fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.kind != Kind::End);
        token
    }

    /// Takes the next token if it is this one.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.next += usize::from(is_next);
        is_next
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.peek().kind == Kind::End
    }

    /// Where the last token that was taken ends.
    pub(super) fn taken_end(&self) -> usize {
        self.next.checked_sub(1).map_or(self.source.base, |last| self.tokens[last].end())
    }

    pub(super) fn between(&self, start: usize, end: usize) -> &'a str {
        &self.source.text[start - self.source.base..end.max(start) - self.source.base]
    }

    pub(super) fn starts_a_line(&self) -> bool {
        self.between(self.taken_end(), self.peek().at).contains(['\n', '\r'])
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            return Ok(());
        }
        // What a line lacks at its end is marked there.
        let fault = self.unexpected(&format!("'{text}'"));
        Err(if self.starts_a_line() { fault.at(self.taken_end()) } else { fault })
    }

    pub(super) fn unexpected(&self, wanted: &str) -> Fault {
        let Token { text, at, .. } = self.peek();
        let found = if self.is_at_end() {
            "the text ends".into()
        } else {
            format!("{} comes next", Quoted(text))
        };
        Fault::new(format!("{wanted} is expected here, but {found}"))
            .at(at)
            .advising("correct the text")
    }

    /// A name in quotes, without them.
    pub(super) fn quoted(&mut self) -> Parsed<&'a str> {
        match self.peek().kind {
            Kind::Quoted => Ok(self.take().text.trim_matches('"')),
            _ => Err(self.unexpected("a name in double quotes")),
        }
    }
}

/// The text after any spaces and comments.
pub(super) fn without_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        text = match text.as_bytes() {
            [b'/', b'/', ..] => text.trim_start_matches(|own| own != '\n' && own != '\r'),
            [b'/', b'*', ..] if let Some((_, rest)) = text[2..].split_once("*/") => rest,
            _ => return text,
        };
    }
}

fn first_token(text: &str) -> Option<(Kind, usize)> {
    let bytes = text.as_bytes();
    let digits_from =
        |start: usize| start + bytes[start..].iter().take_while(|own| own.is_ascii_digit()).count();
    Some(match bytes {
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (
            Kind::Word,
            bytes.iter().take_while(|own| own.is_ascii_alphanumeric() || **own == b'_').count(),
        ),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let mut end = digits_from(0);
            if matches!(bytes[end..], [b'.', b'0'..=b'9', ..]) {
                end = digits_from(end + 1);
            }
            match bytes[end..] {
                [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                    (Kind::Number, digits_from(end + 2))
                }
                _ => (Kind::Number, end),
            }
        }
        [b'"', rest @ ..] => (
            Kind::Quoted,
            2 + memchr::memchr3(b'"', b'\n', b'\r', rest).filter(|&end| rest[end] == b'"')?,
        ),
        _ => (Kind::Sign, SIGNS.iter().find(|sign| text.starts_with(**sign))?.len()),
    })
}
