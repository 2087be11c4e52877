use anyhow::Result;

use crate::cli::input::ChainFile;
use crate::cli::rendering::Rendering;
use crate::cli::starts::StartArguments;
use crate::present::Question;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  absorb reach biomes.csv --from Field --target Water --avoid Forest --steps"
)]
pub(crate) struct Reach {
    /// A state or label to reach; may be repeated
    #[arg(long, value_name = "STATE", required = true, allow_negative_numbers = true)]
    target: Vec<String>,

    /// A state or label that must not come first; may be repeated
    #[arg(long, value_name = "STATE", allow_negative_numbers = true)]
    avoid: Vec<String>,

    #[command(flatten)]
    starts: StartArguments,

    /// Also give the mean number of steps
    #[arg(long)]
    steps: bool,

    /// Also give the expected total of this reward on the way; may be repeated
    #[arg(long, value_name = "NAME")]
    reward: Vec<String>,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
}

impl Reach {
    pub(crate) fn run(self) -> Result<()> {
        let Self { target, avoid, steps, reward: rewards, .. } = self;
        let question = Question::Reach { target, avoid, steps, rewards };
        self.rendering.answer(&question, &self.file, Some(&self.starts))
    }
}
