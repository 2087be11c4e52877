//! Sampled runs as text, JSON or CSV.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{self, BufWriter, Write};

use serde::ser::SerializeMap;

use super::answers::{csv_writer, write_document};
use super::style::Layout;
use crate::format::streamed::list;
use crate::format::{as_cell, io_error};
use crate::generate::{Mulberry32, Sampler};
use crate::message::quoting::printable;
use crate::{Action, Chain, Note, NoteKind, Remedy, Result, StateId};

/// The options of [`Chain::sampler`], as a command line or a binding chooses them.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct Sampling {
    /// The seed of a [`Mulberry32`], whose stream the runs share.
    pub seed: u32,
    /// How many runs there are.
    #[serde(rename = "runs")]
    pub count: u64,
    /// The number of states in each run. Without it, a run stops at its end.
    pub length: Option<u64>,
    /// The states or labels that runs must end in, if any.
    #[serde(default)]
    pub end_in: Vec<String>,
    /// Whether a run's last state must be the first that is an end.
    pub first_arrival: bool,
}

impl Sampling {
    /// The runs from the chain's own start, or else from its first state, with a note that says so.
    ///
    /// # Errors
    /// Those of [`Chain::sampler`].
    pub fn runs(&self, chain: Chain) -> Result<(Runs, Option<Note>)> {
        let mut builder = chain.sampler().seeded(self.seed, self.count);
        if let Some(length) = self.length {
            builder = builder.length(length);
        }
        if !self.end_in.is_empty() {
            builder = builder.end_in(&self.end_in);
        }
        if self.first_arrival {
            builder = builder.first_arrival();
        }
        let note = chain.model.start.is_empty().then(|| {
            Note::new(NoteKind::Assumed, format!("starting from {}", printable(&chain.name_at(0))))
                .with(Remedy::new(Action::ChooseStart, "to begin elsewhere"))
        });
        let sampler =
            if note.is_some() { builder.from(StateId::new(0)) } else { builder.from_start() }?;
        Ok((Runs { chain, sampler, seed: self.seed, count: self.count }, note))
    }
}

/// See [`Sampling::runs`]. The runs are drawn while they are written.
#[derive(Debug)]
pub struct Runs {
    chain: Chain,
    sampler: Sampler,
    seed: u32,
    count: u64,
}

impl Runs {
    /// What draws the runs, given a [`Mulberry32`] at their seed.
    pub fn sampler(&self) -> &Sampler {
        &self.sampler
    }

    /// Writes a run on each line. Text has `separator` between states, which by default is a space, or
    /// a comma and a space if some symbol holds a space. In CSV, empty cells make each row as long as
    /// the longest.
    ///
    /// # Errors
    /// Those of the output.
    pub fn write(
        &self,
        layout: Layout,
        separator: Option<&str>,
        mut output: impl Write,
    ) -> io::Result<()> {
        match layout {
            Layout::Text => self.write_text(separator, &mut output),
            Layout::Json => self.write_json(&mut output),
            Layout::Csv => self.write_csv(&mut output),
        }
    }

    fn symbols(&self, escape: impl Fn(&str) -> Cow<str>) -> Vec<String> {
        self.chain.ids().map(|state| escape(&self.chain.symbol(state)).into_owned()).collect()
    }

    fn write_text(&self, separator: Option<&str>, output: &mut dyn Write) -> io::Result<()> {
        let (symbols, mut generator) = (self.symbols(printable), Mulberry32::new(self.seed));
        let has_spaces = symbols.iter().any(|symbol| symbol.len() > 1 && symbol.contains(' '));
        let separator = separator.unwrap_or(if has_spaces { ", " } else { " " });
        let mut output = BufWriter::with_capacity(1 << 16, output);
        for _ in 0..self.count {
            for (index, state) in self.sampler.run(&mut generator).enumerate() {
                output.write_all(if index == 0 { b"" } else { separator.as_bytes() })?;
                output.write_all(symbols[state.position()].as_bytes())?;
            }
            output.write_all(b"\n")?;
        }
        output.flush()
    }

    fn write_json(&self, output: &mut dyn Write) -> io::Result<()> {
        let (symbols, generator) =
            (self.symbols(|symbol| symbol.into()), RefCell::new(Mulberry32::new(self.seed)));
        let runs = (0..self.count).map(|_| JsonRun {
            sampler: &self.sampler,
            symbols: &symbols,
            generator: &generator,
        });
        write_document(output, |document| {
            document.serialize_entry("seed", &self.seed)?;
            document.serialize_entry("runs", &list(runs))
        })
    }

    fn write_csv(&self, output: &mut dyn Write) -> io::Result<()> {
        let (symbols, mut generator) = (self.symbols(as_cell), Mulberry32::new(self.seed));
        let (mut csv, width) = (csv_writer(output), self.longest());
        for _ in 0..self.count {
            let run = self.sampler.run(&mut generator).map(|state| &*symbols[state.position()]);
            csv.write_record(run.chain(std::iter::repeat("")).take(width)).map_err(io_error)?;
        }
        csv.flush()
    }

    /// The most states in a run. Runs that differ in length are drawn once just to find it.
    fn longest(&self) -> usize {
        if let Some(length) = self.sampler.fixed_length() {
            return length.try_into().unwrap_or(usize::MAX);
        }
        let mut generator = Mulberry32::new(self.seed);
        (0..self.count).map(|_| self.sampler.run(&mut generator).count()).max().unwrap_or(0)
    }
}

/// A run that is drawn as it is serialized, since it may be longer than memory.
struct JsonRun<'a> {
    sampler: &'a Sampler,
    symbols: &'a [String],
    generator: &'a RefCell<Mulberry32>,
}

impl serde::Serialize for JsonRun<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut generator = self.generator.borrow_mut();
        serializer.collect_seq(
            self.sampler.run(&mut *generator).map(|state| &self.symbols[state.position()]),
        )
    }
}
