//! The `lockcount` command. Only this folder prints, exits, or names a flag.

/// Returns [`Error::Invalid`], with the arguments of `format!`.
macro_rules! invalid {
    ($($message:tt)*) => {
        return Err(lockcount::Error::Invalid(format!($($message)*)))
    };
}

mod check;
mod commands;
mod input;
mod records;
mod refusal;
mod report;
mod table;
mod verify;

use std::io::ErrorKind;
use std::process::ExitCode;

use lockcount::Error;

use commands::Outcome;

const EXIT_CHECK_FAILED: u8 = 1;
const EXIT_BAD_INPUT: u8 = 2;
/// 128 + SIGPIPE, as if the signal had ended the process.
const EXIT_CLOSED_PIPE: u8 = 141;

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    keep_one_heap();
    let error = match commands::run() {
        Ok(Outcome::Passed) => return ExitCode::SUCCESS,
        Ok(Outcome::Failed) => return EXIT_CHECK_FAILED.into(),
        Err(error) => error,
    };
    let exit_code = match &error {
        Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe => return EXIT_CLOSED_PIPE.into(),
        Error::CheckFailed(_) => EXIT_CHECK_FAILED,
        _ => EXIT_BAD_INPUT,
    };
    commands::console::say(&format!("error: {error}"));
    exit_code.into()
}

/// Under an address-space limit, starts the program anew with one heap for all its threads. glibc would
/// reserve 64 MiB for each, so that few threads could start, and can only be told otherwise at the start.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn keep_one_heap() {
    use std::os::unix::process::CommandExt;

    const HEAPS: &str = "MALLOC_ARENA_MAX";
    if std::env::var_os(HEAPS).is_none() && lockcount::Memory::now().address_space.is_finite() {
        // If that fails, fewer threads are started.
        let _ = std::process::Command::new(commands::this_program())
            .args(std::env::args_os().skip(1))
            .env(HEAPS, "1")
            .exec();
    }
}
