//! The report: one web page that needs no network, with the sections that fit the chain.
//!
//! Each section's file gives the values that `report.html` is filled with. Floats size the bars and
//! shade the cells, but every number that can be read is proved.

mod chart;
mod curves;
mod endings;
mod figure;
mod heat_map;
mod levers;
mod long_run;
mod page;
mod runs;
mod sweep;
mod time_plot;
mod trace;

pub use page::report;
#[cfg(feature = "cli")]
pub(crate) use sweep::objective_page;
pub use sweep::sweep_report;
