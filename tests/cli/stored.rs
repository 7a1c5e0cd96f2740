//! The files that released versions stored. Each sample was written by the release itself.

use crate::sandbox::Sandbox;

fn samples(version: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.sh(&format!("cp -R \"$PROJECT\"/tests/stored/{version}/. ."));
    sandbox
}

#[test]
fn records_of_format_1_still_open() {
    samples("v1").prints("verify records", 0, &["2 recomputed"]);
}

/// Every other shard is stored, so a change in what a shard's number means gives no total.
#[test]
fn half_finished_jobs_of_format_1_finish() {
    let sandbox = samples("v1");
    let jobs = [
        ("checked", "162203611691764080"),
        ("constraints", "28649870004"),
        ("cut", "162203611691764080"),
        ("excluded", "286502664"),
        ("layout", "328033696858"),
        ("u16", "162203611691764080"),
        ("u32", "1480241972412973552"),
        ("u64", "281374115108"),
        ("u8", "162203611691764080"),
    ];
    assert_eq!(sandbox.sh("ls jobs").lines().count(), jobs.len());
    for (job, total) in jobs {
        let status = sandbox.json(&format!("job status jobs/{job}"));
        assert!(status["finished"] != 0 && status["finished"] != status["shards"], "{job}: {status}");
        sandbox.sh(&format!("cksum jobs/{job}/job.json jobs/{job}/shards/* > before"));
        sandbox.ok(&format!("job run jobs/{job}"));
        assert_eq!(sandbox.total(&format!("job merge jobs/{job}")), total, "{job}");
        sandbox.sh("cksum $(cut -d ' ' -f 3 before) | cmp - before");
    }
}

#[test]
fn a_double_check_of_format_1_resumes() {
    let sandbox = samples("v1");
    let resume = "4x5 --checkpoint jobs/checked --double-check";
    assert!(sandbox.says(resume, 0, &["double check agrees"]).contains("162203611691764080"));
    assert_eq!(sandbox.ok("job pending jobs/checked/double-check"), "");
}

#[test]
fn half_finished_jobs_of_format_2_finish() {
    let sandbox = samples("v2");
    let jobs = [
        ("at", "3x4 --at 2=5 --at 4=1..6"),
        ("by-end", "3x4 --by end"),
        ("by-start", "3x4 --by start"),
        ("knight-moves", "3x3 --by knight-moves"),
        ("narrow", "4x5"),
        ("orbit", "4x4 --start 2"),
    ];
    assert_eq!(sandbox.sh("ls jobs").lines().count(), jobs.len());
    for (job, question) in jobs {
        let status = sandbox.json(&format!("job status jobs/{job}"));
        assert!(status["finished"] != 0 && status["finished"] != status["shards"], "{job}: {status}");
        sandbox.ok(&format!("job run jobs/{job}"));
        let counted = sandbox.ok(&format!("{question} --engine layered"));
        assert_eq!(sandbox.ok(&format!("job merge jobs/{job}")), counted, "{job}");
    }
}

#[test]
fn half_finished_jobs_of_formats_3_to_5_finish() {
    for (version, job, question) in [
        ("v3", "condition", "3x4 --where knight-moves=1.."),
        ("v3", "two-ways", "2x3 --by start,overlaps"),
        ("v4", "forbidden-steps", "4x5 --where overlaps=0 --where length=6.."),
        ("v4", "pairs", "3x4 --by start,end"),
        ("v5", "doubling", "5x5 --max-length 8 --by turns"),
        ("v5", "several", "3x4 --where overlaps=1.. --up-to-symmetry --share"),
        ("v5", "walk", "3x3 --by stroke"),
        ("v5", "wide", "9x15 --max-length 5"),
    ] {
        let sandbox = samples(version);
        assert_ne!(sandbox.ok(&format!("job pending jobs/{job}")), "");
        sandbox.ok(&format!("job run jobs/{job}"));
        assert_eq!(
            sandbox.ok(&format!("job merge jobs/{job}")),
            sandbox.ok(&format!("{question} --engine layered"))
        );
    }
}
