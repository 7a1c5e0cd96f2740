//! How far a job has come.

use lockcount::internal::{Job, Survey, bytes, duration, plural};

use super::Format;
use super::json::{self, object};

pub fn status(job: &Job, survey: Survey, format: Format) -> String {
    let (parameters, nodes, shards) = (&job.sweep.parameters, job.file.nodes, job.sweep.shards());
    let (word, passes, cut) = (parameters.word.to_string(), job.sweep.passes(), parameters.split.cut.len());
    let finished = shards - survey.pending().len();
    if format == Format::Json {
        let fields = object! {
            "by": job.question.axis_names(),
        "word": word,
            "passes": passes,
            "cut": cut,
            "shards": shards,
            "finished": finished,
            "missing": survey.missing,
            "damaged": survey.damaged,
            "foreign": survey.foreign,
        };
        return json::about(&job.question.problem).and(fields).render();
    }
    let seconds_left = match survey.share_done {
        0.0 => nodes.planned_seconds,
        done => survey.seconds_spent / done * (1.0 - done),
    };
    let (memory, percent) = (bytes(nodes.memory_bytes as f64), (100.0 * survey.share_done).floor());
    let mut lines = vec![
        job.question.describe(),
        format!("{word} words, {passes} passes, {cut} dots cut"),
        format!("a shard takes up to {memory}, on {}", plural(nodes.threads, "thread")),
        format!("{finished} of {shards} shards finished ({percent:.0}% of the work)"),
    ];
    lines.extend(survey.findings());
    lines.extend(
        (finished < shards).then(|| format!("about {} left, one shard at a time", duration(seconds_left))),
    );
    lines.join("\n") + "\n"
}
