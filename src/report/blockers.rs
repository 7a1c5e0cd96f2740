//! The steps of a layout. A large grid has millions, so each is written as it is found.

use super::json::{CLOSE_LIST, object};
use super::{Format, counts, csv};
use crate::geometry::Step;
use crate::problem::{Heading, Problem};

pub struct Listing<'a> {
    problem: &'a Problem,
    heading: Heading,
    format: Format,
    csv: csv::Lines,
    written: usize,
}

impl<'a> Listing<'a> {
    pub fn new(problem: &'a Problem, format: Format) -> Self {
        Self { problem, heading: Heading::of(problem), format, csv: csv::Lines::new(), written: 0 }
    }

    pub fn opening(&self) -> String {
        let Heading { grid, rule, constraints, .. } = &self.heading;
        match self.format {
            Format::Json => object! { "grid": &**grid, "rule": rule.name(), "constraints": &**constraints }
                .open_list("steps"),
            Format::Csv => "grid,rule,constraints,from,to,status,blockers\n".to_owned(),
            _ => {
                let picture = counts::numbered_dots(self.problem, self.format);
                let separator = if constraints.is_empty() { "" } else { ", " };
                format!("{picture}{grid}, rule {rule}{separator}{constraints}\nfrom    to  blockers\n")
            }
        }
    }

    pub fn line(&mut self, from: usize, to: usize, step: &Step) -> String {
        let Self { problem, heading, .. } = self;
        let (from, to) = (problem.number(from), problem.number(to));
        let (status, blockers) = match step {
            Step::Blockers(dots) if dots.is_empty() => ("no blockers", &dots[..]),
            Step::Blockers(dots) => ("blockers", &dots[..]),
            Step::Never => ("never legal", &[][..]),
        };
        self.written += 1;
        match self.format {
            Format::Json => {
                let never_legal = *step == Step::Never;
                let numbers = (!never_legal)
                    .then(|| blockers.iter().map(|&dot| problem.number(dot)).collect::<Vec<_>>());
                object! { "from": from, "to": to, "never_legal": never_legal, "blockers": numbers }
                    .list_item(self.written - 1)
            }
            Format::Csv => {
                let own =
                    [from.to_string(), to.to_string(), status.to_owned(), problem.numbers(blockers, " ")];
                self.csv.line(csv::question(heading)[..3].iter().chain(&own))
            }
            _ if blockers.is_empty() => format!("{from:4}  {to:4}  {status}\n"),
            _ => format!("{from:4}  {to:4}  {}\n", problem.numbers(blockers, ", ")),
        }
    }

    pub fn closing(&self, is_one_step: bool) -> String {
        match self.format {
            Format::Json => CLOSE_LIST,
            Format::Text if !is_one_step => "A step that is not listed needs no dot visited first.\n",
            _ => "",
        }
        .to_owned()
    }
}
