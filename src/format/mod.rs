//! Chain files and numbers as text. `docs/input/formats.md` shows each format.
//!
//! ```
//! let chain: absorb::Chain = "from,to,weight\nCave,Boss,70%\nCave,Dead,30%".parse()?;
//! let json = serde_json::to_string(&chain).unwrap();
//! assert!(json.contains(r#"["0","7/10","3/10"]"#));
//! # Ok::<(), absorb::Error>(())
//! ```

#[cfg(feature = "binary-formats")]
mod binary;
mod checkers;
mod deserialize;
mod dispatch;
mod edges;
#[cfg(feature = "cli")]
mod family;
mod frame;
mod json;
mod kind;
mod listing;
mod literal;
mod loading;
#[cfg(feature = "cli")]
mod matrices;
mod matrix_market;
mod policy;
mod read_back;
mod reader;
mod readings;
mod scenario_table;
mod sequences;
mod source;
mod state_table;
mod table;
mod text;
mod writer;

pub use crate::notation::numeral::parse_number;
pub use crate::number::printing::{Printer, decimal};
#[cfg(feature = "cli")]
pub(crate) use checkers::companions::first_companion;
#[cfg(feature = "cli")]
pub(crate) use family::Family;
pub use frame::{Column, Frame};
pub(crate) use json::streamed;
pub use kind::Format;
pub use listing::{Given, Listing};
pub(crate) use loading::Opened;
#[cfg(feature = "cli")]
pub(crate) use matrices::read_matrices;
#[cfg(feature = "cli")]
pub(crate) use read_back::lost_by_rewriting;
pub use read_back::note_if_doubted;
pub use reader::{Loaded, Reader};
#[cfg(feature = "cli")]
pub(crate) use sequences::ExampleColumns;
pub use sequences::{Examples, Occurrences, Sequences, Symbols};
pub(crate) use text::csv_output::io_error;
pub(crate) use text::file::{read_file, with_text};
#[cfg(feature = "cli")]
pub(crate) use text::options::{Contents, Options};
pub use text::selection::Selection;
pub(crate) use text::spreadsheet::as_cell;
pub use writer::{Writer, write};
