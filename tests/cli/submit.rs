//! `submit.sh`, against stand-ins for `sbatch` and `squeue`. `.ci/schedulers` uses a real Slurm.

use std::os::unix::fs::PermissionsExt;

use crate::sandbox::Sandbox;

/// It notes its arguments in `calls`, and each task in `queue`. With RUN it runs the first tasks instead.
const SBATCH: &str = r#"#!/bin/sh
    case "$*" in *"${REJECT:-nothing}"*) exit 1 ;; esac
    echo "$*" >> "$BOX/calls"
    id=$(wc -l < "$BOX/calls") last=0
    for option; do case $option in
        --chdir=*) cd "${option#*=}" ;; --array=*) last=${option#*=0-} ;; */submit.sh) break ;;
    esac; shift; done
    for task in $(seq 0 "${last%\%*}"); do
        if [ -n "$RUN" ]; then SLURM_ARRAY_TASK_ID=$task "$@" >&2 || exit; else echo "$id $task" >> "$BOX/queue"; fi
    done
    echo "$id$CLUSTER""#;

fn cluster(job: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("sbatch", SBATCH);
    sandbox.write("squeue", "#!/bin/sh\n[ -n \"$SQUEUE_STATES\" ] || cat \"$BOX/queue\"");
    sandbox.sh(&format!("chmod +x sbatch squeue; touch calls queue; umask 027; lockcount job init {job}"));
    sandbox
}

/// Runs a shell line on that cluster, and returns what it said and the calls of `sbatch` that it made.
#[track_caller]
fn submit(sandbox: &Sandbox, line: &str, code: i32) -> (String, Vec<String>) {
    let before = sandbox.read("calls").lines().count();
    let said = sandbox.sh(&format!("export BOX=\"$PWD\" PATH=\"$PWD:$PATH\"; {line} 2>&1; test $? = {code}"));
    (said, sandbox.read("calls").lines().skip(before).map(str::to_owned).collect())
}

/// The last value of an option, which is the one that counts.
fn value<'a>(call: &'a str, option: &str) -> Option<&'a str> {
    call.split(' ').rev().find_map(|word| word.strip_prefix(option)?.strip_prefix('='))
}

const SMALL: &str = "4x5 --memory 120K --dir job";

#[test]
fn it_copes_with_spaces_and_quotes_in_the_folders_name() {
    let quoted = r#"'it'\''s a "job" $(false)'"#;
    let folder = r#"it's a "job" $(false)"#;
    let sandbox = cluster(&format!("4x5 --memory 120K --dir {quoted}"));
    submit(&sandbox, &format!("umask 027; RUN=yes MAX_TASKS=3 ./{quoted}/submit.sh"), 0);
    assert_eq!(sandbox.read(&format!("{folder}/result.txt")), sandbox.ok("4x5"));
    assert_eq!(
        sandbox.path(folder).join("shards/0.json").metadata().unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn the_users_options_work() {
    for options in
        ["--quiet --array=0-6%2 --mem-per-cpu=1G -M a,b", "-Q -a 1-7%2 --mem-per-cpu 1G --clusters a,b"]
    {
        let (_, calls) = submit(&cluster(SMALL), &format!("CLUSTER=';b' job/submit.sh {options}"), 0);
        let [array, merge] = &calls[..] else { panic!("{calls:?}") };
        assert_eq!((value(array, "--array"), value(array, "--mem")), (Some("0-6%2"), None));
        assert_eq!(
            ["--array", "--dependency", "--clusters"].map(|option| value(merge, option)),
            [None, Some("afterok:1"), Some("b")]
        );
        assert!(!merge.contains(" -Q") && !merge.contains("--quiet") && !merge.contains(" -a"), "{merge}");
    }
    let (_, calls) = submit(&cluster(SMALL), "job/submit.sh -p long", 0);
    assert!(
        calls.len() == 2
            && calls
                .iter()
                .all(|call| call.contains("-p long") && call.contains("--mem=") && call.contains("--time=5"))
    );
}

#[test]
fn options_that_cannot_work_are_refused_before_anything_is_submitted() {
    let sandbox = cluster(SMALL);
    for options in [
        "--array=3,5",
        "--array=0-9%x",
        "-a",
        "--wrap=true",
        "--test-only",
        "--wait",
        "-D /",
        "-Qv",
        "other.sh",
    ] {
        let (said, calls) = submit(&sandbox, &format!("job/submit.sh {options}"), 2);
        assert!(calls.is_empty() && said.contains("Nothing was submitted"), "{options}: {said}");
    }
}

#[test]
fn no_shard_is_queued_twice() {
    let sandbox = cluster(SMALL);
    let (said, calls) = submit(&sandbox, "REJECT=lockcount-merge MAX_TASKS=4 job/submit.sh", 1);
    assert!(calls.len() == 1 && said.contains("merge"), "{said}");
    let (_, calls) = submit(&sandbox, "job/submit.sh", 0);
    assert!(matches!(&calls[..], [merge] if value(merge, "--dependency") == Some("afterany:1")), "{calls:?}");
    assert_eq!(submit(&sandbox, "SQUEUE_STATES=R job/submit.sh", 0).1.len(), 0);

    // Task 2 of 4 has failed.
    sandbox.write("queue", "1 0\n1 1\n1 3\n");
    let (_, calls) = submit(&sandbox, "job/submit.sh", 0);
    assert_eq!(value(&calls[1], "--dependency"), Some("afterok:3,afterany:1"));
    let list = sandbox.read(&format!("job/{}", calls[0].rsplit(' ').nth(1).unwrap()));
    assert!(
        list.starts_with("2\n6\n") && list.lines().all(|shard| shard.parse::<u32>().unwrap() % 4 == 2),
        "{list}"
    );
    sandbox.write("squeue", "#!/bin/sh\nexit 1");
    assert_eq!(submit(&sandbox, "job/submit.sh", 2).1.len(), 0);
}

#[test]
fn a_merge_follows_even_if_a_cancelled_task_was_run_by_hand() {
    let sandbox = cluster(SMALL);
    submit(&sandbox, "MAX_TASKS=2 job/submit.sh", 0);
    sandbox.write("queue", "1 0\n2 0\n");
    sandbox.sh("lockcount job pending job | awk 'NR % 2 == 0' | lockcount job run job --shard -");
    let (_, calls) = submit(&sandbox, "job/submit.sh", 0);
    assert!(matches!(&calls[..], [merge] if value(merge, "--dependency") == Some("afterany:1")), "{calls:?}");
    assert_eq!(submit(&sandbox, "job/submit.sh", 0).1.len(), 0);
}

#[test]
fn the_time_follows_the_cpus_and_the_merge_keeps_its_size() {
    let calls = |line: &str| {
        submit(&cluster("6x6 --memory 1G --threads 32 --dir job"), &format!("MAX_TASKS=1 {line}"), 0).1
    };
    let minutes = |calls: &[String]| value(&calls[0], "--time").unwrap().parse::<f64>().unwrap();
    let usual = calls("SBATCH_MEM_PER_CPU=100M job/submit.sh");
    assert!(value(&usual[0], "--mem").is_some());
    assert!((7.0..=8.0).contains(&(minutes(&calls("job/submit.sh -c 4")) / minutes(&usual))));
    let merge = |calls: &[String]| calls[1].split(" --chdir").next().unwrap().to_owned();
    assert_eq!(merge(&calls("job/submit.sh --cpus-per-task=64 --mem 9G -t 2:00:00")), merge(&usual));
    submit(&cluster("4x5 --memory 120K --dir 100%"), "100%/submit.sh", 2);
}

#[cfg(target_os = "linux")]
#[test]
fn every_table_with_a_checkpoint_is_a_job_whose_merge_fits() {
    for table in [
        "--by knight-moves",
        "--by start,end",
        "--where overlaps=0 --by length,end",
        "--by overlaps --up-to-symmetry",
    ] {
        let sandbox = cluster(&format!("4x4 {table} --engine sweep --memory 1M --dir job"));
        let (_, calls) = submit(&sandbox, "job/submit.sh", 0);
        let mebibytes: u64 = value(&calls[1], "--mem").unwrap().trim_end_matches('M').parse().unwrap();
        let merged = sandbox
            .sh(&format!("lockcount job run job; ulimit -v {}; lockcount job merge job", mebibytes << 10));
        assert_eq!(merged, sandbox.ok(&format!("4x4 {table}")));
    }
}

#[test]
fn a_task_asks_for_three_to_four_times_its_work() {
    let sandbox = cluster("6x7 --memory 8G --time-limit 12h --dir job");
    let planned =
        sandbox.sh("sed -n 's/.*planned_seconds\": //p' job/job.json").trim().parse::<f64>().unwrap();
    let (said, calls) = submit(&sandbox, "MAX_TASKS=100 job/submit.sh", 0);
    let asked = 60.0 * value(&calls[0], "--time").unwrap().parse::<f64>().unwrap();
    assert!((3.0..4.0).contains(&(asked / (planned / 100.0))), "{asked} s for a hundredth of {planned} s");
    assert!(said.contains("--time-limit") && said.contains("MAX_TASKS"), "{said}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_task_finishes_within_the_memory_that_it_asked_for() {
    let sandbox = cluster("4x7 --memory 250M --threads 4 --dir job");
    let (_, calls) = submit(&sandbox, "job/submit.sh", 0);
    let mebibytes: u64 = value(&calls[0], "--mem").unwrap().trim_end_matches('M').parse().unwrap();
    let task = calls[0].rsplit_once("lockcount-task").unwrap().1;
    sandbox.sh(&format!(
        "cd job; ulimit -v {}; SLURM_ARRAY_TASK_ID=0 ./submit.sh lockcount-task {task}",
        mebibytes << 10
    ));
    assert!(sandbox.path("job/shards/0.json").exists());
}

#[test]
fn a_task_takes_more_shards_than_an_argument_holds() {
    let sandbox = cluster(SMALL);
    sandbox.sh("cd job; yes 1 | head -n 280000 > list; SLURM_ARRAY_TASK_ID=0 ./submit.sh lockcount-task lockcount list 2");
    assert!(sandbox.path("job/shards/1.json").exists());
}

#[test]
fn a_job_of_format_1_gets_the_script_of_today() {
    let sandbox = cluster(SMALL);
    sandbox.sh("cp -R \"$PROJECT\"/tests/stored/v1/jobs/u32 old; cksum old/job.json old/shards/* > before");
    sandbox.ok("job init --dir old");
    submit(&sandbox, "RUN=yes old/submit.sh --quiet", 0);
    assert!(
        sandbox.read("old/result.txt").contains("1480241972412973552")
            && !sandbox.read("calls").contains("--quiet")
    );
    sandbox.sh("cksum $(cut -d ' ' -f 3 before) | cmp - before");
}

#[test]
fn a_task_of_doubling_takes_enough_shards_to_be_worth_its_heads() {
    let tasks = |time_limit: &str| {
        let job = format!("7x7 --max-length 15 --memory 32G --time-limit {time_limit} --dir job");
        let (said, calls) = submit(&cluster(&job), "job/submit.sh", 0);
        assert!(!said.contains("above the job's --time-limit"), "{said}");
        value(&calls[0], "--array").unwrap()[2..].parse::<usize>().unwrap() + 1
    };
    let [without_limit, with_limit] = ["none", "15m"].map(tasks);
    assert!(without_limit < 4 && with_limit > without_limit, "{without_limit} and {with_limit} tasks");
}
