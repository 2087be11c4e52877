//! How far ahead a question looks.

use dashu_ratio::RBig;
use num_rational::BigRational;

use crate::chain::model::Model;
use crate::number::convert::from_rational;
use crate::number::printing::brief;
use crate::{Error, Remedy, Result};

/// A number of steps, as a `u64`. A time, or an amount of a reward, may also be a [`BigRational`].
pub trait Horizon: sealed::Exact {}

impl<T: sealed::Exact> Horizon for T {}

mod sealed {
    pub trait Exact {
        fn horizon(&self) -> dashu_ratio::RBig;
    }
}

impl sealed::Exact for u64 {
    fn horizon(&self) -> RBig {
        (*self).into()
    }
}

impl sealed::Exact for BigRational {
    fn horizon(&self) -> RBig {
        from_rational(self)
    }
}

impl sealed::Exact for &BigRational {
    fn horizon(&self) -> RBig {
        from_rational(self)
    }
}

pub(super) fn exact<L: FromIterator<RBig>>(horizons: impl IntoIterator<Item = impl Horizon>) -> L {
    horizons.into_iter().map(|horizon| horizon.horizon()).collect()
}

pub(super) fn check_amounts(amounts: &[RBig]) -> Result<()> {
    match amounts.iter().find(|&amount| *amount < RBig::ZERO) {
        Some(amount) => Err(Error::unsuitable(
            format!("a run cannot end at {}", brief(amount)),
            Remedy::edit("ask about 0 or more"),
        )),
        None => Ok(()),
    }
}

/// Checks that some horizons are numbers of steps or, if the chain has rates, times.
pub(super) fn check(model: &Model, horizons: &[RBig]) -> Result<()> {
    check_amounts(horizons)?;
    match horizons.iter().find(|&horizon| !model.has_rates() && steps(horizon).is_none()) {
        Some(horizon) => Err(Error::unsuitable(
            format!("this chain moves in whole steps, so it cannot take {}", brief(horizon)),
            Remedy::edit(format!("give a whole number from 0 to {}", u64::MAX)),
        )),
        None => Ok(()),
    }
}

pub(super) fn steps(horizon: &RBig) -> Option<u64> {
    horizon.numerator().try_into().ok().filter(|_| horizon.is_int())
}

/// The numbers of the horizons that are wanted, by ascending horizon.
pub(super) fn ascending(horizons: &[RBig], is_wanted: &[bool]) -> Vec<usize> {
    let mut order: Vec<_> = (0..horizons.len()).filter(|&number| is_wanted[number]).collect();
    order.sort_by_key(|&number| &horizons[number]);
    order
}
