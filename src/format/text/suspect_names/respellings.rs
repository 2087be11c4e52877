//! Two names that differ only in letter case, width or punctuation.

use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

use crate::chain::names::NameTable;

/// Signs such as `+`, `*` and `<` are not here, since they tell states apart.
const PUNCTUATION: &str = "_-.,:;!?'\"#/()[]‐–—‘’“”、。";

/// A loose state, and the only other one whose name has the same essence. Three or more such names
/// are a system, as the genotypes `AA`, `Aa` and `aa` are.
pub(crate) fn respelling(
    names: &NameTable,
    loose: impl Iterator<Item = usize> + Clone,
) -> Option<(usize, usize)> {
    let by_fingerprint: HashMap<_, _> =
        loose.clone().map(|state| (fingerprint(names.get(state)), state)).collect();
    if by_fingerprint.is_empty() {
        return None;
    }
    // Only names that share a fingerprint are worth the cost of their essence.
    let mut suspects = HashSet::default();
    for (state, name) in names.iter().enumerate() {
        if let Some(&other) =
            by_fingerprint.get(&fingerprint(name)).filter(|&&other| other != state)
        {
            suspects.extend([state, other]);
        }
    }
    let mut by_essence: HashMap<_, Vec<_>> = HashMap::default();
    for state in suspects {
        by_essence.entry(essence(names.get(state))).or_default().push(state);
    }
    by_essence.retain(|essence, states| states.len() == 2 && essence.chars().nth(1).is_some());
    let twins: HashMap<_, _> =
        by_essence.values().flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]).collect();
    loose.into_iter().find_map(|state| Some((state, *twins.get(&state)?)))
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.nfkc().flat_map(char::to_lowercase)
}

/// A hash of a name's letters and digits, which is equal for names of equal essence.
fn fingerprint(name: &str) -> u64 {
    let append = |hash: u64, c: char| hash.wrapping_mul(0x100_0000_01b3).wrapping_add(c.into());
    if name.is_ascii() {
        let kept = name.bytes().filter(u8::is_ascii_alphanumeric);
        kept.map(|byte| char::from(byte.to_ascii_lowercase())).fold(0, append)
    } else {
        folded(name).filter(|c| c.is_alphanumeric()).fold(0, append)
    }
}

/// A name in lower case and plain width, without the punctuation that says nothing.
pub(super) fn essence(name: &str) -> String {
    let is_mark = |c: char| c.is_whitespace() || PUNCTUATION.contains(c);
    let letters: Vec<_> = folded(name).collect();
    let mut runs = letters.chunk_by(|&a, &b| is_mark(a) == is_mark(b)).peekable();
    let mut essence = String::new();
    while let Some(run) = runs.next() {
        let next = runs.peek().map(|next| next[0]);
        let is_before_digit = next.is_some_and(char::is_numeric);
        // As in `1.5`, `.5` and `(1, 11)`.
        let divides_digits = is_before_digit
            && (essence.ends_with(char::is_numeric) || (essence.is_empty() && run == ['.']));
        // As in `s-1` and `BBB-`.
        let is_minus = run.last() == Some(&'-') && (is_before_digit || next.is_none());
        if !is_mark(run[0]) || divides_digits {
            essence.extend(run.iter().filter(|c| !c.is_whitespace() || run.len() == 1));
        } else if is_minus {
            essence.push('-');
        }
    }
    essence
}
