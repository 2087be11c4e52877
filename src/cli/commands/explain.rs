use std::path::PathBuf;

use anyhow::Result;

use crate::cli::input::ChainFile;
use crate::cli::output::{self, has_extension, write_to};
use crate::cli::terminal;
use crate::present::{Markup, explain};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  absorb explain dungeon.csv --format markdown")]
pub(crate) struct Explain {
    /// How to write it [default: by the output's extension, or else text]
    #[arg(long, value_enum)]
    format: Option<Markup>,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    file: ChainFile,
}

impl Explain {
    pub(crate) fn run(self) -> Result<()> {
        let path = self.output.as_deref();
        output::check(path, Some(&self.file.file), ".txt, .md, .tex or .html")?;
        let markup = match self.format {
            Some(markup) => markup,
            None if has_extension(path, &["md", "markdown"]) => Markup::Markdown,
            None if has_extension(path, &["tex"]) => Markup::Latex,
            None if has_extension(path, &["html", "htm"]) => Markup::Html,
            None => Markup::Text,
        };
        let (lesson, notes) = explain(
            &self.file.load_parametric()?,
            markup,
            path.is_none() && terminal::has_styles(),
        )?;
        notes.iter().for_each(terminal::note);
        write_to(path, |output| Ok(output.write_all(lesson.as_bytes())?))
    }
}
