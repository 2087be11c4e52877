//! The columns of a table that were asked for by their headings, or that each hold a sequence.

use foldhash::HashSet;
use smallvec::SmallVec;

use super::cells::{lines_as_cells, unwrapped};
use super::tally::Tally;
use crate::Setting;
use crate::format::text::delimited::filled_width;
use crate::format::text::headings::{find_column, is_same_heading};
use crate::format::text::line::Line;
use crate::format::text::options::Options;
use crate::format::text::separators::CellParser;
use crate::format::text::spreadsheet::as_name;
use crate::format::text::tabular::{Next, Tabular};
use crate::message::fault::{Fault, Parsed, offset, refuse};
use crate::message::quoting::Quoted;

/// Titles and remarks may take so many lines above the heading of a single column.
const MAX_LINES_ABOVE: usize = 50;

/// Takes a row's offset, its cells in the order that their columns were asked for, and all its cells.
type Visit<'v> = &'v mut dyn FnMut(usize, &[&str], &[&str]) -> Parsed<()>;

pub(super) struct Columns<'a> {
    file: &'a Tabular<'a>,
    header_at: usize,
    pub(super) headings: Vec<String>,
    /// For each column that was asked for, its place in a row.
    pub(super) places: Vec<usize>,
    /// The text of a table that has just one column, whose cells may then hold any delimiter.
    single: Option<&'a str>,
}

impl<'a> Columns<'a> {
    pub(super) fn find(file: &'a Tabular, wanted: &[&str]) -> Parsed<Self> {
        let (header_at, headings) =
            file.line_with(wanted).map(|line| (line.at, line.to_strings())).unwrap_or_default();
        if let ([heading], Some((text, delimiter))) = (wanted, file.source.delimited())
            && let Some(line) = lines_as_cells(text)
                .take(MAX_LINES_ABOVE)
                .find(|line| is_same_heading(unwrapped(line), heading))
            && (delimiter == b' ' || headings.len() < 2 || find_column(&headings, heading).is_err())
        {
            return Ok(Self {
                file,
                header_at: offset(text, line),
                headings: Vec::new(),
                places: Vec::new(),
                single: Some(text),
            });
        }
        let place =
            |heading: &&str| find_column(&headings, heading).map_err(|fault| fault.at(header_at));
        let places: Vec<_> = wanted.iter().map(place).collect::<Parsed<_>>()?;
        if let Some(twice) = (0..places.len()).find(|&at| places[..at].contains(&places[at])) {
            let heading = Quoted(wanted[twice]);
            refuse!(header_at, "the column {heading} was asked for twice", "give it one use");
        }
        Ok(Self { file, header_at, headings, places, single: None })
    }

    /// Visits the rows below the headings.
    pub(super) fn for_each_row(&self, visit: Visit) -> Parsed<()> {
        if let Some(text) = self.single {
            let mut lines = lines_as_cells(&text[self.header_at..]).skip(1);
            return lines.try_for_each(|line| visit(offset(text, line), &[unwrapped(line)], &[]));
        }
        let width = filled_width(&self.headings);
        self.file.visit_rows(self.header_at, &mut |at, cells| {
            // Files that were joined together repeat their headings. In a lone column a blank is a gap.
            let is_filler = || filled_width(cells) == 0 || cells == self.headings;
            if at == self.header_at || width > 1 && is_filler() {
                return Ok(Next::Row);
            }
            if (width > 1 && cells.len() < width) || filled_width(cells) > self.headings.len() {
                let found = cells.len();
                refuse!(
                    at,
                    "this line has {found} cells under {width} headings",
                    "give it one for each, with quotes around any that holds a delimiter",
                    "remove it if it is a remark"
                );
            }
            let chosen: SmallVec<[_; 4]> = self
                .places
                .iter()
                .map(|&place| as_name(cells.get(place).copied().unwrap_or_default()))
                .collect();
            if chosen.iter().any(|cell| cell.contains('\n')) {
                refuse!(at, "a cell goes on past the end of this line", "close its quotes");
            }
            visit(at, &chosen, cells).map(|()| Next::Row)
        })
    }

    /// Runs `work` with a parser for the numbers in the columns that were asked for, from `first` on.
    pub(super) fn with_numbers(
        &self,
        first: usize,
        work: impl FnOnce(&CellParser) -> Parsed<()>,
    ) -> Parsed<()> {
        let places = self.places.get(first..).unwrap_or_default();
        let survey =
            |see: &mut dyn FnMut(usize, &str)| self.file.survey(self.header_at, places, see);
        let numbers =
            CellParser::new(self.file.source.number_style(), &Options::default(), &survey);
        let outcome = work(&numbers);
        numbers.check().and(outcome)
    }
}

/// Adds each column as a sequence. A first line whose cells never recur is a header.
pub(super) fn read_columns(file: &Tabular, as_is: bool, tally: &mut Tally) -> Parsed<()> {
    let lines = file.lines(file.line_with(&[]).map_or(0, |line| line.at))?;
    let [first, rest @ ..] = &lines[..] else { return Ok(()) };
    let symbols = HashSet::from_iter(rest.iter().flat_map(Line::filled));
    let has_header = !first.filled().any(|cell| symbols.contains(cell));
    for column in 0..lines.iter().map(Line::used).max().unwrap_or(0) {
        let mut cells = Vec::from_iter(
            lines[has_header.into()..].iter().map(|line| as_name(line.cell(column))),
        );
        cells.truncate(filled_width(&cells));
        let never_recurs = cells.len() > 3 && HashSet::from_iter(&cells).len() == cells.len();
        let is_index = has_header && column == 0 && first.cell(0).is_empty();
        if is_index || file.conditions.iter().any(|&(selected, _)| selected == column) {
            continue;
        } else if never_recurs
            && !as_is
            && cells.len() + 1 >= lines.len()
            && symbols.len() < 2 * cells.len()
        {
            let fault = Fault::new(format!(
                "nothing in column {} comes twice, as if it held times",
                column + 1
            ));
            let fault =
                fault.offering(Setting::open("range", "B:Z"), "with only the columns of sequences");
            return Err(fault.offering(Setting::on("as_is"), "if it is a sequence"));
        }
        tally.add(cells.into_iter());
    }
    Ok(())
}
