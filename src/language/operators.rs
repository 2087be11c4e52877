//! The language's arithmetic, on whole numbers and on exact fractions or formulas.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::failure::{Computed, Failure, MAX_WORDS, number};
use super::powers;
use crate::number::formula::{Extreme, Flaw, Formula};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Modulo,
    Min,
    Max,
    Log,
}

impl Operator {
    pub(super) fn written(text: &str) -> Option<Self> {
        Some(match text {
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "^" | "pow" => Self::Power,
            "mod" => Self::Modulo,
            "min" => Self::Min,
            "max" => Self::Max,
            "log" => Self::Log,
            _ => return None,
        })
    }

    /// Whether it makes a whole number of two.
    pub(super) fn keeps_whole(self) -> bool {
        !matches!(self, Self::Divide | Self::Log)
    }

    #[inline(always)]
    pub(super) fn on_wholes(self, a: i64, b: i64) -> Result<i64, Failure> {
        let result = match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Modulo if b <= 0 => return Err(Failure::Modulus),
            Self::Modulo => Some(a.rem_euclid(b)),
            Self::Power if b < 0 => return Err(Failure::NegativePower),
            // Only the powers of 0, 1 and -1 fit past this, and they repeat.
            Self::Power => a.checked_pow(b.min(64 + b % 2) as u32),
            Self::Divide | Self::Log => unreachable!("these make reals"),
        };
        result.ok_or(Failure::Overflow)
    }

    /// [`Self::on_reals`] for an answer, which may be long. What would be rounded has no value.
    pub(crate) fn on_any(self, a: Formula, b: Formula) -> Result<Formula, Failure> {
        let computed = self.of_any_length(a, b)?;
        if computed.is_rounded { Err(Failure::Inexact) } else { Ok(computed.value) }
    }

    pub(super) fn on_reals(self, a: Formula, b: Formula) -> Result<Computed, Failure> {
        Some(self.of_any_length(a, b)?)
            .filter(|own| own.value.words() <= MAX_WORDS)
            .ok_or(Failure::TooLong)
    }

    fn of_any_length(self, a: Formula, b: Formula) -> Result<Computed, Failure> {
        let value = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Min => Extreme::Min.of(&[a, b]),
            Self::Max => Extreme::Max.of(&[a, b]),
            Self::Modulo => {
                let (a, b) = a.as_whole().zip(b.as_whole()).ok_or(Failure::Modulus)?;
                self.on_wholes(a, b)?.into()
            }
            Self::Power => return powers::power(&a, number(&b)?),
            Self::Log => return powers::logarithm(number(&a)?, number(&b)?),
        };
        match value.flaw() {
            Some(Flaw::OverZero) => Err(Failure::OverZero),
            None => Ok(Computed { value, is_rounded: false }),
            _ => Err(Failure::TooLong),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Comparison {
    pub(super) fn written(text: &str) -> Option<Self> {
        Some(match text {
            "<" => Self::Less,
            "<=" => Self::AtMost,
            "=" | "<=>" => Self::Equal,
            "!=" => Self::Unequal,
            ">=" => Self::AtLeast,
            ">" => Self::Greater,
            _ => return None,
        })
    }

    #[inline(always)]
    pub(crate) fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rounding {
    Down,
    Up,
    /// A half goes up.
    Nearest,
}

impl Rounding {
    pub(super) fn written(text: &str) -> Option<Self> {
        Some(match text {
            "floor" => Self::Down,
            "ceil" => Self::Up,
            "round" => Self::Nearest,
            _ => return None,
        })
    }

    pub(crate) fn of(self, number: &RBig) -> IBig {
        match self {
            Self::Down => number.floor(),
            Self::Up => number.ceil(),
            Self::Nearest => (number + RBig::from_parts(1.into(), 2_u8.into())).floor(),
        }
    }
}
