//! Asking whether a target is reached, and the typed answer.

use num_rational::BigRational;

use super::calculation::{PROBABILITY, REWARD, REWARD_GIVEN_REACHED, STEPS, STEPS_GIVEN_REACHED};
use super::question::ReachOptions;
use crate::analysis::typed::builder::{ask_from_starts, builder};
use crate::analysis::typed::mean::Mean;
use crate::analysis::typed::view::{View, answer_of};
use crate::{Chain, Named, Numeric, Result, State, StateType};

builder!(ReachQuestion(ReachOptions), from: "reach");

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
    /// target that may be missed is no error: the mean number of steps is then infinite. A `reward` whose
    /// only amounts are where a run stops is refused, since that is a `payoff`.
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

    fn reach_marked(&self, marked: Result<Vec<bool>>) -> ReachQuestion<'_, S> {
        let mut question = ReachQuestion::new(self, ReachOptions::default());
        question.0.options.target = vec![question.0.state_set(marked)];
        question
    }
}

impl<'a, S: StateType, N: Numeric> ReachQuestion<'a, S, N> {
    /// Counts the target as missed once one of these is entered. A state in both is a target.
    pub fn avoid(self, states: impl IntoIterator<Item = impl State<S>>) -> Self {
        let marked = self.0.chain.mark(states);
        self.avoid_marked(marked)
    }

    /// [`Self::avoid`] for the states that pass a test.
    pub fn avoid_where(self, test: impl FnMut(&S::Value) -> bool) -> Self {
        let marked = self.0.chain.states().map(test).collect();
        self.avoid_marked(Ok(marked))
    }

    fn avoid_marked(mut self, marked: Result<Vec<bool>>) -> Self {
        let avoided = self.0.state_set(marked);
        self.0.options.avoid.push(avoided);
        self
    }

    /// Also asks for the mean number of steps.
    pub fn steps(mut self) -> Self {
        self.0.options.steps = true;
        self
    }

    /// Also asks for the expected total of a reward on the way. Several rewards share the work.
    pub fn reward(mut self, name: &str) -> Self {
        self.0.options.reward.push(name.into());
        self
    }

    /// Pays a state reward once, for the state of the target that a run enters. It adds to each `reward`,
    /// or stands alone under its own name.
    pub fn payoff(mut self, name: &str) -> Self {
        self.0.options.payoff = Some(name.into());
        self
    }

    ask_from_starts!(Reach<S, N>, all: "every state outside the target");

    fn typed(&self, view: View<S, N>) -> Reach<S, N> {
        Reach { view }
    }
}

/// Whether and when a target is reached from one start. See [`Chain::reach`].
#[derive(Clone)]
pub struct Reach<S: StateType = Named, N: Numeric = BigRational> {
    view: View<S, N>,
}

answer_of!(Reach, view);

impl<S: StateType, N: Numeric> Reach<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.view.subject()
    }

    /// The probability of reaching the target.
    pub fn probability(&self) -> &N {
        self.view.always(PROBABILITY)
    }

    /// The mean first-passage time, if it was asked for. It is infinite if the target may be missed.
    pub fn steps(&self) -> Option<Mean<&N>> {
        self.view.mean(STEPS.at([]))
    }

    /// The mean time of the runs that reach the target, if it was asked for. It is undefined if there
    /// are none.
    pub fn steps_given_reached(&self) -> Option<Mean<&N>> {
        self.view.mean(STEPS_GIVEN_REACHED.at([]))
    }

    /// [`Self::reward_named`] for the reward that was asked for last.
    pub fn reward(&self) -> Option<Mean<&N>> {
        self.view.mean(self.view.last(REWARD)?)
    }

    /// The expected total of a reward until the target, if it was asked for. It is undefined if the
    /// target may be missed.
    pub fn reward_named(&self, name: &str) -> Option<Mean<&N>> {
        self.view.mean(self.view.named(REWARD, name)?)
    }

    /// The mean total of a reward over the runs that reach the target, if it was asked for. It is
    /// undefined if there are none.
    pub fn reward_given_reached(&self, name: &str) -> Option<Mean<&N>> {
        self.view.mean(self.view.named(REWARD_GIVEN_REACHED, name)?)
    }
}
