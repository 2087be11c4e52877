//! Processes on which floats mislead, or too large for brute force.

use absorb::format::decimal;
use absorb::{BigRational, Explorer, Process};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

/// A slippery grid whose far corner is the goal. Many of its actions tie.
fn grid(side: i32) -> Process<(i32, i32)> {
    let process = Explorer::new([(0, 0)]).explore_process(|&(x, y), moves| {
        let step =
            |(right, up): (i32, i32)| ((x + right).clamp(0, side - 1), (y + up).clamp(0, side - 1));
        let ways = [("east", (1, 0)), ("north", (0, 1)), ("west", (-1, 0)), ("south", (0, -1))];
        let is_a_pit = (7 * x + 3 * y) % 23 == 5;
        for (name, (right, up)) in
            ways.into_iter().filter(|_| (x, y) != (side - 1, side - 1) && !is_a_pit)
        {
            moves.action(name).add(step((right, up)), 8).reward("height", y);
            moves.add(step((up, right)), 1).add(step((-up, -right)), 1);
        }
    });
    process.unwrap()
}

#[test]
fn digits_agree_with_fractions_and_with_the_chain_of_the_policy() {
    let (process, goal) = (grid(12), [(11, 11)]);
    let questions = || {
        [
            process.maximize().target(goal),
            process.minimize().steps(),
            process
                .maximize()
                .reward("height")
                .discount_factor(BigRational::new(999.into(), 1000.into())),
            process.maximize().reward("height").long_run(),
            process.maximize().target(goal).opponent_where(|(x, y)| (x + y) % 7 == 3 && x != y),
        ]
    };
    for (exact, rounded) in questions().into_iter().zip(questions()) {
        for (exact, rounded) in
            exact.all().unwrap().iter().zip(rounded.digits(8).all().unwrap().iter())
        {
            assert_eq!(rounded.value().to_string(), decimal(exact.value().finite().unwrap(), 8));
        }
    }
    let best = process.maximize().target(goal).policy().from((0, 0)).unwrap();
    let chain = best.policy().unwrap().chain().unwrap();
    assert_eq!(best.value().finite(), Some(chain.reach(goal).from((0, 0)).unwrap().probability()));
}

#[test]
fn a_difference_that_no_float_can_see_picks_the_action() {
    let many = format!("1{}", "0".repeat(400));
    let text = format!(
        "from,action,to,weight\na,x,won,{many}\na,x,lost,{many}1\na,y,won,{many}\na,y,lost,{many}0"
    );
    let process: Process = text.parse().unwrap();
    assert_eq!(process.maximize().target(["won"]).from("a").unwrap().action(), Some("y"));
    let rounded = process.minimize().target(["won"]).digits(3).from("a").unwrap();
    assert_eq!(rounded.value().to_string(), "0.0909");
}

#[test]
fn a_slow_leak_is_not_taken_for_convergence() {
    let text = "from,action,to,weight\na,quick,won,1\na,quick,lost,1\na,slow,b,1\nb,on,a,1000000000000000000000\nb,on,won,3\nb,on,lost,1";
    let process: Process = text.parse().unwrap();
    let best = process.maximize().target(["won"]).digits(6).from("a").unwrap();
    assert_eq!(
        (best.value().to_string().trim_end_matches('0'), best.action()),
        ("0.75", Some("slow"))
    );
}

/// Lines of an edge list in which each action leads to a few random states. Its amounts differ from move to move, or do not.
fn scattered(seed: u64) -> Vec<[i64; 5]> {
    let (mut random, mut lines) = (StdRng::seed_from_u64(seed), Vec::new());
    let (states, least_amount) = (70, if seed.is_multiple_of(3) { -9 } else { 0 });
    for (from, action) in (0..states).flat_map(|from| (0..3).map(move |action| (from, action))) {
        let mut gold = random.random_range(least_amount..9);
        for _ in 0..random.random_range(3..11) {
            if random.random_bool(0.2) {
                gold = random.random_range(least_amount..9);
            }
            lines.push([
                from,
                action,
                random.random_range(0..states),
                random.random_range(1..9),
                gold,
            ]);
        }
    }
    lines
}

/// Any `padding` keeps the quick reader off the lines.
fn listed(lines: &[[i64; 5]], padding: &str) -> Process {
    let lines = lines
        .iter()
        .map(|line| format!("{}{padding}\n", line.map(|cell| cell.to_string()).join(",")));
    format!("from,action,to,weight,gold\n{}", String::from_iter(lines)).parse().unwrap()
}

#[test]
fn digits_agree_with_fractions_where_a_run_mixes() {
    for seed in 0..4 {
        let process = listed(&scattered(seed), "");
        let gold =
            || (if seed % 2 == 0 { process.maximize() } else { process.minimize() }).reward("gold");
        let discounted = || gold().discount_factor(BigRational::new(99.into(), 100.into()));
        let questions = || {
            [
                discounted(),
                discounted().opponent(["3", "4", "50"]),
                discounted().within(9),
                gold().long_run(),
            ]
        };
        for (exact, rounded) in questions().into_iter().zip(questions()) {
            let (exact, rounded) = (exact.from("0").unwrap(), rounded.digits(7).from("0").unwrap());
            assert_eq!(
                rounded.value().to_string(),
                decimal(exact.value().finite().unwrap(), 7),
                "{seed}"
            );
        }
    }
}

#[test]
fn each_move_earns_its_own_amount_however_the_lines_are_read() {
    for seed in 0..6 {
        let lines = scattered(seed);
        let mean = |from: i64, action: i64| {
            let own = lines.iter().filter(|line| line[..2] == [from, action]);
            let (earned, total) = own.fold((0, 0), |(earned, total), [.., weight, gold]| {
                (earned + weight * gold, total + weight)
            });
            BigRational::new(earned.into(), total.into())
        };
        for process in ["", " "].map(|padding| listed(&lines, padding)) {
            for from in 0..70 {
                let best = process
                    .maximize()
                    .reward("gold")
                    .within(1)
                    .from(from.to_string().as_str())
                    .unwrap();
                assert_eq!(
                    best.value().finite(),
                    (0..3).map(|action| mean(from, action)).max().as_ref()
                );
            }
        }
    }
}

#[test]
fn the_long_run_of_a_large_process_that_mixes_has_its_digits() {
    let process = Explorer::new([0_u64]).explore_process(|&state, moves| {
        for (name, factor) in [("near", 3), ("far", 7)] {
            moves.action(name);
            for next in 0..4 {
                moves.add((factor * state + next) % 20_011, 1).reward("gold", factor);
            }
        }
    });
    let process = process.unwrap();
    let best = process.maximize().reward("gold").long_run().digits(6).from(0).unwrap();
    assert_eq!((best.value().to_string().as_str(), best.action()), ("7.00000", Some("far")));
}

/// Each place with gold is a trap for a policy that looks only a little ahead.
#[test]
fn the_long_run_of_a_large_ring_finds_its_best_place() {
    let process = Explorer::new([0_u32]).explore_process(|&place, moves| {
        let gold = if place == 700 { 10 } else { place % 7 };
        moves.action("stay").add(place, 1).reward("gold", gold);
        moves.action("go").add((place + 1) % 1200, 3).add(place, 1);
    });
    let process = process.unwrap();
    let best = process.maximize().reward("gold").long_run().from(6).unwrap();
    assert_eq!((best.value().to_string().as_str(), best.action()), ("10", Some("go")));
}

#[test]
fn a_value_near_a_rounding_boundary_gets_its_digit() {
    for (gold, rounded) in [("1.234564999999", "123.456"), ("1.234565000001", "123.457")] {
        let lines = (0..100).map(|state| {
            format!("{state},on,{},1,{gold}\n{state},back,{},1,1\n", (state + 1) % 100, state / 2)
        });
        let process: Process =
            format!("from,action,to,weight,gold\n{}", String::from_iter(lines)).parse().unwrap();
        let question = process
            .maximize()
            .reward("gold")
            .discount_factor(BigRational::new(99.into(), 100.into()));
        assert_eq!(question.digits(6).from("0").unwrap().value().to_string(), rounded);
    }
}
