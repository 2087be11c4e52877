//! From bytes to text.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::foreign::foreign_binary;
use crate::Result;
use crate::message::fault::Fault;

/// Text from UTF-8, or from UTF-16 with a byte-order mark. Accents are composed (NFC), so that
/// names that look alike are alike.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    decode_file(bytes, None)
}

/// [`decode`], with the file's name on any error.
pub(crate) fn decode_file<'a>(bytes: &'a [u8], file: Option<&str>) -> Result<Cow<'a, str>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let flaw =
        if is_malformed { text.find('\u{fffd}') } else { memchr::memchr(0, text.as_bytes()) };
    let Some(at) = flaw else {
        return Ok(if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() });
    };
    let fault = foreign_binary(bytes).unwrap_or_else(|| {
        Fault::new("this is not text in the UTF-8 encoding")
            .at(at)
            .advising("save it as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")")
    });
    Err(fault.into_error(file, &text))
}

/// Blanks out the Markdown fences around pasted text, keeping every offset.
pub(crate) fn without_fences(text: &str) -> Cow<'_, str> {
    if !text.trim_start().starts_with("```") {
        return text.into();
    }
    let blank = |line: &str| " ".repeat(line.trim_end().len()) + &line[line.trim_end().len()..];
    text.split_inclusive('\n')
        .map(|line| if line.trim_start().starts_with("```") { blank(line) } else { line.into() })
        .collect()
}
