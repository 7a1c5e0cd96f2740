//! Checks a list of patterns, which may claim to hold every pattern of a question once.

use std::mem;
use std::time::Duration;

use itertools::Itertools;
use lockcount::{Error, Options, Plan, Problem, Progress, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// An audit keeps every pattern of the question, at 2 bytes a dot and 5 a pattern. These limits keep that under 900
/// MiB.
const MAX_PATTERNS: u64 = 20_000_000;
const MAX_DOTS_IN_ALL: u64 = 400_000_000;
/// How many flaws of each kind are shown.
const SHOWN: usize = 5;

/// The flaws of one kind.
#[derive(Default)]
pub struct Flaws {
    pub count: u64,
    pub first: Vec<String>,
}

impl Flaws {
    pub fn add(&mut self, describe: impl FnOnce() -> String) {
        self.count += 1;
        if self.first.len() < SHOWN {
            self.first.push(describe());
        }
    }
}

#[derive(Default)]
pub struct Audit {
    /// The patterns of the question.
    pub total: u64,
    /// The entries of the list.
    pub listed: u64,
    pub illegal: Flaws,
    pub repeated: Flaws,
    pub missing: Flaws,
    pub unread: Flaws,
    /// Whether some entry is a pattern only if the dots are numbered from 0.
    pub seems_zero_based: bool,
}

impl Audit {
    pub fn flaws(&self) -> [(&'static str, &Flaws); 4] {
        let Self { illegal, repeated, missing, unread, .. } = self;
        [("illegal", illegal), ("repeated", repeated), ("missing", missing), ("unread", unread)]
    }

    pub fn is_complete(&self) -> bool {
        self.flaws().iter().all(|(_, flaws)| flaws.count == 0)
    }
}

/// Every pattern of a question in order, and whether the list has had it yet.
pub struct Checklist {
    dots: Vec<u16>,
    /// Where each pattern starts in `dots`, and where the last ends.
    starts: Vec<u32>,
    seen: Vec<bool>,
}

impl Checklist {
    pub fn of(problem: &Problem, progress: &dyn Progress) -> Result<Self> {
        let too_many = |how_many: &str| {
            let question = problem.to_string();
            Error::Refused(format!(
                "a complete list can be checked for up to {MAX_PATTERNS} patterns with {MAX_DOTS_IN_ALL} \
                 dots in all, and {question} has {how_many}; check it in parts, each with its own --prefix or lengths"
            ))
        };
        let plan = Plan::new(problem, &Options::default().time_limit(Some(Duration::from_secs(60))))?;
        if plan.refusal().is_some() {
            return Err(too_many("too many to count within a minute"));
        }
        let counts = plan.run(&())?;
        let dots: BigUint = counts.by_length().map(|(length, count)| count * length).sum();
        let within = |number: BigUint, limit: u64| number.to_usize().filter(|&number| number as u64 <= limit);
        let Some((total, dots)) = within(counts.total(), MAX_PATTERNS).zip(within(dots, MAX_DOTS_IN_ALL))
        else {
            return Err(too_many(&format!("{} patterns", counts.total())));
        };
        let mut checklist =
            Self { dots: Vec::with_capacity(dots), starts: vec![0], seen: vec![false; total] };
        checklist.starts.reserve(total);
        for pattern in problem.patterns().take(total) {
            checklist.dots.extend(pattern?.into_iter().map(|dot| dot as u16));
            checklist.starts.push(checklist.dots.len() as u32);
            progress.reached(checklist.dots.len() as f64 / dots.max(1) as f64);
        }
        if checklist.dots.len() != dots {
            return Err(Error::CheckFailed(
                "the list and the count disagree; this is a bug in lockcount".into(),
            ));
        }
        Ok(checklist)
    }

    pub fn len(&self) -> usize {
        self.seen.len()
    }

    fn pattern(&self, nth: usize) -> impl Iterator<Item = usize> {
        self.dots[self.starts[nth] as usize..self.starts[nth + 1] as usize].iter().map(|&dot| dot.into())
    }

    /// Marks a legal pattern, and says whether it was marked before.
    pub fn mark(&mut self, pattern: &[usize]) -> bool {
        let mut from = 0;
        let mut to = self.len();
        while to - from > 1 {
            let middle = from.midpoint(to);
            if self.pattern(middle).le(pattern.iter().copied()) { from = middle } else { to = middle }
        }
        mem::replace(&mut self.seen[from], true)
    }

    pub fn missing(&self, problem: &Problem) -> Flaws {
        let mut missing = Flaws::default();
        for nth in (0..self.len()).filter(|&nth| !self.seen[nth]) {
            missing.add(|| problem.format_pattern(&self.pattern(nth).collect_vec()));
        }
        missing
    }
}
