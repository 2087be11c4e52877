//! Seeded runs: bit for bit, and against their exact law.

use std::collections::HashMap;
use std::convert::Infallible;

use absorb::generate::{Fitter, Mulberry32, Sampler};
use absorb::present::{Layout, Sampling};
use absorb::{Chain, Error, StateId};
use num_traits::ToPrimitive;
use proptest::prelude::*;
use rand::{Rng, SeedableRng};

use crate::support::{self, chains, number, seeded, transitions};

fn biomes() -> Chain {
    Chain::from_counts([[6, 3, 1], [3, 6, 1], [2, 2, 6]]).unwrap()
}

/// Gives the same draw for ever.
struct Constant(u32);

impl rand::TryRng for Constant {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        unreachable!("a draw is 32 bits")
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Infallible> {
        unreachable!("a draw is 32 bits")
    }
}

#[test]
fn mulberry32_and_its_maps_match_javascript() {
    let known = support::json("known/mulberry32.json");
    for (seed, draws) in known["raw_u32"].as_object().unwrap() {
        let mut generator = Mulberry32::new(seed.parse().unwrap());
        draws.as_array().unwrap().iter().for_each(|draw| assert_eq!(*draw, generator.next_u32()));
    }
    let sampler = biomes().sampler().length(1000).from(0).unwrap();
    for (seed, map) in known["sequences_1000"].as_object().unwrap() {
        let run: String = sampler
            .run(&mut Mulberry32::new(seed.parse().unwrap()))
            .map(|s| s.position().to_string())
            .collect();
        assert_eq!(*map, run);
    }
}

/// A long first row, with most of its states in a sliver of the draws.
fn crowded_row() -> impl Strategy<Value = Chain> {
    let weight = prop_oneof![30 => 0..4_u32, 1 => 1000..1_000_000_u32];
    prop::collection::vec(weight, 20..90).prop_map(|mut row| {
        row[0] += 1;
        let mut counts = vec![vec![0; row.len()]; row.len()];
        counts[0] = row;
        Chain::from_counts(counts).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_step_is_the_row_walk_even_at_its_thresholds(chain in prop_oneof![chains(30, 70), crowded_row()], draw: u32) {
        let row: Vec<_> = transitions(&chain)[0].iter().map(|p| p.to_f64().unwrap()).collect();
        let totals: Vec<_> = row.iter().scan(0.0, |total, p| { *total += p; Some(*total) }).collect();
        let edges = totals.iter().map(|total| (total * 2_f64.powi(32)) as u32);
        let edges = edges.flat_map(|edge| [edge.wrapping_sub(1), edge, edge.wrapping_add(1)]);
        let sampler = chain.sampler().length(2).from(0).unwrap();
        for draw in edges.chain([0, u32::MAX, draw]) {
            let walked = totals.iter().position(|&total| total > f64::from(draw) / 2_f64.powi(32));
            let picked = sampler.run(&mut Constant(draw)).last().map(StateId::position);
            prop_assert_eq!(picked, walked.or(row.iter().rposition(|&p| p > 0.0)));
            prop_assert!(row[picked.unwrap()] > 0.0);
        }
    }
}

/// Each path's frequency is within five standard deviations of its chance.
fn assert_law(sampler: &Sampler, generator: &mut impl Rng, chance: impl Fn(&[usize]) -> f64) {
    let (runs, mut counts) = (20_000, HashMap::<Vec<usize>, f64>::new());
    (0..runs).for_each(|_| {
        *counts.entry(sampler.run(generator).map(StateId::position).collect()).or_default() += 1.0
    });
    for (path, count) in counts {
        let expected = chance(&path) * f64::from(runs);
        assert!(
            expected > 0.0 && (count - expected).abs() < 5.0 * expected.sqrt() + 3.0,
            "{path:?}: {count} for {expected}"
        );
    }
}

fn path_chance(chain: &Chain, path: &[usize]) -> f64 {
    let matrix = transitions(chain);
    path.array_windows().map(|&[from, to]| matrix[from][to].to_f64().unwrap()).product()
}

#[test]
fn runs_follow_the_chain_with_any_generator() {
    let (chain, start) = (biomes(), [(0, 1), (2, 3)]);
    let sampler = chain.sampler().length(4).from_distribution(start).unwrap();
    let law = |path: &[usize]| [0.25, 0.0, 0.75][path[0]] * path_chance(&chain, path);
    assert_law(&sampler, &mut Mulberry32::new(1), law);
    assert_law(&sampler, &mut rand::rngs::StdRng::seed_from_u64(1), law);
}

#[test]
fn a_fixed_length_and_end_give_the_conditional_law() {
    let (chain, start) = (biomes(), [(0, 1), (2, 1)]);
    let arrives = chain.step(3).from_distribution(start).unwrap().get(2).unwrap().to_f64().unwrap();
    let sampler = chain.sampler().length(4).end_in([2]).from_distribution(start).unwrap();
    let law = |path: &[usize]| {
        f64::from(u8::from(path[3] == 2)) * 0.5 * path_chance(&chain, path) / arrives
    };
    assert_law(&sampler, &mut Mulberry32::new(2), law);
}

#[test]
fn a_first_arrival_at_a_length_gives_the_conditional_law() {
    // The runs that start in the end, or pass through it, must not be drawn.
    let (chain, start) = (biomes(), [(0, 1), (1, 1), (2, 2)]);
    let time = chain.time().target([2]).at([4]).from_distribution(start).unwrap();
    let arrives = time.at()[0].to_f64().unwrap();
    let builder = chain.sampler().length(5).end_in([2]).first_arrival();
    let law = |path: &[usize]| match path.iter().position(|&state| state == 2) {
        Some(4) => 0.25 * path_chance(&chain, path) / arrives,
        _ => 0.0,
    };
    assert_law(&builder.from_distribution(start).unwrap(), &mut Mulberry32::new(5), law);
}

#[test]
fn a_first_arrival_gives_names_of_exactly_seven_letters() {
    let mut fitter = Fitter::new(2.try_into().unwrap());
    for name in ["ana.", "anna.", "annabel.", "bella.", "isabella."] {
        fitter.add(name.chars().map(String::from));
    }
    let chain = fitter.finish().unwrap();
    let names = |sampler: Sampler| {
        let mut generator = Mulberry32::new(1);
        let mut name = || sampler.run(&mut generator).map(|state| chain.symbol(state)).collect();
        (0..50).map(|_| name()).collect::<Vec<String>>()
    };
    let eight = || chain.sampler().length(8);
    let exact = names(eight().end_in(["."]).first_arrival().from_start().unwrap());
    assert!(exact.iter().all(|name| name.len() == 8 && name.find('.') == Some(7)), "{exact:?}");
    assert_eq!(names(eight().first_arrival().from_start().unwrap()), exact);
    let padded = names(eight().end_in(["."]).from_start().unwrap());
    assert!(padded.iter().any(|name| name.ends_with("..")));
}

#[test]
fn a_first_arrival_that_cannot_happen_is_an_error() {
    let line = Chain::from_edges([("a", "b", 1), ("b", "c", 1)]).unwrap();
    let arriving = |length, start| line.sampler().length(length).first_arrival().from(start);
    assert!(arriving(3, "a").is_ok() && arriving(1, "c").is_ok());
    for (length, start) in [(0, "c"), (2, "c"), (2, "a"), (4, "a")] {
        let message = arriving(length, start).unwrap_err().to_string();
        assert!(message.contains(&format!("first arrives in c at a length of {length}")));
    }
    let endless = biomes().sampler().length(3).first_arrival().from(0).unwrap_err();
    assert!(endless.to_string().contains("no absorbing state"));
}

#[test]
fn an_open_length_and_an_end_give_the_conditional_law() {
    let chain = Chain::from_counts([[2, 3, 0, 1], [1, 0, 7, 2], [0; 4], [0; 4]]).unwrap();
    let sampler = chain.sampler().end_in([3]).from(0).unwrap();
    let law = |path: &[usize]| {
        f64::from(u8::from(path.last() == Some(&3))) * path_chance(&chain, path) * 37.0 / 16.0
    };
    assert_law(&sampler, &mut Mulberry32::new(3), law);
}

#[test]
fn an_end_that_is_chosen_by_a_test_gives_the_same_runs() {
    let chain = Chain::explore(0, |&n| if n < 4 { vec![(n + 1, 1), (n + 2, 1)] } else { vec![] });
    let chain = chain.unwrap();
    let by_test = chain.sampler().end_where(|&n| n > 4).from(0).unwrap();
    let by_state = chain.sampler().end_in([5]).from(0).unwrap();
    for seed in 0..20 {
        let run = |sampler: &Sampler| Vec::from_iter(sampler.run(&mut Mulberry32::new(seed)));
        assert_eq!(run(&by_test), run(&by_state));
    }
}

#[test]
fn an_end_of_probability_1e_400_is_reached_by_its_true_paths() {
    let chain: Chain =
        "from,to,weight\na,dead,1e400\na,b,1\na,c,3\nb,boss,1\nc,boss,1".parse().unwrap();
    assert!(*chain.reach(["boss"]).from("a").unwrap().probability() < number("1e-399"));
    let law = |path: &[usize]| match path {
        [0, 2, 4] => 0.25,
        [0, 3, 4] => 0.75,
        _ => 0.0,
    };
    for builder in [chain.sampler(), chain.sampler().length(3)] {
        assert_law(&builder.end_in(["boss"]).from("a").unwrap(), &mut Mulberry32::new(4), law);
    }
}

#[test]
fn impossible_and_endless_runs_are_errors() {
    let seesaw = Chain::from_counts([[0, 1], [1, 0]]).unwrap();
    assert!(matches!(
        seesaw.sampler().length(3).end_in([1]).from(0),
        Err(Error::ImpossibleEnd { .. })
    ));
    assert!(matches!(
        seesaw.sampler().length(0).end_in([0]).from(0),
        Err(Error::ImpossibleEnd { .. })
    ));
    assert!(matches!(seesaw.sampler().from(0), Err(Error::NeedsLength { .. })));
    assert!(matches!(seesaw.sampler().endless().end_in([1]).from(0), Err(Error::TooLarge { .. })));
    assert_eq!(seesaw.sampler().length(1).from_start().unwrap_err(), Error::NoStart);
}

#[test]
fn a_fitted_periodic_sequence_is_sampled_back_after_saving() {
    let mut fitter = Fitter::new(3.try_into().unwrap());
    fitter.add("aaab".repeat(5).chars().map(String::from));
    let chain: Chain = serde_json::to_string(&fitter.finish().unwrap()).unwrap().parse().unwrap();
    let sampler = chain.sampler().endless().from_start().unwrap();
    let run: String =
        sampler.run(&mut Mulberry32::new(9)).take(40).map(|state| chain.symbol(state)).collect();
    assert_eq!(run, "aaab".repeat(10));
    assert_eq!((chain.state_count(), chain.stationary().unwrap()[0].period()), (6, 4));
}

#[test]
fn fitting_invents_no_row() {
    let mut fitter = Fitter::new(1.try_into().unwrap());
    ["a b b c", "b c", "a c"].into_iter().for_each(|line| fitter.add(line.split(' ')));
    let expected = r#"{"version":1,"states":["a","b","c"],"matrix":[["0","1","1"],["0","1","2"],["0","0","0"]],"start":{"a":"2/3","b":"1/3"}}"#;
    assert_eq!(serde_json::to_string(&fitter.finish().unwrap()).unwrap(), expected);
}

#[test]
fn a_run_that_no_draw_could_end_is_refused_and_other_seeds_keep_their_runs() {
    // The mean is about 10⁷ steps, but once in the pit no 32-bit draw leads out.
    let chain: Chain =
        "from,to,weight\ntop,pit,1\ntop,out,999\npit,pit,9999999999\npit,out,1".parse().unwrap();
    for is_steered in [false, true] {
        let sampler = || if is_steered { chain.sampler().end_in(["out"]) } else { chain.sampler() };
        for refused in [sampler(), sampler().seeded(1, 100_000)] {
            let error = refused.from("top").unwrap_err();
            assert!(matches!(&error, Error::NeedsLength { reason } if reason.contains("'pit'")));
        }
        let few = sampler().seeded(1, 3).from("top").unwrap();
        assert_eq!(few.run(&mut Mulberry32::new(1)).count(), 2);
    }
    let cut_short = chain.sampler().length(5).from("pit").unwrap();
    assert_eq!(cut_short.run(&mut Mulberry32::new(1)).count(), 5);
}

#[test]
fn a_rare_move_beside_a_likely_way_out_is_no_trap() {
    let mut row = vec![1_u64 << 40; 7];
    row[6] = 1;
    let mut counts = vec![vec![0; 7]; 7];
    counts[0] = row;
    let sampler = Chain::from_counts(counts).unwrap().sampler().from(0).unwrap();
    assert_ne!(sampler.run(&mut Mulberry32::new(1)).last().unwrap().position(), 0);
}

#[test]
fn a_chain_with_rates_is_sampled_as_the_states_that_it_visits() {
    let rates = r#"{"continuous": true, "matrix": [[1e20, 0.5, 1.5], [7, 3, 7], [0, 0, 2]]}"#;
    let rates: Chain = rates.parse().unwrap();
    let jumps = Chain::from_counts([[0, 1, 3], [1, 0, 1], [0, 0, 0]]).unwrap();
    let runs = |chain: &Chain| {
        let sampler = || chain.sampler();
        let builders = [
            sampler(),
            sampler().length(9),
            sampler().end_in([1]),
            sampler().length(5).end_in([0]),
        ];
        builders.map(|builder| {
            let (sampler, mut generator) = (builder.from(0).unwrap(), Mulberry32::new(5));
            Vec::from_iter((0..20).map(|_| Vec::from_iter(sampler.run(&mut generator))))
        })
    };
    assert_eq!(runs(&rates), runs(&jumps));
}

#[test]
fn rows_of_csv_are_equally_long() {
    let chain = Chain::from_counts([[1, 1], [0, 0]]).unwrap();
    let sampling =
        Sampling { seed: 1, count: 20, length: None, end_in: vec![], first_arrival: false };
    let (runs, _) = sampling.runs(chain).unwrap();
    let [text, csv] = [Layout::Text, Layout::Csv].map(|layout| {
        let mut bytes = Vec::new();
        runs.write(layout, Some(","), &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    });
    let width = text.lines().map(|run| run.split(',').count()).max().unwrap();
    assert!(csv != text && csv.lines().all(|row| row.split(',').count() == width));
    assert!(csv.lines().map(|row| row.trim_end_matches(',')).eq(text.lines()));
}

/// What the manual's JavaScript prints for a chain file, or `None` on a machine without Node.js.
#[cfg(feature = "cli")]
fn in_javascript(json: &str) -> Option<String> {
    let page = include_str!("../../docs/learn/maps.md");
    let code = page.split("```js\n").nth(1).unwrap().split("```").next().unwrap();
    let script = format!(
        "{code} try {{
            const states = run(JSON.parse(require('fs').readFileSync(0, 'utf8')), 42);
            console.log(Array.from({{ length: 300 }}, () => states.next().value).join(' '));
        }} catch (error) {{ console.log(error.message); }}"
    );
    let node = snapbox::cmd::Command::new("node").args(["-e", &script]).stdin(json.to_string());
    Some(String::from_utf8(node.output().ok()?.stdout).unwrap())
}

#[test]
#[cfg(feature = "cli")]
fn the_javascript_in_the_manual_draws_the_same_runs_from_any_export() {
    let absorb = |line: &str, input: &str| {
        support::run(".", &Vec::from_iter(["absorb"].into_iter().chain(line.split(' '))), input).1
    };
    // JavaScript lists keys that are numbers in an order of its own.
    let ring: String =
        (0..40).rev().map(|n| format!("{n},{},2\n{n},{},5\n", n * 7 % 40, (n + 1) % 40)).collect();
    for (chain, needed) in [
        ("[[1/3, 1/2, 1/6], [0.99, 0, 0.01], [0, 0, 0]]", None),
        (&format!("from,to,weight\n{ring}"), None),
        (&absorb("fit - --order 2", "a b b a b\nb a a b"), None),
        ("[[1e400, 2e400], [1, 1]]", Some("--digits 17")),
        (
            r#"{"continuous": true, "matrix": [[5, 1, 2], [0.5, 0, 3], [1, 1, 0]]}"#,
            Some("--probabilities"),
        ),
    ] {
        let expected = absorb("sample - --seed 42 --length 300", chain);
        let Some(plain) = in_javascript(&absorb("convert -", chain)) else { return };
        assert_eq!(
            plain,
            needed.map_or(expected.clone(), |flag| format!("export the chain with {flag}\n"))
        );
        let export = absorb("convert - --probabilities --digits 17", chain);
        assert_eq!(in_javascript(&export), Some(expected));
    }
}
