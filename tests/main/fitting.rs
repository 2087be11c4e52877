//! Example sequences as people keep them: each form is read right, or refused with advice that works.

use absorb::format::{Examples, Occurrences, Sequences};
use absorb::{Chain, Error};
use proptest::prelude::*;

use crate::support::{run, seeded};

/// The fitted moves and starts on one line if there are any, and what was said.
fn fit(options: &str, input: &str) -> (Option<String>, String) {
    let arguments: Vec<_> =
        ["absorb", "fit", "-"].into_iter().chain(options.split_whitespace()).collect();
    let (status, json, said) = run(".", &arguments, input);
    let summary = |chain: Chain| {
        let mut parts = Vec::new();
        for from in chain.ids() {
            let name = |state| chain.name(state);
            parts.extend(
                chain.weights(from).map(|(to, n)| format!("{}:{}={n}", name(from), name(to))),
            );
        }
        parts.extend(
            chain.start().into_iter().map(|(state, p)| format!("^{}={p}", chain.name(state))),
        );
        parts.sort();
        parts.join(" ")
    };
    assert!(matches!(status, Some(0 | 1)), "{said}");
    ((status == Some(0)).then(|| summary(json.parse().unwrap())), said)
}

#[track_caller]
fn assert_fits(options: &str, input: &str, expected: &str) {
    let (found, said) = fit(options, input);
    assert_eq!(found.as_deref(), Some(expected), "{input}\n{said}");
}

#[track_caller]
fn assert_refused(options: &str, input: &str, words: &str) {
    let (found, said) = fit(options, input);
    assert!(found.is_none() && said.contains(words), "{input}\n{said}");
}

const COLUMNS: &str = "--id who --time when --state tier";

#[test]
fn a_log_is_put_in_order_of_time() {
    for [first, second, third] in [
        ["9", "10", "1e2"],
        ["-1", "-0.5", "0.3"],
        ["1700000000000000001", "1700000000000000002", "1700000000000000003"],
        ["\"9,5\"", "10", "\"1.000,5\""],
        ["2023-12", "2024-01", "2024-01-02"],
        ["2023/12", "2024/01", "2024/02"],
        ["2024-W09", "2024-W10", "2024-W10-2"],
        ["2024-01-31", "2024-01-31 09:30", "2024-01-31T09:30:00.5"],
        ["2024-01-31T10:00+02:00", "2024-01-31 09:00:00 UTC", "2024-01-31T04:30-05"],
        ["2024/01/31", "2024/02/01", "20240202T0930"],
        ["09:30", "09:30:01", "10:00"],
    ] {
        let log = format!("who,when,tier\nx,{third},c\ny,{first},a\nx,{first},a\nx,{second},b\n");
        assert_fits(COLUMNS, &log, "^a=1 a:b=1 b:c=1");
    }
}

#[test]
fn a_log_may_be_saved_in_many_ways() {
    for log in [
        "WHO;When;Tier\r\nx;2;b\r\n;;\r\nx;1;a\r\n",
        "Members\n\n,tier,who,when,\n0,\"a\",x,1,\n1, b ,x,2,\n",
        "who\twhen\ttier\tremark\nx\t1\ta\tnew, by post\nwho\twhen\ttier\tremark\nx\t2\tb\t\n",
        "```csv\nwho,when,tier\nx,1,a\nx,2,b\n```\n",
        "# by hand\nwho  when tier\nx    1    a\nx    2    b\n",
    ] {
        assert_fits(COLUMNS, log, "^a=1 a:b=1");
    }
    assert_fits(
        "--id who --state tier",
        "who,tier\nx,a\ny,b\nx,b\ny,c",
        "^a=1/2 ^b=1/2 a:b=1 b:c=1",
    );
    assert_fits(
        "--state sky",
        "Oslo\nsky\nfog, dense\nsun\n#N/A\nrain\n\nsun",
        "^fog, dense=1 fog, dense:sun=1",
    );
}

#[test]
fn a_log_with_no_clear_order_is_refused_by_its_line() {
    for (line, words) in [
        ("x,,b", "line 3: this line has no 'when'"),
        ("NA,2,b", "line 3: this line has no 'who'"),
        ("x,01/02/2024,b", "'01/02/2024' is not a time"),
        ("x,01/2024,b", "'01/2024' is not a time"),
        ("x,1/31,b", "'1/31' is not a time"),
        ("x,2024-02-30,b", "is not a time"),
        ("x,2024-02-01,b", "but the first time is a number"),
        ("x,\"1,000\",b", "thousands separator"),
        ("x,1e30,b", "over the limit"),
        ("x,2", "2 cells under 3 headings"),
        ("x,2,b,c", "4 cells under 3 headings"),
        ("x,2,\"b\nx,3,c", "close its quotes"),
    ] {
        assert_refused(COLUMNS, &format!("who,when,tier\nx,1,a\n{line}\n"), words);
    }
    assert_refused(COLUMNS, "who,when,tier\nx,2024-01-01,a\nx,2024-01-02T00:00Z,b", "one way");
    assert_refused(COLUMNS, "Members\nwho,day,tier\nx,1,a", "choose from who, day, tier");
    assert_refused("--state tier", "tier,tier\na,b", "two columns are named");
    assert_refused("--state tier --id tier", "who,tier\na,b", "asked for twice");
}

#[test]
fn lines_of_one_time_keep_the_order_of_the_file() {
    let log = "who,when,tier\nx,1,a\ny,1,c\nx,2,b\ny,2,d\n";
    assert_refused("--time when --state tier", log, "--id who");
    assert_refused("--time when --state tier", "when,tier\n1,a\n1,b", "--id COLUMN");
    assert_fits("--time when --state tier --as-is", log, "^a=1 a:c=1 b:d=1 c:b=1");
    assert!(!fit(COLUMNS, log).1.contains("same time"));
    assert!(fit(COLUMNS, &format!("{log}y,2,e")).1.contains("such as 'y'"));
}

#[test]
fn a_state_in_two_spellings_is_refused() {
    for other in ["FREE", "free.", "ｆｒｅｅ"] {
        let log = format!("tier\nfree\n{other}\nfree");
        assert_refused("--state tier", &log, &format!("line 3: 'free' and '{other}' differ only"));
        assert!(fit("--state tier --as-is", &log).0.unwrap().contains(&format!("free:{other}=1")));
    }
    assert_refused("--order 2", "free,Free,FREE", "spell them alike");
    assert_eq!(fit("--state rating", "rating\nAA\nAA-\nAA").1, "");
    assert_fits("", "AA,Aa,aa", "AA:Aa=1 Aa:aa=1 ^AA=1");
}

#[test]
fn arrows_between_words_separate_states() {
    for path in
        ["Paid Search > buy", "Paid Search->buy", "Paid Search --> buy", "\"Paid Search→buy\""]
    {
        assert_fits("", &format!("{path}\nbuy"), "Paid Search:buy=1 ^Paid Search=1/2 ^buy=1/2");
    }
    assert_fits("", "AA->AA-->A", "AA-:A=1 AA:AA-=1 ^AA=1");
    assert_fits("", "ok > >90 days > null", ">90 days:null=1 ^ok=1 ok:>90 days=1");
    assert_fits("", "/ > /cart", "/:/cart=1 ^/=1");
    assert_fits("", "#.->.#", "#:.=1 -:>=1 .:#=1 .:-=1 >:.=1 ^#=1");
    assert_fits("", "T T > T T", ">:T=1 T:>=1 T:T=2 ^T=1");
    assert_fits("", "ww>ww", ">:w=1 ^w=1 w:>=1 w:w=2");
}

#[test]
fn paths_are_weighted_by_their_counts() {
    let table = "path;won;lost\nmail > search;3;\nsearch;1;4\nnever > seen;0;0\n";
    assert_fits("--paths path", "path\nmail>buy\nbuy", "^buy=1/2 ^mail=1/2 mail:buy=1");
    assert_fits("--paths path --count won", table, "^mail=3/4 ^search=1/4 mail:search=3");
    let both = "^mail=3/8 ^search=5/8 mail:search=3 search:lost=4 search:won=4";
    assert_eq!(fit("--paths path --ends won,lost", table), (Some(both.into()), String::new()));
    assert_fits("--paths name --count n --end $", "name,n\nab,2.0\n,7", "^a=1 a:b=2 b:$=2");
    assert_refused(
        "--paths path --count n",
        "path,n\nTotal,1\na > b,1\nTotal,2",
        "line 4: 'Total'",
    );
    assert_fits("--paths path --count n", "path,n\nTotal,1\na > b,1", "^Total=1/2 ^a=1/2 a:b=1");
    let most = format!("path,n\na > b,{0}\na > b,{0}", u64::MAX);
    assert_fits("--paths path --count n", &most, "^a=1 a:b=36893488147419103230");
    for count in ["1.5", "-1", "NA", "", "100%", "1e20"] {
        let table = format!("path,n\na > b,{count}");
        assert_refused("--paths path --count n", &table, "line 2: in the column 'n'");
    }
}

#[test]
fn no_move_crosses_a_missing_value() {
    for (options, input) in [
        ("", "a,b,,b,a"),
        ("", "NA,a,b,NaN,lone,N/A,b,a"),
        ("", "a b NA b a"),
        ("", "a > b > > b > a"),
        ("--by lines", "a\rb\r\rb\ra\r"),
        ("--state s", "t,s\n1,a\n2,b\n3,#N/A\n4,b\n5,a"),
    ] {
        let (moves, said) = fit(options, input);
        assert_eq!(moves.as_deref(), Some("^a=1 a:b=1 b:a=1"), "{input}");
        assert!(said.contains("no move crosses"), "{input}");
    }
    assert_eq!(fit("--end $", "a,\tb,,\n,,,"), (Some("^a=1 a:b=1 b:$=1".into()), String::new()));
    assert_fits("--end $", "a,b,NA\nNA,NA", "^a=1 a:b=1");
    assert_fits("--order 2", "a,b,,c,d", "^a=1 a:ab=1 c:cd=1");
    assert!(fit("", "EU,NA,EU,EU").1.contains("pass --keep-na if 'NA' is a state"));
    assert_fits("--keep-na", "EU,NA", "EU:NA=1 ^EU=1");
    assert_fits("", "\"a, b\",c", "^a, b=1 a, b:c=1");
}

#[test]
fn each_way_out_of_a_doubt_gives_its_reading() {
    let log = "who,when,tier\nx,2,b\nx,1,a\n";
    let paths = "path,n\nad > buy,2\n";
    for (input, advice, options, expected) in [
        (log, "--state COLUMN --id COLUMN --time COLUMN", COLUMNS, "^a=1 a:b=1"),
        (
            log,
            "--by cells",
            "--by cells",
            "1:a=1 2:b=1 ^who=1/3 ^x=2/3 when:tier=1 who:when=1 x:1=1 x:2=1",
        ),
        (paths, "--paths COLUMN", "--paths path --count n", "^ad=1 ad:buy=2"),
        ("path\nad > buy", "--paths COLUMN", "--paths path", "^ad=1 ad:buy=1"),
        ("a,1 > b,2", "--by arrows", "--by arrows", "^a,1=1 a,1:b,2=1"),
        ("mail>buy", "--by arrows", "--by arrows", "^mail=1 mail:buy=1"),
        ("abc>a", "--by characters", "--by characters", ">:a=1 ^a=1 a:b=1 b:c=1 c:>=1"),
        ("12\n10\n11", "--by lines", "--by lines", "10:11=1 12:10=1 ^12=1"),
        ("H\nT\nT", "--by lines", "--by lines", "H:T=1 T:T=1 ^H=1"),
        ("go on\nstop\ngo on", "--by words", "--by words", "^go=2/3 ^stop=1/3 go:on=2"),
        (
            "light rain\nsun\nlight rain",
            "--by lines",
            "--by lines",
            "^light rain=1 light rain:sun=1 sun:light rain=1",
        ),
        ("sky\nsun\nfog\nsun", "--state sky", "--state sky", "^sun=1 fog:sun=1 sun:fog=1"),
        ("new\non\non\non", "--by lines --as-is", "--by lines --as-is", "^new=1 new:on=1 on:on=2"),
        ("a bit wet,dry", "--by cells", "--by cells", "^a bit wet=1 a bit wet:dry=1"),
        ("a b c, a b c", "--by cells", "--by cells", "^a b c=1 a b c:a b c=1"),
        ("a b c,d", "--by words", "--by words", "^a=1 a:b=1 b:c,d=1"),
        ("# a\na b", "looks like a comment", "--as-is", "#:a=1 ^#=1/2 ^a=1/2 a:b=1"),
        ("u1 a\nu2 a b", "remove that column", "--by words", "^u1=1/2 ^u2=1/2 a:b=1 u1:a=1 u2:a=1"),
    ] {
        assert_refused("", input, advice);
        assert_fits(options, input, expected);
    }
    assert_refused("--by lines", "sky\nsun\nfog\nsun", "--state sky instead if it is a heading");
    assert_refused("--paths path", "path;n\na bit wet,dry;1", "--by cells");
}

#[test]
fn tables_are_not_taken_for_sequences() {
    for table in [
        "m1,1,free\nm1,2,paid\nm2,1,free",
        "m1,free\nm1,paid\nm2,free\nm2,free",
        "31/01/2024;1\n01/02/2024;2\n02/02/2024;1",
        "Members,,\n\nid,day,state\n1,1,2\n1,2,1\n2,1,1",
        "1,1,0\n1,2,1\n1,3,1\n2,1,0\n2,2,0",
        "1 0\n2 1\n3 1\n4 0\n5 0",
        "day sky\n1 sun\n2 fog\n",
        "id,2023,2024\nu1,A,B\nu2,B,B",
    ] {
        assert_refused("", table, "looks like a log");
    }
    assert_refused("", "u1,A,B,A\nu2,B\nu3,A,A", "remove that column");
}

#[test]
fn ordinary_examples_meet_no_doubt() {
    for examples in [
        "ana\nnan\nanna\nada\nana",
        "####\n#..#\n#..#\n#..#\n####",
        "0101\n0011\n1100",
        "1,2,3\n2,3,1\n3,3,3",
        "start,1,2,end\nstart,2,2,end\nstart,1,1,end",
        "ad,visit,buy\nmail,visit,quit\nad,visit,quit",
        "the cat sat\na dog ran\na hen ran",
        "Well, the cat sat on 1,000 mats\nand then, at last, it ran off to the barn",
        "# # . #\n# . . #",
        "up down\ndown up\nup down\nup down",
        "so x > y holds for them all\nand it is so on each day\nbut not so in the night",
    ] {
        let (moves, said) = fit("", examples);
        assert!(moves.is_some_and(|moves| !moves.contains("so x")), "{examples}\n{said}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_text_makes_a_panic(
        text in "(s,t\n|s\n)?(a|bé|NA|1|-2|2024-01-31|[,;\t \"'\\[#>→]|->|\r|\n|\n){0,24}",
        form in 0..4,
    ) {
        let mut sequences = Sequences::new();
        let (state, other) = (String::from("s"), String::from("t"));
        sequences.examples = match form {
            0 => Examples::Log { state, id: None, time: Some(other) },
            1 => Examples::Paths { column: state, occurrences: Occurrences::Count(other) },
            2 => Examples::Paths { column: state, occurrences: Occurrences::Once },
            _ => Examples::Lines,
        };
        match sequences.fit(text.as_bytes()) {
            Ok(chain) => prop_assert!(chain.sampler().length(2).from_start().is_ok()),
            Err(error) => prop_assert!(matches!(error, Error::Format { .. }), "{}", error),
        }
    }
}

#[test]
fn a_log_has_no_use_for_its_other_columns() {
    let rows = |rows: &str| rows.replace(' ', "\n");
    for (log, advice) in [
        ("CustomerID,tier 1,a 1,b 2,a", "--id CustomerID"),
        ("x,tier u1,a u2,a u1,b", "--id x"),
        ("x,tier ann,a ann,b bob,a bob,a", "--id x"),
        ("week,tier 2,a 1,b", "--time week"),
        ("x,tier 2024-02,a 2024-01,b", "--time x"),
        ("x,tier 03/03/2024,a 02/02/2024,b", "sort the lines"),
    ] {
        assert_refused("--state tier", &rows(log), advice);
    }
    for log in [
        "year,month,tier 2023,12,a 2024,1,b",
        "id,heat,tier 1,9,a 2,8,b",
        "x,tier 13/01/2024,a 01/02/2024,b",
    ] {
        assert_fits("--state tier", &rows(log), "^a=1 a:b=1");
    }
    assert_fits("--state tier --where who=y", &rows("who,tier x,c y,a x,c y,b"), "^a=1 a:b=1");
}

#[test]
fn numbers_that_could_be_dates_must_come_in_their_order() {
    for (earlier, later) in
        [("12.2023", "01.2024"), ("2024.9", "2024.10"), ("31012024", "01022024")]
    {
        assert_refused(
            "--state s --time t",
            &format!("t,s\n{earlier},a\n{later},b"),
            "could be dates",
        );
    }
    for (earlier, later) in [
        ("2023.5", "2024.25"),
        ("Q4 2023", "2024-Q1"),
        ("9:30", "10:05"),
        ("2024.1.9", "2024.1.10 8:00"),
    ] {
        assert_fits("--state s --time t", &format!("t,s\n{later},b\n{earlier},a"), "^a=1 a:b=1");
    }
}

#[test]
fn sequences_may_run_down_columns() {
    let (headed, expected) = ("Ann,Bob\na,b\nb,a\nb,", "^a=1/2 ^b=1/2 a:b=1 b:a=1 b:b=1");
    assert_refused("", headed, "--by columns");
    for text in [headed, "a,b\nb,a\nb", ",Ann,Bob\n0,a,b\n1,b,a\n2,b,"] {
        assert_fits("--by columns", text, expected);
    }
    assert_refused("--by columns", "day,Ann\n1,a\n2,b\n3,a\n4,a", "--range");
}

#[test]
fn a_number_in_two_spellings_is_one_state() {
    for (options, input) in [
        ("--id id", "id,a,b,c\nx,1,0,1.0\ny,1,1,"),
        ("--by columns", "x,y\n1,1.0\n0,1.0\n1,"),
        ("--id id --state s", "id,s\nx,1.0\nx,-0.0\nx,1\ny,1\ny,1"),
    ] {
        assert_fits(options, input, "0:1=1 1:0=1 1:1=1 ^1=1");
    }
    assert_fits("--by words", "1 1.0 1", "1.0:1=1 1:1.0=1 ^1=1");
}
