//! An index of guards by the variables that they test most, so that a state tries only a few of them.

use super::term::{Span, Term};
use super::variables::Variables;

/// So many guards are tried sooner than they are told apart.
const FEW: usize = 2;
const MAX_DEPTH: usize = 12;
const MAX_BRANCHES: u64 = 1024;

/// The index may list each guard about so many times.
const ROOM_FOR_EACH: usize = 64;

pub(super) enum GuardIndex {
    Candidates(Box<[u32]>),
    /// A branch for each value of a variable, from its lowest.
    Split {
        variable: usize,
        low: i64,
        branches: Box<[GuardIndex]>,
    },
}

/// A guard's number, and the tests of single variables that it needs.
struct Tested {
    number: u32,
    spans: Vec<Span>,
}

impl Tested {
    /// The values of a variable that it allows.
    fn allowed(&self, variable: usize, variables: &Variables) -> std::ops::RangeInclusive<i64> {
        let (own, spans) = (
            &variables.all[variable],
            self.spans.iter().filter(|span| span.variable as usize == variable),
        );
        let (low, high) = spans.fold((own.low, own.high), |(low, high), span| {
            (low.max(span.low), high.min(span.high))
        });
        low..=high
    }
}

impl GuardIndex {
    pub(super) fn new<'a>(
        guards: impl Iterator<Item = (u32, &'a Term)>,
        variables: &Variables,
    ) -> Self {
        let span =
            |condition: &Term| if let Term::Within(span) = condition { Some(*span) } else { None };
        let guards = guards.filter(|(_, guard)| !matches!(guard, Term::Whole(0)));
        let tested: Vec<_> = guards
            .map(|(number, guard)| Tested {
                number,
                spans: guard.conditions().iter().filter_map(span).collect(),
            })
            .collect();
        Self::of(
            &Vec::from_iter(&tested),
            variables,
            &mut Vec::new(),
            ROOM_FOR_EACH * tested.len() + MAX_BRANCHES as usize,
        )
    }

    /// The `known` variables have been split on already.
    fn of(guards: &[&Tested], variables: &Variables, known: &mut Vec<usize>, room: usize) -> Self {
        let may_split = guards.len() > FEW && known.len() < MAX_DEPTH;
        let Some((variable, listed)) =
            may_split.then(|| best_split(guards, variables, known, room)).flatten()
        else {
            return Self::Candidates(guards.iter().map(|guard| guard.number).collect());
        };
        let (low, high) = (variables.all[variable].low, variables.all[variable].high);
        let mut lists = vec![Vec::new(); (high - low) as usize + 1];
        for &guard in guards {
            guard
                .allowed(variable, variables)
                .for_each(|value| lists[(value - low) as usize].push(guard));
        }
        known.push(variable);
        let branches = lists
            .iter()
            .map(|own| Self::of(own, variables, known, room * own.len() / listed))
            .collect();
        known.pop();
        Self::Split { variable, low, branches }
    }

    /// The numbers of the guards that may hold, ascending.
    #[inline]
    pub(super) fn candidates(&self, state: &[i64]) -> &[u32] {
        let mut node = self;
        loop {
            match node {
                Self::Candidates(numbers) => return numbers,
                Self::Split { variable, low, branches } => {
                    node = &branches[(state[*variable] - low) as usize]
                }
            }
        }
    }
}

/// The variable that leaves the fewest guards on average, and the room that its branches take.
fn best_split(
    guards: &[&Tested],
    variables: &Variables,
    known: &[usize],
    room: usize,
) -> Option<(usize, usize)> {
    let mut tested: Vec<_> =
        guards.iter().flat_map(|guard| &guard.spans).map(|span| span.variable as usize).collect();
    tested.sort_unstable();
    let often = tested
        .chunk_by(|a, b| a == b)
        .filter(|tests| 8 * tests.len() >= guards.len())
        .map(|tests| tests[0]);
    let split = |variable: usize| {
        let values = variables.all[variable].high.abs_diff(variables.all[variable].low) + 1;
        let count = |guard: &&Tested| guard.allowed(variable, variables).size_hint().0;
        let listed = (values <= MAX_BRANCHES).then(|| guards.iter().map(count).sum::<usize>())?;
        let (left, taken) = (listed as f64 / values as f64, listed + values as usize);
        (taken <= room && left + 1.0 < guards.len() as f64).then_some((left, variable, taken))
    };
    let best = often
        .filter(|variable| !known.contains(variable))
        .filter_map(split)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, variable, taken)| (variable, taken))
}
