//! `lockcount estimate`

use std::time::Duration;

use clap::Args;
use lockcount::{By, Error, Estimator, Options, Question, Result, Seconds};

use super::args::{OrNone, Place, QuestionFlags, TableFlags, threads, time_limit};
use super::console::Quiet;
use super::style::{StyleFlags, print_table};
use crate::report::Format;
use crate::table::{ResultTable, Series};

/// More samples than this many seconds allow are refused.
const MAX_SECONDS: f64 = 24.0 * 3600.0;

/// Estimate the counts from random patterns, with 95% intervals
#[derive(Args)]
#[command(after_help = "\
The same seed and number of samples give the same output, at any number of threads.

Examples:
  lockcount estimate 10x10
  lockcount estimate 25x25 --time-limit 60s
  lockcount estimate 6x6 --by crossings
  lockcount estimate 7x7 --samples 100000 --seed 7 --format json")]
pub struct Command {
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    table: TableFlags,
    /// The number of random patterns [default: enough for a few seconds]
    #[arg(long, value_name = "N", conflicts_with = "time_limit", value_parser = clap::value_parser!(u64).range(2..))]
    samples: Option<u64>,
    /// Take as many samples as fit this time, such as 10s
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<OrNone<Duration>>,
    /// The seed of the random patterns
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads)]
    threads: Option<usize>,
    #[command(flatten)]
    quiet: Quiet,
    #[command(flatten)]
    question: QuestionFlags,
    #[command(flatten)]
    style: StyleFlags,
}

impl Command {
    pub fn run(self) -> Result<()> {
        let question = self
            .style
            .binned(&Question::new(&self.question.about(self.place.layout()?)?, &self.table.by)?)?;
        self.style.admit_shares(self.table.share)?;
        let style = self.style.style(false)?;
        if style.format == Format::Bfile {
            invalid!("a b-file holds only exact terms; choose another --format");
        }
        let baseline = Some(question.problem().baseline())
            .filter(|baseline| self.table.share && baseline != question.problem());
        let share_of_time = if baseline.is_some() { 0.5 } else { 1.0 };
        let mut series = self.estimate(&question, self.samples, share_of_time)?;
        // With the same seed and number of samples, most of the error of the two cancels in the share.
        let samples = series.sampling.map(|(_, samples)| samples);
        series.baseline = match baseline {
            Some(baseline) => Some(self.estimate(&baseline.by(By::Length), samples, share_of_time)?.into()),
            None => self.table.share.then(|| series.clone().into()),
        };
        print_table(&ResultTable::of_one(series), style, self.quiet)
    }

    fn estimate(&self, question: &Question, samples: Option<u64>, share_of_time: f64) -> Result<Series> {
        let threads = self.threads.unwrap_or(Options::default().get_threads());
        let estimator = Estimator::of(question).seed(self.seed).threads(threads);

        let estimate = self.quiet.watch("estimating", |progress| match self.time_limit {
            Some(Some(limit)) => estimator.run_for(share_of_time * limit.as_secs_f64(), progress),
            Some(None) => {
                invalid!("an estimate needs an end; give --time-limit a time, or use --samples")
            }
            None => {
                let samples = samples.unwrap_or_else(|| estimator.default_samples());
                let seconds = samples as f64 * estimator.sample_seconds() / threads as f64;
                if seconds > MAX_SECONDS {
                    let needed = Seconds(seconds);
                    return Err(Error::Refused(format!(
                        "{samples} samples need about {needed}; take fewer, or use --time-limit"
                    )));
                }
                estimator.run(samples, progress)
            }
        })?;
        Ok(Series::known(question, &[]).with_estimate(&estimate))
    }
}
