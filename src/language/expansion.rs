//! The moves out of some states, found on one thread.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::rules::{ALONE, Assignment, Command, Earning, RewardRule, Rules};
use super::store::hash;
use super::term::{Mistake, Term, Type};
use super::weights::Weights;
use crate::chain::amounts::Amounts;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::number::formula::Formula;

/// The most moves out of one state, and the most weights that a thread remembers.
const MAX_MOVES: usize = 1 << 26;
const MAX_REMEMBERED: usize = 1 << 18;

/// What some consecutive states lead to. A *choice* is a command, or one from each module of an action.
#[derive(Default)]
pub(super) struct Batch {
    /// For each state, how many choices it has, or `None` if runs stop there.
    pub(super) counts: Vec<Option<u32>>,
    pub(super) choices: Vec<Choice>,
    pub(super) commands: Vec<u32>,
    /// For each move, its packed end, the hash of that, and the numerator of its weight.
    pub(super) ends: Vec<u64>,
    pub(super) hashes: Vec<u64>,
    pub(super) tops: Vec<u64>,
    /// The weights of the choices that have no denominator.
    pub(super) long_weights: Vec<Formula>,
    /// For each state, and for each choice, its amount of each reward.
    pub(super) in_states: Amounts,
    pub(super) on_choices: Amounts,
    /// The place of the first command whose probabilities were scaled.
    pub(super) scaled: Option<usize>,
}

pub(super) struct Choice {
    pub(super) action: u32,
    pub(super) commands: Range<u32>,
    pub(super) moves: u32,
    /// It is 0 if the weights are long.
    pub(super) bottom: u64,
}

impl Batch {
    fn clear(&mut self) {
        self.counts.clear();
        self.choices.clear();
        self.commands.clear();
        self.ends.clear();
        self.tops.clear();
        self.long_weights.clear();
        self.in_states.clear();
        self.on_choices.clear();
    }
}

#[derive(Clone, Default)]
struct Enabled {
    commands: Vec<u32>,
    /// How many of the action's modules, from the first on, have one of them.
    parties: usize,
}

pub(super) struct Expander<'a> {
    rules: &'a Rules<'a>,
    rewards: &'a [RewardRule<'a>],
    stop: Option<&'a Term>,
    values: Vec<i64>,
    /// For each action its commands that are enabled, and the actions that have any.
    enabled: Vec<Enabled>,
    actions: Vec<usize>,
    /// For each module of an action, its commands among those that are enabled and the one in hand.
    wheels: Vec<(Range<usize>, usize)>,
    /// By a command's number and the values that its weights read.
    remembered: HashMap<Box<[i64]>, Arc<Weights>>,
    key: Vec<i64>,
    pub(super) batch: Batch,
}

impl<'a> Expander<'a> {
    pub(super) fn new(rules: &'a Rules, rewards: &'a [RewardRule], stop: Option<&'a Term>) -> Self {
        let (values, actions, wheels, remembered, key, batch) = Default::default();
        Self {
            rules,
            rewards,
            stop,
            values,
            enabled: vec![Enabled::default(); rules.actions.len()],
            actions,
            wheels,
            remembered,
            key,
            batch,
        }
    }

    /// Makes the batch that of some packed states.
    pub(super) fn expand(&mut self, states: &[u64]) -> Parsed<()> {
        let program = self.rules.program;
        self.batch.clear();
        for state in states.chunks_exact(program.variables.words()) {
            program.variables.unpack(state, &mut self.values);
            self.add_state(state).map_err(|fault| program.in_state(fault, &self.values))?;
        }
        self.batch.hashes.clear();
        self.batch.hashes.extend(
            self.batch
                .ends
                .chunks_exact(program.variables.words())
                .map(|state| hash(state.iter().copied())),
        );
        Ok(())
    }

    fn add_state(&mut self, state: &[u64]) -> Parsed<()> {
        let (rules, before, first_move) =
            (self.rules, self.batch.choices.len(), self.batch.tops.len());
        if self.stop.map_or(Ok(false), |stop| stop.all_hold(&self.values))? {
            self.rewards.iter().for_each(|_| self.batch.in_states.push_whole(0));
            self.batch.counts.push(None);
            return Ok(());
        }
        for reward in self.rewards {
            push_sum(&reward.on_states, &self.values, &mut self.batch.in_states)?;
        }
        self.find_enabled()?;
        for nth in 0..self.actions.len() {
            let action = self.actions[nth];
            let mut has_more =
                action == ALONE || self.enabled[action].parties == rules.parties[action];
            if has_more {
                self.set_wheels(action);
            }
            while has_more {
                self.add_choice(state, action)?;
                if self.batch.tops.len() - first_move > MAX_MOVES {
                    return Err(too_many_moves(
                        &rules.commands[self.enabled[action].commands[0] as usize],
                    ));
                }
                has_more = self.turn_wheels();
            }
            self.enabled[action].commands.clear();
            self.enabled[action].parties = 0;
        }
        self.batch.counts.push(Some((self.batch.choices.len() - before) as u32));
        Ok(())
    }

    fn find_enabled(&mut self) -> Result<(), Mistake> {
        self.actions.clear();
        for index in &self.rules.indexes {
            for &number in index.candidates(&self.values) {
                let command = &self.rules.commands[number as usize];
                let enabled = &mut self.enabled[command.action];
                // An action that an earlier module blocks needs no more tests.
                if enabled.parties >= command.party && command.guard.all_hold(&self.values)? {
                    if enabled.parties == 0 {
                        self.actions.push(command.action);
                    }
                    enabled.commands.push(number);
                    enabled.parties = command.party + 1;
                }
            }
        }
        Ok(())
    }

    /// Picks the first command of each module.
    #[inline]
    fn set_wheels(&mut self, action: usize) {
        let (enabled, commands, mut start) =
            (&self.enabled[action].commands, &self.rules.commands, 0);
        self.wheels.clear();
        for own in
            enabled.chunk_by(|&a, &b| commands[a as usize].party == commands[b as usize].party)
        {
            self.wheels.push((start..start + own.len(), start));
            start += own.len();
        }
    }

    /// Goes on to the next combination as an odometer does, if there is one.
    #[inline]
    fn turn_wheels(&mut self) -> bool {
        self.wheels.iter_mut().rev().any(|(range, taken)| {
            *taken = if *taken + 1 < range.end { *taken + 1 } else { range.start };
            *taken != range.start
        })
    }

    fn add_choice(&mut self, state: &[u64], action: usize) -> Parsed<()> {
        let (rules, first_command, first) =
            (self.rules, self.batch.commands.len(), self.batch.tops.len());
        state.iter().for_each(|&word| self.batch.ends.push(word));
        self.batch.tops.push(1);
        // No numerator is over `largest`. Once that does not fit, the weights are `long`.
        let (mut bottom, mut largest, mut long) = (1_u64, 1_u64, None::<Vec<Formula>>);
        for wheel in 0..self.wheels.len() {
            let number = self.enabled[action].commands[self.wheels[wheel].1];
            let (command, found) = (&rules.commands[number as usize], &mut None);
            let weights = match &command.weights {
                Some(weights) => weights,
                None => &**found.insert(self.weights_of(number)?),
            };
            self.check_globals(command, first_command)?;
            let (count, batch) = (self.batch.tops.len() - first, &mut self.batch);
            batch.commands.push(number);
            if weights.are_scaled {
                batch.scaled.get_or_insert(command.at);
            }
            if count * weights.updates.len() > MAX_MOVES {
                return Err(too_many_moves(command));
            }
            match weights
                .short
                .as_ref()
                .filter(|short| long.is_none() && largest.checked_mul(short.largest).is_some())
            {
                Some(short) => {
                    (bottom, largest) = (bottom * short.bottom, largest * short.largest);
                    multiply(&mut batch.tops, first, &short.tops);
                }
                None => {
                    let so_far = long.unwrap_or_else(|| {
                        batch.tops[first..].iter().map(|&top| fraction(top, bottom)).collect()
                    });
                    long = Some(
                        weights
                            .exact
                            .iter()
                            .flat_map(|own| so_far.iter().map(move |earlier| earlier * own))
                            .collect(),
                    );
                    batch.tops.resize(first + count * weights.updates.len(), 1);
                }
            }
            self.apply(command, &weights.updates, first * state.len())?;
        }
        let (moves, batch) = ((self.batch.tops.len() - first) as u32, &mut self.batch);
        // With rates, a command may have no move.
        if moves > 0 {
            let commands = first_command as u32..batch.commands.len() as u32;
            batch.choices.push(Choice {
                action: action as u32,
                commands,
                moves,
                bottom: if long.is_some() { 0 } else { bottom },
            });
            batch.long_weights.extend(long.into_iter().flatten());
            self.rewards.iter().try_for_each(|reward| {
                push_sum(&reward.on_actions[action], &self.values, &mut batch.on_choices)
            })?;
        }
        Ok(())
    }

    fn weights_of(&mut self, number: u32) -> Parsed<Arc<Weights>> {
        let command = &self.rules.commands[number as usize];
        self.key.clear();
        self.key.extend(
            command
                .read
                .iter()
                .map(|&variable| self.values[variable as usize])
                .chain([number.into()]),
        );
        if let Some(weights) = self.remembered.get(&*self.key) {
            return Ok(weights.clone());
        } else if self.remembered.len() == MAX_REMEMBERED {
            self.remembered.clear();
        }
        let weights = Arc::new(self.rules.weights(command, &self.values)?);
        self.remembered.insert(self.key.as_slice().into(), weights.clone());
        Ok(weights)
    }

    #[inline]
    fn check_globals(&self, command: &Command, first_command: usize) -> Parsed<()> {
        for &global in &command.globals {
            if self.batch.commands[first_command..]
                .iter()
                .any(|&other| self.rules.commands[other as usize].globals.contains(&global))
            {
                let name = &self.rules.program.variables.all[global].name;
                refuse!(
                    command.at,
                    "two commands that synchronise both change '{name}'",
                    "let just one of them change it"
                );
            }
        }
        Ok(())
    }

    /// Gives each of some updates a copy of the ends from a word on, and makes its changes there.
    #[inline]
    fn apply(&mut self, command: &Command, updates: &[u32], start: usize) -> Parsed<()> {
        let (variables, ends) = (&self.rules.program.variables, &mut self.batch.ends);
        let (width, length) = (variables.words(), ends.len() - start);
        if updates.len() != 1 {
            (length..length * updates.len())
                .for_each(|word| ends.push(ends[start + word - length]));
            ends.truncate(start + length * updates.len());
        }
        for (nth, &update) in updates.iter().enumerate().filter(|_| length > 0) {
            let (update, block) =
                (&command.updates[update as usize], &mut ends[start + nth * length..][..length]);
            update.patches.iter().for_each(|patch| patch.apply_to_each(block, width));
            for Assignment { variable, value, at } in &update.assignments {
                let (variable, value) = (&variables.all[*variable], value.whole(&self.values)?);
                let Some(patch) = variable.patch(value) else {
                    let (name, low, high) = (&variable.name, variable.low, variable.high);
                    refuse!(
                        *at,
                        "'{name}' would become {value}, outside its range from {low} to {high}",
                        "tighten the guard, or widen the range"
                    )
                };
                patch.apply_to_each(block, width);
            }
        }
        Ok(())
    }
}

pub(super) fn fraction(top: u64, bottom: u64) -> Formula {
    dashu_ratio::RBig::from_parts(top.into(), bottom.into()).into()
}

/// Replaces the numbers from a place on by their products with each of some factors in turn.
#[inline]
fn multiply(numbers: &mut Vec<u64>, first: usize, factors: &[u64]) {
    if factors == [1] {
        return;
    }
    let Some((factor, others)) = factors.split_first() else { return numbers.truncate(first) };
    let own = first..numbers.len();
    for other in others {
        own.clone().for_each(|at| numbers.push(numbers[at] * other));
    }
    numbers[own].iter_mut().for_each(|number| *number *= factor);
}

#[inline]
fn push_sum(earnings: &[Earning], state: &[i64], amounts: &mut Amounts) -> Result<(), Mistake> {
    let (mut whole, mut rest) = (0_i64, None::<Formula>);
    for Earning { guard, amount } in earnings {
        if !guard.all_hold(state)? {
            continue;
        } else if amount.of_type == Type::Whole
            && let Some(sum) = whole.checked_add(amount.term.whole(state)?)
        {
            whole = sum;
        } else {
            let own = amount.term.real(state)?;
            rest = Some(rest.map_or(own.clone(), |rest| rest + own));
        }
    }
    match rest {
        None => amounts.push_whole(whole),
        Some(rest) => amounts.push(if whole == 0 { rest } else { rest + Formula::from(whole) }),
    }
    Ok(())
}

fn too_many_moves(command: &Command) -> Fault {
    Fault::new(format!("one state has over {MAX_MOVES} moves"))
        .at(command.at)
        .advising("let fewer modules move at once")
}
