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
use crate::graph::arena::{Arena, Test, never};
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

/// Some of a problem's nodes and ways, with the number that each has in the whole.
pub(super) struct Part<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) nodes: Vec<usize>,
    pub(super) ways: Vec<u32>,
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
        graph.reserve(choices.weights().len());
        for (node, members) in (0..).zip(states.iter()) {
            if (node as usize) < stay_count {
                ways.add(choices.len() as u32 + node);
            }
            for choice in members
                .iter()
                .flat_map(|&state| choices.of(state as usize))
                .filter(|&own| outline.allowed[own])
            {
                let mut leaves = false;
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
                    graph.add(node_of[to as usize]);
                    leaves |= node_of[to as usize] != node;
                }
                if may_loop || leaves {
                    ways.add(choice as u32);
                }
            }
            ways.end_group();
            graph.end_group();
        }
        for worth in stay_count..worths.len() {
            ways.push([(choices.len() + worth) as u32]);
            graph.push([]);
        }
        let is_opponent =
            |node: usize| node < states.len() && objective.is_opponent[states[node][0] as usize];
        let (first, origins, boundaries, of_nodes) = Default::default();
        let mut problem = Self {
            objective,
            node_of,
            first,
            origins,
            worths,
            is_opponent: of_nodes,
            boundaries,
            skips_loops,
        };
        problem.arrange(&ways, &graph, &is_opponent);
        problem
    }

    /// Numbers some nodes stage by stage, given their origins and their successors. Gives each one's old number.
    fn arrange(&mut self, ways: &Groups, graph: &Groups, is_opponent: Test) -> Groups {
        let stages = Components::of_pattern(graph.pattern(), 0..graph.len(), |_| true).members;
        let mut place = vec![0; ways.len()];
        (self.first, self.origins) =
            (Vec::with_capacity(ways.len() + 1), Vec::with_capacity(ways.items().len()));
        self.first.push(0);
        for (new, &node) in (0..).zip(stages.items()) {
            place[node as usize] = new;
            ways[node as usize].iter().for_each(|&origin| self.origins.push(origin));
            self.first.push(self.origins.len() as u32);
        }
        for node in self.node_of.iter_mut().filter(|node| **node != NO_NODE) {
            *node = place[*node as usize];
        }
        self.is_opponent = stages.items().iter().map(|&node| is_opponent(node as usize)).collect();
        self.boundaries = stages.offsets().iter().map(|&offset| offset as u32).collect();
        stages
    }

    /// What some nodes lead to by the ways that pass a test of their node and of themselves. Each node must keep a way.
    pub(super) fn part(
        &self,
        wanted: &[usize],
        is_kept: impl Fn(usize, usize) -> bool,
    ) -> Part<'a> {
        let (mut place, mut is_taken, mut nodes) =
            (vec![NO_NODE; self.len()], vec![false; self.way_count()], wanted.to_vec());
        wanted.iter().for_each(|&node| place[node] = 0);
        let mut done = 0;
        while let Some(&node) = nodes.get(done) {
            for way in self.ways(node).filter(|&way| is_kept(node, way)) {
                is_taken[way] = true;
                let new = self
                    .moves(way)
                    .filter(|&(to, _)| std::mem::replace(&mut place[to], 0) == NO_NODE)
                    .map(|(to, _)| to);
                new.for_each(|to| nodes.push(to));
            }
            done += 1;
        }
        // The search for stages is quickest if moves lead to later rows.
        let nodes = Vec::from_iter((0..self.len()).rev().filter(|&node| place[node] != NO_NODE));
        (0..).zip(&nodes).for_each(|(new, &node)| place[node] = new);
        let taken = |node: usize| self.ways(node).filter(|&way| is_taken[way]);
        let (mut origins, mut graph) =
            (Groups::with_capacity(nodes.len()), Groups::with_capacity(nodes.len()));
        for &node in &nodes {
            origins.push(taken(node).map(|way| self.origins[way]));
            graph.push(taken(node).flat_map(|way| self.moves(way)).map(|(to, _)| place[to]));
        }
        let node_of = self
            .node_of
            .iter()
            .map(|&node| *place.get(node as usize).unwrap_or(&NO_NODE))
            .collect();
        let (first, boundaries, is_opponent) = Default::default();
        let mut problem = Self {
            node_of,
            first,
            origins: Vec::new(),
            worths: self.worths.clone(),
            is_opponent,
            boundaries,
            ..*self
        };
        let stages = problem.arrange(&origins, &graph, &|node| self.is_opponent[nodes[node]]);
        let nodes = Vec::from_iter(stages.items().iter().map(|&node| nodes[node as usize]));
        let ways = nodes.iter().flat_map(|&node| taken(node)).map(|way| way as u32).collect();
        Part { problem, nodes, ways }
    }

    /// The number of nodes.
    pub(super) fn len(&self) -> usize {
        self.first.len() - 1
    }

    /// Does some work for each move, with a share of the nodes for each thread.
    pub(super) fn in_shares<T: Send>(&self, job: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
        let work = WORK_PER_MOVE * self.objective.choices.weights().len();
        parallel::map(self.shares(&(0..self.len()), parallel::threads_for(work)), work, job)
    }

    /// Cuts some nodes into so many parts, with about as many ways in each.
    pub(super) fn shares(&self, nodes: &Range<usize>, count: usize) -> Vec<Range<usize>> {
        let ways = self.ways_of(nodes);
        let start = |part: usize| {
            let way = ways.start + ways.len() * part / count;
            nodes.start + self.first[nodes.clone()].partition_point(|&first| (first as usize) < way)
        };
        (0..count)
            .map(|part| start(part)..if part + 1 == count { nodes.end } else { start(part + 1) })
            .collect()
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
        let (pattern, entering) = (moves.pattern(), Default::default());
        let (arena, is_opponent) =
            (Arena::new(&first, &owners, pattern, &entering), |node: usize| {
                node < out && self.is_opponent[stage.start + node]
            });
        let candidates = arena.mask(|_, way| is_candidate(ways.start + way));
        let is_taken =
            |node: usize, way: usize| policy[stage.start + node] as usize == ways.start + way;
        let as_now = arena.mask(|node, way| {
            if is_opponent(node) { candidates[way] } else { may_keep && is_taken(node, way) }
        });
        let kept = arena.attractor(&as_now, |node| node == out, never, |node| !is_opponent(node));
        if (0..out).all(|node| kept.holds(node)) {
            return;
        }
        let others =
            arena.attractor(&candidates, |node| kept.holds(node), never, |node| !is_opponent(node));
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

    /// Each state's choice under a policy of ways, or if it is quicker, just that of some `wanted` ones.
    /// In a pool, the states head for the one whose choice leaves it.
    /// `stay` gives a state's choice if the run stays in its pool.
    pub(super) fn choices_under(
        &self,
        outline: &Outline,
        policy: &[u32],
        wanted: Option<&[usize]>,
        stay: &dyn Fn(usize) -> usize,
    ) -> Vec<u32> {
        let (choices, mut taken) = (self.objective.choices, outline.policy.clone());
        let (mut is_exit, mut is_led) =
            (vec![false; choices.state_count()], vec![false; choices.state_count()]);
        let is_pooled = |state: usize| {
            outline.is_internal.get(choices.of(state)).is_some_and(|own| own.contains(&true))
        };
        let states = match wanted {
            Some(states) if !states.iter().any(|&state| is_pooled(state)) => states.to_vec(),
            _ => (0..choices.state_count()).collect(),
        };
        for state in states.into_iter().filter(|&state| outline.is_open(state)) {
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
                arena.attractor(&outline.is_internal, |state| is_exit[state], never, |_| true);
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
