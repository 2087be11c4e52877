//! Every derivative from two solves: x, the answer from each state, and y = A⁻ᵀ·(the start).
//!
//! A move's *advantage* is what the run can expect if it takes that move, less what it could expect before.
//! More weight on a move changes the answer by its advantage times y at its state, and nothing else does.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use num_traits::Zero;

use super::changes::Change;
use super::removal::diagonal;
use crate::analysis::figures::{Calculation, Figures, Size};
use crate::analysis::linear::gains::Gains;
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::linear::region::Region;
use crate::analysis::precision::CHEAP_WORK;
use crate::analysis::starts::Origins;
use crate::chain::model::Model;
use crate::graph::dominators::post_dominators;
use crate::number::formula::Formula;
use crate::solve::arithmetic::{Accumulator, Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::effort::Effort;
use crate::solve::exact::Fractions;
use crate::solve::limits;
use crate::solve::substitution::{Entry, Query, Solver};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Figure {
    Value,
    Move(u32, u32),
    State(u32),
    Parameter(u32),
}

pub(super) enum Wanted {
    Moves,
    States,
    /// By ascending state.
    Parameters(Vec<Change>),
}

pub(super) struct Differentiating<'a> {
    model: &'a Model,
    origins: Origins<'a>,
    reachability: &'a Reachability<'a>,
    /// What is summed until the target. Without one, the answer is the chance of reaching it.
    measure: Option<Measure<'a>>,
    wanted: Wanted,
    /// For each component, whether its answers take a solve.
    is_open: Vec<bool>,
    /// For each state, one whose answer is sure to be the same. No decimals could show that.
    twins: Vec<u32>,
}

/// The twin of every state whose answer is known to be 0, and of every one whose answer is 1.
const ZERO: u32 = u32::MAX;
const ONE: u32 = u32::MAX - 1;

impl<'a> Differentiating<'a> {
    pub(super) fn new(
        model: &'a Model,
        origins: Origins<'a>,
        reachability: &'a Reachability<'a>,
        measure: Option<Measure<'a>>,
        wanted: Wanted,
    ) -> Self {
        let Reachability { possible, missable, components, .. } = reachability;
        let is_chance = measure.is_none();
        let skips_certain = is_chance && !matches!(wanted, Wanted::States);
        let is_open: Vec<_> = possible
            .iter()
            .zip(missable)
            .map(|(&possible, &missable)| possible && (missable || !skips_certain))
            .collect();
        let is_solved = |state: usize| is_open.get(components.of[state] as usize) == Some(&true);
        let twin = |state: usize| match is_solved(state) {
            true => state as u32,
            false if is_chance && reachability.is_certain(state) => ONE,
            false => ZERO,
        };
        let mut twins: Vec<_> = (0..model.len()).map(twin).collect();
        if skips_certain {
            merge_with_dominators(
                &mut twins,
                &post_dominators(&model.rows, |state| !is_solved(state)),
            );
        }
        Self { model, origins, reachability, measure, wanted, is_open, twins }
    }

    /// The answer from each state.
    fn answers<A: Arithmetic>(&self, region: &Region, arithmetic: &A) -> Result<Vec<A::Value>> {
        let destination_of = &|state: usize| (self.twins[state] == ONE).then_some(0);
        let gains = match &self.measure {
            Some(measure) => {
                Gains { measures: std::slice::from_ref(measure), ..Gains::none(self.model) }
            }
            None => Gains { destinations: 1, destination_of, ..Gains::none(self.model) },
        };
        let mut terms = Sparse::new();
        let source = &mut |state, row: &mut Sparse<A::Value>| {
            gains.append(state, &mut terms);
            row.extend(terms.drain(..).map(|(_, gain)| (0, arithmetic.scalar(gain))));
        };
        let query = Query { source, keep: &|_| true, sums: &|_, _| () };
        let known =
            |&twin: &u32| if twin == ONE { arithmetic.integer(1) } else { A::Value::default() };
        let (mut answers, mut scratch): (Vec<_>, _) =
            (self.twins.iter().map(known).collect(), A::Scratch::default());
        for Entry { row, mut value, .. } in
            Solver::new(region.system(false), arithmetic, false).solve(query)?.kept
        {
            if let Some(scale) =
                self.measure.as_ref().map(Measure::scale).filter(|scale| !scale.is_one())
            {
                arithmetic.divide(&mut value, scale, &mut scratch);
            }
            answers[row as usize] = value;
        }
        Ok(answers)
    }

    /// What a move earns. In steps, that includes what its state does.
    fn earned(&self, from: usize, to: usize) -> Formula {
        match (&self.measure, self.model.has_rates()) {
            (None, _) | (Some(Measure::Time), true) => Formula::zero(),
            (Some(Measure::Time), false) => 1.into(),
            (Some(Measure::Reward { reward, .. }), true) => reward.on_move(from, to),
            (Some(Measure::Reward { reward, .. }), false) => {
                reward.on_move(from, to) + reward.on_state(from)
            }
        }
    }

    /// Whether in steps it makes no difference which move a state takes.
    fn is_indifferent(&self, from: usize) -> bool {
        let prospect = |to: &u32| (self.twins[*to as usize], self.earned(from, *to as usize));
        let mut prospects = self.model.rows.columns(from).iter().map(prospect);
        let first = prospects.next();
        !self.model.has_rates() && prospects.all(|other| Some(&other) == first.as_ref())
    }

    fn advantage<A: Arithmetic>(
        &self,
        [from, to]: [usize; 2],
        answers: &[A::Value],
        arithmetic: &A,
    ) -> A::Value {
        let mut advantage = arithmetic.amount(&self.earned(from, to));
        if self.twins[to] != self.twins[from] {
            advantage.add(answers[to].clone());
            advantage.subtract(&answers[from]);
        }
        advantage
    }

    /// For each entry of the rows that are solved.
    fn advantages<A: Arithmetic>(
        &self,
        answers: &[A::Value],
        arithmetic: &A,
    ) -> Result<Vec<A::Value>> {
        let rows = &self.model.rows;
        let (mut advantages, mut near_zero) =
            (vec![A::Value::default(); rows.entry_count()], Vec::new());
        for from in
            (0..rows.len()).filter(|&from| self.twins[from] < ONE && !self.is_indifferent(from))
        {
            for (entry, &to) in rows.span(from).zip(rows.columns(from)) {
                let ends = [from, to as usize];
                advantages[entry] = self.advantage(ends, answers, arithmetic);
                if !A::IS_EXACT && advantages[entry].sign().is_none() {
                    near_zero.push((entry, ends));
                }
            }
        }
        for entry in self.exact_zeros(&near_zero)? {
            advantages[entry] = A::Value::default();
        }
        Ok(advantages)
    }

    /// The entries among some moves whose advantage is exactly 0, if fractions show that cheaply.
    ///
    /// No decimal can show a zero, and one of them would send the whole answer to fractions. Such moves are
    /// common near the end of a game, from where the fractions are short.
    fn exact_zeros(&self, moves: &[(usize, [usize; 2])]) -> Result<Vec<usize>> {
        if moves.is_empty() {
            return Ok(Vec::new());
        }
        let (rows, components) = (&self.model.rows, &self.reachability.components);
        let starts: Vec<_> = moves.iter().map(|&(_, [from, _])| from).collect();
        let arithmetic = Fractions(Effort::within(CHEAP_WORK));
        let answers = match self
            .answers(&Region::new(rows, components, &self.is_open, &starts), &arithmetic)
        {
            Err(Error::TooLarge { .. }) => return Ok(Vec::new()),
            answers => answers?,
        };
        let zeros =
            moves.iter().filter(|(_, ends)| self.advantage(*ends, &answers, &arithmetic).is_zero());
        Ok(zeros.map(|&(entry, _)| entry).collect())
    }

    /// By a rate, or by a probability while the row's others give way in proportion.
    fn by_moves<A: Arithmetic>(
        &self,
        visits: &[Entry<A::Value>],
        advantages: &[A::Value],
        arithmetic: &A,
    ) -> Figures<Figure, A::Value> {
        let (model, mut figures) = (self.model, Figures::default());
        for Entry { row, column, value } in visits {
            let (from, total) = (*row as usize, model.rows.total(*row as usize));
            for (entry, (to, weight)) in model.rows.span(from).zip(model.rows.row(from)) {
                let factor = match model.has_rates() {
                    true => model.scale(from).into(),
                    false if weight == total => continue,
                    false => RBig::from_parts(total.sqr().into(), &total - weight),
                };
                let derivative =
                    arithmetic.times_fraction(&value.product(&advantages[entry]), &factor);
                figures.push(*column as usize, Figure::Move(*row, to as u32), derivative);
            }
        }
        figures
    }

    fn by_parameters<A: Arithmetic>(
        &self,
        changes: &[Change],
        visits: &[Entry<A::Value>],
        advantages: &[A::Value],
        arithmetic: &A,
    ) -> Figures<Figure, A::Value> {
        let mut sums = BTreeMap::<_, <A::Value as Value>::Sum>::new();
        for Entry { row, column, value } in visits {
            let own = &changes[changes.partition_point(|change| change.from < *row)..];
            for Change { parameter, to, rate, .. } in
                own.iter().take_while(|change| change.from == *row)
            {
                let entry = to.and_then(|to| self.model.rows.find(*row as usize, to as usize));
                let effect = match entry {
                    Some(entry) => arithmetic.times_fraction(&advantages[entry], rate),
                    None => arithmetic.fraction(rate),
                };
                sums.entry((*column, *parameter)).or_default().add_product(value, &effect);
            }
        }
        let figure = |((subject, parameter), mut sum): ((u32, u32), <A::Value as Value>::Sum)| {
            (subject as usize, Figure::Parameter(parameter), sum.take())
        };
        sums.into_iter().map(figure).collect()
    }

    /// The runs that visit a state and then arrive are lost if it must be avoided.
    fn by_states<A: Arithmetic>(
        &self,
        region: &Region,
        visits: &[Entry<A::Value>],
        [answers, values]: [&[A::Value]; 2],
        arithmetic: &A,
    ) -> Result<Figures<Figure, A::Value>> {
        let diagonal = diagonal(region.system(false), &self.reachability.components, arithmetic)?;
        let is_start = |entry: &&Entry<_>| {
            self.origins.listed().get(entry.column as usize) == Some(&(entry.row as usize))
        };
        let effect = |Entry { row, column, value }: &Entry<A::Value>| {
            let (state, subject) = (*row as usize, *column as usize);
            let whole = diagonal[state].product(&values[subject]).divisor()?;
            Some((subject, Figure::State(*row), value.product(&answers[state]).divided(&whole)))
        };
        Ok(visits.iter().filter(|entry| !is_start(entry)).filter_map(effect).collect())
    }
}

/// A state that every path leads through has the same chance as the state that the paths are from.
fn merge_with_dominators(twins: &mut [u32], dominators: &[Option<u32>]) {
    let (mut is_done, mut way) = (vec![false; twins.len()], Vec::new());
    for mut state in 0..twins.len() {
        while let Some(next) = dominators[state].filter(|_| !is_done[state]) {
            way.push(state);
            state = next as usize;
        }
        for earlier in way.drain(..) {
            (twins[earlier], is_done[earlier]) = (twins[state], true);
        }
    }
}

impl Calculation for Differentiating<'_> {
    type Key = Figure;

    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        _: Option<&RBig>,
    ) -> Result<Figures<Figure, A::Value>> {
        let (Self { model, origins, .. }, subjects) = (self, self.origins.subject_count());
        let region =
            Region::new(&model.rows, &self.reachability.components, &self.is_open, origins.states);
        if origins.lists_states {
            limits::check_answer(region.least_visited(), 0.0)?;
        }
        let answers = self.answers(&region, arithmetic)?;
        let visits = region.visits(*origins, arithmetic)?;
        let value = |subject| {
            let mut sum = <A::Value as Value>::Sum::default();
            for (state, share) in origins.distribution(subject).iter() {
                sum.add(arithmetic.times_fraction(&answers[*state as usize], share));
            }
            sum.take()
        };
        let values: Vec<_> = (0..subjects).map(value).collect();
        let advantages = || self.advantages(&answers, arithmetic);
        let mut figures = match &self.wanted {
            Wanted::Moves => self.by_moves(&visits, &advantages()?, arithmetic),
            Wanted::Parameters(changes) => {
                self.by_parameters(changes, &visits, &advantages()?, arithmetic)
            }
            Wanted::States => self.by_states(&region, &visits, [&answers, &values], arithmetic)?,
        };
        values
            .into_iter()
            .enumerate()
            .for_each(|(subject, x)| figures.push(subject, Figure::Value, x));
        Ok(figures)
    }

    fn size(&self) -> Size {
        let moves = self.model.rows.entry_count();
        Size { moves, subjects: self.origins.subject_count(), figures_each: moves }
    }
}
