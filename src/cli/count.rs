//! `lockcount count`

use std::path::{Path, PathBuf};

use clap::Args;

use super::args::{Means, Place, Question, Quiet, formats, one_of};
use super::console::print;
use crate::answer::Answer;
use crate::count::{Counts, Options};
use crate::error::{Error, Result, invalid};
use crate::problem::By;
use crate::problem::Problem;
use crate::report::{self, Format};
use crate::store::{Results, Route, Subject};
use crate::study::by_dot::ByDotPlan;
use crate::study::counting::Counting;

const DAY: u64 = 24 * 3600;
const SUGGEST_CHECKPOINT_SECONDS: f64 = 600.0;

/// The flags that `count` and `plan` share.
#[derive(Args)]
pub struct CountFlags {
    #[command(flatten)]
    place: Place,
    /// Give a table by length, by first dot or by last dot
    #[arg(long, ignore_case = true, value_parser = one_of(vec![("length", ByChoice(None)), ("start", ByChoice(Some(By::Start))), ("end", ByChoice(Some(By::End)))]))]
    by: Option<ByChoice>,
    /// Keep each finished shard in DIR, and resume from there
    #[arg(long, value_name = "DIR")]
    pub checkpoint: Option<PathBuf>,
    /// Save the counts as a record in DIR, or compare them with the record there
    #[arg(long, value_name = "DIR")]
    pub results: Option<PathBuf>,
    /// Count a second time by another route, and compare
    #[arg(long)]
    pub double_check: bool,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    means: Means,
}

#[derive(Clone, Copy)]
struct ByChoice(Option<By>);

impl CountFlags {
    pub fn problem(&self) -> Result<Problem> {
        self.question.about(self.place.layout()?)
    }

    pub fn options(&self) -> Options {
        self.means.options(Some(DAY))
    }

    pub fn endpoint(&self) -> Result<Option<By>> {
        let endpoint = self.by.and_then(|by| by.0);
        if endpoint.is_some() && (self.checkpoint.is_some() || self.results.is_some() || self.double_check) {
            invalid!(
                "a table by dot is several counts, so --checkpoint, --results and --double-check do not apply; use --start or --end for one of them"
            );
        }
        Ok(endpoint)
    }
}

/// Count the patterns exactly, by length
#[derive(Args)]
#[command(after_help = "\
--time-limit defaults to 24h. A count that is planned above it is refused; one that has started is never stopped.

Examples:
  lockcount 3x3
  lockcount count 10x10 --max-length 6 --format json
  lockcount count 4x4 --prefix 1-2-3 --by end
  lockcount count 6x6 --checkpoint six --results results")]
pub struct Command {
    #[arg(long, default_value = "text", value_parser = formats(&Format::ALL), ignore_case = true, help = "The output format")]
    format: Format,
    #[command(flatten)]
    flags: CountFlags,
}

/// Where the counts of one question will be recorded. It is tested before they are computed.
pub struct Destination(Results, Subject);

impl Destination {
    pub fn prepare(folder: &Path, problem: &Problem) -> Result<Self> {
        let (results, subject) = (Results::at(folder), Subject::required(problem)?);
        results.prepare()?;
        results.read(&results.path(&subject))?;
        Ok(Self(results, subject))
    }
}

/// Records the counts and prints them. They are printed even if they cannot be recorded, unless a
/// record contradicts them.
pub fn deliver(
    problem: &Problem,
    counts: &Counts,
    second: Option<&Counts>,
    destination: Option<Destination>,
    format: Format,
) -> Result<()> {
    let double_check = second.map(|second| Route::of(&second.provenance));
    let saved = destination
        .map_or(Ok(()), |Destination(results, subject)| results.save(&subject, counts, double_check));
    if !matches!(saved, Err(Error::CheckFailed(_))) {
        print(&report::counts::by_length(problem, &Answer::exact(problem, counts), format))?;
    }
    saved
}

impl Command {
    pub fn run(self) -> Result<()> {
        let Self { flags, format } = self;
        let (problem, options, quiet) = (flags.problem()?, flags.options(), flags.quiet);
        if let Some(endpoint) = flags.endpoint()? {
            let plan = ByDotPlan::new(&problem, endpoint, &options)?;
            let by_dot = quiet.watch("counting", |progress| plan.run(progress))?;
            return print(&report::counts::by_dot(&problem, &by_dot, format));
        }
        let destination =
            flags.results.as_deref().map(|folder| Destination::prepare(folder, &problem)).transpose()?;
        let counting = Counting::new(&problem, &options, flags.checkpoint.as_deref(), flags.double_check)?;
        if counting.seconds_at_risk() > SUGGEST_CHECKPOINT_SECONDS {
            quiet.note("This will take over ten minutes. With --checkpoint DIR it could resume after an interruption.");
        }
        if problem.lengths().is_empty() && format != Format::Text {
            quiet.note("There are no patterns: the grid has fewer dots than --min-length.");
        }
        let (counts, second) = quiet.watch("counting", |progress| counting.run(progress))?;
        if let Some(second) = &second {
            let route = if second.provenance.engine == counts.provenance.engine {
                "with other moduli and another split"
            } else {
                "instead"
            };
            quiet.note(&format!(
                "The double check agrees, by the {} engine {route}.",
                second.provenance.engine
            ));
        }
        deliver(&problem, &counts, second.as_ref(), destination, format)
    }
}
