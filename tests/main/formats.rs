//! Files as people save them: each is read right, or refused by name.

use absorb::Chain;
use absorb::format::Reader;

use crate::support::transitions;

/// The names and the probabilities, on one line.
pub fn summary(chain: &Chain) -> String {
    let row = |(state, row): (absorb::StateId, Vec<absorb::BigRational>)| {
        format!(
            "{}: {}",
            chain.name(state),
            row.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
        )
    };
    chain.ids().zip(transitions(chain)).map(row).collect::<Vec<_>>().join(" | ")
}

pub fn assert_all_read(expected: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(text.parse().map(|chain| summary(&chain)), Ok(expected.into()), "{text}");
    }
}

pub fn assert_refused(cases: &[(&str, &str)]) {
    for (text, words) in cases {
        let message =
            text.parse::<Chain>().map(|chain| summary(&chain)).expect_err(text).to_string();
        assert!(message.contains(words), "{text}\n{message}");
    }
}

#[test]
fn named_tables_and_lists() {
    assert_all_read(
        "a: 1/4 3/4 | b: 0 1",
        &[
            ",a,b\na,1,3\nb,0,0",
            "a,b\r0.25,0.75\r0,1\r",
            "a,1,3\nb,0,0",
            "|   | a | b |\n|---|--:|:-:|\n| a | 1 | 3 |\n| b | 0 | 0 |",
            "a b\n0,25 0,75\n0 1",
            ",a,b,Total Result\na,1,3,4\nTotal Result,1,3,4",
            "b,a,state,remark\n3,1,a,checked\n0,0,b,",
            "```csv\nfrom,to,weight\na,a,1\na,b,3\n```\n",
            "// by hand\n{\"version\": 1.0, \"states\": [\"a\", \"b\"], \"matrix\": [[1, 3], [0, 0]]}",
            "from,b,a\na,3,1",
            ",state,a,b\n0,a,1,3\n1,b,0,0",
            "ID,Name,a,b\n17,a,1,3\n4,b,0,0",
            "  a b\na ¼ ¾\nb 0 1\n\n[2 rows x 2 columns]",
            "sep=;\n;a;b\na;0,25;0,75\nb;;",
            "My table, March\n\n,a,b,\na,25 %,75 %,\nb,,,\n\nSource: our own notes\n",
            ",,,\n,,a,b\n,a,1,3\n,b,,\n",
            "to a b\nfrom\na 1 3\nb 0 0",
            ",a,b,Total\na,1,3,4\nb,0,0,0\nTotal,1,3,4",
            "a,b,Sum\n1,3,4\n0,0,0",
            "\ta\tb\na\t1,000\t3,000\nb\t0\t1,000,000",
            ";a;b\na;1.000;3.000\nb;0;1.000.000",
            ";a;b\na;1 000;3\u{a0}000\nb;0;0",
            "\"\", \"a\", \"b\"\n\"a\", 1, 3\n\"b\", 0, 0",
            "# made by a script\nSRC;Dst;Prob\na;a;0,25\n\na;b;0,75\n;;\n",
            "Moves\n,from,to,count,remark\n0,a,a,1,stay\n1,a,b,3,go\n",
            "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"a\" 1\n\"2\" \"a\" \"b\" 3",
            "weight|to|from\n1|a|a\n3|b|a",
            "from,to\na,a\na,b\nfrom,to\na,b\na,b\nTotal,",
            r#"{"a": {"a": "25%", "b": 7.5e-1}, "b": {}}"#,
            r#"[{"from": "a", "to": "a"}, {"to": "b", "from": "a"}, {"from": "a", "to": "b"}, {"from": "a", "to": "b"}]"#,
        ],
    );
    assert_all_read(
        "a: 0 1 | # 1: 1 0",
        &[
            "from,to,weight\na,# 1,1\n# 1,a,1",
            ",a,# 1\na,0,1\n# 1,1,0",
            "# note\nto;from\n# 1;a\na;# 1",
        ],
    );
    assert_all_read("a: 0 1 | b: 0 1", &["from,to,p,why\na,b,1,# sure\n# b,a,1,\n# sure\n"]);
    assert_all_read("a: 0 1 | b: 0 1", &[",a,b,colour\na,0,1,#00ff00\nb,0,0,#0000FF"]);
    assert_refused(&[(",a,b\na,1,#REF!\nb,0,#N/A", "formula or error")]);
    assert_all_read(
        "a: 0 1 0 | b: 0 0 1 | c: 0 0 1",
        &["Name,ID,a,b,c\na,1,0,1,0\nb,2,0,0,1\nc,3,0,0,0"],
    );
    assert_all_read("0: 0 1 0 | 1: 0 0 1 | 2: 0 0 1", &["Exercise 11.2\n0 1 0\n0 0 1\n0 0 1"]);
    assert_all_read("All: 3/4 1/4 | b: 0 1", &["from,to,count\nAll,All,3\nAll,b,1"]);
    assert_all_read("a: 0 1/2 1/2 | b: 0 1 0 | All: 0 0 1", &["from,to\na,b\na,'All"]);
    assert_refused(&[
        (",In.play,Start\nIn play,1,1\nStart,1,0", "'In play' and the column 'In.play'"),
        ("Level,Name,a,b\n3,a,1,3\n1,b,0,0", "'Level' stands before"),
        ("from,to,count\na,b,3\na,a,1\na,All,4\nAll,b,3", "line 4: the moves to 'All'"),
        ("To \\ From,a,b\na,1,0\nb,3,0", "`transpose"),
        (",a,b,size\na,0.5,0.5,20\nb,0,1,10", "the column 'size' has no row"),
        (",a,b\na,1,3\nb,0,0\nAverage,0.5,1.5", "drop(\"Average\")"),
    ]);
    assert_all_read("é: 1/2 1/2 | b: 0 1", &[",é,b\ne\u{301},1,1"]);
    assert_all_read(
        "1: 1/4 3/4 | 2: 0 1",
        &[
            ",1.0,2.0\n1,1,3\n2,0,1",
            "row_0,1,2\n1.0,1,3\n2.0,0,1",
            "col_0 1 2\nrow_0\n1 1 3",
            "     [,1] [,2]\n[1,] 0.25 0.75\n[2,] 0.00 1.00",
        ],
    );
    assert_all_read("10: 1/4 3/4 | 20: 0 1", &[",10,20\n0,1,3\n1,0,1", "id,10,20\n0,1,3\n1,0,1"]);
    assert_all_read("0 1.166: 1", &["from,to,weight\n0 1.166,0 1.166,677"]);
    assert_all_read("% 2 0.7: 1", &["from,to,weight\n% 2 0.7,% 2 0.7,1"]);
    assert_all_read("Source: 0 1 | Target: 0 1", &[",Source,Target\nSource,0,1\nTarget,0,1"]);
}

#[test]
fn matrices_from_source_code_and_model_checkers() {
    assert_all_read(
        "0: 1/4 3/4 | 1: 0 1",
        &[
            "import numpy as np\nP = np.array([[1/4, 3 / 4], [0., 1.]], dtype=np.float64)",
            "int[][] m = new int[][] {new int[] {1, 3}, {0, 0}}; // counts",
            "double p[2][2] = { /* first */ {0.25f, .75f}, {0, 1}, };",
            "const m = [[1_000n, 3_000n], [0n, 0n]];",
            "((Fraction(1, 4), Fraction(3, 4)), (0, 1))",
            "solution([[1, 3], [0, 0]])",
            "let m = vec![vec![1, 3], vec![0, 0]];",
            "1,3\n,\n",
            "2\n1 3\n0 0",
            "[[np.float64(0.25), np.float64(0.75)], [np.int64(0), 1]]",
            "2 3\n0 0 0.25 go\n0 1 0.75 go\n1 1 1",
            "DTMC\n0 1 3/4\n0 0 1/4\n1 1 1",
            "@type: DTMC\r\n@nr_states\r\n2\r\n@model\r\nstate 0\r\n//[x=0]\r\n action a\r\n 0 : .25\r\n 1:.75\r\nstate 1 \"the end\"\r\n 1 : 1",
        ],
    );
}

#[test]
fn rounded_floats() {
    let thirds = [
        "0.333333,0.666667",
        "0.33333334,0.6666667",
        "0.3333333432674408,0.6666666865348816",
        "33.3333%,66.6667%",
        "3.333333e-01,6.666667e-01",
    ];
    thirds
        .into_iter()
        .for_each(|row| assert_all_read("0: 1/3 2/3 | 1: 0 1", &[&format!("{row}\n0,1")]));
    assert_all_read("0: 99/100 1/100 | 1: 0 1", &["0.99,0.010000000000000009\n0,1"]);
    assert_all_read("0: 41152/333333 292181/333333 | 1: 0 1", &["0.123456,0.876543\n0,1"]);
    let printed = [
        "0.026368387,0.3480932,0.20483942,0.12015979,0.30053908\n0,1,0,0,0\n0,0,1,0,0\n0,0,0,1,0\n0,0,0,0,1",
        "0.621416,0.378584\n3.35049e-12,1",
        "0.333333 1.000000e-08 0.666667\n0.142857 2.857143e-01 0.571429\n0.333333 3.333333e-01 0.333333",
    ];
    for text in printed {
        assert!(Reader::new().read(text.as_bytes()).unwrap().notes[0].contains("scaled"), "{text}");
    }
    let notes = |reader: Reader, row: &str| {
        reader
            .read(format!("{row}\n0,1").as_bytes())
            .map(|loaded| loaded.notes.iter().map(ToString::to_string).collect::<String>())
    };
    assert_eq!(notes(Reader::new(), "0.500000,0.500000").unwrap(), "");
    assert_eq!(notes(Reader::new(), "0.99999999999999999,1e-17").unwrap(), "");
    assert!(notes(Reader::new(), "0.123456,0.876544").unwrap().contains("kept exactly as written"));
    assert_eq!(notes(Reader::new().literal(true), "0.333333,0.666667").unwrap(), "");
    assert!(notes(Reader::new().literal(true), "0.333333,0.666666").is_err());
    assert_refused(&[
        ("0.33333,0.66666\n0,1", "0.99999, not 1"),
        ("0.9,0.000001\n0,1", "`normalize"),
    ]);
}

#[test]
fn nothing_is_guessed() {
    let drn =
        |body: &str| format!("@type: DTMC\n@nr_states\n2\n@model\nstate 0\n\taction 0\n{body}");
    assert_refused(&[
        (",a,b\na,1/2/2024,1\nb,0,0", "line 2: from 'a' to 'a', '1/2/2024' is a date"),
        ("1,NA\n0,0", "line 1: from '0' to '1', 'NA' is a missing value"),
        ("a,b\nNA,1\n0,0", "'NA'"),
        (",a,b\na,1,NA", "'NA'"),
        (",a,b\na,1,#DIV/0!\nb,0,0", "spreadsheet"),
        (",a,b\nc,1,1\nd,1,1", "no row has the name of a column"),
        (",a,b\na,1,1\nb,1", "line 3"),
        (",1,2\n1,,3\n2,3,", "names or weights"),
        (";a;b\na;2.000;5\nb;0;0", "'2.000'"),
        ("0,1,1\n1,2,1", "`columns"),
        ("from,to,count,p\na,b,1,1", "`weight"),
        ("from,to,weight\na,b,", "missing"),
        ("from,to,weight\na,b,0,5", "4 cells"),
        ("from,to,weight,gold\na,b,1,2\nb,c,1,NA", "line 3: in the column 'gold'"),
        ("from,to,weight\r\n\r\n\"a\",b,1\r\nb,,1", "line 4"),
        ("{\"a\": {\"b\": 1},\n\"a\": {\"c\": 1}}", "line 2: the key 'a' appears twice"),
        ("{\"a\": {\"b\": 1,}}", "not valid JSON"),
        (r#"{"matrix": [[1]], "reward": {}}"#, "did you mean 'rewards'"),
        (r#"{"matrix": [[1]], "start": {"0": 0.5}}"#, "sum to 0.5"),
        (r#"{"matrix": [[1]], "version": 4}"#, "upgrade"),
        ("[[0, 1], [0, 0]], [1, 1]]", "not part of a matrix"),
        ("[[0, 1], [0, 0]", "never closed"),
        ("[[0. 1. ... 0.]]", "savetxt"),
        ("np.array([[1, 2], [3, 4]]).T", "`transpose"),
        ("np.transpose([[1, 2], [3, 4]])", "`transpose"),
        (",a,b\na,100%,100%", "sum to 2"),
        (",a,b,c\na,1,1,TBD\nb,1,1,", "'TBD' is not a number"),
        (",a,b\na,x,y\nb,1,2", "'x' is not a number"),
        ("[[0.999999, 0], [0, 1]]", "`normalize"),
        ("[[1-O.3, 0.3], [0, 1]]", "is not a number"),
        ("0,1,0.5\n0,2,0.5\n1,2,1", "`columns"),
        ("P <- matrix(c(1, 1, 0, 1), 2)", "[[0, 1], [0, 0]]"),
        (r#"{"states": ["a"], "P": [[1]]}"#, "name it 'matrix'"),
        ("[[1/0]]", "divides by zero"),
        ("[[1]] [[1]]", "second matrix"),
        ("@type: DTMC\n@nr_states\n1000000000000000000\n@model", "limit"),
        ("@type: DTMC\n@nr_states\n100000000\n@model", "too short"),
        (&drn("\t\t1 : 1\n"), "claims 2 states"),
        (&drn("\t\t2 : 1\n"), "line 7"),
        (&drn("\t\t1 : 1\n\taction 1\n\t\t0 : 1\n"), "MDP"),
        (&drn("\t\t1 : 2\nstate 1\n\taction 0\n\t\t1 : 1\n"), "sum to 2"),
        (&"[".repeat(100_000), "is not a number"),
        (&format!("{{\"a\": {}", "[".repeat(100_000)), "JSON"),
        (&format!("[[{}]]", "1".repeat(1_000_001)), "digits"),
    ]);
    for bytes in [&b",caf\xe9\ncaf\xe9,1"[..], b"1\0,\x001\0"] {
        assert!(Reader::new().read(bytes).unwrap_err().to_string().contains("save it as UTF-8"));
    }
    assert!(
        serde_json::from_str::<Chain>("[[1e30, 1], [0, 0]]")
            .unwrap_err()
            .to_string()
            .contains("quotes")
    );
}

#[test]
fn explicit_files_bring_their_labels_and_rewards() {
    let prism = [
        ("tra", "3 4\n0 1 0.5\n0 2 0.5\n1 0 1\n2 2 1\n"),
        ("lab", "0=\"init\" 1=\"deadlock\" 2=\"goal\"\n1: 0\n2: 2\n"),
        ("srew", "# Reward structure \"reward\"\n# State rewards\n3 1\n0 2\n"),
        ("trew", "3 1\n0 2 10\n"),
    ];
    let storm = [
        ("tra", "dtmc\n0 1 0.5\n0 2 0.5\n1 0 1\n2 2 1\n"),
        ("lab", "#DECLARATION\ninit goal\n#END\n1 init\n2 goal\n"),
        ("srew", "0 2\n"),
        ("trew", "0 2 10\n"),
    ];
    for files in [prism, storm] {
        let folder = tempfile::tempdir().unwrap();
        let path = |extension| folder.path().join("model.v1").with_added_extension(extension);
        files
            .into_iter()
            .for_each(|(extension, text)| std::fs::write(path(extension), text).unwrap());
        let chain = Chain::open(path("tra")).unwrap();
        let reach = chain.reach(["goal"]).reward("reward").from("init").unwrap();
        assert_eq!(
            (chain.start()[0].0.position(), reach.reward().unwrap().to_string()),
            (1, "14".into())
        );
        std::fs::write(path("tra"), "3 4 5 6\n").unwrap();
        assert!(Chain::open(path("tra")).unwrap_err().to_string().contains("model.v1.tra, line 1"));
        std::fs::write(path("tra"), "3 4\n0 1 1\n").unwrap();
        assert!(Chain::open(path("tra")).unwrap_err().to_string().contains("claims '4' lines"));
    }
}

#[test]
fn rewards_on_repeated_moves_average_by_weight() {
    let chain: Chain = "from,to,weight,gold\na,b,1,10\na,b,3,-2\na,b,4,".parse().unwrap();
    assert_eq!(
        chain.absorption().reward("gold").from("a").unwrap().reward().unwrap().to_string(),
        "1/2"
    );
}

#[test]
fn ordinary_oblong_tables_get_no_note() {
    for text in [",a,b,Won,Lost\na,0,1,0,0\nb,0,0.5,0.2,0.3", ",a,b\nStart,1,1\na,0,1\nb,0,0"] {
        assert_eq!(Reader::new().read(text.as_bytes()).unwrap().notes, [], "{text}");
    }
}

#[test]
fn a_chain_keeps_the_notes_on_its_reading() {
    let chain: Chain = "0.3333333333,0.6666666667\n0,1".parse().unwrap();
    let [note] = chain.notes() else { panic!("there should be one note") };
    assert_eq!(note.kind, absorb::NoteKind::Rounded);
    assert_eq!(note.remedies[0].action.to_string(), "use `literal(true)`");
}

#[test]
fn a_missing_file_keeps_its_kind_of_error() {
    let error = Chain::open("no/such/chain.csv").unwrap_err();
    assert!(
        matches!(error, absorb::Error::Io { kind: std::io::ErrorKind::NotFound, .. }),
        "{error}"
    );
}

#[test]
fn advice_is_in_the_remedies_and_not_in_the_statement() {
    for (text, statement, remedies) in [
        ("[[-1]]", "the weight -1 is negative", &["use 0 or more"][..]),
        ("[[1], []]", "but the matrix has 2 rows", &["give each row one entry for each state"]),
        (",a\na,1/0", "'1/0' divides by zero", &["correct its denominator"]),
        ("from,to\n", "the edge list is empty below its header", &["add a line for each move"]),
    ] {
        let error = text.parse::<Chain>().unwrap_err();
        let actions: Vec<_> =
            error.remedies().iter().map(|remedy| remedy.action.to_string()).collect();
        assert!(error.statement().ends_with(statement), "{error}");
        assert_eq!(actions, remedies);
    }
}

#[test]
fn broken_json_is_shown_where_it_breaks() {
    assert_refused(&[
        (
            "// é\n{\"é\": {\"b\": 1},\n\"b\": {'é': 1}}",
            "line 3: this is not valid JSON (it goes wrong at ''é': 1}}')",
        ),
        ("{\"a\": {\"b\": 1}", "line 1: this is not valid JSON (it ends too soon)"),
    ]);
}

#[test]
fn json_is_read_through_its_escapes() {
    // pandas writes each slash so.
    assert_all_read(
        "a: 1/4 3/4 | b: 0 1",
        &[
            r#"[{"from":"a","to":"a","p":"1\/4"},{"from":"a","to":"\u0062","p":"3\/4"}]"#,
            r#"[["a","a","1\/4"],["a","b","3\/4"]]"#,
            r#"{"moves": {"a": {"a": "1\/4", "b": "3\/4"}}}"#,
        ],
    );
    assert_all_read(
        "a: 0 1 | é: 1 0",
        &[r#"{"a": {"e\u0301": 1}, "é": {"a": 1}}"#, r#"[["a", "e\u0301", 1], ["é", "a", 1]]"#],
    );
}

#[test]
fn names_in_json_rows_may_hold_commas_and_brackets() {
    assert_all_read("(0, 0): 0 1 | [1]: 0 1", &[r#"[["(0, 0)", "[1]", 1], ["[1]", "[1]", 1]]"#]);
}

#[test]
fn a_fault_in_json_is_found_on_its_line() {
    let record = r#"{"from": "a", "to": "b"}"#;
    let many_keys: String = (0..20).map(|state| format!("\"{state}\": 1, ")).collect();
    assert_refused(&[
        (&format!("{record}\n{record}\n{record}\n{{\"from\": a}}"), "line 4: this is not valid"),
        (&format!("{{\"a\": {{{many_keys}\n\"7\": 1}}}}"), "line 2: the key '7' appears twice"),
        (
            "{\"moves\": {\"a\": {\"b\": 1},\n\"a\": {}}, \"states\": [\"a\", \"b\"]}",
            "line 2: the key 'a'",
        ),
        ("{\"moves\": {\"a\": {\"b\": 1}},\n\"moves\": {\"a\": {}}}", "line 2: the key 'moves'"),
        ("{\"moves\": {\"a\": {\"b\": 1}},\n\"strat\": \"a\"}", "line 2: the key 'strat'"),
        ("{\"moves\": {\"a\": {\"b\": 1},\n\"a\": {}}}", "line 2: the key 'a' appears twice"),
    ]);
}

#[test]
fn a_state_may_be_named_like_a_key_of_the_chain_file() {
    assert_all_read(
        "moves: 0 1 | start: 1 0",
        &[r#"{"moves": {"start": 1}, "start": {"moves": 1}}"#],
    );
}

#[test]
fn a_reward_in_another_letter_case_is_suggested() {
    let chain: Chain = "from,to,weight,GOLD\na,b,1,5".parse().unwrap();
    let error = chain.absorption().reward("gold").from("a").unwrap_err();
    assert_eq!(error.to_string(), "there is no reward 'gold': did you mean 'GOLD'?");
}
