use anyhow::Result;

use crate::cli::input::ChainFile;
use crate::cli::rendering::{ByLabel, Rendering};
use crate::present::Question;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb stationary biomes.csv")]
pub(crate) struct Stationary {
    /// Also give this reward's long-run mean for each move, or with rates, each unit of time; may be repeated
    #[arg(long, value_name = "NAME")]
    reward: Vec<String>,

    #[command(flatten)]
    by_label: ByLabel,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
}

impl Stationary {
    pub(crate) fn run(self) -> Result<()> {
        let question =
            Question::Stationary { by_label: self.by_label.by_label, rewards: self.reward };
        self.rendering.answer(&question, &self.file, None)
    }
}
