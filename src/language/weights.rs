//! The weights of one command's updates, checked and over one denominator.

use dashu_int::UBig;
use dashu_int::ops::{Abs, UnsignedAbs};
use dashu_ratio::RBig;
use num_traits::{One, Zero};

use super::syntax::model::ModelKind;
use crate::message::fault::{Parsed, refuse};
use crate::number::convert::lcm;
use crate::number::decimal::Decimal;
use crate::number::formula::Formula;

/// Probabilities may miss 1 by one part in so many, as in PRISM.
const TOLERANCE: u32 = 100_000;

pub(super) struct Weights {
    /// The updates whose weight is not 0.
    pub(super) updates: Vec<u32>,
    pub(super) exact: Vec<Formula>,
    pub(super) short: Option<ShortWeights>,
    /// Whether they were divided by their sum.
    pub(super) are_scaled: bool,
}

pub(super) struct ShortWeights {
    pub(super) tops: Vec<u64>,
    pub(super) bottom: u64,
    /// Of all those.
    pub(super) largest: u64,
}

impl Weights {
    /// Each weight comes with its place, and the command has its own.
    pub(super) fn new(given: Vec<(Formula, usize)>, kind: ModelKind, at: usize) -> Parsed<Self> {
        if let Some((weight, at)) = given.iter().find(|(weight, _)| weight.is_negative()) {
            let weight = shown(weight);
            refuse!(*at, "this weight is {weight}", "make it 0 or more");
        }
        let weights = (0..).zip(given).map(|(update, (weight, _))| (update, weight));
        let (updates, mut exact): (_, Vec<_>) =
            weights.filter(|(_, weight)| !weight.is_zero()).unzip();
        let sum: Formula =
            if kind == ModelKind::Rates { Formula::one() } else { exact.iter().cloned().sum() };
        let are_scaled = !sum.is_one();
        if are_scaled
            && sum
                .constant()
                .is_none_or(|sum| (sum - RBig::ONE).abs() * RBig::from(TOLERANCE) > RBig::ONE)
        {
            let sum = shown(&sum);
            refuse!(at, "the probabilities of this command sum to {sum}, not 1", "correct them");
        } else if are_scaled {
            exact.iter_mut().for_each(|weight| *weight = &*weight / &sum);
        }
        Ok(Self { updates, short: ShortWeights::of(&exact), exact, are_scaled })
    }
}

impl ShortWeights {
    fn of(weights: &[Formula]) -> Option<Self> {
        let bottom = weights
            .iter()
            .try_fold(UBig::ONE, |all, own| Some(lcm(&all, own.constant()?.denominator())))?;
        let top = |own: &Formula| {
            (&bottom / own.number().denominator() * own.number().numerator().unsigned_abs())
                .try_into()
                .ok()
        };
        let (tops, bottom): (Vec<u64>, _) =
            (weights.iter().map(top).collect::<Option<_>>()?, u64::try_from(&bottom).ok()?);
        Some(Self { largest: tops.iter().fold(bottom, |most, &top| most.max(top)), tops, bottom })
    }
}

fn shown(weight: &Formula) -> String {
    let Some(number) = weight.as_fraction() else { return weight.brief() };
    let mut rounded = (1..=10).map(|digits| Decimal::of_fraction(&number, digits));
    rounded
        .find(|own| own.value() == *weight.number())
        .map_or_else(|| weight.brief(), |short| short.to_string())
}
