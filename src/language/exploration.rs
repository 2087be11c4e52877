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
use crate::parallel::{Conveyor, with_conveyor};
use crate::{Action, Error, Note, NoteKind, Remedy, Result, Setting, parallel};

/// Unless the user gives another limit. A model may have so many moves for each state of its limit.
const USUAL_STATE_LIMIT: usize = 30_000_000;
const MOVES_FOR_EACH: usize = 15;

/// A state takes about the time of so many multiplications.
const WORK_PER_STATE: usize = 300;

/// A thread's batch has about so many moves, so that it stays in the cache.
const BATCH_MOVES: usize = 8192;

/// Fewer states are not worth sending to another thread.
const LEAST_STATES: usize = 32;

/// One thread records what all expand, so more would only wait. Each has a few pieces to go on with meanwhile.
const MAX_THREADS: usize = 6;
const PIECES_FOR_EACH: usize = 3;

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
    recorder.start_with(&initial.map_err(placed)?);
    let starts = recorder.store.len() as u32;
    let expander = &|| Expander::new(&rules, &rewards, scope.stop.as_ref());
    Exploration {
        recorder: &mut recorder,
        expander,
        program: &program,
        limit,
        handed_out: 0,
        spare: Vec::new(),
    }
    .run()?;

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

/// Some packed states, and what will hold their batch.
struct Piece<'a> {
    states: Vec<u64>,
    expander: Box<Expander<'a>>,
}

struct Exploration<'e, 'a> {
    recorder: &'e mut Recorder<'a>,
    expander: &'e dyn Fn() -> Expander<'a>,
    program: &'e Program,
    limit: usize,
    /// How many states have been given to a piece.
    handed_out: usize,
    spare: Vec<Piece<'a>>,
}

impl<'a> Exploration<'_, 'a> {
    fn run(&mut self) -> Result<()> {
        let expand = &|mut piece: Piece<'a>| piece.expander.expand(&piece.states).map(|()| piece);
        // A small model starts no thread.
        let is_small = |states: usize| !parallel::is_worth_sharing(WORK_PER_STATE * states);
        with_conveyor(1, expand, |conveyor| self.go_on(conveyor, 1, &is_small))?;
        if self.recorder.done == self.recorder.store.len() {
            return Ok(());
        }
        let threads = parallel::threads_for(usize::MAX).min(MAX_THREADS);
        with_conveyor(threads, expand, |conveyor| {
            self.go_on(conveyor, PIECES_FOR_EACH * threads, &|_| true)
        })
    }

    /// Keeps up to so many `pieces` under way, while the count of states passes a test.
    fn go_on(
        &mut self,
        conveyor: &mut Conveyor<Piece<'a>, Parsed<Piece<'a>>>,
        pieces: usize,
        test: &dyn Fn(usize) -> bool,
    ) -> Result<()> {
        let reporter = Reporter::current();
        while test(self.recorder.store.len()) {
            let Recorder { store, builder, done, .. } = &*self.recorder;
            let (found, moves) = (store.len(), builder.edges.len());
            if found > self.limit || moves > MOVES_FOR_EACH * self.limit.max(USUAL_STATE_LIMIT) {
                return Err(too_large(found, moves, self.limit));
            }
            reporter.report(Phase::Exploring, *done, found)?;
            let most = (BATCH_MOVES * (done + 1) / (moves + BATCH_MOVES / 16)).max(1);
            let size = ((found - done) / pieces).max(LEAST_STATES).min(most);
            // A smaller piece goes only if there is nothing else to do.
            let has_room = |under_way: usize, left: usize| {
                under_way < pieces && left >= if under_way == 0 { 1 } else { size }
            };
            while has_room(conveyor.len(), found - self.handed_out) {
                let new = || Piece { states: Vec::new(), expander: (self.expander)().into() };
                let (mut piece, end) =
                    (self.spare.pop().unwrap_or_else(new), found.min(self.handed_out + size));
                store
                    .states(std::mem::replace(&mut self.handed_out, end)..end)
                    .clone_into(&mut piece.states);
                conveyor.push(piece);
            }
            let Some(piece) = conveyor.pop() else { break };
            let piece = piece.map_err(|fault| self.program.sources.error(fault))?;
            self.recorder.record(&piece.expander.batch);
            self.spare.push(piece);
        }
        Ok(())
    }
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
