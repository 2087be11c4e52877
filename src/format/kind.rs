//! The formats, by name.

use std::path::Path;

/// A kind of chain file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// JSON, which holds everything
    Json,
    /// A matrix as typed in Python, JavaScript, Java or C
    Literal,
    /// A row and a column for each state, as a spreadsheet saves them
    #[cfg_attr(feature = "cli", value(alias = "csv"))]
    #[serde(alias = "csv")]
    Table,
    /// A line for each move: from, to, weight
    #[cfg_attr(feature = "cli", value(alias = "edge-list"))]
    #[serde(alias = "edge-list")]
    Edges,
    /// Storm's DRN
    Drn,
    /// PRISM's and Storm's explicit transitions
    #[cfg_attr(feature = "cli", value(alias = "explicit"))]
    #[serde(alias = "explicit")]
    Tra,
    /// A model in the PRISM language, which is read but not written
    Prism,
}

impl Format {
    /// The format to write to a file of this name, if its extension stands for one.
    pub fn for_output(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "json" => Some(Self::Json),
            "csv" => Some(Self::Table),
            _ => Self::of_extension(path),
        }
    }

    /// The format that a file's extension settles. Any other is told by its content.
    pub(super) fn of_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "tra" => Some(Self::Tra),
            "drn" => Some(Self::Drn),
            "prism" | "pm" | "sm" | "nm" => Some(Self::Prism),
            _ => None,
        }
    }
}
