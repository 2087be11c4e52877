//! Code that goes on to change its matrix, so that the numbers in it are not the chain.

use super::code::Token::{self, Assign, End, Matrix, Sign, Word};
use crate::Setting;
use crate::format::text::doubt::Doubt;
use crate::format::text::options::Options;
use crate::message::fault::Fault;
use crate::message::quoting::Quoted;

/// Words that give a matrix another type, and leave its values alone.
const CONVERSIONS: &str = "DataFrame Matrix array as asarray asmatrix astype copy csr_array \
    csr_matrix double dtype float float32 float64 full int matrix np numpy object pd scipy sp \
    sparse sympy tensor tolist torch";

/// Functions that make another matrix. Any other is taken to be the code's own, as `solution` is.
const FUNCTIONS: &str = "cumsum dot exp expm flip fliplr flipud inv kron log matmul matrix_power \
    mpower multiply pow power reshape reverse rot90 sqrt tril triu";

/// Methods that change a list in place.
const MUTATORS: &str =
    "append clear extend fill insert pop push remove resize reverse sort splice swap";

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|other| other == word)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Transposes,
    Changes,
}

/// The doubts about the code around the one matrix among some tokens.
pub(super) fn doubts(text: &str, tokens: &[(usize, Token)], options: &Options) -> Vec<Doubt> {
    let statements = tokens.split(|&(_, token)| token == End).filter_map(|statement| {
        Some((statement.first()?.0, statement.iter().map(|&(_, token)| token).collect::<Vec<_>>()))
    });
    let mut statements = statements.skip_while(|(_, tokens)| !tokens.contains(&Matrix));
    let Some((at, own)) = statements.next() else { return Vec::new() };
    let (variable, value) = split_assignment(&own);
    let later = statements
        .map(|(at, tokens)| (at, variable.and_then(|variable| later_effect(&tokens, variable))));
    let effects: Vec<_> = [(at, own_effect(value))].into_iter().chain(later).collect();
    let first =
        |wanted| effects.iter().find(|&&(_, effect)| effect == Some(wanted)).map(|&(at, _)| at);
    let changed = first(Effect::Changes).map(|at| {
        let line = Quoted(text[at..].lines().next().unwrap_or_default());
        let sign = Fault::new(format!("the code changes its matrix in {line}")).at(at);
        Doubt::new(
            sign.advising("save the matrix that the code ends with"),
            "to take the numbers as they stand",
        )
    });
    let transposed = first(Effect::Transposes).filter(|_| !options.transpose).map(|at| {
        let sign = Fault::new("the code transposes the matrix").at(at);
        Doubt::new(
            sign.offering(Setting::on("transpose"), "to do so too"),
            "to take the rows as they stand",
        )
    });
    changed.into_iter().chain(transposed).collect()
}

/// The tokens outside all brackets, with their places.
fn outermost<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = (usize, Token<'a>)> + 't {
    let mut depth = 0_usize;
    tokens.iter().copied().enumerate().filter(move |(_, token)| {
        match token {
            Sign('(' | '[') => depth += 1,
            Sign(')' | ']') => depth = depth.saturating_sub(1),
            _ => return depth == 0,
        }
        false
    })
}

/// The variable that gets the matrix, and the expression that holds the matrix.
fn split_assignment<'t, 'a>(statement: &'t [Token<'a>]) -> (Option<&'a str>, &'t [Token<'a>]) {
    let head = statement.split(|&token| token == Matrix).next().unwrap_or_default();
    let Some((assign, _)) = outermost(head).filter(|&(_, token)| token == Assign).last() else {
        return (None, statement);
    };
    // A type may stand before the name, or after it and a colon.
    let declared = outermost(&head[..assign]).take_while(|&(_, token)| token != Sign(':'));
    let names =
        declared.filter_map(|(_, token)| if let Word(name) = token { Some(name) } else { None });
    (names.last(), &statement[assign + 1..])
}

fn is_operator(token: Token) -> bool {
    matches!(token, Sign('+' | '-' | '*' | '/' | '@' | '^'))
}

/// Whether the token at a place transposes: `.T`, `.t()`, `transpose` or MATLAB's `'`.
fn transposes(tokens: &[Token], place: usize) -> bool {
    match tokens[..=place] {
        [.., Word("transpose" | "transpose_" | "Transpose")]
        | [.., Sign('.'), Word("T" | "t" | "t_" | "mT")] => true,
        // A matrix may also stand in quotes.
        [.., Sign('\''), Matrix, Sign('\'')] => false,
        [.., Matrix | Word(_) | Sign(')' | '.'), Sign('\'')] => true,
        _ => false,
    }
}

fn own_effect(value: &[Token]) -> Option<Effect> {
    let changes = |&token: &Token| {
        is_operator(token) || matches!(token, Word(word) if is_among(word, FUNCTIONS))
    };
    if value.iter().any(changes) {
        return Some(Effect::Changes);
    }
    (0..value.len()).any(|place| transposes(value, place)).then_some(Effect::Transposes)
}

fn later_effect(statement: &[Token], variable: &str) -> Option<Effect> {
    if statement.windows(3).any(|call| call == [Word("fill_diagonal"), Sign('('), Word(variable)]) {
        return Some(Effect::Changes);
    }
    let outer: Vec<_> = outermost(statement).collect();
    for (index, &(place, _)) in
        outer.iter().enumerate().filter(|(_, (_, token))| *token == Word(variable))
    {
        let next: Vec<_> = outer[index + 1..].iter().take(3).map(|&(_, token)| token).collect();
        match (&statement[place + 1..], &next[..]) {
            ([Assign, value @ ..], _) => {
                return conversion(value, variable).unwrap_or(Some(Effect::Changes));
            }
            (_, [Assign, ..] | [Sign('+'), Sign('+'), ..]) => return Some(Effect::Changes),
            (_, [a, Assign, ..] | [a, Sign(_), Assign]) if is_operator(*a) => {
                return Some(Effect::Changes);
            }
            (_, [Sign('.'), Word("loc" | "iloc" | "at" | "iat"), Assign]) => {
                return Some(Effect::Changes);
            }
            (_, [Sign('.'), Word(method), ..])
                if is_among(method, MUTATORS) || method.ends_with('_') =>
            {
                return Some(Effect::Changes);
            }
            _ => {}
        }
    }
    // `Q = P.T` leaves P alone, but then Q is likely to be the chain.
    let &(assign, _) = outer.iter().find(|&&(_, token)| token == Assign)?;
    conversion(&statement[assign + 1..], variable)?
}

/// The effect of an expression that only converts or transposes the variable, if it is one.
fn conversion(value: &[Token], variable: &str) -> Option<Option<Effect>> {
    let keeps_values = |(place, token): (usize, &Token)| match token {
        _ if transposes(value, place) => true,
        Word(word) => *word == variable || is_among(word, CONVERSIONS),
        Sign('.' | ',' | '(' | ')') | Assign => true,
        _ => false,
    };
    let is_transposed = (0..value.len()).any(|place| transposes(value, place));
    (value.contains(&Word(variable)) && value.iter().enumerate().all(keeps_values))
        .then_some(is_transposed.then_some(Effect::Transposes))
}
