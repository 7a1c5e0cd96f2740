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

/// The start of an object with these fields, up to the bracket that opens a list under `key`.
pub fn open_list(fields: &Value, key: &str) -> String {
    format!("{},\"{key}\":[", fields.to_string().strip_suffix('}').unwrap_or_default())
}

/// An item of a list that is written as it comes.
pub fn list_item(nth: usize, item: &Value) -> String {
    format!("{}\n{item}", if nth > 0 { "," } else { "" })
}

pub const CLOSE_LIST: &str = "\n]}\n";

/// A figure in the form of an estimate.
fn interval(figure: &Figure) -> Value {
    let [estimate, low, high] = match figure {
        Figure::Exact(count) => [(); 3].map(|()| Some(count.to_string())),
        Figure::Estimate(interval) => interval.texts().map(Some),
        Figure::Unknown => Default::default(),
    };
    json!({ "status": figure.status(), "estimate": estimate, "low": low, "high": high, "reliable": figure.is_reliable() })
}

/// `total` is a string if it was counted, and otherwise an object, so that no reader can mistake it.
pub fn answer(answer: &Answer) -> Value {
    let of_length = |(length, figure): &(usize, Figure)| match figure.exact() {
        Some(count) => json!({ "length": length, "count": count.to_string() }),
        None => merged(json!({ "length": length }), interval(figure)),
    };
    let figures = json!({
        "status": answer.total.status(),
        "counts": answer.by_length.iter().map(of_length).collect::<Value>(),
        "total": answer.total.exact().filter(|_| answer.sampling.is_none()).map_or_else(|| interval(&answer.total), |total| total.to_string().into()),
        "bits": answer.total.bits().map(|bits| (bits * 100.0).round() / 100.0),
    });
    let reliable = answer.total.is_reliable();
    let sampling = answer
        .sampling
        .map(|used| json!({ "seed": used.seed, "samples": used.samples, "reliable": reliable }));
    merged(merged(heading(&answer.heading), figures), sampling.into())
}
