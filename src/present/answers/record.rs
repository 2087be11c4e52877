//! One answer as named fields, whatever it will be written as.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::Numeric;
use crate::analysis::Mean;
use crate::message::quoting::printable;
use crate::number::numeric::NumberRef;

#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Number(NumberRef<'a>),
    /// A number of steps, which is never rounded.
    Count(u64),
    /// The same, but a number in JSON.
    Integer(usize),
    Infinite,
    Undefined,
}

impl<'a> Cell<'a> {
    pub(super) fn of(number: &'a impl Numeric) -> Self {
        Self::Number(number.view())
    }

    pub(super) fn of_mean(mean: Mean<&'a impl Numeric>) -> Self {
        match mean {
            Mean::Finite(number) => Self::of(number),
            Mean::Infinite => Self::Infinite,
            Mean::Undefined => Self::Undefined,
        }
    }

    /// The words for a cell that holds no [`Self::Number`], or `None` if it is undefined.
    pub(super) fn words(self) -> Option<String> {
        match self {
            Self::Count(count) => Some(count.to_string()),
            Self::Integer(count) => Some(count.to_string()),
            Self::Infinite => Some("inf".into()),
            Self::Number(_) | Self::Undefined => None,
        }
    }
}

/// The answer for one start or one class. Its cells are `C`: a [`Cell`], or one that has been printed.
pub(super) struct Record<'a, C = Cell<'a>> {
    /// `None` for a random start.
    pub(super) subject: Option<Cow<'a, str>>,
    pub(super) fields: SmallVec<[Field<'a>; 2]>,
    /// The fields' cells, end to end, and each one's name within its field.
    pub(super) names: Vec<Cow<'a, str>>,
    pub(super) cells: Vec<C>,
}

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    /// Its name in JSON and CSV.
    pub(super) key: &'static str,
    /// Its name in text, where a cell's name takes the place of `{}`, and its group's of `{group}`.
    pub(super) label: &'static str,
    /// How many named cells it has, or `None` if it is one cell with no name.
    pub(super) entries: Option<usize>,
    /// Neighbouring fields with one key stand in one object, each under the name of its group.
    pub(super) group: Option<Group<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    /// Of a column of such names.
    pub(super) heading: &'static str,
    pub(super) name: &'a str,
}

impl<'a> From<Option<Cow<'a, str>>> for Record<'a> {
    fn from(subject: Option<Cow<'a, str>>) -> Self {
        Self { subject, fields: SmallVec::new(), names: Vec::new(), cells: Vec::new() }
    }
}

impl Field<'_> {
    /// What text calls one of its cells. The names are put in as they are, even if they hold braces.
    pub(super) fn label_of(&self, name: &str) -> String {
        let group = printable(self.group.map_or("", |group| group.name));
        let count = if self.group.is_some() { &*group } else { name };
        let label = match self.label.strip_suffix("} steps") {
            Some(_) if count == "1" => &self.label[..self.label.len() - 1],
            _ => self.label,
        };
        let parts = label.split("{}").map(|part| part.replace("{group}", &group));
        parts.collect::<Vec<_>>().join(&printable(name))
    }
}

impl<'a> Record<'a> {
    pub(super) fn new(subject: impl Into<Cow<'a, str>>) -> Self {
        Some(subject.into()).into()
    }

    pub(super) fn one(&mut self, key: &'static str, label: &'static str, cell: Cell<'a>) {
        self.fields.push(Field { key, label, entries: None, group: None });
        self.names.push("".into());
        self.cells.push(cell);
    }

    pub(super) fn map(
        &mut self,
        key: &'static str,
        label: &'static str,
        entries: impl Iterator<Item = (Cow<'a, str>, Cell<'a>)>,
    ) {
        let before = self.cells.len();
        for (name, cell) in entries {
            self.names.push(name);
            self.cells.push(cell);
        }
        self.fields.push(Field {
            key,
            label,
            entries: Some(self.cells.len() - before),
            group: None,
        });
    }

    /// The record with just the fields whose keys pass a test.
    pub(super) fn keeping(self, is_kept: impl Fn(&str) -> bool) -> Self {
        if self.fields.iter().all(|field| is_kept(field.key)) {
            return self;
        }
        let mut kept = Self::from(self.subject.clone());
        for (field, names, cells) in self.by_field().filter(|(field, ..)| is_kept(field.key)) {
            kept.fields.push(*field);
            kept.names.extend_from_slice(names);
            kept.cells.extend_from_slice(cells);
        }
        kept
    }

    /// Keeps no more than so many cells.
    pub(super) fn truncate(&mut self, cells: usize) {
        let mut room = cells;
        self.fields.retain(|field| {
            let has_room = room > 0;
            field.entries = field.entries.map(|entries| entries.min(room));
            room = room.saturating_sub(field.entries.unwrap_or(1));
            has_room
        });
        self.names.truncate(cells);
        self.cells.truncate(cells);
    }

    /// Puts the last field in a group.
    pub(super) fn group(&mut self, heading: &'static str, name: &'a str) {
        if let Some(field) = self.fields.last_mut() {
            field.group = Some(Group { heading, name });
        }
    }
}

impl<'a, C> Record<'a, C> {
    pub(super) fn with_cells<D>(self, cells: Vec<D>) -> Record<'a, D> {
        Record { subject: self.subject, fields: self.fields, names: self.names, cells }
    }

    /// The subject as text and CSV show it.
    pub(super) fn subject_name(&self) -> &str {
        self.subject.as_deref().unwrap_or("(overall)")
    }

    /// Each field, with its names and its cells.
    pub(super) fn by_field(&self) -> impl Iterator<Item = (&Field<'a>, &[Cow<'a, str>], &[C])> {
        let mut done = 0;
        self.fields.iter().map(move |field| {
            let own = done..done + field.entries.unwrap_or(1);
            done = own.end;
            (field, &self.names[own.clone()], &self.cells[own])
        })
    }

    /// Each cell, with its field and its name.
    pub(super) fn by_cell(&self) -> impl Iterator<Item = (&Field<'a>, &str, &C)> {
        self.by_field().flat_map(|(field, names, cells)| {
            names.iter().zip(cells).map(move |(name, cell)| (field, &**name, cell))
        })
    }
}

/// How records sit in a document.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// In a list under the key `list`, each with its subject under the key `subject`. A last one
    /// with no subject follows the list, as `overall`.
    List { list: &'static str, subject: &'static str },
    /// One record with no subject, whose fields are the document's.
    Single,
}

impl Shape {
    pub(super) const BY_START: Self = Self::List { list: "results", subject: "from" };
    pub(super) const BY_CLASS: Self = Self::List { list: "classes", subject: "class" };

    pub(super) fn subject(self) -> Option<&'static str> {
        match self {
            Self::List { subject, .. } => Some(subject),
            Self::Single => None,
        }
    }
}

/// The members of a JSON document that come before its records.
pub(super) type Preamble<'a> = Vec<(&'static str, Box<dyn erased_serde::Serialize + 'a>)>;
