//! Conditions on features, two-way tables, shares, classes, and the patterns of a study.

use std::collections::BTreeMap;

use lockcount::{By, Condition, FaultKind, Problem};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const POLICY: &str = "--where knight-moves=1.. --where overlaps=0 --where turns=..4";
const AXES: [&str; 8] =
    ["length", "start", "end", "knight-moves", "overlaps", "turns", "crossings", "stroke"];

/// From separate programs, which share nothing with this one.
#[test]
fn policies_leave_these_patterns() {
    let sandbox = Sandbox::new();
    for (question, total) in [
        (format!("3x3 {POLICY}"), "26672"),
        (format!("4x4 {POLICY}"), "2336088"),
        ("4x4 --where knight-moves=1..".to_owned(), "4248011125496"),
        ("4x4 --where stroke=3".to_owned(), "1672"),
        ("5x5 --where turns=0".to_owned(), "80"),
        ("5x5 --where turns=1.. --where turns=0,1".to_owned(), "7120"),
        ("3x3 --where turns=..2 --where turns=3..".to_owned(), "0"),
        ("3x3 --up-to-symmetry".to_owned(), "48639"),
        ("4x4 --up-to-symmetry".to_owned(), "543758727880"),
    ] {
        assert_eq!(sandbox.total(&question), total, "{question}");
    }
    let longest = sandbox.json("4x4 --by stroke")["values"].as_array().unwrap().last().cloned();
    assert_eq!(longest, Some(json!({"value": 45, "count": "1904"})));
}

#[test]
fn the_recorded_distributions_have_the_known_values() {
    let sandbox = Sandbox::new();
    sandbox.prints(
        "table 4x4 --recorded --by crossings --format csv",
        0,
        &[",1375266248,30.36,,,,crossings,0\n", ",56,5.81,,,,crossings,75\n"],
    );
    sandbox.prints(
        "table 5x5 --recorded --by turns --format csv",
        0,
        &[",80,6.32,,,,turns,0\n", ",7120,12.80,,,,turns,1\n"],
    );
    for by in &AXES[1..] {
        let counted = sandbox.json(&format!("3x3 --by {by}"));
        let recorded = sandbox.json(&format!("table 3x3 --by {by} --recorded"));
        let recorded = &recorded["cells"][0];
        assert_eq!(
            (&recorded["values"], &recorded["dots"], &recorded["recorded"]),
            (&counted["values"], &counted["dots"], &json!(true))
        );
        assert!(
            (recorded["mean"].as_f64().unwrap_or(0.0) - counted["mean"].as_f64().unwrap_or(0.0)).abs() < 1e-6
        );
    }
    assert!(sandbox.json("table 3x3 --by turns --recorded --min-length 5")["cells"][0]["recorded"].is_null());
}

/// The counts above zero of a one-way table, or of one margin of a two-way table.
fn margin(table: &Value, nth: usize) -> BTreeMap<u64, u64> {
    let rows = ["values", "dots", "counts"].iter().find_map(|key| table[key].as_array()).unwrap();
    let mut sums = BTreeMap::new();
    for row in rows.iter().filter(|row| row["count"] != "0") {
        let value = [&row["value"][nth], &row["value"], &row["dot"], &row["length"]]
            .into_iter()
            .find_map(Value::as_u64);
        *sums.entry(value.unwrap()).or_default() += row["count"].as_str().unwrap().parse::<u64>().unwrap();
    }
    sums
}

#[test]
fn the_margins_of_every_pair_of_axes_are_the_one_way_tables() {
    let sandbox = Sandbox::new();
    let question = "3x3 --max-length 6 --where overlaps=..1";
    let one_way = AXES.map(|by| margin(&sandbox.json(&format!("{question} --by {by}")), 0));
    for (first, second) in (0..64).map(|nth| (nth / 8, nth % 8)).filter(|(first, second)| first != second) {
        let table = sandbox.json(&format!("{question} --by {},{}", AXES[first], AXES[second]));
        assert_eq!(table["by"], json!([AXES[first], AXES[second]]));
        assert_eq!([&margin(&table, 0), &margin(&table, 1)], [&one_way[first], &one_way[second]], "{table}");
    }
}

#[test]
fn two_way_tables_are_written_in_every_format_and_read_back() {
    let sandbox = Sandbox::new();
    sandbox.prints(
        "3x3 --by length,turns --format csv",
        0,
        &["high,by,value,by2,value2\n3x3,gcd,,4,4,exact,144,7.17,,,,length,4,turns,1\n"],
    );
    sandbox.prints("3x3 --by length,turns --format svg", 0, &["<title>length 4, turns 1: 144</title>"]);
    sandbox.prints("3x3 --by length,turns --format latex", 0, &["length/turns & 1 &", "& 389112 \\\\"]);
    sandbox.says("3x3 --by length,turns --format bfile", 2, &["one --by"]);
    sandbox.says("3x3 --by turns,turns", 2, &["two different"]);
    for question in [
        "2x3 --by length,turns",
        "2x3 --by end,start --zero-based",
        "table 2x2 2x3 --by stroke,end --bin 2",
        "2x3 --by turns,length --up-to-symmetry --where stroke=4..",
    ] {
        for format in ["text", "markdown", "csv", "json"] {
            let report = sandbox.ok(&format!("{question} --format {format} | lockcount verify -"));
            assert!(report.lines().filter(|line| line.starts_with("ok")).count() > 5, "{report}");
        }
    }
    sandbox.prints(
        "3x3 --by length,turns | sed 's/ 1480/ 1481/' | lockcount verify -",
        1,
        &["length 4, turns 2", "1 mismatch"],
    );
}

#[test]
fn an_estimate_takes_conditions_and_two_axes() {
    let sandbox = Sandbox::new();
    let question = "3x3 --where knight-moves=1.. --where overlaps=0 --by length,turns --share";
    let exact = sandbox.json(question);
    let estimate = sandbox.json(&format!("estimate {question} --samples 100000"));
    let number = |value: &Value| value.as_str().unwrap().parse::<f64>().unwrap();
    let large = exact["values"].as_array().unwrap().iter().filter(|cell| number(&cell["count"]) > 5000.0);
    assert!(large.clone().count() > 4);
    for cell in large {
        let estimated = estimate["values"]
            .as_array()
            .unwrap()
            .iter()
            .find(|other| other["value"] == cell["value"])
            .unwrap();
        assert!(
            (number(&estimated["estimate"]) / number(&cell["count"]) - 1.0).abs() < 0.1,
            "{cell} {estimated}"
        );
    }
    assert!((estimate["share"].as_f64().unwrap() / exact["share"].as_f64().unwrap() - 1.0).abs() < 0.03);
}

#[test]
fn shares_are_of_the_same_lengths_without_constraints() {
    let sandbox = Sandbox::new();
    let is_close = |share: &Value, expected: f64| (share.as_f64().unwrap() - expected).abs() < 1e-12;
    let left = sandbox.json(&format!("3x3 {POLICY} --share"));
    assert!(is_close(&left["share"], 26672.0 / 389112.0) && left["whole"] == "389112", "{left}");
    assert!(is_close(
        &sandbox.json(&format!("3x3 {POLICY} --share --up-to-symmetry"))["share"],
        3334.0 / 48639.0
    ));
    sandbox.prints(&format!("3x3 {POLICY} --share"), 0, &["share left  bits lost", "6.85%       3.87"]);
    sandbox.prints(
        "3x3 --start 5 --max-length 4 --share --format csv",
        0,
        &["high,share,bits_lost\n", ",256,8.00,,,,0.1576"],
    );
    let table = sandbox.prints("table 3x3 3x4 --by knight-moves --share", 0, &["11.80%"]);
    assert!(!table.contains("45912"), "{table}");
    sandbox.says("8x8 --where turns=0 --share", 2, &["--share takes the count without constraints"]);
    sandbox.prints(
        "table 6x6 --where turns=0 --share --recorded --time-limit 5s",
        0,
        &["e-", "not recomputed"],
    );
}

#[test]
fn classes_name_their_symmetries_and_have_no_dots() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("3x3 --up-to-symmetry --start 1")["symmetries"], 2);
    sandbox.prints("table 3x3 3x4 --up-to-symmetry", 0, &["classes", "under 8/4 symmetries, grid by grid"]);
    sandbox.says("3x3 --up-to-symmetry --by length,end", 2, &["different dots", "another axis"]);
    sandbox.says("2x2x2x2x2 --up-to-symmetry --max-length 4", 2, &["4 dimensions"]);
    sandbox.says("table 8x8 --up-to-symmetry --estimate", 2, &["--estimate"]);
    sandbox.sh("printf 'grid,count\\n3x3,48639\\n' | lockcount verify - --up-to-symmetry");
    assert_eq!(sandbox.total("4x4 --up-to-symmetry --engine sweep --checkpoint job"), "543758727880");
}

#[test]
fn lists_and_samples_keep_to_the_conditions() {
    let sandbox = Sandbox::new();
    sandbox.prints(
        &format!("list 3x3 {POLICY} | lockcount check 3x3 {POLICY} --complete"),
        0,
        &["for 26672 patterns"],
    );
    sandbox.prints(
        "check 3x3 1-2-3-6 --where knight-moves=1..",
        1,
        &["knight-moves 0, which the condition knight-moves=1.."],
    );
    sandbox.says("sample 3x3 --where turns=0", 2, &["no patterns"]);
    // The first are drawn by rejection, and the second by their place in the list.
    for (question, patterns) in [("3x3 --where turns=1 --max-length 5", 168), ("5x5 --where turns=0", 80)] {
        let mut drawn = BTreeMap::<String, f64>::new();
        for line in sandbox.ok(&format!("sample {question} -n {} --seed 1", 100 * patterns)).lines() {
            *drawn.entry(line.to_owned()).or_default() += 1.0;
        }
        let mut listed: Vec<String> =
            sandbox.ok(&format!("list {question}")).lines().map(String::from).collect();
        listed.sort();
        assert!(drawn.keys().eq(&listed), "{question}");
        let chi_square: f64 = drawn.values().map(|times| (times - 100.0).powi(2) / 100.0).sum();
        assert!(chi_square < 1.6 * f64::from(patterns), "{question}: {chi_square}");
    }
}

#[test]
fn a_condition_resumes_from_a_checkpoint() {
    let sandbox = Sandbox::new();
    let question = "3x4 --where overlaps=1,3.. --by start,length";
    let expected = sandbox.ok(&format!("{question} --engine layered"));
    assert_eq!(sandbox.ok(&format!("{question} --engine sweep --checkpoint job")), expected);
    assert_eq!(sandbox.ok("job merge job"), expected);
    sandbox.says("3x4 --where overlaps=1 --by start,length --checkpoint job", 2, &["the constraints"]);
}

#[test]
fn a_bad_condition_names_its_fix() {
    for (condition, fix) in [
        ("'turns<=4'", "turns=..4"),
        ("start=4", "knight-moves"),
        ("turns=4..2", "2..4"),
        ("stroke=..5.5", "whole numbers"),
        ("turns=", "whole numbers"),
    ] {
        Sandbox::new().says(&format!("3x3 --where {condition}"), 2, &["--where", fix]);
    }
    Sandbox::new().says("3x3 --where turns=1 --free-points 1", 2, &["free points"]);
}

#[test]
fn the_library_takes_conditions() {
    let builder = || Problem::builder("3x3".parse().unwrap());
    let conditions = [
        Condition::new(By::KnightMoves, 1..),
        "Overlaps = 0".parse().unwrap(),
        Condition::new(By::Turns, ..5),
    ];
    assert_eq!(conditions[2].to_string(), "turns=..4");
    let problem = conditions
        .into_iter()
        .fold(builder(), |builder, condition| builder.condition(condition))
        .build()
        .unwrap();
    assert_eq!(lockcount::count(&problem).unwrap().total().to_string(), "26672");
    assert_eq!(problem.check(&[0, 1, 2, 5]).unwrap().unwrap().kind(), FaultKind::WrongFeature);
    assert!(builder().condition(Condition::new(By::Start, 1..)).build().is_err());
}

#[test]
fn a_study_keeps_a_row_for_each_answer() {
    let sandbox = Sandbox::new();
    let rows = |text: &str| {
        sandbox.write("study.csv", text);
        let verdicts: Value =
            serde_json::from_str(&sandbox.exits("check 3x3 --features --format json < study.csv", 2).0)
                .unwrap();
        let fields = |row: &Value| json!([row["legal"], row["length"], row["start"], row["end"]]);
        let rows = verdicts["patterns"].as_array().unwrap();
        (
            rows.iter().map(fields).collect::<Value>(),
            rows.iter().map(|row| row["line"].clone()).collect::<Value>(),
        )
    };
    let expected = json!([[true, 4, 1, 6], [null, null, null, null], [false, 4, 1, 9]]);
    for (text, lines) in [
        ("pid,pattern\n1,1-2-3-6\n2,\n3,1-3-6-9\n", [2, 3, 4]),
        (
            "\u{feff}Our study of 2024\r\n\r\nPattern;Note\r\n1236.0;\"two\r\nlines\"\r\n;none\r\n;\r\n\"1;3;6;9\";\r\n",
            [4, 6, 8],
        ),
        ("pattern\n1,2,3,6\n\"\"\n\n1369\n", [2, 3, 5]),
    ] {
        assert_eq!(rows(text), (expected.clone(), json!(lines)), "{text}");
    }
    sandbox.write("spilled", "pid,pattern\n1,1,2,3,6\n");
    sandbox.prints("check 3x3 < spilled", 2, &["line 2", "more cells"]);
    sandbox.write("open", "pid,pattern\n\"1,1236\n2,1236\n");
    sandbox.says("check 3x3 < open", 2, &["line 2", "quote"]);
}

#[test]
fn equal_strokes_are_equal() {
    let strokes = "list 3x3 --min-length 9 | lockcount check 3x3 --features --format csv | cut -d , -f 13 | sort -u | grep -c '[0-9]'";
    assert_eq!(Sandbox::new().ok(strokes), "198\n");
}

#[test]
fn a_minimum_is_met_by_taking_away_the_few_patterns_below_it() {
    let sandbox = Sandbox::new();
    // 5×5 has 236058362078882840745848 patterns, and 278512 of them have at most two turns.
    assert_eq!(sandbox.json("plan 5x5 --where turns=3..")["engine"], "sweep");
    assert_eq!(sandbox.total("5x5 --where turns=3.."), "236058362078882840467336");
    for question in [
        "3x4 --where crossings=1.. --where turns=2.. --by end --max-length 10",
        "3x4 --where stroke=6.. --where crossings=1.. --where overlaps=1.. --up-to-symmetry --max-length 9",
    ] {
        assert_ne!(sandbox.json(&format!("plan {question}"))["engine"], "walk", "{question}");
        assert_eq!(sandbox.ok(question), sandbox.ok(&format!("{question} --engine walk")));
    }
}
