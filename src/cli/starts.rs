//! The arguments that give a chain one start.

use clap::Args;

use crate::Chain;
use crate::analysis::starts::StartWeights;

// The one start of sampled runs. As a doc comment, this would replace the command's own summary.
#[derive(Args)]
pub(crate) struct Initial {
    /// The state to start from [default: the file's own start]
    #[arg(long, value_name = "STATE", allow_negative_numbers = true)]
    from: Option<String>,

    /// Weights for the start, such as A=0.5,B=0.5
    #[arg(long, value_name = "WEIGHTS", conflicts_with = "from")]
    #[arg(allow_hyphen_values = true)]
    initial: Option<StartWeights>,
}

impl Initial {
    /// The chain, with the start that the arguments give in place of its own.
    pub(crate) fn apply(&self, chain: Chain) -> crate::Result<Chain> {
        Ok(match (&self.from, &self.initial) {
            (Some(state), _) => chain.with_start([(state, 1)])?,
            (_, Some(StartWeights(weights))) => {
                chain.with_start(weights.iter().map(|(state, weight)| (state, weight)))?
            }
            _ => chain,
        })
    }
}
