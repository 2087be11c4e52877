//! Doubts about the layout of a table.

use absorb::format::Reader;

use super::Follow::{Edit, Omit, Set};
use super::{AB, ZERO_ONE, check, check_with};
use crate::formats::summary;

#[test]
fn whole_percentages() {
    let (by_column, by_row) = ("a: 4/5 1/5 | b: 3/5 2/5", "a: 4/7 3/7 | b: 1/3 2/3");
    for text in [
        ",a,b\na,80,60\nb,20,40",
        r#"{"a": {"a": 80, "b": 60}, "b": {"a": 20, "b": 40}}"#,
        "from,to,n\na,a,80\na,b,60\nb,a,20\nb,b,40",
    ] {
        check(
            text,
            "columns each sum to 100",
            &[Set("transpose", by_column), Set("as_is", by_row)],
        );
    }
    let transposed = Reader::new().transpose(true);
    check_with(
        transposed,
        ",a,b\na,80,20\nb,60,40",
        "rows each sum to 100",
        &[Omit(by_column), Set("as_is", by_row)],
    );
    check(
        ",a,b,c\na,50,40,0\nb,0,50,50\nc,0,0,100",
        "line 2: most rows sum to 100, but that of 'a' sums to 90",
        &[
            Edit("40", "50", "a: 1/2 1/2 0 | b: 0 1/2 1/2 | c: 0 0 1"),
            Set("as_is", "a: 5/9 4/9 0 | b: 0 1/2 1/2 | c: 0 0 1"),
        ],
    );
}

#[test]
fn a_column_without_a_row() {
    for (text, words, as_state) in [
        (
            ",a,b,Firms\na,25,75,100\nb,0,100,100",
            "sum to 100 without it",
            "a: 1/8 3/8 1/2 | b: 0 1/2 1/2 | Firms: 0 0 1",
        ),
        (
            ",a,b,Cost (€)\na,1,3,4\nb,0,0,0",
            "named like a quantity",
            "a: 1/8 3/8 1/2 | b: 0 1 0 | Cost (€): 0 0 1",
        ),
    ] {
        check(text, words, &[Set("drop", AB), Set("reward_column", AB), Set("as_is", as_state)]);
    }
    // As a state the column breaks the sums, so that reading is not offered.
    check(
        ",Firms,a,b\na,20,0.25,0.75\nb,10,0,1",
        "the rows sum to 1 without it",
        &[
            Set("drop", AB),
            Set("reward_column", AB),
            Edit(
                "20,0.25,0.75\nb,10",
                "0,0.25,0.75\nb,0",
                "a: 1/4 3/4 0 | b: 0 1 0 | Firms: 0 0 1",
            ),
        ],
    );
    let cycle = "a: 0 1 0 | b: 0 0 1 | c: 1 0 0";
    check(
        ",a,b,c,X\na,0,1,0,1\nb,0,0,2,2\nc,3,0,0,3",
        "'X' holds the sum of each row",
        &[
            Set("drop", cycle),
            Set("reward_column", cycle),
            Set("as_is", "a: 0 1/2 0 1/2 | b: 0 0 1/2 1/2 | c: 1/2 0 0 1/2 | X: 0 0 0 1"),
        ],
    );
    check(
        ",a,b,X\na,1,3,4\nb,0,4,4\nX,1,7,8",
        "'X' holds the sum of each row",
        &[Set("drop", AB), Set("as_is", "a: 1/8 3/8 1/2 | b: 0 1/2 1/2 | X: 1/16 7/16 1/2")],
    );
    check(
        "Level,Name,a,b\n3,a,1,3\n1,b,0,0",
        "stands before",
        &[
            Set("drop", AB),
            Set("reward_column", AB),
            Edit(
                "Level,Name,a,b\n3,a,1,3\n1,b,0,0",
                "Name,Level,a,b\na,4,1,3",
                "a: 1/8 1/2 3/8 | Level: 0 1 0 | b: 0 0 1",
            ),
        ],
    );
    check(
        ",a,b,Seen\na,1,3,2024-01-02\nb,0,0,",
        "is a date",
        &[Edit("2024-01-02", "0", "a: 1/4 3/4 0 | b: 0 1 0 | Seen: 0 0 1"), Set("drop", AB)],
    );
}

#[test]
fn several_columns_without_a_row_are_named_together() {
    let text = b",Firms,a,b,Loss\na,200,25,75,3";
    let message = Reader::new().read(text).unwrap_err().to_string();
    assert!(
        message.contains("'Firms'") && message.contains("'Loss'") && !message.contains("'b'"),
        "{message}"
    );
    assert_eq!(summary(&Reader::new().drop("Firms").drop("Loss").read(text).unwrap().chain), AB);
}

#[test]
fn totals_and_other_margins() {
    check(
        ",a,b,All\na,1,3,8",
        "'All' holds 8 where the sum is 4",
        &[
            Edit("8", "4", AB),
            Set("drop", AB),
            Edit("All", "c", "a: 1/12 1/4 2/3 | b: 0 1 0 | c: 0 0 1"),
        ],
    );
    check(
        "from,to,count\na,a,1\na,b,3\na,All,4\nb,b,1\nb,All,1",
        "line 4: the moves to 'All'",
        &[Set("drop", AB), Set("as_is", "a: 1/8 3/8 1/2 | b: 0 1/2 1/2 | All: 0 0 1")],
    );
    let as_start = "a: 1/4 3/4 0 | b: 0 1 0 | Mean: 1/4 3/4 0";
    check(
        ",a,b\na,1,3\nb,0,0\nMean,0.5,1.5",
        "sum to 4",
        &[Set("drop", AB), Edit("0.5,1.5", "1,3", as_start), Set("normalize", as_start)],
    );
}

#[test]
fn a_row_and_a_column_at_one_position() {
    check(
        ",a,b\na,1,3\nb/c,0,1",
        "line 3: the row 'b/c' and the column 'b' stand at the same position",
        &[Edit("b/c", "b", AB), Set("as_is", "a: 1/4 0 3/4 | b/c: 0 0 1 | b: 0 0 1")],
    );
}

#[test]
fn one_name_in_another_letter_case_is_no_header_in_capitals() {
    check(
        ",a,B\na,1,3\nb,0,1",
        "the row 'b' and the column 'B'",
        &[Edit("B", "b", AB), Set("as_is", "a: 1/4 0 3/4 | b: 0 0 1 | B: 0 0 1")],
    );
}

#[test]
fn layouts() {
    check(
        "x,a,b\n0,1,3\n1,0,1",
        "'x' could hold row numbers or weights",
        &[
            Set("row_names(false)", "x: 0 1/4 3/4 | a: 1/2 0 1/2 | b: 0 0 1"),
            Set("row_names(true)", AB),
        ],
    );
    check(
        "a,b\n5,15",
        "no row has the name of a column",
        &[
            Set("row_names(false)", AB),
            Edit("a,b\n", ",a,b\na,", AB),
            Set("columns", "5: 0 1 | 15: 0 1"),
        ],
    );
    check(
        ",1,2\n1,,3\n2,3,",
        "names or weights",
        &[
            Set("header(false)", "0: 0 1/3 2/3 | 1: 1/4 0 3/4 | 2: 2/5 3/5 0"),
            Set("header(true)", "1: 0 1 | 2: 1 0"),
        ],
    );
    let numbered = "7: 1/4 3/4 | 9: 0 1";
    check(
        "7,0.25,0.75\n9,0,1",
        "2 by 3",
        &[Edit("7,0.25,0.75\n9,", "0.25,0.75\n", ZERO_ONE), Set("row_names(true)", numbered)],
    );
    check(
        "7,9\n0.25,0.75\n0,1",
        "3 by 2",
        &[Edit("7,9\n", "", ZERO_ONE), Set("header(true)", numbered)],
    );
    for text in ["To \\ From,a,b\na,1,0\nb,3,0", ",from_a,from_b\nto_a,1,0\nto_b,3,0"] {
        check(
            text,
            "from the columns to the rows",
            &[Set("transpose", AB), Set("as_is", "a: 1 0 | b: 1 0")],
        );
    }
    check_with(
        Reader::new().drop("b"),
        "a,b,c\n0.25,0.5,0.75\n0,0,1",
        "whether 'b' has a row",
        &[Edit("a,b,c\n0.25,0.5,0.75\n0,0,1", ",a,b,c\na,1,2,3", "a: 1/4 3/4 | c: 0 1")],
    );
}

#[test]
fn code_around_a_matrix() {
    for change in [
        "P = P @ P",
        "P[0][1] = 2",
        "P[0, 0] += 1",
        "P **= 2",
        "P = f(P)",
        "P.reverse()",
        "np.fill_diagonal(P, 0)",
        "for _ in range(3): P = P.dot(P)",
    ] {
        let text = format!("P = np.array([[1, 3], [0, 0]])\n{change}");
        check(
            &text,
            "line 2: the code changes",
            &[Edit(change, "", ZERO_ONE), Set("as_is", ZERO_ONE)],
        );
    }
    for (text, change) in [
        ("P = [1 3; 0 0];\nP(2, 1) = 4;", "P(2, 1) = 4;"),
        ("np.array([[1, 3], [0, 0]]) / 4", "/ 4"),
        ("P = 2 * [1 3; 0 0]", "2 *"),
    ] {
        check(text, "the code changes", &[Edit(change, "", ZERO_ONE), Set("as_is", ZERO_ONE)]);
    }
    for text in [
        "torch.tensor([[1, 0], [3, 0]]).t()",
        "P = [1 0; 3 0]';",
        "P = np.array([[1, 0], [3, 0]])\nP = P.T",
        "M = [[1, 0], [3, 0]]\nP = np.transpose(M)",
    ] {
        check(
            text,
            "the code transposes",
            &[Set("transpose", ZERO_ONE), Set("as_is", "0: 1 0 | 1: 1 0")],
        );
    }
}
