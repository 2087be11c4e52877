//! An edge list with a matrix for each number in one of its columns. Each step's lines are read as a list of their own.

use std::collections::BTreeMap;

use foldhash::HashSet;
use smallvec::SmallVec;

use super::columns::find;
use super::header::Header;
use crate::Action;
use crate::chain::changing::{at_step, check_size};
use crate::chain::model::Model;
use crate::format::text::context::Context;
use crate::format::text::line::Line;
use crate::format::text::options::Options;
use crate::format::text::separators::{CellParser, NumberStyle};
use crate::format::text::spreadsheet::as_name;
use crate::format::text::tabular::{Next, RowSource, Tabular, Visit};
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::number::printing::as_typed;

/// Some lines below the header, by ascending offset.
struct StepLines<'a> {
    file: &'a Tabular<'a>,
    lines: Vec<&'a Line>,
}

impl RowSource for StepLines<'_> {
    fn visit_rows(&self, start: usize, visit: Visit) -> Parsed<()> {
        for line in self.lines.iter().filter(|line| line.at >= start) {
            if let Next::Stop = visit(line.at, &SmallVec::<[_; 8]>::from_iter(line.cells()))? {
                break;
            }
        }
        Ok(())
    }

    fn number_style(&self) -> NumberStyle {
        self.file.source.number_style()
    }

    fn has_header(&self) -> Option<bool> {
        Some(true)
    }
}

pub(super) fn read_steps(
    file: &Tabular,
    header: &Header,
    heading: &str,
    context: &mut Context,
    read_step: fn(&Tabular, &Header, &mut Context) -> Parsed<Model>,
) -> Parsed<Model> {
    let column = find(&header.cells, heading).map_err(|fault| fault.at(header.at))?;
    let (heading, body) = (as_name(&header.cells[column]), header.moves[0].at);
    let survey = |see: &mut dyn FnMut(usize, &str)| file.survey(body, &[column], see);
    let (numbers, lines) =
        (CellParser::new(file.source.number_style(), context.options, &survey), file.lines(body)?);
    let (mut by_step, mut at_every_step) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for line in lines.iter().filter(|line| !line.is_blank() && !line.cells().eq(&header.cells)) {
        match line.cell(column) {
            "" => at_every_step.push(line),
            cell => by_step
                .entry(
                    numbers
                        .parse(cell)
                        .map_err(|fault| fault.at(line.at).in_column(heading))?
                        .value(),
                )
                .or_default()
                .push(line),
        }
    }
    if by_step.is_empty() {
        return Err(Fault::new(format!("no line has a number in the column {}", Quoted(heading)))
            .at(header.at)
            .with(Action::Omit("step_column")));
    }
    check_size(by_step.len() as u64, at_every_step.len())?;
    let names = Vec::from_iter(by_step.keys().map(|step| format!("{heading}={}", as_typed(step))));
    let mut options = Options { step_column: None, ..context.options.clone() };
    options.drop.push(heading.into());
    let (mut own, mut steps) =
        (Context { parameters: context.parameters.clone(), ..Context::new(&options) }, Vec::new());
    for (step, mut lines) in by_step.into_values().enumerate() {
        lines.extend(&at_every_step);
        lines.sort_by_key(|line| line.at);
        let source = StepLines { file, lines };
        let mut rows = Tabular::new(&source, &[])?;
        rows.conditions.clone_from(&file.conditions);
        let header = Header { cells: header.cells.clone(), moves: &rows.sample, ..*header };
        steps.push(
            read_step(&rows, &header, &mut own)
                .map_err(|fault| fault.within(at_step(step, &names)))?,
        );
    }
    // What was done to each step is said once.
    let mut kinds = HashSet::default();
    context.notes.extend(own.notes.into_iter().filter(|note| kinds.insert(note.kind as u8)));
    context.doubts.extend(own.doubts.into_iter().take(1).chain(numbers.doubt(false)));
    (context.arrangement, context.parameters) = (own.arrangement, own.parameters);
    Ok(Model::of_named_steps(&Vec::from_iter(&steps), names)?)
}
