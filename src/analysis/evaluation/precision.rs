//! Fractions, decimals or formulas: working a calculation out to the precision that was asked for.

use num_rational::BigRational;

use super::calculation::Calculation;
use super::digits::{Rounded, rounded};
use super::figures::Figures;
use super::floats::floats;
use super::wanted::Wanted;
use crate::analysis::table::{Cell, Place};
use crate::chain::model::Model;
use crate::number::decimal::Decimal;
use crate::number::formula::{Formula, Variables};
use crate::number::lowest_terms::{self, lowest_terms};
use crate::number::numeric::Number;
use crate::solve::effort::Effort;
use crate::solve::exact::Fractions;
use crate::solve::formula::Formulas;
use crate::{Action, Error, Remedy, Result};

const MAX_DIGITS: usize = 1_000_000;

/// The work of fractions that count as cheap, which is about a tenth of a second.
const CHEAP_WORK: u64 = 300_000_000;

/// How exact an answer is to be. Every one of these is proved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Fractions or formulas, in lowest terms. Their cost follows their length. With rates, an answer at a given time
    /// is no fraction, and has six digits.
    #[default]
    Exact,
    /// So many significant digits, from 1 to a million. Their cost follows the digits. A figure that is too
    /// near a tie to round quickly has one more digit, which is a 5.
    Digits(usize),
    /// Fractions if they take little work, and otherwise so many digits. The chain and the question
    /// decide which, never the clock or the machine.
    ExactIfCheap(usize),
    /// Floats, each proved to be within a relative 10⁻¹⁰. That is a bound and no rounding, so there are no ties.
    Floats,
}

/// A calculation's figures, which are all exact or all decimals.
#[derive(Default)]
pub(crate) struct Evaluated {
    pub(crate) figures: Figures<Place, Number>,
    /// The cells that no precision applies to, which a question may add.
    pub(crate) others: Figures<Place, Cell>,
    /// `None` if they are exact.
    pub(crate) digits: Option<usize>,
    /// Whether a figure is so near a tie that it has one more digit.
    pub(crate) has_longer: bool,
}

impl Evaluated {
    fn exact(figures: Figures<Place, Number>) -> Self {
        Self { figures, ..Self::default() }
    }

    /// A fraction as a number of the same kind as the figures.
    pub(crate) fn number(&self, value: BigRational) -> Number {
        match self.digits {
            Some(digits) => Number::Decimal(Decimal::of_fraction(&value, digits)),
            None => Number::Fraction(value),
        }
    }
}

impl Precision {
    /// Where the figures are no fractions, they are decimals whatever was asked for.
    pub(crate) fn for_figures(self, is_rational: bool) -> Result<Self> {
        Ok(match self.checked()? {
            any if is_rational => any,
            Self::Floats => Self::Floats,
            Self::Digits(digits) | Self::ExactIfCheap(digits) => Self::Digits(digits),
            Self::Exact => Self::Digits(Self::USUAL_DIGITS),
        })
    }

    /// The digits, if the figures are sure to be decimals.
    pub(crate) fn digits(self) -> Option<usize> {
        match self {
            Self::Digits(digits) => Some(digits),
            Self::Floats => Some(Self::DIGITS_FOR_FLOATS),
            _ => None,
        }
    }

    /// Floats from so many digits are within a relative 10⁻¹¹.
    const DIGITS_FOR_FLOATS: usize = 12;

    /// The digits of a decimal where none were asked for.
    pub(crate) const USUAL_DIGITS: usize = 6;

    fn checked(self) -> Result<Self> {
        match self {
            Self::Exact
            | Self::Floats
            | Self::Digits(1..=MAX_DIGITS)
            | Self::ExactIfCheap(1..=MAX_DIGITS) => Ok(self),
            Self::Digits(digits) | Self::ExactIfCheap(digits) => Err(Error::unsuitable(
                format!("an answer cannot have {digits} digits"),
                Remedy::edit(format!("ask for 1 to {MAX_DIGITS}")),
            )),
        }
    }
}

/// Only figures that are rational can be worked out in fractions. A chain with parameters gives formulas.
pub(crate) fn evaluate(
    model: &Model,
    calculation: &impl Calculation,
    precision: Precision,
    is_rational: bool,
) -> Result<Evaluated> {
    let decimals = |digits| {
        model.check_numbers("a decimal")?;
        let Rounded { figures, has_longer } = rounded(calculation, digits, is_rational)?;
        Ok(Evaluated { figures, digits: Some(digits), has_longer, ..Evaluated::default() })
    };
    let evaluated = match precision {
        Precision::Digits(digits) => decimals(digits),
        Precision::Floats => {
            model.check_numbers("a float")?;
            floats(calculation, is_rational).map(|figures| Evaluated {
                figures,
                digits: precision.digits(),
                ..Evaluated::default()
            })
        }
        _ if model.has_parameters() => {
            model.check_no_extremes()?;
            return formulas(calculation, &model.parameters);
        }
        Precision::Exact => fractions(calculation, Effort::unlimited()),
        Precision::ExactIfCheap(digits) => match fractions(calculation, Effort::within(CHEAP_WORK))
        {
            Err(Error::TooLarge { .. }) => decimals(digits),
            cheap => cheap,
        },
    };
    let has_one_start = calculation.size().subjects == 1;
    evaluated.map_err(|error| if has_one_start { error.without(&Action::OneStart) } else { error })
}

fn formulas(calculation: &impl Calculation, parameters: &Variables) -> Result<Evaluated> {
    let arithmetic = Formulas::new();
    let Figures { places, values } =
        calculation.figures(&arithmetic, &Wanted::All).map_err(Formulas::in_own_terms)?;
    let values = arithmetic.lowest_terms(values, parameters)?;
    Ok(Evaluated::exact(Figures { places, values }.map(of_formula)))
}

fn of_formula(formula: Formula) -> Number {
    formula.as_fraction().map_or(Number::Formula(formula), Number::Fraction)
}

fn fractions(calculation: &impl Calculation, effort: Effort) -> Result<Evaluated> {
    let arithmetic = Fractions(effort);
    let Figures { places, values } = calculation.figures(&arithmetic, &Wanted::All)?;
    arithmetic.0.spend(lowest_terms::work(&values))?;
    let values = lowest_terms(values, calculation.denominator_primes().as_ref())?;
    let mut figures = Figures { places, values };
    calculation.complete(&mut figures);
    Ok(Evaluated::exact(figures.map(Number::Fraction)))
}
