//! The command line. Each command has a file, with its flags and what it does.

mod args;
mod blockers;
mod check;
pub mod console;
mod count;
mod estimate;
mod help;
mod job;
mod manual;
mod patterns;
mod style;
mod submit;
mod table;
mod verify;

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use itertools::Itertools;
use lockcount::Result;

use Command::*;

/// Counts Android-style unlock patterns exactly, on any N×M grid
#[derive(Parser)]
#[command(
    name = "lockcount",
    version,
    max_term_width = 110,
    override_usage = "lockcount <GRID> [OPTIONS]\n       lockcount <COMMAND> [ARGUMENTS]",
    after_help = "\
Dots are numbered from 1, row by row from the top left. A pattern's length is its number of dots.

Examples:
  lockcount 3x3
  lockcount 10x10 --max-length 6
  lockcount estimate 10x10
  lockcount table --rows 1..5 --cols 1..5 --format markdown
  lockcount check 3x3 1-3-6-9"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Count(count::Command),
    Estimate(estimate::Command),
    Plan(count::PlanCommand),
    Table(table::Command),
    Verify(verify::Command),
    Job(job::Command),
    Blockers(blockers::Command),
    Check(check::Command),
    List(patterns::ListCommand),
    Sample(patterns::SampleCommand),
    /// Print a completion script for a shell
    #[command(after_help = "Examples:\n  lockcount completions bash > lockcount.bash")]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = "Examples:\n  lockcount man > lockcount.1")]
    Man,
}

/// How a command ended that has printed all it has to say.
pub enum Outcome {
    Passed,
    /// Its output says that a check has failed.
    Failed,
}

/// The path of this program. One that was started through a dynamic loader is not the process's executable, but its first argument.
pub fn this_program() -> PathBuf {
    let is_a_loader =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("ld-"));
    let as_started = || std::fs::canonicalize(env::args_os().next()?).ok();
    env::current_exe()
        .ok()
        .filter(|path| !is_a_loader(path))
        .or_else(as_started)
        .unwrap_or("lockcount".into())
}

/// `lockcount GRID …` is short for `lockcount count GRID …`.
fn with_short_form(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let first = arguments.get(1).map(|first| first.to_string_lossy()).unwrap_or_default();
    let is_flag_of_count = first.starts_with('-') && !["-h", "--help", "-V", "--version"].contains(&&*first);
    if is_flag_of_count || first.contains(|character: char| character.is_ascii_digit()) {
        arguments.insert(1, "count".into());
    }
    arguments
}

/// The grid that was meant by `4 4` or `4 x 4` after the command's name.
fn grid_in_pieces(arguments: &[OsString]) -> Option<String> {
    let words = arguments.iter().skip(2).filter(|word| !word.eq_ignore_ascii_case("x"));
    let sides =
        words.map_while(|word| word.to_str().filter(|side| side.parse::<usize>().is_ok())).collect_vec();
    (sides.len() > 1).then(|| sides.join("x"))
}

/// Runs the command that the arguments of the process name.
pub fn run() -> Result<Outcome> {
    let arguments = with_short_form(env::args_os().collect());
    let mut parser = Cli::command();
    if arguments.iter().any(|argument| argument == "-h") {
        parser = parser.mut_subcommands(help::brief);
    }
    let cli =
        match parser.try_get_matches_from(&arguments).and_then(|matches| Cli::from_arg_matches(&matches)) {
            Ok(cli) => cli,
            Err(cause)
                if cause.kind() == ErrorKind::UnknownArgument
                    && let Some(grid) = grid_in_pieces(&arguments) =>
            {
                invalid!("a grid is one word; write it as {grid}")
            }
            Err(cause) => help::without_useless_tips(cause).exit(),
        };
    let Some(command) = cli.command else {
        return console::print(&Cli::command().render_help().to_string()).map(|()| Outcome::Passed);
    };
    match command {
        Count(command) => command.run(),
        Estimate(command) => command.run(),
        Plan(command) => command.run(),
        Table(command) => command.run(),
        Verify(command) => return command.run(),
        Job(command) => command.run(),
        Blockers(command) => command.run(),
        Check(command) => return command.run(),
        List(command) => command.run(),
        Sample(command) => command.run(),
        Completions { shell } => manual::completions(shell, Cli::command()),
        Man => manual::man_page(Cli::command()),
    }?;
    Ok(Outcome::Passed)
}
