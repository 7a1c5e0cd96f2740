//! Records.

use num_bigint::BigUint;
use serde_json::Value;

use crate::sandbox::Sandbox;

const RECORD: &str = "kept/3x4-gcd.json";

/// Adds to one count, and mends its residues so that only a computation can tell.
fn forge(record: &mut Value, length: usize, change: u64) {
    let number = |value: &Value| value.as_str().unwrap().parse::<BigUint>().unwrap();
    let count = number(&record["counts"][length]["count"]) + change;
    let residues = record["obtained"]["moduli"]
        .as_array()
        .unwrap()
        .iter()
        .map(|modulus| (&count % number(modulus)).to_string());
    record["counts"][length]["residues"] = residues.collect();
    record["counts"][length]["count"] = count.to_string().into();
}

#[test]
fn one_changed_digit_fails_whether_or_not_the_record_is_recomputed() {
    let sandbox = Sandbox::new();
    for (engine, limit, verdict) in [
        ("sweep", "1m", "recomputed"),
        ("sweep", "0s", "checked in part"),
        ("layered", "0s", "checked in part"),
    ] {
        sandbox.sh(&format!("rm -rf kept; lockcount 3x4 --engine {engine} --results kept"));
        let verify = format!("verify kept --time-limit {limit}");
        let whole = sandbox.read(RECORD);
        sandbox.prints(&verify, 0, &[verdict]);
        let mut in_string = false;
        let mut changed = 0;
        for (at, byte) in whole.bytes().enumerate().skip(whole.find("\"counts\"").unwrap()) {
            in_string ^= byte == b'"';
            if in_string && byte.is_ascii_digit() {
                let mut bytes = whole.clone().into_bytes();
                bytes[at] = b'0' + (byte - b'0' + 1 + at as u8 % 9) % 10;
                sandbox.write(RECORD, bytes);
                sandbox.prints(&verify, 1, &["damaged"]);
                changed += 1;
            }
        }
        assert!(changed > 100);
    }
}

#[test]
fn each_cheap_check_catches_a_forgery() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir kept");
    for (length, change, words) in [
        (5, 8, "length 5: recorded"),
        (36, 8, "last two"),
        (20, 4, "divisible"),
        (10, 8, "length 10: recorded"),
        (14, 4_000_000_000_000_000_000, "estimate is"),
        (20, 8_000_000_000, "the recorded count is"),
    ] {
        sandbox.sh("cp \"$PROJECT\"/results/6x6-gcd.json kept");
        sandbox.edit_json("kept/6x6-gcd.json", |record| forge(record, length, change));
        sandbox.prints("verify kept", 1, &["mismatch", words]);
    }
}

#[test]
fn doubling_agrees_with_the_records_of_the_sweep() {
    let sandbox = Sandbox::new();
    for grid in ["5x6", "4x9", "6x6"] {
        let counts = sandbox.json(&format!("{grid} --min-length 0 --max-length 13 --engine doubling"));
        let record: Value =
            serde_json::from_str(&sandbox.sh(&format!("cat \"$PROJECT\"/results/{grid}-gcd.json"))).unwrap();
        assert_eq!(record["obtained"]["engine"], "sweep");
        for length in 0..=13 {
            let count = counts["counts"][length]["count"].as_str().unwrap();
            assert_eq!(record["counts"][length]["count"], count, "{grid} at length {length}");
        }
    }
}

#[test]
fn a_double_check_of_doubling_takes_another_head() {
    let sandbox = Sandbox::new();
    sandbox.says("7x7 --max-length 9 --double-check --results kept", 0, &["agrees, by doubling"]);
    let record: Value = serde_json::from_str(&sandbox.read("kept/7x7-gcd.json")).unwrap();
    let head_length = |route: &Value| route["head_length"].as_u64().unwrap();
    assert_ne!(head_length(&record["obtained"]), head_length(&record["confirmed_by"][0]["route"]));
}

#[test]
fn a_record_gains_nothing_from_its_own_copy() {
    Sandbox::new().prints("verify \"$PROJECT\"/results/6x6-gcd.json", 0, &["\n1 checked in part\n"]);
}

#[test]
fn a_longer_run_extends_a_record_and_a_shorter_one_keeps_it() {
    let sandbox = Sandbox::new();
    let longest = || serde_json::from_str::<Value>(&sandbox.read(RECORD)).unwrap()["max_length"].clone();
    sandbox.ok("3x4 --max-length 6 --results kept");
    assert_eq!(longest(), 6);
    sandbox.ok("4x3 --results kept");
    sandbox.ok("3x4 --max-length 5 --results kept");
    assert_eq!(longest(), 12);
}

#[test]
fn a_record_that_disagrees_stays() {
    let sandbox = Sandbox::new();
    sandbox.ok("3x4 --max-length 6 --results kept");
    sandbox.edit_json(RECORD, |record| forge(record, 1, 1));
    let forged = sandbox.read(RECORD);
    assert_eq!(sandbox.says("3x4 --results kept", 1, &["recorded 13, computed 12"]), "");
    assert_eq!(sandbox.read(RECORD), forged);
    sandbox.prints("verify kept", 1, &["recorded 13, computed 12"]);
}

#[test]
fn only_whole_grids_are_filed_and_only_where_they_can_be() {
    let sandbox = Sandbox::new();
    sandbox.write("3x3", "ooo\no.o\nooo\n");
    for question in ["3x3 --exclude 5", "--layout 3x3", "3x3 --free-points 1", "table 3x3 --max-step 1"] {
        sandbox.says(&format!("{question} --results kept"), 2, &["whole grids"]);
    }
    assert!(!sandbox.path("kept").exists());
    sandbox.says("6x6 --results 3x3/kept", 2, &["cannot create"]);
}

#[test]
fn a_double_check_takes_another_route_and_is_recorded() {
    let sandbox = Sandbox::new();
    sandbox.ok("4x5 --double-check --checkpoint job --results kept");
    let record: Value = serde_json::from_str(&sandbox.read("kept/4x5-gcd.json")).unwrap();
    let first = &record["obtained"];
    let second = &record["confirmed_by"][0]["route"];
    assert_eq!(record["confirmed_by"][0]["how"], "double check");
    assert_ne!(first["inner_dots"], second["inner_dots"]);
    assert!(
        first["moduli"]
            .as_array()
            .unwrap()
            .iter()
            .all(|modulus| !second["moduli"].as_array().unwrap().contains(modulus))
    );
    sandbox.says("2x7 --double-check", 0, &["double check agrees"]);
    sandbox.says("2x70 --double-check", 2, &["only the strip engine"]);
}

#[test]
fn a_newer_format_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir kept");
    sandbox.write(RECORD, r#"{"format_version": 99}"#);
    sandbox.says("3x4 --results kept", 2, &["version 99", "upgrade"]);
    assert_eq!(sandbox.read(RECORD), r#"{"format_version": 99}"#);
}

#[test]
fn a_folder_that_cannot_be_locked_is_refused_before_the_count() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir -p kept/.lockcount-lock");
    for command in ["count", "table"] {
        let advice = ["cannot lock kept", "has locks"];
        assert_eq!(sandbox.says(&format!("{command} 3x4 --results kept"), 2, &advice), "");
    }
    assert!(!sandbox.path(RECORD).exists());
}

#[test]
fn writers_at_the_same_time_lose_no_update() {
    let sandbox = Sandbox::new();
    sandbox.sh("for engine in naive layered sweep strip; do lockcount 2x4 --engine $engine --results kept & done; wait");
    assert_eq!(sandbox.read("kept/2x4-gcd.json").matches("another run").count(), 3);
    assert_eq!(sandbox.sh("ls -A kept"), "2x4-gcd.json\n");
}

#[test]
fn a_table_names_its_folder_and_refuses_a_record_that_cannot_be_right() {
    let sandbox = Sandbox::new();
    for (rule, length, change, cause) in
        [("gcd", 4, 1, "5269"), ("gcd", 6, 4, "lockcount's records"), ("king", 3, 1, "divisible")]
    {
        let table = format!("table 3x4 --by length --rule {rule} --results kept");
        assert!(!sandbox.ok(&table).contains("not recomputed"));
        sandbox.prints(&table, 0, &["from a folder of records, and were not recomputed"]);
        assert_eq!(sandbox.json(&table)["cells"][0]["recorded"], true);
        sandbox.edit_json(&format!("kept/3x4-{rule}.json"), |record| forge(record, length, change));
        assert_eq!(sandbox.says(&table, 1, &["damaged", cause]), "");
        sandbox.sh("rm -r kept");
    }
}

/// Only root can act as other users.
#[cfg(target_os = "linux")]
#[test]
fn colleagues_can_share_a_folder_of_records() {
    let sandbox = Sandbox::new();
    if sandbox.sh("id -u") != "0\n" {
        return;
    }
    sandbox.sh(
        "cp \"$(command -v lockcount)\" . && chmod 755 . && lockcount 3x3 --max-length 5 --results kept &&
         chown -R 1001:2000 kept && chmod 770 kept && chmod 660 kept/3x3-gcd.json",
    );
    let owner = || sandbox.sh("stat -c '%u %g %a' kept/3x3-gcd.json");
    sandbox.ok("3x3 --max-length 6 --results kept");
    assert_eq!(owner(), "1001 2000 660\n");
    sandbox.sh("install -m 644 /dev/null kept/.lockcount-lock");
    sandbox.sh("setpriv --reuid=1002 --regid=1002 --groups=2000 ./lockcount 3x3 --results kept");
    assert_eq!(owner(), "1002 2000 660\n");
}

#[test]
fn short_patterns_on_a_large_grid_are_counted_by_their_features() {
    let sandbox = Sandbox::new();
    for (condition, patterns) in [("turns=1", "1176"), ("knight-moves=8", "5807488"), ("overlaps=16", "2936")]
    {
        let question = format!("7x7 --min-length 9 --max-length 9 --where {condition} --engine doubling");
        assert_eq!(sandbox.total(&question), patterns);
    }
    sandbox.says("6x6 --max-length 9 --by turns --double-check", 0, &["agrees, by doubling"]);
}
