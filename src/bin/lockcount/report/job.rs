//! How far a job has come.

use lockcount::internal::{Job, JobStatus, bytes, duration, plural};

use super::Format;
use super::json::{self, object};

pub fn status(job: &Job, job_status: JobStatus, format: Format) -> String {
    let config = job.config();
    let nodes = &job.file.nodes;
    let shards = job.shards();
    let finished = shards - job_status.pending().len();
    if format == Format::Json {
        let details = config.details();
        let fields = object! {
            "by": job.question.axis_names(),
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
        return json::about(&job.question.problem).and(fields).render();
    }
    let seconds_left = match job_status.share_done {
        0.0 => nodes.planned_seconds,
        done => job_status.seconds_spent / done * (1.0 - done),
    };
    let memory = bytes(nodes.memory_bytes as f64);
    let percent = (100.0 * job_status.share_done).floor();
    let mut lines = vec![
        job.question.describe(),
        config.description().unwrap_or_else(|| format!("counted by the {} engine", config.engine())),
        format!("a shard takes up to {memory}, on {}", plural(nodes.threads, "thread")),
        format!("{finished} of {shards} shards finished ({percent:.0}% of the work)"),
    ];
    lines.extend(
        job.second_config()
            .map(|second| format!("the shards include a double check, by {}", second.engine())),
    );
    lines.extend(job_status.findings());
    lines.extend(
        (finished < shards).then(|| format!("about {} left, one shard at a time", duration(seconds_left))),
    );
    lines.join("\n") + "\n"
}
