//! A model's text, with values for its constants and the variables that follow from them.

use foldhash::HashSet;

use super::compiler::{Compiler, Renaming, Settings};
use super::powers::ROUNDED_DIGITS;
use super::sources::Sources;
use super::syntax::Parser;
use super::syntax::model::{Declaration, ModelTree, Module};
use super::syntax::tree::{Expression, Name};
use super::term::{HasRounded, Type};
use super::variables::{Field, Variable, Variables};
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;
use crate::{Note, NoteKind, Result};

/// The default has no variables, and serves for the properties of any other chain.
#[derive(Debug, Default)]
pub(crate) struct Program {
    pub(crate) sources: Sources,
    pub(crate) tree: ModelTree,
    pub(crate) settings: Settings,
    pub(super) variables: Variables,
    has_rounded: HasRounded,
}

/// A module, or the one that it copies with its new names.
pub(super) struct Instance<'a> {
    pub(super) name: &'a Name,
    pub(super) body: &'a Module,
    pub(super) renaming: Renaming<'a>,
}

/// A variable of the module with some number, or a global one.
struct Declared<'a> {
    declaration: &'a Declaration,
    name: &'a str,
    owner: Option<usize>,
}

impl Program {
    pub(crate) fn new(text: &str, file: Option<&str>, settings: Settings) -> Result<Self> {
        let mut sources = Sources::default();
        let source = sources.add(file, text);
        let tree =
            Parser::new(&source).and_then(Parser::model).map_err(|fault| sources.error(fault))?;
        let mut program = Self { sources, tree, settings, ..Self::default() };
        program.variables = program.variables().map_err(|fault| program.sources.error(fault))?;
        Ok(program)
    }

    pub(super) fn instances(&self) -> Parsed<Vec<Instance<'_>>> {
        let (modules, mut seen) = (&self.tree.modules, HashSet::default());
        if let Some(Module { name: Name { text, at }, .. }) =
            modules.iter().find(|module| !seen.insert(&module.name.text))
        {
            refuse!(*at, "there is a module '{text}' already", "rename this one");
        }
        modules.iter().map(|module| instance(module, modules)).collect()
    }

    fn declared<'a>(&'a self, instances: &[Instance<'a>]) -> Vec<Declared<'a>> {
        let mut all = Vec::from_iter(self.tree.globals.iter().map(|own| Declared {
            declaration: own,
            name: &own.name.text,
            owner: None,
        }));
        for (number, Instance { body, renaming, .. }) in instances.iter().enumerate() {
            for declaration in &body.variables {
                let name = &*declaration.name.text;
                all.push(Declared {
                    declaration,
                    name: renaming.get(name).unwrap_or(&name),
                    owner: Some(number),
                });
            }
        }
        all
    }

    /// It knows all the model's names. The `settings` may have more than the model's own.
    pub(crate) fn compiler<'a>(&'a self, settings: &'a Settings) -> Parsed<Compiler<'a>> {
        let (mut compiler, instances) =
            (Compiler::new(settings, &self.has_rounded), self.instances()?);
        for (number, Declared { declaration, name, owner }) in
            self.declared(&instances).into_iter().enumerate()
        {
            let copy = owner.map(|owner| &instances[owner]).filter(|own| !own.renaming.is_empty());
            compiler.declare_variable(
                name,
                copy.map_or(declaration.name.at, |copy| copy.name.at),
                number,
                declaration.of_type,
            )?;
        }
        compiler.define(&self.tree.definitions).map(|()| compiler)
    }

    fn variables(&self) -> Parsed<Variables> {
        let (mut compiler, instances, mut variables) =
            (self.compiler(&self.settings)?, self.instances()?, Variables::default());
        for Declared { declaration, name, owner } in self.declared(&instances) {
            compiler.rename(owner.map_or(&Renaming::default(), |owner| &instances[owner].renaming));
            let (&Declaration { of_type, ref range, ref initial, .. }, at, quoted) =
                (declaration, declaration.name.at, Quoted(name));
            let mut value = |own: &Expression| {
                Ok::<_, Fault>(compiler.constant(own, of_type)?.as_whole().unwrap_or_default())
            };
            let (low, high) = match range {
                Some([low, high]) => (value(low)?, value(high)?),
                None if of_type == Type::Truth => (0, 1),
                None => (i32::MIN.into(), i32::MAX.into()),
            };
            let first =
                initial.as_ref().map_or(Ok(if range.is_some() { low } else { 0 }), value)?;
            if low > high || low.unsigned_abs().max(high.unsigned_abs()) >> 62 != 0 {
                refuse!(
                    at,
                    "the range of {quoted} is from {low} to {high}",
                    "give one that is neither empty nor over 62 bits"
                );
            } else if !(low..=high).contains(&first) {
                refuse!(
                    at,
                    "{quoted} starts at {first}, outside its range from {low} to {high}",
                    "change one of them"
                );
            } else if let Some(initial) = initial.as_ref().filter(|_| self.tree.initial.is_some()) {
                refuse!(
                    initial.at,
                    "{quoted} has an initial value, and the model has init … endinit",
                    "keep just one of them"
                );
            }
            variables.push(Variable {
                name: name.into(),
                of_type,
                low,
                high,
                owner,
                initial: first,
                field: Field::default(),
            });
        }
        Ok(variables)
    }

    pub(crate) fn reward_names(&self) -> Vec<String> {
        self.tree.rewards.iter().map(|reward| reward.name.text.to_string()).collect()
    }

    pub(crate) fn note_on_rounding(&self) -> Option<Note> {
        let statement = format!(
            "a power or a logarithm that is no fraction was rounded to {ROUNDED_DIGITS} digits"
        );
        self.has_rounded.get().map(|_| Note::new(NoteKind::Rounded, statement))
    }

    /// A fault that arose in a state.
    pub(super) fn in_state(&self, fault: impl Into<Fault>, values: &[i64]) -> Fault {
        fault.into().within(format_args!("in the state {}", self.variables.name(values)))
    }
}

fn instance<'a>(module: &'a Module, modules: &'a [Module]) -> Parsed<Instance<'a>> {
    let mut instance = Instance { name: &module.name, body: module, renaming: Renaming::default() };
    let Some((Name { text, at }, names)) = &module.copies else { return Ok(instance) };
    match modules.iter().find(|other| other.name.text == *text && other.copies.is_none()) {
        Some(original) => instance.body = original,
        None => refuse!(*at, "no module '{text}' is written out", "name one that is"),
    }
    for [Name { text, at }, new] in names {
        if instance.renaming.insert(text, &new.text).is_some() {
            refuse!(*at, "'{text}' is renamed twice", "keep one");
        }
    }
    Ok(instance)
}
