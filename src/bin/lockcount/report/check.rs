//! Verdicts on patterns, each written as it comes, and the audit of a whole list.

use lockcount::internal::{excerpt, invalid, joined};
use lockcount::{Features, Problem, Result};

use serde_json::Value;

use super::json::{self, Json, object};
use super::{Format, csv, svg};
use crate::check::audit::{Audit, Flaws};
use crate::check::list::{Answer, Form};

/// The features, and then what it takes to join them to a study.
const FEATURES: [&str; 9] =
    ["knight_moves", "overlaps", "turns", "crossings", "stroke", "line", "length", "start", "end"];

/// What was made of one entry of a list.
pub enum Outcome<'a> {
    /// Why it is no pattern.
    Unread(String),
    /// The pattern and, if it is illegal, why, and the position of the dot at fault.
    Read(&'a Problem, Vec<usize>, Option<(String, Option<usize>)>),
}

pub struct Verdicts<'a> {
    /// The question of the command line, if that has a grid.
    pub problem: Option<&'a Problem>,
    pub format: Format,
    pub has_title: bool,
    pub with_features: bool,
    /// The study's other columns, once the first verdict is written.
    pub carried: Option<Vec<String>>,
}

impl Verdicts<'_> {
    /// The next verdict, after the opening of the output if it is the first.
    pub fn next(&mut self, answer: &Answer, outcome: &Outcome) -> Result<String> {
        let (problem, pattern, legal, verdict) = match outcome {
            Outcome::Unread(why) => (self.problem, None, None, format!("unread: {why}")),
            Outcome::Read(problem, dots, None) => {
                (Some(*problem), Some(dots), Some(true), "legal".to_owned())
            }
            Outcome::Read(problem, dots, Some((why, _))) => {
                (Some(*problem), Some(dots), Some(false), format!("illegal: {why}"))
            }
        };
        let written = problem.zip(pattern).map(|(problem, dots)| problem.format_pattern(dots));
        let features = if self.with_features { features(answer.line, outcome)? } else { Vec::new() };
        let is_first = self.carried.is_none();
        let carried =
            self.carried.get_or_insert_with(|| answer.others.iter().map(|(name, _)| name.clone()).collect());
        if matches!(self.format, Format::Text | Format::Svg) {
            return self.for_reading(answer, outcome, written, verdict, &features, is_first);
        }
        let reason = (legal != Some(true)).then(|| verdict.trim_start_matches("illegal: "));
        let mut fields =
            vec![("pattern", written.into()), ("legal", legal.into()), ("reason", reason.into())];
        fields.extend(FEATURES.into_iter().zip(features));
        if self.format == Format::Json {
            fields.extend(
                answer.grid.as_ref().map(|_| {
                    ("grid", pattern.and(problem).map(|problem| problem.layout().to_string()).into())
                }),
            );
            let names =
                with_study(fields.iter().map(|field| field.0), answer.others.iter().map(|(name, _)| name));
            let values = fields
                .into_iter()
                .map(|field| field.1)
                .chain(answer.others.iter().map(|(_, text)| text.as_str().into()));
            let opening = if is_first {
                self.problem.map_or(object! { "grid": Value::Null }, json::about).open_list("patterns")
            } else {
                String::new()
            };
            return Ok(opening
                + &Json::Object(names.into_iter().map(Into::into).zip(values.map(Json::from)).collect())
                    .list_item(usize::from(!is_first)));
        }
        let mut others = answer.others.clone();
        let text = |(_, value): &(&str, Value)| {
            value.as_str().map_or_else(
                || if value.is_null() { String::new() } else { value.to_string() },
                str::to_owned,
            )
        };
        let mut cells = Vec::from(problem.map(csv::problem_cells).unwrap_or_default());
        cells.extend(fields.iter().map(text));
        for name in &*carried {
            let nth = others.iter().position(|(other, _)| other == name);
            cells.push(nth.map(|nth| csv::as_text(&others.remove(nth).1)).unwrap_or_default());
        }
        if let Some((name, _)) = others.first() {
            invalid!(
                "item {} has the key '{}', which the first lacks; use --format json",
                answer.line,
                excerpt(name)
            );
        }
        if !is_first {
            return Ok(csv::line(&cells));
        }
        let names = with_study(
            csv::PROBLEM_COLUMNS.split(',').chain(fields.iter().map(|field| field.0)),
            carried.iter(),
        );
        Ok(csv::line(&Vec::from_iter(names.iter().map(|name| csv::as_text(name)))) + &csv::line(&cells))
    }

    fn for_reading(
        &self,
        answer: &Answer,
        outcome: &Outcome,
        written: Option<String>,
        mut verdict: String,
        features: &[Value],
        is_first: bool,
    ) -> Result<String> {
        if self.format == Format::Svg && !is_first {
            invalid!("--format svg draws one pattern; give just one");
        }
        let (Outcome::Read(problem, dots, fault), Some(written)) = (outcome, written) else {
            return if self.format == Format::Svg { Ok(String::new()) } else { Ok(verdict + "\n") };
        };
        let text = |(name, value): (&&str, &Value)| match value.as_f64()? {
            stroke if value.is_f64() => Some(format!("{name} {stroke:.4}")),
            _ => Some(format!("{name} {value}")),
        };
        // A picture has no room for what its pattern shows anyway.
        let shown = if self.format == Format::Svg { 5 } else { FEATURES.len() };
        if self.with_features {
            verdict +=
                &format!("  {}", joined(FEATURES[..shown].iter().zip(features).filter_map(text), ", "));
        } else if answer.form == Form::Row {
            verdict += &format!("  line {}", answer.line);
        }
        if self.format == Format::Text {
            return Ok(format!("{written}  {verdict}\n"));
        }
        let captions = [&*problem.describe(), &excerpt(&written), &verdict];
        Ok(svg::pattern(
            problem,
            dots,
            fault.as_ref().and_then(|fault| fault.1),
            if self.has_title { &captions } else { &[] },
        ))
    }

    pub fn closing(&self) -> &'static str {
        if self.format == Format::Json && self.carried.is_some() { json::CLOSE_LIST } else { "" }
    }
}

/// A value for each of the [`FEATURES`]. An entry that is no pattern has only its line.
fn features(line: usize, outcome: &Outcome) -> Result<Vec<Value>> {
    let Outcome::Read(problem, pattern, _) = outcome else {
        return Ok(FEATURES.map(|name| if name == "line" { line.into() } else { Value::Null }).into());
    };
    let Features { knight_moves, overlaps, turns, crossings, stroke, .. } = problem.features(pattern)?;
    let [start, end] =
        [pattern.first(), pattern.last()].map(|dot| dot.map(|&dot| problem.number(dot)).into());
    Ok(vec![
        knight_moves.into(),
        overlaps.into(),
        turns.into(),
        crossings.into(),
        stroke.into(),
        line.into(),
        pattern.len().into(),
        start,
        end,
    ])
}

/// Our names, and then the study's. One that is blank or taken gets a prefix.
fn with_study<'a>(
    ours: impl Iterator<Item = &'a str>,
    theirs: impl Iterator<Item = &'a String>,
) -> Vec<String> {
    let mut names = Vec::from_iter(ours.map(str::to_owned));
    for mut name in theirs.cloned() {
        while name.is_empty() || names.iter().any(|taken| taken.eq_ignore_ascii_case(&name)) {
            name.insert_str(0, "study_");
        }
        names.push(name);
    }
    names
}

pub fn audit(problem: &Problem, audit: &Audit, format: Format) -> String {
    let kinds = audit.flaws();
    match format {
        Format::Json => {
            let flaws =
                |flaws: &Flaws| object! { "count": flaws.count.to_string(), "first": flaws.first.clone() };
            let sizes = object! { "total": audit.total.to_string(), "listed": audit.listed.to_string(), "complete": (audit.unread.count == 0).then(|| audit.is_complete()) };
            json::about(problem)
                .and(sizes)
                .and(Json::Object(kinds.map(|(kind, found)| (kind.into(), flaws(found))).into()))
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
            let verdict = match (audit.unread.count, audit.is_complete()) {
                (1.., _) => "Whether the list is complete is unknown",
                (_, true) => "The list is complete",
                (_, false) => "The list is not complete",
            };
            let title = problem.describe();
            let listed = audit.listed;
            let total = audit.total;
            format!("{title}\n{flaws}{verdict}: it has {listed} entries, for {total} patterns.\n")
        }
    }
}
