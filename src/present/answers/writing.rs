//! Writing an answer in the layout that a style names.

use std::fmt;
use std::io::{self, Write};

use super::answer::{Answer, Source};
use super::lines::lines;
use super::sheet::escaped;
use super::{check_text, csv, json, preview, text, wide};
use crate::analysis::Finding;
use crate::analysis::table::Facts;
use crate::chain::Scenarios;
use crate::present::style::{Layout, Style};
use crate::{Chain, Note, NoteKind};

impl Answer {
    /// Writes the answer, and returns the notes that its reader should see beside it.
    ///
    /// # Errors
    /// Those of the output. A wide table that is too large is refused before anything is written.
    pub fn write(&self, style: Style, mut output: impl Write) -> io::Result<Vec<Note>> {
        self.write_to(style, &mut output)
    }

    fn write_to(&self, style: Style, output: &mut dyn Write) -> io::Result<Vec<Note>> {
        let (table, is_bold) = (self.table(), style.has_bold_headings);
        if let (Layout::Text, Some((chain, findings))) = (style.layout, self.whole_check()) {
            check_text::write(output, chain, table, findings, style)?;
            // This text says by itself what it leaves out.
            return Ok(table
                .notes
                .iter()
                .filter(|note| note.kind != NoteKind::LeftOut)
                .cloned()
                .collect());
        }
        let is_wide = style.is_wide && style.layout != Layout::Json && self.has_wide_layout();
        match (
            style.layout,
            is_wide.then(|| self.grid(None)).transpose().map_err(io::Error::other)?,
        ) {
            (Layout::Json, _) => json::write(
                output,
                self,
                &if self.is_whole() { self.fact_members() } else { vec![] },
            ),
            (Layout::Text, Some(grid)) => wide::lay_out(&grid, usize::MAX).write(output, is_bold),
            (Layout::Csv, Some(grid)) => wide::write_csv(output, &grid),
            (Layout::Text, None) => {
                text::lay_out(self, style, lines(self, true)).write(output, is_bold)
            }
            (Layout::Csv, None) => {
                csv::write(output, &Scenarios::new(), std::slice::from_ref(self))
            }
        }?;
        let mut notes = table.notes.clone();
        if style.is_wide && !self.has_wide_layout() {
            notes.push(Note::new(
                NoteKind::Remark,
                "this answer has no wide table, so its figures are listed",
            ));
        }
        match (style.layout, &table.facts) {
            (Layout::Text, _) => notes.extend_from_slice(&table.text_notes),
            (Layout::Csv, Facts::Findings(findings)) => {
                notes.extend(
                    findings.iter().map(|finding| Note::new(NoteKind::Remark, &finding.message)),
                );
            }
            _ => {}
        }
        Ok(notes)
    }

    /// About a screenful of the answer, as text or as an HTML fragment. It says what it leaves out.
    pub fn preview(&self, style: Style, is_html: bool) -> String {
        let style = Style { layout: Layout::Text, ..style };
        if self.whole_check().is_some() {
            let text = in_memory(|output| self.write_to(style, output).map(drop));
            return if is_html { format!("<pre>{}</pre>", escaped(&text)) } else { text };
        }
        match preview::lay_out(self, style) {
            sheet if sheet.rows.is_empty() => "The answer is empty.".into(),
            sheet if is_html => sheet.to_html(),
            sheet => in_memory(|output| sheet.write(output, false)),
        }
    }

    /// A designer's check has a text of its own.
    fn whole_check(&self) -> Option<(&Chain, &[Finding])> {
        match (self.source(), &self.table().facts) {
            (Source::Chain(chain), Facts::Findings(findings)) if self.is_whole() => {
                Some((chain, findings))
            }
            _ => None,
        }
    }
}

pub(super) fn in_memory(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
    let mut text = Vec::new();
    write(&mut text).expect("memory takes any bytes");
    String::from_utf8_lossy(&text).trim_end().into()
}

impl fmt::Debug for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.preview(Style::new(Layout::Text), false))
    }
}
