//! `lockcount blockers`

use clap::Args;
use serde_json::{Value, json};

use super::args::{Place, Steps, formats, of_flag};
use super::console::print;
use crate::error::{Result, invalid};
use crate::geometry::Step;
use crate::input::dots::Numbering;
use crate::problem::Problem;
use crate::report::{self, Column, Format, Table};

const FORMATS: [Format; 5] = [Format::Text, Format::Json, Format::Csv, Format::Markdown, Format::Latex];
/// All steps are listed on up to this many dots. Their number grows with its square.
const MOST_LISTED_DOTS: usize = 625;

/// Show the dots that must be visited before a step is legal
#[derive(Args)]
#[command(after_help = "\
With --from and --to it describes that step. Otherwise it lists the steps that have blockers or are never \
legal; every step that is not listed has no blockers.

Examples:
  lockcount blockers 4x4
  lockcount blockers 5x5 --from 5 --to 1
  lockcount blockers 3x5 --rule lineageos --format json")]
pub struct Command {
    #[command(flatten)]
    place: Place,
    /// Only steps from this dot
    #[arg(long, value_name = "DOT")]
    from: Option<usize>,
    /// Only steps to this dot
    #[arg(long, value_name = "DOT")]
    to: Option<usize>,
    /// The output format
    #[arg(long, default_value = "text", value_parser = formats(&FORMATS), ignore_case = true)]
    format: Format,
    #[command(flatten)]
    steps: Steps,
}

impl Command {
    pub fn run(self) -> Result<()> {
        let problem = self.steps.builder(self.place.layout()?)?.build()?;
        let (layout, dots) = (problem.layout(), problem.layout().dots());
        let numbering = Numbering { layout, first: self.steps.first_number() };
        let chosen = |flag, number: Option<usize>| {
            number
                .map_or(Ok(0..dots), |number| of_flag(flag, numbering.index(number)).map(|dot| dot..dot + 1))
        };
        let (sources, targets) = (chosen("--from", self.from)?, chosen("--to", self.to)?);
        let one_step = self.from.is_some() && self.to.is_some();
        if one_step && self.from == self.to {
            invalid!("--from and --to are the same dot; a step joins two different ones");
        }
        if sources.len().min(targets.len()) > MOST_LISTED_DOTS {
            invalid!(
                "all steps are listed on up to {MOST_LISTED_DOTS} dots, and {layout} has {dots}; add --from or --to"
            );
        }
        let mut steps = Vec::new();
        for (from, to) in
            sources.flat_map(|from| targets.clone().map(move |to| (from, to))).filter(|(from, to)| from != to)
        {
            match problem.step(from, to)? {
                Step::Blockers(blockers) if blockers.is_empty() && !one_step => {}
                step => steps.push((from, to, step)),
            }
        }
        match self.format {
            Format::Json => print(&as_json(&problem, &steps)),
            Format::Csv => print(&report::csv::table(&as_table(&problem, &steps, true))),
            format => {
                let mut table = as_table(&problem, &steps, false);
                table
                    .notes
                    .extend((!one_step).then(|| "Every step that is not listed has no blockers.".to_owned()));
                print(&(report::counts::numbered_dots(&problem, format) + &report::render(&table, format)))
            }
        }
    }
}

fn as_json(problem: &Problem, steps: &[(usize, usize, Step)]) -> String {
    let step = |(from, to, step): &(usize, usize, Step)| {
        let blockers = match step {
            Step::Blockers(blockers) => {
                Some(blockers.iter().map(|&dot| problem.number(dot)).collect::<Vec<_>>())
            }
            Step::Never => None,
        };
        json!({ "from": problem.number(*from), "to": problem.number(*to), "never_legal": blockers.is_none(), "blockers": blockers })
    };
    report::json::render(&json!({
        "grid": problem.layout().to_string(),
        "rule": problem.rule().to_string(),
        "constraints": problem.describe_constraints(),
        "steps": steps.iter().map(step).collect::<Value>(),
    }))
}

/// With `flat`, each row states the question, and the blockers' cell holds nothing but numbers.
fn as_table(problem: &Problem, steps: &[(usize, usize, Step)], flat: bool) -> Table {
    let question = [problem.layout().to_string(), problem.rule().to_string(), problem.describe_constraints()];
    let row = |(from, to, step): &(usize, usize, Step)| {
        let (status, blockers) = match step {
            Step::Blockers(blockers) if blockers.is_empty() => ("no blockers", String::new()),
            Step::Blockers(blockers) => {
                ("blockers", problem.numbers(blockers, if flat { " " } else { ", " }))
            }
            Step::Never => ("never legal", String::new()),
        };
        let ends = [from, to].map(|&dot| problem.number(dot).to_string());
        match flat {
            true => [&question[..], &ends, &[status.to_owned(), blockers]].concat(),
            false => [&ends[..], &[if blockers.is_empty() { status.to_owned() } else { blockers }]].concat(),
        }
    };
    let columns = match flat {
        true => {
            ["grid", "rule", "constraints", "from", "to", "status", "blockers"].map(Column::Words).to_vec()
        }
        false => vec![Column::Numbers("from"), Column::Numbers("to"), Column::Words("blockers")],
    };
    let title = format!("{}, rule {}, {}", question[0], question[1], question[2])
        .trim_end_matches([',', ' '])
        .to_owned();
    Table { title, columns, rows: steps.iter().map(row).collect(), ..Table::default() }
}
