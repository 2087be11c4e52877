//! Finding a float for every figure of a calculation. A bound has no ties, so the first try nearly always does.

use super::calculation::{Calculation, unreduced};
use super::figures::Figures;
use super::wanted::Wanted;
use crate::analysis::table::Place;
use crate::number::float::Float;
use crate::solve::decimal::Decimals;
use crate::solve::exact::Fractions;
use crate::solve::ladder::{Ladder, Task};
use crate::{Number, Numeric, Result};

/// The relative error that a float may have.
pub(crate) const TOLERANCE: f64 = 1e-10;

/// 2⁻³⁸ is a 27th of the tolerance, which leaves room for a walk's leeway and for a mild cancellation.
pub(crate) const FIRST_BITS: usize = 38;

pub(super) fn floats(
    calculation: &impl Calculation,
    is_rational: bool,
) -> Result<Figures<Place, Number>> {
    let mut bounding = Bounding { calculation, settled: Figures::default(), doubts: Wanted::All };
    Ladder { moves: calculation.size().moves, first_bits: FIRST_BITS, is_rational }
        .climb(&mut bounding)?;
    Ok(bounding.settled)
}

struct Bounding<'a, C> {
    calculation: &'a C,
    settled: Figures<Place, Number>,
    doubts: Wanted,
}

impl<C: Calculation> Task for Bounding<'_, C> {
    fn exactly(&mut self, arithmetic: &Fractions) -> Result<()> {
        let figures = unreduced(&self.doubts, self.calculation, arithmetic)?;
        self.settled.extend(figures.map(|value| Number::Float(value.as_f64())));
        Ok(())
    }

    fn approximately<F: Float>(&mut self, arithmetic: &Decimals<F>) -> Result<bool> {
        let (figures, mut doubts) =
            (self.doubts.among(self.calculation.figures(arithmetic, &self.doubts)?), Vec::new());
        self.settled.reserve(figures.len());
        for (subject, place, value) in figures.iter() {
            match value.proved_float(TOLERANCE) {
                Some(float) => self.settled.push(subject, place, Number::Float(float)),
                None => doubts.push((subject as u32, place)),
            }
        }
        let is_done = doubts.is_empty();
        self.doubts = Wanted::only(doubts);
        Ok(is_done)
    }
}
