//! The sections of PRISM's combined file, `.pexp`. Each is what would otherwise be a file of its
//! own, and starts with a comment that says which.

use super::lines::FileSection;
use super::rewards::{EarnedOn, reward_heading};
use crate::message::fault::{Parsed, refuse};

pub(super) enum Section {
    /// The values of the model's variables, which are not read.
    States,
    Labels,
    Reward(EarnedOn),
}

/// The moves, which come first, and the parts after them. A plain `.tra` file has none of those.
pub(super) fn split(file: &str) -> (FileSection<'_>, Vec<FileSection<'_>>) {
    let comments = memchr::memmem::find_iter(file.as_bytes(), "\n# ").map(|at| at + 1);
    let is_heading = |&at: &usize| {
        let line = file[at..].lines().next().unwrap_or_default().trim_end();
        matches!(line, "# States" | "# Labels") || reward_heading(line).is_some()
    };
    let mut start = 0;
    let mut parts = comments.filter(is_heading).chain([file.len()]).map(|end| {
        let text = &file[std::mem::replace(&mut start, end)..end];
        FileSection { file, text }
    });
    (parts.next().unwrap_or(FileSection::whole(file)), parts.collect())
}

impl Section {
    /// What a part after the moves holds.
    pub(super) fn of(part: FileSection) -> Parsed<Self> {
        let mut lines = part.text.lines().map(str::trim_end);
        Ok(match (lines.next(), lines.next()) {
            (Some("# States"), _) => Self::States,
            (Some("# Labels"), _) => Self::Labels,
            (_, Some("# State rewards")) => Self::Reward(EarnedOn::States),
            (_, Some("# Transition rewards")) => Self::Reward(EarnedOn::Moves),
            _ => refuse!(
                part.start(),
                "this reward does not say what earns it",
                "put '# State rewards' or '# Transition rewards' on the next line"
            ),
        })
    }
}
