//! Where answers start when the user has not said.

use crate::analysis::Starts;
use crate::{AnyChain, Result};

/// The states that some names or labels stand for. With no names they are the chain's own start, which
/// may be random, and if it has none, all.
///
/// # Errors
/// If a name is neither a state's nor a label's.
pub fn choose_starts(chain: &impl AnyChain, names: &[impl AsRef<str>]) -> Result<Starts> {
    let chain = chain.inner();
    if names.is_empty() {
        return match &chain.start()[..] {
            [] => Ok(Starts::all()),
            [(only, _)] => Starts::each(chain, [*only]),
            several => Starts::random(chain, several.iter().map(|(state, share)| (*state, share))),
        };
    }
    let mut starts = Vec::new();
    for name in names.iter().map(AsRef::as_ref) {
        match chain.index(name) {
            Ok(state) => starts.push(state),
            Err(_) => starts.extend(chain.select(name)?),
        }
    }
    Starts::each(chain, starts)
}
