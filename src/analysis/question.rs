//! What the questions' builders share: their fields, their precision, and the ways to ask them.

use crate::chain::model::Model;

/// Defines the builder that a method of the chain returns, with its choice of precision.
macro_rules! question {
    ($question:ident($options:ty), from: $method:literal) => {
        #[doc = concat!("See [`Chain::", $method, "`].")]
        #[derive(Debug)]
        #[must_use = "a question does nothing until it is asked, as with `all`"]
        pub struct $question<'a, S: $crate::StateType = $crate::Named, N = $crate::BigRational> {
            chain: &'a $crate::Chain<S>,
            options: $options,
            precision: $crate::Precision,
            number: std::marker::PhantomData<N>,
        }

        impl<'a, S: $crate::StateType, N: $crate::Numeric> $question<'a, S, N> {
            fn new(chain: &'a $crate::Chain<S>, options: $options) -> Self {
                let precision = $crate::Precision::Exact;
                Self { chain, options, precision, number: std::marker::PhantomData }
            }

            /// Asks for decimals of so many significant digits in place of fractions. They are exactly
            /// the digits of the rounded fraction, but their cost does not grow with its length.
            pub fn digits(self, digits: usize) -> $question<'a, S, $crate::Decimal> {
                $question { precision: $crate::Precision::Digits(digits), ..self.retyped() }
            }

            /// Chooses the precision while the program runs.
            pub fn precision(
                self,
                precision: $crate::Precision,
            ) -> $question<'a, S, $crate::Number> {
                $question { precision, ..self.retyped() }
            }

            pub(crate) fn retyped<M: $crate::Numeric>(self) -> $question<'a, S, M> {
                $question { precision: self.precision, ..$question::new(self.chain, self.options) }
            }
        }
    };
}
pub(super) use question;

/// Gives a question with `chain`, `answer(origins)` and `all_starts()` its ways of being asked.
macro_rules! ask_from_starts {
    ($answer:ty, all: $all:literal) => {
        /// The answer from one start.
        ///
        /// # Errors
        /// If the chain has no such state, label or reward, or the work is past a limit.
        pub fn from(&self, start: impl $crate::State<S>) -> $crate::Result<$answer> {
            let states = [self.chain.position(start)?];
            Ok(self.answer($crate::analysis::starts::Origins::each(&states))?.remove(0))
        }

        /// The answers from several starts, in their order. This is cheaper than asking one by one.
        pub fn from_each(
            &self,
            starts: impl IntoIterator<Item = impl $crate::State<S>>,
        ) -> $crate::Result<Vec<$answer>>
        where
            $answer: Clone,
        {
            Ok(self.ask(&$crate::analysis::Starts::each(self.chain, starts)?)?.results)
        }

        #[doc = concat!("The answers from ", $all, ", in order.")]
        pub fn all(&self) -> $crate::Result<Vec<$answer>> {
            self.answer($crate::analysis::starts::Origins::each(&self.all_starts()?))
        }

        /// The answer from a start that is drawn by counts, or by probabilities that sum to 1.
        pub fn from_distribution(
            &self,
            weights: impl IntoIterator<Item = (impl $crate::State<S>, impl $crate::Weight)>,
        ) -> $crate::Result<$answer> {
            self.mixed(&self.chain.distribution(weights)?)
        }

        /// The answer from the chain's own start, which may be random.
        pub fn from_start(&self) -> $crate::Result<$answer> {
            self.mixed(self.chain.model.own_start()?)
        }

        pub(crate) fn mixed(
            &self,
            mixture: &[(u32, dashu_ratio::RBig)],
        ) -> $crate::Result<$answer> {
            $crate::analysis::starts::answer_mixture(mixture, |origins| self.answer(origins))
        }

        /// The answers from starts that are chosen while the program runs.
        pub fn ask(
            &self,
            starts: &$crate::analysis::Starts,
        ) -> $crate::Result<$crate::analysis::Answers<$answer>>
        where
            $answer: Clone,
        {
            starts.check(self.chain)?;
            let all = || self.all_starts();
            $crate::analysis::starts::answer_starts(starts, all, |origins| self.answer(origins))
        }
    };
}
pub(super) use ask_from_starts;

/// The states that are not marked.
pub(super) fn unmarked(marked: &[bool]) -> Vec<usize> {
    (0..marked.len()).filter(|&state| !marked[state]).collect()
}

/// A target, or without one, the states of the outcomes.
pub(super) fn target_or_outcomes(
    model: &Model,
    target: &Option<crate::Result<Vec<bool>>>,
) -> crate::Result<Vec<bool>> {
    let is_outcome = |state| model.classes().outcome_of(state).is_some();
    target.clone().unwrap_or_else(|| Ok((0..model.len()).map(is_outcome).collect()))
}
