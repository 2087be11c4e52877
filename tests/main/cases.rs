//! The command-line cases in `tests/cases`.
//!
//! A case has `args`, perhaps `stdin`, and one of `expect` (JSON that the output contains), `stdout`
//! and `error` (words in the message). `note` says whether standard error holds anything.
//! With both `expect` and `error`, either will do. `then` is a second command, which is judged instead.
//! `or` is a second output that is as right as `expect`. `at` gives the values at which formulas are compared.

use absorb::Formula;
use absorb::format::parse_number;
use serde_json::Value;

use crate::support::{json, run};

/// A zero may be left out of a map.
fn contains(actual: &Value, expected: &Value, at: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(key, value)| contains(actual.get(key).unwrap_or(&"0".into()), value, at)),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual.iter().zip(expected).all(|(a, b)| contains(a, b, at))
        }
        (Value::String(formula), Value::String(expected)) if at.is_object() => {
            let values = at.as_object().into_iter().flatten();
            let values = values.map(|(name, x)| (name, parse_number(x.as_str().unwrap()).unwrap()));
            formula.parse::<Formula>().unwrap().at(values).unwrap().to_string() == *expected
        }
        _ => actual == expected,
    }
}

fn words(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Runs a case's command, and then its second one on the first one's output.
fn outcome(case: &Value) -> (Option<i32>, String, String) {
    let mut input = case["stdin"].as_str().unwrap_or("").to_string();
    if case.get("then").is_some() {
        let first = run("tests/cases", &words(&case["args"]).collect::<Vec<_>>(), &input);
        if first.0 != Some(0) {
            return first;
        }
        input = first.1;
    }
    let format = ["--format", "json"].into_iter().filter(|_| case.get("expect").is_some());
    let last = case.get("then").unwrap_or(&case["args"]);
    run("tests/cases", &words(last).chain(format).collect::<Vec<_>>(), &input)
}

#[test]
fn every_case_holds() {
    let files = [
        "main",
        "input",
        "analysis",
        "sample",
        "released",
        "reading",
        "decimals",
        "questions",
        "formulas",
        "faults",
        "choices",
        "language",
    ];
    for file in files {
        for case in json(&format!("cases/{file}.json")).as_array().unwrap() {
            let (status, stdout, stderr) = outcome(case);
            let is_answered = status == Some(0) && case.get("expect").is_some();
            let holds = if case.get("error").is_some() && !is_answered {
                let is_named = |word: &str| stderr.to_lowercase().contains(&word.to_lowercase());
                status == Some(1) && stdout.is_empty() && words(&case["error"]).all(is_named)
            } else if let Some(expected) = case.get("expect") {
                let is_given = |expected| {
                    contains(&serde_json::from_str(&stdout).unwrap(), expected, &case["at"])
                };
                status == Some(0) && [expected].into_iter().chain(case.get("or")).any(is_given)
            } else {
                status == Some(0) && case["stdout"] == stdout
            };
            let note_holds =
                case["note"].as_bool().is_none_or(|wanted| wanted != stderr.is_empty());
            assert!(holds && note_holds, "{}: {stdout}{stderr}", case["name"]);
        }
    }
}
