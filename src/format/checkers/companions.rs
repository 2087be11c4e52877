//! The files of labels and rewards that lie beside a `.tra` file.

use std::path::{Path, PathBuf};

use super::labels::read_labels;
use super::lines::FileSection;
use super::rewards::{EarnedOn, RewardReader, own_name};
use super::sections::split;
use crate::Result;
use crate::chain::model::Model;
use crate::format::text::file::with_text;
use crate::format::text::options::Options;

const PRISM_EXTENSIONS: [(&str, EarnedOn); 2] =
    [("srew", EarnedOn::States), ("trew", EarnedOn::Moves)];
const STORM_EXTENSIONS: [(&str, EarnedOn); 2] =
    [("state.rew", EarnedOn::States), ("trans.rew", EarnedOn::Moves)];

enum Companion {
    Labels,
    /// The name is for a file that gives none itself.
    Reward {
        name: String,
        earned_on: EarnedOn,
    },
}

/// Adds the files beside `path` to its model, unless its own `text` goes on past the moves.
pub(crate) fn read_companions(
    path: &Path,
    text: &str,
    options: &Options,
    mut model: Model,
) -> Result<Model> {
    let (moves, sections) = split(text);
    if !sections.is_empty() {
        return Ok(model);
    }
    let mut rewards = RewardReader::new(moves, options);
    for (file, companion) in companions(path) {
        with_text(&file, |text| {
            let part = FileSection::whole(text);
            match companion {
                Companion::Labels => read_labels(part, &mut model),
                Companion::Reward { name, earned_on } => {
                    rewards.read(part, own_name(part).unwrap_or(&name), earned_on, &mut model)
                }
            }
        })?;
    }
    Ok(model)
}

/// The files beside `path` that are read with it.
fn companions(path: &Path) -> Vec<(PathBuf, Companion)> {
    let mut files = vec![(path.with_extension("lab"), Companion::Labels)];
    files.retain(|(file, _)| file.is_file());
    files.extend(reward_files(path, "", "reward"));
    // With several rewards, PRISM numbers their files from 1.
    let numbered = (1..).map(|n| reward_files(path, &format!("{n}"), &format!("reward{n}")));
    files.extend(numbered.take_while(|found| !found.is_empty()).flatten());
    for name in storm_reward_names(path) {
        files.extend(reward_files(path, &format!(".{name}"), &name));
    }
    files
}

/// The files of one reward, which have a suffix between the model's name and their extension.
fn reward_files(path: &Path, suffix: &str, name: &str) -> Vec<(PathBuf, Companion)> {
    let mut stem = path.with_extension("").into_os_string();
    stem.push(suffix);
    let file = |extension| Path::new(&stem).with_added_extension(extension);
    // `model1.srew` belongs to `model1.tra` if there is one.
    if !suffix.is_empty() && file("tra").exists() {
        return Vec::new();
    }
    let files =
        PRISM_EXTENSIONS.into_iter().chain(STORM_EXTENSIONS).map(|(extension, earned_on)| {
            (file(extension), Companion::Reward { name: name.into(), earned_on })
        });
    files.filter(|(file, _)| file.is_file()).collect()
}

/// The names in `model.NAME.state.rew` and `model.NAME.trans.rew`, in order.
fn storm_reward_names(path: &Path) -> Vec<String> {
    let name_in = |file: &str| {
        let rest = file.strip_prefix(path.file_stem()?.to_str()?)?.strip_prefix('.')?;
        let (name, extension) = rest.split_once('.')?;
        STORM_EXTENSIONS.iter().any(|(known, _)| extension == *known).then(|| name.to_string())
    };
    let entries = path.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.filter_map(|entry| name_in(entry.file_name().to_str()?)).collect();
    names.sort();
    names.dedup();
    names
}

/// One of the files of labels or rewards that would be read with a `.tra` file.
#[cfg(feature = "cli")]
pub(crate) fn first_companion(path: &Path) -> Option<PathBuf> {
    companions(path).into_iter().next().map(|(file, _)| file)
}
