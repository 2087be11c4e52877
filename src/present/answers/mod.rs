//! Answers as text, JSON and CSV, and as values for a program. Each is written once, for any schema.

mod answer;
mod batches;
mod breakdown;
mod check_text;
mod csv;
mod facts;
mod grid;
mod json;
mod lines;
mod preview;
mod printing;
mod question;
mod saved;
mod sheet;
mod standard_traits;
mod sweep;
mod sweep_grid;
#[cfg(test)]
mod tests;
mod text;
mod verdicts;
mod wide;
mod writing;

pub(super) use self::csv::csv_writer;
pub use answer::{Answer, Key};
pub use breakdown::Breakdown;
pub use grid::Grid;
pub(super) use json::write_document;
pub use question::Question;
pub use sweep::Sweep;
pub use sweep_grid::SweepGrid;
#[cfg(feature = "cli")]
pub(crate) use verdicts::write_verifications;
