//! What a count would cost.

use lockcount::Plan;
use lockcount::internal::{bytes, duration, plural};

use super::Format;
use super::json::{self, Json, object};

/// A count of shards or bytes, which may be beyond any integer type.
fn whole(number: f64) -> Json {
    if number < u64::MAX as f64 { (number as u64).into() } else { number.min(f64::MAX).into() }
}

pub fn render(plan: &Plan, refusal: Option<String>, format: Format) -> String {
    let (question, route, cost) = (&plan.question, plan.route(), plan.cost());
    let (quote, passes) = (route.quote(), route.quote().map_or(1, |quote| quote.passes));
    let symmetries =
        question.problem.constraints().up_to_symmetry.then(|| question.problem.symmetries().len());
    if format == Format::Json {
        let fields = object! {
            "engine": route.engine().name(),
            "word": route.word(),
            "head_length": route.head_length(),
            "passes": passes,
            "spare_modulus": quote.is_some_and(|quote| quote.spare_modulus),
            "cut": quote.map_or(0, |quote| quote.recipe.split.cut.len()),
            "cut_work_factor": quote.map_or(1.0, |quote| quote.cut_growth),
            "shards": whole(quote.map_or(1.0, |quote| quote.shards)),
            "threads": cost.threads,
            "memory_bytes": whole(plan.process_bytes()),
            "seconds": cost.seconds.min(f64::MAX),
            "refusal": refusal,
        };
        let fields =
            symmetries.into_iter().fold(fields, |fields, count| fields.and(object! { "symmetries": count }));
        return json::about(&question.problem).and(fields).render();
    }
    let spare = if quote.is_some_and(|quote| quote.spare_modulus) { ", with a spare modulus" } else { "" };
    let mut lines = vec![
        ("engine", route.engine().to_string()),
        ("word", route.word().to_owned()),
        ("passes", format!("{passes}{spare}")),
    ];
    if let Some(head_length) = route.head_length() {
        lines.push(("head", format!("K = {}", plural(head_length, "dot"))));
    }
    if let Some(quote) = quote {
        let cut = match quote.recipe.split.cut.len() {
            0 => "none".to_owned(),
            dots => format!("{dots} dots, which makes {:.1} times the work", quote.cut_growth),
        };
        let longest = duration(quote.longest_shard_seconds);
        lines.extend([("cut", cut), ("shards", format!("{:.0}, the longest about {longest}", quote.shards))]);
    }
    lines.extend(symmetries.map(|count| ("classes", format!("under a group of {count}"))));
    lines.push(("memory", format!("{} at the peak", bytes(plan.process_bytes()))));
    lines.push(("time", format!("about {} on {}", duration(cost.seconds), plural(cost.threads, "thread"))));
    let lines: String = lines.into_iter().map(|(name, value)| format!("{name:8}{value}\n")).collect();
    let refusal = refusal.map(|refusal| format!("\nThe count would be refused here:\n{refusal}\n"));
    format!("{}\n{lines}{}", question.describe(), refusal.unwrap_or_default())
}
