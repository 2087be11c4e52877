//! A panel: a line for each id, and a column for each period.

use foldhash::HashSet;

use super::columns::Columns;
use super::tally::Tally;
use crate::Setting;
use crate::chain::names::NameTable;
use crate::format::edges::numbers_rows;
use crate::format::text::headings::without_point_zero;
use crate::format::text::spreadsheet::as_name;
use crate::format::text::tabular::Tabular;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;

pub(super) fn read_panel(file: &Tabular, id: &str, as_is: bool, tally: &mut Tally) -> Parsed<()> {
    let (columns, mut ids) = (Columns::find(file, &[id])?, NameTable::default());
    let is_period = |&column: &usize| {
        !columns.places.contains(&column)
            && !numbers_rows(&columns.headings[column])
            && file.conditions.iter().all(|&(own, _)| own != column)
    };
    let periods = Vec::from_iter((0..columns.headings.len()).filter(is_period));
    let (mut symbols, mut in_columns) =
        (NameTable::default(), vec![HashSet::default(); periods.len()]);
    columns.for_each_row(&mut |at, cells, line| {
        if ids.len() > ids.intern(cells[0]) {
            let fault =
                Fault::new(format!("the id {} has a second line here", Quoted(cells[0]))).at(at);
            return Err(
                fault.offering(Setting::open("state", "COLUMN"), "if each line is one observation")
            );
        }
        let mut sequence = Vec::from_iter(
            periods.iter().map(|&column| as_name(line.get(column).copied().unwrap_or_default())),
        );
        for (cell, seen) in sequence
            .iter()
            .zip(&mut in_columns)
            .filter(|(cell, _)| !cell.is_empty() && !tally.is_missing(cell))
        {
            seen.insert(symbols.intern(without_point_zero(cell).unwrap_or(cell)));
        }
        // Those who left early have blanks at the end.
        sequence.truncate(
            sequence.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1),
        );
        tally.add(sequence.into_iter());
        Ok(())
    })?;
    // A column such as a sex or a region shares no value with the periods, which share theirs with each other.
    let mut uses = vec![0; symbols.len()];
    in_columns.iter().flatten().for_each(|&symbol| uses[symbol] += 1);
    let is_apart =
        |own: &HashSet<usize>| own.len() > 1 && own.iter().all(|&symbol| uses[symbol] == 1);
    match in_columns
        .iter()
        .position(is_apart)
        .filter(|_| !as_is && uses.iter().any(|&count| count > 1))
    {
        Some(period) => {
            let fault = Fault::new(format!(
                "the column {} shares no value with the others",
                Quoted(&columns.headings[periods[period]])
            ));
            Err(fault
                .advising("remove it if it is no period")
                .offering(Setting::on("as_is"), "if it is one"))
        }
        None => Ok(()),
    }
}
