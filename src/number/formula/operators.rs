//! Arithmetic on formulas, and making them of numbers.

use std::collections::BTreeSet;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::definition::{Flaw, Form, Formula, Variables};
use super::polynomial::Polynomial;
use crate::number::convert::to_ibig;

/// The parts of a sum or a product, from those of its two operands.
type Operation = fn([&Polynomial; 2], [&Polynomial; 2]) -> [Option<Polynomial>; 2];

impl Formula {
    #[inline]
    fn plus(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            // Fractions look for a gcd even if they are whole.
            (Form::Constant(a), Form::Constant(b)) if a.is_int() && b.is_int() => {
                (a.numerator() + b.numerator()).into()
            }
            (Form::Constant(a), Form::Constant(b)) => (a + b).into(),
            _ if self.is_zero() => other.clone(),
            _ if other.is_zero() => self.clone(),
            _ => self.joined(other, |[a, b], [c, d]| match b == d {
                true => {
                    let one = &Polynomial::one();
                    [Polynomial::sum_of_products([(a, one), (c, one)]), Some(b.clone())]
                }
                false => [Polynomial::sum_of_products([(a, d), (c, b)]), b.times(d)],
            }),
        }
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (Form::Constant(a), Form::Constant(b)) if a.is_int() && b.is_int() => {
                (a.numerator() * b.numerator()).into()
            }
            (Form::Constant(a), Form::Constant(b)) => (a * b).into(),
            _ if self.is_one() => other.clone(),
            _ if other.is_one() => self.clone(),
            _ => self.joined(other, |[a, b], [c, d]| [a.times(c), b.times(d)]),
        }
    }

    fn minus(&self, other: &Self) -> Self {
        self.plus(&-other)
    }

    fn over(&self, other: &Self) -> Self {
        if other.is_one() { self.clone() } else { self.times(&other.reciprocal()) }
    }

    fn joined(&self, other: &Self, operation: Operation) -> Self {
        let variables = self.variables_with(other);
        let [own, others] = [self, other].map(|formula| formula.numbered_by(&variables));
        let (Some([a, b]), Some([c, d])) = (own.parts(), others.parts()) else {
            return if self.flaw().is_some() { own } else { others };
        };
        let [top, bottom] = operation([&a, &b], [&c, &d]);
        Self::reduced(&variables, top, bottom)
    }

    /// A list that holds the variables of both.
    fn variables_with(&self, other: &Self) -> Variables {
        match [self, other].map(|formula| formula.ratio().map(|ratio| &ratio.variables)) {
            [Some(a), Some(b)] if a != b => {
                a.iter().chain(b.iter()).collect::<BTreeSet<_>>().into_iter().cloned().collect()
            }
            [a, b] => a.or(b).cloned().unwrap_or_default(),
        }
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Form::Constant(a), Form::Constant(b)) => a == b,
            _ => {
                let variables = self.variables_with(other);
                self.numbered_by(&variables).parts() == other.numbered_by(&variables).parts()
            }
        }
    }
}

impl Eq for Formula {}

impl Neg for &Formula {
    type Output = Formula;

    fn neg(self) -> Formula {
        self.times(&Formula::from(-1))
    }
}

impl Neg for Formula {
    type Output = Self;

    fn neg(self) -> Self {
        -&self
    }
}

impl AddAssign<&Self> for Formula {
    fn add_assign(&mut self, other: &Self) {
        *self = self.plus(other);
    }
}

impl Zero for Formula {
    fn zero() -> Self {
        Self::default()
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.constant().is_some_and(RBig::is_zero)
    }
}

impl One for Formula {
    fn one() -> Self {
        RBig::ONE.into()
    }

    #[inline]
    fn is_one(&self) -> bool {
        self.constant().is_some_and(RBig::is_one)
    }
}

impl std::iter::Sum for Formula {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), |sum, term| sum.plus(&term))
    }
}

/// Each operator takes a formula or a reference on either side, or an integer on one.
macro_rules! operators {
    ($($operator:ident $method:ident $work:ident),*) => {$(
        operators!(@pair $operator $method $work, Formula, Formula, |a, b| (&a, &b));
        operators!(@pair $operator $method $work, Formula, &Formula, |a, b| (&a, b));
        operators!(@pair $operator $method $work, &Formula, Formula, |a, b| (a, &b));
        operators!(@pair $operator $method $work, &Formula, &Formula, |a, b| (a, b));
        operators!(@pair $operator $method $work, Formula, i64, |a, b| (&a, &b.into()));
        operators!(@pair $operator $method $work, &Formula, i64, |a, b| (a, &b.into()));
        operators!(@pair $operator $method $work, i64, Formula, |a, b| (&a.into(), &b));
        operators!(@pair $operator $method $work, i64, &Formula, |a, b| (&a.into(), b));
    )*};
    (@pair $operator:ident $method:ident $work:ident, $left:ty, $right:ty,
        |$a:ident, $b:ident| ($first:expr, $second:expr)) => {
        impl $operator<$right> for $left {
            type Output = Formula;

            #[inline]
            fn $method(self, $b: $right) -> Formula {
                let $a = self;
                Formula::$work($first, $second)
            }
        }
    };
}
operators!(Add add plus, Sub sub minus, Mul mul times, Div div over);

macro_rules! constants {
    ($($number:ty),*) => {$(
        impl From<$number> for Formula {
            #[inline]
            fn from(value: $number) -> Self {
                Self(Form::Constant(value.into()))
            }
        }
    )*};
}
constants!(i32, i64, UBig, IBig, RBig);

impl From<BigRational> for Formula {
    fn from(value: BigRational) -> Self {
        match to_ibig(value.denom()) {
            zero if zero.is_zero() => Flaw::OverZero.into(),
            bottom => RBig::from_parts_signed(to_ibig(value.numer()), bottom).into(),
        }
    }
}
