//! A walk from each start that reads every state, or a tally of the visits to each.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::Result;
use crate::analysis::figures::{Calculation, Figures, Size};
use crate::analysis::powers::propagator::Propagator;
use crate::analysis::powers::ticks::Ticks;
use crate::analysis::powers::transitions::{Transitions, breadth_first, places_of};
use crate::analysis::starts::Origins;
use crate::analysis::{horizon, labels};
use crate::chain::model::Model;
use crate::graph::groups::Groups;
use crate::solve::arithmetic::Arithmetic;

#[derive(Debug)]
pub(super) struct Options {
    pub(super) horizons: Arc<[RBig]>,
    pub(super) counts_visits: bool,
    pub(super) by_label: bool,
}

pub(super) struct Tracing<'a> {
    origins: Origins<'a>,
    horizons: &'a [RBig],
    transitions: Transitions,
    /// The state at each place that is read, and each state's own place.
    states: Vec<u32>,
    places: Vec<Option<u32>>,
    /// What a reading of 1 stands for.
    unit: RBig,
    /// For each state, if the answer is by label.
    labels: Option<Groups>,
}

impl<'a> Tracing<'a> {
    pub(super) fn new(model: &Model, origins: Origins<'a>, options: &'a Options) -> Result<Self> {
        horizon::check(model, &options.horizons)?;
        let labels = options.by_label.then(|| labels::of_states(model)).transpose()?;
        let (rows, components) = (&model.rows, &model.classes().components);
        let reached = breadth_first(rows, origins.states.iter().copied(), |_| true);
        let is_sink = |&state: &u32| !options.counts_visits && model.is_absorbing(state as usize);
        let (sinks, moving): (Vec<_>, Vec<_>) = reached.into_iter().partition(is_sink);
        let states = [&moving[..], &sinks].concat();
        let places = places_of(&states, model.len());
        let ticks = match options.counts_visits {
            true => Ticks::lasting(model, &RBig::ZERO),
            false => Ticks::new(model),
        };
        let is_on_cycle = |state| components.is_on_cycle(rows, state);
        let mut transitions = Transitions::new(&ticks, &moving, |to| places[to], is_on_cycle);
        let (count, mut unit) = (states.len() as u32, RBig::ONE);
        if options.counts_visits {
            transitions.add_tallies(states.len(), (0..count).map(|place| (place, place, 1.into())));
            (transitions.read, unit) = ((count..2 * count).collect(), ticks.share_of(RBig::ONE));
        } else {
            transitions.add_sinks(sinks.len());
            transitions.read = (0..count).collect();
            // The longest path among the moving states, and one more move to leave them.
            let longest = components.longest_paths(rows, |state| !model.is_absorbing(state));
            transitions.rest_after(origins.states.iter().try_fold(0, |most: u64, &start| {
                Some(most.max(longest[components.of[start] as usize]? + 1))
            }));
        }
        Ok(Self { origins, horizons: &options.horizons, transitions, states, places, unit, labels })
    }
}

impl Calculation for Tracing<'_> {
    /// The number of the horizon, and the state or its label.
    type Key = (u32, u32);

    fn horizon_of(&self, (horizon, _): Self::Key) -> Option<&RBig> {
        Some(&self.horizons[horizon as usize])
    }

    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        last: Option<&RBig>,
    ) -> Result<Figures<Self::Key, A::Value>> {
        let (subjects, mut figures) = (self.origins.subject_count(), Figures::default());
        let mut propagator =
            Propagator::new(&self.transitions, arithmetic)?.for_starts(subjects).up_to(last);
        for subject in 0..subjects {
            let start = self.origins.placed(subject, |state| self.places[state]);
            propagator.read_at(&start, self.horizons, |at, reading, readings| {
                let by_state = reading.into_iter().map(|(read, x)| (subject, self.states[read], x));
                for (_, key, x) in labels::summed(by_state.collect(), self.labels.as_ref()).drain()
                {
                    let x = if self.unit.is_one() {
                        x
                    } else {
                        arithmetic.times_fraction(&x, &self.unit)
                    };
                    figures.push(subject, (at as u32, key), x);
                }
                figures.check_growth(readings)
            })?;
        }
        Ok(figures)
    }

    fn size(&self) -> Size {
        Size {
            moves: self.transitions.move_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.states.len() * self.horizons.len(),
        }
    }

    fn is_rational(&self) -> bool {
        self.transitions.tick_rate.is_none()
    }

    fn denominator_primes(&self) -> Option<UBig> {
        self.transitions.denominator_primes(self.origins)
    }
}
