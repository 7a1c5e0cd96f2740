//! How far a job has come.

use super::Format;
use super::json::{self, object};
use crate::problem::Heading;
use crate::study::job::{Job, Survey};
use crate::units::{bytes, duration, plural};

pub fn status(job: &Job, survey: Survey, format: Format) -> String {
    let (recipe, nodes, shards) = (job.sweep().recipe(), job.nodes(), job.sweep().shards());
    let finished = shards - survey.pending().len();
    if format == Format::Json {
        let fields = object! {
            "by": job.question().axis.name(),
        "word": recipe.word.to_string(),
            "passes": job.sweep().passes(),
            "cut": recipe.split.cut.len(),
            "shards": shards,
            "finished": finished,
            "missing": survey.missing,
            "damaged": survey.damaged,
            "foreign": survey.foreign,
        };
        return json::heading(&Heading::of(&job.question().problem)).and(fields).render();
    }
    let seconds_left = match survey.share_done {
        0.0 => nodes.planned_seconds,
        done => survey.seconds_spent / done * (1.0 - done),
    };
    let mut lines = vec![
        job.question().describe(),
        format!(
            "{} words, {} passes, {} dots cut",
            recipe.word,
            job.sweep().passes(),
            recipe.split.cut.len()
        ),
        format!(
            "a shard takes up to {}, on {}",
            bytes(nodes.memory_bytes as f64),
            plural(nodes.threads, "thread")
        ),
        format!(
            "{finished} of {shards} shards finished ({:.0}% of the work)",
            (100.0 * survey.share_done).floor()
        ),
    ];
    lines.extend(survey.findings());
    lines.extend(
        (finished < shards).then(|| format!("about {} left, one shard at a time", duration(seconds_left))),
    );
    lines.join("\n") + "\n"
}
