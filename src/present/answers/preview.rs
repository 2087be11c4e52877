//! About a screenful of an answer, as text or HTML, for a prompt or a notebook.

use std::io::{self, Write};

use super::describe::Detail;
use super::record::{Record, Shape};
use super::sheet::{Sheet, escaped};
use super::{text, wide};
use crate::Chain;
use crate::present::style::Style;

const MAX_ROWS: usize = 40;
const MAX_COLUMNS: usize = 12;

/// A wide record may hold every state at each horizon, so past this it is not even made.
const MAX_WIDE_CELLS: usize = 1_000_000;

pub(super) struct Preview {
    pub(super) shape: Shape,
    pub(super) style: Style,
    pub(super) is_html: bool,
}

impl Preview {
    /// For an answer whose text is short already.
    pub(super) fn of_text(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
        let text = in_memory(write);
        if self.is_html { format!("<pre>{}</pre>", escaped(&text)) } else { text }
    }

    /// A wide table if it has several rows and few columns, and otherwise a row for each number.
    pub(super) fn of_records<'a, I>(&self, chain: &Chain, records: impl Fn(Detail) -> I) -> String
    where
        I: ExactSizeIterator<Item = Record<'a>>,
    {
        let fields = records(Detail::Brief).next().map_or(0, |first| first.fields.len());
        let may_be_wide = fields.saturating_mul(chain.state_count()) <= MAX_WIDE_CELLS;
        let wide = may_be_wide.then(|| self.wide(records(Detail::Everything))).flatten();
        wide.map_or_else(|| self.of_long(records(Detail::Ranked)), |sheet| self.written(&sheet))
    }

    pub(super) fn of_long<'a>(&self, records: impl Iterator<Item = Record<'a>>) -> String {
        self.written(&self.long(records))
    }

    fn written(&self, sheet: &Sheet) -> String {
        if sheet.rows.is_empty() {
            return "The answer is empty.".into();
        }
        if self.is_html { sheet.to_html() } else { in_memory(|output| sheet.write(output, false)) }
    }

    fn wide<'a>(&self, records: impl ExactSizeIterator<Item = Record<'a>>) -> Option<Sheet> {
        let (count, mut records) = (records.len(), records.peekable());
        let first = records.peek()?;
        let (rows_each, columns) = (wide::row_count(first), wide::columns(first).count());
        if count * rows_each < 2 || !(2..=MAX_COLUMNS).contains(&columns) {
            return None;
        }
        let shown = records.take(MAX_ROWS.div_ceil(rows_each));
        let mut sheet = wide::lay_out(self.shape, shown);
        sheet.rows.truncate(1 + MAX_ROWS);
        sheet.footnotes.extend(left_out(count * rows_each > MAX_ROWS));
        Some(sheet)
    }

    fn long<'a>(&self, records: impl Iterator<Item = Record<'a>>) -> Sheet {
        let (mut shown, mut room, mut is_cut) = (Vec::new(), MAX_ROWS, false);
        for mut record in records {
            is_cut = record.cells.len() > room || room == 0;
            record.truncate(room);
            room -= record.cells.len().max(1).min(room);
            shown.push(record);
            if is_cut {
                break;
            }
        }
        let mut sheet = text::lay_out(self.shape, self.style, shown.into_iter());
        sheet.footnotes.extend(left_out(is_cut));
        sheet
    }
}

fn left_out(is_cut: bool) -> Option<String> {
    is_cut.then(|| "These are only the first rows of the answer.".into())
}

fn in_memory(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
    let mut text = Vec::new();
    write(&mut text).expect("memory takes any bytes");
    String::from_utf8_lossy(&text).trim_end().into()
}
