//! A number in a property, which is exact or is known to lie between two ends.

use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_int::ops::{Abs, UnsignedAbs};
use dashu_ratio::RBig;
use num_traits::Zero;

use crate::Number;
use crate::analysis::table::Cell;
use crate::language::failure::{Failure, number};
use crate::language::operators::{Comparison, Operator, Rounding};
use crate::number::convert::{to_ibig, to_ubig};
use crate::number::decimal::Decimal;
use crate::number::formula::Formula;

#[derive(Clone)]
pub(super) enum Quantity {
    Exact(Formula),
    /// A question's answer. A fraction may be long, and is only converted if it is used.
    Answered(Number),
    Between(Box<[RBig; 2]>),
    /// Above or below all numbers.
    Infinite(Ordering),
    /// More digits might say.
    Unknown,
}

impl Quantity {
    pub(super) const INFINITE: Self = Self::Infinite(Ordering::Greater);

    pub(super) fn whole(whole: i64) -> Self {
        Self::Exact(whole.into())
    }

    pub(super) fn of(cell: &Cell) -> Self {
        match cell {
            Cell::Number(number) => Self::Answered(number.clone()),
            Cell::NegativeInfinite => Self::Infinite(Ordering::Less),
            _ => Self::INFINITE,
        }
    }

    pub(super) fn exact(&self) -> Option<Formula> {
        match self {
            Self::Exact(exact) | Self::Answered(Number::Formula(exact)) => Some(exact.clone()),
            Self::Answered(Number::Fraction(own)) => Some(
                RBig::from_parts(to_ibig(own.numer()), to_ubig(own.denom().magnitude())).into(),
            ),
            Self::Answered(Number::Decimal(own)) => (*own == Decimal::ZERO).then(Formula::zero),
            _ => None,
        }
    }

    /// `None` unless it is a finite number of which something is known.
    pub(super) fn ends(&self) -> Option<[RBig; 2]> {
        match (self, self.exact()) {
            (_, Some(exact)) => exact.constant().map(|own| [own.clone(), own.clone()]),
            (Self::Answered(Number::Decimal(own)), _) => own.ends(),
            (Self::Between(ends), _) => Some((**ends).clone()),
            _ => None,
        }
    }

    fn between(ends: impl IntoIterator<Item = RBig>) -> Self {
        let mut ends = Vec::from_iter(ends);
        ends.sort();
        Self::Between([ends[0].clone(), ends[ends.len() - 1].clone()].into())
    }

    /// With room for an error of a `share` of itself, or else of that share of a `size`.
    pub(super) fn widened(self, share: &RBig, size: Option<&RBig>) -> Self {
        let Some(ends) = self.ends().filter(|_| !share.is_zero()) else { return self };
        let radius = share
            * size.cloned().unwrap_or_else(|| ends[0].clone().abs().max(ends[1].clone().abs()));
        if radius.is_zero() {
            self
        } else {
            Self::between([&ends[0] - &radius, &ends[1] + &radius])
        }
    }

    /// `None` if the two are not known closely enough to say.
    pub(super) fn satisfies(
        &self,
        comparison: Comparison,
        other: &Self,
    ) -> Result<Option<bool>, Failure> {
        let side =
            |own: &Self| if let Self::Infinite(side) = own { *side } else { Ordering::Equal };
        if side(self).is_ne() || side(other).is_ne() {
            return Ok(Some(comparison.holds(side(self).cmp(&side(other)))));
        }
        [self, other]
            .iter()
            .filter_map(|own| own.exact())
            .try_for_each(|exact| number(&exact).map(drop))?;
        let Some(([a_low, a_high], [b_low, b_high])) = self.ends().zip(other.ends()) else {
            return Ok(None);
        };
        let possible = a_low.cmp(&b_high)..=a_high.cmp(&b_low);
        let mut orders = [Ordering::Less, Ordering::Equal, Ordering::Greater]
            .into_iter()
            .filter(|order| possible.contains(order));
        let holds = orders.next().map(|order| comparison.holds(order));
        Ok(holds.filter(|&holds| orders.all(|order| comparison.holds(order) == holds)))
    }

    pub(super) fn then(self, operator: Operator, other: Self) -> Result<Self, Failure> {
        if let Operator::Min | Operator::Max = operator {
            return self.extreme(operator == Operator::Max, other);
        } else if matches!(self, Self::Infinite(_)) || matches!(other, Self::Infinite(_)) {
            return self.with_an_infinity(operator, other);
        } else if let Some((a, b)) = self.exact().zip(other.exact()) {
            return operator.on_any(a, b).map(Self::Exact);
        }
        let Some((a, b)) = self.ends().zip(other.ends()) else { return Ok(Self::Unknown) };
        let corners = |combine: fn(&RBig, &RBig) -> RBig| {
            Self::between(a.iter().flat_map(|a| b.iter().map(move |b| combine(a, b))))
        };
        let is_whole_power = b[0] == b[1] && b[0].is_int() && a[0] > RBig::ZERO;
        Ok(match operator {
            Operator::Add => corners(|a, b| a + b),
            Operator::Subtract => corners(|a, b| a - b),
            Operator::Multiply => corners(|a, b| a * b),
            Operator::Divide if b[0] > RBig::ZERO || b[1] < RBig::ZERO => corners(|a, b| a / b),
            Operator::Power if is_whole_power => {
                let [low, high] = a.map(|end| operator.on_any(end.into(), b[0].clone().into()));
                Self::between([low?.number().clone(), high?.number().clone()])
            }
            _ => Self::Unknown,
        })
    }

    /// Rounding keeps the order, so the greater of two decimals is the decimal of the greater number.
    fn extreme(self, is_max: bool, other: Self) -> Result<Self, Failure> {
        let is_greater = match (&self, &other) {
            (Self::Answered(Number::Decimal(a)), Self::Answered(Number::Decimal(b)))
                if a.digits() == b.digits() =>
            {
                Some(a.order(b).is_ge())
            }
            _ => self.satisfies(Comparison::AtLeast, &other)?,
        };
        let pick = if is_max { RBig::max } else { RBig::min };
        Ok(match (is_greater, self.ends_unless(is_greater).zip(other.ends_unless(is_greater))) {
            (Some(is_greater), _) if is_greater == is_max => self,
            (Some(_), _) => other,
            (None, Some(([a_low, a_high], [b_low, b_high]))) => {
                Self::between([pick(a_low, b_low), pick(a_high, b_high)])
            }
            (None, None) => Self::Unknown,
        })
    }

    fn ends_unless(&self, settled: Option<bool>) -> Option<[RBig; 2]> {
        settled.map_or_else(|| self.ends(), |_| None)
    }

    fn with_an_infinity(self, operator: Operator, other: Self) -> Result<Self, Failure> {
        let sign = |own: &Self| {
            let has = |comparison| own.satisfies(comparison, &Self::whole(0)) == Ok(Some(true));
            if has(Comparison::Greater) {
                Ok(Ordering::Greater)
            } else {
                has(Comparison::Less).then_some(Ordering::Less).ok_or(Failure::NotReal)
            }
        };
        match (operator, &self, &other) {
            (Operator::Subtract, _, Self::Infinite(side)) => {
                self.with_an_infinity(Operator::Add, Self::Infinite(side.reverse()))
            }
            (Operator::Add, Self::Infinite(a), Self::Infinite(b)) if a != b => {
                Err(Failure::NotReal)
            }
            (Operator::Add | Operator::Subtract, Self::Infinite(side), _)
            | (Operator::Add, _, Self::Infinite(side)) => Ok(Self::Infinite(*side)),
            (Operator::Divide, Self::Infinite(_), Self::Infinite(_)) => Err(Failure::NotReal),
            (Operator::Divide, _, Self::Infinite(_)) => Ok(Self::whole(0)),
            (Operator::Multiply | Operator::Divide, ..) => {
                Ok(Self::Infinite(if sign(&self)? == sign(&other)? {
                    Ordering::Greater
                } else {
                    Ordering::Less
                }))
            }
            _ => Err(Failure::NotReal),
        }
    }

    pub(super) fn rounded(self, rounding: Rounding) -> Self {
        match self.ends().map(|ends| ends.map(|end| rounding.of(&end))) {
            Some([low, high]) if low == high => Self::Exact(low.into()),
            _ if matches!(self, Self::Infinite(_)) => self,
            _ => Self::Unknown,
        }
    }

    /// As it is printed, if that is proved. An exact value stays so unless decimals are `wanted`.
    pub(super) fn cell(
        &self,
        digits: usize,
        are_wanted: bool,
        has_own_digits: bool,
    ) -> Option<Cell> {
        let rounded = |end: &RBig, digits| {
            Decimal::rounded(
                *end < RBig::ZERO,
                &end.numerator().unsigned_abs(),
                end.denominator(),
                digits,
            )
        };
        Some(Cell::Number(match self {
            Self::Infinite(side) => {
                return Some(if side.is_gt() { Cell::Infinite } else { Cell::NegativeInfinite });
            }
            Self::Answered(own @ Number::Decimal(_)) if has_own_digits => own.clone(),
            Self::Answered(own @ (Number::Fraction(_) | Number::Formula(_))) if !are_wanted => {
                own.clone()
            }
            Self::Exact(exact) if !are_wanted => {
                exact.as_fraction().map_or(Number::Formula(exact.clone()), Number::Fraction)
            }
            _ => {
                let [low, high] = self.ends()?.map(|end| rounded(&end, digits));
                Number::Decimal((low == high).then_some(low)?)
            }
        }))
    }
}

/// A payoff that is as near as can be to some quantities, and the most that it is off by as a share of itself.
pub(super) fn nearest(quantities: &[Quantity]) -> Option<(Vec<Formula>, RBig)> {
    let (mut amounts, mut share) = (Vec::with_capacity(quantities.len()), RBig::ZERO);
    for quantity in quantities {
        amounts.push(quantity.exact().or_else(|| {
            let [low, high] =
                quantity.ends().filter(|[low, high]| *low > RBig::ZERO || *high < RBig::ZERO)?;
            let middle = (&low + &high) / UBig::from(2_u8);
            share = std::mem::take(&mut share).max((high - &middle) / middle.clone().abs());
            Some(middle.into())
        })?);
    }
    Some((amounts, share))
}
