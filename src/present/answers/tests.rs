//! The writers serve a schema that no question has: one with a further axis.

use super::answer::{Answer, Key, Source};
use crate::analysis::table::{Axis, Cell, Field, FieldKey, Gaps, Members, Subjects, Table};
use crate::present::style::{Layout, Style};
use crate::{Chain, Number};

const CHANCES: FieldKey = FieldKey(0, "chances");

fn by_action_and_horizon() -> Answer {
    let chain = Chain::from_edges([("a", "b", 1)]).unwrap();
    let field = Field::new(CHANCES, "{state} after {k} step{s} of {action}")
        .along(Axis::of_names("action", ["hold", "roll"]))
        .along(Axis::new("k", Members::Numbers(vec!["1".into(), "2".into()])))
        .along(Axis::of_states("state", [0, 1]))
        .with_gaps(Gaps::OmittedZero);
    let places = [(0, CHANCES.at([1, 1, 1])), (0, CHANCES.at([0, 0, 0]))];
    let (cells, zero) =
        (vec![Cell::Count(7), Cell::Count(5)], Number::Fraction(Default::default()));
    let table =
        Table::new(Subjects::Starts, vec![field], [Some(0)].into_iter(), &places, cells, zero);
    Answer::new(table.into(), Source::Chain(chain), None)
}

fn written(answer: &Answer, layout: Layout, is_wide: bool) -> String {
    let mut text = Vec::new();
    answer.write(Style { is_wide, ..Style::new(layout) }, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn every_layout_takes_a_new_axis_and_so_do_the_saved_bytes() {
    let first = by_action_and_horizon();
    for answer in [&first, &Answer::from_bytes(&first.to_bytes().unwrap()).unwrap()] {
        let record = r#"{"from": "a", "chances": {"hold": {"1": {"a": "5"}, "2": {}}, "roll": {"1": {}, "2": {"b": "7"}}}}"#;
        assert!(written(answer, Layout::Json, false).contains(record));
        assert_eq!(
            written(answer, Layout::Csv, false),
            "from,quantity,action,k,of,value,decimal\na,chances,hold,1,a,5,5\na,chances,roll,2,b,7,7\n"
        );
        assert_eq!(
            written(answer, Layout::Csv, true),
            "from,action,k,a,b\na,hold,1,5,0\na,hold,2,0,0\na,roll,1,0,0\na,roll,2,0,7\n"
        );
        let text = written(answer, Layout::Text, false);
        assert!(
            text.contains("a after 1 step of hold") && text.contains("b after 2 steps of roll"),
            "{text}"
        );
        let rolling = answer.fields(0)[0].parts().last().unwrap();
        assert_eq!(rolling.key(), Key::Name("roll"));
        assert_eq!(rolling.grid().unwrap().floats().unwrap().unwrap(), [0.0, 0.0, 0.0, 7.0]);
    }
}
