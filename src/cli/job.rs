//! `lockcount job`

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::args::{Means, Place, Question, Quiet, formats, of_flag, threads};
use super::console::print;
use super::count::{Destination, deliver};
use crate::count::Options;
use crate::error::{Result, invalid};
use crate::input::dots;
use crate::report::Format;
use crate::report::job::status;
use crate::study::job::{Job, Venue};
use crate::units::duration;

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
the count is cut until a shard fits it twice over.

Examples:
  lockcount job init 6x6 --dir six --memory 4G
  lockcount job init 6x7 --dir big --memory 200G --threads 32 --time-limit 12h")]
    Init(Box<Init>),
    /// Run shards, and skip those that are finished
    #[command(
        after_help = "Examples:\n  lockcount job run six\n  lockcount job run six --shard 0,5..9 --threads 2"
    )]
    Run {
        /// The job's folder
        dir: PathBuf,
        /// The shards to run, numbered from 0 [default: all]
        #[arg(long, value_name = "SET")]
        shard: Option<String>,
        /// Threads to use [default: as the job was made]
        #[arg(long, value_name = "N", value_parser = threads)]
        threads: Option<usize>,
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
        /// The output format
        #[arg(long, default_value = "text", value_parser = formats(&Format::ALL), ignore_case = true)]
        format: Format,
        /// Save the counts as a record in DIR, or compare them with the record there
        #[arg(long, value_name = "DIR")]
        results: Option<PathBuf>,
        #[command(flatten)]
        quiet: Quiet,
    },
}

#[derive(Args)]
struct Init {
    #[command(flatten)]
    place: Place,
    /// The folder to write the job in
    #[arg(long)]
    dir: PathBuf,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    means: Means,
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self.action {
            Action::Init(init) => init.run(),
            Action::Run { dir, shard, threads, quiet } => {
                let job = Job::open(&dir)?;
                let shards = chosen_shards(shard.as_deref(), job.sweep().shards())?;
                let options = Options::default().threads(threads.unwrap_or(job.nodes().threads));
                let ran = quiet.watch("counting", |progress| job.run(&shards, &options, progress))?;
                quiet.note(&format!("shards run: {ran}; already finished: {}", shards.len() - ran));
                Ok(())
            }
            Action::Status { dir, format } => print(&status(&Job::open(&dir)?, format)?),
            Action::Pending { dir } => {
                let pending = Job::open(&dir)?.survey()?.pending();
                print(&pending.iter().map(|shard| format!("{shard}\n")).collect::<String>())
            }
            Action::Merge { dir, format, results, quiet } => {
                let job = Job::open(&dir)?;
                let destination =
                    results.map(|folder| Destination::prepare(&folder, job.problem())).transpose()?;
                let counts = job.merge()?;
                quiet.note(&format!(
                    "the shards agree, and took {} in all",
                    duration(counts.provenance.seconds)
                ));
                deliver(job.problem(), &counts, None, destination, format)
            }
        }
    }
}

impl Init {
    fn run(self) -> Result<()> {
        let problem = self.question.about(self.place.layout()?)?;
        if self.means.memory.is_none() {
            invalid!(
                "a job is sized for the nodes that will run it; give their --memory, such as --memory 8G"
            );
        }
        let options = self.means.options(None).threads(self.means.threads.unwrap_or(1));
        if Job::open(&self.dir).is_ok() {
            self.quiet.note("The folder already holds a job, which stays as it was made.");
        }
        let job = Job::open_or_create(&self.dir, &problem, &options, Venue::Nodes)?;
        print(&status(&job, Format::Text)?)?;
        self.quiet.note(
            "Next: the folder's submit.sh for Slurm, or `lockcount job run` and `lockcount job merge` on it.",
        );
        Ok(())
    }
}

fn chosen_shards(set: Option<&str>, shards: usize) -> Result<Vec<usize>> {
    let Some(set) = set else { return Ok((0..shards).collect()) };
    let ranges = of_flag("--shard", dots::ranges(set))?;
    if let Some(beyond) = ranges.iter().find(|range| *range.end() >= shards) {
        invalid!("--shard: there is no shard {}; this job's shards are 0 to {}", beyond.end(), shards - 1);
    }
    Ok(dots::members(ranges))
}
