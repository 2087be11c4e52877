//! One record of a table, in the user's own states and in one type of number.

use std::marker::PhantomData;
use std::sync::Arc;

use super::mean::Mean;
use crate::analysis::table::{Cell, Detail, Field, FieldKey, Place, Slice, Table};
use crate::{Chain, Number, Numeric, StateId, StateType};

pub(crate) struct View<S, N> {
    pub(crate) chain: Chain<S>,
    pub(crate) table: Arc<Table>,
    pub(crate) record: usize,
    number: PhantomData<N>,
}

impl<S: StateType, N: Numeric> View<S, N> {
    /// The table's numbers have been [adopted](crate::number::numeric::Convert::adopt).
    pub(super) fn new(chain: Chain<S>, table: Arc<Table>, record: usize) -> Self {
        Self { chain, table, record, number: PhantomData }
    }

    pub(crate) fn subject(&self) -> Option<&S::Value> {
        self.table.subject(self.record).map(|state| self.chain.value(StateId::new(state)))
    }

    /// `None` if the field was not asked for, here and below.
    pub(crate) fn field(&self, key: FieldKey) -> Option<&Field> {
        self.table.field(key.0)
    }

    pub(crate) fn cell(&self, place: Place) -> Option<&Cell> {
        Some(self.table.cell(self.record, self.table.field(place.field)?, place))
    }

    pub(crate) fn mean(&self, place: Place) -> Option<Mean<&N>> {
        self.cell(place).map(Mean::of)
    }

    pub(crate) fn number(&self, place: Place) -> Option<&N> {
        self.mean(place)?.finite()
    }

    pub(crate) fn number_of_any_kind(&self, place: Place) -> Option<&Number> {
        Mean::of(self.cell(place)?).finite()
    }

    /// The number in a field that is always there.
    pub(crate) fn always(&self, key: FieldKey) -> &N {
        self.number(key.at([])).expect("the field has no axis, and its gaps are zeros")
    }

    /// The place in a field whose first axis has a member of this name.
    pub(crate) fn named(&self, key: FieldKey, name: &str) -> Option<Place> {
        Some(key.at([self.field(key)?.axes[0].member_named(name)?]))
    }

    /// The place of the last member of a field's first axis.
    pub(crate) fn last(&self, key: FieldKey) -> Option<Place> {
        Some(key.at([self.field(key)?.axes[0].len().checked_sub(1)? as u32]))
    }

    pub(crate) fn slice(&self, place: Place, depth: usize) -> Option<Slice<'_>> {
        Some(self.table.slice(self.record, self.table.field(place.field)?, place, depth))
    }

    /// Every cell of a field, in order.
    pub(crate) fn cells(&self, key: FieldKey) -> impl Iterator<Item = &Cell> {
        let mut cells = Vec::new();
        self.slice(key.at([]), 0).inspect(|slice| slice.append_cells(Detail::Brief, &mut cells));
        cells.into_iter().map(|(_, cell)| cell)
    }

    /// Copies of the numbers among those.
    pub(crate) fn numbers(&self, key: FieldKey) -> Vec<N> {
        self.cells(key).filter_map(|cell| Mean::of(cell).finite().cloned()).collect()
    }
}

impl<S, N> Clone for View<S, N> {
    fn clone(&self) -> Self {
        Self { chain: self.chain.clone(), table: self.table.clone(), ..*self }
    }
}

/// Two views are equal if they list the same figures under the same states and names.
impl<S: StateType, N: Numeric> PartialEq for View<S, N> {
    fn eq(&self, other: &Self) -> bool {
        let (own, others) = (self.table.slices(self.record), other.table.slices(other.record));
        self.subject() == other.subject()
            && own.len() == others.len()
            && own.zip(others).all(|(a, b)| a.field.key == b.field.key && self.agrees(a, other, b))
    }
}

impl<S: StateType, N: Numeric> View<S, N> {
    /// It recurses once for each axis.
    pub(super) fn agrees(&self, own: Slice, other: &Self, others: Slice) -> bool {
        let (Some((_, own_axis)), Some((_, other_axis))) = (own.axis(), others.axis()) else {
            return own.axis().is_none() && others.axis().is_none() && own.cell() == others.cell();
        };
        let is_same = |a: usize, b: usize| match (own_axis.names(), other_axis.names()) {
            (None, None) => self.chain.value(StateId::new(a)) == other.chain.value(StateId::new(b)),
            (own, others) => own.map(|names| &names[a]) == others.map(|names| &names[b]),
        };
        let mut parts = others.parts(Detail::Brief);
        let all_agree = own.parts(Detail::Brief).all(|(a, own)| {
            let is_matched =
                |(b, part)| is_same(a as usize, b as usize) && self.agrees(own, other, part);
            parts.next().is_some_and(is_matched)
        });
        all_agree && parts.next().is_none()
    }
}

/// Gives a typed answer its equality, and the view from which it is printed.
macro_rules! answer_of {
    ($answer:ident, $($view:ident).+) => {
        impl<S: $crate::StateType, N: $crate::Numeric> $answer<S, N> {
            pub(crate) fn view(&self) -> &$crate::analysis::typed::view::View<S, N> {
                &self.$($view).+
            }
        }

        impl<S: $crate::StateType, N: $crate::Numeric> PartialEq for $answer<S, N> {
            fn eq(&self, other: &Self) -> bool {
                self.view() == other.view()
            }
        }
    };
}
pub(crate) use answer_of;
