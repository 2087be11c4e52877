//! All the passage times from one inverse.
//!
//! Let the chain stop at the first state of each closed class. Then t is the mean time until it stops, and
//! N the time spent in each state on the way. A state j is sure to be reached from i in two cases:
//!
//! - It lies on every path from i to a stop, and then m(i, j) = t(i) − t(j).
//! - It is in the class where the chain is sure to stop. With π(j) its long-run share,
//!   m(i, j) = t(i) − t(j) + (N(j, j) − N(i, j))/π(j).

use std::cell::OnceCell;

use crate::Result;
use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::powers::transitions::breadth_first;
use crate::analysis::starts::Origins;
use crate::analysis::table::{FieldKey, Place};
use crate::chain::model::Model;
use crate::graph::components::Components;
use crate::graph::dominators::post_dominators;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::limits::{self, DIAGONAL_BATCH};
use crate::solve::substitution::{Entry, SolveRequest, Solved, Solver};
use crate::solve::system::System;

pub(super) const STEPS: FieldKey = FieldKey(0, "steps");

fn is_stop(model: &Model, state: usize) -> bool {
    let classes = model.classes();
    classes.outcome_of(state).is_some_and(|class| classes.outcome(class)[0] as usize == state)
}

/// For each state, the next one that lies on every path from it to a stop.
fn dominators(model: &Model) -> Vec<Option<u32>> {
    post_dominators(&model.rows, |state| is_stop(model, state))
}

#[derive(Clone, Copy)]
pub(super) struct Passing<'a> {
    pub(super) model: &'a Model,
    pub(super) origins: Origins<'a>,
    /// They are found only once the size of the classes has been checked.
    pub(super) dominators: &'a OnceCell<Vec<Option<u32>>>,
}

/// What the times are made of. X is N with each column divided by its state's duration.
struct Inverse<V> {
    /// For each state, t.
    times: Vec<V>,
    /// For each state of a closed class but its first, X(j, j), and its duration over π(j).
    diagonal: Vec<V>,
    factors: Vec<V>,
    /// For each state that is a start, its row of X.
    rows: Vec<Sparse<V>>,
}

impl Passing<'_> {
    fn is_start(&self, state: usize) -> bool {
        self.origins.states.binary_search(&state).is_ok()
    }

    /// The column of t. Each other column has the number of its state.
    fn time_column(&self) -> u32 {
        self.model.len() as u32
    }

    /// The rows of t and X that are wanted, and their sums over the moves out of each class's first state,
    /// by weight. The columns of X come in batches, of which only the diagonal and the starts' rows are kept.
    fn solve<A: Arithmetic>(
        &self,
        arithmetic: &A,
        mut take: impl FnMut(Entry<A::Value>),
    ) -> Result<Vec<Entry<A::Value>>> {
        let (model, classes, rows) = (self.model, self.model.classes(), &self.model.rows);
        let reached = breadth_first(rows, self.origins.states.iter().copied(), |_| true);
        let (mut batch_of, mut class_sizes) =
            (vec![None; model.len()], vec![0; classes.outcomes.len()]);
        let batch_size = DIAGONAL_BATCH.max(self.origins.states.len());
        for state in reached.iter().map(|&state| state as usize) {
            if let Some(class) = classes.outcome_of(state).filter(|_| !is_stop(model, state)) {
                batch_of[state] = Some(class_sizes[class] / batch_size);
                class_sizes[class] += 1;
            }
        }
        let largest = class_sizes.into_iter().fold(1, usize::max);
        limits::check_diagonal(largest, "passage times", "ask for the mean steps to one target")?;
        let roots = reached.iter().map(|&state| state as usize);
        let components = Components::new(rows, roots, |state| !is_stop(model, state));
        let system = System::new(rows, &components, &vec![true; components.members.len()], false);
        let sums = &|state, terms: &mut Sparse<_>| {
            let Some(class) = classes.outcome_of(state) else { return };
            let entry = rows.find(classes.outcome(class)[0] as usize, state);
            terms.extend(entry.map(|entry| (class as u32, rows.entry_as(entry))));
        };
        let (mut solver, mut all_sums) = (Solver::new(system, arithmetic, true), Vec::new());
        for batch in 0..largest.div_ceil(batch_size) {
            let is_in_batch = |state: usize| batch_of[state] == Some(batch);
            let source = &mut |state: usize, row: &mut Sparse<A::Value>| {
                row.extend(is_in_batch(state).then(|| (state as u32, arithmetic.integer(1))));
            };
            let keep = &|state| is_in_batch(state) || self.is_start(state);
            let Solved { kept, sums } = solver.solve(SolveRequest { source, keep, sums })?;
            kept.into_iter().for_each(&mut take);
            all_sums.extend(sums);
        }
        let source = &mut |state: usize, row: &mut Sparse<A::Value>| {
            row.push((self.time_column(), arithmetic.scalar(model.duration_as(state))));
        };
        let Solved { kept, sums } = solver.solve(SolveRequest { source, keep: &|_| true, sums })?;
        kept.into_iter().for_each(take);
        all_sums.extend(sums);
        all_sums.sort_unstable_by_key(|entry| (entry.row, entry.column));
        Ok(all_sums)
    }

    fn inverse<A: Arithmetic>(&self, arithmetic: &A) -> Result<Inverse<A::Value>> {
        let (model, classes) = (self.model, self.model.classes());
        let [mut times, mut diagonal, mut factors] =
            [(); 3].map(|()| vec![A::Value::default(); model.len()]);
        let mut rows = vec![Vec::new(); model.len()];
        let sums = self.solve(arithmetic, |Entry { row, column, value }| {
            if column == self.time_column() {
                times[row as usize] = value;
                return;
            } else if column == row {
                diagonal[row as usize] = value.clone();
            }
            if self.is_start(row as usize) {
                rows[row as usize].push((column, value));
            }
        })?;
        rows.iter_mut().for_each(|row| row.sort_unstable_by_key(|(column, _)| *column));
        // π(j) is the time in j between two visits to the class's first state, over all of that time.
        for sums in sums.chunk_by(|a, b| a.row == b.row) {
            let Some((time, visits)) = sums.split_last() else { continue };
            let first = classes.outcome(time.row as usize)[0] as usize;
            let mut cycle = arithmetic.scalar(model.duration_as(first));
            cycle.add(time.value.clone());
            for Entry { column, value, .. } in visits {
                factors[*column as usize] = value
                    .divisor()
                    .map(|visits| cycle.clone().divided(&visits))
                    .unwrap_or_default();
            }
        }
        Ok(Inverse { times, diagonal, factors, rows })
    }

    /// The states that a start is sure to reach, itself included.
    fn surely_reached(&self, start: usize) -> Vec<u32> {
        let classes = self.model.classes();
        let dominators = self.dominators.get_or_init(|| dominators(self.model));
        let way = std::iter::successors(Some(start as u32), |&state| dominators[state as usize]);
        let mut states: Vec<_> = way.collect();
        if let Some(class) = states.last().and_then(|&last| classes.outcome_of(last as usize)) {
            states.retain(|&state| classes.outcome_of(state as usize).is_none());
            states.extend(classes.outcome(class));
        }
        states
    }

    fn all<A: Arithmetic>(&self, arithmetic: &A) -> Result<Figures<Place, A::Value>> {
        let Inverse { times, diagonal, factors, mut rows } = self.inverse(arithmetic)?;
        let (mut figures, mut sure_from) = (Figures::default(), vec![0; self.model.len()]);
        for (number, &start) in self.origins.states.iter().enumerate() {
            let row = std::mem::take(&mut rows[start]);
            for state in self.surely_reached(start) {
                let (to, mut mean) = (state as usize, A::Value::default());
                sure_from[to] += 1;
                if to != start {
                    mean = diagonal[to].clone();
                    if let Ok(at) = row.binary_search_by_key(&state, |(column, _)| *column) {
                        mean.subtract(&row[at].1);
                    }
                    mean = mean.product(&factors[to]);
                    mean.add(times[start].clone());
                    mean.subtract(&times[to]);
                }
                figures.push(number, state, mean);
            }
        }
        let is_finite = |subject: usize, state: u32| {
            subject < self.origins.listed().len()
                || sure_from[state as usize] == self.origins.states.len()
        };
        let mut figures = figures.by_subject(self.origins, arithmetic);
        // A mixture of one state is there at once, and sums leave out a zero.
        if let (Some(_), &[only]) = (self.origins.mixture, self.origins.states) {
            figures.push(self.origins.listed().len(), only as u32, A::Value::default());
        }
        let finite = figures.drain().filter(|&(subject, state, _)| is_finite(subject, state));
        Ok(finite.map(|(subject, state, mean)| (subject, STEPS.at([state]), mean)).collect())
    }
}

impl Calculation for Passing<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        wanted.at_starts(self.origins, |origins| Passing { origins, ..*self }.all(arithmetic))
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.model.len(),
        }
    }
}
