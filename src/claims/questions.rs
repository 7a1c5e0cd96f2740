//! Turns the text of a row into the cell that it is about. The flags stand in for what the row does not say.

use rustc_hash::FxHashMap;

use super::number::whole_number;
use super::row::{Field, Row, is_one_of, is_total};
use super::{Assumed, Assumptions, Cell, Part, Unchecked};
use crate::error::{Failure, Result, invalid};
use crate::geometry::Layout;
use crate::message::{Hint, excerpt, message};
use crate::problem::{Axis, Clause, Clauses, Numbering, Problem};
use crate::sheet::{Indexing, Sequence, Subject};

/// The columns that each hold one constraint, with the name of its clause.
pub const CLAUSE_COLUMNS: [(Field, &str); 9] = [
    (Field::FreePoints, "free-points"),
    (Field::Start, "start"),
    (Field::End, "end"),
    (Field::Prefix, "prefix"),
    (Field::Include, "include"),
    (Field::Exclude, "exclude"),
    (Field::MaxStep, "max-step"),
    (Field::At, "at"),
    (Field::Where, "where"),
];

pub struct Questions<'a> {
    pub assumptions: &'a Assumptions,
    pub assumed: Assumed,
    pub problems: Vec<Problem>,
    /// The questions that are about a layout file, each with the name that the table gives that.
    pub of_files: Vec<(usize, String)>,
    /// The layout of the rows at hand, if the file itself spells it out.
    pub own_layout: Option<Layout>,
    /// Whether the column `dots` has been seen to differ from the size of a row's grid.
    pub dots_are_lengths: bool,
    /// What the index of a row stands for, if the file says.
    pub indexing: Option<Indexing>,
    /// The index of each question by its cells.
    known: FxHashMap<String, usize>,
    key: String,
}

impl<E: Into<Failure>> From<E> for Unchecked {
    fn from(cause: E) -> Self {
        Self::Unread(cause.into().message)
    }
}

impl<'a> Questions<'a> {
    pub fn new(assumptions: &'a Assumptions) -> Self {
        let (assumed, problems, of_files, own_layout, dots_are_lengths, indexing, known, key) =
            Default::default();
        Self { assumptions, assumed, problems, of_files, own_layout, dots_are_lengths, indexing, known, key }
    }

    /// Fills in what a row's index stands for, if it has one.
    pub fn locate(&mut self, row: &mut Row) -> Result<()> {
        let Assumptions { sequence, layout, by, .. } = self.assumptions;
        let Some(index) = row.get(Field::Index) else { return Ok(()) };
        if is_total(index) {
            row[if sequence.is_some() { Field::Grid } else { Field::Length }] = "total".into();
            return Ok(());
        }
        let (index, has_grid) = (whole_number(index)?, row.get(Field::Grid).is_some());
        let assumed = |sequence| Indexing { sequence, shift: 0 }.subject(index);
        let Subject { grid, value } = match (&self.indexing, sequence) {
            (Some(indexing), _) => indexing.subject(index)?,
            _ if has_grid || layout.is_some() => {
                assumed(Sequence::Values(by.first().copied().unwrap_or(Axis::Length)))?
            }
            (None, Some(grids)) => {
                self.assumed.grid = true;
                assumed(Sequence::Sides(grids.clone()))?
            }
            (None, None) => invalid!(
                "a b-file does not say what its index is; name that with {}, as 2x3 for lengths, or as 2xN or NxN",
                Hint::GRID
            ),
        };
        grid.into_iter().for_each(|grid| row[Field::Grid] = grid.into());
        value.into_iter().for_each(|(axis, value)| row.set_value(axis, value.to_string()));
        Ok(())
    }

    pub fn cell_of(&mut self, row: &mut Row) -> Result<Cell, Unchecked> {
        let parts = take_parts(row, &self.assumptions.by)?;
        row.write_question(&mut self.key);
        let question = match self.known.get(&self.key) {
            Some(&known) if self.own_layout.is_none() => known,
            _ => self.add_question(row)?,
        };
        let numbering = Numbering::of(&self.problems[question]);
        for Part { first, last, .. } in parts.into_iter().flatten().filter(|part| part.axis.is_dot()) {
            numbering.index(first as usize).and(numbering.index(last as usize))?;
        }
        let (min_length, max_length) = self.lengths_of(row, numbering.layout.dots())?;
        Ok(Cell { question, min_length, max_length, parts })
    }

    fn add_question(&mut self, row: &Row) -> Result<usize, Unchecked> {
        let (layout, mut clauses) = (self.layout_of(row)?, clauses_of(row)?);
        let Some(rule) = row.get(Field::Rule).map(str::parse).transpose()?.or(self.assumptions.rule) else {
            return Err(Unchecked::Unread(message!("it does not say its rule; give one {}", Hint::RULE)));
        };
        let is_unsaid = |clause: &&Clause| {
            let is_in = |&(field, name): &(Field, &str)| name == clause.parts().0 && row.get(field).is_some();
            **clause == Clause::ZeroBased
                || row.get(Field::Constraints).is_none() && !CLAUSE_COLUMNS.iter().any(is_in)
        };
        let assumed = Vec::from_iter(self.assumptions.clauses.0.iter().filter(is_unsaid).cloned());
        self.assumed.clauses |= !assumed.is_empty();
        self.assumed.rule |= row.get(Field::Rule).is_none();
        clauses.0.extend(assumed);
        let question = self.problems.len();
        self.problems.push(clauses.on(layout, "")?.rule(rule).min_length(0).validate()?.slim());
        self.of_files.extend(
            row[Field::Grid].starts_with("layout ").then(|| (question, row[Field::Grid].replace('\\', ""))),
        );
        self.known.insert(self.key.clone(), question);
        Ok(question)
    }

    fn layout_of(&mut self, row: &Row) -> Result<Layout, Unchecked> {
        let given = self.assumptions.layout.as_ref();
        Ok(match (row.get(Field::Grid), row.get(Field::Rows), row.get(Field::Cols)) {
            _ if let Some(layout) = self.own_layout.take() => layout,
            (Some(name), ..) if name.starts_with("layout ") => {
                let Some(layout) = given.filter(|layout| layout.sides().is_none()) else {
                    let why = "it is about a layout file, whose dots it does not give";
                    return Err(Unchecked::Skipped(message!("{why}; name that with {}", Hint::LAYOUT)));
                };
                // The row gives the free points again, among its constraints.
                Layout::from_points(&layout.to_string(), layout.points().to_vec(), layout.walls().to_vec())?
            }
            (Some(name), _, columns) if columns.is_none() || Layout::sides_in(name).is_ok() => {
                super::mentions::with_grids_joined(name).parse()?
            }
            (_, Some(rows), Some(columns)) => Layout::grid(&[whole_number(rows)?, whole_number(columns)?])?,
            (None, None, None) if let Some(layout) = given => {
                self.assumed.grid = true;
                layout.clone()
            }
            _ => {
                let why = "the count has no grid; fill in its grid, or its rows and cols";
                return Err(Unchecked::Unread(message!("{why}, or name it with {}", Hint::GRID)));
            }
        })
    }

    fn lengths_of(&mut self, row: &Row, dots: usize) -> Result<(usize, usize)> {
        let bound = |field| {
            row.get(field).map(|cell| if is_one_of(cell, &["all"]) { Ok(dots) } else { whole_number(cell) })
        };
        let (least, most) = (bound(Field::MinLength).transpose()?, bound(Field::MaxLength).transpose()?);
        let (mut own, in_dots) = (length_range(&row[Field::Length])?, length_range(&row[Field::Dots])?);
        self.dots_are_lengths |= in_dots.is_some_and(|range| range != (dots, dots));
        if own.is_none() && self.dots_are_lengths {
            own = in_dots;
        } else if in_dots.is_some() && self.dots_are_lengths && in_dots != own {
            invalid!(
                "its dots are neither its length nor the {dots} of its grid; mend or rename that column"
            );
        }
        self.assumed.lengths |= own.is_none() && least.and(most).is_none();
        let Assumptions { min_length, max_length, .. } = *self.assumptions;
        let (min, max) = own.unwrap_or((
            least.unwrap_or(min_length.unwrap_or_default().on(dots)),
            most.or(max_length).unwrap_or(dots),
        ));
        if max < min && max < dots {
            invalid!("its maximum length {max} is below the minimum, {min}; give both");
        } else if least.is_some_and(|least| min < least) || most.is_some_and(|most| max.min(dots) > most) {
            invalid!(
                "its length is not among those that its title or its other columns give; mend one of them"
            );
        }
        Ok((min, max.min(dots)))
    }
}

/// The constraints in a row's column `constraints`, and in the columns that each hold one.
fn clauses_of(row: &Row) -> Result<Clauses> {
    let text = row[Field::Constraints].to_lowercase();
    let listed = text.split(';').map(str::trim).map(|part| part.split_once(' ').unwrap_or((part, "")));
    let in_columns = CLAUSE_COLUMNS.into_iter().filter_map(|(field, name)| Some((name, row.get(field)?)));
    let is_set = |(_, value): &(_, &str)| !is_one_of(value, &["none", "any", "all", "-", "[]"]);
    let mut clauses = Vec::new();
    for (name, value) in listed.chain(in_columns.filter(is_set)) {
        let values = match name {
            "" | "none" | "-" => Vec::new(),
            "prefix" => vec![value.to_owned()],
            "max-step" | "free-points" => vec![whole_number(value)?.to_string()],
            "zero-based" | "up-to-symmetry" if !value.is_empty() => {
                invalid!("'{}' follows {name}; remove it", excerpt(value))
            }
            // A cell may hold several positions or conditions, as in `2=5 4=4,6`.
            "at" | "where" => value
                .replace(", ", ",")
                .replace([';', '[', ']', '"'], " ")
                .split_whitespace()
                .filter(|part| *part != ",")
                .map(str::to_owned)
                .collect(),
            _ => vec![as_set(value)],
        };
        for value in values {
            clauses.push(Clause::parse(name, &value)?);
        }
    }
    Ok(Clauses(clauses))
}

/// A set as a cell may hold it, such as `[1, 3]`, `1 3` or `5.0`, in the form `1,3`.
fn as_set(cell: &str) -> String {
    let parts = cell.split(|character: char| character.is_whitespace() || ",;|[]{}()\"".contains(character));
    let parts = parts.filter(|part| !part.is_empty()).map(|part| part.strip_suffix(".0").unwrap_or(part));
    parts.collect::<Vec<_>>().join(",")
}

/// One length, or a range such as `4..9` or `4-9`.
fn length_range(cell: &str) -> Result<Option<(usize, usize)>> {
    if is_one_of(cell, &["", "all", "any", "none"]) || is_total(cell) {
        return Ok(None);
    }
    let cell = cell.trim_end_matches(" dots");
    let (min, max) = ["..", "-", "–", " to "]
        .into_iter()
        .find_map(|between| cell.split_once(between))
        .unwrap_or((cell, cell));
    Ok(Some((whole_number(min)?, whole_number(max)?)))
}

/// Takes out what makes a row one part of a table by dots or features, so that all its parts are
/// left with one question. A value without an axis of its own has that of `assumed`.
fn take_parts(row: &mut Row, assumed: &[Axis]) -> Result<[Option<Part>; 2]> {
    let mut parts: Vec<Part> = Vec::new();
    for (nth, (by, field)) in [(Field::By, Field::Value), (Field::By2, Field::Value2)].into_iter().enumerate()
    {
        let Some(value) = row.get(field).filter(|value| !is_total(value)) else { continue };
        let (first, last) = value.split_once("..").unwrap_or((value, value));
        match row.get(by).map(str::parse).transpose()?.or(assumed.get(nth).copied()) {
            Some(Axis::Length) if row.get(Field::Length).is_none_or(|length| length == value) => {
                row[Field::Length] = value.to_owned().into()
            }
            Some(axis) if axis == Axis::Length || parts.iter().any(|part| part.axis == axis) => {
                invalid!("it is by {axis} twice; keep one")
            }
            Some(axis) => parts.push(Part {
                axis,
                first: whole_number(first)? as u64,
                last: whole_number(last)? as u64,
            }),
            None => invalid!(
                "it does not say what its dot or value is of; name that column start, end or a feature, or give {}",
                Hint::BY
            ),
        }
    }
    let has_room = |parts: &[Part], axis: Axis| parts.len() < 2 && parts.iter().all(|part| part.axis != axis);
    let lone =
        |axis: Axis, cell: &str| as_set(cell).parse().ok().map(|dot| Part { axis, first: dot, last: dot });
    for (axis, field) in [(Axis::Start, Field::Start), (Axis::End, Field::End)] {
        if is_total(&row[field]) {
            row[field] = "".into();
        } else if let Some(dot) =
            row.get(field).and_then(|cell| lone(axis, cell)).filter(|_| has_room(&parts, axis))
        {
            parts.push(dot);
            // The row has said its dot, so no flag applies. But a table by dot has a 0 where a flag leaves one out.
            row[field] = if row[Field::Count] == "0" { "" } else { "any" }.into();
        }
    }
    // Our CSV repeats the dots of a row as its first constraints, in either order.
    for axis in [Axis::Start, Axis::End, Axis::Start] {
        let (first, others) =
            row[Field::Constraints].split_once(';').unwrap_or((&row[Field::Constraints], "none"));
        let listed = first.trim().strip_prefix(axis.name()).and_then(|dot| lone(axis, dot));
        if let Some(listed) = listed.filter(|listed| has_room(&parts, axis) || parts.contains(listed)) {
            parts.extend(has_room(&parts, axis).then_some(listed));
            row[Field::Constraints] = others.to_owned().into();
        }
    }
    Ok([parts.first().copied(), parts.get(1).copied()])
}
