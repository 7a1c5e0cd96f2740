//! A route: one engine's way to count one question, chosen by its cost.

use std::time::Instant;

use fearless_simd::Level;

use super::census::Census;
use super::doubling::{self, Doubling};
use super::hardware::processor_slowdown;
use super::layered::Layered;
use super::rows::Rows;
use super::strip::Strip;
use super::sweep::{self, Quote, Sweep};
use super::walk::Walk;
use super::{Budget, Cost, Counts, Engine, Provenance, naive};
use crate::error::{Error, Result};
use crate::problem::{Question, Search};
use crate::progress::Progress;

/// A census refines the layered engine's cost. For a count that is quicker than this, it takes longer than it can save.
const WORTH_A_CENSUS_SECONDS: f64 = 0.25;
/// The least that a census takes.
const CENSUS_SECONDS: f64 = 0.04;

/// An engine, with all that it has settled before it starts.
#[derive(Clone, Debug)]
enum Setup {
    Naive,
    Layered(Layered),
    Sweep(Quote),
    Strip(Strip),
    Walk(Walk),
    Doubling(Doubling),
}

#[derive(Clone, Debug)]
pub struct Route {
    search: Search,
    setup: Setup,
    pub cost: Cost,
}

impl Route {
    /// The quickest route within the budget, or else the one that comes closest. It avoids the moduli,
    /// the split and the head length of a `first` route. Fails only if `engine` cannot serve the question at any cost.
    pub fn best(
        question: &Question,
        engine: Option<Engine>,
        budget: &Budget,
        first: Option<&Self>,
    ) -> Result<Self> {
        let problem = &question.problem;
        if !question.features().is_empty() {
            problem.require_places()?;
        }
        let search = Search::new(question);
        let wanted =
            |candidate: Engine| engine.is_none_or(|engine| engine == candidate) && candidate.serves(question);
        let route = |setup, cost: Cost| {
            // A sweep's quote is for this processor already.
            let slowdown = if matches!(setup, Setup::Sweep(_)) { 1.0 } else { processor_slowdown() };
            Self { search: search.clone(), setup, cost: Cost { seconds: cost.seconds * slowdown, ..cost } }
        };
        if engine == Some(Engine::Naive) {
            let patterns = Census::without_conditions(&search, 0, budget.care).patterns;
            return Ok(route(Setup::Naive, naive::cost(question, &patterns)));
        }
        if wanted(Engine::Strip)
            && let Some(strip) = Strip::of(problem)
        {
            return Ok(route(Setup::Strip(strip), strip.cost()));
        }
        let slow = |cost: Cost| cost.bytes > budget.bytes || cost.seconds > WORTH_A_CENSUS_SECONDS;
        let mut routes = Vec::new();
        if wanted(Engine::Doubling)
            && let Some(doubling) = Doubling::best(&search, budget, first.and_then(Self::head_length))
        {
            routes.push(route(Setup::Doubling(doubling.clone()), doubling.cost));
        }
        // The sweep's dry run can take as long as all of a short count, so it is told what it has to beat.
        let fitting = routes.iter().filter(|route| route.cost.bytes <= budget.bytes);
        let seconds = fitting.map(|route| route.cost.seconds).fold(budget.seconds, f64::min);
        let first_recipe = first.and_then(Self::quote).map(|first| &first.recipe);
        if wanted(Engine::Sweep)
            && let Some(quote) = sweep::quote(&search, &Budget { seconds, ..*budget }, first_recipe)
        {
            routes.push(route(Setup::Sweep(quote.clone()), quote.cost));
        }
        let census = Census::crude(&search);
        // Under a sparse rule the crude cost of the layered engine is so much too high that it may beat even a quick doubling.
        let is_sparse = 2.0 * census.rays < search.dots() as f64;
        let may_lose = |route: &Self| is_sparse && route.engine() == Engine::Doubling;
        let wants_census = routes
            .iter()
            .all(|route| slow(route.cost) || may_lose(route) && route.cost.seconds > CENSUS_SECONDS);
        let mut sampled = None;
        if wanted(Engine::Layered) && Layered::has_room_for(&search) {
            let mut layered = Layered::new(&search, &census, budget);
            // Under a dense rule patterns reach nearly every set, so a census would only confirm that of a feature.
            let is_settled = !is_sparse && !search.features.is_empty() && *problem == problem.whole();
            if !slow(layered.cost) {
                routes.retain(|route| !may_lose(route));
            } else if wants_census && !is_settled {
                layered =
                    Layered::new(&search, sampled.insert(Layered::census(&search, budget.care)), budget);
            }
            routes.push(route(Setup::Layered(layered.clone()), layered.cost));
        }
        if wanted(Engine::Walk) && routes.iter().all(|route| slow(route.cost)) {
            let census = sampled.unwrap_or_else(|| Census::sampled(&search, 0, budget.care));
            let walk = Walk::best(&search, &census, budget);
            routes.push(route(Setup::Walk(walk.clone()), walk.cost));
        }
        let bytes = |route: &Self| route.cost.bytes.max(budget.bytes);
        let rank = |a: &Self, b: &Self| {
            bytes(a).total_cmp(&bytes(b)).then(a.cost.seconds.total_cmp(&b.cost.seconds))
        };
        routes.into_iter().min_by(rank).ok_or_else(|| {
            let (most, dots) = (sweep::MAX_SWEPT_DOTS, search.dots());
            let why = match engine {
                Some(Engine::Strip) => "the strip engine counts grids of one or two rows or columns by length, under \
                    the rule gcd or lineageos and without constraints".to_owned(),
                Some(engine) if !engine.serves(question) => format!("the {engine} engine does not count by {}", Engine::lack(question)),
                Some(Engine::Layered) => "the layered engine has no room for the strokes of so large a layout".to_owned(),
                Some(Engine::Doubling) if dots > doubling::MOST_DOTS => {
                    format!("the doubling engine takes at most {} dots, and this has {dots}", doubling::MOST_DOTS)
                }
                Some(Engine::Doubling) => "the doubling engine counts only short patterns, and these are too long".to_owned(),
                _ => format!("the sweep takes at most {most} dots, four of which must block nothing, and this has {dots}"),
            };
            Error::Invalid(format!("{why}; choose another engine, or none"))
        })
    }

    /// The route of a sweep whose recipe is already settled.
    pub fn of_sweep(sweep: &Sweep, budget: &Budget) -> Self {
        let quote = sweep::quote_for(sweep, budget);
        Self { search: sweep.search.clone(), cost: quote.cost, setup: Setup::Sweep(quote) }
    }

    pub fn engine(&self) -> Engine {
        match self.setup {
            Setup::Naive => Engine::Naive,
            Setup::Layered(_) => Engine::Layered,
            Setup::Sweep(_) => Engine::Sweep,
            Setup::Strip(_) => Engine::Strip,
            Setup::Walk(_) => Engine::Walk,
            Setup::Doubling(_) => Engine::Doubling,
        }
    }

    /// What the engine stores its values in.
    pub fn word(&self) -> &'static str {
        match &self.setup {
            Setup::Naive => "u128",
            Setup::Walk(_) => "u64",
            Setup::Doubling(_) => "u16",
            Setup::Layered(layered) => layered.width.name(),
            Setup::Sweep(quote) => quote.recipe.word.name(),
            Setup::Strip(_) => "big integer",
        }
    }

    pub fn quote(&self) -> Option<&Quote> {
        if let Setup::Sweep(quote) = &self.setup { Some(quote) } else { None }
    }

    /// The dots in a head, if the route is the doubling engine's.
    pub fn head_length(&self) -> Option<usize> {
        if let Setup::Doubling(doubling) = &self.setup { Some(doubling.head_length) } else { None }
    }

    /// Counts. Where the cost was only an estimate, the engine fails rather than pass `most_bytes`.
    pub fn run(&self, most_bytes: f64, progress: &dyn Progress) -> Result<Counts> {
        let (Self { search, cost, .. }, started) = (self, Instant::now());
        let mut counts = match &self.setup {
            Setup::Naive => naive::count(&search.question, progress)?,
            Setup::Strip(strip) => {
                Counts::from_rows(search, Rows::by_groups(search, 0, [strip.count(progress)?]))?
            }
            Setup::Layered(layered) => layered.count(search, most_bytes, progress)?,
            Setup::Doubling(doubling) => doubling.count(search, Level::new(), most_bytes, progress)?,
            Setup::Walk(walk) => walk.count(search, progress)?,
            Setup::Sweep(quote) => {
                let sweep = Sweep::new(&search.question, quote.recipe.clone())?;
                let mut counts = sweep.count(cost.threads, Level::new(), most_bytes, progress)?;
                counts.provenance = vec![sweep.provenance(started.elapsed().as_secs_f64())];
                return Ok(counts);
            }
        };
        let provenance = Provenance::of(self.engine(), started.elapsed().as_secs_f64());
        counts.provenance = vec![Provenance { head_length: self.head_length(), ..provenance }];
        Ok(counts)
    }
}
