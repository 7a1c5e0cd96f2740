//! Jobs of every engine, and of plans with several counts.

use std::process::Stdio;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::jobs::edit_shard;
use crate::sandbox::Sandbox;

const DOUBLING: &str = "6x6 --max-length 10";
const WALK: &str = "4x4 --max-length 8 --by crossings";

/// A question of each kind, with the engine of its first count.
const KINDS: [(&str, &str); 9] = [
    (DOUBLING, "doubling"),
    ("6x6 --max-length 8 --by start,turns", "doubling"),
    (WALK, "walk"),
    ("3x4 --max-length 8 --by stroke --engine walk", "walk"),
    ("3x4 --by stroke", "layered"),
    ("2x40", "strip"),
    ("4x5 --where overlaps=1.. --where knight-moves=1.. --share", "sweep"),
    ("4x4 --by knight-moves --up-to-symmetry --engine sweep", "sweep"),
    ("6x6 --max-length 9 --start corners --share --double-check", "doubling"),
];

fn shards(sandbox: &Sandbox, folder: &str) -> u64 {
    sandbox.json(&format!("job status {folder}"))["shards"].as_u64().unwrap()
}

#[test]
fn shards_merge_in_any_order_and_with_any_threads_and_memory() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for (question, engine) in KINDS {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("job init {question} --memory 1G --threads 2 --dir job"));
        let status = sandbox.json("job status job");
        assert_eq!(status["engine"], engine, "{question}");
        assert!(["word", "passes", "cut"].iter().all(|field| status[field].is_null() == (engine != "sweep")));

        let mut order = Vec::from_iter((0..shards(&sandbox, "job")).map(|shard| shard.to_string()));
        order.shuffle(random);
        for (some, resources) in
            order.chunks(order.len().div_ceil(2)).zip(["--threads 1", "--threads 3 --memory 200M"])
        {
            sandbox.says("job merge job", 1, &["missing shards"]);
            sandbox.ok(&format!("job run job --shard {} {resources}", some.join(",")));
        }
        let residues = |sandbox: &Sandbox| {
            sandbox.read("job/shards/0.json").split("milliseconds").next().unwrap().to_owned()
        };
        let first = residues(&sandbox);
        sandbox.sh("rm job/shards/0.json; lockcount job run job --threads 5");
        assert_eq!(residues(&sandbox), first, "{question}");
        assert_eq!(sandbox.json("job merge job"), sandbox.json(question), "{question}");
    }
}

#[test]
fn every_kind_of_checkpoint_survives_kills_at_random() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    for (question, _) in KINDS {
        let sandbox = Sandbox::new();
        let count = format!("{question} --checkpoint job");
        for _ in 0..3 {
            let mut child =
                sandbox.shell(&format!("exec lockcount {count} -q")).stdout(Stdio::null()).spawn().unwrap();
            let awaited = format!("job/shards/{}.json", random.random_range(0..5));
            while !sandbox.path(&awaited).exists() && child.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_millis(1));
            }
            std::thread::sleep(Duration::from_micros(random.random_range(0..10_000)));
            child.kill().unwrap();
            child.wait().unwrap();
        }
        let status = sandbox.json("job status job");
        assert_eq!((&status["damaged"], &status["foreign"]), (&Value::Array(vec![]), &Value::Array(vec![])));
        assert_eq!(sandbox.ok(&count), sandbox.ok(question), "{question}");
        assert_eq!(sandbox.ok("job pending job"), "");
    }
}

#[test]
fn a_checkpoint_keeps_the_plan_and_says_when_it_is_one_shard() {
    let sandbox = Sandbox::new();
    for question in [
        "7x7 --max-length 12 --memory 4G",
        "5x6 --where overlaps=1.. --memory 4G",
        "5x5 --max-length 9 --by crossings",
    ] {
        let [without, with] =
            ["", "--checkpoint job"].map(|flag| sandbox.json(&format!("plan {question} {flag}")));
        assert!(
            ["engine", "word", "head_length", "passes"].iter().all(|field| with[field] == without[field])
        );
        assert!(with["seconds"].as_f64().unwrap() < 1.3 * without["seconds"].as_f64().unwrap(), "{question}");
    }
    sandbox.says("3x4 --by stroke --checkpoint one", 0, &["only at the end"]);
    assert!(!sandbox.exits("3x4 --by stroke --checkpoint one --format csv", 0).1.contains("only at the end"));
    assert!(!sandbox.exits(&format!("{DOUBLING} --checkpoint many"), 0).1.contains("only at the end"));
}

#[test]
fn a_share_or_a_double_check_can_be_added_to_a_checkpoint_and_not_to_a_job() {
    let sandbox = Sandbox::new();
    let question = "6x6 --max-length 9 --where overlaps=1..";
    sandbox.ok(&format!("{question} --checkpoint job"));
    for flag in ["--share", "--double-check"] {
        assert_eq!(
            sandbox.ok(&format!("{question} {flag} --checkpoint job")),
            sandbox.ok(&format!("{question} {flag}"))
        );
        sandbox.says(&format!("job init {question} {flag} --memory 1G --dir job"), 2, &["differs in the"]);
    }
    assert_eq!(
        sandbox.ok("job pending job/double-check") + &sandbox.ok("job pending job/double-check-1"),
        ""
    );
    sandbox.says(&format!("{question} --engine layered --checkpoint job"), 2, &["doubling engine"]);
}

#[test]
fn a_merge_audits_the_shards_of_doubling_and_the_walk() {
    let add_one = |number: &mut Value| {
        *number = (number.as_str().unwrap().parse::<i128>().unwrap() + 1).to_string().into()
    };
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{DOUBLING} --double-check --checkpoint doubling"));
    sandbox.says("job merge doubling", 0, &["double check agrees"]);
    let whole = sandbox.read("doubling/shards/2.json");
    edit_shard(&sandbox, "doubling/shards/2.json", |rows| add_one(&mut rows[5][0]));
    assert_eq!(sandbox.says("job merge doubling", 1, &["shorter patterns", "may be at fault: 2\n"]), "");
    sandbox.write("doubling/shards/2.json", whole);
    edit_shard(&sandbox, "doubling/shards/2.json", |rows| add_one(&mut rows[21][0]));
    assert_eq!(sandbox.says("job merge doubling", 1, &["double check failed", "length 10"]), "");

    sandbox.ok(&format!("{WALK} --checkpoint walk"));
    edit_shard(&sandbox, "walk/shards/1.json", |rows| add_one(&mut rows[1][9]));
    assert_eq!(sandbox.says("job merge walk", 1, &["does not sum to the plain count"]), "");
    edit_shard(&sandbox, "walk/shards/1.json", |rows| rows[1][0] = "999".into());
    edit_shard(&sandbox, "walk/shards/2.json", |rows| rows[1][9] = "-1".into());
    sandbox.sh("cp doubling/shards/3.json walk/shards");
    sandbox.says("job merge walk", 1, &["damaged shards: 1,2", "foreign shards: 3"]);
}
