//! A route: one engine's way to count one question, chosen by its cost.

use std::time::Instant;

use fearless_simd::Level;

use super::layered::{Census, Layered};
use super::strip::Strip;
use super::sweep::{self, Quote, Recipe, Sweep};
use super::{Budget, Cost, Counts, Division, Engine, Provenance, naive, walk};
use crate::error::{Result, invalid};
use crate::message::{Hint, message};
use crate::problem::{By, Problem, Search};
use crate::progress::Progress;

/// Below this, refining the layered engine's cost would take longer than it can save.
const WORTH_A_CENSUS_SECONDS: f64 = 0.25;

/// An engine, with all that it has settled before it starts.
#[derive(Clone, Debug)]
enum Setup {
    Naive,
    Layered(Layered),
    Sweep(Quote),
    Strip(Strip),
    Walk(By),
}

#[derive(Clone, Debug)]
pub struct Route {
    search: Search,
    by: Option<By>,
    setup: Setup,
    pub cost: Cost,
}

impl Route {
    /// The quickest route within the budget, or else the one that comes closest. Fails only if
    /// `engine` cannot serve the question at any cost.
    pub fn best(problem: &Problem, by: Option<By>, engine: Option<Engine>, budget: &Budget) -> Result<Self> {
        let feature = by.filter(|by| !by.is_dot());
        feature.iter().try_for_each(|_| problem.require_places())?;
        let search = Search::for_table(problem, by);
        let division = Division::of(&search, by);
        let wanted =
            |candidate: Engine| engine.is_none_or(|engine| engine == candidate) && candidate.serves(by);
        let route = |setup, cost| Self { search: search.clone(), by, setup, cost };
        if engine == Some(Engine::Naive) {
            return Ok(route(Setup::Naive, naive::cost(problem, by, &Census::sampled(&search, 0).patterns)));
        }
        if let Some(strip) = Strip::of(problem).filter(|_| wanted(Engine::Strip)) {
            return Ok(route(Setup::Strip(strip), strip.cost()));
        }
        let slow = |cost: Cost| cost.bytes > budget.bytes || cost.seconds > WORTH_A_CENSUS_SECONDS;
        let mut routes = Vec::new();
        let quote = || {
            let whole_orbit = (search.dots() <= sweep::MAX_SWEPT_DOTS && !by.is_some_and(By::is_dot))
                .then(|| search.of_whole_orbit());
            sweep::quote(whole_orbit.flatten().as_ref().unwrap_or(&search), &division, budget)
        };
        if let Some(quote) = wanted(Engine::Sweep).then(quote).flatten() {
            routes.push(route(Setup::Sweep(quote.clone()), quote.cost));
        }
        if wanted(Engine::Layered) {
            let mut layered = Layered::new(&search, &division, &Census::crude(&search), budget);
            if slow(layered.cost) && routes.iter().all(|route| slow(route.cost)) {
                layered = Layered::after_census(&search, &division, budget);
            }
            routes.push(route(Setup::Layered(layered.clone()), layered.cost));
        }
        if let Some(by) =
            feature.filter(|_| wanted(Engine::Walk) && routes.iter().all(|route| slow(route.cost)))
        {
            routes
                .push(route(Setup::Walk(by), walk::cost(&search, by, &Census::sampled(&search, 0), budget)));
        }
        let bytes = |route: &Self| route.cost.bytes.max(budget.bytes);
        let rank = |a: &Self, b: &Self| {
            bytes(a).total_cmp(&bytes(b)).then(a.cost.seconds.total_cmp(&b.cost.seconds))
        };
        match routes.into_iter().min_by(rank) {
            Some(route) => Ok(route),
            None if engine == Some(Engine::Strip) => invalid!(message![
                "the strip engine counts grids of one or two rows or columns by length, under the rule \
                 gcd or lineageos and without constraints; drop ",
                Hint::ENGINE
            ]),
            None if engine.is_some_and(|engine| !engine.serves(by)) => {
                invalid!(message![
                    "this ",
                    Hint::ENGINE,
                    " does not count by ",
                    by.map_or("length", By::name),
                    "; drop it"
                ])
            }
            None => {
                let (most, dots) = (sweep::MAX_SWEPT_DOTS, search.dots());
                invalid!(message![
                    "the sweep takes at most {most} dots, four of which must block nothing, and this has {dots}; drop ",
                    Hint::ENGINE
                ])
            }
        }
    }

    /// The route of a sweep whose recipe is already settled.
    pub fn of_sweep(sweep: &Sweep, budget: &Budget) -> Self {
        let quote = sweep::quote_for(sweep, budget);
        Self { search: sweep.search().clone(), by: sweep.by(), cost: quote.cost, setup: Setup::Sweep(quote) }
    }

    pub fn engine(&self) -> Engine {
        match self.setup {
            Setup::Naive => Engine::Naive,
            Setup::Layered(_) => Engine::Layered,
            Setup::Sweep(_) => Engine::Sweep,
            Setup::Strip(_) => Engine::Strip,
            Setup::Walk(_) => Engine::Walk,
        }
    }

    /// What the engine stores its values in.
    pub fn word(&self) -> String {
        match &self.setup {
            Setup::Naive => "u128".to_owned(),
            Setup::Walk(_) => "u64".to_owned(),
            Setup::Layered(layered) => layered.word().to_owned(),
            Setup::Sweep(quote) => quote.recipe.word.to_string(),
            Setup::Strip(_) => "big integer".to_owned(),
        }
    }

    pub fn quote(&self) -> Option<&Quote> {
        if let Setup::Sweep(quote) = &self.setup { Some(quote) } else { None }
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        self.quote().map(|quote| &quote.recipe)
    }

    /// Counts. Where the cost was only an estimate, the engine fails rather than pass `most_bytes`.
    pub fn run(&self, most_bytes: f64, progress: &dyn Progress) -> Result<Counts> {
        let Self { search, by, cost, .. } = self;
        let (problem, division, started) = (search.problem(), Division::of(search, *by), Instant::now());
        let counts = match &self.setup {
            Setup::Naive => naive::count(problem, *by, progress)?,
            Setup::Strip(strip) => division.counts(search, None, [(0, strip.count(progress)?)].into())?,
            Setup::Layered(layered) => {
                division.counts(search, *by, layered.count(search, &division, most_bytes, progress)?)?
            }
            Setup::Walk(feature) => {
                let (rows, stroke) = walk::count(search, *feature, cost.threads, progress)?;
                let mut counts = division.counts(search, *by, rows)?;
                counts.distribution.iter_mut().for_each(|table| table.stroke = stroke);
                counts
            }
            Setup::Sweep(quote) => Sweep::new(problem, *by, quote.recipe.clone())?.count(
                cost.threads,
                Level::new(),
                most_bytes,
                progress,
            )?,
        };
        let provenance = Provenance {
            engine: self.engine(),
            recipe: self.recipe().cloned(),
            spare_modulus: self.quote().is_some_and(|quote| quote.spare_modulus),
            seconds: started.elapsed().as_secs_f64(),
        };
        Ok(Counts { provenance: vec![provenance], ..counts })
    }
}
