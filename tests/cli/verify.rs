//! `verify`, on published values and on users' own numbers.

use crate::sandbox::Sandbox;

#[test]
fn the_published_values_match() {
    let report = Sandbox::new().exits("verify", 0, &["OEIS A163889", "926184729"]);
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
        "Grid,Rule,Min Length,max-length,count\r3x3,GCD,4,9,389112\r4x4,,,,4350069823024\rTotal,,,,4350070212136\r",
        r#"[{"grid": "3x3", "count": 389112}, {"rows": 4, "cols": 4, "count": "4350069823024"}]"#,
    ] {
        sandbox.write("mine", table);
        sandbox.exits("verify mine", 0, &["2 ok", "lengths 4 to"]);
        sandbox.write("mine", table.replace("112", "113"));
        sandbox.exits("verify - < mine", 1, &["1 ok, 1 mismatch", "389112"]);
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
            sandbox.exits("verify ours", 0, &[" ok"]);
        }
    }
    sandbox.write("ours", sandbox.ok("3x3 --format json").replace("7152", "7153"));
    sandbox.exits("verify ours", 1, &["line 15", "6 ok, 1 mismatch"]);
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
        sandbox.exits("verify mine", 1, &["line 5", words]);
    }
    sandbox.write("mine", format!("grid,count\n5x5,{}\n", 236_058_362_078_882_840_745_848_u128 as u64));
    sandbox.exits("verify mine", 1, &["64 bits"]);
}

#[test]
fn what_cannot_be_checked_is_never_a_success() {
    let sandbox = Sandbox::new();
    for (table, words) in [
        ("grid,count\n3x3,389112\n8x8,1\n", "skipped"),
        ("grid,count\n", "nothing to check"),
        ("3x3,389112\n", "no header"),
        ("grid,count\n3x3,389,112\n", "line 2"),
        ("grid,count\n3x3,many\n", "line 2"),
        ("grid,count\n3x3,389112\n4x4;1\n", "line 3"),
        ("grid,count\nthree,389112\n", "line 2"),
        ("grid,count,count\n3x3,1,2\n", "two columns"),
        ("grid,count,note\n3x3,389112,\"oops\n4x4,1,\n", "quote"),
    ] {
        sandbox.write("mine", table);
        sandbox.exits("verify mine", 2, &[words]);
    }
    sandbox.exits("verify .", 2, &["nothing to check"]);
}
