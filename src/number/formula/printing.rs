//! Formulas as text.

use std::cmp::Reverse;
use std::fmt;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, Sign};

use super::definition::{Form, Formula};
use super::monomial::Monomial;
use super::polynomial::Polynomial;
use crate::message::quoting::Quoted;
use crate::number::printing::brief;

/// `N` or `(N)/(D)`, with expanded polynomials from their lowest degree up. With `{:#}`, what all the
/// terms share is taken out, and no needless brackets are written. Either form parses back.
impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ratio = match &self.0 {
            Form::Constant(value) => return formatter.pad(&value.to_string()),
            Form::Undefined(_) => return formatter.pad("undefined"),
            Form::Ratio(ratio) => ratio,
        };
        let (names, top, bottom) = (&ratio.variables, &ratio.numerator, &ratio.denominator);
        formatter.pad(&match (formatter.alternate(), bottom.is_one()) {
            (false, true) => expanded(top, names),
            (false, false) => format!("({})/({})", expanded(top, names), expanded(bottom, names)),
            (true, true) => factored(top, names).0,
            (true, false) => {
                let [(top, above), (bottom, below)] =
                    [top, bottom].map(|part| factored(part, names));
                format!(
                    "{} / {}",
                    bracketed(top, above == Precedence::Sum),
                    bracketed(bottom, below != Precedence::Factor)
                )
            }
        })
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self:#}")
    }
}

/// As the text that `Display` gives.
impl serde::Serialize for Formula {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Formula {
    /// Short enough for a message.
    pub(crate) fn brief(&self) -> String {
        match self.constant() {
            Some(value) => brief(value),
            None => Quoted(&format!("{self:#}")).to_string(),
        }
    }
}

#[derive(PartialEq)]
enum Precedence {
    Sum,
    Product,
    Factor,
}

fn bracketed(text: String, needs_brackets: bool) -> String {
    if needs_brackets { format!("({text})") } else { text }
}

fn factored(polynomial: &Polynomial, names: &[Box<str>]) -> (String, Precedence) {
    let (monomial, content) =
        (polynomial.common_monomial(), polynomial.content().unsigned_abs().into());
    if polynomial.terms().len() == 1 {
        let text = expanded(polynomial, names);
        let shape = if text.contains('*') { Precedence::Product } else { Precedence::Factor };
        return (text, shape);
    }
    let mut rest = polynomial.clone();
    rest.divide_by_term(&monomial, &content);
    match (Polynomial::term(monomial, content), expanded(&rest, names)) {
        (shared, rest) if shared.is_one() => (rest, Precedence::Sum),
        (shared, rest) => (format!("{}*({rest})", expanded(&shared, names)), Precedence::Product),
    }
}

fn expanded(polynomial: &Polynomial, names: &[Box<str>]) -> String {
    let mut terms: Vec<_> = polynomial.terms().iter().collect();
    terms.sort_by_cached_key(|(monomial, _)| (monomial.total_degree(), Reverse(monomial)));
    let mut text = String::new();
    for (monomial, coefficient) in terms {
        text += match (text.is_empty(), coefficient.sign()) {
            (true, Sign::Positive) => "",
            (true, Sign::Negative) => "-",
            (false, Sign::Positive) => " + ",
            (false, Sign::Negative) => " - ",
        };
        text += &unsigned_term(monomial, coefficient, names);
    }
    text
}

fn unsigned_term(monomial: &Monomial, coefficient: &IBig, names: &[Box<str>]) -> String {
    let size = Some(coefficient.unsigned_abs()).filter(|size| !size.is_one() || monomial.is_one());
    let powers = monomial.powers().map(|(variable, exponent)| match exponent {
        1 => names[variable].to_string(),
        _ => format!("{}^{exponent}", names[variable]),
    });
    size.map(|size| size.to_string()).into_iter().chain(powers).collect::<Vec<_>>().join("*")
}
