//! Tables in JSON: ours, andlock's, or objects whose keys are the columns of a table.
//!
//! Values are taken as the text that they are in the file, so that a bare number keeps every digit,
//! and no tree of the whole file is built. An object hands its cells down to the rows in it, and a key
//! that we do not know stands over them as a heading.

use crate::units::joined;
use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::andlock::{self, Entries};
use crate::claims::Place;
use crate::claims::ledger::Ledger;
use crate::claims::mentions::Mentions;
use crate::claims::row::{Field, Row, is_one_of, letters};
use crate::error::{Failure, Result, invalid};
use crate::geometry::Layout;
use crate::input::cells::is_number;
use crate::message::excerpt;
use crate::problem::By;
use crate::sheet::REMARK_COLUMNS;

const MOST_DEPTH: usize = 16;

struct EntriesVisitor;

impl<'a> Visitor<'a> for EntriesVisitor {
    type Value = Entries<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

fn entries(value: &RawValue) -> Option<Entries<'_>> {
    serde_json::Deserializer::from_str(value.get()).deserialize_map(EntriesVisitor).ok()
}

fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok()).flatten()
}

/// A value as a cell of a table would hold it.
fn cell(value: &RawValue) -> Cow<'_, str> {
    match value.get() {
        "null" => "".into(),
        text => {
            serde_json::from_str::<String>(text).map_or(text.into(), |text| text.trim().to_owned().into())
        }
    }
}

/// Whether a value has a count in it, at any depth, or is a list of lists or objects.
fn has_rows(value: &RawValue, depth: usize) -> bool {
    let is_about_counts = |(key, value): &(String, &RawValue)| {
        let is_label = Layout::sides_in(key).is_ok() || is_number(key);
        is_label
            || Field::named(key).is_some_and(|(field, _)| field == Field::Count)
            || depth > MOST_DEPTH
            || has_rows(value, depth + 1)
    };
    match value.get().as_bytes()[0] {
        b'{' => entries(value).is_some_and(|entries| entries.iter().any(is_about_counts)),
        first => first == b'[' && value.get()[1..].contains(['[', '{']),
    }
}

/// Whether what a row says of a field is what an object around it said, or follows from that.
fn agrees(field: Field, outer: &str, own: &str) -> bool {
    outer == own
        || match field {
            Field::Rule => outer.split(',').any(|rule| rule == own),
            Field::MinLength => outer == "all",
            Field::MaxLength => own.parse::<usize>().ok() < outer.parse().ok(),
            // A named set has other numbers on each grid.
            Field::Constraints => {
                ["corners", "edges", "inside"].iter().any(|name| outer.contains(name))
                    || ["none", "zero-based"].contains(&outer) && own == "none"
            }
            _ => false,
        }
}

/// A set of fields, as bits.
type Fields = u32;

pub fn read(text: &str, ledger: &mut Ledger) -> Result<()> {
    let mut walk = Walk { text, ledger, at: 0, line: 1 };
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|cause| Failure::invalid(format!("it is not valid JSON: {cause}")))?;
        walk.read(value, &Row::default(), 0);
    }
    Ok(())
}

struct Walk<'a, 'b> {
    text: &'a str,
    ledger: &'a mut Ledger<'b>,
    /// A byte of the text, and the line that it is on.
    at: usize,
    line: usize,
}

impl Walk<'_, '_> {
    fn line_of(&mut self, value: &RawValue) -> usize {
        let at = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        let between = self.text[at.min(self.at)..at.max(self.at)].matches('\n').count();
        self.line = if at < self.at { self.line - between } else { self.line + between };
        self.at = at;
        self.line
    }

    /// Reads the rows in a value. Returns the inherited fields that some row has kept.
    fn read(&mut self, value: &RawValue, inherited: &Row, depth: usize) -> Fields {
        let headings = self.ledger.headings.len();
        let kept = match (items(value), entries(value)) {
            _ if depth > MOST_DEPTH => Err(Failure::invalid("it is nested too deeply to be a row")),
            (Some(items), _) => {
                self.ledger.start_table(false);
                let kept = items.into_iter().map(|item| self.read(item, inherited, depth + 1));
                Ok(kept.reduce(|all, more| all | more).unwrap_or(Fields::MAX))
            }
            (_, Some(entries)) => self.read_object(value, entries, inherited, depth),
            _ => Err(Failure::invalid(format!(
                "'{}' is no row; write one as an object with a count",
                excerpt(value.get())
            ))),
        };
        self.ledger.close_headings(headings);
        kept.unwrap_or_else(|cause| {
            let line = self.line_of(value);
            self.ledger.unread(line, cause.message);
            Fields::MAX
        })
    }

    fn read_object(
        &mut self,
        object: &RawValue,
        mut entries: Entries,
        inherited: &Row,
        depth: usize,
    ) -> Result<Fields> {
        let (mut row, first_claim) =
            (inherited.borrowed().with(Field::Status, ""), self.ledger.file.claims.len());
        andlock::take_question(&mut entries, &mut row, self.ledger)?;
        let (mut contents, mut said, mut is_doubted) = (Vec::new(), Vec::<(Field, &str)>::new(), false);
        for (key, value) in &entries {
            match Field::named(key).map(|(field, _)| field) {
                field if field == Some(Field::Count) || key == "whole" || has_rows(value, depth) => {
                    contents.push((key, field, *value))
                }
                Some(field) if said.iter().any(|&(other, _)| other == field) => {
                    invalid!("it has '{}' twice; keep one", excerpt(key))
                }
                Some(field @ (Field::By | Field::Value))
                    if let Some(&[first, second]) = items(value).as_deref() =>
                {
                    let other = if field == Field::By { Field::By2 } else { Field::Value2 };
                    (row[field], row[other]) = (cell(first), cell(second));
                }
                Some(field) if field != Field::Index => {
                    said.push((field, key));
                    match cell(value) {
                        cell if !cell.is_empty() => row[field] = cell,
                        _ if field == Field::Constraints => row[field] = "none".into(),
                        _ => _ = said.pop(),
                    }
                }
                None if let Ok(by) = key.parse::<By>() => row.set_value(by.into(), cell(value)),
                None if key == "zero_based" || REMARK_COLUMNS.contains(&&*letters(key)) => {}
                _ => {
                    let line = self.line_of(value);
                    is_doubted |= self.ledger.unknown_cell(line, key, &cell(value));
                }
            }
        }
        let overruled = |&&(field, _): &&(Field, &str)| !agrees(field, &inherited[field], &row[field]);
        let overruled: Fields = said.iter().filter(overruled).map(|&(field, _)| 1 << field as u32).sum();
        if inherited[Field::Rule].contains(',') && overruled >> Field::Rule as u32 & 1 == 1 {
            invalid!("its rule is not among those of its table; mend one of them");
        }
        if entries.iter().any(|(key, value)| key == "zero_based" && value.get() == "true") {
            row[Field::Constraints] = format!("{}; zero-based", row[Field::Constraints]).into();
        }
        if contents.is_empty() && !is_one_of(&row[Field::Status], &["estimate", "unknown"]) {
            invalid!(
                "'{}' has no key 'count'; rename the one that holds it",
                excerpt(&object.get().replace('\n', " "))
            );
        } else if contents.is_empty() {
            contents.push((&entries[0].0, Some(Field::Count), RawValue::NULL));
        }
        let kept = contents.into_iter().fold(0, |kept, (key, field, value)| {
            kept | self.read_content(object, (key, field, value), &row, depth)
        });
        if is_doubted {
            self.ledger.doubt_from(first_claim);
        }
        match said.iter().find(|&&(field, _)| kept >> field as u32 & 1 == 0 && field != Field::Status) {
            Some((_, key)) => {
                invalid!("its '{}' is not that of any row in it; mend one of them", excerpt(key))
            }
            None => Ok(kept & !overruled),
        }
    }

    /// Reads a count of `object`, or the rows under one of its keys.
    fn read_content(
        &mut self,
        object: &RawValue,
        (key, field, value): (&str, Option<Field>, &RawValue),
        row: &Row,
        depth: usize,
    ) -> Fields {
        let line = self.line_of(if value.get() == "null" { object } else { value });
        let mut row = row.borrowed();
        if key == "whole" {
            let is_kept = |clause: &&str| clause.starts_with("free-points") || *clause == "up-to-symmetry";
            row[Field::Constraints] =
                format!("none;{}", joined(row[Field::Constraints].split("; ").filter(is_kept), ";")).into();
        }
        if !value.get().starts_with(['[', '{']) {
            self.ledger.add(line, 0, row.with(Field::Count, cell(value)));
            return Fields::MAX;
        }
        let (headings, mentions) = (self.ledger.headings.len(), Mentions::of(key));
        if field.is_none() && key != "whole" && (mentions.says_more || mentions.names_something()) {
            let is_heading = mentions.is_heading();
            self.ledger.left_over(
                line,
                format!("the key '{}'", excerpt(key)),
                mentions,
                Place::Aside,
                is_heading,
            );
        }
        let kept = self.read(value, &row, depth + 1);
        self.ledger.close_headings(headings);
        kept
    }
}
