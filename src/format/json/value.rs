//! JSON values, parsed one level at a time. So each keeps its offset for a fault, and a number
//! stays text until the number parser sees it.

use std::borrow::Cow;
use std::fmt;

use dashu_ratio::RBig;
use foldhash::HashSet;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};
use serde_json::error::Category;
use serde_json::value::RawValue;
use unicode_normalization::UnicodeNormalization;

use crate::format::text::draft::Draft;
use crate::format::text::parameters::Parameters;
use crate::message::fault::{Fault, Parsed, offset, refuse};
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;
use crate::notation::short::ShortNumber;
use crate::number::formula::Formula;

/// Up to so many keys, comparing each pair is quicker than hashing them.
const FEW_KEYS: usize = 8;

/// A part of the text that has not been parsed yet.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    /// The whole file.
    pub(super) text: &'a str,
    pub(super) raw: &'a str,
}

pub(super) type Entries<'a> = Vec<(Cow<'a, str>, Value<'a>)>;

impl<'a> Value<'a> {
    pub(super) fn at(self) -> usize {
        offset(self.text, self.raw)
    }

    pub(super) fn is_null(self) -> bool {
        self.raw == "null"
    }

    pub(super) fn is_list(self) -> bool {
        self.raw.trim_start().starts_with('[')
    }

    pub(super) fn is_object(self) -> bool {
        self.raw.starts_with('{')
    }

    fn parse<T: Deserialize<'a>>(self, wanted: &str) -> Parsed<T> {
        serde_json::from_str(self.raw).map_err(|error| self.fault(&error, wanted))
    }

    fn fault(self, error: &serde_json::Error, wanted: &str) -> Fault {
        // serde_json counts lines and bytes from 1, and from the start of this value.
        let lines_before = self.raw.split_inclusive('\n').take(error.line().saturating_sub(1));
        let line_start: usize = lines_before.map(str::len).sum();
        let place = self.raw.floor_char_boundary(line_start + error.column().saturating_sub(1));
        let invalid = |how: &str| {
            Fault::new(format!("this is not valid JSON ({how})")).advising(
                "use double quotes and no trailing commas, and check that the file is whole",
            )
        };
        let fault = match error.classify() {
            Category::Data => {
                Fault::new(format!("{} stands where {wanted} should", Quoted(self.raw)))
                    .advising(r#"write {"states": […], "matrix": […]} or {"from": {"to": 1}}"#)
            }
            Category::Eof => invalid("it ends too soon"),
            Category::Syntax | Category::Io => {
                let rest = self.raw[place..].lines().next().unwrap_or_default();
                invalid(&format!("it goes wrong at {}", Quoted(rest)))
            }
        };
        fault.at(self.at() + line_start)
    }

    fn part(self, raw: &'a RawValue) -> Self {
        Self { raw: raw.get(), ..self }
    }

    pub(super) fn items(self) -> Parsed<Vec<Self>> {
        let items: Vec<&RawValue> = self.parse("a list in [brackets]")?;
        Ok(items.into_iter().map(|raw| self.part(raw)).collect())
    }

    /// The values that follow each other in a text, as the lines of JSON Lines do.
    pub(super) fn sequence(self) -> impl Iterator<Item = Parsed<Self>> {
        serde_json::Deserializer::from_str(self.raw).into_iter().map(move |raw| match raw {
            Ok(raw) => Ok(self.part(raw)),
            Err(error) => Err(self.fault(&error, "a value")),
        })
    }

    /// In the file's order. A repeated key is refused, as one of its values would be lost.
    pub(super) fn entries(self) -> Parsed<Entries<'a>> {
        let entries = self.visit_object(EntriesOf(self));
        let entries = entries.map_err(|error| self.fault(&error, "an object in {braces}"))?;
        if let Some((key, value)) = first_repeat(&entries) {
            let key = Quoted(key);
            refuse!(value.at(), "the key {key} appears twice", "merge or rename them");
        }
        Ok(entries)
    }

    /// An object's entries, and apart from them the entries of its value under `key`. This takes
    /// one pass over the text where [`Self::entries`] would take two. It gives `None` at the first
    /// fault, or at the first other key that is not known.
    pub(super) fn entries_with(
        self,
        key: &str,
        is_known: fn(&str) -> bool,
    ) -> Option<[Entries<'a>; 2]> {
        let both = self.visit_object(TwoLevels { object: self, key, is_known }).ok()?;
        both.iter().all(|entries| first_repeat(entries).is_none()).then_some(both)
    }

    fn visit_object<V: Visitor<'a>>(self, visitor: V) -> serde_json::Result<V::Value> {
        let mut parser = serde_json::Deserializer::from_str(self.raw);
        let visited = parser.deserialize_map(visitor)?;
        parser.end().map(|()| visited)
    }

    /// A string's contents, or any other value as it was written.
    #[inline]
    pub(super) fn as_text(self) -> Parsed<Cow<'a, str>> {
        match self.raw.as_bytes() {
            [b'"', inside @ .., b'"'] if !inside.contains(&b'\\') => {
                Ok(self.raw[1..=inside.len()].into())
            }
            [b'"', ..] => self.parse("text").map(Text::composed),
            _ => Ok(self.raw.into()),
        }
    }

    pub(super) fn name(self) -> Parsed<Cow<'a, str>> {
        if self.raw.starts_with(['[', '{', 'n']) {
            let found = Quoted(self.raw);
            refuse!(self.at(), "{found} stands where a name should", "use a string or a number");
        }
        self.as_text()
    }

    pub(super) fn exact(self) -> Parsed<RBig> {
        let number = Numeral::parse(self.as_text()?.trim());
        Ok(number.map_err(|fault| fault.at(self.at()))?.value())
    }

    pub(super) fn amount(self, parameters: &Parameters) -> Parsed<Formula> {
        let text = self.as_text()?;
        parameters
            .amount(text.trim(), Numeral::parse(text.trim()))
            .map_err(|fault| fault.at(self.at()))
    }

    /// Adds this value to a draft, as the weight of a move. See [`Draft::push`].
    pub(super) fn push_to<N: AsRef<str>>(
        self,
        draft: &mut Draft,
        ends: (usize, usize),
        names: impl FnOnce() -> (N, N),
    ) -> Parsed<()> {
        let text = self.as_text()?;
        match ShortNumber::scan(text.as_bytes()) {
            Some((weight, [])) => draft.push_short(self.at(), ends, weight),
            _ => draft.push_cell(self.at(), ends, text.trim(), Numeral::parse, names)?,
        }
        Ok(())
    }
}

fn first_repeat<'e, 'a>(entries: &'e Entries<'a>) -> Option<&'e (Cow<'a, str>, Value<'a>)> {
    if entries.len() <= FEW_KEYS {
        let repeats =
            |&index: &usize| entries[..index].iter().any(|(key, _)| *key == entries[index].0);
        return (1..entries.len()).find(repeats).map(|index| &entries[index]);
    }
    let mut seen = HashSet::with_capacity_and_hasher(entries.len(), Default::default());
    entries.iter().find(|(key, _)| !seen.insert(key))
}

/// A string, which is borrowed unless it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Text<'a> {
    /// The file's accents are composed already, but for those that it wrote as escapes.
    #[inline]
    fn composed(self) -> Cow<'a, str> {
        match self.0 {
            Cow::Owned(text) if !text.is_ascii() => text.nfc().collect(),
            text => text,
        }
    }
}

/// Collects an object's entries in order, with any repeats, which a map would lose.
struct EntriesOf<'a>(Value<'a>);

impl<'a> Visitor<'a> for EntriesOf<'a> {
    type Value = Entries<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Entries<'a>, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, raw)) = map.next_entry()? {
            entries.push((Text::composed(key), self.0.part(raw)));
        }
        Ok(entries)
    }
}

impl<'a> DeserializeSeed<'a> for EntriesOf<'a> {
    type Value = Entries<'a>;

    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> Result<Entries<'a>, D::Error> {
        parser.deserialize_map(self)
    }
}

/// See [`Value::entries_with`].
struct TwoLevels<'a, 'k> {
    object: Value<'a>,
    key: &'k str,
    is_known: fn(&str) -> bool,
}

impl<'a> Visitor<'a> for TwoLevels<'a, '_> {
    type Value = [Entries<'a>; 2];

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (mut outer, mut inner) = (Vec::new(), None);
        while let Some(Text(key)) = map.next_key()? {
            if key != self.key && (self.is_known)(&key) {
                outer.push((key, self.object.part(map.next_value()?)));
            } else if key == self.key && inner.is_none() {
                inner = Some(map.next_value_seed(EntriesOf(self.object))?);
            } else {
                return Err(A::Error::custom("an unknown or repeated key"));
            }
        }
        Ok([outer, inner.ok_or_else(|| A::Error::custom("a missing key"))?])
    }
}
