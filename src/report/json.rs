//! JSON. Every count is a decimal string, since many readers keep only 53 bits of a number.

use serde_json::{Value, json};

use crate::answer::{Answer, Figure, Heading};

pub fn render(value: &Value) -> String {
    format!("{value:#}\n")
}

/// The fields of `first`, and then those of `second`.
pub fn merged(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

pub fn heading(heading: &Heading) -> Value {
    json!({
        "grid": heading.grid,
        "rule": heading.rule.to_string(),
        "constraints": heading.constraints,
        "min_length": heading.min_length,
        "max_length": heading.max_length,
    })
}

/// The fields of a figure that is not exact.
fn inexact(figure: &Figure) -> Value {
    let Figure::Estimate(interval) = figure else {
        return json!({ "status": figure.status(), "estimate": null, "low": null, "high": null, "reliable": false });
    };
    let [estimate, low, high] = interval.texts();
    json!({ "status": figure.status(), "estimate": estimate, "low": low, "high": high, "reliable": interval.reliable() })
}

/// `total` is a string if it is exact, and otherwise an object, so that no reader can mistake it.
pub fn answer(answer: &Answer) -> Value {
    let of_length = |(length, figure): &(usize, Figure)| match figure.exact() {
        Some(count) => json!({ "length": length, "count": count.to_string() }),
        None => merged(json!({ "length": length }), inexact(figure)),
    };
    let figures = json!({
        "status": answer.total.status(),
        "counts": answer.by_length.iter().map(of_length).collect::<Value>(),
        "total": answer.total.exact().map_or_else(|| inexact(&answer.total), |total| total.to_string().into()),
        "bits": answer.total.bits().map(|bits| (bits * 100.0).round() / 100.0),
    });
    let reliable = matches!(answer.total, Figure::Estimate(interval) if interval.reliable());
    let sampling = answer
        .sampling
        .map(|used| json!({ "seed": used.seed, "samples": used.samples, "reliable": reliable }));
    merged(merged(heading(&answer.heading), figures), sampling.into())
}
