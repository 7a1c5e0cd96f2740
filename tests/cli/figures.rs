//! That SVG parses and is laid out for a page, how LaTeX sets numbers, and the progress bar.

use crate::sandbox::Sandbox;

#[test]
fn every_kind_of_svg_parses() {
    let sandbox = Sandbox::new();
    sandbox.write("a<b&c", "ooo\no#o\n");
    sandbox.write("policies", "policy,start\n<a> & b --> c,1\nd,2\n");
    for command in [
        "3x3",
        "3x3 --by turns",
        "3x3 --by length,turns",
        "--layout 'a<b&c' --by end",
        "estimate 4x4 --by crossings --samples 2000",
        "table --rows 1..3 --cols 1..3",
        "table 3x3 3x4 --policies policies",
        "check 3x3 2-1-3-6",
    ] {
        for title in ["", "--no-title"] {
            let svg = sandbox.ok(&format!("{command} --format svg {title}"));
            let document =
                roxmltree::Document::parse(&svg).unwrap_or_else(|cause| panic!("{command}: {cause}"));
            assert!(
                document.descendants().any(|node| node.has_tag_name("text")) && !svg.contains("NaN"),
                "{command}"
            );
        }
    }
}

#[test]
fn panels_stand_side_by_side_and_the_legend_marks_estimates() {
    let sandbox = Sandbox::new();
    let svg = sandbox.ok("table 3x3 4x4 5x5 6x6 --recorded --by start --format svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let size = |name| document.root_element().attribute(name).unwrap().parse::<f64>().unwrap();
    assert!(size("width") == 940.0 && size("height") < 1.3 * size("width"));
    let plot = "table 5x5 6x6 --recorded --by knight-moves --estimate --time-limit 100ms --format svg";
    sandbox.prints(plot, 0, &[">5x5<", ">6x6 ≈<"]);
}

#[test]
fn latex_has_powers_of_ten_and_dashes() {
    let sandbox = Sandbox::new();
    sandbox.prints("table 4x4 --where turns=..2 --share --format latex", 0, &[r"9.11$\times$10$^{-7}$\%"]);
    sandbox.prints("3x3 --by turns --bin 3 --format latex", 0, &["\n0--2 & "]);
}

/// `script`, from util-linux, gives the program a pseudo-terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_progress_bar_unless_it_asks_for_quiet() {
    let shown = |flag: &str| {
        let estimate = format!("lockcount estimate 6x6 --time-limit 2s --threads 1 {flag} >/dev/null");
        Sandbox::new()
            .sh(&format!("TERM=xterm script -qec 'stty cols 100 rows 24; {estimate}' /dev/null </dev/null"))
    };
    let bar = shown("");
    assert!(bar.contains("estimating") && bar.contains('█') && bar.contains("%, about "), "{bar}");
    assert_eq!(shown("--quiet"), "");
}
