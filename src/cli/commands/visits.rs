use anyhow::Result;

use crate::analysis::Method;
use crate::cli::horizons::{horizons, joined};
use crate::cli::input::ChainFile;
use crate::cli::rendering::{ByLabel, Rendering};
use crate::cli::starts::StartArguments;
use crate::present::{NamedNumbers, Question};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb visits dungeon.csv --from Lobby")]
pub(crate) struct Visits {
    #[command(flatten)]
    starts: StartArguments,

    /// Count every state's visits among the first K, the start included; a list or range will do
    #[arg(long, value_name = "K", value_parser = horizons, allow_negative_numbers = true, conflicts_with = "method")]
    within: Vec<NamedNumbers>,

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

impl Visits {
    pub(crate) fn run(self) -> Result<()> {
        let (within, by_label) = (joined(self.within), self.by_label.by_label);
        let question = Question::Visits { within, by_label, method: self.method };
        self.rendering.answer(&question, &self.file, Some(&self.starts))
    }
}
