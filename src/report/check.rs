//! Verdicts on patterns, each written as it comes, and the audit of a whole list.

use serde_json::Value;

use super::json::{self, CLOSE_LIST, object};
use super::{Format, Style, csv, svg};
use crate::error::Result;
use crate::input::text::excerpt;
use crate::problem::{Features, Heading, Problem};
use crate::study::audit::{Audit, Flaws};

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
    problem: &'a Problem,
    question: [String; 5],
    format: Format,
    has_title: bool,
    with_features: bool,
    csv: csv::Lines,
    written: usize,
}

impl<'a> Verdicts<'a> {
    pub fn new(problem: &'a Problem, Style { format, has_title, .. }: Style, with_features: bool) -> Self {
        Self {
            problem,
            question: csv::question(&Heading::of(problem)),
            format,
            has_title,
            with_features,
            csv: csv::Lines::new(),
            written: 0,
        }
    }

    pub fn opening_and_closing(&self) -> (String, String) {
        let features: String = self.features(None).iter().map(|(name, _)| format!(",{name}")).collect();
        match self.format {
            Format::Json => {
                (json::heading(&Heading::of(self.problem)).open_list("patterns"), CLOSE_LIST.to_owned())
            }
            Format::Csv => (
                format!("grid,rule,constraints,min_length,max_length,pattern,legal,reason{features}\n"),
                String::new(),
            ),
            _ => Default::default(),
        }
    }

    /// The name of each feature that is shown, with its value if there is a pattern.
    fn features(&self, of: Option<Features>) -> Vec<(&'static str, Value)> {
        let features = [
            ("knight_moves", of.map(|of| of.knight_moves).into()),
            ("overlaps", of.map(|of| of.overlaps).into()),
            ("turns", of.map(|of| of.turns).into()),
            ("crossings", of.map(|of| of.crossings).into()),
            ("stroke", of.map(|of| of.stroke).into()),
        ];
        if self.with_features { features.into() } else { Vec::new() }
    }

    pub fn line(&mut self, checked: &Checked) -> Result<String> {
        let measured = checked
            .pattern()
            .filter(|_| self.with_features)
            .map(|pattern| self.problem.features(pattern))
            .transpose()?;
        let features = self.features(measured);
        let mut verdict = checked.verdict();
        if let Some(Features { knight_moves, overlaps, turns, crossings, stroke }) = measured {
            verdict += &format!(
                "  knight_moves {knight_moves}, overlaps {overlaps}, turns {turns}, crossings {crossings}, stroke {stroke:.4}"
            );
        }
        let pattern = checked.pattern().map(|pattern| self.problem.format_pattern(pattern));
        let (legal, reason) = match checked {
            Checked::Legal(_) => (Some(true), None),
            Checked::Illegal(.., reason) => (Some(false), Some(reason.clone())),
            Checked::Unread(_) => (None, Some(checked.verdict())),
        };
        self.written += 1;
        Ok(match self.format {
            Format::Json => object! { "pattern": pattern, "legal": legal, "reason": reason }
                .and(json::Json::Object(
                    features.into_iter().map(|(name, value)| (name, value.into())).collect(),
                ))
                .list_item(self.written - 1),
            Format::Csv => {
                let own =
                    [pattern, legal.map(|legal| legal.to_string()), reason].map(Option::unwrap_or_default);
                let features = features
                    .into_iter()
                    .map(|(_, value)| if value.is_null() { String::new() } else { value.to_string() });
                self.csv.line(self.question.iter().cloned().chain(own).chain(features))
            }
            Format::Svg => {
                let fault = if let Checked::Illegal(_, position, _) = checked { *position } else { None };
                let captions = [self.problem.describe(), excerpt(&pattern.unwrap_or_default()), verdict];
                svg::pattern(
                    self.problem,
                    checked.pattern().unwrap_or_default(),
                    fault,
                    &captions[if self.has_title { 0 } else { 3 }..],
                )
            }
            _ => format!("{}{}\n", pattern.map(|pattern| pattern + "  ").unwrap_or_default(), verdict),
        })
    }
}

pub fn audit(problem: &Problem, audit: &Audit, format: Format) -> String {
    let heading = Heading::of(problem);
    let kinds = audit.flaws();
    match format {
        Format::Json => {
            let flaws =
                |flaws: &Flaws| object! { "count": flaws.count.to_string(), "first": flaws.first.clone() };
            let sizes = object! { "total": audit.total.to_string(), "listed": audit.listed.to_string(), "complete": audit.is_complete() };
            let kinds = json::Json::Object(kinds.map(|(kind, found)| (kind, flaws(found))).into());
            json::heading(&heading).and(sizes).and(kinds).render()
        }
        Format::Csv => {
            let (mut lines, question) = (csv::Lines::new(), csv::question(&heading));
            let line = |(kind, found): (&str, &Flaws)| {
                lines.line(question.iter().chain(&[
                    kind.to_owned(),
                    found.count.to_string(),
                    found.first.join("; "),
                ]))
            };
            "grid,rule,constraints,min_length,max_length,flaw,entries,first\n".to_owned()
                + &kinds.map(line).concat()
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
            let (title, listed, total) = (heading.title(), audit.listed, audit.total);
            format!(
                "{title}\n{}The list is {verdict}: it has {listed} entries, for {total} patterns.\n",
                kinds.map(lines).concat()
            )
        }
    }
}
