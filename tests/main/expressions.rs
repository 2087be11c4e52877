//! Expressions in each format, and the errors that name their cells.

use crate::support::run;

fn solve(options: &str, input: &str) -> Result<String, String> {
    let line = format!("absorb solve - --format csv {options}");
    let (status, stdout, stderr) = run(".", &line.split_whitespace().collect::<Vec<_>>(), input);
    let steps = stdout.lines().nth(1).and_then(|line| line.split(',').nth(3));
    if status == Some(0) { Ok(steps.unwrap_or_default().into()) } else { Err(stderr) }
}

#[test]
fn each_format_gives_the_same_formula() {
    let storm = "@type: DTMC\n@value_type: parametric\n@parameters\np \n@placeholders\n$0 : (-1 * (p+(-1)))/(1)\n\
                 @reward_models\n\n@nr_states\n2\n@model\nstate 0 init\n\taction 0\n\t\t0 : $0\n\t\t1 : (p)/(1)\n\
                 state 1\n\taction 0\n\t\t1 : 1\n";
    let files = [
        "from,to,probability\na,a,1 - p\na,b,p",
        "from;to;weight\na;a;1−p\na;b;p/2\na;b;50%*p",
        ",a,b\na,1-p,p\nb,0,1",
        ",p,q\np,1-p,p\nq,0,1",
        "Chances\n\nstate,a,b\na,1-p,p",
        "a,b\n1-p,p\n0,1",
        "a,1-p,p\nb,0,1",
        "a,b,state\n1-p,p,a\n0,1,b",
        ",,a,b\n,a,1-p,p\n,b,0,1",
        "1-p,p\n0,1",
        "1-p p\n0 1",
        "[[1-p, p], [0, 1]]",
        "P = np.array([[1 - p, p**1],\n [0, 1]])",
        "[[(2-2*p)/2, 'p'], [0, 1]]",
        "P = [1 - p p; 0 1];",
        r#"{"a": {"a": "1-p", "b": "p"}}"#,
        r#"[{"from": "a", "to": "a", "weight": "1-p"}, {"from": "a", "to": "b", "weight": "p"}]"#,
        r#"{"matrix": [["rest", "p"], [0, 1]], "parameters": {"p": null}}"#,
        storm,
    ];
    for file in files {
        assert_eq!(solve("", file).as_deref(), Ok("(1)/(p)"), "{file}");
        assert_eq!(solve("--set p=1/8", file).as_deref(), Ok("8"), "{file}");
    }
    let declared = [
        ",a,b\na,C,p\nb,0,1",
        "from,to,rate\na,b,p",
        "[[-p, p], [0, 0]]",
        ",a,b\na,-p,p\nb,0,0",
        "from,to,count\na,a,3-3*p\na,b,3*p",
    ];
    for file in declared {
        assert!(solve("", file).unwrap_err().contains("pass --parameter p"), "{file}");
        assert_eq!(solve("--parameter p", file).as_deref(), Ok("(1)/(p)"), "{file}");
    }
}

#[test]
fn names_of_states_stay_names() {
    assert_eq!(solve("", ",1-0,0-1,2-1\n1-0,1,1,2\n0-1,0,0,0\n2-1,0,0,0").as_deref(), Ok("4/3"));
    assert_eq!(solve("", ",rest,C\nrest,C,0.25\nC,0,1").as_deref(), Ok("4"));
    assert_eq!(solve("", "from,to,p\na,a,1-C\na,b,C").as_deref(), Ok("(1)/(C)"));
}

#[test]
fn errors_name_the_cell() {
    let row = |first: &str, second: &str| format!("from,to,probability\na,a,{first}\na,b,{second}");
    let deep = format!("{}p{}", "(".repeat(5000), ")".repeat(5000));
    let cases = [
        ("--set p=2", row("p", "1-p"), "line 3: from 'a' to 'b', the weight '1-p' comes to -1"),
        ("--set p=0", row("1-1/p", "1/p"), "line 2: from 'a' to 'a', '1-1/p' divides by zero"),
        ("--set p=2", row("p", "rest"), "line 3: from 'a' to 'b', the weight 'rest' comes to -1"),
        ("", row("p", "0.9-p"), "line 2: the row of 'a' sums to 0.9, not 1"),
        ("--parameter p", row("p", "p"), "sums to '2*p', not 1"),
        ("", row("p", "1-q"), "pass --set p=VALUE --set q=VALUE"),
        ("", "from,to,p\nA,a,1-x\na,b,x".into(), "(the row sums to '1 - x')"),
        ("--set pp=1", row("p", "1-p"), "there is no parameter 'pp'"),
        ("", row("rest", "C"), "line 3: from 'a' to 'b', 'C' is the rest of the row a second time"),
        ("", row("rest", "12-01"), "'12-01' is not a number"),
        ("", row("rest", "1/2/2024"), "is a date"),
        ("", row("rest", "exp(-r)"), "a number in place of any function"),
        ("", row("rest", "p^0.5"), "not a whole number"),
        ("", row("rest", "(a+b+c+d)^900"), "too long when it is multiplied out"),
        ("", row("rest", "((9^999)^999)^999"), "too long when it is multiplied out"),
        ("", row("rest", &deep), "nested over 100 deep"),
        (
            "",
            "from,to,weight,gold\na,b,1,2*c".into(),
            "in the column 'gold', '2*c' holds a name that has no value",
        ),
    ];
    for (options, file, words) in cases {
        let error = solve(options, &file).unwrap_err();
        assert!(error.contains(words), "{words}: {error}");
    }
    assert_eq!(solve("--parameter p --normalize", &row("p", "p")).as_deref(), Ok("2"));
}

#[test]
fn a_long_row_of_names_is_refused_unless_they_cancel() {
    let moves = |count| (0..count).map(|id| format!("a,b,u{id}\n")).collect::<String>();
    let error = solve("", &format!("from,to,weight\n{}", moves(20_000))).unwrap_err();
    assert!(error.contains("line 2: from 'a' to 'b', 'u0' is not a number"), "{error}");
    let others: String = (0..110).map(|id| format!("-u{id}")).collect();
    let list = format!("from,to,weight\n{}a,b,1{others}", moves(110));
    assert_eq!(solve("", &list), Ok("1".into()));
}
