//! Every pattern in order, by a depth-first walk.

use std::cell::OnceCell;
use std::mem;

use crate::error::{Error, Result};
use crate::geometry::RayTable;
use crate::problem::{
    By, FeatureCalculator, FeatureTracker, Problem, Search, Sums, count_members, membership,
};

/// The dots that are tried between two patterns before the walk gives up: a few seconds.
const MAX_TRIES: u64 = 1_000_000_000;

/// To measure a feature of a step takes as long as to try this many dots.
const TRIES_PER_FEATURE: u64 = 8;

/// A problem's patterns, ordered by dot, each before its extensions. See [`Problem::patterns`].
///
/// ```
/// let phone = lockcount::Problem::builder("3x3".parse()?).build()?;
/// let first: Vec<Vec<usize>> = phone.patterns().take(2).collect::<Result<_, _>>()?;
/// assert_eq!(first, [vec![0, 1, 2, 3], vec![0, 1, 2, 3, 4]]);
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Debug)]
pub struct Patterns {
    search: Search,
    /// Built on first use, since a short list needs few of them.
    ray_tables: Vec<OnceCell<RayTable>>,
    /// The lengths after the prefix that are wanted.
    shortest: usize,
    is_required: Vec<bool>,
    visited: Vec<bool>,
    path: Vec<usize>,
    tracker: FeatureTracker,
    /// The prefix and the path as the layout's dots, and the sums of features after the prefix and each later dot.
    line: Vec<usize>,
    sums: Vec<Sums>,
    /// The least dot that is still to be tried after `path`.
    resume_at: usize,
    required_left: usize,
    ends_left: usize,
    prefix_pending: bool,
}

impl Problem {
    /// Every pattern, in memory that does not grow with their number.
    ///
    /// Under tight constraints the next pattern can be astronomically far away. Rather than search
    /// for ever, the iterator then ends with [`Error::Refused`].
    pub fn patterns(&self) -> Patterns {
        let search = Search::new(&self.by(By::Length));
        let dots = search.dots();
        let prefix = self.constraints().prefix.len();
        let tracker =
            FeatureTracker::new(&search.question, FeatureCalculator::new).with_minimums(&search.question);
        Patterns {
            line: search.prefix().to_vec(),
            sums: vec![tracker.sums(search.prefix())],
            tracker,
            shortest: (0..=dots).find(|length| self.asks_for(prefix + length)).unwrap_or(dots + 1),
            is_required: membership(dots, &search.required),
            visited: vec![false; dots + 1],
            path: vec![],
            resume_at: 0,
            required_left: search.required.len(),
            ends_left: count_members(&search.ends),
            prefix_pending: search.prefix_is_asked_for(),
            ray_tables: vec![OnceCell::new(); dots],
            search,
        }
    }
}

impl Patterns {
    /// Adds a dot to the path, unless that passes the upper bound of a condition.
    fn enter(&mut self, dot: usize) -> bool {
        let next = self.search.layout_dot(dot);
        let Some(sums) = self.tracker.step(&self.line, next, &self.sums[self.path.len()]) else {
            return false;
        };
        self.path.push(dot);
        self.line.push(next);
        self.sums.push(sums);
        self.mark(dot, true);
        true
    }

    /// Takes the last dot off the path, and returns it.
    fn leave(&mut self) -> Option<usize> {
        let last = self.path.pop()?;
        self.line.pop();
        self.sums.pop();
        self.mark(last, false);
        Some(last)
    }

    /// The place in the list that was last reached, as the search's dots.
    pub(super) fn place(&self) -> &[usize] {
        &self.path
    }

    /// Goes back to a place that the list has had, and returns its pattern.
    pub(super) fn go_to(&mut self, place: &[usize]) -> Vec<usize> {
        while self.leave().is_some() {}
        for &dot in place {
            self.enter(dot);
        }
        self.resume_at = 0;
        self.line.clone()
    }

    fn mark(&mut self, dot: usize, visited: bool) {
        let change = if visited { -1 } else { 1 };
        self.visited[dot] = visited;
        self.required_left =
            self.required_left.wrapping_add_signed(change * isize::from(self.is_required[dot]));
        self.ends_left = self.ends_left.wrapping_add_signed(change * isize::from(self.search.ends[dot]));
    }

    /// The next dot to extend the path by, unless no extension can meet the constraints.
    fn next_dot(&self) -> Option<usize> {
        let search = &self.search;
        let has_room = self.shortest.max(self.path.len() + self.required_left.max(1)) <= search.max_length;
        let mut untried = self.resume_at..if has_room && self.ends_left > 0 { search.dots() } else { 0 };
        match self.path.last() {
            Some(&last) if !untried.is_empty() => {
                let ray_table = self.ray_tables[last].get_or_init(|| search.ray_table(last));
                let allowed = search.at.get(&self.path.len());
                untried.find(|&dot| {
                    !self.visited[dot]
                        && allowed.is_none_or(|allowed| allowed[dot])
                        && ray_table.allows(dot, &self.visited)
                })
            }
            _ => untried.find(|&dot| search.starts[dot]),
        }
    }
}

impl Iterator for Patterns {
    type Item = Result<Vec<usize>>;

    fn next(&mut self) -> Option<Self::Item> {
        if mem::take(&mut self.prefix_pending) {
            return Some(Ok(self.search.pattern(&[])));
        }
        let dots = self.search.dots();
        let mut tries = 0;
        while tries < MAX_TRIES {
            let found = self.next_dot();
            tries += (found.unwrap_or(dots) - self.resume_at) as u64 + 4;
            let Some(dot) = found else {
                self.resume_at = self.leave()? + 1;
                continue;
            };
            tries += TRIES_PER_FEATURE * self.search.features.len() as u64;
            if !self.enter(dot) {
                self.resume_at = dot + 1;
                continue;
            }
            self.resume_at = 0;
            if self.search.problem().asks_for(self.line.len())
                && self.required_left == 0
                && self.search.ends[dot]
                && self.tracker.key(&self.line, &self.sums[self.path.len()]).is_some()
            {
                return Some(Ok(self.line.clone()));
            }
        }
        self.path.clear();
        self.resume_at = dots;
        Some(Err(Error::Refused(
            "a long search found no further pattern, so the list is incomplete; loosen the \
                 constraints, lower the maximum length, or count the patterns instead"
                .to_string(),
        )))
    }
}
