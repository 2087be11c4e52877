use std::path::{Path, PathBuf};

use crate::Parametric;
use crate::format::{
    Contents, Format, Writer, first_companion, lost_by_rewriting, note_if_doubted,
};
use crate::message::quoting::printable;
use anyhow::{Result, bail, ensure};

use crate::cli::input::{ChainFile, read_bytes};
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
        let (path, options) = (self.destination.output.as_deref(), &self.file.options.0);
        // It may rewrite a chain in its place, if that loses nothing.
        self.destination.check(options.states.as_deref())?;
        self.destination.check(options.schedule.as_deref())?;
        let chain = self.file.load_as(Contents::Either, &[])?;
        if path.is_some_and(|path| output::is_input(path, &self.file.file)) {
            let is_part = options.key.is_some()
                || options.policy.is_some()
                || !options.drop.is_empty()
                || !options.selection.is_whole();
            let loss = match (is_part, self.destination.digits, self.destination.probabilities) {
                (true, ..) => Some("the parts that were not read".into()),
                (_, None, false) => lost_by_rewriting(
                    &read_bytes(&self.file.file)?,
                    &chain,
                    &self.destination.writer(&chain),
                ),
                _ => Some("its own weights".into()),
            };
            if let Some(loss) = loss {
                bail!("the output would replace the input, and lose {loss}: give it another name");
            }
        }
        self.destination.write(&chain)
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

    fn format(&self, chain: &Parametric) -> Format {
        match (self.to, self.output.as_deref().and_then(Format::for_output)) {
            (None, Some(Format::Table)) if chain.chain.model.choices.is_some() => Format::Edges,
            (chosen, by_name) => chosen.or(by_name).unwrap_or(Format::Json),
        }
    }

    fn writer(&self, chain: &Parametric) -> Writer {
        let writer = Writer::new(self.format(chain)).probabilities(self.probabilities);
        self.digits.into_iter().fold(writer, |writer, digits| writer.digits(digits as usize))
    }

    pub(crate) fn write(&self, chain: &Parametric) -> Result<()> {
        let (path, format, writer) =
            (self.output.as_deref(), self.format(chain), self.writer(chain));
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
