//! Seeded runs of a chain, in floats, and chains fitted to example runs.
//!
//! ```
//! use absorb::generate::Mulberry32;
//!
//! let biomes = absorb::Chain::from_counts([[6, 3, 1], [3, 6, 1], [2, 2, 6]])?;
//! let sampler = biomes.sampler().length(8).from(0)?;
//! let map: String = sampler.run(&mut Mulberry32::new(42)).map(|state| biomes.name(state)).collect();
//! assert_eq!(map, "00110001");
//! # Ok::<(), absorb::Error>(())
//! ```

mod bridge;
mod builder;
mod choices;
mod ending;
mod fit;
mod jumps;
mod mulberry32;
mod numbered;
mod sampler;
mod start;

pub use builder::SamplerBuilder;
pub use fit::Fitter;
pub(crate) use fit::of_counts;
pub(crate) use jumps::jump_chain;
pub use mulberry32::Mulberry32;
pub(crate) use numbered::{MAX_NUMBERED, fit_numbered};
pub use sampler::{Run, Sampler};
