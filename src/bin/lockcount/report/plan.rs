//! What a count would cost.

use lockcount::Plan;
use lockcount::internal::{EngineConfig, bytes, duration, plural};

use super::Format;
use super::json::{self, Json, object};

/// A count of shards or bytes, which may be beyond any integer type.
fn whole(number: f64) -> Json {
    if number < u64::MAX as f64 { (number as u64).into() } else { number.min(f64::MAX).into() }
}

/// What a sweep does whose word has this name.
pub fn describe_sweep(word: &str, passes: usize) -> String {
    let values = word
        .strip_prefix('u')
        .map_or("whole counts".to_owned(), |bits| format!("{bits}-bit remainders of the counts"));
    format!("{passes} {} over all sets of dots, in {values}", if passes == 1 { "pass" } else { "passes" })
}

/// An engine and its settings, in words.
pub fn describe(config: &EngineConfig) -> String {
    let settings = match (config.sweep_plan(), config.settings().head_length) {
        (Some(sweep_plan), _) => {
            let check = if sweep_plan.check_modulus { ", with a modulus to check the others" } else { "" };
            format!(": {}{check}", describe_sweep(sweep_plan.parameters.word.name(), sweep_plan.passes))
        }
        (_, Some(head_length)) => {
            format!(": the first {} of a pattern and the rest are counted apart", plural(head_length, "dot"))
        }
        _ if config.lacks_symmetries => " without symmetries".to_owned(),
        _ => String::new(),
    };
    format!("{}{settings}", config.engine)
}

pub fn render(plan: &Plan, refusal: Option<String>, format: Format) -> String {
    let question = &plan.question;
    let config = plan.config();
    let cost = plan.cost();
    let sweep_plan = config.sweep_plan();
    let passes = sweep_plan.map_or(1, |sweep_plan| sweep_plan.passes);
    let symmetries =
        question.problem.constraints().up_to_symmetry.then(|| question.problem.symmetries().len());
    if format == Format::Json {
        let fields = object! {
            "engine": config.engine.name(),
            "word": config.settings().word,
            "head_length": config.settings().head_length,
            "passes": passes,
            "spare_modulus": sweep_plan.is_some_and(|sweep_plan| sweep_plan.check_modulus),
            "cut": sweep_plan.map_or(0, |sweep_plan| sweep_plan.parameters.split.cut.len()),
            "cut_work_factor": sweep_plan.map_or(1.0, |sweep_plan| sweep_plan.cut_growth),
            "shards": whole(sweep_plan.map_or(1.0, |sweep_plan| sweep_plan.shards)),
            "threads": cost.threads,
            "memory_bytes": whole(plan.process_bytes()),
            "seconds": cost.seconds.min(f64::MAX),
            "refusal": refusal,
            "double_check": plan.second_config().map_or(serde_json::Value::Null.into(), |second| object! { "engine": second.engine.name(), "seconds": second.cost.seconds }),
        };
        let fields =
            symmetries.into_iter().fold(fields, |fields, count| fields.and(object! { "symmetries": count }));
        return json::about(&question.problem).and(fields).render();
    }
    let mut lines = vec![("engine", describe(config))];
    if let Some(sweep_plan) = sweep_plan {
        let pieces = match sweep_plan.parameters.split.cut.len() {
            0 => "one for each pass".to_owned(),
            dots => {
                format!(
                    "by dividing each pass on {dots} dots, at {:.1} times the work",
                    sweep_plan.cut_growth
                )
            }
        };
        lines.push((
            "shards",
            format!(
                "{:.0}, {pieces}; the longest takes about {}",
                sweep_plan.shards,
                duration(sweep_plan.longest_shard_seconds)
            ),
        ));
    }
    lines.extend(plan.second_config().map(|second| {
        ("check", format!("{}; about {} of the time below", describe(second), duration(second.cost.seconds)))
    }));
    lines.extend(symmetries.map(|count| ("classes", format!("under {count} symmetries"))));
    if let Some(memory) = plan.options.memory.filter(|_| plan.memory.free.is_infinite()) {
        lines.push((
            "machine",
            format!("as described, with {} and {}", bytes(memory as f64), plural(plan.options.cores, "core")),
        ));
    }
    lines.push(("memory", format!("{} at the peak", bytes(plan.process_bytes()))));
    lines.push(("time", format!("about {} on {}", duration(cost.seconds), plural(cost.threads, "thread"))));
    let lines: String = lines.into_iter().map(|(name, value)| format!("{name:8}{value}\n")).collect();
    let refusal = refusal.map(|refusal| format!("\nThe count would be refused:\n{refusal}\n"));
    format!("{}\n{lines}{}", question.describe(), refusal.unwrap_or_default())
}
