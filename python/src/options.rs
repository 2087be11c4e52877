//! Filling the library's structs of options from keywords, by serde.
//!
//! A field whose name starts with `..` is a struct of its own, which takes its fields from the same keywords.

use std::cell::Cell;
use std::fmt;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyDict, PyString};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use crate::error::{refusal, shown};

/// A keyword that is missing or `None` leaves its field at the default.
pub(crate) fn fill<T: DeserializeOwned>(keywords: &Bound<PyDict>) -> PyResult<T> {
    read_all(keywords, |all| T::deserialize(all))
}

/// The same for the struct in one variant of an enum.
pub(crate) fn fill_variant<T: DeserializeOwned>(
    variant: &str,
    keywords: &Bound<PyDict>,
) -> PyResult<T> {
    read_all(keywords, |all| {
        T::deserialize(MapAccessDeserializer::new(MapDeserializer::new(
            [(variant, all)].into_iter(),
        )))
    })
}

/// The value of one keyword.
pub(crate) fn read<T: DeserializeOwned>(name: &str, value: &Bound<PyAny>) -> PyResult<T> {
    let keyword = Keyword {
        name: PyString::new(value.py(), name).try_into()?,
        value: value.clone(),
        is_used: true.into(),
    };
    Ok(T::deserialize(Field::One(&keyword, value.clone()))
        .map_err(|mistake| mistake.of(&keyword))?)
}

fn read_all<T>(
    keywords: &Bound<PyDict>,
    read: impl FnOnce(Field) -> Result<T, Mistake>,
) -> PyResult<T> {
    let given = keywords.iter().filter(|(_, value)| !value.is_none());
    let keyword = |(name, value): (Bound<PyAny>, _)| {
        Ok(Keyword { name: name.extract()?, value, is_used: false.into() })
    };
    let keywords = given.map(keyword).collect::<PyResult<Vec<_>>>()?;
    let options = read(Field::All(&keywords))?;
    match keywords.iter().find(|keyword| !keyword.is_used.get()) {
        Some(unknown) => {
            Err(PyTypeError::new_err(format!("unexpected keyword argument {:?}", &*unknown.name)))
        }
        None => Ok(options),
    }
}

struct Keyword<'py> {
    name: PyBackedStr,
    value: Bound<'py, PyAny>,
    is_used: Cell<bool>,
}

enum Field<'k, 'py> {
    All(&'k [Keyword<'py>]),
    /// A keyword's value, or a part of it.
    One(&'k Keyword<'py>, Bound<'py, PyAny>),
}

#[derive(Debug)]
enum Mistake {
    /// What to do, without the keyword.
    Unnamed(String),
    Named(String),
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Unnamed(words) | Self::Named(words)) = self;
        formatter.write_str(words)
    }
}

impl std::error::Error for Mistake {}

impl From<Mistake> for PyErr {
    fn from(mistake: Mistake) -> Self {
        refusal(mistake.to_string())
    }
}

impl de::Error for Mistake {
    fn custom<T: fmt::Display>(words: T) -> Self {
        Self::Unnamed(words.to_string())
    }

    fn invalid_value(_: de::Unexpected, expected: &dyn de::Expected) -> Self {
        give(expected.to_string().replace("a nonzero usize", "1 or more"))
    }

    fn unknown_variant(_: &str, known: &'static [&'static str]) -> Self {
        give(format!(
            "one of {}",
            Vec::from_iter(known.iter().map(|word| format!("{word:?}"))).join(", ")
        ))
    }
}

fn give(expected: impl fmt::Display) -> Mistake {
    Mistake::Unnamed(format!("give {expected}"))
}

impl Mistake {
    fn of(self, Keyword { name, value, .. }: &Keyword) -> Self {
        let Self::Unnamed(words) = self else { return self };
        Self::Named(format!("{name}= cannot be {}: {words}", shown(value)))
    }
}

impl<'k, 'py> Field<'k, 'py> {
    fn value(&self) -> Result<&Bound<'py, PyAny>, Mistake> {
        let Self::One(_, value) = self else { return Err(give("keywords")) };
        Ok(value)
    }

    /// A label of a frame, a state or a number goes by its `str`, and a path by its name.
    fn text(&self) -> Result<String, Mistake> {
        let value = self.value()?;
        if value.is_instance_of::<PyBool>()
            || value.is_instance_of::<PyBytes>()
            || is_collection(value) && !value.is_instance_of::<pyo3::types::PyTuple>()
        {
            return Err(give("one name or number"));
        }
        let text = value.call_method0("__fspath__").unwrap_or_else(|_| value.clone()).str();
        Ok(text.map_err(|_| give("a string"))?.to_string_lossy().into())
    }

    /// A model's constant may be true or false.
    fn is_a_setting(&self) -> bool {
        matches!(self, Self::One(keyword, _) if *keyword.name == *"set")
    }

    fn whole(&self, most: u64) -> Result<u64, Mistake> {
        let number = self.value()?.extract().ok().filter(|&number| number <= most);
        number.ok_or_else(|| give(format!("a whole number from 0 to {most}")))
    }
}

pub(crate) fn is_collection(value: &Bound<PyAny>) -> bool {
    !value.is_instance_of::<PyString>() && value.try_iter().is_ok()
}

impl<'de> IntoDeserializer<'de, Mistake> for Field<'_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Field<'_, '_> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.value()?.cast::<PyByteArray>() {
            Ok(mask) => visitor.visit_bytes(&mask.to_vec()),
            Err(_) if self.value()?.is_instance_of::<PyBool>() && self.is_a_setting() => {
                visitor.visit_string(self.value()?.to_string())
            }
            Err(_) => visitor.visit_string(self.text()?),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_bool(self.value()?.extract().map_err(|_| give("True or False"))?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_u64(self.whole(u32::MAX.into())?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_u64(self.whole(u64::MAX)?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        if self.value()?.is_none() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_enum(self.text()?.to_lowercase().into_deserializer())
    }

    /// One value is a list of one, and a mapping is a list of pairs.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        let Self::One(keyword, value) = self else { return Err(give("keywords")) };
        let items = match value.call_method0("items") {
            _ if !is_collection(&value) => Ok(vec![value]),
            pairs => pairs.unwrap_or(value).try_iter().and_then(Iterator::collect),
        };
        let items =
            items.map_err(|_| give("a list"))?.into_iter().map(|item| Field::One(keyword, item));
        SeqDeserializer::new(items).deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        match self.value()?.len().is_ok_and(|own| own == length) && is_collection(self.value()?) {
            true => self.deserialize_seq(visitor),
            false => Err(give("a dict of names and their values")),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let Self::All(keywords) = self else { return Err(give("keywords")) };
        let latest = Cell::new(None);
        let field = |&name: &&'static str| {
            let keyword = keywords.iter().find(|keyword| *keyword.name == *name);
            if name.starts_with("..") {
                latest.set(None);
                return Some((name, Field::All(keywords)));
            }
            keyword?.is_used.set(true);
            latest.set(keyword);
            keyword.map(|keyword| (name, Field::One(keyword, keyword.value.clone())))
        };
        let filled = visitor.visit_map(MapDeserializer::new(fields.iter().filter_map(field)));
        filled.map_err(|mistake| latest.get().into_iter().fold(mistake, Mistake::of))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u128 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct
        tuple_struct map identifier ignored_any
    }
}
