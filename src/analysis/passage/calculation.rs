//! All the passage times from one inverse.
//!
//! Let the chain stop at the first state of each closed class. Then t is the mean time until it stops, and
//! N the time spent in each state on the way. A state j is sure to be reached from i in two cases:
//!
//! - It lies on every path from i to a stop, and then m(i, j) = t(i) − t(j).
//! - It is in the class where the chain is sure to stop. With π(j) its long-run share,
//!   m(i, j) = t(i) − t(j) + (N(j, j) − N(i, j))/π(j).

use crate::analysis::figures::{Calculation, Figures, Size};
use crate::analysis::powers::transitions::breadth_first;
use crate::analysis::starts::Origins;
use crate::chain::model::Model;
use crate::graph::components::Components;
use crate::graph::dominators::post_dominators;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::limits;
use crate::solve::substitution::{Entry, Query, Solved, Solver};
use crate::solve::system::System;
use crate::{Action, Result};

fn is_stop(model: &Model, state: usize) -> bool {
    let classes = model.classes();
    classes.outcome_of(state).is_some_and(|class| classes.outcome(class)[0] as usize == state)
}

pub(super) struct Passing<'a> {
    model: &'a Model,
    origins: Origins<'a>,
    dominators: Vec<Option<u32>>,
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

impl<'a> Passing<'a> {
    pub(super) fn new(model: &'a Model, origins: Origins<'a>) -> Result<Self> {
        limits::check_answer(origins.states.len() as f64 * model.len() as f64, 0.0)?;
        let dominators = post_dominators(&model.rows, |state| is_stop(model, state));
        Ok(Self { model, origins, dominators })
    }

    /// The column of t. Each other column has the number of its state.
    fn time_column(&self) -> u32 {
        self.model.len() as u32
    }

    /// The sums are over the moves out of each class's first state, by weight.
    fn solve<A: Arithmetic>(&self, arithmetic: &A) -> Result<Solved<A::Value>> {
        let (model, classes, rows) = (self.model, self.model.classes(), &self.model.rows);
        let reached = breadth_first(rows, self.origins.states.iter().copied(), |_| true);
        let recurrent = reached.iter().filter(|&&state| {
            classes.outcome_of(state as usize).is_some() && !is_stop(model, state as usize)
        });
        limits::check_answer((recurrent.count() as f64).powi(2), 0.0)
            .map_err(|error| error.without(&Action::OneStart))?;
        let roots = reached.iter().map(|&state| state as usize);
        let components = Components::new(rows, roots, |state| !is_stop(model, state));
        let system = System::new(rows, &components, &vec![true; components.members.len()], false);
        let source = &mut |state: usize, row: &mut Sparse<A::Value>| {
            row.extend(classes.outcome_of(state).map(|_| (state as u32, arithmetic.integer(1))));
            row.push((self.time_column(), arithmetic.scalar(model.duration_as(state))));
        };
        let sums = &|state, terms: &mut Sparse<_>| {
            let Some(class) = classes.outcome_of(state) else { return };
            let entry = rows.find(classes.outcome(class)[0] as usize, state);
            terms.extend(entry.map(|entry| (class as u32, rows.entry_as(entry))));
        };
        Solver::new(system, arithmetic, false).solve(Query { source, keep: &|_| true, sums })
    }

    fn inverse<A: Arithmetic>(&self, arithmetic: &A) -> Result<Inverse<A::Value>> {
        let (model, classes, Solved { kept, sums }) =
            (self.model, self.model.classes(), self.solve(arithmetic)?);
        let [mut times, mut diagonal, mut factors] =
            [(); 3].map(|()| vec![A::Value::default(); model.len()]);
        let (mut rows, mut is_start) = (vec![Vec::new(); model.len()], vec![false; model.len()]);
        self.origins.states.iter().for_each(|&start| is_start[start] = true);
        for Entry { row, column, value } in kept {
            if column == self.time_column() {
                times[row as usize] = value;
                continue;
            } else if column == row {
                diagonal[row as usize] = value.clone();
            }
            if is_start[row as usize] {
                rows[row as usize].push((column, value));
            }
        }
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
        let way =
            std::iter::successors(Some(start as u32), |&state| self.dominators[state as usize]);
        let mut states: Vec<_> = way.collect();
        if let Some(class) = states.last().and_then(|&last| classes.outcome_of(last as usize)) {
            states.retain(|&state| classes.outcome_of(state as usize).is_none());
            states.extend(classes.outcome(class));
        }
        states
    }
}

impl Calculation for Passing<'_> {
    /// The state that is reached.
    type Key = u32;

    fn figures<A: Arithmetic>(&self, arithmetic: &A) -> Result<Figures<u32, A::Value>> {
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
        Ok(figures.drain().filter(|&(subject, state, _)| is_finite(subject, state)).collect())
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.model.len(),
        }
    }
}
