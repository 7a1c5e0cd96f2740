//! `lockcount plan`

use clap::Args;
use serde_json::json;

use super::args::formats;
use super::console::print;
use super::count::CountFlags;
use crate::answer::Heading;
use crate::count::{Engine, Plan};
use crate::error::Result;
use crate::report::{self, Format};
use crate::store::Subject;
use crate::study::by_dot::ByDotPlan;
use crate::study::counting::second_route;
use crate::units::{bytes, duration};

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

/// The plan that needs the most memory, and what holds for all counts of the command together.
struct Summary {
    plan: Plan,
    memory_bytes: f64,
    seconds: f64,
    refusal: Option<String>,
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

/// A count of shards or bytes, which may be beyond any integer type.
fn whole(number: f64) -> serde_json::Value {
    if number < u64::MAX as f64 { (number as u64).into() } else { number.min(f64::MAX).into() }
}

impl Summary {
    fn json(&self, heading: &Heading) -> String {
        let design = self.plan.sweep();
        let fields = json!({
            "engine": self.plan.engine(),
            "word": self.plan.word(),
            "passes": design.map_or(1, |design| design.recipe.moduli.len()),
            "spare_modulus": design.is_some_and(|design| design.spare),
            "cut": design.map_or(0, |design| design.recipe.split.cut.len()),
            "cut_work_factor": design.map_or(1.0, |design| design.cut_growth),
            "shards": whole(design.map_or(1.0, |design| design.shards)),
            "threads": self.plan.threads(),
            "memory_bytes": whole(self.memory_bytes),
            "seconds": self.seconds.min(f64::MAX),
            "refusal": self.refusal,
        });
        report::json::render(&report::json::merged(report::json::heading(heading), fields))
    }

    fn text(&self, heading: &Heading) -> String {
        let mut lines = vec![("engine", self.plan.engine().to_string()), ("word", self.plan.word())];
        match self.plan.sweep() {
            None => lines.push(("passes", "1".to_owned())),
            Some(design) => {
                let spare = if design.spare { ", one of them with a spare modulus" } else { "" };
                lines.push(("passes", format!("{}{spare}", design.recipe.moduli.len())));
                let cut = match design.recipe.split.cut.len() {
                    0 => "none".to_owned(),
                    dots => format!("{dots} dots, which makes {:.1} times the work", design.cut_growth),
                };
                let longest = duration(design.longest_shard_seconds);
                lines.extend([
                    ("cut", cut),
                    ("shards", format!("{:.0}, the longest about {longest}", design.shards)),
                ]);
            }
        }
        lines.push(("memory", format!("{} at the peak", bytes(self.memory_bytes))));
        lines.push((
            "time",
            format!("about {} with --threads {}", duration(self.seconds), self.plan.threads()),
        ));
        let lines: String = lines.into_iter().map(|(name, value)| format!("{name:8}{value}\n")).collect();
        let refusal =
            self.refusal.as_ref().map(|refusal| format!("\n`count` would refuse this here:\n{refusal}\n"));
        format!("{}\n{lines}{}", heading.title, refusal.unwrap_or_default())
    }
}
