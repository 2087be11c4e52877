//! The total up to some horizons: a walk with a tally for each reward's gains, and one for its losses.
//!
//! Each subject's start is pushed forward and read at the tallies or, if there are fewer of those, each
//! tally is pulled backward and read at the starts.

use dashu_int::UBig;
use dashu_int::ops::Abs;
use dashu_ratio::RBig;

use super::payoff::Payoff;
use crate::Result;
use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::horizon;
use crate::analysis::linear::measure::earning_rates;
use crate::analysis::powers::propagator::Propagator;
use crate::analysis::powers::ticks::Ticks;
use crate::analysis::powers::transitions::{Transitions, breadth_first, places_of};
use crate::analysis::rewards::Earnings;
use crate::analysis::starts::Origins;
use crate::analysis::table::{FieldKey, Place};
use crate::chain::model::Model;
use crate::number::formula::Formula;
use crate::solve::arithmetic::Arithmetic;

/// Its axes are the horizons and the rewards.
pub(super) const TOTALS: FieldKey = FieldKey(0, "totals");

pub(super) struct Within<'a> {
    origins: Origins<'a>,
    horizons: &'a [RBig],
    transitions: Transitions,
    /// The places of the states from which something can still be earned. The tallies' follow.
    places: Vec<Option<u32>>,
    first_tally: u32,
    tallies: Vec<Tally>,
    rewards: usize,
    payoff: Option<Payoff>,
}

struct Tally {
    reward: u32,
    /// What a reading of 1 stands for. It is negative for losses.
    unit: RBig,
}

type Rates<'r> = Vec<(u32, &'r Formula)>;

/// A reward's gains and its losses, each with its largest rate. Formulas have no sign, and stay together.
fn parts<'r>(model: &Model, rates: Rates<'r>) -> Vec<(RBig, Rates<'r>)> {
    if model.has_parameters() {
        return vec![(RBig::ONE, rates)];
    }
    let with_largest = |part: Rates<'r>| {
        let sizes = part.iter().map(|(_, rate)| rate.number());
        Some((sizes.max_by_key(|&rate| rate.clone().abs())?.clone(), part))
    };
    let (losses, gains) = rates.into_iter().partition(|(_, rate)| rate.is_negative());
    [gains, losses].into_iter().filter_map(with_largest).collect()
}

impl<'a> Within<'a> {
    pub(super) fn new(
        model: &Model,
        origins: Origins<'a>,
        Earnings { rewards, payoff }: &Earnings,
        discount_rate: &RBig,
        horizons: &'a [RBig],
    ) -> Result<Self> {
        horizon::check(model, horizons)?;
        let rates: Vec<_> = rewards.iter().map(|reward| earning_rates(model, reward)).collect();
        let mut earns = vec![false; model.len()];
        rates.iter().flatten().for_each(|(state, _)| earns[*state as usize] = true);
        let (rows, components) = (&model.rows, &model.classes().components);
        let may_earn = components.leading_to(rows, |state| earns[state]);
        let starts = origins.states.iter().copied();
        let moving = breadth_first(rows, starts, |state| may_earn[components.of[state] as usize]);
        let (places, ticks) =
            (places_of(&moving, model.len()), Ticks::lasting(model, discount_rate));

        let (mut tallies, mut inflows) = (Vec::new(), Vec::new());
        for (reward, rates) in (0..).zip(&rates) {
            let placed =
                rates.iter().filter_map(|(state, rate)| Some((places[*state as usize]?, rate)));
            for (unit, part) in parts(model, placed.collect()) {
                let (tally, size) = (tallies.len() as u32, Formula::from(unit.clone()));
                inflows.extend(part.into_iter().map(|(place, rate)| (place, tally, rate / &size)));
                tallies.push(Tally { reward, unit: ticks.share_of(unit) });
            }
        }
        let is_on_cycle = |state| components.is_on_cycle(rows, state);
        let mut transitions = Transitions::new(&ticks, &moving, |to| places[to], is_on_cycle);
        transitions.add_tallies(tallies.len(), inflows.into_iter());
        transitions.may_grow |= !discount_rate.is_zero();
        // Pulled backward, a tally would fill all the layers of a timeline at every step.
        transitions.is_backward =
            origins.subject_count() > tallies.len() && model.original.is_none();
        let first_tally = moving.len() as u32;
        transitions.read = match transitions.is_backward {
            true => origins.states.iter().filter_map(|&start| places[start]).collect(),
            false => (first_tally..).take(tallies.len()).collect(),
        };
        let payoff = payoff
            .map(|payoff| Payoff::new(model, origins, payoff, &ticks, !discount_rate.is_zero()));
        Ok(Self {
            origins,
            horizons,
            transitions,
            places,
            first_tally,
            tallies,
            rewards: rewards.len(),
            payoff,
        })
    }

    fn of_moves<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
        is_due: &[bool],
    ) -> Result<Figures<Place, A::Value>> {
        let Self { origins, horizons, transitions, tallies, .. } = self;
        let moving_starts: Vec<_> = (0..origins.states.len())
            .filter(|&n| self.places[origins.states[n]].is_some())
            .collect();
        let is_walked = match transitions.is_backward {
            true => {
                let is_wanted = wanted.marks(self.rewards, |place| Some(place.members[1]));
                tallies.iter().map(|tally| is_wanted[tally.reward as usize]).collect()
            }
            false => wanted.subjects(origins.subject_count()),
        };
        let walks: Vec<_> = (0..is_walked.len()).filter(|&walk| is_walked[walk]).collect();
        let mut propagator =
            Propagator::new(transitions, arithmetic, walks.len(), horizons, is_due)?;
        let mut parts = Figures::default();
        for walk in walks {
            let start = match transitions.is_backward {
                true => vec![(self.first_tally + walk as u32, RBig::ONE)],
                false => origins.placed(walk, |state| self.places[state]),
            };
            propagator.read_from(&start, &mut |horizon, reading, readings| {
                for (read, value) in reading {
                    let (start, Tally { reward, unit }) = match transitions.is_backward {
                        true => (moving_starts[read], &tallies[walk]),
                        false => (walk, &tallies[read]),
                    };
                    parts.push(
                        start,
                        TOTALS.at([horizon as u32, *reward]),
                        arithmetic.times_fraction(&value, unit),
                    );
                }
                parts.check_growth(readings)
            })?;
        }
        let totals = parts.added_up();
        Ok(if transitions.is_backward { totals.by_subject(*origins, arithmetic) } else { totals })
    }
}

impl Calculation for Within<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        let is_due = wanted.marks(self.horizons.len(), |place| Some(place.members[0]));
        let mut totals = self.of_moves(arithmetic, wanted, &is_due)?;
        let Some(payoff) = &self.payoff else { return Ok(totals) };
        let paid = payoff.means(self.origins, arithmetic, self.horizons, &is_due)?;
        for (subject, horizon, mean) in paid.iter() {
            (0..self.rewards as u32).for_each(|reward| {
                totals.push(subject, TOTALS.at([horizon, reward]), mean.clone())
            });
        }
        Ok(totals.added_up())
    }

    fn size(&self) -> Size {
        Size {
            moves: self.transitions.move_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.rewards * self.horizons.len(),
        }
    }

    fn denominator_primes(&self) -> Option<UBig> {
        let units = self.tallies.iter().map(|tally| tally.unit.denominator());
        let primes =
            self.transitions.denominator_primes(self.origins).filter(|_| self.payoff.is_none())?;
        Some(units.product::<UBig>() * primes)
    }
}
