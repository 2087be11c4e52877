//! The columns of a table that were asked for by their headings.

use smallvec::SmallVec;

use super::cells::{lines_as_cells, unwrapped};
use crate::format::text::context::Options;
use crate::format::text::delimited::{Delimited, Next, filled_width};
use crate::format::text::fault::{Parsed, offset, refuse};
use crate::format::text::number::separators::CellParser;
use crate::format::text::spreadsheet::as_name;
use crate::message::quoting::{Quoted, list};

/// Titles and remarks may take so many lines above the headings.
const MAX_LINES_ABOVE: usize = 50;

pub(super) struct Columns<'a> {
    text: &'a str,
    file: Delimited<'a>,
    header: Header,
    /// For each column that was asked for, its place in a row. Empty if the table has just one
    /// column, whose cells may then hold any delimiter.
    places: Vec<usize>,
}

#[derive(Default)]
struct Header {
    at: usize,
    cells: Vec<String>,
}

impl<'a> Columns<'a> {
    pub(super) fn find(text: &'a str, headings: &[&str]) -> Parsed<Self> {
        let file = Delimited::new(text);
        let header = Header::likeliest(&file, headings)?;
        let mut top = lines_as_cells(text).take(MAX_LINES_ABOVE);
        if let [heading] = headings
            && let Some(line) = top.find(|line| is_same(unwrapped(line), heading))
            && (file.delimiter == b' ' || header.cells.len() < 2 || header.place(heading).is_err())
        {
            let header = Header { at: offset(text, line), cells: Vec::new() };
            return Ok(Self { text, file, header, places: Vec::new() });
        }
        let places: Vec<_> = headings.iter().map(|h| header.place(h)).collect::<Parsed<_>>()?;
        if let Some(twice) = (0..places.len()).find(|&at| places[..at].contains(&places[at])) {
            let heading = Quoted(headings[twice]);
            refuse!(header.at, "the column {heading} was asked for twice", "give it one use");
        }
        Ok(Self { text, file, header, places })
    }

    /// Visits the rows below the headings: each one's offset, and its cells in the order that their
    /// columns were asked for.
    pub(super) fn for_each_row(
        &self,
        mut visit: impl FnMut(usize, &[&str]) -> Parsed<()>,
    ) -> Parsed<()> {
        if self.places.is_empty() {
            let mut lines = lines_as_cells(&self.text[self.header.at..]).skip(1);
            return lines.try_for_each(|line| visit(offset(self.text, line), &[unwrapped(line)]));
        }
        let headings = &self.header.cells;
        let width = filled_width(headings);
        self.file.for_each_row(self.header.at, |at, cells| {
            // Files that were joined together repeat their headings.
            if filled_width(cells) == 0 || cells == headings {
                return Ok(Next::Row);
            }
            if cells.len() < width || filled_width(cells) > headings.len() {
                let found = cells.len();
                refuse!(
                    at,
                    "this line has {found} cells under {width} headings",
                    "give it one for each, with quotes around any that holds a delimiter",
                    "remove it if it is a remark"
                );
            }
            let chosen: SmallVec<[_; 4]> =
                self.places.iter().map(|&place| as_name(cells[place])).collect();
            if chosen.iter().any(|cell| cell.contains('\n')) {
                refuse!(at, "a cell goes on past the end of this line", "close its quotes");
            }
            visit(at, &chosen).map(|()| Next::Row)
        })
    }

    /// Runs `work` with a parser for the numbers in the columns that were asked for, from `first` on.
    pub(super) fn with_numbers(
        &self,
        first: usize,
        work: impl FnOnce(&CellParser) -> Parsed<()>,
    ) -> Parsed<()> {
        let survey = |look: &mut dyn FnMut(usize, &str)| {
            // A fault will come up again when the rows are read.
            _ = self.for_each_row(|at, cells| {
                cells.iter().skip(first).for_each(|cell| look(at, cell));
                Ok(())
            });
        };
        let options = Options::default();
        let numbers = CellParser::new(self.file.number_style(&options), &options, &survey);
        let outcome = work(&numbers);
        numbers.check().and(outcome)
    }
}

impl Header {
    /// The first of the top lines that holds the most of the headings. Among lines that hold none,
    /// a title is narrower than the table.
    fn likeliest(file: &Delimited, headings: &[&str]) -> Parsed<Self> {
        let (mut best, mut best_score, mut lines) = (Self::default(), (0, 0), 0);
        file.for_each_row(file.start, |at, cells| {
            let is_there = |heading: &&&str| cells.iter().any(|cell| is_same(cell, heading));
            let score = (headings.iter().filter(is_there).count(), filled_width(cells).min(2));
            if score > best_score {
                best = Self { at, cells: cells.iter().map(|&cell| cell.into()).collect() };
                best_score = score;
            }
            lines += 1;
            Ok(if lines > MAX_LINES_ABOVE { Next::Stop } else { Next::Row })
        })?;
        Ok(best)
    }

    /// A heading in just the same letters comes before one in another case.
    fn place(&self, heading: &str) -> Parsed<usize> {
        let places = |fits: fn(&str, &str) -> bool| {
            Vec::from_iter((0..self.cells.len()).filter(|&place| fits(&self.cells[place], heading)))
        };
        let exact = places(|cell, heading| cell == heading);
        let (heading, known) = (Quoted(heading), list(&self.cells));
        match if exact.is_empty() { places(is_same) } else { exact }[..] {
            [place] => Ok(place),
            [] => refuse!(
                self.at,
                "there is no column {heading}",
                "choose from [{known}]",
                "add a line of headings if those are values"
            ),
            _ => refuse!(self.at, "two columns are named {heading}", "rename one"),
        }
    }
}

fn is_same(cell: &str, heading: &str) -> bool {
    !cell.is_empty() && cell.to_lowercase() == heading.to_lowercase()
}
