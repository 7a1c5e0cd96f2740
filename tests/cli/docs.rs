//! The examples in the documentation, and the tables in `results/`.

use std::fs;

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
    let mut examples = 0;
    for page in pages.chain([project("README.md")]) {
        let (sandbox, text) = (Sandbox::new(), fs::read_to_string(&page).unwrap());
        for block in text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap()) {
            for example in block.split("\n$ ").skip(1) {
                let lines: Vec<&str> = example.lines().collect();
                let output = sandbox.shell(lines[0]).output().unwrap();
                let (stdout, stderr) =
                    (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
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
}
