use std::hash::{BuildHasher, RandomState};

use anyhow::Result;

use crate::cli::input::{ChainFile, parse_count};
use crate::cli::starts::Initial;
use crate::cli::{output, progress, terminal};
use crate::present::{Layout, Sampling};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  absorb sample biomes.csv --seed 42 --from Field --length 20 --end-in Water"
)]
pub(crate) struct Sample {
    /// The seed of the mulberry32 generator [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,

    #[command(flatten)]
    initial: Initial,

    /// The number of states in each run [default: until an absorbing state]
    #[arg(long, value_name = "T", value_parser = parse_count)]
    length: Option<u64>,

    /// The number of runs
    #[arg(long, value_name = "R", default_value = "1", value_parser = parse_count)]
    runs: u64,

    /// Draw only runs that end in this state or label; may be repeated
    #[arg(long, value_name = "STATE", allow_negative_numbers = true)]
    end_in: Vec<String>,

    /// Draw only runs that first get to their end at the full length [default end: any absorbing state]
    #[arg(long, requires = "length")]
    first_arrival: bool,

    /// What to put between states in text [default: a space, or ", " if a name has one]
    #[arg(long, value_name = "TEXT")]
    separator: Option<String>,

    /// How to print the runs
    #[arg(long, value_enum, default_value = "text")]
    format: Layout,

    #[command(flatten)]
    file: ChainFile,
}

impl Sample {
    pub(crate) fn run(self) -> Result<()> {
        let chain = self.initial.apply(self.file.load()?)?;
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) as u32);
        let Self { runs: count, length, end_in, first_arrival, .. } = self;
        let sampling = Sampling { seed, count, length, end_in, first_arrival };
        let (runs, note) = progress::watch(|| sampling.runs(chain))?;
        note.iter().for_each(terminal::note);
        if self.seed.is_none() {
            terminal::remark(format!("the seed is {seed}; --seed {seed} repeats this"));
        }
        output::write_to(None, |output| {
            Ok(runs.write(self.format, self.separator.as_deref(), output)?)
        })
    }
}
