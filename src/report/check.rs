//! Verdicts on patterns, each written as it comes, and the audit of a whole list.

use super::json::{self, CLOSE_LIST, object};
use super::{Format, csv, svg};
use crate::input::text::excerpt;
use crate::problem::{Heading, Problem};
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
    csv: csv::Lines,
    written: usize,
}

impl<'a> Verdicts<'a> {
    pub fn new(problem: &'a Problem, format: Format) -> Self {
        Self {
            problem,
            question: csv::question(&Heading::of(problem)),
            format,
            csv: csv::Lines::new(),
            written: 0,
        }
    }

    pub fn opening_and_closing(&self) -> (String, String) {
        match self.format {
            Format::Json => {
                (json::heading(&Heading::of(self.problem)).open_list("patterns"), CLOSE_LIST.to_owned())
            }
            Format::Csv => (
                "grid,rule,constraints,min_length,max_length,pattern,legal,reason\n".to_owned(),
                String::new(),
            ),
            _ => Default::default(),
        }
    }

    pub fn line(&mut self, checked: &Checked) -> String {
        let pattern = checked.pattern().map(|pattern| self.problem.format_pattern(pattern));
        let (legal, reason) = match checked {
            Checked::Legal(_) => (Some(true), None),
            Checked::Illegal(.., reason) => (Some(false), Some(reason.clone())),
            Checked::Unread(_) => (None, Some(checked.verdict())),
        };
        self.written += 1;
        match self.format {
            Format::Json => {
                object! { "pattern": pattern, "legal": legal, "reason": reason }.list_item(self.written - 1)
            }
            Format::Csv => {
                let own =
                    [pattern, legal.map(|legal| legal.to_string()), reason].map(Option::unwrap_or_default);
                self.csv.line(self.question.iter().chain(&own))
            }
            Format::Svg => {
                let fault = if let Checked::Illegal(_, position, _) = checked { *position } else { None };
                let captions =
                    [self.problem.describe(), excerpt(&pattern.unwrap_or_default()), checked.verdict()];
                svg::pattern(self.problem, checked.pattern().unwrap_or_default(), fault, &captions)
            }
            _ => format!(
                "{}{}\n",
                pattern.map(|pattern| pattern + "  ").unwrap_or_default(),
                checked.verdict()
            ),
        }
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
