//! Goes through JSON without building a tree. A value stays the text that it is in the file, so that a number keeps every digit.

use std::borrow::Cow;
use std::fmt;

use lockcount::{Error, Result};
use serde::Deserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

const MAX_KEYS: usize = 10_000;

/// What is done with each member of a list or an object. The members of a list have no key.
type Visit<'a, 'b> = &'b mut dyn FnMut(Option<&'a RawValue>, &'a RawValue) -> Result<()>;

struct MemberVisitor<'a, 'b> {
    visit: Visit<'a, 'b>,
    outcome: Result<()>,
}

impl<'a> Visitor<'a> for &mut MemberVisitor<'a, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        while self.outcome.is_ok()
            && let Some(item) = items.next_element()?
        {
            self.outcome = (self.visit)(None, item);
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        while self.outcome.is_ok()
            && let Some((key, value)) = entries.next_entry()?
        {
            self.outcome = (self.visit)(Some(key), value);
        }
        Ok(())
    }
}

/// Visits each member of a list or an object, up to the first error.
pub fn for_each<'a>(value: &'a RawValue, visit: Visit<'a, '_>) -> Result<()> {
    let mut members = MemberVisitor { visit, outcome: Ok(()) };
    let parsed = serde_json::Deserializer::from_str(value.get()).deserialize_any(&mut members);
    members.outcome.and(parsed.map_err(not_json))
}

/// The keys and values of an object, in order and with any repeats.
pub fn members(object: &RawValue) -> Result<Vec<(Cow<'_, str>, &RawValue)>> {
    let mut members = vec![];
    for_each(object, &mut |key, value| {
        let key = key.expect("an object has keys");
        if members.len() == MAX_KEYS || key.get().len() > MAX_KEYS {
            invalid!("it has over {MAX_KEYS} keys, or a key of as many letters; write the rows as a list");
        }
        members.push((cell(key), value));
        Ok(())
    })?;
    Ok(members)
}

pub fn not_json(cause: serde_json::Error) -> Error {
    Error::Invalid(format!("it is not valid JSON: {cause}"))
}

/// A key or a value as a cell of a table would hold it.
pub fn cell(value: &RawValue) -> Cow<'_, str> {
    match value.get() {
        "null" => "".into(),
        text if !text.starts_with('"') => text.into(),
        text if !text.contains('\\') => text[1..text.len() - 1].trim().into(),
        text => serde_json::from_str::<String>(text).map_or(text.into(), Cow::Owned),
    }
}
