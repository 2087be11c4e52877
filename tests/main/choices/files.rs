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
