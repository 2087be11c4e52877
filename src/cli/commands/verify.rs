use std::path::PathBuf;

use anyhow::Result;

use crate::cli::flattened::Flattened;
use crate::cli::input::{ChainFile, read_bytes};
use crate::cli::rendering::Rendering;
use crate::cli::{output, progress, terminal};
use crate::format::Reader;
use crate::present::Starts;
use crate::verify::Properties;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  absorb verify ruin.prism --set top=8 --property 'P=? [ F \"rich\" ]'\n  absorb verify brp.prism brp.props --digits 6"
)]
pub(crate) struct Verify {
    /// The name of a property in the file, or a property's text; may be repeated [default: all in the file]
    #[arg(
        long,
        value_name = "NAME_OR_TEXT",
        allow_hyphen_values = true,
        required_unless_present = "properties"
    )]
    property: Vec<String>,

    #[command(flatten)]
    starts: Flattened<Starts>,

    #[command(flatten)]
    rendering: Rendering,

    #[command(flatten)]
    file: ChainFile,

    /// A file of properties
    #[arg(help_heading = None)]
    properties: Option<PathBuf>,
}

impl Verify {
    pub(crate) fn run(self) -> Result<()> {
        let (style, path) = (self.rendering.style(), &*self.file.file);
        let properties = Properties::new()
            .reader(Reader { options: self.file.options.0 })
            .starts(self.starts.0)
            .precision(style.precision());
        let properties = self.properties.iter().fold(properties, Properties::file);
        let properties = self.property.iter().fold(properties, |all, text| all.property(text));
        let input = (path == "-").then(|| read_bytes(path)).transpose()?;
        let found = progress::watch(|| {
            input.map_or_else(
                || properties.verify_file(path),
                |bytes| properties.verify_bytes(&bytes, None),
            )
        })?;
        found.notes.iter().for_each(terminal::note);
        output::write_to(None, |output| Ok(found.write(style, output)?))
    }
}
