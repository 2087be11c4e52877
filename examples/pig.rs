//! The dice game Pig for two players. A 1 loses the points of the turn, and holding banks them.

use absorb::{Explorer, Process};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Pig {
    Turn { player: u8, mine: u8, theirs: u8, points: u8 },
    WonBy(u8),
}

fn turn_of(player: u8, mine: u8, theirs: u8) -> Pig {
    Pig::Turn { player, mine, theirs, points: 0 }
}

fn pig(goal: u8) -> absorb::Result<Process<Pig>> {
    Explorer::new([turn_of(0, 0, 0)]).explore_process(|&state, moves| {
        let Pig::Turn { player, mine, theirs, points } = state else { return };
        moves.action("roll").add(turn_of(1 - player, theirs, mine), 1);
        for points in points + 2..=points + 6 {
            let goes_on = Pig::Turn { player, mine, theirs, points };
            moves.add(if mine + points < goal { goes_on } else { Pig::WonBy(player) }, 1);
        }
        if points > 0 {
            moves.action("hold").add(turn_of(1 - player, theirs, mine + points), 1);
        }
    })
}

/// The first player's chance if both play their best, and the points at which to hold in the first turn.
fn solve(goal: u8) -> absorb::Result<(String, Option<u8>)> {
    let game = pig(goal)?;
    let question = game.maximize().target([Pig::WonBy(0)]);
    let question = question.opponent_where(|state| matches!(state, Pig::Turn { player: 1, .. }));
    let best = question.policy().digits(6).from_start()?;
    let policy = best.policy().expect("it was asked for");
    let holds = |&points: &u8| {
        policy.action(Pig::Turn { player: 0, mine: 0, theirs: 0, points }) == Ok(Some("hold"))
    };
    Ok((best.value().to_string(), (2..goal).find(holds)))
}

fn main() -> absorb::Result<()> {
    let (chance, points) = solve(100)?;
    println!("The first player wins with probability {chance}.");
    points.into_iter().for_each(|points| println!("In the first turn, hold at {points} points."));
    Ok(())
}

/// Any roll but a 1 wins the game to 2, so the first player's chance p is 5/6 + (1 - p)/6.
#[test]
fn the_shortest_game_is_won_six_times_in_seven() {
    assert_eq!(solve(2).unwrap(), ("0.857143".into(), None));
}
