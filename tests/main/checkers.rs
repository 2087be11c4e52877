//! Storm's and PRISM's files, as those programs write them.

use absorb::format::Reader;
use absorb::{Chain, WeightKind};

/// Opens the first of some files, which share a folder.
fn open(files: &[(&str, &str)]) -> absorb::Result<Chain> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    Chain::open(folder.path().join(files[0].0))
}

fn total(chain: &Chain, reward: &str) -> String {
    chain.absorption().reward(reward).from(0).unwrap().reward().unwrap().to_string()
}

fn rewards(chain: &Chain) -> Vec<&str> {
    chain.rewards().collect()
}

#[track_caller]
fn assert_refused(result: absorb::Result<Chain>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn drn(kind: &str, names: &str, body: &str) -> String {
    format!("@type: {kind}\n@parameters\n\n@reward_models\n{names}\n@nr_states\n2\n@model\n{body}")
}

#[test]
fn an_unnamed_reward_keeps_its_place_among_named_ones() {
    let body = "state 0 [1, 2, 3]\n\taction 0 [0, 0, 0]\n\t\t1 : 1\nstate 1\n\t\t1 : 1\n";
    for (line, names) in [
        ("a  b ", ["a", "reward", "b"]),
        (" a b ", ["reward", "a", "b"]),
        ("a b  \r", ["a", "b", "reward"]),
        ("a b", ["a", "b", "reward"]),
        ("  a   b c", ["a", "b", "c"]),
        ("reward  b ", ["reward", "reward2", "b"]),
        (" reward1  ", ["reward1_", "reward1", "reward3"]),
    ] {
        let chain: Chain = drn("DTMC", line, body).parse().unwrap();
        assert_eq!(rewards(&chain), names);
        assert_eq!(names.map(|name| total(&chain, name)), ["1", "2", "3"]);
    }
    assert_refused(drn("DTMC", "a b c d", body).parse(), "each of the 4 reward models");
    assert_refused(drn("DTMC", "a b a", body).parse(), "two rewards are named 'a'");
}

#[test]
fn a_ctmc_earns_state_rewards_by_time_and_action_rewards_by_moves() {
    let body = "state 0 !8 [1, 0] init\n\taction 0 [0, 1]\n\t\t0 : 6\n\t\t1 : 2\n\
                state 1 !1 [0, 0]\n\taction 0 [0, 0]\n\t\t1 : 1\n";
    let chain: Chain = drn("CTMC", "hours moves ", body).parse().unwrap();
    assert_eq!(chain.weight_kind(), WeightKind::Rates);
    assert_eq!([total(&chain, "hours"), total(&chain, "moves")], ["1/2", "4"]);
    assert_eq!(chain.labels().collect::<Vec<_>>(), ["init"]);

    let as_dtmc = drn("DTMC", "hours moves ", body);
    assert_refused(as_dtmc.parse(), "line 9: a state of a DTMC has no exit rate");
    assert_refused(as_dtmc.parse(), "write '@type: CTMC'");
}

#[test]
fn an_exit_rate_may_differ_from_its_rates_only_by_rounding() {
    let file = |rate| {
        drn("CTMC", "", &format!("state 0 !{rate}\n0 : 0.333333\n1 : 2.66667\nstate 1\n1 : 1"))
    };
    let chain: Chain = file("3").parse().unwrap();
    assert_eq!(chain.absorption().from(0).unwrap().steps().to_string(), "100000/266667");
    assert_refused(file("3.001").parse(), "line 9: state 0 has the exit rate 3.001");
    assert_refused(file("-3").parse(), "exit rate -3");
    let exact = |rate| file(rate).replace("@parameters", "@value_type: rational\n@parameters");
    assert_refused(exact("3").parse(), "sum to 3.000003");
    assert!(exact("3.000003").parse::<Chain>().is_ok());
}

#[test]
fn explicit_files_that_say_ctmc_hold_rates() {
    for text in ["ctmc\n0 1 0.25\n1 1 1", "# Transitions (CTMC)\n2 2\n0 1 0.25 fail\n1 1 1"] {
        let chain: Chain = text.parse().unwrap();
        assert_eq!(chain.absorption().from(0).unwrap().steps().to_string(), "4");
    }
}

#[test]
fn an_explicit_file_that_does_not_say_ctmc_holds_rates_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.tra");
    std::fs::write(&path, "3 4\n0 1 0.5\n0 2 2\n1 2 3\n2 2 1\n").unwrap();
    std::fs::write(folder.path().join("m.srew"), "3 1\n0 5\n").unwrap();
    assert_refused(Chain::open(&path), "if it is a CTMC");
    let chain = Reader::new().rates(true).open(&path).unwrap().chain;
    // State 0 lasts 2/5, and leads one time in five to state 1, which lasts 1/3.
    assert_eq!(chain.absorption().from(0).unwrap().steps().to_string(), "7/15");
    assert_eq!(total(&chain, "reward"), "2");
}

#[test]
fn interval_models_are_refused_by_name() {
    let typed = drn("DTMC\n@value_type: rational-interval", "", "");
    let in_rewards = drn("DTMC", "a", "state 0 [[1, 2]]");
    let in_moves = drn("DTMC", "", "state 0\n\taction 0\n\t\t1 : [0.5, 1]");
    let prism = ["# Transitions (IDTMC)\n1 1\n0 0 [1,1]", "1 1\n0 0 [1,1]", "dtmc\n0 0 [1, 1]"];
    for text in [&*typed, &in_rewards, &in_moves].into_iter().chain(prism) {
        assert_refused(text.parse(), "interval model");
    }
}

#[test]
fn a_state_without_moves_is_refused_until_it_gets_its_loop() {
    let in_drn = |moves| drn("DTMC", "", &format!("state 0\n\t\t1 : 1\nstate 1\n{moves}"));
    for (text, advice, mended) in [
        (&*in_drn(""), "line 11: state 1 has no moves", &*in_drn("1 : 1")),
        (&in_drn("0 : 0"), "the move '1 : 1'", &in_drn("0 : 0\n1 : 1")),
        ("dtmc\n0 1 1", "add the line '1 1 1' if", "dtmc\n0 1 1\n1 1 1"),
        ("2 1\n0 1 1", "'1 1 1', and count it in the header", "2 2\n0 1 1\n1 1 1"),
    ] {
        assert_refused(text.parse(), advice);
        let chain: Chain = mended.parse().unwrap();
        assert_eq!(chain.absorption().from(0).unwrap().steps().to_string(), "1");
    }
}

#[test]
fn storm_names_its_rewards_in_the_names_of_their_files() {
    let chain = open(&[
        ("die.tra", "dtmc\n0 1 1\n1 1 1"),
        ("die.flips.trans.rew", "dtmc\n0 1 2"),
        ("die.flips.state.rew", "0 3"),
        ("die.cost.trans.rew", "0 1 7"),
        ("die.v2.tra", ""),
        ("die.v2.trans.rew", "1 0 1"),
        ("die.v2.flips.trans.rew", "1 0 1"),
    ])
    .unwrap();
    assert_eq!(rewards(&chain), ["cost", "flips"]);
    assert_eq!([total(&chain, "cost"), total(&chain, "flips")], ["7", "5"]);
}

#[test]
fn rewards_that_do_not_fit_the_model_are_refused() {
    let moves = ("m.tra", "dtmc\n0 1 1\n1 1 1");
    for (file, words) in [
        (("m.trans.rew", "0 1 1\n1 0 5"), "m.trans.rew, line 2: there is no move from 1 to 0"),
        (("m.trew", "0 1 1\n0 1 5"), "line 2: the move from 0 to 1 has 2 lines of rewards"),
        (("m.srew", "0 1\n1 1\n0 5"), "line 3: state 0 has a reward already"),
        (("m.trans.rew", "mdp\n0 0 1 1"), "line 2: this line has 4 fields"),
    ] {
        assert_refused(open(&[moves, file]), words);
    }
    assert_refused(open(&[moves, ("m.srew", "0 1"), ("m.state.rew", "0 1")]), "such a list");
    assert_eq!(total(&open(&[moves, ("m.trew", "0 1 1\n1 0 0")]).unwrap(), "reward"), "1");
}

#[test]
fn two_actions_to_one_state_keep_their_own_rewards() {
    let with = |first: &str, second: &str, amounts: &str| {
        let moves = format!("2 3\n0 1 {first} a\n0 1 {second} b\n1 1 1");
        open(&[("m.tra", &moves), ("m.trew", amounts)])
    };
    let mean = |chain: absorb::Result<Chain>| total(&chain.unwrap(), "reward");
    assert_eq!(mean(with("0.25", "0.75", "2 2\n0 1 2\n0 1 4")), "7/2");
    assert_eq!(mean(with("0.1666667", "0.8333333", "2 2\n0 1 6\n0 1 12")), "11");
    assert_eq!(mean(with("0.5", "0.5", "2 1\n0 1 2")), "1");
    assert_refused(with("0.25", "0.75", "2 1\n0 1 2"), "with 0 for no reward");
    assert_eq!(mean(with("0.25", "0.75", "2 2\n0 1 0\n0 1 2")), "3/2");
}

const COMBINED: &str = "# Transitions (DTMC)\n2 3\n0 0 0.5 a\n0 1 0.5 b\n1 1 1\n\n\
    # States\n(s)\n0:(0)\n1:(1)\n\n\
    # Labels\n0=\"init\" 1=\"deadlock\" 2=\"goal\"\n0: 0\n1: 2\n\n\
    # Reward structure \"cost\"\n# State rewards\n2 1\n0 2\n\n\
    # Reward structure \"cost\"\n# Transition rewards\n2 1\n0 1 10\n\n\
    # Reward structure\n# State rewards\n2 1\n0 1\n\n\
    # Reward structure\n# Transition rewards\n2 1\n0 0 5\n";

#[test]
fn a_combined_file_holds_the_labels_and_rewards_itself() {
    let bare = COMBINED.split_once('\n').unwrap().1;
    let beside_others = open(&[("m.tra", COMBINED), ("m.srew", "2 1\n0 100")]);
    for chain in [COMBINED.replace('\n', "\r\n").parse(), bare.parse(), beside_others] {
        let chain = chain.unwrap();
        assert_eq!([total(&chain, "cost"), total(&chain, "reward")], ["14", "7"]);
        assert_eq!(chain.label("goal").unwrap().collect::<Vec<_>>(), ["1"]);
    }
    let more = format!("{COMBINED}# Reward structure\n# State rewards\n2 0\n");
    assert_eq!(rewards(&more.parse().unwrap()), ["cost", "reward2", "reward3"]);
    assert_refused(COMBINED.replace("0 1 10", "1 0 10").parse(), "line 25: there is no move");
    assert_refused(COMBINED.replace("# State rewards\n", "").parse(), "does not say what earns");
}

#[test]
fn transposed_moves_take_their_rewards_with_them() {
    let text = "2 2\n1 0 1\n1 1 1\n# Reward structure\n# Transition rewards\n2 1\n1 0 5";
    let reader = Reader::new().format(absorb::format::Format::Tra).transpose(true);
    assert_eq!(total(&reader.read(text.as_bytes()).unwrap().chain, "reward"), "5");
}
