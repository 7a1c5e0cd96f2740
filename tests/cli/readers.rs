//! Seeded properties of the readers: what we write reads back, and nothing is ever misread.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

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
    let (mut ends, mut start, mut in_table) = (Vec::new(), 0, false);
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
    let (sandbox, random) = (Sandbox::new(), &mut ChaCha8Rng::seed_from_u64(1));
    let (mut read_back, mut changed) = (0, 0);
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

/// The cells with one or two of the things that people add.
fn as_people_save_it(cells: &[&[&str]], has_header: bool, random: &mut ChaCha8Rng) -> String {
    let mut rows: Vec<Vec<String>> =
        cells.iter().map(|row| row.iter().map(|&cell| cell.to_owned()).collect()).collect();
    let mut separators = vec![*[",", ";", "\t", " ", "|", "   "].choose(random).unwrap(); rows.len()];
    let mut notes = vec![""; rows.len()];
    for _ in 0..random.random_range(1..=2) {
        let (row, note) = (
            random.random_range(0..rows.len()),
            ["ok", "# origin", "first row", "see note 2"].choose(random).unwrap(),
        );
        let cell = random.random_range(0..rows[row].len());
        match random.random_range(0..9) {
            0 => rows[row].push((*note).to_owned()),
            1 => notes[row] = note,
            2 => rows[row][cell].insert(0, '"'),
            3 => rows[row][cell].push('"'),
            4 if !rows[0][0].parse().is_ok_and(|index: u8| index < 2) && !rows[0][0].is_empty() => {
                let (first, name) = (random.random_range(0..2), ["", "id"].choose(random).unwrap());
                for (nth, row) in rows.iter_mut().enumerate() {
                    let index = nth.checked_sub(has_header.into()).map(|nth| (nth + first).to_string());
                    row.insert(0, index.unwrap_or((*name).to_owned()));
                }
            }
            5 => rows.iter_mut().for_each(|row| row.extend([String::new(), String::new()])),
            6 => rows.iter_mut().for_each(|row| row.insert(0, String::new())),
            // Under a header with one more column, a row that is pushed along would be a right row of another table.
            7 if rows[0].len() == cells[0].len() => {
                rows[row].insert(cell, String::new());
                break;
            }
            _ => separators[row] = [",", ";", "\t", " "].choose(random).unwrap(),
        }
    }
    let line = |nth: usize| {
        format!("{} {}", rows[nth].join(separators[nth]), notes[nth]).trim_end_matches(' ').to_owned()
    };
    (0..rows.len()).map(|nth| line(nth) + "\n").collect()
}

#[test]
fn what_people_add_to_a_table_never_changes_its_answer() {
    let (sandbox, random) = (Sandbox::new(), &mut ChaCha8Rng::seed_from_u64(2));
    let tables: [(&[&[&str]], &str); 4] = [
        (&[&["grid", "count"], &["3x3", "389112"], &["2x3", "1268"], &["2x2", "24"]], ""),
        (
            &[
                &["grid", "start", "length", "count"],
                &["2x3", "1", "4", "40"],
                &["2x3", "2", "4", "50"],
                &["2x3", "2", "5", "96"],
            ],
            "",
        ),
        (
            &[
                &["count", "rule", "grid"],
                &["384", "king", "2x3"],
                &["2760", "king", "2x4"],
                &["24", "gcd", "2x2"],
            ],
            "",
        ),
        (&[&["4", "260"], &["5", "504"], &["6", "504"]], "--grid 2x3"),
    ];
    let checked = |report: &str| -> Vec<Value> {
        let findings = serde_json::from_str::<Value>(report).unwrap()["findings"].as_array().unwrap().clone();
        findings
            .into_iter()
            .filter(|finding| finding["verdict"] == "ok")
            .map(|finding| finding["question"].clone())
            .collect()
    };
    let mut accepted = 0;
    for (cells, flags) in tables {
        let verify = format!("verify mine {flags} --format json");
        sandbox.write("mine", cells.iter().map(|row| row.join(",") + "\n").collect::<String>());
        let expected = checked(&sandbox.ok(&verify));
        for _ in 0..200 {
            let text = as_people_save_it(cells, flags.is_empty(), random);
            sandbox.write("mine", &text);
            let (code, report) = sandbox.run(&verify);
            assert!(code == 2 || code == 0 && checked(&report) == expected, "{text}\n{report}");
            accepted += usize::from(code == 0);
        }
    }
    assert!((150..700).contains(&accepted), "{accepted} of 800 were accepted");
}

#[test]
fn what_people_add_to_a_layout_never_changes_its_count() {
    let (sandbox, random) = (Sandbox::new(), &mut ChaCha8Rng::seed_from_u64(3));
    let layouts: [&[&[&str]]; 5] = [
        &[&["o", "o", "o"], &["o", "#", "o"], &[".", "o", "o"]],
        &[&[".", "o", "."], &["o", ".", "."], &[".", ".", "o"]],
        &[&["oooo"], &["o.oo"]],
        &[&["3", "0"], &["3", "2"], &["3", "1"], &["4", "1"], &["5", "2"]],
        &[&["r", "c"], &["0", "0"], &["0", "2"], &["0", "1"], &["1", "1"]],
    ];
    let (count, mut accepted) = ("--layout mine --min-length 1 --format csv", 0);
    for cells in layouts {
        sandbox.write("mine", cells.iter().map(|row| row.join(",") + "\n").collect::<String>());
        let expected = sandbox.ok(count);
        for _ in 0..160 {
            let text = as_people_save_it(cells, cells[0][0] == "r", random);
            sandbox.write("mine", &text);
            let (code, counts) = sandbox.run(count);
            assert!(code == 2 || code == 0 && counts == expected, "{text}\n{counts}");
            accepted += usize::from(code == 0);
        }
    }
    assert!((150..700).contains(&accepted), "{accepted} of 800 were accepted");
}
