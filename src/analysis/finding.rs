//! A likely mistake in a chain.

use crate::StateId;

/// A likely mistake in a chain.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// `never-entered`, `unreachable`, `trap`, `lockstep`, `flicker` or `fills`. A decision process may have a `loop`.
    pub kind: &'static str,
    /// The states concerned.
    pub states: Vec<StateId>,
    /// The mistake and its remedy, in plain words.
    pub message: String,
}
