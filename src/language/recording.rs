//! Numbering the ends of each batch's moves, and handing the moves to a builder.

use super::expansion::{Batch, Choice, fraction};
use super::rules::{ALONE, RewardRule, Rules};
use super::store::{Store, hash};
use super::syntax::model::ModelKind;
use crate::number::formula::Formula;
use crate::{Builder, WeightKind};

/// A slot of the store is fetched so many moves ahead.
const AHEAD: usize = 12;

pub(super) struct Recorder<'a> {
    rules: &'a Rules<'a>,
    pub(super) store: Store,
    pub(super) builder: Builder,
    /// How many states have their moves.
    pub(super) done: usize,
    /// For each reward, its amounts in states.
    pub(super) in_states: Vec<Vec<(u32, Formula)>>,
    pub(super) deadlocks: Vec<u32>,
    pub(super) scaled: Option<usize>,
    /// For each move of the batch in hand, its end.
    ends: Vec<u32>,
    /// For each action, how many choices of the state in hand have it.
    uses: Vec<u32>,
    /// For each action and then for each command, the number of its name if that is known.
    names: Vec<Option<u32>>,
    name: String,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(rules: &'a Rules, rewards: &[RewardRule]) -> Self {
        let kind = rules.program.tree.kind;
        let mut builder = Builder::of(if kind == ModelKind::Rates {
            WeightKind::Rates
        } else {
            WeightKind::Probabilities
        });
        rewards.iter().for_each(|reward| _ = builder.declare_reward(reward.name));
        if kind == ModelKind::Choices {
            builder.choice_list();
        }
        let (store, in_states, uses) = (
            Store::new(rules.program.variables.words()),
            vec![Vec::new(); rewards.len()],
            vec![0; rules.actions.len()],
        );
        let names = vec![None; rules.actions.len() + rules.commands.len()];
        let (done, deadlocks, scaled, ends, name) = Default::default();
        Self { rules, store, builder, done, in_states, deadlocks, scaled, ends, uses, names, name }
    }

    /// Gives each of some packed states its number in `ends`.
    fn number(&mut self, states: &[u64], hashes: &[u64]) {
        let states = states.chunks_exact(self.rules.program.variables.words());
        self.ends.clear();
        self.ends.extend(states.zip(hashes).enumerate().map(|(nth, (state, &hash))| {
            hashes.get(nth + AHEAD).into_iter().for_each(|&later| self.store.prefetch(later));
            self.store.number(state, hash) as u32
        }));
    }

    pub(super) fn start_with(&mut self, states: &[u64]) {
        let hashes = states
            .chunks_exact(self.rules.program.variables.words())
            .map(|state| hash(state.iter().copied()));
        self.number(states, &Vec::from_iter(hashes));
    }

    pub(super) fn record(&mut self, batch: &Batch) {
        self.number(&batch.ends, &batch.hashes);
        self.scaled = self.scaled.or(batch.scaled);
        let (kind, rewards) = (self.rules.program.tree.kind, self.in_states.len());
        let (mut long_weights, mut next_choice, mut next_move) = (batch.long_weights.iter(), 0, 0);
        for (nth, &count) in batch.counts.iter().enumerate() {
            let (state, choices) =
                (self.done + nth, &batch.choices[next_choice..][..count.unwrap_or(0) as usize]);
            for (reward, amounts) in self.in_states.iter_mut().enumerate() {
                if batch.in_states.whole(nth * rewards + reward) != Some(0) {
                    amounts.push((state as u32, batch.in_states.get(nth * rewards + reward)));
                }
            }
            self.deadlocks.extend((count == Some(0)).then_some(state as u32));
            choices.iter().for_each(|choice| self.uses[choice.action as usize] += 1);
            // In a chain in steps, the choices are equally likely.
            let shares = if kind == ModelKind::Steps { choices.len() as u64 } else { 1 };
            for choice in choices {
                let row = if kind == ModelKind::Choices {
                    self.action_row(state, choice, batch)
                } else {
                    state
                };
                for at in next_move..next_move + choice.moves as usize {
                    let (builder, to) = (&mut self.builder, self.ends[at] as usize);
                    match if choice.bottom == 0 { long_weights.next() } else { None } {
                        None => builder.edges.push_words(
                            row,
                            to,
                            batch.tops[at],
                            u128::from(choice.bottom) * u128::from(shares),
                        ),
                        Some(weight) if shares == 1 => {
                            _ = builder.push_formula(row, to, weight.clone())
                        }
                        Some(weight) => {
                            _ = builder.push_formula(row, to, weight * fraction(1, shares))
                        }
                    }
                    for (reward, place) in (0..rewards).zip(next_choice * rewards..) {
                        match batch.on_choices.whole(place) {
                            Some(whole) => builder.earn_whole(reward, whole),
                            None => builder.earn(reward, batch.on_choices.get(place)),
                        }
                    }
                }
                (next_choice, next_move) = (next_choice + 1, next_move + choice.moves as usize);
            }
            choices.iter().for_each(|choice| self.uses[choice.action as usize] = 0);
        }
        self.done += batch.counts.len();
    }

    /// An action has its label. If it has none or shares it, its commands' lines follow, as in `go@12+31`.
    fn action_row(&mut self, state: usize, choice: &Choice, batch: &Batch) -> usize {
        let (Rules { actions, commands, .. }, action) = (self.rules, choice.action as usize);
        let tagged = match action == ALONE || self.uses[action] > 1 {
            true => &batch.commands[choice.commands.start as usize..choice.commands.end as usize],
            false => &[],
        };
        let (choices, unlisted) = (self.builder.choice_list(), &mut None);
        let known = match tagged {
            [] => &mut self.names[action],
            [command] => &mut self.names[actions.len() + *command as usize],
            _ => unlisted,
        };
        let number = known.get_or_insert_with(|| {
            actions[action].clone_into(&mut self.name);
            for (nth, &command) in tagged.iter().enumerate() {
                self.name
                    .extend([if nth == 0 { "@" } else { "+" }, &commands[command as usize].tag]);
            }
            choices.number(&self.name)
        });
        choices.push(state, *number)
    }
}
