//! Jobs: sweeps whose shards are kept in a folder, so that any process anywhere can run them.

use std::path::Path;
use std::time::Instant;

use fearless_simd::Level;
use num_bigint::BigUint;

use crate::count::sweep::{Inconsistency, Runner, Sweep, Tally};
use crate::count::{Counts, Engine, Options, Plan, Provenance};
use crate::error::{Error, Result, invalid};
use crate::machine;
use crate::problem::{Problem, Search};
use crate::progress::{Progress, stretches};
use crate::store::{JobFile, JobFolder, Nodes, ShardState};
use crate::units::ranges;

/// Where a new job's shards will run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Venue {
    /// In this process. The time limit is for the whole count.
    Here,
    /// On machines that have the given memory and threads. The time limit is for one shard.
    Nodes,
}

pub struct Job {
    folder: JobFolder,
    file: JobFile,
    search: Search,
    sweep: Sweep,
}

/// The shards that are not finished, by what is wrong with them.
#[derive(Default)]
pub struct Survey {
    pub missing: Vec<usize>,
    pub damaged: Vec<usize>,
    pub foreign: Vec<usize>,
    pub seconds_spent: f64,
    /// The share of the work that the finished shards stand for.
    pub share_done: f64,
}

impl Survey {
    pub fn pending(&self) -> Vec<usize> {
        let mut pending = [&self.missing[..], &self.damaged, &self.foreign].concat();
        pending.sort_unstable();
        pending
    }

    /// A line for each kind of unfinished shard that there is.
    pub fn findings(&self) -> Vec<String> {
        let kinds = [("missing", &self.missing), ("damaged", &self.damaged), ("foreign", &self.foreign)];
        let present = kinds.into_iter().filter(|(_, shards)| !shards.is_empty());
        present.map(|(kind, shards)| format!("{kind} shards: {}", ranges(shards))).collect()
    }
}

/// The plan for a new job.
fn plan_job(problem: &Problem, options: &Options, venue: Venue) -> Result<Plan> {
    let mut options = Options { spare_modulus: true, ..options.clone() };
    let mut shard_seconds = f64::INFINITY;
    if venue == Venue::Nodes {
        shard_seconds = options.limit_seconds() / 2.0;
        options = Options { cores: options.threads, time_limit: None, ..options };
    }
    match options.engine {
        Some(Engine::Sweep) => {}
        Some(other) => {
            invalid!("jobs and checkpoints are sweeps, so --engine {other} does not apply; drop it")
        }
        None => {
            let best = Plan::new(problem, &options)?;
            if best.engine() != Engine::Sweep {
                best.require_runnable()?;
                return Err(Error::Refused(format!(
                    "jobs and checkpoints are sweeps, and the {} engine serves this question better; \
                     run a plain `lockcount count`, or insist with --engine sweep",
                    best.engine()
                )));
            }
        }
    }
    let plan = Plan::new(problem, &Options { shard_seconds, ..options.engine(Engine::Sweep) })?;
    match (venue, plan.excess()) {
        (Venue::Here, _) => plan.require_runnable()?,
        (Venue::Nodes, Some(excess)) => {
            return Err(Error::Refused(format!("cannot make a job of {}: {excess}", problem.describe())));
        }
        (Venue::Nodes, None) => {}
    }
    Ok(plan)
}

impl Job {
    pub fn open(path: &Path) -> Result<Self> {
        let folder = JobFolder::at(path);
        match folder.read_job()? {
            Some(file) => Self::of(folder, file),
            None => invalid!("{} holds no job; make one with `lockcount job init`", path.display()),
        }
    }

    /// Opens the folder's job if it has one for the same question, and otherwise makes it.
    pub fn open_or_create(path: &Path, problem: &Problem, options: &Options, venue: Venue) -> Result<Self> {
        let folder = JobFolder::at(path);
        let file = match folder.read_job()? {
            Some(_) if options.engine.is_some_and(|engine| engine != Engine::Sweep) => {
                invalid!("jobs and checkpoints are sweeps, so this --engine does not apply; drop it")
            }
            Some(file) => file,
            None => {
                let plan = plan_job(problem, options, venue)?;
                let nodes = Nodes {
                    threads: plan.threads(),
                    memory_bytes: plan.table_bytes() as u64,
                    time_limit_seconds: options
                        .time_limit
                        .filter(|_| venue == Venue::Nodes)
                        .map(|limit| limit.as_secs()),
                    planned_seconds: (plan.seconds() * 1000.0).round() / 1000.0,
                };
                folder.create(JobFile::new(
                    problem,
                    &plan.sweep().expect("a job's plan is a sweep").recipe,
                    nodes,
                ))?
            }
        };
        let differences = file.differences(problem);
        if !differences.is_empty() {
            invalid!(
                "{} holds a job for another question, which differs in {}; use another folder\n  there: {}\n  asked: {}",
                path.display(),
                differences.join(" and "),
                file.problem()?.describe(),
                problem.describe()
            );
        }
        Self::of(folder, file)
    }

    fn of(folder: JobFolder, file: JobFile) -> Result<Self> {
        let search = Search::new(&file.problem()?);
        let sweep = Sweep::new(&search, file.recipe())?;
        Ok(Self { folder, file, search, sweep })
    }

    pub fn problem(&self) -> &Problem {
        self.search.problem()
    }

    pub fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    pub fn nodes(&self) -> &Nodes {
        &self.file.nodes
    }

    fn read_shard(&self, shard: usize) -> Result<ShardState> {
        Ok(match self.folder.read_shard(&self.file, shard)? {
            ShardState::Finished { tally, .. } if !self.sweep.could_give(shard, &tally) => {
                ShardState::Damaged
            }
            state => state,
        })
    }

    fn is_finished(&self, shard: usize) -> Result<bool> {
        Ok(matches!(self.read_shard(shard)?, ShardState::Finished { .. }))
    }

    pub fn survey(&self) -> Result<Survey> {
        self.gather(|_| {})
    }

    fn gather(&self, mut take: impl FnMut(Tally)) -> Result<Survey> {
        let (mut survey, mut work, mut done) = (Survey::default(), 0.0, 0.0);
        for shard in 0..self.sweep.shards() {
            work += self.sweep.shard_work(shard);
            match self.read_shard(shard)? {
                ShardState::Missing => survey.missing.push(shard),
                ShardState::Damaged => survey.damaged.push(shard),
                ShardState::Foreign => survey.foreign.push(shard),
                ShardState::Finished { tally, seconds } => {
                    survey.seconds_spent += seconds;
                    done += self.sweep.shard_work(shard);
                    take(tally);
                }
            }
        }
        Ok(Survey { share_done: done / work, ..survey })
    }

    /// Runs those of `shards` that are not finished, and returns how many that were.
    pub fn run(&self, shards: &[usize], options: &Options, progress: &dyn Progress) -> Result<usize> {
        let mut pending = Vec::new();
        for &shard in shards {
            if !self.is_finished(shard)? {
                pending.push(shard);
            }
        }
        if !pending.is_empty() {
            self.folder.prepare()?;
        }
        let most_bytes = machine::usable_memory().min(options.memory.unwrap_or(u64::MAX));
        let mut runner = Runner::new(&self.sweep, options.threads, Level::new(), most_bytes as f64);
        let stretches = stretches(progress, pending.iter().map(|&shard| self.sweep.shard_work(shard)));
        for (&shard, stretch) in pending.iter().zip(&stretches) {
            // Another process may have done it in the meantime.
            if !self.is_finished(shard)? {
                let started = Instant::now();
                let tally = runner.run(shard, stretch)?;
                self.folder.write_shard(&self.file, shard, &tally, started.elapsed().as_secs_f64())?;
            }
        }
        Ok(pending.len())
    }

    /// Audits the shards, and gives the counts only if they are all there and all agree.
    pub fn merge(&self) -> Result<Counts> {
        let mut tallies = Vec::new();
        let survey = self.gather(|tally| tallies.push(tally))?;
        let folder = self.folder.path().display();
        if tallies.len() < self.sweep.shards() {
            return Err(Error::CheckFailed(format!(
                "the job is incomplete, so there is no total\n  {}\n`lockcount job run` on {folder}, or its submit.sh, computes these",
                survey.findings().join("\n  ")
            )));
        }
        let counts = self.sweep.merge(&tallies).map_err(|Inconsistency { finding, suspects }| {
            Error::CheckFailed(format!(
                "{finding}, so there is no total\n  shards that may be at fault: {}\n\
                 To redo them, remove their files, such as {}, and use `lockcount job run` on {folder}",
                ranges(&suspects),
                self.folder.shard_path(suspects[0]).display()
            ))
        })?;
        let provenance = Provenance {
            engine: Engine::Sweep,
            recipe: Some(self.sweep.recipe().clone()),
            spare_modulus: self.sweep.has_spare_modulus(),
            seconds: survey.seconds_spent,
        };
        let counts = self.search.by_problem_length(counts, BigUint::from(1_u8));
        Ok(Counts::new(counts, self.problem().min_length(), provenance))
    }
}
