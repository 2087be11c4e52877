//! What is left once the graph has been surveyed: *nodes*, each with a few *ways* to go on.
//!
//! A node is an open state, a pool, or a value that settled states have. A way is a choice, or else it ends the
//! run for a fixed worth. The nodes are in *stages*, which are strongly connected and lead only to earlier ones.
//!
//! Unless the steps matter, a way is followed until it leaves its node. That changes no value, and a node that is
//! on no other cycle then needs no solve.

use std::ops::Range;

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::objective::{Objective, Span};
use super::outline::Outline;
use crate::graph::arena::{Arena, NEVER, Test};
use crate::graph::components::Components;
use crate::graph::groups::Groups;
use crate::parallel;

/// Copying a move takes the time of about so many multiplications.
const WORK_PER_MOVE: usize = 4;

pub(super) const NO_NODE: u32 = u32::MAX;

/// What a way stands for.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Choice(usize),
    /// The number of a worth. Those of the pools come first, in their order.
    End(usize),
}

pub(super) struct Problem<'a> {
    pub(super) objective: &'a Objective<'a>,
    /// For each state that is open, or that an open one may enter.
    pub(super) node_of: Vec<u32>,
    /// The ways of the node `n` are `first[n]..first[n + 1]`.
    first: Vec<u32>,
    /// For each way its choice, or the number of its worth counted on from the last choice.
    origins: Vec<u32>,
    pub(super) worths: Vec<RBig>,
    pub(super) is_opponent: Vec<bool>,
    /// Where each stage starts, and then where the last one ends.
    boundaries: Vec<u32>,
    /// Whether a way is followed until it leaves its node.
    pub(super) skips_loops: bool,
}

impl<'a> Problem<'a> {
    /// `stays` has the worth of staying in each pool for ever, or is empty if that does not count.
    pub(super) fn new(
        objective: &'a Objective<'a>,
        outline: &Outline,
        stays: Vec<RBig>,
        skips_loops: bool,
    ) -> Self {
        let (choices, stay_count, mut worths) = (objective.choices, stays.len(), stays);
        let (mut node_of, mut states) =
            (vec![NO_NODE; choices.state_count()], outline.pools.clone());
        outline.pools.pairs().for_each(|(pool, &state)| node_of[state as usize] = pool as u32);
        for (state, node) in
            node_of.iter_mut().enumerate().filter(|(state, _)| outline.is_open(*state))
        {
            if *node == NO_NODE {
                *node = states.len() as u32;
                states.push([state as u32]);
            }
        }
        // Without a discount, a way that never leaves its node gets nowhere.
        let may_loop = !skips_loops || !objective.factor.is_one();
        let (mut ways, mut graph, mut ends) = (
            Groups::with_capacity(states.len()),
            Groups::with_capacity(states.len()),
            HashMap::default(),
        );
        let (mut own_ways, mut successors) = (Vec::new(), Vec::new());
        for (node, members) in (0..).zip(states.iter()) {
            own_ways.extend(((node as usize) < stay_count).then_some(choices.len() as u32 + node));
            for choice in members
                .iter()
                .flat_map(|&state| choices.of(state as usize))
                .filter(|&own| outline.allowed[own])
            {
                let before = successors.len();
                for &to in choices.moves().columns(choice) {
                    if node_of[to as usize] == NO_NODE {
                        let (worth, next) = (
                            outline.worth(objective, to as usize).unwrap_or_default(),
                            (states.len() + ends.len()) as u32,
                        );
                        node_of[to as usize] = *ends.entry(worth).or_insert_with_key(|worth| {
                            worths.push(worth.clone());
                            next
                        });
                    }
                    successors.extend(Some(node_of[to as usize]).filter(|&to| to != node));
                }
                own_ways.extend((may_loop || successors.len() > before).then_some(choice as u32));
            }
            ways.push(own_ways.drain(..));
            graph.push(successors.drain(..));
        }
        for worth in stay_count..worths.len() {
            ways.push([(choices.len() + worth) as u32]);
            graph.push([]);
        }
        let is_opponent =
            |node: usize| node < states.len() && objective.is_opponent[states[node][0] as usize];
        let stages = Components::of_pattern(graph.pattern(), 0..graph.len(), |_| true).members;
        let (mut place, mut first, mut origins) =
            (vec![0; ways.len()], vec![0], Vec::with_capacity(ways.items().len()));
        for (new, &node) in (0..).zip(stages.items()) {
            place[node as usize] = new;
            origins.extend_from_slice(&ways[node as usize]);
            first.push(origins.len() as u32);
        }
        node_of
            .iter_mut()
            .filter(|node| **node != NO_NODE)
            .for_each(|node| *node = place[*node as usize]);
        Self {
            objective,
            node_of,
            first,
            origins,
            worths,
            is_opponent: stages.items().iter().map(|&node| is_opponent(node as usize)).collect(),
            boundaries: stages.offsets().iter().map(|&offset| offset as u32).collect(),
            skips_loops,
        }
    }

    /// The number of nodes.
    pub(super) fn len(&self) -> usize {
        self.first.len() - 1
    }

    /// Does some work for each move, with a share of the nodes for each thread.
    pub(super) fn in_shares<T: Send>(&self, job: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
        let work = WORK_PER_MOVE * self.objective.choices.weights().len();
        let threads = parallel::threads_for(work);
        let shares = (0..threads)
            .map(|thread| self.len() * thread / threads..self.len() * (thread + 1) / threads);
        parallel::map(shares.collect(), work, job)
    }

    pub(super) fn way_count(&self) -> usize {
        self.origins.len()
    }

    #[inline]
    pub(super) fn ways(&self, node: usize) -> Range<usize> {
        self.first[node] as usize..self.first[node + 1] as usize
    }

    /// The ways of some consecutive nodes.
    pub(super) fn ways_of(&self, nodes: &Range<usize>) -> Range<usize> {
        self.first[nodes.start] as usize..self.first[nodes.end] as usize
    }

    #[inline]
    pub(super) fn origin(&self, way: usize) -> Origin {
        let origin = self.origins[way] as usize;
        origin.checked_sub(self.objective.choices.len()).map_or(Origin::Choice(origin), Origin::End)
    }

    pub(super) fn stages(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        self.boundaries.array_windows().map(|&[start, end]| start as usize..end as usize)
    }

    /// Whether a choice earns something. On the way to the long run, none does.
    #[inline]
    pub(super) fn earns(&self, choice: usize) -> bool {
        self.objective.sign(choice).is_ne()
            && !(self.skips_loops && self.objective.span == Span::LongRun)
    }

    /// Each node's first way.
    pub(super) fn first_policy(&self) -> Vec<u32> {
        self.first[..self.len()].into()
    }

    /// A way's moves, each as its node and the place of its weight.
    #[inline]
    pub(super) fn moves(&self, way: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        let moves = self.objective.choices.moves();
        let entries =
            if let Origin::Choice(choice) = self.origin(way) { moves.span(choice) } else { 0..0 };
        entries.map(move |entry| (self.node_of[moves.columns[entry] as usize] as usize, entry))
    }

    /// Marks every node that the marked ones may lead to, and the rest of their stages.
    pub(super) fn close(&self, marked: &mut [bool]) {
        for stage in self.stages().rev() {
            if marked[stage.clone()].contains(&true) {
                self.ways_of(&stage)
                    .flat_map(|way| self.moves(way))
                    .for_each(|(to, _)| marked[to] = true);
            }
        }
    }

    /// Makes the player's policy in a stage sure to get out of it, or to its `anchor`, whatever the opponent does. A
    /// node keeps its way if it `may_keep` it and that has a chance, and otherwise takes one that `is_candidate`.
    pub(super) fn make_proper(
        &self,
        stage: &Range<usize>,
        policy: &mut [u32],
        anchor: Option<usize>,
        may_keep: bool,
        is_candidate: Test,
    ) {
        if self.objective.span == Span::Discounted {
            return;
        }
        let (ways, out) = (self.ways_of(stage), stage.len());
        let (mut first, mut owners, mut moves) = (vec![0], Vec::new(), Groups::default());
        for node in stage.clone() {
            for way in self.ways(node) {
                let local = |to: usize| {
                    if stage.contains(&to) && Some(to) != anchor { to - stage.start } else { out }
                };
                let ending = matches!(self.origin(way), Origin::End(_)).then_some(out);
                moves.push(
                    self.moves(way).map(|(to, _)| local(to)).chain(ending).map(|to| to as u32),
                );
                owners.push((node - stage.start) as u32);
            }
            first.push(owners.len() as u32);
        }
        first.push(owners.len() as u32);
        let pattern = moves.pattern();
        let (arena, is_opponent) = (Arena::new(&first, &owners, pattern), |node: usize| {
            node < out && self.is_opponent[stage.start + node]
        });
        let candidates = arena.mask(|_, way| is_candidate(ways.start + way));
        let is_taken =
            |node: usize, way: usize| policy[stage.start + node] as usize == ways.start + way;
        let as_now = arena.mask(|node, way| {
            if is_opponent(node) { candidates[way] } else { may_keep && is_taken(node, way) }
        });
        let kept = arena.attractor(&as_now, &|node| node == out, NEVER, &|node| !is_opponent(node));
        if (0..out).all(|node| kept.holds(node)) {
            return;
        }
        let others = arena
            .attractor(&candidates, &|node| kept.holds(node), NEVER, &|node| !is_opponent(node));
        let chance = |way: usize, entry: usize| match self.origin(ways.start + way) {
            Origin::Choice(choice) => {
                let choices = self.objective.choices;
                choices.chance(
                    choice,
                    choices.moves().span(choice).start + entry - pattern.span(way).start,
                )
            }
            Origin::End(_) => 1.0,
        };
        for node in (0..out).filter(|&node| !kept.holds(node) && !is_opponent(node)) {
            if let Some(way) = arena.descent(&others, node, &candidates, &chance) {
                policy[stage.start + node] = (ways.start + way) as u32;
            }
        }
    }

    /// Each state's choice under a policy of ways. In a pool, the states head for the one whose choice leaves it.
    /// `stay` gives a state's choice if the run stays in its pool.
    pub(super) fn choices_under(
        &self,
        outline: &Outline,
        policy: &[u32],
        stay: &dyn Fn(usize) -> usize,
    ) -> Vec<u32> {
        let (choices, mut taken) = (self.objective.choices, outline.policy.clone());
        let (mut is_exit, mut is_led) =
            (vec![false; choices.state_count()], vec![false; choices.state_count()]);
        for state in (0..choices.state_count()).filter(|&state| outline.is_open(state)) {
            match self.origin(policy[self.node_of[state] as usize] as usize) {
                Origin::Choice(choice) if choices.owner(choice) == state => {
                    (taken[state], is_exit[state]) = (choice as u32, true)
                }
                Origin::Choice(_) => is_led[state] = true,
                Origin::End(_) => taken[state] = stay(state) as u32,
            }
        }
        if is_led.contains(&true) {
            let arena = choices.arena();
            let exits =
                arena.attractor(&outline.is_internal, &|state| is_exit[state], NEVER, &|_| true);
            for state in (0..choices.state_count()).filter(|&state| is_led[state]) {
                let choice =
                    arena.descent(&exits, state, &outline.is_internal, &|choice, entry| {
                        choices.chance(choice, entry)
                    });
                taken[state] = choice.expect("each state of a pool leads to each other") as u32;
            }
        }
        taken
    }
}
