//! Every command as a whole process, on a small input and a large one: `cargo bench --bench commands`.

mod shapes;

use std::process::{Command, Stdio};
use std::time::Duration;

use absorb::generate::Mulberry32;
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use rand::RngExt;
use shapes::{
    COHORT, Moves, ageing, draws, edge_list, grid, life_table, line, sentences, with_parameter,
};

const COMMANDS: &[&str] = &[
    "solve open --from 0",
    "solve open --from 0 --variance",
    "solve line --from 0",
    "visits open --from 0 --format json",
    "reach open --from 0 --target 7",
    "stationary closed --format json",
    "time open --from 7",
    "time open --all --format json",
    "time open --from 7 --within 1000 --digits 30",
    "time open --from 7 --within 0..4000 --digits 10",
    "time open --from 7 --rates",
    "time gold --from 7 --reward gold --within 100 --digits 10",
    "step open --from 7 -k 100",
    "step medium --all -k 50 --format json",
    "step medium --from 7 -k 1e9 --digits 10",
    "step dense --all -k 10 --format json",
    "step web --from 7 -k 1e9 --digits 10",
    "passage dense --digits 10 --format json",
    "sensitivity medium --from 0 --target 7 --by states --digits 10",
    "step open --from 7 -k 0..100 --digits 10 --wide",
    "total gold --from 7 --reward gold --within 100 --digits 10",
    "passage formulas --set p=1/2 --digits 10",
    "sensitivity open --from 0 --steps --digits 10",
    "sensitivity formulas --from 0 --steps --by parameters --set p=1/2",
    "solve formulas --from 0 --format json",
    "total cohort --scenarios draws --from well --reward cost --within 75 --discount-rate 3% --digits 6",
    "total ageing --schedule ages --then last --from 0 --reward cost --within 1200 --digits 6",
    "total gold --from 7 --reward gold --within 100 --variance --quantile 0.5 --digits 6",
    "tune ageing --from 0 --find m=0..0.5 --steps --equal 70",
    "sensitivity open --from 0 --steps --by counts --digits 6",
    "best bets --from 1 --min --steps --digits 10",
    "verify queues --property T=?[F\"full\"] --digits 10",
    "explain small",
    "sample closed --from 0 --seed 1 --length 1e5",
    "fit words --order 2",
    "check line",
    "convert line",
    "convert line --to drn",
    "graph line --format svg",
    "report open -o -",
];

/// Every state leads to every other, with a random weight.
fn dense(states: usize) -> Moves {
    let mut random = Mulberry32::new(1);
    (0..states * states).map(|at| (at / states, at % states, random.random_range(1..=20))).collect()
}

/// Every state leads to the next and to three random ones, so that runs mix well.
fn web(states: usize) -> Moves {
    let (mut random, mut moves) = (Mulberry32::new(1), Vec::new());
    for from in 0..states {
        moves.push((from, (from + 1) % states, 1));
        for _ in 0..3 {
            moves.push((from, random.random_range(0..states), random.random_range(1..=20)));
        }
    }
    moves
}

/// A decision process on a line, where a bold step is longer and less sure.
fn bets(states: usize) -> String {
    let row = |from: usize| {
        let up = |by: usize| states.min(from + by);
        format!(
            "{from},safe,{},5\n{from},safe,{},4\n{from},bold,{},2\n{from},bold,{},3\n",
            up(1),
            from - 1,
            up(3),
            from - 1
        )
    };
    format!("from,action,to,weight\n{}", String::from_iter((1..states).map(row)))
}

/// Two queues in the PRISM language.
fn queues(room: usize) -> String {
    let module = |name: &str| {
        format!(
            "module {name}_queue\n{name} : [0..{room}];\n[] {name} < {room} -> 0.6 : ({name}' = {name} + 1) + 0.4 : ({name}' = max({name} - 1, 0));\nendmodule\n"
        )
    };
    format!("dtmc\n{}{}label \"full\" = x = {room} & y = {room};\n", module("x"), module("y"))
}

fn commands(criterion: &mut Criterion) {
    for (size, side) in [("small", 4), ("large", 50)] {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            ("open", edge_list(&grid(side, false))),
            ("closed", edge_list(&grid(side, true))),
            ("medium", edge_list(&grid(side.min(20), true))),
            ("dense", edge_list(&dense(2 * side))),
            ("web", edge_list(&web(8 * side * side))),
            ("line", edge_list(&line(side.pow(3)))),
            (
                "gold",
                edge_list(&grid(side, false)).replace('\n', ",1\n").replacen(",1", ",gold", 1),
            ),
            ("formulas", with_parameter(&grid(side.min(12), false))),
            ("cohort", COHORT.into()),
            ("draws", draws(4 * side * side)),
            ("ageing", ageing(2 * side)),
            ("ages", life_table(24 * side)),
            ("bets", bets(40 * side * side)),
            ("queues", queues(6 * side)),
            ("small", edge_list(&grid(2, false))),
            ("words", sentences(side * side)),
        ];
        files
            .into_iter()
            .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        let mut group = criterion.benchmark_group(size);
        group.sampling_mode(SamplingMode::Flat);
        for &line in COMMANDS {
            let mut command = Command::new(env!("CARGO_BIN_EXE_absorb"));
            command
                .args(line.split(' '))
                .current_dir(&folder)
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            group.bench_function(line, |bencher| {
                bencher.iter(|| assert!(command.status().unwrap().success()))
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    targets = commands
}
criterion_main!(benches);
