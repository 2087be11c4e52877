//! A walk from each start that reads every state, or a tally of the visits to each.

use std::hash::RandomState;

use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexSet;

use crate::Result;
use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::powers::propagator::Propagator;
use crate::analysis::powers::ticks::Ticks;
use crate::analysis::powers::transitions::{Transitions, breadth_first, places_of};
use crate::analysis::starts::Origins;
use crate::analysis::table::{FieldKey, Place};
use crate::analysis::{horizon, labels};
use crate::chain::model::Model;
use crate::graph::groups::Groups;
use crate::solve::arithmetic::Arithmetic;

pub(super) struct Tracing<'a> {
    origins: Origins<'a>,
    /// Its axes are the horizons and the states.
    key: FieldKey,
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
    pub(super) fn new(
        model: &Model,
        origins: Origins<'a>,
        key: FieldKey,
        horizons: &'a [RBig],
        counts_visits: bool,
        labels: Option<Groups>,
    ) -> Result<Self> {
        horizon::check(model, horizons)?;
        let (rows, components) = (&model.rows, &model.classes().components);
        let reached = breadth_first(rows, origins.states.iter().copied(), |_| true);
        let is_sink = |&state: &u32| !counts_visits && model.is_absorbing(state as usize);
        let (sinks, moving): (Vec<_>, Vec<_>) = reached.into_iter().partition(is_sink);
        let mut states = [&moving[..], &sinks].concat();
        let places = places_of(&states, model.len());
        let ticks = match counts_visits {
            true => Ticks::lasting(model, &RBig::ZERO),
            false => Ticks::new(model),
        };
        let is_on_cycle = |state| components.is_on_cycle(rows, state);
        let mut transitions = Transitions::new(&ticks, &moving, |to| places[to], is_on_cycle);
        let (count, mut unit) = (states.len() as u32, RBig::ONE);
        if counts_visits {
            // The copies of a state share one tally.
            let tally = |(place, copy): (u32, &u32)| (place, copy % model.original().len() as u32);
            let (mut tallied, mut inflows) = (IndexSet::<_, RandomState>::default(), Vec::new());
            for (place, state) in (0..).zip(&states).map(tally) {
                inflows.push((place, tallied.insert_full(state).0 as u32, 1.into()));
            }
            states = tallied.into_iter().collect();
            transitions.add_tallies(states.len(), inflows.into_iter());
            (transitions.read, unit) =
                ((count..).take(states.len()).collect(), ticks.share_of(RBig::ONE));
        } else {
            transitions.add_sinks(sinks.len());
            transitions.read = (0..count).collect();
            // The longest path among the moving states, and one more move to leave them.
            let longest = components.longest_paths(rows, |state| !model.is_absorbing(state));
            transitions.rest_after(origins.states.iter().try_fold(0, |most: u64, &start| {
                Some(most.max(longest[components.of[start] as usize]? + 1))
            }));
        }
        Ok(Self { origins, key, horizons, transitions, states, places, unit, labels })
    }
}

impl Calculation for Tracing<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        let is_wanted = wanted.marks(self.horizons.len(), |place| Some(place.members[0]));
        wanted.at_starts(self.origins, |origins| {
            let (subjects, mut figures) = (origins.subject_count(), Figures::default());
            let mut propagator = Propagator::new(
                &self.transitions,
                arithmetic,
                subjects,
                self.horizons,
                &is_wanted,
            )?;
            for subject in 0..subjects {
                let start = origins.placed(subject, |state| self.places[state]);
                propagator.read_from(&start, &mut |horizon, reading, readings| {
                    let by_state =
                        reading.into_iter().map(|(read, x)| (subject, self.states[read], x));
                    for (_, member, x) in
                        labels::summed(by_state.collect(), self.labels.as_ref()).drain()
                    {
                        let x = if self.unit.is_one() {
                            x
                        } else {
                            arithmetic.times_fraction(&x, &self.unit)
                        };
                        figures.push(subject, self.key.at([horizon as u32, member]), x);
                    }
                    figures.check_growth(readings)
                })?;
            }
            Ok(figures)
        })
    }

    fn size(&self) -> Size {
        Size {
            moves: self.transitions.move_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.states.len() * self.horizons.len(),
        }
    }

    fn denominator_primes(&self) -> Option<UBig> {
        self.transitions.denominator_primes(self.origins)
    }
}
