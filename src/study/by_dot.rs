//! Counts by the first or the last dot.
//!
//! A count for a whole orbit of dots keeps every symmetry, and each of its dots has an equal share.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use crate::answer::{Answer, ByDot};
use crate::count::{Options, Plan};
use crate::error::{Error, Result};
use crate::geometry::{Permutation, orbits, symmetries};
use crate::problem::By;
use crate::problem::{Constraints, Problem};
use crate::progress::{Progress, stretches};
use crate::units::duration;

pub struct ByDotPlan {
    problem: Problem,
    endpoint: By,
    options: Options,
    /// Each orbit that the constraints allow, with its planned seconds.
    orbits: Vec<(Vec<usize>, f64)>,
    /// The plan that needs the most memory, or one that would be refused.
    pub largest: Plan,
}

fn allowed(constraints: &mut Constraints, endpoint: By) -> &mut Option<Vec<usize>> {
    match endpoint {
        By::Start => &mut constraints.start,
        By::End => &mut constraints.end,
    }
}

fn narrowed(problem: &Problem, endpoint: By, dots: &[usize]) -> Problem {
    let mut constraints = problem.constraints().clone();
    *allowed(&mut constraints, endpoint) = Some(dots.to_vec());
    problem.with_constraints(constraints)
}

impl ByDotPlan {
    pub fn new(problem: &Problem, endpoint: By, options: &Options) -> Result<Self> {
        let Constraints { start, end, prefix, include, exclude, .. } = problem.constraints();
        let keeps_constraints = |symmetry: &Permutation| {
            let keeps =
                |set: &Vec<usize>| set.iter().all(|&dot| set.binary_search(&symmetry[dot].into()).is_ok());
            start.iter().chain(end).chain([include, exclude]).all(keeps)
                && prefix.iter().all(|&dot| usize::from(symmetry[dot]) == dot)
        };
        let group: Vec<_> = symmetries(problem.layout()).into_iter().filter(keeps_constraints).collect();
        let allowed = allowed(&mut problem.constraints().clone(), endpoint).take();
        let mut all_orbits = orbits(&group);
        all_orbits.retain(|orbit| allowed.as_ref().is_none_or(|allowed| allowed.contains(&orbit[0])));

        let mut largest = Plan::new(&narrowed(problem, endpoint, &[]), options)?;
        let mut orbits = Vec::new();
        for orbit in all_orbits {
            if largest.obstacle().is_some() {
                orbits.push((orbit, largest.seconds()));
                continue;
            }
            let plan = Plan::new(&narrowed(problem, endpoint, &orbit), options)?;
            orbits.push((orbit, plan.seconds()));
            if plan.obstacle().is_some() || plan.table_bytes() >= largest.table_bytes() {
                largest = plan;
            }
        }
        Ok(Self { problem: problem.clone(), endpoint, options: options.clone(), orbits, largest })
    }

    pub fn seconds(&self) -> f64 {
        self.orbits.iter().map(|(_, seconds)| seconds).sum()
    }

    pub fn refusal(&self) -> Option<String> {
        self.largest.refusal().or_else(|| {
            (self.seconds() > self.options.limit_seconds()).then(|| {
                let (needed, limit) = (duration(self.seconds()), duration(self.options.limit_seconds()));
                format!("a table by dot needs about {needed}, and --time-limit is {limit}; raise it, or lower --max-length")
            })
        })
    }

    pub fn run(&self, progress: &dyn Progress) -> Result<ByDot> {
        if let Some(refusal) = self.refusal() {
            return Err(Error::Refused(refusal));
        }
        let Self { problem, endpoint, .. } = self;
        let mut totals = vec![BigUint::zero(); problem.layout().dots()];
        let mut by_length = vec![BigUint::zero(); problem.max_length() + 1];
        // The empty pattern has no dot at either end.
        by_length[0] = u8::from(problem.with_lengths(0, 0).check(&[])?.is_none()).into();
        let stretches = stretches(progress, self.orbits.iter().map(|&(_, seconds)| seconds));
        for ((orbit, _), stretch) in self.orbits.iter().zip(&stretches) {
            let counts = Plan::new(&narrowed(problem, *endpoint, orbit), &self.options)?.run(stretch)?;
            counts.by_length().for_each(|(length, count)| by_length[length] += count);
            let (each, remainder) = counts.total().div_rem(&orbit.len().into());
            if !remainder.is_zero() {
                return Err(Error::CheckFailed(
                    "symmetric dots have unequal counts; this is a bug in lockcount".to_owned(),
                ));
            }
            orbit.iter().for_each(|&dot| totals[dot] = each.clone());
        }
        let whole = Answer::from_known(problem, &by_length);

        let heading = |dot: usize| whole.heading.of_part(*endpoint, dot as u64);
        let dots = totals.into_iter().enumerate().map(|(dot, total)| (heading(dot), total)).collect();
        Ok(ByDot { endpoint: *endpoint, whole, dots })
    }
}
