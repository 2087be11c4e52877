//! [`Properties`]: what is to be checked, and of which model.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checker::Checker;
use super::scope::scope;
use super::verdict::{Verdict, Verification};
use crate::analysis::starts::{Choice, Starts};
use crate::chain::model::Model;
use crate::format::{Opened, Reader, read_file, with_text};
use crate::language::compiler::{Compiler, Settings};
use crate::language::program::Program;
use crate::language::sources::Sources;
use crate::language::states::States;
use crate::language::syntax::Parser;
use crate::language::syntax::model::Definitions;
use crate::language::syntax::properties::Property;
use crate::language::syntax::tree::{Expression, Form};
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::{Quoted, list};
use crate::{Action, AnyChain, Chain, Error, Note, NoteKind, Precision, Remedy, Result, Setting};

/// Some properties in PRISM's language, which `docs/questions/properties.md` describes.
///
/// ```
/// use absorb::verify::{Outcome, Properties};
///
/// let coin: absorb::Chain = "dtmc module coin heads : [0..2];
///     [] heads < 2 -> 0.5 : (heads'=heads+1) + 0.5 : (heads'=0); endmodule".parse()?;
/// let found = Properties::new().property("T<7 [ F heads=2 ]").verify(&coin)?;
/// assert_eq!(found.results[0].value, Outcome::Truth(true));
/// # Ok::<(), absorb::Error>(())
/// ```
///
/// # Errors
/// Checking fails if a property is wrong or is not covered, if a threshold cannot be decided, or with the
/// [usual errors](crate::analysis#errors) of a question.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Properties {
    file: Option<PathBuf>,
    asked: Vec<String>,
    reader: Reader,
    starts: Starts,
    precision: Precision,
}

impl Properties {
    /// None so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the properties in a file. All are checked, unless [`Self::property`] picks some.
    pub fn file(self, path: impl AsRef<Path>) -> Self {
        Self { file: Some(path.as_ref().into()), ..self }
    }

    /// Asks for the file's property of this name, or else for the property with this text.
    pub fn property(mut self, name_or_text: &str) -> Self {
        self.asked.push(name_or_text.into());
        self
    }

    /// Takes the values of constants from a reader, and in [`Self::verify_file`], its other options too.
    pub fn reader(self, reader: Reader) -> Self {
        Self { reader, ..self }
    }

    /// Takes these as the initial states.
    pub fn starts(self, starts: Starts) -> Self {
        Self { starts, ..self }
    }

    /// Asks for decimals, or for fractions only if they are cheap.
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// Checks them of a chain or a process.
    pub fn verify(&self, model: &impl AnyChain) -> Result<Verification> {
        let (settings, own) = (self.reader.settings(), self.read(Sources::default())?);
        if let Some(name) = settings.names().find(|name| !own.defines(name)) {
            let reason = format!("the properties have no constant {}", Quoted(name));
            return Err(Error::unsuitable(
                reason,
                Remedy::edit("give a model's constants their values when it is read"),
            ));
        }
        self.check(model.inner(), settings)
    }

    /// Checks them of a file of any kind. Of a model in the PRISM language, it builds only what they need.
    pub fn verify_file(&self, path: impl AsRef<Path>) -> Result<Verification> {
        self.verify_bytes(&read_file(path.as_ref())?, Some(path.as_ref()))
    }

    pub(crate) fn verify_bytes(&self, bytes: &[u8], path: Option<&Path>) -> Result<Verification> {
        let (settings, own) = (self.reader.settings(), self.read(Sources::default())?);
        let chain =
            match self.reader.begin_for_properties(bytes, path, &|name| own.defines(name))? {
                Opened::Built(chain) => chain,
                Opened::Program(mut program) => {
                    program.settings.extend(&settings);
                    self.built(&Arc::from(program))?
                }
            };
        let mut found = self.check(&chain, settings)?;
        found.notes.splice(..0, chain.notes().iter().cloned());
        Ok(found)
    }

    fn built(&self, program: &Arc<Program>) -> Result<Chain> {
        let asked = self.read(program.sources.clone())?;
        let wanted = || {
            let mut compiler = asked.compiler(program, &program.settings)?;
            compiler.check_settings()?;
            scope(
                &asked.trees,
                &program.reward_names(),
                !self.starts.are_given()
                    && self.reader.options.states.is_none()
                    && self.reader.options.policy.is_none(),
                &mut compiler,
            )
        };
        let scope = wanted().map_err(|fault| asked.sources.error(fault))?;
        Ok(self.reader.for_properties().build(program.clone(), scope)?.chain)
    }

    fn check(&self, chain: &Chain, mut settings: Settings) -> Result<Verification> {
        chain.model.check_unchanging("a property")?;
        let program =
            States::of(&chain.model).map_or_else(Arc::default, |states| states.program.clone());
        let asked = self.read(program.sources.clone())?;
        settings.extend(&program.settings);
        let (model, mut notes) = (&chain.model, Vec::new());
        let mut initial = match self.starts.choose(chain)? {
            Choice::Each(states) => states,
            Choice::Random(_) | Choice::Mixture(_) if self.starts.is_random() => {
                let reason = "a property is about each initial state, and gives them no weights";
                return Err(Error::unsuitable(
                    reason,
                    Remedy::using(Setting::open("from", "STATE"), "for each of them"),
                ));
            }
            Choice::Random(shares) | Choice::Mixture(shares) => {
                shares.iter().map(|(state, _)| *state as usize).collect()
            }
            Choice::All => (0..model.len()).collect(),
        };
        initial.sort_unstable();
        initial.dedup();
        if model.start.is_empty() && !self.starts.are_given() {
            notes.push(
                Note::new(NoteKind::Assumed, "the chain has no start, so every state is initial")
                    .with(Action::ChooseStart),
            );
        }
        let mut rewards = program.reward_names();
        let added = Vec::from_iter(
            chain.rewards().filter(|name| !rewards.iter().any(|own| own == name)).map(String::from),
        );
        rewards.extend(added);
        let compiler =
            asked.compiler(&program, &settings).map_err(|fault| asked.sources.error(fault))?;
        asked.check_no_references(&compiler, model).map_err(|fault| asked.sources.error(fault))?;
        let has_spared_fractions = &Cell::new(false);
        let (mut checker, mut results) = (
            Checker {
                chain,
                compiler,
                sources: &asked.sources,
                rewards: &rewards,
                initial: &initial,
                has_spared_fractions,
            },
            Vec::new(),
        );
        for (Property { name, text, .. }, tree) in asked.properties.iter().zip(&asked.trees) {
            results.push(Verdict {
                name: name.clone(),
                property: text.clone(),
                value: checker.outcome(tree, self.precision)?,
            });
        }
        if has_spared_fractions.get() && results.iter().any(|verdict| verdict.value.has_a_decimal())
        {
            let statement =
                "some fractions are too long to find quickly, so those values are proved decimals";
            notes.push(
                Note::new(NoteKind::Remark, statement)
                    .with(Remedy::new(Action::Fractions, "to ask for the fractions")),
            );
        }
        notes.extend(program.note_on_rounding().filter(|note| !chain.notes().contains(note)));
        Ok(Verification { results, notes })
    }

    /// Their places follow those of the model's `sources`.
    fn read(&self, mut sources: Sources) -> Result<Asked> {
        let (mut definitions, mut properties) = (Definitions::default(), Vec::new());
        let mut parse = |file: Option<&str>, text: &str| {
            let source = sources.add(file, text);
            Parser::new(&source)
                .and_then(|parser| parser.properties(&mut definitions))
                .map_err(|fault| sources.error(fault))
        };
        let in_file = match &self.file {
            Some(path) => {
                parse(Some(&path.to_string_lossy()), &with_text(path, |text| Ok(text.to_owned()))?)?
            }
            None => Vec::new(),
        };
        for text in &self.asked {
            match in_file.iter().find(|own| own.name.as_deref() == Some(text.trim_matches('"'))) {
                Some(named) => properties.push(named.clone()),
                None => properties.extend(parse(None, text)?),
            }
        }
        if self.asked.is_empty() {
            properties.clone_from(&in_file);
        }
        if properties.is_empty() {
            let remedy =
                Remedy::using(Setting::open("property", "TEXT"), "or give a file that has some");
            return Err(Error::unsuitable("there is no property to check", remedy));
        }
        let names = Vec::from_iter(in_file.iter().filter_map(|own| own.name.as_ref()));
        let tree = |own: &Property| match own.tree.clone()? {
            Expression { form: Form::Name(name), .. }
                if !names.is_empty() && own.name.is_none() =>
            {
                Err(Fault::new(format!("the file has no property {}", Quoted(&name)))
                    .advising(format!("choose from {}", list(&names))))
            }
            tree => Ok(tree),
        };
        let trees = properties
            .iter()
            .map(tree)
            .collect::<Parsed<_>>()
            .map_err(|fault| sources.error(fault))?;
        let names = names.into_iter().cloned().collect();
        Ok(Asked { sources, definitions, properties, trees, names })
    }
}

struct Asked {
    sources: Sources,
    definitions: Definitions,
    properties: Vec<Property>,
    trees: Vec<Expression>,
    /// Of all the properties in the file.
    names: Vec<String>,
}

impl Asked {
    fn defines(&self, constant: &str) -> bool {
        self.definitions.constants.iter().any(|own| *own.name.text == *constant)
    }

    /// PRISM lets a property stand for its value in another.
    fn check_no_references(&self, compiler: &Compiler, model: &Model) -> Parsed<()> {
        let mut pending = Vec::from_iter(&self.trees);
        while let Some(expression) = pending.pop() {
            if let Form::Label(name) = &expression.form
                && self.names.iter().any(|own| **own == **name)
                && !(["init", "deadlock"].contains(&&**name)
                    || compiler.has_label(name)
                    || model.select(name).is_ok())
            {
                let name = Quoted(name);
                refuse!(
                    expression.at,
                    "the name {name} of another property is not covered",
                    "write that one out"
                );
            }
            pending.extend(expression.parts());
        }
        Ok(())
    }

    fn compiler<'a>(
        &'a self,
        program: &'a Program,
        settings: &'a Settings,
    ) -> Parsed<Compiler<'a>> {
        let mut compiler = program.compiler(settings)?;
        compiler.define(&self.definitions).map(|()| compiler)
    }
}
