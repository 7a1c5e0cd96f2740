//! Messages for users, in which a hint at what would mend an error is a value, and not yet words.
//!
//! The library words a hint as one of its methods, and the command words it as a flag. Neither has
//! to search a finished sentence, so a file name or any other text of the user's stays as it is.

use std::ops::AddAssign;
use std::path::PathBuf;

/// Something that the caller can change or do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    /// A setting, by the name of its method. The command's flag has the same name, with hyphens.
    Setting(&'static str),
    /// Number the dots from this number.
    NumberFrom(usize),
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
            Self::Count => "`count`".to_owned(),
            Self::FinishJob(folder) => format!("run a plan whose `checkpoint` is {}", folder.display()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Piece {
    Text(String),
    Hint(Hint),
}

/// Text with hints in it. It has no `Display`, so that no hint is turned into words by accident.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message(Vec<Piece>);

impl Message {
    /// The message, with each hint in the words that `word` gives it.
    pub fn worded(&self, word: fn(&Hint) -> String) -> String {
        let words = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Hint(hint) => word(hint),
        };
        self.0.iter().map(words).collect()
    }

    /// The message as a user of the library reads it.
    pub fn for_library(&self) -> String {
        self.worded(Hint::as_method)
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(text: T) -> Self {
        Self(vec![Piece::Text(text.into())])
    }
}

impl From<Hint> for Message {
    fn from(hint: Hint) -> Self {
        Self(vec![Piece::Hint(hint)])
    }
}

impl<T: Into<Self>> AddAssign<T> for Message {
    fn add_assign(&mut self, more: T) {
        self.0.append(&mut more.into().0);
    }
}

/// Joins format strings, hints, text and other messages: `message!["it needs {size}; raise ", Hint::MEMORY]`.
macro_rules! message {
    (@piece $text:literal) => { std::fmt::format(format_args!($text)) };
    (@piece $other:expr) => { $other };
    ($($piece:expr),+ $(,)?) => {{
        let mut message = $crate::message::Message::default();
        $(message += message!(@piece $piece);)+
        message
    }};
}
pub(crate) use message;

/// Spells out the control characters in `text`, which a terminal would obey.
pub fn printable(text: &str) -> String {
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
