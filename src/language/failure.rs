//! The results of arithmetic, and the ways that it can have none.

use dashu_ratio::RBig;

use crate::message::fault::Fault;
use crate::number::formula::Formula;

/// The most words in a number. Squaring again and again would otherwise fill the memory.
pub(super) const MAX_WORDS: usize = 1 << 14;

pub(crate) struct Computed {
    pub(crate) value: Formula,
    pub(crate) is_rounded: bool,
}

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Failure {
    Overflow,
    TooLong,
    OverZero,
    Modulus,
    NegativePower,
    NotReal,
    Symbolic,
    Inexact,
}

impl Failure {
    pub(crate) fn fault(self, at: usize) -> Fault {
        let (statement, advice) = match self {
            Self::Overflow => {
                ("this whole number needs more than 64 bits", "use a double, such as 2.0")
            }
            Self::TooLong => ("this number or formula is too long to work out", "make it shorter"),
            Self::OverZero => ("this divides by zero", "rule that out with a guard or a condition"),
            Self::Modulus => ("the modulus is zero or negative", "give a positive one"),
            Self::NegativePower => (
                "a power of whole numbers cannot have a negative exponent",
                "make the base a double, such as 2.0",
            ),
            Self::NotReal => (
                "this has no value among the real numbers",
                "rule that out with a guard or a condition",
            ),
            Self::Inexact => {
                ("this power or logarithm of an answer is no fraction", "ask for the answer alone")
            }
            Self::Symbolic => (
                "this needs the value of a parameter",
                "keep parameters to the sums, products and quotients in weights and rewards",
            ),
        };
        Fault::new(statement).at(at).advising(advice)
    }
}

pub(crate) fn number(formula: &Formula) -> Result<&RBig, Failure> {
    formula.constant().ok_or(Failure::Symbolic)
}
