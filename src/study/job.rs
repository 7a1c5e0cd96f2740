//! Jobs: sweeps whose shards are kept in a folder, so that any process anywhere can run them.

use std::path::Path;
use std::time::{Duration, Instant};

use fearless_simd::Level;

use super::{Options, Refusal};
use crate::count::sweep::{Inconsistency, Merger, Runner, Sweep};
use crate::count::{Budget, Counts, Engine, Provenance, Route};
use crate::error::{Error, Failure, Result, invalid};
use crate::machine::Memory;
use crate::message::{Hint, Message, message};
use crate::problem::{By, Problem};
use crate::progress::{Progress, report, stretches};
use crate::store::{JobFile, JobFolder, Nodes, ShardState};
use crate::units::ranges;

/// A scheduler is asked for this many times the planned time, since nodes differ and are shared.
pub const TIME_MARGIN: f64 = 3.3;

pub struct Job {
    folder: JobFolder,
    file: JobFile,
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

/// What is left of the job in `folder`, or else the route of a new one, and why there can be
/// neither, if there cannot.
pub(super) fn route(
    folder: &Path,
    problem: &Problem,
    by: Option<By>,
    engine: Option<Engine>,
    budget: &Budget,
) -> Result<(Route, Option<Message>)> {
    let refused = |why: Message| Ok((Route::best(problem, by, engine, budget)?, Some(why)));
    if let Some(other) = engine.filter(|&engine| engine != Engine::Sweep) {
        return refused(message![
            "jobs and checkpoints are sweeps, so ",
            Hint::ENGINE,
            " {other} does not apply; drop it"
        ]);
    }
    if let Some(by) = by.filter(|&by| !Engine::Sweep.serves(Some(by))) {
        return refused(message![
            "checkpoints are sweeps, and no sweep counts by {by}; drop ",
            Hint::CHECKPOINT
        ]);
    }
    let job = match Job::open_for(JobFolder::at(folder), problem, by) {
        Ok(Some(job)) => job,
        Ok(None) => {
            let best = Route::best(problem, by, engine, budget)?;
            let fits = best.cost.bytes <= budget.bytes && best.cost.seconds <= budget.seconds;
            let better = best.engine();
            let why = message![
                "jobs and checkpoints are sweeps, and the {better} engine serves this question better; count \
                 it without one, or insist with ",
                Hint::ENGINE,
                " sweep"
            ];
            let refusal = (better != Engine::Sweep && fits).then_some(why);
            return Ok((best, refusal));
        }
        Err(cause) => return refused(cause.message),
    };
    let moduli = &job.sweep.recipe().moduli;
    if budget.avoid.iter().flat_map(|first| &first.moduli).any(|modulus| moduli.contains(modulus)) {
        return refused(
            format!("{} shares moduli with the first route; remove that folder", folder.display()).into(),
        );
    }
    let (mut route, left) = (Route::of_sweep(&job.sweep, budget), 1.0 - job.survey(&())?.share_done);
    route.cost.seconds *= left;
    // The job was accepted with this much, and the options that made it must also resume it.
    route.cost.bytes = if left > 0.0 { route.cost.bytes.min(job.nodes().memory_bytes as f64) } else { 0.0 };
    Ok((route, None))
}

impl Job {
    /// `None` if the folder holds no job.
    pub fn open(folder: JobFolder) -> Result<Option<Self>> {
        folder.read_job()?.map(|file| Self::of(folder, file)).transpose()
    }

    /// The same, but a job for another question is an error.
    fn open_for(folder: JobFolder, problem: &Problem, by: Option<By>) -> Result<Option<Self>> {
        Self::open(folder)?.map(|job| job.asked(problem, by)).transpose()
    }

    /// Opens the folder's job for this question, or makes one that takes `route`.
    pub(super) fn open_or_create(
        folder: JobFolder,
        problem: &Problem,
        by: Option<By>,
        route: &Route,
        time_limit: Option<Duration>,
    ) -> Result<Self> {
        let nodes = Nodes {
            threads: route.cost.threads,
            memory_bytes: route.cost.bytes as u64,
            time_limit_seconds: time_limit.map(|limit| limit.as_secs()),
            planned_seconds: (route.cost.seconds * 1000.0).round() / 1000.0,
        };
        let file = match folder.read_job()? {
            Some(file) => file,
            None => {
                folder.create(JobFile::new(problem, by, route.recipe().expect("a job is a sweep"), nodes))?
            }
        };
        Self::of(folder, file)?.asked(problem, by)
    }

    /// The same for nodes that have the memory and threads of `options`. Its time limit is for one shard.
    pub fn for_nodes(path: &Path, problem: &Problem, options: &Options) -> Result<Self> {
        let budget = Budget {
            cores: options.threads,
            seconds: f64::INFINITY,
            spare_modulus: true,
            ..options.budget(Memory::now())
        };
        let refuse = |why: Message| {
            Err(Failure::refused(message!["cannot make a job of ", problem.describe(), ": ", why]))
        };
        let (mut route, refusal) = route(path, problem, None, options.engine, &budget)?;
        if let Some(refusal) = refusal {
            return refuse(refusal);
        } else if let Some(job) = Self::open(JobFolder::at(path))? {
            return Ok(job);
        }
        let budget = Budget { shard_seconds: options.limit_seconds() / TIME_MARGIN, ..budget };
        let is_too_long = |route: &Route| {
            route.quote().is_some_and(|quote| quote.longest_shard_seconds > budget.shard_seconds)
        };
        if is_too_long(&route) {
            route = Route::best(problem, None, Some(Engine::Sweep), &budget)?;
        }
        match Refusal::by_size(&route, &budget, false) {
            Some(refusal) => refuse(refusal.message()),
            None if is_too_long(&route) => refuse(message![
                "no cut makes its shards short enough for ",
                Hint::TIME_LIMIT,
                " in this ",
                Hint::MEMORY
            ]),
            None => Self::open_or_create(JobFolder::at(path), problem, None, &route, options.time_limit),
        }
    }

    fn of(folder: JobFolder, file: JobFile) -> Result<Self> {
        Ok(Self { sweep: Sweep::new(&file.problem()?, file.by()?, file.recipe()?)?, folder, file })
    }

    fn asked(self, problem: &Problem, by: Option<By>) -> Result<Self> {
        let differences = self.file.differences(problem, by).into_iter();
        let Some(differences) = differences.reduce(|all, next| message![all, " and ", next]) else {
            return Ok(self);
        };
        let (folder, there, asked) = (self.path().display(), self.problem().describe(), problem.describe());
        invalid!(message![
            "{folder} holds a job for another question, which differs in ",
            differences,
            "; use another folder\n  there: {there}\n  asked: {asked}"
        ])
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn problem(&self) -> &Problem {
        self.sweep.search().problem()
    }

    pub fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    pub fn nodes(&self) -> &Nodes {
        &self.file.nodes
    }

    /// The planned seconds of the average shard, and of the longest.
    pub fn shard_seconds(&self) -> (f64, f64) {
        let work = || (0..self.sweep.shards()).map(|shard| self.sweep.shard_work(shard));
        let seconds = self.nodes().planned_seconds;
        (seconds / self.sweep.shards() as f64, seconds * work().fold(0.0, f64::max) / work().sum::<f64>())
    }

    fn read_shard(&self, shard: usize) -> Result<ShardState> {
        Ok(match self.folder.read_shard(&self.file, shard)? {
            ShardState::Finished { tally, .. } if !self.sweep.could_give(shard, &tally) => {
                ShardState::Damaged
            }
            state => state,
        })
    }

    pub fn survey(&self, progress: &dyn Progress) -> Result<Survey> {
        self.gather(None, progress)
    }

    fn gather(&self, mut merger: Option<&mut Merger>, progress: &dyn Progress) -> Result<Survey> {
        let (mut survey, mut work, mut done) = (Survey::default(), 0.0, 0.0);
        for shard in 0..self.sweep.shards() {
            report(progress, shard as f64 / self.sweep.shards() as f64)?;
            work += self.sweep.shard_work(shard);
            match self.read_shard(shard)? {
                ShardState::Missing => survey.missing.push(shard),
                ShardState::Damaged => survey.damaged.push(shard),
                ShardState::Foreign => survey.foreign.push(shard),
                ShardState::Finished { tally, seconds } => {
                    survey.seconds_spent += seconds;
                    done += self.sweep.shard_work(shard);
                    // After a gap there will be no total.
                    merger.iter_mut().filter(|_| done == work).for_each(|merger| merger.add(tally.clone()));
                }
            }
        }
        Ok(Survey { share_done: done / work, ..survey })
    }

    /// Runs those of `shards` that are not finished, and returns how many that were.
    pub fn run(
        &self,
        shards: &[usize],
        threads: usize,
        most_bytes: f64,
        progress: &dyn Progress,
    ) -> Result<usize> {
        let is_finished =
            |shard| Ok::<_, Error>(matches!(self.read_shard(shard)?, ShardState::Finished { .. }));
        self.folder.remove_leftovers();
        let mut pending = Vec::new();
        for &shard in shards {
            if !is_finished(shard)? {
                pending.push(shard);
            }
        }
        if !pending.is_empty() {
            self.folder.prepare()?;
        }
        let mut runner = Runner::new(&self.sweep, threads, Level::new(), most_bytes);
        let stretches = stretches(progress, pending.iter().map(|&shard| self.sweep.shard_work(shard)));
        for (&shard, stretch) in pending.iter().zip(&stretches) {
            // Another process may have done it in the meantime.
            if !is_finished(shard)? {
                let started = Instant::now();
                let tally = runner.run(shard, stretch)?;
                self.folder.write_shard(&self.file, shard, &tally, started.elapsed().as_secs_f64())?;
            }
        }
        Ok(pending.len())
    }

    /// Runs what is left, and merges.
    pub(super) fn finish(&self, threads: usize, most_bytes: f64, progress: &dyn Progress) -> Result<Counts> {
        self.run(&Vec::from_iter(0..self.sweep.shards()), threads, most_bytes, progress)?;
        self.merge(&())
    }

    /// Audits the shards, and gives the counts only if they are all there and all agree.
    pub fn merge(&self, progress: &dyn Progress) -> Result<Counts> {
        let mut merger = Merger::new(&self.sweep);
        let survey = self.gather(Some(&mut merger), progress)?;
        let finish = Hint::FinishJob(self.path().to_owned());
        if !survey.pending().is_empty() {
            let findings = survey.findings().join("\n  ");
            return Err(Failure::check_failed(message![
                "the job is incomplete, so there is no total\n  {findings}\nTo compute these, ",
                finish
            ]));
        }
        let counts = merger.finish().map_err(|Inconsistency { finding, suspects }| {
            let (shards, file) = (ranges(&suspects), self.folder.shard_path(suspects[0]));
            Failure::check_failed(message![
                "{finding}, so there is no total\n  shards that may be at fault: {shards}\n",
                format!("To redo them, remove their files, such as {}, and ", file.display()),
                finish
            ])
        })?;
        let provenance = Provenance {
            engine: Engine::Sweep,
            recipe: Some(self.sweep.recipe().clone()),
            spare_modulus: self.sweep.has_spare_modulus(),
            seconds: survey.seconds_spent,
        };
        Ok(Counts { provenance: vec![provenance], ..counts })
    }
}
