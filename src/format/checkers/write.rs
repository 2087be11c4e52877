//! Writing DRN and `.tra` files.

use std::io::{self, Write};

use crate::chain::choices::Choices;
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::format::text::losses::Losses;
use crate::format::text::written::Written;
use crate::graph::groups::Groups;
use crate::number::formula::Formula;
use crate::number::sums::add_up;

/// PRISM's dialect. Only a comment can say that the weights are rates.
pub(crate) fn write_tra(written: &Written, mut output: impl Write) -> io::Result<()> {
    let model = written.model;
    if model.has_rates() {
        writeln!(output, "# Transitions (CTMC)")?;
    }
    let moves: usize = (0..model.len()).map(|state| model.rows.columns(state).len().max(1)).sum();
    writeln!(output, "{} {moves}", model.len())?;
    for from in 0..model.len() {
        for (to, weight) in written.row(from) {
            writeln!(output, "{from} {to} {weight}")?;
        }
    }
    Ok(())
}

pub(crate) fn write_drn(
    written: &Written,
    mut output: impl Write,
    losses: &mut Losses,
) -> io::Result<()> {
    let model = written.model;
    let rewards: Vec<_> = model.rewards.iter().filter(|reward| is_word(&reward.name)).collect();
    let labels = Labels::of(model, losses);
    let names: Vec<_> = rewards.iter().map(|reward| &*reward.name).collect();
    let (kind, choices) = match &model.choices {
        Some(choices) => ("MDP", choices.len()),
        None => (model.by_clock("DTMC", "CTMC"), model.len()),
    };
    writeln!(
        output,
        "@type: {kind}\n@parameters\n{}\n@reward_models\n{}",
        model.parameters.join(" "),
        names.join(" ")
    )?;
    writeln!(output, "@nr_states\n{}\n@nr_choices\n{choices}\n@model", model.len())?;
    for state in 0..model.len() {
        write!(output, "state {state}")?;
        if model.has_rates() {
            write!(output, " !{}", written.sum(written.moves(state).map(|(_, rate)| rate)))?;
        }
        write!(output, "{}", bracketed(written, &rewards, |reward| reward.on_state(state)))?;
        for &label in &labels.by_state[state] {
            write!(output, " {}", labels.spellings[label])?;
        }
        if let Some(choices) = &model.choices {
            writeln!(output)?;
            choices.of(state).try_for_each(|choice| {
                write_action(written, choices, choice, &rewards, &mut output, losses)
            })?;
            continue;
        }
        let on_action = bracketed(written, &rewards, |reward| mean_on_moves(model, reward, state));
        writeln!(output, "\n\taction 0{on_action}")?;
        for (to, weight) in written.row(state) {
            writeln!(output, "\t\t{to} : {weight}")?;
        }
    }
    losses.add_if(model.start.is_empty(), "the lack of a start (state 0 is now `init`)");
    losses.add_if(
        model.start.iter().any(|(_, share)| *share != model.start[0].1),
        "the start's weights",
    );
    losses.add_if(rewards.len() < model.rewards.len(), "a reward whose name is not one word");
    losses.add_if(
        rewards.iter().any(|reward| varies_by_move(model, reward)),
        "each move's reward (a state keeps their mean)",
    );
    losses.add_if(
        rewards.iter().any(|reward| !reward.on_repeats.is_empty()),
        "the rewards of a move's repeats (their mean is kept)",
    );
    Ok(())
}

fn write_action(
    written: &Written,
    choices: &Choices,
    choice: usize,
    rewards: &[&Reward],
    output: &mut dyn Write,
    losses: &mut Losses,
) -> io::Result<()> {
    let (state, given) = (choices.owner(choice), written.given_moves(choices, choice));
    let action = choices.actions.get(choice).unwrap_or("0");
    let is_plain = !action.is_empty()
        && !action.contains(|c: char| c.is_whitespace() || c.is_control() || c == '[');
    losses.add_if(!is_plain, "the name of an action that is not one word");
    let amounts = |reward: &Reward| {
        Vec::from_iter(given.iter().map(|(own, _)| choices.amount(&reward.name, own)))
    };
    let varies = |reward: &&Reward| amounts(reward).array_windows().any(|[a, b]| a != b);
    losses.add_if(rewards.iter().any(varies), "each move's reward (an action keeps their mean)");
    let mean = |reward: &Reward| {
        amounts(reward).into_iter().zip(&given).map(|(amount, (_, chance))| amount * chance).sum()
    };
    let number = (choice - choices.of(state).start).to_string();
    writeln!(
        output,
        "\taction {}{}",
        if is_plain { action } else { &number },
        bracketed(written, rewards, mean)
    )?;
    let stay = given.is_empty().then(|| (state, 1.into()));
    for (to, chance) in
        add_up(given.iter().map(|(own, chance)| (own.to, chance.clone())).chain(stay))
    {
        writeln!(output, "\t\t{to} : {}", written.number(&chance))?;
    }
    Ok(())
}

struct Labels {
    /// Each label as it is written, with `init` first.
    spellings: Vec<String>,
    /// For each state, the numbers of its labels.
    by_state: Groups<usize>,
}

impl Labels {
    fn of(model: &Model, losses: &mut Losses) -> Self {
        let mut spellings = vec!["init".to_string()];
        let mut pairs: Vec<_> = model.start.iter().map(|(state, _)| (*state as usize, 0)).collect();
        if pairs.is_empty() {
            pairs.push((0, 0));
        }
        for (name, states) in &model.labels {
            if name == "init" {
                let is_start = states.iter().eq(model.start.iter().map(|(state, _)| state));
                losses.add_if(!is_start, "the label `init` (it now marks the start)");
                continue;
            }
            let is_plain = !name.is_empty() && !name.contains(|c: char| c == '"' || c.is_control());
            losses
                .add_if(!is_plain || states.is_empty(), "an empty label or one with a quote in it");
            if is_plain {
                pairs.extend(states.iter().map(|&state| (state as usize, spellings.len())));
                spellings.push(if is_word(name) { name.clone() } else { format!("\"{name}\"") });
            }
        }
        Self { spellings, by_state: Groups::by_key(model.len(), pairs.iter().copied()) }
    }
}

fn is_word(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// A value for each reward, as in ` [1, 0]`, or nothing if there is no reward.
fn bracketed(written: &Written, rewards: &[&Reward], value: impl Fn(&Reward) -> Formula) -> String {
    let values: Vec<_> = rewards.iter().map(|reward| written.number(&value(reward))).collect();
    if values.is_empty() { String::new() } else { format!(" [{}]", values.join(", ")) }
}

/// What a move out of a state earns on average.
fn mean_on_moves(model: &Model, reward: &Reward, state: usize) -> Formula {
    model.chances(state).map(|(to, chance)| reward.on_move(state, to) * chance).sum()
}

/// Whether the moves out of some state do not all earn the same.
fn varies_by_move(model: &Model, reward: &Reward) -> bool {
    reward.on_moves.chunk_by(|a, b| a.0 == b.0).any(|row| {
        let earning = row.iter().map(|(_, to, _)| to);
        !earning.eq(model.rows.columns(row[0].0 as usize))
            || row.iter().any(|(.., amount)| *amount != row[0].2)
    })
}
