//! Doubling against simpler engines, for every length of head and with every shortage of memory.

use fearless_simd::Level;

use super::bounds::fits_its_words;
use super::sets::{binomial, rank};
use super::weights::Weights;
use super::{Doubling, DoublingSettings, DoublingShards};
use crate::count::tests::{counts, grid, plan, resources, shard_results};
use crate::count::{Engine, Shards, Worklist};
use crate::geometry::Rule;
use crate::problem::{By, Problem, Question, Search, tests::*};

/// Holds every head against `engine`, after `change` has had its way with the plan. Returns how many heads that was.
fn compare(question: &Question, engine: Engine, change: impl Fn(&mut Doubling)) -> usize {
    let search = Search::reduced(question, true);
    let Ok(mut plans) = Doubling::all(&search, &resources(2), None) else { return 0 };
    let expected = plan(question, engine, 2).run(f64::INFINITY, &()).unwrap();
    plans.retain(|plan| plan.cost.seconds < 0.5);
    for plan in &mut plans {
        change(plan);
        let level = if plan.settings.head_length % 2 == 0 { Level::new() } else { Level::baseline() };
        let counts = plan.count_at(level, &search, 0.0, &()).unwrap();
        let what = format!("K = {}: {question:?}", plan.settings.head_length);
        assert_eq!(counts.from_zero, expected.from_zero, "{what}");
        let table = |counts: &crate::Counts| counts.distribution.clone().map(|table| table.parts);
        assert_eq!(table(&counts), table(&expected), "{what}");
    }
    plans.len()
}

#[test]
fn every_head_agrees_with_naive_on_random_problems() {
    let mut compared = 0;
    for seed in 0..750 {
        let axis = [By::Length, By::Start, By::End][seed as usize % 3];
        compared +=
            compare(&random_problem(seed, if seed % 5 == 0 { 9 } else { 8 }).by(axis), Engine::Naive, |_| {});
    }
    assert!(compared > 2000, "only {compared} counts were compared");
}

const FEATURES: [By; 3] = [By::KnightMoves, By::Overlaps, By::Turns];

/// A question with one feature, as an axis or in a condition, and perhaps a forbidden step.
fn with_a_feature(problem: &Problem, seed: usize) -> Question {
    let feature = FEATURES[seed % 3];
    let sets = ["0..", "0..", "0..", "..1", "2..", "1", "0,2.."];
    let mut problem = problem.with_condition(format!("{feature}={}", sets[seed % 7]).parse().unwrap());
    if seed.is_multiple_of(11) {
        problem = problem.with_condition(format!("{}=0", FEATURES[(seed + 1) % 3 % 2]).parse().unwrap());
    }
    let axes: [&[By]; 5] = [&[feature], &[feature], &[By::Start, feature], &[feature, By::End], &[]];
    Question::new(&problem, axes[seed % 5]).unwrap()
}

#[test]
fn every_head_agrees_with_naive_on_random_features() {
    let problems = (0..900).map(|seed| random_problem(seed, 8 + seed as usize % 4 * 4));
    let mut compared = 0;
    for (seed, problem) in problems.enumerate().filter(|(_, problem)| problem.require_places().is_ok()) {
        let longest = if problem.dots() > 8 { 5 } else { 8 };
        let problem = problem.with_lengths(0, problem.max_length().min(longest));
        compared += compare(&with_a_feature(&problem, seed), Engine::Naive, |_| {});
    }
    assert!(compared > 2000, "only {compared} tables were compared");
}

#[test]
fn a_move_may_go_on_from_a_prefix_and_past_the_head() {
    for (name, prefix) in
        [("1x9", &[0][..]), ("1x9", &[1, 2]), ("2x7", &[0, 1]), ("2x7", &[7, 0]), ("7x2", &[2, 4, 0])]
    {
        for (rule, feature) in
            [Rule::Gcd, Rule::AlwaysSkip].into_iter().flat_map(|rule| FEATURES.map(|by| (rule, by)))
        {
            let builder =
                Problem::builder(name.parse().unwrap()).rule(rule).max_length(7).prefix(prefix.to_vec());
            assert!(compare(&builder.build().unwrap().by(feature), Engine::Naive, |_| {}) >= 4);
        }
    }
}

#[test]
fn features_agree_with_layered_on_larger_grids() {
    for feature in FEATURES {
        for (name, rule, longest) in
            [("5x5", Rule::Gcd, 7), ("5x13", Rule::LineageOs, 4), ("1x9", Rule::AlwaysSkip, 9)]
        {
            assert!(
                compare(&grid(name, rule).with_lengths(0, longest).by(feature), Engine::Layered, |_| {}) >= 3
            );
        }
    }
}

#[test]
fn wide_sets_and_large_groups_agree_with_layered() {
    for (name, longest) in
        [("8x8", 5), ("5x13", 5), ("8x16", 5), ("9x15", 4), ("3x3x3", 7), ("2x2x2x2", 8), ("1x128", 6)]
    {
        for rule in Rule::ALL {
            let compared =
                compare(&grid(name, rule).with_lengths(0, longest).by(By::Length), Engine::Layered, |_| {});
            assert!(compared >= 2, "{name} under {rule} has {compared} heads");
        }
    }
}

const SHORTAGES: [fn(&mut Doubling); 4] = [
    |plan| plan.slots = 0,
    |plan| plan.stored_terms = 0,
    |plan| (plan.stored_terms, plan.slots) = (3000, 0),
    // Far too few terms are expected, so tables fill up and storing is given up halfway.
    |plan| (plan.stored_terms, plan.growth) = (3000, vec![0.1; 9]),
];

#[test]
fn a_shard_gives_the_same_in_any_memory() {
    let positions =
        Problem::builder("3x4".parse().unwrap()).max_length(7).at(5, [0, 3, 5, 6, 8, 11]).build().unwrap();
    let questions = [
        grid("4x4", Rule::Gcd).with_lengths(0, 7).by(By::Length),
        grid("3x4", Rule::Gcd).with_lengths(0, 7).by(By::Overlaps),
        grid("2x6", Rule::Gcd).with_lengths(0, 7).by(By::Turns),
        positions.by(By::End),
    ];
    for question in questions {
        let search = Search::reduced(&question, true);
        let expected = plan(&question, Engine::Layered, 2).run(f64::INFINITY, &()).unwrap();
        for steps in 1..4 {
            let settings = DoublingSettings { head_length: 3, divided_steps: Some(steps), parts: 7 };
            let shards = DoublingShards::new(search.clone(), settings).unwrap();
            let all = Vec::from_iter(0..shards.count());
            let results = |change: fn(&mut Doubling)| {
                let mut plan = Doubling::all(&search, &resources(3), Some(settings)).unwrap().remove(0);
                change(&mut plan);
                shard_results(&all, |list| {
                    plan.run(Level::new(), &shards, Worklist { max_bytes: 0.0, ..list })
                })
            };
            let roomy = results(|_| {});
            assert!(
                SHORTAGES.into_iter().all(|shortage| results(shortage) == roomy),
                "{steps}: {question:?}"
            );
            assert_eq!(shards.merge(&mut roomy.into_iter()).unwrap(), expected);
        }
    }
}

#[test]
fn terms_that_outgrow_their_memory_are_finished_in_parts() {
    for shortage in SHORTAGES {
        for (axis, name, longest) in
            [(By::Length, "4x5", 9), (By::KnightMoves, "4x4", 8), (By::Turns, "3x6", 8)]
        {
            let question = grid(name, Rule::Gcd).with_lengths(0, longest).by(axis);
            assert!(compare(&question, Engine::Layered, shortage) >= 5);
        }
    }
}

#[test]
fn the_largest_values_fit_their_words() {
    // With no blockers every order of a set is a pattern, so the longest head reaches 8! in its `u16`.
    let problem = grid("3x5", Rule::AlwaysSkip);
    let search = Search::new(&problem.by(By::Length));
    let plans = Doubling::all(&search, &resources(2), None).unwrap();
    assert_eq!(Vec::from_iter(plans.iter().map(|plan| plan.settings.head_length)), [2, 3, 4, 5, 6, 7, 8, 9]);
    let falling_factorials = (0..=15).map(|length| (16 - length..16).product::<u64>().into());
    let expected = Vec::from_iter(falling_factorials);
    assert_eq!(counts(&problem, Engine::Sweep, 1), expected);
    for plan in plans {
        assert_eq!(plan.count_at(Level::new(), &search, f64::INFINITY, &()).unwrap().from_zero, expected);
    }
    assert!(!fits_its_words(&search, &Weights::of(&search).unwrap(), 10));
}

#[test]
fn ranks_number_the_sets_of_a_size_in_order() {
    let ranks = (0..1_u64 << 10).filter(|set| set.count_ones() == 4).map(rank);
    assert!(ranks.eq(0..binomial(10, 4)));
    assert_eq!(rank(0b111_u128 << 125), binomial(128, 3) - 1);
}
