//! A model's commands and rewards as terms.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::compiler::{Compiler, Renaming};
use super::guards::GuardIndex;
use super::program::{Instance, Program};
use super::syntax::model::{CommandTree, RewardTree, UpdateTree};
use super::term::{Term, Type};
use super::typed::Typed;
use super::variables::Patch;
use super::weights::Weights;
use crate::message::fault::{Parsed, refuse};
use crate::message::quoting::Quoted;

/// The action of a command that has no label.
pub(super) const ALONE: usize = 0;

pub(super) struct Rules<'a> {
    pub(super) program: &'a Program,
    /// In the order of their modules.
    pub(super) commands: Vec<Command>,
    /// For each module.
    pub(super) indexes: Vec<GuardIndex>,
    pub(super) actions: IndexSet<&'a str, foldhash::fast::RandomState>,
    /// For each action, how many modules take part in it.
    pub(super) parties: Vec<usize>,
}

pub(super) struct Command {
    pub(super) at: usize,
    pub(super) action: usize,
    /// How many earlier modules take part in its action.
    pub(super) party: usize,
    /// Its line, with its module if that is a copy, and its number on a line that has several.
    pub(super) tag: String,
    pub(super) guard: Term,
    pub(super) updates: Vec<Update>,
    /// The weights, if they are constant and right. Otherwise they follow from the variables that they `read`.
    pub(super) weights: Option<Weights>,
    pub(super) read: Vec<u32>,
    /// The global variables that it may change.
    pub(super) globals: Vec<usize>,
}

pub(super) struct Update {
    pub(super) weight: (Term, usize),
    /// The assignments of constants, and the others.
    pub(super) patches: Vec<Patch>,
    pub(super) assignments: Vec<Assignment>,
}

pub(super) struct Assignment {
    pub(super) variable: usize,
    pub(super) value: Term,
    pub(super) at: usize,
}

pub(super) struct RewardRule<'a> {
    pub(super) name: &'a str,
    pub(super) on_states: Vec<Earning>,
    pub(super) on_actions: Vec<Vec<Earning>>,
}

#[derive(Clone)]
pub(super) struct Earning {
    pub(super) guard: Term,
    pub(super) amount: Typed,
}

impl<'a> Rules<'a> {
    pub(super) fn new(program: &'a Program, compiler: &mut Compiler<'a>) -> Parsed<Self> {
        let actions = IndexSet::from_iter([""]);
        let mut rules = Self {
            program,
            commands: Vec::new(),
            indexes: Vec::new(),
            actions,
            parties: Vec::new(),
        };
        let (line_ends, mut tags) = (program.sources.line_ends(), HashMap::<_, usize>::default());
        for (module, Instance { name, body, renaming }) in
            program.instances()?.into_iter().enumerate()
        {
            compiler.rename(&renaming);
            let (first, copy) = (
                rules.commands.len(),
                if renaming.is_empty() { String::new() } else { format!(":{}", name.text) },
            );
            for tree in &body.commands {
                let mut tag =
                    format!("{}{copy}", line_ends.partition_point(|&end| end < tree.at) + 1);
                if let nth @ 2.. =
                    *tags.entry(tag.clone()).and_modify(|count| *count += 1).or_insert(1)
                {
                    tag = format!("{tag}.{nth}");
                }
                let command = rules.command(tree, module, tag, compiler)?;
                rules.commands.push(command);
            }
            let own = &rules.commands[first..];
            rules.indexes.push(GuardIndex::new(
                (first as u32..).zip(own.iter().map(|own| &own.guard)),
                &program.variables,
            ));
            rules.parties.resize(rules.actions.len(), 0);
            foldhash::HashSet::from_iter(own.iter().map(|own| own.action))
                .into_iter()
                .for_each(|action| rules.parties[action] += 1);
        }
        compiler.rename(&Renaming::default());
        Ok(rules)
    }

    fn command(
        &mut self,
        tree: &'a CommandTree,
        module: usize,
        tag: String,
        compiler: &mut Compiler<'a>,
    ) -> Parsed<Command> {
        let (action, guard) = (
            self.actions.insert_full(compiler.renamed(&tree.action)).0,
            compiler.truth(&tree.guard)?,
        );
        let mut globals = Vec::new();
        let updates =
            tree.updates.iter().map(|update| self.update(update, module, &mut globals, compiler));
        let updates: Vec<_> = updates.collect::<Parsed<_>>()?;
        let read = Term::variables(updates.iter().map(|update| &update.weight.0));
        let mut command = Command {
            at: tree.at,
            action,
            party: if action == ALONE {
                0
            } else {
                self.parties.get(action).map_or(0, |&earlier| earlier)
            },
            tag,
            guard,
            updates,
            weights: None,
            read,
            globals,
        };
        command.weights =
            command.read.is_empty().then(|| self.weights(&command, &[]).ok()).flatten();
        Ok(command)
    }

    pub(super) fn weights(&self, command: &Command, state: &[i64]) -> Parsed<Weights> {
        let given = command
            .updates
            .iter()
            .map(|Update { weight: (term, at), .. }| Ok((term.real(state)?, *at)));
        Weights::new(given.collect::<Parsed<_>>()?, self.program.tree.kind, command.at)
    }

    fn update(
        &self,
        tree: &'a UpdateTree,
        module: usize,
        globals: &mut Vec<usize>,
        compiler: &mut Compiler<'a>,
    ) -> Parsed<Update> {
        let weight = (compiler.of_type(&tree.weight, Type::Real)?.term, tree.weight.at);
        let (mut update, mut assigned) =
            (Update { weight, patches: Vec::new(), assignments: Vec::new() }, Vec::new());
        for (name, expression) in &tree.assignments {
            let (variable, of_type) = compiler.variable(name)?;
            let (own, value) = (
                &self.program.variables.all[variable],
                compiler.of_type(expression, of_type)?.term,
            );
            let quoted = Quoted(&own.name);
            if own.owner.is_some_and(|owner| owner != module) {
                refuse!(
                    name.at,
                    "{quoted} belongs to another module",
                    "change it there, or make it global"
                );
            } else if assigned.contains(&variable) {
                refuse!(name.at, "{quoted} is assigned twice in one update", "keep one");
            }
            assigned.push(variable);
            globals.extend(own.owner.is_none().then_some(variable));
            match if let Term::Whole(constant) = value { own.patch(constant) } else { None } {
                Some(new) => match update.patches.iter_mut().find(|patch| patch.word == new.word) {
                    Some(patch) => {
                        (patch.mask, patch.bits) = (patch.mask | new.mask, patch.bits | new.bits)
                    }
                    None => update.patches.push(new),
                },
                None => update.assignments.push(Assignment { variable, value, at: name.at }),
            }
        }
        Ok(update)
    }

    pub(super) fn reward(
        &self,
        tree: &'a RewardTree,
        compiler: &mut Compiler<'a>,
    ) -> Parsed<RewardRule<'a>> {
        let mut rule = RewardRule {
            name: &tree.name.text,
            on_states: Vec::new(),
            on_actions: vec![Vec::new(); self.actions.len()],
        };
        for item in &tree.items {
            let earning = Earning {
                guard: compiler.truth(&item.guard)?,
                amount: compiler.of_type(&item.amount, Type::Real)?,
            };
            match item.action.as_ref().map(|name| (self.actions.get_index_of(&*name.text), name)) {
                None => rule.on_states.push(earning),
                Some((Some(action), _)) => rule.on_actions[action].push(earning),
                Some((None, name)) => {
                    let action = Quoted(&name.text);
                    refuse!(name.at, "no command has the action {action}", "check its spelling")
                }
            }
        }
        Ok(rule)
    }
}
