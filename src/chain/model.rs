//! A chain's data, without the type of its users' state values.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use dashu_int::UBig;
use dashu_ratio::RBig;
use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use super::choices::Choices;
use super::classes::Classes;
use super::edges::ScaledRows;
use super::names::{NameTable, Names, nearest};
use super::reward::Reward;
use super::weight::WeightKind;
use crate::graph::rows::Rows;
use crate::message::quoting::{Quoted, list};
use crate::number::formula::{Formula, Variables};
use crate::number::naturals::Naturals;
use crate::number::scalar::Scalar;
use crate::{Action, Error, Note, Remedy, Result};

/// The most states that a chain may have.
pub(crate) const MAX_STATES: usize = 200_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// Integer weights. A move's probability is its weight over its row's total.
    pub(crate) rows: Rows,
    pub(crate) kind: WeightKind,
    /// Whether counts that are formulas may have any sum at values that make them fractions.
    pub(crate) divides_rows: bool,
    /// In a decision process these hold the moves and what they earn, and the rows are empty.
    pub(crate) choices: Option<Arc<Choices>>,
    /// In a chain that changes with time these hold the moves, and the rows are those of the first step. The
    /// rewards here are earned at every step, besides the steps' own.
    pub(crate) steps: Option<Arc<Steps>>,
    /// What this model is the [timeline](super::timeline) of.
    pub(crate) original: Option<Arc<Self>>,
    /// See [`Self::scale`].
    scales: Option<Naturals>,
    pub(crate) names: Names,
    /// What a sampled run shows for each state, if that is not its name.
    pub(crate) symbols: Option<Vec<String>>,
    /// Positive probabilities that sum to 1, by ascending state; empty if there is no start.
    pub(crate) start: Vec<(u32, RBig)>,
    /// Named sets of states, each ascending.
    pub(crate) labels: Vec<(String, Vec<u32>)>,
    pub(crate) rewards: Vec<Reward>,
    /// The parameters that have no value. If there are any, weights and rewards may be formulas, and
    /// their variables are numbered by this list.
    pub(crate) parameters: Variables,
    /// What this model is an instance of, if it was given with parameters.
    pub(crate) template: Option<Arc<Template>>,
    /// On how the chain was read.
    pub(crate) notes: Vec<Note>,
    classes: OnceLock<Classes>,
    /// The names that are not listed, once a caller has wanted to borrow them.
    spelled_names: OnceLock<NameTable>,
}

/// The refusal of a chain's question, for a process in which a state has these two actions.
pub(crate) fn several_actions(state: &str, actions: [&str; 2]) -> Error {
    let (state, [first, second]) = (Quoted(state), actions.map(Quoted));
    Error::Unsuitable {
        reason: format!(
            "this is a decision process (an MDP), since the state {state} has several actions, such as {first} and {second}"
        ),
        remedies: vec![
            Remedy::new(Action::AskBest, "to find the best ones"),
            Remedy::new(Action::Policy, "to make it a chain"),
        ],
    }
}

pub(crate) type ParameterValues = BTreeMap<String, RBig>;

/// A model as it was given, and the values of some of its parameters. Its rows need not sum to 1 yet.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub(crate) model: Arc<Model>,
    pub(crate) values: ParameterValues,
}

/// What a chain that changes with time does after its last step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Then {
    /// Keep the last step for ever
    Last,
    /// Start again from the first step
    Repeat,
}

#[derive(Clone, Debug)]
pub(crate) struct Steps {
    /// Each has its moves, and the amounts that differ between steps. Its states go by number.
    pub(crate) each: Vec<Arc<Model>>,
    /// What messages add to each step's number, such as `age=72`. There may be none.
    pub(crate) names: Vec<String>,
    pub(crate) then: Option<Then>,
    /// For each step, the numbers in any schedule that made it. A reward that is added later may use them.
    pub(super) values: Vec<ParameterValues>,
    pub(super) pattern: Rows,
}

impl Model {
    pub(crate) fn new(
        ScaledRows { rows, scales }: ScaledRows,
        kind: WeightKind,
        names: Names,
    ) -> Self {
        debug_assert_eq!(rows.len(), names.len());
        let (symbols, start, labels, rewards, notes, classes, spelled_names) = Default::default();
        Self {
            rows,
            kind,
            divides_rows: false,
            choices: None,
            steps: None,
            original: None,
            scales,
            names,
            symbols,
            start,
            labels,
            rewards,
            parameters: Variables::default(),
            template: None,
            notes,
            classes,
            spelled_names,
        }
    }

    pub(super) fn scaled_rows(&self) -> ScaledRows {
        ScaledRows { rows: self.rows.clone(), scales: self.scales.clone() }
    }

    pub(super) fn into_parts(self) -> (ScaledRows, Names) {
        (ScaledRows { rows: self.rows, scales: self.scales }, self.names)
    }

    /// What a row's given weights were multiplied by to make them integers.
    #[inline]
    pub(crate) fn scale(&self, state: usize) -> UBig {
        self.scales().map_or(UBig::ONE, |scales| scales.get(state))
    }

    #[inline]
    fn scales(&self) -> Option<&Naturals> {
        self.scales.as_ref().or_else(|| self.rows.scales())
    }

    /// The mean time of one visit to a state, times its row's total. A visit takes one step, or with
    /// rates, the reciprocal of their sum. A row of zeros counts as a loop of weight 1.
    #[inline]
    pub(crate) fn duration(&self, state: usize) -> UBig {
        if self.has_rates() { self.scale(state) } else { self.rows.total(state).max(UBig::ONE) }
    }

    /// [`Self::duration`] for a chain that may have formulas.
    #[inline]
    pub(crate) fn duration_as<C: Scalar>(&self, state: usize) -> C {
        match self.rows.has_formulas() && !self.has_rates() && !self.rows.columns(state).is_empty()
        {
            true => self.rows.total_as(state),
            false => self.duration(state).into(),
        }
    }

    /// A state's moves, with their probabilities.
    pub(crate) fn chances(&self, state: usize) -> impl ExactSizeIterator<Item = (usize, Formula)> {
        self.row_over(state, self.rows.total_as(state))
    }

    /// A state's moves, with their weights as they were given.
    pub(crate) fn given_weights(
        &self,
        state: usize,
    ) -> impl ExactSizeIterator<Item = (usize, Formula)> {
        self.row_over(state, self.scale(state).into())
    }

    fn row_over(
        &self,
        state: usize,
        unit: Formula,
    ) -> impl ExactSizeIterator<Item = (usize, Formula)> {
        self.rows.row_as::<Formula>(state).map(move |(to, weight)| (to, weight / &unit))
    }

    /// Finds the parameters of a model as it was given. Its formulas keep their own numbering.
    pub(crate) fn list_parameters(&mut self) {
        let entries = if self.rows.has_formulas() { self.rows.entry_count() } else { 0 };
        let weights = (0..entries).map(|entry| self.rows.entry_as::<Formula>(entry));
        let amounts = self.rewards.iter().flat_map(Reward::formulas);
        let (mut seen, mut names) = (HashSet::default(), BTreeSet::new());
        for formula in weights.chain(amounts.filter(|amount| amount.address().is_some()).cloned()) {
            if seen.insert(formula.address()) {
                names.extend(formula.parameters().map(Box::from));
            }
        }
        let steps = self.steps.iter().flat_map(|steps| &steps.each);
        names.extend(steps.flat_map(|step| step.parameters.iter().cloned()));
        self.parameters = names.into_iter().collect();
    }

    pub(crate) fn has_parameters(&self) -> bool {
        !self.parameters.is_empty()
    }

    /// Refuses something that only a chain of numbers can give, if this is none.
    pub(crate) fn check_numbers(&self, subject: &str) -> Result<()> {
        if !self.has_parameters() {
            return Ok(());
        }
        let names: Vec<_> = self.parameters.iter().map(|name| name.to_string()).collect();
        let reason = format!("{subject} needs numbers, and there is no value for {}", list(&names));
        Err(Error::unsuitable(reason, Action::SetValues(names)))
    }

    pub(crate) fn has_rates(&self) -> bool {
        self.kind == WeightKind::Rates
    }

    /// Words for a chain in steps, or for one with rates.
    pub(crate) fn by_clock(&self, in_steps: &'static str, in_time: &'static str) -> &'static str {
        if self.has_rates() { in_time } else { in_steps }
    }

    pub(super) fn spelled_names(&self) -> &NameTable {
        match &self.names {
            Names::Listed(table) => table,
            names => self.spelled_names.get_or_init(|| {
                let mut table = NameTable::default();
                (0..names.len()).for_each(|state| _ = table.intern(&names.get(state)));
                table
            }),
        }
    }

    pub(crate) fn has_counts(&self) -> bool {
        self.kind == WeightKind::Counts
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn classes(&self) -> &Classes {
        self.classes.get_or_init(|| Classes::new(self.pattern()))
    }

    /// Rows with an entry for each move that some step has.
    pub(crate) fn pattern(&self) -> &Rows {
        self.steps.as_ref().map_or(&self.rows, |steps| &steps.pattern)
    }

    /// The model whose states the user knows.
    pub(crate) fn original(&self) -> &Self {
        self.original.as_deref().unwrap_or(self)
    }

    pub(crate) fn own_start(&self) -> Result<&[(u32, RBig)]> {
        Some(&self.start[..]).filter(|start| !start.is_empty()).ok_or(Error::NoStart)
    }

    pub(crate) fn is_absorbing(&self, state: usize) -> bool {
        match &self.choices {
            Some(choices) => choices.is_absorbing(state),
            None => self.pattern().columns(state).iter().all(|&to| to as usize == state),
        }
    }

    /// For each state, whether another may lead to it.
    pub(crate) fn entered(&self) -> Vec<bool> {
        self.choices.as_ref().map_or_else(|| self.pattern().entered(), |choices| choices.entered())
    }

    /// The first state that has no moves, not even a loop.
    pub(crate) fn first_without_moves(&self) -> Option<usize> {
        (0..self.len()).find(|&state| self.lacks_moves(state))
    }

    pub(crate) fn lacks_moves(&self, state: usize) -> bool {
        match &self.choices {
            Some(choices) => choices.actions.get(choices.of(state).start).is_none(),
            None => self.pattern().columns(state).is_empty(),
        }
    }

    /// The same moves, but for those of some states in a chain, and no rewards or labels.
    pub(crate) fn stopping_in(&self, stops: &[bool]) -> Self {
        let rows = ScaledRows { rows: self.rows.emptied(stops), scales: self.scales().cloned() };
        let (choices, parameters) = (self.choices.clone(), self.parameters.clone());
        Self { choices, parameters, ..Self::new(rows, self.kind, self.names.clone()) }
    }

    /// For a reader, while it has the only copy.
    pub(crate) fn choices_mut(&mut self) -> Option<&mut Choices> {
        self.choices.as_mut().and_then(Arc::get_mut)
    }

    /// Refuses a decision process, where only a chain will do.
    pub(crate) fn check_no_choices(&self) -> Result<()> {
        let Some(choices) = &self.choices else { return Ok(()) };
        let example = |state: usize| {
            let actions = [0, 1]
                .map(|nth| choices.actions.get(choices.of(state).start + nth).unwrap_or_default());
            several_actions(&self.names.get(state), actions)
        };
        let plain = || Error::unsuitable("this is a decision process (an MDP)", Action::Policy);
        Err(choices.deciding().next().map_or_else(plain, example))
    }

    /// The state with this name, or else the only state with this label.
    pub(crate) fn state(&self, name: &str) -> Result<usize> {
        match self.named(name) {
            Some(state) => Ok(state),
            None if self.label(name).is_some() => self.only_state_labelled(name),
            None => {
                match self.meeting(name).ok_or_else(|| self.unknown(name, [].into_iter()))??[..] {
                    [only] => Ok(only),
                    ref several => Err(self.not_one_state(
                        &format!("the condition {}", Quoted(name)),
                        several.len(),
                        several.first().copied(),
                    )),
                }
            }
        }
    }

    pub(super) fn only_state_labelled(&self, label: &str) -> Result<usize> {
        match self.labelled(label)? {
            [only] => Ok(*only as usize),
            several => Err(self.not_one_state(
                &format!("the label {}", Quoted(label)),
                several.len(),
                several.first().map(|&own| own as usize),
            )),
        }
    }

    fn not_one_state(&self, set: &str, count: usize, first: Option<usize>) -> Error {
        let advice = first.map_or("name a state".into(), |first| {
            format!("name one, such as {}", Quoted(&self.names.get(first)))
        });
        Error::unsuitable(
            format!("one state is needed, and {set} has {count}"),
            Remedy::edit(advice),
        )
    }

    /// The states in which an expression holds, if they have variables. A lone word that is none is left to the caller.
    fn meeting(&self, condition: &str) -> Option<Result<Vec<usize>>> {
        let Names::Valued(states) = &self.names else { return None };
        let is_a_word = condition.chars().all(|own| own.is_alphanumeric() || own == '_');
        let holds = Some(states.meeting(condition)).filter(|holds| holds.is_ok() || !is_a_word)?;
        Some(holds.map(|holds| (0..holds.len()).filter(|&state| holds[state]).collect()))
    }

    /// The state with this name and the states with this label, ascending.
    pub(crate) fn select(&self, name: &str) -> Result<Vec<usize>> {
        let (named, labelled) = (self.named(name), self.label(name));
        if named.is_none() && labelled.is_none() {
            return self.meeting(name).unwrap_or_else(|| {
                Err(self.unknown(name, self.labels.iter().map(|(label, _)| label.as_str())))
            });
        }
        let labelled = labelled.into_iter().flatten().map(|&state| state as usize);
        let mut states: Vec<_> = labelled.chain(named).collect();
        states.sort();
        states.dedup();
        Ok(states)
    }

    /// A file's names have their accents composed, whichever way they were typed.
    fn named(&self, name: &str) -> Option<usize> {
        self.names.find(name).or_else(|| self.names.find(&name.nfc().collect::<String>()))
    }

    fn label(&self, name: &str) -> Option<&[u32]> {
        self.labels.iter().find(|(label, _)| label == name).map(|(_, states)| &states[..])
    }

    /// The states with this label.
    pub(super) fn labelled(&self, name: &str) -> Result<&[u32]> {
        Ok(&self.labels[self.label_number(name)?].1)
    }

    pub(crate) fn label_number(&self, name: &str) -> Result<usize> {
        self.labels.iter().position(|(label, _)| label == name).ok_or_else(|| {
            let known = self.labels.iter().map(|(label, _)| label.clone()).collect();
            Error::UnknownLabel { name: name.into(), known }
        })
    }

    /// Adds states to the label of this name, which is added if it is new.
    pub(super) fn add_to_label(&mut self, name: &str, states: impl IntoIterator<Item = u32>) {
        let index = self.labels.iter().position(|(label, _)| label == name).unwrap_or_else(|| {
            self.labels.push((name.into(), Vec::new()));
            self.labels.len() - 1
        });
        let members = &mut self.labels[index].1;
        members.extend(states);
        members.sort_unstable();
        members.dedup();
    }

    fn unknown<'a>(&'a self, name: &str, labels: impl Iterator<Item = &'a str>) -> Error {
        let nearest = nearest(name, labels.chain(self.names.listed()));
        Error::UnknownState { name: name.into(), nearest }
    }

    /// The reward of this name, which is added if it is new.
    pub(crate) fn reward_mut(&mut self, name: &str) -> &mut Reward {
        let index =
            self.rewards.iter().position(|reward| reward.name == name).unwrap_or_else(|| {
                self.rewards.push(Reward::named(name));
                self.rewards.len() - 1
            });
        &mut self.rewards[index]
    }

    pub(crate) fn reward(&self, name: &str) -> Result<&Reward> {
        self.rewards.iter().find(|reward| reward.name == name).ok_or_else(|| {
            let known = self.rewards.iter().map(|reward| reward.name.clone()).collect();
            Error::UnknownReward { name: name.into(), known }
        })
    }
}
