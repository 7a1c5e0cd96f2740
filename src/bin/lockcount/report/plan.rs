//! What a count would cost.

use lockcount::Plan;
use lockcount::internal::{bytes, duration, plural};
use serde_json::Value;

use super::Format;
use super::json::{self, Json, object};

/// A count of shards or bytes, which may be beyond any integer type.
fn whole(number: f64) -> Json {
    if number < u64::MAX as f64 { (number as u64).into() } else { number.min(f64::MAX).into() }
}

pub fn render(plan: &Plan, refusal: Option<String>, format: Format) -> String {
    let question = &plan.question;
    let config = plan.config();
    let cost = plan.cost();
    let symmetries =
        question.problem.constraints().up_to_symmetry.then(|| question.problem.symmetries().len());
    if format == Format::Json {
        let details = config.details();
        let detail = |name: &str, default: Value| details.get(name).cloned().unwrap_or(default);
        let fields = object! {
            "engine": config.engine().name(),
            "word": plan.word(),
            "head_length": detail("head_length", Value::Null),
            "passes": detail("passes", 1.into()),
            "spare_modulus": detail("spare_modulus", false.into()),
            "cut": detail("cut", 0.into()),
            "cut_work_factor": detail("cut_work_factor", 1.0.into()),
            "shards": whole(cost.shards),
            "threads": cost.threads,
            "memory_bytes": whole(plan.process_bytes()),
            "seconds": cost.seconds.min(f64::MAX),
            "refusal": refusal,
            "double_check": plan.double_check().map_or(Value::Null.into(), |(second, seconds)| object! { "engine": second.engine().name(), "seconds": seconds }),
        };
        let fields =
            symmetries.into_iter().fold(fields, |fields, count| fields.and(object! { "symmetries": count }));
        return json::about(&question.problem).and(fields).render();
    }
    let mut lines = vec![
        ("time", format!("about {} on {}", duration(cost.seconds), plural(cost.threads, "thread"))),
        ("memory", format!("{} at the peak", bytes(plan.process_bytes()))),
        ("engine", config.to_string()),
    ];
    if cost.shards > 1.0 {
        lines.push((
            "shards",
            format!("{:.0}; the longest takes about {}", cost.shards, duration(cost.shard_seconds)),
        ));
    }
    if let Some((second, seconds)) = plan.double_check() {
        lines.push(("check", format!("{second}; about {} of the time above", duration(seconds))));
    }
    lines.extend(symmetries.map(|count| ("classes", format!("under {count} symmetries"))));
    if let Some(memory) = plan.options.memory.filter(|_| plan.memory.free.is_infinite()) {
        lines.push((
            "machine",
            format!("as described, with {} and {}", bytes(memory as f64), plural(plan.options.cores, "core")),
        ));
    }
    let lines: String = lines.into_iter().map(|(name, value)| format!("{name:8}{value}\n")).collect();
    let refusal = refusal.map(|refusal| format!("\nThe count would be refused:\n{refusal}\n"));
    format!("{}\n{lines}{}", question.describe(), refusal.unwrap_or_default())
}
