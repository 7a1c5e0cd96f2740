//! Constraints as text, such as `start 1,3` or `max-step 2`. All text about them goes through this one printer and
//! this one parser.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::sets::{DotSet, number};
use super::{Condition, Constraints, Numbering, PathRole, Problem, ProblemBuilder, split_pattern};
use crate::display::excerpt;
use crate::error::{Result, invalid};
use crate::geometry::Segment;
use Kind::*;

/// One constraint as text, before any layout gives its dots a meaning. So one clause can serve several grids.
///
/// | name | value |
/// |---|---|
/// | `start`, `end`, `include`, `exclude` | a set, such as `1,3,5..9`, `corners`, `edges` or `inside` |
/// | `prefix` | a pattern, such as `1-2-5` |
/// | `draws`, `avoids`, `drawing` | paths, such as `2-3,8-13-18` |
/// | `at` | a position from 1 and a set, such as `4=4,6` |
/// | `where` | a [`Condition`] |
/// | `max-step`, `free-points` | a number |
/// | `up-to-symmetry`, `zero-based` | none |
///
/// ```
/// use lockcount::{Clause, Problem};
///
/// let clauses = [Clause::parse("start", "corners")?, Clause::parse("draws", "1-3")?];
/// let problem = Problem::builder("3x3".parse()?).numbered_from(1).clauses(&clauses)?.build()?;
/// assert_eq!(problem.to_string(), "3x3, rule gcd, lengths 4 to 9, start 1,3,7,9; draws 1-2,2-3");
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause(Kind);

impl Clause {
    /// Symmetric patterns count as one.
    pub const UP_TO_SYMMETRY: Self = Self(UpToSymmetry);
    /// The other clauses number the dots from 0.
    pub const ZERO_BASED: Self = Self(ZeroBased);

    /// The clause with this name and value.
    pub fn parse(name: &str, value: &str) -> Result<Self> {
        Kind::parse(name, value).map(Self)
    }

    /// Its name, and its value in the usual spelling.
    pub fn parts(&self) -> (&'static str, String) {
        self.0.parts()
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (name, value) = self.parts();
        f.write_str(format!("{name} {value}").trim_end())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    FreePoints(usize),
    Start(DotSet),
    End(DotSet),
    /// The numbers stay text, since `12` is two dots on a small grid and one on a large.
    Prefix(Vec<String>),
    Include(DotSet),
    Exclude(DotSet),
    MaxStep(u64),
    /// The position is counted from 1.
    At(usize, DotSet),
    Where(Condition),
    /// The numbers of each path stay text, as those of a prefix do.
    Paths(PathRole, Vec<String>),
    UpToSymmetry,
    /// The other clauses number the dots from 0.
    ZeroBased,
}

impl Kind {
    fn parts(&self) -> (&'static str, String) {
        match self {
            Self::FreePoints(count) => ("free-points", count.to_string()),
            Self::Start(dots) => ("start", dots.to_string()),
            Self::End(dots) => ("end", dots.to_string()),
            Self::Prefix(dots) => ("prefix", dots.join("-")),
            Self::Include(dots) => ("include", dots.to_string()),
            Self::Exclude(dots) => ("exclude", dots.to_string()),
            Self::MaxStep(distance) => ("max-step", distance.to_string()),
            Self::At(position, dots) => ("at", format!("{position}={dots}")),
            Self::Where(condition) => ("where", condition.to_string()),
            Self::Paths(role, paths) if paths.is_empty() => (role.name(), "none".to_owned()),
            Self::Paths(role, paths) => (role.name(), paths.join(",")),
            Self::UpToSymmetry => ("up-to-symmetry", String::new()),
            Self::ZeroBased => ("zero-based", String::new()),
        }
    }

    fn parse(name: &str, value: &str) -> Result<Self> {
        Ok(match (name, number(value)) {
            ("free-points", Some(count)) => Self::FreePoints(count),
            ("max-step", Some(distance)) => Self::MaxStep(distance as u64),
            ("free-points" | "max-step", None) => invalid!("'{}' is not a whole number", excerpt(value)),
            ("start", _) => Self::Start(value.parse()?),
            ("end", _) => Self::End(value.parse()?),
            ("prefix", _) => Self::Prefix(split_pattern(value)?.into_iter().map(str::to_owned).collect()),
            ("include", _) => Self::Include(value.parse()?),
            ("exclude", _) => Self::Exclude(value.parse()?),
            ("at", _) => match value.split_once('=').map(|(position, dots)| (number(position), dots)) {
                Some((Some(0), _)) => invalid!(
                    "positions are counted from 1, so '{}' names none; write 1= for the first dot",
                    excerpt(value)
                ),
                Some((Some(position), dots)) => Self::At(position, dots.parse()?),
                _ => invalid!(
                    "'{}' is not a position and its dots; write them as 2=5 or 4=4,6",
                    excerpt(value)
                ),
            },
            _ if let Some(role) = PathRole::named(name) => Self::Paths(role, paths(value)?),
            ("where", _) => Self::Where(value.parse()?),
            ("up-to-symmetry" | "zero-based", _) if !value.is_empty() => {
                invalid!("'{}' follows {name}; remove it", excerpt(value))
            }
            ("up-to-symmetry", _) => Self::UpToSymmetry,
            ("zero-based", _) => Self::ZeroBased,
            _ => invalid!("'{}' is not a constraint; write them as in 'start 1,3; exclude 5'", excerpt(name)),
        })
    }

    /// Adds this to what `constraints` ask already.
    fn add_to(&self, constraints: &mut Constraints, numbering: Numbering) -> Result<()> {
        match self {
            Self::Start(dots) => Constraints::narrow(&mut constraints.start, dots.on(numbering)?),
            Self::End(dots) => Constraints::narrow(&mut constraints.end, dots.on(numbering)?),
            Self::Include(dots) => constraints.include.extend(dots.on(numbering)?),
            Self::Exclude(dots) => constraints.exclude.extend(dots.on(numbering)?),
            Self::At(position, dots) => constraints.restrict(position - 1, dots.on(numbering)?),
            Self::Where(condition) => constraints.require(condition.clone()),
            Self::Paths(role, paths) => {
                let paths: Vec<_> = paths.iter().map(|path| numbering.pattern(path)).try_collect()?;
                constraints.segments.add(*role, &paths, numbering)?;
            }
            Self::UpToSymmetry => constraints.up_to_symmetry = true,
            Self::Prefix(dots) if constraints.prefix.is_empty() => {
                constraints.prefix = numbering.pattern(&dots.join("-"))?
            }
            Self::MaxStep(distance) if constraints.max_step.is_none() => {
                constraints.max_step = Some(*distance)
            }
            Self::Prefix(_) | Self::MaxStep(_) => invalid!("it is given twice; give it once"),
            Self::FreePoints(_) | Self::ZeroBased => {}
        }
        Ok(())
    }
}

/// The paths of a list such as `2-3,8-13-18`, each with dashes between its numbers.
fn paths(text: &str) -> Result<Vec<String>> {
    let mut paths = vec![];
    for path in text.split(',').filter(|path| !path.trim().eq_ignore_ascii_case("none")) {
        match split_pattern(path) {
            Ok(numbers) if !numbers.is_empty() => paths.push(numbers.join("-")),
            _ => invalid!("'{}' is not a list of paths; write one as 2-3,8-13-18", excerpt(text)),
        }
    }
    Ok(paths)
}

impl ProblemBuilder {
    /// Adds constraints, whose dots are [numbered](Self::numbered_from) as given before. The error for a clause that does not
    /// suit the layout begins with its name.
    pub fn clauses(mut self, clauses: &[Clause]) -> Result<Self> {
        let Problem { layout, constraints, first_number, .. } = &mut self.draft;
        for Clause(kind) in clauses {
            match *kind {
                FreePoints(count) => *layout = layout.clone().with_free_points(count)?,
                ZeroBased => *first_number = 0,
                _ => {}
            }
        }
        for Clause(kind) in clauses {
            let added = kind.add_to(constraints, Numbering { layout, first: *first_number });
            added.map_err(|cause| cause.at(kind.parts().0))?;
        }
        let constraints = constraints.clone();
        Ok(self.constraints(constraints))
    }
}

impl Problem {
    /// The constraints as text, in this problem's numbering.
    pub fn clauses(&self) -> Vec<Clause> {
        let Constraints {
            start,
            end,
            prefix,
            include,
            exclude,
            max_step,
            at,
            conditions,
            segments,
            up_to_symmetry,
        } = &self.constraints;
        let set = |dots: &Vec<usize>| DotSet::of(dots.iter().map(|&dot| self.number(dot)));
        let free_points = self.layout.free_points();
        let prefix_numbers = prefix.iter().map(|&dot| self.number(dot).to_string());
        let paths = |role: PathRole, segments: &BTreeSet<Segment>| {
            Paths(role, segments.iter().map(|segment| self.numbers(segment, "-")).collect())
        };
        let drawn = match &segments.allowed {
            Some(allowed) => Some(paths(PathRole::Drawing, allowed)),
            None => (!segments.required.is_empty()).then(|| paths(PathRole::Draws, &segments.required)),
        };
        let given = [
            (free_points > 0).then_some(FreePoints(free_points)),
            start.as_ref().map(set).map(Start),
            end.as_ref().map(set).map(End),
            (!prefix.is_empty()).then(|| Prefix(prefix_numbers.collect())),
            (!include.is_empty()).then(|| Include(set(include))),
            (!exclude.is_empty()).then(|| Exclude(set(exclude))),
            drawn,
            (!segments.avoided.is_empty()).then(|| paths(PathRole::Avoids, &segments.avoided)),
            max_step.map(MaxStep),
        ];
        let positions = at.iter().map(|(position, dots)| {
            At(position.saturating_add(1), DotSet::of(dots.dots().map(|dot| self.number(dot))))
        });
        let mut clauses = given.into_iter().flatten().chain(positions).collect_vec();
        clauses.extend(
            conditions.clone().into_iter().map(|(feature, values)| Where(Condition { feature, values })),
        );
        clauses.extend(up_to_symmetry.then_some(UpToSymmetry));
        if self.first_number == 0 && !clauses.is_empty() {
            clauses.push(ZeroBased);
        }
        clauses.into_iter().map(Clause).collect()
    }
}
