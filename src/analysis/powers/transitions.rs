//! A transition matrix on some of a chain's states.

use std::cell::OnceCell;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;

use super::ticks::Ticks;
use crate::analysis::starts::Origins;
use crate::graph::groups::Groups;
use crate::graph::rows::Rows;
use crate::number::convert::lcm;
use crate::number::formula::Formula;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::block::Sparse;

/// The states are renumbered as *places*. Those that move come first, and then the *sinks*, which
/// keep what they get.
#[derive(Clone)]
pub(crate) struct Transitions {
    /// By place. A row's weights may sum to less than its total, and the rest is lost.
    rows: Rows,
    pub(super) first_sink: usize,
    /// A *tally* is a sink that gains a share of what is in a place at each step, and takes nothing from
    /// it. These are the places, the tallies and the shares, which are at most 1.
    inflows: Vec<(u32, u32, Formula)>,
    /// How many steps there are in a unit of time, if they are the random ticks of continuous time.
    pub(crate) tick_rate: Option<RBig>,
    /// Whether the vector is a column, which is pulled back along the moves, and not a distribution.
    pub(crate) is_backward: bool,
    /// The places whose entries are wanted, ascending.
    pub(crate) read: Vec<u32>,
    /// After this many steps nothing moves, if there is such a number.
    pub(super) rest: Option<u64>,
    /// Whether fractions can grow for ever, which takes a fork or a leak on a cycle.
    pub(crate) may_grow: bool,
    /// For each place, those that it gives to.
    pattern: OnceCell<Groups>,
    reading_all: OnceCell<Box<Self>>,
}

impl Transitions {
    /// The `moving` states take the first places, in their order. `place` gives the place of every
    /// state that is not lost, and `is_on_cycle` is about the moving ones.
    pub(crate) fn new(
        ticks: &Ticks,
        moving: &[u32],
        place: impl Fn(usize) -> Option<u32>,
        is_on_cycle: impl Fn(usize) -> bool,
    ) -> Self {
        let is_fork = |&state: &u32| {
            ticks.rows.columns(state as usize).len() > 1 && is_on_cycle(state as usize)
        };
        Self {
            rows: ticks.rows.moved(moving, place),
            first_sink: moving.len(),
            inflows: Vec::new(),
            tick_rate: ticks.rate.clone(),
            is_backward: false,
            read: Vec::new(),
            rest: None,
            may_grow: moving.iter().any(is_fork),
            pattern: OnceCell::new(),
            reading_all: OnceCell::new(),
        }
    }

    /// Adds a moving place that loses all that it gets.
    pub(crate) fn add_drain(&mut self) {
        self.rows.push([], UBig::ONE);
        self.first_sink += 1;
    }

    pub(crate) fn add_sinks(&mut self, count: usize) {
        for sink in self.len()..self.len() + count {
            self.rows.push([(sink as u32, UBig::ONE)], UBig::ONE);
        }
    }

    /// Each inflow has a place, the number of a new tally, and a share.
    pub(crate) fn add_tallies(
        &mut self,
        count: usize,
        inflows: impl Iterator<Item = (u32, u32, Formula)>,
    ) {
        let first = self.len() as u32;
        self.inflows.extend(inflows.map(|(place, tally, share)| (place, first + tally, share)));
        self.inflows.sort_by_key(|&(place, ..)| place);
        self.add_sinks(count);
    }

    /// Says that the chain makes no more than so many moves. Ticks in which it waits have no such end.
    pub(crate) fn rest_after(&mut self, moves: Option<u64>) {
        self.rest = moves.filter(|_| self.tick_rate.is_none());
    }

    /// This step, or the earlier one after which nothing moves.
    pub(super) fn last_move_by(&self, step: u64) -> u64 {
        step.min(self.rest.unwrap_or(step))
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn move_count(&self) -> usize {
        self.rows.entry_count() + self.inflows.len()
    }

    pub(super) fn has_tallies(&self) -> bool {
        !self.inflows.is_empty()
    }

    pub(super) fn has_formulas(&self) -> bool {
        self.rows.has_formulas()
            || self.inflows.iter().any(|(.., share)| share.constant().is_none())
    }

    /// For each row, a denominator for its moves and its shares to the tallies.
    pub(super) fn common_totals(&self) -> Vec<UBig> {
        let mut totals: Vec<_> = (0..self.len()).map(|place| self.rows.total(place)).collect();
        for (place, _, share) in &self.inflows {
            let total = &mut totals[*place as usize];
            *total = lcm(total, share.number().denominator());
        }
        totals
    }

    /// Whether the vector is a distribution, and no place that moves is read.
    pub(super) fn reads_only_sinks(&self) -> bool {
        !self.is_backward
            && self.read.first().is_some_and(|&place| place as usize >= self.first_sink)
    }

    /// Visits each entry: the place that it takes from, the place that it gives to, its weight and its
    /// row's total.
    pub(super) fn for_each_entry(&self, mut visit: impl FnMut(usize, usize, UBig, &UBig)) {
        let mut visit = |from: usize, to: usize, weight, total: &UBig| match self.is_backward {
            true => visit(to, from, weight, total),
            false => visit(from, to, weight, total),
        };
        let mut inflows = self.inflows.iter().peekable();
        for from in 0..self.len() {
            let total = self.rows.total(from);
            self.rows.row(from).for_each(|(to, weight)| visit(from, to, weight, &total));
            while let Some((_, tally, share)) =
                inflows.next_if(|(place, ..)| *place as usize == from)
            {
                let share = share.number();
                visit(from, *tally as usize, share.numerator().unsigned_abs(), share.denominator());
            }
        }
    }

    /// The same entries in an arithmetic, by the place that they take from.
    pub(super) fn matrix<A: Arithmetic>(&self, arithmetic: &A) -> Groups<(u32, A::Value)> {
        let mut entries = Vec::with_capacity(self.move_count());
        let mut add = |from: usize, to: usize, value| {
            entries.push(if self.is_backward {
                (to, (from as u32, value))
            } else {
                (from, (to as u32, value))
            })
        };
        for from in 0..self.len() {
            if self.rows.has_formulas() {
                let (row, total) =
                    (self.rows.row_as::<Formula>(from), self.rows.total_as::<Formula>(from));
                row.for_each(|(to, weight)| add(from, to, arithmetic.amount(&(weight / &total))));
            } else {
                let (row, total) = (self.rows.row(from), self.rows.total(from));
                row.for_each(|(to, weight)| add(from, to, arithmetic.ratio(weight.into(), &total)));
            }
        }
        for (from, tally, share) in &self.inflows {
            add(*from as usize, *tally as usize, arithmetic.amount(share));
        }
        Groups::by_key(self.len(), entries.iter().cloned())
    }

    /// For each entry that is read, whether a walk from a start ever makes it positive.
    pub(super) fn ever_read_from(&self, start: &Sparse<RBig>) -> Vec<bool> {
        let pattern = self.pattern.get_or_init(|| {
            let mut entries = Vec::with_capacity(self.move_count());
            self.for_each_entry(|source, destination, _, _| {
                entries.push((source, destination as u32))
            });
            Groups::by_key(self.len(), entries.iter().copied())
        });
        let mut is_reached = vec![false; self.len()];
        let mut waiting: Vec<_> = start.iter().map(|(place, _)| *place).collect();
        while let Some(place) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[place as usize], true) {
                waiting.extend(&pattern[place as usize]);
            }
        }
        self.read.iter().map(|&place| is_reached[place as usize]).collect()
    }

    /// The same matrix, of which every place is read.
    pub(super) fn reading_all(&self) -> &Self {
        self.reading_all.get_or_init(|| {
            Box::new(Self { read: (0..self.len() as u32).collect(), ..self.clone() })
        })
    }

    /// A vector's entries that are read, each under its number among those.
    pub(super) fn read_from<V: Clone>(&self, vector: &Sparse<V>) -> Vec<(usize, V)> {
        let wanted =
            |(place, entry): &(u32, V)| Some((self.read.binary_search(place).ok()?, entry.clone()));
        vector.iter().filter_map(wanted).collect()
    }

    /// A multiple of every prime that can be in a denominator, if that is short.
    pub(crate) fn denominator_primes(&self, origins: Origins) -> Option<UBig> {
        let totals = (0..self.len()).map(|place| self.rows.total(place));
        let starts = origins.mixture.into_iter().flatten().map(|(_, share)| share);
        let shares = starts.chain(self.inflows.iter().map(|(.., share)| share.number()));
        totals
            .chain(shares.map(|share| share.denominator().clone()))
            .try_fold(UBig::ONE, |all, next| {
                Some(lcm(&all, &next)).filter(|all| all.bit_len() < 2000)
            })
    }
}

/// For each of so many states, its place in a list.
pub(crate) fn places_of(listed: &[u32], states: usize) -> Vec<Option<u32>> {
    let mut places = vec![None; states];
    (0..).zip(listed).for_each(|(place, &state)| places[state as usize] = Some(place));
    places
}

/// The states that `starts` reach through states that are `included`, nearest first. A distribution
/// then spreads over a range of places, and the rest can be skipped.
pub(crate) fn breadth_first(
    rows: &Rows,
    starts: impl Iterator<Item = usize>,
    included: impl Fn(usize) -> bool,
) -> Vec<u32> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; rows.len()]);
    let mut visit = |state: usize, order: &mut Vec<u32>| {
        if !std::mem::replace(&mut is_seen[state], true) && included(state) {
            order.push(state as u32);
        }
    };
    starts.for_each(|start| visit(start, &mut order));
    let mut done = 0;
    while let Some(&state) = order.get(done) {
        rows.columns(state as usize).iter().for_each(|&to| visit(to as usize, &mut order));
        done += 1;
    }
    order
}
