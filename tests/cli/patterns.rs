//! `list`, `check` and `sample`.

use std::collections::HashMap;

use crate::sandbox::Sandbox;

const QUESTIONS: [&str; 7] = [
    "2x3 --min-length 0",
    "3x3 --max-length 5 --end 1,5 --include 2",
    "3x3 --rule king --min-length 7 --start 1,2",
    "3x4 --prefix 6-5-7 --min-length 3 --max-length 6 --exclude 2",
    "2x2 --free-points 1 --min-length 2 --zero-based",
    "4x4 --rule queen --max-step 2 --min-length 1 --max-length 3",
    "2x2x2 --rule never-skip --min-length 2 --max-length 3",
];

#[test]
fn list_yields_count_legal_lines_in_order() {
    let sandbox = Sandbox::new();
    for question in QUESTIONS {
        let list = sandbox.ok(&format!("list {question}"));
        let patterns: Vec<Vec<u32>> = list
            .lines()
            .map(|line| line.split_terminator('-').map(|dot| dot.parse().unwrap()).collect())
            .collect();
        assert_eq!(patterns.len().to_string(), sandbox.total(question), "{question}");
        assert!(patterns.is_sorted_by(|a, b| a < b), "{question}");
        sandbox.write("list", list);
        assert_eq!(sandbox.ok(&format!("check {question} < list")).lines().count(), patterns.len());
    }
}

#[test]
fn sample_is_uniform_by_chi_square() {
    const EACH: usize = 40;
    let sandbox = Sandbox::new();
    for question in QUESTIONS {
        let list = sandbox.ok(&format!("list {question}"));
        let mut seen: HashMap<&str, usize> = list.lines().map(|pattern| (pattern, 0)).collect();
        for pattern in sandbox.ok(&format!("sample {question} --seed 1 -n {}", EACH * seen.len())).lines() {
            *seen.get_mut(pattern).expect("a sample is one of the patterns") += 1;
        }
        let chi_square =
            seen.values().map(|&count| count.abs_diff(EACH).pow(2)).sum::<usize>() as f64 / EACH as f64;
        let freedom = (seen.len() - 1) as f64;
        assert!(
            (chi_square - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(),
            "{question}: {chi_square} on {freedom}"
        );
    }
}

#[test]
fn large_grids_are_sampled_and_listed() {
    let sandbox = Sandbox::new();
    for grid in ["6x6", "7x7"] {
        assert_eq!(
            sandbox.ok(&format!("sample {grid} -n 5 --seed 1 | lockcount check {grid}")).lines().count(),
            5
        );
    }
    assert_eq!(sandbox.ok("sample 6x6 --seed 3"), sandbox.ok("sample 6x6 --seed 3"));
    assert_eq!(sandbox.ok("list 6x6 --end 1 -n 1"), "2-3-4-1\n");
}

#[test]
fn hopeless_searches_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.exits("sample 1x3", 2, &["no patterns"]);
    // The first steps cut dot 1 off, and the rest of the grid takes for ever to exhaust.
    sandbox.exits("list 30x30 --rule king --prefix 2-31-32-33 --end 1 -n 1", 2, &["incomplete"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    assert_eq!(Sandbox::new().sh("lockcount list 5x5 -q 2>errors | head -n 1; cat errors"), "1-2-3-4\n");
}

#[test]
fn check_says_why() {
    let sandbox = Sandbox::new();
    for (arguments, why) in [
        ("1-2-1-4", "dot 1 is repeated"),
        ("125", "too short"),
        ("1258 --min-length 1 --max-length 3", "too long"),
        ("1658 --rule king", "never legal"),
        ("1258 --start 2", "--start"),
        ("1258 --end 2", "--end"),
        ("1258 --prefix 15", "--prefix"),
        ("1258 --include 9", "--include"),
        ("1258 --exclude 5", "--exclude"),
        ("1658 --max-step 1", "--max-step"),
        ("1369 --format svg", "stroke=\"#d50000\""),
    ] {
        sandbox.exits(&format!("check 3x3 {arguments}"), 1, &[why]);
    }
    sandbox.write("typed", "\u{feff}1,2,3,6\r\n\r\n 2 1 3 6 \r\n");
    assert_eq!(sandbox.json("check 3x3 < typed")["patterns"].as_array().unwrap().len(), 2);
    sandbox.exits("check --layout - < typed", 2, &["only one input"]);
}
