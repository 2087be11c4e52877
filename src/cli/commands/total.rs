use anyhow::Result;

use crate::BigRational;
use crate::cli::horizons::{horizons, joined};
use crate::cli::input::ChainFile;
use crate::cli::rendering::Rendering;
use crate::cli::starts::StartArguments;
use crate::format::parse_number;
use crate::present::{NamedNumbers, Question};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  absorb total cohort.json --reward cost --reward qalys --within 30 --discount-rate 3%"
)]
pub(crate) struct Total {
    /// The reward to sum; may be repeated
    #[arg(long, value_name = "NAME", required = true)]
    reward: Vec<String>,

    /// Sum the first K moves, or with rates, up to the time K; a list or range will do [default: all]
    #[arg(long, value_name = "K", value_parser = horizons, allow_negative_numbers = true)]
    within: Vec<NamedNumbers>,

    /// Weigh each move by 1/(1 + R) of the one before, or with rates, the time t by e^(-Rt)
    #[arg(long, value_name = "R", value_parser = parse_number, allow_hyphen_values = true)]
    discount_rate: Option<BigRational>,

    /// Weigh each move by F of the one before
    #[arg(long, value_name = "F", value_parser = parse_number, allow_hyphen_values = true)]
    #[arg(conflicts_with = "discount_rate")]
    discount_factor: Option<BigRational>,

    #[command(flatten)]
    starts: StartArguments,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
}

impl Total {
    pub(crate) fn run(self) -> Result<()> {
        let Self { reward: rewards, discount_rate, discount_factor, .. } = self;
        let within = joined(self.within);
        let question = Question::Total { rewards, within, discount_rate, discount_factor };
        self.rendering.answer(&question, &self.file, Some(&self.starts))
    }
}
