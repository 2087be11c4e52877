//! [`Formula`]: a ratio of polynomials whose variables have names.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_int::Sign;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;
use num_rational::BigRational;

use super::gcd::gcd;
use super::polynomial::Polynomial;
use crate::message::quoting::Quoted;
use crate::number::convert::to_rational;
use crate::{Error, Remedy, Result};

/// Names in ascending order. A polynomial's variables are their numbers.
pub(crate) type Variables = Arc<[Box<str>]>;

/// An exact function of some named parameters: a ratio of two polynomials, in lowest terms.
///
/// A formula can be a weight or a reward of a [`Parametric`](crate::Parametric) chain, whose answers
/// are formulas too. Formulas add, subtract, multiply and divide with each other and with integers.
///
/// ```
/// let p = absorb::Formula::parameter("p")?;
/// let odds = &p * &p / (1 - (1 - &p) * (1 - &p));
/// assert_eq!(odds.to_string(), "(p)/(2 - p)");
/// assert_eq!(format!("{odds:#}"), "p / (2 - p)");
/// assert_eq!(odds.at([("p", 3)])?.to_string(), "-3");
/// # Ok::<(), absorb::Error>(())
/// ```
///
/// Dividing by 0, or passing half a million terms, gives a formula that displays as `undefined`. It has
/// no value, and no chain accepts it.
#[derive(Clone)]
pub struct Formula(pub(super) Form);

#[derive(Clone)]
pub(super) enum Form {
    Constant(RBig),
    Ratio(Arc<Ratio>),
    Undefined(Flaw),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    OverZero,
    TooLong,
}

/// The two parts have no common factor, and the denominator's first coefficient is positive.
#[derive(Clone)]
pub(super) struct Ratio {
    /// Some may not occur.
    pub(super) variables: Variables,
    pub(super) numerator: Polynomial,
    pub(super) denominator: Polynomial,
}

/// Whether a parameter may have this name. R's users write `p.die`.
fn is_name(text: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && word.chars().all(|other| other.is_alphanumeric() || other == '_')
    };
    text.split('.').all(is_word) && !["rest", "NA", "NaN", "nan", "inf", "Inf"].contains(&text)
}

impl Formula {
    /// The value, if it is a short whole number.
    #[inline]
    pub(crate) fn as_whole(&self) -> Option<i64> {
        self.constant().filter(|number| number.is_int())?.numerator().try_into().ok()
    }

    /// The parameter of this name.
    ///
    /// # Errors
    /// If a file could not hold the name. It must start with a letter, and go on with letters, digits
    /// or `_`. The words `rest`, `NA`, `NaN` and `inf` have other meanings.
    pub fn parameter(name: &str) -> Result<Self> {
        if !is_name(name) {
            return Err(Error::unsuitable(
                format!("{} cannot be a parameter's name", Quoted(name)),
                Remedy::edit("choose one such as p or hit_chance"),
            ));
        }
        Ok(Self::variable(name))
    }

    /// The names that occur in the formula, in ascending order.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        let mut names = Vec::from_iter(self.variables().flat_map(parameters_in));
        names.sort_unstable();
        names.dedup();
        names.into_iter()
    }

    /// The parameters and the calls of `min` and `max` that occur outside any such call.
    pub(crate) fn variables(&self) -> impl Iterator<Item = &str> {
        self.ratio().into_iter().flat_map(|ratio| {
            let degrees = [ratio.numerator.degrees(), ratio.denominator.degrees()];
            let occurs =
                move |variable: usize| degrees.iter().any(|of| of.get(variable) > Some(&0));
            ratio
                .variables
                .iter()
                .enumerate()
                .filter(move |(v, _)| occurs(*v))
                .map(|(_, name)| &**name)
        })
    }

    /// The value, if the formula has no parameters.
    pub fn as_fraction(&self) -> Option<BigRational> {
        self.constant().cloned().map(to_rational)
    }

    /// A whole power, which may be negative.
    ///
    /// ```
    /// let p = absorb::Formula::parameter("p")?;
    /// assert_eq!(p.pow(-2), 1 / (&p * &p));
    /// assert_eq!(absorb::Formula::from(-1).pow(i32::MIN), 1.into());
    /// # Ok::<(), absorb::Error>(())
    /// ```
    #[must_use]
    pub fn pow(&self, exponent: i32) -> Self {
        let size = exponent.unsigned_abs() as usize;
        if exponent < 0 { self.reciprocal().natural_power(size) } else { self.natural_power(size) }
    }

    fn natural_power(&self, size: usize) -> Self {
        match &self.0 {
            Form::Constant(value) => value.pow(size as isize).into(),
            Form::Undefined(_) => self.clone(),
            Form::Ratio(ratio) => {
                match (ratio.numerator.power(size), ratio.denominator.power(size)) {
                    (Some(top), Some(bottom)) => Self::of_coprime(&ratio.variables, top, bottom),
                    _ => Flaw::TooLong.into(),
                }
            }
        }
    }

    /// The derivative by a parameter. It is undefined if that stands in a `min` or a `max`.
    #[must_use]
    pub fn derivative(&self, parameter: &str) -> Self {
        let holds_it =
            |name: &str| name != parameter && parameters_in(name).any(|own| own == parameter);
        if self.has_extremes() && self.variables().any(holds_it) {
            return Flaw::OverZero.into();
        }
        let found = self.ratio().and_then(|ratio| Some((ratio, ratio.variable(parameter)?)));
        let Some((Ratio { variables, numerator, denominator }, variable)) = found else {
            return self.flaw().map_or(Self::default(), Self::from);
        };
        let [up, down] =
            [numerator.derivative(variable), denominator.derivative(variable).negated()];
        let top = Polynomial::sum_of_products([(&up, denominator), (numerator, &down)]);
        Self::reduced(variables, top, denominator.power(2))
    }

    /// From two parts that have no common factor.
    pub(crate) fn of_coprime(variables: &Variables, top: Polynomial, bottom: Polynomial) -> Self {
        let Some((_, first)) = bottom.terms().first() else { return Flaw::OverZero.into() };
        let (numerator, denominator) = match first.sign() {
            Sign::Positive => (top, bottom),
            Sign::Negative => (top.negated(), bottom.negated()),
        };
        match (numerator.as_constant(), denominator.as_constant()) {
            (Some(top), _) if top.is_zero() => Self::default(),
            (Some(top), Some(bottom)) => {
                RBig::from_parts(top.clone(), bottom.unsigned_abs()).into()
            }
            _ => Self(Form::Ratio(Arc::new(Ratio {
                variables: variables.clone(),
                numerator,
                denominator,
            }))),
        }
    }

    /// From two parts, either of which may have been too long to work out.
    pub(super) fn reduced(
        variables: &Variables,
        top: Option<Polynomial>,
        bottom: Option<Polynomial>,
    ) -> Self {
        let lowest = top.zip(bottom).and_then(|(top, bottom)| {
            match top.is_zero() || bottom.is_zero() || bottom.is_one() {
                true => Some([top, bottom]),
                false => Some(gcd([top, bottom])?.rests),
            }
        });
        lowest
            .map_or(Flaw::TooLong.into(), |[top, bottom]| Self::of_coprime(variables, top, bottom))
    }

    pub(super) fn ratio(&self) -> Option<&Ratio> {
        if let Form::Ratio(ratio) = &self.0 { Some(ratio) } else { None }
    }

    #[inline]
    pub(crate) fn constant(&self) -> Option<&RBig> {
        if let Form::Constant(value) = &self.0 { Some(value) } else { None }
    }

    /// The value of a weight or a reward in a chain that has no symbols.
    #[inline]
    pub(crate) fn number(&self) -> &RBig {
        self.constant().expect("a chain with symbols is asked only for formulas")
    }

    pub(crate) fn flaw(&self) -> Option<Flaw> {
        if let Form::Undefined(flaw) = self.0 { Some(flaw) } else { None }
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.constant().is_some_and(|value| value.sign() == Sign::Negative)
    }

    /// The length of all the coefficients together, with at least one word for each.
    pub(crate) fn words(&self) -> usize {
        let parts = self.parts();
        let terms = parts.iter().flatten().flat_map(|part| part.terms());
        terms.map(|(_, coefficient)| coefficient.as_sign_words().1.len()).sum()
    }

    /// Whether this is a polynomial with whole coefficients.
    pub(crate) fn is_whole(&self) -> bool {
        self.parts().is_some_and(|[_, denominator]| denominator.is_one())
    }

    /// A number that two clones share, so that work on a formula can be remembered while it lives.
    pub(crate) fn address(&self) -> Option<usize> {
        self.ratio().map(|ratio| std::ptr::from_ref(ratio).addr())
    }

    pub(super) fn reciprocal(&self) -> Self {
        match &self.0 {
            Form::Constant(value) if value.is_zero() => Flaw::OverZero.into(),
            Form::Constant(value) => (RBig::ONE / value).into(),
            Form::Undefined(_) => self.clone(),
            Form::Ratio(ratio) => Self::of_coprime(
                &ratio.variables,
                ratio.denominator.clone(),
                ratio.numerator.clone(),
            ),
        }
    }

    /// The numerator and the denominator, in the formula's own numbering of its variables.
    pub(crate) fn parts(&self) -> Option<[Cow<'_, Polynomial>; 2]> {
        match &self.0 {
            Form::Ratio(ratio) => Some([&ratio.numerator, &ratio.denominator].map(Cow::Borrowed)),
            Form::Undefined(_) => None,
            Form::Constant(value) => {
                let parts = [value.numerator().clone(), value.denominator().clone().into()];
                Some(parts.map(|part| Cow::Owned(Polynomial::constant(part))))
            }
        }
    }

    /// The same formula, with its variables numbered by a list that holds all that occur.
    pub(crate) fn numbered_by(&self, variables: &Variables) -> Self {
        let Some(ratio) = self.ratio().filter(|ratio| ratio.variables != *variables) else {
            return self.clone();
        };
        let number = |name| variables.binary_search(name).unwrap_or_default();
        let numbers: Vec<_> = ratio.variables.iter().map(number).collect();
        let [top, bottom] =
            [&ratio.numerator, &ratio.denominator].map(|part| part.renumbered(&numbers));
        Self::of_coprime(variables, top, bottom)
    }

    /// With a value for each parameter that has one.
    pub(crate) fn substituted<'a>(&self, value_of: impl Fn(&str) -> Option<&'a RBig>) -> Self {
        let Some(Ratio { variables, numerator, denominator }) = self.ratio() else {
            return self.clone();
        };
        let values: Vec<_> = variables.iter().map(|name| value_of(name)).collect();
        if values.iter().all(Option::is_none) {
            return self.clone();
        }
        let [(mut top, under_top), (mut bottom, under_bottom)] =
            [numerator, denominator].map(|part| part.at(&values));
        top.scale(&under_bottom.into());
        bottom.scale(&under_top.into());
        Self::reduced(variables, Some(top), Some(bottom))
    }
}

impl Ratio {
    fn variable(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| **variable == *name)
    }
}

/// The number 0.
impl Default for Formula {
    fn default() -> Self {
        RBig::ZERO.into()
    }
}

impl From<Flaw> for Formula {
    fn from(flaw: Flaw) -> Self {
        Self(Form::Undefined(flaw))
    }
}

/// The parameters in a variable's name, which may be a call of `min` or `max`, perhaps with repeats.
fn parameters_in(variable: &str) -> impl Iterator<Item = &str> {
    let is_sign = |own: char| "+-*/^,()".contains(own);
    let words = variable.split_inclusive(is_sign).filter(|word| !word.ends_with('('));
    words
        .map(move |word| word.trim_end_matches(is_sign))
        .filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()))
}
