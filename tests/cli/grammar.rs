//! How `verify` reads a file, as `docs/verify.md` states it.

use crate::sandbox::Sandbox;
use crate::verify::assert_verdicts;

const TO_LENGTH_8: &str = "length,count\n4,1624\n5,7152\n6,26016\n7,72912\n8,140704\ntotal,248408";

#[test]
fn a_heading_or_a_key_speaks_for_its_rows() {
    let two_tables = "## 3x3\n| length | count |\n|-|-|\n| 4 | 1624 |\n\n## 4x4\n| length | count |\n|-|-|\n| 4 | 16880 |\n";
    assert_verdicts(&[
        (two_tables, "--strict", 0, &["\n2 ok\n"]),
        (two_tables, "--grid 3x3", 0, &["\n2 ok\n"]),
        ("Rule: king\n3x3\n4 dots: 496\nPatterns on 4x4\n4 dots: 1764\n", "--strict", 0, &["\n2 ok\n"]),
        ("**min_length = 1**\ngrid,count\n3x3,389497", "--strict", 0, &["\n1 ok\n"]),
        ("# king\n## 2x2\nk,count\n4,24\n# gcd\n## 3x3\nk,count\n4,1624", "--strict", 0, &["\n2 ok\n"]),
        (r#"{"king":[{"grid":"3x3","count":389112}]}"#, "", 1, &["10096"]),
        (r#"{"king":[{"grid":"3x3","count":10096}],"gcd":{"3x3":{"4":1624}}}"#, "--strict", 0, &["\n2 ok\n"]),
        ("Patterns under the rule king, lengths 4 and up.\ngrid,count\n3x3,389112", "", 1, &["10096"]),
        ("Our counts on 3x3 from March\nlength,count\n4,1624", "", 0, &["1 ok, 1 ignored"]),
        ("Rule: king\ngrid,rule,count\n3x3,gcd,389112", "", 0, &["1 ok, 1 ignored"]),
        ("grid,start,count\n3x3,1,0", "--start 2 --strict", 1, &["the count is 38042"]),
    ]);
}

#[test]
fn harmless_text_is_listed() {
    assert_verdicts(&[
        (
            "King Street lab\ngrid,count\n3x3,389112",
            "--rule gcd",
            0,
            &["'King Street lab' was skipped", "1 ok"],
        ),
        ("Table 1, made 2024-03-01 for A163889\ngrid,count\n3x3,389112", "", 0, &["1 ok, 1 ignored"]),
        ("length,count\n4,1624\nmean,9999.5", "--grid 3x3", 0, &["'mean,9999.5' was skipped"]),
        (",grid,count,seconds,who\n0,3x3,389112,0.4,P17", "", 0, &["1 ok, 3 ignored"]),
        ("grid,count,check\n3x3,389112,389113", "--ignore check", 0, &["1 ok, 1 ignored"]),
        ("grid,count,check\n3x3,389112,389113", "--ignore check --strict", 2, &["1 ok, 1 ignored"]),
        (r#"{"counts":[{"length":4,"count":1624}],"sum":389113}"#, "--grid 3x3 --ignore sum", 0, &["1 ok"]),
        ("length,count\n4,1624\n#5,71520", "--grid 3x3", 0, &["commented out"]),
    ]);
}

#[test]
fn what_could_be_a_count_or_change_the_question_is_unread() {
    let sandbox = Sandbox::new();
    for (table, flags, cause) in [
        (TO_LENGTH_8, "--grid 3x3 --strict", "--max-length"),
        ("length,count\n4,1624\n4,1624\n5,7152\ntotal,10400", "--grid 3x3", "only the sum of its rows"),
        ("grid,count,check\n3x3,389112,389113", "", "--ignore 'check'"),
        (r#"{"counts":[{"length":4,"count":1624}],"sum":389113}"#, "--grid 3x3", "--ignore 'sum'"),
        ("We found 389113 patterns.\ngrid,length,count\n3x3,4,1624", "", "'We found 389113 patterns.'"),
        ("grid,max,count\n3x3,5,389112", "", "max_length"),
        ("Minimum: 5\ngrid,count\n3x3,389112", "", "min_length"),
        ("grid,status,count\n3x3,exact,389112\n2x3,unknown,1269", "", "its status is 'unknown'"),
        ("author,grid,count\nKing,3x3,10096", "", "names 'king'"),
        ("grid,rows,cols,count\n3x3,4,4,389112", "", "3x3 and 4x4"),
        ("grid,turns,count\n3x3,5..2,0", "", "5..2 runs backwards"),
        (r#"{"params":{"rule":"king"},"grid":"3x3","count":10096}"#, "", "has no key 'count'"),
        (r#"{"rule":"king","cells":[{"rule":"gcd","grid":"3x3","count":389112}]}"#, "", "just one rule"),
        ("## 4x4\ngrid,count\n3x3,389112", "", "the grid 4x4"),
        ("grid,count\n3x3,10096\nAll under the king rule.", "", "the rule king"),
        ("Minimum length 1\ngrid,count\n3x3,389497", "", "'length' beside a number"),
        ("grid,start position,count\n3x3,corner,152168", "", "'start' in its name"),
        ("moves,ways\n3,1624", "--grid 3x3", "may change its question"),
        ("turns,ways\n4,1624", "--grid 3x3", "the column 'turns'"),
        ("4 turns: 1624", "--grid 3x3", "'turns' beside a number"),
        ("length <= 5: 7152", "--grid 3x3", "beside a number"),
        ("4 1624.5\n5 7152", "--grid 3x3", "whole number"),
        ("dot,count\n1,38042", "--grid 3x3", "start, end"),
        ("3x3, rule gcd, lengths 5 to 9\nlength  count\n4  1624", "", "not among those"),
        ("rule,grid,count\nking,2x3,384\n,3x3,389112", "", "same as above"),
    ] {
        sandbox.write("mine", table);
        let report = sandbox.prints(&format!("verify mine {flags}"), 2, &["unread", cause]);
        assert!(!report.contains("mismatch"), "{table}\n{report}");
    }
    sandbox.write("mine", "dots,4,5\npatterns,1624,7152");
    sandbox.says("verify mine --grid 3x3", 2, &["seems to lie on its side"]);
}

#[test]
fn a_row_needs_no_header() {
    let sandbox = Sandbox::new();
    for row in [
        "paths of length 4: 1624",
        "4 puntos | 1624",
        "len4 : 1624 patterns : 0.2 seconds",
        "a(4) = 1624",
        "n=4: 1,624",
        "- **Length 4:** 1 624",
        "{\"4\":1624}",
        "\u{1b}[32m4: 1624\u{1b}[0m",
    ] {
        sandbox.write("mine", row);
        sandbox.prints("verify mine --grid 3x3 --strict", 0, &["length 4", "\n1 ok\n"]);
        sandbox.write("mine", row.replace("624", "625"));
        sandbox.prints("verify mine --grid 3x3", 1, &["\n1 mismatch\n"]);
    }
}

#[test]
fn the_forms_that_people_publish_are_read() {
    assert_verdicts(&[
        ("389112\n", "--grid 3x3 --strict", 0, &["\n1 ok\n"]),
        ("1,268", "--grid 2x3", 0, &["\n1 ok\n"]),
        ("4,260\n5,504", "--grid 2x3", 0, &["\n2 ok\n"]),
        ("389,113\n", "--grid 3x3", 1, &["1 mismatch"]),
        ("4: -1624\n", "--grid 3x3", 1, &["1 mismatch"]),
        ("3x3: 389112\n4x4: 4350069823024", "--strict", 0, &["\n2 ok\n"]),
        ("k,3x3,4x4\n4,1624,16880", "--strict", 0, &["\n2 ok\n"]),
        ("k,4x4\n4,1624", "--grid 3x3", 1, &["16880"]),
        ("k,count\n2,24\n3,389112", "--grid NxN", 0, &["\n2 ok\n"]),
        ("grid,dots,count\n3x3,9,140704\n3x3,4,1624", "", 0, &["\n2 ok\n"]),
        (r#"[{"grid":"3x3","knight_moves":0,"count":45912}]"#, "--strict", 0, &["\n1 ok\n"]),
        ("1 1\n2 8\n3 40\n4 552", "--grid NxN --rule rook --max-step 1 --min-length all", 0, &["\n4 ok\n"]),
        ("dot,count\n1,38042", "--grid 3x3 --by start", 0, &["\n1 ok\n"]),
        ("grid,start,count\n3x3,2,43176\n3x3,,389112", "--start 1", 0, &["\n2 ok\n"]),
        ("grid,rule,count\n3x3,king,5048", "", 1, &["a path and its reverse are counted once"]),
    ]);
}

#[test]
fn a_total_is_the_count_of_its_question() {
    assert_verdicts(&[
        (TO_LENGTH_8, "--grid 3x3 --max-length 8 --strict", 0, &["\n6 ok\n"]),
        ("length,2x2\n3,24\n4,24\ntotal,48", "", 0, &["2x2, rule gcd, lengths 3 to 4", "\n3 ok\n"]),
        ("length,2x2\n3,24\n4,24\ntotal,24", "", 0, &["\n3 ok\n"]),
        ("4 dots: 260\n5 dots: 504\n6 dots: 504\nTotal: 1,268", "--grid 2x3 --strict", 0, &["\n4 ok\n"]),
        ("grid,length,count\n3x3,4,1625\n3x3,5,7152\ntotal,,8777", "", 1, &["1 ok, 2 mismatch"]),
        ("grid,count\n2x2,24\n2x3,1268\ntotal,1292", "", 0, &["the sum of the rows above", "\n3 ok\n"]),
        ("grid,count\n2x2,24\n2x3,1268\ntotal,1268", "", 1, &["1292"]),
        (
            "2x2, rule gcd, lengths 2 to 4\nlength  count\n3  24\n4  24\ntotal  48",
            "",
            1,
            &["the count is 60"],
        ),
    ]);
}

#[test]
fn one_layout_file_stands_only_for_itself_among_several() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "ooo\nooo\n");
    sandbox.write("mine", "grid,count\nlayout b.txt,1268\nlayout a.txt,1268");
    sandbox.prints("verify mine --layout a.txt", 2, &["skipped  line 2", "1 ok, 1 skipped"]);
}

#[test]
fn our_output_leaves_nothing_over() {
    let sandbox = Sandbox::new();
    sandbox.write("ring", "1,0\n0,0\n0,1\n1,1\n0,2\n2,2\n");
    // The command, the flags that it shares with `verify`, and those that `verify` needs besides.
    for (command, flags, grid) in [
        ("count 3x3", "--start 1,2 --by start", "--grid 3x3"),
        ("count 3x4", "--where turns=..3 --by stroke", "--grid 3x4"),
        ("count 4x4 --share", "--include 1 --zero-based", "--grid 4x4"),
        ("count", "--layout ring --by end", ""),
        ("count 2x3", "--free-points 1 --by end,length", "--grid 2x3"),
        ("table 2x2 2x3", "--up-to-symmetry --by turns", ""),
        ("table 2x3 3x3", "--rule gcd,king --min-length all", ""),
        ("table 2x3 3x3 --share", "--rule gcd,king --end corners", ""),
        ("table --rows 1..3 --cols 1..3 --by length", "--max-length 6", ""),
        ("table 2x2 6x6 --recorded", "--time-limit 1s", ""),
    ] {
        for format in ["text", "markdown", "csv", "json"] {
            let time_limit = if command.contains("6x6") { flags } else { "" };
            let layout = if flags.contains("--layout") { "--layout ring" } else { time_limit };
            sandbox
                .ok(&format!("{command} {flags} --format {format} | lockcount verify - --strict {layout}"));
        }
        for format in ["text", "markdown"] {
            sandbox.ok(&format!(
                "{command} {flags} --format {format} --no-title | lockcount verify - --strict {flags} {grid}"
            ));
        }
    }
    sandbox.ok("table --rows 1..3 --cols 1..3 --by length --wide --digits 3 | lockcount verify - --strict");
    sandbox.ok("3x3 --start 1 --end 1 --by turns --format json | lockcount verify - --strict");
    sandbox.ok("3x3 --by start | sed 's/$/  /' | lockcount verify - --strict");
    for estimate in [
        "2x3 --no-title",
        "3x3 --by turns",
        "3x3 --by length,turns",
        "3x3 --format json",
        "3x3 --by start --format csv",
    ] {
        sandbox.says(
            &format!("estimate {estimate} --samples 500 | lockcount verify - --grid 2x3"),
            2,
            &["nothing to check"],
        );
    }
}

#[test]
fn a_line_whose_words_could_change_its_meaning_is_unread() {
    let sandbox = Sandbox::new();
    for (table, grid) in [
        ("at least 4 dots: 1624", "3x3"),
        ("Up to length 5: 8776", "3x3"),
        ("4 moves: 1624", "3x3"),
        ("length > 4: 1624", "3x3"),
        ("There are 1624 patterns of length 4", "3x3"),
        ("4 1624\n5 7152\nElapsed 0:01", "3x3"),
        ("4 260\n5 504\n6 504\nSum: 1,268", "2x3"),
        ("4 260\n5 504\n6 504\n1,268", "2x3"),
        ("4,260\n5,504\n6,504\nSum: 1,268", "2x3"),
        ("4: 260\n5: 504\n1 268", "2x3"),
        ("4: 1624만", "3x3"),
        ("9: 14万704", "3x3"),
    ] {
        sandbox.write("mine", table);
        let report = sandbox.prints(&format!("verify mine --grid {grid}"), 2, &["1 unread"]);
        assert!(!report.contains("mismatch"), "{table}\n{report}");
    }
}

#[test]
fn times_titles_and_other_languages_are_read() {
    assert_verdicts(&[
        ("4 -> 1624\n2:56", "--grid 3x3 --strict", 0, &["\n2 ok\n"]),
        ("4 1624\nElapsed 0:00:01\n2024-03-01T12:00:00Z", "--grid 3x3", 0, &["1 ok, 2 ignored"]),
        ("grid,count,when\n3x3,389112,2024-03-01 12:30:00+01:00", "", 0, &["1 ok, 1 ignored"]),
        ("# Table of n, a(n) for n = 2..4\n2 24\n3 1268\n4 44552", "--grid 2xN", 0, &["3 ok"]),
        ("4개: 1624\n长度5: 7152个\n6点：26016通り", "--grid 3x3 --strict", 0, &["\n3 ok\n"]),
        ("Pattern length,Number of patterns\n4,1625", "--grid 3x3", 1, &["1 mismatch"]),
        ("length,count\n4,1624\nGrand Total,389113", "--grid 3x3", 1, &["1 ok, 1 mismatch"]),
        ("4: 1624\nGrand total: 389112", "--grid 3x3 --strict", 0, &["\n2 ok\n"]),
        ("3x3: 389112\n5x5: ?", "", 0, &["1 ok, 1 ignored"]),
        ("4: 1624\n5: n/a", "--grid 3x3", 0, &["1 ok, 1 ignored"]),
    ]);
}
