//! What the questions' builders share: their fields, their precision, and the ways to ask them.

use std::marker::PhantomData;
use std::sync::Arc;

use super::view::View;
use crate::analysis::powers::continuous::no_fraction;
use crate::analysis::question::{Ask, answer};
use crate::analysis::starts::Choice;
use crate::analysis::state_set::StateSet;
use crate::{Chain, Error, Numeric, Precision, Result, StateType};

/// A question's options, with the chain and the type of number that they are for.
#[derive(Debug)]
pub(crate) struct Draft<'a, S: StateType, O, N> {
    pub(crate) chain: &'a Chain<S>,
    pub(crate) options: O,
    precision: Precision,
    /// The first mistake in building it, which is reported when it is asked.
    mistake: Option<Error>,
    number: PhantomData<N>,
}

impl<'a, S: StateType, O: Ask, N: Numeric> Draft<'a, S, O, N> {
    pub(crate) fn new(chain: &'a Chain<S>, options: O) -> Self {
        Self { chain, options, precision: Precision::Exact, mistake: None, number: PhantomData }
    }

    pub(crate) fn to<M>(self, precision: Precision) -> Draft<'a, S, O, M> {
        let Self { chain, options, mistake, .. } = self;
        Draft { chain, options, precision, mistake, number: PhantomData }
    }

    pub(crate) fn with(&self, options: O) -> Self {
        Self { options, mistake: self.mistake.clone(), ..*self }
    }

    /// Gives the value of a result, and keeps its error for later.
    pub(crate) fn checked<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| _ = self.mistake.get_or_insert(error)).ok()
    }

    pub(crate) fn state_set(&mut self, marked: Result<Vec<bool>>) -> StateSet {
        StateSet::Marked(self.checked(marked).unwrap_or_default())
    }

    /// A view of each record of the answer.
    pub(crate) fn ask(
        &self,
        choice: &Choice,
    ) -> Result<impl Iterator<Item = View<S, N>> + use<'a, S, O, N>> {
        if let Some(mistake) = &self.mistake {
            return Err(mistake.clone());
        } else if !N::HOLDS_DECIMALS && !self.options.is_rational(&self.chain.model) {
            self.chain.model.check_numbers("with rates, the answer at a given time")?;
            return Err(no_fraction());
        }
        let (chain, mut table) =
            (self.chain, answer(&self.options, self.chain, choice, self.precision)?);
        table.numbers_mut().for_each(N::adopt);
        let table = Arc::new(table);
        Ok((0..table.len()).map(move |record| View::new(chain.clone(), table.clone(), record)))
    }
}

/// Defines the builder that a method of the chain returns, with its choice of precision.
macro_rules! builder {
    ($question:ident($options:ty), from: $method:literal) => {
        builder!($question($options), see: concat!("Chain::", $method));
    };
    ($question:ident($options:ty), see: $path:expr) => {
        #[doc = concat!("See [`", $path, "`].")]
        #[derive(Debug)]
        #[must_use = "a question does nothing until it is asked, as with `all`"]
        pub struct $question<'a, S: $crate::StateType = $crate::Named, N = $crate::BigRational>(
            pub(crate) $crate::analysis::typed::builder::Draft<'a, S, $options, N>,
        );

        impl<'a, S: $crate::StateType, N: $crate::Numeric> $question<'a, S, N> {
            pub(crate) fn new(chain: &'a $crate::Chain<S>, options: $options) -> Self {
                Self($crate::analysis::typed::builder::Draft::new(chain, options))
            }

            /// Asks for decimals of so many significant digits in place of fractions. They are exactly
            /// the digits of the rounded fraction, but their cost does not grow with its length.
            pub fn digits(self, digits: usize) -> $question<'a, S, $crate::Decimal> {
                $question(self.0.to($crate::Precision::Digits(digits)))
            }

            /// Chooses the precision while the program runs.
            pub fn precision(
                self,
                precision: $crate::Precision,
            ) -> $question<'a, S, $crate::Number> {
                $question(self.0.to(precision))
            }
        }
    };
}
pub(crate) use builder;

/// Gives a builder with a method `typed(view)` its ways of being asked.
macro_rules! ask_from_starts {
    ($answer:ty, all: $all:literal) => {
        /// The answer from one start.
        ///
        /// # Errors
        /// If the chain has no such state, label or reward, or the work is past a limit.
        pub fn from(&self, start: impl $crate::State<S>) -> $crate::Result<$answer> {
            Ok(self.from_each([start])?.remove(0))
        }

        /// The answers from several starts, in their order. This is cheaper than asking one by one.
        pub fn from_each(
            &self,
            starts: impl IntoIterator<Item = impl $crate::State<S>>,
        ) -> $crate::Result<Vec<$answer>> {
            let states = starts.into_iter().map(|start| self.0.chain.position(start));
            self.answers($crate::analysis::starts::Choice::Each(
                states.collect::<$crate::Result<_>>()?,
            ))
        }

        #[doc = concat!("The answers from ", $all, ", in order.")]
        pub fn all(&self) -> $crate::Result<Vec<$answer>> {
            self.answers($crate::analysis::starts::Choice::All)
        }

        /// The answer from a start that is drawn by counts, or by probabilities that sum to 1.
        pub fn from_distribution(
            &self,
            weights: impl IntoIterator<Item = (impl $crate::State<S>, impl $crate::Weight)>,
        ) -> $crate::Result<$answer> {
            let shares = self.0.chain.distribution(weights)?;
            Ok(self.answers($crate::analysis::starts::Choice::Mixture(shares))?.remove(0))
        }

        /// The answer from the chain's own start, which may be random.
        pub fn from_start(&self) -> $crate::Result<$answer> {
            let shares = self.0.chain.model.own_start()?.into();
            Ok(self.answers($crate::analysis::starts::Choice::Mixture(shares))?.remove(0))
        }

        fn answers(
            &self,
            choice: $crate::analysis::starts::Choice,
        ) -> $crate::Result<Vec<$answer>> {
            Ok(self.0.ask(&choice)?.map(|view| self.typed(view)).collect())
        }
    };
}
pub(crate) use ask_from_starts;

/// Gives a builder whose options have `by_label` that method.
macro_rules! by_label {
    ($doc:literal) => {
        #[doc = $doc]
        pub fn by_label(mut self) -> Self {
            self.0.checked($crate::analysis::labels::check(&self.0.chain.model));
            self.0.options.by_label = true;
            self
        }
    };
}
pub(crate) use by_label;
