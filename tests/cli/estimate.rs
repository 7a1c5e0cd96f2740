//! `estimate`.

use lockcount::{By, Estimator, Options, Plan, Problem, Rule};

use crate::sandbox::Sandbox;

/// How many of 200 seeds give an interval that covers the exact total.
fn coverage(problem: &Problem, samples: u64) -> usize {
    let exact: f64 = lockcount::count(problem).unwrap().total().to_string().parse().unwrap();
    let covers = |&seed: &u64| {
        let total = Estimator::new(problem).seed(seed).threads(1).run(samples, &()).unwrap().total().unwrap();
        (exact / total.bits().exp2() - 1.0).abs() <= total.half_width()
    };
    (0..200).filter(covers).count()
}

#[test]
fn intervals_cover_the_exact_total_90_to_99_times_in_100() {
    let grid = |name: &str| Problem::builder(name.parse().unwrap());
    // Under `king` most walks die, so the population is resampled many times.
    for builder in [
        grid("4x4"),
        grid("5x5"),
        grid("5x5").rule(Rule::King).min_length(20),
        grid("4x4").prefix([5]).end([0, 6]).include([9]),
    ] {
        let problem = builder.build().unwrap();
        let covered = coverage(&problem, 4000);
        assert!((180..=198).contains(&covered), "{covered} of 200 for {problem:?}");
    }
}

/// `benches/coverage.py` does this for far more tables and samples.
#[test]
fn reliable_intervals_of_a_table_cover_its_values() {
    let grid = |name: &str| Problem::builder(name.parse().unwrap());
    for (builder, by, samples) in [
        (grid("4x4"), By::Turns, 100),
        (grid("4x4"), By::Overlaps, 500),
        (grid("12x12").min_length(1).max_length(3), By::Turns, 1000),
        (grid("3x4").condition("turns=..5".parse().unwrap()), By::KnightMoves, 2000),
    ] {
        let problem = builder.build().unwrap();
        let counts = Plan::by(&problem, by, &Options::default()).unwrap().run(&()).unwrap();
        let exact: std::collections::BTreeMap<_, _> = counts.distribution().unwrap().values().collect();
        let mut reliable = 0.0;
        let mut covering = 0.0;
        for seed in 0..100 {
            let estimate = Estimator::new(&problem).by(by).seed(seed).threads(1).run(samples, &()).unwrap();
            for (value, interval) in estimate.values().filter(|(_, interval)| interval.reliable()) {
                let (low, high) = interval.ends();
                let count = exact[&value].to_string().parse().unwrap();
                (reliable, covering) = (reliable + 1.0, covering + f64::from((low..=high).contains(&count)));
            }
        }
        assert!(
            reliable > 30.0 && covering / reliable > 0.92,
            "{covering} of {reliable} by {by}: {problem:?}"
        );
    }
}

#[test]
fn short_lengths_do_not_hide_that_the_long_ones_were_never_hit() {
    let table = Sandbox::new()
        .json("estimate 16x16 --by turns --min-length 1 --max-length 3 --samples 1000 --seed 3");
    let straight = &table["values"][0];
    assert!(straight["reliable"] == false && straight["high"].is_null(), "{straight}");
}

#[test]
fn too_many_values_are_refused_with_the_fix() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "far",
        (1..=100_i64)
            .map(|nth| format!("{},{}\n", nth.pow(4) * 7, nth.pow(3) * 991 % 999_999_937))
            .collect::<String>(),
    );
    sandbox.says("estimate --layout far --by stroke", 2, &["gather them in bins"]);
    sandbox.ok("estimate --layout far --by stroke --bin 1000000000 --samples 2000");
}

#[test]
fn threads_change_nothing_and_the_seed_does() {
    let sandbox = Sandbox::new();
    let run = |flags: &str| sandbox.ok(&format!("estimate 6x6 --samples 5000 {flags}"));
    assert_eq!(run("--seed 7 --threads 1"), run("--seed 7 --threads 5"));
    assert_ne!(run("--seed 7").lines().nth(20), run("--seed 8").lines().nth(20));
}

#[test]
fn a_timed_estimate_can_be_repeated_from_its_samples() {
    let sandbox = Sandbox::new();
    let timed = sandbox.json("estimate 5x5 --time-limit 200ms");
    assert_eq!(timed, sandbox.json(&format!("estimate 5x5 --samples {}", timed["samples"])));
}

#[test]
fn estimates_pass_the_range_of_f64() {
    let estimate = Sandbox::new().json("estimate 25x25 --samples 64");
    let exponent: u32 =
        estimate["total"]["estimate"].as_str().unwrap().split_once('e').unwrap().1.parse().unwrap();
    assert!((1390..1398).contains(&exponent), "{}", estimate["total"]);
    assert_eq!((&estimate["seed"], &estimate["samples"]), (&1.into(), &64.into()));
}

#[test]
fn a_length_that_no_sample_reached_is_unknown() {
    let estimate = Sandbox::new().json("estimate 12x12 --rule king --samples 40");
    let longest = estimate["counts"].as_array().unwrap().last().unwrap();
    assert!(longest["status"] == "unknown" && longest["estimate"].is_null(), "{longest}");
    assert_eq!(estimate["reliable"], false);
}
