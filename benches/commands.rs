//! Every command as a whole process, on a small input and a large one: `cargo bench --bench commands`.

mod shapes;

use std::process::{Command, Stdio};
use std::time::Duration;

use absorb::generate::Mulberry32;
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use rand::RngExt;
use shapes::{Moves, edge_list, grid, line, sentences, with_parameter};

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
