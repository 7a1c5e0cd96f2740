//! The plan of a job that exists. Its counts are the job's, with what is asked for now and the job lacks.

use super::{Plan, Run};
use crate::count::{EnginePlan, Role};
use crate::error::{Result, invalid};
use crate::problem::Question;
use crate::study::Refusal;
use crate::study::job::Job;
use Role::{BaselineTerm, DoubleCheck, SumCheck, Term};

/// A double check that is asked for after the job was made is a job of its own, in this folder within the first.
const DOUBLE_CHECK_FOLDER: &str = "double-check";

impl Plan {
    /// The job in the checkpoint's folder. An error says why it cannot be resumed for this question.
    pub(super) fn existing_job(&self) -> Result<Option<Job>> {
        let Some(folder) = &self.options.checkpoint else { return Ok(None) };
        let Some(job) = Job::open(folder)? else { return Ok(None) };
        let mut differences = job.file.differences(&self.question);
        // A count on one machine can add these. On a cluster nothing would run them.
        if self.options.is_for_nodes {
            differences.extend((self.question.has_share && !job.question.has_share).then_some("the share"));
            differences.extend(
                (self.options.double_check && job.second_config().is_none()).then_some("the double check"),
            );
        }
        job.require_question(&self.question, &differences)?;
        let engine = job.config().engine();
        if self.options.engine.is_some_and(|chosen| chosen != engine) {
            invalid!(
                "{} holds a job of the {engine} engine; choose no engine, or another folder",
                folder.display()
            );
        }
        Ok(Some(job))
    }

    pub(super) fn resume_answer(&mut self, job: &Job) -> Result<()> {
        self.resume_terms(job, |role| matches!(role, Term(_)))?;
        // Before version 5, a job for classes had only the first term of Burnside's lemma.
        if job.file.is_one_count() {
            self.add_fixed_patterns(&Question { has_share: false, ..self.question.clone() }, Term)?;
        }
        Ok(())
    }

    pub(super) fn resume_baseline(&mut self, job: &Job) -> Result<()> {
        match job.question.has_share && self.question.has_share {
            true => self.resume_terms(job, |role| matches!(role, BaselineTerm(_))),
            false => self.add_baseline(),
        }
    }

    /// Adds the job's terms that are `wanted`, each with its checks.
    fn resume_terms(&mut self, job: &Job, wanted: fn(Role) -> bool) -> Result<()> {
        let shares_left = job.status(&())?.shares_left;
        for (nth, term) in job.counts.iter().enumerate().filter(|(_, count)| wanted(count.role)) {
            let find = |role: Role| {
                let mut checks = job
                    .counts
                    .iter()
                    .enumerate()
                    .skip(nth + 1)
                    .take_while(|(_, count)| count.role.is_check());
                checks.find_map(|(nth, count)| (count.role == role).then_some(nth))
            };
            self.resume_count(job, nth, term.role, shares_left[nth])?;
            match find(DoubleCheck) {
                _ if !self.options.double_check => {}
                Some(check) => self.resume_count(job, check, DoubleCheck, shares_left[check])?,
                None => self.add_late_check(job, nth),
            }
            match find(SumCheck) {
                Some(check) => self.resume_count(job, check, SumCheck, shares_left[check])?,
                None => self.add_sum_check(&term.config.question)?,
            }
        }
        Ok(())
    }

    fn resume_count(&mut self, job: &Job, nth: usize, role: Role, share_left: f64) -> Result<()> {
        let resources = self.resources();
        let mut plan = EnginePlan::resumed(&job.counts[nth].config, &resources)?;
        plan.cost = plan.cost.remaining(share_left);
        // The job was accepted with this much memory, and the options that made it must also resume it.
        if plan.cost.bytes > resources.bytes {
            plan.cost.bytes = plan.cost.bytes.min(job.file.nodes.memory_bytes as f64);
        }
        // A job that exists stays sized for the nodes that it was made for.
        if self.refusal.is_none() && !self.options.is_for_nodes {
            self.refusal = self.too_large(&plan);
        }
        self.runs.push(Run { role, plan, home: Some((job.folder.path.clone(), nth)) });
        Ok(())
    }

    /// Adds the double check of the job's `nth` count, which is the last run so far.
    fn add_late_check(&mut self, job: &Job, nth: usize) {
        let name =
            if nth == 0 { DOUBLE_CHECK_FOLDER.to_owned() } else { format!("{DOUBLE_CHECK_FOLDER}-{nth}") };
        let folder = job.folder.path.join(name);
        let first = &job.counts[nth].config;
        let runs = self.runs.len();
        let added = Job::open(&folder).and_then(|second| {
            let Some(second) = second else {
                self.add_double_check(&first.question);
                return Ok(());
            };
            if second.config().question != first.question || second.config().repeats(first) {
                invalid!("{} would not check the first count; remove that folder", folder.display());
            }
            self.resume_count(&second, 0, DoubleCheck, second.status(&())?.shares_left[0])
        });
        if let Some(check) = self.runs.get_mut(runs) {
            check.home = Some((folder, 0));
        }
        if let Err(cause) = added {
            self.refusal = Some(Refusal::Checkpoint(cause.to_string()));
        }
    }
}
