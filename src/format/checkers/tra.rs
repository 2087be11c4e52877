//! PRISM's and Storm's explicit files: a `.tra` file of moves, or a `.pexp` file in which labels
//! and rewards follow them.

use super::header::names_kind;
use super::labels::read_labels;
use super::lines::FileSection;
use super::moves::{commented_kind, read_moves};
use super::reward_names::complete_names;
use super::rewards::{EarnedOn, RewardReader, own_name};
use super::sections::{Section, split};
use crate::chain::model::Model;
use crate::format::text::context::Context;
use crate::message::fault::{Parsed, refuse};

pub(crate) fn is_tra(text: &str) -> bool {
    if commented_kind(text).is_some() {
        return true;
    }
    let mut lines = FileSection::whole(text).lines();
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else { return false };
    match (first.count, second.count) {
        (1, 3..) => names_kind(first.fields[0]),
        (2, 3 | 4) | (3, 4 | 5) => {
            let (states, moves) = (first.fields[0], first.fields[first.count - 1]);
            second.fields[0] == "0"
                && states.parse::<usize>().is_ok()
                && moves.parse() == Ok(split(text).0.lines().skip(1).count())
        }
        _ => false,
    }
}

pub(crate) fn read(text: &str, context: &mut Context) -> Parsed<Model> {
    let (moves, parts) = split(text);
    let mut model = read_moves(moves, context)?;
    let mut rewards = Vec::new();
    for part in parts {
        match Section::of(part)? {
            Section::States => {}
            Section::Labels if model.labels.is_empty() => read_labels(part, &mut model)?,
            Section::Labels => refuse!(part.start(), "the labels come twice", "merge them"),
            Section::Reward(earned_on) => rewards.push((part, earned_on)),
        }
    }
    // PRISM gives each reward two sections in a row, which is all that ties an unnamed one's.
    let is_pair = |first: &(FileSection, _), second: &(FileSection, _)| {
        (first.1, second.1) == (EarnedOn::States, EarnedOn::Moves)
            && own_name(first.0) == own_name(second.0)
    };
    let rewards: Vec<_> = rewards.chunk_by(is_pair).collect();
    let given: Vec<_> = rewards.iter().map(|parts| own_name(parts[0].0).unwrap_or("")).collect();
    let mut reader = RewardReader::new(moves, context.options);
    for (parts, name) in rewards.into_iter().zip(complete_names(&given)) {
        for &(part, earned_on) in parts {
            reader.read(part, &name, earned_on, &mut model)?;
        }
    }
    Ok(model)
}
