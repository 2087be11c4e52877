//! The one builder, through which matrices, files, `explore` and `fit` all become chains.

use std::collections::BTreeSet;

use dashu_int::UBig;
use dashu_ratio::RBig;
use num_traits::{One, Zero};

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
    names: NameTable,
    rewards: Vec<MoveRewards>,
}

/// One reward's values, each with the state that its move leaves and the number of the move.
#[derive(Debug)]
struct MoveRewards {
    name: String,
    values: Vec<(u32, usize, Formula)>,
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
        match weight.exact().and_then(|weight| self.edges.push(from, to, weight)) {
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
        match self.push_formula(from, to, weight) {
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
        let names = Names::Listed(std::mem::take(&mut self.names));
        self.finish_named(names)
    }

    pub(crate) fn finish_named(self, mut names: Names) -> Result<Model> {
        let model = self.assemble(&mut names, |_, _, _| false);
        model.map_err(|fault| fault.into_error(|state| names.get(state).into()))
    }

    /// The number of the reward with this name, which is added if it is new.
    pub(crate) fn declare_reward(&mut self, name: &str) -> usize {
        self.rewards.iter().position(|reward| reward.name == name).unwrap_or_else(|| {
            self.rewards.push(MoveRewards { name: name.into(), values: Vec::new() });
            self.rewards.len() - 1
        })
    }

    /// [`Self::reward`] by its number.
    pub(crate) fn earn(&mut self, reward: usize, amount: Formula) {
        if let Some(from) = self.edges.last_source().filter(|_| !amount.is_zero()) {
            self.rewards[reward].values.push((from, self.edges.len() - 1, amount));
        }
    }

    /// Makes each state `s` of the moves so far the state `states[s]`.
    pub(crate) fn renumber(&mut self, states: &[u32]) {
        let edges = std::mem::take(&mut self.edges);
        self.edges.append(edges, states);
        for (from, ..) in self.rewards.iter_mut().flat_map(|reward| &mut reward.values) {
            *from = states[*from as usize];
        }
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
        model.rewards =
            self.rewards.iter().map(|given| self.by_move(given, &model, &weights)).collect();
        Ok(model)
    }

    /// `formulas` has each edge's weight, if the model's rows are formulas.
    fn by_move(&self, given: &MoveRewards, model: &Model, formulas: &[Formula]) -> Reward {
        let share = |from: usize, edge: usize| {
            let to = self.edges.target(edge);
            if let Some(weight) = formulas.get(edge) {
                let of_move: Formula = model.rows.weight_as(from, to);
                return if of_move.is_zero() { of_move } else { weight / of_move };
            }
            let ((top, bottom), weight) = (self.edges.weight(edge), model.rows.weight(from, to));
            RBig::from_parts((top * model.scale(from)).into(), bottom * weight).into()
        };
        let (mut single, mut repeated) = (Vec::with_capacity(given.values.len()), BTreeSet::new());
        let moves = self.edges.by_state(model.len());
        let has_repeats =
            |from: usize| moves.count(from..from + 1) > model.rows.columns(from).len();
        let has_repeats: Vec<_> = (0..model.len()).map(has_repeats).collect();
        for (from, edge, amount) in &given.values {
            let ends = (*from, self.edges.target(*edge) as u32);
            if !has_repeats[*from as usize] || share(*from as usize, *edge).is_one() {
                single.push((ends, amount.clone()));
            } else if !share(*from as usize, *edge).is_zero() {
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

impl MoveRewards {
    fn amount(&self, edge: usize) -> Formula {
        let first = self.values.partition_point(|(_, other, _)| *other < edge);
        let amounts = self.values[first..].iter().take_while(|(_, other, _)| *other == edge);
        amounts.map(|(.., amount)| amount.clone()).sum()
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
