//! The question that a row asks, but for its lengths.

use super::row::{Field, Row, is_one_of};
use crate::error::{Result, invalid};
use crate::geometry::{Layout, Rule};
use crate::input::dots::Numbering;
use crate::input::number::whole_number;
use crate::input::text::excerpt;
use crate::problem::Heading;
use crate::problem::{Constraints, Problem};

/// The columns that each hold one constraint, with its name in the column `constraints`.
const COLUMNS: [(Field, &str); 8] = [
    (Field::FreePoints, "free-points"),
    (Field::Start, "start"),
    (Field::End, "end"),
    (Field::Prefix, "prefix"),
    (Field::Include, "include"),
    (Field::Exclude, "exclude"),
    (Field::MaxStep, "max-step"),
    (Field::At, "at"),
];

/// A grid is kept as its sides, since a table may name thousands and a layout is bulky.
enum Dots {
    Grid { sides: Vec<usize>, free_points: usize },
    Layout(Layout),
}

pub struct Question {
    pub heading: Heading,
    dots: Dots,
    constraints: Constraints,
}

impl Question {
    pub(super) fn read(row: &Row, mut layout: Layout, rule: Rule, zero_based: bool) -> Result<Self> {
        let text = row[Field::Constraints].to_lowercase();
        let listed = text.split(';').map(str::trim).map(|part| part.split_once(' ').unwrap_or((part, "")));
        let in_columns = COLUMNS.into_iter().filter_map(|(field, name)| Some((name, row.get(field)?)));
        let is_set = |(_, value): &(_, &str)| !is_one_of(value, &["none", "any", "all", "-", "[]"]);
        let mut parts: Vec<(&str, &str)> = listed.chain(in_columns.filter(is_set)).collect();
        parts.sort_by_key(|&(name, _)| name != "free-points");
        let first = usize::from(!zero_based && !parts.iter().any(|&(name, _)| name == "zero-based"));
        let mut constraints = Constraints::default();
        for (name, value) in parts {
            let numbering = Numbering { layout: &layout, first };
            let set = || numbering.set(&as_set(value));
            match name {
                "" | "none" | "-" | "zero-based" => {}
                "start" => narrow(&mut constraints.start, set()?),
                "end" => narrow(&mut constraints.end, set()?),
                "include" => widen(&mut constraints.include, set()?),
                "exclude" => widen(&mut constraints.exclude, set()?),
                "prefix" if constraints.prefix.is_empty() => constraints.prefix = numbering.pattern(value)?,
                "max-step" if constraints.max_step.is_none() => {
                    constraints.max_step = Some(whole_number(value)? as u64);
                }
                "at" => {
                    // A column may hold several, as in `2=5 4=4,6`.
                    for text in value.replace(", ", ",").split([' ', ';']).filter(|text| !text.is_empty()) {
                        let (position, dots) = numbering.at(text)?;
                        constraints.restrict(position, dots);
                    }
                }
                "free-points" => layout = layout.with_free_points(whole_number(value)?)?,
                "prefix" | "max-step" => invalid!("it gives the {name} twice; give it once"),
                _ => invalid!(
                    "'{}' is not a constraint; write them as in 'start 1,3; exclude 5'",
                    excerpt(name)
                ),
            }
        }
        let dots = match layout.sides() {
            Some(sides) => Dots::Grid { sides: sides.to_vec(), free_points: layout.free_points() },
            None => Dots::Layout(layout.clone()),
        };
        let problem = build(layout, rule, &constraints, first)?;
        Ok(Self { heading: Heading::of(&problem), dots, constraints })
    }

    /// The question, for all lengths from 0.
    pub fn problem(&self) -> Result<Problem> {
        let layout = match &self.dots {
            Dots::Grid { sides, free_points } => Layout::grid(sides)?.with_free_points(*free_points)?,
            Dots::Layout(layout) => layout.clone(),
        };
        build(layout, self.heading.rule, &self.constraints, self.heading.first_number)
    }

    /// The same for questions that have the same counts, such as those about N×M and M×N.
    pub fn identity(&self, index: usize) -> (Result<Vec<usize>, usize>, Rule, &str) {
        let dots = match &self.dots {
            Dots::Grid { sides, .. } => Ok(sides.clone()),
            Dots::Layout(_) => Err(index),
        };
        (dots, self.heading.rule, &self.heading.constraints)
    }
}

fn build(layout: Layout, rule: Rule, constraints: &Constraints, first: usize) -> Result<Problem> {
    Problem::builder(layout)
        .rule(rule)
        .constraints(constraints.clone())
        .numbered_from(first)
        .min_length(0)
        .validate()
}

/// A set as a cell may hold it, such as `[1, 3]`, `1 3` or `5.0`, in the form `1,3`.
pub(super) fn as_set(cell: &str) -> String {
    let parts = cell.split(|character: char| character.is_whitespace() || ",;|[]{}()\"".contains(character));
    let parts = parts.filter(|part| !part.is_empty()).map(|part| part.strip_suffix(".0").unwrap_or(part));
    parts.collect::<Vec<_>>().join(",")
}

fn narrow(allowed: &mut Option<Vec<usize>>, mut dots: Vec<usize>) {
    dots.retain(|dot| allowed.as_ref().is_none_or(|allowed| allowed.contains(dot)));
    *allowed = Some(dots);
}

fn widen(set: &mut Vec<usize>, more: Vec<usize>) {
    set.extend(more);
    set.sort_unstable();
    set.dedup();
}
