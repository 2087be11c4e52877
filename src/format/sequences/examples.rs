//! Where in a text the example sequences are.

use serde::Deserialize;

/// Where in a text the sequences are. Columns go by their headings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "ExampleColumns")]
#[non_exhaustive]
pub enum Examples {
    /// One on each line, or with [`Symbols::Lines`](super::Symbols::Lines), one in all.
    #[default]
    Lines,
    /// A table with one observation on each line.
    Log {
        /// The column of the states.
        state: String,
        /// The column that says which sequence a line belongs to. Without it there is just one.
        id: Option<String>,
        /// The column of numbers or ISO 8601 times that orders a sequence. Without it the file does.
        time: Option<String>,
    },
    /// A table with a sequence on each line, and a column for each period.
    Panel {
        /// The one column that is no period. Each of its values has one line.
        id: String,
    },
    /// A table with a whole sequence in each cell of a column.
    Paths {
        /// The column of the sequences.
        column: String,
        /// How often each was seen.
        occurrences: Occurrences,
    },
}

/// How often each sequence in a table was seen. Columns go by their headings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occurrences {
    /// Once for each line.
    #[default]
    Once,
    /// As often as a column says.
    Count(String),
    /// Each of these columns says how often it went on to the state of that name.
    Ends(Vec<String>),
}

// The same as options, for the command line and Python.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Tables"))]
#[serde(default)]
pub(crate) struct ExampleColumns {
    /// Read a log with one observation on each line, and its states in this column
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    state: Option<String>,

    /// The log's column that says which sequence a line belongs to; alone, each line is a sequence in the other columns
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    id: Option<String>,

    /// The log's column of numbers or times [default: the file's order]
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN", requires = "state"))]
    time: Option<String>,

    /// Read a table with a whole sequence in each cell of this column
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN", conflicts_with_all = ["state", "id", "time"]))]
    paths: Option<String>,

    /// The column that says how often each path occurred
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "COLUMN", requires = "paths", conflicts_with = "state")
    )]
    count: Option<String>,

    /// Columns that say how often each path went on to the state of that name
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "A,B", value_delimiter = ',', requires = "paths")
    )]
    #[cfg_attr(feature = "cli", arg(conflicts_with_all = ["count", "state"]))]
    ends: Option<Vec<String>>,
}

impl TryFrom<ExampleColumns> for Examples {
    type Error = &'static str;

    fn try_from(columns: ExampleColumns) -> Result<Self, Self::Error> {
        let occurrences = match (columns.count, columns.ends) {
            (None, None) => Occurrences::Once,
            (Some(count), None) => Occurrences::Count(count),
            (None, Some(ends)) => Occurrences::Ends(ends),
            (Some(_), Some(_)) => {
                return Err("give a column of counts or columns of ends, not both");
            }
        };
        match (columns.state, columns.id, columns.time, columns.paths, occurrences) {
            (None, None, None, None, Occurrences::Once) => Ok(Self::Lines),
            (None, Some(id), None, None, Occurrences::Once) => Ok(Self::Panel { id }),
            (Some(state), id, time, None, Occurrences::Once) => Ok(Self::Log { state, id, time }),
            (None, None, None, Some(column), occurrences) => {
                Ok(Self::Paths { column, occurrences })
            }
            _ => Err(
                "these columns do not go together: name the state (and perhaps the id and the time) of a log, or the paths (and perhaps the count or the ends)",
            ),
        }
    }
}
