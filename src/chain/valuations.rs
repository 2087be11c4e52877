//! States that are the values of some variables, as those of a model in the PRISM language are.

use std::any::Any;
use std::fmt::Debug;

use crate::Result;

/// The value of one of a state's variables. See [`AnyChain::variables`](crate::AnyChain::variables).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableValue {
    /// That of a range or an `int`.
    Int(i64),
    /// That of a `bool`.
    Bool(bool),
}

pub(crate) trait Valuations: Any + Debug + Send + Sync {
    fn len(&self) -> usize;

    fn name(&self, state: usize) -> String;

    fn find(&self, name: &str) -> Option<usize>;

    fn variables(&self, state: usize) -> Vec<(&str, VariableValue)>;

    /// For each state, whether an expression holds in it.
    fn meeting(&self, condition: &str) -> Result<Vec<bool>>;
}
