//! Fractions, decimals or formulas: working a calculation out to the precision that was asked for.

use num_rational::BigRational;

use super::digits::rounded_figures;
use super::figures::{Calculation, Figures};
use crate::chain::model::Model;
use crate::number::decimal::Decimal;
use crate::number::formula::{Formula, Variables};
use crate::number::lowest_terms::{self, lowest_terms};
use crate::number::numeric::{Number, Numeric};
use crate::solve::effort::Effort;
use crate::solve::exact::Fractions;
use crate::solve::formula::Formulas;
use crate::{Action, Error, Remedy, Result};

const MAX_DIGITS: usize = 1_000_000;

/// The work of fractions that count as cheap, which is about a tenth of a second.
pub(super) const CHEAP_WORK: u64 = 300_000_000;

/// How exact an answer is to be. Every one of these is proved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Fractions or formulas, in lowest terms. Their cost follows their length. With rates, an answer at a given time
    /// is no fraction, and has six digits.
    #[default]
    Exact,
    /// So many significant digits, from 1 to a million. Their cost follows the digits.
    Digits(usize),
    /// Fractions if they take little work, and otherwise so many digits. The chain and the question
    /// decide which, never the clock or the machine.
    ExactIfCheap(usize),
}

/// A calculation's figures, which are all exact or all decimals.
pub(crate) struct Evaluated<K> {
    pub(crate) figures: Figures<K, Number>,
    /// `None` if they are exact.
    digits: Option<usize>,
}

impl<K: Copy> Evaluated<K> {
    fn of_fractions(figures: Figures<K, BigRational>) -> Self {
        Self { figures: figures.map(Number::Fraction), digits: None }
    }

    pub(super) fn digits(&self) -> Option<usize> {
        self.digits
    }

    /// What a figure that was left out is.
    pub(super) fn zero<N: Numeric>(&self) -> N {
        N::from_number(match self.digits {
            Some(_) => Number::Decimal(Decimal::ZERO),
            None => Number::Fraction(BigRational::default()),
        })
    }

    pub(super) fn drain<N: Numeric>(self) -> impl Iterator<Item = (usize, K, N)> {
        self.figures.drain().map(|(subject, key, number)| (subject, key, N::from_number(number)))
    }
}

impl Precision {
    /// Where the figures are no fractions, a choice that was made at run time gives way to decimals.
    pub(super) fn for_numbers<N: Numeric>(self, model: &Model, is_rational: bool) -> Result<Self> {
        if !is_rational {
            model.check_numbers("with rates, the answer at a given time")?;
        }

        match self.checked()? {
            any if is_rational => Ok(any),
            Self::Digits(digits) | Self::ExactIfCheap(digits) => Ok(Self::Digits(digits)),
            Self::Exact if N::HOLDS_DECIMALS => Ok(Self::Digits(Self::USUAL_DIGITS)),
            Self::Exact => Err(Error::unsuitable(
                "with rates, the answer at a given time is no fraction",
                Action::Digits,
            )),
        }
    }

    /// The digits of a decimal where none were asked for.
    pub(crate) const USUAL_DIGITS: usize = 6;

    fn checked(self) -> Result<Self> {
        match self {
            Self::Exact | Self::Digits(1..=MAX_DIGITS) | Self::ExactIfCheap(1..=MAX_DIGITS) => {
                Ok(self)
            }
            Self::Digits(digits) | Self::ExactIfCheap(digits) => Err(Error::unsuitable(
                format!("an answer cannot have {digits} digits"),
                Remedy::edit(format!("ask for 1 to {MAX_DIGITS}")),
            )),
        }
    }
}

/// [`evaluate`] for a chain that may have parameters.
pub(super) fn evaluate_on<C: Calculation>(
    model: &Model,
    calculation: &C,
    precision: Precision,
) -> Result<Evaluated<C::Key>> {
    if let Precision::Digits(_) = precision {
        model.check_numbers("a decimal")?;
    }
    match model.has_parameters() {
        true => formulas(calculation, &model.parameters),
        false => evaluate(calculation, precision),
    }
}

fn formulas<C: Calculation>(calculation: &C, parameters: &Variables) -> Result<Evaluated<C::Key>> {
    let arithmetic = Formulas::new();
    let Figures { places, values } =
        calculation.figures(&arithmetic, None).map_err(Formulas::in_own_terms)?;
    let number =
        |formula: Formula| formula.as_fraction().map_or(Number::Formula(formula), Number::Fraction);
    let values = arithmetic.lowest_terms(values, parameters)?.into_iter().map(number).collect();
    Ok(Evaluated { figures: Figures { places, values }, digits: None })
}

pub(crate) fn evaluate<C: Calculation>(
    calculation: &C,
    precision: Precision,
) -> Result<Evaluated<C::Key>> {
    let evaluated = match precision.checked()? {
        Precision::Exact => fractions(calculation, Effort::unlimited()),
        Precision::Digits(digits) => decimals(calculation, digits),
        Precision::ExactIfCheap(digits) => match fractions(calculation, Effort::within(CHEAP_WORK))
        {
            Err(Error::TooLarge { .. }) => decimals(calculation, digits),
            cheap => cheap,
        },
    };
    let has_one_start = calculation.size().subjects == 1;
    evaluated.map_err(|error| if has_one_start { error.without(&Action::OneStart) } else { error })
}

fn fractions<C: Calculation>(calculation: &C, effort: Effort) -> Result<Evaluated<C::Key>> {
    let arithmetic = Fractions(effort);
    let Figures { places, values } = calculation.figures(&arithmetic, None)?;
    arithmetic.0.spend(lowest_terms::work(&values))?;
    let values = lowest_terms(values, calculation.denominator_primes().as_ref())?;
    let mut figures = Figures { places, values };
    calculation.complete(&mut figures);
    Ok(Evaluated::of_fractions(figures))
}

fn decimals<C: Calculation>(calculation: &C, digits: usize) -> Result<Evaluated<C::Key>> {
    Ok(Evaluated { figures: rounded_figures(calculation, digits)?, digits: Some(digits) })
}
