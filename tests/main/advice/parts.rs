//! Files that hold more than one chain, or something other than a chain, and weights that are almost none.

use absorb::format::Reader;

use super::Follow::{Edit, Set};
use super::{AB, ZERO_ONE, check, check_with};
use crate::formats::summary;

#[track_caller]
fn read(reader: Reader, text: &str) -> String {
    reader
        .read(text.as_bytes())
        .map_or_else(|error| error.to_string(), |loaded| summary(&loaded.chain))
}

#[test]
fn a_column_that_is_left_out_must_not_matter() {
    let words = "the column 'arm' tells apart the repeats of the move from 'a' to 'a'";
    let counts = "arm,from,to,n\nold,a,a,1\nold,a,b,3\nnew,a,a,4";
    check(counts, words, &[Set("where", AB), Set("as_is", "a: 5/8 3/8 | b: 0 1")]);
    check("arm,from,to,p\nold,a,a,.25\nold,a,b,.75\nnew,a,a,1", words, &[Set("where", AB)]);
    check("arm,from,to,p\n65+,a,a,.25\n65+,a,b,rest\n<65,a,a,rest", words, &[Set("where", AB)]);
    let (numbered, pooled) =
        ("arm,from,to,pct\n1,a,a,25\n1,a,b,75\n2.0,a,a,100", "a: 5/8 3/8 | b: 0 1");
    let follows = [
        Set("where", AB),
        Set("step_column", "a: 1/4 3/4 | b: 0 1"),
        Set("reward_column", pooled),
        Set("as_is", pooled),
    ];
    check_with(Reader::new().normalize(true), numbered, words, &follows);
    assert_eq!(read(Reader::new().where_is("ARM", "2"), numbered), "a: 1");
    assert!(read(Reader::new().where_is("arm", "3"), numbered).contains("such as 1, 2.0"));
    for harmless in [
        "from,to,n,gold\na,a,1,1\na,b,1,2\na,b,2,3",
        "from,to,p,gold\na,a,.25,1\na,b,.5,2\na,b,.25,3",
        "from,to,n,note\na,a,1,x\na,b,3,y",
        "from,to,who\na,a,x\na,b,x\na,b,y\na,b,z",
    ] {
        assert_eq!(read(Reader::new(), harmless), AB);
    }
}

#[test]
fn a_part_of_any_kind_of_file_can_be_chosen() {
    let records = r#"[{"k": 1, "from": "a", "to": "a", "n": 1}, {"k": 1, "from": "a", "to": "b", "n": 3}, {"k": 2, "from": "b", "to": "a", "n": 3}]"#;
    assert_eq!(read(Reader::new().where_is("k", "1"), records), AB);
    assert_eq!(read(Reader::new().where_is("k", "y"), "k,from,a,b\nx,a,1,1\ny,a,1,3"), AB);
    check(",a,b\na,1,3\n\n,a,b\na,1,1", "line 4: a second table", &[Set("range", AB)]);
    assert_eq!(read(Reader::new().range("B3:D"), "x\r\n\r\n7;;a;b\r\n8;a;0,25;0,75"), AB);
    assert!(read(Reader::new().range("B3:D"), "x\n\n7,,a,b\n\n8,a,1,-1").starts_with("line 5"));
    assert!(read(Reader::new().range("D9:A1"), "1").contains("not a range"));
    let wrapped = r#"{"title": "x", "v1.0": {"P": [[1, 3], [0, 0]]}}"#;
    let error = Reader::new().read(wrapped.as_bytes()).unwrap_err();
    assert_eq!(error.remedies()[0].action.to_string(), "use `key(\"v1.0.P\")`");
    assert_eq!(read(Reader::new().key("v1.0.P"), wrapped), ZERO_ONE);
    assert_eq!(read(Reader::new().key("all.1"), r#"{"all": [0, {"a": {"a": 1, "b": 3}}]}"#), AB);
}

#[test]
fn names_decide_the_direction() {
    check(
        "target,a,b\na,1,0\nb,3,1",
        "from the columns",
        &[Set("transpose", AB), Set("as_is", "a: 1 0 | b: 3/4 1/4")],
    );
    let by_column = r#"{"a":{"a":1,"b":0},"b":{"a":3,"b":1}}"#;
    check(by_column, "to_json", &[Set("transpose", AB), Set("as_is", "a: 1 0 | b: 3/4 1/4")]);
    assert_eq!(
        read(Reader::new(), r#"{"a":{"a":1,"b":3},"b":{"a":3,"b":1}}"#),
        "a: 1/4 3/4 | b: 3/4 1/4"
    );
    for header in ["next_state,state", "NextTier,CurrentTier", "state,prev_state", "next,current"] {
        assert_eq!(read(Reader::new(), &format!("{header},n\na,a,1\nb,a,3")), AB);
    }
}

#[test]
fn short_lists_and_numbered_sides() {
    let cycle = "0: 0 1 0 | 1: 0 0 1 | 2: 1 0 0";
    check(
        "0 1\n1 2\n2 0",
        "could be a move",
        &[Set("columns", cycle), Set("as_is", "0: 1/3 2/3 | 1: 1 0")],
    );
    let shifted = "0: 0 1/4 3/4 | 1: 0 0 1 | 2: 0 0 1";
    check(
        ",1,2\n0,1,3\n1,0,1",
        "count from 0",
        &[Edit(",1,2", ",0,1", ZERO_ONE), Set("as_is", shifted)],
    );
    assert!(
        read(Reader::new(), "row_0,2,3\n0,1,1\n1,1,1").contains("no row has the name of a column")
    );
    assert_eq!(read(Reader::new(), ",1,0.50\n0.5,3,1\n1.0,1,0"), "0.50: 1/4 3/4 | 1: 0 1");
}

#[test]
fn a_refusal_names_the_real_cause() {
    for (text, words) in [
        ("pA,0,0\npB,pC,0\n0,0,1", "Reader::parameter"),
        ("pA,pB,0\npB,pC,0\npD,0,1", "Reader::parameter"),
        ("user,day,state\n1,1,a\n1,2,b\n2,1,a\n2,2,a", "looks like a log"),
        ("sun,rain,sun\nrain,rain,sun,fog", "looks like example sequences"),
    ] {
        let message = read(Reader::new(), text);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn what_a_row_lacks_goes_to_the_remainder() {
    let reader = || Reader::new().remainder("b");
    for text in ["from,to,p\na,a,0.25", ",a\na,25%", "from,to,p\na,a,.25\na,b,.5"] {
        assert_eq!(read(reader(), text), AB);
    }
    assert_eq!(read(reader().set("p", crate::support::number("1/4")), "from,to,weight\na,a,p"), AB);
    assert_eq!(
        read(reader(), "[[0, 0.999], [0, 0]]"),
        "0: 0 999/1000 1/1000 | 1: 0 0 1 | b: 0 0 1"
    );
    assert!(
        read(reader(), "[[0.12345678901234566, 0.8765432109876543], [0, 1]]")
            .contains(" 0 | 1: 0 1 0")
    );
    assert!(read(reader(), "[[0.5, 0.6], [0, 1]]").contains("leaves no remainder"));
    assert!(read(reader().rates(true), "[[0, 0.5], [0, 0]]").contains("leave out `remainder`"));
}

#[test]
fn a_leftover_of_floats_is_no_move() {
    let is_a_move = |row: &str| {
        let chain: absorb::Chain = format!("{row}\n1,0,0\n0,0,1").parse().unwrap();
        chain.successors(chain.index(0).unwrap()).len() == 3
    };
    // Python's digits, those of R and of spreadsheets, and those of numpy's print.
    for leftover in ["5.551115123125783e-17", "5.55111512312578E-17", "5.55111512e-17", "-5.55e-17"]
    {
        assert!(
            !is_a_move(&format!("0.7,0.3,{leftover}"))
                && !is_a_move(&format!("{leftover},0.7,0.3"))
        );
    }
    assert!(is_a_move("0.7,0.3,1e-16") && is_a_move("0.7,0.3,1e-300"));
    let rewarded: absorb::Chain =
        "from,to,p,gold\na,b,0.7,1\na,c,0.3,2\na,d,5.551115123125783e-17,9".parse().unwrap();
    assert_eq!(
        rewarded.absorption().reward("gold").from("a").unwrap().reward().unwrap().to_string(),
        "13/10"
    );
    assert!(read(Reader::new(), r#"{"matrix": [[1, -1e-17], [0, 1]]}"#).contains("negative"));
    assert!(read(Reader::new(), "[[0.5, 0.4, -1e-17], [0, 1, 0], [0, 0, 1]]").contains("negative"));
}
