//! The total up to some horizons: a walk with a tally for each reward's gains, and one for its losses.
//!
//! Each subject's start is pushed forward and read at the tallies or, if there are fewer of those, each
//! tally is pulled backward and read at the starts.

use dashu_int::UBig;
use dashu_int::ops::Abs;
use dashu_ratio::RBig;

use crate::Result;
use crate::analysis::figures::{Calculation, Figures, Size};
use crate::analysis::horizon;
use crate::analysis::linear::measure::earning_rates;
use crate::analysis::powers::propagator::Propagator;
use crate::analysis::powers::ticks::Ticks;
use crate::analysis::powers::transitions::{Transitions, breadth_first, places_of};
use crate::analysis::starts::Origins;
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::number::formula::Formula;
use crate::solve::arithmetic::Arithmetic;

pub(super) struct Within<'a> {
    origins: Origins<'a>,
    horizons: &'a [RBig],
    transitions: Transitions,
    /// The places of the states from which something can still be earned. The tallies' follow.
    places: Vec<Option<u32>>,
    first_tally: u32,
    tallies: Vec<Tally>,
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
        rewards: &[&Reward],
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
        transitions.is_backward = origins.subject_count() > tallies.len();
        let first_tally = moving.len() as u32;
        transitions.read = match transitions.is_backward {
            true => origins.states.iter().filter_map(|&start| places[start]).collect(),
            false => (first_tally..).take(tallies.len()).collect(),
        };
        Ok(Self { origins, horizons, transitions, places, first_tally, tallies })
    }
}

impl Calculation for Within<'_> {
    /// The numbers of the reward and of the horizon.
    type Key = (u32, u32);

    fn horizon_of(&self, (_, horizon): Self::Key) -> Option<&RBig> {
        Some(&self.horizons[horizon as usize])
    }

    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        last: Option<&RBig>,
    ) -> Result<Figures<Self::Key, A::Value>> {
        let Self { origins, horizons, transitions, tallies, .. } = self;
        let moving_starts: Vec<_> = (0..origins.states.len())
            .filter(|&n| self.places[origins.states[n]].is_some())
            .collect();
        let walks = if transitions.is_backward { tallies.len() } else { origins.subject_count() };
        let mut propagator =
            Propagator::new(transitions, arithmetic)?.for_starts(walks).up_to(last);
        let mut parts = Figures::default();
        for walk in 0..walks {
            let start = match transitions.is_backward {
                true => vec![(self.first_tally + walk as u32, RBig::ONE)],
                false => origins.placed(walk, |state| self.places[state]),
            };
            propagator.read_at(&start, horizons, |horizon, reading, readings| {
                for (read, value) in reading {
                    let (start, Tally { reward, unit }) = match transitions.is_backward {
                        true => (moving_starts[read], &tallies[walk]),
                        false => (walk, &tallies[read]),
                    };
                    parts.push(
                        start,
                        (*reward, horizon as u32),
                        arithmetic.times_fraction(&value, unit),
                    );
                }
                parts.check_growth(readings)
            })?;
        }
        let totals = parts.added_up();
        Ok(if transitions.is_backward { totals.by_subject(*origins, arithmetic) } else { totals })
    }

    fn size(&self) -> Size {
        Size {
            moves: self.transitions.move_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.tallies.len() * self.horizons.len(),
        }
    }

    fn is_rational(&self) -> bool {
        self.transitions.tick_rate.is_none()
    }

    fn denominator_primes(&self) -> Option<UBig> {
        let units = self.tallies.iter().map(|tally| tally.unit.denominator());
        Some(units.product::<UBig>() * self.transitions.denominator_primes(self.origins)?)
    }
}
