//! What we write reads back, and a file reads the same however it was saved.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::sandbox::Sandbox;

fn random_command(random: &mut ChaCha8Rng) -> String {
    let mut pick = |choices: &[&'static str]| *choices.choose(random).unwrap();
    let subject = pick(&[
        "count 2x3",
        "count 3x3",
        "count 4x3",
        "count 2x2x2",
        "count 3x3 --by start",
        "count 2x4 --by end",
        "count 2x2x2 --by start",
        "count 3x3 --by knight-moves",
        "count 2x4 --by turns",
        "count 2x3 --by stroke",
        "table 3x3",
        "table 2x3 3x3 3x2",
        "table 2x4 3x3 --by length",
        "table 3x3 --by length",
        "table 2x3 3x3 --by end",
        "table --rows 2 --cols 3..5",
        "table --rows 2..4 --cols 3",
    ]);
    let rule = pick(&[
        "",
        "",
        "--rule king",
        "--rule queen",
        "--rule never-skip",
        if subject.contains("--by") { "--rule rook" } else { "--rule lineageos --free-points 1" },
    ]);
    let lengths =
        pick(&["", "", "--min-length 0", "--min-length 2 --max-length 5", "--min-length 5 --max-length 5"]);
    let constraints = pick(&[
        "",
        "",
        "",
        "--start 1,2",
        "--end 3",
        "--prefix 1-2 --include 5",
        "--exclude 4 --start 2",
        "--zero-based",
        "--at 2=1,5 --at 3=2..4",
        "--zero-based --include 0,4",
    ]);
    format!("{subject} {rule} {lengths} {constraints}")
}

/// Where each count of our output ends.
fn ends_of_counts(text: &str, format: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut start = 0;
    let mut in_table = false;
    let mut columns = Vec::new();
    for line in text.split_inclusive('\n') {
        let words =
            line.split(|character: char| " |\"\n".contains(character) || format == "csv" && character == ',');
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let counts = match (format, &words[..]) {
            ("json", ["count" | "total", _, count, ..]) | ("bfile", [_, count]) => vec![*count],
            ("csv", _) => {
                words.iter().skip_while(|word| **word != "exact").skip(1).take(1).copied().collect()
            }
            ("text" | "markdown", ["total", count, ..]) => vec![*count],
            ("text" | "markdown", _) if in_table && columns.is_empty() => words.clone(),
            ("text" | "markdown", _) if in_table => {
                columns.iter().filter_map(|&nth| words.get(nth).copied()).collect()
            }
            _ => Vec::new(),
        };
        let numbers = counts.into_iter().filter(|count| count.bytes().all(|byte| byte.is_ascii_digit()));
        ends.extend(numbers.map(|count| start + count.as_ptr().addr() - line.as_ptr().addr() + count.len()));
        if !in_table && !line.contains(", ") {
            columns = words.iter().position(|word| *word == "patterns").into_iter().collect();
            in_table = !columns.is_empty() || line.ends_with("on:\n");
        }
        start += line.len();
    }
    ends
}

#[test]
fn what_we_write_reads_back_and_fails_with_any_count_changed() {
    let sandbox = Sandbox::new();
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let mut read_back = 0;
    let mut changed = 0;
    for _ in 0..30 {
        let command = random_command(random);
        for format in ["text", "markdown", "csv", "json", "bfile"] {
            let text = sandbox.ok(&format!("{command} --format {format}"));
            sandbox.write("ours", &text);
            let ends = ends_of_counts(&text, format);
            sandbox.prints("verify ours", 0, &[&format!("\n{} ok\n", ends.len()), "nothing is assumed"]);
            read_back += 1;
            for &end in ends.sample(random, 2) {
                let mut bytes = text.clone().into_bytes();
                bytes[end - 1] = b'0' + (bytes[end - 1] - b'0' + random.random_range(1..10)) % 10;
                sandbox.write("changed", bytes);
                sandbox.prints("verify changed", 1, &["1 mismatch"]);
                changed += 1;
            }
        }
    }
    assert!(read_back == 150 && changed > 230, "{read_back} read back, {changed} changed");
}

/// The cells in each of the ways that people save them.
fn as_people_save_them(cells: &[&[&str]]) -> Vec<String> {
    let mut files = Vec::new();
    for separator in [",", ";", "\t", ", ", " | ", "   "] {
        let with = |cell: fn(&str) -> String, before: &str, after: &str| {
            let line = |row: &&[&str]| Vec::from_iter(row.iter().map(|text| cell(text))).join(separator);
            String::from_iter(cells.iter().map(|row| format!("{before}{}{after}\n", line(row))))
        };
        let plain = with(str::to_owned, "", "");
        files.extend([
            format!("\u{feff}{}", plain.replace('\n', "\r\n")),
            format!("Made by our own program\n\n{plain}\n\n"),
            with(str::to_uppercase, "", ""),
            with(|text| format!("\"{text}\""), "", ""),
            with(str::to_owned, "", separator),
            with(str::to_owned, separator, ""),
            plain,
        ]);
    }
    files
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let tables: [&[&[&str]]; 3] = [
        &[&["grid", "count"], &["3x3", "389112"], &["2x3", "1268"]],
        &[&["grid", "start", "length", "count"], &["2x3", "1", "4", "40"], &["2x3", "2", "5", "96"]],
        &[&["count", "rule", "grid"], &["384", "king", "2x3"], &["24", "gcd", "2x2"]],
    ];
    for text in tables.into_iter().flat_map(as_people_save_them) {
        sandbox.write("mine", &text);
        let (code, report) = sandbox.run("verify mine");
        assert!(code == 0 && report.contains("\n2 ok"), "{text}\n{report}");
    }
}

#[test]
fn a_layout_is_read_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let layouts: [&[&[&str]]; 3] = [
        &[&["o", "o", "o"], &[".", "o", "."]],
        &[&["5", "0"], &["5", "2"], &["5", "1"], &["6", "1"]],
        &[&["row", "col"], &["0", "0"], &["0", "2"], &["0", "1"], &["1", "1"]],
    ];
    for text in layouts.into_iter().flat_map(as_people_save_them) {
        sandbox.write("mine", &text);
        let (code, counts) = sandbox.run("--layout mine --format csv");
        assert!(code == 0 && counts.contains(",exact,18,"), "{text}\n{counts}");
    }
}
