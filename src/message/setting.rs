//! An option with its value, as a remedy names it.

use std::fmt;

/// An option with its value. Each interface spells it by one rule, so that `as_is` is a method in
/// Rust, a keyword in Python and a flag on the command line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// The option's name, with underscores between its words.
    pub name: &'static str,
    /// What to set it to.
    pub value: SettingValue,
}

/// The value of a [`Setting`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SettingValue {
    /// The option is on or off.
    Switch(bool),
    /// A name or a word.
    Text(String),
    /// Several names, in order.
    List(Vec<String>),
    /// A name and its value.
    Pair(String, String),
    /// The user must choose a value. This stands in for it, as `COLUMN` does.
    Open(&'static str),
}

impl Setting {
    pub(crate) const fn on(name: &'static str) -> Self {
        Self { name, value: SettingValue::Switch(true) }
    }

    pub(crate) const fn off(name: &'static str) -> Self {
        Self { name, value: SettingValue::Switch(false) }
    }

    pub(crate) const fn open(name: &'static str, placeholder: &'static str) -> Self {
        Self { name, value: SettingValue::Open(placeholder) }
    }

    pub(crate) fn text(name: &'static str, value: impl Into<String>) -> Self {
        Self { name, value: SettingValue::Text(value.into()) }
    }

    pub(crate) fn list(name: &'static str, values: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { name, value: SettingValue::List(values.into_iter().map(Into::into).collect()) }
    }

    pub(crate) fn pair(name: &'static str, key: &str, value: &str) -> Self {
        Self { name, value: SettingValue::Pair(key.into(), value.into()) }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name;
        match &self.value {
            SettingValue::Switch(is_on) => write!(formatter, "`{name}({is_on})`"),
            SettingValue::Text(text) => write!(formatter, "`{name}({text:?})`"),
            SettingValue::List(texts) => write!(formatter, "`{name}` with {texts:?}"),
            SettingValue::Pair(key, value) => write!(formatter, "`{name}_is({key:?}, {value:?})`"),
            SettingValue::Open(_) => write!(formatter, "`{name}`"),
        }
    }
}
