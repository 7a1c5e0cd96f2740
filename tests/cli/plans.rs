//! A plan protects the user: it says what `count` would do, and its limits hold.

use crate::sandbox::Sandbox;

#[test]
fn plan_reports_a_refusal_exactly_when_count_refuses() {
    let sandbox = Sandbox::new();
    sandbox.ok("4x5 --rule king --engine sweep --checkpoint other");
    let mut refused = 0;
    let mut run = 0;
    let every_means =
        ["", "--by start", "--engine layered", "--memory 20K", "--time-limit 0s", "--by end --memory 1M"];
    for question in
        ["2x8", "4x4", "4x5 --end 2", "2x70", "9x9", "9x9 --max-length 4", "3x3 --include 5 --exclude 5"]
    {
        // All of 9x9 is refused whatever the means, and the advice for it is slow to work out.
        for means in if question == "9x9" { &every_means[..1] } else { &every_means } {
            for route in [
                "",
                "--double-check",
                "--checkpoint new",
                "--checkpoint new --double-check",
                "--checkpoint other",
            ] {
                let flags = format!("{question} {means} {route}");
                let plan = sandbox.json(&format!("plan {flags}"));
                if let Some(refusal) = plan["refusal"].as_str() {
                    // The figures and the advice depend on the memory that is free at the moment.
                    let cause = refusal.lines().next().unwrap().split(" it needs").next().unwrap();
                    assert_eq!(sandbox.says(&flags, 2, &[cause]), "");
                    assert!(!sandbox.path("new").exists(), "{flags}");
                    refused += 1;
                } else if plan["seconds"].as_f64().unwrap() < 0.5 {
                    sandbox.sh(&format!("lockcount {flags} && rm -rf new"));
                    run += 1;
                }
            }
        }
    }
    assert!(refused > 80 && run > 60, "{refused} refused, {run} run");
}

#[test]
fn a_question_with_few_patterns_is_quick_on_every_route() {
    let sandbox = Sandbox::new();
    for question in [
        "--include 5 --exclude 5",
        "--end 5 --exclude 5",
        "--prefix 1-2 --end 1",
        "--include 1..9 --max-length 8",
        "--max-step 0",
    ] {
        for route in [
            "--double-check",
            "--engine naive",
            "--engine layered",
            "--engine sweep",
            "--by end --double-check",
        ] {
            assert_eq!(sandbox.total(&format!("4x4 {question} {route} --time-limit 1s")), "0");
        }
    }
    assert_eq!(sandbox.total("1x500 --start 1 --time-limit 1s"), "497");
    assert_eq!(sandbox.total("1x36 --start 1 --double-check --time-limit 1s"), "33");
    assert_eq!(
        sandbox.total("1x200 --rule queen --start 11 --min-length 200 --time-limit 2s"),
        "21328454093562616"
    );
}

#[test]
fn a_double_check_takes_the_cheapest_other_route_and_the_plan_shows_it() {
    let sandbox = Sandbox::new();
    sandbox.says("2x2 --engine sweep --double-check", 0, &["agrees, by strip"]);
    sandbox.says("4x5 --double-check", 0, &["agrees, by sweep"]);
    sandbox.prints("plan 4x4 --by turns --double-check", 0, &["check   layered without symmetries; about "]);
    assert_eq!(
        sandbox.json("plan 12x12 --max-length 6 --double-check")["double_check"]["engine"],
        "doubling"
    );
}

#[test]
fn a_table_by_dot_is_planned_as_a_whole() {
    let sandbox = Sandbox::new();
    let seconds = |question: &str| sandbox.json(&format!("plan {question}"))["seconds"].as_f64().unwrap();
    let short = "64x64 --min-length 1 --max-length 2";
    assert!(seconds(&format!("{short} --by start")) < 2.0 * seconds(short));
    assert!(
        seconds("5x6 --by start") > 5.0 * seconds("5x6") && seconds("5x6 --by end") < 2.0 * seconds("5x6")
    );

    let question = "32x32 --by end --time-limit 1m";
    let refusal =
        sandbox.json(&format!("plan {question} --max-length 6"))["refusal"].as_str().unwrap().to_owned();
    let advice = refusal.lines().find(|line| line.ends_with(" is the longest that fits")).unwrap();
    let advice = advice.split(" takes").next().unwrap();
    assert!(sandbox.json(&format!("plan {question} {advice}"))["refusal"].is_null(), "{advice}");
}

#[test]
fn a_table_by_dot_resumes() {
    let sandbox = Sandbox::new();
    for by in ["start", "end"] {
        let expected = sandbox.ok(&format!("4x5 --by {by} --engine layered"));
        assert_eq!(
            sandbox.ok(&format!("4x5 --by {by} --checkpoint {by} --engine sweep --memory 200K")),
            expected
        );
        sandbox.sh(&format!("rm {by}/shards/[13].json"));
        assert_eq!(sandbox.ok(&format!("4x5 --by {by} --checkpoint {by}")), expected);
        assert_eq!(sandbox.ok(&format!("job merge {by}")), expected);
        sandbox.says(&format!("4x5 --checkpoint {by}"), 2, &["differs in the axes"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_limited_address_space_gives_the_count_or_a_refusal() {
    let sandbox = Sandbox::new();
    for threads in [64, 1024] {
        assert!(
            sandbox
                .sh(&format!("ulimit -v 1000000; lockcount 5x5 --threads {threads}"))
                .contains("236058362078882840745848")
        );
    }
    assert!(sandbox.sh("ulimit -v 150000; lockcount 6x6 --max-length 9").contains("total"));
    let refused =
        sandbox.sh("ulimit -v 60000; lockcount 6x6 --max-length 18 --time-limit 1m 2>&1; test $? = 2");
    assert!(refused.contains("--max-length"), "{refused}");
}

#[test]
fn each_threads_memory_is_planned_for() {
    let plan =
        Sandbox::new().json("plan 2x30 --rule lineageos --max-length 8 --start 4 --memory 8M --threads 256");
    assert!(plan["refusal"].is_null() && plan["threads"].as_u64().unwrap() < 40, "{plan}");
}

#[test]
fn months_are_not_taken_for_minutes_in_silence() {
    Sandbox::new().says("3x3 -q --time-limit 30M", 0, &["months", "30m"]);
}

#[test]
fn a_position_that_few_patterns_meet_is_not_planned_as_if_none_did() {
    let sandbox = Sandbox::new();
    assert!(
        !sandbox.json("plan 40x40 --rule king --at 2=1..3 --at 9=5 --at 12=48 --at 14=130")["refusal"]
            .is_null()
    );
    for condition in ["", "--where knight-moves=..3"] {
        let question =
            format!("plan 2x1667 --rule king --at 3=1114,2921 --max-length 60 --memory 64M {condition}");
        assert!(!sandbox.json(&question)["refusal"].is_null(), "{question}");
    }
    assert_eq!(sandbox.total("40x40 --rule king --start 1 --at 4=1600"), "0");
}

#[test]
fn a_walk_goes_as_deep_as_the_longest_row() {
    let question =
        "1x4096 --rule king --start 1,2,4095 --where turns=0 --min-length all --engine walk --threads 4";
    assert_eq!(Sandbox::new().total(question), "1");
}

#[test]
fn a_refusal_advises_only_what_would_work() {
    let sandbox = Sandbox::new();
    let advice = |question: &str| sandbox.exits(question, 2).1;
    assert!(advice("4x5 --by turns --memory 20M --time-limit 1m").contains("M would take about"));
    assert!(advice("6x7 --memory 8G").contains("`lockcount job init` with --memory 8192M"));
    assert!(!advice("7x7 --max-length 20 --memory 3G").contains("job init"));
}

#[test]
fn the_advised_length_is_accepted_and_the_next_is_not() {
    let sandbox = Sandbox::new();
    for question in [
        "8x8 --time-limit 50ms",
        "9x10 --rule rook --max-step 1 --start 17 --memory 8M",
        "6x7 --rule queen --by knight-moves --share --memory 8M",
    ] {
        let refusal =
            |more: &str| sandbox.json(&format!("plan {question} --min-length 1 {more}"))["refusal"].clone();
        let advice = refusal("").as_str().unwrap().to_owned();
        let way = advice.lines().find(|way| way.ends_with("longest that fits")).unwrap();
        let longest: usize = way.split_whitespace().nth(1).unwrap().parse().unwrap();
        assert!(refusal(&format!("--max-length {longest}")).is_null(), "{advice}");
        assert!(!refusal(&format!("--max-length {}", longest + 1)).is_null(), "{advice}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn limits_on_data_and_long_lists_end_in_no_abort() {
    let sandbox = Sandbox::new();
    sandbox.sh("ulimit -d 100000; lockcount 4x5 --by turns --time-limit 1m; test $? = 2");
    let at: String = (1..=4096).map(|position| format!(" --at {position}=1..4096")).collect();
    sandbox.write("flags", at);
    let counted = sandbox
        .sh("ulimit -v 400000; lockcount 64x64 --min-length 1 --max-length 1 --memory 150M $(cat flags)");
    assert!(counted.contains("total      4096"), "{}", &counted[counted.len() - 100..]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let run = "lockcount 5x5 --memory 2M --threads 1 --checkpoint job -q";
    let signal = "until [ -e job/shards/0.json ]; do sleep 0.01; done; kill -INT $!; wait $!";
    assert!(
        Sandbox::new().sh(&format!("trap '' INT; {run} & {signal}")).contains("236058362078882840745848")
    );
}

#[test]
fn the_plain_count_behind_a_table_is_not_shown_as_its_double_check() {
    let plan = Sandbox::new().json("plan 5x5 --by crossings --double-check");
    assert!(plan["refusal"].is_string() && plan["double_check"].is_null(), "{plan}");
}
