//! A user's table as claims: each a question, and the count that is said to answer it.

use super::dots::Numbering;
use super::number::Written;
use super::rows::{self, Field, Row};
use super::text::excerpt;
use crate::error::{Error, Result, invalid};
use crate::geometry::{Layout, Rule};
use crate::problem::{Constraints, DEFAULT_MIN_LENGTH, Problem};

/// What holds for a row that does not say.
#[derive(Clone, Copy)]
pub struct Assumptions {
    pub rule: Rule,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
}

pub enum Content {
    Claim(Box<Problem>, Written),
    /// A count that cannot be checked, and why.
    Uncheckable(&'static str),
    /// A row that claims no exact count, and why.
    NoClaim(&'static str),
}

pub struct Claims {
    /// Each with its line number.
    pub rows: Vec<(usize, Content)>,
    pub assumed_rule: bool,
    pub assumed_lengths: bool,
}

pub fn parse(text: &str, assumptions: Assumptions) -> Result<Claims> {
    let is_json = text.trim_start().strip_prefix('[').unwrap_or(text).trim_start().starts_with(['{', ']']);
    let mut claims = Claims { rows: Vec::new(), assumed_rule: false, assumed_lengths: false };
    for row in if is_json { rows::from_json(text)? } else { rows::from_table(text)? } {
        let content = read_row(&row, assumptions)
            .map_err(|cause| Error::Invalid(format!("line {}: {cause}", row.line)))?;
        if let Content::Claim(..) = content {
            let has = |field| row.cells.contains_key(&field);
            claims.assumed_rule |= !has(Field::Rule);
            claims.assumed_lengths |=
                length_range(&row)?.is_none() && !(has(Field::MinLength) && has(Field::MaxLength));
        }
        claims.rows.push((row.line, content));
    }
    Ok(claims)
}

fn read_row(row: &Row, assumptions: Assumptions) -> Result<Content> {
    let cell = |field| row.cells.get(&field).map(String::as_str);
    let is_one_of = |text: &str, words: &[&str]| words.contains(&text.to_lowercase().trim_end_matches(':'));
    let Some(count) =
        cell(Field::Count).filter(|count| !is_one_of(count, &["unknown", "n/a", "na", "-", "?"]))
    else {
        // A footnote is harmless, but a row with another separator hides a count in its first cell.
        let crammed = |text: &str| {
            text.starts_with(|first: char| first.is_ascii_digit())
                && text.parse::<Layout>().is_err()
                && whole_number(text).is_err()
        };
        if row.cells.len() == 1 && row.cells.values().all(|text| crammed(text)) {
            invalid!("it does not split into cells; use the header's separator in every row");
        }
        return Ok(Content::NoClaim("it has no count"));
    };
    if count.starts_with('≈')
        || cell(Field::Status).is_some_and(|status| is_one_of(status, &["estimate", "unknown"]))
    {
        return Ok(Content::NoClaim("its count is not given as exact"));
    }
    let layout: Layout = match (cell(Field::Grid), cell(Field::Rows), cell(Field::Cols)) {
        (Some(label), ..) | (None, Some(label), _) if is_one_of(label, &["total", "sum", "grand total"]) => {
            return Ok(Content::NoClaim("it is a sum of other rows"));
        }
        (Some(grid), ..) if grid.starts_with("layout ") => {
            return Ok(Content::Uncheckable("it is about a layout file"));
        }
        (Some(grid), ..) if grid.parse::<Layout>().is_ok() || cell(Field::Cols).is_none() => grid.parse()?,
        (_, Some(rows), Some(columns)) => Layout::grid(&[whole_number(rows)?, whole_number(columns)?])?,
        _ => invalid!("the count has no grid; fill in every row's grid, or its rows and cols"),
    };

    let (layout, constraints, first_number) =
        read_constraints(layout, cell(Field::Constraints).unwrap_or_default())?;
    let dots = layout.dots();
    let bound = |field| cell(field).filter(|text| !is_one_of(text, &["all"])).map(whole_number).transpose();
    let (min, max) = match length_range(row)? {
        Some((min, max)) => (min, Some(max)),
        None => (
            bound(Field::MinLength)?.or(assumptions.min_length).unwrap_or(DEFAULT_MIN_LENGTH),
            bound(Field::MaxLength)?.or(assumptions.max_length),
        ),
    };
    let rule = cell(Field::Rule).map_or(Ok(assumptions.rule), str::parse)?;
    let mut builder = Problem::builder(layout)
        .rule(rule)
        .constraints(constraints)
        .numbered_from(first_number)
        .min_length(min);
    match max.filter(|&max| max < dots) {
        Some(max) if max < min => invalid!("its maximum length {max} is below the minimum, {min}; give both"),
        Some(max) => builder = builder.max_length(max),
        None => {}
    }
    Ok(Content::Claim(Box::new(builder.build()?), Written::parse(count)?))
}

fn whole_number(text: &str) -> Result<usize> {
    let number = Written::parse(text).ok().and_then(|number| usize::try_from(number.value).ok());
    number.ok_or_else(|| Error::Invalid(format!("'{}' is not a whole number", excerpt(text))))
}

/// The `length` cell: one length, or a range such as `4..9` or `4-9`.
fn length_range(row: &Row) -> Result<Option<(usize, usize)>> {
    let Some(text) = row.cells.get(&Field::Length).map(|text| text.to_lowercase()) else { return Ok(None) };
    if ["total", "all", "any", "sum", "none"].contains(&text.as_str()) {
        return Ok(None);
    }
    let (min, max) = ["..", "-", "–", " to "]
        .into_iter()
        .find_map(|between| text.split_once(between))
        .unwrap_or((&text, &text));
    Ok(Some((whole_number(min)?, whole_number(max)?)))
}

/// Reads back what our own CSV and JSON write, such as `start 1,3; max-step 2`. Returns the layout
/// with its free points, the constraints, and the first dot's number.
fn read_constraints(mut layout: Layout, text: &str) -> Result<(Layout, Constraints, usize)> {
    let text = text.to_lowercase();
    let mut parts: Vec<(&str, &str)> =
        text.split(';').map(str::trim).map(|part| part.split_once(' ').unwrap_or((part, ""))).collect();
    parts.sort_by_key(|&(name, _)| name != "free-points");
    let first = usize::from(!parts.iter().any(|&(name, _)| name == "zero-based"));
    let mut constraints = Constraints::default();
    for (name, value) in parts {
        let numbering = Numbering { layout: &layout, first };
        let narrow = |earlier: &Option<Vec<usize>>| {
            let mut dots = numbering.set(value)?;
            dots.retain(|dot| earlier.as_ref().is_none_or(|earlier| earlier.contains(dot)));
            Ok::<_, Error>(Some(dots))
        };
        match name {
            "" | "none" | "-" | "zero-based" => {}
            "start" => constraints.start = narrow(&constraints.start)?,
            "end" => constraints.end = narrow(&constraints.end)?,
            "prefix" => constraints.prefix = numbering.pattern(value)?,
            "include" => constraints.include = numbering.set(value)?,
            "exclude" => constraints.exclude = numbering.set(value)?,
            "max-step" => constraints.max_step = Some(whole_number(value)? as u64),
            "free-points" => layout = layout.with_free_points(whole_number(value)?)?,
            _ => invalid!("'{}' is not a constraint; write them as in `start 1,3; exclude 5`", excerpt(name)),
        }
    }
    Ok((layout, constraints, first))
}
