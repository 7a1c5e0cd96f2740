//! `verify` accounts for every part of a file: what it does not use, it lists.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use serde_json::Value;

use crate::sandbox::Sandbox;
use crate::verify::assert_verdicts;

#[test]
fn a_heading_or_a_key_speaks_for_its_rows() {
    let two_tables = "## 3x3\n| length | count |\n|-|-|\n| 4 | 1624 |\n\n## 4x4\n| length | count |\n|-|-|\n| 4 | 16880 |\n";
    assert_verdicts(&[
        (two_tables, "--strict", 0, &["\n2 ok\n"]),
        (two_tables, "--grid 3x3", 0, &["\n2 ok\n"]),
        ("Rule: king\n3x3\n4 dots: 496\n4x4\n4 dots: 1764\n", "--strict", 0, &["\n2 ok\n"]),
        ("# king\n## 2x2\nk,count\n4,24\n# Usual\n## 3x3\nk,count\n4,1624", "", 0, &["2 ok, 1 ignored"]),
        (r#"{"king":[{"grid":"3x3","count":389112}]}"#, "", 1, &["10096"]),
        (
            r#"{"king":[{"grid":"3x3","count":10096}],"gcd":{"3x3":{"count":389112}}}"#,
            "--strict",
            0,
            &["\n2 ok\n"],
        ),
        (r#"{"params":{"rule":"king"},"grid":"3x3","count":389112}"#, "", 1, &["10096"]),
        ("variant,grid,count\nking,3x3,10096\ngcd,3x3,389112", "", 0, &["2 ok, 1 ignored"]),
        ("Patterns under the rule king, lengths 4 and up.\ngrid,count\n3x3,389112", "", 1, &["10096"]),
        ("Our counts on 3x3 from March\nlength,count\n4,1624", "", 0, &["but for its grid"]),
    ]);
}

#[test]
fn what_may_change_the_question_is_unread_and_never_a_mismatch() {
    let cases = [
        (r#"{"params":{"rule":"king","threads":2},"grid":"3x3","count":10096}"#, "", "the rule king"),
        (r#"{"rule":"king","cells":[{"rule":"gcd","grid":"3x3","count":389112}]}"#, "", "its 'rule'"),
        ("## 4x4\ngrid,count\n3x3,389112", "", "the grid 4x4"),
        ("grid,count\n3x3,10096\nAll under the king rule.", "", "the rule king"),
        ("Minimum length 1\ngrid,count\n3x3,389497", "", "the length 1"),
        ("With at least one knight move\ngrid,count\n3x3,343200", "", "knight-moves"),
        ("grid,start position,count\n3x3,corner,152168", "", "names start"),
        ("grid,visited,count\n3x3,4,1624", "", "may change its question"),
        ("moves,ways\n3,1624", "--grid 3x3", "may change its question"),
        ("dot,count\n1,38042", "--grid 3x3", "start, end"),
        ("1,268", "--grid 2x3", "may change its question"),
        ("3x3, rule gcd, length 4\nlength  count\n4  1624\nLength five gives 7153", "", "could hold a count"),
        ("3x3, rule gcd, lengths 5 to 9\nlength  count\n4  1624", "", "not among those"),
        ("rule,grid,count\nking,2x3,384\n,3x3,389112", "", "same as above"),
    ];
    let sandbox = Sandbox::new();
    for (table, flags, cause) in cases {
        sandbox.write("mine", table);
        assert!(
            !sandbox.prints(&format!("verify mine {flags}"), 2, &["unread", cause]).contains("mismatch"),
            "{table}"
        );
    }
}

#[test]
fn the_forms_that_people_publish_are_read() {
    assert_verdicts(&[
        ("4 dots: 1624\n5 dots: 7,152\nTotal: 8776", "--grid 3x3 --strict", 0, &["\n3 ok\n"]),
        ("389112\n", "--grid 3x3 --strict", 0, &["\n1 ok\n"]),
        ("389,113\n", "--grid 3x3", 1, &["1 mismatch"]),
        ("3x3: 389112\n4x4: 4350069823024", "--strict", 0, &["\n2 ok\n"]),
        ("k,3x3,4x4\n4,1624,16880", "--strict", 0, &["\n2 ok\n"]),
        ("k,4x4\n4,1624", "--grid 3x3", 1, &["16880"]),
        ("k,count\n2,24\n3,389112", "--grid NxN", 0, &["\n2 ok\n"]),
        ("grid,dots,count\n3x3,4,1624\n3x3,9,140704", "", 0, &["\n2 ok\n"]),
        ("length,3x3,4 by 4\n4,1624,1", "", 1, &["1 ok, 1 mismatch"]),
        (r#"[{"grid":"3x3","knight_moves":0,"count":45912}]"#, "--strict", 0, &["\n1 ok\n"]),
        ("1 1\n2 8\n3 40\n4 552", "--grid NxN --rule rook --max-step 1 --min-length all", 0, &["\n4 ok\n"]),
        ("dot,count\n1,38042", "--grid 3x3 --by start", 0, &["\n1 ok\n"]),
        ("grid,start,count\n3x3,2,43176\n3x3,,389112", "--start 1", 0, &["\n2 ok\n"]),
        ("grid,rule,count\n3x3,king,5048", "", 1, &["a path and its reverse are counted once"]),
    ]);
}

#[test]
fn a_total_is_of_the_rows_above_it_or_of_their_grid() {
    assert_verdicts(&[
        ("length,2x2\n3,24\n4,24\ntotal,48", "", 0, &["the sum of the rows above", "\n3 ok\n"]),
        ("length,2x2\n3,24\n4,24\ntotal,24", "", 0, &["2x2, rule gcd, length 4", "\n3 ok\n"]),
        ("grid,length,count\n3x3,4,1624\n3x3,5,7152\ntotal,,8777", "", 1, &["2 ok, 1 mismatch", "8776"]),
        ("grid,length,count\n3x3,4,1625\n3x3,5,7152\ntotal,,8776", "", 1, &["2 ok, 1 mismatch"]),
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

/// Files in which every count, grid, rule and length matters, with their flags.
const PASSING: [(&str, &str); 12] = [
    ("grid,rule,length,count\n2x4,king,5,512\n3x3,gcd,4,1624\n", ""),
    ("count;min_length;grid\n2760;4;2x4\n", "--rule king"),
    (
        "## 3x3\n\n| k | patterns |\n|---|---|\n| 4 | 1624 |\n\n## 2x4, king\n\n| k | patterns |\n|---|---|\n| 5 | 512 |\n",
        "",
    ),
    ("Rule: king\nlength  2x4  3x3\n     5  512  1208\n", ""),
    ("3x3\n4 dots: 1624\n5 dots: 7152\ntotal: 8776\n", ""),
    ("4 1624\n5 7152\n", "--grid 3x3"),
    ("389112\n", "--grid 3x3"),
    ("{\"king\": [\n{\"grid\": \"2x4\", \"length\": 5, \"count\": 512}\n]}\n", ""),
    ("3x3 --max-length 5 --format json", ""),
    ("table 2x4 3x3 --rule gcd,king --max-length 5 --format json", ""),
    ("table 2x4 3x3 --rule gcd,king --max-length 5", ""),
    ("3x3 --max-length 5 --format bfile", ""),
];

/// The file with one grid, rule, length or count changed, for each of them, and the line of the change.
fn changes(text: &str) -> Vec<(usize, String)> {
    let mut changes = Vec::new();
    for word in text.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '.') {
        let at = word.as_ptr().addr() - text.as_ptr().addr();
        let changed = match word {
            "3x3" | "2x4" => "3x4".to_owned(),
            "gcd" | "king" => "rook".to_owned(),
            // A range of lengths that grows stays true.
            "5" => "4".to_owned(),
            _ if let Ok(number) = word.parse::<u64>() => (number + 1).to_string(),
            _ => continue,
        };
        changes.push((
            text[..at].matches('\n').count() + 1,
            format!("{}{changed}{}", &text[..at], &text[at + word.len()..]),
        ));
    }
    changes
}

/// The file with a wrong count added as a title, a heading, a comment, a sentence, a column, a key or the rest of a line.
fn additions(text: &str, random: &mut ChaCha8Rng) -> Vec<(usize, String)> {
    let lines: Vec<&str> = text.lines().collect();
    let own_lines = [
        "3x3 has 389113 patterns",
        "## 3x3: 389113",
        "# 4,1625",
        "Length five gives 7153",
        "389113",
        "4 1625",
    ];
    let rests =
        [",1625", " 1625", "  1625", " # 1625", "; 1625", " 1625 |", " \"also\": 389113,", " \"4x4\": 1,"];
    let mut added = Vec::new();
    for nth in 0..=lines.len() {
        let (above, below) = (
            lines[..nth].iter().map(|line| format!("{line}\n")).collect::<String>(),
            lines[nth..].join("\n"),
        );
        let (line, rest) = (own_lines.choose(random).unwrap(), rests.choose(random).unwrap());
        added.push((nth + 1, format!("{above}{line}\n{below}")));
        added.extend(
            (nth > 0)
                .then(|| (above.trim_end().lines().count(), format!("{}{rest}\n{below}", above.trim_end()))),
        );
    }
    added
}

#[test]
fn no_change_to_a_passing_file_goes_unnoticed() {
    let (sandbox, random, mut tried) = (Sandbox::new(), &mut ChaCha8Rng::seed_from_u64(4), 0);
    for (source, flags) in PASSING {
        let text = if source.ends_with('\n') { source.to_owned() } else { sandbox.ok(source) };
        sandbox.write("mine", &text);
        sandbox.ok(&format!("verify mine --strict {flags}"));
        let added = [additions(&text, random), additions(&text, random)].concat();
        for (line, mutant) in changes(&text).into_iter().chain(added.sample(random, 30).cloned()) {
            sandbox.write("mine", &mutant);
            let (code, report) = sandbox.run(&format!("verify mine {flags} --format json"));
            tried += 1;
            if code == 0 {
                let report: Value = serde_json::from_str(&report).unwrap();
                let names_it = |finding: &Value| {
                    finding["verdict"] == "ignored" && finding["place"] == format!("line {line}")
                };
                assert!(
                    report["findings"].as_array().unwrap().iter().any(names_it),
                    "line {line} of\n{mutant}\n{report:#}"
                );
                sandbox.says(&format!("verify mine --strict {flags}"), 2, &["--strict"]);
            } else {
                assert!(code < 3, "{mutant}");
            }
        }
    }
    assert!(tried > 300, "only {tried} files were tried");
}
