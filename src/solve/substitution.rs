//! Block substitution: the components are solved in order, each with the solutions before it moved to
//! its right-hand side.
//!
//! A row on no cycle is a sum and a division. A larger component is a block, which the
//! arithmetic factors and solves in its own way.

use foldhash::HashMap;

use super::arithmetic::{Accumulator, Arithmetic, ScalarOf, Value};
use super::block::{Outputs, Request, Sparse};
use super::limits::AnswerSize;
use super::live_rows::{LiveRows, OWN};
use super::system::System;
use crate::Result;
use crate::monitor::Phase;
use crate::number::kernels::Kernel;

/// Progress is reported after so many components.
const BETWEEN_REPORTS: usize = 16;

/// An entry of a sparse matrix.
#[derive(Clone, Debug)]
pub(crate) struct Entry<V> {
    pub(crate) row: u32,
    pub(crate) column: u32,
    pub(crate) value: V,
}

/// The right-hand side B, and which parts of the solution X to keep. Each is asked once for each row.
pub(crate) struct SolveRequest<'a, V: Value> {
    /// Appends the row of B.
    pub(crate) source: &'a mut dyn FnMut(usize, &mut Sparse<V>),
    /// Whether the row of X is wanted.
    pub(crate) keep: &'a dyn Fn(usize) -> bool,
    /// Appends the wanted sums that the row of X is part of, each once, with its coefficient.
    pub(crate) sums: &'a dyn Fn(usize, &mut Sparse<V::Scalar>),
}

/// The wanted entries that are not zero.
pub(crate) struct Solved<V> {
    /// Of the kept rows, component by component.
    pub(crate) kept: Vec<Entry<V>>,
    /// With the number of the sum for a row, ascending.
    pub(crate) sums: Vec<Entry<V>>,
}

/// Solves one system for one right-hand side after another.
pub(crate) struct Solver<'a, A: Arithmetic> {
    system: System<'a>,
    arithmetic: &'a A,
    scratch: A::Scratch,
    /// By component.
    factors: HashMap<u32, A::Factors>,
    solves_again: bool,
    /// Of the answer that this solver finds a part of, if it is one of several.
    shared_size: Option<&'a AnswerSize>,
}

impl<'a, A: Arithmetic> Solver<'a, A> {
    /// A solver that `solves_again` keeps every block's factors. Otherwise it drops them after use.
    pub(crate) fn new(system: System<'a>, arithmetic: &'a A, solves_again: bool) -> Self {
        let (scratch, factors) = Default::default();
        Self { system, arithmetic, scratch, factors, solves_again, shared_size: None }
    }

    /// Makes the limit on an answer apply to all the solvers that count towards `size` together.
    pub(crate) fn count_towards(&mut self, size: &'a AnswerSize) {
        self.shared_size = Some(size);
    }

    pub(crate) fn solve(&mut self, query: SolveRequest<A::Value>) -> Result<Solved<A::Value>> {
        let mut pass = self.begin(query);
        pass.complete()?;
        Ok(pass.finish())
    }

    pub(super) fn begin<'q>(&mut self, query: SolveRequest<'q, A::Value>) -> Pass<'_, 'a, 'q, A> {
        Pass {
            live: LiveRows::new(&self.system),
            solver: self,
            query,
            done: 0,
            current: Vec::new(),
            parts: Vec::new(),
            coefficients: Vec::new(),
            kept: Vec::new(),
            size: AnswerSize::default(),
            sums: HashMap::default(),
        }
    }

    fn solve_block(
        &mut self,
        turn: usize,
        request: Request<A::Value, ScalarOf<A>>,
    ) -> Result<Vec<Vec<A::Value>>> {
        let Self { system, arithmetic, scratch, factors, solves_again, .. } = self;
        let component = system.order[turn];
        if !factors.contains_key(&component) {
            let upcoming = system.blocks_from(turn);
            let blocks = upcoming.clone().map(|component| system.block(component));
            let made = arithmetic.factor_ahead(blocks, request.columns.len())?;
            factors
                .extend(made.into_iter().zip(upcoming).map(|(made, component)| (component, made)));
        }
        let own = factors.entry(component).or_default();
        let solved = arithmetic.solve_block(&system.block(component), request, own, scratch);
        if !*solves_again {
            factors.remove(&component);
        }
        solved
    }
}

/// One term of a row's right-hand side: a live value, times a weight.
struct WeightedTerm {
    column: u32,
    slot: u32,
    /// Where the value stands in its slot.
    index: u32,
    /// Where the weight stands in the rows.
    entry: u32,
}

/// One pass over the components.
pub(super) struct Pass<'p, 'a, 'q, A: Arithmetic> {
    solver: &'p mut Solver<'a, A>,
    query: SolveRequest<'q, A::Value>,
    /// How many components have been solved.
    done: usize,
    live: LiveRows<A::Value>,
    /// The row in hand: first its right-hand side, and then its solution.
    current: Sparse<A::Value>,
    parts: Vec<WeightedTerm>,
    coefficients: Sparse<ScalarOf<A>>,
    kept: Vec<Entry<A::Value>>,
    size: AnswerSize,
    /// By the number of the sum, and the column.
    sums: HashMap<(u32, u32), <A::Value as Value>::Sum>,
}

/// A block's request, and the caller's numbers for its columns and its sums.
struct NumberedRequest<V: Value> {
    request: Request<V, V::Scalar>,
    column_numbers: Vec<u32>,
    sum_numbers: Vec<u32>,
}

impl<A: Arithmetic> Pass<'_, '_, '_, A> {
    /// Solves the components that are left.
    pub(super) fn complete(&mut self) -> Result<()> {
        let count = self.solver.system.order.len();
        while self.done < count {
            self.solver.arithmetic.effort().check(Phase::Substituting, self.done, count)?;
            self.advance(BETWEEN_REPORTS.min(count - self.done))?;
        }
        Ok(())
    }

    /// Solves the next so many components.
    pub(super) fn advance(&mut self, count: usize) -> Result<()> {
        let (kernel, components) = (Kernel::chosen(), self.solver.system.components);
        let kept_before = self.kept.len();
        for done in self.done..self.done + count {
            let component = self.solver.system.order[done];
            match &components.members[component as usize] {
                // A fraction's denominator is 16 exponents, which vector instructions take at once.
                &[row] => kernel.run(
                    #[inline(always)]
                    |_| self.solve_row(row as usize),
                ),
                members => self.solve_block(done, members)?,
            }
        }
        self.done += count;
        let kept = &self.kept[kept_before..];
        let bits = kept.iter().map(|entry| entry.value.bits()).sum();
        self.solver.shared_size.unwrap_or(&self.size).add(kept.len(), bits)
    }

    /// The solved rows that unsolved ones need.
    pub(super) fn into_frontier(self) -> Vec<(usize, Sparse<A::Value>)> {
        self.live.into_rows()
    }

    /// Adds to the sums all that follows from an unsolved row's right-hand side so far, given what a 1
    /// there would add to each.
    pub(super) fn shortcut(&mut self, row: usize, per_unit: &Sparse<A::Value>) {
        self.gather(row);
        for (column, inflow) in self.current.drain(..) {
            for (sum, value) in per_unit {
                self.sums.entry((*sum, column)).or_default().add_product(&inflow, value);
            }
        }
    }

    pub(super) fn finish(self) -> Solved<A::Value> {
        let mut sums = Vec::with_capacity(self.sums.len());
        for ((row, column), mut sum) in self.sums {
            sums.push(Entry { row, column, value: sum.take() });
        }
        sums.retain(|entry| !entry.value.is_zero());
        sums.sort_unstable_by_key(|entry| (entry.row, entry.column));
        Solved { kept: self.kept, sums }
    }

    #[inline(always)]
    fn solve_row(&mut self, row: usize) {
        self.gather(row);
        if self.current.is_empty() {
            return;
        }
        let Solver { system, arithmetic, scratch, .. } = &mut *self.solver;
        arithmetic.divide_by_pivot(&mut self.current, system.rows, row, scratch);
        (self.query.sums)(row, &mut self.coefficients);
        for (sum, coefficient) in self.coefficients.drain(..) {
            for (column, value) in &self.current {
                self.sums.entry((sum, *column)).or_default().add(value.times(&coefficient));
            }
        }
        self.store(row);
    }

    /// Makes `current` a row's right-hand side: its row of B, plus its weights times the solutions
    /// of earlier components.
    #[inline(always)]
    fn gather(&mut self, row: usize) {
        let Solver { system, arithmetic, scratch, .. } = &mut *self.solver;
        let inputs = &system.inputs[row];
        (self.query.source)(row, self.live.own());
        self.parts.clear();
        for &(input, entry) in inputs {
            list_parts(&self.live, self.live.slot_of(input), entry, &mut self.parts);
        }
        list_parts(&self.live, OWN, 0, &mut self.parts);
        if !self.parts.is_sorted_by_key(|part| part.column) {
            self.parts.sort_unstable_by_key(|part| part.column);
        }
        let term = |part: &WeightedTerm| {
            let entry = (part.slot != OWN).then_some(part.entry as usize);
            (&self.live.slot(part.slot)[part.index as usize].1, entry)
        };
        for parts in self.parts.chunk_by(|a, b| a.column == b.column) {
            let (_, sum) = self.current.push_mut((parts[0].column, Default::default()));
            arithmetic.combine(parts.iter().map(term), system.rows, scratch, sum);
        }
        inputs.iter().for_each(|&(input, _)| self.live.release(input));
    }

    /// Takes `current` as a row of the solution, for later rows and for the caller.
    #[inline(always)]
    fn store(&mut self, row: usize) {
        self.current.retain(|(_, value)| !value.is_zero());
        let is_needed = self.live.is_needed(row) && !self.current.is_empty();
        if !(self.query.keep)(row) {
            if is_needed {
                std::mem::swap(self.live.insert(row), &mut self.current);
            }
            return self.current.clear();
        }
        if is_needed {
            self.live.insert(row).extend_from_slice(&self.current);
        }
        for (column, value) in self.current.drain(..) {
            self.kept.push(Entry { row: row as u32, column, value });
        }
    }

    /// Solves the component at a `turn` in the order.
    fn solve_block(&mut self, turn: usize, members: &[u32]) -> Result<()> {
        let NumberedRequest { request, column_numbers, sum_numbers } = self.request_for(members);
        if request.columns.is_empty() || request.outputs.len() == 0 {
            return Ok(());
        }
        let entries = request.outputs.entries.clone();
        let solved = self.solver.solve_block(turn, request)?;
        let mut columns: Vec<_> = solved.into_iter().map(Vec::into_iter).collect();
        self.kept.reserve(entries.len() * columns.len());
        for place in entries {
            let values = columns.iter_mut().flat_map(Iterator::next);
            self.current.extend(column_numbers.iter().copied().zip(values));
            self.store(members[place as usize] as usize);
        }
        for (column, values) in column_numbers.into_iter().zip(columns) {
            for (&sum, value) in sum_numbers.iter().zip(values) {
                self.sums.entry((sum, column)).or_default().add(value);
            }
        }
        Ok(())
    }

    /// Gathers a block's right-hand sides, and asks for the rows that the caller or a later row needs.
    fn request_for(&mut self, members: &[u32]) -> NumberedRequest<A::Value> {
        let (mut columns, mut sums, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for (place, &member) in (0..).zip(members) {
            let member = member as usize;
            self.gather(member);
            let values = self.current.drain(..).filter(|(_, value)| !value.is_zero());
            columns.extend(values.map(|(column, value)| Entry { row: place, column, value }));
            (self.query.sums)(member, &mut self.coefficients);
            sums.extend(self.coefficients.drain(..).map(|(column, value)| Entry {
                row: place,
                column,
                value,
            }));
            if self.live.is_needed(member) || (self.query.keep)(member) {
                entries.push(place);
            }
        }
        let (column_numbers, columns) = by_column(columns);
        let (sum_numbers, sums) = by_column(sums);
        let request = Request { columns, outputs: Outputs { entries, sums } };
        NumberedRequest { request, column_numbers, sum_numbers }
    }
}

/// The numbers of the columns that have entries, ascending, and those columns.
fn by_column<V>(entries: Vec<Entry<V>>) -> (Vec<u32>, Vec<Sparse<V>>) {
    let mut numbers: Vec<_> = entries.iter().map(|entry| entry.column).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let mut columns: Vec<_> = numbers.iter().map(|_| Vec::new()).collect();
    for Entry { row, column, value } in entries {
        columns[numbers.partition_point(|&other| other < column)].push((row, value));
    }
    (numbers, columns)
}

/// Appends a part for each value in a slot.
#[inline(always)]
fn list_parts<V>(live: &LiveRows<V>, slot: u32, entry: u32, parts: &mut Vec<WeightedTerm>) {
    for (index, &(column, _)) in (0..).zip(live.slot(slot)) {
        parts.push(WeightedTerm { column, slot, index, entry });
    }
}
