//! [`Sequences`]: the options for fitting a chain.

use super::examples::Examples;
use super::symbols::Symbols;
use crate::Result;
use crate::format::parse_number;
use crate::format::text::selection::Selection;
use num_rational::BigRational;
use serde::Deserialize;
use std::num::NonZeroUsize;

/// How to read a text of example sequences.
///
/// ```
/// use absorb::format::{Examples, Sequences};
///
/// let mut sequences = Sequences::new();
/// let chain = sequences.fit(b"sea sand sea sea")?;
/// assert_eq!(chain.step(1).from("sea")?.get("sand")?.to_string(), "1/2");
///
/// sequences.examples = Examples::Log { state: "tier".into(), id: None, time: Some("day".into()) };
/// let chain = sequences.fit(b"day,tier\n2,paid\n1,free")?;
/// assert_eq!(chain.step(1).from("free")?.get("paid")?.to_string(), "1");
/// # Ok::<(), absorb::Error>(())
/// ```
///
/// # Errors
/// See [`Self::fit`].
///
/// # Cost
/// The time is about proportional to the length of the text, except that a log must also be put in
/// order.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Sequences {
    /// Where the sequences are.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(rename = "..examples")]
    pub examples: Examples,

    /// How many symbols a state remembers, up to 100
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", default_value = "1"))]
    pub order: NonZeroUsize,

    /// What the symbols are; without it, what the lines hold decides
    #[cfg_attr(feature = "cli", arg(long, value_enum, conflicts_with_all = ["state", "id", "time"]))]
    pub by: Option<Symbols>,

    /// Add this symbol to the end of each sequence, so that runs end as the examples do
    #[cfg_attr(feature = "cli", arg(long, value_name = "SYMBOL"))]
    pub end: Option<String>,

    /// Give rates in continuous time, from a log of the exact times of changes; dates count in days
    #[cfg_attr(feature = "cli", arg(long))]
    pub rates: bool,
    /// Look at each sequence of a log every D, and take its latest state; dates count in days
    #[cfg_attr(feature = "cli", arg(long, value_name = "D", value_parser = parse_number))]
    #[serde(deserialize_with = "some_number")]
    pub every: Option<BigRational>,
    /// Count the pairs that are K apart
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", default_value = "1"))]
    pub lag: NonZeroUsize,
    /// Add A to the count of every move among the symbols, except out of the end
    #[cfg_attr(feature = "cli", arg(long, value_name = "A", value_parser = parse_number))]
    #[serde(deserialize_with = "some_number")]
    pub prior: Option<BigRational>,
    /// Give a chain that changes with time: the first moves make the first matrix, and so on
    #[cfg_attr(feature = "cli", arg(long))]
    pub each_step: bool,
    /// Take NA, N/A, #N/A and NaN as symbols, and not as breaks in a sequence
    #[cfg_attr(feature = "cli", arg(long))]
    pub keep_na: bool,

    /// Take the plain reading of examples that are in doubt
    #[cfg_attr(feature = "cli", arg(long))]
    pub as_is: bool,

    /// The part of the file to read.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(rename = "..selection")]
    pub selection: Selection,
}

impl Default for Sequences {
    fn default() -> Self {
        let (examples, by, end, keep_na, as_is, selection) = Default::default();
        let (order, lag, (rates, every, prior, each_step)) =
            (NonZeroUsize::MIN, NonZeroUsize::MIN, Default::default());
        Self {
            examples,
            order,
            by,
            end,
            rates,
            every,
            lag,
            prior,
            each_step,
            keep_na,
            as_is,
            selection,
        }
    }
}

/// From its text.
fn some_number<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<BigRational>, D::Error> {
    Option::<String>::deserialize(deserializer)?
        .map(|text| parse_number(&text).map_err(serde::de::Error::custom))
        .transpose()
}
