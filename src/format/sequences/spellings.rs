//! One state that the examples may spell in several ways.

use indexmap::{IndexMap, IndexSet};
use unicode_normalization::UnicodeNormalization;

use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::{Chain, Setting};

/// Refuses symbols that differ only in letter case, in width or by a full stop. `text` is what the
/// chain was fitted to.
pub(super) fn check_spellings(chain: &Chain, text: &str) -> Parsed<()> {
    let mut by_plain_name = IndexMap::<String, IndexSet<_>>::new();
    let symbols = chain.ids().map(|state| chain.symbol(state));
    for symbol in symbols.filter(|symbol| symbol.trim_end_matches('.').chars().count() > 1) {
        let plain =
            symbol.trim().trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
        by_plain_name.entry(plain).or_default().insert(symbol);
    }
    let mut groups = by_plain_name.iter().filter(|(_, spellings)| spellings.len() > 1);
    let Some((_, spellings)) =
        groups.find(|(plain, spellings)| spellings.len() == 2 || !is_genotype(plain))
    else {
        return Ok(());
    };
    let (first, second) = (&*spellings[0], &*spellings[1]);
    let statement = format!(
        "{} and {} differ only in letter case, width, spaces or a full stop",
        Quoted(first),
        Quoted(second)
    );
    // The shorter may be a part of the longer, and otherwise the later is likelier the slip.
    let rarer = if first.contains(second) { first } else { second };
    Err(Fault::new(statement)
        .at(text.find(rarer))
        .advising("spell them alike if they are one state")
        .offering(Setting::on("as_is"), "if they are two"))
}

/// Whether each letter stands twice in a row, as in `AA`, `Aa` and `AaBb` without their capitals.
fn is_genotype(plain: &str) -> bool {
    plain.as_bytes().chunks(2).all(|pair| matches!(pair, [a, b] if a == b))
}
