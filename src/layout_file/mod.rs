//! Layout files: a picture, a list of coordinates, or andlock's JSON.

mod picture;
mod points;

use itertools::Itertools;

use crate::display::{excerpt, plural};
use crate::error::{Result, invalid};
use crate::geometry::Layout;

/// Between the cells of a spreadsheet. Where a line has several, the first of these counts.
const DELIMITERS: [char; 4] = [';', '\t', '|', ','];

/// A line that is not blank, with its number.
type NumberedLine<'a> = (usize, &'a str);

impl Layout {
    /// Reads a picture (`o` for a dot, `.` for a hole, `#` for a wall), the numbers of a grid's dots in their rows,
    /// a list of coordinates with one point a line, or andlock's JSON. What could be read in two ways is an error.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        Ok(Self::from_text_explained(name, text)?.0)
    }

    /// The same, and in words how the text was read, such as `a picture: 8 points in 2 dimensions, 1 wall`.
    pub fn from_text_explained(name: &str, text: &str) -> Result<(Self, String)> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let is_fence = |line: &str| ["```", "~~~"].iter().any(|fence| line.trim().starts_with(fence));
        let text = text.split(['\r', '\n']).map(|line| if is_fence(line) { "" } else { line }).join("\n");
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
}

/// The layout, its form, and the number of lines above it.
fn parse(name: &str, text: &str) -> Result<(Layout, &'static str, usize)> {
    if text.trim_start().starts_with('{') {
        return Ok((points::from_json(name, text)?, "JSON", 0));
    }
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.chars().all(is_filler)).collect_vec();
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

/// Whether a character is of those that an empty row of a spreadsheet is saved as.
fn is_filler(character: char) -> bool {
    character.is_whitespace() || character == '"' || DELIMITERS.contains(&character)
}

/// The words and numbers of a line, whatever separates them.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let parts = line.split(|character| is_filler(character) || "=()[]{}".contains(character));
    parts.map(|word| word.trim_end_matches(':')).filter(|word| !word.is_empty())
}
