//! Which quantiles exist, and which need a search.

use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::first_passage::FirstPassage;
use crate::Result;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::ladder::{Comparisons, Ladder};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    /// Enough runs start in the target.
    Zero,
    /// The level is passed at some point, which must be searched for.
    Passed,
    /// The level is the chance of ever arriving, so every run that arrives must have arrived.
    Last,
    Never,
}

/// For each subject, the levels that are [`Verdict::Passed`], with the lowest last.
pub(super) type Open = Vec<Vec<usize>>;

/// For each subject, a verdict on each level.
pub(super) fn verdicts(passage: &FirstPassage, levels: &[RBig]) -> Result<Vec<Vec<Verdict>>> {
    let FirstPassage { origins, reachability, .. } = passage;
    let verdicts = vec![vec![Verdict::Never; levels.len()]; origins.subject_count()];
    let mut triage = Triage { passage, levels, verdicts, doubtful: Vec::new() };
    for subject in (0..origins.subject_count()).filter(|_| !levels.is_empty()) {
        let (at_once, support) = (passage.at_once(subject), origins.support(subject));
        let is_certain = support.iter().all(|&state| reachability.is_certain(state));
        let is_possible = support.iter().any(|&state| reachability.is_possible(state));
        for (index, level) in levels.iter().enumerate() {
            if *level <= at_once {
                triage.verdicts[subject][index] = Verdict::Zero;
            } else if is_certain {
                triage.verdicts[subject][index] = verdict(RBig::ONE.cmp(level));
            } else if is_possible && !level.is_one() {
                triage.doubtful.push((subject, index));
            }
        }
    }
    if !triage.doubtful.is_empty() {
        Ladder::for_comparisons(passage.model.rows.entry_count()).climb(&mut triage)?;
    }
    Ok(triage.verdicts)
}

pub(super) fn open(verdicts: &[Vec<Verdict>], levels: &[RBig]) -> Open {
    let mut falling: Vec<_> = (0..levels.len()).collect();
    falling.sort_by(|&a, &b| levels[b].cmp(&levels[a]));
    let open = |verdicts: &Vec<Verdict>| {
        falling.iter().copied().filter(|&level| verdicts[level] == Verdict::Passed).collect()
    };
    verdicts.iter().map(open).collect()
}

/// Each subject's highest level that is open.
pub(super) fn highest<'a>(open: &Open, levels: &'a [RBig]) -> Vec<Option<&'a RBig>> {
    open.iter().map(|open| open.first().map(|&level| &levels[level])).collect()
}

/// From how the chance of ever arriving compares with a level.
fn verdict(ever: Ordering) -> Verdict {
    match ever {
        Ordering::Greater => Verdict::Passed,
        Ordering::Equal => Verdict::Last,
        Ordering::Less => Verdict::Never,
    }
}

struct Triage<'a> {
    passage: &'a FirstPassage<'a>,
    levels: &'a [RBig],
    verdicts: Vec<Vec<Verdict>>,
    /// The subjects and levels for which it is not yet known whether the target is that likely.
    doubtful: Vec<(usize, usize)>,
}

impl Comparisons for Triage<'_> {
    fn attempt<A: Arithmetic>(&mut self, arithmetic: &A) -> Result<bool> {
        let chances = self.passage.arrivals(arithmetic)?;
        self.doubtful.retain(|&(subject, level)| {
            let order = chances[subject].compare(&arithmetic.fraction(&self.levels[level]));
            order.map(|order| self.verdicts[subject][level] = verdict(order)).is_none()
        });
        Ok(self.doubtful.is_empty())
    }
}
