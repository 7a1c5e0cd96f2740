//! The names of columns and keys. With the names of the rules, they are the only words that the reader knows.

use std::borrow::Cow;

use lockcount::{By, Layout, Rule};

/// What a piece of a row can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Count,
    Status,
    Grid,
    Rows,
    Cols,
    Rule,
    Length,
    /// The length, unless it only repeats the size of each row's grid.
    Dots,
    MinLength,
    MaxLength,
    /// All constraints, as in `start 1; max-step 2`.
    Constraints,
    /// One constraint, by the name of its flag.
    Clause(&'static str),
    /// The row's place on an axis of its table.
    On(By),
    /// The name of the first or the second axis, and the row's value on it.
    By(usize),
    Value(usize),
    /// The n of a sequence.
    Index,
    /// A grid or a rule that a skipped cell names, and that must therefore be the row's.
    NamedGrid,
    NamedRule,
}

/// A field, with its text.
pub type Fact<'a> = (Field, Cow<'a, str>);

const NAMES: [(&str, Field); 43] = [
    ("count", Field::Count),
    ("patterns", Field::Count),
    ("number_of_patterns", Field::Count),
    ("classes", Field::Count),
    ("total", Field::Count),
    ("grand_total", Field::Count),
    ("status", Field::Status),
    ("grid", Field::Grid),
    ("rows", Field::Rows),
    ("cols", Field::Cols),
    ("rule", Field::Rule),
    ("length", Field::Length),
    ("pattern_length", Field::Length),
    ("lengths", Field::Length),
    ("len", Field::Length),
    ("k", Field::Length),
    ("dots", Field::Dots),
    ("min_length", Field::MinLength),
    ("max_length", Field::MaxLength),
    ("constraints", Field::Constraints),
    ("start", Field::Clause("start")),
    ("end", Field::Clause("end")),
    ("prefix", Field::Clause("prefix")),
    ("include", Field::Clause("include")),
    ("exclude", Field::Clause("exclude")),
    ("draws", Field::Clause("draws")),
    ("avoids", Field::Clause("avoids")),
    ("drawing", Field::Clause("drawing")),
    ("at", Field::Clause("at")),
    ("where", Field::Clause("where")),
    ("max_step", Field::Clause("max-step")),
    ("free_points", Field::Clause("free-points")),
    ("knight_moves", Field::On(By::KnightMoves)),
    ("overlaps", Field::On(By::Overlaps)),
    ("turns", Field::On(By::Turns)),
    ("crossings", Field::On(By::Crossings)),
    ("stroke", Field::On(By::Stroke)),
    ("by", Field::By(0)),
    ("by2", Field::By(1)),
    ("value", Field::Value(0)),
    ("dot", Field::Value(0)),
    ("value2", Field::Value(1)),
    ("n", Field::Index),
];

/// What a message offers in place of a name that we do not know.
pub const USUAL_NAMES: &str = "count, grid, rule, length, min_length, max_length, start, end or where";

/// Whether two names are the same, but for letter case, spaces and punctuation.
pub fn same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes()
            .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
            .map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

impl Field {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| same_name(known, name)).map(|&(_, field)| field)
    }

    pub fn shapes_the_question(self) -> bool {
        !matches!(self, Self::Count | Self::Status)
    }
}

/// The text of each fact that is of one field.
pub fn texts_of<'a>(facts: &'a [Fact], field: Field) -> impl Iterator<Item = &'a str> {
    facts.iter().filter(move |fact| fact.0 == field).map(|fact| &*fact.1)
}

pub fn has(facts: &[Fact], field: Field) -> bool {
    facts.iter().any(|fact| fact.0 == field)
}

/// What a name says if it is a grid, a rule, or both as in `4x4 king`. `Nx4` gives the columns.
pub fn subject(name: &str) -> Option<Vec<Fact<'static>>> {
    let fact = |name: &str| match name.strip_prefix("Nx") {
        Some(columns) if columns.parse::<usize>().is_ok() => Some((Field::Cols, columns.to_owned().into())),
        _ if let Ok(rule) = name.parse::<Rule>() => Some((Field::Rule, rule.name().into())),
        _ if name.starts_with("layout ") || Layout::sides_in(name).is_ok() => {
            Some((Field::Grid, name.to_owned().into()))
        }
        _ => None,
    };
    let both = name
        .rsplit_once(' ')
        .and_then(|(grid, rule)| Some(vec![fact(grid.trim_end_matches(','))?, fact(rule)?]));
    both.filter(|both| both[1].0 == Field::Rule).or_else(|| Some(vec![fact(name)?]))
}

/// Whether `cell` is one of `words`, in any letter case.
pub fn is_one_of(cell: &str, words: &[&str]) -> bool {
    let cell = cell.strip_suffix(':').unwrap_or(cell);
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub fn is_total(cell: &str) -> bool {
    is_one_of(cell, &["total", "grand total", "grand_total"])
}

/// What stands in the place of a count that is not known.
pub const PLACEHOLDERS: [&str; 6] = ["", "unknown", "n/a", "na", "-", "?"];
