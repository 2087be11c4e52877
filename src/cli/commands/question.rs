//! The commands that ask a question. Their own options are the library's.

use std::sync::Arc;

use anyhow::Result;
use clap::Args;

use crate::Chain;
use crate::analysis::question::Ask;
use crate::cli::flattened::Flattened;
use crate::cli::input::ChainFile;
use crate::cli::rendering::Rendering;
use crate::cli::starts::Initial;
use crate::cli::study::Study;
use crate::format::Contents;
use crate::present::{Question, Starts};

// A question with the options `Q`, whose starts are given by the options `S`. As a doc comment, this would
// replace each command's own summary.
#[derive(Args)]
pub(crate) struct Asking<Q: Args, S: Args = Starts> {
    #[command(flatten)]
    question: Flattened<Q>,

    #[command(flatten)]
    starts: Flattened<S>,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,
    #[command(flatten)]
    study: Study,
}

#[derive(Args)]
pub(crate) struct NoStarts;

pub(crate) trait StartOptions: Args + Sync {
    /// The chain to ask, and where from.
    fn apply(&self, chain: Chain) -> crate::Result<(Chain, Starts)>;
}

impl StartOptions for Starts {
    fn apply(&self, chain: Chain) -> crate::Result<(Chain, Starts)> {
        Ok((chain, self.clone()))
    }
}

impl StartOptions for NoStarts {
    fn apply(&self, chain: Chain) -> crate::Result<(Chain, Starts)> {
        Ok((chain, Starts::default()))
    }
}

impl StartOptions for Initial {
    fn apply(&self, chain: Chain) -> crate::Result<(Chain, Starts)> {
        Ok((Initial::apply(self, chain)?, Starts::default()))
    }
}

impl<Q: Args + Ask + 'static, S: StartOptions> Asking<Q, S> {
    pub(crate) fn run(mut self) -> Result<()> {
        let (question, starts) = (Question(Arc::new(self.question.0)), &self.starts.0);
        let (wanted, rewards) = (
            if question.0.takes_choices() { Contents::Either } else { Contents::Chain },
            question.0.rewards(),
        );
        question.0.unknown().map_or(Ok(()), |unknown| self.file.leave_open(unknown))?;
        if let Some(scenarios) = &self.study.scenarios(&self.file)? {
            return self.file.with_family(wanted, rewards, scenarios, |family| {
                self.rendering.sweep(scenarios, |scenario, precision| {
                    let (chain, starts) = starts.apply(family.at(scenario)?.chain)?;
                    question.ask(&chain, &starts, precision)
                })
            });
        }
        let (chain, starts) = starts.apply(self.file.load_as(wanted, rewards)?.chain)?;
        self.rendering.print(self.rendering.ask(&question, &chain, &starts)?)
    }
}
