//! Processes on which floats mislead, or too large for brute force.

use absorb::format::decimal;
use absorb::{BigRational, Explorer, Process};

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
