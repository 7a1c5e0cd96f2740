//! JSON. Every count is a decimal string, since many readers keep only 53 bits of a number.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::captions::Output;
use crate::problem::{Axis, MinLength, Problem};
use crate::sheet::{Figure, Series, Sheet};
use crate::units::joined;

/// A value whose objects keep their fields in order, which serde_json's do not.
pub enum Json {
    Plain(Value),
    List(Vec<Json>),
    Object(Vec<(&'static str, Json)>),
}

/// An object with these fields, whose values are plain ones or `Json`.
macro_rules! object {
    ($($key:tt: $value:expr),* $(,)?) => {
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

/// The fields that state a problem.
pub fn about(problem: &Problem) -> Json {
    object! {
        "grid": problem.layout().to_string(),
        "rule": problem.rule().name(),
        "constraints": problem.clauses().to_string(),
        "min_length": problem.min_length(),
        "max_length": problem.max_length(),
    }
}

pub fn render(sheet: &Sheet) -> Output {
    let json = match &sheet.grids {
        None => series(&sheet.series[0]),
        Some(grids) => object! {
            "rule": joined(&grids.rules, ","),
            "constraints": sheet.clauses().to_string(),
            "min_length": if let MinLength::Dots(fewest) = grids.min_length { Value::from(fewest) } else { "all".into() },
            "max_length": grids.max_length,
            "cells": sheet.series.iter().map(series).collect::<Json>(),
        },
    };
    Output { text: json.render(), ..Output::default() }
}

fn series(series: &Series) -> Json {
    let total = &series.total;
    let of_length = |(&length, figure)| object! { "length": length }.and(cell(figure));
    let mut fields = about(series.problem()).and(object! {
        "status": total.status(),
        "counts": series.by_length.iter().map(of_length).collect::<Json>(),
        // A total is a string only if it was counted, so that no reader can mistake an estimate for one.
        "total": match (total.exact(), series.sampling) {
            (Some(count), None) => count.to_string().into(),
            _ => interval(total),
        },
        "bits": total.bits().map(|bits| (bits * 100.0).round() / 100.0),
    });
    if let Some((seed, samples)) = series.sampling {
        fields = fields.and(object! { "seed": seed, "samples": samples, "reliable": total.is_reliable() });
    }
    if series.is_recorded {
        fields = fields.and(object! { "recorded": true });
    }
    fields.and(distribution(series))
}

fn distribution(series: &Series) -> Json {
    let Series { question, by_value, sampling, .. } = series;
    let name = |value: u64| if question.bin > 1 { series.label(value).into() } else { Value::from(value) };
    let cells = |key| {
        by_value
            .iter()
            .map(|(&value, figure)| object! { key: name(value) }.and(cell(figure)))
            .collect::<Json>()
    };
    let (by, zero_based, shares) = (question.axis.name(), question.problem.number(0) == 0, series.shares());
    match (question.axis, sampling) {
        (Axis::Length, _) => object! {},
        (Axis::Start | Axis::End, None) => {
            object! { "by": by, "zero_based": zero_based, "dots": cells("dot"), "shares": shares }
        }
        (Axis::Start | Axis::End, Some(_)) => {
            object! { "by": by, "zero_based": zero_based, "values": cells("value"), "shares": shares }
        }
        // An empty list of values would say that there are no patterns.
        (Axis::Feature(_), None) if series.total.exact().is_none() => object! {},
        (Axis::Feature(_), _) => object! {
            "by": by, "values": cells("value"), "shares": shares, "running_shares": series.running_shares(), "mean": series.mean,
        },
    }
}

fn cell(figure: &Figure) -> Json {
    figure.exact().map_or_else(|| interval(figure), |count| object! { "count": count.to_string() })
}

fn interval(figure: &Figure) -> Json {
    let [estimate, low, high] = match figure {
        Figure::Estimate(interval) => interval.texts().map(Some),
        _ => [(); 3].map(|()| figure.exact().map(ToString::to_string)),
    };
    object! { "status": figure.status(), "estimate": estimate, "low": low, "high": high, "reliable": figure.is_reliable() }
}
