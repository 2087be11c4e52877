use std::path::PathBuf;

use anyhow::Result;

use crate::cli::input::ChainFile;
use crate::cli::output::{self, has_extension, write_to};
use crate::cli::starts::Initial;
use crate::cli::terminal;
use crate::format::Contents;
use crate::present::Diagram;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb graph dungeon.csv --from Lobby -o dungeon.svg")]
pub(crate) struct Graph {
    #[command(flatten)]
    initial: Initial,

    /// What to write [default: svg if the output's name ends so, or else dot]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    file: ChainFile,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Dot,
    Svg,
}

impl Graph {
    pub(crate) fn run(self) -> Result<()> {
        let path = self.output.as_deref();
        output::check(path, Some(&self.file.file), ".svg or .dot")?;
        let diagram =
            Diagram::new(&self.initial.apply(self.file.load_as(Contents::Either, &[])?.chain)?);
        let by_name = if has_extension(path, &["svg"]) { Format::Svg } else { Format::Dot };
        let picture = match self.format.unwrap_or(by_name) {
            Format::Dot => diagram.to_dot(),
            Format::Svg => diagram.to_svg(),
        };
        diagram.remark().into_iter().for_each(terminal::remark);
        write_to(path, |output| Ok(output.write_all(picture.as_bytes())?))
    }
}
