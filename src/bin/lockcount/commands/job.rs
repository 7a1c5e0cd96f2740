//! `lockcount job`

use std::path::{Path, PathBuf};

use clap::{ArgAction, Args, Subcommand};
use itertools::Itertools;
use lockcount::{By, Error, Job, JobStatus, Memory, Options, Plan, Question, Result, Seconds, parse_ranges};

use super::args::{Classes, Place, QuestionFlags, ResourceFlags, axes, formats, of_flag, size, threads};
use super::console::{Quiet, print};
use super::count::{Destination, deliver};
use super::style::StyleFlags;
use super::submit;
use crate::input::text;
use crate::refusal::advice;
use crate::report::{self, Format};

/// Enough for a million shards.
const MAX_LIST_MEBIBYTES: u64 = 16;

/// Spread a long count over Slurm, GNU parallel or any other scheduler
#[derive(Args)]
#[command(after_help = "\
Examples:
  lockcount job init 6x6 --dir six --memory 4G
  six/submit.sh --partition=long
  lockcount job pending six | parallel -j 2 lockcount job run six --shard {}
  lockcount job merge six")]
pub struct Command {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Write a job, and its submit.sh for Slurm
    #[command(after_help = "\
--memory and --threads describe the nodes, and not this machine. --time-limit has no default: if it is given, \
the count is divided until a shard fits it with a margin. With --dir alone, it writes the submit.sh of an existing job anew.

Examples:
  lockcount job init 6x6 --dir six --memory 4G
  lockcount job init 6x7 --dir big --memory 200G --threads 32 --time-limit 12h
  lockcount job init 7x7 --max-length 13 --by turns --double-check --dir turns --memory 32G
  lockcount job init --dir six")]
    Init(Box<Init>),
    /// Run shards, and skip those that are finished
    #[command(
        after_help = "Examples:\n  lockcount job run six\n  lockcount job run six --shard 0,5..9 --threads 2"
    )]
    Run {
        /// The job's folder
        dir: PathBuf,
        /// The shards to run, numbered from 0, or - for those on stdin, one a line [default: all]
        #[arg(long, value_name = "SET")]
        shard: Option<String>,
        /// Threads to use [default: as the job was made]
        #[arg(long, value_name = "N", value_parser = threads)]
        threads: Option<usize>,
        /// The most memory for a shard's tables, such as 8G [default: all that is free]
        #[arg(long, value_name = "SIZE", value_parser = size)]
        memory: Option<u64>,
        #[command(flatten)]
        quiet: Quiet,
    },
    /// Show how far a job has come
    #[command(after_help = "Examples:\n  lockcount job status six\n  lockcount job status six --format json")]
    Status {
        /// The job's folder
        dir: PathBuf,
        /// The output format
        #[arg(long, default_value = "text", value_parser = formats(&[Format::Text, Format::Json]), ignore_case = true)]
        format: Format,
    },
    /// Print the shards that are still to be run, one a line
    #[command(
        after_help = "Examples:\n  lockcount job pending six | parallel -j 2 lockcount job run six --shard {}"
    )]
    Pending {
        /// The job's folder
        dir: PathBuf,
    },
    /// Audit the shards, and print what `count` would
    #[command(
        after_help = "Examples:\n  lockcount job merge six\n  lockcount job merge six --format json --results results"
    )]
    Merge {
        /// The job's folder
        dir: PathBuf,
        /// Save the counts as a record in DIR, or compare them with the record there
        #[arg(long, value_name = "DIR")]
        results: Option<PathBuf>,
        #[command(flatten)]
        quiet: Quiet,
        #[command(flatten)]
        style: StyleFlags,
    },
}

#[derive(Args)]
#[command(mut_group("Place", |group| group.required(false)))]
struct Init {
    #[command(flatten)]
    place: Place,
    /// The folder to write the job in
    #[arg(long)]
    dir: PathBuf,
    /// Make a table by length, by first or last dot, or by a feature; or by two of these, such as length,turns
    #[arg(long, ignore_case = true, value_parser = axes(), value_delimiter = ',', action = ArgAction::Set)]
    by: Vec<By>,
    /// Add the share that is left of the patterns without constraints, and the bits lost
    #[arg(long)]
    share: bool,
    /// Count a second time with another engine or other settings, and compare in the merge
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

fn open(folder: &Path) -> Result<Job> {
    match Job::open(folder)? {
        Some(job) => Ok(job),
        None => invalid!("{} holds no job; make one with `lockcount job init` and a grid", folder.display()),
    }
}

fn job_status(job: &Job, quiet: Quiet) -> Result<JobStatus> {
    quiet.watch("reading the shards", |progress| job.status(progress))
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self.action {
            Action::Init(init) => init.run(),
            Action::Run { dir, shard, threads, memory, quiet } => {
                let job = open(&dir)?;
                let shards = chosen_shards(shard.as_deref(), job.shards())?;
                let here = Memory::now();
                let is_given = memory.is_some_and(|bytes| (bytes as f64) < here.free);
                let limit = if is_given { "--memory" } else { advice::name_of_the_machines_limit(here) };
                let with_limit = |cause| {
                    if let Error::Refused(why) = cause {
                        Error::Refused(format!("{why}. The limit is {limit}"))
                    } else {
                        cause
                    }
                };
                let options =
                    Options::default().threads(threads.unwrap_or(job.task_size().threads)).memory(memory);
                let ran = quiet
                    .watch("counting", |progress| job.run(&shards, &options, progress))
                    .map_err(with_limit)?;
                quiet.note(&format!("shards run: {ran}; already finished: {}", shards.len() - ran));
                Ok(())
            }
            Action::Status { dir, format } => {
                let job = open(&dir)?;
                print(&report::job::status(&job, job_status(&job, Quiet { quiet: false })?, format))
            }
            Action::Pending { dir } => {
                let pending = job_status(&open(&dir)?, Quiet { quiet: false })?.pending();
                print(&pending.iter().map(|shard| format!("{shard}\n")).collect::<String>())
            }
            Action::Merge { dir, results, quiet, style } => {
                let job = open(&dir)?;
                let question = style.binned(job.question())?;
                style.admit_shares(question.has_share())?;
                let style = style.style(false)?;
                let destination = Destination::prepare(results.as_deref(), &question)?;
                let counts = quiet.watch("merging", |progress| job.merge(progress))?;
                if job.lacks_sum_check()? {
                    quiet.note("The plain count is too large for a merge, so the table's sum was not held against it.");
                }
                if let Some(second) = job.second_config() {
                    quiet.note(&format!("The double check agrees, by {second}."));
                }
                let time = Seconds(job_status(&job, quiet)?.seconds_spent);
                quiet.note(&format!("the shards agree, and took {time} in all"));
                deliver(&question, &counts, destination, style, quiet)
            }
        }
    }
}

impl Init {
    fn run(self) -> Result<()> {
        let existed = self.dir.join("job.json").exists();
        if self.place != Place::default() {
            let problem =
                self.question.about(self.place.layout()?)?.up_to_symmetry(self.classes.up_to_symmetry);
            if self.resources.memory.is_none() {
                invalid!(
                    "a job is sized for the nodes that will run it; give their --memory, such as --memory 8G"
                );
            }
            let options = self
                .resources
                .options(None)
                .threads(self.resources.threads.unwrap_or(1))
                .double_check(self.double_check)
                .checkpoint(&self.dir);
            let question = Question::new(&problem, &self.by)?.with_share_if(self.share);
            let plan = Plan::of(&question, &options.for_nodes())?;
            if let Some(refusal) = advice::explain(&plan) {
                return Err(Error::Refused(refusal));
            }
            submit::require_free_names(&self.dir)?;
            plan.open_jobs()?;
            if plan.summary().saves_only_at_the_end {
                self.quiet
                    .note("This count is one shard, so one task runs it, and saves it only at the end.");
            }
        } else if self.question != QuestionFlags::default()
            || self.resources != ResourceFlags::default()
            || !self.by.is_empty()
            || self.classes.up_to_symmetry
            || self.share
            || self.double_check
        {
            invalid!(
                "without a grid, `job init` only writes submit.sh anew, and a job stays as it was made; give --dir alone, or a grid and another folder"
            );
        }
        let job = open(&self.dir)?;
        submit::write_script(&job)?;
        if existed {
            self.quiet.note(
                "The folder already holds a job, which stays as it was made. Its submit.sh is written anew.",
            );
        }
        print(&report::job::status(&job, job_status(&job, self.quiet)?, Format::Text))?;
        self.quiet.note(
            "Next: the folder's submit.sh for Slurm, or `lockcount job run` and `lockcount job merge` on it.",
        );
        Ok(())
    }
}

fn chosen_shards(set: Option<&str>, shards: usize) -> Result<Vec<usize>> {
    let text = match set {
        None => return Ok((0..shards).collect()),
        Some(text::STDIN) => {
            text::read(Path::new(text::STDIN), MAX_LIST_MEBIBYTES)?.split_whitespace().join(",")
        }
        Some(set) => set.to_owned(),
    };
    // An empty list on stdin means that nothing is pending.
    let ranges = if text.is_empty() && set == Some(text::STDIN) {
        vec![]
    } else {
        of_flag("--shard", parse_ranges(&text))?
    };
    if let Some(beyond) = ranges.iter().find(|range| *range.end() >= shards) {
        invalid!("--shard: there is no shard {}; this job's shards are 0 to {}", beyond.end(), shards - 1);
    }
    Ok(ranges.into_iter().flatten().unique().sorted().collect())
}
