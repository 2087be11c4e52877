//! N = (I − Q)⁻¹ by Gauss-Jordan elimination, for [`Method::GaussJordan`].

use dashu_ratio::RBig;
use num_rational::BigRational;

use super::evaluation::figures::Figures;
use super::linear::measure::Measure;
use super::linear::moments::{Higher, Moment};
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::monitor::{Phase, Reporter};
use crate::number::convert::from_rational;
use crate::solve::gauss_jordan::{self, Matrix};
use crate::{Canonical, Error, Remedy, Result, StateId};

const MAX_TRANSIENT: usize = 300;

/// How to work out an answer. Both ways give the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Sparse and proved, for chains of any size
    #[default]
    Fast,
    /// The textbook inverse of I − Q, for up to 300 transient states
    GaussJordan,
}

pub(super) struct Textbook {
    pub(super) form: Canonical,
    pub(super) fundamental: Matrix,
}

impl Textbook {
    pub(super) fn new(model: &Model) -> Result<Self> {
        let transient =
            (0..model.len()).filter(|&state| model.classes().outcome_of(state).is_none()).count();
        if transient > MAX_TRANSIENT {
            let estimate = format!(
                "Gauss-Jordan elimination on {transient} transient states takes about {:.0e} \
                 operations on fractions, and its limit is {MAX_TRANSIENT} states",
                (transient as f64).powi(3)
            );
            let remedy = Remedy::edit("use the default method, which gives the same answer");
            return Err(Error::too_large(estimate, [remedy]));
        }
        let (form, reporter, mut done) = (Canonical::new(model)?, Reporter::current(), 0);
        let inverse = gauss_jordan::inverse_with_steps(&form.identity_minus_q(), |_, _| {
            done += 1;
            reporter.report(Phase::Factoring, done, transient * transient).is_ok()
        });
        Ok(Self { form, fundamental: inverse.ok_or(Error::Cancelled)? })
    }

    /// A transient state's row of N.
    pub(super) fn row_of(&self, state: usize) -> Option<usize> {
        self.form.transient().binary_search(&StateId::new(state)).ok()
    }

    /// N times a column, which is the expected total of what each visit gains.
    fn totals(&self, gains: &[RBig]) -> Vec<RBig> {
        let total = |row: &Vec<BigRational>| {
            let terms = row.iter().zip(gains).map(|(visits, gain)| from_rational(visits) * gain);
            terms.fold(RBig::ZERO, |sum, term| sum + term)
        };
        self.fundamental.iter().map(total).collect()
    }

    /// The totals of a function of each move's end and of its amount of a measure.
    fn totals_of_moves(
        &self,
        model: &Model,
        measure: &Measure,
        gain: impl Fn(usize, &RBig) -> RBig,
    ) -> Vec<RBig> {
        let mean_gain = |state: &StateId| {
            let (from, nothing) = (state.position(), Reward::default());
            let (reward, own) = match measure {
                Measure::Time => (&nothing, RBig::ONE),
                Measure::Reward { reward, .. } => (*reward, reward.on_state(from).number().clone()),
            };
            let branches = reward.branches(&model.rows, from).into_iter();
            let weighted = branches.map(|branch| {
                gain(branch.to, &(&own + branch.amount.number())) * branch.weight.number()
            });
            weighted.fold(RBig::ZERO, |sum, term| sum + term) / model.rows.total(from)
        };
        self.totals(&self.form.transient().iter().map(mean_gain).collect::<Vec<_>>())
    }

    /// The moments from those of some starts that are transient, by first-step analysis.
    pub(super) fn moments(
        &self,
        model: &Model,
        starts: &[usize],
        higher: Higher,
    ) -> Figures<Moment, RBig> {
        let mut figures = Figures::default();
        let mut add = |moment, column: &[RBig]| {
            for (number, &start) in starts.iter().enumerate() {
                if let Some(row) = self.row_of(start).filter(|&row| !column[row].is_zero()) {
                    figures.push(number, moment, column[row].clone());
                }
            }
        };
        for (number, measure) in (0..).zip(higher.measures) {
            let means = self.totals_of_moves(model, measure, |_, amount| amount.clone());
            add(Moment::First(number), &means);
            if higher.second {
                let to_come = |to| self.row_of(to).map_or(RBig::ZERO, |row| means[row].clone());
                let square = |to, amount: &RBig| amount * (amount + to_come(to) * RBig::from(2));
                add(Moment::Second(number), &self.totals_of_moves(model, measure, square));
            }
        }
        for destination in 0..model.classes().outcomes.len() as u32 {
            let ends_there = |to| model.classes().outcome_of(to) == Some(destination as usize);
            let chances = self
                .totals_of_moves(model, &Measure::Time, |to, _| u8::from(ends_there(to)).into());
            add(Moment::Probability(destination), &chances);
            let chance = |to| {
                self.row_of(to).map_or(u8::from(ends_there(to)).into(), |row| chances[row].clone())
            };
            for (number, measure) in (0..).zip(higher.measures).filter(|_| higher.joint) {
                let joint = self.totals_of_moves(model, measure, |to, amount| amount * chance(to));
                add(Moment::Joint { measure: number, destination }, &joint);
            }
        }
        figures
    }
}
