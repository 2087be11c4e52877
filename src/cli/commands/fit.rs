use std::path::PathBuf;

use anyhow::Result;

use super::convert::Destination;
use crate::Error;
use crate::cli::flattened::Flattened;
use crate::cli::input::read_bytes;
use crate::cli::terminal;
use crate::format::{ExampleColumns, Sequences};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb fit maps.txt --order 2 -o maps.json\n  \
                        absorb fit log.csv --id member --time month --state tier\n  \
                        absorb fit journeys.csv --paths path --ends won,lost")]
pub(crate) struct Fit {
    /// A text or a workbook with sequences, a log or a table of paths, or - for standard input
    sequences: PathBuf,

    #[command(flatten)]
    options: Flattened<Sequences>,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    columns: ExampleColumns,
}

impl Fit {
    pub(crate) fn run(mut self) -> Result<()> {
        self.destination.check(Some(&self.sequences))?;
        self.options.0.examples = self.columns.try_into().map_err(anyhow::Error::msg)?;
        let mut fitted = self.options.0.fit(&read_bytes(&self.sequences)?);
        if let Err(Error::Format { file, .. }) = &mut fitted
            && self.sequences != *"-"
        {
            *file = Some(self.sequences.to_string_lossy().into());
        }
        let chain = fitted?;
        chain.notes().iter().for_each(terminal::note);
        self.destination.write(&chain.into())
    }
}
