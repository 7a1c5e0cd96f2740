//! What a count would cost.

use lockcount::Plan;
use lockcount::internal::{Route, bytes, duration, plural};

use super::Format;
use super::json::{self, Json, object};

/// A count of shards or bytes, which may be beyond any integer type.
fn whole(number: f64) -> Json {
    if number < u64::MAX as f64 { (number as u64).into() } else { number.min(f64::MAX).into() }
}

/// An engine and its settings, in words.
pub fn describe(route: &Route) -> String {
    let settings = match (route.quote(), route.parameters().head_length) {
        (Some(quote), _) => {
            let values = match quote.recipe.word.name() {
                "exact" => "whole counts".to_owned(),
                _ => format!("{}-bit remainders of the counts", 8 * quote.recipe.word.bytes()),
            };
            let (passes, check) =
                (quote.passes, if quote.spare_modulus { ", with a modulus to check the others" } else { "" });
            format!(
                ": {passes} {} over all sets of dots, in {values}{check}",
                if passes == 1 { "pass" } else { "passes" }
            )
        }
        (_, Some(head_length)) => {
            format!(": the first {} of a pattern and the rest are counted apart", plural(head_length, "dot"))
        }
        _ if route.lacks_symmetries => " without symmetries".to_owned(),
        _ => String::new(),
    };
    format!("{}{settings}", route.engine)
}

pub fn render(plan: &Plan, refusal: Option<String>, format: Format) -> String {
    let (question, route, cost) = (&plan.question, plan.route(), plan.cost());
    let (quote, passes) = (route.quote(), route.quote().map_or(1, |quote| quote.passes));
    let symmetries =
        question.problem.constraints().up_to_symmetry.then(|| question.problem.symmetries().len());
    if format == Format::Json {
        let fields = object! {
            "engine": route.engine.name(),
            "word": route.parameters().word,
            "head_length": route.parameters().head_length,
            "passes": passes,
            "spare_modulus": quote.is_some_and(|quote| quote.spare_modulus),
            "cut": quote.map_or(0, |quote| quote.recipe.split.cut.len()),
            "cut_work_factor": quote.map_or(1.0, |quote| quote.cut_growth),
            "shards": whole(quote.map_or(1.0, |quote| quote.shards)),
            "threads": cost.threads,
            "memory_bytes": whole(plan.process_bytes()),
            "seconds": cost.seconds.min(f64::MAX),
            "refusal": refusal,
            "double_check": plan.second_route().map_or(serde_json::Value::Null.into(), |second| object! { "engine": second.engine.name(), "seconds": second.cost.seconds }),
        };
        let fields =
            symmetries.into_iter().fold(fields, |fields, count| fields.and(object! { "symmetries": count }));
        return json::about(&question.problem).and(fields).render();
    }
    let mut lines = vec![("engine", describe(route))];
    if let Some(quote) = quote {
        let pieces = match quote.recipe.split.cut.len() {
            0 => "one for each pass".to_owned(),
            dots => {
                format!("by dividing each pass on {dots} dots, at {:.1} times the work", quote.cut_growth)
            }
        };
        lines.push((
            "shards",
            format!(
                "{:.0}, {pieces}; the longest takes about {}",
                quote.shards,
                duration(quote.longest_shard_seconds)
            ),
        ));
    }
    lines.extend(plan.second_route().map(|second| {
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
