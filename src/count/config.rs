//! A configuration: one engine's way to count one question. A job stores it, and a record names it.

use std::fmt::{self, Display, Formatter};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::doubling::DoublingShards;
use super::shards::{Shards, Undivided};
use super::sweep::Sweep;
use super::walk::WalkShards;
use super::{Engine, Provenance, Settings};
use crate::display::plural;
use crate::error::Result;
use crate::problem::{Question, Search};

/// An engine with all that it has settled about a question.
///
/// It displays as a phrase, and serialises as a map with the `engine` and such fields as its `word` or `head_length`. Those
/// are there to be shown and stored, and may differ from release to release.
#[derive(Clone, Debug)]
pub struct EngineConfig {
    pub(crate) question: Question,
    pub(crate) search: Search,
    pub(crate) engine: Engine,
    /// Whether it leaves the symmetries unused, to differ from a first configuration.
    pub(crate) lacks_symmetries: bool,
    pub(crate) settings: Settings,
}

impl EngineConfig {
    /// The engine.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Whether a checkpoint would divide the count into several shards.
    pub fn is_divisible(&self) -> bool {
        self.settings != Settings::Undivided
    }

    /// Whether it would do the very sums of another configuration.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        (self.engine, self.lacks_symmetries) == (other.engine, other.lacks_symmetries)
            && self.settings.repeats(&other.settings)
    }

    /// Fails if the settings, which may come from a file, do not suit the question.
    pub(crate) fn shards(&self) -> Result<Box<dyn Shards>> {
        let search = self.search.clone();
        Ok(match &self.settings {
            Settings::Sweep(settings) => Box::new(Sweep::new(search, settings.clone())?),
            &Settings::Doubling(settings) => Box::new(DoublingShards::new(search, settings)?),
            &Settings::Walk(settings) => Box::new(WalkShards::new(search, settings)?),
            Settings::Undivided => Box::new(Undivided(self.question.clone())),
        })
    }

    pub(crate) fn provenance(&self, seconds: f64) -> Provenance {
        Provenance { details: self.details(), seconds }
    }

    fn details(&self) -> Value {
        let mut details = match &self.settings {
            Settings::Sweep(settings) => settings.details(&self.search),
            Settings::Doubling(settings) => json!({ "head_length": settings.head_length }),
            _ => json!({}),
        };
        details["engine"] = self.engine.name().into();
        details
    }

    /// What the engine does, in words, if it has settings that matter to a reader.
    pub fn description(&self) -> Option<String> {
        match &self.settings {
            Settings::Sweep(settings) => Some(settings.describe(&self.search)),
            Settings::Doubling(settings) => {
                let head = plural(settings.head_length, "dot");
                Some(format!("the first {head} of a pattern and the rest are counted apart"))
            }
            Settings::Walk(_) | Settings::Undivided => None,
        }
    }
}

impl Serialize for EngineConfig {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.details().serialize(serializer)
    }
}

/// The search follows from the rest.
impl PartialEq for EngineConfig {
    fn eq(&self, other: &Self) -> bool {
        (&self.question, self.engine, self.lacks_symmetries, &self.settings)
            == (&other.question, other.engine, other.lacks_symmetries, &other.settings)
    }
}

impl Display for EngineConfig {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}{}", self.engine, if self.lacks_symmetries { " without symmetries" } else { "" })?;
        if let Some(description) = self.description() {
            write!(f, ": {description}")?;
        }
        if let Settings::Sweep(settings) = &self.settings {
            f.write_str(&settings.remarks(&self.search))?;
        }
        Ok(())
    }
}
