use anyhow::Result;

use crate::cli::input::ChainFile;
use crate::cli::rendering::Rendering;
use crate::cli::starts::StartArguments;
use crate::present::{Lever, Question};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb sensitivity dungeon.csv --from Lobby --target Boss")]
#[command(group = clap::ArgGroup::new("answer").required(true).multiple(true))]
#[command(mut_arg("wide", |wide| wide.hide(true)))]
pub(crate) struct Sensitivity {
    /// A state or label to reach; may be repeated
    #[arg(long, value_name = "STATE", group = "answer", allow_negative_numbers = true)]
    target: Vec<String>,

    /// Ask about the mean number of steps
    #[arg(long, group = "answer")]
    steps: bool,

    /// Ask about the expected total of this reward
    #[arg(long, value_name = "NAME", group = "answer", conflicts_with = "steps")]
    reward: Option<String>,

    /// What is changed
    #[arg(long, value_enum, default_value = "moves")]
    by: Lever,

    #[command(flatten)]
    starts: StartArguments,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
}

impl Sensitivity {
    pub(crate) fn run(self) -> Result<()> {
        let Self { target, steps, reward, by, .. } = self;
        let question = Question::Sensitivity { target, steps, reward, by };
        self.rendering.answer(&question, &self.file, Some(&self.starts))
    }
}
