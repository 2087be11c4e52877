//! The ways to point at a state, or at a set of states.

use std::borrow::Cow;
use std::fmt::Debug;
use std::hash::Hash;

use super::definition::{Chain, Named, StateType, describe};
use super::state_id::StateId;
use crate::{Error, Result};

/// Something that picks a state of a `Chain<S>`.
///
/// | chain | what picks a state |
/// | --- | --- |
/// | a plain [`Chain`] | a name, a [`StateId`], or a `usize`, which means the state named by that number |
/// | from [`Chain::explore`] | an `S` or an `&S` |
///
/// Where a call takes a set of states, a [`Label`] picks all that have it. In a plain chain the
/// label's bare name will do.
///
/// ```
/// let chain: absorb::Chain = "from,to\n2,1\n1,0".parse()?;
/// assert_eq!(chain.index(0)?, chain.index("0")?);
/// assert_eq!(chain.index(0)?.position(), 2);
/// # Ok::<(), absorb::Error>(())
/// ```
pub trait State<S>: sealed::Locate<S> {}

impl<S, T: sealed::Locate<S>> State<S> for T {}

mod sealed {
    pub trait Locate<S> {
        fn position_in(&self, chain: &super::Chain<S>) -> crate::Result<usize>;

        fn positions_in(&self, chain: &super::Chain<S>) -> crate::Result<Vec<usize>> {
            Ok(vec![self.position_in(chain)?])
        }

        /// The name, if this could be a label's.
        fn as_label(&self) -> Option<&str> {
            None
        }
    }
}

use sealed::Locate;

/// The states that have a label, which is a name for a set of them.
#[derive(Clone, Copy, Debug)]
pub struct Label<'a>(pub &'a str);

impl<S> Locate<S> for Label<'_> {
    fn position_in(&self, chain: &Chain<S>) -> Result<usize> {
        chain.model.only_state_labelled(self.0)
    }

    fn positions_in(&self, chain: &Chain<S>) -> Result<Vec<usize>> {
        Ok(chain.model.labelled(self.0)?.iter().map(|&state| state as usize).collect())
    }

    fn as_label(&self) -> Option<&str> {
        Some(self.0)
    }
}

impl Locate<Named> for StateId {
    fn position_in(&self, chain: &Chain) -> Result<usize> {
        self.within(chain.state_count())
    }
}

impl Locate<Named> for usize {
    fn position_in(&self, chain: &Chain) -> Result<usize> {
        let named = chain.model.names.find(itoa::Buffer::new().format(*self));
        named.ok_or_else(|| Error::UnknownState { name: self.to_string(), nearest: None })
    }
}

macro_rules! by_name {
    ($($text:ty),*) => {$(
        impl Locate<Named> for $text {
            fn position_in(&self, chain: &Chain) -> Result<usize> {
                chain.model.state(self)
            }

            fn positions_in(&self, chain: &Chain) -> Result<Vec<usize>> {
                chain.model.select(self)
            }

            fn as_label(&self) -> Option<&str> {
                Some(self)
            }
        }
    )*};
}
by_name!(&str, String, &String, Cow<'_, str>);

impl<S: Hash + Eq + Debug> Locate<S> for S {
    fn position_in(&self, chain: &Chain<S>) -> Result<usize> {
        let found = chain.values.as_ref().and_then(|values| values.get_index_of(self));
        found.ok_or_else(|| Error::UnexploredState { state: describe(self) })
    }
}

impl<S: Hash + Eq + Debug> Locate<S> for &S {
    fn position_in(&self, chain: &Chain<S>) -> Result<usize> {
        <S as Locate<S>>::position_in(self, chain)
    }
}

impl<S: StateType> Chain<S> {
    /// A state's id.
    ///
    /// # Errors
    /// If the chain has no such state.
    pub fn index(&self, state: impl State<S>) -> Result<StateId> {
        self.position(state).map(StateId::new)
    }

    pub(crate) fn position(&self, state: impl State<S>) -> Result<usize> {
        state.position_in(self)
    }

    /// For each state, whether one of `sets` (states or labels) holds it.
    pub(crate) fn mark(&self, sets: impl IntoIterator<Item = impl State<S>>) -> Result<Vec<bool>> {
        let mut marked = vec![false; self.state_count()];
        for set in sets {
            set.positions_in(self)?.into_iter().for_each(|state| marked[state] = true);
        }
        Ok(marked)
    }
}

impl Chain {
    /// The states that a name stands for: the state with that name, and those with that label.
    ///
    /// # Errors
    /// If no state and no label has the name.
    pub fn select(&self, name: &str) -> Result<Vec<StateId>> {
        Ok(self.model.select(name)?.into_iter().map(StateId::new).collect())
    }
}
