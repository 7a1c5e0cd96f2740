//! A configuration: one engine's way to count one question, chosen by its cost.

use std::any::Any;
use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Instant;

use super::hardware::processor_slowdown;
use super::method::{Method, Request};
use super::sweep::{self, Sweep, SweepPlan};
use super::{Cost, Counts, Engine, Provenance, Resources, Settings};
use crate::error::{Result, invalid};
use crate::problem::{Question, Search};
use crate::progress::Progress;

/// A plan that is quicker than this is taken at once, since to ask another engine would take longer.
const INSTANT_SECONDS: f64 = 1e-4;
const YEAR_SECONDS: f64 = 3e7;

/// An engine with its plan for a search.
#[derive(Clone, Debug)]
pub struct EngineConfig {
    search: Search,
    method: Arc<dyn Method>,
    /// The engine that made the plan.
    pub engine: Engine,
    /// Whether it leaves the symmetries unused, to differ from a first configuration.
    pub lacks_symmetries: bool,
    /// What it takes on this processor.
    pub cost: Cost,
}

impl EngineConfig {
    fn new(engine: Engine, search: &Search, method: Arc<dyn Method>) -> Self {
        let cost = Cost { seconds: method.cost().seconds * processor_slowdown(), ..method.cost() };
        Self { search: search.clone(), method, engine, lacks_symmetries: false, cost }
    }

    /// The quickest configuration within the resources, or else the one that comes closest. It avoids the settings of a
    /// `first` configuration. Fails only if `chosen` cannot serve the question at any cost.
    pub fn best(
        question: &Question,
        chosen: Option<Engine>,
        resources: &Resources,
        first: Option<&Self>,
    ) -> Result<Self> {
        if !question.features().is_empty() {
            question.problem.require_places()?;
        }
        let search = &Search::reduced(question, true);
        let size_estimate = &OnceCell::new();
        let avoid = first.map(Self::settings);
        let mut configs = Vec::new();
        let mut lack = String::new();
        let mut rival_seconds = f64::INFINITY;
        for engine in Engine::ALL.into_iter().filter(|&engine| chosen.is_none_or(|chosen| chosen == engine)) {
            let request = Request {
                question,
                search,
                resources,
                is_chosen: chosen.is_some(),
                rival_seconds,
                avoid: avoid.as_ref(),
                size_estimate,
            };
            match engine.plan(&request) {
                // An engine with no other plan can still count again without symmetries, if it uses any.
                Ok(method)
                    if avoid == Some(method.settings())
                        && first.is_some_and(|first| first.engine == engine) =>
                {
                    let search = &Search::reduced(question, false);
                    let other = engine
                        .plan(&Request { search, ..request })
                        .ok()
                        .filter(|other| other.cost().seconds > method.cost().seconds);
                    configs.extend(
                        other.map(|method| Self {
                            lacks_symmetries: true,
                            ..Self::new(engine, search, method)
                        }),
                    );
                }
                Ok(method) => configs.push(Self::new(engine, search, method)),
                Err(why) => lack = format!("the {engine} engine {why}"),
            }
            let fitting = configs.iter().filter(|config| config.cost.bytes <= resources.bytes);
            rival_seconds = fitting.map(|config| config.cost.seconds).fold(f64::INFINITY, f64::min);
            if rival_seconds < INSTANT_SECONDS {
                break;
            }
        }
        // The walk always fits in memory, and would hide that more memory is what the other engines lack.
        let fitting = configs.iter().filter(|config| config.cost.bytes <= resources.bytes).count();
        if search.features.is_empty() && fitting == 1 && configs.len() > 1 {
            configs.retain(|config| config.engine != Engine::Walk || config.cost.seconds < YEAR_SECONDS);
        }
        let Some(best) = configs.into_iter().min_by(|a, b| resources.compare(a.cost, b.cost)) else {
            invalid!("{lack}; choose another engine, or none");
        };
        Ok(best)
    }

    /// The configuration of a sweep whose parameters are already settled.
    pub fn of_sweep(sweep: &Sweep, resources: &Resources) -> Self {
        Self::new(Engine::Sweep, &sweep.search, Arc::new(sweep::plan_for(sweep, resources)))
    }

    /// What tells this configuration from another of the same engine.
    pub fn settings(&self) -> Settings {
        self.method.settings()
    }

    /// The plan of a sweep, which alone can be divided into the shards of a job.
    pub fn sweep_plan(&self) -> Option<&SweepPlan> {
        (&*self.method as &dyn Any).downcast_ref()
    }

    /// Counts. It fails rather than take more than `max_bytes`.
    pub fn run(&self, max_bytes: f64, progress: &dyn Progress) -> Result<Counts> {
        let started = Instant::now();
        let counts = self.method.count(&self.search, max_bytes, progress)?;
        let provenance = Provenance {
            engine: self.engine.name(),
            settings: self.settings(),
            seconds: started.elapsed().as_secs_f64(),
        };
        Ok(Counts { provenance: vec![provenance], ..counts })
    }
}
