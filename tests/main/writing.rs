//! What the writers put down, and what they own up to.

use absorb::format::{Format, Reader, Writer};
use absorb::generate::Fitter;
use absorb::{Chain, WeightKind};

const PUMP: &str = r#"{"continuous": true, "moves": {"up": {"up": 1, "down": "1/3"}, "down": {"up": 2, "off": 0.5}},
    "rewards": {"power": {"up": 4, "off": 1}}, "transition_rewards": {"repairs": {"down": {"up": 1}}}}"#;

const DIE: &str = "from,to,weight,points\nroll,roll,1,-2\nroll,roll,2,1\nroll,stop,1,0\n";

/// The file, and the note or nothing.
fn written(chain: &str, writer: Writer) -> (String, String) {
    let mut bytes = Vec::new();
    let note = writer.write(&chain.parse().unwrap(), &mut bytes).unwrap();
    (String::from_utf8(bytes).unwrap(), note.map(|note| note.to_string()).unwrap_or_default())
}

fn refusal(text: &str) -> String {
    text.parse::<Chain>().unwrap_err().to_string()
}

#[test]
fn repeats_are_kept_even_if_their_mean_is_zero() {
    let (json, _) = written(DIE, Writer::new(Format::Json));
    let repeats = r#"[{"share": "1/3", "amount": "-2"}, {"share": "2/3", "amount": "1"}]"#;
    assert!(json.contains(r#""version": 2"#) && json.contains(repeats), "{json}");
    assert_eq!(written(&json, Writer::new(Format::Edges)), (DIE.into(), String::new()));
    assert!(written(DIE, Writer::new(Format::Drn)).1.contains("repeats"));

    assert!(refusal(&json.replace("2/3", "1/3")).contains("the shares of the repeats sum to 2/3"));
    assert!(refusal(&json.replace("1/3", "0").replace("2/3", "1")).contains("make each positive"));
    assert!(refusal(&json.replace("share", "part")).contains(r#"write {"share""#));
    assert!(refusal(&json.replace(r#"["3", "1"]"#, "[0, 1]")).contains("no move from 'roll' to"));
    assert!(refusal(&json.replace(": 2,", ": 4,")).contains("upgrade absorb"));
}

#[test]
fn rewards_that_split_a_move_differently_share_its_lines() {
    let split = |first| {
        format!(
            r#"{{"a": {{"b": [{{"share": "{first}/6", "amount": 1}}, {{"share": "{}/6", "amount": 2}}]}}}}"#,
            6 - first
        )
    };
    let json = format!(
        r#"{{"moves": {{"a": {{"b": 1}}}}, "transition_rewards": {{"x": {}, "y": {}}}}}"#,
        split(2),
        split(3)
    );
    let expected = "from,to,weight,x,y\na,b,1/3,1,1\na,b,1/6,2,1\na,b,1/2,2,2\n";
    assert_eq!(written(&json, Writer::new(Format::Edges)).0, expected);
}

#[test]
fn each_format_shows_rates_in_its_own_way() {
    let (list, note) = written(PUMP, Writer::new(Format::Edges));
    let lines = "up,up,1,3,0\nup,down,1/3,3,0\ndown,up,2,0,1\ndown,off,1/2,0,0\noff,off,1,1,0\n";
    assert_eq!(list, format!("from,to,rate,power,repairs\n{lines}"));
    assert!(note.contains("time in a state"));

    let (table, note) = written(PUMP, Writer::new(Format::Table));
    assert_eq!(table, "state,up,down,off\nup,-1/3,1/3,0\ndown,2,-5/2,1/2\noff,0,0,0\n");
    assert!(note.contains("from a state to itself"));

    let (drn, _) = written(PUMP, Writer::new(Format::Drn).digits(2));
    assert!(drn.starts_with("@type: CTMC") && drn.contains("state 0 !1.33 [4, 0] init"), "{drn}");
    assert_eq!(drn.parse::<Chain>().unwrap().weight_kind(), WeightKind::Rates);

    let still: Chain = r#"{"continuous": true, "matrix": [[3]]}"#.parse().unwrap();
    let error = Writer::new(Format::Literal).write(&still, Vec::new()).unwrap_err();
    assert!(error.to_string().contains("cannot show that it holds rates"));
    assert!(refusal(r#"{"continuous": "yes", "matrix": [[3]]}"#).contains("write true or false"));
}

#[test]
fn probabilities_sum_to_one_in_every_row() {
    let literal = || Writer::new(Format::Literal).probabilities(true);
    assert_eq!(written("[[1, 2], [0, 0]]", literal()).0, "[\n  [1/3, 2/3],\n  [0, 1],\n]\n");
    let (jumps, note) = written(PUMP, literal());
    assert_eq!(jumps, "[\n  [0, 1, 0],\n  [4/5, 0, 1/5],\n  [0, 0, 1],\n]\n");
    assert!(note.contains("without times or rewards"));
}

#[test]
fn decimals_are_rounded_only_where_they_must_be() {
    let literal = |digits| Writer::new(Format::Literal).digits(digits);
    let eighths = "[[1, 7], [0, 0]]";
    assert_eq!(
        written(eighths, literal(9)),
        ("[\n  [0.125, 0.875],\n  [0, 1],\n]\n".into(), "".into())
    );
    let (text, note) = written(eighths, literal(2));
    assert!(text.contains("[0.12, 0.88]") && note.contains("rounded to 2"));
    assert!(written("[[1e400, 3], [0, 0]]", literal(2)).0.contains("[1.0, 3.0e-400]"));
    let (thirds, note) = written("[[1, 1, 1], [0, 0, 0], [0, 0, 0]]", literal(1));
    let back = Reader::new().normalize(true).read(thirds.as_bytes()).unwrap().chain;
    assert!(note.contains("`normalize"));
    assert_eq!(back.absorption().from(0).unwrap().steps().to_string(), "3/2");
    assert!(literal(0).write(&eighths.parse().unwrap(), Vec::new()).is_err());
}

#[test]
fn prism_gets_decimals_or_is_told_to_be_exact() {
    let tra = || Writer::new(Format::Tra);
    let exact = written("[[1, 79], [0, 0]]", tra());
    assert_eq!(exact, ("2 3\n0 0 0.0125\n0 1 0.9875\n1 1 1\n".into(), "".into()));
    let (text, note) = written("[[1, 2], [1, 1]]", tra());
    assert!(text.contains("0 0 1/3") && text.contains("1 0 0.5") && note.contains("-exact"));
    let (text, note) = written("[[1, 2], [1, 1]]", tra().digits(17));
    assert!(!text.contains('/') && !note.contains("-exact"));
}

#[test]
fn symbols_are_labels_that_a_file_need_not_list() {
    let mut fitter = Fitter::new(2.try_into().unwrap());
    ["a b $", "b a $"].into_iter().for_each(|line| fitter.add(line.split(' ')));
    let fitted = fitter.finish().unwrap();
    let json = serde_json::to_string(&fitted).unwrap();
    assert!(json.starts_with(r#"{"version":1"#) && !json.contains("labels"));
    for chain in [&fitted, &json.parse().unwrap()] {
        assert_eq!(chain.labels().collect::<Vec<_>>(), ["a", "b", "$"]);
        assert_eq!(chain.label("$").unwrap().collect::<Vec<_>>(), ["b$", "a$"]);
    }
    let widened = serde_json::to_string(&fitted.with_label("$", ["ab"]).unwrap()).unwrap();
    assert_eq!(widened.parse::<Chain>().unwrap().label("$").unwrap().count(), 3);
}

#[test]
fn moves_need_no_list_of_states() {
    let states = |text: &str| text.parse::<Chain>().unwrap().states().collect::<Vec<_>>().join(" ");
    assert_eq!(states(r#"{"moves": {"a": {"b": 1}}, "start": "b"}"#), "a b");
    assert_eq!(states(r#"{"moves": {"a": 1}, "a": {"b": 1}}"#), "moves a b");
}
