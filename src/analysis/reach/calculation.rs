//! The figures of reaching a target. The graph settles probabilities of 0 and 1, and solves do the rest.

use crate::Result;
use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::linear::gains::Gains;
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::moments::{Higher, Moment, Statistic, moments, statistics};
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::linear::region::Region;
use crate::analysis::starts::Origins;
use crate::analysis::table::{FieldKey, Place};
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::solve::arithmetic::Arithmetic;

pub(crate) const PROBABILITY: FieldKey = FieldKey(0, "probability");
pub(super) const STEPS: FieldKey = FieldKey(1, "steps");
pub(crate) const STEPS_GIVEN_REACHED: FieldKey = FieldKey(2, "steps_given_reached");
pub(super) const REWARD: FieldKey = FieldKey(3, "reward");
pub(super) const REWARD_GIVEN_REACHED: FieldKey = FieldKey(4, "reward_given_reached");

/// It gives the probability, and the means over the runs that arrive.
#[derive(Clone, Copy)]
pub(crate) struct Reaching<'a> {
    pub(crate) model: &'a Model,
    pub(crate) reachability: &'a Reachability<'a>,
    pub(crate) origins: Origins<'a>,
    /// The rewards, and then perhaps the time.
    pub(crate) measures: &'a [Measure<'a>],
    /// What each reward gains from a start in the target.
    pub(crate) payoff: Option<&'a Reward>,
}

impl Calculation for Reaching<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        let measures =
            if wanted.are_only(|place| PROBABILITY.holds(place)) { &[] } else { self.measures };
        wanted.at_starts(self.origins, |origins| {
            Reaching { origins, measures, ..*self }.all(arithmetic)
        })
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: self.origins.subject_count(),
            figures_each: 1 + self.measures.len(),
        }
    }
}

impl<'a> Reaching<'a> {
    /// For the probabilities alone.
    pub(crate) fn new(
        model: &'a Model,
        reachability: &'a Reachability<'a>,
        origins: Origins<'a>,
    ) -> Self {
        Self { model, reachability, origins, measures: &[], payoff: None }
    }

    fn all<A: Arithmetic>(&self, arithmetic: &A) -> Result<Figures<Place, A::Value>> {
        let states = self.origins.states;
        let (certain, uncertain): (Vec<_>, Vec<_>) =
            (0..states.len()).partition(|&number| self.reachability.is_certain(states[number]));
        let starts = |numbers: &[usize]| numbers.iter().map(|&n| states[n]).collect::<Vec<_>>();
        let (mut moments, joint) =
            (Figures::default(), |measure| Moment::Joint { measure, destination: 0 });
        if !uncertain.is_empty() {
            for (index, moment, value) in self.chances(&starts(&uncertain), arithmetic)?.drain() {
                moments.push(uncertain[index], moment, value);
            }
        }
        if !certain.is_empty() && !self.measures.is_empty() {
            for (index, moment, value) in self.costs(&starts(&certain), arithmetic)?.drain() {
                if let Moment::First(measure) = moment {
                    moments.push(certain[index], joint(measure), value);
                }
            }
        }
        for number in certain {
            moments.push(number, Moment::Probability(0), arithmetic.integer(1));
            if let Some(payoff) = self.payoff.filter(|_| self.reachability.target[states[number]]) {
                for reward in
                    (0..self.measures.len() as u32).filter(|&measure| !self.is_time(measure))
                {
                    moments.push(
                        number,
                        joint(reward),
                        arithmetic.amount(&payoff.on_state(states[number])),
                    );
                }
            }
        }
        let statistics = statistics(moments.by_subject(self.origins, arithmetic), self.higher());
        Ok(statistics.map_keys(|statistic| match statistic {
            Statistic::MeanGiven { measure, .. } if self.is_time(measure) => {
                STEPS_GIVEN_REACHED.at([])
            }
            Statistic::MeanGiven { measure, .. } => REWARD_GIVEN_REACHED.at([measure]),
            _ => PROBABILITY.at([]),
        }))
    }

    fn is_time(&self, measure: u32) -> bool {
        matches!(self.measures[measure as usize], Measure::Time)
    }

    fn higher(&self) -> Higher<'a> {
        Higher { measures: self.measures, joint: true, second: false }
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
        moments(&region, &gains, self.higher(), arithmetic)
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
