//! A layout drawn with one row a line.

use itertools::Itertools;

use super::{NumberedLine, delimiter_of, is_filler, words};
use crate::display::excerpt;
use crate::error::{Result, invalid};
use crate::geometry::Layout;

fn is_symbol(character: char) -> bool {
    "oO.#".contains(character)
}

pub fn is_row(line: &str) -> bool {
    line.chars().all(|character| is_symbol(character) || is_filler(character))
}

/// Where the symbols of a line stand: in which cell, or else in which column of the text.
fn places(line: &str) -> Vec<(usize, char)> {
    let line = line.replace('"', "");
    let symbols = |text: &str| text.chars().enumerate().filter(|&(_, symbol)| !is_filler(symbol)).collect();
    let Some(delimiter) = delimiter_of(line.trim_end_matches(is_filler)) else { return symbols(&line) };
    let cells = line.split(delimiter).map(str::trim).collect_vec();
    if cells.iter().any(|cell| cell.chars().count() > 1) {
        return symbols(&line);
    }
    cells.iter().enumerate().filter_map(|(nth, cell)| Some((nth, cell.chars().next()?))).collect()
}

/// A title has words, and nothing that could be a row of `width` places, with marked dots or with a note.
fn is_title(line: &str, width: usize) -> bool {
    let could_be_a_row = |word: &str| {
        word.chars().all(|symbol| is_symbol(symbol) || "xX".contains(symbol))
            && word.contains(['o', 'O', 'x', 'X'])
    };
    let is_as_wide = |text: &str| text.chars().filter(|&symbol| !is_filler(symbol)).count() == width;
    let first_word = words(line).next().unwrap_or_default();
    let starts_as_a_row = is_as_wide(first_word) && 2 * first_word.matches(is_symbol).count() >= width;
    line.contains(char::is_alphabetic)
        && !(is_as_wide(line) || starts_as_a_row || words(line).any(could_be_a_row))
}

pub fn read(name: &str, titles: &[NumberedLine], rows: &[NumberedLine]) -> Result<Layout> {
    let first_number = rows[0].0;
    let first = places(rows[0].1);
    if let Some((number, line)) = titles.iter().find(|(_, line)| !is_title(line, first.len())) {
        let stray = line.chars().find(|&character| !is_symbol(character) && !is_filler(character));
        invalid!(
            "line {number}, '{}', could be a title or a row, but has '{}'; remove the line, or leave \
             only o for a dot, . for a hole and # for a wall",
            excerpt(line),
            stray.unwrap_or_default().escape_debug()
        );
    }
    let mut points = vec![];
    let mut walls = vec![];
    for (row, &(number, line)) in rows.iter().enumerate() {
        if number != first_number + row {
            invalid!(
                "line {} is empty, inside the picture; remove it, or write . for each hole of that row",
                number - 1
            );
        }
        let places = places(line);
        for (column, &(_, symbol)) in places.iter().enumerate() {
            let point = vec![row as i64, column as i64];
            match symbol {
                'o' | 'O' => points.push(point),
                '#' => walls.push(point),
                '.' => {}
                _ => invalid!(
                    "line {number} has '{}'; a picture has o for a dot, . for a hole and # for a wall",
                    symbol.escape_debug()
                ),
            }
        }
        if places.len() != first.len() {
            invalid!(
                "the rows are ragged: line {number} has {} places, and line {first_number} has {}; \
                 write . for each hole",
                places.len(),
                first.len()
            );
        }
        // Spaces may set the symbols apart, if evenly. An empty cell between two could be a hole.
        let in_cells = delimiter_of(line.trim_matches(is_filler)).is_some();
        let spacing = if in_cells { 1 } else { first.get(1).map_or(1, |second| second.0 - first[0].0) };
        if places.iter().enumerate().any(|(column, place)| place.0 != first[0].0 + column * spacing) {
            invalid!(
                "line {number} has a blank that could mean a hole; line the rows up, and write . for each hole"
            );
        }
    }
    if points.is_empty() {
        invalid!("the picture has no dot; write o for one");
    }
    Layout::from_named_points(name, points, walls, |_, point| {
        format!("line {}", first_number + point[0] as usize)
    })
}
