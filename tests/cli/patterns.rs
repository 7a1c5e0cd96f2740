//! `list`, `check` and `sample`.

use std::collections::HashMap;

use crate::sandbox::Sandbox;

const QUESTIONS: [&str; 8] = [
    "3x3 --min-length 1 --max-length 5 --at 2=5,6 --at 4=1..3",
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
    sandbox.says("sample 1x3", 2, &["no patterns"]);
    sandbox.says("sample 40x40 --seed 1", 2, &["too rare"]);
    // The first steps cut dot 1 off, and the rest of the grid takes for ever to exhaust.
    sandbox.says("list 30x30 --rule king --prefix 2-31-32-33 --end 1 -n 1", 2, &["incomplete"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let script = "(lockcount list 5x5 -q; echo $? >&2) 2>errors | head -n 1; cat errors";
    assert_eq!(Sandbox::new().sh(script), "1-2-3-4\n141\n");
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
        ("1258 --at 3=4,6", "dot 5 at position 3, where that is not allowed (--at)"),
        ("1658 --max-step 1", "--max-step"),
        ("1369 --format svg", "stroke=\"#d50000\""),
    ] {
        sandbox.prints(&format!("check 3x3 {arguments}"), 1, &[why]);
    }
    sandbox.write("typed", "\u{feff}1,2,3,6\r\n\r\n 2 1 3 6 \r\n");
    assert_eq!(sandbox.json("check 3x3 < typed")["patterns"].as_array().unwrap().len(), 2);
    sandbox.write("square", "oo\noo\n");
    sandbox.says("check --layout - < square", 2, &["only one input"]);
}

#[test]
fn a_pattern_is_read_with_any_usual_separator() {
    let sandbox = Sandbox::new();
    let forms = [
        "5.1.9.6",
        "[5, 1, 9, 6]",
        "5,1,9,6,,",
        r#""5","1","9","6""#,
        "(5 -> 1 -> 9 -> 6)",
        "5\t1\t9\t6",
        "'5196'",
        "5|1|9|6",
    ];
    sandbox.write("list", forms.join("\n"));
    assert_eq!(sandbox.says("check 3x3 < list", 0, &["8 legal"]), "5-1-9-6  legal\n".repeat(8));
}

#[test]
fn a_json_list_gets_a_verdict_for_each() {
    let sandbox = Sandbox::new();
    for list in [
        "[[5,1,9,6],[1,3,6,9]]",
        "[\n [\n  5,\n  1,\n  9,\n  6\n ],\n [1, 3, 6, 9]\n]",
        r#"["5-1-9-6", "1369"]"#,
        "[5196, 1369]",
    ] {
        sandbox.write("list", list);
        let verdicts = sandbox.says("check 3x3 < list", 1, &["1 legal, 1 illegal"]);
        assert!(verdicts.starts_with("5-1-9-6  legal\n1-3-6-9  illegal"), "{verdicts}");
    }
}

#[test]
fn a_list_is_the_same_in_utf_16_and_with_carriage_returns() {
    let sandbox = Sandbox::new();
    let list = sandbox.ok("list 3x3 -n 9000");
    sandbox.write("plain", &list);
    sandbox.write("returns", list.replace('\n', "\r"));
    sandbox.write(
        "wide",
        format!("\u{feff}{list}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert!(list.len() > 1 << 16);
    assert_eq!(sandbox.ok("check 3x3 < returns"), sandbox.ok("check 3x3 < plain"));
    assert_eq!(sandbox.ok("check 3x3 < wide"), sandbox.ok("check 3x3 < plain"));
}

#[test]
fn a_line_that_is_no_pattern_is_marked_and_the_rest_are_checked() {
    let sandbox = Sandbox::new();
    sandbox.write("patterns.txt", "1236\nuser 7: 1-2-3-6\n7 1-2-3-6\n1,,2,3,6\n1369\n");
    let said = sandbox.says("check 3x3 < patterns.txt", 2, &["1 legal, 1 illegal, 3 unread"]);
    let verdicts: Vec<&str> = said.lines().map(|line| &line[..14]).collect();
    assert_eq!(
        verdicts,
        ["1-2-3-6  legal", "unread: line 2", "unread: line 3", "unread: line 4", "1-3-6-9  illeg"]
    );
    let json = sandbox.exits("check 3x3 --format json < patterns.txt", 2).0;
    assert!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["patterns"][1]["legal"].is_null());
    sandbox.says("check 3x3 patterns.txt", 2, &["stdin", "< patterns.txt"]);
}

#[test]
fn a_complete_list_has_every_pattern_once() {
    let sandbox = Sandbox::new();
    let check = "check 2x3 --max-length 4 --complete";
    sandbox.sh(
        "lockcount list 2x3 --max-length 4 | sort -r > all; grep -v ^5 all > most; cat most most > twice",
    );
    sandbox.prints(&format!("{check} < all"), 0, &["is complete"]);
    sandbox.prints(&format!("{check} < twice"), 1, &["0 illegal", "210 repeated", "50 missing\n  5-1-2-3\n"]);
    sandbox.sh("echo 1-3-2-5 >> all");
    sandbox.prints(&format!("{check} < all"), 1, &["1 illegal\n  1-3-2-5: the step 1→3", "0 missing"]);
    sandbox.prints(&format!("{check} --format json < /dev/null"), 1, &["\"count\": \"260\""]);
    sandbox.says("check 4x4 --complete < all", 2, &["20000000", "--prefix"]);
}

#[test]
fn an_error_before_the_first_verdict_prints_no_json() {
    let (stdout, stderr) =
        Sandbox::new().exits("check 3x3 1-2-3-6 --free-points 1 --features --format json", 2);
    assert!(stdout.is_empty() && stderr.contains("free points"), "{stdout}{stderr}");
}
