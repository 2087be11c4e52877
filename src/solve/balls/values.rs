//! One number in each of some scenarios.

use std::cmp::Ordering;
use std::sync::Arc;

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::Ball;
use crate::notation::values::call_in;
use crate::number::kernels::Kernel;
use crate::solve::arithmetic::{Accumulator, Value};
use crate::{BigInt, Formula, Numeric};

/// The values of the parameters, each in the same scenarios.
pub(super) struct Settings {
    pub(super) count: usize,
    pub(super) parameters: Vec<(String, Vec<Ball>)>,
}

/// It is `None` if it is 0 whatever the parameters are.
#[derive(Clone, Default)]
pub(crate) struct InEach(Option<(Arc<Settings>, Vec<Ball>)>);

#[inline(always)]
fn update(own: &mut [Ball], other: &[Ball], operation: impl Fn(Ball, Ball) -> Ball) {
    Kernel::chosen().run(
        #[inline(always)]
        |_| {
            for (own, &other) in own.iter_mut().zip(other) {
                *own = operation(*own, other);
            }
        },
    );
}

impl Settings {
    pub(super) fn value(self: &Arc<Self>, formula: &Formula) -> InEach {
        InEach((!formula.is_zero()).then(|| (self.clone(), self.balls(formula))))
    }

    /// It recurses as deep as calls of `min` and `max` nest, which the parsers limit.
    pub(super) fn balls(&self, formula: &Formula) -> Vec<Ball> {
        if let Some(number) = formula.as_fraction() {
            return vec![Ball::around(number.as_f64()); self.count];
        }
        let Some([top, bottom]) = formula.terms() else { return self.undefined() };
        let mut ratio = self.sum(top);
        update(&mut ratio, &self.sum(bottom), |top, bottom| top.times(bottom.reciprocal()));
        ratio
    }

    fn sum(&self, terms: Vec<(BigInt, Vec<(&str, usize)>)>) -> Vec<Ball> {
        let mut sum = vec![Ball::default(); self.count];
        for (coefficient, powers) in terms {
            let mut term = vec![Ball::around(BigRational::from(coefficient).as_f64()); self.count];
            for (name, power) in powers {
                let factor = self.variable(name);
                (0..power).for_each(|_| update(&mut term, &factor, Ball::times));
            }
            update(&mut sum, &term, Ball::plus);
        }
        sum
    }

    fn variable(&self, name: &str) -> Vec<Ball> {
        if let Some((_, values)) = self.parameters.iter().find(|(own, _)| own == name) {
            return values.clone();
        }
        let of_call = call_in(name).and_then(|(extreme, arguments)| {
            arguments.iter().map(|argument| self.balls(argument)).reduce(|mut all, next| {
                update(&mut all, &next, |a, b| a.extreme(b, extreme));
                all
            })
        });
        of_call.unwrap_or_else(|| self.undefined())
    }

    fn undefined(&self) -> Vec<Ball> {
        vec![Ball::around(f64::NAN); self.count]
    }
}

impl InEach {
    pub(crate) fn balls(&self) -> Option<&[Ball]> {
        self.0.as_ref().map(|(_, balls)| &balls[..])
    }

    fn multiply(&mut self, other: &Self) {
        match (&mut self.0, other.balls()) {
            (Some((_, own)), Some(other)) => update(own, other, Ball::times),
            _ => self.0 = None,
        }
    }
}

impl Value for InEach {
    /// The reciprocal.
    type Divisor = Self;
    type Sum = Self;
    type Scalar = Formula;

    fn is_zero(&self) -> bool {
        self.0.is_none()
    }

    fn sign(&self) -> Option<Ordering> {
        self.is_zero().then_some(Ordering::Equal)
    }

    fn bits(&self) -> usize {
        8 * size_of::<Ball>()
    }

    fn scale(&mut self, factor: &Formula) {
        if let Some((settings, _)) = self.0.as_ref().filter(|_| !factor.is_one()) {
            self.multiply(&settings.value(factor));
        }
    }

    fn add(&mut self, other: Self) {
        match (&mut self.0, other.balls()) {
            (Some((_, own)), Some(other)) => update(own, other, Ball::plus),
            (None, _) => *self = other,
            (_, None) => {}
        }
    }

    fn product(&self, other: &Self) -> Self {
        let mut product = self.clone();
        product.multiply(other);
        product
    }

    fn divisor(&self) -> Option<Self> {
        let (settings, balls) = self.0.as_ref()?;
        Some(Self(Some((settings.clone(), balls.iter().map(|ball| ball.reciprocal()).collect()))))
    }

    fn divided(mut self, reciprocal: &Self) -> Self {
        self.multiply(reciprocal);
        self
    }
}

impl Accumulator<Self> for InEach {
    fn add(&mut self, term: Self) {
        Value::add(self, term);
    }

    fn add_product(&mut self, a: &Self, b: &Self) {
        Value::add(self, a.product(b));
    }

    fn take(&mut self) -> Self {
        std::mem::take(self)
    }
}
