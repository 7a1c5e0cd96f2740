//! Puts a [`Problem`] together, and validates it once.

use itertools::Itertools;

use super::segments::require_path;
use super::{Condition, Constraints, Numbering, PathRole, Problem, Segments, ValueSet};
use crate::error::{Result, invalid};
use crate::geometry::{Layout, Rule};

/// Collects the parts of a [`Problem`]. Dots are given by their index, from 0.
///
/// ```
/// use lockcount::Problem;
///
/// // The patterns that leave an L as their smudge: down the left side, and along the bottom.
/// let smudge = Problem::builder("3x3".parse()?).drawing([[0, 6, 8]]).build()?;
/// assert!(smudge.check(&[0, 3, 6, 7, 8])?.is_none());
/// assert_eq!(lockcount::count(&smudge)?.total(), smudge.patterns().count().into());
///
/// // Those that draw the top row, among other segments, and not the bottom row.
/// let partly = Problem::builder("3x3".parse()?).draws([[0, 2]]).avoids([[6, 8]]).build()?;
/// assert!(partly.check(&[1, 0, 2, 5])?.is_none() && partly.check(&[0, 1, 4, 5])?.is_some());
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ProblemBuilder {
    /// The problem so far. It is not yet validated, and its maximum length is not yet clamped.
    pub(super) draft: Problem,
    /// They become segments once they are validated.
    paths: Vec<(PathRole, Vec<Vec<usize>>)>,
}

fn as_set(dots: impl IntoIterator<Item = usize>) -> Vec<usize> {
    dots.into_iter().sorted().dedup().collect()
}

impl Problem {
    /// Starts a question about `layout`: the `gcd` rule, lengths from 4 up, and no constraints.
    pub fn builder(layout: Layout) -> ProblemBuilder {
        let draft = Self {
            layout,
            rule: Rule::default(),
            min_length: Self::DEFAULT_MIN_LENGTH,
            max_length: usize::MAX,
            constraints: Constraints::default(),
            first_number: 0,
        };
        draft.into_builder()
    }

    /// Starts from this problem, to change or add some of its parts.
    pub fn into_builder(self) -> ProblemBuilder {
        ProblemBuilder {
            draft: Self { max_length: self.max_length.max(self.min_length), ..self },
            paths: vec![],
        }
    }
}

impl ProblemBuilder {
    /// The dots so far, with any free points that a [clause](Self::clauses) has added.
    pub fn layout(&self) -> &Layout {
        &self.draft.layout
    }

    /// The rule that every step obeys.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.draft.rule = rule;
        self
    }

    /// The fewest dots in a pattern. 0 counts the empty pattern.
    pub fn min_length(mut self, dots: usize) -> Self {
        self.draft.min_length = dots;
        self
    }

    /// The most dots in a pattern. More than the layout has means all of them.
    pub fn max_length(mut self, dots: usize) -> Self {
        self.draft.max_length = dots;
        self
    }

    /// Patterns start on one of these dots.
    pub fn start(mut self, dots: impl IntoIterator<Item = usize>) -> Self {
        self.draft.constraints.start = Some(as_set(dots));
        self
    }

    /// Patterns end on one of these dots.
    pub fn end(mut self, dots: impl IntoIterator<Item = usize>) -> Self {
        self.draft.constraints.end = Some(as_set(dots));
        self
    }

    /// Patterns begin with these dots, in this order.
    pub fn prefix(mut self, dots: impl IntoIterator<Item = usize>) -> Self {
        self.draft.constraints.prefix = dots.into_iter().collect();
        self
    }

    /// Patterns visit all of these dots.
    pub fn include(mut self, dots: impl IntoIterator<Item = usize>) -> Self {
        self.draft.constraints.include = as_set(dots);
        self
    }

    /// Patterns visit none of these dots, which therefore block for ever.
    pub fn exclude(mut self, dots: impl IntoIterator<Item = usize>) -> Self {
        self.draft.constraints.exclude = as_set(dots);
        self
    }

    /// The dot at this position of a pattern, from 0, is one of these. A pattern that ends before
    /// it is not affected. This may be given for several positions.
    pub fn at(mut self, position: usize, dots: impl IntoIterator<Item = usize>) -> Self {
        self.draft.constraints.restrict(position, dots);
        self
    }

    /// No step moves further than this along any axis.
    pub fn max_step(mut self, distance: u64) -> Self {
        self.draft.constraints.max_step = Some(distance);
        self
    }

    /// Patterns meet this condition on a feature, and any that were given before.
    pub fn condition(mut self, condition: Condition) -> Self {
        self.draft.constraints.require(condition);
        self
    }

    /// Patterns draw every segment along these paths, in any order and direction, and perhaps others.
    ///
    /// A *segment* joins two dots that have no dot between them, and a step draws every segment that it runs along. Each
    /// pair of neighbours in a path stands for all segments between the two. A further call adds to the paths.
    pub fn draws(self, paths: impl IntoIterator<Item = impl AsRef<[usize]>>) -> Self {
        self.with_paths(PathRole::Draws, paths)
    }

    /// Patterns draw no segment along these paths.
    pub fn avoids(self, paths: impl IntoIterator<Item = impl AsRef<[usize]>>) -> Self {
        self.with_paths(PathRole::Avoids, paths)
    }

    /// Patterns draw the segments along these paths and those of [`draws`](Self::draws), and no other.
    pub fn drawing(self, paths: impl IntoIterator<Item = impl AsRef<[usize]>>) -> Self {
        self.with_paths(PathRole::Drawing, paths)
    }

    fn with_paths(mut self, role: PathRole, paths: impl IntoIterator<Item = impl AsRef<[usize]>>) -> Self {
        self.paths.push((role, paths.into_iter().map(|path| path.as_ref().to_vec()).collect()));
        self
    }

    pub(crate) fn constraints(mut self, constraints: Constraints) -> Self {
        let include = as_set(constraints.include);
        let exclude = as_set(constraints.exclude);
        self.draft.constraints = Constraints { include, exclude, ..constraints };
        self
    }

    /// The number of the dot with index 0 in text: in messages, and in patterns that are parsed or
    /// formatted. It is 0 unless given, where the command has 1.
    pub fn numbered_from(mut self, first_number: usize) -> Self {
        self.draft.first_number = first_number;
        self
    }

    /// Checks the parts against each other. Constraints that contradict each other are no error:
    /// they leave no patterns.
    pub fn build(self) -> Result<Problem> {
        let Problem { ref layout, rule, min_length: min, max_length: max, ref constraints, .. } = self.draft;
        if max < min {
            invalid!(
                "the maximum length {max} is below the minimum length, {min}; give a lower minimum, or a higher maximum"
            );
        }
        if layout.dots() == 0 {
            invalid!("{layout} has no dots; a layout needs at least one");
        }
        if layout.free_points() > 0 && (rule.needs_places() || constraints.max_step.is_some()) {
            invalid!(
                "free points have no place, so the rules king, queen and rook and a maximum step cannot judge a step \
                 to one; drop one or the other"
            );
        }
        let mut problem = Problem { max_length: max.min(layout.dots()), ..self.draft };
        for (role, paths) in &self.paths {
            let numbering = Numbering { layout: &problem.layout, first: problem.first_number };
            problem.constraints.segments.add(*role, paths, numbering)?;
        }
        let Constraints { start, end, prefix, include, exclude, at, .. } = &problem.constraints;
        let listed = start.iter().chain(end).chain([prefix, include, exclude]).flatten().copied();
        for dot in listed.chain(at.values().flat_map(ValueSet::dots)) {
            problem.require_dot(dot)?;
        }
        let Segments { required, avoided, allowed } = problem.segments();
        for segment in required.iter().chain(avoided).chain(allowed.iter().flatten()) {
            require_path(segment, Numbering::of(&problem))?;
        }
        for &by in problem.constraints.conditions.keys() {
            if by.is_feature() {
                problem.require_places()?;
            } else if by.is_dot() {
                invalid!("{by} is no feature; it has a constraint of its own");
            }
        }
        if let Some(fault) = problem.broken_rule(prefix) {
            invalid!("the prefix {} is illegal: {fault}", problem.numbers(prefix, "-"));
        }
        Ok(problem)
    }
}
