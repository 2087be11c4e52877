//! Many scenarios of a small chain, and a chain of 100 states with many steps.

use absorb::present::{Question, Starts};
use absorb::{Parametric, Precision, Scenarios};
use criterion::{Criterion, SamplingMode};

use crate::shapes::{COHORT, ageing, draws, life_table};

pub fn studies(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("studies");
    group.sampling_mode(SamplingMode::Flat);
    let reader = ["a", "b", "c"]
        .into_iter()
        .fold(absorb::format::Reader::new(), |own, name| own.parameter(name));
    let cohort = reader.read_parametric(COHORT.as_bytes()).unwrap();
    let total = r#"{"total": {"reward": ["cost"], "within": ["75"], "discount_rate": "0.03"}}"#;
    let (total, well): (Question, _) =
        (serde_json::from_str(total).unwrap(), Starts::each(["well"]));
    for count in [10_000, 100_000] {
        let scenarios: Scenarios = draws(count).parse().unwrap();
        for (name, precision) in [("digits", Precision::Digits(6)), ("floats", Precision::Floats)] {
            group.bench_function(format!("{count}-scenarios/{name}"), |bencher| {
                bencher.iter(|| total.sweep(&cohort, scenarios.clone(), &well, precision).unwrap())
            });
        }
    }
    let chain: Parametric = ageing(100).parse().unwrap();
    for steps in [1200, 12_000] {
        let schedule = life_table(steps as usize).parse().unwrap();
        group.bench_function(format!("{steps}-steps"), |bencher| {
            bencher.iter(|| {
                let chain = chain.with_schedule(&schedule).unwrap().to_chain().unwrap();
                chain.total("cost").within([steps]).digits(6).from(0).unwrap()
            })
        });
    }
}
