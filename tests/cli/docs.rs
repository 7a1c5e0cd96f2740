//! The examples in the documentation, and the tables in `results/`.

use std::fs;

use num_bigint::BigUint;

use crate::sandbox::{Sandbox, project};

/// Whether `actual` has the `expected` lines, among which `...` stands for any number of lines.
fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((&"...", rest)) => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        Some((line, rest)) => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

/// In a `console` block, each `$` line is run and must print the lines below it.
#[test]
fn the_examples_print_what_they_show() {
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.is_file());
    let mut examples = 0;
    for page in pages.chain([project("README.md")]) {
        let sandbox = Sandbox::new();
        let text = fs::read_to_string(&page).unwrap();
        for block in text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap()) {
            for example in block.split("\n$ ").skip(1) {
                let lines: Vec<&str> = example.lines().collect();
                let output = sandbox.shell(lines[0]).output().unwrap();
                let stdout = String::from_utf8_lossy(&output.stdout);
                let stderr = String::from_utf8_lossy(&output.stderr);
                let fails = lines[0].ends_with("# exits with 1");
                assert_eq!(
                    output.status.code(),
                    Some(fails.into()),
                    "{}: {}\n{stderr}",
                    page.display(),
                    lines[0]
                );
                assert!(
                    matches(&lines[1..], &stdout.lines().collect::<Vec<_>>()),
                    "{}: {example}\nprints\n{stdout}",
                    page.display()
                );
                examples += 1;
            }
        }
    }
    assert!(examples >= 15, "only {examples} examples were found");
}

#[test]
fn the_pictures_of_the_features_are_current() {
    let sandbox = Sandbox::new();
    for (name, pattern, value) in [
        ("knight-moves", "1-6-7-8", 2.0),
        ("overlaps", "5-2-8-9", 1.0),
        ("turns", "1-2-3-5-7-8-9", 2.0),
        ("crossings", "1-5-2-4", 1.0),
        ("stroke", "1-2-6-9", 3.0),
    ] {
        let features = sandbox.json(&format!("check 3x3 {pattern} --features"));
        assert_eq!(features["patterns"][0][name.replace('-', "_")].as_f64().unwrap().floor(), value);
        let stored = fs::read_to_string(project(&format!("docs/pictures/{name}.svg"))).unwrap();
        let draw = format!("check 3x3 {pattern} --format svg --no-title");
        assert_eq!(stored, sandbox.ok(&draw), "remake {name}.svg with: lockcount {draw}");
    }
}

#[test]
fn the_readme_quotes_the_records() {
    let readme = fs::read_to_string(project("README.md")).unwrap();
    for grid in ["3x3", "4x4", "5x5", "5x6", "6x6"] {
        let table =
            Sandbox::new().json(&format!("table {grid} --results \"$PROJECT/results\" --time-limit 0s"));
        assert!(readme.contains(&format!("| {} |", table["cells"][0]["total"].as_str().unwrap())), "{grid}");
    }
}

#[test]
fn the_tables_in_results_are_not_stale() {
    let sandbox = Sandbox::new();
    sandbox.sh("cp -R \"$PROJECT/results\" . && LOCKCOUNT=lockcount sh results/remake.sh");
    assert_eq!(sandbox.sh("diff -r \"$PROJECT/results\" results || true"), "", "run results/remake.sh");
    let page = fs::read_to_string(project("results/README.md")).unwrap();
    assert!(!page.contains("not yet"), "a record lacks its second route, or a distribution is missing");
}

#[test]
fn the_distributions_in_results_sum_to_their_records() {
    let mut exact = 0;
    let mut estimated = 0;
    let files = fs::read_dir(project("results/distributions")).unwrap().map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().unwrap() == "csv") {
        assert!(path.with_extension("svg").exists(), "{}", path.display());
        let text = fs::read_to_string(&path).unwrap();
        let rows: Vec<Vec<&str>> = text.lines().skip(1).map(|line| line.split(',').collect()).collect();
        let record = format!("table {} --results \"$PROJECT/results\" --time-limit 0s", rows[0][0]);
        let total = Sandbox::new().json(&record)["cells"][0]["total"].as_str().unwrap().to_owned();
        let values = rows.iter().filter(|row| !row[row.len() - 1].is_empty());
        if rows[0][5] == "exact" {
            let sum: BigUint = values.map(|row| row[6].parse::<BigUint>().unwrap()).sum();
            assert_eq!(sum.to_string(), total, "{}", path.display());
            exact += 1;
        } else {
            let sum: f64 = values.map(|row| row[8].parse::<f64>().unwrap()).sum();
            assert!((sum / total.parse::<f64>().unwrap() - 1.0).abs() < 0.01, "{}", path.display());
            estimated += 1;
        }
    }
    assert!(exact == 21 && estimated == 7, "{exact} exact and {estimated} estimated");
}
