//! Each doubt and each refusal of a file names remedies, and following any of them gives its reading.

mod contents;
mod lists;
mod parts;
mod tables;

use absorb::SettingValue::{List, Pair, Switch, Text};
use absorb::format::Reader;
use absorb::{Action, Setting};

use crate::formats::summary;

/// How one remedy is followed, and the chain that results.
#[derive(Clone, Copy)]
enum Follow<'a> {
    /// Read it as a decision process.
    Ask,
    /// Sets the option that the remedy names, which starts like the first text.
    Set(&'a str, &'a str),
    /// Replaces the first text with the second in the file.
    Edit(&'a str, &'a str, &'a str),
    /// Reads the file again with no option.
    Omit(&'a str),
}
use Follow::{Ask, Edit, Omit, Set};

fn with(reader: Reader, setting: &Setting) -> Reader {
    match (setting.name, &setting.value) {
        ("as_is", _) => reader.as_is(true),
        ("transpose", _) => reader.transpose(true),
        ("normalize", _) => reader.normalize(true),
        ("rates", _) => reader.rates(true),
        ("decimal_comma", _) => reader.decimal_comma(true),
        ("header", Switch(has)) => reader.header(*has),
        ("row_names", Switch(has)) => reader.row_names(*has),
        ("drop", Text(name)) => reader.drop(name),
        ("reward_column", Text(name)) => reader.reward_column(name),
        ("step_column", Text(name)) => reader.step_column(name),
        ("weight", Text(name)) => reader.weight(name),
        ("key", Text(keys)) => reader.key(keys),
        ("where", Pair(column, value)) => reader.where_is(column, value),
        ("columns", List(names)) => {
            reader.columns(&names[0], &names[1], names.get(2).map(String::as_str))
        }
        // The user must choose these.
        ("columns", _) => reader.columns("was", "now", None),
        ("remainder", _) => reader.remainder("out"),
        ("range", _) => reader.range("A1:C2"),
        _ => panic!("{setting} is not followed"),
    }
}

/// The file is refused with some words, and has just these remedies.
#[track_caller]
fn check_with(reader: Reader, text: &str, words: &str, follows: &[Follow]) {
    let error = reader.read(text.as_bytes()).map(|loaded| summary(&loaded.chain)).expect_err(text);
    assert!(error.statement().contains(words), "{error}");
    assert_eq!(error.remedies().len(), follows.len(), "{error}");
    for (remedy, follow) in error.remedies().iter().zip(follows) {
        let (reader, text, expected) = match (&remedy.action, *follow) {
            (Action::Use(settings), Set(name, expected))
                if settings[0].to_string()[1..].starts_with(name) =>
            {
                (with(reader.clone(), &settings[0]), text.into(), expected)
            }
            (Action::Edit(_), Edit(old, new, expected)) => {
                (reader.clone(), text.replace(old, new), expected)
            }
            (Action::AskBest | Action::Policy, Ask) => {
                assert!(reader.read_process(text.as_bytes()).is_ok());
                continue;
            }
            (Action::Omit(_), Omit(expected)) => (Reader::new(), text.into(), expected),
            _ => panic!("{remedy:?} was not expected in: {error}"),
        };
        let read = reader.read(text.as_bytes()).map_err(|error| error.to_string());
        assert_eq!(
            read.map(|loaded| summary(&loaded.chain)).as_deref(),
            Ok(expected),
            "{remedy:?}"
        );
    }
}

#[track_caller]
fn check(text: &str, words: &str, follows: &[Follow]) {
    check_with(Reader::new(), text, words, follows);
}

const AB: &str = "a: 1/4 3/4 | b: 0 1";
const ZERO_ONE: &str = "0: 1/4 3/4 | 1: 0 1";
