//! Properties whose values are known.

use absorb::Precision;
use absorb::format::{decimal, parse_number};

use super::{exact, value};

/// It stays in 0 with chance 1/2, and otherwise goes to 1 and on to 2, or to 3.
const FORK: &str = "dtmc module m s : [0..3];
    [] s=0 -> 1/2 : true + 1/8 : (s'=1) + 3/8 : (s'=3); [on] s=1 -> (s'=2); endmodule
    rewards \"wait\" s=0 : 1/2; [on] true : 2; endrewards rewards \"end\" s=2 : 8; s=3 : -1; endrewards rewards \"up\" s=2 : 1; endrewards";

const RISK: &str = "mdp module m s : [0..2];
    [stay] s=0 -> true; [try] s=0 -> 1/2 : (s'=1) + 1/4 : (s'=2) + 1/4 : true; [rest] s>0 -> true; endmodule
    rewards [try] true : 3; endrewards rewards s=0 : 1; s=1 : 4; endrewards";

fn assert_values(model: &str, cases: &[(&str, &str)]) {
    for &(property, expected) in cases {
        assert_eq!(exact(model, property), expected, "{property}");
        let rounded = parse_number(expected).map_or(expected.into(), |number| decimal(&number, 9));
        assert_eq!(value(model, property, Precision::Digits(9)), rounded, "{property}");
    }
}

#[test]
fn paths_in_steps() {
    assert_values(
        FORK,
        &[
            ("P=? [ F<3 s=2 ]", "1/8"),
            ("P=? [ F<0 s=0 ]", "0"),
            ("P=? [ F=2 s=1 ]", "1/16"),
            ("P=? [ F>1 s=1 ]", "1/8"),
            ("P=? [ s=0 U[2,3] s=1 ]", "3/32"),
            ("P=? [ s=0 U>=2 s=3 ]", "3/8"),
            ("P=? [ G<=2 s=0 ]", "1/4"),
            ("P=? [ G>=1 s!=1 ]", "3/4"),
            ("P=? [ s!=3 W s=0 ]", "1"),
            ("P=? [ s<3 W false ]", "1/4"),
            ("P=? [ (s=0 U s=1) ]", "1/4"),
            ("P=? [ X \"deadlock\" ]", "3/8"),
            ("P=? [ F^{rew{\"wait\"}<=3} s=2 ]", "3/16"),
            ("P=? [ F^{rew{\"wait\"}<3} s=2 ]", "1/8"),
            ("P=? [ F^{rew{\"wait\"}>=3} s=2 ]", "1/8"),
            ("P=? [ F^{rew{\"up\"}>5} true ]", "1/4"),
        ],
    );
}

#[test]
fn rewards_in_steps() {
    assert_values(
        FORK,
        &[
            ("R=? [ C ]", "3/2"),
            ("R{3}=? [ C ]", "Infinite"),
            ("R{\"end\"}=? [ S ]", "5/4"),
            ("R{\"end\"}=? [ F s>1 ]", "0"),
            ("R{2}=? [ I=2 ]", "7/16"),
            ("R=? [ C<=0 ]", "0"),
            ("S=? [ s=3 ]", "3/4"),
            ("T=? [ F s=2 ]", "Infinite"),
            ("T>1e9 [ F s=2 ]", "true"),
        ],
    );
}

#[test]
fn filters_and_arithmetic() {
    assert_values(
        FORK,
        &[
            ("filter(avg, P=? [ F s=2 ], s<2)", "5/8"),
            ("filter(sum, s)", "6"),
            ("filter(first, s, s>0 & s!=1)", "2"),
            ("filter(state, T=? [ F s>1 ], \"init\")", "9/4"),
            ("filter(min, T=? [ F s=2 ], s<2)", "1"),
            ("filter(exists, P>=1 [ X s=2 ] & s=0)", "false"),
            ("P=? [ F s=2 ] / P=? [ F s=3 ]", "1/3"),
            ("3 * P=? [ F s=2 ] - P=? [ F s=3 ]", "0"),
            ("P>0 [ F s=1 ] ? floor(10 * P=? [ F s=1 ]) : 9", "2"),
            ("P=? [ F s=2 {s=1} ]", "1"),
            ("P=? [ F s=2 ] = 0.25", "true"),
            ("P>=0.25 [ F s=2 ] & !P>0.25 [ F s=2 ]", "true"),
        ],
    );
}

#[test]
fn choices() {
    assert_values(
        RISK,
        &[
            ("Pmax=? [ F s=1 ]", "2/3"),
            ("Pmin=? [ F s=1 ]", "0"),
            ("Pmin=? [ G s!=1 ]", "1/3"),
            ("Pmax=? [ F=2 s=1 ]", "5/8"),
            ("Pmin=? [ X s=0 ]", "1/4"),
            ("P<=2/3 [ F s=1 ]", "true"),
            ("P>0 [ F s=1 ]", "false"),
            ("Pmax>=1 [ F s>0 ]", "true"),
            ("Tmin=? [ F s>0 ]", "4/3"),
            ("Tmax=? [ F s>0 ]", "Infinite"),
            ("Rmax=? [ C ]", "4"),
            ("Rmin=? [ C ]", "0"),
            ("R{2}min=? [ C ]", "Infinite"),
            ("R{2}max=? [ S ]", "8/3"),
            ("R{2}max=? [ I=1 ]", "9/4"),
            ("Smax=? [ s=0 ]", "1"),
            ("Rmax=? [ C<=2 ]", "15/4"),
            ("Pmax=? [ F^{rew{1}<=5} s=1 ]", "1/2"),
        ],
    );
}

#[test]
fn times() {
    let decay =
        "ctmc module m up : bool init true; [] up -> 2 : (up'=false); [] up -> 6 : true; endmodule";
    // The exponentials are e⁻², e⁻² − e⁻⁴ and e⁻²⁰.
    for (property, expected) in [
        ("P=? [ G<=1 up ]", "0.135335"),
        ("P=? [ up U[1,2] !up ]", "0.117020"),
        ("P=? [ G<=10 up ]", "2.06115e-9"),
        ("P=? [ X !up ]", "1/4"),
        ("P<1 [ F<=20 !up ]", "true"),
        ("P=? [ G>=1 up ]", "0"),
        ("P>=1 [ F>=1 !up ]", "true"),
        ("P>=0.135335283236 [ F>=1 up ]", "true"),
    ] {
        assert_eq!(exact(decay, property), expected, "{property}");
    }
    assert!(exact(decay, "P=? [ F<=1 !up ] = 1 - P=? [ F>=1 up ]").contains("too near"));
}

#[test]
fn the_long_run_of_a_queue_that_starts_in_a_rare_state() {
    let queue = "ctmc module a x : [0..40]; [] x < 40 -> 100 : (x'=x+1); [] x > 0 -> 1 : (x'=x-1); endmodule module b = a [x=y] endmodule";
    assert_eq!(value(queue, "S=? [ x=40 & y=40 ]", Precision::Digits(4)), "0.9801");
}

#[test]
fn other_properties_are_refused_by_their_kind() {
    for (property, words) in [
        ("P=? [ F s=1 U s=2 ]", "LTL"),
        ("P=? [ (F s=1) & (G s<3) ]", "LTL"),
        ("P=? [ X X s=1 ]", "LTL"),
        ("E [ F s=1 ]", "CTL"),
        ("multi(Pmax=? [ F s=1 ], P>0 [ F s=2 ])", "multi-objective"),
        ("P=? [ F s=1 || F s=2 ]", "conditional"),
        ("filter(argmax, s)", "'argmax'"),
        ("P=? [ F<=1.5 s=1 ]", "whole steps"),
        ("P=? [ F^{rew{2}<=1} false | s=9 & P>0 [ X true ] ] + true", "a number is needed"),
        ("R{\"gold\"}=? [ C ]", "choose from wait"),
        ("P=? [ F \"won\" ]", "no label 'won'"),
    ] {
        assert!(exact(FORK, property).contains(words), "{property}: {}", exact(FORK, property));
    }
}

#[test]
fn the_name_of_another_property_is_refused_as_that() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, r#""first": P=? [ F s=2 ]; "second": 1 - "first";"#).unwrap();
    let properties = absorb::verify::Properties::new().file(file.path());
    let error = properties.verify(&FORK.parse::<absorb::Chain>().unwrap()).unwrap_err();
    assert!(error.to_string().contains("'first' of another property"), "{error}");
}

#[test]
fn a_note_says_when_decimals_stand_in_for_fractions_that_exist() {
    let has_note = |kind: &str, property: &str| {
        let model = format!(
            "{kind} module m x : [0..200]; [] x < 200 -> 1/7 : (x'=x+1) + 6/7 : (x'=max(x-1, 0)); endmodule"
        );
        let properties = absorb::verify::Properties::new()
            .property(property)
            .precision(Precision::ExactIfCheap(6));
        let found = properties.verify(&model.parse::<absorb::Chain>().unwrap()).unwrap();
        found.notes.iter().any(|note| note.to_string().contains("too long to find quickly"))
    };
    assert!(has_note("dtmc", "P=? [ F<=20000 x=200 ]"));
    assert!(!has_note("dtmc", "P=? [ F<=3 x=2 ]"));
    assert!(!has_note("ctmc", "P=? [ F<=3 x=2 ]"));
}

#[test]
fn the_least_reward_is_infinite_just_where_no_policy_is_sure_to_arrive() {
    let prize = format!("{RISK} rewards s=1 : 4; endrewards");
    assert_values(
        &prize,
        &[
            ("R{1}min=? [ F s=1 ]", "Infinite"),
            ("R{3}min=? [ F s=1 ]", "Infinite"),
            ("R{3}min=? [ F s>0 ]", "0"),
            ("Tmin=? [ F s=1 ]", "Infinite"),
            ("Tmin=? [ F s>0 ]", "4/3"),
        ],
    );
}
