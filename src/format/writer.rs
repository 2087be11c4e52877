//! Writing a chain in each format, and saying what the format cannot hold.

use std::io::{self, Write};

use super::kind::Format;
use super::text::delimited::is_padding;
use super::text::headings::without_point_zero;
use super::text::losses::Losses;
use super::text::written::{Notation, Written};
use super::{checkers, edges, json, literal, table};
use crate::chain::model::Model;
use crate::generate::jump_chain;
use crate::{Action, Chain, Note, NoteKind, Parametric, Process, Remedy, Setting, WeightKind};

/// The most states in a format that writes every zero.
const MAX_DENSE_STATES: usize = 20_000;

const MAX_DIGITS: usize = 1_000_000;

/// Writes a chain, and returns a note if the format left something out. JSON never does. Use a
/// [`Writer`] for options.
///
/// ```
/// use absorb::format::{Format, write};
///
/// let mut csv = Vec::new();
/// write(&absorb::Chain::from_edges([("=A1", "end", 2)])?, Format::Edges, &mut csv)?;
/// assert_eq!(csv, b"from,to,weight\n'=A1,end,2\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write(chain: &Chain, format: Format, output: impl Write) -> io::Result<Option<Note>> {
    Writer::new(format).write(chain, output)
}

/// Writes a chain file, with options.
///
/// ```
/// use absorb::format::{Format, Writer};
///
/// let (chain, mut text) = (absorb::Chain::from_counts([[1, 2], [0, 0]])?, Vec::new());
/// Writer::new(Format::Literal).digits(3).write(&chain, &mut text)?;
/// assert_eq!(text, b"[\n  [0.333, 0.667],\n  [0, 1],\n]\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`Self::write`] passes on the errors of its output. Before it writes anything, it fails if the
/// format cannot hold the chain, as when a table or a literal would have over 20,000 states.
///
/// # Cost
/// A table or a literal has n² cells for n states. The other formats grow with the number of moves.
#[derive(Clone, Debug)]
#[must_use]
pub struct Writer {
    format: Format,
    probabilities: bool,
    digits: Option<usize>,
}

impl Writer {
    /// Writes exact numbers, and the kind of weight that the chain has if the format allows.
    pub fn new(format: Format) -> Self {
        Self { format, probabilities: false, digits: None }
    }

    /// Makes each row sum to 1, so a state with no moves gets a loop. Rates become the chances of
    /// the next state that is visited.
    pub fn probabilities(self, probabilities: bool) -> Self {
        Self { probabilities, ..self }
    }

    /// Writes decimals of no more than so many significant digits, from 1 to a million. Weights
    /// other than rates become [`probabilities`](Self::probabilities).
    pub fn digits(self, digits: usize) -> Self {
        Self { digits: Some(digits), ..self }
    }

    /// Writes a chain, and returns a note if something was left out or rounded.
    ///
    /// # Errors
    /// Those of the output, and before anything is written, if the format cannot hold the chain.
    pub fn write(&self, chain: &Chain, output: impl Write) -> io::Result<Option<Note>> {
        self.write_model(&chain.model, output)
    }

    /// [`Self::write`] for a chain that may have parameters. Plain JSON keeps its formulas beside their
    /// values. Everything else has the values put in.
    pub fn write_parametric(
        &self,
        chain: &Parametric,
        output: impl Write,
    ) -> io::Result<Option<Note>> {
        if self.format == Format::Json && !self.probabilities && self.digits.is_none() {
            return json::write(&Written::as_given(&chain.chain.model), output).map(|()| None);
        }
        self.write_model(&chain.chain.model, output)
    }

    /// [`Self::write`] for a decision process. JSON, an edge list and DRN can hold one.
    pub fn write_process(&self, process: &Process, output: impl Write) -> io::Result<Option<Note>> {
        self.write_model(&process.chain.model, output)
    }

    fn write_model(&self, model: &Model, output: impl Write) -> io::Result<Option<Note>> {
        let jumps = (self.probabilities && model.has_rates()).then(|| jump_chain(model));
        let jumps = jumps.transpose().map_err(io::Error::other)?;
        let written = self.written(jumps.as_ref().unwrap_or(model));
        if let Some(obstacle) = self.obstacle(written.model) {
            return Err(io::Error::other(obstacle));
        }
        let mut losses = Losses::default();
        match self.format {
            Format::Json => json::write(&written, output)?,
            Format::Table => table::write(&written, output)?,
            Format::Edges => edges::write(&written, output, &mut losses)?,
            Format::Drn => checkers::write_drn(&written, output, &mut losses)?,
            Format::Tra => checkers::write_tra(&written, output)?,
            Format::Literal => literal::write(&written, output)?,
            Format::Prism => {
                return Err(io::Error::other(
                    "the PRISM language is only read: write tra for PRISM, or drn for Storm",
                ));
            }
        }
        if self.format != Format::Json {
            add_common_losses(written.model, self.format, &mut losses);
        }
        let timeless = jumps.is_some().then(|| {
            let statement = "these are the chances of the next state, without times or rewards";
            Note::new(NoteKind::LeftOut, statement)
        });
        let notes = [losses.into_note(), timeless, note_on_decimals(&written)];
        Ok(notes.into_iter().flatten().reduce(|first, next| Note {
            statement: format!("{}. Also, {}", first.statement, next.statement),
            kind: first.kind,
            ..next
        }))
    }

    fn written<'a>(&self, model: &'a Model) -> Written<'a> {
        let for_checker = matches!(self.format, Format::Drn | Format::Tra);
        let is_stochastic = !model.has_rates() && (self.probabilities || self.digits.is_some());
        let has_loops = for_checker || is_stochastic;
        let kind =
            if has_loops && !model.has_rates() { WeightKind::Probabilities } else { model.kind };
        let notation = match (self.digits, self.format) {
            (Some(digits), _) => Notation::Digits(digits),
            (None, Format::Tra) => Notation::ExactDecimals,
            (None, _) => Notation::Fractions,
        };
        Written { kind, has_loops, notation, ..Written::plain(model) }
    }

    /// Why the model cannot be written, if that is so.
    fn obstacle(&self, model: &Model) -> Option<String> {
        let (states, is_matrix) = (model.len(), is_matrix(self.format));
        if self.digits.is_some_and(|digits| !(1..=MAX_DIGITS).contains(&digits)) {
            Some(format!("the digits must be from 1 to {MAX_DIGITS}"))
        } else if model.steps.is_some() && self.format != Format::Json {
            Some("this chain changes with time, which only the chain file holds: write JSON".into())
        } else if model.steps.is_some() && (self.probabilities || self.digits.is_some()) {
            Some("a chain that changes with time keeps its own weights: ask for no digits and no probabilities".into())
        } else if model.choices.is_some() && (is_matrix || self.format == Format::Tra) {
            Some(
                "this format cannot hold a decision process: write JSON, an edge list or DRN"
                    .into(),
            )
        } else if self.format == Format::Tra && model.rows.has_formulas() {
            Some(
                "a .tra file cannot hold formulas: give the parameters values, or write DRN".into(),
            )
        } else if is_matrix && states > MAX_DENSE_STATES {
            Some(format!(
                "a table of {states} states is over the limit of {MAX_DENSE_STATES}: write JSON or an edge list"
            ))
        } else if is_matrix && model.has_rates() && (0..states).all(|s| model.is_absorbing(s)) {
            Some("a matrix cannot show that it holds rates if no state is ever left: write JSON or an edge list".into())
        } else {
            None
        }
    }
}

fn is_matrix(format: Format) -> bool {
    matches!(format, Format::Table | Format::Literal)
}

fn note_on_decimals(written: &Written) -> Option<Note> {
    if !written.lacks_a_decimal.get() {
        return None;
    }
    let Notation::Digits(digits) = written.notation else {
        let statement =
            "some weights have no exact decimal, and PRISM reads their fractions only with -exact";
        let round = Remedy::new(Action::Digits, "to round them");
        return Some(Note::new(NoteKind::Remark, statement).with(round));
    };
    let statement = format!("some numbers were rounded to {digits} significant digits");
    let note = Note::new(NoteKind::Rounded, statement);
    let purpose = "when you read the file, in case a row misses 1";
    Some(match written.kind {
        WeightKind::Rates => note,
        _ => note.with(Remedy::using(Setting::on("normalize"), purpose)),
    })
}

/// Adds what several formats have no place for.
fn add_common_losses(model: &Model, format: Format, losses: &mut Losses) {
    if matches!(format, Format::Table | Format::Edges) {
        let is_padded = model.names.listed().any(|name| name.ends_with(is_padding));
        losses.add_if(is_padded, "the spaces at the end of names");
        let mut plain_names = model.names.listed().filter_map(without_point_zero);
        let has_twins = plain_names.any(|name| model.names.find(name).is_some());
        losses.add_if(has_twins, "the difference between names like 1 and 1.0");
    } else {
        let is_renamed = |state: usize| model.names.find(&state.to_string()) != Some(state);
        losses.add_if((0..model.len()).any(is_renamed), "the states' names");
    }
    if format != Format::Drn {
        losses.add_if(!model.start.is_empty(), "the start");
        losses.add_if(!model.own_labels().is_empty(), "the labels");
        losses.add_if(!model.rewards.is_empty() && format != Format::Edges, "the rewards");
    }
    if is_matrix(format) && model.has_rates() {
        let has_loop = (0..model.len()).any(|state| model.rows.find(state, state).is_some());
        losses.add_if(has_loop, "the rates from a state to itself");
    }
    losses.add_if(model.symbols.is_some(), "the symbols that runs show");
}
