//! The arguments that say how to print an answer.

use anyhow::Result;

use super::{output, progress, terminal, wording};
use crate::chain::{Scenario, Scenarios};
use crate::present::{Answer, Layout, Question, Starts, Style, Sweep};
use crate::{Action, Chain, Note, NoteKind, Precision, Remedy};

#[derive(clap::Args)]
pub(super) struct Rendering {
    /// How to print the answer
    #[arg(long, value_enum, default_value = "text")]
    format: Layout,

    /// Print proved decimals of N significant digits in place of fractions, which is often much faster
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    digits: Option<u32>,

    /// Lay text or CSV out with a column for each state, outcome or K; CSV then holds decimals
    #[arg(long)]
    wide: bool,
}

impl Rendering {
    pub(super) fn style(&self) -> Style {
        Style {
            layout: self.format,
            digits: self.digits.map(|digits| digits as usize),
            is_wide: self.wide,
            has_bold_headings: terminal::has_styles(),
            wording: wording::action,
        }
    }

    pub(super) fn is_for_people(&self) -> bool {
        self.format == Layout::Text
    }

    /// Works an answer out. If fractions keep the user waiting, a note says what would be quicker.
    pub(super) fn ask(
        &self,
        question: &Question,
        chain: &Chain,
        starts: &Starts,
    ) -> Result<Answer> {
        let precision = self.style().precision();
        let has_fractions = precision == Precision::Exact
            && question.0.is_rational(&chain.model)
            && !chain.model.has_parameters();
        let slow = Note::new(NoteKind::Remark, "these fractions may take long")
            .with(Remedy::new(Action::Digits, "to get a proved answer sooner"));
        let ask = || question.ask(chain, starts, precision);
        Ok(progress::watch_with_note(has_fractions.then_some(slow), ask)?)
    }

    /// Prints the answer that `ask` gives in each scenario.
    pub(super) fn sweep(
        &self,
        scenarios: &Scenarios,
        ask: impl Fn(Scenario, Precision) -> crate::Result<Answer> + Sync,
    ) -> Result<()> {
        let precision = self.style().precision();
        let sweep =
            progress::watch(|| Sweep::run(scenarios.clone(), |scenario| ask(scenario, precision)))?;
        output::write_to(None, |output| Ok(sweep.write(self.style(), output)?))?
            .iter()
            .for_each(terminal::note);
        std::mem::forget(sweep);
        Ok(())
    }

    pub(super) fn print(&self, answer: Answer) -> Result<()> {
        let notes = output::write_to(None, |output| Ok(answer.write(self.style(), output)?))?;
        notes.iter().for_each(terminal::note);
        // The process is about to end, and freeing a large answer would take a tenth of its time.
        std::mem::forget(answer);
        Ok(())
    }
}
