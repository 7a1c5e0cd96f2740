//! A configuration with its cost on one machine, and the choice of the cheapest.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Instant;

use super::hardware::processor_slowdown;
use super::method::{Method, Request};
use super::{Cost, Counts, Engine, EngineConfig, Resources, Worklist};
use crate::error::{Result, invalid};
use crate::problem::{Question, Search};
use crate::progress::Progress;

/// A plan that is quicker than this is taken at once, since to ask another engine would take longer.
const INSTANT_SECONDS: f64 = 1e-4;
const YEAR_SECONDS: f64 = 3e7;

/// One count that is ready to run.
#[derive(Clone, Debug)]
pub struct EnginePlan {
    pub config: EngineConfig,
    /// What it takes on this processor.
    pub cost: Cost,
    method: Arc<dyn Method>,
}

impl EnginePlan {
    fn new(engine: Engine, request: &Request, lacks_symmetries: bool) -> Result<Self, String> {
        // The engines' costs are for a processor of the usual speed.
        let shard_seconds = request.resources.shard_seconds / processor_slowdown();
        let resources = &Resources { shard_seconds, ..*request.resources };
        let method = engine
            .plan(&Request { resources, ..*request })
            .map_err(|why| format!("the {engine} engine {why}"))?;
        let config = EngineConfig {
            question: request.question.clone(),
            search: request.search.clone(),
            engine,
            lacks_symmetries,
            settings: method.settings(),
        };
        Ok(Self { config, cost: method.cost().slowed(processor_slowdown()), method })
    }

    /// The quickest plan within the resources, or else the one that comes closest. It avoids the settings of a
    /// `first` configuration. Fails only if `chosen` cannot serve the question at any cost.
    pub fn best(
        question: &Question,
        chosen: Option<Engine>,
        resources: &Resources,
        first: Option<&EngineConfig>,
    ) -> Result<Self> {
        if !question.features().is_empty() {
            question.problem.require_places()?;
        }
        let search = &Search::reduced(question, true);
        let size_estimate = &OnceCell::new();
        let mut plans = Vec::<Self>::new();
        let mut lack = String::new();
        let mut rival_seconds = f64::INFINITY;
        for engine in Engine::ALL.into_iter().filter(|&engine| chosen.is_none_or(|chosen| chosen == engine)) {
            let request = Request {
                question,
                search,
                resources,
                is_chosen: chosen.is_some(),
                rival_seconds,
                avoid: first.map(|first| &first.settings),
                fixed: None,
                size_estimate,
            };
            match Self::new(engine, &request, false) {
                // An engine with no other plan can still count again without symmetries, if it uses any.
                Ok(plan) if first.is_some_and(|first| plan.config.repeats(first)) => {
                    let search = &Search::reduced(question, false);
                    let other = Self::new(engine, &Request { search, ..request }, true).ok();
                    plans.extend(other.filter(|other| other.cost.seconds > plan.cost.seconds));
                }
                Ok(plan) => plans.push(plan),
                Err(why) => lack = why,
            }
            let fitting = plans.iter().filter(|plan| resources.has_room_for(plan.cost));
            rival_seconds = fitting.map(|plan| plan.cost.seconds).fold(f64::INFINITY, f64::min);
            if rival_seconds < INSTANT_SECONDS {
                break;
            }
        }
        // The walk always fits in memory, and would hide that more memory is what the other engines lack.
        let fitting = plans.iter().filter(|plan| plan.cost.bytes <= resources.bytes).count();
        if search.features.is_empty() && fitting == 1 && plans.len() > 1 {
            plans.retain(|plan| plan.config.engine != Engine::Walk || plan.cost.seconds < YEAR_SECONDS);
        }
        let Some(best) = plans.into_iter().min_by(|a, b| resources.compare(a.cost, b.cost)) else {
            invalid!("{lack}; choose another engine, or none");
        };
        Ok(best)
    }

    /// The plan for a configuration that a job has stored.
    pub fn resumed(config: &EngineConfig, resources: &Resources) -> Result<Self> {
        let request = Request {
            question: &config.question,
            search: &config.search,
            resources,
            is_chosen: true,
            rival_seconds: f64::INFINITY,
            avoid: None,
            fixed: Some(&config.settings),
            size_estimate: &OnceCell::new(),
        };
        match Self::new(config.engine, &request, config.lacks_symmetries) {
            Ok(plan) if plan.config.settings == config.settings => Ok(plan),
            Ok(_) => invalid!("the job's settings are not those of the {} engine", config.engine),
            Err(why) => invalid!("{why}"),
        }
    }

    /// What the engine stores its values in.
    pub fn word(&self) -> &'static str {
        self.method.word()
    }

    /// The memory that a task on a cluster should be given.
    pub fn task_bytes(&self) -> f64 {
        self.cost.bytes * self.method.memory_margin()
    }

    /// Counts. It fails rather than take more than `max_bytes`.
    pub fn run(&self, max_bytes: f64, progress: &dyn Progress) -> Result<Counts> {
        let started = Instant::now();
        let counts = self.method.count(&self.config.search, max_bytes, progress)?;
        Ok(Counts { provenance: vec![self.config.provenance(started.elapsed().as_secs_f64())], ..counts })
    }

    pub fn run_shards(&self, worklist: Worklist) -> Result<()> {
        self.method.run_shards(&self.config.search, worklist)
    }
}
