//! Tables in JSON. The keys of an object are columns, and what they say holds for all rows within it.

use itertools::Itertools;
use lockcount::Result;
use serde_json::value::RawValue;

use super::andlock;
use super::columns::{Column, column, read_cell};
use crate::input::json::{cell, for_each, members, not_json};
use crate::input::quoting::excerpt;
use crate::verify::claims::field::{Fact, Field, has, is_one_of, is_total, texts_of};
use crate::verify::claims::ledger::Ledger;
use Column::{Counts, Holds, Unknown};
use Field::*;

const MAX_DEPTH: usize = 16;
/// The keys under which we write rows ourselves.
const OUR_LISTS: [&str; 4] = ["cells", "counts", "values", "dots"];

pub fn read(text: &str, ledger: &mut Ledger) -> Result<()> {
    let mut reader = JsonReader { text, ledger, at: 0, line: 1 };
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        reader.read(value.map_err(not_json)?, "", &[], 0)?;
    }
    Ok(())
}

struct JsonReader<'a, 'b> {
    text: &'a str,
    ledger: &'a mut Ledger<'b>,
    /// A byte of the text, and the line that it is on.
    at: usize,
    line: usize,
}

/// Whether a value is an object, or a list that has objects or lists.
fn is_nested(value: &RawValue) -> bool {
    value.get().starts_with('{')
        || value.get().strip_prefix('[').is_some_and(|items| items.trim_start().starts_with(['{', '[']))
}

impl JsonReader<'_, '_> {
    fn line_of(&mut self, value: &RawValue) -> usize {
        let at = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        let between = self.text[at.min(self.at)..at.max(self.at)].matches('\n').count();
        self.line = if at < self.at { self.line - between } else { self.line + between };
        self.at = at;
        self.line
    }

    /// Reads the rows in a value that stands under `key`.
    fn read(&mut self, value: &RawValue, key: &str, outer: &[Fact], depth: usize) -> Result<()> {
        let line = self.line_of(value);
        self.try_to_read(line, value, key, outer, depth).or_else(|cause| self.ledger.unread(line, cause))
    }

    fn try_to_read(
        &mut self,
        line: usize,
        value: &RawValue,
        key: &str,
        outer: &[Fact],
        depth: usize,
    ) -> Result<()> {
        match value.get().as_bytes()[0] {
            _ if depth > MAX_DEPTH => invalid!("it is nested too deeply to be a row"),
            b'{' => self.read_object(line, value, outer, depth),
            b'[' => {
                self.ledger.start_table();
                for_each(value, &mut |_, item| self.read(item, key, outer, depth + 1))
            }
            _ => {
                self.ledger.file.memory.admit(value.get())?;
                if !self.ledger.skip_cell(line, key, &cell(value))?.is_empty() {
                    invalid!("'{}' is no row; write one as an object with a count", excerpt(value.get()));
                }
                Ok(())
            }
        }
    }

    fn read_object(&mut self, line: usize, object: &RawValue, outer: &[Fact], depth: usize) -> Result<()> {
        let mut entries = vec![];
        for (key, value) in members(object)? {
            let flat = if is_nested(value) { RawValue::NULL } else { value };
            self.ledger.file.memory.admit(flat.get())?;
            entries.push((key, value, cell(flat)));
        }
        let mut facts = outer.iter().filter(|fact| fact.0 != Status).cloned().collect_vec();
        if entries.iter().any(|(key, ..)| key == "requested_range") {
            facts.extend(andlock::question(object, self.ledger)?);
            entries.retain(|(key, ..)| !andlock::KEYS.contains(&&**key));
        }
        // Only the names that we know matter to the meaning of the others.
        let names = entries
            .iter()
            .map(|(key, ..)| &**key)
            .filter(|key| Field::named(key).is_some())
            .take(100)
            .collect_vec();
        let inherited = facts.len();
        let mut contents = vec![];
        let mut lengths_of_whole = vec![];
        for (key, value, text) in &entries {
            let column = match column(key, &names, self.ledger) {
                Unknown if key.parse::<usize>().is_ok() => Counts(vec![(Index, key.to_string().into())]),
                Counts(_) if is_total(key) => Counts(vec![(Length, "total".into())]),
                column => column,
            };
            match column {
                Unknown if self.ledger.is_ignored(key) => self.ledger.skip_name(line, key)?,
                _ if matches!(column, Counts(_)) || is_nested(value) || key == "whole" => {
                    contents.push((column, key, *value, text))
                }
                _ if OUR_LISTS.contains(&&**key) && value.get() == "[]" => {
                    contents.push((column, key, *value, text))
                }
                _ if let Some(field @ (MinLength | MaxLength)) =
                    key.strip_prefix("whole_").and_then(Field::named) =>
                {
                    lengths_of_whole.push((field, text.clone()));
                }
                Unknown if key == "zero_based" && ["true", "false"].contains(&&**text) => {
                    facts.extend((text == "true").then(|| (Clause("zero-based"), "".into())));
                }
                Holds(field @ (By(0) | Value(0)))
                    if let Ok(pair) = serde_json::from_str::<[&RawValue; 2]>(value.get()) =>
                {
                    let second = if field == By(0) { By(1) } else { Value(1) };
                    facts.extend([field, second].into_iter().zip(pair.map(cell)));
                }
                // Our table of policies leaves the constraints to its cells.
                Holds(Constraints)
                    if value.get() == "null" && entries.iter().any(|(key, ..)| key == "cells") => {}
                _ => read_cell(line, (&column, key), text, &mut facts, self.ledger)?,
            }
        }
        if contents.is_empty()
            && texts_of(&facts, Status).any(|status| is_one_of(status, &["estimate", "unknown"]))
        {
            return self.ledger.add(line, 0, &facts, "");
        } else if contents.is_empty() && facts.len() > inherited {
            self.ledger.file.is_doubted = true;
            invalid!(
                "'{}' has no key 'count'; rename the one that holds it, or skip it with --ignore",
                excerpt(object.get())
            );
        }
        merge_constraints(&mut facts)?;
        // A total is about the rows beside it, wherever it stands.
        contents.sort_by_key(|(_, key, ..)| is_total(key));
        for (column, key, value, text) in contents {
            let facts = if key == "whole" { of_whole(&facts, &lengths_of_whole) } else { facts.clone() };
            self.read_content((column, key), value, text, facts, depth)?;
        }
        Ok(())
    }

    /// Reads a count, or the rows under a key.
    fn read_content(
        &mut self,
        (column, key): (Column, &str),
        value: &RawValue,
        text: &str,
        mut facts: Vec<Fact>,
        depth: usize,
    ) -> Result<()> {
        let line = self.line_of(value);
        match column {
            Counts(own) => facts.extend(own),
            _ if key == "whole" || OUR_LISTS.contains(&key) => {}
            _ => self.ledger.skip_name(line, key)?,
        }
        if is_nested(value) || text == "[]" {
            self.read(value, key, &facts, depth + 1)
        } else {
            self.ledger.add(line, 0, &facts, text)
        }
    }
}

/// Our tables give their constraints, and then again for each grid, where a named set has become numbers.
fn merge_constraints(facts: &mut Vec<Fact>) -> Result<()> {
    let [outer, inner] = texts_of(facts, Constraints).collect_vec()[..] else { return Ok(()) };
    let has_named_set = ["corners", "edges", "inside"].iter().any(|name| outer.contains(name));
    if outer != inner && !has_named_set && (outer, inner) != ("zero-based", "none") {
        invalid!(
            "it has two values for its constraints, {} and {}; keep one",
            excerpt(outer),
            excerpt(inner)
        );
    }
    let first = facts.iter().position(|fact| fact.0 == Constraints);
    facts.remove(first.expect("there are two"));
    Ok(())
}

/// The question that a share is taken of, which our key `whole` answers. For a policy it may have other `lengths`.
fn of_whole<'a>(facts: &[Fact<'a>], lengths: &[Fact<'a>]) -> Vec<Fact<'a>> {
    let is_kept = |clause: &&str| clause.starts_with("free-points") || *clause == "up-to-symmetry";
    let loosened = |(field, text): &Fact<'a>| match field {
        Constraints => (*field, text.split("; ").filter(is_kept).join(";").into()),
        _ => (*field, text.clone()),
    };
    facts
        .iter()
        .filter(|fact| fact.0 != Status && !has(lengths, fact.0))
        .chain(lengths)
        .map(loosened)
        .collect()
}
