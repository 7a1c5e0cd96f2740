//! What the program says about its own flags, where that differs from what clap would say.

use clap::error::{ContextKind, ContextValue};
use clap::{Arg, Command};

/// A command with more flags than this does not fit a screen.
const MAX_FLAGS: usize = 10;
/// The flags that `-h` still shows of such a command.
const COMMON_FLAGS: [&str; 17] = [
    "by",
    "rule",
    "min-length",
    "max-length",
    "start",
    "where",
    "memory",
    "checkpoint",
    "format",
    "samples",
    "policies",
    "grid",
    "strict",
    "features",
    "complete",
    "number",
    "dir",
];

/// The command as `-h` shows it: one screen, with the common flags.
pub fn brief(command: Command) -> Command {
    if command.get_arguments().count() <= MAX_FLAGS {
        return command.mut_subcommands(brief);
    }
    let shortened = |argument: Arg| {
        let is_common = argument.get_long().is_none_or(|flag| COMMON_FLAGS.contains(&flag));
        let help = argument.get_help().map(ToString::to_string).unwrap_or_default();
        let first_clause = help.split([';', '[']).next().unwrap_or_default().trim().to_owned();
        let argument = argument.hide(!is_common).help(first_clause).help_heading(None);
        let takes_values = argument.get_action().takes_values();
        argument.hide_possible_values(takes_values).hide_default_value(takes_values)
    };
    command.mut_args(shortened).after_help("--help has every flag, with its values, and examples.")
}

/// The error without the tip to pass an unknown flag as a value, since no value of ours looks like one.
pub fn without_useless_tips(mut error: clap::Error) -> clap::Error {
    if let Some(ContextValue::StyledStrs(mut tips)) = error.remove(ContextKind::Suggested) {
        tips.retain(|tip| !tip.to_string().contains("as a value"));
        if !tips.is_empty() {
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips));
        }
    }
    error
}
