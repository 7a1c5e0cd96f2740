//! `lockcount blockers`

use clap::Args;
use serde_json::json;

use super::args::{Place, Steps, formats, of_flag};
use super::console::print_all;
use crate::error::{Result, invalid};
use crate::geometry::Step;
use crate::input::dots::Numbering;
use crate::problem::Problem;
use crate::report::{self, Format};

const FORMATS: [Format; 3] = [Format::Text, Format::Json, Format::Csv];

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
        let pairs = sources
            .flat_map(|from| targets.clone().map(move |to| (from, to)))
            .filter(|(from, to)| from != to);
        let steps = pairs.map(|(from, to)| Ok((from, to, problem.step(from, to)?)));
        let listed = steps
            .filter(|step| one_step || !matches!(step, Ok((_, _, Step::Blockers(dots))) if dots.is_empty()));

        // A large grid has millions of steps, so each is printed as it is found.
        let listing = Listing::new(&problem, self.format);
        let lines = listed
            .enumerate()
            .map(|(nth, step)| step.map(|(from, to, step)| listing.line(nth, from, to, &step)));
        let closing = match self.format {
            Format::Json => report::json::CLOSE_LIST,
            Format::Text if !one_step => "A step that is not listed needs no dot visited first.\n",
            _ => "",
        };
        print_all([Ok(listing.opening())].into_iter().chain(lines).chain([Ok(closing.to_owned())]))
    }
}

struct Listing<'a> {
    problem: &'a Problem,
    format: Format,
    /// The grid, the rule and the constraints.
    question: [String; 3],
}

impl<'a> Listing<'a> {
    fn new(problem: &'a Problem, format: Format) -> Self {
        let question =
            [problem.layout().to_string(), problem.rule().to_string(), problem.describe_constraints()];
        Self { problem, format, question }
    }

    fn opening(&self) -> String {
        let [grid, rule, constraints] = &self.question;
        match self.format {
            Format::Json => report::json::open_list(
                &json!({ "grid": grid, "rule": rule, "constraints": constraints }),
                "steps",
            ),
            Format::Csv => "grid,rule,constraints,from,to,status,blockers\n".to_owned(),
            _ => {
                let (picture, separator) = (
                    report::counts::numbered_dots(self.problem, self.format),
                    if constraints.is_empty() { "" } else { ", " },
                );
                format!("{picture}{grid}, rule {rule}{separator}{constraints}\nfrom    to  blockers\n")
            }
        }
    }

    fn line(&self, nth: usize, from: usize, to: usize, step: &Step) -> String {
        let problem = self.problem;
        let (from, to) = (problem.number(from), problem.number(to));
        let (status, blockers) = match step {
            Step::Blockers(dots) if dots.is_empty() => ("no blockers", &dots[..]),
            Step::Blockers(dots) => ("blockers", &dots[..]),
            Step::Never => ("never legal", &[][..]),
        };
        match self.format {
            Format::Json => {
                let never_legal = *step == Step::Never;
                let blockers = (!never_legal)
                    .then(|| blockers.iter().map(|&dot| problem.number(dot)).collect::<Vec<_>>());
                report::json::list_item(
                    nth,
                    &json!({ "from": from, "to": to, "never_legal": never_legal, "blockers": blockers }),
                )
            }
            Format::Csv => {
                let own =
                    [from.to_string(), to.to_string(), status.to_owned(), problem.numbers(blockers, " ")];
                report::csv::row([&self.question[..], &own].concat())
            }
            _ if blockers.is_empty() => format!("{from:4}  {to:4}  {status}\n"),
            _ => format!("{from:4}  {to:4}  {}\n", problem.numbers(blockers, ", ")),
        }
    }
}
