//! Values from the field, and the mistakes that public programs really made.

use hmac_sha256::Hash as Sha256;

use crate::sandbox::Sandbox;

#[test]
fn counts_from_the_field() {
    let sandbox = Sandbox::new();
    sandbox.write("cqoi", "0 0\n0 1\n0 2\n1 0\n");
    sandbox.write("hole", "ooo\no.o\nooo\n");
    sandbox.write("wall", "ooo\no#o\nooo\n");
    for (question, total) in [
        // Codewars, "Screen Locking Patterns".
        ("3x3 --start 4 --min-length 3 --max-length 3", "37"),
        ("3x3 --start 5 --max-length 4", "256"),
        // The line counts of github.com/delight-im/AndroidPatternLock.
        ("3x3 --include 1", "331666"),
        ("3x3 --include 5", "366248"),
        // CQOI 2018, sample.
        ("--layout cqoi", "18"),
        // Checking only the midpoint gives 11123046617264.
        ("4x4", "4350069823024"),
        // Android's 3×3 arithmetic gives 176.
        ("4x4 --min-length 2 --max-length 2", "172"),
        // The (2,4) step.
        ("3x5 --min-length 2 --max-length 2", "148"),
        ("3x5 --min-length 2 --max-length 2 --rule lineageos", "152"),
        // "Or" gives 384780.
        ("3x3 --include 5,7", "313134"),
        // A removed dot is not an unused one.
        ("--layout hole", "63984"),
        ("3x3 --exclude 5", "22864"),
        ("--layout wall", "22864"),
        ("--layout wall --rule always-skip", "43056"),
        ("--layout hole --rule never-skip", "37272"),
        ("3x3 --max-step 1", "10096"),
        ("3x3x3 --rule queen --min-length 2 --max-length 2", "316"),
        ("2x4 --rule rook --max-step 1", "240"),
        ("3x3 --rule rook --max-step 1", "576"),
        // andlock's --visits.
        ("2x3 --at 1=1,3 --at 2=5 --at 4=4,6 --max-length 4", "12"),
        // Contradictions.
        ("3x3 --include 5 --exclude 5", "0"),
        ("3x3 --start 1 --prefix 2-5", "0"),
    ] {
        for engine in ["auto", "layered", "sweep"] {
            assert_eq!(sandbox.total(&format!("{question} --engine {engine}")), total, "{question} {engine}");
        }
    }
}

/// The hash of `all.txt` in github.com/delight-im/AndroidPatternLock.
#[test]
fn the_list_is_the_published_one() {
    let list = Sandbox::new().ok("list 3x3 --separator ''");
    let hash: String = Sha256::hash(list.as_ref()).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hash, "9fa1c8d8d96a9af810a9edda0c7b778c039ff0c402dd374423d81fb03b58950d");
    assert_eq!(list.lines().count(), 389_112);
}

/// ZOJ 3861.
#[test]
fn three_dots_in_a_row() {
    let list = Sandbox::new().ok("list 3x3 --min-length 3 --max-length 3 --include 1..3 --separator ''");
    assert_eq!(list, "123\n213\n231\n321\n");
}

#[test]
fn a_skipped_dot_must_be_visited_first() {
    let sandbox = Sandbox::new();
    sandbox.prints("check 3x3 1-3-6-9", 1, &["1→3 skips dot 2"]);
    assert_eq!(sandbox.ok("check 3x3 2-1-3-6"), "2-1-3-6  legal\n");
}

#[test]
fn blockers_come_in_travel_order() {
    assert_eq!(
        Sandbox::new().json("blockers 5x5 --from 5 --to 1")["steps"][0]["blockers"],
        serde_json::json!([4, 3, 2])
    );
}

#[test]
fn two_digit_dots_are_never_run_together() {
    let sandbox = Sandbox::new();
    sandbox.says("check 4x4 125", 2, &["ambiguous"]);
    sandbox.says("list 4x4 --separator ''", 2, &["--separator"]);
    assert_eq!(sandbox.ok("check 4x4 12 12,5 --min-length 1"), "12  legal\n12-5  legal\n");
}

#[test]
fn a_dot_numbered_from_zero_is_refused_with_the_flag() {
    let sandbox = Sandbox::new();
    sandbox.says("check 3x3 0-1-2-5", 2, &["1 to 9", "--zero-based"]);
    assert_eq!(sandbox.ok("check 3x3 0-1-2-5 --zero-based"), "0-1-2-5  legal\n");
}

#[test]
fn every_output_states_its_lengths() {
    let sandbox = Sandbox::new();
    for command in ["count", "table"] {
        for format in ["text", "markdown", "latex", "bfile", "svg"] {
            sandbox.prints(
                &format!("{command} 3x3 --min-length 2 --format {format}"),
                0,
                &["rule gcd, lengths 2 to 9"],
            );
        }
    }
    sandbox.prints("table 3x3 --min-length 2 --format csv", 0, &["3x3,gcd,,2,9,exact,389488"]);
}

#[test]
fn long_counts_keep_every_digit_or_are_named_as_rounded() {
    let sandbox = Sandbox::new();
    assert!(sandbox.json("4x5")["total"].is_string());
    sandbox.write("mine.csv", "grid,count\n5x5,236058362078883000000000\n");
    sandbox.prints("verify mine.csv", 1, &["rounded"]);
}
