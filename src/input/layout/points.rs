//! A layout given by the coordinates of its dots, as lines or as andlock's JSON.

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{Line, delimiter_of};
use crate::error::{Failure, Result, invalid};
use crate::geometry::{Layout, Point};
use crate::input::cells::{OpenQuote, Separator, is_filler, is_number, split, words};
use crate::message::excerpt;

const AXES: [&str; 22] = [
    "x", "y", "z", "w", "r", "c", "i", "j", "k", "u", "v", "q", "s", "row", "col", "column", "layer",
    "level", "plane", "depth", "dim", "axis",
];
const LABELS: [&str; 10] = ["", "id", "dot", "point", "name", "label", "index", "n", "no", "unnamed"];

pub fn is_point(line: &str) -> bool {
    words(line).all(is_number)
}

pub fn starts_as_a_point(line: &str) -> bool {
    words(line).next().is_some_and(is_number)
}

/// The cells of a line, without brackets round them or empty cells after them.
fn cells(line: &str) -> Result<Vec<&str>, OpenQuote> {
    let line =
        line.trim_end_matches(|character| is_filler(character) && character != '"').trim_start_matches(' ');
    let in_quotes = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let line = in_quotes.filter(|inside| !inside.contains('"')).unwrap_or(line);
    let line = line.trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    let mut cells = split(line, delimiter_of(line).map_or(Separator::Space, Separator::Delimiter))?;
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    Ok(cells)
}

/// One beyond the limit stays beyond it. `1.000` is none, since it may mean a thousand.
fn coordinate(cell: &str) -> Option<i64> {
    let number: f64 = cell.replace('−', "-").parse().ok()?;
    (is_number(cell) && number.fract() == 0.0 && !cell.ends_with(".000")).then_some(number as i64)
}

/// The layout, and the form that it has.
pub fn read(name: &str, titles: &[Line], lines: &[Line]) -> Result<(Layout, &'static str)> {
    let margin = cells(lines[0].1).unwrap_or_default().iter().take_while(|cell| cell.is_empty()).count();
    let mut points = Vec::new();
    for &(number, line) in lines {
        let Ok(cells) = cells(line) else { invalid!("line {number} has a stray quote; remove it") };
        let in_margin = cells.iter().take(margin).take_while(|cell| cell.is_empty()).count();
        let read = |cell: &&str| match coordinate(cell) {
            Some(coordinate) => Ok(coordinate),
            None => invalid!(
                "line {number} has '{}', which is not a whole number; write one point a line, as in 2, -1",
                excerpt(cell)
            ),
        };
        points.push(cells[in_margin..].iter().map(read).collect::<Result<Point>>()?);
    }
    let dimensions = points[0].len();
    let mut axes = Vec::new();
    for title in titles {
        axes = axes_named(title, margin, dimensions)?;
    }
    let counts_up = |first: i64| points.iter().flatten().zip(first..).all(|(&number, nth)| number == nth);
    if axes.is_empty()
        && points.len().min(dimensions) > 1
        && points.iter().all(|row| row.len() == dimensions)
        && (counts_up(0) || counts_up(1))
    {
        let grid = Layout::grid(&[points.len(), dimensions])?;
        return Ok((
            Layout::from_points(name, grid.points().to_vec(), Vec::new())?,
            "the numbered dots of a grid",
        ));
    }
    // A column `i` is an axis beside `j`, and beside `x` it may be an index.
    let is_ijk = |name: &String| ["i", "j", "k"].contains(&name.as_str());
    let may_be_an_index = |&column: &usize| {
        axes.get(column).map_or(column == 0, |name| is_ijk(name) && !axes.iter().all(is_ijk))
    };
    if let Some(column) = (0..dimensions).filter(may_be_an_index).find(|&column| is_an_index(&points, column))
    {
        invalid!(
            "column {}{} counts up from line {}, so it could be an index or a coordinate; remove it, or \
             name the axes in a header such as x,y,z",
            margin + column + 1,
            axes.get(column).map(|name| format!(", '{name}',")).unwrap_or_default(),
            lines[0].0
        );
    }
    Ok((
        Layout::from_named_points(name, points, Vec::new(), |nth, _| format!("line {}", lines[nth].0))?,
        "coordinates",
    ))
}

/// The names of the axes if a line above the points is their header, and none for a title. Anything else is an error.
fn axes_named(&(number, line): &Line, margin: usize, dimensions: usize) -> Result<Vec<String>> {
    let cells = cells(line).unwrap_or_default();
    let cells = &cells[cells.iter().take(margin).take_while(|cell| cell.is_empty()).count()..];
    let could_be_a_point = starts_as_a_point(line)
        || words(line).filter(|word| is_number(word)).count() >= dimensions
        || cells.len() == dimensions
            && delimiter_of(line).is_some()
            && cells.iter().any(|cell| is_number(cell));
    if could_be_a_point {
        invalid!("line {number}, '{}', could be a title or a broken point; remove or mend it", excerpt(line));
    }
    let is_among = |names: &[&str], cell: &str| {
        let first_word = cell.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        names.contains(&first_word.to_lowercase().as_str())
    };
    let axes = cells.iter().filter(|cell| is_among(&AXES, cell)).count();
    let is_no_axis = |cell: &&&str| is_among(&LABELS, cell) || axes > 0 && !is_among(&AXES, cell);
    let is_header = cells.len() == dimensions && (axes > 0 || delimiter_of(line).is_some());
    if let Some((column, label)) = (margin + 1..).zip(cells).find(|(_, cell)| is_header && is_no_axis(cell)) {
        invalid!(
            "line {number} names column {column} '{}', which is no coordinate; remove that column, or \
             name the axes as in x,y,z",
            excerpt(label)
        );
    }
    if axes == cells.len() && axes > 1 && axes != dimensions {
        invalid!(
            "line {number} names {axes} columns, and the points have {dimensions}; remove any other column"
        );
    }
    Ok(cells.iter().filter(|_| axes == dimensions).map(|cell| cell.to_lowercase()).collect())
}

/// Whether a column is 0, 1, 2, … or 1, 2, 3, …, and the others are a layout by themselves.
fn is_an_index(points: &[Point], column: usize) -> bool {
    let counts_from = |first: i64| {
        points.iter().zip(first..).all(|(point, index)| point.len() > 2 && point.get(column) == Some(&index))
    };
    let others =
        || points.iter().map(|point| (&point[..column], &point[column + 1..])).collect::<FxHashSet<_>>();
    points.len() > 2 && (counts_from(0) || counts_from(1)) && others().len() == points.len()
}

/// andlock's description of a layout.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JsonLayout {
    pub dimensions: usize,
    pub points: Vec<Point>,
    #[serde(default)]
    pub free_points: usize,
}

pub fn from_json(name: &str, text: &str) -> Result<Layout> {
    let file: JsonLayout = serde_json::from_str(text).map_err(|cause| Failure::invalid(cause.to_string()))?;
    // The file's only arrays are the list of points and the points in it.
    let brackets = (1..).zip(text.lines()).flat_map(|(number, line)| line.matches('[').map(move |_| number));
    let lines: Vec<usize> = brackets.skip(1).collect();
    let place = |nth: usize, _: &Point| format!("point {} (line {})", nth + 1, lines[nth]);
    if let Some(first) = file.points.first().filter(|first| first.len() != file.dimensions) {
        invalid!(
            "{} has {} coordinates; every point needs {}",
            place(0, first),
            first.len(),
            file.dimensions
        );
    }
    Ok(Layout::from_named_points(name, file.points, Vec::new(), place)?.with_free_points(file.free_points)?)
}
