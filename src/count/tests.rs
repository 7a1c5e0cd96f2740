//! Each engine against a simpler one. The sweep's own variants are tested beside it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use num_bigint::BigUint;

use super::Engine::{Doubling, Layered, Strip, Sweep};
use super::method::Method;
use super::walk::Walk;
use super::{Counts, Engine, EnginePlan, Resources, ShardResult, SizeEstimate, Worklist};
use crate::error::Error;
use crate::geometry::Rule;
use crate::problem::{By, Problem, Question, Search, tests::*};
use crate::progress::Progress;
use crate::study::{Options, Plan};

pub fn grid(name: &str, rule: Rule) -> Problem {
    Problem::builder(name.parse().unwrap()).rule(rule).min_length(0).build().unwrap()
}

pub fn resources(threads: usize) -> Resources {
    let unlimited = f64::INFINITY;
    Resources {
        bytes: unlimited,
        seconds: unlimited,
        threads,
        cores: threads,
        is_job: false,
        shard_seconds: unlimited,
        checked_seconds: 0.0,
        effort_share: 1.0,
    }
}

pub fn plan(question: &Question, engine: Engine, threads: usize) -> EnginePlan {
    EnginePlan::best(question, Some(engine), &resources(threads), None).unwrap()
}

pub fn counts(problem: &Problem, engine: Engine, threads: usize) -> Vec<BigUint> {
    plan(&problem.by(By::Length), engine, threads).run(f64::INFINITY, &()).unwrap().from_zero
}

fn assert_same(counts: &Counts, expected: &Counts, what: &str) {
    assert_eq!(counts.from_zero, expected.from_zero, "{what}");
    let [table, right] = [counts, expected].map(|counts| counts.distribution().map(|table| &table.parts));
    assert_eq!(table, right, "{what}");
    let [mean, right] =
        [counts, expected].map(|counts| counts.distribution().and_then(|table| table.mean()).unwrap_or(-1.0));
    assert!((mean - right).abs() < 1e-6, "the mean is {mean}, and not {right}: {what}");
}

/// How many questions each engine has answered as `naive` does.
#[derive(Default)]
struct Comparisons(HashMap<Engine, usize>);

impl Comparisons {
    /// Holds every engine that serves the question against `naive`, whose counts it returns.
    fn add(&mut self, question: &Question) -> Counts {
        let expected = by_naive(question);
        for engine in Engine::ALL.into_iter().filter(|&engine| engine != Engine::Naive) {
            let config = EnginePlan::best(question, Some(engine), &resources(2), None).ok();
            // A sweep of many dots takes long, however short the patterns are.
            if let Some(config) = config.filter(|_| engine != Engine::Sweep || question.problem.dots() < 30) {
                assert_same(
                    &config.run(f64::INFINITY, &()).unwrap(),
                    &expected,
                    &format!("{engine}: {question:?}"),
                );
                *self.0.entry(engine).or_default() += 1;
            }
        }
        expected
    }

    /// An engine that began to refuse questions would otherwise drop out unnoticed.
    #[track_caller]
    fn assert_floors(&self, floors: [(Engine, usize); Engine::ALL.len() - 1]) {
        for (engine, floor) in floors {
            assert!(self.0.get(&engine).copied().unwrap_or(0) >= floor, "too few for {engine}: {:?}", self.0);
        }
    }
}

fn by_naive(question: &Question) -> Counts {
    plan(question, Engine::Naive, 1).run(f64::INFINITY, &()).unwrap()
}

#[test]
fn every_engine_agrees_with_naive_by_length_and_by_dot() {
    let small = ["1x1", "1x2", "1x3", "1x9", "9x1", "2x2", "2x3", "3x2", "2x4", "3x3", "5x2", "2x2x2"]
        .map(|name| (name, 10));
    let large =
        [("5x6", 4), ("3x3x3", 4), ("2x9", 4), ("7x9", 4), ("17x17", 2), ("4x4x4", 3), ("2x2x2x2x2", 4)];
    let grids = small
        .iter()
        .chain(&large)
        .flat_map(|&(name, longest)| Rule::ALL.map(|rule| grid(name, rule).with_lengths(0, longest)));
    let mut compared = Comparisons::default();
    for (nth, problem) in
        (0..900).map(|seed| random_problem(seed, if seed % 4 == 0 { 9 } else { 8 })).chain(grids).enumerate()
    {
        compared.add(&problem.by(By::Length));
        compared.add(&problem.by([By::Start, By::End][nth % 2]));
    }
    compared.assert_floors([
        (Strip, 30),
        (Doubling, 2000),
        (Sweep, 1900),
        (Layered, 2000),
        (Engine::Walk, 2000),
    ]);
}

#[test]
fn every_engine_agrees_with_naive_on_every_feature() {
    let large = [("5x6", 4), ("3x3x3", 4), ("1x12", 12), ("6x6", 3), ("17x16", 2)];
    let large = large.map(|(name, longest)| grid(name, Rule::Gcd).with_lengths(2, longest));
    let problems = (0..120).map(|seed| random_problem(seed, 8)).chain(large);
    let mut compared = Comparisons::default();
    for problem in problems.filter(|problem| problem.require_places().is_ok()) {
        for axis in By::ALL.into_iter().filter(|axis| axis.is_feature()) {
            compared.add(&problem.by(axis));
        }
    }
    compared.assert_floors([(Strip, 0), (Doubling, 250), (Sweep, 200), (Layered, 450), (Engine::Walk, 550)]);
}

#[test]
fn every_engine_agrees_with_naive_on_conditions_and_pairs_of_axes() {
    let mut compared = Comparisons::default();
    for seed in 0..1500 {
        compared.add(&random_question(seed, 7 + seed as usize % 2));
    }
    compared.assert_floors([(Strip, 0), (Doubling, 350), (Sweep, 280), (Layered, 850), (Engine::Walk, 1500)]);
}

#[test]
fn forbidden_steps_and_their_opposites_agree_with_naive() {
    // From five dots across, a step can pass over the target of a knight move.
    let wide = ["3x5", "5x5", "3x7"].map(|name| Rule::ALL.map(|rule| grid(name, rule).with_lengths(0, 5)));
    let holed = (0..60)
        .map(|seed| random_problem(seed, 20))
        .map(|problem| problem.with_lengths(0, problem.max_length().min(5)));
    let small = (0..240).map(|seed| random_question(seed, 8).problem);
    let mut compared = Comparisons::default();
    for (nth, problem) in wide
        .into_iter()
        .flatten()
        .chain(holed)
        .chain(small)
        .enumerate()
        .filter(|(_, problem)| problem.require_places().is_ok())
    {
        let policies = [
            "knight-moves=0",
            "overlaps=0",
            "knight-moves=0 overlaps=0",
            "knight-moves=1..",
            "knight-moves=1.. overlaps=1..",
        ];
        let problem = policies[nth % 5]
            .split(' ')
            .fold(problem, |problem, condition| problem.with_condition(condition.parse().unwrap()));
        let axes: [&[By]; 4] = [&[], &[By::End], &[By::Start, By::End], &[By::Stroke]];
        let question = Question::new(&problem, axes[nth % 4]).unwrap();
        let expected = compared.add(&question);
        let planned = Plan::of(&question, &Options::default()).unwrap().run(&()).unwrap();
        assert_same(&planned, &expected, &format!("{question:?}"));
    }
    compared.assert_floors([(Strip, 0), (Doubling, 60), (Sweep, 90), (Layered, 200), (Engine::Walk, 290)]);
}

#[test]
fn segments_agree_with_naive_in_every_engine_and_by_subtraction() {
    let mut compared = Comparisons::default();
    let mut subtracted = 0;
    for seed in 0..700 {
        let question = random_question_with_segments(seed, 7 + seed as usize % 2);
        let expected = compared.add(&question);
        for engine in
            [Doubling, Sweep, Layered].into_iter().filter(|_| question.problem.segments().required.len() < 6)
        {
            if let Ok(plan) = Plan::of(&question, &Options::default().engine(engine)) {
                assert_same(&plan.run(&()).unwrap(), &expected, &format!("{engine}: {question:?}"));
                subtracted += 1;
            }
        }
    }
    compared.assert_floors([(Strip, 0), (Doubling, 130), (Sweep, 130), (Layered, 350), (Engine::Walk, 700)]);
    assert!(subtracted > 1200, "only {subtracted} plans were compared");
}

#[test]
fn avoided_segments_agree_with_naive_on_long_lines() {
    let mut compared = Comparisons::default();
    for (name, paths) in [
        ("5x5", [[1, 2], [6, 12], [0, 7]]),
        ("3x7", [[9, 11], [3, 10], [0, 16]]),
        ("2x3x4", [[1, 2], [0, 12], [5, 6]]),
    ] {
        for rule in Rule::ALL {
            let builder = Problem::builder(name.parse().unwrap()).rule(rule).max_length(4).avoids(paths);
            for axis in [By::End, By::Turns] {
                compared.add(&builder.clone().build().unwrap().by(axis));
            }
        }
    }
    compared.assert_floors([(Strip, 0), (Doubling, 42), (Sweep, 15), (Layered, 42), (Engine::Walk, 42)]);
}

#[test]
fn batches_of_every_head_agree_with_naive() {
    let mut compared = 0;
    for seed in 0..150 {
        let mut constraints = random_problem(seed, 8).constraints().clone();
        if seed % 3 == 0 {
            constraints.require("crossings=0,2..".parse().unwrap());
        }
        let question = random_problem(seed, 8).with_constraints(constraints).by(By::Crossings);
        if question.problem.require_places().is_ok() {
            let search = Search::new(&question);
            let expected = plan(&question, Engine::Naive, 1);
            let expected = expected.run(f64::INFINITY, &()).unwrap();
            for head in 2..search.max_length {
                let walk = Walk::new(&search, &SizeEstimate::crude(&search), Some(head), None, &resources(2));
                assert_same(
                    &walk.count(&search, f64::INFINITY, &()).unwrap(),
                    &expected,
                    &format!("{head}: {question:?}"),
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 200, "only {compared} tables were compared");
}

#[test]
fn features_go_on_in_big_integers() {
    let question = Question::new(&grid("1x70", Rule::Gcd), &[By::Turns, By::Length]).unwrap();
    let by_turns = plan(&question, Engine::Layered, 2).run(f64::INFINITY, &()).unwrap();
    assert_eq!(by_turns.from_zero, counts(&question.problem, Engine::Strip, 1));
    // A pattern on all dots is settled by its first direction, and by which of its 68 later steps turn back.
    let on_all_dots = |turns: u64| &by_turns.distribution().unwrap().parts[&[turns, 0]][70];
    assert_eq!(*on_all_dots(34), num_integer::binomial(BigUint::from(68_u8), 34_u8.into()) * 2_u8);
}

#[test]
fn classes_are_the_least_images_of_the_patterns() {
    let mut with_symmetries = 0;
    for seed in 0..500 {
        let problem =
            if seed < 300 { random_question(seed, 7) } else { random_question_with_segments(seed, 7) }
                .problem;
        let group = problem.symmetries();
        let mut classes = vec![BigUint::ZERO; problem.max_length() + 1];
        for pattern in problem.patterns().map(Result::unwrap) {
            let image =
                |symmetry: &Vec<u16>| Vec::from_iter(pattern.iter().map(|&dot| usize::from(symmetry[dot])));
            assert!(
                group.iter().all(|symmetry| problem.check(&image(symmetry)).unwrap().is_none()),
                "{problem:?}"
            );
            classes[pattern.len()] += u8::from(group.iter().all(|symmetry| image(symmetry) >= pattern));
        }
        let counts = crate::count(&problem.up_to_symmetry(true)).unwrap();
        assert!(counts.by_length().all(|(length, count)| *count == classes[length]), "{problem:?}");
        with_symmetries += usize::from(group.len() > 1);
    }
    assert!(with_symmetries > 40, "only {with_symmetries} problems had symmetries");
}

#[test]
fn an_engine_stops_rather_than_pass_its_memory() {
    for (engine, words) in [(Engine::Layered, "outgrew"), (Engine::Sweep, "a shard needs")] {
        let refused = plan(&grid("4x5", Rule::Gcd).by(By::Length), engine, 2).run(50e3, &());
        assert!(matches!(refused, Err(Error::Refused(why)) if why.contains(words)), "{engine}");
    }
}

#[test]
fn a_grid_and_its_transpose_agree() {
    for rule in Rule::ALL {
        let upright = counts(&grid("6x3", rule), Engine::Layered, 3);
        assert_eq!(counts(&grid("3x6", rule), Engine::Sweep, 2), upright, "{rule}");
    }
}

#[test]
fn strips_agree_with_the_other_engines() {
    let agree = |problem: Problem, engine| {
        assert_eq!(counts(&problem, Engine::Strip, 1), counts(&problem, engine, 2), "{problem:?}")
    };
    for (rule, columns) in (1..=11).flat_map(|columns| [(Rule::Gcd, columns), (Rule::LineageOs, columns)]) {
        for name in [format!("1x{columns}"), format!("2x{columns}"), format!("{columns}x2")] {
            agree(grid(&name, rule), Engine::Sweep);
        }
    }
    // These rows pass through each of the layered engine's words.
    for (name, rule) in
        [("1x30", Rule::Gcd), ("1x60", Rule::Queen), ("1x110", Rule::Gcd), ("1x150", Rule::Gcd)]
    {
        agree(grid(name, rule), Engine::Layered);
    }
    agree(grid("2x60", Rule::Gcd).with_lengths(0, 5), Engine::Layered);
}

#[test]
fn every_engine_stops_when_cancelled() {
    struct Cancelled;
    impl Progress for Cancelled {
        fn cancelled(&self) -> bool {
            true
        }
    }
    for engine in Engine::ALL {
        let plan = plan(&grid("2x6", Rule::Gcd).by(By::Length), engine, 2);
        assert!(matches!(plan.run(f64::INFINITY, &Cancelled), Err(Error::Cancelled)), "{engine}");
    }
}

/// The results of some of a plan's shards.
pub fn shard_results(shards: &[usize], run: impl FnOnce(Worklist) -> crate::Result<()>) -> Vec<ShardResult> {
    let results = Mutex::new(BTreeMap::new());
    let keep = |shard, result| {
        assert!(results.lock().unwrap().insert(shard, result).is_none(), "shard {shard} was kept twice");
        Ok(())
    };
    run(Worklist { shards, max_bytes: f64::INFINITY, progress: &(), is_finished: &|_| false, keep: &keep })
        .unwrap();
    let results = results.into_inner().unwrap();
    assert!(results.keys().eq(shards));
    results.into_values().collect()
}

#[test]
fn the_shards_of_every_engine_merge_to_naive_and_do_not_depend_on_the_threads() {
    let mut compared = Comparisons::default();
    let mut divided = Comparisons::default();
    for seed in 0..240 {
        let question = match seed % 3 {
            0 => random_question(seed, 8),
            _ => random_problem(seed, 8).by(By::ALL[seed as usize % By::ALL.len()]),
        };
        if question.problem.require_places().is_err() {
            continue;
        }
        let expected = by_naive(&question);
        for engine in Engine::ALL {
            let for_a_job = Resources { is_job: true, ..resources(2) };
            let Ok(plan) = EnginePlan::best(&question, Some(engine), &for_a_job, None) else { continue };
            let shards = plan.config.shards().unwrap();
            assert_eq!(shards.count() as f64, plan.cost.shards, "{engine}: {question:?}");
            let results = shard_results(&Vec::from_iter(0..shards.count()), |list| plan.run_shards(list));
            assert!(results.iter().enumerate().all(|(shard, result)| shards.could_give(shard, result)));

            let alone = seed as usize % shards.count();
            let elsewhere = EnginePlan::resumed(&plan.config, &resources(1 + seed as usize % 2 * 2)).unwrap();
            assert_eq!(shard_results(&[alone], |list| elsewhere.run_shards(list))[0], results[alone]);
            let merged = shards.merge(&mut results.into_iter()).unwrap();
            assert_same(&merged, &expected, &format!("{engine}: {question:?}"));
            *compared.0.entry(engine).or_default() += 1;
            *divided.0.entry(engine).or_default() += usize::from(shards.count() > 1);
        }
    }
    compared.assert_floors([(Strip, 0), (Doubling, 90), (Sweep, 70), (Layered, 140), (Engine::Walk, 190)]);
    divided.assert_floors([(Strip, 0), (Doubling, 40), (Sweep, 20), (Layered, 0), (Engine::Walk, 180)]);
}
