//! A chain that stands under some keys of a larger JSON file.

use super::value::Value;
use crate::format::literal::Scanner;
use crate::message::fault::{Fault, Parsed, line_of};
use crate::message::quoting::{Quoted, list};

/// A chain is looked for only in objects of so few keys, and only so deep.
const MAX_KEYS: usize = 30;
const MAX_DEPTH: usize = 3;

/// The value under keys such as `a.b`, on its own lines. A key may hold dots, or be a place in a list.
pub(crate) fn under_keys(text: &str, path: &str) -> Parsed<String> {
    let (mut value, mut rest) = (Value { text, raw: Scanner::after_comments(text) }, Some(path));
    while let Some(path) = rest {
        let entries = match value.is_list() {
            true => {
                (0..).map(|place: usize| place.to_string().into()).zip(value.items()?).collect()
            }
            false => value.entries()?,
        };
        let starts_path = |key: &str| {
            path.strip_prefix(key).is_some_and(|after| after.is_empty() || after.starts_with('.'))
        };
        let Some((key, inner)) =
            entries.iter().filter(|(key, _)| starts_path(key)).max_by_key(|(key, _)| key.len())
        else {
            let known = Vec::from_iter(entries.iter().map(|(key, _)| key));
            let fault = Fault::new(format!("there is no key {}", Quoted(path))).at(value.at());
            return Err(fault.advising(format!("choose from {}", list(&known))));
        };
        (value, rest) = (*inner, path[key.len()..].strip_prefix('.'));
    }
    Ok("\n".repeat(line_of(text, value.at()) - 1) + value.raw)
}

/// The keys of the outermost value that `is_chain`.
pub(crate) fn keys_of_chain(text: &str, is_chain: impl Fn(&str) -> bool) -> Option<String> {
    let mut level = vec![(String::new(), Value { text, raw: Scanner::after_comments(text) })];
    for _ in 0..MAX_DEPTH {
        let objects = level.iter().filter_map(|(path, value)| Some((path, value.entries().ok()?)));
        let inner =
            objects.filter(|(_, entries)| entries.len() <= MAX_KEYS).flat_map(|(path, entries)| {
                entries.into_iter().map(move |(key, value)| (format!("{path}.{key}"), value))
            });
        level = inner.filter(|(_, value)| value.is_list() || value.is_object()).collect();
        if let Some((path, _)) = level.iter().find(|(_, value)| is_chain(value.raw)) {
            return Some(path[1..].into());
        }
    }
    None
}
