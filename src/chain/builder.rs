//! The one builder, through which matrices, files, `explore` and `fit` all become chains.

use std::collections::BTreeSet;

use dashu_int::UBig;
use dashu_ratio::RBig;
use num_traits::{One, Zero};

use super::amounts::EdgeReward;
use super::choice_list::ChoiceList;
use super::definition::Chain;
use super::edges::{Edges, RowFault};
use super::formula_rows::FormulaEdges;
use super::model::{MAX_STATES, Model};
use super::names::{NameTable, Names};
use super::reward::{Repeat, Reward};
use super::state_id::StateId;
use super::weight::{Weight, WeightKind};
use crate::message::quoting::Quoted;
use crate::number::formula::Formula;
use crate::{Error, Remedy, Result};

/// Builds a chain one move at a time.
///
/// ```
/// let mut builder = absorb::Builder::new();
/// let [forge, sword] = ["Forge", "Sword"].map(|name| builder.state(name));
/// builder.add_move(forge, forge, 3)?.reward("gold", 10)?;
/// builder.add_move(forge, sword, 1)?.reward("gold", 30)?;
/// let chain = builder.finish()?;
/// let answer = chain.absorption().reward("gold").from("Forge")?;
/// assert_eq!(answer.reward().unwrap().to_string(), "60");
/// # Ok::<(), absorb::Error>(())
/// ```
///
/// # Errors
/// [`Self::add_move`] refuses a negative weight, and [`Self::finish`] checks the sums of the rows.
///
/// # Cost
/// The time and the memory are about proportional to the number of moves.
#[derive(Debug, Default)]
pub struct Builder {
    pub(crate) edges: Edges,
    /// `None` if the weights themselves are to show it.
    pub(crate) kind: Option<WeightKind>,
    /// The weights that are formulas. Each of their edges has the weight 1, to hold its place.
    pub(crate) formulas: FormulaEdges,
    /// For a decision process. The edges then leave its rows, and not the states.
    pub(crate) choices: Option<ChoiceList>,
    pub(super) names: NameTable,
    pub(crate) rewards: Vec<EdgeReward>,
}

impl Builder {
    /// A builder whose weights are counts if all are whole numbers, and otherwise probabilities.
    pub fn new() -> Self {
        Self::default()
    }

    /// A builder whose weights are of a given kind.
    pub fn of(kind: WeightKind) -> Self {
        let mut builder = Self::default();
        builder.set_kind(kind);
        builder
    }

    pub(crate) fn set_kind(&mut self, kind: WeightKind) {
        self.kind = Some(kind);
        if kind == WeightKind::Probabilities {
            self.edges.hold_probabilities();
        }
    }

    /// As it was set, or else as the weights so far show it.
    pub(crate) fn weight_kind(&self) -> WeightKind {
        let shown =
            if self.edges.are_counts() { WeightKind::Counts } else { WeightKind::Probabilities };
        self.kind.unwrap_or(shown)
    }

    /// The state with this name, which is added if it is new. One with no moves is absorbing.
    pub fn state(&mut self, name: &str) -> StateId {
        StateId::new(self.names.intern(name))
    }

    /// The row that a state's next move is part of. In a decision process it is that of the action in hand.
    #[inline]
    pub(crate) fn row_of(&mut self, state: usize) -> usize {
        let Some(choices) = &mut self.choices else { return state };
        choices.latest_of(state).unwrap_or_else(|| choices.row(state, ""))
    }

    /// Adds a move. Repeats of a move add up and keep their own rewards, and a move of weight 0 is left out.
    ///
    /// # Errors
    /// If the weight is negative, or a state is not from this builder.
    pub fn add_move(
        &mut self,
        from: StateId,
        to: StateId,
        weight: impl Weight,
    ) -> Result<&mut Self> {
        let (from, to) = (from.within(self.names.len())?, to.within(self.names.len())?);
        let row = self.row_of(from);
        match weight.exact().and_then(|weight| self.edges.push(row, to, weight)) {
            Some(()) => Ok(self),
            None => Err(invalid_weight(self.names.get(from), self.names.get(to))),
        }
    }

    /// Lets the move that was added last earn an amount of the named reward.
    ///
    /// # Errors
    /// If no move has been added, or the amount is a fraction over zero.
    pub fn reward(&mut self, name: &str, amount: impl Weight) -> Result<&mut Self> {
        self.reward_formula(name, reward_amount(name, amount)?)
    }

    /// Adds a move whose weight may have parameters. See [`Parametric`](crate::Parametric).
    ///
    /// # Errors
    /// As for [`Self::add_move`].
    pub fn add_formula(
        &mut self,
        from: StateId,
        to: StateId,
        weight: Formula,
    ) -> Result<&mut Self> {
        let (from, to) = (from.within(self.names.len())?, to.within(self.names.len())?);
        let row = self.row_of(from);
        match self.push_formula(row, to, weight) {
            Some(()) => Ok(self),
            None => Err(invalid_weight(self.names.get(from), self.names.get(to))),
        }
    }

    /// Gives `None` for a weight that is negative or undefined.
    pub(crate) fn push_formula(&mut self, from: usize, to: usize, weight: Formula) -> Option<()> {
        if let Some(number) = weight.constant() {
            return self.edges.push(from, to, number.clone());
        }
        weight.flaw().is_none().then_some(())?;
        if !weight.is_whole() {
            self.edges.hold_probabilities();
        }
        self.formulas.weights.push((self.edges.len(), weight));
        self.edges.push(from, to, RBig::ONE)
    }

    /// [`Self::reward`] for an amount that may have parameters.
    ///
    /// # Errors
    /// If no move has been added, or the amount is undefined.
    pub fn reward_formula(&mut self, name: &str, amount: Formula) -> Result<&mut Self> {
        if self.edges.is_untouched() {
            return Err(reward_without_a_move(name));
        }
        let amount = checked_amount(name, Some(amount))?;
        let reward = self.declare_reward(name);
        self.earn(reward, amount);
        Ok(self)
    }

    /// The chain, with its states in the order that they were added.
    ///
    /// # Errors
    /// If there is no state, a row of probabilities does not sum to 1, or there are parameters. For
    /// those, see [`Self::finish_parametric`].
    pub fn finish(self) -> Result<Chain> {
        let mut model = self.finish_as_given()?;
        model.list_parameters();
        model.check_numbers("a `Chain`")?;
        Ok(Chain::from_model(model))
    }

    pub(super) fn finish_as_given(mut self) -> Result<Model> {
        self.check_no_actions()?;
        let names = Names::Listed(std::mem::take(&mut self.names));
        self.finish_named(names)
    }

    pub(crate) fn check_no_actions(&self) -> Result<()> {
        let refusal = || {
            Error::unsuitable(
                "a chain has no actions",
                Remedy::edit("build a `Process` in its place"),
            )
        };
        self.choices.as_ref().map_or(Ok(()), |_| Err(refusal()))
    }

    pub(crate) fn finish_named(self, mut names: Names) -> Result<Model> {
        let model = self.assemble(&mut names, |_, _, _| false);
        model.map_err(|fault| fault.into_error(|state| names.get(state).into()))
    }

    /// The number of the reward with this name, which is added if it is new.
    pub(crate) fn declare_reward(&mut self, name: &str) -> usize {
        self.rewards.iter().position(|reward| reward.name == name).unwrap_or_else(|| {
            self.rewards.push(EdgeReward::named(name));
            self.rewards.len() - 1
        })
    }

    /// [`Self::reward`] by its number.
    pub(crate) fn earn(&mut self, reward: usize, amount: Formula) {
        if self.edges.last_source().is_some() {
            self.rewards[reward].push(self.edges.len() - 1, amount);
        }
    }

    /// [`Self::earn`] for a whole number.
    #[inline(always)]
    pub(crate) fn earn_whole(&mut self, reward: usize, amount: i64) {
        if amount != 0 && self.edges.last_source().is_some() {
            self.rewards[reward].push_whole(self.edges.len() - 1, amount);
        }
    }

    /// Makes each state `s` of the moves so far the state `states[s]`.
    pub(crate) fn renumber(&mut self, states: &[u32]) {
        self.edges.map_targets(states);
        match &mut self.choices {
            Some(choices) => choices.renumber(states),
            None => self.edges.map_sources(|from| states[from]),
        }
    }

    /// Adds the moves of a builder whose state `s` is the state `states[s]` here, and gives its rows' numbers here.
    pub(crate) fn append(&mut self, later: Self, states: &[u32]) -> Vec<u32> {
        let mut rows = states.to_vec();
        if let (Some(choices), Some(later)) = (&mut self.choices, later.choices) {
            rows = (choices.len() as u32..).take(later.len()).collect();
            choices.append(later, states);
        }
        for reward in later.rewards {
            let number = self.declare_reward(&reward.name);
            self.rewards[number].append(self.edges.len(), reward);
        }
        self.edges.append(later.edges, &rows, states);
        rows
    }

    /// The model, which takes the `names` if all is well.
    ///
    /// A row of probabilities that does not sum to 1 is a fault, unless its state and the two parts
    /// of its sum are `tolerated`. Then it is divided by its sum.
    pub(crate) fn assemble(
        &self,
        names: &mut Names,
        mut tolerated: impl FnMut(usize, &UBig, &UBig) -> bool,
    ) -> Result<Model, RowFault> {
        match names.len() {
            0 => return Err(RowFault::Other(Error::Empty)),
            1..=MAX_STATES => {}
            _ => return Err(RowFault::Other(Error::TooManyStates { limit: MAX_STATES })),
        }
        let kind = self.weight_kind();
        let has_formula = self.formulas.mark_states(&self.edges, names.len());
        let rows = self.edges.to_rows(names.len(), |state, top, bottom| {
            kind != WeightKind::Probabilities
                || has_formula.get(state) == Some(&true)
                || tolerated(state, top, bottom)
        })?;
        let (rows, weights) = match has_formula.is_empty() {
            true => (rows, Vec::new()),
            false => self.formulas.to_rows(&self.edges, kind, &has_formula, names)?,
        };
        let mut model = Model::new(rows, kind, std::mem::replace(names, Names::Numbered(0)));
        let sums_to_one = |state| model.duration_as::<Formula>(state).is_one();
        if self.kind.is_none() && !weights.is_empty() && (0..model.len()).all(sums_to_one) {
            model.kind = WeightKind::Probabilities;
        }
        if self.choices.is_none() {
            model.rewards =
                self.rewards.iter().map(|given| self.by_move(given, &model, &weights)).collect();
        }
        Ok(model)
    }

    /// `formulas` has each edge's weight, if the model's rows are formulas.
    fn by_move(&self, given: &EdgeReward, model: &Model, formulas: &[Formula]) -> Reward {
        let share = |from: usize, edge: usize| {
            let to = self.edges.target(edge);
            if let Some(weight) = formulas.get(edge) {
                let of_move: Formula = model.rows.weight_as(from, to);
                return if of_move.is_zero() { of_move } else { weight / of_move };
            }
            let ((top, bottom), weight) = (self.edges.weight(edge), model.rows.weight(from, to));
            RBig::from_parts((top * model.scale(from)).into(), bottom * weight).into()
        };
        let (mut single, mut repeated) = (Vec::with_capacity(given.runs.len()), BTreeSet::new());
        let moves = self.edges.by_state(model.len());
        let has_repeats =
            |from: usize| moves.count(from..from + 1) > model.rows.columns(from).len();
        let has_repeats: Vec<_> = (0..model.len()).map(has_repeats).collect();
        let sources: Vec<_> = self.edges.sources().collect();
        for (edge, place) in given.moves() {
            let from = sources[edge] as usize;
            let ends = (from as u32, self.edges.target(edge) as u32);
            if !has_repeats[from] || share(from, edge).is_one() {
                single.push((ends, given.amounts.get(place)));
            } else if !share(from, edge).is_zero() {
                repeated.insert(ends);
            }
        }
        let mut reward = Reward::named(&given.name);
        reward.add_on_moves(single);
        if !repeated.is_empty() {
            let edges = (0..model.len()).flat_map(|from| moves.of(from).map(move |e| (from, e)));
            let repeats = edges.filter_map(|(from, edge)| {
                let (share, amount) = (|| share(from, edge), || given.amount(edge));
                let (from, to) = (from as u32, self.edges.target(edge) as u32);
                let is_repeat = repeated.contains(&(from, to));
                is_repeat.then(|| Repeat { from, to, share: share(), amount: amount() })
            });
            reward.set_on_repeats(repeats.filter(|repeat| !repeat.share.is_zero()).collect());
        }
        reward
    }
}

pub(super) fn invalid_weight(from: impl ToString, to: impl ToString) -> Error {
    Error::InvalidWeight { from: from.to_string(), to: to.to_string() }
}

pub(super) fn reward_without_a_move(name: &str) -> Error {
    Error::unsuitable(
        format!("the reward {} was given before any move that could earn it", Quoted(name)),
        Remedy::edit("add the move first, or give the state a reward with `with_state_reward_by`"),
    )
}

pub(super) fn reward_amount(name: &str, amount: impl Weight) -> Result<Formula> {
    checked_amount(name, amount.exact().map(Formula::from))
}

pub(super) fn checked_amount(name: &str, amount: Option<Formula>) -> Result<Formula> {
    let defined = amount.filter(|amount| amount.flaw().is_none());
    defined.ok_or_else(|| Error::InvalidReward { name: name.into() })
}
