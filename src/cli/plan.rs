//! `lockcount plan`

use clap::Args;

use super::args::formats;
use super::console::print;
use super::count::CountFlags;
use crate::count::{Engine, Plan};
use crate::error::Result;
use crate::problem::Heading;
use crate::report::Format;
use crate::report::plan::Summary;
use crate::store::Subject;
use crate::study::by_dot::ByDotPlan;
use crate::study::counting::second_route;

/// Show how a count would run, and what it would cost, without counting
#[derive(Args)]
#[command(after_help = "\
It takes the flags of `count`, and --memory as given, so it can plan for another machine. Times are rough.

Examples:
  lockcount plan 6x6
  lockcount plan 6x6 --memory 6G
  lockcount plan 7x7 --memory 256G --format json")]
pub struct Command {
    /// The output format
    #[arg(long, default_value = "text", value_parser = formats(&[Format::Text, Format::Json]), ignore_case = true)]
    format: Format,
    #[command(flatten)]
    flags: CountFlags,
}

impl Command {
    pub fn run(self) -> Result<()> {
        let problem = self.flags.problem()?;
        let mut options = self.flags.options();
        if self.flags.results.is_some() {
            Subject::required(&problem)?;
        }
        if self.flags.checkpoint.is_some() {
            options.spare_modulus = true;
            options.engine.get_or_insert(Engine::Sweep);
        }
        let (plan, seconds, refusal) = match self.flags.endpoint()? {
            Some(endpoint) => {
                let by_dot = ByDotPlan::new(&problem, endpoint, &options)?;
                (by_dot.largest.clone(), by_dot.seconds(), by_dot.refusal())
            }
            None => {
                Plan::new(&problem, &options).map(|plan| (plan.clone(), plan.seconds(), plan.refusal()))?
            }
        };
        let mut summary = Summary { memory_bytes: plan.process_bytes(), plan, seconds, refusal };
        if self.flags.double_check && summary.refusal.is_none() {
            let recipe = summary.plan.sweep().map(|design| &design.recipe);
            match second_route(&problem, &options, summary.plan.engine(), recipe) {
                Err(refusal) => summary.refusal = Some(refusal.to_string()),
                Ok(options) => {
                    let second = Plan::new(&problem, &options)?;
                    summary.memory_bytes = summary.memory_bytes.max(second.process_bytes());
                    summary.seconds += second.seconds();
                    summary.refusal = second.refusal();
                }
            }
        }
        let heading = Heading::of(&problem);
        print(&if self.format == Format::Json { summary.json(&heading) } else { summary.text(&heading) })
    }
}
