//! States named by numbers, which pandas may write as `1` for a row and `1.0` or `01` for its column.

use dashu_ratio::RBig;
use foldhash::HashMap;

use crate::format::text::headings::{is_total, without_point_zero};
use crate::format::text::line::Line;
use crate::format::text::separators::is_number;
use crate::notation::numeral::Numeral;

/// Gives each number in the first line and the first column one spelling, if their spellings differ.
pub(super) fn spell_alike(lines: &mut [Line]) {
    let [header, body @ ..] = lines else { return };
    let names = || header.cells().skip(1).filter(|name| !is_total(name));
    let spellings: Option<HashMap<_, _>> =
        names().map(|name| Some((value(name)?, name.to_string()))).collect();
    // Two columns such as 1.1 and 1.10 show that the spelling matters.
    let Some(spellings) =
        spellings.filter(|all| all.len() == names().count() && !is_number(header.cell(0)))
    else {
        return;
    };
    let in_header = |name: &str| spellings.get(&value(name)?).map(String::as_str);
    if body.iter().all(|row| in_header(row.cell(0)).is_none_or(|other| other == row.cell(0))) {
        return;
    }
    let respelled = |name: &str| {
        let name = in_header(name).unwrap_or(name);
        let whole = without_point_zero(name).unwrap_or(name).parse::<i64>();
        whole.map_or_else(|_| name.to_string(), |whole| whole.to_string())
    };
    *header = header.with_cells(header.cells().map(respelled));
    for row in body {
        *row = row.with_cells([&*respelled(row.cell(0))].into_iter().chain(row.cells().skip(1)));
    }
}

fn value(cell: &str) -> Option<RBig> {
    Numeral::parse_or_flaw(cell).ok().filter(|_| !cell.contains('/')).map(|number| number.value())
}
