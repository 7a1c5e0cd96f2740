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
    sandbox.exits("table --rows 2..3 --cols 1..3 --format bfile", 2, &["start at 1"]);
}

#[test]
fn a_cell_out_of_reach_is_unknown_or_a_marked_estimate() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .ok("table 3x3 8x8 --format csv")
            .ends_with("3x3,gcd,,4,9,exact,389112,18.57,,,\n8x8,gcd,,4,64,unknown,,,,,\n")
    );
    sandbox.exits("table 8x8 --estimate --time-limit 10ms --format csv", 0, &["8x8,gcd,,4,64,estimate,,"]);
    sandbox.exits("table 8x8 --estimate --time-limit 10ms", 0, &["≈", "estimate"]);
}

#[test]
fn results_are_saved_once_for_both_orientations_and_then_used() {
    let sandbox = Sandbox::new();
    let computed = sandbox.ok("table --rows 3..4 --cols 3..4 --by length --results kept");
    assert_eq!(sandbox.sh("ls -A kept"), "3x3-gcd.json\n3x4-gcd.json\n4x4-gcd.json\n");
    assert_eq!(
        sandbox.ok("table --rows 3..4 --cols 3..4 --by length --results kept --time-limit 0s"),
        computed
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
