use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::analysis::ObjectiveOptions;
use crate::chain::Scenario;
use crate::cli::flattened::Flattened;
use crate::cli::input::ChainFile;
use crate::cli::output::{self, write_to};
use crate::cli::progress;
use crate::cli::starts::Initial;
use crate::cli::study::Study;
use crate::format::Contents;
use crate::present::{objective_page, report};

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
    #[command(flatten)]
    study: Study,
    #[command(flatten, next_help_heading = "The objective of a sweep")]
    objective: Flattened<ObjectiveOptions>,
}

impl Report {
    pub(crate) fn run(self) -> Result<()> {
        output::check(Some(&self.output), Some(&self.file.file), ".html")?;

        let stem = self.file.file.file_stem().filter(|stem| *stem != "-");
        let title = self
            .title
            .unwrap_or(stem.map_or("Markov chain".into(), |stem| stem.to_string_lossy().into()));
        let objective = &self.objective.0;
        let page = match &self.study.scenarios(&self.file)? {
            Some(scenarios) => self.file.with_family(
                Contents::Chain,
                objective.reward.as_slice(),
                scenarios,
                |family| {
                    let chain_in =
                        |scenario: Scenario| self.initial.apply(family.at(scenario)?.to_chain()?);
                    Ok(progress::watch(|| objective_page(objective, scenarios, &title, &chain_in))?)
                },
            )?,
            None => {
                ensure!(
                    objective.is_a_chance() && objective.target.is_empty(),
                    "a report draws an objective against a swept name: pass --sweep NAME=VALUES"
                );
                let chain = self.initial.apply(self.file.load()?)?;
                progress::watch(|| report(&chain, &title, self.seed))?
            }
        };
        write_to(Some(&self.output), |output| Ok(output.write_all(page.as_bytes())?))
    }
}
