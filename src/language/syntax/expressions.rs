//! Parsing expressions, with the precedence that PRISM's manual gives.

use super::tokens::{Kind, Parser, Token};
use super::tree::{Expression, Form, Name, Step};
use crate::language::operators::{Comparison, Operator, Rounding};
use crate::message::fault::{Parsed, refuse};
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;

/// Brackets, signs and comparisons of comparisons may stand so deep inside each other.
const MAX_DEPTH: usize = 100;

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Loosest,
    Implies,
    Iff,
    Or,
    And,
    Not,
    Equality,
    Relation,
    Sum,
    Product,
    Power,
}

fn level_of(sign: &str) -> Option<Level> {
    Some(match sign {
        "=>" => Level::Implies,
        "<=>" => Level::Iff,
        "|" => Level::Or,
        "&" => Level::And,
        "=" | "!=" => Level::Equality,
        "<" | "<=" | ">" | ">=" => Level::Relation,
        "+" | "-" => Level::Sum,
        "*" | "/" => Level::Product,
        "^" => Level::Power,
        _ => return None,
    })
}

/// The words that start or end a part of a model.
const KEYWORDS: [&str; 16] = [
    "bool",
    "const",
    "double",
    "endinit",
    "endmodule",
    "endrewards",
    "false",
    "formula",
    "global",
    "init",
    "int",
    "label",
    "module",
    "rewards",
    "system",
    "true",
];

const FUNCTIONS: [&str; 9] = ["min", "max", "floor", "ceil", "round", "pow", "mod", "log", "func"];

impl Parser<'_> {
    /// A text that is one expression.
    pub(crate) fn lone_expression(mut self) -> Parsed<Expression> {
        let expression = self.expression()?;
        if self.is_at_end() { Ok(expression) } else { Err(self.unexpected("an operator")) }
    }

    pub(super) fn name(&mut self) -> Parsed<Name> {
        match self.peek() {
            Token { kind: Kind::Word, text, at } if !KEYWORDS.contains(&text) => {
                Ok(Name { text: self.take().text.into(), at })
            }
            _ => Err(self.unexpected("a name")),
        }
    }

    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        let (mut last, mut cases) = (self.above(Level::Loosest)?, Vec::new());
        let at = last.at;
        while self.eat("?") {
            cases.push([last, self.deeper(Self::expression)?]);
            self.expect(":")?;
            last = self.above(Level::Loosest)?;
        }
        Ok(if cases.is_empty() { last } else { Form::Cases(cases, last.into()).at(at) })
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            refuse!(
                self.peek().at,
                "this is nested more than {MAX_DEPTH} deep",
                "leave out some brackets"
            );
        }
        Ok(())
    }

    pub(super) fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        let parsed = self.descend().and_then(|()| parse(self));
        self.depth = depth;
        parsed
    }

    /// An expression whose operators bind more tightly than a level.
    pub(super) fn above(&mut self, floor: Level) -> Parsed<Expression> {
        let (mut left, depth) = (self.operand()?, self.depth);
        while let Some(level) = level_of(self.peek().text).filter(|&level| level > floor) {
            left = self.row(left, level)?;
        }
        self.depth = depth;
        Ok(left)
    }

    /// Some operators of one level, with the operands after them.
    fn row(&mut self, first: Expression, level: Level) -> Parsed<Expression> {
        let (at, mut rest) = (first.at, Vec::new());
        if let Some(comparison) = Comparison::written(self.peek().text) {
            self.descend()?;
            return Ok(Form::Compare(comparison, [first, self.skip().above(level)?].into()).at(at));
        }
        while level_of(self.peek().text) == Some(level) {
            let sign = self.take();
            if self.peek().text == sign.text && level < Level::Not {
                let text = sign.text;
                refuse!(
                    sign.at,
                    "the language has no '{text}{text}', nor any conditional probability",
                    "write '{text}', or divide one chance by another"
                );
            }
            rest.push((sign, self.above(level)?));
        }
        if level >= Level::Sum {
            let step = |(sign, operand): (Token, _)| {
                Some(Step { operator: Operator::written(sign.text)?, at: sign.at, operand })
            };
            return Ok(Form::Fold(first.into(), rest.into_iter().filter_map(step).collect()).at(at));
        }
        let (count, parts) =
            (rest.len(), [first].into_iter().chain(rest.into_iter().map(|(_, operand)| operand)));
        let form = match level {
            Level::And => Form::All(parts.collect()),
            Level::Or => Form::Any(parts.collect()),
            // It groups from the right, so all but the last are premises.
            _ => Form::Any(
                parts
                    .enumerate()
                    .map(|(nth, part)| if nth < count { part.negated() } else { part })
                    .collect(),
            ),
        };
        Ok(form.at(at))
    }

    pub(super) fn skip(&mut self) -> &mut Self {
        self.take();
        self
    }

    fn operand(&mut self) -> Parsed<Expression> {
        let Token { kind, text, at } = self.peek();
        if self.has_queries
            && let Some(query) = self.query()?
        {
            return Ok(query);
        }
        let form = match (kind, text) {
            (Kind::Number, _) => number(self.take())?,
            (Kind::Quoted, _) => Form::Label(self.quoted()?.into()),
            (_, "true" | "false") => Form::Truth(self.take().text == "true"),
            (_, "!") => Form::Not(self.skip().deeper(|own| own.above(Level::Not))?.into()),
            (_, "-") => {
                let operand = self.skip().deeper(Self::operand)?;
                Form::Fold(
                    Form::Whole(0).at(at).into(),
                    vec![Step { operator: Operator::Subtract, at, operand }],
                )
            }
            (_, "(") => {
                let inner = self.skip().deeper(Self::expression)?;
                return self.close(")").map(|()| inner);
            }
            _ if FUNCTIONS.contains(&text) && self.ahead(1).text == "(" => {
                self.deeper(Self::call)?
            }
            _ => Form::Name(self.name().map_err(|_| self.unexpected("a value"))?.text),
        };
        Ok(form.at(at))
    }

    fn call(&mut self) -> Parsed<Form> {
        let (mut function, mut arguments) = (self.take(), Vec::new());
        self.expect("(")?;
        if function.text == "func" {
            function = self.take();
            self.expect(",")?;
        }
        let (Token { text, at, .. }, first) = (function, self.expression()?);
        while self.eat(",") {
            arguments.push(self.expression()?);
        }
        self.expect(")")?;
        let name = Quoted(text);
        match (Rounding::written(text), Operator::written(text)) {
            (Some(rounding), _) if arguments.is_empty() => Ok(Form::Round(rounding, first.into())),
            (Some(_), _) => refuse!(at, "{name} takes one argument", "leave out the others"),
            (_, Some(operator))
                if arguments.len() == 1
                    || !arguments.is_empty() && ["min", "max"].contains(&text) =>
            {
                Ok(Form::Fold(
                    first.into(),
                    arguments.into_iter().map(|operand| Step { operator, at, operand }).collect(),
                ))
            }
            (_, Some(_)) => refuse!(at, "{name} takes two arguments", "give it those"),
            _ => refuse!(
                at,
                "there is no function {name}",
                "use min, max, floor, ceil, round, pow, mod or log"
            ),
        }
    }
}

fn number(Token { text, at, .. }: Token) -> Parsed<Form> {
    match text.parse() {
        Ok(whole) => Ok(Form::Whole(whole)),
        Err(_) => {
            Ok(Form::Real(Numeral::parse(text).map_err(|fault| fault.at(at))?.value().into()))
        }
    }
}
