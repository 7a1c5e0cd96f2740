//! What a count would cost.

use lockcount::{Bytes, Plan, Seconds};
use serde_json::Value;

use super::Format;
use super::json::{self, Json, object};
use super::words::plural;

/// A count of shards or bytes, which may be beyond any integer type.
fn whole(number: f64) -> Json {
    if number < u64::MAX as f64 { (number as u64).into() } else { number.min(f64::MAX).into() }
}

pub fn render(plan: &Plan, refusal: Option<String>, format: Format) -> String {
    let question = plan.question();
    let config = plan.config();
    let cost = plan.summary();
    let symmetries = question.problem().is_up_to_symmetry().then(|| question.problem().symmetry_count());
    if format == Format::Json {
        let details = serde_json::json!(config);
        let detail = |name: &str, default: Value| details.get(name).cloned().unwrap_or(default);
        let fields = object! {
            "engine": config.engine().name(),
            "word": cost.word,
            "head_length": detail("head_length", Value::Null),
            "passes": detail("passes", 1.into()),
            "spare_modulus": detail("spare_modulus", false.into()),
            "cut": detail("cut", 0.into()),
            "cut_work_factor": detail("cut_work_factor", 1.0.into()),
            "shards": whole(cost.shards),
            "threads": cost.threads,
            "memory_bytes": whole(cost.process_bytes),
            "seconds": cost.seconds.min(f64::MAX),
            "refusal": refusal,
            "double_check": plan.double_check().map_or(Value::Null.into(), |(second, seconds)| object! { "engine": second.engine().name(), "seconds": seconds }),
        };
        let fields =
            symmetries.into_iter().fold(fields, |fields, count| fields.and(object! { "symmetries": count }));
        return json::about(question.problem()).and(fields).render();
    }
    let mut lines = vec![
        ("time", format!("about {} on {}", Seconds(cost.seconds), plural(cost.threads, "thread"))),
        ("memory", format!("{} at the peak", Bytes(cost.process_bytes))),
        ("engine", config.to_string()),
    ];
    if cost.shards > 1.0 {
        lines.push((
            "shards",
            format!("{:.0}; the longest takes about {}", cost.shards, Seconds(cost.shard_seconds)),
        ));
    }
    if let Some((second, seconds)) = plan.double_check() {
        lines.push(("check", format!("{second}; about {} of the time above", Seconds(seconds))));
    }
    lines.extend(symmetries.map(|count| ("classes", format!("under {count} symmetries"))));
    let (cores, machine) = plan.options().get_machine();
    if let Some(memory) = plan.options().get_memory().filter(|_| machine.free.is_infinite()) {
        let cores = plural(cores, "core");
        lines.push(("machine", format!("as described, with {} and {cores}", Bytes(memory as f64))));
    }
    let lines: String = lines.into_iter().map(|(name, value)| format!("{name:8}{value}\n")).collect();
    let refusal = refusal.map(|refusal| format!("\nThe count would be refused:\n{refusal}\n"));
    format!("{}\n{lines}{}", question, refusal.unwrap_or_default())
}
