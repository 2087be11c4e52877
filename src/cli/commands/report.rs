use std::path::PathBuf;

use anyhow::Result;

use crate::cli::input::ChainFile;
use crate::cli::output::{self, write_to};
use crate::cli::progress;
use crate::cli::starts::Initial;
use crate::present::report;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb report dungeon.csv --from Lobby -o dungeon.html")]
pub(crate) struct Report {
    /// The page to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    initial: Initial,

    /// The seed of the sampled runs
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u32,

    /// The page's title [default: the file's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    #[command(flatten)]
    file: ChainFile,
}

impl Report {
    pub(crate) fn run(self) -> Result<()> {
        output::check(Some(&self.output), Some(&self.file.file), ".html")?;
        let chain = self.initial.apply(self.file.load()?)?;
        let stem = self.file.file.file_stem().filter(|stem| *stem != "-");
        let title = self
            .title
            .unwrap_or(stem.map_or("Markov chain".into(), |stem| stem.to_string_lossy().into()));
        let page = progress::watch(|| report(&chain, &title, self.seed))?;
        write_to(Some(&self.output), |output| Ok(output.write_all(page.as_bytes())?))
    }
}
