//! One quantity in an answer, and the places of its figures.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::axis::Axis;

const MAX_AXES: usize = 3;

/// A field's rank in its question's schema, and its name in JSON, in CSV and in Python.
#[derive(Clone, Copy)]
pub(crate) struct FieldKey(pub(crate) u32, pub(crate) &'static str);

/// Where a figure stands in its record: its field's rank, and a member of each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) field: u32,
    pub(crate) members: [u32; MAX_AXES],
}

impl FieldKey {
    /// The place with these members of the first axes.
    pub(crate) fn at<const AXES: usize>(self, first: [u32; AXES]) -> Place {
        let mut members = [0; MAX_AXES];
        members[..AXES].copy_from_slice(&first);
        Place { field: self.0, members }
    }

    pub(crate) fn holds(self, place: Place) -> bool {
        place.field == self.0
    }
}

/// What a place with no figure stands for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Gaps {
    Zero,
    /// Only a wide table lists these.
    OmittedZero,
    Infinite,
    Undefined,
    /// They are undefined. A wide table lists them, and so does JSON if they are few.
    Impossible,
    /// They are never listed, and the field has no wide table.
    Unlisted,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Field {
    pub(crate) rank: u32,
    pub(crate) key: Cow<'static, str>,
    /// What text calls a figure. An axis's `{heading}` stands for its member, or for the heading itself if
    /// the axis is not shown. `{s}` makes a plural, unless the member before it is 1.
    pub(crate) wording: Cow<'static, str>,
    pub(crate) axes: Vec<Axis>,
    pub(crate) gaps: Gaps,
    /// Whether text lists the largest figure first.
    pub(crate) is_ranked: bool,
    /// Whether a wide table has a row for each member of the last axis, and not of the first.
    pub(crate) is_turned: bool,
    /// Whether its counts are numbers in JSON. Other figures are text there, so that no digit is lost.
    pub(crate) is_json_number: bool,
}

impl Field {
    pub(crate) fn new(FieldKey(rank, key): FieldKey, wording: &'static str) -> Self {
        Self {
            rank,
            key: key.into(),
            wording: wording.into(),
            axes: Vec::new(),
            gaps: Gaps::Zero,
            is_ranked: false,
            is_turned: false,
            is_json_number: false,
        }
    }

    pub(crate) fn along(mut self, axis: Axis) -> Self {
        self.axes.push(axis);
        self
    }

    pub(crate) fn with_gaps(self, gaps: Gaps) -> Self {
        Self { gaps, ..self }
    }

    pub(crate) fn ranked(self) -> Self {
        Self { is_ranked: true, ..self }
    }

    pub(crate) fn first_place(&self) -> Place {
        Place { field: self.rank, ..Place::default() }
    }

    /// Each combination of its axes' members.
    pub(crate) fn places(&self) -> Vec<Place> {
        let mut places = vec![self.first_place()];
        for (number, axis) in self.axes.iter().enumerate() {
            let with = |mut place: Place| {
                (0..axis.len()).filter_map(|nth| axis.nth(nth)).map(move |member| {
                    place.members[number] = member;
                    place
                })
            };
            places = places.into_iter().flat_map(with).collect();
        }
        places
    }

    /// The axes that are shown, each with its number among all.
    pub(crate) fn shown_axes(&self) -> impl DoubleEndedIterator<Item = (usize, &Axis)> + Clone {
        self.axes.iter().enumerate().filter(|(_, axis)| axis.is_shown)
    }
}
