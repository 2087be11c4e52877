//! The figures of absorption: the totals of the time, some rewards and each outcome, until an outcome.

use dashu_ratio::RBig;
use num_rational::BigRational;
use num_traits::{One, Zero};

use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::linear::gains::Gains;
use crate::analysis::linear::moments::{Higher, Moment, Statistic, moments, statistics};
use crate::analysis::linear::region::Region;
use crate::analysis::rewards::Earnings;
use crate::analysis::starts::Origins;
use crate::analysis::table::{FieldKey, Place};
use crate::analysis::textbook::{Method, Textbook};
use crate::chain::model::Model;
use crate::graph::groups::Groups;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::{Result, parallel};

pub(super) const STEPS: FieldKey = FieldKey(0, "steps");
pub(super) const ABSORPTION: FieldKey = FieldKey(1, "absorption");
pub(super) const VARIANCE: FieldKey = FieldKey(2, "variance");
pub(super) const STEPS_GIVEN: FieldKey = FieldKey(3, "steps_given");
pub(super) const REWARD: FieldKey = FieldKey(4, "reward");
pub(super) const REWARD_VARIANCE: FieldKey = FieldKey(5, "reward_variance");
pub(super) const REWARD_GIVEN: FieldKey = FieldKey(6, "reward_given");

/// The time is the first measure, and the rewards follow. A destination is an outcome or a label.
pub(super) struct Absorbing<'a> {
    model: &'a Model,
    origins: Origins<'a>,
    higher: Higher<'a>,
    earnings: &'a Earnings<'a>,
    /// For each outcome, if the answer is by label.
    labels: Option<Groups>,
    textbook: Option<Textbook>,
}

impl Calculation for Absorbing<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        wanted.at_starts(self.origins, |origins| {
            let mut moments = match &self.textbook {
                Some(textbook) => {
                    let known = textbook.moments(self.model, origins.states, self.higher);
                    known.map(|moment: RBig| arithmetic.fraction(&moment))
                }
                None => self.solved_moments(origins, wanted, arithmetic)?,
            };
            self.add_known_moments(origins, &mut moments, arithmetic);
            let moments = self.summed_by_label(moments).by_subject(origins, arithmetic);
            Ok(statistics(moments, self.higher).map_keys(|statistic| self.place_of(statistic)))
        })
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.higher.measures.len() + self.model.classes().outcomes.len(),
        }
    }

    /// 1 − p/q is (q − p)/q, which is in lowest terms if p/q is.
    fn complete(&self, figures: &mut Figures<Place, BigRational>) {
        if !self.has_complement() {
            return;
        }
        let [first, second] = [0, 1].map(|outcome| self.place_of(Statistic::Probability(outcome)));
        let is_transient = |&start: &usize| self.model.classes().outcome_of(start).is_none();
        let starts = self.origins.states.iter();
        let mut seconds: Vec<_> =
            starts.map(|start| is_transient(start).then(BigRational::one)).collect();
        let firsts: Vec<_> = figures.iter().filter(|(_, place, _)| *place == first).collect();
        let complements = |firsts: &[(usize, _, &BigRational)]| {
            let complement =
                |p: &BigRational| BigRational::new_raw(p.denom() - p.numer(), p.denom().clone());
            Vec::from_iter(firsts.iter().map(|&(start, _, p)| (start, complement(p))))
        };
        let batches = parallel::map(firsts.chunks(1024).collect(), 200 * firsts.len(), complements);
        for (start, chance) in batches.into_iter().flatten() {
            seconds[start] = Some(chance);
        }
        for (start, chance) in seconds.into_iter().enumerate() {
            if let Some(chance) = chance.filter(|chance| !chance.is_zero()) {
                figures.push(start, second, chance);
            }
        }
    }
}

impl<'a> Absorbing<'a> {
    pub(super) fn new(
        model: &'a Model,
        origins: Origins<'a>,
        higher: Higher<'a>,
        earnings: &'a Earnings<'a>,
        labels: Option<Groups>,
        method: Method,
    ) -> Result<Self> {
        let textbook = (method == Method::GaussJordan).then(|| Textbook::new(model)).transpose()?;
        Ok(Self { model, origins, higher, earnings, labels, textbook })
    }

    fn member_of(&self, destination: u32) -> u32 {
        match self.labels {
            Some(_) => destination,
            None => self.model.classes().outcome(destination as usize)[0],
        }
    }

    fn place_of(&self, statistic: Statistic) -> Place {
        match statistic {
            Statistic::Mean(0) => STEPS.at([]),
            Statistic::Mean(measure) => REWARD.at([measure - 1]),
            Statistic::Variance(0) => VARIANCE.at([]),
            Statistic::Variance(measure) => REWARD_VARIANCE.at([measure - 1]),
            Statistic::Probability(destination) => ABSORPTION.at([self.member_of(destination)]),
            Statistic::MeanGiven { measure: 0, destination } => {
                STEPS_GIVEN.at([self.member_of(destination)])
            }
            Statistic::MeanGiven { measure, destination } => {
                REWARD_GIVEN.at([measure - 1, self.member_of(destination)])
            }
        }
    }

    fn solved_moments<A: Arithmetic>(
        &self,
        origins: Origins,
        wanted: &Wanted,
        arithmetic: &A,
    ) -> Result<Figures<Moment, A::Value>> {
        let (model, classes) = (self.model, self.model.classes());
        let leaves_last =
            self.has_one_outcome() || (A::IS_EXACT && wanted.is_all() && self.has_complement());
        let destinations = classes.outcomes.len() - usize::from(leaves_last);
        let (mut higher, mut allowed) = (self.higher, classes.transient());
        let outcomes =
            wanted.are_only(|place| ABSORPTION.holds(place)).then(|| self.wanted_outcomes(wanted));
        let destination_of = &|state| {
            let outcome = classes.outcome_of(state).filter(|&outcome| outcome < destinations)?;
            outcomes.as_ref().is_none_or(|is_wanted| is_wanted[outcome]).then_some(outcome)
        };
        if outcomes.is_some() {
            let leads_there =
                classes.components.leading_to(&model.rows, |state| destination_of(state).is_some());
            allowed.iter_mut().zip(leads_there).for_each(|(allowed, leads)| *allowed &= leads);
            higher = Higher::default();
        }
        let gains =
            Gains { measures: higher.measures, destinations, destination_of, ..Gains::none(model) };
        let region = Region::new(&model.rows, &classes.components, &allowed, origins.states);
        moments(&region, &gains, higher, arithmetic)
    }

    /// For each outcome, whether its chance is part of one that is wanted.
    fn wanted_outcomes(&self, wanted: &Wanted) -> Vec<bool> {
        let members = self.model.len().max(self.model.labels.len());
        let is_wanted = wanted.marks(members, |place| Some(place.members[0]));
        let counts = |outcome: usize| match &self.labels {
            Some(labels) => labels[outcome].iter().any(|&label| is_wanted[label as usize]),
            None => is_wanted[self.member_of(outcome as u32) as usize],
        };
        (0..self.model.classes().outcomes.len()).map(counts).collect()
    }

    /// Those that need no solve: the chance of an only outcome, and all from a start inside one.
    fn add_known_moments<A: Arithmetic>(
        &self,
        origins: Origins,
        moments: &mut Figures<Moment, A::Value>,
        arithmetic: &A,
    ) {
        for (number, &start) in origins.states.iter().enumerate() {
            let inside = self.model.classes().outcome_of(start);
            let Some(outcome) = inside.or(self.has_one_outcome().then_some(0)) else { continue };
            let destination = outcome as u32;
            moments.push(number, Moment::Probability(destination), arithmetic.integer(1));
            let Some(payoff) = inside.and_then(|_| self.earnings.at_once(start)) else { continue };
            for measure in 1..self.higher.measures.len() as u32 {
                moments.push(number, Moment::First(measure), arithmetic.amount(&payoff));
                if self.higher.second {
                    moments.push(
                        number,
                        Moment::Second(measure),
                        arithmetic.amount(&payoff.pow(2)),
                    );
                }
                if self.higher.joint {
                    moments.push(
                        number,
                        Moment::Joint { measure, destination },
                        arithmetic.amount(&payoff),
                    );
                }
            }
        }
    }

    fn summed_by_label<V: Value>(&self, moments: Figures<Moment, V>) -> Figures<Moment, V> {
        let Some(labels) = &self.labels else { return moments };
        moments.regrouped(|moment| match moment {
            Moment::Probability(outcome) => {
                labels[outcome as usize].iter().map(|&label| Moment::Probability(label)).collect()
            }
            Moment::Joint { measure, destination } => {
                let joint = |&destination| Moment::Joint { measure, destination };
                labels[destination as usize].iter().map(joint).collect()
            }
            Moment::First(_) | Moment::Second(_) => vec![moment],
        })
    }

    /// Whether the last outcome's probability can go without a solve.
    fn may_skip_an_outcome(&self) -> bool {
        !self.higher.joint && self.textbook.is_none()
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
