//! Settling from the graph the values that are 0, 1, unbounded or undefined, and pooling the free loops.

use std::cmp::Ordering;

use super::long_run::gaining;
use super::objective::{Objective, Span};
use super::outline::{Outline, Standing};
use crate::Result;
use crate::graph::arena::{Arena, Attractor, always, never};
use crate::graph::groups::Groups;

/// Why a question has no answer from one of its starts.
pub(super) enum Obstacle {
    /// A run can be kept in a cycle through this state, which goes the wanted way.
    GainingCycle(usize),
    /// From this start, no policy is sure to stop earning.
    NeverStops(usize),
    /// With two players, a run can be kept in a cycle through this state.
    EndlessGame(usize),
}

struct Survey<'a> {
    objective: &'a Objective<'a>,
    arena: Arena<'a>,
    starts: &'a [usize],
    outline: Outline,
    obstacle: Option<Obstacle>,
}

/// The outline covers what the `starts` lead to, or else every state.
pub(super) fn survey(
    objective: &Objective,
    starts: &[usize],
    covers_all: bool,
) -> Result<Result<Outline, Obstacle>> {
    let (arena, is_stop) = (objective.choices.arena(), &objective.is_stop);
    let is_reached = if covers_all {
        vec![true; arena.len()]
    } else {
        arena.reached(starts, &|state| !is_stop[state])
    };
    let standing = |state: usize| match is_reached[state] {
        _ if is_stop[state] => Standing::Stop,
        true => Standing::Open,
        false => Standing::Unreached,
    };
    let standings: Vec<_> = (0..arena.len()).map(standing).collect();
    let allowed = arena.mask(|state, _| standings[state] == Standing::Open);
    let policy = (0..arena.len()).map(|state| arena.choices(state).start as u32).collect();
    let outline =
        Outline { standings, allowed, pools: Groups::default(), is_internal: Vec::new(), policy };
    let mut survey = Survey { objective, arena, starts, outline, obstacle: None };
    match objective.span {
        Span::Chance => survey.for_a_chance()?,
        Span::UntilTarget | Span::ForEver if objective.has_opponent() => survey.for_a_game()?,
        Span::UntilTarget => survey.until_the_target()?,
        Span::ForEver => survey.for_ever()?,
        Span::Discounted | Span::Within(_) => survey.settle_zeros()?,
        Span::LongRun => survey.pool(always)?,
    }
    Ok(survey.obstacle.map_or(Ok(survey.outline), Err))
}

impl Survey<'_> {
    fn for_a_chance(&mut self) -> Result<()> {
        self.settle_zeros()?;
        // Most games cannot stall, and then no further search would make them easier to solve.
        if self.arena.end_components(&mut self.outline.allowed.clone())?.len() == 0 {
            return Ok(());
        }
        let (objective, mut allowed) = (self.objective, self.outline.allowed.clone());
        let is_target =
            |state: usize| objective.is_stop[state] && objective.last_sign(state).is_gt();
        let certain =
            self.arena.sure_arrival(&mut allowed, is_target, |state| self.is_opponent(state))?;
        self.head_for(&certain, &allowed);
        self.settle(|state| certain.holds(state), Standing::Certain);
        self.pool_free_loops()
    }

    fn until_the_target(&mut self) -> Result<()> {
        let objective = self.objective;
        self.keep_to_sure_arrival(|state| objective.is_stop[state])?;
        self.settle_gaining_cycles()?;
        self.settle_zeros()?;
        self.pool_free_loops()
    }

    fn for_ever(&mut self) -> Result<()> {
        let cycles = self.settle_gaining_cycles()?;
        self.obstacle = self.first_met(&cycles).map(Obstacle::GainingCycle);
        self.pool_free_loops()?;
        let is_pooled = self.marked(self.outline.pools.items());
        self.keep_to_sure_arrival(|state| is_pooled[state])?;
        if let Some(&start) =
            self.starts.iter().find(|&&start| self.outline.standings[start] == Standing::Undefined)
        {
            self.obstacle.get_or_insert(Obstacle::NeverStops(start));
        }
        self.settle_zeros()?;
        self.pool_free_loops()
    }

    /// A total for two players, where every run must end.
    fn for_a_game(&mut self) -> Result<()> {
        let (objective, choices) = (self.objective, self.objective.choices);
        let is_an_end = |state: usize| {
            objective.span == Span::ForEver
                && choices.is_absorbing(state)
                && choices.of(state).all(|own| objective.sign(own).is_eq())
        };
        let mut endless =
            self.arena.end_components(&mut self.outline.allowed.clone())?.items().to_vec();
        endless.retain(|&state| !is_an_end(state as usize));
        self.obstacle = self.first_met(&endless).map(Obstacle::EndlessGame);
        self.settle_all_before(&endless, Standing::Undefined);
        self.settle_zeros()?;
        self.pool(|choice| is_an_end(choices.owner(choice)))
    }

    fn is_opponent(&self, state: usize) -> bool {
        self.objective.is_opponent[state] && self.outline.is_open(state)
    }

    fn marked(&self, states: &[u32]) -> Vec<bool> {
        let mut marked = vec![false; self.arena.len()];
        states.iter().for_each(|&state| marked[state as usize] = true);
        marked
    }

    /// The first of some states that a start leads to.
    fn first_met(&self, states: &[u32]) -> Option<usize> {
        let is_met = (!states.is_empty())
            .then(|| self.arena.reached(self.starts, &|state| !self.objective.is_stop[state]))?;
        states.iter().map(|&state| state as usize).filter(|&state| is_met[state]).min()
    }

    /// Gives the open states that pass a test a standing.
    fn settle(&mut self, test: impl Fn(usize) -> bool, standing: Standing) {
        for state in 0..self.arena.len() {
            if self.outline.is_open(state) && test(state) {
                self.outline.standings[state] = standing;
                self.outline.allowed[self.arena.choices(state)].fill(false);
            }
        }
    }

    /// The same for those that can lead to some states.
    fn settle_all_before(&mut self, states: &[u32], standing: Standing) {
        if !states.is_empty() {
            let marked = self.marked(states);
            let before =
                self.arena.attractor(&self.outline.allowed, |state| marked[state], never, always);
            self.settle(|state| before.holds(state), standing);
        }
    }

    /// Makes the player's open states in an attractor head for its goal.
    fn head_for(&mut self, attractor: &Attractor, allowed: &[bool]) {
        let chance = |choice, entry| self.objective.choices.chance(choice, entry);
        for state in 0..self.arena.len() {
            if self.outline.is_open(state)
                && !self.is_opponent(state)
                && attractor.holds(state)
                && let Some(choice) = self.arena.descent(attractor, state, allowed, &chance)
            {
                self.outline.policy[state] = choice as u32;
            }
        }
    }

    /// Drops the states from which a goal may be missed, and the choices that may lead to them.
    fn keep_to_sure_arrival(&mut self, goal: impl Fn(usize) -> bool) -> Result<()> {
        let sure = self.arena.sure_arrival(&mut self.outline.allowed.clone(), goal, never)?;
        self.settle(|state| !sure.holds(state), Standing::Undefined);
        for (choice, allowed) in self.outline.allowed.iter_mut().enumerate() {
            *allowed = *allowed && !self.arena.may_enter(choice, |to| !sure.holds(to));
        }
        Ok(())
    }

    /// Gives the states of the end components in which a run can gain on average.
    fn settle_gaining_cycles(&mut self) -> Result<Vec<u32>> {
        let (objective, mut is_internal) = (self.objective, self.outline.allowed.clone());
        if !(0..is_internal.len())
            .any(|choice| is_internal[choice] && objective.sign(choice).is_gt())
        {
            return Ok(Vec::new());
        }
        let components = self.arena.end_components(&mut is_internal)?;
        let has = |members: &[u32], sign: Ordering| {
            let mut choices = members.iter().flat_map(|&state| self.arena.choices(state as usize));
            choices.any(|choice| is_internal[choice] && objective.sign(choice) == sign)
        };
        let earning = components.iter().filter(|members| has(members, Ordering::Greater));
        let (mixed, sure): (Vec<_>, Vec<_>) =
            earning.partition(|members| has(members, Ordering::Less));
        let mut cycles = sure.concat();
        if !mixed.is_empty() {
            cycles.extend(gaining(
                objective,
                &Outline::of_end_components(self.arena.len(), mixed.into_iter(), &is_internal),
            )?);
        }
        self.settle_all_before(&cycles, Standing::Unbounded);
        Ok(cycles)
    }

    /// Finds the states where the opponent can rule out every gain, and the player every loss. No decimals could
    /// prove those zeros.
    fn settle_zeros(&mut self) -> Result<()> {
        let (objective, arena, outline) = (self.objective, &self.arena, &self.outline);
        let forced = |sign: Ordering, by_opponent: bool| {
            let goal = |state| objective.last_sign(state) == sign;
            let is_willing =
                |state| !outline.is_open(state) || objective.is_opponent[state] == by_opponent;
            arena.attractor(
                &outline.allowed,
                goal,
                |choice| objective.sign(choice) == sign,
                is_willing,
            )
        };
        let gains = forced(Ordering::Greater, false);
        if (0..arena.len()).all(|state| !outline.is_open(state) || gains.holds(state)) {
            return Ok(());
        }
        let losses = forced(Ordering::Less, true);
        let is_zero = |state| !gains.holds(state) && !losses.holds(state);
        let mut is_safe = arena.mask(|state, choice| {
            let (feared, sign) = if objective.is_opponent[state] {
                (&gains, Ordering::Greater)
            } else {
                (&losses, Ordering::Less)
            };
            outline.allowed[choice]
                && is_zero(state)
                && objective.sign(choice) != sign
                && !arena.may_enter(choice, |to| feared.holds(to))
        });
        if objective.span == Span::UntilTarget && !objective.has_opponent() {
            let arrival = arena.sure_arrival(
                &mut is_safe,
                |state| objective.is_stop[state] && is_zero(state),
                never,
            )?;
            self.head_for(&arrival, &is_safe);
            self.settle(|state| arrival.holds(state), Standing::Zero);
            return Ok(());
        }
        for state in 0..arena.len() {
            if let Some(choice) = arena.choices(state).find(|&choice| is_safe[choice]) {
                self.outline.policy[state] = choice as u32;
            }
        }
        self.settle(is_zero, Standing::Zero);
        Ok(())
    }

    fn pool_free_loops(&mut self) -> Result<()> {
        let objective = self.objective;
        self.pool(|choice| {
            objective.sign(choice).is_eq()
                && !objective.is_opponent[objective.choices.owner(choice)]
        })
    }

    /// Makes the pools the end components of the choices that pass a test.
    fn pool(&mut self, test: impl Fn(usize) -> bool) -> Result<()> {
        let mut is_internal =
            self.arena.mask(|_, choice| self.outline.allowed[choice] && test(choice));
        self.outline.pools = if is_internal.contains(&true) {
            self.arena.end_components(&mut is_internal)?
        } else {
            Groups::default()
        };
        self.outline.is_internal = is_internal;
        Ok(())
    }
}
