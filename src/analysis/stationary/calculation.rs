//! The shares are proportional to the time spent between two returns to the class's *anchor*.

use num_rational::BigRational;

use crate::Result;
use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::labels;
use crate::analysis::linear::measure::Measure;
use crate::analysis::table::{FieldKey, Place};
use crate::chain::model::Model;
use crate::graph::components::Components;
use crate::graph::groups::Groups;
use crate::number::scalar::Scalar;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::formula::never_positive;
use crate::solve::substitution::{Entry, SolveRequest, Solved, Solver};
use crate::solve::system::System;

pub(super) const PERIOD: FieldKey = FieldKey(0, "period");
pub(super) const SHARES: FieldKey = FieldKey(1, "stationary");
pub(super) const RETURN_TIME: FieldKey = FieldKey(2, "return_time");
pub(super) const REWARD: FieldKey = FieldKey(3, "reward");

pub(super) struct LongRun<'a> {
    pub(super) model: &'a Model,
    /// The time, and then the rewards.
    pub(super) measures: Vec<Measure<'a>>,
    /// For each state, if the answer is by label.
    pub(super) labels: Option<Groups>,
    pub(super) has_only_means: bool,
    /// For each closed class.
    pub(super) anchors: Vec<u32>,
}

impl LongRun<'_> {
    fn anchor(&self, class: usize) -> usize {
        self.anchors[class] as usize
    }

    /// The closed class of a state that is not its anchor.
    fn class_unless_anchor(&self, state: usize) -> Option<usize> {
        self.model.classes().outcome_of(state).filter(|&class| self.anchor(class) != state)
    }

    /// Appends a state's coefficients in its class's sums, which are numbered class by class.
    fn add_terms<C: Scalar>(&self, class: usize, state: usize, terms: &mut Sparse<C>) {
        for (sum, measure) in ((class * self.measures.len()) as u32..).zip(&self.measures) {
            terms.extend(measure.mean(self.model, state).map(|mean| (sum, mean)));
        }
    }

    /// For each class and each measure, its total from the anchor until the return, up to a factor.
    fn cycles<A: Arithmetic>(&self, sums: Vec<Entry<A::Value>>, arithmetic: &A) -> Vec<A::Value> {
        let (classes, mut of_anchors) = (self.model.classes().outcomes.len(), Sparse::new());
        (0..classes).for_each(|class| self.add_terms(class, self.anchor(class), &mut of_anchors));
        let mut cycles = vec![A::Value::default(); classes * self.measures.len()];
        of_anchors
            .into_iter()
            .for_each(|(sum, term)| cycles[sum as usize] = arithmetic.scalar(term));
        sums.into_iter().for_each(|sum| cycles[sum.row as usize].add(sum.value));
        cycles
    }

    /// Solves the balance equations yᵀA = 0 with y = 1 at each class's anchor. The sums are of y
    /// times each measure, over each class's other states.
    fn balance<A: Arithmetic>(&self, arithmetic: &A, wanted: &Wanted) -> Result<Solved<A::Value>> {
        let (rows, is_wanted) =
            (&self.model.rows, wanted.subjects(self.model.classes().outcomes.len()));
        let is_solved =
            |state| self.class_unless_anchor(state).is_some_and(|class| is_wanted[class]);
        let components = Components::new(rows, 0..rows.len(), is_solved);
        let system = System::new(rows, &components, &vec![true; components.members.len()], true);
        let source = &mut |state, row: &mut Sparse<A::Value>| {
            let entry = self
                .class_unless_anchor(state)
                .and_then(|class| rows.find(self.anchor(class), state));
            row.extend(entry.map(|entry| (0, arithmetic.scalar(rows.entry_as(entry)))));
        };
        let sums = &|state, terms: &mut Sparse<_>| {
            if let Some(class) = self.class_unless_anchor(state) {
                self.add_terms(class, state, terms);
            }
        };
        Solver::new(system, arithmetic, false).solve(SolveRequest {
            source,
            keep: &|_| !self.has_only_means,
            sums,
        })
    }
}

impl Calculation for LongRun<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        let (model, Solved { kept, sums }) = (self.model, self.balance(arithmetic, wanted)?);
        let cycles = self.cycles(sums, arithmetic);
        let cycles: Vec<_> = cycles.chunks(self.measures.len()).collect();
        let divisors = cycles.iter().map(|totals| totals[0].divisor().ok_or_else(never_positive));
        let divisors: Vec<_> = divisors.collect::<Result<_>>()?;
        let (mut figures, mut times) = (Figures::default(), Figures::default());
        for (class, totals) in cycles.iter().enumerate() {
            for (reward, (total, measure)) in (0..).zip(totals.iter().zip(&self.measures).skip(1)) {
                let mut mean = total.clone().divided(&divisors[class]);
                arithmetic.divide(&mut mean, measure.scale(), &mut Default::default());
                figures.push(class, REWARD.at([reward]), mean);
            }
        }
        if self.has_only_means {
            return Ok(figures);
        }
        let anchors = (0..cycles.len()).map(|class| (self.anchor(class), arithmetic.integer(1)));
        let has_return_times = self.labels.is_none()
            && (!A::IS_EXACT || !wanted.is_all() || model.has_rates() || model.has_parameters());
        for (state, y) in
            anchors.chain(kept.into_iter().map(|entry| (entry.row as usize, entry.value)))
        {
            let class = model.classes().outcome_of(state).unwrap_or_default();
            let time = y.times(&model.duration_as(state));
            if has_return_times {
                let entries = match model.has_rates() {
                    true => y.times(&model.rows.leaving_as(state)).divisor(),
                    false => time.divisor(),
                };
                if let Some(entries) = entries {
                    let return_time = cycles[class][0].clone().divided(&entries);
                    figures.push(class, RETURN_TIME.at([state as u32]), return_time);
                }
            }
            times.push(class, state as u32, time);
        }
        for (class, key, time) in labels::summed(times, self.labels.as_ref()).drain() {
            figures.push(class, SHARES.at([key]), time.divided(&divisors[class]));
        }
        Ok(figures)
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: 1,
            figures_each: if self.has_only_means {
                self.measures.len()
            } else {
                2 * self.model.len()
            },
        }
    }

    /// In steps, a return time is the reciprocal of the share.
    fn complete(&self, figures: &mut Figures<Place, BigRational>) {
        if self.model.has_rates() || self.labels.is_some() {
            return;
        }
        let reciprocal = |(class, place, share): (_, Place, &BigRational)| {
            SHARES.holds(place).then(|| (class, RETURN_TIME.at([place.members[0]]), share.recip()))
        };
        let times = figures.iter().filter_map(reciprocal).collect();
        figures.extend(times);
    }
}
