//! Asking what an answer is most sensitive to, and the answer.

use num_rational::BigRational;

use super::calculation::{Differentiating, Figure, Wanted};
use super::changes::{changes, template};
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::precision::evaluate;
use crate::analysis::question::{ask_from_starts, question, target_or_outcomes, unmarked};
use crate::analysis::starts::{Origins, Start};
use crate::analysis::values::{Keys, Values};
use crate::message::quoting::Quoted;
use crate::{Chain, Error, Named, Numeric, Remedy, Result, State, StateId, StateType};

question!(SensitivityQuestion(Options), from: "sensitivity");

#[derive(Debug, Default)]
struct Options {
    target: Option<Result<Vec<bool>>>,
    quantity: Quantity,
    by: By,
}

#[derive(Debug, Default, PartialEq)]
enum Quantity {
    #[default]
    Chance,
    Steps,
    Reward(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum By {
    #[default]
    Moves,
    States,
    Parameters,
}

/// What an answer from one start is sensitive to. See [`Chain::sensitivity`].
#[derive(Clone, PartialEq)]
pub struct Sensitivity<S: StateType = Named, N: Numeric = BigRational> {
    pub(crate) start: Start<S>,
    value: N,
    /// By ascending state, if they were asked for.
    pub(crate) moves: Option<Vec<MovesFrom<S, N>>>,
    states: Option<Values<S, N>>,
    pub(crate) parameters: Option<Vec<(String, N)>>,
}

/// A state, its name, and the derivatives by its moves.
type MovesFrom<S, N> = (StateId, String, Values<S, N>);

impl<S: StateType> Chain<S> {
    /// Asks how an answer changes with each move. The answer is the chance of reaching a `target`,
    /// or else the mean `steps` or a `reward` until the target or an outcome.
    ///
    /// Each derivative is taken by one move's probability, while the other moves of its state
    /// shrink in proportion. With rates it is taken by the move's rate, while the other rates stay
    /// fixed.
    ///
    /// ```
    /// let chain = absorb::Chain::from_edges([("a", "a", 3), ("a", "b", 1)])?;
    /// let answer = chain.sensitivity().steps().from("a")?;
    /// assert_eq!(answer.value().to_string(), "4");
    /// assert_eq!(answer.of_move("a", "b")?.unwrap().to_string(), "-16");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). It
    /// also fails if none of `target`, `steps` and `reward` is given, or if a mean is asked for and
    /// the target may be missed. `by_states` takes only a target, and classes of up to 30,000
    /// states. `by_parameters` needs a chain that has parameters.
    ///
    /// # Cost
    /// From one start, all the derivatives together take two [solves](crate::analysis#cost).
    /// `by_states` takes a solve for each state.
    pub fn sensitivity(&self) -> SensitivityQuestion<'_, S> {
        SensitivityQuestion::new(self, Options::default())
    }
}

impl<'a, S: StateType, N: Numeric> SensitivityQuestion<'a, S, N> {
    /// Names the states or labels to reach.
    pub fn target(mut self, states: impl IntoIterator<Item = impl State<S>>) -> Self {
        self.options.target = Some(self.chain.mark(states));
        self
    }

    /// Asks about the mean number of steps.
    pub fn steps(mut self) -> Self {
        self.options.quantity = Quantity::Steps;
        self
    }

    /// Asks about the expected total of a reward.
    pub fn reward(mut self, name: &str) -> Self {
        self.options.quantity = Quantity::Reward(name.into());
        self
    }

    /// Asks for each state's *removal effect*: the share of the chance that is lost if the state must be
    /// avoided. Each state on a cycle takes a solve, with shared factors.
    pub fn by_states(mut self) -> Self {
        self.options.by = By::States;
        self
    }

    /// Asks for the derivative by each parameter, in a chain from [`Parametric::at`](crate::Parametric::at).
    pub fn by_parameters(mut self) -> Self {
        self.options.by = By::Parameters;
        self
    }

    ask_from_starts!(Sensitivity<S, N>, all: "every state that has not arrived yet");

    fn all_starts(&self) -> Result<Vec<usize>> {
        Ok(unmarked(&self.stops()?))
    }

    /// The target, or else the outcomes.
    fn stops(&self) -> Result<Vec<bool>> {
        let Options { target, quantity, by } = &self.options;
        match (target, quantity, by) {
            (None, Quantity::Chance, _) => Err(Error::unsuitable(
                "a sensitivity needs an answer to be about",
                Remedy::edit("name a target, the steps or a reward"),
            )),
            (_, Quantity::Steps | Quantity::Reward(_), By::States) => Err(Error::unsuitable(
                "a removal effect is a share of the chance of reaching a target",
                Remedy::edit("name only a target, or ask by moves"),
            )),
            _ => target_or_outcomes(&self.chain.model, target),
        }
    }

    fn answer(&self, origins: Origins) -> Result<Vec<Sensitivity<S, N>>> {
        let (model, stops, Options { quantity, by, .. }) =
            (&*self.chain.model, self.stops()?, &self.options);
        let reachability = Reachability::new(&model.rows, origins.states, &stops, |_| false);
        let (measure, reward) = match quantity {
            Quantity::Chance => (None, None),
            Quantity::Steps => (Some(Measure::Time), None),
            Quantity::Reward(name) => {
                (Some(Measure::of_reward(model, model.reward(name)?, false)), Some(&**name))
            }
        };
        let unsure = origins.states.iter().find(|&&start| !reachability.is_certain(start));
        if let Some(&start) = unsure.filter(|_| measure.is_some()) {
            return Err(Error::unsuitable(
                format!(
                    "from {} the target may be missed, so there is no mean",
                    Quoted(&self.chain.name_at(start))
                ),
                Remedy::edit("leave the target out, to stop at any outcome"),
            ));
        }
        let wanted = match by {
            By::Moves => Wanted::Moves,
            By::States => Wanted::States,
            By::Parameters => {
                let mut reached: Vec<_> =
                    reachability.reached().map(|state| state as u32).collect();
                reached.sort_unstable();
                Wanted::Parameters(changes(model, reward, &reached)?)
            }
        };
        let calculation = Differentiating::new(model, origins, &reachability, measure, wanted);
        let evaluated = evaluate(&calculation, self.precision)?;

        let (zero, none): (N, _) = (evaluated.zero(), Values::empty(self.chain, Keys::States));
        let names = (*by == By::Parameters)
            .then(|| template(model))
            .transpose()?
            .map(|t| &t.model.parameters);
        let blank = |start| Sensitivity {
            start: Start::new(self.chain, start),
            value: zero.clone(),
            moves: (*by == By::Moves).then(Vec::new),
            states: (*by == By::States).then(|| none.clone()),
            parameters: names
                .map(|all| all.iter().map(|name| (name.to_string(), zero.clone())).collect()),
        };
        let mut answers: Vec<_> = origins.subjects().map(blank).collect();
        evaluated
            .drain()
            .for_each(|(subject, figure, number)| answers[subject].set(figure, number));
        for answer in &mut answers {
            answer.moves.iter_mut().for_each(|moves| moves.sort_by_key(|(from, ..)| *from));
            answer.states.iter_mut().for_each(Values::sort);
        }
        Ok(answers)
    }
}

impl<S: StateType, N: Numeric> Sensitivity<S, N> {
    /// The moves out of one state come together.
    fn set(&mut self, figure: Figure, number: N) {
        match figure {
            Figure::Value => self.value = number,
            Figure::State(state) => {
                if let Some(effects) = &mut self.states {
                    effects.push(state, number);
                }
            }
            Figure::Parameter(at) => {
                self.parameters.get_or_insert_default()[at as usize].1 = number
            }
            Figure::Move(from, to) => {
                let (chain, from) = (&self.start.chain, StateId::new(from as usize));
                let moves = self.moves.get_or_insert_default();
                let mut row = moves.pop_if(|(last, ..)| *last == from).unwrap_or_else(|| {
                    (from, chain.name(from).into(), Values::empty(chain, Keys::States))
                });
                row.2.push(to, number);
                moves.push(row);
            }
        }
    }

    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.start.value()
    }

    /// The chance or the mean itself.
    pub fn value(&self) -> &N {
        &self.value
    }

    /// Each move that could matter, with the derivative by it. Those of probability 1 are left out, and
    /// so are those of states that are never visited, or from which the chance is 0 or 1.
    pub fn moves(&self) -> impl Iterator<Item = (&S::Value, &S::Value, &N)> {
        self.moves.iter().flatten().flat_map(|(from, _, row)| {
            row.iter().map(|(to, derivative)| (self.start.chain.value(*from), to, derivative))
        })
    }

    /// The derivative by one of [`Self::moves`].
    ///
    /// # Errors
    /// If the chain has no such state.
    pub fn of_move(&self, from: impl State<S>, to: impl State<S>) -> Result<Option<&N>> {
        let (from, to) = (self.start.chain.position(from)?, self.start.chain.position(to)?);
        let moves = self.moves.as_deref().unwrap_or_default();
        let row = moves.binary_search_by_key(&from, |(from, ..)| from.position()).ok();
        Ok(row.and_then(|row| moves[row].2.at(to as u32)))
    }

    /// The removal effects, if they were asked for. The start and the target have none.
    pub fn states(&self) -> Option<&Values<S, N>> {
        self.states.as_ref()
    }

    /// The derivative by a parameter, if the answer is by parameters and the chain has this one.
    pub fn of_parameter(&self, name: &str) -> Option<&N> {
        self.parameters
            .as_ref()?
            .iter()
            .find_map(|(own, derivative)| (own == name).then_some(derivative))
    }
}
