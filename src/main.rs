//! The `lockcount` command.

fn main() -> std::process::ExitCode {
    lockcount::cli::main()
}
