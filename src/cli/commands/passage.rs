use anyhow::Result;

use crate::cli::input::ChainFile;
use crate::cli::rendering::Rendering;
use crate::cli::starts::StartArguments;
use crate::present::Question;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb passage biomes.csv --wide")]
#[command(mut_arg("from", |from| from.help("A state or label to start from; may be repeated [default: all]")))]
pub(crate) struct Passage {
    #[command(flatten)]
    starts: StartArguments,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
}

impl Passage {
    pub(crate) fn run(self) -> Result<()> {
        self.rendering.answer(&Question::Passage, &self.file, Some(&self.starts))
    }
}
