//! Doubts about the columns of a list of moves.

use absorb::Action;
use absorb::format::{Format, Reader};

use super::Follow::{Ask, Edit, Set};
use super::{AB, ZERO_ONE, check, check_with, with};
use crate::formats::summary;

#[test]
fn lists_with_other_headings_or_none() {
    check(
        "was,now,times\na,a,1\na,b,3",
        "two rows are named 'a'",
        &[Edit("was,now,times\na,a,1\na,b,3", ",a,b\na,1,3", AB), Set("columns", AB)],
    );
    check(
        "who,was,now,n\nann,a,a,1\nann,a,b,1\nann,a,b,1\nann,a,b,1",
        "two rows",
        &[
            Edit("who,was,now,n\nann,a,a,1\nann,a,b,1\nann,a,b,1\nann,a,b,1", ",a,b\na,1,3", AB),
            Set("columns", AB),
        ],
    );
    check(
        "0 0 1\n1 0 3",
        "2 by 3",
        &[
            Edit("0 0 1\n1 0 3", "1 3\n0 0", ZERO_ONE),
            Set("row_names(true)", "0: 0 1 | 1: 0 1"),
            Set("columns", "0: 1 0 | 1: 1 0"),
        ],
    );
    check(
        "[[0, 0, 1], [0, 1, 3]]",
        "3 entries",
        &[Edit("0, 0, 1], [0, 1, 3", "1, 3], [0, 0", ZERO_ONE), Set("columns", ZERO_ONE)],
    );
    check(
        "was,now,count\n1,1,1\n1,2,3\n2,2,1",
        "three moves",
        &[
            Set("columns", "1: 1/4 3/4 | 2: 0 1"),
            Set("as_is", "was: 1/3 1/3 1/3 | now: 1/6 1/3 1/2 | count: 2/5 2/5 1/5"),
        ],
    );
    check(
        "3 3 4\n1 1 1\n1 2 3\n2 3 1\n3 3 1",
        "as in Matrix Market",
        &[
            Edit(
                "3 3 4",
                "%%MatrixMarket matrix coordinate real general\n3 3 4",
                "1: 1/4 3/4 0 | 2: 0 0 1 | 3: 0 0 1",
            ),
            Set("as_is", "3: 1 0 0 | 1: 0 1/4 3/4 | 2: 1 0 0"),
        ],
    );
}

#[test]
fn a_list_whose_first_line_is_unclear() {
    let edges = Reader::new().format(Format::Edges);
    check_with(
        edges,
        "was,now\na,b",
        "which columns are from and to",
        &[
            Set("columns", "a: 0 1 | b: 0 1"),
            Set("header(false)", "was: 0 1 0 0 | now: 0 1 0 0 | a: 0 0 0 1 | b: 0 0 0 1"),
        ],
    );
    check(
        "from,to,n\na,a,1\n,b,3",
        "lacks one of its states",
        &[Edit(",b", "a,b", AB), Edit("\n,b,3", "", "a: 1")],
    );
}

#[test]
fn the_weights_of_a_list() {
    let once = "a: 1/2 1/2 | b: 0 1";
    check(
        "user_id,from,to\n1,a,a\n900,a,b",
        "which column holds the weights",
        &[Set("columns", once)],
    );
    check(
        "from,to,odds,why\na,a,1,x\na,b,3,y",
        "which column holds the weights",
        &[Set("weight", AB), Set("columns", once)],
    );
    check(
        "from,to,rate\na,a,25\na,b,75",
        "'rate' sums to 100",
        &[Set("weight", AB), Set("rates", AB)],
    );
    check(
        "from,to,n,day\na,a,1,1/2/2024\na,b,3,2",
        "in the column 'day'",
        &[Edit("1/2/2024", "0.5", AB), Set("drop", AB)],
    );
    check(
        "from,action,to,weight\na,wait,a,1\na,wait,b,3\na,run,b,4",
        "line 4: this is a decision process (an MDP), since the state 'a' has several actions",
        &[Ask, Ask, Set("as_is", "a: 1/8 7/8 | b: 0 1")],
    );
}

#[test]
fn a_header_that_passes_for_a_move() {
    check(
        "old,new,0\na,a,1\na,b,3",
        "'old' and 'new' stand only on the first line",
        &[
            Set("columns", AB),
            Set("header", "old: 1 0 0 0 | new: 0 1 0 0 | a: 0 0 1/4 3/4 | b: 0 0 0 1"),
        ],
    );
    let numbered = "was,now,2024\n0,0,1\n0,1,3\n1,1,1\n1,1,1";
    let as_move = "was: 0 1 0 0 | now: 0 1 0 0 | 0: 0 0 1/4 3/4 | 1: 0 0 0 1";
    check(numbered, "only on the first line", &[Set("columns", ZERO_ONE), Set("header", as_move)]);
    let stacked = ",level_0,level_1,0\n0,0,0,1\n1,0,1,3";
    let counted = "0: 1/2 1/2 | 1: 0 1";
    check(stacked, "which column holds", &[Set("weight", ZERO_ONE), Set("columns", counted)]);
    let unnamed = ",,0\na,a,1\na,b,3\nb,a,0\nb,b,1";
    let error = Reader::new().read(unnamed.as_bytes()).unwrap_err();
    assert!(error.to_string().contains("make the first line from,to,weight"), "{error}");
    assert_eq!(summary(&unnamed.replace(",,0", "from,to,weight").parse().unwrap()), AB);
}

#[test]
fn moves_between_states_that_are_written_as_floats() {
    let text = "0e+00 0e+00 1e+00\n0e+00 1e+00 3e+00";
    let error = Reader::new().read(text.as_bytes()).unwrap_err();
    let Action::Use(option) = &error.remedies().pop().unwrap().action else { panic!("{error}") };
    let chain = with(Reader::new(), &option[0]).read(text.as_bytes()).unwrap().chain;
    assert_eq!(summary(&chain), "0e+00: 1/4 3/4 | 1e+00: 0 1");
}
