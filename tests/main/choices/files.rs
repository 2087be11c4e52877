//! A process is the same after each format that can hold it.

use absorb::format::{Format, Reader, Writer};
use absorb::{Chain, Process};

use super::oracle::Game;

fn written(process: &Process, format: Format) -> String {
    let mut text = Vec::new();
    Writer::new(format).write_process(process, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The value of each action of the first state.
fn values(process: &Process) -> Vec<String> {
    let best = process.maximize().reward("gold").discount_rate(1).actions().from("0").unwrap();
    best.actions().map(|(action, value)| format!("{action}: {value}")).collect()
}

#[test]
fn a_process_is_read_back() {
    for seed in 0..100 {
        let process = Game::random(seed).process();
        for format in [Format::Json, Format::Edges, Format::Drn] {
            let text = written(&process, format);
            let read = Reader::new().format(format).read_process(text.as_bytes()).expect(&text);
            assert_eq!(values(&read), values(&process), "{text}");
            if format == Format::Json {
                assert_eq!(written(&read, format), text);
                assert!(text.contains("\"version\": 3"));
            }
        }
    }
}

#[test]
fn a_saved_policy_makes_the_same_chain() {
    let (process, folder) = (Game::random(4).process(), tempfile::tempdir().unwrap());
    let policy =
        process.maximize().reward("gold").long_run().policy().from("0").unwrap().policy().unwrap();
    policy.write_csv(std::fs::File::create(folder.path().join("policy.csv")).unwrap()).unwrap();
    let reader = Reader::new().policy(folder.path().join("policy.csv"));
    let read = reader.read(written(&process, Format::Json).as_bytes()).unwrap().chain;
    assert_eq!(format!("{read:?}"), format!("{:?}", policy.chain().unwrap()));
}

#[test]
fn an_error_names_the_state_and_the_action() {
    for (lines, words) in [
        ("a,go,b,0.5\na,go,c,0.25\na,rest,a,1", "sum"),
        ("a,go,b,-1\na,rest,a,1", "negative"),
        ("a,go,b,0\na,rest,a,1", "no moves"),
        ("a,go,b,#N/A\na,rest,a,1", "#N/A"),
    ] {
        let error =
            format!("from,action,to,weight\n{lines}").parse::<Process>().unwrap_err().to_string();
        assert!([words, "'a", "go"].iter().all(|word| error.contains(word)), "{error}");
    }
    let error = "from,action,to,weight\na,go,b,1\na,rest,a,1".parse::<Chain>().unwrap_err();
    assert!(error.to_string().contains("MDP"));
}

#[test]
fn a_saved_policy_under_a_horizon_may_go_on_after_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "state,action,steps_left\na,wait,2\na,go,1").unwrap();
    let reader = Reader::new().policy(file.path()).then(absorb::Then::Last);
    let chain = reader.read(b"from,action,to\na,wait,a\na,go,a\na,go,b").unwrap().chain;
    assert_eq!(chain.absorption().from("a").unwrap().steps().to_string(), "3");
}

#[test]
fn actions_under_another_heading_are_never_added_up() {
    let chance = |reader: Reader, list: &str| {
        let process = reader.read_process(list.as_bytes()).map_err(|error| error.to_string())?;
        Ok::<_, String>(process.maximize().target(["W"]).from("A").unwrap().value().to_string())
    };
    let bets = "from,bet,to,count\nA,1,W,3\nA,1,L,7\nA,2,W,6\nA,2,L,4";
    assert!(
        chance(Reader::new(), bets).unwrap_err().contains("no column is headed as the actions")
    );
    assert_eq!(chance(Reader::new().action("bet"), bets).unwrap(), "3/5");
    assert_eq!(chance(Reader::new().as_is(true), bets).unwrap(), "9/20");
    let unclear = chance(Reader::new().action("bet"), "now,bet,then,count\n0,1,1,3\n0,2,1,4");
    assert!(unclear.unwrap_err().contains("which columns are from and to"));
    let sure = "from,action,to,cost\nA,left,L,1\nA,right,W,5";
    assert_eq!(chance(Reader::new().reward_column("cost"), sure).unwrap(), "1");
}
