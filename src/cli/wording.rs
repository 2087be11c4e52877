//! Remedies in the command line's terms.

use crate::message::quoting::printable;
use crate::{Action, Setting, SettingValue};

pub(super) fn action(action: &Action) -> String {
    let words = match action {
        Action::Edit(words) => words,
        Action::Use(settings) => {
            return format!("pass {}", Vec::from_iter(settings.iter().map(spelled)).join(" "));
        }
        Action::Omit(name) => return format!("leave out {}", flag(name)),
        Action::Fit => "use `absorb fit`",
        Action::SetValues(names) if names.is_empty() => "pass --set NAME=VALUE",
        Action::SetValues(names) => return for_each(names, |name| format!("--set {name}=VALUE")),
        Action::Declare(names) => return for_each(names, |name| format!("--parameter {name}")),
        Action::ChooseStart => "choose a start with --from or --initial",
        Action::OneStart => "ask about one start with --from",
        Action::Digits => "ask for decimals with --digits",
        Action::Fractions | Action::Json => "pass --format json",
        Action::Length => "give the run a length with --length",
        Action::Horizon => "pass --within or --discount-rate",
        Action::Labels => "pass --states",
        Action::AskAbsorption => "use `absorb solve`",
        Action::AskMeanTime => "use `absorb reach --steps`",
        Action::AskStationary => "use `absorb stationary`",
        Action::AskBest => "use `absorb best`",
        Action::Policy => "pass --policy FILE or --policy uniform",
        Action::Sample => "use `absorb sample`",
    };
    words.into()
}

/// A parameter's name needs no quotes.
fn for_each(names: &[String], flag: fn(&String) -> String) -> String {
    const SHOWN: usize = 6;
    let flags: Vec<_> = names.iter().take(SHOWN).map(flag).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => format!("pass {}", flags.join(" ")),
        more => format!("pass {} and the like for {more} more", flags.join(" ")),
    }
}

fn flag(name: &str) -> String {
    format!("--{}", name.replace('_', "-"))
}

fn spelled(Setting { name, value }: &Setting) -> String {
    match value {
        SettingValue::Switch(true) => flag(name),
        SettingValue::Switch(false) => flag(&format!("no_{name}")),
        SettingValue::Text(text) => valued(name, text),
        SettingValue::List(texts) => valued(name, &texts.join(",")),
        SettingValue::Pair(key, value) => valued(name, &format!("{key}={value}")),
        SettingValue::Open(placeholder) => format!("{} {placeholder}", flag(name)),
    }
}

/// The value comes from a file, and gets quotes if it needs them to be pasted into a shell.
fn valued(name: &str, value: &str) -> String {
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    let is_plain = value.chars().all(|c| c.is_ascii_alphanumeric() || ",=:".contains(c));
    let value = printable(value);
    // Only a zero byte cannot be quoted, and it is escaped by now.
    let quoted = shlex::try_quote(&value).unwrap_or_default();
    format!("{}{joint}{}", flag(name), if is_plain && !value.is_empty() { &value } else { &quoted })
}
