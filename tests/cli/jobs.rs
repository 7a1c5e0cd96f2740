//! Jobs and checkpoints, through crashes and damage.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Duration;

use hmac_sha256::Hash as Sha256;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const FOUR_BY_FIVE: &str = "4x5 --memory 120K";

fn finished_job() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("job init {FOUR_BY_FIVE} --dir job"));
    sandbox.ok("job run job");
    let expected = sandbox.ok("4x5");
    assert_eq!(sandbox.ok("job merge job"), expected);
    (sandbox, expected)
}

/// Changes the residues of a shard, and mends its checksum.
pub fn edit_shard(sandbox: &Sandbox, name: &str, edit: impl FnOnce(&mut Value)) {
    sandbox.edit_json(name, |shard| {
        edit(&mut shard["residues"]);
        let hash =
            Sha256::hash(json!([shard["job"], shard["shard"], shard["residues"]]).to_string().as_bytes());
        shard["checksum"] = hash.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into();
    });
}

#[test]
fn a_killed_count_resumes_and_keeps_its_shards() {
    let sandbox = Sandbox::new();
    // Tests that a script runs in the background inherit an ignored SIGINT, which the program honours on Linux.
    let exec = if cfg!(target_os = "linux") { "exec env --default-signal=INT" } else { "exec" };
    for (signal, status) in [("KILL", 137), ("TERM", 143), ("INT", 130)] {
        let count = format!("5x5 --memory 2M --threads 1 --checkpoint {signal}");
        let mut child =
            sandbox.shell(&format!("{exec} lockcount {count} -q")).stdout(Stdio::piped()).spawn().unwrap();
        while !sandbox.path(&format!("{signal}/shards/2.json")).exists() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(2));
        }
        sandbox.sh(&format!("kill -{signal} {}", child.id()));
        assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().is_none(), "no total is printed");
        let ended = child.wait().unwrap();
        assert_eq!(ended.code().or(ended.signal().map(|signal| 128 + signal)), Some(status));

        sandbox.says(&format!("job merge {signal}"), 1, &["missing"]);
        let files = format!("ls -i {signal}/shards/[012].json");
        let kept = sandbox.sh(&files);
        // The words and the cut stay as they were, whatever memory there is now.
        assert_eq!(sandbox.total(&format!("5x5 --checkpoint {signal}")), sandbox.total("5x5"));
        assert_eq!(sandbox.sh(&files), kept);
    }
}

#[test]
fn two_processes_may_run_the_same_shards() {
    let sandbox = Sandbox::new();
    let count = format!("lockcount {FOUR_BY_FIVE} --checkpoint job");
    sandbox.sh(&format!("{count} > first & {count} --threads 3 > second && wait $!"));
    assert_eq!([sandbox.read("first"), sandbox.read("second")], [sandbox.ok("4x5"), sandbox.ok("4x5")]);
}

#[test]
fn shards_run_one_by_one_and_finished_ones_are_skipped() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("job init {FOUR_BY_FIVE} --dir job"));
    assert!(sandbox.json("job status job")["cut"].as_u64().unwrap() > 0);
    sandbox.ok("job run job --shard 0,2..3");
    assert!(sandbox.ok("job pending job").starts_with("1\n4\n"));
    sandbox.says("job run job --shard 0..1", 0, &["shards run: 1; already finished: 1"]);
    sandbox.says("job run job --shard 99999", 2, &["no shard 99999"]);
    sandbox.ok("job pending job | xargs -n 1 -P 2 lockcount job run job --shard");
    assert_eq!(sandbox.ok("job merge job --format csv --results kept"), sandbox.ok("4x5 --format csv"));
    sandbox.prints("verify kept", 0, &["recomputed"]);
}

#[test]
fn damaged_and_foreign_shards_are_named_and_redone() {
    let (sandbox, expected) = finished_job();
    sandbox.ok(&format!("{FOUR_BY_FIVE} --rule queen --checkpoint other"));
    sandbox.write("job/shards/1.json", &sandbox.read("job/shards/1.json")[..200]);
    sandbox.edit_json("job/shards/2.json", |shard| shard["residues"][0][1] = "77".into());
    sandbox.sh(
        "cp other/shards/3.json job/shards; cp job/shards/0.json job/shards/4.json; rm job/shards/6.json",
    );
    let words = ["damaged shards: 1,2", "foreign shards: 3,4", "missing shards: 6"];
    assert_eq!(sandbox.says("job merge job", 1, &words), "");
    sandbox.prints("job status job", 0, &words);
    assert_eq!(sandbox.ok("job pending job"), "1\n2\n3\n4\n6\n");
    sandbox.ok("job run job");
    assert_eq!(sandbox.ok("job merge job"), expected);
    assert_eq!(sandbox.read("job/shards/3.foreign-1"), sandbox.read("other/shards/3.json"));
}

#[test]
fn a_changed_residue_with_a_mended_checksum_gives_no_total() {
    let (sandbox, expected) = finished_job();
    edit_shard(&sandbox, "job/shards/5.json", |residues| {
        residues[1][9] = if residues[1][9] == "1" { "2" } else { "1" }.into()
    });
    assert_eq!(sandbox.ok("job pending job"), "");
    assert_eq!(sandbox.says("job merge job", 1, &["may be at fault: 5\n", "remove"]), "");
    sandbox.sh("rm job/shards/5.json; lockcount job run job");
    assert_eq!(sandbox.ok("job merge job"), expected);
}

#[test]
fn another_question_is_refused_and_the_difference_named() {
    let (sandbox, expected) = finished_job();
    for (question, difference) in [
        ("5x4", "grid"),
        ("4x5 --rule king", "the rule"),
        ("4x5 --max-length 9", "length"),
        ("4x5 --end 1", "constraints"),
    ] {
        sandbox.says(&format!("{question} --checkpoint job"), 2, &[difference]);
        sandbox.says(&format!("job init {question} --dir job --memory 1G"), 2, &[difference]);
    }
    assert_eq!(sandbox.ok("job merge job"), expected);
    sandbox.edit_json("job/job.json", |job| job["identity"]["question"]["rule"] = "king".into());
    sandbox.says("job merge job", 2, &["job.json is damaged"]);
}

#[test]
fn a_folder_that_cannot_be_written_is_refused_before_counting() {
    let sandbox = Sandbox::new();
    // A file in the way stops even root, whom permissions do not.
    sandbox.write("file", "");
    sandbox.says("5x6 --checkpoint file/job", 2, &["cannot", "file/job"]);
    sandbox.ok("job init 5x6 --memory 1G --dir job");
    sandbox.sh("rmdir job/shards; touch job/shards");
    sandbox.says("job run job", 2, &["cannot", "shards"]);
}

#[cfg(target_os = "linux")]
#[test]
fn jobs_are_sized_for_their_nodes() {
    let sandbox = Sandbox::new();
    sandbox.ok("job init 7x7 --max-length 17 --memory 64G --threads 16 --time-limit 1h --dir long");
    assert!(sandbox.json("job status long")["shards"].as_u64().unwrap() > 20);
    let too_short = "job init 7x7 --max-length 17 --memory 64G --threads 16 --time-limit 1s --dir none";
    sandbox.says(too_short, 2, &["it needs about", "--time-limit"]);
    sandbox.says("job init 6x6 --by crossings --memory 1G --dir none", 2, &["years", "shards"]);
    assert!(!sandbox.path("none").exists());
    sandbox.says("job init 5x5 --dir none", 2, &["--memory"]);
    sandbox.ok("job init 5x6 --dir short --memory 8G --time-limit 2s");
    assert!(sandbox.json("job status short")["cut"].as_u64().unwrap() > 0);
    sandbox.ok("job init 6x6 --dir large --memory 100G");
    sandbox.sh("ulimit -v 1000000; lockcount job run large 2>errors; test $? = 2");
    assert!(sandbox.read("errors").contains("larger machine"));
}

#[test]
fn shards_that_agree_in_every_modulus_are_still_audited() {
    // Adds 1 to one count of the first pivot, in all its passes.
    let forge = |sandbox: &Sandbox, folder: &str, length: usize| {
        let job: Value = serde_json::from_str(&sandbox.read(&format!("{folder}/job.json"))).unwrap();
        let number = |value: &Value| value.as_str().unwrap().parse::<u128>().unwrap();
        for (shard, modulus) in job["identity"]["moduli"].as_array().unwrap().iter().enumerate() {
            edit_shard(sandbox, &format!("{folder}/shards/{shard}.json"), |residues| {
                residues[0][length] =
                    ((number(&residues[0][length]) + 1) % number(modulus)).to_string().into();
            });
        }
    };
    let (sandbox, _) = finished_job();
    forge(&sandbox, "job", 5);
    assert_eq!(sandbox.says("job merge job", 1, &["do not divide exactly"]), "");

    // The second round is at y = 1, where the polynomial is the plain count.
    let table = "2x4 --by knight-moves --max-length 2 --min-length 1 --engine sweep --checkpoint table";
    sandbox.ok(table);
    for shard in [2, 3] {
        edit_shard(&sandbox, &format!("table/shards/{shard}.json"), |residues| residues[0][1] = "9".into());
    }
    assert_eq!(sandbox.says(table, 1, &["does not sum to the plain count"]), "");
    assert_eq!(sandbox.says("job merge table", 1, &["does not sum to the plain count"]), "");

    let count = "4x5 --checkpoint twice --double-check";
    sandbox.ok("4x5 --checkpoint twice");
    sandbox.ok(count);
    forge(&sandbox, "twice/double-check", 5);
    assert_eq!(sandbox.says(count, 1, &["the double check failed", "length 5"]), "");
}

#[test]
fn a_tally_of_the_wrong_shape_is_damaged() {
    let (sandbox, _) = finished_job();
    edit_shard(&sandbox, "job/shards/1.json", |residues| drop(residues.as_array_mut().unwrap().pop()));
    edit_shard(&sandbox, "job/shards/2.json", |residues| drop(residues[0].as_array_mut().unwrap().pop()));
    edit_shard(&sandbox, "job/shards/3.json", |residues| residues[0][4] = u64::MAX.to_string().into());
    sandbox.says("job merge job", 1, &["damaged shards: 1..3"]);
}

#[test]
fn a_run_keeps_to_its_memory_and_removes_what_a_killed_one_left() {
    let sandbox = Sandbox::new();
    sandbox.ok("job init 5x5 --memory 5M --dir job");
    sandbox.sh(
        "touch -t 202001010000 job/shards/.lockcount-writing-0a job/shards/.3.json.backup; touch job/shards/.lockcount-writing-1b",
    );
    sandbox.says("job run job --memory 1M", 2, &["a shard needs", "--memory"]);
    sandbox.sh("printf '1\\n0\\n' | lockcount job run job --memory 5M --shard -");
    assert_eq!(
        sandbox.sh("LC_ALL=C ls -A job/shards"),
        ".3.json.backup\n.lockcount-writing-1b\n0.json\n1.json\n"
    );
}

/// Only root can run as another user, whose processes can be limited.
#[cfg(target_os = "linux")]
#[test]
fn a_count_that_may_start_no_thread_still_ends_on_sigterm() {
    let sandbox = Sandbox::new();
    let as_user = if sandbox.sh("id -u") == "0\n" { "setpriv --reuid=65534" } else { "" };
    let script = format!(
        "cp \"$(command -v lockcount)\" . && chmod 777 . || exit
        {as_user} prlimit --nproc=1 ./lockcount 5x6 --memory 20M --checkpoint job > total &
        until test -e job/submit.sh || ! kill -0 $!; do sleep 0.01; done
        kill $!; wait $!; echo $?; cat total"
    );
    assert_eq!(sandbox.sh(&script), "143\n");
}

#[test]
fn a_new_job_refuses_a_folder_in_which_it_would_replace_a_file() {
    for name in ["submit.sh", "result.txt", "logs/submitted.txt", "shards/0.json"] {
        for command in ["job init 4x5 --dir . --memory 8M", "4x5 --checkpoint ."] {
            let sandbox = Sandbox::new();
            sandbox.sh(&format!("mkdir -p $(dirname {name}); echo 'lockcount job run .' > {name}"));
            let before = sandbox.sh("find .");
            sandbox.says(command, 2, &[name, "did not write"]);
            assert_eq!((sandbox.sh("find ."), sandbox.read(name)), (before, "lockcount job run .\n".into()));
        }
    }
}

#[test]
fn a_job_leaves_the_users_files_alone() {
    let sandbox = Sandbox::new();
    sandbox.sh("touch -t 202001010000 .submit.sh.backup .job.json.backup .lock");
    sandbox.ok("job init 4x5 --dir . --memory 8M");
    sandbox.ok("job init --dir .");
    sandbox.ok("job run .");
    sandbox.sh("echo mine > result.txt; ./submit.sh lockcount-merge lockcount; grep total result-*.txt");
    sandbox.write("submit.sh", "mine\n");
    sandbox.says("job init --dir .", 2, &["submit.sh"]);
    sandbox.ok("4x5 --checkpoint .");
    assert_eq!(
        sandbox.sh("cat .submit.sh.backup .job.json.backup .lock submit.sh result.txt"),
        "mine\nmine\n"
    );
}
