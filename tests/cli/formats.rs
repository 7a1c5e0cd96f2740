//! What `count`, `estimate` and `table` share: the same axes and the same style, in every format.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn every_command_takes_every_axis_in_every_format() {
    let sandbox = Sandbox::new();
    for command in ["count 2x3", "estimate 2x3 --samples 300", "table 2x2 2x3", "table 2x3 --rule gcd,king"] {
        for by in ["length", "start", "end", "turns"] {
            for format in ["text --digits 3", "markdown --digits grouped", "latex --digits 3", "svg"] {
                let line = format!("{command} --by {by} --format {format}");
                assert!(sandbox.ok(&line).contains("lengths 4"), "{line}");
                let bare = sandbox.ok(&format!("{line} --no-title"));
                let shown = bare.lines().filter(|line| !line.starts_with('%') && !line.starts_with("<!--"));
                for line in shown {
                    assert!(
                        !line.contains("lengths 4") && !line.contains(" is ") && !line.contains(" are "),
                        "{line}"
                    );
                    assert!(
                        !line.ends_with('.') && !line.contains(".<") && !line.contains(".\\par"),
                        "{line}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_table_by_dot_has_a_row_for_each_grid_and_dot() {
    let sandbox = Sandbox::new();
    let rows = |arguments: &str| {
        sandbox.ok(&format!("{arguments} --by start --format csv")).split_once('\n').unwrap().1.to_owned()
    };
    assert_eq!(rows("table 2x3 3x2"), rows("2x3") + &rows("3x2"));
    sandbox.prints("table 3x3 4x4 --by start", 0, &["grid  start", "\n3x3       5         64240  16.51%\n"]);
    sandbox.prints("table 2x2 2x3 --by end --wide --zero-based", 0, &["zero-based\n", "\n    5    -   "]);
}

#[test]
fn without_a_title_the_notes_go_to_stderr_and_into_comments() {
    let sandbox = Sandbox::new();
    let note = "The counts are from lockcount's records, and were not recomputed.";
    for (format, comment) in [
        ("svg", format!("<!-- {note} -->")),
        ("latex", format!("% {note}")),
        ("markdown", format!("<!-- {note} -->")),
    ] {
        let table = format!("table 3x3 6x6 --recorded --by length --no-title -q --format {format}");
        let file = sandbox.says(&table, 0, &[note]);
        assert_eq!(Vec::from_iter(file.lines().filter(|line| line.contains("recomputed"))), [comment]);
    }
    for format in ["text", "svg"] {
        let figure = sandbox.says(
            &format!("estimate 3x3 --samples 99 --no-title --format {format}"),
            0,
            &["Estimated from"],
        );
        assert!(figure.contains('≈'), "{figure}");
    }
}

/// OEIS A096969 counts the directed Hamiltonian paths of the n×n grid graph.
#[test]
fn a_sequence_of_grids_can_ask_for_every_dot() {
    let sandbox = Sandbox::new();
    let paths = "table NxN --max-dots 24 --rule rook --max-step 1 --min-length all";
    assert!(sandbox.ok(&format!("{paths} --format bfile")).ends_with("on n x n\n1 1\n2 8\n3 40\n4 552\n"));
    for format in ["text", "bfile", "csv", "json"] {
        sandbox.prints(&format!("{paths} --format {format} | lockcount verify -"), 0, &["ok\n", "length 16"]);
    }
    assert_eq!(sandbox.ok("table 3xN --max-dots 11"), sandbox.ok("table 3x1 3x2 3x3"));
    assert_eq!(sandbox.total("2x2 --free-points 1 --min-length ALL"), "120");
    sandbox.says("table NxN", 2, &["--max-dots"]);
    sandbox.says("table 3xM --max-dots 9", 2, &["not a grid"]);
}

#[test]
fn a_bfile_of_several_grids_is_their_triangle() {
    let sandbox = Sandbox::new();
    let triangle = "table NxN --max-dots 9 --by length --min-length 1 --max-length 3 --format bfile";
    assert!(sandbox.ok(triangle).ends_with("1..3\n1 1\n2 4\n3 12\n4 24\n5 9\n6 56\n7 320\n"));
    sandbox.prints(&format!("{triangle} --offset 0 | lockcount verify -"), 0, &["\n7 ok\n"]);
}

#[test]
fn a_bfile_is_indexed_by_n_and_says_where_it_ends() {
    let sandbox = Sandbox::new();
    let listed = sandbox.ok("table 2x2 3x3 --max-length 4 --format bfile --offset 2");
    assert!(listed.ends_with("in the order 2x2, 3x3; the first index is 2\n2 24\n3 1624\n"), "{listed}");
    sandbox.prints(
        "2x2 --format bfile --offset 1",
        0,
        &["a(n) is the number of patterns of length (n + 3)\n1 24\n"],
    );

    sandbox.write("far", "0 0\n0 1\n1 0\n50000 0\n");
    let end = "ends after 2 terms, since 49996 zeros would follow";
    assert!(
        sandbox.says("--layout far --by stroke --min-length 2 --format bfile -q", 0, &[end]).contains(end)
    );
    sandbox.says("table 2x2 9x9 3x3 --format bfile", 0, &["ends after 1 term, since the next count of 9x9"]);
}

#[test]
fn a_distribution_can_be_shown_in_bins() {
    let sandbox = Sandbox::new();
    let expected = json!([{"value": "0..9", "count": "118608"}, {"value": "10..19", "count": "270504"}]);
    assert_eq!(sandbox.json("3x3 --by stroke --bin 10")["values"], expected);
    sandbox.prints("table 2x3 3x3 --by stroke --bin 5 | lockcount verify -", 0, &["stroke 15..19", "10 ok"]);
    let estimated = &sandbox.json("estimate 3x3 --by stroke --bin 10 --samples 20000")["values"][0];
    let [low, high] = ["low", "high"].map(|end| estimated[end].as_str().unwrap().parse::<f64>().unwrap());
    assert!(113e3 < low && low < high && high < 124e3 && estimated["value"] == "0..9", "{estimated}");
    sandbox.says("3x3 --bin 2", 2, &["--by stroke"]);
}

#[test]
fn a_value_that_no_pattern_can_have_is_not_unknown() {
    let sandbox = Sandbox::new();
    let table = "table 3x3 5x5 6x6 --by turns --estimate --time-limit 200ms";
    let text = sandbox.ok(table);
    let row = text.lines().find(|line| line.trim_start().starts_with("30 ")).unwrap();
    assert_eq!(Vec::from_iter(row.split_whitespace().take(3)), ["30", "0", "-"]);
    assert_eq!(
        sandbox.json(table)["cells"][1]["values"].as_array().unwrap().last(),
        Some(&json!({"value": 34, "count": "0"}))
    );
    sandbox.write(
        "ours",
        sandbox.prints(&format!("{table} --format csv"), 0, &["5x5,gcd,,4,25,exact,0,,,,,turns,24\n"]),
    );
    sandbox.prints("verify ours", 0, &["18 ok"]);
}

#[test]
fn messages_keep_the_users_words_and_name_the_true_cause() {
    let sandbox = Sandbox::new();
    sandbox.says("count --layout '`end`'", 2, &["cannot read `end`"]);
    let spaced = "table 3x3 4x4 --start corners --at '2 = 5'";
    sandbox.prints(spaced, 0, &["start corners; at 2=5\n"]);
    sandbox.prints(&format!("{spaced} | lockcount verify -"), 0, &["\n2 ok\n"]);
    sandbox.write("mine", "grid,start,count\n5x5,1,1\n");
    let (_, said) = sandbox.exits("verify mine --memory 1K --time-limit none", 2);
    assert!(said.contains("--memory") && !said.contains("--time-limit"), "{said}");
}

#[test]
fn a_job_names_its_whole_question_and_stays_as_it_was_made() {
    let sandbox = Sandbox::new();
    sandbox.ok("3x4 --by end --engine sweep --checkpoint job");
    sandbox.prints("job status job", 0, &["lengths 4 to 12, by end\n"]);
    assert_eq!(sandbox.json("job status job")["by"], "end");
    sandbox.says("3x4 --by start --checkpoint job", 2, &["12, by end\n", "12, by start"]);
    for flag in ["--rule king", "--rule gcd", "--memory 1G", "--start 1"] {
        sandbox.says(&format!("job init --dir job {flag}"), 2, &["--dir alone"]);
    }
    assert_eq!(
        sandbox.ok("job merge job --digits 3 --no-title"),
        sandbox.ok("3x4 --by end --digits 3 --no-title")
    );
}
