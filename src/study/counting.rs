//! One count as `count` runs it: plain or with a checkpoint, once or by two routes.

use std::path::Path;

use super::job::{Job, Venue};
use crate::count::sweep::Recipe;
use crate::count::{Counts, Engine, Options, Plan};
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::progress::{Progress, stretches};
use crate::units::duration;

/// Where a checkpoint keeps the second route, which is a job of its own.
const SECOND_ROUTE_FOLDER: &str = "double-check";

enum Route {
    Direct(Box<Plan>),
    Checkpointed(Box<Job>),
}

impl Route {
    fn new(problem: &Problem, options: &Options, checkpoint: Option<&Path>) -> Result<Self> {
        if let Some(folder) = checkpoint {
            let route =
                Self::Checkpointed(Box::new(Job::open_or_create(folder, problem, options, Venue::Here)?));
            let (left, limit) = (route.seconds_left()?, options.limit_seconds());
            if left > limit {
                let (left, limit) = (duration(left), duration(limit));
                return Err(Error::Refused(format!(
                    "the checkpoint needs about {left} more, and --time-limit is {limit}; raise it"
                )));
            }
            return Ok(route);
        }
        let plan = Plan::new(problem, options)?;
        plan.require_runnable()?;
        Ok(Self::Direct(Box::new(plan)))
    }

    fn recipe(&self) -> Option<&Recipe> {
        match self {
            Self::Direct(plan) => plan.sweep().map(|design| &design.recipe),
            Self::Checkpointed(job) => Some(job.sweep().recipe()),
        }
    }

    fn seconds_left(&self) -> Result<f64> {
        Ok(match self {
            Self::Direct(plan) => plan.seconds(),
            Self::Checkpointed(job) => job.nodes().planned_seconds * (1.0 - job.survey()?.share_done),
        })
    }

    fn run(&self, options: &Options, progress: &dyn Progress) -> Result<Counts> {
        match self {
            Self::Direct(plan) => plan.run(progress),
            Self::Checkpointed(job) => {
                job.run(&job.survey()?.pending(), options, progress)?;
                job.merge()
            }
        }
    }
}

/// The options for a count that shares as little as possible with a first one: other moduli and
/// another split if that is a sweep, and otherwise the quickest other engine.
pub fn second_route(
    problem: &Problem,
    options: &Options,
    first: Engine,
    recipe: Option<&Recipe>,
) -> Result<Options> {
    if let Some(recipe) = recipe {
        return Ok(Options { avoid: Some(recipe.clone()), ..options.clone().engine(Engine::Sweep) });
    }
    let others = [Engine::Strip, Engine::Sweep, Engine::Layered, Engine::Naive]
        .into_iter()
        .filter(|&engine| engine != first);
    let plans = others.filter_map(|engine| Plan::new(problem, &options.clone().engine(engine)).ok());
    let quickest = plans.filter(|plan| plan.obstacle().is_none()).min_by_key(Plan::time);
    quickest.map(|plan| options.clone().engine(plan.engine())).ok_or_else(|| {
        Error::Refused(format!("only the {first} engine reaches this question within the limits; drop --double-check, or lower --max-length"))
    })
}

/// A count that has been accepted, and is ready to run.
pub struct Counting {
    options: Options,
    first: Route,
    second: Option<Route>,
}

impl Counting {
    pub fn new(
        problem: &Problem,
        options: &Options,
        checkpoint: Option<&Path>,
        double_check: bool,
    ) -> Result<Self> {
        let first = Route::new(problem, options, checkpoint)?;
        let engine = if let Route::Direct(plan) = &first { plan.engine() } else { Engine::Sweep };
        let second = double_check.then(|| {
            let options = second_route(problem, options, engine, first.recipe())?;
            let second = Route::new(problem, &options, checkpoint.map(|folder| folder.join(SECOND_ROUTE_FOLDER)).as_deref())?;
            let shared = |(first, second): (&Recipe, &Recipe)| first.moduli.iter().any(|modulus| second.moduli.contains(modulus));
            if first.recipe().zip(second.recipe()).is_some_and(shared) {
                let cause = format!("the checkpoint's folder {SECOND_ROUTE_FOLDER} shares moduli with the first route; remove that folder");
                return Err(Error::Refused(cause));
            }
            Ok(second)
        });
        Ok(Self { options: options.clone(), second: second.transpose()?, first })
    }

    fn routes(&self) -> impl Iterator<Item = &Route> {
        std::iter::once(&self.first).chain(&self.second)
    }

    /// The planned time of a sweep that has no checkpoint, and would lose it all in a crash.
    pub fn seconds_at_risk(&self) -> f64 {
        let at_risk = |route: &Route| match route {
            Route::Direct(plan) if plan.sweep().is_some() => plan.seconds(),
            _ => 0.0,
        };
        self.routes().map(at_risk).sum()
    }

    /// The counts, and those of the second route if there is one. They are equal.
    pub fn run(&self, progress: &dyn Progress) -> Result<(Counts, Option<Counts>)> {
        let stretches =
            stretches(progress, self.routes().map(Route::seconds_left).collect::<Result<Vec<_>>>()?);
        let first = self.first.run(&self.options, &stretches[0])?;
        let Some(second) = &self.second else { return Ok((first, None)) };
        let second = second.run(&self.options, &stretches[1])?;
        let pairs = first.all_lengths().iter().zip(second.all_lengths()).enumerate();
        let differences: String = pairs
            .filter(|(_, (a, b))| a != b)
            .map(|(length, (a, b))| format!("\n  length {length}: {a} and {b}"))
            .collect();
        if !differences.is_empty() {
            return Err(Error::CheckFailed(format!(
                "the double check failed, so neither count can be trusted:{differences}"
            )));
        }
        Ok((first, Some(second)))
    }
}
