//! Labels, and the `.lab` files that list them.

use dashu_ratio::RBig;
use indexmap::IndexMap;

use super::lines::{FileSection, parse_state};
use crate::chain::model::Model;
use crate::message::fault::{Parsed, offset, refuse};
use crate::message::quoting::Quoted;

/// Attaches labels. The states labelled `init` become the start, with equal shares.
pub(super) fn set_labels(model: &mut Model, labels: impl Iterator<Item = (String, Vec<u32>)>) {
    for (name, mut states) in labels {
        states.sort_unstable();
        states.dedup();
        if name == "init" {
            let share = RBig::from_parts(1.into(), states.len().max(1).into());
            model.start = states.iter().map(|&state| (state, share.clone())).collect();
        }
        model.labels.push((name, states));
    }
}

/// PRISM declares its labels on one line, as `0="init" 1="goal"`. Storm names them between
/// `#DECLARATION` and `#END`. Each further line has a state and its labels.
pub(super) fn read_labels(part: FileSection, model: &mut Model) -> Parsed<()> {
    let is_storm = part.text.trim_start().starts_with("#DECLARATION");
    // Each label's name and states, by the word that stands for it on the states' lines.
    let mut labels = IndexMap::<&str, (&str, Vec<u32>)>::new();
    let mut declaring = true;
    for line in part.text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (at, mut words) = (offset(part.file, line), line.split_whitespace());
        if line.starts_with('#') {
            declaring &= line != "#END";
        } else if declaring {
            for word in words {
                let Some((key, name)) =
                    (if is_storm { Some((word, word)) } else { word.split_once('=') })
                else {
                    let word = Quoted(word);
                    refuse!(
                        at,
                        "{word} declares no label",
                        "write 0=\"init\"",
                        "use #DECLARATION and #END"
                    );
                };
                labels.insert(key, (name.trim_matches('"'), Vec::new()));
            }
            declaring = is_storm;
        } else {
            let state = parse_state(
                at,
                words.next().unwrap_or_default().trim_end_matches(':'),
                model.len(),
            )?;
            for word in words {
                let Some((_, states)) = labels.get_mut(word) else {
                    let word = Quoted(word);
                    refuse!(
                        at,
                        "the label {word} was not declared",
                        "add it at the top of the file"
                    );
                };
                states.push(state as u32);
            }
        }
    }
    set_labels(model, labels.into_values().map(|(name, states)| (name.into(), states)));
    Ok(())
}
