//! The arithmetic of formulas.

use dashu_int::{IBig, UBig};
use num_traits::One;

use super::bareiss;
use super::bordered::{Bordered, Minors};
use super::factors::Factors;
use super::interpolation::Interpolation;
use super::quotient::Quotient;
use crate::graph::rows::Rows;
use crate::monitor::Phase;
use crate::number::formula::{Formula, MAX_DEGREE, MAX_TERMS, Polynomial, Variables};
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::{Block, Request, Sparse};
use crate::solve::effort::Effort;
use crate::{Action, Error, Remedy, Result, parallel};

/// The most work for one answer, which is about a minute.
const MAX_WORK: u64 = 100_000_000_000;

/// Nothing foretells the work of sparse elimination. It gets a share of what interpolation would take, up
/// to about half a second. If interpolation is out of reach, it gets some seconds.
const SPARSE_SHARE: f64 = 1.0 / 8.0;
const FIRST_TRY_WORK: f64 = 1e9;
const ONLY_TRY_WORK: f64 = 5e9;

pub(crate) struct Formulas(Effort);

impl Formulas {
    pub(crate) fn new() -> Self {
        Self(Effort::within(MAX_WORK).foretold())
    }

    /// The refusal of formulas that passed some limit while they were being worked out.
    fn too_long() -> Error {
        refusal(format!(
            "the formulas would take over a minute's work, or have over {MAX_TERMS} terms or a power \
             above {MAX_DEGREE}"
        ))
    }

    /// Makes any refusal one that suits formulas, where no decimals can be had.
    pub(crate) fn in_own_terms(error: Error) -> Error {
        match &error {
            Error::TooLarge { remedies, .. } if *remedies != [set_values()] => Self::too_long(),
            _ => error,
        }
    }

    pub(crate) fn lowest_terms(
        &self,
        values: Vec<Quotient>,
        parameters: &Variables,
    ) -> Result<Vec<Formula>> {
        let (count, work) = (values.len(), values.iter().map(Quotient::bits).sum());
        parallel::try_map(values.into_iter().enumerate().collect(), work, |(done, value)| {
            self.0.reporter.report(Phase::Reducing, done, count)?;
            value.into_formula(parameters).ok_or_else(Self::too_long)
        })
    }

    fn minors(&self, matrix: &Bordered) -> Result<Minors> {
        let interpolation = Interpolation::plan(matrix);
        let obstacle = obstacle(&interpolation);
        let budget = match obstacle {
            Some(_) => ONLY_TRY_WORK,
            None => (SPARSE_SHARE * interpolation.work).min(FIRST_TRY_WORK),
        };
        if let Some(minors) = bareiss::minors(matrix, budget as usize, &self.0)? {
            return Ok(minors);
        } else if let Some(obstacle) = obstacle {
            return Err(refusal(format!(
                "the formulas for a class of {} states {obstacle}",
                matrix.size
            )));
        }
        self.0.spend(interpolation.work as usize)?;
        interpolation.minors(&self.0)
    }
}

/// The limit that interpolation would pass, if any.
fn obstacle(interpolation: &Interpolation) -> Option<String> {
    let (terms, minutes) =
        (interpolation.terms.min(f64::MAX), interpolation.work / MAX_WORK as f64);
    if terms > MAX_TERMS as f64 {
        Some(format!("may have {terms:.0e} terms, and the limit is {MAX_TERMS}"))
    } else if minutes > 1.0 {
        Some(format!("would take about {} minutes, and the limit is one", minutes.ceil()))
    } else {
        let degree = interpolation.degrees.iter().find(|&&degree| degree > MAX_DEGREE)?;
        Some(format!("may have a power of {degree}, and the limit is {MAX_DEGREE}"))
    }
}

fn refusal(estimate: String) -> Error {
    Error::too_large(estimate, [set_values()])
}

fn set_values() -> Remedy {
    Remedy::new(Action::SetValues(Vec::new()), "for some of the parameters")
}

impl Arithmetic for Formulas {
    type Value = Quotient;
    type Factors = ();
    type Scratch = ();

    const IS_EXACT: bool = true;

    fn effort(&self) -> &Effort {
        &self.0
    }

    fn ratio(&self, numerator: IBig, denominator: &UBig) -> Quotient {
        Quotient::new(Some(Polynomial::constant(numerator)), denominator.clone().into())
    }

    fn scalar(&self, value: Formula) -> Quotient {
        Quotient::of(&value)
    }

    fn amount(&self, amount: &Formula) -> Quotient {
        Quotient::of(amount)
    }

    fn times_amount(&self, value: &Quotient, amount: &Formula) -> Quotient {
        value.times(amount)
    }

    fn combine<'v>(
        &self,
        terms: impl ExactSizeIterator<Item = (&'v Quotient, Option<usize>)> + Clone,
        rows: &Rows,
        (): &mut (),
        sum: &mut Quotient,
    ) {
        let weight = |entry: Option<usize>| {
            self.scalar(entry.map_or(1.into(), |entry| rows.entry_as(entry)))
        };
        let work;
        (*sum, work) = Quotient::combination(terms.map(|(value, entry)| (value, weight(entry))));
        self.0.count(|| if sum.is_lost { MAX_WORK as usize } else { work });
    }

    fn divide(&self, value: &mut Quotient, pivot: &UBig, (): &mut ()) {
        value.denominator.integer *= pivot;
    }

    fn divide_by_pivot(&self, values: &mut Sparse<Quotient>, rows: &Rows, row: usize, (): &mut ()) {
        let pivot: Formula = rows.leaving_as(row);
        if !pivot.is_one() {
            let divisor = Quotient::of(&pivot).divisor();
            for (_, value) in values {
                let divided = |divisor| std::mem::take(value).divided(divisor);
                *value = divisor.as_ref().map_or_else(Quotient::lost, divided);
                self.0.count(|| 4 * value.numerator.product_work(&Polynomial::one()));
            }
        }
    }

    fn solve_block(
        &self,
        block: &Block,
        request: Request<Quotient, Formula>,
        (): &mut (),
        (): &mut (),
    ) -> Result<Vec<Vec<Quotient>>> {
        let entries = request.outputs.entries.iter().map(|&entry| vec![(entry, self.integer(1))]);
        let weighted =
            |sum: &Sparse<Formula>| sum.iter().map(|(at, x)| (*at, Quotient::of(x))).collect();
        let outputs = entries.chain(request.outputs.sums.iter().map(weighted)).collect();
        // cᵀ·A⁻ᵀ·b is bᵀ·A⁻¹·c, so a transposed block only changes the sides.
        let (left, right) =
            if block.transposed { (request.columns, outputs) } else { (outputs, request.columns) };
        let matrix = Bordered::of(block, left, right).ok_or_else(Self::too_long)?;
        let Minors { determinant, bordered } = self.minors(&matrix)?;
        let (sign, determinant) = Factors::of(&determinant);
        let (lefts, rights) = (&matrix.left_denominators, &matrix.right_denominators);
        let mut solved =
            vec![Vec::new(); if block.transposed { lefts.len() } else { rights.len() }];
        for (index, mut numerator) in bordered.into_iter().enumerate() {
            let (left, right) = (index / rights.len(), index % rights.len());
            let mut denominator = determinant.clone();
            denominator.multiply(&lefts[left]);
            denominator.multiply(&rights[right]);
            numerator.scale(&(IBig::NEG_ONE * sign));
            solved[if block.transposed { left } else { right }]
                .push(Quotient::new(Some(numerator), denominator));
        }
        Ok(solved)
    }
}
