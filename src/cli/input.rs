//! The arguments that commands share: the chain file, and counts.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::format::{Contents, Family, Options, Reader, parse_number, read_file};
use crate::{BigRational, Chain, Parametric};
use anyhow::{Context, Result, ensure};
use clap::Args;
use dashu_ratio::RBig;
use num_traits::ToPrimitive;

use crate::analysis::Unknown;
use crate::chain::Scenarios;
use crate::cli::flattened::Flattened;
use crate::cli::{progress, terminal};
use crate::message::quoting::Quoted;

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

    fn reader(&self, wanted: Contents, rewards: &[String]) -> Reader {
        Reader {
            options: Options { wanted, rewards_in_use: rewards.into(), ..self.options.0.clone() },
        }
    }

    /// Reads the file once, for work in some scenarios.
    pub(crate) fn with_family<T>(
        &self,
        wanted: Contents,
        rewards: &[String],
        scenarios: &Scenarios,
        work: impl FnOnce(&Family) -> Result<T>,
    ) -> Result<T> {
        let (bytes, path) = self.contents()?;
        let family = progress::watch(|| {
            Family::new(&self.reader(wanted, rewards), &bytes, path, scenarios)
        })?;
        family.notes.iter().for_each(terminal::note);
        work(&family)
    }

    /// With the path, unless it is standard input.
    pub(crate) fn contents(&self) -> Result<(Vec<u8>, Option<&Path>)> {
        Ok(if self.file == *"-" {
            (read_bytes(&self.file)?, None)
        } else {
            (read_file(&self.file)?, Some(&self.file))
        })
    }

    /// Lets a parameter that is to be found be read without a value. `min` and `max` need one all the same.
    pub(crate) fn leave_open(
        &mut self,
        Unknown { name, range: [low, high] }: &Unknown,
    ) -> Result<()> {
        let set = &self.options.0.set;
        ensure!(
            set.iter().all(|(own, _)| own != name),
            "{} is to be found, and is also set: keep one of the two",
            Quoted(name)
        );
        self.options.0.unknown = Some((name.clone(), (low + high) / RBig::from(2)));
        Ok(())
    }

    /// For a command that uses some rewards. Unless a chain is `wanted`, the model may have choices.
    pub(crate) fn load_as(&self, wanted: Contents, rewards: &[String]) -> Result<Parametric> {
        let reader = self.reader(wanted, rewards);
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
