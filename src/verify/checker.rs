//! The value of a property's tree in some states.

use super::quantity::Quantity;
use super::scope::is_plain;
use super::verdict::Outcome;
use crate::language::compiler::Compiler;
use crate::language::failure::Failure;
use crate::language::operators::{Comparison, Operator};
use crate::language::sources::Sources;
use crate::language::states::States;
use crate::language::syntax::tree::{Expression, Form, Step, Summary};
use crate::language::term::Type;
use crate::message::fault::{Fault, Parsed};
use crate::{Chain, Error, Precision, Result};

/// The digits beyond those that are asked for, in each further try. Fractions are tried before the last.
const MORE_DIGITS: [usize; 3] = [4, 24, 200];

pub(super) struct Checker<'a> {
    pub(super) chain: &'a Chain,
    pub(super) compiler: Compiler<'a>,
    pub(super) sources: &'a Sources,
    /// In the order that properties number them.
    pub(super) rewards: &'a [String],
    pub(super) initial: &'a [usize],
    pub(super) has_spared_fractions: &'a std::cell::Cell<bool>,
}

/// The precisions to try after a first one of so many digits.
fn retries(digits: usize) -> [Precision; 4] {
    let [first, second, last] = MORE_DIGITS.map(|more| Precision::Digits(digits + more));
    [first, second, Precision::Exact, last]
}

impl<'a> Checker<'a> {
    pub(super) fn outcome(
        &mut self,
        property: &Expression,
        precision: Precision,
    ) -> Result<Outcome> {
        if self.is_truth(property)? {
            return Ok(Outcome::Truth(!self.truths(property, self.initial)?.contains(&false)));
        } else if let (Precision::Floats, Some(digits)) = (precision, precision.digits()) {
            return self.outcome(property, Precision::Digits(digits)).map(Outcome::in_floats);
        }
        let digits = if let Precision::Digits(digits) | Precision::ExactIfCheap(digits) = precision
        {
            digits
        } else {
            Precision::USUAL_DIGITS
        };
        // Arithmetic on rounded numbers needs more digits than it gives.
        let is_worked = precision.digits().is_some() && matches!(property.form, Form::Fold(..));
        for own in [precision].into_iter().filter(|_| !is_worked).chain(retries(digits)) {
            let numbers = self.numbers(property, self.initial, own)?;
            let are_decimals = precision.digits().is_some() || own != precision;
            let has_own_digits =
                own == precision || own == Precision::Exact && digits == Precision::USUAL_DIGITS;
            let cell = |own: &Quantity| own.cell(digits, are_decimals, has_own_digits);
            let Some(cells) = numbers.iter().map(cell).collect::<Option<Vec<_>>>() else {
                continue;
            };
            if cells.iter().all(|cell| *cell == cells[0]) {
                return Ok(Outcome::Number(cells[0].clone()));
            }
            let [least, most] = [Operator::Min, Operator::Max]
                .map(|operator| self.reduced(numbers.clone(), operator, property.at));
            if let Some((least, most)) = cell(&least?).zip(cell(&most?)) {
                return Ok(Outcome::Range(least, most));
            }
        }
        Err(self.refusal(
            property.at,
            "the digits of this value could not be proved",
            "ask for its parts one by one",
        ))
    }

    pub(super) fn refusal(&self, at: usize, statement: &str, advice: &str) -> Error {
        self.sources.error(Fault::new(statement).at(at).advising(advice))
    }

    fn placed<T>(&self, parsed: Parsed<T>) -> Result<T> {
        parsed.map_err(|fault| self.sources.error(fault))
    }

    pub(super) fn worked<T>(&self, outcome: Result<T, Failure>, at: usize) -> Result<T> {
        self.placed(outcome.map_err(|failure| failure.fault(at)))
    }

    pub(super) fn compiled<T>(
        &mut self,
        compile: impl FnOnce(&mut Compiler<'a>) -> Parsed<T>,
    ) -> Result<T> {
        compile(&mut self.compiler).map_err(|fault| self.sources.error(fault))
    }

    fn is_truth(&mut self, expression: &Expression) -> Result<bool> {
        Ok(match &expression.form {
            _ if is_plain(expression, &self.compiler) => {
                self.compiled(|own| own.compile(expression))?.of_type == Type::Truth
            }
            Form::Cases(_, last) => self.is_truth(last)?,
            Form::Filter(filter) if matches!(filter.summary, Summary::First | Summary::Only) => {
                self.is_truth(&filter.property)?
            }
            Form::Filter(filter) => matches!(filter.summary, Summary::All | Summary::Any),
            form => !matches!(form, Form::Query(_) | Form::Fold(..) | Form::Round(..)),
        })
    }

    pub(super) fn everywhere(&mut self, expression: &Expression) -> Result<Vec<bool>> {
        self.truths(expression, &Vec::from_iter(0..self.chain.model.len()))
    }

    pub(super) fn truths(
        &mut self,
        expression: &Expression,
        states: &[usize],
    ) -> Result<Vec<bool>> {
        if is_plain(expression, &self.compiler) {
            let term = self.compiled(|own| own.truth(expression))?;
            return self.placed(match States::of(&self.chain.model) {
                Some(built) => built.truths(&term, Some(states)),
                None => term.holds(&[]).map(|holds| vec![holds; states.len()]).map_err(Fault::from),
            });
        } else if !self.is_truth(expression)? {
            return Err(self.refusal(
                expression.at,
                "a condition is needed, and this is a number",
                "compare it with something",
            ));
        }
        match &expression.form {
            Form::Label(name) => self.labelled(name, expression.at, states),
            Form::Not(inner) => {
                Ok(self.truths(inner, states)?.into_iter().map(|holds| !holds).collect())
            }
            Form::All(parts) => self.joined(true, parts, states),
            Form::Any(parts) => self.joined(false, parts, states),
            Form::Compare(comparison, sides) => self.compared(*comparison, sides, states),
            Form::Cases(cases, last) => self.by_cases(cases, last, states, &mut Self::truths),
            Form::Filter(filter) => {
                let among = self.filtered(filter, expression.at)?;
                let truths = self.truths(&filter.property, &among)?;
                Ok(vec![
                    if filter.summary == Summary::Any {
                        truths.contains(&true)
                    } else {
                        !truths.contains(&false)
                    };
                    states.len()
                ])
            }
            _ => unreachable!("it is a number, or plain"),
        }
    }

    fn labelled(&self, name: &str, at: usize, states: &[usize]) -> Result<Vec<bool>> {
        let (model, mut marked) = (&self.chain.model, vec![false; self.chain.model.len()]);
        let members = match name {
            _ if name != "init"
                && (model.labels.iter().any(|(own, _)| own == name)
                    || model.names.find(name).is_some()) =>
            {
                model.select(name)?
            }
            "init" => self.initial.into(),
            "deadlock" => (0..model.len()).filter(|&state| model.lacks_moves(state)).collect(),
            _ => {
                let known = self
                    .compiler
                    .labels()
                    .chain(model.labels.iter().map(|(name, _)| name.as_str()))
                    .map(String::from);
                let known = Vec::from_iter(std::collections::BTreeSet::from_iter(known));
                return self.placed(Err(Fault::from(Error::UnknownLabel {
                    name: name.into(),
                    known,
                })
                .at(at)));
            }
        };
        members.into_iter().for_each(|state| marked[state] = true);
        Ok(states.iter().map(|&state| marked[state]).collect())
    }

    /// A part is asked only where those before it have left the answer open.
    fn joined(
        &mut self,
        are_all: bool,
        parts: &[Expression],
        states: &[usize],
    ) -> Result<Vec<bool>> {
        let mut truths = vec![are_all; states.len()];
        for part in parts {
            let open = Vec::from_iter(
                states
                    .iter()
                    .zip(&truths)
                    .filter_map(|(&state, &own)| (own == are_all).then_some(state)),
            );
            let found = self.truths(part, &open)?;
            truths
                .iter_mut()
                .filter(|own| **own == are_all)
                .zip(found)
                .for_each(|(own, found)| *own = found);
        }
        Ok(truths)
    }

    fn by_cases<T>(
        &mut self,
        cases: &[[Expression; 2]],
        last: &Expression,
        states: &[usize],
        value: &mut ValueOf<Self, T>,
    ) -> Result<Vec<T>> {
        let (mut open, mut found) = (states.to_vec(), Vec::new());
        for [condition, then] in cases {
            let mut holds = self.truths(condition, &open)?.into_iter();
            let chosen = Vec::from_iter(open.extract_if(.., |_| holds.next() == Some(true)));
            found.extend(value(self, then, &chosen)?.into_iter().zip(chosen));
        }
        found.extend(value(self, last, &open)?.into_iter().zip(open));
        found.sort_by_key(|(_, state)| *state);
        Ok(found.into_iter().map(|(value, _)| value).collect())
    }

    /// Each try asks only from the states that are still in doubt.
    fn compared(
        &mut self,
        comparison: Comparison,
        [left, right]: &[Expression; 2],
        states: &[usize],
    ) -> Result<Vec<bool>> {
        if matches!(comparison, Comparison::Equal | Comparison::Unequal) && self.is_truth(left)? {
            let pairs = self.truths(left, states)?.into_iter().zip(self.truths(right, states)?);
            return Ok(pairs.map(|(a, b)| comparison.holds(a.cmp(&b))).collect());
        }
        let is_extreme = is_plain(right, &self.compiler)
            && self
                .compiler
                .constant(right, Type::Real)
                .is_ok_and(|own| matches!(own.as_whole(), Some(0 | 1)));
        let (mut truths, first) =
            (vec![None; states.len()], Precision::Digits(Precision::USUAL_DIGITS));
        for precision in [if self.chain.model.has_parameters() { Precision::Exact } else { first }]
            .into_iter()
            .chain(retries(Precision::USUAL_DIGITS).into_iter().skip(1))
        {
            let open = Vec::from_iter(
                states
                    .iter()
                    .zip(&truths)
                    .filter_map(|(&state, own)| own.is_none().then_some(state)),
            );
            let numbers = match &left.form {
                Form::Query(query) if is_extreme => {
                    self.query(query, left.at, &open, precision, true)?
                }
                _ => self.numbers(left, &open, precision)?,
            };
            let pairs = numbers.into_iter().zip(self.numbers(right, &open, precision)?);
            for (own, (a, b)) in truths.iter_mut().filter(|own| own.is_none()).zip(pairs) {
                *own = self.worked(a.satisfies(comparison, &b), left.at)?;
            }
            if let Some(truths) = truths.iter().copied().collect() {
                return Ok(truths);
            }
        }
        Err(self.refusal(
            left.at,
            "this is too near its threshold to decide",
            "ask for its value with =?",
        ))
    }

    pub(super) fn numbers(
        &mut self,
        expression: &Expression,
        states: &[usize],
        precision: Precision,
    ) -> Result<Vec<Quantity>> {
        if is_plain(expression, &self.compiler) {
            let term = self.compiled(|own| own.of_type(expression, Type::Real))?.term;
            let numbers = match States::of(&self.chain.model) {
                Some(built) => built.numbers(&term, Some(states)),
                None => {
                    term.real(&[]).map(|number| vec![number; states.len()]).map_err(Fault::from)
                }
            };
            return Ok(self.placed(numbers)?.into_iter().map(Quantity::Exact).collect());
        }
        match &expression.form {
            _ if self.is_truth(expression)? => Err(self.refusal(
                expression.at,
                "a number is needed, and this is true or false",
                "write (condition ? 1 : 0)",
            )),
            Form::Query(query) => self.query(query, expression.at, states, precision, false),
            Form::Filter(filter) => {
                Ok(vec![self.summary(filter, expression.at, precision)?; states.len()])
            }
            Form::Cases(cases, last) => {
                self.by_cases(cases, last, states, &mut |own, value, states| {
                    own.numbers(value, states, precision)
                })
            }
            Form::Round(rounding, inner) => Ok(self
                .numbers(inner, states, precision)?
                .into_iter()
                .map(|own| own.rounded(*rounding))
                .collect()),
            Form::Fold(first, steps) => {
                let mut values = self.numbers(first, states, precision)?;
                for Step { operator, at, operand } in steps {
                    let pairs = values.into_iter().zip(self.numbers(operand, states, precision)?);
                    values =
                        self.worked(pairs.map(|(a, b)| a.then(*operator, b)).collect(), *at)?;
                }
                Ok(values)
            }
            _ => unreachable!("it is a truth, or plain"),
        }
    }
}

/// Gives an expression's values in some states, which ascend.
type ValueOf<'v, C, T> = dyn FnMut(&mut C, &Expression, &[usize]) -> Result<Vec<T>> + 'v;
