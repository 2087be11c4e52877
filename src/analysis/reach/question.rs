//! Asking whether a target is reached, and the answer.

use num_rational::BigRational;

use super::calculation::{Figure, Reaching};
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::mean::Mean;
use crate::analysis::question::{ask_from_starts, question, unmarked};
use crate::analysis::rewards::{ByReward, ask_about};
use crate::analysis::starts::{Origins, Start};
use crate::{Chain, Named, Numeric, Result, State, StateType};

question!(ReachQuestion(Options), from: "reach");

#[derive(Debug)]
struct Options {
    target: Result<Vec<bool>>,
    avoid: Result<Vec<bool>>,
    steps: bool,
    rewards: Vec<String>,
}

/// Whether and when a target is reached from one start. See [`Chain::reach`].
#[derive(Clone, PartialEq)]
pub struct Reach<S: StateType = Named, N: Numeric = BigRational> {
    pub(crate) start: Start<S>,
    probability: N,
    is_certain: bool,
    steps_given_reached: Option<Mean<N>>,
    /// The means of the runs that reach the target.
    pub(crate) rewards: ByReward<Mean<N>>,
}

impl<S: StateType> Chain<S> {
    /// Asks for the probability of ever entering one of the `target` states or labels.
    ///
    /// ```
    /// let weather = absorb::Chain::from_counts([[2, 1, 1], [2, 0, 2], [1, 1, 2]])?
    ///     .with_names(["Rain", "Nice", "Snow"])?;
    /// let snow = weather.reach(["Snow"]).steps().from("Rain")?;
    /// assert_eq!(snow.steps().unwrap().to_string(), "10/3");
    /// let snow_first = weather.reach(["Snow"]).avoid(["Nice"]).from("Rain")?;
    /// assert_eq!(snow_first.probability().to_string(), "1/2");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). A
    /// target that may be missed is no error: the mean number of steps is then infinite.
    ///
    /// # Cost
    /// One [solve](crate::analysis#cost) on the states that can reach the target. The graph alone
    /// settles probabilities of 0 and 1. `steps` and `reward` can take a second solve.
    pub fn reach(&self, target: impl IntoIterator<Item = impl State<S>>) -> ReachQuestion<'_, S> {
        self.reach_marked(self.mark(target))
    }

    /// [`Self::reach`] for the states that pass a test.
    ///
    /// ```
    /// let dice = absorb::Chain::explore(0, |&sum| (1..=6).filter(move |_| sum < 3).map(move |roll| (sum + roll, 1)))?;
    /// let answer = dice.reach_where(|&sum| sum > 6).from(0)?;
    /// assert_eq!(answer.probability().to_string(), "5/54");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    pub fn reach_where(&self, test: impl FnMut(&S::Value) -> bool) -> ReachQuestion<'_, S> {
        self.reach_marked(Ok(self.states().map(test).collect()))
    }

    fn reach_marked(&self, target: Result<Vec<bool>>) -> ReachQuestion<'_, S> {
        let options = Options {
            target,
            avoid: Ok(vec![false; self.state_count()]),
            steps: false,
            rewards: Vec::new(),
        };
        ReachQuestion::new(self, options)
    }
}

impl<'a, S: StateType, N: Numeric> ReachQuestion<'a, S, N> {
    /// Counts the target as missed once one of these is entered. A state in both is a target.
    pub fn avoid(self, states: impl IntoIterator<Item = impl State<S>>) -> Self {
        let marked = self.chain.mark(states);
        self.avoid_marked(marked)
    }

    /// [`Self::avoid`] for the states that pass a test.
    pub fn avoid_where(self, test: impl FnMut(&S::Value) -> bool) -> Self {
        let marked = self.chain.states().map(test).collect();
        self.avoid_marked(Ok(marked))
    }

    fn avoid_marked(mut self, marked: Result<Vec<bool>>) -> Self {
        let joined =
            |before: Vec<bool>| Ok(marked?.into_iter().zip(before).map(|(a, b)| a || b).collect());
        self.options.avoid = self.options.avoid.and_then(joined);
        self
    }

    /// Also asks for the mean number of steps.
    pub fn steps(mut self) -> Self {
        self.options.steps = true;
        self
    }

    /// Also asks for the expected total of a reward on the way. Several rewards share the work.
    pub fn reward(mut self, name: &str) -> Self {
        ask_about(&mut self.options.rewards, name);
        self
    }

    ask_from_starts!(Reach<S, N>, all: "every state outside the target");

    fn all_starts(&self) -> Result<Vec<usize>> {
        Ok(unmarked(self.options.target.as_ref().map_err(Clone::clone)?))
    }

    fn answer(&self, origins: Origins) -> Result<Vec<Reach<S, N>>> {
        let (model, Options { steps, rewards, .. }) = (&*self.chain.model, &self.options);
        let target = self.options.target.as_ref().map_err(Clone::clone)?;
        let avoid = self.options.avoid.as_ref().map_err(Clone::clone)?;
        let earned = model.rewards_named(rewards)?.into_iter();
        let earned = earned.map(|reward| Measure::of_reward(model, reward, false));
        let measures: &Vec<_> = &earned.chain(steps.then_some(Measure::Time)).collect();
        let reachability =
            &Reachability::new(&model.rows, origins.states, target, |state| avoid[state]);
        let evaluated =
            Reaching { model, reachability, origins, measures }.evaluate(self.precision)?;

        let zero: N = evaluated.zero();
        let blank = |(subject, start)| {
            let support = || origins.support(subject).iter().copied();
            let is_possible = support().any(|state| reachability.is_possible(state));
            let mean = || if is_possible { Mean::Finite(zero.clone()) } else { Mean::Undefined };
            Reach {
                start: Start::new(self.chain, start),
                probability: zero.clone(),
                is_certain: support().all(|state| reachability.is_certain(state)),
                steps_given_reached: steps.then(mean),
                rewards: ByReward::new(rewards, mean),
            }
        };
        let mut answers: Vec<_> = origins.subjects().enumerate().map(blank).collect();
        for (subject, figure, value) in evaluated.drain() {
            let answer = &mut answers[subject];
            match figure {
                Figure::Probability => answer.probability = value,
                Figure::Mean(reward) if (reward as usize) < rewards.len() => {
                    *answer.rewards.at(reward) = Mean::Finite(value)
                }
                Figure::Mean(_) => answer.steps_given_reached = Some(Mean::Finite(value)),
            }
        }
        Ok(answers)
    }
}

impl<S: StateType, N: Numeric> Reach<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.start.value()
    }

    /// The probability of reaching the target.
    pub fn probability(&self) -> &N {
        &self.probability
    }

    /// The mean first-passage time, if it was asked for. It is infinite if the target may be missed.
    pub fn steps(&self) -> Option<Mean<&N>> {
        self.steps_given_reached().map(|mean| if self.is_certain { mean } else { Mean::Infinite })
    }

    /// The mean time of the runs that reach the target, if it was asked for. It is undefined if there
    /// are none.
    pub fn steps_given_reached(&self) -> Option<Mean<&N>> {
        self.steps_given_reached.as_ref().map(Mean::as_ref)
    }

    /// [`Self::reward_named`] for the reward that was asked for last.
    pub fn reward(&self) -> Option<Mean<&N>> {
        self.reward_named(self.rewards.iter().last()?.0)
    }

    /// The expected total of a reward until the target, if it was asked for. It is undefined if the
    /// target may be missed.
    pub fn reward_named(&self, name: &str) -> Option<Mean<&N>> {
        self.reward_given_reached(name)
            .map(|mean| if self.is_certain { mean } else { Mean::Undefined })
    }

    /// The mean total of a reward over the runs that reach the target, if it was asked for. It is
    /// undefined if there are none.
    pub fn reward_given_reached(&self, name: &str) -> Option<Mean<&N>> {
        self.rewards.get(name).map(Mean::as_ref)
    }
}
