//! One run of a plan: a configuration, and the folder that keeps its shards if there is a checkpoint.

use std::path::{Path, PathBuf};

use super::job::Job;
use crate::count::{Engine, EngineConfig, Resources};
use crate::error::{Result, invalid};
use crate::problem::Question;
use crate::store::JobFolder;

/// What a run's counts are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// They are added to the answer with this weight.
    Term(i64),
    /// The same for the count without constraints, which a share needs.
    BaselineTerm(i64),
    /// They must equal those of the last term.
    DoubleCheck,
    /// They are the plain count, which the last term's table must sum to.
    SumCheck,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub role: Role,
    pub config: EngineConfig,
    pub folder: Option<PathBuf>,
    /// Whether the folder holds the job already.
    pub is_resumed: bool,
}

impl Run {
    pub fn without_checkpoint(role: Role, config: EngineConfig) -> Self {
        Self { role, config, folder: None, is_resumed: false }
    }

    /// What is left of the job in `folder`, or else a new one. It shares no modulus with a `first`
    /// configuration. An error says why the question cannot have its checkpoint there.
    pub fn with_checkpoint(
        role: Role,
        folder: &Path,
        question: &Question,
        engine: Option<Engine>,
        resources: &Resources,
        first: Option<&EngineConfig>,
    ) -> Result<Self> {
        if let Some(other) = engine.filter(|&engine| engine != Engine::Sweep) {
            invalid!(
                "jobs and checkpoints are sweeps, so the {other} engine does not apply; choose no engine"
            );
        }
        let job = Job::open(JobFolder::at(folder))?;
        let config = match &job {
            Some(job) => rest_of(job, question, resources, first)?,
            None => new_sweep(question, engine, resources, first)?,
        };
        Ok(Self { role, config, folder: Some(folder.to_owned()), is_resumed: job.is_some() })
    }
}

pub fn new_sweep(
    question: &Question,
    engine: Option<Engine>,
    resources: &Resources,
    first: Option<&EngineConfig>,
) -> Result<EngineConfig> {
    // The engines are compared before the sweep is cut into short shards, which adds work.
    let uncut = Resources { shard_seconds: f64::INFINITY, ..*resources };
    let mut best = EngineConfig::best(question, engine, &uncut, first)?;
    // Doubling needs no checkpoint, but whoever asks for one gets the sweep if that is the next best.
    if best.engine == Engine::Doubling
        && let Ok(sweep) = EngineConfig::best(question, Some(Engine::Sweep), &uncut, first)
        && let layered = EngineConfig::best(question, Some(Engine::Layered), &uncut, None)?.cost
        && (!resources.allows(layered) || sweep.cost.seconds <= layered.seconds)
    {
        best = sweep;
    }
    if best.engine != Engine::Sweep && resources.allows(best.cost) {
        let better = best.engine;
        invalid!(
            "jobs and checkpoints are sweeps, and the {better} engine serves this question better; \
                 count it without one, or choose the sweep engine"
        );
    }
    if best.engine != Engine::Sweep {
        best = EngineConfig::best(question, Some(Engine::Sweep), &uncut, first)
            .map_err(|cause| cause.at("jobs and checkpoints are sweeps"))?;
    }
    let is_too_long = |config: &EngineConfig| {
        config
            .sweep_plan()
            .is_some_and(|sweep_plan| sweep_plan.longest_shard_seconds > resources.shard_seconds)
    };
    if !is_too_long(&best) {
        return Ok(best);
    }
    let cut = EngineConfig::best(question, Some(Engine::Sweep), resources, first)?;
    if is_too_long(&cut) && cut.cost.bytes <= resources.bytes {
        invalid!("no cut makes its shards short enough for the time limit in this memory; raise one of them");
    }
    Ok(cut)
}

fn rest_of(
    job: &Job,
    question: &Question,
    resources: &Resources,
    first: Option<&EngineConfig>,
) -> Result<EngineConfig> {
    job.require_question(question)?;
    let first_moduli =
        first.and_then(EngineConfig::sweep_plan).map_or(&[][..], |first| &first.parameters.moduli);
    if job.sweep.parameters.moduli.iter().any(|modulus| first_moduli.contains(modulus)) {
        invalid!("{} shares moduli with the first count; remove that folder", job.folder.path.display());
    }
    let mut config = EngineConfig::of_sweep(&job.sweep, resources);
    let left = 1.0 - job.job_status(&())?.share_done;
    config.cost.seconds *= left;
    // The job was accepted with this much memory, and the options that made it must also resume it.
    config.cost.bytes =
        if left > 0.0 { config.cost.bytes.min(job.file.nodes.memory_bytes as f64) } else { 0.0 };
    Ok(config)
}
