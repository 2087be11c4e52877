//! Remedies in Python's terms.

// The library's enums need a wildcard here, so this is what finds a variant that has no words yet.
#![deny(clippy::wildcard_enum_match_arm)]

use absorb::{Action, FitOption, Note, ReadOption};

/// The most parameters that a remedy names.
const SHOWN: usize = 6;

pub(crate) fn notes<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Vec<String> {
    notes.into_iter().map(|note| note.worded(action)).collect()
}

pub(crate) fn action(action: &Action) -> String {
    let words = match action {
        Action::Edit(words) => words,
        Action::Use(option) => return format!("pass {}", read_keyword(option)),
        Action::Omit(option) => return format!("leave out {}", read_keyword(option)),
        Action::Fit(option) => return format!("pass {}", fit_keywords(option)),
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
        Action::Sample => "use sample()",
        other => return other.to_string(),
    };
    words.into()
}

fn read_keyword(option: &ReadOption) -> String {
    let quoted =
        |name: &Option<String>| name.as_ref().map_or(String::new(), |name| format!("{name:?}"));
    let truth = |is_true: bool| if is_true { "True" } else { "False" };
    match option {
        ReadOption::Transpose => "transpose=True".into(),
        ReadOption::Normalize => "normalize=True".into(),
        ReadOption::Literal => "literal=True".into(),
        ReadOption::Weight(column) => format!("weight={}", quoted(column)),
        ReadOption::AsIs => "as_is=True".into(),
        ReadOption::Header(has) => format!("header={}", truth(*has)),
        ReadOption::RowNames(has) => format!("row_names={}", truth(*has)),
        ReadOption::Columns(headings) if headings.is_empty() => "columns=[FROM, TO, WEIGHT]".into(),
        ReadOption::Columns(headings) => format!("columns={headings:?}"),
        ReadOption::Drop(name) => format!("drop=[{name:?}]"),
        ReadOption::RewardColumn(name) => format!("reward_column=[{name:?}]"),
        ReadOption::Sheet(name) => format!("sheet={}", quoted(name)),
        ReadOption::Rates => "rates=True".into(),
        ReadOption::DecimalComma => "decimal_comma=True".into(),
        other => other.to_string(),
    }
}

fn fit_keywords(option: &FitOption) -> String {
    let keywords = match option {
        FitOption::ByWords => r#"by="words""#,
        FitOption::ByCharacters => r#"by="characters""#,
        FitOption::ByCells => r#"by="cells""#,
        FitOption::ByArrows => r#"by="arrows""#,
        FitOption::ByLines => r#"by="lines""#,
        FitOption::Log => "state= (and perhaps id= and time=)",
        FitOption::State(column) => return format!("state={column:?}"),
        FitOption::Id => "id=",
        FitOption::Paths => "paths= (and perhaps count= or ends=)",
        FitOption::KeepNa => "keep_na=True",
        FitOption::AsIs => "as_is=True",
        FitOption::ByLinesAsIs => r#"by="lines" and as_is=True"#,
        other => return other.to_string(),
    };
    keywords.into()
}
