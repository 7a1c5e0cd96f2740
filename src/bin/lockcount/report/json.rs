//! JSON. Every count is a decimal string, since many readers keep only 53 bits of a number.

use std::borrow::Cow;

use indexmap::IndexMap;
use itertools::Itertools;
use lockcount::{By, Problem};
use serde::Serialize;
use serde_json::Value;

use super::captions::Rendered;
use crate::report::words::interval_texts;
use crate::table::{Figure, Grids, MinLength, ResultTable, Series};

/// A value whose objects keep their fields in order. Unlike `json!`, `object!` does not copy what it is given, which may be
/// millions of cells.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Json {
    Plain(Value),
    List(Vec<Json>),
    Object(IndexMap<Cow<'static, str>, Json>),
}

/// An object with these fields, whose values are plain ones or `Json`.
macro_rules! object {
    ($($key:tt: $value:expr),* $(,)?) => {
        $crate::report::json::Json::Object([$(($key.into(), $value.into())),*].into())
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
        "constraints": problem.clauses().iter().join("; "),
        "min_length": problem.min_length(),
        "max_length": problem.max_length(),
    }
}

pub fn render(result_table: &ResultTable) -> Rendered {
    let json = match &result_table.grids {
        None => series(&result_table.series[0]),
        Some(Grids { policies, .. }) => {
            let rules = policies.iter().map(|policy| policy.rule).unique().join(",");
            // Each policy of a file has its own constraints and lengths, which its cells give.
            let shared = policies.first().filter(|first| first.name.is_empty());
            let min_length = shared.map(|policy| {
                if let MinLength::Dots(fewest) = policy.min_length {
                    Value::from(fewest)
                } else {
                    "all".into()
                }
            });
            object! {
                "rule": rules,
                "constraints": shared.map(|_| result_table.clauses().iter().join("; ")),
                "min_length": min_length,
                "max_length": shared.and_then(|policy| policy.max_length),
                "cells": result_table.series.iter().map(series).collect::<Json>(),
            }
        }
    };
    Rendered { text: json.render(), ..Rendered::default() }
}

fn series(series: &Series) -> Json {
    let total = &series.total;
    let of_length = |(&length, figure): (&u64, _)| {
        object! { "length": length }.and(cell(series, figure, &[(By::Length, length)]))
    };
    let mut fields = about(series.problem()).and(object! {
        "status": total.status(),
        "counts": series.by_length.iter().map(of_length).collect::<Json>(),
        "total": total_of(series),
        "bits": two_places(total.bits()),
    });
    if let Some(name) = &series.policy {
        fields = fields.and(object! { "policy": name.as_str() });
    }
    if let Some((seed, samples)) = series.sampling {
        fields = fields.and(object! { "seed": seed, "samples": samples, "reliable": total.is_reliable() });
    }
    if series.source.is_some() {
        fields = fields.and(object! { "recorded": true });
    }
    if let Some(symmetries) = series.symmetries() {
        fields = fields.and(object! { "symmetries": symmetries });
    }
    if let Some(baseline) = &series.baseline {
        let share = total.share_of(&baseline.total);
        let lost = two_places(total.bits_lost(&baseline.total));
        fields = fields.and(object! { "share": share, "bits_lost": lost, "whole": total_of(baseline) });
        if baseline.source.is_some() {
            fields = fields.and(object! { "whole_recorded": true });
        }
        let (min, max) = baseline.problem().lengths().into_inner();
        if (min..=max) != series.problem().lengths() {
            fields = fields.and(object! { "whole_min_length": min, "whole_max_length": max });
        }
    } else if series.has_share() {
        fields = fields.and(object! { "share": Value::Null, "bits_lost": Value::Null });
    }
    fields.and(distribution(series))
}

fn two_places(bits: Option<f64>) -> Option<f64> {
    bits.map(|bits| (bits * 100.0).round() / 100.0)
}

/// A total is a string only if it was counted, so that no reader can mistake an estimate for one.
fn total_of(series: &Series) -> Json {
    match (series.total.exact(), series.sampling) {
        (Some(count), None) => count.to_string().into(),
        _ => interval(&series.total),
    }
}

fn distribution(series: &Series) -> Json {
    let Series { question, sampling, .. } = series;
    let name = |(axis, value)| {
        if question.bin_on(axis) > 1 { series.label(axis, value).into() } else { Value::from(value) }
    };
    let cells = |key: &'static str| {
        let of_value = |(&value, figure)| {
            let values = [(question.axis(), value)];
            object! { key: name(values[0]) }.and(cell(series, figure, &values))
        };
        series.cells().iter().map(of_value).collect::<Json>()
    };
    let by = question.axis().name();
    let zero_based = question.problem().number(0) == 0;
    let shares = series.shares();
    // An empty list of values would say that there are no patterns.
    let is_unknown = sampling.is_none() && series.total.exact().is_none();
    match (question.axis(), sampling) {
        _ if is_unknown && question.second_axis().is_some() => object! {},
        (first, _) if let Some(second) = question.second_axis() => {
            let of_pair = |(place, figure): (&[u64; 2], _)| {
                let values = [(first, place[0]), (second, place[1])];
                object! { "value": values.map(name).to_vec() }.and(cell(series, figure, &values))
            };
            let pairs = series.pairs.iter().map(of_pair).collect::<Json>();
            object! { "by": vec![by, second.name()], "zero_based": zero_based, "values": pairs }
        }
        (By::Length, _) => object! {},
        (By::Start | By::End, None) => {
            object! { "by": by, "zero_based": zero_based, "dots": cells("dot"), "shares": shares }
        }
        (By::Start | By::End, Some(_)) => {
            object! { "by": by, "zero_based": zero_based, "values": cells("value"), "shares": shares }
        }
        _ if is_unknown => object! {},
        _ => object! {
            "by": by, "values": cells("value"), "shares": shares, "running_shares": series.running_shares(), "mean": series.mean,
        },
    }
}

fn cell(series: &Series, figure: &Figure, values: &[(By, u64)]) -> Json {
    let fields =
        figure.exact().map_or_else(|| interval(figure), |count| object! { "count": count.to_string() });
    match series.baseline_of(values) {
        Some(baseline) => fields.and(object! { "share": figure.share_of(baseline) }),
        None => fields,
    }
}

fn interval(figure: &Figure) -> Json {
    let [estimate, low, high] = match figure {
        Figure::Estimate(interval) => {
            interval_texts(interval).map(|text| Some(text).filter(|text| !text.is_empty()))
        }
        _ => [(); 3].map(|()| figure.exact().map(ToString::to_string)),
    };
    object! { "status": figure.status(), "estimate": estimate, "low": low, "high": high, "reliable": figure.is_reliable() }
}
