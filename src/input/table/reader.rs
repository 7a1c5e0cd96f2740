//! Turns rows into claims, and keeps account of the rows that are none.

use rustc_hash::FxHashMap;

use super::row::{Field, Row, is_one_of, is_total};
use super::{Assumptions, Cell, Claim, Claims, Part, Sequence, Unchecked};
use crate::error::{Failure, Result, invalid};
use crate::geometry::Layout;
use crate::input::number::{Written, whole_number};
use crate::message::excerpt;
use crate::message::{Hint, Message, message};
use crate::problem::{Axis, Clause, Clauses, Numbering};

/// The columns that each hold one constraint, with the name of its clause.
const CLAUSE_COLUMNS: [(Field, &str); 9] = [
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
/// Past this many different reasons, a row only says that it is unread.
const MOST_REASONS: usize = 10_000;
const MOST_IGNORED_COLUMNS: usize = 50;

pub struct Reader<'a> {
    pub claims: Claims,
    pub assumptions: &'a Assumptions,
    /// The layout of the rows at hand, if the file itself spells it out.
    pub own_layout: Option<Layout>,
    /// The index of each question by its cells, or why they make none.
    questions: FxHashMap<String, Result<usize, Unchecked>>,
    cells: FxHashMap<Cell, u32>,
    reasons: FxHashMap<Unchecked, u32>,
    key: String,
}

impl<E: Into<Failure>> From<E> for Unchecked {
    fn from(cause: E) -> Self {
        Self::Unread(cause.into().message)
    }
}

impl<'a> Reader<'a> {
    pub fn new(assumptions: &'a Assumptions) -> Self {
        let (claims, questions, cells, reasons, key) = Default::default();
        Self { claims, assumptions, own_layout: None, questions, cells, reasons, key }
    }

    pub fn add(&mut self, line: usize, mut row: Row) {
        match self.cell_of(&mut row) {
            Ok(cell) => {
                let Claims { cells, rows, counts, .. } = &mut self.claims;
                let cell = *self.cells.entry(cell).or_insert_with(|| {
                    cells.push(cell);
                    cells.len() as u32 - 1
                });
                let start = counts.len() as u32;
                counts.push_str(&row[Field::Count]);
                rows.push((line as u32, Claim::Count(cell, start..counts.len() as u32)));
            }
            Err(reason) => self.leave(line, reason),
        }
    }

    pub fn unread(&mut self, line: usize, why: impl Into<Message>) {
        self.leave(line, Unchecked::Unread(why.into()));
    }

    pub fn leave(&mut self, line: usize, mut reason: Unchecked) {
        let reasons = &mut self.claims.reasons;
        if reasons.len() > MOST_REASONS && matches!(reason, Unchecked::Unread(_)) {
            reason = Unchecked::Unread("mend the unread rows above, to see why".into());
        }
        let index = *self.reasons.entry(reason).or_insert_with_key(|reason| {
            reasons.push(reason.clone());
            reasons.len() as u32 - 1
        });
        self.claims.rows.push((line as u32, Claim::Unchecked(index)));
    }

    pub fn ignore_column(&mut self, name: &str) {
        let ignored = &mut self.claims.ignored_columns;
        if ignored.len() < MOST_IGNORED_COLUMNS && !ignored.iter().any(|known| known == name) {
            ignored.push(name.to_owned());
        }
    }

    /// The number of dots of the last question that was read.
    pub fn last_dots(&self) -> Option<usize> {
        self.claims.questions.last().map(|question| question.layout().dots())
    }

    fn cell_of(&mut self, row: &mut Row) -> Result<Cell, Unchecked> {
        let ignored = |why: &str| Err(Unchecked::Ignored(why.into()));
        let count = &row[Field::Count];
        if count.starts_with('≈') || is_one_of(&row[Field::Status], &["estimate", "unknown"]) {
            return ignored("its count is not given as exact");
        } else if is_one_of(count, &["", "unknown", "n/a", "na", "-", "?"]) {
            return ignored("it has no count");
        } else if count.ends_with('%') {
            return ignored("it is a share");
        } else if is_one_of(&row[Field::Value], &["mean"]) {
            return ignored("it is a mean");
        } else if is_total(&row[Field::Grid]) || is_total(&row[Field::Rows]) {
            return ignored("it is a sum of other rows");
        } else if !count.bytes().all(|byte| byte.is_ascii_digit()) || count.len() > Written::MOST_DIGITS {
            Written::parse(count)?;
        }
        let parts = take_parts(row)?;
        let question = self.question_of(row)?;
        let problem = &self.claims.questions[question];
        for Part { first, last, .. } in parts.into_iter().flatten().filter(|part| part.axis.is_dot()) {
            Numbering::of(problem).index(first as usize).and(Numbering::of(problem).index(last as usize))?;
        }
        let (min_length, max_length) = self.lengths_of(row, problem.layout().dots())?;
        Ok(Cell { question, min_length, max_length, parts })
    }

    fn question_of(&mut self, row: &Row) -> Result<usize, Unchecked> {
        row.write_question(&mut self.key);
        if let Some(known) = self.questions.get(&self.key)
            && self.own_layout.is_none()
        {
            return known.clone();
        }
        let read = self.layout_of(row).and_then(|layout| {
            let rule = row.get(Field::Rule).map_or(Ok(self.assumptions.rule), str::parse)?;
            let mut clauses = clauses_of(row)?;
            let said: Vec<String> = clauses.0.iter().map(Clause::subject).collect();
            clauses.0.extend(
                self.assumptions.clauses.0.iter().filter(|clause| !said.contains(&clause.subject())).cloned(),
            );
            let question = clauses.on(layout, "")?.rule(rule).min_length(0).validate()?.slim();
            self.claims.assumed.rule |= row.get(Field::Rule).is_none();
            self.claims.questions.push(question);
            Ok(self.claims.questions.len() - 1)
        });
        self.own_layout = None;
        if read.is_ok() || self.questions.len() < MOST_REASONS {
            self.questions.insert(self.key.clone(), read.clone());
        }
        read
    }

    fn layout_of(&mut self, row: &Row) -> Result<Layout, Unchecked> {
        let Assumptions { grid, layout, .. } = self.assumptions;
        Ok(match (row.get(Field::Grid), row.get(Field::Rows), row.get(Field::Cols)) {
            _ if self.own_layout.is_some() => self.own_layout.take().expect("it was just seen"),
            (Some(name), ..) if name.starts_with("layout ") => {
                let why = "it is about a layout file, whose dots it does not give";
                let skipped =
                    || Unchecked::Skipped(message!("{why}; name that with {}", Hint::Setting("layout")));
                // The row gives the free points again, among its constraints.
                let layout = layout.as_ref().ok_or_else(skipped)?;
                Layout::from_points(&layout.to_string(), layout.points().to_vec(), layout.walls().to_vec())?
            }
            (Some(name), _, columns) if columns.is_none() || Layout::sides_in(name).is_ok() => {
                name.parse()?
            }
            (_, Some(rows), Some(columns)) => Layout::grid(&[whole_number(rows)?, whole_number(columns)?])?,
            (None, None, None) if let Some(layout) = layout => {
                self.claims.assumed.grid = true;
                layout.clone()
            }
            (None, None, None) if let Some(Sequence::Lengths(Some(grid))) = grid => {
                self.claims.assumed.grid = true;
                grid.parse()?
            }
            _ => {
                let why = message!(
                    "the count has no grid; fill in its grid, or its rows and cols, or name it with {}",
                    Hint::Setting("grid")
                );
                return Err(Unchecked::Unread(why));
            }
        })
    }

    fn lengths_of(&mut self, row: &Row, dots: usize) -> Result<(usize, usize)> {
        let (min, max) = match length_range(&row[Field::Length])? {
            Some(range) => range,
            None => {
                self.claims.assumed.lengths |=
                    row.get(Field::MinLength).and(row.get(Field::MaxLength)).is_none();
                let bound = |field, assumed: usize| match row.get(field) {
                    Some(cell) if is_one_of(cell, &["all"]) => Ok(dots),
                    Some(cell) => whole_number(cell),
                    None => Ok(assumed),
                };
                let Assumptions { min_length, max_length, .. } = *self.assumptions;
                (
                    bound(Field::MinLength, min_length.unwrap_or_default().on(dots))?,
                    bound(Field::MaxLength, max_length.unwrap_or(dots))?,
                )
            }
        };
        if max < min && max < dots {
            invalid!("its maximum length {max} is below the minimum, {min}; give both");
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
            // A cell may hold several positions, as in `2=5 4=4,6`.
            "at" | "where" => {
                value.replace(", ", ",").replace(';', " ").split_whitespace().map(str::to_owned).collect()
            }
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

/// The `length` cell: one length, or a range such as `4..9` or `4-9`.
fn length_range(cell: &str) -> Result<Option<(usize, usize)>> {
    if is_total(cell) || is_one_of(cell, &["", "all", "any", "none"]) {
        return Ok(None);
    }
    let ends = ["..", "-", "–", " to "].into_iter().find_map(|between| cell.split_once(between));
    let (min, max) = ends.unwrap_or((cell, cell));
    Ok(Some((whole_number(min)?, whole_number(max)?)))
}

/// Takes out what makes a row one part of a table by dots or features, so that all its parts are
/// left with one question.
fn take_parts(row: &mut Row) -> Result<[Option<Part>; 2]> {
    for field in [Field::Start, Field::End, Field::Value, Field::Value2] {
        if is_total(&row[field]) {
            row[field] = "".into();
        }
    }
    let mut parts: Vec<Part> = Vec::new();
    for (by, field) in [(Field::By, Field::Value), (Field::By2, Field::Value2)] {
        let Some(value) = row.get(field) else { continue };
        let (first, last) = value.split_once("..").unwrap_or((value, value));
        match row.get(by).map(str::parse).transpose()? {
            Some(Axis::Length) => row[Field::Length] = value.to_owned().into(),
            Some(axis) if parts.iter().any(|part| part.axis == axis) => {
                invalid!("it is by {axis} twice; keep one")
            }
            Some(axis) => parts.push(Part {
                axis,
                first: whole_number(first)? as u64,
                last: whole_number(last)? as u64,
            }),
            None => invalid!("it does not say what '{}' is the value of; add a column 'by'", excerpt(value)),
        }
    }
    for (axis, field) in [(Axis::Start, Field::Start), (Axis::End, Field::End), (Axis::Start, Field::Start)] {
        let lone = |cell: &str| as_set(cell).parse().ok().map(|dot| Part { axis, first: dot, last: dot });
        let (first, others) =
            row[Field::Constraints].split_once(';').unwrap_or((&row[Field::Constraints], ""));
        let has_room = parts.len() < 2 && parts.iter().all(|part| part.axis != axis);
        match first.trim().strip_prefix(axis.name()).and_then(lone) {
            Some(listed) if has_room || parts.contains(&listed) => {
                parts.extend(has_room.then_some(listed));
                row[Field::Constraints] = others.to_owned().into();
            }
            _ if has_room && let Some(dot) = row.get(field).and_then(lone) => {
                parts.push(dot);
                row[field] = "".into();
            }
            _ => {}
        }
    }
    Ok([parts.first().copied(), parts.get(1).copied()])
}
