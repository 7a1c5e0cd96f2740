//! `count`, `blockers` and `plan`.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn the_phone_has_389112_patterns() {
    let answer = Sandbox::new().json("3x3");
    let counts: Vec<_> =
        answer["counts"].as_array().unwrap().iter().map(|row| row["count"].as_str().unwrap()).collect();
    assert_eq!(counts, ["1624", "7152", "26016", "72912", "140704", "140704"]);
    assert_eq!(answer["counts"][0], json!({"length": 4, "count": "1624"}));
    let fields = ["grid", "rule", "min_length", "max_length", "total"].map(|field| answer[field].clone());
    assert_eq!(fields, [json!("3x3"), json!("gcd"), json!(4), json!(9), json!("389112")]);
}

#[test]
fn the_phone_has_these_steps_with_a_blocker() {
    let listing = Sandbox::new().json("blockers 3x3");
    let describe = |step: &serde_json::Value| format!("{}>{}{}", step["from"], step["to"], step["blockers"]);
    let steps: Vec<String> = listing["steps"].as_array().unwrap().iter().map(describe).collect();
    let expected = "1>3[2] 1>7[4] 1>9[5] 2>8[5] 3>1[2] 3>7[5] 3>9[6] 4>6[5] 6>4[5] 7>1[4] 7>3[5] 7>9[8] 8>2[5] 9>1[5] 9>3[6] 9>7[8]";
    assert_eq!(steps.join(" "), expected);
}

#[test]
fn blockers_tells_none_from_never() {
    let sandbox = Sandbox::new();
    sandbox.prints("blockers 3x3 --from 1 --to 6", 0, &["no blockers"]);
    sandbox.prints("blockers 3x3 --from 1 --to 6 --rule queen", 0, &["never legal"]);
    assert_eq!(
        sandbox.json("blockers 3x3 --from 1 --to 3 --rule never-skip")["steps"][0]["never_legal"],
        true
    );
}

/// andlock 0.5.0 gives the same total.
#[test]
fn five_by_five_is_the_same_in_any_memory() {
    let sandbox = Sandbox::new();
    for memory in ["1G", "10M", "5M", "2M --threads 64"] {
        assert_eq!(sandbox.total(&format!("5x5 --memory {memory}")), "236058362078882840745848", "{memory}");
    }
    let plan = sandbox.json("plan 5x5 --memory 2M --threads 2");
    assert!(plan["cut"].as_u64().unwrap() > 0 && plan["word"] == "u8", "{plan}");
}

#[test]
fn grids_are_read_as_people_type_them() {
    let sandbox = Sandbox::new();
    for grid in ["3X3", "3×3", "'3*3'", "'3 x 3'", "count 3x3", "--rule GCD 3x3", "3x1x3"] {
        assert_eq!(sandbox.total(grid), "389112", "{grid}");
    }
}

#[test]
fn lengths_are_clamped_and_may_leave_nothing() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("2x2 --max-length 99")["max_length"], 4);
    assert_eq!(sandbox.total("1x1 --min-length 0"), "2");
    assert_eq!(sandbox.total("1x3"), "0");
    sandbox.prints("1x3", 0, &["fewer dots"]);
}

#[test]
fn csv_has_a_row_for_each_length_and_no_total() {
    let expected = "grid,rule,constraints,min_length,max_length,status,count,bits,estimate,low,high\n\
                    2x2,gcd,\"start 1,2\",3,3,exact,12,3.58,,,\n2x2,gcd,\"start 1,2\",4,4,exact,12,3.58,,,\n";
    assert_eq!(Sandbox::new().ok("2x2 --min-length 3 --start 1,2 --format csv"), expected);
}

#[test]
fn bad_input_names_its_cause() {
    let sandbox = Sandbox::new();
    for (arguments, word) in [
        ("0x3", "side of 0"),
        ("3x", "not a grid"),
        ("5", "5x5"),
        ("99999999999x2", "4096"),
        ("99999999999999999999999x2", "4096"),
        ("100000x100000", "4096"),
        ("3x3 --rule bishop", "gcd"),
        ("3x3 --threads 0", "1 to 1024"),
        ("3x3 --memory 8", "unit"),
        ("3x3 --time-limit 5", "unit"),
        ("3x3 --max-length 3", "--min-length"),
        ("3x3 --engine strip", "two rows"),
        ("10x10 --engine sweep", "at most"),
        ("3x3 --start 1-3", "1,3,5..9"),
        ("3x3 --prefix 1-3", "1→3"),
        ("3x3 --free-points 1 --rule king", "free points"),
        ("3x3 --by end --results c", "--results"),
        ("plan 3x3 --format svg", "json"),
    ] {
        assert_eq!(sandbox.says(arguments, 2, &[word]), "");
    }
}

#[test]
fn a_refusal_names_a_length_that_works() {
    let sandbox = Sandbox::new();
    for question in ["7x7 --memory 30M --time-limit 1s", "20x20 --memory 8M --time-limit 1s"] {
        sandbox.says(question, 2, &["--max-length", "estimate"]);
        let refusal = sandbox.json(&format!("plan {question}"))["refusal"].as_str().unwrap().to_owned();
        let length: usize =
            refusal.split("--max-length ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
        assert!(sandbox.json(&format!("plan {question} --max-length {length}"))["refusal"].is_null());
        sandbox.exits(&format!("{question} --max-length {}", length + 1), 2);
    }
    sandbox.says("64x64", 2, &["needs"]);
    sandbox.says("6x7 --memory 900T --time-limit none", 2, &["memory here"]);
}

#[test]
fn plan_takes_the_memory_as_given() {
    let plan = Sandbox::new().json("plan 7x7 --memory 256G");
    assert!(plan["shards"].as_f64().unwrap() > 1e5, "{plan}");
    assert!((20e9..2.75e11).contains(&plan["memory_bytes"].as_f64().unwrap()), "{plan}");
}

#[test]
fn a_table_by_dot_equals_the_counts_for_each_dot() {
    let sandbox = Sandbox::new();
    for question in
        ["3x4", "3x3 --include 2 --min-length 0", "3x3 --prefix 5-2", "2x3 --free-points 1 --exclude 2"]
    {
        for end in ["start", "end"] {
            let table = sandbox.json(&format!("{question} --by {end}"));
            assert_eq!(table["counts"], sandbox.json(question)["counts"]);
            for row in table["dots"].as_array().unwrap() {
                assert_eq!(
                    row["count"],
                    sandbox.total(&format!("{question} --{end} {}", row["dot"])),
                    "{question} {end} {row}"
                );
            }
        }
    }
}

#[test]
fn a_prefix_makes_the_problem_smaller() {
    let plan = Sandbox::new().json("plan 6x6 --prefix 1-2-3-4-5-6-7-8-9-10 --memory 8G");
    assert!(plan["memory_bytes"].as_u64().unwrap() < 1 << 30, "{plan}");
}

#[test]
fn every_help_ends_with_examples() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("").contains("Usage"));
    let commands = "count estimate plan table verify job blockers check list sample completions man";
    let actions = ["init", "run", "status", "pending", "merge"].map(|action| format!("job {action}"));
    for command in commands.split(' ').map(String::from).chain(actions) {
        assert!(
            sandbox.ok(&format!("{command} --help")).rsplit("\n\n").next().unwrap().starts_with("Examples:"),
            "{command}"
        );
    }
    sandbox.prints("completions bash", 0, &["--max-length"]);
    sandbox.prints("man", 0, &[".TH", "LOCKCOUNT JOB INIT"]);
    assert!(!sandbox.ok("man").contains("(1)"), "there is no other page to cite");
}
