//! Constraints as text, such as `start 1,3; max-step 2`. Flags, titles and users' tables all go
//! through this one printer and this one parser.

use std::collections::BTreeSet;
use std::fmt;

use super::sets::DotSet;
use super::{Condition, Constraints, PathRole, Problem};
use crate::display::joined;
use crate::geometry::Segment;
use {
    super::{Numbering, ProblemBuilder, numbering::numbers_of_pattern, sets::number},
    crate::{
        display::excerpt,
        error::{Result, invalid},
        geometry::Layout,
    },
};

/// One constraint, with its dots by their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clause {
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

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clauses(pub Vec<Clause>);

impl Clause {
    /// The name, which is also that of the flag, and the value as text.
    pub fn parts(&self) -> (&'static str, String) {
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
}

impl Clause {
    /// The reverse of [`Clause::parts`].
    pub fn parse(name: &str, value: &str) -> Result<Self> {
        Ok(match (name, number(value)) {
            ("free-points", Some(count)) => Self::FreePoints(count),
            ("max-step", Some(distance)) => Self::MaxStep(distance as u64),
            ("free-points" | "max-step", None) => invalid!("'{}' is not a whole number", excerpt(value)),
            ("start", _) => Self::Start(value.parse()?),
            ("end", _) => Self::End(value.parse()?),
            ("prefix", _) => {
                Self::Prefix(numbers_of_pattern(value)?.into_iter().map(str::to_owned).collect())
            }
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
                let paths: Vec<_> =
                    paths.iter().map(|path| numbering.pattern(path)).collect::<Result<_>>()?;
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
    let mut paths = Vec::new();
    for path in text.split(',').filter(|path| !path.trim().eq_ignore_ascii_case("none")) {
        match numbers_of_pattern(path) {
            Ok(numbers) if !numbers.is_empty() => paths.push(numbers.join("-")),
            _ => invalid!("'{}' is not a list of paths; write one as 2-3,8-13-18", excerpt(text)),
        }
    }
    Ok(paths)
}

impl fmt::Display for Clauses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |(name, value)| format!("{name} {value}").trim_end().to_owned();
        f.write_str(&joined(self.0.iter().map(Clause::parts).map(text), "; "))
    }
}

impl Clauses {
    /// Starts a problem under these clauses. An error names a faulty clause, with `dashes` before it.
    pub fn on(&self, mut layout: Layout, dashes: &str) -> Result<ProblemBuilder> {
        for clause in &self.0 {
            if let Clause::FreePoints(count) = *clause {
                layout = layout.with_free_points(count)?;
            }
        }
        let first = usize::from(!self.0.contains(&Clause::ZeroBased));
        let mut constraints = Constraints::default();
        for clause in &self.0 {
            let added = clause.add_to(&mut constraints, Numbering { layout: &layout, first });
            added.map_err(|cause| cause.at(&format!("{dashes}{}", clause.parts().0)))?;
        }
        Ok(Problem::builder(layout).constraints(constraints).numbered_from(first))
    }

    /// A title: `head`, and then the clauses if there are any.
    pub fn after(&self, head: String) -> String {
        if self.0.is_empty() { head } else { format!("{head}, {self}") }
    }
}

impl Problem {
    #[doc(hidden)]
    pub fn clauses(&self) -> Clauses {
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
            Clause::Paths(role, segments.iter().map(|segment| self.numbers(segment, "-")).collect())
        };
        let drawn = match &segments.allowed {
            Some(allowed) => Some(paths(PathRole::Drawing, allowed)),
            None => (!segments.required.is_empty()).then(|| paths(PathRole::Draws, &segments.required)),
        };
        let given = [
            (free_points > 0).then_some(Clause::FreePoints(free_points)),
            start.as_ref().map(set).map(Clause::Start),
            end.as_ref().map(set).map(Clause::End),
            (!prefix.is_empty()).then(|| Clause::Prefix(prefix_numbers.collect())),
            (!include.is_empty()).then(|| Clause::Include(set(include))),
            (!exclude.is_empty()).then(|| Clause::Exclude(set(exclude))),
            drawn,
            (!segments.avoided.is_empty()).then(|| paths(PathRole::Avoids, &segments.avoided)),
            max_step.map(Clause::MaxStep),
        ];
        let positions = at.iter().map(|(position, dots)| {
            Clause::At(position.saturating_add(1), DotSet::of(dots.dots().map(|dot| self.number(dot))))
        });
        let mut clauses: Vec<Clause> = given.into_iter().flatten().chain(positions).collect();
        clauses.extend(
            conditions
                .clone()
                .into_iter()
                .map(|(feature, values)| Clause::Where(Condition { feature, values })),
        );
        clauses.extend(up_to_symmetry.then_some(Clause::UpToSymmetry));
        if self.first_number == 0 && !clauses.is_empty() {
            clauses.push(Clause::ZeroBased);
        }
        Clauses(clauses)
    }
}
