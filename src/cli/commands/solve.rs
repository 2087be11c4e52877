use anyhow::Result;

use crate::analysis::Method;
use crate::cli::input::ChainFile;
use crate::cli::rendering::{ByLabel, Rendering};
use crate::cli::starts::StartArguments;
use crate::present::Question;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb solve dungeon.csv --from Lobby --variance")]
pub(crate) struct Solve {
    #[command(flatten)]
    starts: StartArguments,

    /// Also give the variance of the number of steps, and of each reward
    #[arg(long)]
    variance: bool,

    /// Also give the mean steps and rewards of the runs that end in each outcome
    #[arg(long)]
    by_outcome: bool,

    /// Also give the expected total of this reward; may be repeated
    #[arg(long, value_name = "NAME")]
    reward: Vec<String>,

    /// How to solve; the answer is the same
    #[arg(long, value_enum, default_value = "fast")]
    method: Method,

    #[command(flatten)]
    by_label: ByLabel,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
}

impl Solve {
    pub(crate) fn run(self) -> Result<()> {
        let Self { variance, by_outcome, method, reward: rewards, .. } = self;
        let by_label = self.by_label.by_label;
        let question = Question::Solve { variance, by_outcome, by_label, rewards, method };
        self.rendering.answer(&question, &self.file, Some(&self.starts))
    }
}
