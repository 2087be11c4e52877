//! What is lost or doubted when a file that was written here is read.

use super::dispatch::read_model;
use super::text::context::Context;
use super::text::encoding::decode;
use super::text::options::{Contents, Options};
use crate::{Note, NoteKind, Remedy, Setting};

/// A note for CSV text that is read as it was meant only if its doubts are waved through.
pub fn note_if_doubted(csv: &[u8]) -> Option<Note> {
    let (text, options) =
        (decode(csv).ok()?, Options { wanted: Contents::Either, ..Options::default() });
    let mut context = Context::new(&options);
    read_model(&text, &mut context).ok()?;
    let statement =
        format!("this file will be doubted, since {}", context.doubts.first()?.statement());
    Some(
        Note::new(NoteKind::Remark, statement)
            .with(Remedy::using(Setting::on("as_is"), "when you read it")),
    )
}

/// What the file that a chain was read from holds, and the writer's file would not.
#[cfg(feature = "cli")]
pub(crate) fn lost_by_rewriting(
    file: &[u8],
    chain: &crate::Parametric,
    writer: &super::Writer,
) -> Option<String> {
    use super::text::headings::{FROM, TO, WEIGHT, words};

    let (Ok(before), mut after) = (decode(file), Vec::new()) else {
        return Some("its format".into());
    };
    let note = writer
        .write_parametric(chain, &mut after)
        .ok()?
        .filter(|note| note.kind == NoteKind::LeftOut);
    if let Some(note) = note {
        return note
            .statement
            .trim_start_matches("this format loses ")
            .split(". ")
            .next()
            .map(String::from);
    }
    // A title, a comment, a remark or an expression leaves a word behind. Headings are only spelled anew.
    let mut kept = foldhash::HashSet::from_iter(words(&String::from_utf8_lossy(&after)));
    kept.extend(
        [
            &FROM[..],
            &TO,
            &WEIGHT,
            &["n", "counts", "weights", "freq", "frequency", "chance", "probabilities"],
            &["state", "states", "matrix", "moves", "action", "actions", "e"],
        ]
        .concat()
        .into_iter()
        .map(String::from),
    );
    let word = words(&before).into_iter().find(|word| !kept.contains(word));
    word.map(|word| format!("its text, such as {}", crate::message::quoting::Quoted(&word)))
}
