//! PrintedDecimal commas and thousands separators in the cells of a spreadsheet's export.

use std::cell::{Cell, OnceCell};

use crate::Setting;
use crate::format::text::doubt::Doubt;
use crate::format::text::options::Options;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;
use crate::notation::printed::PrintedDecimal;
use crate::notation::short::ShortNumber;

/// Separators that can only mean thousands.
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Shows a callback each cell of the file that should hold a number, with the offset of its line.
pub(crate) type Survey<'a> = &'a dyn Fn(&mut dyn FnMut(usize, &str));

/// What is known of a file's decimal mark before its numbers are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NumberStyle {
    /// A program stored the numbers as numbers, so a point is always a decimal point.
    Stored,
    /// A point is a decimal point, unless `2.000` stands among whole numbers.
    LikelyPoint,
    /// Semicolons between cells suggest decimal commas, so `2.000` is as open as `2,000`.
    Open,
}

impl NumberStyle {
    /// Whether a number with a point can be read without a look at the other cells.
    #[inline]
    pub(crate) fn trusts_points(self) -> bool {
        self != Self::Open
    }
}

/// Reads the numbers in a file's cells. Whether `2,000` is two or two thousand is left to the
/// other cells to settle. If they do not, the point is the decimal mark, and that is in doubt.
pub(crate) struct CellParser<'a> {
    pub(crate) style: NumberStyle,
    /// Whether the user has said that the comma is the decimal mark.
    has_decimal_commas: bool,
    survey: Survey<'a>,
    evidence: OnceCell<Evidence>,
    /// Whether a number like `2.000` was read with a decimal point, and without a survey.
    has_trusted_a_point: Cell<bool>,
}

/// What a file's cells show of its decimal mark.
#[derive(Default)]
struct Evidence {
    has_decimal_comma: bool,
    has_decimal_point: bool,
    /// Whether some whole number other than 0 has no mark.
    has_whole_numbers: bool,
    /// The first cells like `2,000` and `2.000`, with their offsets.
    open_comma: Option<(usize, String)>,
    open_point: Option<(usize, String)>,
}

impl Evidence {
    fn observe(&mut self, at: usize, cell: &str) {
        if !is_number(cell) {
            return;
        }
        let open = if cell.contains(',') { &mut self.open_comma } else { &mut self.open_point };
        match decimal_mark(cell) {
            Some(',') => self.has_decimal_comma = true,
            Some(_) => self.has_decimal_point = true,
            None if cell.contains([',', '.']) => _ = open.get_or_insert_with(|| (at, cell.into())),
            None => self.has_whole_numbers |= cell != "0" && !cell.contains('/'),
        }
    }

    fn settled_mark(&self) -> Option<char> {
        let mark = if self.has_decimal_comma { ',' } else { '.' };
        (self.has_decimal_comma != self.has_decimal_point).then_some(mark)
    }
}

impl<'a> CellParser<'a> {
    pub(crate) fn new(style: NumberStyle, options: &Options, survey: Survey<'a>) -> Self {
        let has_decimal_commas = options.decimal_comma;
        let may_have_commas = has_decimal_commas && style == NumberStyle::LikelyPoint;
        Self {
            style: if may_have_commas { NumberStyle::Open } else { style },
            has_decimal_commas,
            survey,
            evidence: OnceCell::new(),
            has_trusted_a_point: false.into(),
        }
    }

    #[inline]
    pub(crate) fn parse(&self, cell: &str) -> Parsed<Numeral> {
        if (self.style.trusts_points() || !cell.contains('.'))
            && let Ok(number) = Numeral::parse_or_flaw(cell)
        {
            self.trust_point(number.decimal);
            return Ok(number);
        }
        if !is_number(cell) {
            return Numeral::parse(cell);
        }
        let mark = match decimal_mark(cell) {
            Some(mark) => mark,
            None if self.has_decimal_commas => ',',
            None if cell.contains([',', '.']) => self.evidence().settled_mark().unwrap_or('.'),
            None => '.',
        };
        Numeral::parse(&respell(cell, mark))
    }

    /// [`Self::parse`] for a cell that needs no big integers, and no look at the other cells.
    #[inline(always)]
    pub(crate) fn parse_short(&self, cell: &str) -> Option<ShortNumber> {
        let (number, []) = ShortNumber::scan(cell.as_bytes())? else { return None };
        if number.decimal.is_some() && !self.style.trusts_points() {
            return None;
        }
        self.trust_point(number.decimal);
        Some(number)
    }

    #[inline]
    fn trust_point(&self, decimal: Option<PrintedDecimal>) {
        if decimal.is_some_and(|decimal| decimal.places == 3 && decimal.float >= 1.0) {
            self.has_trusted_a_point.set(true);
        }
    }

    fn evidence(&self) -> &Evidence {
        self.evidence.get_or_init(|| {
            let mut evidence = Evidence::default();
            (self.survey)(&mut |at, cell| evidence.observe(at, cell));
            evidence
        })
    }

    /// The doubt about the cells that were read. `has_others` says that more like `2.000` were read
    /// without this parser.
    pub(crate) fn doubt(&self, has_others: bool) -> Option<Doubt> {
        let (sign, cell) = self.open_cell(has_others)?;
        let meaning = |mark| format!("if it means {}", plainly(cell, mark));
        Some(Doubt::new(sign.offering(Setting::on("decimal_comma"), meaning(',')), meaning('.')))
    }

    /// Refuses what would be a [`Self::doubt`], for a reader that has no option to settle one.
    pub(crate) fn check(&self) -> Parsed<()> {
        let Some((fault, cell)) = self.open_cell(false) else { return Ok(()) };
        Err(fault.advising(format!("write {} or {}", plainly(cell, ','), plainly(cell, '.'))))
    }

    fn open_cell(&self, has_others: bool) -> Option<(Fault, &str)> {
        let has_trusted = has_others || self.has_trusted_a_point.get();
        let needs_survey = has_trusted && self.style == NumberStyle::LikelyPoint;
        let evidence = if needs_survey { self.evidence() } else { self.evidence.get()? };
        let is_unsettled = evidence.settled_mark().is_none();
        let doubts_point = match self.style {
            NumberStyle::Open => is_unsettled,
            NumberStyle::LikelyPoint => {
                !evidence.has_decimal_point
                    && (evidence.has_whole_numbers || evidence.has_decimal_comma)
            }
            NumberStyle::Stored => false,
        };
        let comma = evidence.open_comma.as_ref().filter(|_| is_unsettled);
        let (at, cell) = comma.or(evidence.open_point.as_ref().filter(|_| doubts_point))?;
        let statement =
            format!("{} could have a decimal mark or a thousands separator", Quoted(cell));
        Some((Fault::new(statement).at(*at), cell))
    }
}

/// A cell like `2.000`, spelled so that it can mean only what it does under a decimal mark.
fn plainly(cell: &str, mark: char) -> String {
    let digits = respell(cell, mark);
    if !digits.contains('.') {
        digits
    } else if digits.ends_with('0') {
        digits.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        digits + "0"
    }
}

/// Whether a cell is a number under one of the conventions.
pub(crate) fn is_number(cell: &str) -> bool {
    let fits = |mark: char| {
        let (whole, part) = cell.split_once(mark).unwrap_or((cell, ""));
        let is_separator = |c| is_separator(c, mark);
        let whole = whole.trim_end_matches('%').trim_end();
        !part.trim_end_matches('%').trim_end().contains(is_separator)
            && (!whole.contains(is_separator) || is_grouped(whole, is_separator))
            && Numeral::is_spelled(&respell(cell, mark))
    };
    Numeral::is_spelled(cell) || fits('.') || fits(',')
}

/// The decimal mark that a number's own spelling implies.
fn decimal_mark(cell: &str) -> Option<char> {
    let last = cell.chars().rfind(|c| matches!(c, ',' | '.'))?;
    let other = if last == ',' { '.' } else { ',' };
    let could_be_thousands = is_grouped(cell, |c| c == last);
    match cell.matches(last).count() {
        _ if !could_be_thousands => Some(last),
        1 => None,
        _ => Some(other),
    }
}

fn is_separator(c: char, mark: char) -> bool {
    c != mark && (matches!(c, ',' | '.') || GAPS.contains(&c))
}

/// Whether the text is one to three digits, not starting with 0, and then groups of three.
fn is_grouped(text: &str, is_separator: impl Fn(char) -> bool) -> bool {
    let mut groups = text.trim_start_matches(['-', '−', '+']).split(is_separator);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads =
        |group: &str| (1..=3).contains(&group.len()) && digits(group) && !group.starts_with('0');
    groups.next().is_some_and(leads) && groups.all(|group| group.len() == 3 && digits(group))
}

fn respell(cell: &str, mark: char) -> String {
    let kept = cell.chars().filter(|&c| !is_separator(c, mark));
    kept.map(|c| if c == mark { '.' } else { c }).collect()
}
