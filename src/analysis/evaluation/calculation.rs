//! A question's mathematics. It is written once, for any arithmetic.

use dashu_int::UBig;
use num_rational::BigRational;

use super::figures::Figures;
use super::wanted::Wanted;
use crate::Result;
use crate::analysis::table::Place;
use crate::number::fraction::Fraction;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::exact::Fractions;

pub(crate) trait Calculation {
    /// At least the figures that are `wanted`, but for those that are 0. The others need not be right.
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>>;

    fn size(&self) -> Size;

    /// Adds the figures that follow from others in lowest terms at no cost, such as 1 − p. If all are
    /// wanted in an exact arithmetic, [`Self::figures`] may leave those out.
    fn complete(&self, _fractions: &mut Figures<Place, BigRational>) {}

    /// A number that every prime of every denominator divides, if a short one is known.
    fn denominator_primes(&self) -> Option<UBig> {
        None
    }
}

/// Two calculations whose figures are in different fields, so that one precision serves them all. The second may be missing.
impl<C: Calculation, D: Calculation> Calculation for (C, Option<D>) {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        let mut figures = self.0.figures(arithmetic, wanted)?;
        figures.extend(
            self.1
                .as_ref()
                .map(|own| own.figures(arithmetic, wanted))
                .transpose()?
                .unwrap_or_default(),
        );
        Ok(figures)
    }

    fn size(&self) -> Size {
        let size = self.0.size();
        Size {
            figures_each: size.figures_each
                + self.1.as_ref().map_or(0, |own| own.size().figures_each),
            ..size
        }
    }

    fn denominator_primes(&self) -> Option<UBig> {
        self.0.denominator_primes().filter(|_| self.1.is_none())
    }
}

/// How large a calculation is, roughly.
pub(crate) struct Size {
    pub(crate) moves: usize,
    pub(crate) subjects: usize,
    pub(crate) figures_each: usize,
}

/// The figures that are wanted, as fractions that need not be in lowest terms.
pub(super) fn unreduced(
    wanted: &Wanted,
    calculation: &impl Calculation,
    arithmetic: &Fractions,
) -> Result<Figures<Place, BigRational>> {
    let mut figures = calculation.figures(arithmetic, wanted)?.map(Fraction::into_unreduced);
    if wanted.is_all() {
        calculation.complete(&mut figures);
    }
    Ok(wanted.among(figures))
}
