//! The arguments that say where a chain starts.

use anyhow::Result;
use clap::Args;

use crate::analysis::Starts;
use crate::format::parse_number;
use crate::present::choose_starts;
use crate::{BigRational, Chain};

#[derive(Args)]
pub(crate) struct StartArguments {
    /// A state or label to start from; may be repeated [default: the file's own start, or else all]
    #[arg(long, value_name = "STATE", allow_negative_numbers = true)]
    from: Vec<String>,

    /// Start from every state but those where the question is already settled
    #[arg(long, conflicts_with = "from")]
    all: bool,

    /// Weights for a random start, such as A=0.5,B=0.5
    #[arg(long, value_name = "WEIGHTS", conflicts_with_all = ["from", "all"])]
    #[arg(value_parser = parse_weights, allow_hyphen_values = true)]
    initial: Option<Weights>,
}

impl StartArguments {
    pub(crate) fn are_all(&self) -> bool {
        self.all
    }

    /// The starts, if any were asked for.
    pub(crate) fn choose(&self, chain: &Chain) -> Result<Option<Starts>> {
        Ok(Some(match &self.initial {
            Some(Weights(weights)) => Starts::random(chain, weights.iter().map(|(s, w)| (s, w)))?,
            None if self.all => Starts::all(),
            None if self.from.is_empty() => return Ok(None),
            None => choose_starts(chain, &self.from)?,
        }))
    }
}

// The one start of sampled runs. As a doc comment, this would replace the command's own summary.
#[derive(Args)]
pub(crate) struct Initial {
    /// The state to start from [default: the file's own start]
    #[arg(long, value_name = "STATE", allow_negative_numbers = true)]
    from: Option<String>,

    /// Weights for the start, such as A=0.5,B=0.5
    #[arg(long, value_name = "WEIGHTS", conflicts_with = "from", value_parser = parse_weights)]
    #[arg(allow_hyphen_values = true)]
    initial: Option<Weights>,
}

#[derive(Clone)]
struct Weights(Vec<(String, BigRational)>);

impl Initial {
    /// The chain, with the start that the arguments give in place of its own.
    pub(crate) fn apply(&self, chain: Chain) -> Result<Chain> {
        Ok(match (&self.from, &self.initial) {
            (Some(state), _) => chain.with_start([(state, 1)])?,
            (_, Some(Weights(weights))) => {
                chain.with_start(weights.iter().map(|(state, weight)| (state, weight)))?
            }
            _ => chain,
        })
    }
}

/// A comma ends an entry only after `=number`, so names may hold commas.
fn parse_weights(text: &str) -> Result<Weights, String> {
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
        Err("write STATE=WEIGHT for each state, as in A=0.5,B=0.5".into())
    } else {
        Ok(Weights(weights))
    }
}
