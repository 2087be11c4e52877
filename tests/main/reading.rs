//! What is read without a doubt, and what the reader's options do.

use std::fmt::Write;

use absorb::format::{Format, Reader};
use absorb::{Chain, WeightKind};
use proptest::prelude::*;

use crate::formats::{assert_all_read, assert_refused, summary};
use crate::support::seeded;

const AB: &str = "a: 1/4 3/4 | b: 0 1";

fn read(reader: Reader, text: &str) -> Chain {
    reader.read(text.as_bytes()).unwrap_or_else(|error| panic!("{text}\n{error}")).chain
}

fn notes(chain: &Chain) -> String {
    chain.notes().iter().map(ToString::to_string).collect()
}

#[test]
fn ordinary_files_meet_no_doubt_and_get_no_note() {
    for text in [
        ",a,b,Gold\na,1,3,50\nb,0,0,0",
        ",A,B,End\nStart,1,1,0\nA,0,1,1\nB,1,0,1",
        ",State 1,State 2,N3,Total loss\nState 1,1,2,3,4",
        ",a,b,c,end\na,0,0.5,0,0.5\nb,0,0,0.5,0.5\nc,0.5,0,0,0.5",
        "From,To do,Done\nTo do,1,3",
        ",a,win,lose\na,0,1,1",
        ",a,b,c\na,1,1,2\nb,2,1,3",
        ",A,B,D\nA,90,9,1\nB,5,94,1",
        ",A,B,D\nA,33,33,33\nB,5,94,1\nD,0,0,1",
        ",A,B,D\nA,0.9,0.0999,0.0001\nB,0.1,0.8998,0.0002",
        ",Cave,Caves\nCave,1,0\nCaves,1,1",
        "0,1,2\n1,2,1\n1,0,5",
        "1.000,0.000\n0.250,0.750",
        "from,to,n\na,win,100\na,lose,100",
        "from,to\nAaBb,AABb\nAaBb,aaBb",
        "from,to\nroom1,room2\nroom2,room12",
        "from,to\nState A,State B\nStage I,Stage IV\nRoomC,RoomD",
        "from,to\nA,a\ncat,car",
        "from,to\nHIV-,HIV+\ns0,s-1\ns0,s1\n1.5,15\n\"(1, 11)\",\"(11, 1)\"",
        "from,to\nads,null\nads,none\nads,na",
        "from,to,rate\nup,down,1\ndown,up,99",
        r#"{"states": ["NA", "Cave", "cave"], "matrix": [[80, 60, 0], [20, 40, 0], [0, 0, 0]]}"#,
        "P = np.array([[9, 1], [0, 1]])\nx = np.array([1, 0])\nw, v = eig(P.T)\nP2 = P @ P\nprint('P =', P[0])",
        "n = 2\nP = [[9, 1], [0, 1]]\nP = np.array(P, dtype=float)\nassert P[0][0] == 9",
        "P = pd.DataFrame([[1, 3], [0, 1]], index=['a-1', 'b'])",
        "json.loads('[[1, 3], [0, 1]]')",
    ] {
        assert_eq!(notes(&read(Reader::new(), text)), "", "{text}");
    }
    let named_moves = read(Reader::new(), "from,action,to,p\na,stay,a,0.25\na,go,b,0.75");
    assert_eq!(summary(&named_moves), AB);
}

#[test]
fn headings() {
    assert_all_read(
        AB,
        &[
            "from_zone,to_zone,n\na,a,1\na,b,3",
            "channel_to,channel_from,transition_probability\na,a,0.25\nb,a,0.75",
            "SourceNode,TargetNode,percent\na,a,25\na,b,75",
            "\"\",\"Var1\",\"Var2\",\"Freq\"\n\"1\",\"a\",\"a\",1\n\"2\",\"a\",\"b\",3",
            "\"from\"\t\"to\"\t\"Freq\"\n\"1\"\t\"a\"\t\"a\"\t1\n\"2\"\t\"a\"\t\"b\"\t3",
            "from,to,n,weight,from_cost\na,a,7,1,0\na,b,7,3,0",
            "from,to,n,why\na,a,1,NA\na,b,3,sure",
            "a a 1\na b 3",
            ",To_a,To_b\nFrom_a,1,3",
            "From,to a,to b\na,1,3",
            "FROM \\ TO,A,B\na,1,3\nb,0,0",
        ],
    );
    assert_all_read("source: 0 1 | target: 0 1", &["# flows\nsource source 0\nsource target 3"]);
    assert_all_read("0: 1/4 3/4 | 1: 1/2 1/2", &["0 0 1\n0 1 2\n0 1 1\n1 0 1\n1 1 1"]);
    assert_all_read(
        "1: 1/4 3/4 | 2: 0 1",
        &["from,to,n\n1,1.0,1\n1,2.0,3", "from,to,n\n1.0,1,1\n1,2,3"],
    );
    assert_all_read("0.5: 0 1 | 1.0: 0 1", &["from,to\n0.5,1.0"]);
    assert_refused(&[
        ("from,to,probability\na,b,70\na,c,20", "sum to 90, not 100"),
        ("was,now\nHome,Ads\nTraffic source,Go to cart\nAds,Home", "`columns"),
        ("from,to,p\na,b,1\na,c,1", "sum to 2, not 1"),
        ("1 2 3\n4 5 6\n7 8 9\n\n1 2 3\n4 5 6\n7 8 9", "6 by 3"),
    ]);
}

#[test]
fn two_spellings_of_a_number_keep_their_rewards() {
    let chain = read(Reader::new(), "from,to,n,gold\n1,2.0,1,10\n2,3.0,1,5\n1.0,2,3,2");
    assert_eq!(chain.transition_reward("gold", "1", "2").unwrap().to_string(), "4");
    assert_eq!(chain.transition_reward("gold", "2", "3").unwrap().to_string(), "5");
}

#[test]
fn published_tables() {
    let thirds = "0: 1/3 1/3 1/3 | 1: 0 1 0 | 2: 0 0 1";
    assert_all_read(
        thirds,
        &[
            "0.333,0.333,0.333\n0,1,0\n0,0,1",
            "33.3,33.3,33.3\n0,100,0\n0,0,100",
            "33.3%,33.3%,33.3%\n0,1,0\n0,0,1",
        ],
    );
    assert_all_read("0: 1/3 2/3 | 1: 0 1", &["33.333333333333336,66.66666666666667\n0,100"]);
    assert_all_read(
        "0: 1000000000000000000/1000000000000000001 1/1000000000000000001 | 1: 0 1",
        &["1.0,1e-18\n0,1"],
    );
    let two_rows =
        read(Reader::new(), ",a,b,c,d,e\na,20.0,20.0,20.0,20.0,20.1\nb,20.0,20.0,20.0,20.0,19.8");
    assert!(notes(&two_rows).contains("'b' and 1 more") && notes(&two_rows).contains("99.8"));
    assert_refused(&[
        // Half a unit for each of two cells is just too much.
        ("0.500,0.499\n0,1", "0.999, not 1"),
        ("0.33,0.33,0.33\n0,1,0\n0,0,1", "0.99, not 1"),
        ("0.5,0.5,1e-3\n0,1,0\n0,0,1", "1.001, not 1"),
        ("0.99999999999999999997,1e-20\n0,1", "not 1"),
    ]);
    assert!(Reader::new().literal(true).read(b"0.333,0.333,0.333\n0,1,0\n0,0,1").is_err());
}

#[test]
fn normalizing_says_which_sums_it_found() {
    let note = |text| notes(&read(Reader::new().normalize(true), text));
    assert_eq!(note("0.25,0.75\n0,1"), "");
    assert_eq!(note("0.2,0.6\n0,1"), "each row was divided by its sum, which was 0.8");
    assert!(note(",a,b\na,90.5,5\nb,7,80.5").ends_with("from 87.5 ('b') to 95.5 ('a')"));
    assert!(
        note(",a,b,c\na,0.5,0.45,0\nb,0.05,0.45,0\nc,0.5,0.44,0").contains("'b' is out of line")
    );
    assert!(note(",a,b,c\na,50,40,0\nb,0,50,50\nc,50,0,50").contains("'a' is out of line"));
}

#[test]
fn rates() {
    let up = |reader: Reader, text: &str| {
        let chain = read(reader, text);
        assert_eq!(chain.weight_kind(), WeightKind::Rates, "{text}");
        chain.absorption().from(chain.ids().next().unwrap()).unwrap().steps().to_string()
    };
    for text in [
        "[[-0.4, 0.1, 0.3], [0, 0, 0], [0, 0, 0]]",
        "Q = [-0.4000000000000001 0.1 0.3; 0 0 0; 0 0 0]",
        ",up,down\nup,-2/5,2/5",
        "from,to,rate\nup,down,0.4",
        "from,to,weight\nup,up,-0.4\nup,down,0.4",
        r#"[{"from": "up", "to": "down", "rate": 0.4}]"#,
    ] {
        assert_eq!(up(Reader::new(), text), "5/2", "{text}");
        assert_eq!(notes(&read(Reader::new(), text)), "");
    }
    assert_eq!(up(Reader::new().rates(true), "0,4\n0,0"), "1/4");
    assert_eq!(up(Reader::new().rates(true), "from,to,count,rate\na,b,7,4"), "1/4");
    // As probabilities, these would become thirds.
    assert_eq!(
        up(Reader::new().rates(true), "0,0.333333,0.666666\n0,0,0\n0,0,0"),
        "1000000/999999"
    );
    let rounded = read(Reader::new(), "[[-0.333, 0.111, 0.223], [0, 0, 0], [0, 0, 0]]");
    assert!(notes(&rounded).contains("the generator is rounded"));
    assert_eq!(
        read(Reader::new().weight("rate"), "from,to,rate\na,b,4").weight_kind(),
        WeightKind::Counts
    );
    assert_refused(&[
        ("[[-0.3, 0.1, 0.1], [1, -1, 0], [0, 0, 0]]", "sums to -0.1, not 0"),
        ("[[-1, 1], [1, 0]]", "the row of '1' sums to 1, not 0"),
        ("from,to,p\na,a,-1\na,b,1", "-1 is negative"),
    ]);
}

#[test]
fn options_for_the_layout() {
    let reader = Reader::new;
    for (reader, text) in [
        (reader().header(true).row_names(false), "a,b\n1,3"),
        (reader().header(false), "a,1,3\nb,0,0"),
        (reader().header(false), "a;a;1\na;b;3"),
        (reader().format(Format::Edges), "a,a,1\na,b,3"),
        (
            reader().columns("WAS", "now", Some("k")),
            "Title\nk,was,now,seen\n1,a,a,2024-01-02\n3,a,b,2024-01-03",
        ),
        (reader().columns("3", "2", Some("1")), "1,a,a\n3,b,a"),
        (reader().header(true).columns("1", "2", None), "x,y\na,a\na,b\na,b\na,b"),
        (reader().drop("c"), ",a,c,b,Total\na,1,5,3,9\nc,1,1,1,3\nTotal,2,6,4,12"),
        (reader().drop("c"), "a,c,b\n1,5,3\n1,1,1\n0,0,0"),
        (reader().drop("n"), "n,a,b\n9,1,3\n9,0,0"),
        (reader().drop("c"), "from,to,n\na,a,1\na,c,9\nc,b,9\na,b,3"),
        (reader().drop("id"), "id,from,to\n7,a,a\n7,a,b\n8,a,b\n9,a,b"),
    ] {
        assert_eq!(summary(&read(reader, text)), AB, "{text}");
    }
    for (reader, text, words) in [
        (reader().drop("x"), ",a,b\na,1,3", "no column 'x': choose from a, b"),
        (reader().drop("x"), "from,to\na,b", "no column or state 'x'"),
        (reader().reward_column("a"), ",a,b\na,1,3", "has a row"),
        (reader().reward_column("c"), ",a,b,c\na,1,3,NA", "line 2: in the column 'c'"),
        (reader().columns("x", "to", None), "from,to\na,b", "no column 'x': choose from from, to"),
        (reader().columns("to", "to", None), "from,to\na,b", "chosen twice"),
    ] {
        let message = reader.read(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    let chain = read(
        reader().reward_column("Cost").reward_column("Years"),
        "Years,State,a,b,Cost\n1/2,a,1,3,-4\n0,b,0,0,",
    );
    let amounts = ["Cost", "Years"].map(|name| chain.state_reward(name, "a").unwrap().to_string());
    assert_eq!((summary(&chain), amounts), (AB.into(), ["-4".into(), "1/2".into()]));
}

#[test]
fn a_table_of_states() {
    let with = |table: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, table).unwrap();
        Reader::new().states(&file).read(b"from,to\na,b\nb,c").map(|loaded| loaded.chain)
    };
    let chain = with(
        "Rooms\n\n;state;cost;floor;lit;dry\n0;b;0,5;upper;yes;no\n1;a;2;upper;no;NA\n2;c;;c;;",
    )
    .unwrap();
    assert_eq!(
        chain.absorption().reward("cost").from("a").unwrap().reward().unwrap().to_string(),
        "5/2"
    );
    assert_eq!(chain.labels().collect::<Vec<_>>(), ["upper", "c", "yes", "lit=no", "dry=no"]);
    assert_eq!(chain.label("upper").unwrap().collect::<Vec<_>>(), ["a", "b"]);
    assert!(notes(&with("room,cost\na,1\nb,1\nTotal,2").unwrap()).contains("no row for 'c'"));
    for (table, words) in [
        ("state,cost\na,1\nc,1", "no row for 'b'"),
        ("state,cost\na,1\nB,1", "line 3: there is no state 'B': did you mean 'b'?"),
        ("state,cost\na,1\nb,1\na,2", "line 4: 'a' has a second row"),
        ("state,cost\na,1\nb,l\nc,1", "line 3: in the column 'cost', 'l' is not a number"),
        ("state,cost\na,1\nb,NA", "'NA' is a missing value"),
        ("state,cost\na,1,5\nb,1", "more cells"),
        ("state;cost\na;2.000\nb;1", "'2.000'"),
        ("", "needs a header"),
    ] {
        let message = with(table).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn frames_from_pandas() {
    assert_all_read(
        AB,
        &[
            r#"{"columns":["a","b"],"index":["a"],"data":[[1,3]]}"#,
            r#"{"columns":["a","b"],"index":[0,1],"data":[[1,3],[null,null]]}"#,
            r#"{"columns":["a","b"],"data":[[0.25,0.75],[0,1]]}"#,
            r#"[{"a":1,"b":3},{"a":0,"b":0}]"#,
            r#"[{"from":"a","a":1,"b":3}]"#,
            r#"{"schema":{"fields":[]},"data":[{"index":"a","a":1,"b":3}]}"#,
            r#"{"schema":{},"data":[{"index":0,"from":"a","to":"a","n":1},{"index":1,"from":"a","to":"b","n":3}]}"#,
            r#"{"columns":["from","to","n"],"index":[0,1],"data":[["a","a",1],["a","b",3]]}"#,
            r#"{"from":{"0":"a","1":"a"},"to":{"0":"a","1":"b"},"n":{"0":1,"1":3}}"#,
            r#"{"0":{"from":"a","to":"a","n":1},"1":{"from":"a","to":"b","n":3}}"#,
            r#"{"from":["a","a"],"to":["a","b"],"n":[1,3]}"#,
            r#"[["a","a",1],["a","b",3]]"#,
            "{\"from\":\"a\",\"to\":\"a\",\"n\":1}\n{\"from\":\"a\",\"to\":\"b\",\"n\":3}\n",
        ],
    );
    assert_all_read("source: 0 1 | target: 0 1", &[r#"{"source":{"target":1},"target":{}}"#]);
    assert_refused(&[
        (r#"{"from":["a","a"],"to":["a"]}"#, "not those of the first"),
        (r#"{"columns":["a"],"index":["a","b"],"data":[[1]]}"#, "differ in length"),
        (r#"[{"a":null,"b":3}]"#, "orient='split'"),
        (r#"[{"a":7,"b":3,"c":1}]"#, "orient='split'"),
    ]);
}

#[test]
fn matrix_market_and_matlab() {
    let market = |rest: &str| format!("%%MatrixMarket matrix {rest}");
    assert_all_read(
        "1: 1/4 3/4 | 2: 0 1",
        &[
            &market("coordinate real general\n%\n2 2 2\n1 1 2.5E-1\n1 2 .75"),
            &market("array integer general\n2 2\n1\n0\n3\n0"),
        ],
    );
    assert_all_read(
        "1: 1/2 1/2 | 2: 1 0",
        &[
            &market("coordinate pattern symmetric\n2 2 2\n1 1\n2 1"),
            &market("array integer symmetric\n2 2\n3\n3\n0"),
        ],
    );
    assert_all_read(
        "0: 1/4 3/4 | 1: 0 1",
        &[
            "[1 3; 0 0]",
            "% it's P\nP = [1/4, 3 / 4 % stay; go\n 0 ...\n 1;\n];\ndisp(P(1, :))",
            "mc = dtmc([.25 .75; 0 1]);",
        ],
    );
    assert_refused(&[
        (&market("coordinate complex general\n1 1 0"), "not read"),
        (&market("coordinate real general\n2 3 0"), "line 2: '2 3 0' is not the size of a square"),
        (&market("coordinate real general\n2 2 1\n0 1 1"), "line 3"),
        (&market("coordinate real general\n2 2 2\n1 2 1"), "2 entries, but 1 follow"),
        (&market("coordinate real general\n99999999 99999999 0"), "over the limit"),
        ("P = [1 3; 0]", "row 1 has 1 entries"),
        ("P = [1 3; 0 0", "never closed"),
    ]);
}

#[test]
fn other_kinds_are_refused_by_name() {
    for (bytes, kind) in [
        (&b"PAR1\x15\0"[..], "parquet"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (b"PK\x03\x04\0\0arr_0.npy", ".npz"),
        (b"PK\x03\x04\0\0chain.csv", "zip archive"),
        (b"MATLAB 5.0 MAT-file\0", ".mat"),
        (b"<?xml version='1.0'?>\n<graphml>", "GraphML"),
        (b"a b {'weight': 2}\n", "to_pandas_edgelist"),
        (b"<COOrdinate sparse array\n\twith 1 stored elements>\n(0, 1)\t2\n", "mmwrite"),
        (b"structure(c(1, 0, 3, 0), dim = c(2L, 2L))\n", "write.csv"),
        (b"2 x 2 sparse Matrix of class \"dgCMatrix\"\n  a b\na 1 3\nb . .\n", "writeMM"),
    ] {
        let message = Reader::new().read(bytes).unwrap_err().to_string();
        assert!(message.contains(kind) && !message.contains("line"), "{message}");
    }
    assert_all_read("PAR1: 0 1 | PAR2: 0 1", &["PAR1,PAR2\n0,1\n0,0"]);
}

#[test]
fn a_slip_is_found_among_many_loose_names() {
    // A name's halves are alike, so any two names differ in two places.
    let name = |number: usize| {
        let half: String = (0..4)
            .map(|place| char::from(b'a' + (number / 20_usize.pow(place) % 20) as u8))
            .collect();
        format!("{half}z{half}")
    };
    let mut text = String::from("from,to\n");
    (0..10_000)
        .for_each(|pair| writeln!(text, "{},{}", name(2 * pair), name(2 * pair + 1)).unwrap());
    assert_eq!(read(Reader::new(), &text).state_count(), 20_000);
    assert_refused(&[(&format!("{text}{}y,end", name(777)), "line 10002")]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn damaged_files_never_panic_and_the_plain_reading_is_offered_only_if_it_works(
        text in prop::sample::select(&[
            "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 1\n2 1 3\n",
            "P = [1 3 % a\n 0 ...\n 1]';\nP(1, 2) = 4;",
            "P = np.array([[-2, 2], [1, -1]])\nP = P.T",
            r#"{"columns":["a","b"],"index":["a","b"],"data":[[80,60],[20,40]]}"#,
            r#"{"from":{"0":1,"1":1.0},"to":{"0":"NA","1":2},"n":{"0":1,"1":3}}"#,
            "x;To_a;To_b;Cost\nFrom_a;2.000;3;4\nFrom_b;33;67;0",
            "Cave Lobby 0.333\nCave Cave 0.666\ncave Dead 1",
        ]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, "[]\\[{}\",;:\n %'.0-9a-]{0,3}"), 1..3),
    ) {
        let mut text = text.to_string();
        for (place, removed, inserted) in edits {
            let start = place.index(text.len() + 1);
            text.replace_range(start..(start + removed).min(text.len()), &inserted);
        }
        let remedies = text.parse::<Chain>().err().map(|error| error.remedies()).unwrap_or_default();
        if remedies.iter().any(|remedy| remedy.action.to_string() == "use `as_is(true)`") {
            prop_assert!(Reader::new().as_is(true).read(text.as_bytes()).is_ok());
        }
    }

    #[test]
    fn just_the_names_one_slip_apart_are_doubted(start in "[abé]{4,5}", end in "[abé]{4,5}") {
        let is_refused = format!("from,to\n{start},x\nx,{end}").parse::<Chain>().is_err();
        prop_assert_eq!(is_refused, strsim::osa_distance(&start, &end) == 1);
    }
}

#[test]
fn the_total_of_a_generator_row_may_show_the_error_of_floats() {
    let table = |total| format!(",a,b,c,Sum\na,-0.3,0.1,0.2,{total}\n");
    let chain = read(Reader::new(), &table("2.77555756156289e-17"));
    assert_eq!(chain.absorption().from("a").unwrap().steps().to_string(), "10/3");
    assert!(table("0.001").parse::<Chain>().is_err());
}
