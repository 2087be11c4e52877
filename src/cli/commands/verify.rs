use std::path::PathBuf;

use anyhow::Result;

use crate::cli::flattened::Flattened;
use crate::cli::input::ChainFile;
use crate::cli::rendering::Rendering;
use crate::cli::study::Study;
use crate::cli::{output, progress, terminal};
use crate::format::Reader;
use crate::present::{Starts, write_verifications};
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
    #[command(flatten)]
    study: Study,
}

impl Verify {
    pub(crate) fn run(self) -> Result<()> {
        let (style, reader) =
            (self.rendering.style(), Reader { options: self.file.options.0.clone() });
        let properties = Properties::new().starts(self.starts.0).precision(style.precision());
        let properties = self.properties.iter().fold(properties, Properties::file);
        let properties = self.property.iter().fold(properties, |all, text| all.property(text));
        let (bytes, path) = self.file.contents()?;
        let verify = |reader: Reader| properties.clone().reader(reader).verify_bytes(&bytes, path);
        if let Some(scenarios) = &self.study.scenarios(&self.file)? {
            reader.check_free(scenarios)?;
            let all = progress::watch(|| {
                scenarios.run(|scenario| verify(reader.clone().scenario(scenario)))
            })?;
            all[0].notes.iter().for_each(terminal::note);
            return output::write_to(None, |output| {
                Ok(write_verifications(output, style, scenarios, &all)?)
            });
        }
        let found = progress::watch(|| verify(reader))?;
        found.notes.iter().for_each(terminal::note);
        output::write_to(None, |output| Ok(found.write(style, output)?))
    }
}
