//! Where a layout's dots go on a flat page, and the layout drawn in text.

use itertools::Itertools;
use lockcount::{Layout, Problem};

use crate::report::words::widest;

/// Text shows a layout as a picture up to this many rows and columns, and beyond that as a list.
const MAX_PICTURE_SIDE: i64 = 150;

/// Places on a page, as (row, column) from (0, 0).
pub struct Page {
    pub dots: Vec<(i64, i64)>,
    pub walls: Vec<(i64, i64)>,
    pub rows: i64,
    pub columns: i64,
    /// The columns of one layer. Layers lie side by side, one empty column apart.
    layer_columns: i64,
}

impl Page {
    /// The last two coordinates are the row and the column. Free points get a row of their own.
    pub fn of(layout: &Layout) -> Self {
        let dimensions = layout.dimensions();
        let column_axis = dimensions - 1;
        let row_axis = dimensions.checked_sub(2);
        let layer_of = |point: &Vec<i64>| point[..dimensions.saturating_sub(2)].to_vec();
        let layers =
            layout.points().iter().chain(layout.walls()).map(layer_of).sorted().dedup().collect_vec();
        let (left, right) = layout.extent(column_axis);
        let (top, bottom) = row_axis.map_or((0, 0), |axis| layout.extent(axis));
        let layer_columns = right - left + 1;
        let place = |point: &Vec<i64>| {
            let layer = layers.binary_search(&layer_of(point)).unwrap_or(0) as i64;
            (
                row_axis.map_or(0, |axis| point[axis] - top),
                layer * (layer_columns + 1) + point[column_axis] - left,
            )
        };
        let per_row = layer_columns.max(8);
        let free =
            (0..layout.free_points() as i64).map(|nth| (bottom - top + 2 + nth / per_row, nth % per_row));
        let dots = layout.points().iter().map(place).chain(free).collect_vec();
        let walls = layout.walls().iter().map(place).collect_vec();
        let (rows, columns) = dots.iter().chain(&walls).fold((0, 0), |(rows, columns), &(row, column)| {
            (i64::max(rows, row + 1), i64::max(columns, column + 1))
        });
        Self { dots, walls, rows, columns, layer_columns }
    }
}

/// The numbered dots of a layout whose numbering is not obvious, and an empty line. A plain grid gets nothing.
pub fn numbered_dots(problem: &Problem) -> String {
    let layout = problem.layout();
    if layout.sides().is_some() && layout.free_points() == 0 {
        return String::new();
    }
    let numbers = (0..layout.dots()).map(|dot| problem.number(dot).to_string()).collect_vec();
    let place = |(dot, number): (usize, &String)| match layout.points().get(dot) {
        Some(point) => format!("{number} at {point:?}\n"),
        None => format!("{number} a free point\n"),
    };
    picture(layout, &numbers).unwrap_or_else(|| numbers.iter().enumerate().map(place).collect()) + "\n"
}

/// The layout with a label in place of each dot, `.` for a hole and `#` for a wall, unless that would be too large.
pub fn picture(layout: &Layout, labels: &[String]) -> Option<String> {
    let page = Page::of(layout);
    if page.rows.max(page.columns) > MAX_PICTURE_SIDE {
        return None;
    }
    let placed = page.dots[..layout.points().len()].iter().chain(&page.walls);
    let (placed_rows, last_column) =
        placed.fold((-1, -1), |last, place| (place.0.max(last.0), place.1.max(last.1)));
    let background = |row: i64, column: i64| {
        let in_layer = column % (page.layer_columns + 1) < page.layer_columns && column <= last_column;
        if row <= placed_rows && in_layer { "." } else { "" }
    };
    let mut cells: Vec<Vec<&str>> =
        (0..page.rows).map(|row| (0..page.columns).map(|column| background(row, column)).collect()).collect();
    let walls = page.walls.iter().map(|place| (place, "#"));
    for (&(row, column), label) in page.dots.iter().zip(labels.iter().map(String::as_str)).chain(walls) {
        cells[row as usize][column as usize] = label;
    }
    let width = widest(labels).max(1);
    let line = |row: Vec<&str>| row.iter().map(|cell| format!("{cell:>width$}")).join("  ");
    Some(cells.into_iter().map(|row| format!("{}\n", line(row).trim_end())).collect())
}
