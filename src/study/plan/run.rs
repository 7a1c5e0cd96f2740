//! Runs a plan.

use std::path::Path;

use itertools::Itertools;

use super::{PROCESS_BYTES, Plan, Run};
use crate::count::{Counts, Role};
use crate::error::{Error, Result, invalid};
use crate::progress::{Progress, progress_ranges};
use crate::store::{JobFile, JobFolder, Nodes, PlannedTime};
use crate::study::answer::Answer;
use crate::study::job::Job;

/// A task's margin of memory leaves this share of a node to the system.
const NODE_SHARE: f64 = 0.9;

impl Plan {
    /// Counts. Fails at once with [`Error::Refused`] if the plan has a [refusal](Plan::refusal).
    pub fn run(&self, progress: &dyn Progress) -> Result<Counts> {
        if let Some(in_full) = self.in_full() {
            return in_full?.run(progress);
        }
        let jobs = self.open_jobs()?;
        let stored = |run: &Run| {
            let (folder, nth) = run.home.as_ref()?;
            let job = jobs.iter().find(|job| job.folder.path == *folder)?;
            Some((job, job.counts.get(*nth).filter(|count| count.config == run.plan.config)?))
        };
        if self.runs.iter().any(|run| run.home.is_some() && stored(run).is_none()) {
            // Another process has made the job meanwhile, and by another plan.
            return Self::of(&self.question, &self.options)?.run(progress);
        }
        let progress_ranges = progress_ranges(progress, self.runs.iter().map(|run| run.plan.cost.seconds));
        let mut answer = Answer::new(&self.question);
        for (run, progress) in self.runs.iter().zip(&progress_ranges) {
            // Where the planned memory was only an estimate, the engine stops at this.
            let max_bytes =
                self.resources().bytes.min(self.machine_bytes(run.plan.config.engine())) + PROCESS_BYTES;
            let counts = match stored(run) {
                Some((job, count)) => {
                    let pending = job.unfinished(count, count.numbers.clone())?;
                    job.run_count(count, &run.plan, &pending, max_bytes, progress)?;
                    job.merge_count(count, &())?
                }
                None => run.plan.run(max_bytes, progress)?,
            };
            answer.add(run.role, counts)?;
        }
        progress.reached(1.0);
        answer.finish()
    }

    /// The jobs that keep the plan's shards, beginning with that of the checkpoint. Those that are new are written.
    pub fn open_jobs(&self) -> Result<Vec<Job>> {
        if let Some(refusal) = &self.refusal {
            return Err(Error::Refused(format!("cannot count {}: {refusal}", self.question)));
        }
        if let Some(in_full) = self.options.checkpoint.as_ref().and_then(|_| self.in_full()) {
            return in_full?.open_jobs();
        }
        let mut jobs = vec![];
        for (folder, _) in self.runs.iter().filter_map(|run| run.home.as_ref()).filter(|(_, nth)| *nth == 0) {
            JobFolder::at(folder).create_unless_present(|| self.job_file(folder))?;
            let Some(job) = Job::open(folder)? else {
                invalid!("the job in {} has vanished; make it again", folder.display());
            };
            jobs.push(job);
        }
        Ok(jobs)
    }

    /// The job of the runs that are at home in `folder`.
    fn job_file(&self, folder: &Path) -> JobFile {
        let runs = self
            .runs
            .iter()
            .filter(|run| run.home.as_ref().is_some_and(|home| home.0 == folder))
            .collect_vec();
        let rounded = |seconds: f64| (seconds * 1000.0).round() / 1000.0;
        let time = |run: &&Run| PlannedTime {
            seconds: rounded(run.plan.cost.seconds),
            setup_seconds: rounded(run.plan.cost.setup_seconds),
        };
        let with_margin = NODE_SHARE * self.resources().bytes;
        let task_bytes = |run: &&Run| run.plan.task_bytes().min(with_margin).max(run.plan.cost.bytes);
        let nodes = Nodes {
            threads: runs.iter().map(|run| run.plan.cost.threads).max().unwrap_or(1),
            memory_bytes: runs.iter().map(task_bytes).fold(0.0, f64::max) as u64,
            time_limit_seconds: self
                .options
                .time_limit
                .filter(|_| self.options.is_for_nodes)
                .map(|limit| limit.as_secs()),
            planned_seconds: rounded(runs.iter().map(|run| run.plan.cost.seconds).sum()),
            counts: runs.iter().map(time).collect(),
        };
        match runs[..] {
            [Run { role: Role::DoubleCheck, plan, .. }] => {
                JobFile::new(&plan.config.question, &[(Role::Term(1), &plan.config)], nodes)
            }
            _ => JobFile::new(
                &self.question,
                &runs.iter().map(|run| (run.role, &run.plan.config)).collect_vec(),
                nodes,
            ),
        }
    }
}
