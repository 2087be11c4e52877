//! Chains and answers as people and programs see them. The command line is built on this module.
//!
//! ```
//! use absorb::present::{Layout, Question, Starts, Style};
//!
//! let chain = absorb::Chain::from_edges([("Cave", "Cave", 7), ("Cave", "Exit", 3)])?;
//! let (style, mut csv) = (Style::new(Layout::Csv), Vec::new());
//! let question: Question = serde_json::from_str(r#"{"passage": {}}"#)?;
//! question.ask(&chain, &Starts::all(), style.precision())?.write(style, &mut csv)?;
//! assert!(String::from_utf8(csv)?.contains("Cave,steps,Exit,10/3,3.3333333333333333"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answers;
mod columns;
mod explain;
mod numbers;
mod pictures;
#[cfg(feature = "report")]
mod report;
mod runs;
mod style;

#[cfg(feature = "cli")]
pub(crate) use answers::write_verifications;
pub use answers::{Answer, Breakdown, Grid, Key, Question, Sweep, SweepGrid};
pub use explain::{Markup, explain};
pub use pictures::Diagram;
#[cfg(feature = "cli")]
pub(crate) use report::objective_page;
#[cfg(feature = "report")]
pub use report::{report, sweep_report};
pub use runs::{Runs, Sampling};
pub use style::{Layout, Style};

pub use crate::analysis::starts::Starts;
pub use crate::analysis::table::Cell;
