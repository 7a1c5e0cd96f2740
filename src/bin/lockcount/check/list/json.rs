//! Patterns in JSON: a list, or an object that has one. Each item is a pattern, or an object like a study's row.

use std::fmt;
use std::io::{BufRead, BufReader, Read};

use itertools::Itertools;
use lockcount::{Error, Result};
use serde::Deserializer;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Answer, Form, ListFlags, Visit, read_error};
use crate::input::cells::is_fence;
use crate::input::json::{cell, members, not_json};
use crate::input::quoting::excerpt;

struct ListReader<'a> {
    flags: &'a ListFlags<'a>,
    visit: Visit<'a>,
    /// The grid that the object round the list gives.
    grid: Option<String>,
    /// Whether the value at hand is the list only if its items have the key that the flag names.
    is_guessing: bool,
    /// The items that were read.
    items: usize,
    /// serde passes on only its own errors, so ours waits here.
    failure: Option<Error>,
}

pub fn read<'a>(mut source: impl Read, flags: &'a ListFlags, visit: Visit<'a>) -> Result<()> {
    let mut reader = ListReader { flags, visit, grid: None, is_guessing: false, items: 0, failure: None };
    let parsed = serde_json::Deserializer::from_reader(&mut source).deserialize_any(&mut reader);
    parsed.map_err(|cause| reader.failure.unwrap_or_else(|| not_json(cause)))?;
    for line in BufReader::new(source).lines() {
        let line = line.map_err(read_error)?;
        if !line.trim().is_empty() && !is_fence(&line) {
            invalid!("it is not valid JSON: '{}' follows its end", excerpt(&line));
        }
    }
    Ok(())
}

impl ListReader<'_> {
    fn answer(&self, nth: usize, item: &RawValue) -> Result<Answer> {
        let text = |value| cell(value).replace(['\r', '\n', '\t'], " ");
        if !item.get().starts_with('{') {
            return Ok(Answer::plain(nth, Form::Item, Ok(text(item))));
        }
        let mut cells = members(item)?
            .into_iter()
            .map(|(key, value)| (key.into_owned(), cell(value).into_owned()))
            .collect_vec();
        let names = cells.iter().map(|(name, _)| name).collect_vec();
        // The flag may name the key of the list, and not that of the pattern in each item.
        let column = self
            .flags
            .column_among(&names)
            .or_else(|_| ListFlags { column: None, ..*self.flags }.column_among(&names))?;
        cells[column].1 = cells[column].1.replace(['\r', '\n', '\t'], " ");
        let answer = Answer::of_row(nth, Form::Item, cells, column);
        self.flags.require_whole(answer.others.iter().flat_map(|(name, text)| [name, text]), "item", nth)?;
        Ok(answer)
    }

    fn has_named_key(&self, item: &RawValue) -> bool {
        item.get().starts_with('{')
            && members(item)
                .is_ok_and(|members| members.iter().any(|(key, _)| self.flags.names_patterns(key)))
    }

    fn stop<T, E: serde::de::Error>(&mut self, outcome: Result<T>) -> Result<T, E> {
        outcome.map_err(|failure| {
            self.failure = Some(failure);
            E::custom("stopped")
        })
    }
}

impl<'de> Visitor<'de> for &mut ListReader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of patterns")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for nth in 1.. {
            let Some(item) = items.next_element::<Box<RawValue>>()? else { break };
            if self.is_guessing && self.items == 0 && !self.has_named_key(&item) {
                continue;
            }
            self.items += 1;
            let answer = self
                .answer(nth, &item)
                .map(|answer| Answer { grid: answer.grid.or(self.grid.clone()), ..answer });
            let outcome = answer.and_then(|answer| (self.visit)(answer));
            self.stop(outcome)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        if self.is_guessing {
            return IgnoredAny.visit_map(entries).map(drop);
        }
        let mut lists = vec![];
        while let Some(key) = entries.next_key::<String>()? {
            if self.flags.names_patterns(&key) {
                lists.push(key);
                self.stop(self.flags.column_among(&lists))?;
                entries.next_value_seed(&mut *self)?;
            } else if lists.is_empty() && key.to_lowercase().contains("pattern") {
                self.is_guessing = true;
                entries.next_value_seed(&mut *self)?;
                self.is_guessing = false;
                lists.extend(self.flags.column.filter(|_| self.items > 0).map(str::to_owned));
            } else if key != "grid" {
                entries.next_value::<IgnoredAny>()?;
            } else if lists.is_empty() {
                self.grid = entries.next_value()?;
            } else {
                return Err(de::Error::custom("the key 'grid' must come before the patterns"));
            }
        }
        self.stop(self.flags.column_among(&lists)).map(drop)
    }

    // A guess may meet a value that is no list, such as the number of patterns.
    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut ListReader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, list: D) -> Result<(), D::Error> {
        if self.is_guessing { list.deserialize_any(self) } else { list.deserialize_seq(self) }
    }
}
