//! The floats of a sweep over a small chain, which are worked out for many scenarios at once.

use std::sync::Arc;

use super::answer::{Answer, Source};
use super::grid::{Grid, nearest_float};
use crate::analysis::evaluation::batch::Batch;
use crate::analysis::question::{Ask, answer_in};
use crate::analysis::starts::Starts;
use crate::analysis::table::Cell;
use crate::chain::model::Model;
use crate::monitor::{Phase, Reporter};
use crate::solve::balls::{Ball, Balls};
use crate::{
    Chain, Formula, Number, Numeric, Parametric, Precision, Scenarios, WeightKind, parallel,
};

/// A larger chain has enough work of its own in each scenario.
const MAX_STATES: usize = 64;

/// Fewer scenarios than the first do not repay the formulas. The values of so many as the second stay in the cache.
const LEAST_SCENARIOS: usize = 16;
const MOST_SCENARIOS: usize = 512;

/// The most balls that one batch may need for its moves and for a matrix of its states.
const MAX_BALLS: usize = 1 << 22;

#[derive(Clone, Debug)]
pub(super) struct Batched {
    /// What the answers have in common. Its figures stand for columns, as [`Batch::evaluate`] says.
    pub(super) pattern: Answer,
    /// For each scenario its float in each column, or NaN if any of them is not proved.
    floats: Vec<f64>,
    columns: usize,
}

impl Batched {
    /// `None` if the question or the chain does not suit. Whatever is wrong then shows in each scenario.
    pub(super) fn new(
        question: &dyn Ask,
        chain: &Parametric,
        scenarios: &Scenarios,
        starts: &Starts,
    ) -> Option<Self> {
        let model = &chain.chain.model;
        let steps = model.steps.as_ref().map_or(1, |steps| steps.each.len());
        let size = steps * model.rows.entry_count().max(model.len()) + model.len().pow(2);
        let count = (MAX_BALLS / size).min(MOST_SCENARIOS).min(scenarios.len());
        if model.len() > MAX_STATES || count < LEAST_SCENARIOS || model.choices.is_some() {
            return None;
        }
        let chain = &chain.open_to(scenarios).ok()?.chain;
        let (choice, reporter) = (&question.choose(chain, starts).ok()?, Reporter::current());
        let run = |first: usize| {
            reporter.report(Phase::Sweeping, first, scenarios.len()).ok()?;
            let numbers = first..scenarios.len().min(first + count);
            let values = |name: &str| {
                let floats = numbers.clone().map(|number| scenarios.at(number).nearest_float(name));
                (name.into(), floats.map(Ball::around).collect())
            };
            let parameters = chain.model.parameters.iter().map(|name| values(name)).collect();
            let batch =
                Batch { balls: Balls::new(numbers.len(), parameters), columns: Default::default() };
            let are_valid = keep_the_moves(chain, &batch.balls)?;
            let table = reporter.quietly(|| answer_in(&batch, question, chain, choice)).ok()?;
            let columns = batch.columns.into_inner();
            let mut floats = Vec::with_capacity(columns.len() * numbers.len());
            for (scenario, is_valid) in are_valid.into_iter().enumerate() {
                floats.extend(
                    columns.iter().map(|own| if is_valid { own[scenario] } else { f64::NAN }),
                );
            }
            Some(((first == 0).then_some(table), floats))
        };
        let firsts = (0..scenarios.len()).step_by(count).collect();
        let mut parts =
            parallel::try_map(firsts, 1000 * scenarios.len(), |first| run(first).ok_or(())).ok()?;
        let mut table = parts[0].0.take()?;
        table.digits = Precision::Floats.digits();
        let pattern = Answer::new(Arc::new(table), Source::Chain(chain.clone()), None).detached();
        let floats = Vec::from_iter(parts.into_iter().flat_map(|(_, floats)| floats));
        let columns = floats.len() / scenarios.len();
        (columns > 0).then_some(Self { pattern, floats, columns })
    }

    pub(super) fn is_proved(&self) -> bool {
        !self.floats.iter().any(|float| float.is_nan())
    }

    /// `None` if it is not proved.
    pub(super) fn answer(&self, scenario: usize) -> Option<Answer> {
        let floats = &self.floats[scenario * self.columns..][..self.columns];
        let mut table =
            (!floats.iter().any(|float| float.is_nan())).then(|| self.pattern.table().clone())?;
        for number in table.numbers_mut() {
            *number = Number::Float(
                Batch::column_of(number).map_or_else(|| number.as_f64(), |column| floats[column]),
            );
        }
        Some(Answer::new(Arc::new(table), self.pattern.source().clone(), None))
    }

    /// A grid of the pattern in each scenario, one below another.
    pub(super) fn floats(&self, grid: &Grid) -> Vec<f64> {
        let source = |cell: &Cell| {
            let column =
                if let Cell::Number(number) = cell { Batch::column_of(number) } else { None };
            column.ok_or_else(|| nearest_float(cell).unwrap_or(f64::NAN))
        };
        let sources = Vec::from_iter(grid.cells().map(source));
        let scenarios = self.floats.chunks(self.columns);
        scenarios
            .flat_map(|floats| {
                sources
                    .iter()
                    .map(|source| source.map_or_else(|fixed| fixed, |column| floats[column]))
            })
            .collect()
    }
}

/// For each scenario, whether it is sure to make a valid chain that has all the moves, so that the formulas hold there.
fn keep_the_moves(chain: &Chain, balls: &Balls) -> Option<Vec<bool>> {
    let mut are_valid = vec![true; balls.count()];
    let mut require = |formula: &Formula, test: fn(Ball) -> bool| {
        if formula.constant().is_none() {
            are_valid
                .iter_mut()
                .zip(balls.of(formula))
                .for_each(|(is_valid, ball)| *is_valid &= test(ball));
        }
    };
    let steps = chain.model.steps.iter().flat_map(|steps| &steps.each);
    for model @ Model { rows, rewards, kind, .. } in
        [&chain.model].into_iter().chain(steps).map(|own| &**own)
    {
        // Counts may turn out to be probabilities, whose rows must then sum to 1.
        (*kind != WeightKind::Counts || !rows.has_formulas()).then_some(())?;
        let weights = (0..model.len()).flat_map(|state| rows.row_as::<Formula>(state));
        weights.for_each(|(_, weight)| require(&weight, Ball::is_positive));
        for reward in rewards {
            reward.formulas().for_each(|amount| require(amount, Ball::is_finite));
            reward.on_repeats.iter().for_each(|repeat| require(&repeat.share, Ball::is_positive));
        }
    }
    Some(are_valid)
}
