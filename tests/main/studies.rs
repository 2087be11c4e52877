//! Chains that change with time, sweeps and tuning, against plain products and each scenario's own chain.

use absorb::{BigRational, Chain, Parametric, Scenarios, Then};
use proptest::prelude::*;

use crate::support::{counts, dense, number, seeded, times, transitions};

const COIN: &str = "from,to,probability\ngo,go,1-p\ngo,won,p";

/// A state that stays must say so, since a row of zeros is a row that is missing.
fn steps() -> impl Strategy<Value = Vec<Chain>> {
    let step = counts(4..=4, 6).prop_map(|mut rows| {
        rows.iter_mut().enumerate().for_each(|(state, row)| row[state] += 1_u8);
        Chain::from_counts(rows).unwrap()
    });
    prop::collection::vec(step, 1..4)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn steps_are_the_products_of_their_matrices(steps in steps(), repeats: bool) {
        let then = if repeats { Then::Repeat } else { Then::Last };
        let chain = Chain::from_steps(&steps)?.then(then)?.with_state_reward("gold", [(1, 3), (2, -1)])?;
        let chain: Chain = serde_json::to_string(&chain)?.parse()?;
        let (mut shares, mut total) = (["1", "0", "0", "0"].map(number).to_vec(), number("0"));
        for step in 0..7 {
            total += &shares[1] * number("3") - &shares[2];
            let own = if repeats { step % steps.len() } else { step.min(steps.len() - 1) };
            shares = times(&shares, &transitions(&steps[own]));
            let moves = step as u64 + 1;
            prop_assert_eq!(&dense(&chain, &chain.step(moves).from(0)?), &shares);
            let found = chain.total("gold").within([moves]).from(0)?;
            prop_assert_eq!(&found.of("gold").unwrap()[0], &total);
        }
    }

    #[test]
    fn a_tuned_value_is_the_rounded_root(mean in 2..5000_u32, digits in 1..25_usize) {
        let coin: Parametric = COIN.parse()?;
        let found = coin.tune("p", 0..=1, mean).target(["won"]).steps().digits(digits).from("go")?;
        let root = BigRational::new(1.into(), mean.into());
prop_assert_eq!(found.value().to_string(), absorb::format::decimal(&root, digits));
    }
}

#[test]
fn the_first_scenario_that_fails_is_named() {
    let coin: Parametric = COIN.parse().unwrap();
    let scenarios = Scenarios::new().sweep("p", (1..2000).map(|n| number(&format!("{n}/1000"))));
    let error = scenarios.unwrap().run(|scenario| coin.in_scenario(scenario)).unwrap_err();
    assert!(error.to_string().starts_with("with p=1.001, "), "{error}");
}

#[test]
#[cfg(feature = "cli")]
fn a_sweep_that_fails_prints_nothing_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for command in ["solve -", "report - --steps -o page.html"] {
        let line = format!("absorb {command} --from go --sweep p=0.5,1.5");
        let arguments = Vec::from_iter(line.split(' '));
        let (status, output, error) =
            crate::support::run(folder.path().to_str().unwrap(), &arguments, COIN);
        assert!(status == Some(1) && output.is_empty() && error.contains("p=1.5"), "{error}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
#[cfg(feature = "cli")]
fn a_study_refuses_what_it_would_get_wrong() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("days"), "q,P\n0.1,0.2").unwrap();
    let behind = "from,to,probability\ns,go,1/2\ns,won,1/2\ngo,go,1-p\ngo,won,p";
    let said = |call: &str| {
        let arguments = Vec::from_iter(["absorb"].into_iter().chain(call.split(' ')));
        crate::support::run(folder.path().to_str().unwrap(), &arguments, behind).2
    };
    for (call, words) in [
        (
            "sensitivity - --from s --set p=0 --by parameters --target won --within 3",
            "there may be no derivative",
        ),
        ("sensitivity - --from s --set p=0 --by parameters --steps", "there may be no derivative"),
        ("solve - --schedule days", "differ only in letter case"),
        ("visits - --from go --sweep p=0,0.5", "with p=0, a start inside an outcome"),
        (
            "time - --from s --sweep p=0..1:0.00001 --within 1..1000 --digits 3",
            "take fewer scenarios",
        ),
    ] {
        assert!(said(call).contains(words), "{call}: {}", said(call));
    }
}
