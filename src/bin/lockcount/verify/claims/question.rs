//! Turns the facts of a row into the question that it asks.

use itertools::Itertools;
use lockcount::{By, Clause, Layout, Problem, Result, Rule, parse_ranges};

use super::field::{Fact, Field, is_one_of, texts_of};
use super::number::whole_number;
use super::{Flags, ValueRange};
use crate::input::quoting::excerpt;
use crate::table::builder;

/// The one value that all `texts` give.
fn agreed<'a, T: PartialEq>(
    name: &str,
    texts: impl Iterator<Item = &'a str>,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    let mut found: Option<(&str, T)> = None;
    for text in texts {
        let value = parse(text)?;
        if let Some((earlier, _)) = found.filter(|(_, earlier)| *earlier != value) {
            invalid!(
                "it has two values for its {name}, {} and {}; keep one",
                excerpt(earlier),
                excerpt(text)
            );
        }
        found = Some((text, value));
    }
    Ok(found.map(|(_, value)| value))
}

/// `by_name` gives the layout that a name stands for.
pub fn layout(facts: &[Fact], by_name: impl Fn(&str) -> Result<Layout>) -> Result<Layout> {
    let side = |name, field| agreed(name, texts_of(facts, field), whole_number);
    let of_sides = match (side("rows", Field::Rows)?, side("cols", Field::Cols)?) {
        (Some(rows), Some(columns)) => Some(format!("{rows}x{columns}")),
        (None, None) => None,
        _ => invalid!("it has only one of rows and cols; give both, or a grid"),
    };
    let Some(layout) = agreed("grid", texts_of(facts, Field::Grid).chain(of_sides.as_deref()), by_name)?
    else {
        invalid!(
            "the count has no grid; add a column grid, or give --grid: as 2x3, or for a sequence as 2xN or NxN"
        );
    };
    Ok(layout)
}

/// The problem with all lengths, and the row's place in a table of it. Rows that differ only in that place share a count.
pub fn problem(facts: &[Fact], layout: Layout) -> Result<(Problem, [Option<ValueRange>; 2])> {
    let mut ranges = Vec::<ValueRange>::new();
    let mut clauses = vec![];
    for (name, text) in constraints(facts) {
        let axis = name.parse::<By>().ok();
        match (axis, parse_ranges(&text).as_deref()) {
            (Some(axis), Ok([range])) if !axis.is_dot() || range.start() == range.end() => {
                let range = ValueRange { axis, first: *range.start() as u64, last: *range.end() as u64 };
                if ranges.len() < 2 && ranges.iter().all(|other| other.axis != axis) {
                    ranges.push(range);
                }
                if ranges.contains(&range) {
                    continue;
                }
            }
            _ => {}
        }
        clauses.push(clause(&name, &text)?);
    }
    let problem = builder(layout, &clauses, "")?.rule(rule(facts)?).min_length(0).build()?;
    for range in ranges.iter_mut().filter(|range| range.axis.is_dot()) {
        range.first = problem.index(range.first as usize)? as u64;
        range.last = range.first;
    }
    Ok((problem, [ranges.first().copied(), ranges.get(1).copied()]))
}

/// A constraint by its name. A value on the axis of a feature is a condition.
pub fn clause(name: &str, text: &str) -> Result<Clause> {
    match name.parse::<By>().ok().filter(|axis| axis.is_feature()) {
        Some(feature) => Clause::parse("where", &format!("{feature}={text}")),
        None => Clause::parse(name, text),
    }
}

/// A table of ours, or the flag, may list several rules, of which each row then names one.
pub fn rule(facts: &[Fact]) -> Result<Rule> {
    let mut rules = Rule::all().to_vec();
    for list in texts_of(facts, Field::Rule) {
        let listed: Vec<Rule> = list.split(',').map(str::parse).try_collect()?;
        rules.retain(|rule| listed.contains(rule));
    }
    let [rule] = rules[..] else {
        invalid!("it does not have just one rule; name that in a column rule, or give one --rule")
    };
    Ok(rule)
}

/// Each value on an axis and each constraint, as a name and the text that its flag would take.
pub fn constraints(facts: &[Fact]) -> Vec<(String, String)> {
    let mut given = vec![];
    for (field, text) in facts {
        match *field {
            // The axes come first, since only two can share a count.
            Field::On(axis) => given.insert(0, (axis.name(), &**text)),
            Field::Clause(_) if is_one_of(text, &["none", "any", "all", "-", "[]"]) => {}
            Field::Clause(name) => given.push((name, text)),
            Field::Constraints => given.extend(
                text.split(';').map(str::trim).map(|part| part.split_once(' ').unwrap_or((part, ""))),
            ),
            _ => {}
        }
    }
    let mut constraints = vec![];
    for (name, text) in given {
        let name = name.to_lowercase();
        if is_one_of(&name, &["", "none", "-"]) {
            continue;
        }
        // A cell may hold a set as `[1, 3]`, `1 3` or `5.0`, and several positions or conditions as `2=5 4=4,6`.
        let pieces = text.split(|symbol: char| symbol.is_whitespace() || ",;|[]{}()\"".contains(symbol));
        let pieces = pieces
            .map(|piece| piece.strip_suffix(".0").filter(|whole| !whole.ends_with('.')).unwrap_or(piece))
            .filter(|piece| !piece.is_empty())
            .collect_vec();
        if pieces.is_empty() {
            constraints.push((name.clone(), String::new()));
        }
        for set in pieces.chunk_by(|_, next| !next.contains('=')) {
            constraints.push((name.clone(), set.join(",")));
        }
    }
    constraints
}

/// The least and the greatest length, each if the row or a heading gives it.
pub fn lengths(facts: &[Fact], dots: usize) -> Result<(Option<usize>, Option<usize>)> {
    let bound = |text: &str| if is_one_of(text, &["all"]) { Ok(dots) } else { whole_number(text) };
    let least = agreed("min_length", texts_of(facts, Field::MinLength), bound)?;
    let most = agreed("max_length", texts_of(facts, Field::MaxLength), |text| Ok(bound(text)?.min(dots)))?;
    let given = texts_of(facts, Field::Length).filter(|text| !is_one_of(text, &["all", "any", "none"]));
    let Some((min, max)) = agreed("length", given, length_range)? else { return Ok((least, most)) };
    if least.is_some_and(|least| min < least) || most.is_some_and(|most| max.min(dots) > most) {
        invalid!("its length is not among those that its title or its other columns give; fix one of them");
    }
    Ok((Some(min), Some(max.min(dots))))
}

/// One length, or a range such as `4..9` or `4-9`.
fn length_range(text: &str) -> Result<(usize, usize)> {
    let (min, max) =
        ["..", "-", "–"].into_iter().find_map(|between| text.split_once(between)).unwrap_or((text, text));
    let min = whole_number(min)?;
    let max = whole_number(max)?;
    if max < min {
        invalid!("the range {} runs backwards; write {max}..{min}", excerpt(text));
    }
    Ok((min, max))
}

/// Gives each value its axis: the row's own `by`, or else that of the flag. An index is otherwise a length.
pub fn with_axes<'a>(facts: &[Fact<'a>], flags: &Flags) -> Result<Vec<Fact<'a>>> {
    let axis = |nth: usize| -> Result<Option<By>> {
        let own = agreed("axis", texts_of(facts, Field::By(nth)), |name| name.parse())?;
        Ok(own.or(flags.by.get(nth).copied()))
    };
    let axes = [axis(0)?, axis(1)?];
    let mut placed = vec![];
    for (field, text) in facts {
        let field = match *field {
            Field::Index => Field::On(axes[0].unwrap_or(By::Length)),
            Field::Value(nth) if let Some(axis) = axes[nth] => Field::On(axis),
            Field::Value(_) => invalid!(
                "it does not say what its dot or value is of; name that column start, end or a feature, or give --by"
            ),
            field => field,
        };
        placed.push((if field == Field::On(By::Length) { Field::Length } else { field }, text.clone()));
    }
    Ok(placed)
}
