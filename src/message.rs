//! Messages for users, in which a hint at what would mend an error is a value, and not yet words.
//!
//! The library words a hint as one of its methods, and the command words it as a flag. Neither has
//! to search a finished sentence, so a file name or any other text of the user's stays as it is.

use std::cell::RefCell;
use std::fmt;
use std::path::PathBuf;

/// Something that the caller can change or do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    /// A setting, by the name of its method. The command's flag has the same name, with hyphens.
    Setting(&'static str),
    /// Number the dots from this number.
    NumberFrom(usize),
    /// A condition on a feature.
    Condition,
    /// Count the patterns, in place of listing them.
    Count,
    /// Run the shards that the job in this folder lacks.
    FinishJob(PathBuf),
}

impl Hint {
    pub const AT: Self = Self::Setting("at");
    pub const BY: Self = Self::Setting("by");
    pub const CHECKPOINT: Self = Self::Setting("checkpoint");
    pub const DOUBLE_CHECK: Self = Self::Setting("double_check");
    pub const END: Self = Self::Setting("end");
    pub const ENGINE: Self = Self::Setting("engine");
    pub const EXCLUDE: Self = Self::Setting("exclude");
    #[cfg(feature = "cli")]
    pub const GRID: Self = Self::Setting("grid");
    #[cfg(feature = "cli")]
    pub const LAYOUT: Self = Self::Setting("layout");
    pub const INCLUDE: Self = Self::Setting("include");
    pub const MAX_LENGTH: Self = Self::Setting("max_length");
    pub const MAX_STEP: Self = Self::Setting("max_step");
    pub const MEMORY: Self = Self::Setting("memory");
    pub const MIN_LENGTH: Self = Self::Setting("min_length");
    pub const PREFIX: Self = Self::Setting("prefix");
    pub const RULE: Self = Self::Setting("rule");
    pub const START: Self = Self::Setting("start");
    pub const TIME_LIMIT: Self = Self::Setting("time_limit");

    fn as_method(&self) -> String {
        match self {
            Self::Setting(name) => format!("`{name}`"),
            Self::NumberFrom(first) => format!("use `numbered_from({first})`"),
            Self::Condition => "the `condition`".to_owned(),
            Self::Count => "`count`".to_owned(),
            Self::FinishJob(folder) => format!("run a plan whose `checkpoint` is {}", folder.display()),
        }
    }
}

/// Pieces of text, each followed by a hint or by nothing. A message has no `Display`, so that no hint is
/// turned into words by accident.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message(Vec<(String, Option<Hint>)>);

impl Message {
    /// The message, with each hint in the words that `word` gives it.
    pub fn worded(&self, word: fn(&Hint) -> String) -> String {
        self.0
            .iter()
            .flat_map(|(text, hint)| [Some(text.clone()), hint.as_ref().map(word)])
            .flatten()
            .collect()
    }

    /// The message as a user of the library reads it.
    pub fn for_library(&self) -> String {
        self.worded(Hint::as_method)
    }
}

impl<T: fmt::Display> From<T> for Message {
    fn from(text: T) -> Self {
        Self(vec![(text.to_string(), None)])
    }
}

impl From<Hint> for Message {
    fn from(hint: Hint) -> Self {
        Self(vec![(String::new(), Some(hint))])
    }
}

/// A message that [`message!`] is writing, and an argument that adds itself to it when its turn comes.
pub struct Draft<'a>(pub &'a RefCell<Message>, pub Message);

impl fmt::Write for Draft<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.borrow_mut().0.push((text.to_owned(), None));
        Ok(())
    }
}

impl fmt::Display for Draft<'_> {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.borrow_mut().0.extend_from_slice(&self.1.0);
        Ok(())
    }
}

/// As `format!`, but an argument may also be a hint or a message: `message!("raise {}", Hint::MEMORY)`.
macro_rules! message {
    ($text:literal $(, $argument:expr)* $(,)?) => {{
        use $crate::message::{Draft, Message};
        let message = std::cell::RefCell::default();
        let _ = std::fmt::write(&mut Draft(&message, Message::default()), format_args!($text $(, Draft(&message, Message::from($argument)))*));
        message.into_inner()
    }};
}
pub(crate) use message;

/// Spells out the control characters in `text`, which a terminal would obey.
pub fn printable(text: &str) -> String {
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// The start of a user's text, to quote in a message.
pub fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    match text.trim().char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => printable(&text.trim()[..end]) + "…",
        None => printable(text.trim()),
    }
}
