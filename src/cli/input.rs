//! The arguments that commands share: the chain file, and counts.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::format::{Contents, Options, Reader, parse_number};
use crate::{BigRational, Chain, Parametric};
use anyhow::{Context, Result};
use clap::Args;
use num_traits::ToPrimitive;

use crate::cli::flattened::Flattened;
use crate::cli::{progress, terminal};

#[derive(Args)]
pub(crate) struct ChainFile {
    /// The chain, in any supported format, or - for standard input
    pub file: PathBuf,

    #[command(flatten)]
    pub(crate) options: Flattened<Options>,
}

impl ChainFile {
    /// For the commands that need numbers.
    pub(crate) fn load(&self) -> Result<Chain> {
        Ok(self.load_parametric()?.to_chain()?)
    }

    pub(crate) fn load_parametric(&self) -> Result<Parametric> {
        self.load_as(Contents::Chain, &[])
    }

    /// For a command that uses some rewards. Unless a chain is `wanted`, the model may have choices.
    pub(crate) fn load_as(&self, wanted: Contents, rewards: &[String]) -> Result<Parametric> {
        let reader = Reader {
            options: Options { wanted, rewards_in_use: rewards.into(), ..self.options.0.clone() },
        };
        let input = (self.file == Path::new("-")).then(|| read_bytes(&self.file)).transpose()?;
        let chain = progress::watch(|| {
            input.map_or_else(
                || reader.open_parametric(&self.file),
                |bytes| reader.read_parametric(&bytes),
            )
        })?;
        chain.notes().iter().for_each(terminal::note);
        Ok(chain)
    }
}

/// A file's contents, or for `-` those of standard input.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = match path == "-" {
        true => std::io::stdin().read_to_end(&mut bytes).map(|_| bytes),
        false => std::fs::read(path),
    };
    read.with_context(|| {
        format!("cannot read {}", crate::message::quoting::printable(&path.to_string_lossy()))
    })
}

/// A count such as `12` or `1e6`.
pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    let number = parse_number(text).ok().filter(BigRational::is_integer);
    number
        .and_then(|number| number.numer().to_u64())
        .ok_or(format!("give a whole number from 0 to {}", u64::MAX))
}
