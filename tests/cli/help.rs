//! What the command says about its own flags.

use crate::sandbox::Sandbox;

#[test]
fn short_help_fits_a_screen() {
    let sandbox = Sandbox::new();
    for command in ["count", "plan", "estimate", "table", "verify", "check", "list", "sample", "job init"] {
        let help = sandbox.ok(&format!("{command} -h"));
        assert!(help.lines().count() <= 24 && help.contains("--max-length"), "{help}");
    }
    sandbox.prints("count --help", 0, &["--zero-based"]);
}

#[test]
fn a_slip_gets_a_tip_that_helps() {
    let sandbox = Sandbox::new();
    sandbox.says("check study.csv", 2, &["check GRID < study.csv"]);
    sandbox.says("count shape.txt", 2, &["--layout shape.txt"]);
    sandbox.says("5x5 --max-lenght 5", 2, &["--max-length"]);
    assert!(!sandbox.exits("5x5 --samples 5", 2).1.contains("tip"));
}

#[test]
fn a_name_may_have_underscores() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.ok("3x3 --by knight_moves --rule Never_Skip"),
        sandbox.ok("3x3 --by knight-moves --rule never-skip")
    );
}
