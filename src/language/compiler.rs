//! From an expression to a term: finding its names, expanding its formulas, renaming and checking its types.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::operators::{Comparison, Operator};
use super::syntax::model::{Constant, Definitions};
use super::syntax::tree::{Expression, Form, Name, Step};
use super::term::{HasRounded, Term, Type};
use super::typed::Typed;
use crate::Action;
use crate::chain::names::nearest;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::{Quoted, list};
use crate::number::formula::Formula;

/// The limits on an expression once its formulas are written out.
const MAX_DEPTH: usize = 400;
const MAX_SIZE: usize = 10_000_000;

/// What the user has said of some constants.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) numbers: BTreeMap<String, RBig>,
    pub(crate) truths: BTreeMap<String, bool>,
    /// Those that stay symbols.
    pub(crate) parameters: BTreeSet<String>,
}

impl Settings {
    /// Adds those of another, where this has none.
    pub(crate) fn extend(&mut self, other: &Self) {
        other.numbers.iter().for_each(|(name, value)| {
            _ = self.numbers.entry(name.clone()).or_insert(value.clone())
        });
        other
            .truths
            .iter()
            .for_each(|(name, value)| _ = self.truths.entry(name.clone()).or_insert(*value));
        self.parameters.extend(other.parameters.iter().cloned());
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.numbers.keys().chain(self.truths.keys()).chain(&self.parameters)
    }
}

/// The old and the new names in a copy of a module.
pub(super) type Renaming<'a> = HashMap<&'a str, &'a str>;

#[derive(Clone, Copy)]
enum Symbol<'a> {
    Variable(u32, Type),
    Constant(&'a Constant),
    Formula(&'a Expression),
}

pub(crate) struct Compiler<'a> {
    symbols: HashMap<&'a str, Symbol<'a>>,
    labels: HashMap<&'a str, &'a Expression>,
    settings: &'a Settings,
    has_rounded: &'a HasRounded,
    renaming: Renaming<'a>,
    /// The formulas and labels so far under this renaming, and the constants, by the place of their definition.
    done: HashMap<usize, Typed>,
    constants: HashMap<usize, Typed>,
    /// The names whose definitions are being compiled.
    open: Vec<(usize, &'a str)>,
    depth: usize,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(settings: &'a Settings, has_rounded: &'a HasRounded) -> Self {
        let (symbols, labels, renaming, done, constants, open, depth) = Default::default();
        Self { symbols, labels, settings, has_rounded, renaming, done, constants, open, depth }
    }

    fn declare(&mut self, name: &'a str, at: usize, symbol: Symbol<'a>) -> Parsed<()> {
        if self.symbols.insert(name, symbol).is_some() {
            let name = Quoted(name);
            refuse!(
                at,
                "{name} is declared twice",
                "rename one, which a copy of a module must do for each variable"
            );
        }
        Ok(())
    }

    pub(super) fn declare_variable(
        &mut self,
        name: &'a str,
        at: usize,
        number: usize,
        of_type: Type,
    ) -> Parsed<()> {
        self.declare(name, at, Symbol::Variable(number as u32, of_type))
    }

    pub(crate) fn define(
        &mut self,
        Definitions { constants, formulas, labels }: &'a Definitions,
    ) -> Parsed<()> {
        constants
            .iter()
            .try_for_each(|own| self.declare(&own.name.text, own.name.at, Symbol::Constant(own)))?;
        formulas.iter().try_for_each(|(name, body)| {
            self.declare(&name.text, name.at, Symbol::Formula(body))
        })?;
        for (Name { text, at }, body) in labels {
            if self.labels.insert(text, body).is_some() || ["init", "deadlock"].contains(&&**text) {
                let name = Quoted(text);
                refuse!(*at, "there is a label {name} already", "rename this one");
            }
        }
        // In this order, a long row of constants that each use the one before is no deep recursion.
        constants.iter().for_each(|own| _ = self.named(&own.name.text, own.name.at));
        Ok(())
    }

    /// Refuses a setting that is for no constant.
    pub(crate) fn check_settings(&self) -> Parsed<()> {
        let is_constant = |name: &&str| matches!(self.symbols.get(name), Some(Symbol::Constant(_)));
        let Some(name) = self.settings.names().find(|name| !is_constant(&name.as_str())) else {
            return Ok(());
        };
        let constants = BTreeSet::from_iter(self.symbols.keys().copied().filter(is_constant));
        let advice = if constants.is_empty() {
            "leave it out".into()
        } else {
            format!("choose from {}", list(&Vec::from_iter(constants)))
        };
        Err(Fault::new(format!("there is no constant {}", Quoted(name))).advising(advice))
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        self.labels.keys().copied()
    }

    pub(crate) fn has_label(&self, name: &str) -> bool {
        self.labels.contains_key(name)
    }

    /// Formulas are expanded first, so the new names reach into them.
    pub(super) fn rename(&mut self, renaming: &Renaming<'a>) {
        if self.renaming != *renaming {
            self.renaming.clone_from(renaming);
            self.done.clear();
        }
    }

    pub(super) fn renamed(&self, name: &'a str) -> &'a str {
        self.renaming.get(name).unwrap_or(&name)
    }

    /// The number and the type of the variable that a name stands for.
    pub(super) fn variable(&self, name: &'a Name) -> Parsed<(usize, Type)> {
        match self.symbols.get(self.renamed(&name.text)) {
            Some(Symbol::Variable(number, of_type)) => Ok((*number as usize, *of_type)),
            Some(_) => Err(Fault::new(format!("{} is no variable", Quoted(&name.text)))
                .at(name.at)
                .advising("assign only to variables")),
            None => Err(self.unknown(self.renamed(&name.text), name.at)),
        }
    }

    /// A whole number will do for a real.
    pub(crate) fn of_type(&mut self, expression: &Expression, wanted: Type) -> Parsed<Typed> {
        checked(self.compile(expression)?, wanted, expression.at)
    }

    pub(crate) fn truth(&mut self, expression: &Expression) -> Parsed<Term> {
        Ok(self.of_type(expression, Type::Truth)?.term)
    }

    /// The value of an expression that must not depend on the state.
    pub(crate) fn constant(&mut self, expression: &Expression, wanted: Type) -> Parsed<Formula> {
        match self.of_type(expression, wanted)? {
            typed if typed.is_constant() => Ok(typed.term.real(&[])?),
            _ => refuse!(expression.at, "this depends on a variable", "use only constants here"),
        }
    }

    pub(crate) fn compile(&mut self, expression: &Expression) -> Parsed<Typed> {
        self.depth += 1;
        let typed = (self.depth <= MAX_DEPTH).then(|| self.of_form(expression));
        self.depth -= 1;
        match typed.transpose()? {
            Some(typed) if typed.shape.size > MAX_SIZE => {
                refuse!(
                    expression.at,
                    "with its formulas written out, this has over {MAX_SIZE} parts",
                    "make it shorter"
                )
            }
            Some(typed) if typed.shape.depth <= MAX_DEPTH => Ok(typed),
            _ => refuse!(
                expression.at,
                "with its formulas written out, this is nested more than {MAX_DEPTH} deep",
                "make it flatter"
            ),
        }
    }

    fn of_form(&mut self, &Expression { ref form, at }: &Expression) -> Parsed<Typed> {
        match form {
            Form::Truth(truth) => Ok(Typed::whole((*truth).into(), Type::Truth)),
            Form::Whole(whole) => Ok(Typed::whole(*whole, Type::Whole)),
            Form::Real(number) => Ok(Typed::real((**number).clone().into())),
            Form::Name(name) => self.named(name, at),
            Form::Label(name) => self.label(name, at),
            Form::Not(inner) => self.of_type(inner, Type::Truth).map(Typed::negated),
            Form::All(parts) | Form::Any(parts) => self.joined(matches!(form, Form::All(_)), parts),
            Form::Compare(comparison, sides) => self.compared(*comparison, sides),
            Form::Fold(first, steps) => self.fold(first, steps),
            Form::Round(rounding, inner) => {
                self.of_type(inner, Type::Real).map(|own| own.rounded(*rounding, at))
            }
            Form::Cases(cases, last) => self.cases(cases, last),
            Form::Query(_) | Form::Filter(_) => {
                refuse!(at, "a property cannot stand here", "use only constants")
            }
        }
    }

    fn joined(&mut self, are_all: bool, parts: &[Expression]) -> Parsed<Typed> {
        let parts = parts.iter().map(|part| self.of_type(part, Type::Truth));
        Ok(Typed::joined(are_all, parts.collect::<Parsed<_>>()?))
    }

    fn compared(
        &mut self,
        comparison: Comparison,
        [left, right]: &[Expression; 2],
    ) -> Parsed<Typed> {
        let first = self.compile(left)?;
        let are_truths = first.of_type == Type::Truth
            && matches!(comparison, Comparison::Equal | Comparison::Unequal);
        let wanted = if are_truths { Type::Truth } else { Type::Real };
        Ok(checked(first, wanted, left.at)?.compared(
            comparison,
            left.at,
            self.of_type(right, wanted)?,
        ))
    }

    fn fold(&mut self, first: &Expression, steps: &[Step<Expression>]) -> Parsed<Typed> {
        let wanted = if steps[0].operator == Operator::Modulo { Type::Whole } else { Type::Real };
        let mut value = self.of_type(first, wanted)?;
        for Step { operator, at, operand } in steps {
            value = value.then(*operator, *at, self.of_type(operand, wanted)?, self.has_rounded);
        }
        Ok(value)
    }

    fn cases(&mut self, cases: &[[Expression; 2]], last: &Expression) -> Parsed<Typed> {
        let (last, mut typed) = (self.compile(last)?, Vec::with_capacity(cases.len()));
        let wanted = if last.of_type == Type::Truth { Type::Truth } else { Type::Real };
        for [condition, value] in cases {
            typed.push([self.of_type(condition, Type::Truth)?, self.of_type(value, wanted)?]);
        }
        let of_type = if typed.iter().any(|[_, value]| value.of_type == Type::Real) {
            Type::Real
        } else {
            last.of_type
        };
        Ok(Typed::by_cases(typed, last, of_type))
    }

    fn label(&mut self, name: &str, at: usize) -> Parsed<Typed> {
        let Some((&name, &body)) = self.labels.get_key_value(name) else {
            let name = Quoted(name);
            refuse!(
                at,
                "no label {name} is defined in the model",
                "write its condition in its place"
            )
        };
        self.defined(name, body.at, &mut |own| own.of_type(body, Type::Truth))
    }

    fn named(&mut self, name: &str, at: usize) -> Parsed<Typed> {
        if let Some((&name, &Symbol::Formula(body))) = self.symbols.get_key_value(name) {
            return self.defined(name, body.at, &mut |own| own.compile(body));
        }
        let name = self.renaming.get(name).copied().unwrap_or(name);
        match self.symbols.get_key_value(name) {
            Some((_, &Symbol::Variable(number, of_type))) => Ok(Typed::variable(number, of_type)),
            Some((&name, &symbol)) => {
                // What a new name stands for is not renamed again.
                let (renaming, done) =
                    (std::mem::take(&mut self.renaming), std::mem::take(&mut self.done));
                let typed = match symbol {
                    Symbol::Constant(constant) => self.of_constant(constant, at),
                    _ => self.named(name, at),
                };
                (self.renaming, self.done) = (renaming, done);
                typed
            }
            None => Err(self.unknown(name, at)),
        }
    }

    fn unknown(&self, name: &str, at: usize) -> Fault {
        let known = BTreeSet::from_iter(self.symbols.keys().copied());
        let advice = match nearest(name, known.into_iter()).filter(|_| name.len() > 1) {
            _ if self.has_label(name) || self.symbols.is_empty() => {
                format!("write a label in double quotes, as \"{name}\"")
            }
            Some(other) => format!("did you mean {}?", Quoted(&other)),
            None => "declare it".into(),
        };
        Fault::new(format!("there is no variable, constant or formula {}", Quoted(name)))
            .at(at)
            .advising(advice)
    }

    /// Compiles the definition at a place just once.
    fn defined(
        &mut self,
        name: &'a str,
        at: usize,
        compile: &mut dyn FnMut(&mut Self) -> Parsed<Typed>,
    ) -> Parsed<Typed> {
        if let Some(typed) = self.done.get(&at) {
            return Ok(typed.clone());
        } else if let Some(first) = self.open.iter().position(|(own, _)| *own == at) {
            let names = list(&Vec::from_iter(self.open[first..].iter().map(|(_, name)| name)));
            refuse!(at, "these definitions go round in a circle: {names}", "break it");
        }
        self.open.push((at, name));
        let typed = compile(self).map(Typed::shared);
        self.open.pop();
        typed.inspect(|typed| _ = self.done.insert(at, typed.clone()))
    }

    fn of_constant(
        &mut self,
        Constant { name, of_type, value }: &'a Constant,
        used_at: usize,
    ) -> Parsed<Typed> {
        if let Some(typed) = self.constants.get(&name.at) {
            return Ok(typed.clone());
        }
        let (Settings { numbers, truths, parameters }, text, quoted) =
            (self.settings, &*name.text, Quoted(&name.text));
        let as_typed = |value: Formula| match of_type {
            Type::Real => Some(Typed::real(value)),
            _ => value.as_whole().map(|whole| Typed::whole(whole, *of_type)),
        };
        let typed = match (numbers.get(text), truths.get(text), value) {
            _ if parameters.contains(text) && *of_type != Type::Truth => {
                Some(Typed::real(Formula::parameter(text)?))
            }
            (Some(number), ..) => {
                as_typed(number.clone().into()).filter(|_| *of_type != Type::Truth)
            }
            (_, Some(&truth), _) => {
                Some(Typed::whole(truth.into(), Type::Truth)).filter(|_| *of_type == Type::Truth)
            }
            (.., Some(body)) => {
                let mut compile = |own: &mut Self| own.constant(body, *of_type).map(Typed::real);
                as_typed(self.defined(text, name.at, &mut compile)?.term.real(&[])?)
            }
            _ => {
                return Err(Fault::new(format!("the constant {quoted} has no value"))
                    .at(used_at)
                    .with(Action::SetValues(vec![text.into()])));
            }
        };
        let wanted = described(*of_type);
        let Some(typed) = typed else {
            refuse!(name.at, "the value for {quoted} is not {wanted}", "give it one that is")
        };
        self.constants.insert(name.at, typed.clone());
        Ok(typed)
    }
}

fn described(of_type: Type) -> &'static str {
    match of_type {
        Type::Truth => "true or false",
        Type::Whole => "a whole number",
        Type::Real => "a number",
    }
}

fn checked(typed: Typed, wanted: Type, at: usize) -> Parsed<Typed> {
    match (typed.of_type, wanted) {
        (found, _) if found == wanted => Ok(typed),
        (Type::Whole, Type::Real) => Ok(typed),
        (Type::Real, Type::Whole) => refuse!(
            at,
            "a whole number is needed, and this is a double",
            "round it with floor, ceil or round",
            "write const double where a constant is meant to be one"
        ),
        (Type::Truth, _) => refuse!(
            at,
            "a number is needed, and this is true or false",
            "write (condition ? 1 : 0)",
            "join two comparisons with &"
        ),
        _ => {
            refuse!(at, "a condition is needed, and this is a number", "compare it with something")
        }
    }
}
