//! The lists of state rewards and transition rewards that go with a `.tra` file.

use dashu_ratio::RBig;
use foldhash::HashSet;

use super::header::{names_kind, weight_kind};
use super::lines::{FileSection, Line, parse_state};
use super::moves::repeated_moves;
use crate::chain::model::Model;
use crate::chain::reward::{Repeat, Reward};
use crate::format::text::options::Options;
use crate::message::fault::{Parsed, refuse};
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum EarnedOn {
    States,
    Moves,
}

/// The name in PRISM's line `# Reward structure "name"`, which is empty if the line ends early.
pub(super) fn reward_heading(line: &str) -> Option<&str> {
    match line.strip_prefix("# Reward structure")?.trim() {
        "" => Some(""),
        quoted => quoted.strip_prefix('"')?.strip_suffix('"'),
    }
}

/// The name that a list gives its reward.
pub(super) fn own_name(part: FileSection<'_>) -> Option<&str> {
    part.text.lines().take(3).find_map(reward_heading).filter(|name| !name.is_empty())
}

/// Adds lists of rewards to the model of some moves.
pub(super) struct RewardReader<'a> {
    moves: FileSection<'a>,
    options: &'a Options,
    /// See [`repeated_moves`]. They are looked for when the first transition rewards come.
    repeated: Option<Reward>,
    seen: HashSet<(String, EarnedOn)>,
}

/// A line of a list. A state's reward has that state at both ends, and in an MDP a move leaves its choice.
struct RewardLine {
    at: usize,
    ends: (u32, u32),
    amount: RBig,
}

impl<'a> RewardReader<'a> {
    pub(super) fn new(moves: FileSection<'a>, options: &'a Options) -> Self {
        Self { moves, options, repeated: None, seen: HashSet::default() }
    }

    pub(super) fn read(
        &mut self,
        part: FileSection,
        name: &str,
        earned_on: EarnedOn,
        model: &mut Model,
    ) -> Parsed<()> {
        if !self.seen.insert((name.into(), earned_on)) {
            let name = Quoted(name);
            refuse!(
                part.start(),
                "the reward {name} has such a list already",
                "remove one of them"
            );
        }
        let mut entries = self.entries(part, earned_on, model)?;
        entries.sort_by_key(|entry| entry.ends);
        match earned_on {
            EarnedOn::States => add_on_states(entries, model.reward_mut(name)),
            EarnedOn::Moves if model.choices.is_some() => add_on_choices(&entries, name, model),
            EarnedOn::Moves => self.add_on_moves(&entries, name, model),
        }
    }

    /// PRISM starts a list with its sizes, as it does the moves. Storm may start it with the
    /// model's kind.
    fn entries(
        &self,
        part: FileSection,
        earned_on: EarnedOn,
        model: &Model,
    ) -> Parsed<Vec<RewardLine>> {
        let (states, choices) =
            (model.len(), model.choices.as_ref().filter(|_| earned_on == EarnedOn::Moves));
        let (mut lines, mut claimed) = (part.lines().peekable(), None);
        if let Some(kind) = lines.next_if(|line| line.count == 1 && names_kind(line.fields[0])) {
            weight_kind(kind.at, kind.fields[0])?;
        } else if self.moves.lines().next().is_some_and(|first| first.count > 1) {
            let sizes = lines.next();
            let is_right = |sizes: &Line| {
                sizes.count == 2 + usize::from(choices.is_some())
                    && sizes.fields[0].parse() == Ok(states)
            };
            let Some(sizes) = sizes.filter(is_right) else {
                refuse!(
                    sizes.map_or(part.end(), |sizes| sizes.at),
                    "this list must start with the model's {states} states and its own number of lines"
                );
            };
            claimed = Some(sizes.fields[sizes.count - 1]);
        }
        let width =
            if earned_on == EarnedOn::States { 1 } else { 2 + usize::from(choices.is_some()) };
        let mut entries = Vec::new();
        for Line { at, fields, count } in lines {
            // PRISM ends the line of an MDP with its action, if that has a label.
            if count != width + 1 && (choices.is_none() || count != width + 2) {
                refuse!(
                    at,
                    "this line has {count} fields",
                    "give {width} for the states, and then the reward"
                );
            }
            let amount = Numeral::parse(fields[width]).map_err(|fault| fault.at(at))?.value();
            let mut from = parse_state(at, fields[0], states)? as u32;
            if let Some(choices) = choices {
                let Some(choice) =
                    fields[1].parse().ok().and_then(|nth| choices.of(from as usize).nth(nth))
                else {
                    let choice = Quoted(fields[1]);
                    refuse!(
                        at,
                        "state {from} has no choice {choice}",
                        "check that the rewards belong to this model"
                    );
                };
                from = choice as u32;
            }
            let to = parse_state(at, fields[width - 1], states)? as u32;
            let ends = if self.options.transpose { (to, from) } else { (from, to) };
            entries.push(RewardLine { at, ends, amount });
        }
        part.check_line_count(claimed, entries.len())?;
        Ok(entries)
    }

    fn add_on_moves(
        &mut self,
        entries: &[RewardLine],
        name: &str,
        model: &mut Model,
    ) -> Parsed<()> {
        let repeated = match &mut self.repeated {
            Some(repeated) => repeated,
            unknown if self.moves.lines().skip(1).count() > model.rows.entry_count() => {
                unknown.insert(repeated_moves(self.moves, self.options)?)
            }
            unknown => unknown.insert(Reward::default()),
        };
        let (mut on_moves, mut on_repeats) = (Vec::new(), Vec::new());
        for lines in entries.chunk_by(|a, b| a.ends == b.ends) {
            let (at, (from, to)) = (lines[0].at, lines[0].ends);
            if lines.iter().all(|line| line.amount.is_zero()) {
                continue;
            }
            if model.rows.find(from as usize, to as usize).is_none() {
                refuse!(
                    at,
                    "there is no move from {from} to {to} to earn this reward",
                    "check that the rewards belong to this model",
                    "remove the line"
                );
            }
            match (lines, repeated.repeats(from as usize, to as usize)) {
                ([line], []) => on_moves.push((line.ends, line.amount.clone().into())),
                (_, repeats) => on_repeats.extend(pair_up(lines, repeats)?),
            }
        }
        let reward = model.reward_mut(name);
        reward.add_on_moves(on_moves);
        reward.set_on_repeats(on_repeats);
        Ok(())
    }
}

fn add_on_choices(entries: &[RewardLine], name: &str, model: &mut Model) -> Parsed<()> {
    model.reward_mut(name);
    let Some(choices) = model.choices_mut() else { return Ok(()) };
    if let Some([_, second]) = entries.array_windows().find(|[a, b]| a.ends == b.ends) {
        refuse!(second.at, "this move has a reward already", "keep one of its lines");
    }
    let mut amounts = Vec::new();
    for lines in entries.chunk_by(|a, b| a.ends.0 == b.ends.0) {
        let choice = lines[0].ends.0 as usize;
        let is_stray = |line: &&RewardLine| {
            choices.moves().columns(choice).binary_search(&line.ends.1).is_err()
        };
        if let Some(line) = lines.iter().filter(|line| !line.amount.is_zero()).find(is_stray) {
            refuse!(
                line.at,
                "there is no such move to earn this reward",
                "check that the rewards belong to this model"
            );
        }
        for given in choices.given_moves(choice) {
            if let Ok(line) = lines.binary_search_by_key(&(given.to as u32), |line| line.ends.1) {
                amounts.push((given, &lines[line].amount));
            }
        }
    }
    choices.add_reward(name, amounts.into_iter());
    Ok(())
}

fn add_on_states(entries: Vec<RewardLine>, reward: &mut Reward) -> Parsed<()> {
    if let Some([_, second]) = entries.array_windows().find(|[a, b]| a.ends == b.ends) {
        let state = second.ends.0;
        refuse!(second.at, "state {state} has a reward already", "keep one of its lines");
    }
    reward.add_on_states(entries.into_iter().map(|entry| (entry.ends.0, entry.amount.into())));
    Ok(())
}

/// Gives each repeat of a move its amount. PRISM lists both in one order, but leaves out the
/// amounts that are 0. Which repeats those belong to is then lost, unless all are equally likely.
fn pair_up(lines: &[RewardLine], repeats: &[Repeat]) -> Parsed<Vec<Repeat>> {
    let RewardLine { at, ends: (from, to), .. } = lines[lines.len() - 1];
    let (rewards, moves) = (lines.len(), repeats.len().max(1));
    if rewards > moves {
        refuse!(
            at,
            "the move from {from} to {to} has {rewards} lines of rewards, and only {moves} among the moves",
            "keep one reward for each"
        );
    }
    if rewards < moves && repeats.iter().any(|repeat| repeat.share != repeats[0].share) {
        refuse!(
            at,
            "{moves} actions lead from {from} to {to}, and it is not clear which of them earn this reward",
            "give each a line, in the order of the moves and with 0 for no reward, and correct the number of lines"
        );
    }
    let amounts = lines.iter().map(|line| line.amount.clone()).chain(std::iter::repeat(RBig::ZERO));
    let paired = repeats.iter().zip(amounts);
    Ok(paired.map(|(repeat, amount)| Repeat { amount: amount.into(), ..repeat.clone() }).collect())
}
