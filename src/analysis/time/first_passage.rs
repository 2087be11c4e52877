//! Walks whose entries are P(T ≤ k) or P(T = k), where T is the number of ticks until a target.
//!
//! One start's distribution is pushed forward and read at the target. For several, the target is
//! pulled backward along the moves and read at each start.

use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::analysis::evaluation::calculation::Calculation;
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::linear::gains::Gains;
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::linear::region::Region;
use crate::analysis::linear::totals::totals;
use crate::analysis::powers::ticks::Ticks;
use crate::analysis::powers::transitions::{Transitions, breadth_first};
use crate::analysis::powers::way::MAX_WORK;
use crate::analysis::reach::calculation::Reaching;
use crate::analysis::starts::Origins;
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::graph::rows::Rows;
use crate::number::float128::Float128;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::decimal::Decimals;
use crate::{Action, Error, Remedy, Result};

/// A quantile is refused once it is proved to be past this much work, which is about a minute. The
/// proof can be a factor of ten short, and then [`MAX_WORK`] is the limit.
pub(super) const HOPELESS_WORK: f64 = MAX_WORK / 10.0;

pub(super) struct FirstPassage<'a> {
    pub(super) model: &'a Model,
    pub(super) origins: Origins<'a>,
    pub(super) reachability: Reachability<'a>,
    pub(super) ticks: Ticks<'a>,
    /// The states on the way to the target, nearest first. The starts among them come first, in order.
    pub(super) moving: Vec<u32>,
    /// Each of those states' place among them. The whole target has the place after the last.
    pub(super) places: Vec<Option<u32>>,
    /// For each component, the most steps that an arrival from it can take, if there is a most.
    longest: Vec<Option<u64>>,
    /// What T is for a run that starts in the target, if that need not be 0.
    payoff: Option<&'a Reward>,
    avoid: &'a [bool],
}

/// What the target does with the runs that arrive.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrivals {
    /// It keeps them, and so holds P(T ≤ k).
    Kept,
    /// It loses them after a step, and so holds P(T = k). A difference would lose a small one's digits.
    Lost,
}

/// One walk, which leaves out the runs that start in the target.
pub(super) struct Leg {
    pub(super) transitions: Transitions,
    pub(super) start: Sparse<RBig>,
    /// For each place that is read, its subject.
    pub(super) subjects: Vec<usize>,
}

impl<'a> FirstPassage<'a> {
    pub(super) fn new(
        model: &'a Model,
        origins: Origins<'a>,
        target: &'a [bool],
        avoid: &'a [bool],
        payoff: Option<&'a Reward>,
    ) -> Self {
        let rows = &model.rows;
        let reachability = Reachability::new(rows, origins.states, target, |state| avoid[state]);
        let is_moving = |state: usize| !target[state] && reachability.is_possible(state);
        let moving = breadth_first(rows, origins.states.iter().copied(), is_moving);
        let sink = moving.len() as u32;
        let mut places: Vec<_> = target.iter().map(|&inside| inside.then_some(sink)).collect();
        (0..).zip(&moving).for_each(|(place, &state)| places[state as usize] = Some(place));
        let longest =
            reachability.components.longest_paths(rows, |state| reachability.is_possible(state));
        Self {
            model,
            origins,
            reachability,
            ticks: Ticks::new(model),
            moving,
            places,
            longest,
            payoff,
            avoid,
        }
    }

    /// The same passage for just one subject.
    pub(super) fn of_subject(&self, subject: usize) -> Self {
        let origins = match self.origins.listed().get(subject..=subject) {
            Some(start) => Origins::each(start),
            None => Origins { lists_states: false, ..self.origins },
        };
        Self::new(self.model, origins, self.reachability.target, self.avoid, self.payoff)
    }

    /// For each subject, the chance of ever arriving.
    pub(super) fn arrivals<A: Arithmetic>(&self, arithmetic: &A) -> Result<Vec<A::Value>> {
        let mut chances = vec![A::Value::default(); self.origins.subject_count()];
        let figures = Reaching::new(self.model, &self.reachability, self.origins)
            .figures(arithmetic, &Wanted::All)?;
        figures.drain().for_each(|(subject, _, chance)| chances[subject] = chance);
        Ok(chances)
    }

    pub(super) fn sink(&self) -> u32 {
        self.moving.len() as u32
    }

    /// The place of a state that is on the way to the target.
    pub(super) fn moving_place(&self, state: usize) -> Option<u32> {
        self.places[state].filter(|&place| place != self.sink())
    }

    /// T for a start in the target.
    pub(super) fn paid_at_once(&self, start: usize) -> Option<RBig> {
        let paid =
            || self.payoff.map_or(RBig::ZERO, |payoff| payoff.on_state(start).number().clone());
        self.reachability.target[start].then(paid)
    }

    /// The chance that a subject starts in the target, with T = 0.
    pub(super) fn at_once(&self, subject: usize) -> RBig {
        self.chance_of_starting(subject, |start| {
            self.paid_at_once(start).is_some_and(|paid| paid.is_zero())
        })
    }

    fn chance_of_starting(&self, subject: usize, is_counted: impl Fn(usize) -> bool) -> RBig {
        let start = self.origins.distribution(subject);
        let counted = start.iter().filter(|(state, _)| is_counted(*state as usize));
        counted.fold(RBig::ZERO, |sum, (_, share)| sum + share)
    }

    /// The most steps that an arrival from some starts can take, if there is a most.
    pub(super) fn longest_passage(&self, starts: &[usize]) -> Option<u64> {
        let mut moving = starts.iter().filter(|&&start| self.moving_place(start).is_some());
        moving.try_fold(0, |most: u64, &start| {
            Some(most.max(self.longest[self.reachability.components.of[start] as usize]?))
        })
    }

    /// A walk for the starts that are listed, and one for their mixture.
    pub(super) fn legs(&self, arrivals: Arrivals) -> Vec<Leg> {
        let (listed, sink, mut legs) = (self.origins.listed(), self.sink(), Vec::new());
        let forward = |subject: usize| {
            let start = self.origins.placed(subject, |state| self.moving_place(state));
            let transitions = self.transitions(arrivals, vec![sink], false);
            Leg { transitions, start, subjects: vec![subject] }
        };
        let subjects: Vec<_> = (0..listed.len())
            .filter(|&number| self.moving_place(listed[number]).is_some())
            .collect();
        match subjects[..] {
            [] => {}
            [only] => legs.push(forward(only)),
            _ => {
                let read = (0..subjects.len() as u32).collect();
                let transitions = self.transitions(arrivals, read, true);
                legs.push(Leg { transitions, start: vec![(sink, RBig::ONE)], subjects });
            }
        }
        legs.extend(self.origins.mixture.filter(|_| sink > 0).map(|_| forward(listed.len())));
        legs
    }

    fn transitions(&self, arrivals: Arrivals, read: Vec<u32>, is_backward: bool) -> Transitions {
        let is_on_cycle = |state| self.reachability.components.is_on_cycle(&self.model.rows, state);
        let mut transitions =
            Transitions::new(&self.ticks, &self.moving, |to| self.places[to], is_on_cycle);
        let longest = self.longest_passage(self.origins.states);
        match arrivals {
            Arrivals::Kept => transitions.add_sinks(1),
            Arrivals::Lost => transitions.add_drain(),
        }
        transitions.rest_after(longest.map(|steps| steps + u64::from(arrivals == Arrivals::Lost)));
        (transitions.read, transitions.is_backward) = (read, is_backward);
        transitions
    }

    /// Refuses if some subject's chance of arriving within so many ticks is proved to be under its
    /// `highest` level.
    pub(super) fn refuse_if_past(&self, ticks: u64, highest: &[Option<&RBig>]) -> Result<()> {
        let rows = self.ticks.rows.leaking(&UBig::from(2 * ticks - 1), &UBig::from(2 * ticks));
        let horizon = match &self.ticks.rate {
            Some(rate) => format!("the time {:.0e}", (RBig::from(ticks) / rate).to_f64().value()),
            None => format!("{:.0e} steps", ticks as f64),
        };
        self.refuse_if_it_leaks(&rows, highest, &horizon)
    }

    /// The `rows` keep at least e^(−x/2K) of a move that takes x, and so they arrive with a chance of at
    /// least E[e^(−T/2K)], or about that for ticks. By Markov's inequality P(T ≤ K) is at most twice as much.
    pub(super) fn refuse_if_it_leaks(
        &self,
        rows: &Rows,
        highest: &[Option<&RBig>],
        horizon: &str,
    ) -> Result<()> {
        let Self { model, origins, reachability, .. } = self;
        let Reachability { target, components, possible, .. } = reachability;
        let region = Region::new(rows, components, possible, origins.states);
        let destination_of = &|state: usize| target[state].then_some(0);
        let gains = Gains { rows, destinations: 1, destination_of, ..Gains::none(model) };
        let arithmetic = Decimals::<Float128>::aiming_at(10);
        let chances: Figures<(), _> = match totals(&region, &gains, &arithmetic) {
            Err(Error::TooLarge { .. }) => return Ok(()),
            totals => totals?.map_keys(drop).by_subject(*origins, &arithmetic),
        };
        let is_past = chances.iter().any(|(subject, (), chance)| {
            highest[subject].is_some_and(|level| {
                let level = arithmetic
                    .fraction(&(level - self.chance_of_starting(subject, |start| target[start])));
                chance.times(&2.into()).compare(&level) == Some(Ordering::Less)
            })
        });
        match is_past {
            true => Err(out_of_reach(format!(
                "a quantile is past {horizon}, which is too far to work out"
            ))),
            false => Ok(()),
        }
    }
}

pub(super) fn out_of_reach(estimate: impl Into<String>) -> Error {
    Error::too_large(estimate, [Remedy::new(Action::AskMeanTime, "for the mean")])
}
