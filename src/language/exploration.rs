//! Building a model's states, breadth first. Threads expand some while one records those before, so the states'
//! numbers do not depend on the threads.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::compiler::Compiler;
use super::expansion::Expander;
use super::initial::initial_states;
use super::program::Program;
use super::recording::Recorder;
use super::rules::{RewardRule, Rules};
use super::states::States;
use super::syntax::model::ModelKind;
use super::syntax::tree::{Expression, Form, Name};
use super::term::Term;
use crate::chain::model::{MAX_STATES, Model};
use crate::chain::names::Names;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::monitor::{Phase, Reporter};
use crate::{Action, Error, Note, NoteKind, Remedy, Result, Setting, parallel};

/// Unless the user gives another limit. A model may have so many moves for each state of its limit.
const USUAL_STATE_LIMIT: usize = 30_000_000;
const MOVES_FOR_EACH: usize = 15;

/// A state takes about the time of so many multiplications.
const WORK_PER_STATE: usize = 1500;

/// A thread's batch has about so many moves, so that it stays in the cache.
const BATCH_MOVES: usize = 16_384;

/// What is to be built.
#[derive(Default)]
pub(crate) struct Scope {
    /// `None` for all the rewards and labels. Otherwise there are no labels of the model's own.
    pub(crate) rewards: Option<Vec<String>>,
    /// The states that need no moves.
    pub(crate) stop: Option<Term>,
}

pub(crate) fn build(
    program: Arc<Program>,
    scope: &Scope,
    state_limit: Option<usize>,
) -> Result<Model> {
    let limit = state_limit.unwrap_or(USUAL_STATE_LIMIT).min(MAX_STATES);
    let (placed, mut notes) = (|fault| program.sources.error(fault), Vec::new());
    let mut compiler = program.compiler(&program.settings).map_err(placed)?;
    let rules = Rules::new(&program, &mut compiler).map_err(placed)?;
    let rewards = rewards(&rules, scope, &mut compiler, &mut notes).map_err(placed)?;
    let labels = if scope.rewards.is_none() {
        labels(&program, &mut compiler, &mut notes).map_err(placed)?
    } else {
        Vec::new()
    };
    let condition = program
        .tree
        .initial
        .as_ref()
        .map(|own| Ok((compiler.truth(own)?, own.at)))
        .transpose()
        .map_err(placed)?;
    let mut recorder = Recorder::new(&rules, &rewards);
    let initial = initial_states(&program, condition.as_ref().map(|(term, at)| (term, *at)), limit);
    recorder.number(&initial.map_err(placed)?);
    let starts = recorder.store.len() as u32;
    explore(
        &mut recorder,
        &|| Expander::new(&rules, &rewards, scope.stop.as_ref()),
        &program,
        limit,
    )?;

    let Recorder { store, builder, in_states, deadlocks, scaled, .. } = recorder;
    let states = Arc::new(States { program: program.clone(), store });
    let names = Names::Valued(states.clone());
    let mut model = match program.tree.kind {
        ModelKind::Choices => {
            builder.finish_choices(names.clone(), &|state| names.get(state).into())?
        }
        _ => builder.finish_named(names)?,
    };
    model
        .rewards
        .iter_mut()
        .zip(in_states)
        .for_each(|(reward, amounts)| reward.on_states = amounts);
    let share = RBig::ONE / RBig::from(starts);
    model.start = (0..starts).map(|state| (state, share.clone())).collect();
    model.labels.push(("init".into(), (0..starts).collect()));
    for (name, term) in labels {
        let holds = states.truths(&term, None).map_err(placed)?;
        model.labels.push((
            name.into(),
            (0..).zip(holds).filter_map(|(state, holds)| holds.then_some(state)).collect(),
        ));
    }
    notes.extend(scaled.map(|at| note_on_scaling(program.sources.line(at))));
    notes.extend(program.note_on_rounding());
    if let Some(&first) = deadlocks.first() {
        notes.push(note_on_deadlocks(deadlocks.len(), &model.names.get(first as usize)));
        model.labels.push(("deadlock".into(), deadlocks));
    }
    model.notes = notes;
    Ok(model)
}

/// A part that needs a constant with no value is left out, with a note.
fn unless_unset<T>(
    compiled: Parsed<T>,
    part: &str,
    name: &Name,
    notes: &mut Vec<Note>,
) -> Parsed<Option<T>> {
    let Err(fault) = compiled else { return compiled.map(Some) };
    let Some(remedy @ Remedy { action: Action::SetValues(_), .. }) = fault.remedies().first()
    else {
        return Err(fault);
    };
    let statement =
        format!("the {part} {} is left out, since {}", Quoted(&name.text), fault.statement());
    notes.push(Note::new(NoteKind::LeftOut, statement).with(remedy.clone()));
    Ok(None)
}

fn rewards<'a>(
    rules: &Rules<'a>,
    scope: &Scope,
    compiler: &mut Compiler<'a>,
    notes: &mut Vec<Note>,
) -> Parsed<Vec<RewardRule<'a>>> {
    let (trees, mut rewards) = (&rules.program.tree.rewards, Vec::new());
    for (nth, tree) in trees.iter().enumerate() {
        if trees[..nth].iter().any(|earlier| earlier.name.text == tree.name.text) {
            let fault =
                Fault::new(format!("there is a reward {} already", Quoted(&tree.name.text)));
            return Err(fault.at(tree.name.at).advising("rename this one"));
        }
        match &scope.rewards {
            None => rewards.extend(unless_unset(
                rules.reward(tree, compiler),
                "reward",
                &tree.name,
                notes,
            )?),
            Some(names) if names.iter().any(|name| **name == *tree.name.text) => {
                rewards.push(rules.reward(tree, compiler)?)
            }
            Some(_) => {}
        }
    }
    Ok(rewards)
}

fn labels<'a>(
    program: &'a Program,
    compiler: &mut Compiler,
    notes: &mut Vec<Note>,
) -> Parsed<Vec<(&'a str, Term)>> {
    let mut labels = Vec::new();
    for (name, _) in &program.tree.definitions.labels {
        let label = Expression { form: Form::Label(name.text.clone()), at: name.at };
        labels.extend(
            unless_unset(compiler.truth(&label), "label", name, notes)?
                .map(|term| (&*name.text, term)),
        );
    }
    Ok(labels)
}

enum Job<'j, 'a> {
    Record(&'j mut Recorder<'a>, &'j [Expander<'a>]),
    Expand(&'j mut Expander<'a>, &'j [u64]),
}

fn explore<'a>(
    recorder: &mut Recorder<'a>,
    expander: &dyn Fn() -> Expander<'a>,
    program: &Program,
    limit: usize,
) -> Result<()> {
    let (reporter, width, placed) =
        (Reporter::current(), program.variables.words(), |fault| program.sources.error(fault));
    // So many of those that are `behind` hold batches which are still to be recorded.
    let (mut ahead, mut behind, mut waiting) = (vec![expander()], Vec::new(), 0);
    let (mut expanded, mut states) = (0, Vec::new());
    while recorder.done < recorder.store.len() {
        let (found, moves) = (recorder.store.len(), recorder.builder.edges.len());
        if found > limit || moves > MOVES_FOR_EACH * limit.max(USUAL_STATE_LIMIT) {
            return Err(too_large(found, moves, limit));
        }
        reporter.report(Phase::Exploring, recorder.done, found)?;
        let (pending, most) = (
            found - expanded,
            (BATCH_MOVES * (recorder.done + 1) / (moves + BATCH_MOVES / 16)).max(1),
        );
        let work = if waiting > 0 { usize::MAX } else { WORK_PER_STATE * pending };
        if parallel::threads_for(work) == 1
            || waiting > 0 && !parallel::is_worth_sharing(WORK_PER_STATE * pending)
        {
            behind[..std::mem::take(&mut waiting)]
                .iter()
                .for_each(|own: &Expander| recorder.record(&own.batch));
            let taken = expanded..expanded + pending.min(most);
            ahead[0].expand(recorder.store.states(taken.clone())).map_err(placed)?;
            recorder.record(&ahead[0].batch);
            expanded = taken.end;
            continue;
        }
        // If nothing waits, half is kept for the next round, which would otherwise have only to record.
        let parts = 3 * parallel::threads_for(work);
        let count = (if waiting > 0 { pending } else { pending.div_ceil(2) }).min(parts * most);
        recorder.store.states(expanded..expanded + count).clone_into(&mut states);
        ahead.resize_with(parts, expander);
        let pieces = states.chunks(count.div_ceil(parts) * width);
        let (recording, piece_count) = (Job::Record(recorder, &behind[..waiting]), pieces.len());
        let jobs = [recording]
            .into_iter()
            .chain(ahead.iter_mut().zip(pieces).map(|(own, piece)| Job::Expand(own, piece)));
        let outcomes = parallel::map(jobs.collect(), work, |job| match job {
            Job::Record(recorder, expanders) => {
                expanders.iter().for_each(|own| recorder.record(&own.batch));
                Ok(())
            }
            Job::Expand(expander, states) => expander.expand(states),
        });
        outcomes.into_iter().collect::<Parsed<()>>().map_err(placed)?;
        behind.resize_with(parts, expander);
        std::mem::swap(&mut ahead, &mut behind);
        (expanded, waiting) = (expanded + count, piece_count);
    }
    Ok(())
}

fn too_large(states: usize, moves: usize, limit: usize) -> Error {
    let most = MOVES_FOR_EACH * limit.max(USUAL_STATE_LIMIT);
    Error::too_large(
        format!(
            "the model has {states} states and {moves} moves so far, and the limits are {limit} and {most}"
        ),
        [
            Remedy::edit("check that its variables stay bounded"),
            Remedy::using(Setting::open("state_limit", "N"), "if the memory allows more"),
        ],
    )
}

fn note_on_scaling(line: usize) -> Note {
    Note::new(
        NoteKind::Rounded,
        format!(
            "the probabilities of the command on line {line} just miss 1, so they and any others that do were scaled to fit"
        ),
    )
}

fn note_on_deadlocks(count: usize, first: &str) -> Note {
    let statement = match count {
        1 => format!(
            "the state {first} has no command, so it is absorbing and has the label deadlock"
        ),
        _ => format!(
            "{count} states, such as {first}, have no command, so they are absorbing and have the label deadlock"
        ),
    };
    Note::new(NoteKind::Assumed, statement)
}
