//! The library's messages, in the words of the command.
//!
//! The library names a setting as its callers know it, in backticks. This is where that becomes a flag.

/// Each is a flag of the same name, with hyphens.
const SETTINGS: [&str; 22] = [
    "at",
    "by",
    "checkpoint",
    "double_check",
    "end",
    "engine",
    "exclude",
    "grid",
    "include",
    "layout",
    "max_length",
    "max_step",
    "memory",
    "min_length",
    "prefix",
    "recorded",
    "results",
    "rule",
    "samples",
    "start",
    "threads",
    "time_limit",
];
const PHRASES: [(&str, &str); 4] = [
    ("use `numbered_from(0)`", "add --zero-based"),
    ("use `numbered_from(1)`", "drop --zero-based"),
    ("`run`", "`lockcount job run`, or submit.sh,"),
    ("`count`", "`lockcount count`"),
];

pub fn with_flags(message: &str) -> String {
    let mut message = message.to_owned();
    if message.contains('`') {
        for setting in SETTINGS {
            message = message.replace(&format!("`{setting}`"), &format!("--{}", setting.replace('_', "-")));
        }
        message = PHRASES.into_iter().fold(message, |message, (ours, theirs)| message.replace(ours, theirs));
    }
    message
}
