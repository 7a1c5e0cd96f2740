//! What a user gets beside a count: what is known of a refused one, the cause of a wrong one, and tables of policies.

use crate::sandbox::Sandbox;

#[test]
fn a_refusal_says_what_is_known_and_what_each_way_costs() {
    let sandbox = Sandbox::new();
    let (stdout, stderr) = sandbox.exits("7x7 --memory 1G", 2);
    let (advice, known) =
        stderr.split_once("What would work:\n").unwrap().1.split_once("What is known:\n").unwrap();
    assert!(stdout.is_empty() && stderr.starts_with("error: cannot count 7x7"), "{stderr}");
    assert!(
        known.starts_with("  lengths 4 to 16 are on record: lockcount 7x7 --memory 1G --recorded\n"),
        "{known}"
    );
    assert!(known.contains("total is ≈7.") && known.contains("1G --estimate\n"), "{known}");
    assert!(
        advice.starts_with("  --max-length ") && advice.lines().next().unwrap().contains(" s in "),
        "{advice}"
    );
    assert!(advice.lines().all(|way| way.contains("iB")), "{advice}");
    sandbox.says(
        "6x6 --time-limit 1s",
        2,
        &["the recorded total is 327634076318920319169314016438521189496"],
    );
    sandbox.says("4 4", 2, &["4x4"]);
}

#[test]
fn a_count_takes_a_record_or_an_estimate_only_when_asked() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("6x6 --recorded")["recorded"], true);
    let partial = sandbox.json("7x7 --recorded");
    assert_eq!((&partial["status"], &partial["counts"][0]["count"]), (&"unknown".into(), &"1329736".into()));
    assert_eq!(sandbox.json("7x7 --estimate --time-limit 1s")["total"]["status"], "estimate");
    assert_eq!(sandbox.ok("3x3 --estimate"), sandbox.ok("3x3"));
    assert_eq!(sandbox.ok("3x3 --start 2 --recorded"), sandbox.ok("3x3 --start 2"));
    sandbox.exits("9x7 --recorded", 2);
}

#[test]
fn a_plan_is_for_the_machine_that_was_described() {
    let plan =
        Sandbox::new().prints("plan 6x7 --memory 100T --threads 1000", 0, &["as described", "1000 threads"]);
    assert!(!plan.contains("refused"), "{plan}");
}

#[test]
fn a_wrong_rule_is_named_once_with_a_witness() {
    let sandbox = Sandbox::new();
    sandbox.write("one", "grid,length,count\n4x4,2,192\n");
    sandbox.prints(
        "verify one",
        1,
        &["exact midpoint blocks it (that allows 1-4)", "diagonals are forgotten (that allows 1-11)"],
    );
    for (rows, cause) in [
        (
            mistaken(|blockers, _, visited| blockers.len() % 2 == 0 || visited(blockers[blockers.len() / 2])),
            "midpoint",
        ),
        (
            mistaken(|blockers, is_straight, visited| {
                !is_straight || blockers.iter().all(|&dot| visited(dot))
            }),
            "diagonals",
        ),
        (
            mistaken(|blockers, _, visited| blockers.iter().any(|&dot| visited(dot))),
            "and not all (that allows 2-1-4)",
        ),
    ] {
        sandbox.write("rows", rows);
        let (report, stderr) = sandbox.exits("verify rows", 1);
        assert!(
            report.contains(cause) && report.contains("same reason") && !report.contains(", or "),
            "{report}"
        );
        assert_eq!((report.matches("likely cause").count(), &*stderr), (1, ""));
    }
    sandbox.write("king", "grid,count\n3x3,10096\n");
    sandbox.prints("verify king", 1, &["it is right for the rule king (that forbids 1-6)"]);
}

type Allows = fn(&[i32], bool, &dyn Fn(i32) -> bool) -> bool;

/// The table of 4x4 that a program gives which `allows` a step that has blockers.
fn mistaken(allows: Allows) -> String {
    let mut layer = Vec::from_iter((0..16).map(|dot| vec![dot]));
    let mut table = "grid,length,count\n".to_owned();
    for length in 2..=5 {
        let extended = |pattern: &Vec<i32>, to: i32| {
            let from = pattern[pattern.len() - 1];
            let steps = num_integer::gcd(to / 4 - from / 4, to % 4 - from % 4);
            let blockers = Vec::from_iter((1..steps).map(|nth| from + (to - from) / steps * nth));
            let is_straight = to / 4 == from / 4 || to % 4 == from % 4;
            let is_legal =
                blockers.is_empty() || allows(&blockers, is_straight, &|dot| pattern.contains(&dot));
            (is_legal && !pattern.contains(&to)).then(|| [&pattern[..], &[to]].concat())
        };
        layer =
            layer.iter().flat_map(|pattern| (0..16).filter_map(move |to| extended(pattern, to))).collect();
        table += &format!("4x4,{length},{}\n", layer.len());
    }
    table
}

const POLICIES: &str = "policy,where,start,min_length,rule\nno overlap,overlaps=0,,,\n\"=corners, 6+ --> <b>\",,corners,6,\nking only,,,,king\n";

#[test]
fn a_table_of_policies_has_the_counts_of_their_flags_and_can_be_verified() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", POLICIES);
    let cells = sandbox.json("table 3x3 3x4 --policies mine")["cells"].clone();
    for (nth, flags) in
        ["--where overlaps=0", "--start corners --min-length 6", "--rule king"].into_iter().enumerate()
    {
        assert_eq!(cells[3 + nth]["total"], sandbox.total(&format!("3x4 {flags}")));
    }
    assert_eq!(cells[2]["policy"], "king only");
    sandbox.prints("table 3x3 --policies mine --format csv", 0, &[",\"'=corners, 6+"]);
    for (format, rows) in [("csv", 6), ("json", 47), ("csv --share", 6), ("json --share", 51)] {
        sandbox.sh(&format!("lockcount table 3x3 3x4 --policies mine --format {format} | lockcount verify - --strict | grep -x '{rows} ok'"));
    }
    for format in ["text", "markdown", "latex", "svg", "bfile"] {
        sandbox.prints(
            &format!("table 3x3 3x4 --policies mine --format {format}"),
            0,
            &["king only: rule king, lengths 4 and up."],
        );
    }
    sandbox.prints("table 3x3 4x4 --policies mine --share", 0, &["35.95%       1.48  11.27%       3.15"]);
}

#[test]
fn a_file_of_policies_is_read_as_people_save_it_or_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "saved",
        "\u{feff}My policies\r\n\r\nNote;Policy;WHERE\r\nfrom a paper;few;turns=..2\r\n;;\r\n",
    );
    assert_eq!(sandbox.json("table 3x3 --policies saved")["cells"][0]["total"], "2712");
    for (text, cause) in [
        ("policy,starts\na,corners\n", "'starts' is none of a policy's"),
        ("policy,start\na,1,3\n", "more cells"),
        ("policy,start\na,1\na,2\n", "repeated"),
        ("name,start\na,1\n", "no column policy"),
        ("policy,start\nfar,12\n", "the policy 'far'"),
        ("rule: king\npolicy,start\na,1\n", "every policy"),
    ] {
        sandbox.write("bad", text);
        sandbox.says("table 3x3 --policies bad", 2, &[cause]);
    }
}

#[test]
fn a_length_is_a_condition_like_any_other() {
    let sandbox = Sandbox::new();
    for command in ["3x3", "3x3 --recorded", "3x3 --by turns", "3x3 --checkpoint job --engine sweep"] {
        let answer = sandbox.json(&format!("{command} --where length=6.. --share"));
        assert_eq!((&answer["total"], &answer["whole"]), (&"380336".into(), &"389112".into()), "{command}");
    }
    sandbox.prints("table 3x3 --where length=6.. --share", 0, &["380336", "97.74%"]);
    sandbox.sh("lockcount list 3x3 --where length=4,6 | lockcount check 3x3 --where length=4,6 --complete | grep 'for 27640 '");
    sandbox.sh(
        "lockcount sample 3x3 -n 50 --where length=5 | lockcount check 3x3 --min-length 5 --max-length 5",
    );
    sandbox.prints("check 3x3 1236 --where length=6..", 1, &["it has length 4"]);
    sandbox.write("wrong", "grid,where,count\n6x6,length=6..,327634076318920319169314016438521189496\n");
    sandbox.prints("verify wrong --time-limit 1s", 1, &["mismatch"]);
}

#[test]
fn an_estimate_claims_nothing_impossible() {
    let sandbox = Sandbox::new();
    let table = sandbox.json("table 7x7 --where knight-moves=1.. --share --estimate --time-limit 200ms");
    assert!((0.99..1.0).contains(&table["cells"][0]["share"].as_f64().unwrap()), "{table}");
    let doubtful = "estimate 6x6 --where turns=..2 --samples 3000 --seed 13";
    let total = sandbox.json(doubtful)["total"].clone();
    assert!(total["reliable"] == false && total["high"].is_null() && total["low"].is_string(), "{total}");
    sandbox.prints(doubtful, 0, &[" or more"]);
    sandbox.prints(&format!("{doubtful} --format csv"), 0, &[",,13,3000,false"]);
}

#[test]
fn the_recorded_policies_and_their_opposites_agree_with_a_count() {
    let sandbox = Sandbox::new();
    for grid in ["6x6", "7x7"] {
        for condition in ["overlaps=0", "overlaps=1..", "knight-moves=0", "knight-moves=1.."] {
            let question = format!("{grid} --where {condition} --max-length 8");
            let recorded = sandbox.json(&format!("{question} --recorded"));
            assert_eq!(recorded["recorded"], true, "{question}");
            assert_eq!(recorded["counts"], sandbox.json(&question)["counts"], "{question}");
        }
    }
}
