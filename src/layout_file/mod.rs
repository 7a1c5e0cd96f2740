//! Layout files: a picture, a list of coordinates, or andlock's JSON.

mod cells;
mod picture;
mod points;

pub use cells::{
    BadQuote, DELIMITERS, Separator, cell_texts, is_blank, is_fence, is_filler, is_number, normalized, split,
};

use crate::display::excerpt;
use crate::display::plural;
use crate::error::{Result, invalid};
use crate::geometry::Layout;

pub use points::JsonLayout;

/// A line that is not blank, with its number.
type NumberedLine<'a> = (usize, &'a str);

impl Layout {
    /// Reads a picture (`o` for a dot, `.` for a hole, `#` for a wall), the numbers of a grid's dots in their rows,
    /// a list of coordinates with one point a line, or andlock's JSON. What could be read in two ways is an error.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        Ok(read_layout(name, text)?.0)
    }
}

/// The layout, and in words how it was read.
pub fn read_layout(name: &str, text: &str) -> Result<(Layout, String)> {
    let text = normalized(text.trim_start_matches('\u{feff}').to_owned());
    let (layout, form, titles) = parse(name, &text).map_err(|cause| cause.at(name))?;
    let points = plural(layout.points().len(), "point");
    let dimensions = plural(layout.dimensions(), "dimension");
    let others =
        [(layout.walls().len(), "wall"), (layout.free_points(), "free point"), (titles, "title line")];
    let others = others
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, noun)| format!(", {}", plural(count, noun)));
    let how = format!("{form}: {points} in {dimensions}{}", others.collect::<String>());
    Ok((layout, how))
}

/// The layout, its form, and the number of lines above it.
fn parse(name: &str, text: &str) -> Result<(Layout, &'static str, usize)> {
    if text.trim_start().starts_with('{') {
        return Ok((points::from_json(name, text)?, "JSON", 0));
    }
    let lines: Vec<NumberedLine> = (1..).zip(text.lines()).filter(|(_, line)| !is_blank(line)).collect();
    let first = lines.iter().position(|(_, line)| picture::is_row(line) || points::is_point(line));
    let first = first.or_else(|| lines.iter().position(|(_, line)| points::starts_as_a_point(line)));
    match (first.map(|first| lines.split_at(first)), lines.first()) {
        (Some((titles, data)), _) if picture::is_row(data[0].1) => {
            Ok((picture::read(name, titles, data)?, "a picture", titles.len()))
        }
        (Some((titles, data)), _) => {
            points::read(name, titles, data).map(|(layout, form)| (layout, form, titles.len()))
        }
        (None, Some((number, line))) => invalid!(
            "line {number}, '{}', is neither a picture's row (o for a dot, . for a hole, # for a wall) \
             nor a point's coordinates, which are whole numbers",
            excerpt(line)
        ),
        (None, None) => invalid!("it is empty; a layout needs at least one dot"),
    }
}

fn delimiter_of(line: &str) -> Option<char> {
    DELIMITERS.into_iter().find(|&delimiter| line.trim().contains(delimiter))
}
