//! Layout files: a picture, a list of coordinates, or andlock's JSON.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::text::{self, excerpt};
use crate::error::{Error, Result, invalid};
use crate::geometry::{Layout, MAX_COORDINATE, MAX_DIMENSIONS, MAX_DOTS, Point};

const MOST_MEBIBYTES: u64 = 1;
const SYMBOLS: &str = "oO.#";
/// Between the cells of a spreadsheet. Where a line has several, the first of these counts.
const SEPARATORS: [char; 4] = [';', '\t', '|', ','];

/// A line that is not empty, with its number.
type Line<'a> = (usize, &'a str);

pub fn read(path: &Path) -> Result<Layout> {
    let text = text::read(path, MOST_MEBIBYTES)?;
    // The word keeps a file named `3x3` from passing for that grid, and one named `=A1` for a formula.
    let name = format!("layout {}", text::name(path));
    parse(&name, &text).map_err(|cause| Error::Invalid(format!("{name}: {cause}")))
}

fn parse(name: &str, text: &str) -> Result<Layout> {
    if text.trim_start().starts_with('{') {
        return from_json(name, text);
    }
    let mut lines: Vec<Line> =
        (1..).zip(text.lines()).filter(|(_, line)| !line.chars().all(is_filler)).collect();
    let first_data = lines.iter().position(|(_, line)| is_picture_row(line) || is_point(line));
    let Some(first_data) = first_data else {
        match lines.first() {
            Some((number, line)) => invalid!(
                "line {number}, '{}', is neither a picture's row (o for a dot, . for a hole, # for a wall) nor a point's coordinates",
                excerpt(line)
            ),
            None => invalid!("it is empty; a layout needs at least one dot"),
        }
    };
    if is_point(lines[first_data].1) {
        let dimensions = cells(lines[first_data].1).len();
        lines[..first_data].iter().try_for_each(|line| check_header(line, dimensions))?;
        return from_coordinates(name, &lines[first_data..]);
    }
    let titles = lines[..first_data].iter().take_while(|(_, line)| is_title(line)).count();
    lines.drain(..titles);
    from_picture(name, &lines)
}

fn is_filler(character: char) -> bool {
    character.is_whitespace() || character == '"' || SEPARATORS.contains(&character)
}

/// Half of the symbols is enough, so that a row with a slip in it is reported and not skipped.
fn is_picture_row(line: &str) -> bool {
    let marks = || line.chars().filter(|&character| !is_filler(character));
    2 * marks().filter(|&character| SYMBOLS.contains(character)).count() >= marks().count()
}

fn is_point(line: &str) -> bool {
    let start = line.trim_start_matches(|character| is_filler(character) || "([+-−".contains(character));
    start.starts_with(|first: char| first.is_ascii_digit())
        && line.chars().filter(|character| character.is_alphabetic()).count() < 3
}

/// Words, and not a row that was drawn with other symbols.
fn is_title(line: &str) -> bool {
    let letters = line.chars().filter(|character| character.is_alphabetic() && !"oOxX".contains(*character));
    letters.collect::<std::collections::BTreeSet<_>>().len() >= 2
}

/// A first point with a slip in it would pass for a header, and a column of labels for a dimension.
fn check_header(&(number, line): &Line, dimensions: usize) -> Result<()> {
    let cells = cells(line);
    let is_number =
        |cell: &&str| !cell.is_empty() && cell.trim_start_matches('-').chars().all(char::is_numeric);
    if cells.len() == dimensions && cells.iter().any(is_number) {
        invalid!("line {number}, '{}', could be a title or a broken point; remove or mend it", excerpt(line));
    }
    let is_label = |cell: &&&str| {
        ["", "id", "dot", "point", "name", "label", "index", "n", "no", "#"]
            .contains(&cell.to_lowercase().as_str())
    };
    if let Some(label) = cells
        .iter()
        .find(is_label)
        .filter(|_| cells.iter().any(|cell| ["x", "row"].contains(&cell.to_lowercase().as_str())))
    {
        invalid!("line {number} names a column '{label}' that is no coordinate; remove that column");
    }
    Ok(())
}

fn cells(line: &str) -> Vec<&str> {
    let line = line.trim_end_matches(is_filler).trim_start_matches(' ');
    let line = line.trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    match SEPARATORS.into_iter().find(|&separator| line.trim_start().contains(separator)) {
        Some(separator) => line.split(separator).map(|cell| cell.trim().trim_matches('"').trim()).collect(),
        None => line.split_whitespace().map(|cell| cell.trim_matches('"')).collect(),
    }
}

fn from_picture(name: &str, lines: &[Line]) -> Result<Layout> {
    let (mut points, mut walls, mut first_offsets) = (Vec::new(), Vec::new(), None);
    for (row, &(number, line)) in lines.iter().enumerate() {
        if row > 0 && number != lines[row - 1].0 + 1 {
            invalid!(
                "line {} is empty, inside the picture; remove it, or write . for each hole of that row",
                number - 1
            );
        }
        let mut offsets = Vec::new();
        for (offset, symbol) in line
            .chars()
            .filter(|&character| character != '"')
            .enumerate()
            .filter(|&(_, character)| !is_filler(character))
        {
            let point = vec![row as i64, offsets.len() as i64];
            match symbol {
                'o' | 'O' => points.push(point),
                '#' => walls.push(point),
                '.' => {}
                _ => invalid!(
                    "line {number} has '{}'; a picture has o for a dot, . for a hole and # for a wall",
                    symbol.escape_debug()
                ),
            }
            offsets.push(offset);
            if points.len().max(walls.len()) > MAX_DOTS {
                invalid!("line {number} passes the limit of {MAX_DOTS} dots, and as many walls");
            }
        }
        let (first_number, first): &(usize, Vec<usize>) =
            first_offsets.get_or_insert_with(|| (number, offsets.clone()));
        if offsets.len() != first.len() {
            invalid!(
                "the rows are ragged: line {number} has {} places, and line {first_number} has {}; write . for each hole",
                offsets.len(),
                first.len()
            );
        }
        let has_cells = line.trim().contains(SEPARATORS);
        if has_cells && cells(line).into_iter().skip_while(|cell| cell.is_empty()).any(str::is_empty)
            || !has_cells && offsets != *first
        {
            invalid!(
                "line {number} has a blank that could mean a hole; line the rows up, and write . for each hole"
            );
        }
    }
    if points.is_empty() {
        invalid!("the picture has no dot; write o for one");
    }
    Layout::from_points(name, points, walls)
}

fn from_coordinates(name: &str, lines: &[Line]) -> Result<Layout> {
    let mut points = Vec::new();
    for &(number, line) in lines {
        let coordinate = |cell: &str| match cell
            .strip_suffix(".0")
            .unwrap_or(cell)
            .replace('−', "-")
            .parse::<i64>()
        {
            Ok(coordinate) => Ok(coordinate),
            Err(cause)
                if matches!(
                    cause.kind(),
                    std::num::IntErrorKind::PosOverflow | std::num::IntErrorKind::NegOverflow
                ) =>
            {
                Ok(i64::MAX)
            }
            Err(_) => invalid!(
                "line {number} has '{}', which is not a whole number; write one point a line, as in 2, -1",
                excerpt(cell)
            ),
        };
        let cells = cells(line).into_iter().skip_while(|cell| cell.is_empty());
        points.push((format!("line {number}"), cells.map(coordinate).collect::<Result<Point>>()?));
    }
    let dimensions = points[0].1.len();
    checked(name, points, dimensions)
}

fn from_json(name: &str, text: &str) -> Result<Layout> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        dimensions: usize,
        points: Vec<Point>,
        #[serde(default)]
        free_points: usize,
    }
    let file: File = serde_json::from_str(text).map_err(|cause| Error::Invalid(cause.to_string()))?;
    // The file's only arrays are the list of points and the points in it.
    let brackets = (1..).zip(text.lines()).flat_map(|(number, line)| line.matches('[').map(move |_| number));
    let places =
        (1..).zip(brackets.skip(1)).map(|(nth, line): (usize, usize)| format!("point {nth} (line {line})"));
    checked(name, places.zip(file.points).collect(), file.dimensions)?.with_free_points(file.free_points)
}

/// The layout of points that each come with their place in the file, for the messages.
fn checked(name: &str, points: Vec<(String, Point)>, dimensions: usize) -> Result<Layout> {
    let mut seen = FxHashMap::default();
    for (place, point) in &points {
        if point.len() != dimensions || dimensions > MAX_DIMENSIONS {
            invalid!(
                "{place} has {} coordinates; every point needs {}",
                point.len(),
                dimensions.min(MAX_DIMENSIONS)
            );
        }
        if point.iter().any(|coordinate| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(coordinate)) {
            invalid!(
                "{place} has a coordinate beyond the limit of ±{MAX_COORDINATE}; move or shrink the layout"
            );
        }
        if let Some(earlier) = seen.insert(point, place) {
            invalid!("{place} is a duplicate of the point {point:?} at {earlier}; remove one");
        }
        if seen.len() > MAX_DOTS {
            invalid!("{place} passes the limit of {MAX_DOTS} dots");
        }
    }
    Layout::from_points(name, points.into_iter().map(|(_, point)| point).collect(), Vec::new())
}
