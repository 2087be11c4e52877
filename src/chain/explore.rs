//! Building a chain from a rule that lists each state's successors.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use dashu_ratio::RBig;

use super::builder::{Builder, invalid_weight, reward_amount, reward_without_a_move};
use super::definition::{Chain, Values, describe};
use super::model::MAX_STATES;
use super::names::{NameTable, Names};
use super::weight::{Weight, WeightKind};
use crate::monitor::{Phase, Reporter};
use crate::number::formula::Formula;
use crate::{Error, Result};

const DEFAULT_LIMIT: usize = 20_000_000;

impl<S: Hash + Eq + Debug> Chain<S> {
    /// The chain of all the states that `start` leads to, given each state's weighted successors.
    ///
    /// A state with no successors is absorbing, and repeated successors add up. Weights follow the
    /// rule of [`Chain::from_edges`]. An [`Explorer`] also takes several starts, labels and rewards.
    ///
    /// ```
    /// // How many tosses of a coin until three heads in a row?
    /// let chain = absorb::Chain::explore(0, |&heads| match heads {
    ///     3 => vec![],
    ///     _ => vec![(heads + 1, 1), (0, 1)],
    /// })?;
    /// assert_eq!(chain.absorption().from(0)?.steps().to_string(), "14");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidWeight`] if a weight is negative or undefined, [`Error::RowSum`] if the
    /// probabilities out of a state do not sum to 1, [`Error::TooManyStates`] past 20 million
    /// states, and [`Error::Cancelled`] if a [`Monitor`](crate::Monitor) cancels the search.
    ///
    /// # Cost
    /// `successors` is called once for each state, and each move takes one look-up in a hash table.
    /// The chain keeps the value of every state.
    pub fn explore<I, W>(start: S, successors: impl FnMut(&S) -> I) -> Result<Self>
    where
        I: IntoIterator<Item = (S, W)>,
        W: Weight,
    {
        Self::explore_up_to(DEFAULT_LIMIT, start, successors)
    }

    /// [`Chain::explore`] with your own limit on the number of states.
    ///
    /// ```
    /// let endless = absorb::Chain::explore_up_to(100, 0, |&n| [(n + 1, 1)]);
    /// assert!(matches!(endless, Err(absorb::Error::TooManyStates { limit: 100 })));
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Chain::explore`], with `limit` in place of 20 million.
    ///
    /// # Cost
    /// That of [`Chain::explore`].
    pub fn explore_up_to<I, W>(
        limit: usize,
        start: S,
        mut successors: impl FnMut(&S) -> I,
    ) -> Result<Self>
    where
        I: IntoIterator<Item = (S, W)>,
        W: Weight,
    {
        let mut explorer = Explorer::new([start]).limit(limit);
        let (reporter, mut from) = (Reporter::current(), 0);
        while let Some(value) = explorer.values.get_index(from) {
            reporter.report(Phase::Exploring, from, explorer.values.len())?;
            // Each is added as it comes, so that the limit stops a list that has no end.
            for (next, weight) in successors(value) {
                explorer.add_move(from, next, weight.exact())?;
            }
            from += 1;
        }
        explorer.finish(1)
    }

    /// A plain chain with a name for each value, which can be saved as a file.
    ///
    /// # Errors
    /// If two values get the same name.
    pub fn into_named(self, name: impl FnMut(&S) -> String) -> Result<Chain> {
        let names = self.values.iter().flat_map(|values| values.iter()).map(name);
        Chain { model: self.model, values: None }.with_names(names)
    }
}

/// [`Chain::explore`] with several starts, with labels, and with rewards on the moves.
///
/// ```
/// use absorb::{Explorer, Label};
///
/// // A sword at level 0 or 1 is upgraded for 10 gold a try. A failure costs it a level.
/// let chain = Explorer::new([0, 1]).explore(|&level, moves| match level {
///     2 => moves.label("finished"),
///     _ => {
///         moves.add(level + 1, 1).reward("gold", 10);
///         moves.add(0, 1).reward("gold", 10);
///     }
/// })?;
/// let answer = chain.reach([Label("finished")]).reward("gold").from(0)?;
/// assert_eq!(answer.reward().unwrap().to_string(), "60");
/// # Ok::<(), absorb::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "an explorer does nothing until `explore` is called"]
pub struct Explorer<S> {
    values: Values<S>,
    pub(super) builder: Builder,
    limit: usize,
}

/// Where a rule lists the moves out of one state, and the state's labels. See [`Explorer`].
#[derive(Debug)]
pub struct Successors<S> {
    /// A weight is `None` if it was a fraction over zero.
    moves: Vec<(S, Option<RBig>)>,
    /// The number of the first move of each action, and that of its name.
    actions: Vec<(usize, usize)>,
    action_names: NameTable,
    /// The number of a move in `moves`, the number of a reward, and the amount.
    amounts: Vec<(usize, usize, Formula)>,
    /// The first reward that could not be added.
    fault: Option<Error>,
    reward_names: NameTable,
    /// The state in hand.
    state: u32,
    label_names: NameTable,
    /// The number of a label, and a state that has it.
    labels: Vec<(usize, u32)>,
}

impl<S> Successors<S> {
    /// Begins an action, whose moves are those that are added next. See [`Explorer::explore_process`].
    pub fn action(&mut self, name: &str) -> &mut Self {
        self.actions.push((self.moves.len(), self.action_names.intern(name)));
        self
    }

    /// Adds a move. Repeats add up, and a move of weight 0 leads nowhere.
    pub fn add(&mut self, next: S, weight: impl Weight) -> &mut Self {
        self.moves.push((next, weight.exact()));
        self
    }

    /// Lets the move that was added last earn an amount of the named reward. The search fails if the
    /// state has no move yet.
    pub fn reward(&mut self, name: &str, amount: impl Weight) -> &mut Self {
        match (self.moves.len().checked_sub(1), reward_amount(name, amount)) {
            (Some(last), Ok(amount)) => {
                self.amounts.push((last, self.reward_names.intern(name), amount))
            }
            (None, _) => _ = self.fault.get_or_insert_with(|| reward_without_a_move(name)),
            (_, Err(error)) => _ = self.fault.get_or_insert(error),
        }
        self
    }

    /// Gives the state whose moves these are a label.
    pub fn label(&mut self, name: &str) {
        self.labels.push((self.label_names.intern(name), self.state));
    }
}

impl<S: Hash + Eq + Debug> Explorer<S> {
    /// An explorer that sets out from each of these states. They become the chain's own start, with
    /// equal shares.
    pub fn new(starts: impl IntoIterator<Item = S>) -> Self {
        Self { values: starts.into_iter().collect(), builder: Builder::new(), limit: DEFAULT_LIMIT }
    }

    /// Sets the most states that the chain may have. The default is 20 million.
    pub fn limit(self, states: usize) -> Self {
        Self { limit: states.min(MAX_STATES), ..self }
    }

    /// Says what the weights are. By default they are counts if all are whole numbers, and
    /// otherwise probabilities.
    pub fn weights(self, kind: WeightKind) -> Self {
        Self { builder: Builder::of(kind), ..self }
    }

    /// Calls `rule` once for each state that the starts lead to.
    ///
    /// # Errors
    /// Those of [`Chain::explore`].
    pub fn explore(self, rule: impl FnMut(&S, &mut Successors<S>)) -> Result<Chain<S>> {
        let chain = self.follow(rule)?;
        chain.model.check_no_choices().map(|()| chain)
    }

    /// The model has choices if the rule names an action.
    pub(super) fn follow(
        mut self,
        mut rule: impl FnMut(&S, &mut Successors<S>),
    ) -> Result<Chain<S>> {
        let (actions, action_names) = Default::default();
        let (reporter, starts) = (Reporter::current(), self.values.len());
        let (moves, amounts, fault, reward_names, state, label_names, labels) = Default::default();
        let mut found = Successors {
            moves,
            actions,
            action_names,
            amounts,
            fault,
            reward_names,
            state,
            label_names,
            labels,
        };
        while let Some(value) = self.values.get_index(found.state as usize) {
            reporter.report(Phase::Exploring, found.state as usize, self.values.len())?;
            rule(value, &mut found);
            self.add_moves(&mut found)?;
            found.state += 1;
        }
        let mut chain = self.finish(starts)?;
        found.labels.sort_unstable();
        found.labels.dedup();
        let label = |members: &[(usize, u32)]| {
            let states = members.iter().map(|&(_, state)| state);
            (found.label_names.get(members[0].0).into(), states.collect())
        };
        chain.model_mut().labels = found.labels.chunk_by(|a, b| a.0 == b.0).map(label).collect();
        Ok(chain)
    }

    fn add_moves(&mut self, found: &mut Successors<S>) -> Result<()> {
        found.fault.take().map_or(Ok(()), Err)?;
        let mut amounts = found.amounts.drain(..).peekable();
        let mut actions = found.actions.drain(..).peekable();
        let mut begin_actions = |builder: &mut Builder, moves: usize| {
            while let Some((_, name)) = actions.next_if(|(first, _)| *first <= moves) {
                builder.choice_list().row(found.state as usize, found.action_names.get(name));
            }
        };
        for (number, (next, weight)) in found.moves.drain(..).enumerate() {
            begin_actions(&mut self.builder, number);
            self.add_move(found.state as usize, next, weight)?;
            while let Some((_, reward, amount)) = amounts.next_if(|(of, ..)| *of == number) {
                let reward = self.builder.declare_reward(found.reward_names.get(reward));
                self.builder.earn(reward, amount);
            }
        }
        begin_actions(&mut self.builder, usize::MAX);
        Ok(())
    }

    fn add_move(&mut self, from: usize, next: S, weight: Option<RBig>) -> Result<()> {
        let Some(weight) = weight.filter(|weight| weight.sign() == dashu_int::Sign::Positive)
        else {
            return Err(invalid_weight(describe(&self.values[from]), describe(&next)));
        };
        // A move that never happens must not lead the search on.
        let to = if weight.is_zero() { from } else { self.values.insert_full(next).0 };
        let row = self.builder.row_of(from);
        self.builder.edges.push(row, to, weight);
        if self.values.len() > self.limit {
            return Err(Error::TooManyStates { limit: self.limit });
        }
        Ok(())
    }

    /// The chain, whose first so many states are its start.
    fn finish(self, starts: usize) -> Result<Chain<S>> {
        let (count, name) = (self.values.len(), |state: usize| describe(&self.values[state]));
        let mut model = match self.builder.choices {
            Some(_) => self.builder.finish_choices(Names::Numbered(count), &name)?,
            None => {
                let model = self.builder.assemble(&mut Names::Numbered(count), |_, _, _| false);
                model.map_err(|fault| fault.into_error(name))?
            }
        };
        let share = RBig::from_parts(1.into(), starts.into());
        model.start = (0..starts as u32).map(|start| (start, share.clone())).collect();
        Ok(Chain { model: Arc::new(model), values: Some(Arc::new(self.values)) })
    }
}
