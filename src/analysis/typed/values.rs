//! A number for each state, or for each label.

use std::borrow::Cow;
use std::fmt;

use num_rational::BigRational;

use super::mean::Mean;
use super::view::View;
use crate::analysis::table::{Axis, Cell, Field, Gaps, Place, Slice};
use crate::{Error, Named, Numeric, Remedy, Result, State, StateId, StateType};

/// A number for each state of a chain or, if a question was asked `by_label`, for each label. Only
/// those that are not zero are stored.
pub struct Values<S = Named, N = BigRational> {
    pub(crate) view: View<S, N>,
    /// It has a member of each of its field's axes but the last.
    place: Place,
}

impl<S: StateType, N: Numeric> Values<S, N> {
    /// The view has the place's field.
    pub(crate) fn new(view: View<S, N>, place: Place) -> Self {
        Self { view, place }
    }

    /// A state's number, or in sums by label, a label's.
    ///
    /// # Errors
    /// If the chain has no such state or label.
    pub fn get(&self, state: impl State<S>) -> Result<&N> {
        Ok(self.at(self.member_of(state)?))
    }

    pub(crate) fn at(&self, member: u32) -> &N {
        let mut place = self.place;
        place.members[self.field().axes.len() - 1] = member;
        self.view.number(place).unwrap_or_else(|| number(self.view.table.gap(Gaps::Zero)))
    }

    /// The states whose numbers are not zero, in the chain's order, with those numbers. Sums by label
    /// have none.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&S::Value, &N)> + Clone {
        self.by_id().map(|(state, value)| (self.view.chain.value(state), value))
    }

    /// [`Self::iter`] with each state's id.
    pub fn by_id(&self) -> impl ExactSizeIterator<Item = (StateId, &N)> + Clone {
        let count = if self.is_by_name() { 0 } else { usize::MAX };
        self.listed().take(count).map(|(state, value)| (StateId::new(state), value))
    }

    /// The names of the states or the labels whose numbers are not zero, with those numbers.
    pub fn by_name(&self) -> impl ExactSizeIterator<Item = (Cow<'_, str>, &N)> + Clone {
        let names = self.axis().names();
        let name = move |member| {
            names.map_or_else(|| self.view.chain.name_at(member), |names| (&names[member]).into())
        };
        self.listed().map(move |(member, value)| (name(member), value))
    }

    pub(crate) fn slice(&self) -> Slice<'_> {
        self.view.table.slice(
            self.view.record,
            self.field(),
            self.place,
            self.field().axes.len() - 1,
        )
    }

    fn field(&self) -> &Field {
        self.view.table.field(self.place.field).expect("the view has the field")
    }

    pub(crate) fn is_by_name(&self) -> bool {
        self.axis().names().is_some()
    }

    pub(crate) fn member_of(&self, state: impl State<S>) -> Result<u32> {
        match (self.axis().names(), state.as_label()) {
            (None, _) => Ok(self.view.chain.position(state)? as u32),
            (Some(known), Some(name)) => {
                let unknown = || Error::UnknownLabel { name: name.into(), known: known.into() };
                self.axis().member_named(name).ok_or_else(unknown)
            }
            (Some(_), None) => {
                let remedy = Remedy::edit("name a label in place of a state");
                Err(Error::unsuitable("these numbers are by label", remedy))
            }
        }
    }

    fn axis(&self) -> &Axis {
        &self.field().axes[self.field().axes.len() - 1]
    }

    fn listed(&self) -> impl ExactSizeIterator<Item = (usize, &N)> + Clone {
        let slice = self.slice();
        slice
            .figures()
            .map(move |(place, cell)| (place.members[slice.depth] as usize, number(cell)))
    }
}

fn number<N: Numeric>(cell: &Cell) -> &N {
    Mean::of(cell).finite().expect("a field by state holds only numbers")
}

impl<S, N> Clone for Values<S, N> {
    fn clone(&self) -> Self {
        Self { view: self.view.clone(), place: self.place }
    }
}

impl<S: StateType, N: Numeric> PartialEq for Values<S, N> {
    fn eq(&self, other: &Self) -> bool {
        self.view.agrees(self.slice(), &other.view, other.slice())
    }
}

impl<S: StateType, N: Numeric> fmt::Debug for Values<S, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = formatter.debug_map();
        match self.is_by_name() {
            true => map.entries(self.by_name().map(|(label, x)| (label, x.to_string()))),
            false => map.entries(self.iter().map(|(state, x)| (state, x.to_string()))),
        };
        map.finish()
    }
}
