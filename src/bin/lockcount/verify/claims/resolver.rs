//! Finds the cell that a row is about. Its own facts decide first, then the headings above it, then the flags.

use std::mem;

use itertools::Itertools;
use lockcount::{Layout, Problem, Result, Rule};
use rustc_hash::FxHashMap;

use super::captions::TermSubject;
use super::field::{Fact, Field, has, same_name, texts_of};
use super::number::whole_number;
use super::{Cell, Claims, Flags, IndexSet, question};
use crate::input::quoting::excerpt;
use crate::table::{Indexing, MinLength, Sequence};

pub const MISSING_LAYOUT: &str =
    "it is about a layout file, whose dots it does not give; name that with --layout";

/// The cache of rows is emptied at this size, and takes no row with more text than this.
const MAX_CACHED_ROWS: usize = 4096;
const MAX_CACHED_BYTES: usize = 512;
/// About what is kept for each problem, and for each cell, until the report is written.
const PROBLEM_BYTES: usize = 2000;
const CELL_BYTES: usize = 500;

/// What only the whole file can tell. A file that turns out to need one of these is read again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct FirstReading {
    /// Whether the column `dots` differs from the size of some row's grid.
    dots_are_lengths: bool,
    has_several_layouts: bool,
}

#[derive(Clone, Copy)]
pub struct Resolved {
    pub cell: usize,
    /// Whether anything but the defaults gives its least length, and its greatest.
    has_min: bool,
    has_max: bool,
}

pub struct Resolver<'a> {
    pub flags: &'a Flags,
    pub first_reading: FirstReading,
    /// What the index of a row stands for, if a title of ours says.
    pub indexing: Option<Indexing>,
    /// The layouts that the file itself spells out, by name.
    pub layouts: FxHashMap<String, Layout>,
    pub has_assumed_the_rule: bool,
    /// Each fact that a heading gives now, with the number of its text, and whether a row has agreed with it.
    headings: Vec<(Fact<'static>, usize, bool)>,
    unused_headings: IndexSet<usize>,
    layout_name: Option<String>,
    /// A description of each of the file's problems.
    problems: IndexSet<String>,
    cache: FxHashMap<Vec<Fact<'static>>, Resolved>,
}

impl<'a> Resolver<'a> {
    pub fn new(flags: &'a Flags, first_reading: FirstReading) -> Self {
        Self {
            flags,
            first_reading,
            indexing: None,
            layouts: FxHashMap::default(),
            has_assumed_the_rule: false,
            headings: vec![],
            unused_headings: IndexSet::default(),
            layout_name: None,
            problems: IndexSet::default(),
            cache: FxHashMap::default(),
        }
    }

    /// Each fact holds until the next of its kind.
    pub fn add_heading(&mut self, text: usize, facts: Vec<Fact<'static>>) {
        let ended = self.headings.extract_if(.., |((old, _), ..)| is_overruled(*old, &facts));
        self.unused_headings.extend(ended.filter(|&(.., is_used)| !is_used).map(|(_, text, _)| text));
        self.headings.extend(facts.into_iter().map(|fact| (fact, text, false)));
        self.cache = FxHashMap::default();
    }

    /// The headings that say something which no row below them does.
    pub fn unused_headings(&self) -> IndexSet<usize> {
        let current = self.headings.iter().filter(|&&(.., is_used)| !is_used).map(|&(_, text, _)| text);
        self.unused_headings.iter().copied().chain(current).collect()
    }

    /// The number of the first dot, for rows that do not say it themselves.
    pub fn first_number(&self) -> usize {
        let mut facts = self.headings.iter().map(|heading| &heading.0).chain(&self.flags.facts);
        usize::from(
            !facts.any(|(field, text)| *field == Field::Clause("zero-based") || text.ends_with("zero-based")),
        )
    }

    pub fn resolve(&mut self, own: &[Fact], file: &mut Claims) -> Result<Resolved> {
        let cache: &FxHashMap<Vec<Fact>, Resolved> = &self.cache;
        if let Some(&known) = cache.get(own) {
            return Ok(known);
        }
        let resolved = self.resolve_anew(own, file)?;
        if self.cache.len() == MAX_CACHED_ROWS {
            self.cache.clear();
        }
        if own.iter().map(|(_, text)| 32 + text.len()).sum::<usize>() < MAX_CACHED_BYTES {
            self.cache.insert(
                own.iter().map(|(field, text)| (*field, text.to_string().into())).collect(),
                resolved,
            );
        }
        Ok(resolved)
    }

    fn resolve_anew(&mut self, own: &[Fact], file: &mut Claims) -> Result<Resolved> {
        let mut facts = question::with_axes(&self.complete(own, file)?, self.flags)?;
        self.note_layout_name(&facts);
        let layout =
            question::layout(&facts, |name| self.layout_named(name, has(&facts, Field::Constraints)))?;
        let (problem, values) = question::problem(&facts, layout)?;
        require_mentions(&facts, &problem)?;
        let dots = problem.dots();
        let is_size = |text: &str| whole_number(text).is_ok_and(|number| number == dots);
        let has_length = has(&facts, Field::Length);
        for (field, text) in facts.iter_mut().filter(|fact| fact.0 == Field::Dots) {
            self.first_reading.dots_are_lengths |= !has_length && !is_size(text);
            if !is_size(text) || self.first_reading.dots_are_lengths && !has_length {
                *field = Field::Length;
            }
        }
        let (least, most) = question::lengths(&facts, dots)?;
        if least.is_none() || most.is_none() {
            file.assumed.insert(self.flags.lengths_in_words());
        }
        let least = least.or(self.flags.min_length.map(|min| min.on(dots)));
        let most = most.or(self.flags.max_length);
        let min_length = least.unwrap_or(MinLength::default().on(dots));
        let max_length = most.unwrap_or(dots).min(dots);
        if max_length < min_length && max_length < dots {
            invalid!("its maximum length {max_length} is below the minimum, {min_length}; give both");
        }
        let problem = self.index_of(problem, file)?;
        let cell = index_of_cell(Cell { problem, min_length, max_length, values }, file)?;
        Ok(Resolved { cell, has_min: least.is_some(), has_max: most.is_some() })
    }

    /// A row's own facts and those of the headings, which are thereby used.
    pub fn with_headings<'b>(&mut self, own: &[Fact<'b>]) -> Vec<Fact<'b>> {
        let mut facts = own.to_vec();
        for ((field, text), _, is_used) in &mut self.headings {
            *is_used |= !is_overruled(*field, own) || texts_of(own, *field).any(|own| same_name(own, text));
            if !is_overruled(*field, own) {
                facts.push((*field, text.clone()));
            }
        }
        facts
    }

    /// A row's own facts, and those that it takes from the headings, the flags and the defaults.
    fn complete<'b>(&mut self, own: &[Fact<'b>], file: &mut Claims) -> Result<Vec<Fact<'b>>> {
        let mut facts = self.with_headings(own);
        self.locate(&mut facts, file)?;
        let from_flags =
            self.flags.facts.iter().filter(|(field, _)| !is_overruled(*field, &facts)).collect_vec();
        file.assumed.extend(from_flags.iter().map(|fact| in_words(fact)));
        facts.extend(from_flags.into_iter().cloned());
        if !has(&facts, Field::Rule) {
            self.has_assumed_the_rule = true;
            facts.push((Field::Rule, Rule::default().name().into()));
            file.assumed.insert(in_words(&facts[facts.len() - 1]));
        }
        Ok(facts)
    }

    /// Replaces an index by the grid and the value that a title, or a sequence of grids, gives it.
    fn locate(&self, facts: &mut Vec<Fact>, file: &mut Claims) -> Result<()> {
        let Some(nth) = facts.iter().position(|fact| fact.0 == Field::Index) else { return Ok(()) };
        let index = whole_number(&facts[nth].1)?;
        let TermSubject { grid, value } = match (&self.indexing, &self.flags.sequence) {
            (Some(indexing), _) => indexing.subject(index)?,
            (None, Some(grids)) if !has(facts, Field::Grid) => {
                file.assumed.insert(format!("grid {grids}"));
                Indexing { sequence: Sequence::Sides(grids.clone()), shift: 0 }.subject(index)?
            }
            _ => return Ok(()),
        };
        facts.remove(nth);
        facts.extend(grid.map(|grid| (Field::Grid, grid.into())));
        facts.extend(value.map(|(axis, value)| (Field::On(axis), value.to_string().into())));
        Ok(())
    }

    fn note_layout_name(&mut self, facts: &[Fact]) {
        for name in texts_of(facts, Field::Grid).filter(|name| name.starts_with("layout ")) {
            self.first_reading.has_several_layouts |=
                !same_name(self.layout_name.get_or_insert_with(|| name.to_owned()), name);
        }
    }

    /// The one layout file stands for whichever one the table names, but among several only for itself.
    fn layout_named(&self, name: &str, lists_its_free_points: bool) -> Result<Layout> {
        if let Some(layout) = self.layouts.get(name) {
            return Ok(layout.clone());
        } else if !name.starts_with("layout ") {
            return name.parse();
        }
        let is_meant = |layout: &&Layout| {
            !self.first_reading.has_several_layouts
                || layout.to_string().eq_ignore_ascii_case(&name.replace('\\', ""))
        };
        let Some(layout) = self.flags.layout.as_ref().filter(is_meant) else { invalid!("{MISSING_LAYOUT}") };
        Ok(if lists_its_free_points { layout.without_free_points() } else { layout.clone() })
    }

    fn index_of(&mut self, problem: Problem, file: &mut Claims) -> Result<usize> {
        let description = format!("{} {}", problem, problem.number(0));
        let bytes = PROBLEM_BYTES
            + 32 * description.len()
            + if problem.plain_grid().is_some() { 0 } else { 64 * problem.dots() };
        let (index, is_new) = self.problems.insert_full(description);
        if is_new {
            file.memory.take(bytes)?;
            file.problems.push(problem.slim());
        }
        Ok(index)
    }

    /// The cells that a total may be the count of, and the rows that it may only be the sum of. Those leave
    /// `open_rows`.
    pub fn total(
        &mut self,
        mut own: Vec<Fact>,
        open_rows: &mut Vec<u32>,
        file: &mut Claims,
    ) -> Result<(Vec<usize>, Vec<u32>)> {
        let subject = |&row: &u32| {
            let problem = &file.problems[file.cells[row as usize].problem];
            (problem.layout(), problem.rule())
        };
        if let Some((layout, rule)) = open_rows.last().map(subject)
            && !has(&own, Field::Grid)
            && !has(&own, Field::Cols)
        {
            if open_rows
                .iter()
                .rev()
                .map(subject)
                .any(|other| (other.0.name(), other.1) != (layout.name(), rule))
            {
                return Ok((vec![], mem::take(open_rows)));
            }
            own.push((Field::Grid, layout.to_string().into()));
            own.push((Field::Rule, rule.name().into()));
        }
        let Resolved { cell, has_min, has_max } =
            self.resolve(&own, file).inspect_err(|_| open_rows.clear())?;
        let whole = file.cells[cell];
        let others = open_rows.iter().rposition(|&row| file.cells[row as usize].problem != whole.problem);
        let rows = open_rows.split_off(others.map_or(0, |last| last + 1));
        let mut cells = vec![cell];
        let least = rows.iter().map(|&row| file.cells[row as usize].min_length).min();
        if let Some(min_length) = least.filter(|&least| !has_min && least != whole.min_length) {
            cells.insert(0, index_of_cell(Cell { min_length, ..whole }, file)?);
        }
        // A total across grids sums this one in place of its rows.
        open_rows.push(cells[0] as u32);
        Ok((cells, if has_max { vec![] } else { rows }))
    }
}

/// Whether a source with these facts leaves no say on `field` to the sources after it.
fn is_overruled(field: Field, facts: &[Fact]) -> bool {
    match field {
        Field::Clause("zero-based") => false,
        Field::Clause(_) => has(facts, field) || has(facts, Field::Constraints),
        Field::Grid => has(facts, field) || has(facts, Field::Rows),
        Field::Rows | Field::Cols => has(facts, field) || has(facts, Field::Grid),
        _ => has(facts, field),
    }
}

fn index_of_cell(cell: Cell, file: &mut Claims) -> Result<usize> {
    let (index, is_new) = file.cells.insert_full(cell);
    file.memory.take(if is_new { CELL_BYTES } else { 0 })?;
    Ok(index)
}

/// Fails if a skipped cell names another grid or rule than its row's.
fn require_mentions(facts: &[Fact], problem: &Problem) -> Result<()> {
    let is_other_grid = |name: &&str| Layout::sides_in(name).ok().as_deref() != problem.layout().sides();
    let other_rule = texts_of(facts, Field::NamedRule).find(|&name| name != problem.rule().name());
    if let Some(name) = other_rule.or(texts_of(facts, Field::NamedGrid).find(is_other_grid)) {
        invalid!(
            "it names '{}' beside its count, and is about {} under the rule {}; name that column rule or grid, or skip it with --ignore",
            excerpt(name),
            problem.layout(),
            problem.rule()
        );
    }
    Ok(())
}

/// A fact as the report's first line states it.
fn in_words((field, text): &Fact) -> String {
    match field {
        Field::Clause(name) => format!("{name} {text}").trim_end().to_owned(),
        Field::Rule => format!("rule {text}"),
        _ if text.starts_with("layout ") => text.to_string(),
        _ => format!("grid {text}"),
    }
}
