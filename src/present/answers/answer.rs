//! The answer to any [`Question`](super::Question): its table, and the names of its states.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::analysis::table::{Axis, Facts, Members, Subjects, Table};
use crate::{Chain, Note, Policy, Process, Result, StateId};

/// The answer to a [`Question`](super::Question). It has a *record* for each start, class or state,
/// whose fields are those of its JSON. Cloning one is cheap.
#[derive(Clone)]
pub struct Answer {
    whole: Arc<Whole>,
    /// The numbers of the records that this answer is cut down to.
    pub(super) records: Range<usize>,
}

struct Whole {
    table: Arc<Table>,
    source: Source,
    /// The same figures with the digits that floats need, if the table has fewer by default.
    finer: Option<Finer>,
    finer_table: OnceLock<Arc<Table>>,
}

pub(super) type Finer = Box<dyn Fn() -> Result<Arc<Table>> + Send + Sync>;

/// Where the names of the states and the facts about the chain come from.
#[derive(Clone)]
pub(super) enum Source {
    Chain(Chain),
    /// The names of just the states in the table, by ascending position, and each fact's key and JSON.
    Detached {
        names: Vec<(usize, String)>,
        facts: Vec<(String, String)>,
    },
}

/// What a figure stands under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    /// A state, or the outcome that is named after it.
    State(StateId),
    /// The name that a horizon or a quantile's level was given, or `inf` for a total without one.
    Horizon(&'a str),
    /// The name of a label, a reward, a parameter or a field.
    Name(&'a str),
}

impl<'a> Key<'a> {
    pub(super) fn of(axis: &'a Axis, member: u32) -> Self {
        match &axis.members {
            Members::States(_) => Self::State(StateId::new(member as usize)),
            Members::Numbers(names) => Self::Horizon(&names[member as usize]),
            Members::Names(names) => Self::Name(&names[member as usize]),
        }
    }
}

impl Answer {
    pub(super) fn new(table: Arc<Table>, source: Source, finer: Option<Finer>) -> Self {
        let records = 0..table.len();
        Self {
            whole: Arc::new(Whole { table, source, finer, finer_table: OnceLock::new() }),
            records,
        }
    }

    /// The significant digits of the numbers, if decimals were asked for or there are no fractions.
    pub fn digits(&self) -> Option<usize> {
        self.table().digits
    }

    /// What the records are about, as JSON calls it: `from`, `class` or `state`. A bare distribution has
    /// one record, which is about nothing.
    pub fn subject(&self) -> Option<&'static str> {
        self.list_and_subject().map(|[_, subject]| subject)
    }

    /// The state that each record is about. It is `None` for a random start, and for a bare
    /// distribution.
    pub fn subjects(&self) -> impl ExactSizeIterator<Item = Option<StateId>> {
        self.records.clone().map(|record| self.subject_of(record))
    }

    /// The answer with just one of its records.
    ///
    /// # Panics
    /// If there is no such record.
    #[must_use]
    pub fn only(&self, record: usize) -> Self {
        assert!(record < self.records.len(), "the answer has no record {record}");
        let number = self.records.start + record;
        Self { whole: self.whole.clone(), records: number..number + 1 }
    }

    /// What the reader of the numbers should hear of.
    pub fn notes(&self) -> &[Note] {
        &self.table().notes
    }

    /// The policy of a decision process, if `best` was asked for the `whole_policy`.
    pub fn policy(&self) -> Option<Policy> {
        let (Source::Chain(chain), Facts::Policy(plan)) = (self.source(), &self.table().facts)
        else {
            return None;
        };
        Some(Policy { process: Process::of(chain.clone()).ok()?, plan: plan.clone() })
    }

    /// The same answer without its chain, of which a sweep would otherwise keep one for each scenario.
    pub(super) fn detached(self) -> Self {
        let Source::Chain(_) = self.source() else { return self };
        let names = self
            .states()
            .into_iter()
            .map(|state| (state.position(), self.name(Key::State(state)).into()))
            .collect();
        let source = Source::Detached { names, facts: self.fact_members() };
        match Arc::try_unwrap(self.whole) {
            Ok(whole) => Self { whole: Whole { source, ..whole }.into(), records: self.records },
            Err(whole) => Self { whole, records: self.records },
        }
    }

    pub(super) fn table(&self) -> &Table {
        &self.whole.table
    }

    pub(super) fn source(&self) -> &Source {
        &self.whole.source
    }

    /// It is worked out when it is first needed.
    pub(super) fn finer_table(&self) -> Result<Option<&Table>> {
        let Whole { finer: Some(finer), finer_table, .. } = &*self.whole else { return Ok(None) };
        if finer_table.get().is_none() {
            _ = finer_table.set(finer()?);
        }
        Ok(finer_table.get().map(|table| &**table))
    }

    pub(super) fn is_whole(&self) -> bool {
        self.records.len() == self.table().len()
    }

    /// The keys in JSON of the list of records, and of each one's subject.
    pub(super) fn list_and_subject(&self) -> Option<[&'static str; 2]> {
        match self.table().about {
            Subjects::Starts => Some(["results", "from"]),
            Subjects::Classes => Some(["classes", "class"]),
            Subjects::States => Some(["states", "state"]),
            Subjects::Unnamed => None,
        }
    }

    pub(super) fn subject_of(&self, record: usize) -> Option<StateId> {
        self.subject().and(self.table().subject(record)).map(StateId::new)
    }

    /// A record's subject as text and CSV show it.
    pub(super) fn subject_key(&self, record: usize) -> Key<'static> {
        self.subject_of(record).map_or(Key::Name("(overall)"), Key::State)
    }

    pub(super) fn name<'a>(&'a self, key: Key<'a>) -> Cow<'a, str> {
        match (key, self.source()) {
            (Key::Horizon(name) | Key::Name(name), _) => name.into(),
            (Key::State(state), Source::Chain(chain)) => chain.name(state),
            (Key::State(state), Source::Detached { names, .. }) => {
                let found = names.binary_search_by_key(&state.position(), |(own, _)| *own);
                found.map_or("", |found| &names[found].1).into()
            }
        }
    }
}
