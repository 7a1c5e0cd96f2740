//! `lockcount blockers`

use clap::Args;
use lockcount::{Result, Step};

use super::args::{Place, StepFlags, formats, of_flag};
use super::console::print_all;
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
    steps: StepFlags,
}

impl Command {
    pub fn run(self) -> Result<()> {
        let problem = self.steps.about(self.place.layout()?)?;
        let dots = problem.dots();
        let chosen = |flag, number: Option<usize>| {
            number.map_or(Ok(0..dots), |number| of_flag(flag, problem.index(number)).map(|dot| dot..dot + 1))
        };
        let sources = chosen("--from", self.from)?;
        let targets = chosen("--to", self.to)?;
        let one_step = self.from.is_some() && self.to.is_some();
        if one_step && self.from == self.to {
            invalid!("--from and --to are the same dot; a step joins two different ones");
        }
        let pairs = sources
            .flat_map(|from| targets.clone().map(move |to| (from, to)))
            .filter(|(from, to)| from != to);
        let steps =
            pairs.map(|(from, to)| (from, to, problem.step(from, to).expect("both dots are on the layout")));
        let listed = steps.filter(|(.., step)| one_step || *step != Step::Blockers(vec![]));
        print_all(report::blockers::render(&problem, listed, !one_step, self.format).map(Ok))
    }
}
