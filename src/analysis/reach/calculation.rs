//! The figures of reaching a target. The graph settles probabilities of 0 and 1, and solves do the rest.

use dashu_ratio::RBig;

use crate::Result;
use crate::analysis::figures::{Calculation, Figures, Size};
use crate::analysis::linear::gains::Gains;
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::moments::{Higher, Moment, Statistic, moments, statistics};
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::linear::region::Region;
use crate::analysis::precision::{Evaluated, Precision, evaluate_on};
use crate::analysis::starts::Origins;
use crate::chain::model::Model;
use crate::solve::arithmetic::Arithmetic;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Figure {
    Probability,
    /// Of the measure with this number, over the runs that arrive.
    Mean(u32),
}

pub(crate) struct Reaching<'a> {
    pub(crate) model: &'a Model,
    pub(crate) reachability: &'a Reachability<'a>,
    pub(crate) origins: Origins<'a>,
    pub(crate) measures: &'a [Measure<'a>],
}

impl Calculation for Reaching<'_> {
    type Key = Figure;

    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        _: Option<&RBig>,
    ) -> Result<Figures<Figure, A::Value>> {
        let states = self.origins.states;
        let (certain, uncertain): (Vec<_>, Vec<_>) =
            (0..states.len()).partition(|&number| self.reachability.is_certain(states[number]));
        let starts = |numbers: &[usize]| numbers.iter().map(|&n| states[n]).collect::<Vec<_>>();
        let mut moments = Figures::default();
        if !uncertain.is_empty() {
            for (index, moment, value) in self.chances(&starts(&uncertain), arithmetic)?.drain() {
                moments.push(uncertain[index], moment, value);
            }
        }
        if !certain.is_empty() && !self.measures.is_empty() {
            for (index, moment, value) in self.costs(&starts(&certain), arithmetic)?.drain() {
                if let Moment::First(measure) = moment {
                    moments.push(certain[index], Moment::Joint { measure, destination: 0 }, value);
                }
            }
        }
        for number in certain {
            moments.push(number, Moment::Probability(0), arithmetic.integer(1));
        }
        let statistics = statistics(moments.by_subject(self.origins, arithmetic));
        Ok(statistics.map_keys(|statistic| match statistic {
            Statistic::MeanGiven { measure, .. } => Figure::Mean(measure),
            _ => Figure::Probability,
        }))
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: self.origins.subject_count(),
            figures_each: 1 + self.measures.len(),
        }
    }
}

impl Reaching<'_> {
    pub(crate) fn evaluate(&self, precision: Precision) -> Result<Evaluated<Figure>> {
        evaluate_on(self.model, self, precision)
    }

    /// From starts that may miss the target: the probability, and each measure jointly with it.
    fn chances<A: Arithmetic>(
        &self,
        starts: &[usize],
        arithmetic: &A,
    ) -> Result<Figures<Moment, A::Value>> {
        let Reachability { target, components, possible, missable } = self.reachability;
        // Unless something is measured, a state that is sure to get there is as good as the target.
        let is_measured = !self.measures.is_empty();
        let has_arrived = |state: usize| {
            if is_measured { target[state] } else { self.reachability.is_certain(state) }
        };
        let allowed = possible
            .iter()
            .zip(missable)
            .map(|(&possible, &missable)| possible && (is_measured || missable));
        let region =
            Region::new(&self.model.rows, components, &allowed.collect::<Vec<_>>(), starts);
        let gains = Gains {
            destinations: 1,
            destination_of: &|state| has_arrived(state).then_some(0),
            ..Gains::none(self.model)
        };
        let higher = Higher { measures: self.measures, joint: true, second: false };
        moments(&region, &gains, higher, arithmetic)
    }

    /// From starts that are sure to reach the target: the mean of each measure.
    fn costs<A: Arithmetic>(
        &self,
        starts: &[usize],
        arithmetic: &A,
    ) -> Result<Figures<Moment, A::Value>> {
        let Reachability { target, components, possible, .. } = self.reachability;
        let Self { model, measures, .. } = *self;
        // A state from which nothing more can be earned is as good as the target.
        let earns = |state: usize| {
            !target[state] && measures.iter().any(|measure| measure.is_earned_in(state))
        };
        let is_timed = measures.iter().any(|measure| matches!(measure, Measure::Time));
        let may_earn = (!is_timed).then(|| components.leading_to(&model.rows, earns));
        let allowed = may_earn.as_ref().unwrap_or(possible);
        let region = Region::new(&model.rows, components, allowed, starts);
        moments(&region, &Gains { measures, ..Gains::none(model) }, Higher::default(), arithmetic)
    }
}
