//! Verdicts on patterns, each written as it comes, and the audit of a whole list.

use serde_json::Value;

use super::json::{self, Json, object};
use super::{Format, csv, svg};
use crate::error::Result;
use crate::message::excerpt;
use crate::problem::{Features, Problem};
use crate::study::audit::{Audit, Checked, Flaws};
use crate::units::joined;

/// The features, and then what it takes to join them to a study.
const FEATURES: [&str; 9] =
    ["knight_moves", "overlaps", "turns", "crossings", "stroke", "line", "length", "start", "end"];

pub struct Verdicts<'a> {
    pub problem: &'a Problem,
    pub format: Format,
    pub has_title: bool,
    pub with_features: bool,
}

impl Verdicts<'_> {
    /// The verdicts, piece by piece.
    pub fn render(
        &self,
        checked: impl Iterator<Item = Result<Checked>>,
    ) -> impl Iterator<Item = Result<String>> {
        let features = if self.with_features { format!(",{}", FEATURES.join(",")) } else { String::new() };
        let (opening, closing) = match self.format {
            Format::Json => (json::about(self.problem).open_list("patterns"), json::CLOSE_LIST),
            Format::Csv => (format!("{},pattern,legal,reason{features}\n", csv::PROBLEM_COLUMNS), ""),
            _ => (String::new(), ""),
        };
        let problem_cells = csv::problem_cells(self.problem);
        let lines = checked.enumerate().map(move |(nth, checked)| self.line(nth, &checked?, &problem_cells));
        [Ok(opening)].into_iter().chain(lines).chain([Ok(closing.to_owned())])
    }

    /// A value for each of the [`FEATURES`]. An entry that is no pattern has only its line.
    fn features(&self, Checked { line, pattern, .. }: &Checked) -> Result<Vec<Value>> {
        let Some(pattern) = pattern else {
            return Ok(FEATURES.map(|name| if name == "line" { (*line).into() } else { Value::Null }).into());
        };
        let Features { knight_moves, overlaps, turns, crossings, stroke } = self.problem.features(pattern)?;
        let [start, end] =
            [pattern.first(), pattern.last()].map(|dot| dot.map(|&dot| self.problem.number(dot)).into());
        let features = [knight_moves, overlaps, turns, crossings].map(Value::from);
        Ok(features
            .into_iter()
            .chain([stroke.into(), (*line).into(), pattern.len().into(), start, end])
            .collect())
    }

    fn line(&self, nth: usize, checked: &Checked, problem_cells: &[String]) -> Result<String> {
        let legal = checked.pattern.as_ref().map(|_| checked.reason.is_none());
        let why = checked.reason.as_deref().unwrap_or_default();
        let (mut verdict, reason) = match legal {
            Some(true) => ("legal".to_owned(), None),
            Some(false) => (format!("illegal: {why}"), Some(why.to_owned())),
            None => (format!("unread: {why}"), Some(format!("unread: {why}"))),
        };
        let mut values = Vec::new();
        if self.with_features {
            values = self.features(checked)?;
            let text = |(name, value): (&&str, &Value)| match value.as_f64()? {
                stroke if value.is_f64() => Some(format!("{name} {stroke:.4}")),
                _ => Some(format!("{name} {value}")),
            };
            if checked.pattern.is_some() {
                // A picture has no room for what its pattern shows anyway.
                let shown = if self.format == Format::Svg { 5 } else { FEATURES.len() };
                verdict +=
                    &format!("  {}", joined(FEATURES[..shown].iter().zip(&values).filter_map(text), ", "));
            }
        } else if checked.is_row && checked.pattern.is_some() {
            verdict += &format!("  line {}", checked.line);
        }
        let dots = checked.pattern.as_deref();
        let pattern = dots.map(|dots| self.problem.format_pattern(dots));
        Ok(match self.format {
            Format::Json => {
                let features =
                    Json::Object(FEATURES.into_iter().zip(values.into_iter().map(Json::from)).collect());
                object! { "pattern": pattern, "legal": legal, "reason": reason }.and(features).list_item(nth)
            }
            Format::Csv => {
                let own =
                    [pattern, legal.map(|legal| legal.to_string()), reason].map(Option::unwrap_or_default);
                let text = |value: &Value| if value.is_null() { String::new() } else { value.to_string() };
                csv::line(problem_cells.iter().chain(&own).chain(&Vec::from_iter(values.iter().map(text))))
            }
            Format::Svg => {
                let captions = [self.problem.describe(), excerpt(&pattern.unwrap_or_default()), verdict];
                let captions =
                    if self.has_title { &captions.each_ref().map(String::as_str)[..] } else { &[] };
                svg::pattern(self.problem, dots.unwrap_or_default(), checked.position, captions)
            }
            _ => format!("{}{verdict}\n", pattern.map(|pattern| pattern + "  ").unwrap_or_default()),
        })
    }
}

pub fn audit(problem: &Problem, audit: &Audit, format: Format) -> String {
    let kinds = audit.flaws();
    match format {
        Format::Json => {
            let flaws =
                |flaws: &Flaws| object! { "count": flaws.count.to_string(), "first": flaws.first.clone() };
            let sizes = object! { "total": audit.total.to_string(), "listed": audit.listed.to_string(), "complete": audit.is_complete() };
            json::about(problem)
                .and(sizes)
                .and(Json::Object(kinds.map(|(kind, found)| (kind, flaws(found))).into()))
                .render()
        }
        Format::Csv => {
            let line = |(kind, found): (&str, &Flaws)| {
                let own = [kind.to_owned(), found.count.to_string(), found.first.join("; ")];
                csv::line(csv::problem_cells(problem).iter().chain(&own))
            };
            format!("{},flaw,entries,first\n{}", csv::PROBLEM_COLUMNS, kinds.map(line).concat())
        }
        _ => {
            let lines = |(kind, found): (&str, &Flaws)| {
                let first: String = found.first.iter().map(|entry| format!("  {entry}\n")).collect();
                let more = if found.count > found.first.len() as u64 { "  …\n" } else { "" };
                format!("{} {kind}\n{first}{more}", found.count)
            };
            let kinds = &kinds[..if audit.unread.count > 0 { 4 } else { 3 }];
            let flaws: String = kinds.iter().copied().map(lines).collect();
            let verdict = if audit.is_complete() { "complete" } else { "not complete" };
            let (title, listed, total) = (problem.describe(), audit.listed, audit.total);
            format!("{title}\n{flaws}The list is {verdict}: it has {listed} entries, for {total} patterns.\n")
        }
    }
}
