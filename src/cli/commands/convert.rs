use std::path::{Path, PathBuf};

use crate::Parametric;
use crate::format::{Format, Writer, first_companion, note_if_doubted};
use crate::message::quoting::printable;
use anyhow::{Result, ensure};

use crate::cli::input::ChainFile;
use crate::cli::output::{self, has_extension, write_to};
use crate::cli::terminal;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb convert dungeon.csv --to edges -o moves.csv")]
pub(crate) struct Convert {
    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    file: ChainFile,
}

impl Convert {
    pub(crate) fn run(self) -> Result<()> {
        // It may rewrite a chain in its place.
        self.destination.check(None)?;
        self.destination.write(&self.file.load_parametric()?)
    }
}

#[derive(clap::Args)]
pub(crate) struct Destination {
    /// The format to write [default: by the output's extension, or else json]
    #[arg(long, visible_alias = "format", value_name = "FORMAT")]
    to: Option<Format>,

    /// Write probabilities, with a loop for each absorbing state, in place of counts or rates
    #[arg(long)]
    probabilities: bool,

    /// Write decimals of up to N significant digits; counts become probabilities
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    digits: Option<u32>,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    pub(crate) fn check(&self, input: Option<&Path>) -> Result<()> {
        let path = self.output.as_deref();
        ensure!(
            !has_extension(path, &["tsv"]),
            "absorb writes tables with commas: give the output a name that ends in .csv"
        );
        output::check(path, input, ".json, .csv, .drn or .tra")
    }

    pub(crate) fn write(&self, chain: &Parametric) -> Result<()> {
        let path = self.output.as_deref();
        let format = self.to.or(path.and_then(Format::for_output)).unwrap_or(Format::Json);
        let mut writer = Writer::new(format).probabilities(self.probabilities);
        if let Some(digits) = self.digits {
            writer = writer.digits(digits as usize);
        }
        let notes = write_to(path, |output| {
            if !matches!(format, Format::Table | Format::Edges) {
                return Ok([writer.write_parametric(chain, output)?, None]);
            }
            let mut csv = Vec::new();
            let note = writer.write_parametric(chain, &mut csv)?;
            output.write_all(&csv)?;
            Ok([note, note_if_doubted(&csv)])
        })?;
        notes.iter().flatten().for_each(terminal::note);
        if let Some(older) = path.filter(|_| format == Format::Tra).and_then(first_companion) {
            terminal::remark(format!(
                "{} will be read with this chain: if it belongs to another, remove it and any like it",
                printable(&older.to_string_lossy())
            ));
        }
        Ok(())
    }
}
