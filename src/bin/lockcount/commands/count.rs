//! `lockcount count`, and `lockcount plan`, which takes the same flags and counts nothing.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use lockcount::{Counts, Error, Memory, Plan, Question, Result, Seconds};

use super::args::{Classes, Fallbacks, Place, QuestionFlags, ResourceFlags, TableFlags, formats};
use super::console::{Quiet, print};
use super::style::{StyleFlags, print_table};
use super::submit;
use crate::records::{Results, Subject};
use crate::refusal::{advice, known};
use crate::report::{self, Format, Style};
use crate::table::tabulate::Tabulation;
use crate::table::{ResultTable, Series};

const DAY: u64 = 24 * 3600;
const ANNOUNCE_SECONDS: f64 = 3.0;
const SUGGEST_CHECKPOINT_SECONDS: f64 = 600.0;

/// The flags that `count` and `plan` share.
#[derive(Args)]
struct CountFlags {
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    table: TableFlags,
    /// Keep each finished shard in DIR, and resume from there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Save the counts as a record in DIR, or compare them with the record there
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,
    /// Count a second time with another engine or other settings, and compare
    #[arg(long)]
    double_check: bool,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    question: QuestionFlags,
    #[command(flatten)]
    classes: Classes,
    #[command(flatten)]
    resources: ResourceFlags,
}

impl CountFlags {
    /// With `is_anywhere`, more memory or threads than this machine has describe another machine.
    fn plan(&self, is_anywhere: bool) -> Result<Plan> {
        let problem = self.question.about(self.place.layout()?)?.up_to_symmetry(self.classes.up_to_symmetry);
        let question = Question::new(&problem, &self.table.by)?.with_share_if(self.table.share);
        if self.results.is_some() {
            Destination::subject(&question)?;
        }
        let mut options = self.resources.options(Some(DAY)).double_check(self.double_check);
        if let Some(folder) = &self.checkpoint {
            options = options.checkpoint(folder);
        }
        if is_anywhere && let Some(bytes) = options.get_memory() {
            let threads = options.get_threads();
            let (cores, memory) = options.get_machine();
            if bytes as f64 > memory.free || threads > cores {
                options = options.machine(threads, Memory::BOUNDLESS);
            }
        }
        Plan::of(&question, &options)
    }

    /// The answer as a cell of a table would have it: from the records, or by estimate.
    fn as_in_a_table(&self, question: &Question, fallbacks: &Fallbacks) -> Result<ResultTable> {
        let results = self.results.as_deref().map(Results::at);
        let tabulation = Tabulation {
            options: &self.resources.options(Some(DAY)).double_check(self.double_check),
            results: results.as_ref(),
            takes_recorded: fallbacks.recorded,
            wants_short_lengths: false,
            with_baseline: question.has_share(),
            baseline: None,
            estimate_seed: fallbacks.seed(),
        };
        let question = question.clone().with_share_if(false);
        let series = self.quiet.watch("counting", |progress| tabulation.run(vec![question], progress))?;
        Ok(ResultTable { series, grids: None })
    }

    /// Fails if a flag would do nothing, since the answer comes from a record.
    fn refuse_what_needs_a_count(&self) -> Result<()> {
        let flags = [
            ("--results", self.results.is_some()),
            ("--double-check", self.double_check),
            ("--checkpoint", self.checkpoint.is_some()),
        ];
        if let Some((flag, _)) = flags.into_iter().find(|&(_, is_given)| is_given) {
            invalid!(
                "--recorded takes this answer from a record, and {flag} needs a count; drop one of them"
            );
        }
        Ok(())
    }

    /// Why the count would not start, and what would work instead.
    fn refusal(&self, plan: &Plan) -> Option<String> {
        advice::explain(plan).or_else(|| {
            let results = Results::at(self.results.as_deref()?);
            Some(results.counts(&Subject::of(plan.question().problem())?).err()?.to_string())
        })
    }
}

/// Count the patterns exactly, by length
#[derive(Args)]
#[command(after_help = "\
--time-limit defaults to 24h. A count that is planned above it is refused; one that has started is never stopped.

Examples:
  lockcount 3x3
  lockcount 7x7 --recorded --estimate
  lockcount count 10x10 --max-length 6 --format json
  lockcount count 4x4 --prefix 1-2-3 --by end
  lockcount count 4x4 --by length,turns
  lockcount count 4x4 --where knight-moves=1.. --where turns=..4 --share
  lockcount count 6x6 --checkpoint six --results results")]
pub struct Command {
    #[command(flatten)]
    flags: CountFlags,
    #[command(flatten)]
    fallbacks: Fallbacks,
    #[command(flatten)]
    style: StyleFlags,
}

/// Where the counts of one question will be recorded. It is tested before they are computed.
pub struct Destination(Results, Subject);

impl Destination {
    fn subject(question: &Question) -> Result<Subject> {
        if question.is_table() {
            let axis = question.axes().join(",");
            invalid!("a record holds counts by length, and not by {axis}; drop --results or --by");
        }
        Subject::required(question.problem())
    }

    pub fn prepare(folder: Option<&Path>, question: &Question) -> Result<Option<Self>> {
        let Some(folder) = folder else { return Ok(None) };
        let results = Results::at(folder);
        let subject = Self::subject(question)?;
        results.prepare()?;
        results.counts(&subject)?;
        Ok(Some(Self(results, subject)))
    }
}

/// Records the counts and prints them. They are printed even if they cannot be recorded, unless a
/// record contradicts them.
pub fn deliver(
    question: &Question,
    counts: &Counts,
    destination: Option<Destination>,
    style: Style,
    quiet: Quiet,
) -> Result<()> {
    let saved = destination.map_or(Ok(()), |Destination(results, subject)| results.save(&subject, counts));
    if !saved.as_ref().is_err_and(|cause| matches!(cause, Error::CheckFailed(_))) {
        print_table(&ResultTable::of_one(Series::exact(question, counts)), style, quiet)?;
    }
    saved
}

impl Command {
    pub fn run(self) -> Result<()> {
        let flags = self.flags;
        let style = self.style.style(false)?;
        self.style.admit_shares(flags.table.share)?;
        let plan = flags.plan(false)?;
        let quiet = flags.quiet;
        let question = self.style.binned(plan.question())?;
        // To read the records takes longer than many counts do.
        let record = LazyCell::new(|| known::recorded(&question));
        let is_on_record = || record.as_ref().is_some_and(|series| series.total.exact().is_some());
        let takes_record = self.fallbacks.recorded && record.is_some();
        if takes_record && (is_on_record() || advice::is_too_large(&plan)) {
            flags.refuse_what_needs_a_count()?;
            return print_table(&flags.as_in_a_table(&question, &self.fallbacks)?, style, quiet);
        } else if self.fallbacks.estimate && advice::is_too_large(&plan) {
            return print_table(&flags.as_in_a_table(&question, &self.fallbacks)?, style, quiet);
        }
        let destination = Destination::prepare(flags.results.as_deref(), &question)?;
        if let Some(refusal) = flags.refusal(&plan) {
            let known = advice::is_too_large(&plan).then(|| known::describe(&question, record.as_ref()));
            return Err(Error::Refused([refusal].into_iter().chain(known.flatten()).join("\n")));
        }
        flags.checkpoint.as_deref().map_or(Ok(()), submit::require_free_names)?;
        for job in plan.open_jobs()? {
            submit::write_script_if_absent(&job)?;
        }
        if plan.summary().seconds > ANNOUNCE_SECONDS {
            quiet.note(&format!("This is planned to take about {}.", Seconds(plan.summary().seconds)));
            if is_on_record() {
                quiet.note("The answer is on record, and --recorded prints it at once.");
            }
        }
        if flags.checkpoint.is_some() && plan.summary().saves_only_at_the_end {
            quiet.note("This count is one shard, so the checkpoint saves it only at the end.");
        } else if flags.checkpoint.is_none()
            && plan.config().is_divisible()
            && plan.summary().seconds > SUGGEST_CHECKPOINT_SECONDS
        {
            quiet.note("With --checkpoint DIR it could resume after an interruption.");
        }
        if question.problem().lengths().is_empty() {
            quiet.note("There are no patterns: the grid has fewer dots than --min-length.");
        }
        let counts = quiet.watch("counting", |progress| plan.run(progress))?;
        if let Some((second, _)) = plan.double_check() {
            quiet.note(&format!("The double check agrees, by {second}."));
        }
        deliver(&question, &counts, destination, style, quiet)
    }
}

/// Show how a count would run, and what it would cost, without counting
#[derive(Args)]
#[command(after_help = "\
It takes the flags of `count`. More --memory or --threads than this machine has describe another machine. Times are rough.

Examples:
  lockcount plan 6x6
  lockcount plan 6x6 --memory 6G
  lockcount plan 7x7 --memory 256G --format json")]
pub struct PlanCommand {
    /// The output format
    #[arg(long, default_value = "text", value_parser = formats(&[Format::Text, Format::Json]), ignore_case = true)]
    format: Format,
    #[command(flatten)]
    flags: CountFlags,
}

impl PlanCommand {
    pub fn run(self) -> Result<()> {
        let plan = self.flags.plan(true)?;
        let refusal = self.flags.refusal(&plan);
        print(&report::plan::render(&plan, refusal, self.format))
    }
}
