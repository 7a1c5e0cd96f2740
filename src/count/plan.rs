//! The planner: prices each engine, picks the quickest that fits, and refuses what is too much.

use std::time::{Duration, Instant};

use fearless_simd::Level;
use num_bigint::BigUint;

use super::layered::{Census, Layered};
use super::strip::Strip;
use super::sweep::{self, Budget, Design, Sweep};
use super::{Counts, Engine, Options, Provenance, naive};
use crate::error::{Error, Result, invalid};
use crate::machine;
use crate::problem::{Problem, Search};
use crate::progress::Progress;
use crate::units::{bytes, duration};

/// What the process takes beside the engine's tables.
const PROCESS_BYTES: f64 = 5.0 * 1024.0 * 1024.0;
/// Below this, refining the layered engine's price would take longer than it can save.
const WORTH_A_CENSUS_SECONDS: f64 = 0.25;

#[derive(Clone, Debug)]
enum Method {
    Naive,
    Layered(Layered),
    Sweep(Design),
    Strip(Strip),
}

/// A method and its price.
#[derive(Clone, Debug)]
struct Offer {
    method: Method,
    bytes: f64,
    seconds: f64,
}

/// How a problem would be counted, and at what cost. Making one counts nothing.
#[derive(Clone, Debug)]
pub struct Plan {
    search: Search,
    options: Options,
    offer: Offer,
    usable_bytes: f64,
}

impl Plan {
    /// Plans a count. Fails only if the chosen engine cannot serve the problem at any cost.
    pub fn new(problem: &Problem, options: &Options) -> Result<Self> {
        Self::within(Search::new(problem), options, machine::usable_memory() as f64)
    }

    fn within(search: Search, options: &Options, usable_bytes: f64) -> Result<Self> {
        let budget = Budget {
            bytes: options.memory.map_or(usable_bytes, |bytes| bytes as f64),
            seconds: options.limit_seconds(),
            threads: options.threads,
            cores: options.cores,
            shard_seconds: options.shard_seconds,
            spare: options.spare_modulus,
            avoid: options.avoid.as_ref(),
        };
        let offer = best_offer(&search, options.engine, &budget)?;
        Ok(Self { search, options: options.clone(), offer, usable_bytes })
    }

    /// The engine that would run.
    pub fn engine(&self) -> Engine {
        match self.offer.method {
            Method::Naive => Engine::Naive,
            Method::Layered(_) => Engine::Layered,
            Method::Sweep(_) => Engine::Sweep,
            Method::Strip(_) => Engine::Strip,
        }
    }

    /// The expected peak memory of the process, or `u64::MAX` if it is more than that.
    pub fn memory_bytes(&self) -> u64 {
        self.process_bytes() as u64
    }

    /// A rough time, or [`Duration::MAX`] if it is more than that.
    pub fn time(&self) -> Duration {
        Duration::try_from_secs_f64(self.offer.seconds).unwrap_or(Duration::MAX)
    }

    /// Counts. Fails at once with [`Error::Refused`] if the plan passes a limit of its options or
    /// the memory of this machine.
    pub fn run(&self, progress: &dyn Progress) -> Result<Counts> {
        self.require_runnable()?;
        let (search, threads, started) = (&self.search, self.threads(), Instant::now());
        let mut provenance =
            Provenance { engine: self.engine(), recipe: None, spare_modulus: false, seconds: 0.0 };
        let after_prefix = |counts| search.by_problem_length(counts, BigUint::from(1_u8));
        // Where the planned memory was only an estimate, the engines stop at this.
        let most_bytes = self.allowed_bytes().min(self.usable_bytes) + PROCESS_BYTES;
        let counts = match &self.offer.method {
            Method::Naive => naive::count(self.problem(), progress)?,
            Method::Strip(strip) => strip.count(progress)?,
            Method::Layered(layered) => after_prefix(layered.count(search, threads, most_bytes, progress)?),
            Method::Sweep(design) => {
                (provenance.recipe, provenance.spare_modulus) = (Some(design.recipe.clone()), design.spare);
                let sweep = Sweep::new(search, design.recipe.clone())?;
                after_prefix(sweep.count(threads, Level::new(), most_bytes, progress)?)
            }
        };
        provenance.seconds = started.elapsed().as_secs_f64();
        Ok(Counts::new(counts, self.problem().min_length(), provenance))
    }

    pub(crate) fn problem(&self) -> &Problem {
        self.search.problem()
    }

    pub(crate) fn threads(&self) -> usize {
        self.sweep().map_or(self.options.threads, |design| design.threads)
    }

    /// What the engine stores its values in.
    pub(crate) fn word(&self) -> String {
        match &self.offer.method {
            Method::Naive => "u128".to_owned(),
            Method::Layered(layered) => layered.word().to_owned(),
            Method::Sweep(design) => design.recipe.word.to_string(),
            Method::Strip(_) => "big integer".to_owned(),
        }
    }

    pub(crate) fn process_bytes(&self) -> f64 {
        self.offer.bytes + PROCESS_BYTES
    }

    pub(crate) fn table_bytes(&self) -> f64 {
        self.offer.bytes
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.offer.seconds
    }

    pub(crate) fn sweep(&self) -> Option<&Design> {
        match &self.offer.method {
            Method::Sweep(design) => Some(design),
            _ => None,
        }
    }

    fn allowed_bytes(&self) -> f64 {
        self.options.memory.map_or(self.usable_bytes, |bytes| bytes as f64)
    }

    /// The limit of the options that the plan passes, if any, wherever it would run.
    pub(crate) fn excess(&self) -> Option<String> {
        let (needed, time) = (bytes(self.offer.bytes), duration(self.offer.seconds));
        let shards = self.sweep().map_or(1.0, |design| design.shards);
        let shard_seconds = self.sweep().map_or(0.0, |design| design.longest_shard_seconds);
        if self.offer.bytes > self.allowed_bytes() {
            let limit = if self.options.memory.is_some() { "--memory allows" } else { "the memory here is" };
            Some(format!("it needs {needed} of memory, and {limit} {}", bytes(self.allowed_bytes())))
        } else if self.offer.seconds > self.options.limit_seconds() {
            let limit = duration(self.options.limit_seconds());
            Some(format!("it needs about {time} in {needed} of memory, and --time-limit is {limit}"))
        } else if shard_seconds > self.options.shard_seconds {
            Some("no cut makes its shards short enough for --time-limit in this --memory".to_owned())
        } else if shards > sweep::MAX_SHARDS as f64 {
            Some(format!(
                "it needs {shards:.1e} shards of {needed} and about {time}, and the limit is {} shards",
                sweep::MAX_SHARDS
            ))
        } else {
            None
        }
    }

    /// Why the plan would not be run on this machine, if it would not.
    pub(crate) fn obstacle(&self) -> Option<String> {
        self.excess().or_else(|| {
            let (needed, usable) = (bytes(self.offer.bytes), bytes(self.usable_bytes));
            let too_large = self.offer.bytes > self.usable_bytes;
            too_large.then(|| {
                format!("it is planned for {needed}, but the memory here is {usable}; lower or drop --memory")
            })
        })
    }

    pub(crate) fn require_runnable(&self) -> Result<()> {
        self.refusal().map_or(Ok(()), |refusal| Err(Error::Refused(refusal)))
    }

    /// The obstacle, and what would work instead.
    pub(crate) fn refusal(&self) -> Option<String> {
        let obstacle = self.obstacle()?;
        let mut lines =
            vec![format!("cannot count {}: {obstacle}.\nWhat would work:", self.problem().describe())];
        if let Some(length) = self.longest_that_fits() {
            let lower_minimum = if length < self.problem().min_length() { " --min-length 1" } else { "" };
            lines.push(format!("  --max-length {length}{lower_minimum} is the longest that fits"));
        }
        lines.push("  `lockcount estimate` gives every length, with an interval".to_owned());
        if self.search.dots() <= sweep::MAX_DOTS {
            lines.push(
                "  `lockcount job init` spreads a count over a cluster; `lockcount plan` shows the cost"
                    .to_owned(),
            );
        }
        Some(lines.join("\n"))
    }

    /// The greatest maximum length at which the same options would run. Cost grows with length.
    pub(crate) fn longest_that_fits(&self) -> Option<usize> {
        let fits = |length: usize| {
            let search = self.search.up_to_length(length);
            Self::within(search, &self.options, self.usable_bytes).is_ok_and(|plan| plan.obstacle().is_none())
        };
        let (mut fitting, mut too_long) = (0, self.problem().max_length());
        while fitting + 1 < too_long {
            let length = (fitting + (too_long - fitting) / 2).min(2 * fitting + 8);
            if fits(length) { fitting = length } else { too_long = length }
        }
        (fitting > 0).then_some(fitting)
    }
}

/// The quickest offer within the budget, or else the one that comes closest.
fn best_offer(search: &Search, engine: Option<Engine>, budget: &Budget) -> Result<Offer> {
    let wanted = |candidate: Engine| engine.is_none_or(|engine| engine == candidate);
    let mut offers = Vec::new();
    if engine == Some(Engine::Naive) {
        let (bytes, seconds) = naive::cost(search.problem(), &Census::crude(search).patterns);
        offers.push(Offer { method: Method::Naive, bytes, seconds });
    }
    if let Some(strip) = Strip::of(search.problem()).filter(|_| wanted(Engine::Strip)) {
        let (bytes, seconds) = strip.cost();
        return Ok(Offer { method: Method::Strip(strip), bytes, seconds });
    }
    if let Some(design) = wanted(Engine::Sweep).then(|| sweep::design(search, budget)).flatten() {
        offers.push(Offer { bytes: design.bytes, seconds: design.seconds, method: Method::Sweep(design) });
    }
    if wanted(Engine::Layered) {
        let threads = budget.threads.min(budget.cores);
        let mut layered = Layered::plan(search, &Census::crude(search), threads);
        let slow = |bytes: f64, seconds: f64| bytes > budget.bytes || seconds > WORTH_A_CENSUS_SECONDS;
        if slow(layered.bytes, layered.seconds) && offers.iter().all(|offer| slow(offer.bytes, offer.seconds))
        {
            layered = Layered::plan_closely(search, threads);
        }
        offers.push(Offer {
            bytes: layered.bytes,
            seconds: layered.seconds,
            method: Method::Layered(layered),
        });
    }
    let rank = |offer: &Offer| (offer.bytes.max(budget.bytes), offer.seconds);
    match offers.into_iter().min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
    {
        Some(offer) => Ok(offer),
        None if engine == Some(Engine::Strip) => invalid!(
            "the strip engine counts grids of one or two rows or columns, under the rule gcd or \
             lineageos and without constraints; drop --engine"
        ),
        None => invalid!(
            "the sweep takes at most {} dots, four of which must block nothing, and this has {}; drop --engine",
            sweep::MAX_DOTS,
            search.dots()
        ),
    }
}
