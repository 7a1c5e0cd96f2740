//! A row of a table, whatever it was saved as: a cell for each column that we know by name.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use crate::problem::Axis;

/// The fields before `Length` make up a question, and rows that agree in them share its count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Grid,
    Rows,
    Cols,
    Rule,
    Constraints,
    Start,
    End,
    Prefix,
    Include,
    Exclude,
    MaxStep,
    At,
    Where,
    FreePoints,
    Length,
    /// The length, unless it only repeats the size of the row's grid.
    Dots,
    MinLength,
    MaxLength,
    /// What a table is divided by, such as `start`, and this row's part of it.
    By,
    Value,
    /// The same for the second axis of a two-way table.
    By2,
    Value2,
    /// The n of a sequence.
    Index,
    Status,
    Count,
}

/// Each field's names, in letters and digits alone. A later name counts only if no earlier one is there.
const NAMES: [(Field, &str); 25] = [
    (Field::Grid, "grid gridsize size"),
    (Field::Rows, "rows row"),
    (Field::Cols, "cols columns col column"),
    (Field::Rule, "rule"),
    (Field::Constraints, "constraints"),
    (Field::Start, "start startdot startingdot"),
    (Field::End, "end enddot"),
    (Field::Prefix, "prefix"),
    (Field::Include, "include"),
    (Field::Exclude, "exclude"),
    (Field::MaxStep, "maxstep"),
    (Field::At, "at"),
    (Field::Where, "where"),
    (Field::FreePoints, "freepoints"),
    (Field::Length, "length len lengths patternlength lengthk k l"),
    (Field::Dots, "dots points nodes numberofdots numberofpoints numberofnodes dotsused"),
    (Field::MinLength, "minlength minimumlength minlen"),
    (Field::MaxLength, "maxlength maximumlength maxlen"),
    (Field::By, "by"),
    (Field::Value, "dot value"),
    (Field::By2, "by2"),
    (Field::Value2, "value2"),
    (Field::Index, "n"),
    (Field::Status, "status"),
    (
        Field::Count,
        "count counts patterns total patterncount numberofpatterns ofpatterns noofpatterns numpatterns \
        validpatterns totalpatterns combinations classes an",
    ),
];

/// A name in letters and digits alone, in lower case.
pub fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Field {
    /// The field that a column's name stands for, and the rank of that name among the field's.
    pub fn named(name: &str) -> Option<(Self, usize)> {
        let letters = letters(name);
        let mut candidates = NAMES.iter().filter(|(_, names)| names.contains(&letters));
        candidates
            .find_map(|(field, names)| Some((*field, names.split(' ').position(|name| name == letters)?)))
    }
}

/// A cell that is absent is empty.
#[derive(Clone, Default)]
pub struct Row<'a>([Cow<'a, str>; NAMES.len()]);

impl<'a> Row<'a> {
    pub fn get(&self, field: Field) -> Option<&str> {
        Some(&*self[field]).filter(|cell| !cell.is_empty())
    }

    /// A copy to build on, which allocates nothing.
    pub fn borrowed(&self) -> Row<'_> {
        Row(self.0.each_ref().map(|cell| Cow::Borrowed(&**cell)))
    }

    pub fn with(mut self, field: Field, cell: impl Into<Cow<'a, str>>) -> Self {
        self[field] = cell.into();
        self
    }

    /// Makes this the row of one value on an axis: on the first, or on the second if it has a first.
    pub fn set_value(&mut self, axis: Axis, value: impl Into<Cow<'a, str>>) {
        let (by, field) = if self.get(Field::By).is_none() {
            (Field::By, Field::Value)
        } else {
            (Field::By2, Field::Value2)
        };
        (self[by], self[field]) = (axis.name().into(), value.into());
    }

    /// Writes the cells that make up the question into `key`.
    pub fn write_question(&self, key: &mut String) {
        key.clear();
        self.0[..Field::Length as usize].iter().for_each(|cell| {
            key.push_str(cell);
            key.push('\0');
        });
    }
}

impl<'a> Index<Field> for Row<'a> {
    type Output = Cow<'a, str>;

    fn index(&self, field: Field) -> &Self::Output {
        &self.0[field as usize]
    }
}

impl IndexMut<Field> for Row<'_> {
    fn index_mut(&mut self, field: Field) -> &mut Self::Output {
        &mut self.0[field as usize]
    }
}

/// Whether `cell` is one of `words`, in any letter case.
#[inline]
pub fn is_one_of(cell: &str, words: &[&str]) -> bool {
    let cell = cell.strip_suffix(':').unwrap_or(cell);
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

#[inline]
pub fn is_total(cell: &str) -> bool {
    is_one_of(cell, &["total", "sum", "grand total"])
}
