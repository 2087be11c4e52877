//! Models in the PRISM language, and their properties.

mod damage;
mod models;
mod properties;

use absorb::Precision;
use absorb::format::Reader;
use absorb::present::Cell;
use absorb::verify::{Outcome, Properties};

/// A property's value as text, or its error. It is the same whether or not the whole model is built.
fn value(model: &str, property: &str, precision: Precision) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, model).unwrap();
    let properties = Properties::new().property(property).precision(precision);
    let found = match properties.verify_file(&file) {
        Ok(found) => found.results,
        Err(error) => return error.to_string(),
    };
    let whole = match model.starts_with("mdp") {
        true => properties.verify(&Reader::new().read_process(model.as_bytes()).unwrap()),
        false => properties.verify(&Reader::new().read_parametric(model.as_bytes()).unwrap()),
    };
    assert_eq!(whole.unwrap().results, found, "{property}");
    let shown = |cell: &Cell| {
        if let Cell::Number(number) = cell { number.to_string() } else { format!("{cell:?}") }
    };
    match &found[0].value {
        Outcome::Truth(truth) => truth.to_string(),
        Outcome::Number(number) => shown(number),
        Outcome::Range(least, most) => format!("{}..{}", shown(least), shown(most)),
    }
}

fn exact(model: &str, property: &str) -> String {
    value(model, property, Precision::Exact)
}
