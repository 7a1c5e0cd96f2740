//! `check` on the files of a study.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn one_column_holds_the_patterns() {
    let sandbox = Sandbox::new();
    sandbox.write("two", "pid,pattern,pattern2\n1,1-2-3-6,1-3-6-9");
    assert_eq!(sandbox.says("check 3x3 < two", 2, &["'pattern' and 'pattern2'", "--column"]), "");
    sandbox.prints("check 3x3 --column pattern2 < two", 1, &["1-3-6-9  illegal"]);
    sandbox.says("check 3x3 --column third < two", 2, &["no header has a column 'third'"]);
    sandbox.write("one", "Pattern study, March\nuser,pattern_sequence\n1,1-2-3-6");
    assert_eq!(sandbox.ok("check 3x3 < one"), "1-2-3-6  legal  line 3\n");
    sandbox.write("keys", r#"{"by":"me","patterns":[[1,2,3,6]],"old_patterns":[[1,3,6,9]]}"#);
    sandbox.says("check 3x3 < keys", 2, &["'patterns' and 'old_patterns'", "--column"]);
    assert_eq!(sandbox.ok("check 3x3 --column patterns < keys"), "1-2-3-6  legal\n");
}

#[test]
fn a_line_that_could_be_a_pattern_is_no_title() {
    let sandbox = Sandbox::new();
    for title in ["P1: 1-3-6-9", "P1: 1369", "1-3-6-9"] {
        sandbox.write("study", format!("{title}\npid,pattern\n2,1-2-3-6"));
        sandbox.prints("check 3x3 < study", 2, &["unread: line 1", "1-2-3-6  legal"]);
    }
}

#[test]
fn a_row_is_judged_on_its_own_grid() {
    let sandbox = Sandbox::new();
    sandbox.write("study", "pid,grid,pattern\n1,3x3,1-2-3-6\n3,4x4,1-2-3-7");
    for grid in ["3x3", ""] {
        sandbox.prints(
            &format!("check {grid} --format csv < study"),
            0,
            &["\n4x4,gcd,,4,16,1-2-3-7,true,,3\n"],
        );
        assert_eq!(sandbox.json(&format!("check {grid} < study"))["patterns"][1]["grid"], "4x4");
    }
    sandbox.write("plain", "1-2-3-6");
    sandbox.says("check < plain", 2, &["give the grid"]);
}

#[test]
fn other_columns_are_carried_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("study", "pid,legal,pattern,note\n007,yes,1236,\"=1+1, \"\"so\"\"\"\n");
    let csv = sandbox.ok("check 3x3 --format csv < study | cut -d , -f 6-");
    assert_eq!(
        csv,
        "pattern,legal,reason,pid,study_legal,note\n1-2-3-6,true,,007,yes,\"'=1+1, \"\"so\"\"\"\n"
    );
    let row = json!({"pattern": "1-2-3-6", "legal": true, "reason": null, "pid": "007", "study_legal": "yes", "note": "=1+1, \"so\""});
    assert_eq!(sandbox.json("check 3x3 < study")["patterns"][0], row);
}

#[test]
fn completeness_is_unknown_where_something_is_unread() {
    let sandbox = Sandbox::new();
    sandbox.write("wrapped", r#"{"patterns":[[1,2,3,4]]}"#);
    sandbox.prints("check 2x2 --complete < wrapped", 1, &["23 missing", "not complete"]);
    sandbox.write("broken", "1234\nnone");
    sandbox.prints("check 2x2 --complete < broken", 2, &["is unknown"]);
    let json: Value =
        serde_json::from_str(&sandbox.exits("check 2x2 --complete --format json < broken", 2).0).unwrap();
    assert_eq!(json["complete"], Value::Null);
}

#[test]
fn what_sample_writes_is_read() {
    let sandbox = Sandbox::new();
    sandbox.says("sample 3x3 -n 5 --separator + | lockcount check 3x3", 0, &["5 legal"]);
    sandbox.says("sample 3x3 --separator ' to '", 2, &["could not be read back"]);
}

#[test]
fn a_list_from_zero_is_named_first() {
    let sandbox = Sandbox::new();
    sandbox.write("list", "1-2-5-8\n0-1-2-5");
    sandbox.says(
        "check 3x3 < list",
        2,
        &["error: the list seems to start at 0, so its verdicts do not stand", "--zero-based"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_json_list_takes_constant_memory() {
    let sandbox = Sandbox::new();
    sandbox.write("list", format!("[{}[1,2,3,6]]", "[1, 2, 3, 6, 5, 4, 7, 8, 9],\n".repeat(600_000)));
    assert_eq!(sandbox.sh("ulimit -v 40000; lockcount check 3x3 < list | wc -l"), "600001\n");
}
