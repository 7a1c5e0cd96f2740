//! The command line. Only this module prints, exits, or knows of clap and indicatif.

pub mod advice;
mod args;
mod blockers;
mod check;
mod console;
mod count;
mod estimate;
mod job;
mod manual;
mod patterns;

mod style;
mod submit;
mod table;
mod verify;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, Result};
#[cfg(all(unix, target_env = "gnu"))]
use crate::machine::{self, ONE_HEAP};

const EXIT_CHECK_FAILED: u8 = 1;
const EXIT_BAD_INPUT: u8 = 2;
/// 128 + SIGPIPE, as if the signal had ended the process.
const EXIT_CLOSED_PIPE: u8 = 141;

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
    List(patterns::List),
    Sample(patterns::Sample),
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

/// `lockcount GRID …` is short for `lockcount count GRID …`.
fn with_short_form(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let first = arguments.get(1).map(|first| first.to_string_lossy()).unwrap_or_default();
    let is_flag_of_count = first.starts_with('-') && !["-h", "--help", "-V", "--version"].contains(&&*first);
    if is_flag_of_count || first.contains(|character: char| character.is_ascii_digit()) {
        arguments.insert(1, "count".into());
    }
    arguments
}

fn run(command: Option<Command>) -> Result<()> {
    match command {
        None => console::print(&Cli::command().render_help().to_string()),
        Some(Command::Count(command)) => command.run(),
        Some(Command::Estimate(command)) => command.run(),
        Some(Command::Plan(command)) => command.run(),
        Some(Command::Table(command)) => command.run(),
        Some(Command::Verify(command)) => command.run(),
        Some(Command::Job(command)) => command.run(),
        Some(Command::Blockers(command)) => command.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::List(command)) => command.run(),
        Some(Command::Sample(command)) => command.run(),
        Some(Command::Completions { shell }) => manual::completions(shell, Cli::command()),
        Some(Command::Man) => manual::man_page(Cli::command()),
    }
}

/// Under an address-space limit, starts the program anew with one heap for all its threads. glibc
/// would reserve 64 MiB for each, and can only be told otherwise at the start.
fn keep_one_heap() {
    #[cfg(all(unix, target_env = "gnu"))]
    if let (Some(_), None, Ok(program)) =
        (machine::address_space_limit(), std::env::var_os(ONE_HEAP.0), std::env::current_exe())
    {
        use std::os::unix::process::CommandExt;
        // If that fails, fewer threads are started.
        let _ = std::process::Command::new(program)
            .args(std::env::args_os().skip(1))
            .env(ONE_HEAP.0, ONE_HEAP.1)
            .exec();
    }
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    keep_one_heap();
    let cli = Cli::parse_from(with_short_form(std::env::args_os().collect()));
    console::exit_on_signals();
    let Err(error) = run(cli.command) else { return ExitCode::SUCCESS };
    let exit_code = match &error {
        Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe => return EXIT_CLOSED_PIPE.into(),
        Error::CheckFailed(_) => EXIT_CHECK_FAILED,
        _ => EXIT_BAD_INPUT,
    };
    console::say(&format!("error: {error}"));
    exit_code.into()
}
