//! What a [`Reader`] does with a file: it reads or builds the model, adds what stands beside it, and follows a policy.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::checkers::companions::read_companions;
use super::kind::Format;
use super::policy;
use super::reader::Reader;
use super::scenario_table::read_scenarios;
use super::source::Source;
use super::state_table::attach;
use super::text::context::{Arrangement, Context};
use super::text::file::read_file;
use super::text::options::{Contents, Options, ParameterValue};
use super::text::parameters::Parameters;
use super::text::tabular::Tabular;
use crate::chain::model::Model;
use crate::language::compiler::Settings;
use crate::language::exploration::{Scope, build};
use crate::language::program::Program;
use crate::language::syntax::model::is_model;
use crate::message::fault::Parsed;
use crate::number::convert::to_rational;
use crate::{Action, Chain, Error, Parametric, Process, Result};

/// A file that has been read, or a model whose states are still to be built.
pub(crate) enum Opened {
    Built(Chain),
    Program(Box<Program>),
}

impl Reader {
    pub(super) fn load(&self, bytes: &[u8], path: Option<&Path>) -> Result<Parametric> {
        if let Some((name, value)) = &self.options.unknown {
            self.options.check()?;
            let reader = Self { options: Options { unknown: None, ..self.options.clone() } };
            let at_a_value = |error| {
                reader
                    .clone()
                    .set(name, to_rational(value.clone()))
                    .load(bytes, path)
                    .ok()
                    .filter(|read| read.parameters().any(|(own, _)| own == name))
                    .ok_or(error)
            };
            return reader.clone().parameter(name).load(bytes, path).or_else(at_a_value);
        }
        let reader = self.prepared()?;
        match reader.begin(bytes, path)? {
            Opened::Built(chain) => Ok(Parametric { chain }),
            Opened::Program(program) => reader.build_whole(*program),
        }
    }

    /// The same reader with any schedule read, if its options make sense.
    pub(crate) fn prepared(&self) -> Result<Cow<'_, Self>> {
        let mut reader = Cow::Borrowed(self);
        if let Some(path) = self.options.schedule.as_ref().filter(|_| self.options.steps.is_none())
        {
            reader.to_mut().options.steps =
                Some(self.with_table(path, &mut read_scenarios)?.into());
        }
        reader.options.check().map(|()| reader)
    }

    /// Reads all of a file, unless it is a model in the PRISM language.
    pub(super) fn begin(&self, bytes: &[u8], path: Option<&Path>) -> Result<Opened> {
        let input_format = self.options.input_format.or_else(|| Format::of_extension(path?));
        let (file, options) =
            (path.map(Path::to_string_lossy), &Options { input_format, ..self.options.clone() });
        let (source, mut context) =
            (Source::of(bytes, file.as_deref(), options)?, Context::new(options));
        if input_format.map_or_else(|| is_model(source.text()), |format| format == Format::Prism) {
            context.arrangement = Arrangement::Model;
            context.check_options().map_err(|fault| source.error(file.as_deref(), fault))?;
            let mut program = Program::new(source.text(), file.as_deref(), self.settings())?;
            let constants = &program.tree.definitions.constants;
            options.steps.iter().try_for_each(|steps| {
                steps.check_case(constants.iter().map(|own| &*own.name.text))
            })?;
            let is_constant = |name: &&str| constants.iter().any(|own| *own.name.text == **name);
            let scheduled =
                Vec::from_iter(options.scheduled().filter(is_constant).map(String::from));
            program.settings.parameters.extend(scheduled);
            return Ok(Opened::Program(program.into()));
        }
        let model = source.read_model(&mut context).and_then(|model| context.conclude_with(model));
        let mut model = model.map_err(|fault| source.error(file.as_deref(), fault))?;
        if let Some(path) = path.filter(|_| input_format == Some(Format::Tra)) {
            model = read_companions(path, source.text(), options, model)?;
        }
        self.complete(model, context.parameters).map(|read| Opened::Built(read.chain))
    }

    /// Adds any table of states, puts in the parameters' values, and follows any policy.
    fn complete(&self, mut model: Model, parameters: Parameters) -> Result<Parametric> {
        if let Some(path) = &self.options.states {
            let notes = self.with_table(path, &mut |rows, own| {
                own.parameters = parameters.clone();
                attach(rows, &mut model, own)?;
                own.check_doubts().map(|()| std::mem::take(&mut own.notes))
            })?;
            model.notes.extend(notes);
        }
        self.settle(parameters.into_chain(model, &self.options)?)
    }

    pub(crate) fn settings(&self) -> Settings {
        let (Parameters { values, .. }, given) =
            (Parameters::of(&self.options), self.options.set.iter());
        let truths = given.filter_map(|(name, value)| {
            if let ParameterValue::Truth(truth) = value {
                Some((name.clone(), *truth))
            } else {
                None
            }
        });
        Settings {
            numbers: values,
            truths: truths.collect(),
            parameters: self.options.parameter.iter().cloned().collect(),
        }
    }

    /// For some properties: a model with choices keeps them, and the values of the properties' own constants are left out.
    pub(crate) fn begin_for_properties(
        &self,
        bytes: &[u8],
        path: Option<&Path>,
        is_theirs: &dyn Fn(&str) -> bool,
    ) -> Result<Opened> {
        let mut reader = self.prepared()?.for_properties();
        reader.options.set.retain(|(name, _)| !is_theirs(name));
        reader.begin(bytes, path)
    }

    pub(crate) fn for_properties(&self) -> Self {
        Self { options: Options { wanted: Contents::Either, ..self.options.clone() } }
    }

    fn build_whole(&self, program: Program) -> Result<Parametric> {
        let known =
            program.compiler(&program.settings).and_then(|compiler| compiler.check_settings());
        known.map_err(|fault| program.sources.error(fault))?;
        self.build(program.into(), Scope::default())
    }

    pub(crate) fn build(&self, program: Arc<Program>, scope: Scope) -> Result<Parametric> {
        let mut parameters = Parameters::of(&self.options);
        parameters.written = parameters.names().cloned().collect();
        self.complete(build(program, &scope, self.options.state_limit)?, parameters)
    }

    /// Works on the rows of a further file.
    pub(super) fn with_table<T>(
        &self,
        path: &Path,
        work: &mut dyn FnMut(&Tabular, &mut Context) -> Parsed<T>,
    ) -> Result<T> {
        let (file, bytes) = (path.to_string_lossy(), read_file(path)?);
        let Options { as_is, decimal_comma, .. } = self.options;
        let options =
            Options { as_is, decimal_comma, lacks_sheet_option: true, ..Options::default() };
        let source = Source::of(&bytes, Some(&file), &options)?;
        let cells = source.cells();
        let done =
            Tabular::new(&cells, &[]).and_then(|rows| work(&rows, &mut Context::new(&options)));
        done.map_err(|fault| source.error(Some(&file), fault))
    }

    /// Follows any policy. The model still has choices only if the options want them.
    pub(super) fn settle(&self, read: Parametric) -> Result<Parametric> {
        let Some(choices) = &read.chain.model.choices else {
            let refusal = Error::unsuitable(
                "this is a chain, so it has no actions to choose from",
                Action::Omit("policy"),
            );
            return self.options.policy.as_ref().map_or(Ok(read), |_| Err(refusal));
        };
        let (has_a_choice, process) =
            (choices.deciding().next().is_some(), Process::of(read.chain.clone())?);
        let chain = match (&self.options.policy, self.options.wanted) {
            (Some(path), _) if path == "uniform" => process.uniform(),
            (Some(path), _) => self.with_table(path, &mut |rows, _| policy::follow(rows, &process)),
            (None, Contents::Chain) if has_a_choice => {
                return read.chain.model.check_no_choices().map(|()| read);
            }
            (None, Contents::Chain) => process.uniform(),
            (None, _) => return Ok(read),
        };
        self.options.then.into_iter().try_fold(chain?, Chain::then).map(Into::into)
    }
}
