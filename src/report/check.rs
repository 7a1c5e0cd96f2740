//! Verdicts on patterns, each written as it comes, and the audit of a whole list.

use serde_json::Value;

use super::json::{self, Json, object};
use super::{Format, csv, svg};
use crate::error::Result;
use crate::message::excerpt;
use crate::problem::{Features, Problem};
use crate::study::audit::{Audit, Flaws};

const FEATURES: [&str; 5] = ["knight_moves", "overlaps", "turns", "crossings", "stroke"];

/// What was made of one entry of a list.
pub enum Checked {
    Legal(Vec<usize>),
    /// With the position of the dot at fault, if one is, and the reason.
    Illegal(Vec<usize>, Option<usize>, String),
    Unread(String),
}

impl Checked {
    fn pattern(&self) -> Option<&[usize]> {
        match self {
            Self::Legal(pattern) | Self::Illegal(pattern, ..) => Some(pattern),
            Self::Unread(_) => None,
        }
    }

    fn verdict(&self) -> String {
        match self {
            Self::Legal(_) => "legal".to_owned(),
            Self::Illegal(.., reason) => format!("illegal: {reason}"),
            Self::Unread(why) => format!("unread: {why}"),
        }
    }
}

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

    fn line(&self, nth: usize, checked: &Checked, problem_cells: &[String]) -> Result<String> {
        let (mut verdict, mut values) =
            (checked.verdict(), vec![Value::Null; if self.with_features { FEATURES.len() } else { 0 }]);
        if self.with_features
            && let Some(pattern) = checked.pattern()
        {
            let Features { knight_moves, overlaps, turns, crossings, stroke } =
                self.problem.features(pattern)?;
            verdict += &format!(
                "  knight_moves {knight_moves}, overlaps {overlaps}, turns {turns}, crossings {crossings}, stroke {stroke:.4}"
            );
            values =
                vec![knight_moves.into(), overlaps.into(), turns.into(), crossings.into(), stroke.into()];
        }
        let pattern = checked.pattern().map(|pattern| self.problem.format_pattern(pattern));
        let (legal, reason) = match checked {
            Checked::Legal(_) => (Some(true), None),
            Checked::Illegal(.., reason) => (Some(false), Some(reason.clone())),
            Checked::Unread(_) => (None, Some(checked.verdict())),
        };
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
                let fault = if let Checked::Illegal(_, position, _) = checked { *position } else { None };
                let (title, dots) = (self.problem.describe(), excerpt(&pattern.unwrap_or_default()));
                let captions = [&*title, &dots, &verdict];
                svg::pattern(
                    self.problem,
                    checked.pattern().unwrap_or_default(),
                    fault,
                    if self.has_title { &captions } else { &[] },
                )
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
                csv::line(csv::problem_cells(problem).iter().chain(&[
                    kind.to_owned(),
                    found.count.to_string(),
                    found.first.join("; "),
                ]))
            };
            format!("{},flaw,entries,first\n{}", csv::PROBLEM_COLUMNS, kinds.map(line).concat())
        }
        _ => {
            let lines = |(kind, found): (&str, &Flaws)| {
                let first: String = found.first.iter().map(|entry| format!("  {entry}\n")).collect();
                let more = if found.count > found.first.len() as u64 { "  …\n" } else { "" };
                if kind == "unread" && found.count == 0 {
                    String::new()
                } else {
                    format!("{} {kind}\n{first}{more}", found.count)
                }
            };
            let verdict = if audit.is_complete() { "complete" } else { "not complete" };
            let (title, listed, total) = (problem.describe(), audit.listed, audit.total);
            format!(
                "{title}\n{}The list is {verdict}: it has {listed} entries, for {total} patterns.\n",
                kinds.map(lines).concat()
            )
        }
    }
}
