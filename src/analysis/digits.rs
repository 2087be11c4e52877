//! Finding the digits of every figure of a calculation.
//!
//! A tie needs the fraction. That is short at an early horizon and may be out of reach at a late one, so each
//! try stops at the last horizon that still has a figure in doubt.

use dashu_ratio::RBig;

use super::figures::{Calculation, Figures};
use super::horizon;
use crate::number::decimal::Decimal;
use crate::number::float::Float;
use crate::number::fraction::Fraction;
use crate::number::numeric::Number;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::decimal::{Decimals, Rounder};
use crate::solve::exact::Fractions;
use crate::solve::ladder::{self, Task};
use crate::{Error, Remedy, Result, parallel};

/// The first try aims at this many bits beyond the digits, and one more for each doubling of the
/// number of figures. Then under one answer in a hundred has a figure too near a tie.
const GUARD_BITS: usize = 6;

/// The figures that a thread rounds at a time.
const BATCH: usize = 8192;

pub(super) fn rounded_figures<C: Calculation>(
    calculation: &C,
    digits: usize,
) -> Result<Figures<C::Key, Number>> {
    let size = calculation.size();
    let count = size.subjects.saturating_mul(size.figures_each).max(1);
    let bits = ladder::bits_for(digits) + GUARD_BITS + count.ilog2() as usize;
    let mut rounding = Rounding {
        calculation,
        digits,
        has_tie: false,
        last_in_doubt: None,
        later: Figures::default(),
    };
    let settled = ladder::settle(&mut rounding, size.moves, bits);
    let mut figures =
        settled.map_err(|error| if rounding.has_tie { blaming_a_tie(error) } else { error })?;
    figures.extend(rounding.later);
    Ok(figures)
}

/// A user who asked for a few digits is told why fractions came into it.
fn blaming_a_tie(error: Error) -> Error {
    let Error::TooLarge { estimate, remedies } = error else { return error };
    let cause =
        "a figure is so nearly halfway between two decimals that only its fraction can round it";
    let one_more = Remedy::edit("ask for one more digit");
    Error::too_large(format!("{cause}, but {estimate}"), [one_more].into_iter().chain(remedies))
}

struct Rounding<'a, C: Calculation> {
    calculation: &'a C,
    digits: usize,
    /// Whether the last try failed on a figure that it knew to four times the digits.
    has_tie: bool,
    /// The last horizon that an earlier try left in doubt, and the figures that it settled after that.
    last_in_doubt: Option<&'a RBig>,
    later: Figures<C::Key, Number>,
}

impl<C: Calculation> Rounding<'_, C> {
    fn is_in_doubt(&self, key: C::Key) -> bool {
        let own = self.calculation.horizon_of(key);
        own.is_none_or(|own| horizon::is_up_to(own, self.last_in_doubt))
    }

    fn figures_in_doubt<A: Arithmetic>(&self, arithmetic: &A) -> Result<Figures<C::Key, A::Value>> {
        let figures = self.calculation.figures(arithmetic, self.last_in_doubt)?;
        Ok(match self.last_in_doubt {
            Some(_) => figures.drain().filter(|&(_, key, _)| self.is_in_doubt(key)).collect(),
            None => figures,
        })
    }

    /// Keeps what a try has settled after the last horizon at which it failed.
    fn keep_later(&mut self, tried: Figures<C::Key, Option<Decimal>>) {
        let calculation = self.calculation;
        let failed = tried.iter().filter(|(_, _, decimal)| decimal.is_none());
        self.last_in_doubt = failed.filter_map(|(_, key, _)| calculation.horizon_of(key)).max();
        for (subject, key, decimal) in tried.drain() {
            if let Some(decimal) = decimal.filter(|_| !self.is_in_doubt(key)) {
                self.later.push(subject, key, Number::Decimal(decimal));
            }
        }
    }
}

impl<C: Calculation> Task for Rounding<'_, C> {
    type Output = Figures<C::Key, Number>;

    fn is_rational(&self) -> bool {
        self.calculation.is_rational()
    }

    fn exactly(&mut self, arithmetic: &Fractions) -> Result<Self::Output> {
        let mut figures = self.figures_in_doubt(arithmetic)?.map(Fraction::into_unreduced);
        self.calculation.complete(&mut figures);
        Ok(figures.map(|value| Number::Decimal(Decimal::of_fraction(&value, self.digits))))
    }

    fn approximately<F: Float>(
        &mut self,
        arithmetic: &Decimals<F>,
    ) -> Result<Option<Self::Output>> {
        let (is_rational, digits) = (self.is_rational(), self.digits);
        let Figures { places, values } = self.figures_in_doubt(arithmetic)?;
        let batches =
            parallel::try_map(values.chunks(BATCH).collect(), 100 * values.len(), |batch| {
                let mut rounder = Rounder::new(digits);
                let round = |value| match rounder.round(value)? {
                    None if !is_rational => Ok(rounder.round_past_tie(value)),
                    rounded => Ok(rounded),
                };
                batch.iter().map(round).collect::<Result<Vec<_>>>()
            })?;
        if batches.iter().flatten().any(Option::is_none) {
            let (mut tried, mut rounder) =
                (values.iter().zip(batches.iter().flatten()), Rounder::new(digits));
            self.has_tie = tried.any(|(value, rounded)| {
                rounded.is_none() && rounder.round_past_tie(value).is_some()
            });
            self.keep_later(Figures { places, values: batches.into_iter().flatten().collect() });
            return Ok(None);
        }
        drop(values);
        let mut values = Vec::with_capacity(places.len());
        values.extend(batches.into_iter().flatten().flatten().map(Number::Decimal));
        Ok(Some(Figures { places, values }))
    }
}
