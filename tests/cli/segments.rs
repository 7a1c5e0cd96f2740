//! `--draws`, `--avoids` and `--drawing`.

use crate::sandbox::Sandbox;

/// The values are from separate programs.
#[test]
fn these_questions_have_these_counts() {
    let sandbox = Sandbox::new();
    for (question, total) in [
        ("3x3 --draws 1-2", "124025"),
        ("3x3 --avoids 1-2", "265087"),
        ("3x3 --draws 1-3", "56876"),
        ("3x3 --draws 1-2,5-9", "38345"),
        ("3x3 --draws 21 --draws 9-5", "38345"),
        ("3x3 --draws 0-1,4-8 --zero-based", "38345"),
        ("3x3 --rule always-skip --max-length 4 --draws 1-2", "480"),
        ("3x3 --drawing 1-5-9-6", "3"),
        ("3x3 --drawing 1-9 --draws 9-6", "3"),
        ("5x5 --max-length 9 --draws 2-3,8-13,21-22 --include 17", "290649"),
        ("5x5 --max-length 10 --draws 2-3,8-13,21-22", "35516305"),
        ("5x5 --draws 1-3 --avoids 2-3", "0"),
        ("10x10 --drawing 1-2-3-4 --avoids 2-3", "0"),
    ] {
        assert_eq!(sandbox.total(question), total, "{question}");
    }
    assert_eq!(sandbox.ok("list 3x3 --drawing 1-5-9-6"), "1-5-9-6\n5-1-9-6\n6-9-5-1\n");
    let list = "lockcount list 5x5 --max-length 9 --draws 2-3,8-13,21-22 --include 17 | wc -l";
    assert_eq!(sandbox.sh(list).trim(), "290649");
}

#[test]
fn a_bad_path_is_named_and_one_through_a_wall_counts_zero() {
    let sandbox = Sandbox::new();
    for (flags, words) in [
        ("--draws 1-2,5", "--draws: the path '5' has fewer than two dots"),
        ("--avoids 1-2-19", "--avoids: dot 19 is not on 4x4"),
        ("--drawing 1-17 --free-points 1", "--drawing: dot 17 of the path 1-17 is a free point"),
        ("--draws 1-2-2", "dot 2 follows itself"),
        ("--draws 1..3", "not a list of paths"),
        ("--draws 1-2,", "not a list of paths"),
    ] {
        sandbox.says(&format!("4x4 {flags}"), 2, &[words]);
    }
    sandbox.write("walled", "ooo\no#o\nooo\n");
    assert_eq!(sandbox.total("count --layout walled --draws 4-5"), "0");
    assert_eq!(sandbox.total("count --layout walled --avoids 4-5"), sandbox.total("count --layout walled"));
}

#[test]
fn check_names_the_segment() {
    let sandbox = Sandbox::new();
    for (flags, reason) in [
        ("--draws 1-3,7-8", "it lacks the segment 7-8, which it must draw (--draws)"),
        ("--avoids 3-2", "the step 1→3 draws the segment 2-3, which it must avoid (--avoids)"),
        ("--drawing 1-3", "the step 3→6 draws the segment 3-6, which is no part of the drawing (--drawing)"),
        ("--drawing 1-3-9", "it lacks the segment 6-9, which it must draw (--drawing)"),
    ] {
        sandbox.prints(&format!("check 3x3 2-1-3-6 {flags}"), 1, &[reason]);
    }
    sandbox.ok("check 3x3 2-1-3-6 --drawing 6-3-1");
}

#[test]
fn segments_are_columns_and_are_read_back() {
    let sandbox = Sandbox::new();
    let table = "grid,draws,avoids,drawing,count\n3x3,\"1-2,5-9\",,,38345\n3x3,1-2 5-9,,,38345\n3x3,,1-2,,265087\n3x3,,,1-5-9-6,3\n";
    sandbox.write("table.csv", table);
    sandbox.prints("verify table.csv --strict", 0, &["4 ok"]);
    sandbox.write("table.csv", table.replace("265087", "124025"));
    sandbox.exits("verify table.csv", 1);
    for format in ["text", "csv", "json", "markdown"] {
        sandbox.ok(&format!(
            "3x4 --draws 1-3,6-11 --avoids 5-6 --format {format} | lockcount verify - --strict"
        ));
    }
    sandbox.write("policies.csv", "policy,draws,avoids\nwith,1-2,\nwithout,,1-2\n");
    sandbox.prints("table 3x3 --policies policies.csv", 0, &["124025", "265087"]);
}

#[test]
fn a_job_keeps_its_segments() {
    let sandbox = Sandbox::new();
    for (folder, question) in
        [("few", "4x4 --draws 1-4,6-11 --avoids 2-6 --share"), ("all", "7x7 --drawing 1-2-3-9-17-25-24-23")]
    {
        sandbox.ok(&format!("job init {question} --memory 1G --dir {folder}"));
        sandbox.ok(&format!("job run {folder}"));
        assert_eq!(sandbox.ok(&format!("job merge {folder}")), sandbox.ok(question));
    }
    sandbox.says("4x4 --draws 1-4 --avoids 2-6 --checkpoint few", 2, &["the constraints"]);
}

#[test]
fn an_estimate_covers_the_count() {
    let sandbox = Sandbox::new();
    for question in ["4x4 --draws 1-2,6-11", "4x4 --avoids 1-4,6-11"] {
        let exact: f64 = sandbox.total(question).parse().unwrap();
        let total = &sandbox.json(&format!("estimate {question} --samples 100000"))["total"];
        let end = |name: &str| total[name].as_str().unwrap().parse::<f64>().unwrap();
        assert!(
            (end("low")..end("high")).contains(&exact) && end("high") < 1.2 * exact,
            "{question}: {total}"
        );
    }
}

/// Only 128 segments, on lines of 128 dots in all, are followed step by step.
#[test]
fn a_drawing_may_have_hundreds_of_segments() {
    let sandbox = Sandbox::new();
    let snake = (0..12)
        .flat_map(|row| (0..12).map(move |nth| 1 + 12 * row + if row % 2 == 0 { nth } else { 11 - nth }));
    let path = Vec::from_iter(snake.map(|dot| dot.to_string())).join("-");
    assert_eq!(sandbox.total(&format!("12x12 --rule king --min-length 140 --drawing {path}")), "2");
}
