//! Why a text is not a number, and what its writer can do.

use crate::message::fault::Fault;
use crate::message::quoting::Quoted;

pub(super) const MAX_DIGITS: usize = 1_000_000;
pub(super) const MAX_EXPONENT: u32 = 10_000;

/// What people write, in any letter case, where they have no number. As names, most are ordinary.
const NO_NUMBER: [&str; 9] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    NotANumber,
    TooLong,
    Exponent,
    OverZero,
}

impl Flaw {
    pub(super) fn in_text(self, text: &str) -> Fault {
        let fault =
            |flaw: &str, edit| Fault::new(format!("{} {flaw}", Quoted(text))).advising(edit);
        let lower = text.to_lowercase();
        match self {
            Self::TooLong => fault(&format!("has more than {MAX_DIGITS} digits"), "round it"),
            Self::Exponent => {
                fault(&format!("has an exponent beyond ±{MAX_EXPONENT}"), "write 0 or a milder one")
            }
            Self::OverZero => fault("divides by zero", "correct its denominator"),
            Self::NotANumber if looks_like_date(&lower) => fault(
                "is a date, which a spreadsheet may have made of a fraction such as 1/2",
                "format the cells as text and type it again, or use decimals",
            ),
            Self::NotANumber if is_placeholder(text) => {
                fault("is a missing value", "write the number, or 0 if there is none")
            }
            Self::NotANumber if text.starts_with(['=', '#']) => fault(
                "is a spreadsheet's formula or error, not a number",
                "mend the cell and save its value",
            ),
            Self::NotANumber => {
                fault("is not a number", "write one such as 3, 1/3, 0.25, 1e-6 or 70%")
            }
        }
    }
}

/// Whether the text says that there is no value, which suits a column of numbers or of words.
pub(crate) fn is_placeholder(text: &str) -> bool {
    NO_NUMBER.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether the text is words, and not a number that went wrong.
pub(crate) fn is_remark(text: &str) -> bool {
    let lower = text.to_lowercase();
    // A colour or a tag, but not #N/A, #REF! or the #### of a narrow column.
    let is_tag = text.starts_with('#') && !text.ends_with(['!', '?', '#']) && !text.contains('/');
    (text.starts_with(char::is_alphabetic) || is_tag)
        && lower != "inf"
        && !is_placeholder(text)
        && !looks_like_date(&lower)
}

/// Whether a cell is surely meant as no number: it is words, a date or a missing value.
pub(crate) fn is_words(text: &str) -> bool {
    is_remark(text) || is_placeholder(text) || is_numeric_date(text)
}

fn is_digits(field: &str) -> bool {
    !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the text is like `2024-01-02` or `1/2/2024`, perhaps with a time after it.
pub(crate) fn is_numeric_date(text: &str) -> bool {
    let day = text.split([' ', 't', 'T']).next().unwrap_or_default();
    ['-', '/', '.']
        .into_iter()
        .any(|mark| day.split(mark).count() == 3 && day.split(mark).all(is_digits))
}

pub(crate) fn looks_like_date(lower: &str) -> bool {
    const MONTHS: &str =
        " january february march april may june july august september october november december";
    let fields = || lower.split(['-', '/', '.', ' ']);
    let is_month = |field: &str| field.len() >= 3 && MONTHS.contains(&format!(" {field}"));
    is_numeric_date(lower) || (fields().any(is_digits) && fields().any(is_month))
}
