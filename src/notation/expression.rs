//! The one parser of expressions: numbers, names, `+ - * /`, whole powers, brackets, `min` and `max`.

use std::str::FromStr;

use num_traits::One;

use super::flaw::{is_numeric_date, is_placeholder};
use super::numeral::Numeral;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::number::formula::{Extreme, Flaw, Formula, MAX_DEGREE};
use crate::{Error, Result};

/// The deepest that brackets, signs and powers may nest.
const MAX_DEPTH: usize = 100;

const MAX_LENGTH: usize = 100_000;

/// The most words in one factor's coefficients times those in the other's. (1 − p)^1000 is within it.
const MAX_PRODUCT_SIZE: usize = 20_000_000;

/// Why a text gave no formula.
enum Failure {
    /// It was never meant as one.
    Other,
    Faulty(Fault),
}

/// `None` if the text is no expression at all. A date or a missing value never is.
pub(crate) fn parse_expression(text: &str) -> Option<Parsed<Formula>> {
    // In a spreadsheet, an apostrophe keeps -p from being calculated.
    let text = text.trim().strip_prefix('\'').unwrap_or(text).trim();
    if is_placeholder(text) || is_numeric_date(text) {
        return None;
    }
    let mut parser = Parser { text, rest: text };
    let whole = parser.sum(0).and_then(|formula| match formula.flaw() {
        _ if !parser.rest.trim_start().is_empty() => Err(Failure::Other),
        Some(Flaw::OverZero) => Err(parser.fault("divides by zero", "correct its denominator")),
        Some(Flaw::TooLong) => Err(parser.too_long()),
        None => Ok(formula),
    });
    match whole {
        Ok(formula) => Some(Ok(formula)),
        Err(Failure::Faulty(fault)) => Some(Err(fault)),
        Err(Failure::Other) => None,
    }
}

/// Reads numbers, names, `+ - * /`, whole powers with `^` or `**`, brackets, `min` and `max`.
impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let other = || {
            let fault = Fault::new(format!("{} is not a formula", Quoted(text)));
            Err(fault.advising("write one such as 1 - p or (2*a + b)^2/3"))
        };
        parse_expression(text).unwrap_or_else(other).map_err(|fault| fault.into_error(None, text))
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn fault(&self, flaw: &str, edit: &str) -> Failure {
        Failure::Faulty(Fault::new(format!("{} {flaw}", Quoted(self.text))).advising(edit))
    }

    fn too_long(&self) -> Failure {
        self.fault("is too long when it is multiplied out", "use lower powers, or fewer names")
    }

    /// Takes the first of some signs that comes next, if one does.
    fn eat(&mut self, signs: &[&'static str]) -> Option<&'static str> {
        let rest = self.rest.trim_start();
        let sign = signs.iter().find(|sign| rest.starts_with(**sign))?;
        self.rest = &rest[sign.len()..];
        Some(sign)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn sum(&mut self, depth: usize) -> Result<Formula, Failure> {
        let mut terms = vec![self.product(depth)?];
        while let Some(sign) = self.eat(&["+", "-", "−"]) {
            let term = self.product(depth)?;
            terms.push(if sign == "+" { term } else { -term });
        }
        // In pairs, so that a long sum is not copied for each of its terms.
        while terms.len() > 1 {
            let sum = |pair: &[Formula]| match pair {
                [a, b] if a.is_whole() && b.is_whole() => Ok(a + b),
                [a, b] => self.check_size(a, b).map(|()| a + b),
                _ => Ok(pair[0].clone()),
            };
            terms = terms.chunks(2).map(sum).collect::<Result<_, _>>()?;
        }
        Ok(terms.remove(0))
    }

    fn product(&mut self, depth: usize) -> Result<Formula, Failure> {
        let mut product = self.factor(depth)?;
        while let Some(sign) = self.eat(&["*", "×", "·", "/"]) {
            let factor = self.factor(depth)?;
            self.check_size(&product, &factor)?;
            product = if sign == "/" { product / factor } else { product * factor };
        }
        Ok(product)
    }

    fn check_size(&self, a: &Formula, b: &Formula) -> Result<(), Failure> {
        if a.words().saturating_mul(b.words()) > MAX_PRODUCT_SIZE {
            Err(self.too_long())
        } else {
            Ok(())
        }
    }

    fn factor(&mut self, depth: usize) -> Result<Formula, Failure> {
        if depth > MAX_DEPTH {
            return Err(
                self.fault(&format!("is nested over {MAX_DEPTH} deep"), "write it more simply")
            );
        } else if let Some(sign) = self.eat(&["+", "-", "−"]) {
            return self.factor(depth + 1).map(|factor| if sign == "+" { factor } else { -factor });
        }
        let base = self.atom(depth)?;
        if self.text.len() > MAX_LENGTH {
            return Err(
                self.fault(&format!("has over {MAX_LENGTH} characters"), "write it more simply")
            );
        } else if self.rest.starts_with('(') {
            return Err(self.fault(
                "is not a number",
                "write * in a product, and a number in place of any function but min and max",
            ));
        }
        match self.eat(&["^", "**"]) {
            Some(_) => self.factor(depth + 1).and_then(|exponent| self.power(&base, &exponent)),
            None => Ok(base),
        }
    }

    fn power(&self, base: &Formula, exponent: &Formula) -> Result<Formula, Failure> {
        let whole = exponent.constant().filter(|value| value.is_int());
        let exponent = whole.and_then(|value| i32::try_from(value.numerator()).ok());
        let Some(exponent) =
            exponent.filter(|exponent| exponent.unsigned_abs() as usize <= MAX_DEGREE)
        else {
            let flaw = format!("has a power that is not a whole number up to {MAX_DEGREE}");
            return Err(self.fault(&flaw, "write a number in its place"));
        };
        let (size, mut power) = (exponent.unsigned_abs(), Formula::one());
        for bit in (0..u32::BITS - size.leading_zeros()).rev() {
            self.check_size(&power, &power)?;
            power = power.pow(2);
            if size >> bit & 1 == 1 {
                self.check_size(&power, base)?;
                power = power * base;
            }
        }
        Ok(if exponent < 0 { 1 / power } else { power })
    }

    fn atom(&mut self, depth: usize) -> Result<Formula, Failure> {
        if self.eat(&["("]).is_some() {
            let inside = self.sum(depth + 1)?;
            return self.eat(&[")"]).map(|_| inside).ok_or(Failure::Other);
        }
        self.rest = self.rest.trim_start();
        if self.rest.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return self.number();
        }
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
        let word = self.take(end.unwrap_or(self.rest.len()));
        match Extreme::named(word).filter(|_| self.eat(&["("]).is_some()) {
            Some(extreme) => self.call(extreme, depth),
            None => Formula::parameter(word).map_err(|_| Failure::Other),
        }
    }

    /// The rest of a call, after its opening bracket.
    fn call(&mut self, extreme: Extreme, depth: usize) -> Result<Formula, Failure> {
        let mut arguments = vec![self.sum(depth + 1)?];
        while self.eat(&[",", ";"]).is_some() {
            arguments.push(self.sum(depth + 1)?);
        }
        match self.eat(&[")"]) {
            Some(_) if arguments.len() > 1 => Ok(extreme.of(&arguments)),
            _ => Err(self.fault(
                "lacks an argument or a bracket",
                "write a call such as min(1, 2*p), in quotes if commas separate the cells",
            )),
        }
    }

    fn number(&mut self) -> Result<Formula, Failure> {
        let bytes = self.rest.as_bytes();
        let belongs = |at: usize| match bytes[at] {
            b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E'),
            other => other.is_ascii_digit() || b".eE%".contains(&other),
        };
        let length = (0..bytes.len()).take_while(|&at| belongs(at)).count();
        // Only a date or a code is written as 12-01.
        if let [b'0', b'0'..=b'9', ..] = bytes {
            return Err(Failure::Other);
        }
        let text = self.take(length);
        match Numeral::parse(text) {
            Ok(number) => Ok(number.value().into()),
            Err(fault) if Numeral::is_spelled(text) => Err(Failure::Faulty(fault)),
            Err(_) => Err(Failure::Other),
        }
    }
}
