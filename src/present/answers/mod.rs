//! Answers as text, JSON and CSV. Each kind of answer is described once, as a `Record`.

mod answer;
mod check;
mod check_text;
mod csv;
mod describe;
mod fields;
mod found;
mod json;
mod notes;
mod preview;
mod printing;
mod question;
mod record;
mod sheet;
mod standard_traits;
mod text;
mod wide;

pub(super) use self::csv::csv_writer;
pub use answer::Answer;
pub use fields::{Grid, Key, Value};
pub(super) use json::write_document;
pub use question::{Lever, NamedNumbers, Question};
