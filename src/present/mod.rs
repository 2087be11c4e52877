//! Chains and answers as people and programs see them. The command line is built on this module.
//!
//! ```
//! use absorb::present::{Layout, Question, Style};
//!
//! let chain = absorb::Chain::from_edges([("Cave", "Cave", 7), ("Cave", "Exit", 3)])?;
//! let (style, mut csv) = (Style::new(Layout::Csv), Vec::new());
//! Question::Passage.ask(&chain, None, style.precision())?.write(style, &mut csv)?;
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
mod starts;
mod style;

pub use answers::{Answer, Grid, Key, Lever, NamedNumbers, Question, Value};
pub use explain::{Markup, explain};
pub use pictures::Diagram;
#[cfg(feature = "report")]
pub use report::report;
pub use runs::{Runs, Sampling};
pub use starts::choose_starts;
pub use style::{Layout, Style};
