//! A scratch folder to run the program in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_lockcount");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit_json(&self, name: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = serde_json::from_str(&self.read(name)).unwrap();
        edit(&mut value);
        self.write(name, value.to_string());
    }

    /// A shell line in which `lockcount` is the program under test, and `$PROJECT` its source.
    pub fn shell(&self, line: &str) -> Command {
        let path =
            format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", line]).env("PATH", path).env("PROJECT", project("")).current_dir(self.0.path());
        command
    }

    #[track_caller]
    fn finish(&self, line: &str, code: i32) -> (String, String) {
        let Output { status, stdout, stderr } = self.shell(line).output().unwrap();
        let stdout = String::from_utf8(stdout).unwrap();
        let stderr = String::from_utf8(stderr).unwrap();
        assert_eq!(status.code(), Some(code), "{line}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    /// The exit code and stdout, whatever they are.
    pub fn run(&self, arguments: &str) -> (i32, String) {
        let output = self.shell(&format!("lockcount {arguments}")).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    }

    /// The stdout of a shell line that must succeed.
    #[track_caller]
    pub fn sh(&self, line: &str) -> String {
        self.finish(line, 0).0
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.sh(&format!("lockcount {arguments}"))
    }

    /// Runs the program, checks its exit code, and returns its stdout and stderr.
    #[track_caller]
    pub fn exits(&self, arguments: &str, code: i32) -> (String, String) {
        self.finish(&format!("lockcount {arguments}"), code)
    }

    /// Checks the exit code, and that stdout has all of `words`. Returns stdout.
    #[track_caller]
    pub fn prints(&self, arguments: &str, code: i32, words: &[&str]) -> String {
        let (stdout, stderr) = self.exits(arguments, code);
        for word in words {
            assert!(stdout.contains(word), "{arguments} does not print '{word}':\n{stdout}{stderr}");
        }
        stdout
    }

    /// Checks the exit code, and that stderr has all of `words`. Returns stdout.
    #[track_caller]
    pub fn says(&self, arguments: &str, code: i32, words: &[&str]) -> String {
        let (stdout, stderr) = self.exits(arguments, code);
        for word in words {
            assert!(stderr.contains(word), "{arguments} does not say '{word}':\n{stdout}{stderr}");
        }
        stdout
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --format json"))).unwrap()
    }

    #[track_caller]
    pub fn total(&self, arguments: &str) -> String {
        self.json(arguments)["total"].as_str().unwrap().to_owned()
    }
}
