use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::analysis::BestOptions;
use crate::cli::flattened::Flattened;
use crate::cli::input::ChainFile;
use crate::cli::output::{self, write_to};
use crate::cli::rendering::Rendering;
use crate::cli::study::Study;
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
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["sweep", "scenarios"])]
    output: Option<PathBuf>,

    #[command(flatten)]
    starts: Flattened<Starts>,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
    #[command(flatten)]
    study: Study,
}

impl Best {
    pub(crate) fn run(self) -> Result<()> {
        let (path, options) = (self.output.as_deref(), &self.file.options.0);
        for input in [Some(&self.file.file), options.states.as_ref()] {
            output::check(path, input.map(|input| &**input), ".csv")?;
        }
        let question =
            Question(Arc::new(BestOptions { whole_policy: path.is_some(), ..self.question.0 }));
        let (rewards, starts) = (question.0.rewards(), &self.starts.0);
        if let Some(scenarios) = &self.study.scenarios(&self.file)? {
            return self.file.with_family(Contents::Process, rewards, scenarios, |family| {
                self.rendering.sweep(scenarios, |scenario, precision| {
                    question.ask(&family.at(scenario)?, starts, precision)
                })
            });
        }
        let process = self.file.load_as(Contents::Process, rewards)?;
        let answer = self.rendering.ask(&question, &process.chain, starts)?;
        if let Some(policy) = answer.policy() {
            write_to(path, |output| Ok(policy.write_csv(output)?))?;
        }
        if path.is_none_or(|path| path != "-") {
            self.rendering.print(answer)?;
        }
        if self.rendering.is_for_people() {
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
