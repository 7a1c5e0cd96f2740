//! How far a job has come.

use itertools::Itertools;
use lockcount::{Bytes, Job, JobStatus, Seconds};

use super::Format;
use super::json::{self, object};
use super::words::plural;

pub fn status(job: &Job, job_status: JobStatus, format: Format) -> String {
    let config = job.config();
    let size = job.task_size();
    let shards = job.shards();
    let finished = shards - job_status.pending().len();
    if format == Format::Json {
        let details = serde_json::json!(config);
        let fields = object! {
            "by": job.question().axes().join(","),
            "engine": config.engine().name(),
            "word": details["word"].clone(),
            "passes": details["passes"].clone(),
            "cut": details["cut"].clone(),
            "shards": shards,
            "finished": finished,
            "missing": job_status.missing,
            "damaged": job_status.damaged,
            "foreign": job_status.foreign,
        };
        return json::about(job.question().problem()).and(fields).render();
    }
    let seconds_left = match job_status.share_done {
        0.0 => size.seconds,
        done => job_status.seconds_spent / done * (1.0 - done),
    };
    let memory = Bytes(size.table_bytes as f64);
    let percent = (100.0 * job_status.share_done).floor();
    let mut lines = vec![
        job.question().to_string(),
        config.description().unwrap_or_else(|| format!("counted by the {} engine", config.engine())),
        format!("a shard takes up to {memory}, on {}", plural(size.threads, "thread")),
        format!("{finished} of {shards} shards finished ({percent:.0}% of the work)"),
    ];
    lines.extend(
        job.second_config()
            .map(|second| format!("the shards include a double check, by {}", second.engine())),
    );
    lines.extend(job_status.findings());
    lines.extend(
        (finished < shards).then(|| format!("about {} left, one shard at a time", Seconds(seconds_left))),
    );
    lines.join("\n") + "\n"
}
