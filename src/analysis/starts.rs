//! Where a question starts from.

use std::borrow::Cow;
use std::str::FromStr;

use dashu_ratio::RBig;
use num_rational::BigRational;

use crate::notation::numeral::parse_number;
use crate::solve::arithmetic::{Accumulator, Arithmetic, Value};
use crate::{Chain, Result};

/// Where a [`Question`](crate::present::Question) starts from. The default is the chain's own start, which
/// may be random, and if it has none, all.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Starts {
    /// A state or label to start from; may be repeated [default: the file's own start, or else all]
    #[cfg_attr(feature = "cli", arg(long, value_name = "STATE", allow_negative_numbers = true))]
    from: Vec<String>,

    /// Start from every state but those where the question is already settled
    #[cfg_attr(feature = "cli", arg(long, conflicts_with = "from"))]
    all: bool,

    /// Weights for a random start, such as A=0.5,B=0.5
    #[cfg_attr(feature = "cli", arg(long, value_name = "WEIGHTS", allow_hyphen_values = true))]
    #[cfg_attr(feature = "cli", arg(conflicts_with_all = ["from", "all"]))]
    initial: Option<StartWeights>,
}

impl Starts {
    /// Every state but those where the question is already settled.
    pub fn all() -> Self {
        Self { all: true, ..Self::default() }
    }

    /// The states that some names or labels stand for, in this order.
    pub fn each(names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { from: names.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// A start that is drawn by counts, or by probabilities that sum to 1. There is an answer from each
    /// of its states, and one for the mixture.
    pub fn random(weights: impl IntoIterator<Item = (impl Into<String>, BigRational)>) -> Self {
        let weights = weights.into_iter().map(|(name, weight)| (name.into(), weight));
        Self { initial: Some(StartWeights(weights.collect())), ..Self::default() }
    }

    pub(crate) fn are_given(&self) -> bool {
        self.all || !self.from.is_empty() || self.initial.is_some()
    }

    pub(crate) fn is_random(&self) -> bool {
        self.initial.is_some()
    }

    pub(super) fn are_all(&self) -> bool {
        self.all
    }

    pub(crate) fn choose(&self, chain: &Chain) -> Result<Choice> {
        let model = &chain.model;
        if let Some(StartWeights(weights)) = &self.initial {
            return Ok(Choice::Random(chain.distribution(weights.iter().map(|(s, w)| (s, w)))?));
        } else if self.from.is_empty() {
            return Ok(match model.start[..] {
                [(only, _)] if !self.all => Choice::Each(vec![only as usize]),
                [_, _, ..] if !self.all => Choice::Random(model.start.clone()),
                _ => Choice::All,
            });
        }
        let mut states = Vec::new();
        for name in &self.from {
            match model.state(name) {
                Ok(state) => states.push(state),
                Err(error) => match model.select(name)? {
                    none if none.is_empty() => return Err(error),
                    several => states.extend(several),
                },
            }
        }
        Ok(Choice::Each(states))
    }
}

/// As in `A=0.5,B=0.5`.
#[derive(Clone, Debug)]
pub(crate) struct StartWeights(pub(crate) Vec<(String, BigRational)>);

impl FromStr for StartWeights {
    type Err = &'static str;

    /// A comma ends an entry only after `=number`, so names may hold commas.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (mut weights, mut start, mut end) = (Vec::new(), 0, 0);
        for part in text.split(',') {
            end += part.len();
            if let Some((name, weight)) = text[start..end].rsplit_once('=')
                && let Ok(weight) = parse_number(weight)
            {
                weights.push((name.trim().into(), weight));
                start = end + 1;
            }
            end += 1;
        }
        if start < end {
            Err("write STATE=WEIGHT for each state, as in A=0.5,B=0.5")
        } else {
            Ok(Self(weights))
        }
    }
}

/// The starts of a question in a chain. Mixtures have positive probabilities, by ascending state.
pub(crate) enum Choice {
    All,
    Each(Vec<usize>),
    /// An answer from each state, and then one for the mixture.
    Random(Vec<(u32, RBig)>),
    /// Only the one for the mixture.
    Mixture(Vec<(u32, RBig)>),
}

impl Choice {
    /// For a question whose records are not about starts.
    pub(crate) const NONE: Self = Self::Each(Vec::new());

    pub(super) fn states(
        &self,
        all: impl FnOnce() -> Result<Vec<usize>>,
    ) -> Result<Cow<'_, [usize]>> {
        Ok(match self {
            Self::All => all()?.into(),
            Self::Each(states) => states.into(),
            Self::Random(shares) | Self::Mixture(shares) => {
                shares.iter().map(|(state, _)| *state as usize).collect()
            }
        })
    }

    /// The `states` are those of the choice, ascending and distinct.
    pub(super) fn origins<'a>(&'a self, states: &'a [usize]) -> Origins<'a> {
        let mixture = match self {
            Self::All | Self::Each(_) => None,
            Self::Random(shares) | Self::Mixture(shares) => Some(&shares[..]),
        };
        Origins { states, mixture, lists_states: !matches!(self, Self::Mixture(_)) }
    }

    pub(super) fn is_listed(&self) -> bool {
        match self {
            Self::Each(states) => states.len() != 1,
            other => !matches!(other, Self::Mixture(_)),
        }
    }
}

/// Distinct states to start from, and the *subjects* that are answered for: each of those states,
/// and then their mixture.
#[derive(Clone, Copy)]
pub(crate) struct Origins<'a> {
    pub(crate) states: &'a [usize],
    /// The same states with their probabilities, if there is a mixture.
    pub(crate) mixture: Option<&'a [(u32, RBig)]>,
    /// Whether the states themselves are subjects.
    pub(crate) lists_states: bool,
}

impl<'a> Origins<'a> {
    pub(crate) fn each(states: &'a [usize]) -> Self {
        Self { states, mixture: None, lists_states: true }
    }

    /// The states that are subjects.
    pub(crate) fn listed(self) -> &'a [usize] {
        if self.lists_states { self.states } else { &[] }
    }

    pub(crate) fn subject_count(self) -> usize {
        self.listed().len() + usize::from(self.mixture.is_some())
    }

    /// Each subject's state, or `None` for the mixture.
    pub(crate) fn subjects(self) -> impl Iterator<Item = Option<usize>> + Clone {
        self.listed().iter().copied().map(Some).chain(self.mixture.map(|_| None))
    }

    /// The states that a subject may start in.
    pub(crate) fn support(self, subject: usize) -> &'a [usize] {
        self.listed().get(subject..=subject).unwrap_or(self.states)
    }

    /// The same states with their probabilities.
    pub(crate) fn distribution(self, subject: usize) -> Cow<'a, [(u32, RBig)]> {
        match self.listed().get(subject) {
            Some(&state) => vec![(state as u32, RBig::ONE)].into(),
            None => self.mixture.unwrap_or_default().into(),
        }
    }

    /// The mean at a subject's start of a value for each state.
    pub(crate) fn mean<A: Arithmetic>(
        self,
        subject: usize,
        values: &[A::Value],
        arithmetic: &A,
    ) -> A::Value {
        let mut sum = <A::Value as Value>::Sum::default();
        self.distribution(subject).iter().for_each(|(state, share)| {
            sum.add(arithmetic.times_fraction(&values[*state as usize], share))
        });
        sum.take()
    }

    /// A subject's distribution as the start of a walk, without the states that have no place in it.
    pub(crate) fn placed(
        self,
        subject: usize,
        place: impl Fn(usize) -> Option<u32>,
    ) -> Vec<(u32, RBig)> {
        let placed = |(state, share): &(u32, RBig)| Some((place(*state as usize)?, share.clone()));
        self.distribution(subject).iter().filter_map(placed).collect()
    }
}
