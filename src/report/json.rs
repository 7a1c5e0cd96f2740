//! JSON. Every count is a decimal string, since many readers keep only 53 bits of a number.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::parts::running;
use crate::answer::{Answer, Figure, Parts};
use crate::problem::Axis;
use crate::problem::Heading;

/// A value whose objects keep their fields in order, which serde_json's do not.
pub enum Json {
    Plain(Value),
    List(Vec<Json>),
    Object(Vec<(&'static str, Json)>),
}

/// An object with these fields, whose values are plain ones or `Json`.
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::report::json::Json::Object(vec![$(($key, $crate::report::json::Json::from($value))),*])
    };
}
pub(super) use object;

impl<T: Into<Value>> From<T> for Json {
    fn from(value: T) -> Self {
        Self::Plain(value.into())
    }
}

impl FromIterator<Self> for Json {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(value) => value.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Object(fields) => serializer.collect_map(fields.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl Json {
    pub fn render(&self) -> String {
        serde_json::to_string_pretty(self).expect("it is plain data") + "\n"
    }

    fn compact(&self) -> String {
        serde_json::to_string(self).expect("it is plain data")
    }

    /// The fields of this object, and then those of `more`.
    pub fn and(mut self, more: Self) -> Self {
        if let (Self::Object(fields), Self::Object(more)) = (&mut self, more) {
            fields.extend(more);
        }
        self
    }

    /// The start of this object, up to the bracket that opens a list under `key`.
    pub fn open_list(&self, key: &str) -> String {
        format!("{},\"{key}\":[", self.compact().strip_suffix('}').unwrap_or_default())
    }

    /// This as an item of a list that is written as it comes.
    pub fn list_item(&self, nth: usize) -> String {
        format!("{}\n{}", if nth > 0 { "," } else { "" }, self.compact())
    }
}

pub const CLOSE_LIST: &str = "\n]}\n";

pub fn heading(heading: &Heading) -> Json {
    object! {
        "grid": &*heading.grid,
        "rule": heading.rule.name(),
        "constraints": &*heading.constraints,
        "min_length": heading.min_length,
        "max_length": heading.max_length,
    }
}

/// An exact figure as its `count`, and any other as an interval.
fn figure(figure: &Figure) -> Json {
    figure.exact().map_or_else(|| interval(figure), |count| object! { "count": count.to_string() })
}

fn interval(figure: &Figure) -> Json {
    let [estimate, low, high] = match figure {
        Figure::Exact(count) => [(); 3].map(|()| Some(count.to_string())),
        Figure::Estimate(interval) => interval.texts().map(Some),
        Figure::Unknown => Default::default(),
    };
    object! { "status": figure.status(), "estimate": estimate, "low": low, "high": high, "reliable": figure.is_reliable() }
}

/// `total` is a string if it was counted, and otherwise an object, so that no reader can mistake it.
pub fn answer(answer: &Answer) -> Json {
    let of_length = |(length, count): &(usize, Figure)| object! { "length": *length }.and(figure(count));
    let counted = answer.total.exact().filter(|_| answer.sampling.is_none());
    let whole = heading(&answer.heading).and(object! {
        "status": answer.total.status(),
        "counts": answer.by_length.iter().map(of_length).collect::<Json>(),
        "total": counted.map_or_else(|| interval(&answer.total), |total| total.to_string().into()),
        "bits": answer.total.bits().map(|bits| (bits * 100.0).round() / 100.0),
    });
    let sampling = answer.sampling.map(
        |used| object! { "seed": used.seed, "samples": used.samples, "reliable": answer.total.is_reliable() },
    );
    let recorded = answer.is_recorded.then(|| object! { "recorded": true });
    sampling
        .into_iter()
        .chain(recorded)
        .chain(answer.parts.as_ref().map(|table| parts(answer, table)))
        .fold(whole, Json::and)
}

fn parts(answer: &Answer, Parts { by, values, mean }: &Parts) -> Json {
    let first = if Axis::from(*by).is_dot() { answer.heading.first_number as u64 } else { 0 };
    let list = |key| {
        values
            .iter()
            .map(|(value, count)| Json::Object(vec![(key, (value + first).into())]).and(figure(count)))
            .collect::<Json>()
    };
    let shares: Vec<Option<f64>> = values.iter().map(|(_, count)| count.share_of(&answer.total)).collect();
    let name = object! { "by": by.name() };
    match (Axis::from(*by).is_dot(), answer.sampling) {
        (true, None) => name.and(object! { "zero_based": first == 0, "dots": list("dot"), "shares": shares }),
        (true, Some(_)) => name.and(object! { "zero_based": first == 0, "values": list("value"), "shares": shares }),
        (false, _) => name.and(object! { "values": list("value"), "shares": shares.clone(), "running_shares": running(&shares), "mean": *mean }),
    }
}
