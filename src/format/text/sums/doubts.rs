//! Sums which suggest that counts are percentages, or that rates are probabilities.

use super::approximate::given_sum;
use crate::chain::model::Model;
use crate::chain::names::Names;
use crate::format::text::doubt::Doubt;
use crate::format::text::options::Options;
use crate::format::text::row_places::RowPlaces;
use crate::graph::rows::Rows;
use crate::message::fault::Fault;
use crate::message::quoting::Quoted;
use crate::{Action, Remedy, Setting};

/// Nobody gives a larger chain in whole percentages, and the search would add 5% to its reading.
const MAX_PERCENTAGE_STATES: usize = 20_000;

/// Whether so many whole percentages could have this sum. Each is off by less than a half, and
/// their errors mostly cancel, so that no sum is taken to be off by more than 3.
fn is_about_hundred(sum: f64, cells: usize) -> bool {
    (sum - 100.0).abs() < (cells as f64 / 2.0).min(3.5)
}

/// Any whole numbers can be read as counts, so nothing else would show that percentages are by
/// column or have a typo.
pub(crate) fn percentages_in_doubt(
    model: &Model,
    places: &RowPlaces,
    options: &Options,
) -> Option<Doubt> {
    if !model.has_counts() || model.len() > MAX_PERCENTAGE_STATES {
        return None;
    }
    let rows = &model.rows;
    let fits = |state: usize| {
        u8::try_from(rows.total(state))
            .is_ok_and(|sum| is_about_hundred(sum.into(), rows.columns(state).len()))
    };
    // An absorbing state's loop may have any weight.
    // So may the only move of an action.
    let are_actions = matches!(model.names, Names::WithChoices(..));
    let is_free =
        |state| model.is_absorbing(state) || are_actions && rows.columns(state).len() == 1;
    let mut misfits = (0..model.len()).filter(|&state| !fits(state) && !is_free(state));
    let misfit = misfits.next()?;
    let (name, sum, at) = (model.names.get(misfit), rows.total(misfit), places.find(misfit));
    let name = Quoted(&name);
    if !are_actions && columns_are_percentages(rows) {
        let sign = if options.transpose {
            Fault::new("the file's rows each sum to 100, and its columns do not")
                .with(Remedy::new(Action::Omit("transpose"), "if they are percentages"))
        } else {
            Fault::new(format!("the columns each sum to 100, but the row of {name} sums to {sum}"))
                .offering(Setting::on("transpose"), "if each column holds a state's percentages")
        };
        return Some(Doubt::new(sign.at(at), "if the numbers are counts"));
    }
    let fitting = (0..model.len()).filter(|&state| fits(state)).count();
    // With that option, a note names the row.
    (misfits.take(fitting).count() + 1 < fitting && !options.normalize).then(|| {
        let sign = Fault::new(format!("most rows sum to 100, but that of {name} sums to {sum}"));
        Doubt::new(sign.at(at).advising("correct it if they are percentages"), "if they are counts")
    })
}

/// Whether there are several columns, each sums to 100, and some is split among rows.
fn columns_are_percentages(rows: &Rows) -> bool {
    let small =
        |entry: usize| u8::try_from(rows.weights().get(entry)).map_or(f64::INFINITY, f64::from);
    let fits = |&(sum, cells): &(f64, usize)| is_about_hundred(sum, cells);
    let mut columns = vec![(0.0, 0); rows.len()];
    for (entry, &to) in (0..rows.len()).flat_map(|row| rows.span(row).zip(rows.columns(row))) {
        let (sum, cells) = &mut columns[to as usize];
        (*sum, *cells) = (*sum + small(entry), *cells + 1);
        if *sum > 200.0 {
            return false;
        }
    }
    columns.retain(|&(_, cells)| cells > 0);
    (2..rows.entry_count()).contains(&columns.len()) && columns.iter().all(fits)
}

/// People also say "rate" for a probability, as in "churn rate".
pub(crate) fn rates_in_doubt(model: &Model, at: usize, heading: &str) -> Option<Doubt> {
    if model.rows.has_formulas() {
        return None;
    }
    let rows = || (0..model.len()).filter(|&state| !model.rows.columns(state).is_empty());
    let all_sum_to = |&size: &f64| {
        let fits = |state| {
            is_about_hundred(
                given_sum(model, state) * 100.0 / size,
                model.rows.columns(state).len(),
            )
        };
        rows().next().is_some() && rows().all(fits)
    };
    let size = [1.0, 100.0].into_iter().find(all_sum_to)?;
    let sign = Fault::new(format!("the column {} sums to {size} for each state", Quoted(heading)))
        .at(at)
        .offering(Setting::text("weight", heading), "if it holds the chances of one step");
    Some(Doubt::settled_by(
        sign,
        Remedy::using(Setting::on("rates"), "if it holds rates in continuous time"),
    ))
}
