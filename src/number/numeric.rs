//! The types of number that an answer can hold.

use std::fmt;

use dashu_ratio::Relaxed;
use num_rational::BigRational;

use super::convert::{to_ibig, to_ubig};
use super::decimal::Decimal;
use super::extended::ExtendedFloat;
use super::formula::Formula;

/// A number of whichever kind a [`Precision`](crate::Precision) led to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Number {
    /// The exact value, in lowest terms.
    Fraction(BigRational),
    /// The exact value, correctly rounded.
    Decimal(Decimal),
    /// The exact value, which depends on parameters.
    Formula(Formula),
    /// It is within a relative 10⁻¹⁰ of the exact value or, beyond the range of floats, the nearest to it.
    Float(f64),
}

/// A float in an answer is never NaN.
impl Eq for Number {}

/// A number in an answer: a [`BigRational`], a [`Decimal`], a [`Formula`] or a [`Number`].
pub trait Numeric:
    sealed::Convert + Clone + fmt::Debug + fmt::Display + PartialEq + Send + Sync + 'static
{
    /// The nearest float, which is 0 or infinite past the range of floats, and NaN for a formula that
    /// has parameters.
    ///
    /// ```
    /// use absorb::{Chain, Numeric};
    ///
    /// let answer = Chain::from_counts([[1, 4], [0, 0]])?.absorption().from(0)?;
    /// assert_eq!(answer.steps().as_f64(), 1.25);
    /// # Ok::<(), absorb::Error>(())
    /// ```
    fn as_f64(&self) -> f64 {
        self.view().to_f64()
    }
}

pub(crate) use sealed::{Convert, NumberRef};

mod sealed {
    use super::{BigRational, Decimal, Formula, Number};

    #[derive(Clone, Copy, Debug)]
    pub enum NumberRef<'a> {
        Fraction(&'a BigRational),
        Decimal(&'a Decimal),
        Formula(&'a Formula),
        Float(f64),
    }

    pub trait Convert {
        const HOLDS_DECIMALS: bool = true;

        /// A question's precision decides both its type of number and the kind that it computes.
        fn of(number: &Number) -> &Self;

        /// Makes a figure ready for [`Self::of`].
        fn adopt(_number: &mut Number) {}

        fn view(&self) -> NumberRef<'_>;
    }
}

impl NumberRef<'_> {
    pub(crate) fn to_f64(self) -> f64 {
        match self {
            Self::Fraction(value) => {
                Relaxed::from_parts_signed(to_ibig(value.numer()), to_ibig(value.denom()))
                    .to_f64()
                    .value()
            }
            Self::Decimal(value) => value.to_f64(),
            Self::Float(value) => value,
            Self::Formula(value) => {
                value.constant().map_or(f64::NAN, |value| value.to_f64().value())
            }
        }
    }
}

impl Number {
    /// The size, as a float that does not overflow.
    pub(crate) fn to_extended(&self) -> ExtendedFloat {
        match self {
            Self::Fraction(value) => ExtendedFloat::ratio(
                &to_ubig(value.numer().magnitude()),
                &to_ubig(value.denom().magnitude()),
            ),
            Self::Decimal(value) => value.to_extended(),
            Self::Formula(_) | Self::Float(_) => {
                unreachable!("the sampler asks a chain of numbers for digits")
            }
        }
    }
}

impl Numeric for BigRational {}
impl Numeric for Decimal {}
impl Numeric for Formula {}
impl Numeric for Number {}

impl sealed::Convert for BigRational {
    const HOLDS_DECIMALS: bool = false;

    fn of(number: &Number) -> &Self {
        let Number::Fraction(value) = number else { unreachable!("fractions were asked for") };
        value
    }

    fn view(&self) -> NumberRef<'_> {
        NumberRef::Fraction(self)
    }
}

impl sealed::Convert for Decimal {
    fn of(number: &Number) -> &Self {
        let Number::Decimal(value) = number else { unreachable!("decimals were asked for") };
        value
    }

    fn view(&self) -> NumberRef<'_> {
        NumberRef::Decimal(self)
    }
}

impl sealed::Convert for Formula {
    const HOLDS_DECIMALS: bool = false;

    fn of(number: &Number) -> &Self {
        let Number::Formula(value) = number else { unreachable!("formulas were asked for") };
        value
    }

    fn adopt(number: &mut Number) {
        if let Number::Fraction(value) = number {
            *number = Number::Formula(std::mem::take(value).into());
        }
    }

    fn view(&self) -> NumberRef<'_> {
        NumberRef::Formula(self)
    }
}

impl sealed::Convert for Number {
    fn of(number: &Number) -> &Self {
        number
    }

    fn view(&self) -> NumberRef<'_> {
        match self {
            Self::Fraction(value) => NumberRef::Fraction(value),
            Self::Decimal(value) => NumberRef::Decimal(value),
            Self::Formula(value) => NumberRef::Formula(value),
            Self::Float(value) => NumberRef::Float(*value),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fraction(value) => fmt::Display::fmt(value, formatter),
            Self::Decimal(value) => fmt::Display::fmt(value, formatter),
            Self::Formula(value) => fmt::Display::fmt(value, formatter),
            Self::Float(value) => fmt::Debug::fmt(value, formatter),
        }
    }
}

/// As text, such as `"0.2500"`, so that no digit is lost.
impl serde::Serialize for Decimal {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// As text, such as `"1/4"` or `"0.2500"`.
impl serde::Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
