use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use super::convert::Destination;
use crate::Error;
use crate::cli::input::read_bytes;
use crate::cli::terminal;
use crate::format::{Examples, Occurrences, Sequences, Symbols};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb fit maps.txt --order 2 -o maps.json\n  \
                        absorb fit log.csv --id member --time month --state tier\n  \
                        absorb fit journeys.csv --paths path --ends won,lost")]
pub(crate) struct Fit {
    /// A text with one sequence on each line, a log or a table of paths, or - for standard input
    sequences: PathBuf,

    /// How many symbols a state remembers, up to 100
    #[arg(long, value_name = "K", default_value = "1")]
    order: NonZeroUsize,

    /// What the symbols are [default: by what the lines hold]
    #[arg(long, value_enum, conflicts_with = "state")]
    by: Option<Symbols>,

    /// Add this symbol to the end of each sequence, so that runs end as the examples do
    #[arg(long, value_name = "SYMBOL")]
    end: Option<String>,

    /// Take NA, N/A, #N/A and NaN as symbols, and not as breaks in a sequence
    #[arg(long)]
    keep_na: bool,

    /// Take the plain reading of examples that are in doubt
    #[arg(long)]
    as_is: bool,

    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    columns: Columns,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tables")]
struct Columns {
    /// Read a log with one observation on each line, and its states in this column
    #[arg(long, value_name = "COLUMN")]
    state: Option<String>,

    /// The log's column that says which sequence a line belongs to
    #[arg(long, value_name = "COLUMN", requires = "state", conflicts_with_all = ["paths", "by"])]
    id: Option<String>,

    /// The log's column of numbers or ISO 8601 times [default: the file's order]
    #[arg(long, value_name = "COLUMN", requires = "state", conflicts_with_all = ["paths", "by"])]
    time: Option<String>,

    /// Read a table with a whole sequence in each cell of this column
    #[arg(long, value_name = "COLUMN", conflicts_with = "state")]
    paths: Option<String>,

    /// The column that says how often each path occurred
    #[arg(long, value_name = "COLUMN", requires = "paths", conflicts_with = "state")]
    count: Option<String>,

    /// Columns that say how often each path went on to the state of that name
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "paths")]
    #[arg(conflicts_with_all = ["count", "state"])]
    ends: Vec<String>,
}

impl Columns {
    fn into_examples(self) -> Examples {
        let occurrences = match self.count {
            Some(column) => Occurrences::Count(column),
            None if self.ends.is_empty() => Occurrences::Once,
            None => Occurrences::Ends(self.ends),
        };
        match (self.state, self.paths) {
            (Some(state), _) => Examples::Log { state, id: self.id, time: self.time },
            (_, Some(column)) => Examples::Paths { column, occurrences },
            _ => Examples::Lines,
        }
    }
}

impl Fit {
    pub(crate) fn run(self) -> Result<()> {
        self.destination.check(Some(&self.sequences))?;
        let Self { order, by, end, keep_na, as_is, columns, .. } = self;
        let sequences =
            Sequences { examples: columns.into_examples(), order, by, end, keep_na, as_is };
        let mut fitted = sequences.fit(&read_bytes(&self.sequences)?);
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
