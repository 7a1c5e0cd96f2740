//! Random small problems, for the property tests of every engine, and the printers against their parsers.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{By, Clause, Problem, Question};
use crate::geometry::{Layout, Rule};

/// A box with holes and walls. Half of them are symmetric, so that the engines' symmetries are used.
fn layout(random: &mut ChaCha8Rng, max_dots: usize) -> Layout {
    const BOXES: [&[usize]; 10] =
        [&[1, 7], &[2, 4], &[3, 3], &[3, 3], &[3, 4], &[4, 4], &[3, 5], &[5, 5], &[2, 2, 2], &[3, 2, 3]];
    loop {
        let sides = BOXES.choose(random).unwrap();
        let grid = Layout::grid(sides).unwrap();
        if grid.dots() <= max_dots && random.random_bool(0.3) {
            return grid;
        }
        let symmetric = random.random_bool(0.5);
        let mut kinds = std::collections::HashMap::new();
        let mut points = vec![];
        let mut walls = vec![];
        for point in grid.points() {
            let mut key: Vec<i64> = point.clone();
            if symmetric {
                for (x, &side) in key.iter_mut().zip(*sides) {
                    *x = (2 * *x + 1 - side as i64).abs();
                }
            }
            match *kinds.entry(key).or_insert_with(|| random.random_range(0..10)) {
                0 => walls.push(point.clone()),
                1..=3 => {}
                _ => points.push(point.clone()),
            }
        }
        points.shuffle(random);
        if (1..=max_dots).contains(&points.len()) {
            return Layout::from_points("random", points, walls).unwrap();
        }
    }
}

pub fn random_problem(seed: u64, max_dots: usize) -> Problem {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    loop {
        let layout = layout(random, max_dots);
        let free_points = usize::from(layout.dots() < max_dots && random.random_bool(0.15));
        let layout = layout.with_free_points(free_points).unwrap();
        let all: Vec<usize> = (0..layout.dots()).collect();
        let mut some = |chance: f64, most: usize| {
            let size = random.random_range(1..=most);
            random.random_bool(chance).then(|| all.sample(random, size).copied().collect::<Vec<_>>())
        };
        let start = some(0.2, 4);
        let end = some(0.2, 4);
        let prefix = some(0.2, 3);
        let include = some(0.25, 3);
        let exclude = some(0.2, 2);
        let mut builder = Problem::builder(layout)
            .rule(if random.random_bool(0.3) { Rule::Gcd } else { *Rule::ALL.choose(random).unwrap() })
            .min_length(0)
            .prefix(prefix.unwrap_or_default())
            .include(include.unwrap_or_default())
            .exclude(exclude.unwrap_or_default());
        builder = start.into_iter().fold(builder, super::ProblemBuilder::start);
        builder = end.into_iter().fold(builder, super::ProblemBuilder::end);
        if random.random_bool(0.15) {
            builder = builder.max_step(random.random_range(0..4));
        }
        if random.random_bool(0.4) {
            builder = builder.max_length(random.random_range(0..=all.len()));
        }
        for _ in 0..*[0, 0, 0, 0, 1, 3].choose(random).unwrap() {
            let position = random.random_range(0..=all.len());
            let size = random.random_range(1..=5);
            builder = builder.at(position, all.sample(random, size).copied());
        }
        // An illegal prefix, or a free point under `king`, is no problem at all.
        if let Ok(problem) = builder.build() {
            return problem;
        }
    }
}

/// A problem with up to three conditions, and one axis or two.
pub fn random_question(seed: u64, max_dots: usize) -> Question {
    let problem = random_problem(seed, max_dots);
    let random = &mut ChaCha8Rng::seed_from_u64(!seed);
    let usable = |by: &By| !by.is_feature() || problem.require_places().is_ok();
    let by: Vec<By> = By::ALL.into_iter().filter(usable).collect();
    let mut constraints = problem.constraints().clone();
    let conditions = random.random_range(0..=3);
    for &feature in by[3..].sample(random, conditions) {
        let value = random.random_range(0..if feature == By::Stroke { 12 } else { 4 });
        let sets =
            [format!("{value}"), format!("..{value}"), format!("{value}.."), format!("0,{}..", value + 2)];
        constraints.require(format!("{feature}={}", sets.choose(random).unwrap()).parse().unwrap());
    }
    if seed.is_multiple_of(5) {
        constraints
            .require(["length=3..", "length=..4", "length=0,2,5.."][seed as usize % 3].parse().unwrap());
    }
    let how_many = random.random_range(1..=2);
    Question::new(
        &problem.with_constraints(constraints),
        &Vec::from_iter(by.sample(random, how_many).copied()),
    )
    .unwrap()
}

#[test]
fn the_printed_clauses_of_a_problem_give_that_problem_again() {
    let with_segments = (0..100).map(|seed| random_question_with_segments(seed, 8).problem);
    for problem in (0..500).map(|seed| random_question(seed, 25).problem).chain(with_segments) {
        let texts = problem.clauses().into_iter().map(|clause| clause.parts());
        let clauses: Vec<_> = texts.map(|(name, value)| Clause::parse(name, &value).unwrap()).collect();
        let dots =
            Layout::from_points("dots", problem.layout.points().to_vec(), problem.layout.walls().to_vec())
                .unwrap();
        let read = Problem::builder(dots)
            .numbered_from(1)
            .clauses(&clauses)
            .unwrap()
            .rule(problem.rule)
            .build()
            .unwrap();
        assert_eq!((read.layout.dots(), read.constraints), (problem.layout.dots(), problem.constraints));
    }
}

/// A question with segments. Most are taken from one of its patterns, so that some patterns are left.
pub fn random_question_with_segments(seed: u64, max_dots: usize) -> Question {
    let random = &mut ChaCha8Rng::seed_from_u64(seed.rotate_left(32));
    let question = match seed % 3 {
        0 => random_question(seed, max_dots),
        _ => {
            random_problem(seed, max_dots).by([By::Length, By::Length, By::Start, By::End][seed as usize % 4])
        }
    };
    let problem = &question.problem;
    let placed = Vec::from_iter(0..problem.layout.points().len());
    let is_placed = |step: &Vec<usize>| step.iter().all(|dot| placed.contains(dot));
    let patterns: Vec<_> = problem.patterns().take(2000).map(Result::unwrap).collect();
    let pattern = patterns.choose(random).cloned().unwrap_or_default();
    let own: Vec<Vec<usize>> = pattern.windows(2).map(<[usize]>::to_vec).filter(is_placed).collect();
    let mut any = |most: usize| -> Vec<Vec<usize>> {
        let paths = (0..random.random_range(1..=most)).map(|_| placed.sample(random, 2).copied().collect());
        paths.filter(|path: &Vec<usize>| path.len() == 2).collect()
    };
    let (some, others) = (any(2), any(3));
    let mut builder = Problem::builder(problem.layout.clone())
        .rule(problem.rule)
        .min_length(0)
        .max_length(problem.max_length)
        .constraints(problem.constraints.clone());
    builder = match seed % 7 {
        0 => builder.avoids(others),
        1 => builder.draws(some),
        2 => builder.drawing(own),
        3 => builder.draws(own.iter().step_by(2)).avoids(some),
        4 => builder.draws(own),
        5 => builder.draws(own.iter().take(1)).drawing(own.iter().skip(1)).avoids(some),
        // The images of a path keep the symmetries.
        _ => {
            let image = |symmetry: &Vec<u16>| {
                Vec::from_iter(some.iter().take(1).flatten().map(|&dot| usize::from(symmetry[dot])))
            };
            let images =
                Vec::from_iter(problem.symmetries().iter().map(image).filter(|path| !path.is_empty()));
            if seed.is_multiple_of(2) { builder.draws(images) } else { builder.avoids(images) }
        }
    };
    question.about(builder.build().unwrap())
}

#[test]
fn lists_checks_and_samples_keep_to_the_segments() {
    let mut with_patterns = 0;
    for problem in (0..400).map(|seed| random_question_with_segments(seed, 6).problem) {
        let segments = super::Segments::default();
        let unconstrained =
            problem.with_constraints(super::Constraints { segments, ..problem.constraints.clone() });
        let is_legal = |pattern: &Vec<usize>| problem.check(pattern).unwrap().is_none();
        let expected = Vec::from_iter(unconstrained.patterns().map(Result::unwrap).filter(is_legal));
        assert_eq!(Vec::from_iter(problem.patterns().map(Result::unwrap)), expected, "{problem:?}");
        assert_eq!(crate::count(&problem).unwrap().total(), expected.len().into(), "{problem:?}");
        if !expected.is_empty() {
            assert!(problem.samples(1).take(3).all(|sample| is_legal(&sample.unwrap())), "{problem:?}");
            with_patterns += 1;
        }
    }
    assert!(with_patterns > 150, "only {with_patterns} problems had patterns");
}
