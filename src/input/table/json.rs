//! Tables in JSON: ours, andlock's, or objects whose keys are the columns of a table.
//!
//! Values are taken as the text that they are in the file, so that a bare number keeps every digit,
//! and no tree of the whole file is built. An object hands its cells down to the lists in it.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::andlock::{self, Entries};
use super::reader::Reader;
use super::row::{Field, Row, is_one_of};
use crate::error::{Failure, Result, invalid};
use crate::geometry::Layout;
use crate::input::cells::is_number;
use crate::message::excerpt;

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

fn has_rows(value: &RawValue) -> bool {
    let is_about_counts = |(key, value): &(String, &RawValue)| {
        matches!(Field::named(key), Some((Field::Count | Field::Grid, _)))
            || Layout::sides_in(key).is_ok()
            || is_number(key)
            || value.get().starts_with(['[', '{'])
    };
    match entries(value) {
        Some(entries) => entries.iter().any(is_about_counts),
        None => value.get().starts_with('[') && value.get()[1..].contains(['[', '{']),
    }
}

pub fn read(text: &str, reader: &mut Reader) -> Result<()> {
    let mut walk = Walk { text, reader, at: 0, line: 1 };
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|cause| Failure::invalid(format!("it is not valid JSON: {cause}")))?;
        walk.read(value, &Row::default(), 0);
    }
    Ok(())
}

struct Walk<'a, 'b> {
    text: &'a str,
    reader: &'a mut Reader<'b>,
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

    fn read(&mut self, value: &RawValue, inherited: &Row, depth: usize) {
        let read = match (items(value), entries(value)) {
            _ if depth > MOST_DEPTH => {
                Err(Failure::invalid("it is nested too deeply to be a row".to_owned()))
            }
            (Some(items), _) => {
                items.into_iter().for_each(|item| self.read(item, inherited, depth + 1));
                Ok(())
            }
            (_, Some(entries)) => self.read_object(value, entries, inherited, depth),
            _ => Err(Failure::invalid(format!(
                "'{}' is no row; write one as an object with a count",
                excerpt(value.get())
            ))),
        };
        if let Err(cause) = read {
            let line = self.line_of(value);
            self.reader.unread(line, cause.message);
        }
    }

    fn read_object(
        &mut self,
        object: &RawValue,
        mut entries: Entries,
        inherited: &Row,
        depth: usize,
    ) -> Result<()> {
        let mut row = inherited.borrowed().with(Field::Status, "");
        andlock::take_question(&mut entries, &mut row, self.reader)?;
        let (mut contents, mut seen) = (Vec::new(), Vec::new());
        for (key, value) in &entries {
            match Field::named(key).map(|(field, _)| field) {
                Some(Field::Count) => contents.push((true, *value)),
                _ if has_rows(value) => contents.push((false, *value)),
                None if key == "zero_based" => {}
                Some(Field::Value)
                    if row.get(Field::By).is_none() && !entries.iter().any(|(key, _)| key == "by") =>
                {
                    self.reader.ignore_column(key);
                }
                None | Some(Field::Index) => self.reader.ignore_column(key),
                Some(field) if seen.contains(&field) => invalid!("it has '{}' twice; keep one", excerpt(key)),
                Some(field @ (Field::By | Field::Value))
                    if let Some(&[first, second]) = items(value).as_deref() =>
                {
                    let other = if field == Field::By { Field::By2 } else { Field::Value2 };
                    (row[field], row[other]) = (cell(first), cell(second));
                }
                Some(field) => {
                    seen.push(field);
                    // The cells of our own table each state their whole question.
                    if !cell(value).is_empty() || field == Field::Constraints {
                        row[field] = cell(value);
                    }
                }
            }
        }
        if entries.iter().any(|(key, value)| key == "zero_based" && value.get() == "true") {
            row[Field::Constraints] = format!("{}; zero-based", row[Field::Constraints]).into();
        }
        let is_inexact = is_one_of(&row[Field::Status], &["estimate", "unknown"]);
        if contents.is_empty() && !is_inexact {
            invalid!(
                "'{}' has no key 'count'; rename the one that holds it",
                excerpt(&object.get().replace('\n', " "))
            );
        }
        for (is_count, value) in contents {
            // An estimate's total is an object with a status, and claims nothing.
            if is_count && !value.get().starts_with(['[', '{']) {
                let line = self.line_of(value);
                self.reader.add(line, row.borrowed().with(Field::Count, cell(value)));
            } else if !(is_count && value.get().starts_with('{') && value.get().contains("\"estimate\"")) {
                self.read(value, &row, depth + 1);
            }
        }
        Ok(())
    }
}
