//! The markups of a lesson, and how each spells words, names and numbers.

use super::document::Span;
use crate::Formula;
use crate::message::quoting::printable;

/// What a lesson is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Markup {
    /// Plain text
    Text,
    /// Markdown, with tables
    #[cfg_attr(feature = "cli", value(alias = "md"))]
    Markdown,
    /// A whole LaTeX document
    #[cfg_attr(feature = "cli", value(alias = "tex"))]
    Latex,
    /// A whole web page
    Html,
}

impl Markup {
    pub(super) fn words(self, words: &str) -> String {
        const SYMBOLS: [(&str, &str); 8] = [
            ("⁻¹", "$^{-1}$"),
            ("²", "$^2$"),
            ("−", "$-$"),
            ("×", r"$\times$"),
            ("÷", r"$\div$"),
            ("π", r"$\pi$"),
            ("·", r"$\cdot$"),
            ("…", r"\ldots{}"),
        ];
        let symbols = SYMBOLS.iter().filter(|_| self == Self::Latex);
        symbols.fold(words.into(), |words, (symbol, command)| words.replace(symbol, command))
    }

    pub(super) fn name(self, name: &str) -> String {
        let escape = |c: char| match (self, c) {
            (
                Self::Markdown,
                '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '#' | '!'
                | ':' | '@' | '^',
            ) => format!("\\{c}"),
            (Self::Latex, '#' | '$' | '%' | '&' | '_' | '{' | '}') => format!("\\{c}"),
            (Self::Latex, '\\') => r"\textbackslash{}".into(),
            (Self::Latex, '^') => r"\textasciicircum{}".into(),
            (Self::Latex, '~') => r"\textasciitilde{}".into(),
            (Self::Latex, '"') => r"\textquotedbl{}".into(),
            // Braces stop ligatures such as `--`, and a `[` or `*` from joining the row break before it.
            (Self::Latex, '-' | '<' | '>' | '[' | '*' | '`' | '\'' | ',') => format!("{{{c}}}"),
            (Self::Html, '&') => "&amp;".into(),
            (Self::Html, '<') => "&lt;".into(),
            (Self::Html, '>') => "&gt;".into(),
            (Self::Html, '"') => "&quot;".into(),
            _ => c.into(),
        };
        printable(name).chars().map(escape).collect()
    }

    pub(super) fn number(self, number: &Formula) -> String {
        let text = format!("{number:#}");
        match self {
            Self::Latex => format!("${}$", latex(&text, number.constant().is_some())),
            Self::Markdown if number.constant().is_none() => self.name(&text),
            _ => text,
        }
    }

    pub(super) fn sentence(self, spans: &[Span]) -> String {
        // A formula needs brackets beside a sign of multiplication.
        let is_sign = |at: Option<usize>| {
            let words = at.and_then(|at| spans.get(at));
            matches!(words, Some(Span::Words(words)) if words.starts_with(" × "))
        };
        let span = |(at, span): (usize, &Span)| match span {
            Span::Number(number)
                if format!("{number:#}").contains(' ')
                    && (is_sign(at.checked_sub(1)) || is_sign(Some(at + 1))) =>
            {
                format!("({})", self.number(number))
            }
            Span::Words(words) => self.words(words),
            Span::Name(name) if self == Self::Html => format!("<bdi>{}</bdi>", self.name(name)),
            Span::Name(name) => self.name(name),
            Span::Number(number) => self.number(number),
        };
        spans.iter().enumerate().map(span).collect()
    }
}

/// A fraction or a formula, as it prints, in LaTeX's mathematics.
fn latex(text: &str, is_number: bool) -> String {
    let part = |text: &str| {
        let is_in_word = |c: &char| c.is_alphanumeric() || matches!(c, '_' | '.');
        let characters: Vec<_> = text.chars().collect();
        let pieces =
            characters.chunk_by(|a, b| is_in_word(a) && is_in_word(b)).map(String::from_iter);
        let piece = |piece: String| match piece.chars().next() {
            Some('*') => r"\,".into(),
            Some('0'..='9') if !is_number => format!("{{{piece}}}"),
            Some(first) if first.is_alphabetic() || first == '_' => {
                format!(r"\textit{{{}}}", piece.replace('_', r"\_"))
            }
            _ => piece,
        };
        pieces.map(piece).collect::<String>()
    };
    let Some((top, bottom)) = text.split_once('/') else { return part(text) };
    let (sign, top) = top.strip_prefix('-').map_or(("", top), |top| ("-", top));
    let bare = |text: &'_ str| {
        part(
            text.trim()
                .strip_prefix('(')
                .and_then(|rest| rest.strip_suffix(')'))
                .unwrap_or(text.trim()),
        )
    };
    format!(r"{sign}\frac{{{}}}{{{}}}", bare(top), bare(bottom))
}
