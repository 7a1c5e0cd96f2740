//! Estimates and shares claim no more than is known.

use crate::sandbox::Sandbox;

const POLICIES: &str =
    "policy,min_length,rule,where\nsix,6,,\nking,,king,\nshort,1,,\nno overlap,,,overlaps=0\n";

#[test]
fn an_estimate_that_is_not_reliable_is_marked_and_has_two_digits() {
    let sandbox = Sandbox::new();
    let table = "table 3x3 7x7 --max-length 9 --by crossings --estimate --time-limit 0s";
    let text = sandbox.prints(table, 0, &["marked † is not reliable"]);
    let marked =
        Vec::from_iter(text.split_whitespace().filter(|cell| cell.contains('e') && cell.ends_with('†')));
    assert!(marked.len() > 5 && marked.iter().all(|cell| cell.find('e') == Some("≈1.2".len())), "{text}");
    sandbox.prints(&format!("{table} --format latex"), 0, &["}$$^\\dagger$", "is not reliable"]);
    for how in ["--format markdown", "--share --start 1", "--digits 5", "--format svg"] {
        sandbox.prints(&format!("{table} {how}"), 0, &["†", "is not reliable"]);
    }
    for by in ["length,crossings", "start", "crossings"] {
        let figure = sandbox.ok(&format!("estimate 6x6 --by {by} --samples 100 --format svg --no-title"));
        assert!(figure.contains("†</text>"), "{by}");
    }
}

#[test]
fn a_reliable_estimate_has_the_digits_of_its_interval() {
    let sandbox = Sandbox::new();
    let question = "estimate 5x5 --samples 3000";
    let text = sandbox.ok(question);
    let total = Vec::from_iter(text.lines().find(|line| line.contains("total")).unwrap().split_whitespace());
    let half_width: f64 = total[total.len() - 1].trim_matches(['±', '%']).parse().unwrap();
    // The total is 2.36e23, so such a half-width begins at its third digit.
    assert!((0.43..4.2).contains(&half_width) && total[1].len() == "≈2.36e23".len(), "{text}");
    assert_eq!(sandbox.json(question)["total"]["estimate"].as_str().unwrap().len(), "2.36058e23".len());
}

#[test]
fn a_share_that_is_not_all_never_looks_it() {
    let sandbox = Sandbox::new();
    let text = sandbox.ok("4x5 --where turns=3.. --share");
    assert!(
        text.lines().any(|line| line.contains("total") && line.contains(">99.99%") && line.contains("<0.01"))
    );
    assert!(sandbox.json("5x5 --where turns=2.. --share")["share"].as_f64().unwrap() < 1.0);
    assert_eq!(sandbox.ok("4x4 --by overlaps").matches("100.00%").count(), 1);
    sandbox.prints("3x3 --share", 0, &["100.00%"]);
}

#[test]
fn a_policy_is_set_against_the_rule_and_the_lengths_of_its_table() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", POLICIES);
    let table = "table 3x3 4x4 --policies mine --share";
    let text = sandbox.prints(
        &format!("{table} --digits 3"),
        0,
        &["'king' has no share, since it has another rule", "'short' has no share"],
    );
    let row =
        |name| Vec::from_iter(text.lines().find(|line| line.starts_with(name)).unwrap().split_whitespace());
    assert_eq!(row("six"), ["six", "97.74%", "0.03", ">99.99%", "<0.01"]);
    assert_eq!(row("king"), ["king", "-", "-", "-", "-"]);
    assert!(!text.contains("Longer counts"), "{text}");
    sandbox.prints(
        &format!("{table} --format csv"),
        0,
        &[",share,policy,bits_lost\n", ",six,0.03\n", ",,king,\n"],
    );
    let cells = sandbox.json(table)["cells"].clone();
    assert!(cells[0]["whole"] == "389112" && cells[1]["share"].is_null(), "{cells}");
    sandbox.ok(&format!("{table} --format json | lockcount verify - --strict"));
    sandbox.prints("table 3x3 --policies mine --share --min-length 1", 0, &["97.65%"]);
}

#[test]
fn policies_are_drawn_as_bars() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", POLICIES);
    for (flag, words) in
        [("--share", [">1.48<", ">no share<", ">bits lost<"]), ("", [">17.09<", ">13.30<", ">six<"])]
    {
        let figure = sandbox.prints(&format!("table 3x3 4x4 --policies mine --format svg {flag}"), 0, &words);
        assert_eq!(figure.matches("<rect x=").count(), 8);
    }
}

#[test]
fn classes_that_outnumber_the_whole_have_no_share() {
    let question = "3x3 --up-to-symmetry --share --start 1..8 --max-length 5";
    let sandbox = Sandbox::new();
    let counts = sandbox.json(question);
    assert_eq!((counts["total"].as_str(), counts["whole"].as_str()), (Some("3969"), Some("1097")));
    assert!(counts["share"].is_null() && counts["bits_lost"].is_null(), "{counts}");
    assert!(!sandbox.ok(question).contains('%'));
}
