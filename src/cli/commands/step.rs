use anyhow::Result;

use crate::cli::horizons::{horizons, joined};
use crate::cli::input::ChainFile;
use crate::cli::rendering::{ByLabel, Rendering};
use crate::cli::starts::StartArguments;
use crate::present::{NamedNumbers, Question};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb step biomes.csv --from Field -k 0..10 --wide")]
pub(crate) struct Step {
    /// The number of steps, or with rates, the time; a list or range will do, such as 0..30
    #[arg(short = 'k', long, value_name = "K", value_parser = horizons, allow_negative_numbers = true, required = true)]
    steps: Vec<NamedNumbers>,

    #[command(flatten)]
    starts: StartArguments,

    #[command(flatten)]
    by_label: ByLabel,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
}

impl Step {
    pub(crate) fn run(self) -> Result<()> {
        let (horizons, by_label) = (joined(self.steps), self.by_label.by_label);
        let question = Question::Step { horizons, by_label, is_listed: self.starts.are_all() };
        self.rendering.answer(&question, &self.file, Some(&self.starts))
    }
}
