use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::analysis::BestOptions;
use crate::analysis::question::Ask;
use crate::cli::flattened::Flattened;
use crate::cli::input::ChainFile;
use crate::cli::output::{self, write_to};
use crate::cli::rendering::Rendering;
use crate::cli::terminal;
use crate::format::Contents;
use crate::message::quoting::printable;
use crate::present::{Question, Starts};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  absorb best shop.csv --max --reward gold --discount-factor 0.9 -o policy.csv\n  \
    absorb best duel.csv --max --target won --opponent theirs --from start"
)]
pub(crate) struct Best {
    #[command(flatten)]
    question: Flattened<BestOptions>,

    /// Write the action of every state that has a choice, as CSV that --policy reads
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    starts: Flattened<Starts>,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
}

impl Best {
    pub(crate) fn run(self) -> Result<()> {
        let (path, options) = (self.output.as_deref(), &self.file.options.0);
        for input in [Some(&self.file.file), options.states.as_ref()] {
            output::check(path, input.map(|input| &**input), ".csv")?;
        }
        let question = BestOptions { whole_policy: path.is_some(), ..self.question.0 };
        let (process, makes_a_chain) =
            (self.file.load_as(Contents::Process, question.rewards())?, question.within.is_none());
        let answer =
            self.rendering.ask(&Question(Arc::new(question)), &process.chain, &self.starts.0)?;
        if let Some(policy) = answer.policy() {
            write_to(path, |output| Ok(policy.write_csv(output)?))?;
        }
        if path.is_none_or(|path| path != "-") {
            self.rendering.print(answer)?;
        }
        if makes_a_chain && self.rendering.is_for_people() {
            terminal::remark(match path {
                Some(path) => format!("pass --policy {} to any other command, to ask about the chain that it makes", printable(&path.to_string_lossy())),
                None => "-o FILE saves the whole policy, and --policy FILE then makes a chain of it for any other command".into(),
            });
        }
        // The process is about to end, and freeing a large model would take a tenth of its time.
        std::mem::forget(process);
        Ok(())
    }
}
