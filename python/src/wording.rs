//! Remedies in Python's terms.

// The library's enums need a wildcard here, so this is what finds a variant that has no words yet.
#![deny(clippy::wildcard_enum_match_arm)]

use absorb::{Action, Note, Setting, SettingValue};

/// The most parameters that a remedy names.
const SHOWN: usize = 6;

pub(crate) fn notes<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Vec<String> {
    notes.into_iter().map(|note| note.worded(action)).collect()
}

pub(crate) fn action(action: &Action) -> String {
    let words = match action {
        Action::Edit(words) => words,
        Action::Use(settings)
            if let [Setting { name: "then", value: SettingValue::Text(way), .. }] =
                &settings[..] =>
        {
            return format!("use chain.then({way:?})");
        }
        Action::Use(settings) => {
            return format!("pass {}", Vec::from_iter(settings.iter().map(keyword)).join(" and "));
        }
        Action::Omit(name) => return format!("leave out {}=", name.trim_start_matches("no_")),
        Action::Fit => "use absorb.fit()",
        Action::SetValues(names) if names.is_empty() => "give values with at() or set=",
        Action::SetValues(names) => {
            let first = &names[0];
            let others = if names.len() > 1 { ", ..." } else { "" };
            return format!("give values with set={{{first:?}: VALUE{others}}} or at()");
        }
        Action::Declare(names) => {
            let others = if names.len() > SHOWN { " and the rest" } else { "" };
            return format!("pass parameter={:?}{others}", &names[..names.len().min(SHOWN)]);
        }
        Action::ChooseStart => "pass a start or initial=",
        Action::OneStart => "ask about one start",
        Action::Digits => "ask for decimals with digits=",
        Action::Fractions => "leave out digits=",
        Action::Json => "use the answer's attributes or to_json()",
        Action::Length => "give the run a length with length=",
        Action::Horizon => "pass within= or discount_rate=",
        Action::Labels => "use with_label()",
        Action::AskAbsorption => "use solve()",
        Action::AskMeanTime => "use reach() with steps=True",
        Action::AskStationary => "use stationary()",
        Action::AskBest => "use absorb.MDP with maximize() or minimize()",
        Action::Policy => "use MDP.under(), or pass policy= for a file,",
        Action::Sample => "use sample()",
        other => return other.to_string(),
    };
    words.into()
}

fn keyword(Setting { name, value, .. }: &Setting) -> String {
    match value {
        SettingValue::Switch(is_on) => format!("{name}={}", if *is_on { "True" } else { "False" }),
        SettingValue::Text(text) => format!("{name}={text:?}"),
        SettingValue::List(texts) => format!("{name}={texts:?}"),
        SettingValue::Pair(key, value) => format!("{name}={{{key:?}: {value:?}}}"),
        SettingValue::Open(placeholder) if placeholder.contains(',') => {
            format!("{name}=[{}]", placeholder.replace(',', ", "))
        }
        SettingValue::Open(_) => format!("{name}="),
    }
}
