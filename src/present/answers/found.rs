//! The result of any question, with its records by number.

use serde::Serialize;

use super::check::Checked;
use super::describe::{self, Detail, TimeNames};
use super::record::{Preamble, Record, Shape};
use crate::analysis::{
    Absorption, Answers, Passage, Reach, Sensitivity, Stationary, Time, Total, Trace, Values,
};
use crate::format::streamed::list;
use crate::{Chain, Named, Number, StateId};

/// Lists of text are the names of horizons.
pub(super) enum Found {
    Absorption(Answers<Absorption<Named, Number>>),
    Visits(Answers<Values<Named, Number>>),
    Reach(Answers<Reach<Named, Number>>),
    /// At least one set of answers, all from the same starts.
    Time(Vec<Answers<Time<Named, Number>>>, TimeNames),
    /// At just one horizon.
    Distribution(Trace<Named, Number>),
    Trace(Answers<Trace<Named, Number>>, Vec<String>),
    Total(Answers<Total<Named, Number>>, Vec<String>),
    Passage(Answers<Passage<Named, Number>>),
    Sensitivity(Answers<Sensitivity<Named, Number>>),
    Stationary(Vec<Stationary<Named, Number>>),
    Check(Checked),
}

impl Found {
    /// What JSON says before the records.
    pub(super) fn preamble<'a>(&'a self, chain: &'a Chain) -> Preamble<'a> {
        let mut preamble = match self {
            Self::Absorption(_) => outcomes(chain),
            Self::Check(checked) => checked.preamble(chain),
            _ => Vec::new(),
        };
        if chain.model.has_rates() {
            preamble.insert(0, ("continuous", Box::new(true)));
        }
        preamble
    }

    /// Whether every record can have the same cells.
    pub(super) fn has_wide_layout(&self) -> bool {
        !matches!(self, Self::Sensitivity(_))
    }

    pub(super) fn shape(&self) -> Shape {
        match self {
            Self::Distribution(_) => Shape::Single,
            Self::Stationary(_) => Shape::BY_CLASS,
            Self::Check(_) => Shape::List { list: "states", subject: "state" },
            _ => Shape::BY_START,
        }
    }

    /// The state that each record is about, if it is about one.
    pub(super) fn subjects(&self, chain: &Chain) -> Vec<Option<StateId>> {
        match self {
            Self::Absorption(answers) => starts(answers),
            Self::Visits(answers) => starts(answers),
            Self::Reach(answers) => starts(answers),
            Self::Time(sets, _) => starts(&sets[0]),
            Self::Distribution(_) => vec![None],
            Self::Trace(answers, _) => starts(answers),
            Self::Total(answers, _) => starts(answers),
            Self::Passage(answers) => starts(answers),
            Self::Sensitivity(answers) => starts(answers),
            Self::Stationary(all) => all.iter().map(|one| Some(one.class().first())).collect(),
            Self::Check(_) => chain.ids().map(Some).collect(),
        }
    }

    pub(super) fn record<'a>(&'a self, chain: &'a Chain, n: usize, detail: Detail) -> Record<'a> {
        match self {
            Self::Absorption(answers) => describe::absorption(nth(answers, n), detail),
            Self::Visits(answers) => {
                let start = answers.starts.get(n).map(|&start| chain.name(start));
                describe::visits(start, nth(answers, n), detail)
            }
            Self::Reach(answers) => describe::reach(nth(answers, n)),
            Self::Time(sets, names) => {
                describe::time(&Vec::from_iter(sets.iter().map(|set| nth(set, n))), names)
            }
            Self::Distribution(trace) => describe::distribution(&trace.values()[0], detail),
            Self::Trace(answers, horizons) => describe::trace(nth(answers, n), horizons, detail),
            Self::Total(answers, horizons) => describe::total(nth(answers, n), horizons, detail),
            Self::Passage(answers) => describe::passage(nth(answers, n)),
            Self::Sensitivity(answers) => describe::sensitivity(nth(answers, n), detail),
            Self::Stationary(classes) => describe::stationary(&classes[n], detail),
            Self::Check(checked) => checked.record(chain, n),
        }
    }
}

fn outcomes(chain: &Chain) -> Preamble<'_> {
    #[derive(Serialize)]
    struct Outcome<N, L> {
        name: N,
        states: L,
    }
    let outcomes = chain.outcomes().map(|outcome| Outcome {
        name: chain.name(outcome.first()),
        states: list(outcome.states().map(|state| chain.name(state))),
    });
    vec![("outcomes", Box::new(list(outcomes)))]
}

fn starts<T>(answers: &Answers<T>) -> Vec<Option<StateId>> {
    answers.starts.iter().copied().map(Some).chain(answers.overall.as_ref().map(|_| None)).collect()
}

/// The answer for a random start comes after the others.
fn nth<T>(answers: &Answers<T>, n: usize) -> &T {
    answers.results.get(n).or(answers.overall.as_ref()).expect("there is a record for each subject")
}
