use anyhow::Result;

use crate::cli::horizons::{horizons, joined, levels};
use crate::cli::input::ChainFile;
use crate::cli::rendering::Rendering;
use crate::cli::starts::StartArguments;
use crate::present::{NamedNumbers, Question};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  absorb time dungeon.csv --from Lobby --within 5 --quantile 0.9"
)]
pub(crate) struct Time {
    #[command(flatten)]
    starts: StartArguments,

    /// A state or label to wait for; may be repeated [default: any outcome]
    #[arg(long, value_name = "STATE", allow_negative_numbers = true)]
    target: Vec<String>,

    /// Give the chance of at most K steps, or with rates, the time K; a list or range will do
    #[arg(long, value_name = "K", value_parser = horizons, allow_negative_numbers = true)]
    within: Vec<NamedNumbers>,

    /// Give the chance of exactly K steps; a list or range will do, such as 1..90
    #[arg(long, value_name = "K", value_parser = horizons, allow_negative_numbers = true)]
    at: Vec<NamedNumbers>,

    /// Give the fewest steps that suffice with chance Q; a list will do [default: 0.5,0.9,0.99]
    #[arg(long, value_name = "Q", value_parser = levels)]
    quantile: Vec<NamedNumbers>,

    /// Measure the total of this reward in place of the steps; may be repeated
    #[arg(long, value_name = "NAME")]
    reward: Vec<String>,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
}

impl Time {
    pub(crate) fn run(self) -> Result<()> {
        let [within, at, levels] = [self.within, self.at, self.quantile].map(joined);
        let question =
            Question::Time { target: self.target, within, at, levels, rewards: self.reward };
        self.rendering.answer(&question, &self.file, Some(&self.starts))
    }
}
