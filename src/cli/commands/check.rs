use anyhow::Result;

use crate::cli::input::ChainFile;
use crate::cli::rendering::Rendering;
use crate::cli::starts::Initial;
use crate::present::Question;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb check biomes.csv --from Field")]
#[command(mut_arg("wide", |wide| wide.hide(true)))]
pub(crate) struct Check {
    #[command(flatten)]
    initial: Initial,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
}

impl Check {
    pub(crate) fn run(self) -> Result<()> {
        let chain = self.initial.apply(self.file.load()?)?;
        self.rendering.print(&Question::Check, &chain, None)
    }
}
