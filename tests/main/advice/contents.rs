//! Doubts about names, numbers, sums and options, in any layout.

use absorb::format::Reader;

use super::Follow::{Edit, Omit, Set};
use super::{AB, ZERO_ONE, check, check_with};

#[test]
fn names() {
    for (other, words) in [
        ("Caves", "one slip"),
        ("Cvae", "one slip"),
        ("Cage", "one slip"),
        ("cave", "only in letter case"),
        ("Ｃave", "only in letter case"),
        ("Cave.", "only in letter case"),
    ] {
        let two = format!("a: 0 1 0 | Cave: 0 1 0 | {other}: 1 0 0");
        for text in [
            format!("from,to\na,Cave\n{other},a"),
            format!(r#"{{"a": {{"Cave": 1}}, "{other}": {{"a": 1}}}}"#),
        ] {
            check(&text, words, &[Edit(other, "Cave", "a: 0 1 | Cave: 1 0"), Set("as_is", &two)]);
        }
    }
    check(
        ",a,Cave\nCaves,1,0\na,0,1",
        "line 2: 'Caves' is never entered and 'Cave' is never left",
        &[
            Edit("Caves", "Cave", "Cave: 0 1 | a: 1 0"),
            Set("as_is", "Caves: 0 1 0 | a: 0 0 1 | Cave: 0 0 1"),
        ],
    );
    for other in ["CAVE", "Caves"] {
        let text = format!("from,to,p\nCave,Cave,0.25\n{other},b,0.75");
        check(&text, "the rest stands under", &[Edit(other, "Cave", "Cave: 1/4 3/4 | b: 0 1")]);
    }
    for missing in ["NA", "N/A", "#N/A", "NaN"] {
        let as_state = format!("a: 1/8 3/8 1/2 | b: 0 1 0 | {missing}: 0 0 1");
        for text in
            [format!("from,to,n\na,a,1\na,b,3\na,{missing},4"), format!(",a,b,{missing}\na,1,3,4")]
        {
            check(&text, "missing value", &[Set("drop", AB), Set("as_is", &as_state)]);
        }
        let nested = format!(r#"{{"a": {{"a": 1, "b": 3, "{missing}": 4}}}}"#);
        let entry = format!(r#", "{missing}": 4"#);
        check(&nested, "missing value", &[Edit(&entry, "", AB), Set("as_is", &as_state)]);
    }
}

#[test]
fn thousands_or_decimals() {
    let (thousand, one) = ("a: 1000/1003 3/1003 | b: 0 1", AB);
    for text in ["\ta\tb\na\t1.000\t3", ";a;b\na;1.000;3", "from\tto\tn\na\ta\t1.000\na\tb\t3\n"] {
        check(text, "line 2: '1.000'", &[Set("decimal_comma", thousand), Set("as_is", one)]);
    }
    check(
        "\ta\tb\na\t1,000\t3",
        "line 2: '1,000'",
        &[Set("decimal_comma", one), Set("as_is", thousand)],
    );
}

#[test]
fn rows_that_miss_their_sum() {
    check(
        "0.2,0.6\n0,1",
        "sum to 0.8, not 1",
        &[
            Edit("0.2,0.6", "0.25,0.75", ZERO_ONE),
            Set("normalize", ZERO_ONE),
            Set("remainder", "0: 1/5 3/5 1/5 | 1: 0 1 0 | out: 0 0 1"),
        ],
    );
    // Dividing by the sum would hide this typo.
    check(
        ",a,b\na,2.5,75.0\nb,50.0,50.0",
        "sum to 77.5, not 100",
        &[
            Edit("2.5", "25.0", "a: 1/4 3/4 | b: 1/2 1/2"),
            Set("remainder", "a: 1/40 3/4 9/40 | b: 1/2 1/2 0 | out: 0 0 1"),
        ],
    );
    for text in ["0.25,0\n0.75,1", "12.5,0\n87.5,100"] {
        let expected = if text.starts_with('0') { ZERO_ONE } else { "0: 1/8 7/8 | 1: 0 1" };
        check(text, "out of '0'", &[Set("transpose", expected)]);
    }
    check_with(Reader::new().transpose(true), "0.25,0.75\n0,1", "out of '0'", &[Omit(ZERO_ONE)]);
    let jumps = "a: 0 1 | b: 1 0";
    check(
        "from,to,weight\na,b,0.5\nb,a,2.5",
        "sum to 0.5",
        &[Set("rates", jumps), Set("normalize", jumps)],
    );
    check_with(
        Reader::new().normalize(true),
        "from,to,rate\na,b,0.5\nb,a,2.5",
        "are rates",
        &[Omit(jumps)],
    );
}

#[test]
fn generators() {
    let jumps = "0: 0 1 | 1: 1 0";
    check("[[-2, 1], [2, -1]]", "sums to -1, not 0", &[Set("transpose", jumps)]);
    check_with(Reader::new().transpose(true), "[[-2, 2], [1, -1]]", "not 0", &[Omit(jumps)]);
    check("[[-2, 3], [1, -1]]", "the row of '0' sums to 1, not 0", &[Edit("-2", "-3", jumps)]);
    check(
        "from,to,rate\n0,1,-2\n1,0,3",
        "line 2: from '0' to '1', the rate -2 is negative",
        &[Edit("-2", "2", jumps)],
    );
}

#[test]
fn a_row_of_rates_may_sum_to_one() {
    let chain = "a: 0 1 0 | b: 1/2 0 1/2 | c: 0 0 1";
    check(
        "a b 0.25\nb a 0.5\nb c 0.5",
        "out of 'a' sum to 0.25",
        &[
            Edit("0.25", "1", chain),
            Set("rates", chain),
            Set("remainder", "a: 0 1/4 0 3/4 | b: 1/2 0 1/2 0 | c: 0 0 1 0 | out: 0 0 0 1"),
        ],
    );
}

#[test]
fn options_that_do_not_apply() {
    let reader = Reader::new;
    for reader in [
        reader().weight("n"),
        reader().drop("a"),
        reader().header(true),
        reader().row_names(true),
        reader().reward_column("a"),
        reader().sheet("a"),
        reader().key("a"),
        reader().where_is("a", "b"),
    ] {
        check_with(reader, "[[1, 3], [0, 0]]", "this is not", &[Omit(ZERO_ONE)]);
    }
    check_with(
        reader().reward_column("n"),
        "from,to,n\na,a,1\na,b,3",
        "has another use",
        &[Omit(AB)],
    );
}
