//! Remedies in the command line's terms.

use crate::message::quoting::printable;
use crate::{Action, FitOption, ReadOption};

pub(super) fn action(action: &Action) -> String {
    let words = match action {
        Action::Edit(words) => words,
        Action::Use(option) => return format!("pass {}", read_flag(option)),
        Action::Omit(option) => return format!("leave out {}", read_flag(option)),
        Action::Fit(option) => return format!("pass {}", fit_flags(option)),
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

fn read_flag(option: &ReadOption) -> String {
    match option {
        ReadOption::Transpose => "--transpose".into(),
        ReadOption::Normalize => "--normalize".into(),
        ReadOption::Literal => "--literal".into(),
        ReadOption::Weight(column) => valued("--weight", column.as_deref().unwrap_or("COLUMN")),
        ReadOption::AsIs => "--as-is".into(),
        ReadOption::Header(true) => "--header".into(),
        ReadOption::Header(false) => "--no-header".into(),
        ReadOption::RowNames(true) => "--row-names".into(),
        ReadOption::RowNames(false) => "--no-row-names".into(),
        ReadOption::Columns(headings) if headings.is_empty() => "--columns FROM,TO,WEIGHT".into(),
        ReadOption::Columns(headings) => {
            let words: Vec<_> = headings.iter().map(|heading| shell_word(heading)).collect();
            format!("--columns {}", words.join(","))
        }
        ReadOption::Drop(name) => valued("--drop", name),
        ReadOption::RewardColumn(name) => valued("--reward-column", name),
        ReadOption::Sheet(name) => valued("--sheet", name.as_deref().unwrap_or("NAME")),
        ReadOption::Rates => "--rates".into(),
        ReadOption::DecimalComma => "--decimal-comma".into(),
    }
}

fn fit_flags(option: &FitOption) -> String {
    let flags = match option {
        FitOption::ByWords => "--by words",
        FitOption::ByCharacters => "--by characters",
        FitOption::ByCells => "--by cells",
        FitOption::ByArrows => "--by arrows",
        FitOption::ByLines => "--by lines",
        FitOption::Log => "--state COLUMN (and perhaps --id and --time)",
        FitOption::State(column) => return valued("--state", column),
        FitOption::Id => "--id COLUMN",
        FitOption::Paths => "--paths COLUMN (and perhaps --count or --ends)",
        FitOption::KeepNa => "--keep-na",
        FitOption::AsIs => "--as-is",
        FitOption::ByLinesAsIs => "--by lines --as-is",
    };
    flags.into()
}

fn valued(flag: &str, value: &str) -> String {
    format!("{flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, shell_word(value))
}

/// A name from a file, in quotes if it needs them to be pasted into a shell.
fn shell_word(name: &str) -> String {
    // Only a zero byte cannot be quoted, and it is escaped by now.
    shlex::try_quote(&printable(name)).unwrap_or_default().into_owned()
}
