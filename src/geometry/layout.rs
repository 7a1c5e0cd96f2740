//! Layouts: numbered dots and walls at integer coordinates.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result, invalid};

/// The most dots in any layout, free points included. Walls have the same limit.
pub const MAX_DOTS: usize = 4096;
/// The most coordinates of a point.
pub const MAX_DIMENSIONS: usize = 16;
/// The largest size of a coordinate.
const MAX_COORDINATE: u64 = (1 << 30) - 1;

/// Coordinates, row first.
pub type Point = Vec<i64>;

/// What stands at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occupant {
    Dot(usize),
    Wall,
}

/// The dots that patterns are drawn on. The library indexes them from 0.
///
/// A grid parses from text such as `3x4` (3 rows, 4 columns) or `3x3x3`, and is indexed row by row.
///
/// ```
/// use lockcount::Layout;
///
/// assert_eq!("3x4".parse::<Layout>()?.coordinates(5), Some(&[1, 1][..]));
/// assert_eq!(Layout::from_text("ring", "ooo\no.o\nooo")?.dots(), 8);
/// # Ok::<(), lockcount::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Layout {
    name: String,
    sides: Option<Vec<usize>>,
    free_points: usize,
    /// A grid works these out on first use, so that a table can hold thousands of grids. They are
    /// shared, so that a copy of a large layout costs nothing.
    places: OnceLock<Arc<Places>>,
}

#[derive(Debug, PartialEq, Eq)]
struct Places {
    points: Vec<Point>,
    walls: Vec<Point>,
    occupants: FxHashMap<Point, Occupant>,
}

impl Places {
    fn of_grid(sides: &[usize]) -> Self {
        let mut points: Vec<Point> = vec![vec![]];
        for &side in sides {
            points = points
                .iter()
                .flat_map(|point| (0..side as i64).map(|x| [point, &[x][..]].concat()))
                .collect();
        }
        let occupants = points.iter().cloned().zip((0..).map(Occupant::Dot)).collect();
        Self { points, walls: vec![], occupants }
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.sides, self.free_points) == (&other.name, &other.sides, other.free_points)
            && self.places() == other.places()
    }
}

impl Eq for Layout {}

impl Layout {
    /// A full grid with these sides: `[rows, columns]`, or more sides for a box.
    pub fn grid(sides: &[usize]) -> Result<Self> {
        let name = sides.iter().join("x");
        if !(2..=MAX_DIMENSIONS).contains(&sides.len()) {
            invalid!("a grid has 2 to {MAX_DIMENSIONS} sides, as in 3x3, and {name} does not");
        }
        if sides.contains(&0) {
            invalid!("the grid {name} has a side of 0; every side must be at least 1");
        }
        let dots = sides.iter().fold(1_usize, |dots, &side| dots.saturating_mul(side));
        if dots > MAX_DOTS {
            return Err(too_many_dots(&name));
        }
        Ok(Self { name, sides: Some(sides.to_vec()), free_points: 0, places: OnceLock::new() })
    }

    /// Dots at any distinct points, in the order given. No step may pass exactly through a wall.
    pub fn from_points(name: &str, points: Vec<Vec<i64>>, walls: Vec<Vec<i64>>) -> Result<Self> {
        Self::from_named_points(name, points, walls, |_, point| format!("the point {point:?}"))
    }

    /// Adds dots that lie on no line, so that they neither block nor are blocked. They come last.
    pub fn with_free_points(mut self, count: usize) -> Result<Self> {
        if count > MAX_DOTS - self.dots() {
            return Err(too_many_dots(&format!("{} with {count} free points", self.name)));
        }
        self.free_points += count;
        Ok(self)
    }

    /// The number of dots, free points included.
    pub fn dots(&self) -> usize {
        self.sides().map_or_else(|| self.points().len(), |sides| sides.iter().product()) + self.free_points
    }

    /// Where a dot is: on a grid, its row and column from 0. `None` for a free point, or a dot that
    /// the layout lacks.
    pub fn coordinates(&self, dot: usize) -> Option<&[i64]> {
        self.points().get(dot).map(Vec::as_slice)
    }

    /// The most dots in a layout, free points included.
    pub const MAX_DOTS: usize = MAX_DOTS;

    /// The same, where `place` names the point with an index in an error, as by its line in a file.
    pub(crate) fn from_named_points(
        name: &str,
        points: Vec<Point>,
        walls: Vec<Point>,
        place: impl Fn(usize, &Point) -> String,
    ) -> Result<Self> {
        let dimensions = points.iter().chain(&walls).next().map_or(2, Vec::len).clamp(1, MAX_DIMENSIONS);
        let mut occupants = FxHashMap::default();
        for (nth, point) in points.iter().chain(&walls).enumerate() {
            let (occupant, of_its_kind) = nth
                .checked_sub(points.len())
                .map_or((Occupant::Dot(nth), nth), |wall| (Occupant::Wall, wall));
            let fault = match occupants.insert(point.clone(), occupant) {
                _ if of_its_kind == MAX_DOTS => {
                    format!("passes the limit of {MAX_DOTS} dots, and as many walls")
                }
                _ if point.len() != dimensions => {
                    format!("has {} coordinates; every point needs {dimensions}", point.len())
                }
                _ if point.iter().any(|x| x.unsigned_abs() > MAX_COORDINATE) => format!(
                    "has a coordinate beyond the limit of ±{MAX_COORDINATE}; move or shrink the layout"
                ),
                Some(Occupant::Dot(first)) => {
                    format!("is a duplicate of {}; remove one", place(first, point))
                }
                Some(Occupant::Wall) => "is given twice as a wall; remove one".to_owned(),
                None => continue,
            };
            invalid!("{} {fault}", place(nth, point));
        }
        let places = Arc::new(Places { points, walls, occupants }).into();
        Ok(Self { name: name.to_owned(), sides: None, free_points: 0, places })
    }

    /// The placed dots and the walls alone.
    pub fn without_free_points(&self) -> Self {
        Self { free_points: 0, ..self.clone() }
    }

    /// What it displays as.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Frees the coordinates of a grid, until they are next needed.
    pub(crate) fn slim(&mut self) {
        if self.sides.is_some() {
            self.places.take();
        }
    }

    fn places(&self) -> &Places {
        self.places.get_or_init(|| Arc::new(Places::of_grid(self.sides().unwrap_or_default())))
    }

    /// The sides, if the placed dots were given as a full grid.
    pub fn sides(&self) -> Option<&[usize]> {
        self.sides.as_deref()
    }

    /// The places of all dots but the free points.
    pub fn points(&self) -> &[Vec<i64>] {
        &self.places().points
    }

    /// The points that no step may pass through.
    pub fn walls(&self) -> &[Vec<i64>] {
        &self.places().walls
    }

    /// The number of dots that have no place.
    pub fn free_points(&self) -> usize {
        self.free_points
    }

    /// The number of coordinates of a point.
    pub fn dimensions(&self) -> usize {
        self.points().first().map_or(2, Vec::len)
    }

    /// The least and greatest coordinate of the dots and walls on one axis.
    pub fn extent(&self, axis: usize) -> (i64, i64) {
        let coordinates = || self.points().iter().chain(self.walls()).filter_map(|p| p.get(axis));
        (*coordinates().min().unwrap_or(&0), *coordinates().max().unwrap_or(&0))
    }

    /// How far the dots and walls reach along each axis.
    pub(crate) fn spans(&self) -> Vec<u64> {
        let span = |axis| self.extent(axis).1.abs_diff(self.extent(axis).0);
        let of_grid = |sides: &[usize]| sides.iter().map(|&side| side as u64 - 1).collect();
        self.sides().map_or_else(|| (0..self.dimensions()).map(span).collect(), of_grid)
    }

    /// The axes along which the dots and walls differ at all.
    pub(crate) fn spanned_axes(&self) -> usize {
        self.spans().iter().filter(|&&span| span > 0).count()
    }

    pub(super) fn occupant(&self, point: &[i64]) -> Option<Occupant> {
        self.places().occupants.get(point).copied()
    }

    /// The sides of a grid such as `3x4`, which may still be too large.
    pub fn sides_in(text: &str) -> Result<Vec<usize>> {
        let parts = text.split(['x', 'X', '×', '*']).map(str::trim).collect_vec();
        if parts.iter().any(|part| part.is_empty() || !part.bytes().all(|b| b.is_ascii_digit())) {
            invalid!("'{text}' is not a grid; write rows x columns, as in 3x3 or 4x5");
        }
        if let [side] = parts[..] {
            invalid!("'{side}' is not a grid; write {side}x{side} for a square, or 1x{side} for a row");
        }
        parts.into_iter().map(|side| side.parse().map_err(|_| too_many_dots(text))).collect()
    }
}

fn too_many_dots(name: &str) -> Error {
    Error::Invalid(format!("{name} has more than the limit of {MAX_DOTS} dots; 64x64 is the largest square"))
}
impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::grid(&Self::sides_in(text)?)
    }
}

/// The layout's name, such as `3x3`.
impl Display for Layout {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(&self.name)
    }
}
