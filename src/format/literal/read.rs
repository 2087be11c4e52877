//! Finding the matrices in source code, and reading each.

use super::code::{Code, Syntax, Token};
use super::scanner::Scanner;
use super::{changes, matlab};
use crate::Error;
use crate::chain::model::Model;
use crate::chain::names::Names;
use crate::format::text::context::Context;
use crate::format::text::draft::Draft;
use crate::message::fault::{Parsed, refuse};
use crate::message::quoting::Quoted;

/// How far into a text its first matrix is looked for.
pub(crate) const SAMPLE_BYTES: usize = 1 << 16;

/// Whether the text is code around a matrix, and not a table with brackets in its names.
pub(crate) fn is_literal(text: &str) -> bool {
    let Some((_, at)) = Code::with_matrix(text, SAMPLE_BYTES) else { return false };
    let line = text[..at].rsplit(['\n', '\r']).next().unwrap_or_default();
    let declaration = line.trim_start().split('=').next().unwrap_or_default();
    !declaration.contains([',', ';', '\t', '"']) && !text.starts_with('"')
}

/// Reads a text that holds one matrix.
pub(crate) fn read(text: &str, context: &mut Context) -> Parsed<Model> {
    let (mut models, tokens) = read_code(text, context)?;
    if let Some(&(second, _)) = tokens.iter().filter(|(_, token)| *token == Token::Matrix).nth(1) {
        refuse!(second, "a second matrix starts here", "keep one chain in a file");
    }
    context.doubts.splice(..0, changes::doubts(text, &tokens, context.options));
    Ok(models.remove(0))
}

/// Reads every matrix in the text. There is at least one.
#[cfg(feature = "cli")]
pub(crate) fn read_all(text: &str, context: &mut Context) -> Parsed<Vec<Model>> {
    Ok(read_code(text, context)?.0)
}

type Tokens<'a> = Vec<(usize, Token<'a>)>;

/// The matrices, and the code around them.
fn read_code<'a>(text: &'a str, context: &mut Context) -> Parsed<(Vec<Model>, Tokens<'a>)> {
    let (mut code, _) = Code::with_matrix(text, text.len()).ok_or(Error::Empty)?;
    let (mut models, mut tokens) = (Vec::new(), Vec::new());
    // A number that follows only brackets and commas is left over from a broken matrix.
    let mut is_in_expression = false;
    while let Some((at, token)) = code.next() {
        match token {
            Token::Number if !is_in_expression => return refuse_stray(text, at),
            Token::Matrix => models.push(read_matrix(text, &mut code, context)?),
            _ => {}
        }
        is_in_expression = match token {
            Token::End | Token::Matrix => false,
            Token::Sign(',' | '[' | ']' | '{' | '}' | '(' | ')') => is_in_expression,
            _ => true,
        };
        tokens.push((at, token));
    }
    match tokens.last() {
        Some(&(at, Token::Sign('[' | '{'))) => refuse_stray(text, at),
        _ => Ok((models, tokens)),
    }
}

fn read_matrix(text: &str, code: &mut Code, context: &mut Context) -> Parsed<Model> {
    let (mut draft, mut scanner) = (Draft::new(context.options), Scanner::new(text, code.at));
    let states;
    (states, code.at) = match code.syntax {
        Syntax::ListOfLists => (scanner.matrix(&mut draft, None)?, scanner.at),
        Syntax::Matlab => matlab::read(text, code.at, &mut draft)?,
    };
    draft.finish(Names::Numbered(states), context)
}

fn refuse_stray<T>(text: &str, at: usize) -> Parsed<T> {
    let stray = Quoted(text[at..].lines().next().unwrap_or_default());
    refuse!(at, "{stray} is not part of a matrix", "check the brackets, as in [[0, 1], [0, 0]]")
}
