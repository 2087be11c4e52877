//! Bisection between two values at which the objective is proved to be on either side of the goal.
//!
//! Each try is at an end of the numbers that round to one decimal. Once both sides round alike, and the objective is
//! continuous between them, it reaches the goal there.

use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::continuity::is_continuous;
use super::unknown::Unknown;
use crate::analysis::ObjectiveOptions;
use crate::analysis::evaluation::precision::Precision;
use crate::analysis::starts::Choice;
use crate::analysis::table::Cell;
use crate::monitor::{Phase, Reporter};
use crate::notation::values::Interval;
use crate::number::convert::{from_rational, to_rational};
use crate::number::decimal::Decimal;
use crate::number::printing::{as_typed, brief};
use crate::solve::ladder::bits_for;
use crate::{Error, Number, Parametric, Remedy, Result};

/// An end at which the objective jumps is left by this share of the range.
const NUDGE: u64 = 1_000_000_000_000;

/// Halvings beyond those for the digits. They find a value that is 10⁻¹⁵⁰ of its range.
const SPARE_HALVINGS: usize = 500;

pub(super) struct Search<'a> {
    pub(super) find: &'a Unknown,
    pub(super) equal: &'a RBig,
    pub(super) objective: &'a ObjectiveOptions,
    pub(super) chain: &'a Parametric,
    pub(super) choice: &'a Choice,
    pub(super) digits: usize,
}

impl Search<'_> {
    pub(super) fn run(&self) -> Result<Decimal> {
        let ([mut low, mut high], low_side) = match self.bracket()? {
            ([root, _], Ordering::Equal) => return Ok(Decimal::of_ratio(&root, self.digits)),
            bracket => bracket,
        };
        let (reporter, most) = (Reporter::current(), bits_for(self.digits) + SPARE_HALVINGS);
        for halving in 0..most {
            reporter.report(Phase::Refining, halving, (halving + 1).max(bits_for(self.digits)))?;
            let middle = (&low + &high) / RBig::from(2);
            let rounded = Decimal::of_ratio(&middle, self.digits);
            let cut = [RBig::ZERO]
                .into_iter()
                .chain(self.ends_of(&rounded))
                .find(|cut| low < *cut && *cut < high);
            let probe = match cut {
                Some(cut) => cut,
                None if self.is_continuous(&[low.clone(), high.clone()]) => return Ok(rounded),
                None => middle,
            };
            match self.side(&probe)? {
                Some(Ordering::Equal) => return Ok(Decimal::of_ratio(&probe, self.digits)),
                Some(side) if side == low_side => low = probe,
                Some(_) => high = probe,
                None => {
                    return Err(self.blamed(
                        &probe,
                        Error::unsuitable(
                            "the target may be missed, so there is no mean",
                            Remedy::edit("narrow the range"),
                        ),
                    ));
                }
            }
        }
        let at = if high.is_zero() { Decimal::ZERO } else { Decimal::of_ratio(&low, self.digits) };
        let reason = format!(
            "the objective may jump past {} at {}={at}, where a move appears or a formula is undefined",
            self.goal(),
            self.find.name
        );
        Err(Error::unsuitable(reason, Remedy::edit("choose a range without that value")))
    }

    /// Two values on either side of the goal, and the side of the first. If that is neither, the first is the answer.
    fn bracket(&self) -> Result<(Interval, Ordering)> {
        let [low, high] = &self.find.range;
        if low >= high {
            return Err(Error::unsuitable(
                "the range holds no values to search",
                Remedy::edit("give its lower end first"),
            ));
        }
        let nudge = (high - low) / RBig::from(NUDGE);
        // Where a weight is 0, a state may become an outcome or a target may be cut off.
        for ends in [[low.clone(), high.clone()], [low + &nudge, high - nudge]] {
            let (Some(first), Some(second)) = (self.side(&ends[0])?, self.side(&ends[1])?) else {
                continue;
            };
            match (first, second) {
                (_, Ordering::Equal) if first.is_ne() => {
                    return Ok(([ends[1].clone(), ends[1].clone()], second));
                }
                _ if first != second || first.is_eq() => return Ok((ends, first)),
                _ => {}
            }
        }
        let shown = |end: &RBig| {
            let value = match self.value(end, Precision::ExactIfCheap(Precision::USUAL_DIGITS))? {
                Cell::Number(Number::Fraction(exact)) => brief(&from_rational(&exact)),
                Cell::Number(other) => other.to_string(),
                Cell::Infinite => "infinite".into(),
                _ => "undefined".into(),
            };
            Ok::<_, Error>(format!("{value} at {}={}", self.find.name, as_typed(end)))
        };
        let reason = format!(
            "the objective is {} and {}, and {} is not between these",
            shown(low)?,
            shown(high)?,
            self.goal()
        );
        Err(Error::unsuitable(reason, Remedy::edit("choose another range or another goal")))
    }

    fn goal(&self) -> String {
        brief(self.equal)
    }

    /// The ends of the numbers that round to a decimal. Below a power of ten the digits are ten times finer.
    fn ends_of(&self, rounded: &Decimal) -> impl Iterator<Item = RBig> {
        rounded.ends().into_iter().flatten().map(|end| {
            let (value, half) = (rounded.value(), end - rounded.value());
            let is_finer =
                Decimal::of_ratio(&(&value + &half / RBig::from(2)), self.digits) != *rounded;
            value + if is_finer { half / RBig::from(10) } else { half }
        })
    }

    fn is_continuous(&self, interval: &Interval) -> bool {
        let objective = self.objective;
        is_continuous(
            &self.chain.template(),
            &self.find.name,
            interval,
            objective.within.is_some() || objective.is_a_total(),
        )
    }

    fn value(&self, at: &RBig, precision: Precision) -> Result<Cell> {
        let value = || {
            let chain = self.chain.at([(&self.find.name, to_rational(at.clone()))])?;
            Ok(self.objective.values(&chain, self.choice, precision)?.remove(0))
        };
        Reporter::current().quietly(value).map_err(|error| self.blamed(at, error))
    }

    fn blamed(&self, at: &RBig, error: Error) -> Error {
        error.within(format!("with {}={}", self.find.name, as_typed(at)))
    }

    /// How the objective compares with the goal, unless it is undefined.
    fn side(&self, at: &RBig) -> Result<Option<Ordering>> {
        let (goal, digits) = (self.equal, self.digits + 4);
        for precision in
            [Precision::Digits(digits), Precision::Digits(4 * digits), Precision::Exact]
        {
            match self.value(at, precision)? {
                Cell::Number(Number::Fraction(exact)) => {
                    return Ok(Some(from_rational(&exact).cmp(goal)));
                }
                Cell::Number(Number::Decimal(rounded)) if rounded == Decimal::ZERO => {
                    return Ok(Some(RBig::ZERO.cmp(goal)));
                }
                Cell::Number(Number::Decimal(rounded)) => match rounded.ends() {
                    Some([low, _]) if low > *goal => return Ok(Some(Ordering::Greater)),
                    Some([_, high]) if high < *goal => return Ok(Some(Ordering::Less)),
                    _ => {}
                },
                Cell::Infinite => return Ok(Some(Ordering::Greater)),
                _ => return Ok(None),
            }
        }
        let reason =
            format!("the objective is too near {} to tell on which side it is", self.goal());
        Err(self.blamed(
            at,
            Error::unsuitable(reason, Remedy::edit("move the ends of the range a little")),
        ))
    }
}
