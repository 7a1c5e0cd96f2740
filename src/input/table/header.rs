//! The header of a table: what separates its cells, and what each column holds.

use super::row::Field;
use crate::error::{Result, invalid};
use crate::geometry::{Layout, Rule};
use crate::input::cells::{DELIMITERS, OpenQuote, Separator, is_number, split};
use crate::message::excerpt;
use crate::problem::{Axis, By};

#[derive(Clone, PartialEq)]
pub enum Column {
    Holds(Field),
    /// Counts, for which the column's name gives these fields, as in a column named `4x4 king`.
    CountsFor(Vec<(Field, String)>),
    /// The values of the feature that names it.
    ValuesOf(Axis),
    /// A name that we do not know. It may be empty.
    Other(String),
}

impl Column {
    pub fn has_counts(&self) -> bool {
        matches!(self, Self::Holds(Field::Count) | Self::CountsFor(..))
    }
}

pub struct Header {
    pub separator: Separator,
    pub columns: Vec<Column>,
}

/// The cells of a record. Where spaces separate them, a grid such as `3 x 3` has lost its own.
pub fn cells_of(record: &str, separator: Separator) -> Result<Vec<&str>, OpenQuote> {
    let mut cells = split(record, separator)?;
    // Markdown's emphasis and code.
    cells.iter_mut().for_each(|cell| *cell = cell.trim_matches(['*', '`']));
    Ok(cells)
}

/// `line` without the spaces that would split a cell.
pub fn tightened(line: &str) -> String {
    let joins = [
        (" x ", "x"),
        (" × ", "x"),
        (" * ", "x"),
        ("min length", "min_length"),
        ("max length", "max_length"),
    ];
    joins.into_iter().fold(line.to_lowercase(), |line, (apart, joined)| line.replace(apart, joined))
}

impl Header {
    /// The two columns of a b-file.
    pub fn of_sequence(separator: Separator) -> Self {
        Self { separator, columns: vec![Column::Holds(Field::Index), Column::Holds(Field::Count)] }
    }

    /// `None` if the line is no header. `next` is the first line below it that has anything in it.
    pub fn parse(line: &str, next: &str) -> Result<Option<Self>> {
        let tight = tightened(line.trim_start_matches("# "));
        for separator in
            DELIMITERS.map(Separator::Delimiter).into_iter().chain([Separator::Gap, Separator::Space])
        {
            let Ok(names) = cells_of(if separator == Separator::Space { &tight } else { line }, separator)
            else {
                continue;
            };
            // Any sentence splits at its spaces, so such a header must also fit the row below it.
            let fits = || tightened(next).split_whitespace().count() == names.len();
            let all_known = || names.iter().all(|name| Field::named(name).is_some());
            if (separator != Separator::Space || all_known() || fits())
                && let Some(columns) = columns_named(&names)?
            {
                return Ok(Some(Self { separator, columns }));
            }
        }
        Ok(None)
    }

    /// How many cells a row needs to reach the last column that we know.
    pub fn needed(&self) -> usize {
        self.columns.iter().rposition(|column| !matches!(column, Column::Other(_))).map_or(0, |last| last + 1)
    }

    /// The cells of a row. If gaps give too few, it is split at single spaces, in a copy that `tight` keeps.
    pub fn cells<'a>(&self, line: &'a str, tight: &'a mut String) -> Vec<&'a str> {
        let cells = cells_of(line, self.separator).unwrap_or_default();
        if self.separator == Separator::Space
            || self.separator == Separator::Gap && cells.len() < self.needed()
        {
            *tight = tightened(line);
            return cells_of(tight, Separator::Space).unwrap_or_default();
        }
        cells
    }

    /// Whether a cell in a column of counts passes `test`.
    pub fn has_count(&self, cells: &[&str], test: impl Fn(&str) -> bool) -> bool {
        self.columns.iter().zip(cells).any(|(column, cell)| column.has_counts() && test(cell))
    }

    pub fn has(&self, field: Field) -> bool {
        self.columns.contains(&Column::Holds(field))
    }
}

/// What a column's name says of its counts, if it is a grid, a rule or both. `Nx4` gives the columns.
fn subject_of(name: &str) -> Option<Vec<(Field, String)>> {
    let field = |word: &str| match word.strip_prefix("nx") {
        Some(columns) if columns.parse::<usize>().is_ok() => Some((Field::Cols, columns.to_owned())),
        _ if word.parse::<Rule>().is_ok() => Some((Field::Rule, word.to_owned())),
        _ => (Layout::sides_in(word).is_ok() || word.starts_with("layout "))
            .then(|| (Field::Grid, word.to_owned())),
    };
    let name = tightened(name);
    let both = name.rsplit_once(' ').and_then(|(grid, rule)| Some(vec![field(grid)?, field(rule)?]));
    both.or_else(|| Some(vec![field(&name)?]))
}

/// The columns of a two-way table, whose corner names both axes, as in `length/turns`.
fn two_way_columns(names: &[&str]) -> Option<Vec<Column>> {
    let axes = |name: &&str| {
        name.split_once('/')
            .and_then(|(down, across)| down.parse::<Axis>().ok().zip(across.parse::<Axis>().ok()))
    };
    let (corner, (down, across)) =
        names.iter().enumerate().find_map(|(nth, name)| Some((nth, axes(name)?)))?;
    let column = |(nth, name): (usize, &&str)| match Field::named(name) {
        _ if nth == corner => Column::ValuesOf(down),
        _ if nth > corner && !name.is_empty() => {
            Column::CountsFor(vec![(Field::By2, across.to_string()), (Field::Value2, (*name).to_owned())])
        }
        Some((field, _)) => Column::Holds(field),
        None => Column::Other((*name).to_owned()),
    };
    Some(names.iter().enumerate().map(column).collect())
}

fn columns_named(names: &[&str]) -> Result<Option<Vec<Column>>> {
    if let Some(columns) = two_way_columns(names) {
        return Ok(Some(columns));
    }
    let known: Vec<_> = names.iter().map(|name| Field::named(name)).collect();
    let has = |wanted: Field| known.iter().flatten().any(|&(field, _)| field == wanted);
    let has_grid = has(Field::Grid) || has(Field::Rows) && has(Field::Cols);
    let column = |(nth, name): (usize, &&str)| match known[nth] {
        Some((Field::Index, _)) if has_grid => Column::Other((*name).to_owned()),
        Some((Field::Value, _)) if !has(Field::By) => Column::Other((*name).to_owned()),
        Some((Field::By, _)) if !has(Field::Value) => Column::Other((*name).to_owned()),
        Some((field, rank)) if known.iter().flatten().all(|other| other.0 != field || other.1 >= rank) => {
            Column::Holds(field)
        }
        None if !has(Field::Count) && subject_of(name).is_some() => {
            Column::CountsFor(subject_of(name).unwrap_or_default())
        }
        None => name
            .parse::<By>()
            .map_or_else(|_| Column::Other((*name).to_owned()), |by| Column::ValuesOf(by.into())),
        Some(_) => Column::Other((*name).to_owned()),
    };
    let columns: Vec<Column> = names.iter().enumerate().map(column).collect();
    let says_which = |column: &Column| !column.has_counts() && !matches!(column, Column::Other(_));
    // A row that names a grid and a rule could pass for a header, but for its numbers.
    if !columns.iter().any(Column::has_counts)
        || !columns.iter().any(says_which)
        || names.iter().any(|name| is_number(name))
    {
        return Ok(None);
    }
    let is_repeated =
        |&nth: &usize| !matches!(columns[nth], Column::Other(_)) && columns[..nth].contains(&columns[nth]);
    if let Some(repeated) = (0..columns.len()).find(is_repeated) {
        invalid!(
            "two columns are named '{}'; rename the one that is not to be checked",
            excerpt(names[repeated])
        );
    }
    Ok(Some(columns))
}
