//! The lines of a DRN file after `@model`.

use std::ops::Range;

use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexMap;
use num_traits::Zero;

use super::actions::StateChoices;
use super::drn_header::Header;
use super::header::{draft_of, interval_model};
use super::labels::set_labels;
use crate::WeightKind;
use crate::chain::model::Model;
use crate::chain::names::Names;
use crate::chain::reward::Reward;
use crate::format::text::context::Context;
use crate::format::text::draft::Draft;
use crate::format::text::options::Options;
use crate::format::text::parameters::Parameters;
use crate::message::fault::{Parsed, offset, refuse};
use crate::message::quoting::Quoted;
use crate::notation::digits::leading_word;
use crate::notation::numeral::Numeral;
use crate::number::formula::Formula;
use crate::number::printing::brief;

/// An exit rate may miss the sum of its rates by one part in this many. Both sides are off by up to
/// half of that at six significant digits, the fewest that a C++ stream prints unasked.
const EXIT_RATE_PARTS: u32 = 100_000;

pub(super) struct Parser<'a> {
    text: &'a str,
    header: &'a Header<'a>,
    parameters: &'a Parameters,
    /// How many states have begun.
    pub(super) states: usize,
    /// The row of the action in hand, once the current state has had one.
    row: Option<usize>,
    choices: StateChoices,
    /// In an MDP, what each move of that action earns of each reward.
    action_amounts: Vec<(usize, Formula)>,
    pub(super) draft: Draft,
    labels: IndexMap<&'a str, Vec<u32>, foldhash::fast::RandomState>,
    /// Empty until a line gives values.
    rewards: Vec<Amounts>,
    /// With their states.
    exit_rates: Vec<(usize, Numeral)>,
}

/// One reward's values that are not zero, by state.
#[derive(Clone, Default)]
struct Amounts {
    on_states: Vec<(u32, Formula)>,
    on_actions: Vec<(u32, Formula)>,
}

/// The number that `bytes` starts with, and what follows it.
#[inline(always)]
pub(super) fn word(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let (value, length) = leading_word(bytes)?;
    Some((value, &bytes[length..]))
}

/// The first word, and the rest.
fn split(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let length = text.bytes().take_while(|byte| !matches!(byte, b' ' | b'\t')).count();
    text.split_at(length)
}

/// [`split`] for a formula, which may have spaces inside its brackets.
fn split_outside_brackets(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let is_end = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && c.is_whitespace()
    };
    text.split_at(text.find(is_end).unwrap_or(text.len()))
}

impl<'a> Parser<'a> {
    pub(super) fn new(
        text: &'a str,
        header: &'a Header,
        parameters: &'a Parameters,
        options: &Options,
    ) -> Self {
        let draft = draft_of(header.kind, header.has_choices, options);
        let (states, row, choices, action_amounts, labels, rewards, exit_rates) =
            Default::default();
        Self {
            text,
            header,
            parameters,
            states,
            row,
            choices,
            action_amounts,
            draft,
            labels,
            rewards,
            exit_rates,
        }
    }

    pub(super) fn read_lines(&mut self, Range { start: mut at, end }: Range<usize>) -> Parsed<()> {
        while at < end {
            at = match self.quick_line(at) {
                Some(next) => next,
                None => {
                    let line = self.text[at..].split('\n').next().unwrap_or_default();
                    self.read_line(at, line.trim())?;
                    at + line.len() + 1
                }
            };
        }
        Ok(())
    }

    pub(super) fn can_append(&self, later: &Self) -> bool {
        later.draft.has_only_numbers() && later.rewards.len() == self.rewards.len()
    }

    pub(super) fn append(&mut self, later: Self) {
        // A part starts with a state, so the action in hand is of no further use.
        (self.states, self.row) = (later.states, None);
        self.draft.append(later.draft, &Vec::from_iter(0..self.header.states as u32));
        for (label, states) in later.labels {
            self.labels.entry(label).or_default().extend(states);
        }
        for (amounts, more) in self.rewards.iter_mut().zip(later.rewards) {
            amounts.on_states.extend(more.on_states);
            amounts.on_actions.extend(more.on_actions);
        }
        self.exit_rates.extend(later.exit_rates);
    }

    /// Takes the commonest lines just as Storm writes them, and gives the next line's offset.
    #[inline]
    fn quick_line(&mut self, at: usize) -> Option<usize> {
        let (bytes, claimed) = (&self.text.as_bytes()[at..], self.header.states);
        let end = |rest: &[u8]| {
            let rest = rest.strip_prefix(b"\n").or_else(|| rest.strip_prefix(b"\r\n"))?;
            Some(self.text.len() - rest.len())
        };
        let no_reward = |rest: &'a [u8]| {
            rest.strip_prefix(b" [0]").filter(|_| self.rewards.len() == 1).unwrap_or(rest)
        };
        let next;
        if let Some(rest) = bytes.strip_prefix(b"\t\t") {
            let (to, rest) = word(rest)?;
            let (top, rest) = word(rest.strip_prefix(b" : ")?)?;
            let (bottom, rest) = if let [b'/', rest @ ..] = rest { word(rest)? } else { (1, rest) };
            next = end(rest).filter(|_| to < claimed as u64 && bottom > 0)?;
            self.draft.push_words(at, self.row?, to as usize, top, bottom.into());
            self.earn_for_action();
        } else if let Some(rest) = bytes.strip_prefix(b"\taction 0") {
            next = end(no_reward(rest)).filter(|_| self.row.is_none() && self.states > 0)?;
            self.begin_action("0");
        } else {
            let (state, rest) = word(bytes.strip_prefix(b"state ")?)?;
            next = end(no_reward(rest))
                .filter(|_| state == self.states as u64 && self.states < claimed)?;
            self.begin_state();
        }
        Some(next)
    }

    fn begin_state(&mut self) {
        (self.states, self.row) = (self.states + 1, None);
        self.choices.clear();
    }

    #[inline]
    fn begin_action(&mut self, label: &str) -> usize {
        let state = self.states - 1;
        self.action_amounts.clear();
        let row = if self.header.has_choices {
            self.choices.begin(&mut self.draft, state, label)
        } else {
            state
        };
        *self.row.insert(row)
    }

    #[inline]
    fn earn_for_action(&mut self) {
        for (reward, amount) in &self.action_amounts {
            self.draft.builder.earn(*reward, amount.clone());
        }
    }

    fn read_line(&mut self, at: usize, line: &'a str) -> Parsed<()> {
        match split(line) {
            _ if line.is_empty() || line.starts_with("//") => Ok(()),
            ("state", rest) => self.read_state(at, rest),
            _ if self.states == 0 => {
                let line = Quoted(line);
                refuse!(at, "{line} comes before any state", "start with 'state 0'")
            }
            ("action", _) if self.row.is_some() && !self.header.has_choices => {
                refuse!(
                    at,
                    "a state of a chain has only one action",
                    "write '@type: MDP' if it is a decision process"
                )
            }
            ("action", rest) => self.read_action(at, rest.trim_start()),
            _ => self.read_move(at, line),
        }
    }

    /// What follows `state`: its number, and perhaps an exit rate, rewards and labels.
    fn read_state(&mut self, at: usize, line: &'a str) -> Parsed<()> {
        let (state, mut rest) = split(line);
        if state.parse() != Ok(self.states) || self.states == self.header.states {
            let (state, claimed) = (Quoted(state), self.header.states);
            refuse!(
                at,
                "state {state} is out of place: the header calls for {claimed} states, in order from 0"
            );
        }
        if let Some(marked) = rest.trim_start().strip_prefix('!') {
            if self.header.kind != WeightKind::Rates {
                refuse!(at, "a state of a DTMC has no exit rate", "write '@type: CTMC'");
            }
            let rate;
            (rate, rest) = split_outside_brackets(marked);
            if self.header.parameters.is_empty() {
                self.exit_rates
                    .push((self.states, Numeral::parse(rate).map_err(|fault| fault.at(at))?));
            }
        }
        self.begin_state();
        let labels = self.read_rewards(at, rest, |amounts| &mut amounts.on_states)?;
        self.read_labels(labels);
        Ok(())
    }

    /// What follows `action`: its name, and perhaps rewards.
    fn read_action(&mut self, at: usize, line: &'a str) -> Parsed<()> {
        let (label, rest) = if line.starts_with('[') { ("", line) } else { split(line) };
        self.begin_action(label);
        let rest = self.read_rewards(at, rest, |amounts| &mut amounts.on_actions)?;
        for (reward, amounts) in
            self.rewards.iter_mut().enumerate().filter(|_| self.header.has_choices)
        {
            self.action_amounts
                .extend(amounts.on_actions.pop().map(|(_, amount)| (reward, amount)));
        }
        if !rest.trim_start().is_empty() {
            let line = Quoted(line);
            refuse!(at, "{line} is not an action", "write its name, and any rewards in brackets");
        }
        Ok(())
    }

    fn read_move(&mut self, at: usize, line: &'a str) -> Parsed<()> {
        let (to, weight) = line.split_once(':').unwrap_or_default();
        let (weight, states) = (weight.trim_start(), self.header.states);
        let Some(to) = to.trim_end().parse().ok().filter(|&to| to < states) else {
            let line = Quoted(line);
            refuse!(
                at,
                "{line} is not a move",
                "write 'state : weight', with a state below {states}"
            );
        };
        if weight.starts_with('[') {
            return Err(interval_model(at));
        }
        let (from, weight) = (self.states - 1, self.header.spelled_out(weight));
        let row = self.row.unwrap_or_else(|| self.begin_action(""));
        self.draft.push_cell(at, (row, to), weight, Numeral::parse, || {
            (from.to_string(), to.to_string())
        })?;
        self.earn_for_action();
        Ok(())
    }

    /// Reads `[1, 0]` if `rest` starts so, and gives what follows.
    fn read_rewards(
        &mut self,
        at: usize,
        rest: &'a str,
        list: fn(&mut Amounts) -> &mut Vec<(u32, Formula)>,
    ) -> Parsed<&'a str> {
        let Some(opened) = rest.trim_start().strip_prefix('[') else { return Ok(rest) };
        let Some((values, rest)) = opened.split_once(']') else {
            refuse!(at, "the rewards' bracket is never closed", "add the ]");
        };
        if values.contains('[') {
            return Err(interval_model(at));
        }
        let count = if values.is_empty() { 0 } else { values.split(',').count() };
        if self.rewards.is_empty() {
            let names = self.header.reward_names(count);
            self.rewards.resize(names.len(), Amounts::default());
            names
                .iter()
                .filter(|_| self.header.has_choices)
                .for_each(|name| _ = self.draft.builder.declare_reward(name));
        }
        if count != self.rewards.len() {
            let (values, rewards) = (Quoted(values), self.rewards.len());
            refuse!(at, "{values} does not hold one value for each of the {rewards} reward models");
        }
        for (amounts, value) in self.rewards.iter_mut().zip(values.split(',')) {
            let value = self.header.spelled_out(value.trim());
            let amount = self
                .parameters
                .amount(value, Numeral::parse(value))
                .map_err(|fault| fault.at(at))?;
            if !amount.is_zero() {
                list(amounts).push((self.states as u32 - 1, amount));
            }
        }
        Ok(rest)
    }

    /// A label with spaces is in quotes.
    fn read_labels(&mut self, labels: &'a str) {
        for (index, part) in labels.split('"').enumerate() {
            for label in part
                .split(|c: char| index % 2 == 0 && c.is_whitespace())
                .filter(|label| !label.is_empty())
            {
                self.labels.entry(label).or_default().push(self.states as u32 - 1);
            }
        }
    }

    pub(super) fn finish(self, context: &mut Context) -> Parsed<Model> {
        let (text, claimed, found) = (self.text, self.header.states, self.states);
        if found < claimed {
            refuse!(
                text.trim_end().len(),
                "the header claims {claimed} states, but the file ends after {found}",
                "export it again"
            );
        }
        let mut model = self.draft.finish(Names::Numbered(claimed), context)?;
        if let Some(state) = model.first_without_moves() {
            refuse!(
                place_of(text, state),
                "state {state} has no moves",
                "check that the file is whole",
                "give it the move '{state} : 1' if it is absorbing"
            );
        }
        for (state, rate) in self.exit_rates.iter().filter(|_| !model.rows.has_formulas()) {
            check_exit_rate(text, &model, *state, rate, self.header.is_exact)?;
        }
        set_labels(&mut model, self.labels.into_iter().map(|(name, states)| (name.into(), states)));
        let mut rewards = self.rewards.into_iter();
        for name in self.header.reward_names(rewards.len()) {
            let reward = rewards.next().unwrap_or_default().into_reward(&name, &model);
            *model.reward_mut(&name) = reward;
        }
        Ok(model)
    }
}

impl Amounts {
    /// A state's only action is taken on each of its moves. Without rates, that is just when the
    /// state's own reward is earned.
    fn into_reward(self, name: &str, model: &Model) -> Reward {
        let mut reward = Reward { on_states: self.on_states, ..Reward::named(name) };
        if model.has_rates() {
            reward.add_on_moves(self.on_actions.iter().flat_map(|(from, amount)| {
                model.rows.columns(*from as usize).iter().map(|&to| ((*from, to), amount.clone()))
            }));
        } else if !self.on_actions.is_empty() {
            reward.add_on_states(self.on_actions);
        }
        reward
    }
}

/// Rates need not sum to 1, so only the exit rate shows that a state has lost some of its moves.
fn check_exit_rate(
    text: &str,
    model: &Model,
    state: usize,
    rate: &Numeral,
    is_exact: bool,
) -> Parsed<()> {
    let (total, scale) = (model.rows.total(state), model.scale(state));
    let (claimed, found) = (&rate.numerator * &scale, &total * &rate.denominator);
    let allowed = if is_exact { UBig::ZERO } else { &found / EXIT_RATE_PARTS };
    if rate.negative || claimed > &found + &allowed || found > claimed + allowed {
        let (rate, sum) = (brief(&rate.value()), brief(&RBig::from_parts(total.into(), scale)));
        refuse!(
            place_of(text, state),
            "state {state} has the exit rate {rate}, but its rates sum to {sum}",
            "check that the file is whole",
            "correct the exit rate"
        );
    }
    Ok(())
}

/// The offset of a state's line.
fn place_of(text: &str, state: usize) -> usize {
    let line = text.lines().filter(|line| split(line).0 == "state").nth(state);
    line.map_or(0, |line| offset(text, line))
}
