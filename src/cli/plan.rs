//! `lockcount plan`

use clap::Args;

use super::args::formats;
use super::console::{as_flag, print};
use super::count::CountFlags;
use crate::error::Result;
use crate::report::{self, Format};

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
        let plan = self.flags.plan()?;
        let refusal = self.flags.refusal(&plan).map(|why| why.worded(as_flag));
        print(&report::plan::render(&plan, refusal, self.format))
    }
}
