//! A refusal is true, and comes in place of a hang or an abort.

use crate::sandbox::Sandbox;

#[test]
fn a_condition_on_the_length_bounds_every_engine() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.total("4x4 --start 2 --where length=4 --by crossings --double-check"),
        sandbox.total("4x4 --start 2 --max-length 4")
    );
    for engine in lockcount::Engine::ALL.into_iter().filter(|&engine| engine != lockcount::Engine::Strip) {
        assert_eq!(sandbox.total(&format!("4x4 --where length=4..5 --engine {engine}")), "171560");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn little_address_space_gives_a_count_or_a_refusal() {
    let sandbox = Sandbox::new();
    for (kibibytes, question) in [
        (150_000, "32x32 --min-length 1 --max-length 2 --by start,end"),
        (35_000, "64x64 --min-length 1 --max-length 2 --by end"),
        (35_000, "estimate 64x64 --max-length 5"),
        (35_000, "sample 64x64 --max-length 5"),
        (25_000, "1x4096"),
    ] {
        sandbox.sh(&format!("ulimit -v {kibibytes}; lockcount {question} > output || test $? = 2"));
    }
    sandbox.says(
        "32x32 --min-length 1 --max-length 2 --by start,end --memory 70M --format json",
        2,
        &["--memory"],
    );
}

#[test]
fn the_cost_does_not_depend_on_the_time_limit() {
    let sandbox = Sandbox::new();
    for question in
        ["7x7 --rule rook --max-step 1 --min-length all --start 2", "5x6", "5x5 --where turns=3.."]
    {
        let [short, long] = ["1ms", "none"]
            .map(|limit| sandbox.json(&format!("plan {question} --memory 1G --time-limit {limit}")));
        assert!(short["refusal"].is_string() && short["seconds"] == long["seconds"], "{short}\n{long}");
    }
}

#[test]
fn a_refused_plan_has_one_time() {
    let conditions = ["knight-moves", "overlaps", "turns", "crossings", "stroke"]
        .map(|feature| format!("--where {feature}=1.."));
    let plan = Sandbox::new().ok(&format!("plan 10x10 {} --memory 1G", conditions.join(" ")));
    let time = plan.split_once("time    about ").unwrap().1.split(" on ").next().unwrap();
    assert!(plan.contains(&format!("it needs about {time} in")), "{plan}");
}

#[test]
fn what_is_known_and_advised_is_about_lengths_that_are_asked_for() {
    let sandbox = Sandbox::new();
    let refusal = |question: &str| sandbox.exits(&format!("7x7 {question} --memory 1G"), 2).1;
    for question in
        ["--where length=20", "--include 1..20", "--min-length 20", "--where turns=20.. --by turns"]
    {
        let refusal = refusal(question);
        assert!(!refusal.contains("on record") && !refusal.contains("--max-length"), "{refusal}");
    }
    let refusal = refusal("--where length=6,30");
    assert!(
        refusal.contains("length 6 is on record") && refusal.contains("--max-length 6 takes"),
        "{refusal}"
    );
}

#[test]
fn a_flag_that_needs_a_count_is_refused_beside_a_record() {
    let sandbox = Sandbox::new();
    for flag in ["--results", "--checkpoint"] {
        assert_eq!(sandbox.says(&format!("5x5 --recorded {flag} kept"), 2, &["--recorded", flag]), "");
        assert!(!sandbox.path("kept").exists());
    }
    sandbox.says("6x6 --recorded --double-check", 2, &["--double-check needs a count"]);
    sandbox.says("3x3 --start 2 --recorded --double-check", 0, &["double check agrees"]);
}

#[test]
fn an_unknown_cell_names_its_limit_and_its_cost() {
    let sandbox = Sandbox::new();
    let table = sandbox.says(
        "table 3x3 7x7 --by crossings --max-length 9 --time-limit 1s",
        0,
        &["7x7", "it needs about", "--estimate"],
    );
    assert!(table.contains("is beyond the time limit."), "{table}");
    let table = sandbox.says("table 64x64 --memory 1M", 0, &["of memory"]);
    assert!(table.contains("is beyond the memory."), "{table}");
}

#[test]
fn a_planned_time_has_two_digits() {
    let times =
        [0.0, 0.0304, 9.96, 61.4, 548.0, 86400.0, 8.33e10].map(|time| lockcount::Seconds(time).to_string());
    assert_eq!(times, ["0.001 s", "0.030 s", "10 s", "61 s", "9.1 min", "24 h", "2600 years"]);
}
