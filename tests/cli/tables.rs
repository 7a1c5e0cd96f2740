//! `table`.

use crate::sandbox::Sandbox;

fn terms(sandbox: &Sandbox, arguments: &str) -> String {
    let bfile = sandbox.ok(&format!("table {arguments} --min-length 1 --format bfile"));
    assert!(bfile.is_ascii() && bfile.starts_with("# ") && bfile.ends_with('\n'));
    bfile.lines().skip(1).collect::<Vec<_>>().join(", ")
}

#[test]
fn bfiles_are_indexed_by_how_the_grids_were_given() {
    let sandbox = Sandbox::new();
    assert_eq!(terms(&sandbox, "--rows 1..3 --cols 1..3"), "1 1, 2 4, 3 4, 4 11, 5 64, 6 11");
    assert_eq!(terms(&sandbox, "--rows 1..2 --cols 1..9"), "1 1, 2 4, 3 4, 4 11, 5 64");
    assert_eq!(terms(&sandbox, "--rows 1 --cols 2,3,5"), "2 4, 3 11");
    assert_eq!(terms(&sandbox, "--rows 2..9 --cols 1 --max-dots 3"), "2 4, 3 11");
    assert_eq!(terms(&sandbox, "2x2 1x3 9x9 1x1"), "1 64, 2 11");
    sandbox.says("table --rows 2..3 --cols 1..3 --format bfile", 2, &["start at 1"]);
}

#[test]
fn a_cell_out_of_reach_is_unknown_or_a_marked_estimate() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .ok("table 3x3 8x8 --format csv")
            .ends_with("3x3,gcd,,4,9,exact,389112,18.57,,,\n8x8,gcd,,4,64,unknown,,,,,\n")
    );
    sandbox.prints("table 8x8 --estimate --time-limit 10ms --format csv", 0, &["8x8,gcd,,4,64,estimate,,"]);
    sandbox.prints("table 8x8 --estimate --time-limit 10ms", 0, &["≈", "estimate"]);
}

#[test]
fn results_are_saved_once_for_both_orientations_and_then_used() {
    let sandbox = Sandbox::new();
    let computed = sandbox.ok("table --rows 3..4 --cols 3..4 --by length --results kept");
    assert_eq!(sandbox.sh("ls -A kept"), "3x3-gcd.json\n3x4-gcd.json\n4x4-gcd.json\n");
    assert_eq!(
        sandbox.ok("table --rows 3..4 --cols 3..4 --by length --results kept --time-limit 0s"),
        computed + "The counts are from a folder of records, and were not recomputed.\n"
    );
}

#[test]
fn a_short_record_gives_its_lengths_but_no_total() {
    let sandbox = Sandbox::new();
    sandbox.ok("8x8 --max-length 4 --results kept");
    let cell = &sandbox.json("table 8x8 --results kept")["cells"][0];
    assert!(
        cell["counts"][0]["count"].is_string()
            && cell["counts"][1]["status"] == "unknown"
            && cell["status"] == "unknown",
        "{cell}"
    );
}

#[test]
fn a_wide_table_is_turned() {
    let sandbox = Sandbox::new();
    let by_length =
        "length  2x2   2x3\n     4   24   260\n     5    -   504\n     6    -   504\n total   24  1268\n";
    assert_eq!(sandbox.ok("table 2x2 2x3 --by length --wide --no-title"), by_length);
    let array = "rows   Nx2     Nx3\n   2    24    1268\n   3  1268  389112\n";
    assert_eq!(sandbox.ok("table --rows 2..3 --cols 2..3 --wide --no-title"), array);
    sandbox.says("table 3x3 --wide", 2, &["--by length"]);
}

#[test]
fn a_rounded_count_never_looks_like_an_estimate() {
    let sandbox = Sandbox::new();
    let table = "table 2x2 6x6 7x7 --recorded --estimate --time-limit 10ms --digits 3";
    sandbox.prints(
        table,
        0,
        &[" 24 ", " 3.28×10³⁸", "≈7.", "are exact, and are rounded", "lockcount's records"],
    );
    sandbox.prints(&format!("{table} --format latex"), 0, &[r" 3.28$\times$10$^{38}$", r"$\approx$7."]);
    sandbox.prints("3x3 --rule always-skip --digits 1", 0, &["total     1×10⁶", "to 1 digit."]);
    sandbox.prints("4x4 --digits grouped", 0, &["4,350,069,823,024"]);
    sandbox.says("3x3 --digits 3 --format csv", 2, &["--digits"]);
}

#[test]
fn rules_and_features_go_side_by_side() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.ok("table 2x3 3x3 --rule gcd,king --no-title"),
        "grid  dots     gcd   king\n2x3      6    1268    384\n3x3      9  389112  10096\n"
    );
    sandbox.prints(
        "table 2x2 3x3 --by turns",
        0,
        &["turns   2x2     3x3\n    1     0     168\n    2    24    2544\n", "mean"],
    );
    sandbox.says("3x3 --rule gcd,king", 2, &["table"]);
}

#[test]
fn named_sets_mean_the_same_on_any_grid() {
    let sandbox = Sandbox::new();
    for (named, numbers) in [("corners", "1,4,9,12"), ("Edges", "2,3,5,8,10,11"), ("inside,1", "1,6,7")] {
        assert_eq!(
            sandbox.ok(&format!("3x4 --start {named}")),
            sandbox.ok(&format!("3x4 --start {numbers}"))
        );
    }
    sandbox.prints(
        "table 2x2 3x3 --start inside",
        0,
        &["start inside\n", "2x2      4         0\n", " 64240"],
    );
    sandbox.says("3x3 --end middle", 2, &["corners"]);
}

#[test]
fn a_large_grid_still_shows_its_short_lengths_and_points_to_its_record() {
    let sandbox = Sandbox::new();
    let short = sandbox.says("table 7x7 --by length --time-limit 50ms", 0, &["--recorded"]);
    assert!(short.contains(" 1329736") && short.contains("unknown"), "{short}");
    assert!(sandbox.says("table 6x6 --time-limit 1s", 0, &["--recorded"]).contains("unknown"));
    assert!(!sandbox.exits("table 7x7 --time-limit 1s", 0).1.contains("--recorded"));
    assert_eq!(sandbox.json("table 6x6 --recorded")["cells"][0]["recorded"], true);
}

#[test]
fn a_table_by_dot_shows_shares_and_fits_80_columns() {
    for question in ["3x3", "5x5", "2x2x3", "20x20 --max-length 4"] {
        let table = Sandbox::new().ok(&format!("{question} --by end"));
        assert!(table.contains('%') && table.lines().all(|line| line.len() <= 80), "{table}");
    }
}

#[test]
fn a_bfile_takes_an_offset_and_warns_of_long_terms() {
    let sandbox = Sandbox::new();
    assert_eq!(terms(&sandbox, "--rows 1 --cols 2,3 --offset 0"), "0 4, 1 11");
    sandbox.says("table --rows 2 --cols 260 --format bfile -q", 0, &["1000 characters"]);
}

#[test]
fn verify_reads_each_form_for_a_paper() {
    let sandbox = Sandbox::new();
    for (table, flags, code, verdict) in [
        ("table 2x2 2x3 --by length --wide --digits grouped", "", 0, "6 ok\n"),
        ("table 2x2 2x3 --by length --wide --rule gcd,king --min-length 5", "", 0, "8 ok\n"),
        ("table --rows 1..3 --cols 2..3 --max-dots 6 --wide --format markdown", "", 0, "5 ok\n"),
        ("table 2x3 3x3 --rule gcd,king,rook --start corners", "", 0, "6 ok\n"),
        ("table 2x2 3x3 --by turns", "", 0, "16 ok\n"),
        ("table 2x2 3x3 --by turns --format json", "", 0, "17 ok\n"),
        ("table 2x2 3x3 --start inside --format csv", "", 0, "2 ok\n"),
        ("table 3x3 3x4 --digits 3", "", 1, "1 ok, 1 rounded\n"),
        ("table 3x3 4x4 --no-title", "", 0, "Assumed where a row does not say: rule gcd and lengths 4"),
        ("3x3 --by start --no-title --digits grouped", "--grid 3x3", 0, "10 ok\n"),
        ("table --rows 2 --cols 3..5 --format bfile --offset 1 --recorded", "", 0, "3 ok\n"),
        ("3x3 --format bfile --offset 7", "", 0, "6 ok\n"),
    ] {
        sandbox.prints(&format!("{table} -q | lockcount verify - {flags}"), code, &[verdict]);
    }
}
