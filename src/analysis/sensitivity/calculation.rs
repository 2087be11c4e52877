//! The figures of a sensitivity: the objective's value, and its derivatives or removal effects.

use foldhash::HashSet;

use super::changes::Change;
use super::derivatives::Marginals;
use super::long_run::LongRunMean;
use super::objective::Objective;
use super::removal::{Sets, through_sets, through_states};
use crate::Result;
use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::rewards::Earnings;
use crate::analysis::starts::Origins;
use crate::analysis::table::{FieldKey, Place};
use crate::chain::model::Model;
use crate::solve::arithmetic::{Accumulator, Arithmetic, Value};
use crate::solve::limits;
use crate::solve::substitution::Entry;

pub(super) const VALUE: FieldKey = FieldKey(0, "value");
pub(super) const STATES: FieldKey = FieldKey(1, "states");
pub(super) const LABELS: FieldKey = FieldKey(2, "labels");
pub(super) const PARAMETERS: FieldKey = FieldKey(3, "parameters");
pub(super) const MOVES: FieldKey = FieldKey(4, "moves");
pub(super) const VARIANCE: FieldKey = FieldKey(5, "variance");
pub(super) const STANDARD_ERROR: FieldKey = FieldKey(6, "standard_error");
pub(super) const COUNTS: FieldKey = FieldKey(7, "counts");

/// What is changed or removed.
pub(super) enum Levers<'a> {
    Nothing,
    Counts,
    Moves,
    /// By ascending state.
    Parameters(Vec<Change>),
    States,
    /// The states of a fitted chain that show each symbol.
    Symbols(&'a Sets),
    Labels(&'a Sets),
}

pub(super) struct Differentiating<'a> {
    pub(super) objective: Objective<'a>,
    pub(super) origins: Origins<'a>,
    pub(super) earnings: &'a Earnings<'a>,
    pub(super) levers: Levers<'a>,
}

impl Calculation for Differentiating<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        // A derivative is a sum of products, so it is 0 if the advantages in it are. That takes only the
        // states after its moves, and such moves are common near the end of a game.
        if let Some(moves) = self.moves_behind(wanted).filter(|_| A::IS_EXACT) {
            let sources: Vec<_> = moves.iter().map(|&[from, _]| from).collect();
            let answers = self.objective.answers(&self.objective.region(&sources), arithmetic)?;
            if moves
                .iter()
                .all(|&ends| self.objective.advantage(ends, &answers, arithmetic).is_zero())
            {
                return Ok(wanted
                    .listed()
                    .map(|(subject, place)| (subject, place, A::Value::default()))
                    .collect());
            }
        }
        wanted.at_starts(self.origins, |origins| self.at(origins, wanted, arithmetic))
    }

    fn size(&self) -> Size {
        let moves = self.objective.model.rows.entry_count();
        Size { moves, subjects: self.origins.subject_count(), figures_each: moves }
    }
}

impl Differentiating<'_> {
    /// The ends of the moves whose advantages make up the figures that are wanted, if nothing else does.
    fn moves_behind(&self, wanted: &Wanted) -> Option<Vec<[usize; 2]>> {
        let ends = |from: u32, to: u32| [from as usize, to as usize];
        match &self.levers {
            _ if self.objective.model.original.is_some() => None,
            Levers::Moves if wanted.are_only(|place| MOVES.holds(place)) => Some(
                wanted
                    .listed()
                    .map(|(_, place)| ends(place.members[0], place.members[1]))
                    .collect(),
            ),
            Levers::Parameters(changes) if wanted.are_only(|place| PARAMETERS.holds(place)) => {
                let parameters =
                    HashSet::from_iter(wanted.listed().map(|(_, place)| place.members[0]));
                let is_wanted = |change: &&Change| parameters.contains(&change.parameter);
                let is_solved = |change: &&Change| {
                    change.entry.is_none() || self.objective.has_a_choice(change.from as usize)
                };
                changes
                    .iter()
                    .filter(is_wanted)
                    .filter(is_solved)
                    .map(|change| {
                        Some(ends(
                            change.from,
                            self.objective.model.rows.pattern().columns[change.entry?],
                        ))
                    })
                    .collect()
            }
            _ => None,
        }
    }

    fn at<A: Arithmetic>(
        &self,
        origins: Origins,
        wanted: &Wanted,
        arithmetic: &A,
    ) -> Result<Figures<Place, A::Value>> {
        let (objective, region) = (&self.objective, self.objective.region(origins.states));
        if origins.lists_states && !matches!(self.levers, Levers::Symbols(_) | Levers::Labels(_)) {
            limits::check_answer(region.least_visited(), 0.0)?;
        }
        let answers = &objective.answers(&region, arithmetic)?;
        let values: Vec<_> = (0..origins.subject_count())
            .map(|n| self.value(origins, n, answers, arithmetic))
            .collect();
        let of_sets = |sets: &Sets| {
            let is_wanted =
                wanted.marks(sets.len(), |place| (!VALUE.holds(place)).then_some(place.members[0]));
            through_sets(objective, (sets, &is_wanted), origins, answers, arithmetic)
        };
        let start = |subject: usize| origins.listed().get(subject).map(|&start| start as u32);
        let mut figures = match &self.levers {
            Levers::Nothing | Levers::Moves | Levers::Counts | Levers::Parameters(_) => {
                let (mut visits, advantages) = (
                    objective.visits(&region, origins, arithmetic)?,
                    self.advantages(answers, arithmetic),
                );
                if let Levers::Parameters(_) = self.levers {
                    visits.extend(self.stopped_at_once(origins, arithmetic));
                }
                return Ok(self.levers.derivatives(
                    objective.model,
                    Marginals { values, visits, advantages },
                    arithmetic,
                ));
            }
            Levers::States => {
                let through = through_states(objective, &region, origins, answers, arithmetic)?;
                shares(STATES, through, &values, |subject, state| start(subject) == Some(state))
            }
            Levers::Symbols(sets) => shares(STATES, of_sets(sets)?, &values, |subject, symbol| {
                start(subject)
                    .is_some_and(|start| sets[symbol as usize].1.binary_search(&start).is_ok())
            }),
            Levers::Labels(sets) => shares(LABELS, of_sets(sets)?, &values, |_, _| false),
        };
        values
            .into_iter()
            .enumerate()
            .for_each(|(subject, value)| figures.push(subject, VALUE.at([]), value));
        Ok(figures)
    }

    fn value<A: Arithmetic>(
        &self,
        origins: Origins,
        subject: usize,
        answers: &[A::Value],
        arithmetic: &A,
    ) -> A::Value {
        let mut sum = <A::Value as Value>::Sum::default();
        for (state, share) in origins.distribution(subject).iter() {
            let state = *state as usize;
            let paid =
                self.earnings.at_once(state).filter(|_| self.objective.reachability.target[state]);
            let answer =
                paid.map_or_else(|| answers[state].clone(), |payoff| arithmetic.amount(&payoff));
            sum.add(arithmetic.times_fraction(&answer, share));
        }
        sum.take()
    }

    /// Each start in the target with its share of each subject, as if it were visited. It has a payoff.
    fn stopped_at_once<A: Arithmetic>(
        &self,
        origins: Origins,
        arithmetic: &A,
    ) -> Vec<Entry<A::Value>> {
        let mut entries = Vec::new();
        for subject in 0..origins.subject_count() {
            for (state, share) in origins.distribution(subject).iter() {
                if self.objective.reachability.target[*state as usize] {
                    entries.push(Entry {
                        row: *state,
                        column: subject as u32,
                        value: arithmetic.fraction(share),
                    });
                }
            }
        }
        entries
    }

    /// For each entry of the rows.
    fn advantages<A: Arithmetic>(&self, answers: &[A::Value], arithmetic: &A) -> Vec<A::Value> {
        let rows = &self.objective.model.rows;
        let mut advantages = vec![A::Value::default(); rows.entry_count()];
        for from in (0..rows.len()).filter(|&from| self.objective.has_a_choice(from)) {
            for (entry, &to) in rows.span(from).zip(rows.columns(from)) {
                advantages[entry] =
                    self.objective.advantage([from, to as usize], answers, arithmetic);
            }
        }
        advantages
    }
}

impl Levers<'_> {
    /// The values, and the figures of levers that are not removed.
    pub(super) fn derivatives<A: Arithmetic>(
        &self,
        model: &Model,
        marginals: Marginals<A::Value>,
        arithmetic: &A,
    ) -> Figures<Place, A::Value> {
        let mut figures = match self {
            Self::Moves => marginals.by_moves(model, arithmetic).map_keys(|ends| MOVES.at(ends)),
            Self::Parameters(changes) => marginals
                .by_parameters(changes, arithmetic)
                .map_keys(|number| PARAMETERS.at([number])),
            Self::Counts => {
                let (parts, mut variances) =
                    (marginals.by_counts(model), vec![A::Value::default(); marginals.values.len()]);
                parts.iter().for_each(|(subject, _, part)| variances[subject].add(part.clone()));
                let mut figures = shares(
                    COUNTS,
                    parts,
                    &Vec::from_iter(variances.iter().map(Value::netted)),
                    |_, _| false,
                );
                variances.into_iter().enumerate().for_each(|(subject, variance)| {
                    figures.push(subject, VARIANCE.at([]), variance)
                });
                figures
            }
            _ => Figures::default(),
        };
        marginals
            .values
            .into_iter()
            .enumerate()
            .for_each(|(subject, value)| figures.push(subject, VALUE.at([]), value));
        figures
    }
}

impl Calculation for (LongRunMean<'_>, Origins<'_>, Levers<'_>) {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        let (long_run, origins, levers) = self;
        wanted.at_starts(*origins, |origins| {
            Ok(levers.derivatives(
                long_run.model,
                long_run.marginals(origins, arithmetic)?,
                arithmetic,
            ))
        })
    }

    fn size(&self) -> Size {
        let moves = self.0.model.rows.entry_count();
        Size { moves, subjects: self.1.subject_count(), figures_each: moves }
    }
}

/// Some chances as shares of their subjects' `values`, without those that are for the start itself.
fn shares<V: Value>(
    key: FieldKey,
    chances: Figures<u32, V>,
    values: &[V],
    is_start: impl Fn(usize, u32) -> bool,
) -> Figures<Place, V> {
    let divisors: Vec<_> = values.iter().map(Value::divisor).collect();
    let share = |(subject, member, chance): (usize, u32, V)| {
        Some((subject, key.at([member]), chance.divided(divisors[subject].as_ref()?)))
    };
    chances
        .drain()
        .filter(|&(subject, member, _)| !is_start(subject, member))
        .filter_map(share)
        .collect()
}
