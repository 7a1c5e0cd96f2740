//! `verify`, on published values and on users' own numbers.

use crate::sandbox::Sandbox;

#[test]
fn the_published_values_match() {
    let report = Sandbox::new().prints("verify", 0, &["OEIS A163889", "926184729"]);
    let skipped: Vec<&str> = report.lines().filter(|line| line.starts_with("skipped")).collect();
    assert!(skipped.iter().all(|line| line.contains("6x6") || line.contains("5x6")), "{skipped:?}");
    assert!(report.lines().filter(|line| line.starts_with("ok")).count() >= 40);
}

#[test]
fn a_table_gets_one_verdict_however_it_was_saved() {
    let sandbox = Sandbox::new();
    for table in [
        "grid,count\n3x3,389112\n4x4,4350069823024\n",
        "\u{feff}Grid,Count\r\n3 X 3,\"389,112\"\r\n\r\n,\r\n4×4, \"4,350,069,823,024\"\r\n",
        "Pattern count by grid\n\nwho;ROWS;Cols;count\nme;3;3;389.112\nme;4;4;4.350.069.823.024\n",
        "count\tgrid\tnote\n389 112\t3x3\tphone\n4350069823024.0\t4x4\t\n",
        "| grid | count |\n|---|--:|\n| 3x3 | 389112 |\n| 4x4 | 4350069823024 |\n",
        "Pattern count by grid\ngrid    count\n3 x 3   389112\n4x4     4350069823024\n",
        "Grid,Rule,Min Length,max-length,count\r3x3,GCD,4,9,389112\r4x4,,,,4350069823024\r",
        r#"[{"grid": "3x3", "count": 389112}, {"rows": 4, "cols": 4, "count": "4350069823024"}]"#,
    ] {
        sandbox.write("mine", table);
        sandbox.prints("verify mine", 0, &["\n2 ok", "lengths 4 to"]);
        sandbox.write("mine", table.replace("112", "113"));
        sandbox.prints("verify - < mine", 1, &["1 ok, 1 mismatch", "389112"]);
    }
}

#[test]
fn our_own_output_verifies() {
    let sandbox = Sandbox::new();
    for command in [
        "3x4 --rule king",
        "1x2",
        "3x3 --start 1,2 --exclude 4 --by start",
        "2x3 --by end --zero-based",
        "table 2x2 3x3 9x9",
        "table 2x3 --by length --free-points 1",
    ] {
        for format in ["json", "csv"] {
            sandbox.write("ours", sandbox.ok(&format!("{command} --format {format}")));
            sandbox.prints("verify ours", 0, &[" ok"]);
        }
    }
    sandbox.write("ours", sandbox.ok("3x3 --format json").replace("7152", "7153"));
    sandbox.prints("verify ours", 1, &["line 15", "6 ok, 1 mismatch"]);
}

#[test]
fn a_wrong_count_gets_its_likely_cause() {
    let sandbox = Sandbox::new();
    for (row, words) in [
        ("3x3,,389497", "minimum length 1"),
        ("3x3,,985824", "rule always-skip"),
        ("3x3,4,7152", "steps"),
        ("4x4,,3562919472", "32 bits"),
        ("4x4,,-732047824", "32 bits"),
        ("5x5,,-6422022297398168824", "the file has -6422"),
        ("5x5,,2.36058E+23", "rounded"),
        ("5x5,,236058362078882000000000", "rounded"),
        ("3x3,,3.89e5", "rounded"),
        ("5x5,,2.46058E+23", "mismatch"),
    ] {
        sandbox.write("mine", format!("Mine\n\ngrid,length,count\n\n{row}\n"));
        sandbox.prints("verify mine", 1, &["line 5", words]);
    }
    sandbox.write("mine", format!("grid,count\n5x5,{}\n", 236_058_362_078_882_840_745_848_u128 as u64));
    sandbox.prints("verify mine", 1, &["64 bits"]);
}

#[test]
fn what_cannot_be_checked_is_never_a_success() {
    let sandbox = Sandbox::new();
    for (table, words) in [
        ("grid,count\n3x3,389112\n8x8,1\n", "not every row was checked: line 3: too large"),
        ("grid,count\n", "nothing to check"),
        ("Nothing so far\n", "needs a header"),
        ("grid,count\n3x3,389,112\n", "line 2"),
        ("grid,count\n3x3,many\n", "line 2"),
        ("grid,count\n3x3,389112\n4x4;1\n", "line 3"),
        ("grid,count\nthree,389112\n", "line 2"),
        ("grid,count,count\n3x3,1,2\n", "two columns"),
        ("grid,count,note\n3x3,389112,\"a\n4x4,1", "line 2 opens a quote"),
        ("grid,count,note\n3x3,389112,\"a\n4x4,1,b\"", "whole number"),
        ("\\begin{tabular}{lr}\n3x3 & 1", "LaTeX cannot be read back; write the same table as CSV"),
        ("grid,count,note\n3x3,389112,\"oops\n4x4,1,\n", "quote"),
    ] {
        sandbox.write("mine", table);
        sandbox.says("verify mine", 2, &[words]);
    }
    sandbox.says("verify mine --results nowhere", 2, &["no folder"]);
    sandbox.says("verify .", 2, &["nothing to check"]);
}

/// The file, the flags, the exit code, and what the report has.
#[track_caller]
pub fn assert_verdicts(cases: &[(&str, &str, i32, &[&str])]) {
    let sandbox = Sandbox::new();
    assert!(!cases.is_empty());
    for (table, flags, code, words) in cases {
        sandbox.write("mine", table);
        println!("{table}");
        sandbox.prints(&format!("verify mine {flags}"), *code, words);
    }
}

#[test]
fn constraints_in_columns_are_part_of_the_question() {
    assert_verdicts(&[
        ("grid,start,length,count\n2x3,1,4,260", "", 1, &["mismatch", "the count is 40"]),
        ("grid,start,length,count\n2x3,1,4,40\n2x3,2,4,50", "", 0, &["\n2 ok\n"]),
        ("grid,start,length,count\n2x3,1,4,50", "--zero-based", 0, &["\n1 ok\n"]),
        ("grid,prefix,include,end,count\n3x3,1-2,\"5,7\",9,801", "", 0, &["\n1 ok\n"]),
        ("grid;exclude;Max Step;count\n3x3;5;;22864\n3x3;;1;10096", "", 0, &["\n2 ok\n"]),
        (r#"[{"grid":"3x3","include":[5,7],"count":313134}]"#, "", 0, &["\n1 ok\n"]),
        ("grid,start,count\n2x3,7,0", "", 2, &["unread", "dot 7"]),
    ]);
}

#[test]
fn a_row_that_is_not_read_is_named() {
    assert_verdicts(&[
        ("grid,count,note\n3x3,389112,\"two\nlines\"\n2x2,24,", "", 0, &["\n2 ok, 1 ignored\n", "line 4"]),
        (
            "[{\"grid\":\"3x3\",\"count\":389112},\n{\"grid\":\"4x4\",\"cnt\":1}]",
            "",
            2,
            &["1 ok, 1 unread", "line 2"],
        ),
        (r#"[{"grid":"3x3","count":389112},["4x4",1]]"#, "", 2, &["unread"]),
        (r#"{"grid":"2x2","count":24,"more":{"4x4":1}}"#, "", 2, &["two values for its grid"]),
        (r#"{"grid":"2x2","count":1,"count":24}"#, "", 1, &["1 ok, 1 mismatch"]),
        ("4x4,1\ngrid,count\n3x3,389112", "", 2, &["1 ok, 1 unread", "below the header"]),
        ("grid,count,note\n3x3,389112,\n4x4,,1", "", 2, &["1 ok, 1 unread, 1 ignored"]),
        ("grid,count\n3x3,389112\nand 4x4 has 1", "", 2, &["1 ok, 1 unread"]),
        ("grid count\n3x3 389112\n4x4,1", "", 2, &["1 ok, 1 unread"]),
        ("Table 1: counts on 3x3\ngrid,count\n3x3,389112\nSource: Aviv", "", 0, &["1 ok, 2 ignored"]),
    ]);
}

#[test]
fn published_forms_are_read_with_their_grid() {
    let by_length = "| Length | #Patterns |\n|---|---|\n| 4 | 260 |\n| 5 | 504 |\n| 6 | 504 |\n";
    let andlock_text = "  Len   Count\n    0       1\n    1       6\n    2      26\n    3      92\n    4     260\n    5     504\n    6     504\n─────────────\n  Total  1393\n  Points    6\n";
    let andlock_json = r#"{"grid":{"dimensions":2,"points":[[0,-1],[0,0],[0,1],[1,-1],[1,0],[1,1]],"free_points":0},
        "requested_range":{"min_length":0,"max_length":6},"completed_range":{"min_length":0,"max_length":6},
        "counts":[{"length":0,"count":"1"},{"length":1,"count":"6"},{"length":2,"count":"26"},{"length":3,"count":"92"},
        {"length":4,"count":"260"},{"length":5,"count":"504"},{"length":6,"count":"504"}],"total":"1393","status":"complete"}"#;
    assert_verdicts(&[
        (by_length, "--grid 2x3", 0, &["\n3 ok\n", "grid 2x3"]),
        (by_length, "", 2, &["--grid"]),
        ("2 24\n3 1268\n4 44552", "--grid 2xN", 0, &["\n3 ok\n"]),
        ("# A comment\n2 24\n3 389112\n", "--grid NxN", 0, &["\n2 ok, 1 ignored\n"]),
        ("4 260\n5 504\n", "--grid 2x3", 0, &["\n2 ok\n"]),
        ("2 24\n3 1268\n", "", 2, &["--grid"]),
        ("length,2x2,2x3\n4,24,260\n5,,504\n", "", 0, &["\n3 ok\n"]),
        (andlock_text, "--grid 2x3", 0, &["\n8 ok\n"]),
        (&andlock_text.replace("1393", "1394"), "--grid 2x3", 1, &["7 ok, 1 mismatch"]),
        (andlock_text, "--grid 2x4", 2, &["6 points"]),
        (andlock_json, "", 0, &["\n8 ok\n"]),
        (&andlock_json.replace("[0,-1]", "[0,-2]"), "--rule king", 0, &["\n8 ok\n", "andlock's layout"]),
        (&andlock_json.replace("[0,-1]", "[5,9]"), "", 1, &["mismatch"]),
    ]);
}

#[test]
fn our_titles_state_the_question() {
    let sandbox = Sandbox::new();
    sandbox.prints(
        "table 2x3 2x4 --rule king --format markdown | lockcount verify -",
        0,
        &["384", "2760", "\n2 ok\n"],
    );
    sandbox.prints("table 3x3 4x4 | lockcount verify -", 0, &["\n2 ok\n"]);
    sandbox.prints("3x3 --format markdown | lockcount verify -", 0, &["\n7 ok\n"]);
}

#[test]
fn what_is_too_long_is_compared_with_the_records() {
    let six = "grid,count\n6x6,327634076318920319169314016438521189496";
    assert_verdicts(&[
        (six, "--time-limit 1s", 0, &["1 ok (1 recorded, not recomputed)"]),
        (&six.replace("9169", "9168"), "--time-limit 1s", 1, &["mismatch", "recorded, not recomputed"]),
        ("grid,rule,count\n6x6,queen,1", "--time-limit 1s", 2, &["skipped", "--time-limit"]),
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("mine", sandbox.ok("4x3 --rule queen --results kept --format csv"));
    sandbox.prints("verify mine --time-limit 0s", 2, &["9 skipped"]);
    sandbox.prints("verify mine --time-limit 0s --results kept", 0, &["9 ok (9 recorded", "your records"]);
}

#[test]
fn a_layouts_table_needs_its_layout() {
    let sandbox = Sandbox::new();
    sandbox.write("ring", "ooo\no.o\nooo\n");
    for format in ["csv", "text", "json"] {
        sandbox.write("ours", sandbox.ok(&format!("--layout ring --format {format}")));
        let said = sandbox.sh("lockcount verify ours 2>&1; test $? = 2");
        assert!(said.contains("layout file") && !said.contains("--time-limit"), "{said}");
        sandbox.prints("verify ours --layout ring", 0, &[" ok\n"]);
    }
}

#[test]
fn an_escape_character_is_shown_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", "grid,count,\u{1b}[1m\n\u{7}3x3,1,\n2x2,24,a\n");
    let said = sandbox.sh("lockcount verify mine 2>&1; test $? = 2");
    assert!(!said.contains('\u{1b}') && said.contains("u{7}3x3"), "{said}");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_the_rows() {
    let sandbox = Sandbox::new();
    let verify = |file: &str| {
        sandbox.sh(&format!("ulimit -v 250000; lockcount verify {file} --threads 1 -q | tail -n 1"))
    };
    sandbox.write("million", "grid,count\n".to_owned() + &"3x3,389112\n".repeat(1_000_000));
    assert_eq!(verify("million"), "1000000 ok\n");
    sandbox.write("many", "grid,count\n".to_owned() + &"3x3,389112\n".repeat(5_000_000));
    let said = sandbox.sh("ulimit -v 150000; lockcount verify many 2>&1; test $? = 2");
    assert!(said.contains("too large for the memory"), "{said}");
    sandbox.write("large", "grid,count\n".to_owned() + &"64x64,1\n".repeat(1000));
    assert_eq!(verify("large"), "1000 skipped\n");
    sandbox.ok("2x500 --format csv > strip");
    assert_eq!(verify("strip"), "997 ok\n");
}
