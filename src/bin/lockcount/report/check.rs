//! Verdicts on patterns, each written as it comes, and the audit of a whole list.

use itertools::Itertools;
use lockcount::{Features, Problem, Result};
use serde_json::Value;

use super::json::{self, Json, object};
use super::{Format, csv, svg};
use crate::check::audit::{Audit, Flaws};
use crate::check::list::{Answer, Form};
use crate::input::quoting::excerpt;

/// The features, and then what it takes to join them to a study.
const FEATURES: [&str; 9] =
    ["knight_moves", "overlaps", "turns", "crossings", "stroke", "line", "length", "start", "end"];

/// What was made of one entry of a list.
pub enum Reading<'a> {
    /// Why it is no pattern.
    Unread(String),
    Pattern(Judged<'a>),
}

pub struct Judged<'a> {
    pub problem: &'a Problem,
    pub pattern: Vec<usize>,
    /// Why it is illegal, if it is.
    pub reason: Option<String>,
    /// The position of the dot at fault.
    pub position: Option<usize>,
}

impl Reading<'_> {
    fn judged(&self) -> Option<&Judged<'_>> {
        if let Self::Pattern(judged) = self { Some(judged) } else { None }
    }
}

/// A name and a value of ours.
type Field = (&'static str, Value);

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
    pub fn next(&mut self, answer: &Answer, reading: &Reading) -> Result<String> {
        let is_first = self.carried.is_none();
        self.carried.get_or_insert_with(|| answer.others.iter().map(|(name, _)| name.clone()).collect());
        match (self.format, reading) {
            (Format::Json, _) => self.json(answer, reading, is_first),
            (Format::Csv, _) => self.csv(answer, reading, is_first),
            (Format::Svg, _) if !is_first => invalid!("--format svg draws one pattern; give just one"),
            (Format::Svg, Reading::Unread(_)) => Ok(String::new()),
            (Format::Svg, Reading::Pattern(judged)) => self.picture(answer, judged),
            (_, Reading::Unread(why)) => Ok(format!("unread: {why}\n")),
            (_, Reading::Pattern(judged)) => {
                let verdict = self.in_words(answer, judged, FEATURES.len())?;
                Ok(format!("{}  {verdict}\n", judged.problem.format_pattern(&judged.pattern)))
            }
        }
    }

    /// The fields that JSON and CSV share.
    fn fields(&self, answer: &Answer, reading: &Reading) -> Result<Vec<Field>> {
        let judged = reading.judged();
        let reason = match reading {
            Reading::Unread(why) => Some(format!("unread: {why}")),
            Reading::Pattern(judged) => judged.reason.clone(),
        };
        let mut fields = vec![
            ("pattern", judged.map(|judged| judged.problem.format_pattern(&judged.pattern)).into()),
            ("legal", judged.map(|_| reason.is_none()).into()),
            ("reason", reason.into()),
        ];
        if self.with_features {
            fields.extend(FEATURES.into_iter().zip(features(answer.line, judged)?));
        }
        Ok(fields)
    }

    fn json(&self, answer: &Answer, reading: &Reading, is_first: bool) -> Result<String> {
        let mut fields = self.fields(answer, reading)?;
        if answer.grid.is_some() {
            fields.push(("grid", reading.judged().map(|judged| judged.problem.layout().name()).into()));
        }
        let (names, mut values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        let names = with_study(names.into_iter(), answer.others.iter().map(|(name, _)| name));
        values.extend(answer.others.iter().map(|(_, text)| text.as_str().into()));
        let item = Json::Object(names.into_iter().map_into().zip(values.into_iter().map_into()).collect());
        if !is_first {
            return Ok(item.list_item(1));
        }
        Ok(self.problem.map_or(object! { "grid": Value::Null }, json::about).open_list("patterns")
            + &item.list_item(0))
    }

    fn csv(&self, answer: &Answer, reading: &Reading, is_first: bool) -> Result<String> {
        let fields = self.fields(answer, reading)?;
        let problem = reading.judged().map(|judged| judged.problem).or(self.problem);
        let mut cells = problem.map(csv::problem_cells).unwrap_or_default().to_vec();
        cells.extend(fields.iter().map(|(_, value)| match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }));
        let carried = || self.carried.iter().flatten();
        let mut others = answer.others.clone();
        for name in carried() {
            let nth = others.iter().position(|(other, _)| other == name);
            cells.push(nth.map(|nth| csv::as_text(&others.remove(nth).1)).unwrap_or_default());
        }
        if let Some((name, _)) = others.first() {
            invalid!(
                "item {} has the key '{}', which the first lacks; use --format json",
                answer.line,
                excerpt(name)
            );
        } else if !is_first {
            return Ok(csv::line(&cells));
        }
        let names =
            with_study(csv::PROBLEM_COLUMNS.split(',').chain(fields.iter().map(|field| field.0)), carried());
        Ok(csv::line(&names.iter().map(|name| csv::as_text(name)).collect_vec()) + &csv::line(&cells))
    }

    fn picture(&self, answer: &Answer, judged: &Judged) -> Result<String> {
        let Judged { problem, pattern, position, .. } = judged;
        // A picture has no room for what its pattern shows anyway.
        let verdict = self.in_words(answer, judged, 5)?;
        let captions = [&*problem.to_string(), &excerpt(&problem.format_pattern(pattern)), &verdict];
        Ok(svg::pattern(problem, pattern, *position, if self.has_title { &captions } else { &[] }))
    }

    /// The verdict, with so many of the [`FEATURES`] if those were asked for.
    fn in_words(&self, answer: &Answer, judged: &Judged, shown: usize) -> Result<String> {
        let verdict = judged.reason.as_ref().map_or("legal".to_owned(), |why| format!("illegal: {why}"));
        let text = |(name, value): (&&str, Value)| match value.as_f64()? {
            stroke if value.is_f64() => Some(format!("{name} {stroke:.4}")),
            _ => Some(format!("{name} {value}")),
        };
        Ok(if self.with_features {
            let features = FEATURES[..shown].iter().zip(features(answer.line, Some(judged))?);
            format!("{verdict}  {}", features.filter_map(text).join(", "))
        } else if answer.form == Form::Row {
            format!("{verdict}  line {}", answer.line)
        } else {
            verdict
        })
    }

    pub fn closing(&self) -> &'static str {
        if self.format == Format::Json && self.carried.is_some() { json::CLOSE_LIST } else { "" }
    }
}

/// A value for each of the [`FEATURES`]. An entry that is no pattern has only its line.
fn features(line: usize, judged: Option<&Judged>) -> Result<[Value; 9]> {
    let Some(Judged { problem, pattern, .. }) = judged else {
        return Ok(FEATURES.map(|name| (name == "line").then_some(line).into()));
    };
    let Features { knight_moves, overlaps, turns, crossings, stroke, .. } = problem.features(pattern)?;
    let [start, end] =
        [pattern.first(), pattern.last()].map(|dot| dot.map(|&dot| problem.number(dot)).into());
    let [knight_moves, overlaps, turns, crossings] =
        [knight_moves, overlaps, turns, crossings].map(Value::from);
    Ok([
        knight_moves,
        overlaps,
        turns,
        crossings,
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
    let mut names = ours.map(str::to_owned).collect_vec();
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
            let title = problem.to_string();
            let listed = audit.listed;
            let total = audit.total;
            format!("{title}\n{flaws}{verdict}: it has {listed} entries, for {total} patterns.\n")
        }
    }
}
