//! The library's benchmarks: `cargo bench --bench library [FILTER]`.

mod questions;
mod reading;
mod sampling;
#[path = "../shapes/mod.rs"]
mod shapes;
mod solving;
mod studies;

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = solving::puzzle, solving::scale, questions::numbers, questions::formulas,
        questions::others, reading::formats, sampling::steps, studies::studies
}
criterion_main!(benches);
