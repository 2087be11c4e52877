//! The figures of absorption: the totals of the time, some rewards and each outcome, until an outcome.

use dashu_ratio::RBig;
use num_rational::BigRational;
use num_traits::{One, Zero};

use crate::analysis::figures::{Calculation, Figures, Size};
use crate::analysis::labels;
use crate::analysis::linear::gains::Gains;
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::moments::{Higher, Moment, Statistic, moments, statistics};
use crate::analysis::linear::region::Region;
use crate::analysis::precision::{Evaluated, Precision, evaluate_on};
use crate::analysis::starts::Origins;
use crate::analysis::textbook::{Method, Textbook};
use crate::chain::model::Model;
use crate::graph::groups::Groups;
use crate::solve::arithmetic::Arithmetic;
use crate::{Result, parallel};

/// What is asked for besides the steps and the probabilities.
#[derive(Debug, Default)]
pub(super) struct Options {
    pub(super) variance: bool,
    pub(super) by_outcome: bool,
    pub(super) by_label: bool,
    pub(super) rewards: Vec<String>,
    pub(super) method: Method,
}

/// The time is the first measure, and the rewards follow. A destination is an outcome or a label.
struct Absorbing<'a> {
    model: &'a Model,
    origins: Origins<'a>,
    options: &'a Options,
    measures: Vec<Measure<'a>>,
    /// For each outcome, if the answer is by label.
    labels: Option<Groups>,
    /// The moments from the transient starts, if the textbook's method has found them.
    by_textbook: Option<Figures<Moment, RBig>>,
}

pub(super) fn figures(
    model: &Model,
    origins: Origins,
    options: &Options,
    precision: Precision,
) -> Result<Evaluated<Statistic>> {
    let rewards = model.rewards_named(&options.rewards)?.into_iter();
    let rewards = rewards.map(|reward| Measure::of_reward(model, reward, options.variance));
    let measures = [Measure::Time].into_iter().chain(rewards).collect();
    let labels = options.by_label.then(|| labels::of_outcomes(model)).transpose()?;
    let mut calculation =
        Absorbing { model, origins, options, measures, labels, by_textbook: None };
    if options.method == Method::GaussJordan {
        let moments = Textbook::new(model)?.moments(model, origins.states, calculation.higher());
        calculation.by_textbook = Some(moments);
    }
    evaluate_on(model, &calculation, precision)
}

impl Calculation for Absorbing<'_> {
    type Key = Statistic;

    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        _: Option<&RBig>,
    ) -> Result<Figures<Statistic, A::Value>> {
        let mut moments = match &self.by_textbook {
            Some(known) => {
                known.iter().map(|(s, key, x)| (s, key, arithmetic.fraction(x))).collect()
            }
            None => self.solved_moments(arithmetic)?,
        };
        for (number, &start) in self.origins.states.iter().enumerate() {
            let outcome = self.model.classes().outcome_of(start);
            if let Some(outcome) = outcome.or(self.has_one_outcome().then_some(0)) {
                moments.push(number, Moment::Probability(outcome as u32), arithmetic.integer(1));
            }
        }
        if let Some(labels) = &self.labels {
            moments = moments.regrouped(|moment| match moment {
                Moment::Probability(outcome) => labels[outcome as usize]
                    .iter()
                    .map(|&label| Moment::Probability(label))
                    .collect(),
                Moment::Joint { measure, destination } => {
                    let joint = |&destination| Moment::Joint { measure, destination };
                    labels[destination as usize].iter().map(joint).collect()
                }
                Moment::First(_) | Moment::Second(_) => vec![moment],
            });
        }
        Ok(statistics(moments.by_subject(self.origins, arithmetic)))
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.measures.len() + self.model.classes().outcomes.len(),
        }
    }

    /// 1 − p/q is (q − p)/q, which is in lowest terms if p/q is.
    fn complete(&self, figures: &mut Figures<Statistic, BigRational>) {
        if !self.has_complement() {
            return;
        }
        let is_transient = |&start: &usize| self.model.classes().outcome_of(start).is_none();
        let starts = self.origins.states.iter();
        let mut seconds: Vec<_> =
            starts.map(|start| is_transient(start).then(BigRational::one)).collect();
        let firsts: Vec<_> =
            figures.iter().filter(|(_, figure, _)| *figure == Statistic::Probability(0)).collect();
        let complements = |firsts: &[(usize, _, &BigRational)]| {
            let complement =
                |p: &BigRational| BigRational::new_raw(p.denom() - p.numer(), p.denom().clone());
            Vec::from_iter(firsts.iter().map(|&(start, _, p)| (start, complement(p))))
        };
        let batches = parallel::map(firsts.chunks(1024).collect(), 200 * firsts.len(), complements);
        for (start, second) in batches.into_iter().flatten() {
            seconds[start] = Some(second);
        }
        for (start, second) in seconds.into_iter().enumerate() {
            if let Some(second) = second.filter(|second| !second.is_zero()) {
                figures.push(start, Statistic::Probability(1), second);
            }
        }
    }
}

impl Absorbing<'_> {
    fn higher(&self) -> Higher<'_> {
        let Options { variance, by_outcome, .. } = *self.options;
        Higher { measures: &self.measures, second: variance, joint: by_outcome }
    }

    fn solved_moments<A: Arithmetic>(&self, arithmetic: &A) -> Result<Figures<Moment, A::Value>> {
        let (model, classes) = (self.model, self.model.classes());
        let leaves_last = self.has_one_outcome() || (A::IS_EXACT && self.has_complement());
        let destinations = classes.outcomes.len() - usize::from(leaves_last);
        let gains = Gains {
            measures: &self.measures,
            destinations,
            destination_of: &|state| {
                classes.outcome_of(state).filter(|&outcome| outcome < destinations)
            },
            ..Gains::none(model)
        };
        let region = Region::new(
            &model.rows,
            &classes.components,
            &classes.transient(),
            self.origins.states,
        );
        moments(&region, &gains, self.higher(), arithmetic)
    }

    /// Whether the last outcome's probability can go without a solve.
    fn may_skip_an_outcome(&self) -> bool {
        !self.options.by_outcome && self.options.method == Method::Fast
    }

    fn has_one_outcome(&self) -> bool {
        self.model.classes().outcomes.len() == 1 && self.may_skip_an_outcome()
    }

    /// Whether the second of two outcomes can take what the first leaves.
    fn has_complement(&self) -> bool {
        let is_summed = self.labels.is_some() || self.origins.mixture.is_some();
        let has_fractions = !self.model.has_parameters();
        self.model.classes().outcomes.len() == 2
            && self.may_skip_an_outcome()
            && !is_summed
            && has_fractions
    }
}
