//! The header of a table: what separates its cells, and what each column holds.

use crate::claims::mentions::with_grids_joined;
use crate::claims::row::{Field, is_one_of, is_total, letters};
use crate::error::{Result, invalid};
use crate::geometry::{Layout, Rule};
use crate::input::cells::{DELIMITERS, Separator, is_number, split};
use crate::message::excerpt;
use crate::problem::{Axis, By};
use crate::sheet::REMARK_COLUMNS;

#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Holds(Field),
    /// Counts, for which the column's name gives these fields, as in a column named `4x4 king`.
    CountsFor(Vec<(Field, String)>),
    /// The values on the axis that names it.
    ValuesOf(Axis),
    /// One that we write ourselves beside the counts, such as `bits`.
    Remarks,
    /// A name that we do not know. It may be empty.
    Other(String),
}

impl Column {
    pub fn has_counts(&self) -> bool {
        matches!(self, Self::Holds(Field::Count) | Self::CountsFor(..))
    }

    pub fn is_of_the_question(&self) -> bool {
        !self.has_counts() && !matches!(self, Self::Remarks | Self::Other(_))
    }

    /// Whether a cell looks like this column's, if the column has a look.
    fn suits(&self, cell: &str) -> Option<bool> {
        let is_grid = || cell.starts_with("layout ") || Layout::sides_in(&with_grids_joined(cell)).is_ok();
        let is_value =
            cell.starts_with(char::is_numeric) && !cell.contains(['x', 'X', '×']) || is_total(cell);
        match self {
            Self::Holds(Field::Grid) => {
                let has_a_rule = || {
                    cell.rsplit_once(' ').is_some_and(|(grid, rule)| {
                        Rule::named(rule).is_some() && Layout::sides_in(grid).is_ok()
                    })
                };
                let is_plain =
                    cell.split_once('x').is_some_and(|(rows, columns)| is_number(rows) && is_number(columns));
                Some(is_value || is_plain || is_grid() || has_a_rule())
            }
            Self::Holds(Field::Rows | Field::Length | Field::Dots | Field::Index) | Self::ValuesOf(_) => {
                Some(is_value || is_one_of(cell, &["all", "any", "none", "mean", "points"]))
            }
            _ => None,
        }
    }
}

pub struct Header {
    pub separator: Separator,
    pub columns: Vec<Column>,
    /// The names of the columns, in letters alone.
    names: Vec<String>,
}

/// The cells of a record, without Markdown's emphasis and code. There are none if a quote is left open.
pub fn cells_of(record: &str, separator: Separator) -> Vec<&str> {
    let mut cells = split(record, separator).unwrap_or_default();
    cells.iter_mut().for_each(|cell| *cell = cell.trim_matches(['*', '`']));
    cells
}

/// `line` without the spaces that would split a cell.
fn tightened(line: &str) -> String {
    with_grids_joined(line).replace("min length", "min_length").replace("max length", "max_length")
}

impl Header {
    /// `None` if the line is no header. `next` is the first line below it that has anything in it.
    pub fn parse(line: &str, next: &str) -> Result<Option<Self>> {
        let tight = tightened(line);
        for separator in
            DELIMITERS.map(Separator::Delimiter).into_iter().chain([Separator::Gap, Separator::Space])
        {
            let names = cells_of(if separator == Separator::Space { &tight } else { line }, separator);
            // Any sentence splits at its spaces, so such a header must also fit the row below it.
            let fits = || {
                tightened(next).split_whitespace().count() == names.len() && next.contains(char::is_numeric)
            };
            let all_known = || names.iter().all(|name| Field::named(name).is_some());
            if (separator != Separator::Space || !line.starts_with('#') && (all_known() || fits()))
                && let Some(columns) = columns_named(&names)?
            {
                return Ok(Some(Self {
                    separator,
                    columns,
                    names: names.into_iter().map(letters).collect(),
                }));
            }
        }
        Ok(None)
    }

    /// How many cells a row needs to reach the last column that says anything.
    pub fn needed(&self) -> usize {
        self.columns
            .iter()
            .rposition(|column| column.has_counts() || column.is_of_the_question())
            .map_or(0, |last| last + 1)
    }

    /// The cells of a line, if it is a row. If gaps give too few, it is split at single spaces, in a copy that `tight` keeps.
    pub fn row<'a>(&self, line: &'a str, tight: &'a mut String) -> Option<Vec<&'a str>> {
        let mut cells = cells_of(line, self.separator);
        if self.separator == Separator::Space
            || self.separator == Separator::Gap && cells.len() < self.needed()
        {
            *tight = tightened(line);
            cells = cells_of(tight, Separator::Space);
        }
        let filled = || self.columns.iter().zip(&cells).filter(|(_, cell)| !cell.is_empty());
        let mut is_a_row = filled().any(|(column, cell)| {
            column.has_counts() && cell.trim_start_matches(['≈', '-']).starts_with(char::is_numeric)
        });
        for suits in filled().filter_map(|(column, cell)| column.suits(cell)) {
            is_a_row = suits.then_some(true)?;
        }
        is_a_row.then_some(cells)
    }

    /// Whether a line has several cells, and a number in a column of counts, whatever its other cells are.
    pub fn has_a_count(&self, line: &str) -> bool {
        let is_delimited = matches!(self.separator, Separator::Delimiter(_));
        let tight = &mut String::new();
        let cells = if is_delimited {
            cells_of(line, self.separator)
        } else {
            self.row(line, tight).unwrap_or_default()
        };
        cells.len() > 1
            && self.columns.iter().zip(cells).any(|(column, cell)| column.has_counts() && is_number(cell))
    }

    pub fn has(&self, field: Field) -> bool {
        self.columns.contains(&Column::Holds(field))
    }

    pub fn unknown_names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter_map(|column| match column {
            Column::Other(name) if !name.is_empty() => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn is_named(&self, column: usize, name: &str) -> bool {
        self.names[column] == name
    }

    /// Whether each row or each column names its grid.
    pub fn has_grids(&self) -> bool {
        let names_one =
            |column: &Column| matches!(column, Column::CountsFor(fields) if fields[0].0 == Field::Grid);
        self.has(Field::Grid) || self.has(Field::Rows) || self.columns.iter().any(names_one)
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
    both.filter(|both| both[0].0 != both[1].0).or_else(|| Some(vec![field(&name)?]))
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
    let column = |(nth, &name): (usize, &&str)| match known[nth] {
        Some((Field::Index, _)) if has_grid => Column::Other(name.to_owned()),
        Some((Field::By, _)) if !has(Field::Value) => Column::Other(name.to_owned()),
        Some((Field::Value, 1)) if has_grid && !has(Field::By) => Column::Other(name.to_owned()),
        Some((field, rank)) if known.iter().flatten().all(|other| other.0 != field || other.1 >= rank) => {
            Column::Holds(field)
        }
        None if !has(Field::Count)
            && let Some(subject) = subject_of(name) =>
        {
            Column::CountsFor(subject)
        }
        None if let Ok(by) = name.parse::<By>() => Column::ValuesOf(by.into()),
        None if REMARK_COLUMNS.contains(&&*letters(name)) => Column::Remarks,
        _ => Column::Other(name.to_owned()),
    };
    let columns: Vec<Column> = names.iter().enumerate().map(column).collect();
    // A row that names a grid and a rule could pass for a header, but for its numbers.
    if !columns.iter().any(Column::has_counts)
        || !columns.iter().any(Column::is_of_the_question)
        || names.iter().any(|name| is_number(name))
    {
        return Ok(None);
    }
    let is_repeated = |&nth: &usize| {
        matches!(columns[nth], Column::Holds(_) | Column::ValuesOf(_))
            && columns[..nth].contains(&columns[nth])
    };
    if let Some(repeated) = (0..columns.len()).find(is_repeated) {
        invalid!(
            "two columns are named '{}'; rename the one that is not to be checked",
            excerpt(names[repeated])
        );
    }
    Ok(Some(columns))
}
